// Finds the pairs of some rows and sorts them, within the memory that the contract allows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "../core/scratch.hpp"
#include "bundles.hpp"
#include "masks.hpp"
#include "pair_buffer.hpp"
#include "problem.hpp"

namespace hantei::detail {

class PageJoin {
public:
    PageJoin(const Problem& problem, const Settings& settings, Scratch& scratch)
        : problem_(problem), settings_(settings), scratch_(scratch) {
        // A lookup pays for the larger side.
        if (problem.b.lookup && problem.b.size > problem.a.size) indexed_ = &problem.b;
        if (problem.a.lookup && problem.a.size > problem.b.size) indexed_ = &problem.a;
    }

    bool uses_lookup() const { return indexed_ != nullptr; }
    std::size_t capacity() const { return pairs_.size; }

    // Unless it uses a lookup, this has room for a flag for each row, `capacity()` pairs and the Columns of
    // `b`.
    Arena work() const { return work_; }

    // Must come first.
    void prepare() {
        wanted_ = 4 * Bytes{indexed_ ? smaller(problem_.a.size, problem_.b.size) : problem_.objects()} + 256;
        reserve();
    }

    // For when there are so many pairs that it does no harm to read the whole indexed set.
    void leave_lookup() {
        if (std::exchange(indexed_, nullptr)) want_more_than(problem_.objects());
    }

    // After an overflow: whether the same rows are worth another try, with more room or by grouping their
    // layers.
    HANTEI_DETAIL_NOINLINE bool prepare_retry() {
        if (!std::exchange(has_overflowed_, true) && problem_.join_layered) return true;
        if (pairs_.size == most_pairs()) return false;
        want_more_than(pairs_.size);
        return true;
    }

    // The pairs of the `rows` that are not `left_out` (which may be null), or nothing if they do not fit.
    // `arena` is a part of `work()`; the result may lie in its first `capacity()` pairs.
    HANTEI_DETAIL_NOINLINE std::optional<Span<Pair>> run(const Boxes& rows, const std::uint8_t* left_out,
                                                         Arena arena) const {
        const bool has_two_sets = problem_.pairing == Pairing::two_sets;
        const bool is_whole_set =
            problem_.pairing == Pairing::self && rows.count == problem_.a.boxes.count && !left_out;
        const bool finds_only_allowed = !problem_.join_layered && (has_two_sets || is_whole_set);
        Arena rest = arena;
        const Sides sides = is_whole_set ? Sides::within(rows)
                                         : Sides::between(without(rows, left_out, rest), columns_for(rows));
        Crew crew;
        PairBuffer buffer(pairs_, crew);
        PairSink& first_sink = buffer.sinks()[0];
        const Yield yield = indexed_             ? look_up(sides, first_sink)
                            : finds_only_allowed ? try_shortcuts(sides, rest, first_sink)
                                                 : Yield::nothing;
        if (yield == Yield::nothing) {
            crew = Crew(settings_.executor, problem_.b.boxes.count + (has_two_sets ? rows.count : 0));
            buffer.share_out();
            join(Join(*settings_.kernels, problem_.kind, crew, buffer.sinks().data), sides, rest);
        }
        if (buffer.overflowed()) return std::nullopt;

        if (yield == Yield::swapped_pairs) {
            for (Pair& pair : first_sink.found()) pair = make_pair(second_of(pair), first_of(pair));
        }
        if (!finds_only_allowed) {
            for (PairSink& sink : buffer.sinks())
                sink.next = sink.first + problem_.keep_allowed(sink.found());
        }
        if (yield == Yield::sorted_pairs) return first_sink.found();
        Pair* const spare = arena.take<Pair>(pairs_.size);
        if (yield == Yield::sorted_rows) return buffer.sort_within_rows(spare);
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

    // The sizes that it asks for do not depend on what earlier calls have left.
    void want_more_than(Bytes pairs) {
        while (wanted_ <= pairs) wanted_ *= 4;
        reserve();
    }

    // Uses all the room that earlier calls have left, but asks only for what this one needs: otherwise each
    // call would make the next one allocate.
    HANTEI_DETAIL_NOINLINE void reserve() {
        const Bytes for_pairs = bytes_for<Pair>(smaller<Bytes>(wanted_, most_pairs()));
        const Bytes for_scans =
            indexed_ ? 0 : bytes_for<std::uint8_t>(problem_.a.size) + Columns::bytes(problem_.b.size);
        const Bytes for_joins = indexed_ ? 0 : Bytes{problem_.work_per_object} * problem_.objects();
        Arena memory = scratch_.take(Purpose::pairs, for_pairs);
        work_ = scratch_.take(Purpose::work, larger(for_pairs + for_scans, for_joins));
        const std::size_t room = smaller(memory.left(), work_.left() - static_cast<std::size_t>(for_scans));
        pairs_.size = smaller(room / sizeof(Pair), most_pairs());
        pairs_.data = memory.take<Pair>(pairs_.size);
    }

    Yield look_up(const Sides& sides, PairSink& sink) const {
        const bool rows_probe = indexed_ == &problem_.b;
        problem_.probe_lookup(*settings_.kernels, *indexed_->lookup, rows_probe ? sides.a : sides.b, sink);
        return rows_probe ? Yield::sorted_rows : Yield::swapped_pairs;
    }

    Yield try_shortcuts(const Sides& sides, Arena arena, PairSink& sink) const {
        const Yield yield = BundleJoin(*settings_.kernels, problem_.kind).attempt(sides, arena, sink);
        return yield != Yield::nothing
                   ? yield
                   : MaskJoin(*settings_.kernels, problem_.kind).attempt(sides, arena, sink);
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
    const ProblemSide* indexed_ = nullptr;  // The side whose lookup is in use.
    Bytes wanted_ = 0;                      // Room for this many pairs, as far as the bound allows.
    Span<Pair> pairs_;
    Arena work_;
    bool has_overflowed_ = false;
};

}  // namespace hantei::detail
