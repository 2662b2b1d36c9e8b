// The engine's one entry: a resumable source of overlapping pairs, in the nested loop's order.
//
// It works through the rows (the boxes of `a`) a page at a time; usually one page holds them all. A page's
// sparse rows are joined, and their pairs sorted, up front. Its crowded rows are scanned when their turn
// comes, which needs no memory and costs nothing for pairs that the callbacks do not wait for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../core/scratch.hpp"
#include "crowding.hpp"
#include "pair_buffer.hpp"
#include "problem.hpp"

namespace hantei::detail {

class Search {
public:
    Search(const Problem& problem, const Settings& settings, Scratch& scratch)
        : problem_(problem),
          settings_(settings),
          kernels_(*settings.kernels),
          scratch_(scratch),
          rows_(problem.a.boxes) {
        scan_.rows = rows_;
        scan_.targets = problem.b.boxes;
        scan_.later_only = problem.pairing == Pairing::self;
        start();
    }

    // The next pairs, valid until the next call; none when it is done. Rows below `first_wanted` may be left
    // out.
    HANTEI_DETAIL_NOINLINE Span<Pair> next(Id first_wanted) {
        skip_to(first_wanted);
        for (;;) {
            std::size_t row = scan_.row;
            while (row < page_end_ && !is_crowded(row)) row = crowded_ ? row + 1 : page_end_;
            if (row != scan_.row) scan_.start_row(row);

            if (const Span<Pair> pairs = take_sorted_before(row); pairs.size > 0) return pairs;
            if (row == rows_.count) return {};
            if (row == page_end_) {
                turn_page();
            } else if (const Span<Pair> pairs = scan_on(); pairs.size > 0) {
                return pairs;
            }
        }
    }

private:
    static constexpr std::size_t max_batch = 512;
    static constexpr std::size_t max_scanned_page = 16;

    // A join costs about three steps for each box, but tests a short list of columns the faster way round.
    bool is_scan_cheaper(std::size_t rows, std::size_t columns) const {
        if (rows <= max_scanned_page) return true;
        if (columns < kernels_.stride / 2) return rows <= 16 * max_scanned_page;
        const Bytes steps = Bytes{rows} * (columns / kernels_.stride + 1) / (scan_.later_only ? 2 : 1);
        return steps <= 512 + 2 * Bytes{scan_.later_only ? rows : rows + columns} &&
               rows <= 64 * max_scanned_page;
    }

    HANTEI_DETAIL_NOINLINE void start() {
        const ProblemSide& a = problem_.a;
        const ProblemSide& b = problem_.b;
        // A tree pays for a side that is much larger than the other.
        indexed_ = b.tree && b.size > a.size ? &b : a.tree && a.size > b.size ? &a : nullptr;
        if (!indexed_ && is_scan_cheaper(a.size, b.size)) {
            return scan_page(rows_.count, scratch_.take(Purpose::work, Columns::bytes(b.size)));
        }
        reserve(4 * Bytes{indexed_ ? smaller(a.size, b.size) : problem_.objects()});
        if (rows_.count == 0 || b.boxes.count == 0) return scan_.start_row(page_end_ = rows_.count);
        if (!indexed_ && is_scan_cheaper(rows_.count, b.boxes.count)) return scan_page(rows_.count, work_);

        // While the buffer is small, letting it overflow is the cheaper test for a crowd.
        const bool is_large = pairs_.size > 16384 && Bytes{rows_.count} * b.boxes.count > 1U << 22;
        if (is_large && is_mostly_crowded()) return start_in_crowd();
        while (!try_join(rows_, work_)) {
            if (!is_large && is_mostly_crowded()) return start_in_crowd();
            page_rows_ = rows_.count / 8 + 1;
            if (!make_room()) return;
        }
        page_end_ = rows_.count;
    }

    // A check that stops at one of its first pairs need not sort out the rows.
    void start_in_crowd() {
        leave_index();
        scan_page(smaller<std::size_t>(2, rows_.count), work_);
        page_rows_ = rows_.count;
    }

    // By now there are so many pairs that it does no harm to read the whole indexed set.
    void leave_index() {
        if (std::exchange(indexed_, nullptr)) reserve(larger<Bytes>(pairs_.size, problem_.objects()));
    }

