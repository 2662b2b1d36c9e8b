// The one loop that turns candidates into calls, for every kind of check and query.
#pragma once

#include "../snapshot/source.hpp"

namespace hantei::detail {

// `test(reader_a, element_a, reader_b, element_b)` says whether two objects hit now: with a bool, or with an
// optional that the callbacks are given. Then `action(reader_a, i, reader_b, j, found)` returns a Flow. It is
// a local object with copies of the readers, so the compiler knows that no callback changes them.
template <class ReaderA, class ReaderB, class Test, class Action>
struct Delivery {
    ReaderA a;
    ReaderB b;
    Test test;
    Action action;
    std::uint64_t hits = 0;

    // Objects are fetched this many pairs ahead. It is from the race's `uniform` scenes.
    static constexpr std::size_t prefetch_distance = 32;

    // Each row's pairs come together, so of the rows that want no more, only the latest can still come up.
    // That is `closed_row`.
    HANTEI_DETAIL_INLINE BatchResult deliver_batch(const Batch& batch, Id closed_row) {
        HANTEI_DETAIL_ASSERT(batch.pairs.count > 0);
        // Where the compiler sees that no callback changes the sets, this first look at their sizes lets it
        // drop all the later ones.
        require_intact();
        const auto [pairs, is_sorted] = batch;
        // With `i` fixed, all that concerns `a` can stay in registers.
        if (const Id i = pairs.i[0]; is_sorted && i == pairs.i[pairs.count - 1] && i != closed_row) {
            const Flow flow = deliver_row(i, Span<Id>{pairs.j, pairs.count});
            return {flow == Flow::stop, flow == Flow::next ? closed_row : i, {}};
        }
        for (std::size_t k = 0, prefetch_end = prefetched_of(pairs.count); k < pairs.count; ++k) {
            const Id i = pairs.i[k];
            if (HANTEI_DETAIL_UNLIKELY(i == closed_row)) continue;
            if (k < prefetch_end) prefetch(pairs.i[k + prefetch_distance], pairs.j[k + prefetch_distance]);
            // Out of order, a callback may revive an object before its next pair.
            const Flow flow = deliver(i, pairs.j[k], is_sorted ? Flow::next_object : Flow::next);
            if (HANTEI_DETAIL_LIKELY(flow == Flow::next)) continue;
            if (flow == Flow::stop) return {true, i, {}};
            if (!is_sorted) return {false, i, pairs.slice(k + 1, pairs.count)};
            closed_row = i;
        }
        return {false, closed_row, {}};
    }

    // Ends at the first Flow that is not `next`, and returns that.
    template <class Target>
    HANTEI_DETAIL_INLINE Flow deliver_row(Position i, Span<Target> targets) {
        for (const Position j : targets) {
            if (const Flow flow = deliver(i, j); flow != Flow::next) return flow;
        }
        return Flow::next;
    }

    // Returns `if_gone` if the first object is.
    HANTEI_DETAIL_INLINE Flow deliver(Position i, Position j, Flow if_gone = Flow::next_object) {
        HANTEI_DETAIL_ASSERT(i < a.size() && j < b.size());
        auto&& element_a = a[i];
        if (HANTEI_DETAIL_UNLIKELY(a.is_gone(element_a))) return if_gone;
        auto&& element_b = b[j];
        if (HANTEI_DETAIL_UNLIKELY(b.is_gone(element_b))) return Flow::next;
        if constexpr (ReaderA::has_layers || ReaderB::has_layers) {
            if (!may_meet(a.layers(element_a), b.layers(element_b))) return Flow::next;
        }
        const auto found = test(a, element_a, b, element_b);
        if (!found) return Flow::next;
        ++hits;
        const Flow flow = action(a, i, b, j, found);
        require_intact();
        return flow;
    }

    // How many of `count` pairs should prefetch a later one.
    HANTEI_DETAIL_INLINE std::size_t prefetched_of(std::size_t count) const {
        // Larger sets are taken to lie outside the cache.
        constexpr std::size_t most_cached_objects = 16384;
        const bool pays =
            count > prefetch_distance && larger<Position>(a.size(), b.size()) > most_cached_objects;
        return pays ? count - prefetch_distance : 0;
    }

    HANTEI_DETAIL_INLINE void prefetch(Position i, Position j) const {
        a.prefetch(i);
        b.prefetch(j);
    }

    HANTEI_DETAIL_INLINE void require_intact() {
        a.require_intact();
        b.require_intact();
    }
};

}  // namespace hantei::detail
