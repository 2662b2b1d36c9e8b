// Finds the pairs of some rows and sorts them, within the memory that the contract allows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "../core/scratch.hpp"
#include "pair_buffer.hpp"
#include "problem.hpp"

namespace hantei::detail {

class PageJoin {
public:
    PageJoin(const Problem& problem, const Settings& settings, Scratch& scratch)
        : problem_(problem), settings_(settings), scratch_(scratch) {
        // A tree pays for the larger side.
        if (problem.b.tree && problem.b.size > problem.a.size) indexed_ = &problem.b;
        if (problem.a.tree && problem.a.size > problem.b.size) indexed_ = &problem.a;
    }

    bool uses_tree() const { return indexed_ != nullptr; }
    std::size_t capacity() const { return pairs_.size; }

    // Unless it uses a tree, this has room for a flag for each row, `capacity()` pairs and the Columns of
    // `b`.
    Arena work() const { return work_; }

    // Must come first.
    void prepare() {
        reserve(4 * Bytes{indexed_ ? smaller(problem_.a.size, problem_.b.size) : problem_.objects()});
    }

    // For when there are so many pairs that it does no harm to read the whole indexed set.
    void leave_tree() {
        if (std::exchange(indexed_, nullptr)) reserve(larger<Bytes>(pairs_.size, problem_.objects()));
    }

    // After an overflow: whether the same rows are worth another try, with more room or by grouping their
    // layers.
    HANTEI_DETAIL_NOINLINE bool prepare_retry() {
        const bool starts_grouping = problem_.join_layered && !has_overflowed_;
        has_overflowed_ = true;
        if (pairs_.size == most_pairs()) return starts_grouping;
        reserve(4 * Bytes{pairs_.size});
        return true;
    }

    // The pairs of the `rows` that are not `left_out` (which may be null), or nothing if they do not fit.
    // `arena` is a part of `work()`; the result may lie in its first `capacity()` pairs.
    HANTEI_DETAIL_NOINLINE std::optional<Span<Pair>> run(const Boxes& rows, const std::uint8_t* left_out,
                                                         Arena arena) const {
        const bool has_two_sets = problem_.pairing == Pairing::two_sets;
        const bool is_whole_set =
            problem_.pairing == Pairing::self && rows.count == problem_.a.boxes.count && !left_out;
        const Crew crew(indexed_ ? nullptr : settings_.executor,
                        problem_.b.boxes.count + (has_two_sets ? rows.count : 0));
        PairBuffer buffer(pairs_, crew);
        if (indexed_) {
            const bool rows_probe = indexed_ == &problem_.b;
            problem_.probe_tree(*settings_.kernels, *indexed_->tree, rows_probe ? rows : problem_.b.boxes,
                                rows_probe ? PairOrder::probe_first : PairOrder::target_first,
                                buffer.sinks()[0]);
        } else {
            Arena rest = arena;
            const Sides sides = is_whole_set
                                    ? Sides::within(rows)
                                    : Sides::between(without(rows, left_out, rest), columns_for(rows));
            join(Join(*settings_.kernels, problem_.kind, crew, buffer.sinks().data), sides, rest);
        }
        if (buffer.overflowed()) return std::nullopt;

        if (problem_.join_layered || !(has_two_sets || is_whole_set)) {
            for (PairSink& sink : buffer.sinks())
                sink.next = sink.first + problem_.keep_allowed(sink.found());
        }
        Pair* const spare = arena.take<Pair>(pairs_.size);
        if (indexed_ == &problem_.b) return buffer.sort_within_rows(spare);
        return buffer.sort(spare, {rows.id[0], rows.id[rows.count - 1]},
                           {0, static_cast<Id>(problem_.b.size - 1)});
    }

private:
    // A pair takes 8 bytes here and 8 in the sort, and some headroom. Half a pair for each object is part of
    // the bound for objects: it makes each page's join, which reads every column, yield enough pairs to pay
    // for itself.
    std::size_t most_pairs() const {
        return smaller<std::size_t>(settings_.pair_buffer_bytes / 17, 1U << 30) + problem_.objects() / 2;
    }

    HANTEI_DETAIL_NOINLINE void reserve(Bytes pairs) {
        Arena memory =
            scratch_.take(Purpose::pairs, bytes_for<Pair>(smaller<Bytes>(pairs + 256, most_pairs())));
        pairs_.size = smaller(memory.left() / sizeof(Pair), most_pairs());
        pairs_.data = memory.take<Pair>(pairs_.size);
        Bytes work = bytes_for<Pair>(pairs_.size);
        if (!indexed_) {
            work += bytes_for<std::uint8_t>(problem_.a.size) + Columns::bytes(problem_.b.size);
            work = larger(work, Bytes{problem_.work_per_object} * problem_.objects());
        }
        work_ = scratch_.take(Purpose::work, work);
    }

    void join(const Join& plain, const Sides& sides, Arena arena) const {
        if (!problem_.join_layered) return plain.run(sides, arena);
        problem_.join_layered(plain, sides, problem_.a.layers, problem_.b.layers, has_overflowed_, arena);
    }

    // Within one set, no row meets a box before it.
    Boxes columns_for(const Boxes& rows) const {
        const Boxes all = problem_.b.boxes;
        return problem_.pairing == Pairing::self
                   ? all.slice(static_cast<std::size_t>(rows.box - all.box), all.count)
                   : all;
    }

    static Boxes without(const Boxes& rows, const std::uint8_t* left_out, Arena& arena) {
        if (!left_out) return rows;
        BoxStore kept = BoxStore::take(arena, rows.count);
        for (std::size_t k = 0; k < rows.count; ++k) {
            kept.box[kept.count] = rows.box[k], kept.id[kept.count] = rows.id[k];
            kept.count += left_out[k] == 0;
        }
        return kept;
    }

    const Problem& problem_;
    const Settings& settings_;
    Scratch& scratch_;
    const ProblemSide* indexed_ = nullptr;  // The side whose tree is in use.
    Span<Pair> pairs_;
    Arena work_;
    bool has_overflowed_ = false;
};

}  // namespace hantei::detail