    HANTEI_DETAIL_NOINLINE bool is_mostly_crowded() const {
        return CrowdingSample(kernels_, problem_).is_crowded();
    }

    // Half a pair for each object is part of the bound for objects. It makes each page's join, which reads
    // every column, yield enough pairs to pay for itself. The sort takes the other half of the cap.
    std::size_t most_pairs() const {
        return smaller<std::size_t>(settings_.pair_buffer_bytes / 17, 1U << 30) + problem_.objects() / 2;
    }

    HANTEI_DETAIL_NOINLINE void reserve(Bytes pairs) {
        const auto wanted = static_cast<std::size_t>(smaller<Bytes>(pairs + 256, most_pairs()));
        Arena memory = scratch_.take(Purpose::pairs, bytes_for<Pair>(wanted));
        pairs_.size = smaller(memory.left() / sizeof(Pair), most_pairs());
        pairs_.data = memory.take<Pair>(pairs_.size);
        Bytes work = bytes_for<Pair>(pairs_.size);
        if (!indexed_) {
            work += bytes_for<std::uint8_t>(problem_.a.size) + Columns::bytes(problem_.b.size);
            work = larger(work, Bytes{problem_.work_per_object} * problem_.objects());
        }
        work_ = scratch_.take(Purpose::work, work);
    }

    // After an overflow; false if the buffer is at its cap.
    HANTEI_DETAIL_NOINLINE bool make_room() {
        const bool can_grow = pairs_.size < most_pairs();
        if (can_grow) reserve(4 * Bytes{pairs_.size});
        return !std::exchange(overflowed_, true) && problem_.join_layered ? true : can_grow;
    }

    HANTEI_DETAIL_NOINLINE void turn_page() {
        leave_index();
        for (const std::size_t first = page_end_;;) {
            const Boxes page = rows_.slice(first, smaller(first + page_rows_, rows_.count));
            if (page.count <= max_scanned_page) {
                page_rows_ = 2 * max_scanned_page;
                return scan_page(first + page.count, work_);
            }
            if (try_page(page)) {
                page_first_ = first, page_end_ = first + page.count;
                page_rows_ = static_cast<std::size_t>(smaller<Bytes>(
                    4 * Bytes{page.count}, Bytes{page.count} * pairs_.size * 3 / 4 / (sorted_.size + 1) + 1));
                page_rows_ = smaller(page_rows_, rows_.count);
                return;
            }
            if (!make_room()) page_rows_ = page.count / 4;
        }
    }

    bool try_page(const Boxes& page) {
        Arena arena = work_;
        auto* const crowded = arena.take<std::uint8_t>(page.count);
        CrowdingSample(kernels_, problem_).flag_crowded(page, crowded);
        std::size_t sparse_count = 0;
        for (std::size_t k = 0; k < page.count; ++k) sparse_count += crowded[k] == 0;
        if (!try_join(page, arena, sparse_count < page.count ? crowded : nullptr)) return false;
        scan_.start_row(page_end_);
        crowded_ = crowded, all_crowded_ = false;
        if (sparse_count < page.count) {
            arena.take<Pair>(pairs_.size);  // The sort's spare, where its result may lie.
            fill_columns(arena);
        }
        return true;
    }

