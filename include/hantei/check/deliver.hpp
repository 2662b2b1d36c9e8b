// The one loop that turns candidates into calls, for every kind of check and query.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../broadphase/problem.hpp"
#include "../core/hitbox.hpp"
#include "../core/result.hpp"
#include "../snapshot/source.hpp"

namespace hantei::detail {

// A test says whether two objects hit now: with a bool, or with an optional that the callbacks are given. Its
// `Bounds` gives the boxes of the snapshot, and its `snapshot_edges` the rule by which those overlap.
struct OverlapTest {
    using Bounds = HitboxBounds;

    Edges edges;

    template <class ReaderA, class ReaderB>
    HANTEI_DETAIL_INLINE Edges snapshot_edges() const {
        return is_box<typename ReaderA::Hitbox> && is_box<typename ReaderB::Hitbox> ? edges : Edges::closed;
    }

    template <class ReaderA, class A, class ReaderB, class B>
    HANTEI_DETAIL_INLINE bool operator()(const ReaderA& reader_a, A& a, const ReaderB& reader_b, B& b) const {
        return hitboxes_overlap(reader_a.hitbox(a), reader_b.hitbox(b), edges);
    }
};

// The rows that get no more pairs, when each row's pairs come together: only the latest can still come up.
struct LatestRow {
    Position latest = highest<Position>;

    HANTEI_DETAIL_INLINE bool is_closed(Position i) const { return i == latest; }
    HANTEI_DETAIL_INLINE void close(Position i) { latest = i; }
};

// `Action` is called as `action(reader_a, i, reader_b, j, found)` and returns a Flow. After any code of
// the user's it calls `require_intact` on both readers.
template <class ReaderA, class ReaderB, class Test, class Action, class Rows = LatestRow>
struct Delivery {
    ReaderA a;
    ReaderB b;
    Test test;
    Action action;
    Rows rows{};
    std::uint64_t hits = 0;

    HANTEI_DETAIL_NOINLINE BatchResult operator()(const Batch& batch) {
        HANTEI_DETAIL_ASSERT(batch.pairs.count > 0);
        // On a copy, the compiler knows that no callback changes these. Where it sees that none changes the
        // sets either, this first look at their sizes lets it drop all the later ones.
        Delivery own = *this;
        own.a.require_intact();
        own.b.require_intact();
        const PairSpan pairs = batch.pairs;
        BatchResult outcome;
        if (std::is_same_v<Rows, LatestRow> && batch.is_sorted && pairs.i[0] == pairs.i[pairs.count - 1]) {
            outcome.stops = !own.deliver_row(pairs.i[0], Span<Id>{pairs.j, pairs.count});
        } else {
            own.deliver_scattered(pairs, batch.is_sorted, outcome);
        }
        a = own.a;
        b = own.b;
        rows = own.rows;
        hits = own.hits;
        if constexpr (std::is_same_v<Rows, LatestRow>) outcome.closed_row = static_cast<Id>(rows.latest);
        return outcome;
    }

    // With `i` fixed, all that concerns `a` can stay in registers. False once a callback has said stop.
    template <class Target>
    HANTEI_DETAIL_INLINE bool deliver_row(Position i, Span<Target> targets) {
        if (rows.is_closed(i)) return true;
        for (const Position j : targets) {
            auto&& element_a = a[i];
            const Flow flow = HANTEI_DETAIL_UNLIKELY(a.is_gone(element_a)) ? Flow::next_object
                                                                           : deliver_pair(i, element_a, j);
            if (flow == Flow::next) continue;
            rows.close(i);
            return flow != Flow::stop;
        }
        return true;
    }

private:
    // Sets this large are taken to lie outside the cache, and objects are fetched this many pairs ahead. Both
    // are from the race's `uniform` scenes.
    static constexpr std::size_t least_prefetched_objects = 16384, prefetch_distance = 32;

    // The position of the first pair from `k` on whose row is not closed.
    HANTEI_DETAIL_INLINE std::size_t next_open(const PairSpan& pairs, std::size_t k) const {
        while (k < pairs.count && rows.is_closed(pairs.i[k])) ++k;
        return k;
    }

    HANTEI_DETAIL_INLINE void deliver_scattered(const PairSpan& pairs, bool is_sorted, BatchResult& outcome) {
        const bool may_miss_cache = larger<Position>(a.size(), b.size()) > least_prefetched_objects &&
                                    pairs.count > prefetch_distance;
        const std::size_t prefetch_end = may_miss_cache ? pairs.count - prefetch_distance : 0;
        for (std::size_t k = next_open(pairs, 0); k < pairs.count;) {
            if (k < prefetch_end) {
                a.prefetch(pairs.i[k + prefetch_distance]);
                b.prefetch(pairs.j[k + prefetch_distance]);
            }
            const Id i = pairs.i[k], j = pairs.j[k];
            ++k;
            if constexpr (!std::is_same_v<Rows, LatestRow>) {
                if (rows.is_closed(i)) continue;
            }
            auto&& element_a = a[i];
            Flow flow = Flow::next_object;
            if (HANTEI_DETAIL_LIKELY(!a.is_gone(element_a))) {
                flow = deliver_pair(i, element_a, j);
                if (HANTEI_DETAIL_LIKELY(flow == Flow::next)) continue;
            } else if (!is_sorted) {
                continue;  // Out of order, a callback may revive it before its next pair.
            }
            rows.close(i);
            outcome.stops = flow == Flow::stop;
            if (outcome.stops) return;
            if (!is_sorted) {
                outcome.undelivered = pairs.slice(k, pairs.count);
                return;
            }
            k = next_open(pairs, k);
        }
    }

    template <class Element>
    HANTEI_DETAIL_INLINE Flow deliver_pair(Position i, Element& element_a, Position j) {
        HANTEI_DETAIL_ASSERT(i < a.size() && j < b.size());
        auto&& element_b = b[j];
        if (HANTEI_DETAIL_UNLIKELY(b.is_gone(element_b))) return Flow::next;
        if constexpr (ReaderA::has_layers || ReaderB::has_layers) {
            if (!may_meet(a.layers(element_a), b.layers(element_b))) return Flow::next;
        }
        const auto found = test(a, element_a, b, element_b);
        if (!found) return Flow::next;
        ++hits;
        return action(a, i, b, j, found);
    }
};

}  // namespace hantei::detail
