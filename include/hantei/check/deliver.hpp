// The one loop that turns candidates into calls, for every kind of check.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../core/hitbox_kind.hpp"
#include "../core/result.hpp"
#include "../engine/keys.hpp"
#include "notes.hpp"

namespace hantei::detail {

// A test says whether two objects hit now: with a bool, or with an optional that the callbacks are given.
// Its `Bounds` says what is noted, and its `noted_edges` by which rule.
struct OverlapTest {
    using Bounds = HitboxBounds;

    Edges edges;

    template <class RosterA, class RosterB>
    HANTEI_DETAIL_INLINE Edges noted_edges() const {
        return is_box<typename RosterA::Hitbox> && is_box<typename RosterB::Hitbox> ? edges : Edges::closed;
    }

    template <class RosterA, class A, class RosterB, class B>
    HANTEI_DETAIL_INLINE bool operator()(const RosterA& roster_a, A& a, const RosterB& roster_b, B& b) const {
        return hitboxes_overlap(roster_a.hitbox(a), roster_b.hitbox(b), edges);
    }
};

// The rows that get no more pairs, when rows come in ascending order.
struct AscendingRows {
    Id first_wanted = 0;

    HANTEI_DETAIL_INLINE bool is_closed(Id i) const { return i < first_wanted; }
    HANTEI_DETAIL_INLINE void close(Id i) { first_wanted = i + 1; }
};

// `Action` is called as `action(roster_a, i, roster_b, j, found)` and returns a Flow. After any code of the
// user's it calls `require_intact` on both rosters.
template <class RosterA, class RosterB, class Test, class Action, class Rows = AscendingRows>
struct Delivery {
    RosterA a;
    RosterB b;
    Test test;
    Action action;
    Rows rows{};
    std::uint64_t hits = 0;

    // False once a callback has said stop.
    HANTEI_DETAIL_NOINLINE bool deliver(Span<Pair> pairs) {
        if (pairs.size == 0) return true;
        // On a copy, the compiler knows that no callback changes these. Where it sees that none changes the
        // sets either, this first look at their sizes lets it drop all the later ones.
        Delivery own = *this;
        own.a.require_intact(), own.b.require_intact();
        const bool is_one_row =
            std::is_same_v<Rows, AscendingRows> && first_of(pairs[0]) == first_of(pairs[pairs.size - 1]);
        const bool goes_on = is_one_row ? own.deliver_row(pairs) : own.deliver_scattered(pairs);
        a = own.a, b = own.b, rows = own.rows, hits = own.hits;
        return goes_on;
    }

    // Returns the number of hits.
    template <class Candidates>
    HANTEI_DETAIL_INLINE std::uint64_t drain(Candidates& candidates) {
        for (;;) {
            const Span<Pair> pairs = candidates.next(rows.first_wanted);
            if (pairs.size == 0 || !deliver(pairs)) return hits;
        }
    }

private:
    // With `i` fixed, all that concerns `a` can stay in registers.
    HANTEI_DETAIL_INLINE bool deliver_row(Span<Pair> pairs) {
        const Id i = first_of(pairs[0]);
        if (rows.is_closed(i)) return true;
        for (const Pair pair : pairs) {
            const Flow flow = deliver_pair(i, second_of(pair));
            if (flow == Flow::stop) return false;
            if (flow == Flow::next_object) return rows.close(i), true;
        }
        return true;
    }

    HANTEI_DETAIL_INLINE bool deliver_scattered(Span<Pair> pairs) {
        constexpr std::size_t ahead = 16;
        const bool may_miss_cache = a.size() + b.size() > 16384 && pairs.size > ahead;
        const Pair* const prefetch_end = may_miss_cache ? pairs.end() - ahead : pairs.begin();
        for (const Pair* pair = pairs.begin(); pair != pairs.end(); ++pair) {
            if (pair < prefetch_end) a.prefetch(first_of(pair[ahead])), b.prefetch(second_of(pair[ahead]));
            const Id i = first_of(*pair);
            if (!HANTEI_DETAIL_LIKELY(!rows.is_closed(i))) continue;
            const Flow flow = deliver_pair(i, second_of(*pair));
            if (flow == Flow::stop) return false;
            if (flow == Flow::next_object) rows.close(i);
        }
        return true;
    }

    HANTEI_DETAIL_INLINE Flow deliver_pair(Id i, Id j) {
        auto&& element_a = a[i];
        if (!HANTEI_DETAIL_LIKELY(!a.is_gone(element_a))) return Flow::next_object;
        auto&& element_b = b[j];
        if (!HANTEI_DETAIL_LIKELY(!b.is_gone(element_b))) return Flow::next;
        if constexpr (RosterA::has_layers || RosterB::has_layers) {
            if (!may_meet(a.layers(element_a), b.layers(element_b))) return Flow::next;
        }
        const auto found = test(a, element_a, b, element_b);
        if (!found) return Flow::next;
        ++hits;
        return action(a, i, b, j, found);
    }
};

}  // namespace hantei::detail
