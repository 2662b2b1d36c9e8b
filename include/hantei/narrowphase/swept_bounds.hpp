// The box around all that a moving shape covers.
#pragma once

#include <cmath>
#include <type_traits>

#include "../shapes/precision.hpp"
#include "../shapes/quad.hpp"

namespace hantei::detail {

// `swept_bounds` of a valid box and a motion that is in range.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Aabb<T> swept_box(const Aabb<T>& box, const Vec2<Real<T>>& motion) {
    using F = Real<T>;
    constexpr F error = bounds_margin<T>;
    if constexpr (is_ieee<T>) {
        using Q = Quad<T>;
        const Q outward = Q::of(-1, -1, 1, 1), most = Q::splat(highest<T>);
        const Q bounds = Q::of(box.x1, box.y1, box.x2, box.y2);
        const Q travel = (Q::of(motion.x, motion.y, motion.x, motion.y) * outward).at_least(Q::splat(0));
        const Q push = travel * Q::splat(1 + error) + bounds.size().at_most(most) * Q::splat(error);
        T pushed[4];
        (bounds + push.at_most(most) * outward).store(pushed);
        return {pushed[0], pushed[1], pushed[2], pushed[3]};
    } else {
        const auto pushed = [&](const T& bound, F step, F outward) {
            const F travel = times(larger(step * outward, F{0}), 1 + error);
            if constexpr (is_whole<T>) {
                return stepped(bound, outward * std::ceil(travel));
            } else {
                return in_range(bound) ? bound + outward * (travel + std::abs(bound) * error) : bound;
            }
        };
        return {pushed(box.x1, motion.x, -1), pushed(box.y1, motion.y, -1),  //
                pushed(box.x2, motion.x, 1), pushed(box.y2, motion.y, 1)};
    }
}

// Encloses a shape over the whole motion, with room for the rounding in a sweep. Integers saturate. Invalid
// if the shape is, or if the motion is out of range.
template <class S, class T = ShapeCoordinate<S>>
HANTEI_DETAIL_RELEASE_INLINE Aabb<T> swept_bounds(const S& shape, const Vec2<Real<T>>& motion) {
    const Aabb<T> box = hantei::bounds(shape);
    if (HANTEI_DETAIL_LIKELY(is_valid_box(box) && in_range(motion))) return swept_box(box, motion);
    return invalid_box<T>();
}

// The bounds of a moving shape, as a search has to take them. Under the open rule a whole point stops up to a
// unit short of a line. The skin of a floating one is within the margin of `swept_box`.
template <class T>
HANTEI_DETAIL_INLINE Aabb<T> with_skin(const Aabb<T>& box, [[maybe_unused]] Edges edges) {
    if constexpr (is_whole<T>) {
        if (edges == Edges::open) return box.grown(from_raw<T>(1));
    }
    return box;
}

// Whether a valid box touches another on its way. A sweep that rounding decides asks this too, so that it
// never disagrees with the bounds.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE bool is_on_path(const Aabb<T>& moving, const Vec2<Real<T>>& motion,
                                             const Aabb<T>& box) {
    const Aabb<T> path = swept_box(moving, motion);
    return path.x1 <= box.x2 && box.x1 <= path.x2 && path.y1 <= box.y2 && box.y1 <= path.y2;
}

}  // namespace hantei::detail
