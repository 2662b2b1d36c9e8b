// The engine's one entry: a resumable source of overlapping pairs, in the nested loop's order.
//
// It works through the rows (the boxes of `a`) a page at a time; usually one page holds them all. A page's
// sparse rows are joined, and their pairs sorted, up front. Its crowded rows are scanned when their turn
// comes, which needs no memory and costs nothing for pairs that the callbacks do not wait for.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/scratch.hpp"
#include "crowding.hpp"
#include "page_join.hpp"
#include "problem.hpp"

namespace hantei::detail {

class Search {
public:
    Search(const Problem& problem, const Settings& settings, Scratch& scratch)
        : problem_(problem),
          kernels_(*settings.kernels),
          rows_(problem.a.boxes),
          join_(problem, settings, scratch) {
        scan_.rows = rows_;
        scan_.targets = problem.b.boxes;
        scan_.later_only = problem.pairing == Pairing::self;
        start(scratch);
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

    // Memory is taken by the sets' sizes, not by what is left of them, so that it is the same in every frame.
    HANTEI_DETAIL_NOINLINE void start(Scratch& scratch) {
        if (!join_.uses_lookup() && is_scan_cheaper(problem_.a.size, problem_.b.size)) {
            return scan_page(rows_.count, scratch.take(Purpose::work, Columns::bytes(problem_.b.size)));
        }
        join_.prepare();
        const std::size_t columns = scan_.targets.count;
        if (rows_.count == 0 || columns == 0) return scan_.start_row(page_end_ = rows_.count);
        if (!join_.uses_lookup() && is_scan_cheaper(rows_.count, columns))
            return scan_page(rows_.count, join_.work());

        // While the buffer is small, letting it overflow is the cheaper test for a crowd.
        const bool is_large = join_.capacity() > 16384 && Bytes{rows_.count} * columns > 1U << 22;
        if (is_large && is_mostly_crowded()) return start_in_crowd();
        while (!try_join(rows_, nullptr, join_.work())) {
            if (!is_large && is_mostly_crowded()) return start_in_crowd();
            page_rows_ = rows_.count / 8 + 1;
            if (!join_.prepare_retry()) return;
        }
        page_end_ = rows_.count;
    }

    HANTEI_DETAIL_NOINLINE bool is_mostly_crowded() const {
        return CrowdingSample(kernels_, problem_).is_crowded();
    }

    // A check that stops at one of its first pairs need not sort out the rows.
    void start_in_crowd() {
        join_.leave_lookup();
        scan_page(smaller<std::size_t>(2, rows_.count), join_.work());
        page_rows_ = rows_.count;
    }

    HANTEI_DETAIL_NOINLINE void turn_page() {
        join_.leave_lookup();
        for (const std::size_t first = page_end_;;) {
            const Boxes page = rows_.slice(first, smaller(first + page_rows_, rows_.count));
            if (page.count <= max_scanned_page) {
                page_rows_ = 2 * max_scanned_page;
                return scan_page(first + page.count, join_.work());
            }
            if (try_page(page)) {
                // At this page's density, the next one will fill three quarters of the buffer.
                const Bytes ideal = Bytes{page.count} * join_.capacity() * 3 / 4 / (sorted_.size + 1) + 1;
                page_rows_ = static_cast<std::size_t>(
                    smaller(ideal, smaller<Bytes>(4 * Bytes{page.count}, rows_.count)));
                return;
            }
            if (!join_.prepare_retry()) page_rows_ = page.count / 4;
        }
    }

    bool try_page(const Boxes& page) {
        Arena arena = join_.work();
        auto* const crowded = arena.take<std::uint8_t>(page.count);
        const bool has_crowded = CrowdingSample(kernels_, problem_).flag_crowded(page, crowded);
        if (!try_join(page, has_crowded ? crowded : nullptr, arena)) return false;
        scan_.start_row(page_first_ = page_end_);
        page_end_ += page.count;
        crowded_ = crowded;
        arena.take<Pair>(join_.capacity());
        if (has_crowded) fill_columns(arena);
        return true;
    }

    bool try_join(const Boxes& page, const std::uint8_t* left_out, Arena arena) {
        const auto pairs = join_.run(page, left_out, arena);
        if (pairs) sorted_ = *pairs;
        return pairs.has_value();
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
        const std::size_t furthest = smaller(page_end_, end + 8 * batch_size_ / (scan_.targets.count + 64));
        while (end < furthest && is_crowded(end)) ++end;
        scan_.is_dense = crowded_ != nullptr;
        std::size_t count = kernels_.scan(scan_, end, batch_, batch_size_);
        batch_size_ = smaller(2 * batch_size_, max_batch);
        if (problem_.join_layered || problem_.pairing == Pairing::others)
            count = problem_.keep_allowed({batch_, count});
        return {batch_, count};
    }

    const Problem& problem_;
    const Kernels& kernels_;
    const Boxes rows_;
    PageJoin join_;

    std::size_t page_first_ = 0, page_end_ = 0, page_rows_ = 0;
    const std::uint8_t* crowded_ = nullptr;  // By row of the page; without it, `all_crowded_` holds for each.
    bool all_crowded_ = false;
    Span<Pair> sorted_;  // The sparse rows' pairs that are still to come.

    Scan scan_;
    std::size_t batch_size_ = max_batch;
    Pair batch_[max_batch + max_lanes];
};

}  // namespace hantei::detail