    // Finds and sorts the pairs of `page`, but for the rows that are `left_out`; false if they do not fit.
    HANTEI_DETAIL_NOINLINE bool try_join(const Boxes& page, Arena arena,
                                         const std::uint8_t* left_out = nullptr) {
        const Crew crew(indexed_ ? nullptr : settings_.executor,
                        page.count + problem_.b.boxes.count * (problem_.pairing == Pairing::two_sets));
        PairBuffer buffer(pairs_, crew);
        const bool is_whole_set = scan_.later_only && page.count == rows_.count && !left_out;
        if (indexed_ == &problem_.a) {
            problem_.probe_tree(kernels_, *indexed_->tree, problem_.b.boxes, PairOrder::target_first,
                                buffer.sinks()[0]);
        } else if (indexed_) {
            problem_.probe_tree(kernels_, *indexed_->tree, page, PairOrder::probe_first, buffer.sinks()[0]);
        } else {
            Arena rest = arena;
            Boxes columns = problem_.b.boxes;
            if (scan_.later_only)
                columns = columns.slice(static_cast<std::size_t>(page.box - rows_.box), columns.count);
            const Sides sides =
                is_whole_set ? Sides::within(page)
                             : Sides::between(left_out ? copy_without(page, left_out, rest) : page, columns);
            const Join join(kernels_, problem_.kind, crew, buffer.sinks().data);
            if (problem_.join_layered) {
                problem_.join_layered(join, sides, problem_.a.layers, problem_.b.layers, overflowed_, rest);
            } else {
                join.run(sides, rest);
            }
        }
        if (buffer.overflowed()) return false;

        if (problem_.join_layered || (problem_.pairing != Pairing::two_sets && !is_whole_set)) {
            for (PairSink& sink : buffer.sinks())
                sink.next = sink.first + problem_.keep_allowed(sink.found());
        }
        Pair* const spare = arena.take<Pair>(pairs_.size);
        sorted_ = indexed_ == &problem_.b ? buffer.sort_within_rows(spare)
                                          : buffer.sort(spare, {page.id[0], page.id[page.count - 1]},
                                                        {0, static_cast<Id>(problem_.b.size - 1)});
        return true;
    }

    static Boxes copy_without(const Boxes& page, const std::uint8_t* left_out, Arena& arena) {
        BoxStore kept = BoxStore::take(arena, page.count);
        for (std::size_t k = 0; k < page.count; ++k) {
            kept.box[kept.count] = page.box[k], kept.id[kept.count] = page.id[k];
            kept.count += left_out[k] == 0;
        }
        return kept;
    }

    HANTEI_DETAIL_NOINLINE void scan_page(std::size_t end, Arena arena) {
        scan_.start_row(page_end_);
        page_end_ = end;
        crowded_ = nullptr, all_crowded_ = true;
        fill_columns(arena);
    }

    void fill_columns(Arena arena) {
        scan_.columns = Columns::take(arena, scan_.targets.count);
        kernels_.fill_columns(scan_.targets, nullptr, scan_.columns);
    }

    bool is_crowded(std::size_t row) const {
        return crowded_ ? crowded_[row - page_first_] != 0 : all_crowded_;
    }

    void skip_to(Id first_wanted) {
        if (scan_.row < page_end_ && rows_.id[scan_.row] < first_wanted && is_crowded(scan_.row)) {
            scan_.start_row(scan_.row + 1);
            batch_size_ = 1;
        }
    }

    Span<Pair> take_sorted_before(std::size_t row) {
        std::size_t count = row < page_end_ ? 0 : sorted_.size;
        while (count < sorted_.size && first_of(sorted_[count]) < rows_.id[row]) ++count;
        const Span<Pair> taken{sorted_.data, count};
        sorted_ = {sorted_.data + count, sorted_.size - count};
        return taken;
    }

    // Batches shrink when a callback gives up on a row, and grow back while whole ones are used.
    Span<Pair> scan_on() {
        std::size_t end = crowded_ ? scan_.row + 1 : page_end_;
        for (const std::size_t limit = smaller(page_end_, end + 8 * batch_size_ / (scan_.targets.count + 64));
             end < limit && is_crowded(end);)
            ++end;
        scan_.is_dense = crowded_ != nullptr;
        std::size_t count = kernels_.scan(scan_, end, batch_, batch_size_);
        batch_size_ = smaller(2 * batch_size_, max_batch);
        if (problem_.join_layered || problem_.pairing == Pairing::others)
            count = problem_.keep_allowed({batch_, count});
        return {batch_, count};
    }

    const Problem& problem_;
    const Settings& settings_;
    const Kernels& kernels_;
    Scratch& scratch_;
    const Boxes rows_;
    const ProblemSide* indexed_ = nullptr;  // The side whose tree is in use.

    Arena work_;
    Span<Pair> pairs_;
    bool overflowed_ = false;

    std::size_t page_first_ = 0, page_end_ = 0, page_rows_ = 0;
    const std::uint8_t* crowded_ = nullptr;  // By row of the page; without it, `all_crowded_` holds for each.
    bool all_crowded_ = false;
    Span<Pair> sorted_;  // The sparse rows' pairs that are still to come.

    Scan scan_;
    std::size_t batch_size_ = max_batch;
    Pair batch_[max_batch + max_lanes];
};

}  // namespace hantei::detail
