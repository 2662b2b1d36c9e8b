// The set of one query: an Index by its lookup, any other by a scan.
#pragma once

#include <cstddef>

#include "../check/hit_buffer.hpp"
#include "../snapshot/operand.hpp"
#include "../snapshot/snapshot.hpp"
#include "../spatial/api.hpp"
#include "../spatial/best_first.hpp"
#include "../spatial/lower_bounds.hpp"

namespace hantei::detail {

// It offers positions that may be answers, in any order; those of an Index may be deleted. It shares nothing
// that it writes, so that threads may query one set at once.
template <class Set>
class Searched {
public:
    using Accessor = AccessorOf<Set>;
    using T = typename Accessor::Coordinate;
    static constexpr bool is_indexed = Operand<Set>::is_indexed;

    HANTEI_DETAIL_INLINE explicit Searched(Set& set) : operand_(set), accessor_(operand_.accessor()) {
        if constexpr (is_indexed) {
            memory_ = operand_.memory();
            if (operand_.data()) invalid_ = operand_.data()->snapshot.invalid;
        }
        capture<Set>(accessor_, scratch_, Purpose::first_handles);
    }

    HANTEI_DETAIL_INLINE const Accessor& accessor() const { return accessor_; }
    HANTEI_DETAIL_INLINE Scratch& scratch() { return scratch_; }
    HANTEI_DETAIL_INLINE const InvalidCount& invalid() const { return invalid_; }

    // Calls `found(j)` for each object whose bounds touch a valid box, until that returns false.
    template <class Found>
    HANTEI_DETAIL_INLINE void each_touching(const Aabb<T>& box, Found found) {
        if constexpr (is_indexed) {
            const IndexData<T>* const index = operand_.data();
            if (!index) return;
            const auto each = [&](Span<const Id> ids) {
                for (const Id j : ids) {
                    const bool touches =
                        has_exact_keys<T> || boxes_overlap(box, index->snapshot.exact[j], Edges::closed);
                    if (touches && !found(j)) return false;
                }
                return true;
            };
            find_touching(best_kernels(), *index->lookup, index->map.keys_of(box),
                          FunctionRef<bool(Span<const Id>)>(&each));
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
            using LowerBound = decltype(probe.template lower_bound<typename Accessor::Hitbox>({}));
            const auto step = [&](Id j) {
                visit(j);
                return LowerBound::limit_for(limit);
            };
            const ScoreVisitor visitor(&step);
            with_plane(index->map, {limited(probe.box.x1), limited(probe.box.y1)},
                       [&](const auto& plane, const Vec2<T>& origin) {
                           BestFirstWalk(index->lookup->bvh, plane,
                                         probe.template lower_bound<typename Accessor::Hitbox>(origin),
                                         LowerBound::limit_for(limit), visitor)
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
        for (Id j = 0; j < accessor_.size(); ++j) {
            auto&& element = accessor_[j];
            if (accessor_.is_gone(element)) continue;
            const Aabb<T> bounds = HitboxBounds{}(accessor_, element);
            if (!is_valid_box(bounds)) {
                invalid_.add(j);
            } else if (!visit(j, bounds)) {
                return;
            }
        }
    }

    Operand<Set> operand_;
    Accessor accessor_;
    InvalidCount invalid_;
    Memory memory_;
    BlockPool pool_;
    Scratch scratch_{pool_, memory_};
};

}  // namespace hantei::detail
