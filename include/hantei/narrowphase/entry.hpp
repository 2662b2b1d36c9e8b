// When a moving convex shape first meets another.
#pragma once

#include <cmath>
#include <limits>

#include "../core/edges.hpp"
#include "minkowski.hpp"

namespace hantei::detail {

// Where a line enters a shape, in units of the motion.
template <class F>
struct Entry {
    F time = highest<F>;
    Vec2<F> normal{};

    HANTEI_DETAIL_INLINE bool found() const { return time < highest<F>; }
};

// For the whole line through the origin along `motion`, so the time may be negative. The discriminant comes
// from a cross product because the schoolbook one cancels badly for a small disc far away.
template <class F>
HANTEI_DETAIL_INLINE Entry<F> line_enters_disc(const Vec2<F>& motion, const Vec2<F>& center, F radius) {
    const F speed_squared = dot(motion, motion);
    const F aside = cross(motion, center);
    const F allowed = radius * radius * speed_squared;
    if (allowed < aside * aside) return {};
    const F ahead = std::sqrt(larger(allowed - aside * aside, F{0}));
    const F time = (dot(motion, center) - ahead) / speed_squared;
    if (allowed < (std::numeric_limits<F>::min)()) return {time, to_polar(motion).direction};
    return {time, (motion * ahead + Vec2<F>{-motion.y, motion.x} * aside) / (radius * speed_squared)};
}

// P moving by `motion` meets Q where a point moving by `motion` enters Q - P, whose boundary is made of its
// sides, moved out by the radius, and a disc at each corner.
template <class T, class F>
Entry<F> line_enters_hulls(const Hull<T>& p, const Vec2<F>& motion, const Hull<T>& q) {
    const F radius = static_cast<F>(p.radius) + static_cast<F>(q.radius);
    Entry<F> at_side;
    Entry<F> at_corner = line_enters_disc(motion, first_corner<F>(q, p), radius);
    for_each_side<F>(q, p, [&](const Side<F>& side) {
        const Entry<F> corner = line_enters_disc(motion, side.to, radius);
        if (corner.time < at_corner.time) at_corner = corner;

        const F approach = cross(side.along, motion);
        if (approach <= 0) return;
        const auto [direction, length] = to_polar(side.along);
        const Vec2<F> inward{-direction.y, direction.x};
        const F shift = radius * cross(motion, inward);
        if (cross(motion, side.from) < shift || shift < cross(motion, side.to)) return;
        F time = (cross(side.along, side.from) - radius * length) / approach;
        if (approach < std::abs(dot(side.along, motion)) * F{0x1p-20}) {
            // Almost parallel, so that quotient may be mostly rounding error; keep it between the side's
            // ends.
            const F at_from = dot(motion, side.from) / dot(motion, motion);
            const F at_to = dot(motion, side.to) / dot(motion, motion);
            time = larger(smaller(time, larger(at_from, at_to)), smaller(at_from, at_to));
        }
        if (time < at_side.time) at_side = {time, inward};
    });
    return at_side.found() ? at_side : at_corner;
}

// The times during which two intervals meet, one moving at `speed`. `ahead` is how far it must go to reach
// the other, and `beyond` how far to leave it.
template <class F>
struct Slab {
    F enter, leave;

    HANTEI_DETAIL_INLINE static Slab of(F ahead, F beyond, F speed, Edges edges) {
        if (speed != 0)
            return {smaller(ahead / speed, beyond / speed), larger(ahead / speed, beyond / speed)};
        const bool meet = edges == Edges::closed ? ahead <= 0 && 0 <= beyond : ahead < 0 && 0 < beyond;
        return meet ? Slab{lowest<F>, highest<F>} : Slab{highest<F>, lowest<F>};
    }
};

// Finds an entry only if the boxes meet at some time in [0, 1]. It is negative if they already met at the
// start.
template <class T, class F>
HANTEI_DETAIL_INLINE Entry<F> box_enters_box(const Aabb<T>& p, const Vec2<F>& motion, const Aabb<T>& q,
                                             Edges edges) {
    const auto x = Slab<F>::of(difference<F>(q.x1, p.x2), difference<F>(q.x2, p.x1), motion.x, edges);
    const auto y = Slab<F>::of(difference<F>(q.y1, p.y2), difference<F>(q.y2, p.y1), motion.y, edges);
    const F enter = larger(x.enter, y.enter);
    const F leave = smaller(x.leave, y.leave);
    const F from = larger(enter, F{0});
    const F until = smaller(leave, F{1});
    if (edges == Edges::closed ? until < from : until <= from) return {};
    const Vec2<F> normals[] = {{0, std::copysign(F{1}, motion.y)}, {std::copysign(F{1}, motion.x), 0}};
    return {enter, normals[y.enter < x.enter]};
}

}  // namespace hantei::detail
