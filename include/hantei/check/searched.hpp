// The set of one query: an Index by its lookup, any other by a scan.
#pragma once

#include <cstddef>

#include "../engine/lookup.hpp"
#include "../engine/tree_walk.hpp"
#include "findings.hpp"
#include "gauges.hpp"
#include "operand.hpp"

namespace hantei::detail {

// It offers positions that may be answers, in any order; those of an Index may be deleted. It shares nothing
// that it writes, so that threads may query one set at once.
template <class Set>
class Searched {
public:
    using Roster = RosterOf<Set>;
    using T = typename Roster::Coordinate;
    static constexpr bool is_indexed = Operand<Set>::is_indexed;

    HANTEI_DETAIL_INLINE explicit Searched(Set& set) : operand_(set), roster_(operand_.roster()) {
        if constexpr (is_indexed) {
            memory_ = operand_.memory();
            if (operand_.data()) invalid_ = operand_.data()->notes.invalid;
        }
        capture<Set>(roster_, scratch_, Purpose::first_roster);
    }

    HANTEI_DETAIL_INLINE const Roster& roster() const { return roster_; }
    HANTEI_DETAIL_INLINE Scratch& scratch() { return scratch_; }
    HANTEI_DETAIL_INLINE const InvalidCount& invalid() const { return invalid_; }

    // Calls `found(j)` for each object whose bounds touch a valid box, until that returns false.
    template <class Found>
    HANTEI_DETAIL_INLINE void each_touching(const Aabb<T>& box, Found found) {
        if constexpr (is_indexed) {
            const IndexData<T>* const index = operand_.data();
            if (!index) return;
            const KeyBox keys = index->map.keys_of(box);
            index->lookup->each_touching(best_kernels(), keys, [&](Id j) {
                return (!has_exact_keys<T> && !boxes_overlap(box, index->notes.exact[j], Edges::closed)) ||
                       found(j);
            });
        } else {
            scan([&](Id j, const Aabb<T>& bounds) {
                return are_apart(box, bounds) || !boxes_overlap(box, bounds, Edges::closed) || found(j);
            });
        }
    }

    // Calls `visit(j)` for at least each object that a valid probe scores within `limit`, which `visit` may
    // lower.
    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE void each_within(const Probe& probe, const Real<T>& limit, Visit visit) {
        if constexpr (is_indexed) {
            const IndexData<T>* const index = operand_.data();
            if (!index) return;
            using Gauge = decltype(probe.template gauge<typename Roster::Hitbox>({}));
            auto step = [&](Id j) { return visit(j), Gauge::limit_for(limit); };
            const ScoreVisitor visitor{
                &step, [](void* self, Id j) { return (*static_cast<decltype(step)*>(self))(j); }};
            with_plane(index->map, {limited(probe.box.x1), limited(probe.box.y1)},
                       [&](const auto& plane, const Vec2<T>& origin) {
                           ScoreWalk(index->lookup->tree, plane,
                                     probe.template gauge<typename Roster::Hitbox>(origin),
                                     Gauge::limit_for(limit), visitor)
                               .run();
                       });
        } else {
            Real<T> window_limit = limit;
            Aabb<T> window = probe.window(limit);
            scan([&](Id j, const Aabb<T>& bounds) {
                if (are_apart(window, bounds) && is_valid_box(window)) return true;
                visit(j);
                if (limit < window_limit) window = probe.window(window_limit = limit);
                return true;
            });
        }
    }

private:
    // A quick test whose yes is certain.
    HANTEI_DETAIL_INLINE static bool are_apart(const Aabb<T>& p, const Aabb<T>& q) {
        const auto below = [](const T& a, const T& b) { return a < b ? 1 : 0; };
        return below(p.x2, q.x1) + below(q.x2, p.x1) + below(p.y2, q.y1) + below(q.y2, p.y1) > 0;
    }

    template <class Visit>
    HANTEI_DETAIL_INLINE void scan(Visit visit) {
        for (Id j = 0; j < roster_.size(); ++j) {
            auto&& element = roster_[j];
            if (roster_.is_gone(element)) continue;
            const Aabb<T> bounds = HitboxBounds{}(roster_, element);
            if (!is_valid_box(bounds)) {
                invalid_.add(1, j);
            } else if (!visit(j, bounds)) {
                return;
            }
        }
    }

    Operand<Set> operand_;
    Roster roster_;
    InvalidCount invalid_;
    Memory memory_;
    BlockPool pool_;
    Scratch scratch_{pool_, memory_};
};

}  // namespace hantei::detail
