// Where a moving convex shape's line of travel enters another.
//
// P moving by m meets Q where a point moving by m from the origin enters Q - P. The boundary of that is made
// of its sides, moved out by the radius, and a disc at each corner. `cross(m, v)` says how far to the left of
// the line a corner v lies. It falls along the sides that face the motion, so the line enters by the side on
// which it passes zero. Neighbouring sides share that number, so no line slips between them.
//
// A time is a quotient of two cross products. For a line that nearly follows a side it is mostly rounding
// error, but it is kept between the side's ends. So the shapes always touch at that time, within a few parts
// in 1e16 of the pair's size.
#pragma once

#include <cmath>

#include "../core/edges.hpp"
#include "minkowski.hpp"

namespace hantei::detail {

// In units of the motion, along the whole line, so the time may be negative.
template <class F>
struct Entry {
    F time = highest<F>;
    Vec2<F> normal{};

    HANTEI_DETAIL_INLINE bool found() const { return time < highest<F>; }
};

// The discriminant comes from a cross product because the schoolbook one cancels badly for a small disc far
// away.
template <class F>
HANTEI_DETAIL_INLINE Entry<F> line_enters_disc(const Vec2<F>& motion, const Vec2<F>& center, F radius) {
    const F speed_square = dot(motion, motion);
    const F aside = cross(motion, center);
    const F allowed = times(squared(radius), speed_square), room = allowed - squared(aside);
    if (room < 0) return {};
    const F ahead = std::sqrt(room);
    const F time = (dot(motion, center) - ahead) / speed_square;
    if (allowed < least_normal<F>) return {time, to_polar(motion).direction};
    return {time, (motion * ahead + turned_left(motion) * aside) / (radius * speed_square)};
}

// For a line that does cross the side, once that is moved out by `radius`.
template <class F>
HANTEI_DETAIL_INLINE Entry<F> line_enters_side(const Vec2<F>& motion, const Side<F>& side,
                                               const Polar<F>& along, F radius) {
    constexpr F least_trusted_slope = 0x1p-20;
    const F approach = cross(side.along, motion);
    F time =
        approach > 0 ? (cross(side.along, side.from) - times(radius, along.length)) / approach : lowest<F>;
    if (approach < std::abs(dot(side.along, motion)) * least_trusted_slope) {
        const F at_from = dot(motion, side.from) / dot(motion, motion);
        const F at_to = dot(motion, side.to) / dot(motion, motion);
        time = larger(smaller(time, larger(at_from, at_to)), smaller(at_from, at_to));
    }
    return {time, turned_left(along.direction)};
}

template <class T, class F>
Entry<F> line_enters_sharp_hulls(const Hull<T>& p, const Vec2<F>& motion, const Hull<T>& q) {
    Entry<F> first;
    for_each_side<F>(q, p, [&](const Side<F>& side) {
        const F from_left = cross(motion, side.from), to_left = cross(motion, side.to);
        if (from_left < 0 || to_left > 0 || from_left == to_left) return;
        const Entry<F> entry = line_enters_side(motion, side, to_polar(side.along), F{0});
        if (entry.time < first.time) first = entry;
    });
    if (first.found()) return first;

    // What is left is a difference that is a point, or a segment along the line.
    const Entry<F> at_first = line_enters_disc(motion, first_corner<F>(q, p), F{0});
    const Entry<F> at_last = line_enters_disc(motion, last_corner<F>(q, p), F{0});
    return at_last.time < at_first.time ? at_last : at_first;
}

template <class T, class F>
HANTEI_DETAIL_NOINLINE Entry<F> line_enters_hulls(const Hull<T>& p, const Vec2<F>& motion, const Hull<T>& q,
                                                  F radius) {
    if (times(squared(radius), dot(motion, motion)) < least_normal<F>)
        return line_enters_sharp_hulls(p, motion, q);
    Entry<F> at_side;
    Entry<F> at_corner = line_enters_disc(motion, first_corner<F>(q, p), radius);
    for_each_side<F>(q, p, [&](const Side<F>& side) {
        const Entry<F> corner = line_enters_disc(motion, side.to, radius);
        if (corner.time < at_corner.time) at_corner = corner;

        if (cross(side.along, motion) <= 0) return;
        const Polar<F> along = to_polar(side.along);
        const F shift = radius * dot(motion, along.direction);
        if (cross(motion, side.from) < shift || shift < cross(motion, side.to)) return;
        const Entry<F> entry = line_enters_side(motion, side, along, radius);
        if (entry.time < at_side.time) at_side = entry;
    });
    return at_side.found() ? at_side : at_corner;
}

// The times during which two intervals meet, one moving at `speed` (the slab test of Kay and Kajiya). `ahead`
// is how far it must go to reach the other, and `beyond` how far to leave it.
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

// When two finite boxes meet on each axis.
template <class F>
struct Slabs {
    Slab<F> x, y;

    template <class T>
    HANTEI_DETAIL_INLINE static Slabs of(const Aabb<T>& p, const Vec2<F>& motion, const Aabb<T>& q,
                                         Edges edges) {
        return {Slab<F>::of(difference<F>(q.x1, p.x2), difference<F>(q.x2, p.x1), motion.x, edges),
                Slab<F>::of(difference<F>(q.y1, p.y2), difference<F>(q.y2, p.y1), motion.y, edges)};
    }

    HANTEI_DETAIL_INLINE F enter() const { return larger(x.enter, y.enter); }
    HANTEI_DETAIL_INLINE F leave() const { return smaller(x.leave, y.leave); }

    HANTEI_DETAIL_INLINE Entry<F> entry(const Vec2<F>& motion) const {
        const Vec2<F> normals[] = {{0, std::copysign(F{1}, motion.y)}, {std::copysign(F{1}, motion.x), 0}};
        return {enter(), normals[y.enter < x.enter]};
    }
};

}  // namespace hantei::detail
