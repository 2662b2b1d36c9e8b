// Every question about two convex shapes P and Q is one about the origin and their Minkowski difference
// P - Q = {p - q}, which is the set of moves of Q that leave it touching P. That set is a convex polygon
// grown by both radii, and its sides are those of P and of -Q, merged by direction (de Berg et al.,
// Computational Geometry, section 13.3).
#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "../shapes/arithmetic.hpp"
#include "../shapes/polygon.hpp"
#include "forms.hpp"

namespace hantei::detail {

// A side of the difference. `along` has the direction of `to - from`, but comes straight from a shape, so it
// keeps its accuracy. If it is floating and follows an axis it has length 1: products with it are then exact,
// and a box is as exact when it is infinite as when it is small.
template <class N>
struct Side {
    Vec2<N> from, to, along;
    bool is_of_first = false;  // Whether it is a side of P.

    HANTEI_DETAIL_INLINE bool faces_origin() const { return turns_left(along, from); }
};

// The first corner of the difference by `comes_before`. It is all there is of one without sides.
template <class N, class T>
HANTEI_DETAIL_INLINE Vec2<N> first_corner(const Hull<T>& p, const Hull<T>& q) {
    return difference<N>(p.corners[0], q.corners[q.turn]);
}

// One chain of the difference, as a cursor. Within a chain directions differ by less than half a turn, so a
// cross product orders them.
template <class N, class T>
struct ChainCursor {
    const Vec2<T>*p_at, *p_end, *q_at, *q_end;

    HANTEI_DETAIL_INLINE static ChainCursor lower(const Hull<T>& p, const Hull<T>& q) {
        return {p.corners, p.corners + p.turn, q.corners + q.turn, q.corners + q.sides};
    }
    HANTEI_DETAIL_INLINE static ChainCursor upper(const Hull<T>& p, const Hull<T>& q) {
        return {p.corners + p.turn, p.corners + p.sides, q.corners, q.corners + q.turn};
    }

    HANTEI_DETAIL_INLINE bool done() const { return p_at == p_end && q_at == q_end; }

    HANTEI_DETAIL_INLINE Side<N> next() {
        HANTEI_DETAIL_ASSERT(!done());
        const Vec2<N> from = difference<N>(*p_at, *q_at);
        const bool from_p = q_at == q_end || (p_at != p_end && turns_left(difference<N>(p_at[1], *p_at),
                                                                          difference<N>(*q_at, q_at[1])));
        Vec2<N> along = from_p ? difference<N>(p_at[1], *p_at) : difference<N>(*q_at, q_at[1]);
        ++(from_p ? p_at : q_at);
        if constexpr (std::is_floating_point_v<N>) {
            if (along.x == 0) along.y = std::copysign(N{1}, along.y);
            if (along.y == 0) along.x = std::copysign(N{1}, along.x);
        }
        return {from, difference<N>(*p_at, *q_at), along, from_p};
    }
};

template <class N, class T, class Visit>
HANTEI_DETAIL_INLINE void for_each_side(const Hull<T>& p, const Hull<T>& q, Visit visit) {
    for (auto chain : {ChainCursor<N, T>::lower(p, q), ChainCursor<N, T>::upper(p, q)}) {
        while (!chain.done()) visit(chain.next());
    }
}

// Overlap
//
// The hulls themselves overlap if the origin is in their difference. That is so if it lies between the
// difference's two ends, and above the one side of the lower chain that passes it, and below that of the
// upper chain. The other sides are not asked: one that is in line with the origin could say either by
// rounding. Otherwise the grown hulls overlap if a corner or a side of the difference is within the radius of
// the origin. None of this takes a division or a root.
//
// It is exact when N is. In doubles each sign comes from products of two or four differences, so it can be
// wrong only where moving a corner by a few parts in 1e16 of the pair's size would change the answer.

// The side of the lower chain of P - Q that passes the origin, given that the chain has sides and spans it.
template <class N, class T>
HANTEI_DETAIL_RELEASE_INLINE Side<N> side_below_origin(const Hull<T>& p, const Hull<T>& q) {
    auto chain = ChainCursor<N, T>::lower(p, q);
    Side<N> side = chain.next();
    while (!chain.done() && comes_before(*chain.p_at, *chain.q_at)) side = chain.next();
    return side;
}

// With `is_open` it must be inside, and not on the boundary.
template <class N, class T>
HANTEI_DETAIL_RELEASE_INLINE bool holds_origin(const Hull<T>& p, const Hull<T>& q, bool is_open) {
    const Vec2<T> p_first = p.corners[0], p_last = p.corners[p.turn];
    const Vec2<T> q_first = q.corners[0], q_last = q.corners[q.turn];
    if (comes_before(q_last, p_first) || comes_before(p_last, q_first)) return false;
    if (is_open && (p.sides + q.sides <= 2 || q_last.x == p_first.x || p_last.x == q_first.x)) return false;
    const auto is_above = [&](const Side<N>& side) {
        return is_open ? turns_left(side.from, side.along) : !side.faces_origin();
    };
    return p.sides + q.sides == 0 ||
           (is_above(side_below_origin<N>(p, q)) && is_above(side_below_origin<N>(q, p)));
}

// Not inlined, so that a compiler that is free to round as it likes still gives every caller the same answer.
template <class N, class T>
HANTEI_DETAIL_NOINLINE bool hulls_overlap(const Hull<T>& p, const Hull<T>& q, const N& radius, bool is_open) {
    const N zero{};
    const bool is_round = zero < radius;
    if (holds_origin<N>(p, q, is_open && !is_round)) return true;
    if (!is_round) return false;

    const N radius_square = squared(radius);
    const auto is_within = [&](const Vec2<N>& corner) {
        return is_open ? dot(corner, corner) < radius_square : dot(corner, corner) <= radius_square;
    };
    bool is_hit = is_within(first_corner<N>(p, q));
    for_each_side<N>(p, q, [&](const Side<N>& side) {
        is_hit |= is_within(side.to);
        if (!(dot(side.from, side.along) < zero && zero < dot(side.to, side.along))) return;
        const N height = cross(side.along, side.from), scale = dot(side.along, side.along);
        is_hit |= is_open ? !product_at_most(radius_square, scale, height, height)
                          : product_at_most(height, height, radius_square, scale);
    });
    return is_hit;
}

// Calls `use(N{})` with the cheapest type that is exact, or else precise, for two valid shapes within `span`.
template <class P, class Q, class T, class Use>
HANTEI_DETAIL_RELEASE_INLINE bool with_exact_type([[maybe_unused]] const P& p, [[maybe_unused]] const Q& q,
                                                  [[maybe_unused]] const Aabb<T>& span, Use use) {
    if constexpr (std::is_integral_v<T>) {
        // Bounds saturate, so they may be smaller than a radius.
        const bool fits = larger(size_of(span), joint_radius<double>(p, q)) < int64_span;
        return fits ? use(std::int64_t{}) : use(HugeInt{});
    } else {
        return use(Precise<T>{});
    }
}

// For any two convex forms. Asking the bounds first rejects invalid shapes, and lets no rounding disagree
// with them.
template <class P, class Q>
HANTEI_DETAIL_NOINLINE bool convex_forms_overlap(const P& p, const Q& q, Edges edges) {
    const auto p_box = form_bounds(p);
    const auto q_box = form_bounds(q);
    return bounds_overlap(p_box, q_box) && with_exact_type(p, q, box_around(p_box, q_box), [&](auto zero) {
               return hulls_overlap(hull_corners(p).view(), hull_corners(q).view(),
                                    joint_radius<decltype(zero)>(p, q), edges == Edges::open);
           });
}

// The signed distance, from which contacts and distances both come
//
// Along a unit vector n, the gap between the shapes is -max(n . d) over the points d of P - Q. The signed
// distance is the widest gap over all n: for shapes that overlap, it is minus the least push that parts them.
// That n is the normal of a side, or else points from the nearest corner to the origin.
//
// Each candidate's gap is measured, not inferred. So even where rounding picks the wrong one of two that
// nearly tie, the normal does have the width that comes with it, within a few parts in 1e16 of the pair's
// size.

// What lies between two shapes.
template <class F>
struct Separation {
    Vec2<F> normal;  // From the first shape toward the second.
    F width;         // Negative when they overlap.

    HANTEI_DETAIL_INLINE Separation less(F radius) const { return {normal, width - radius}; }
    HANTEI_DETAIL_INLINE Separation reversed() const { return {-normal, width}; }
};

// How far outside a side's line the origin is, times the length of `along`. Measured from the nearer end, it
// has the right sign however close the origin is to a corner.
template <class F>
HANTEI_DETAIL_RELEASE_INLINE F scaled_height(const Side<F>& side) {
    const Vec2<F> ends[] = {side.from, side.to};
    return cross(side.along, ends[dot(side.to, side.to) < dot(side.from, side.from)]);
}

// The gap along a side's outward normal. A side too short to have one gives the lowest.
template <class F>
HANTEI_DETAIL_RELEASE_INLINE Separation<F> separation_at(const Side<F>& side) {
    const auto [direction, length] = to_polar(side.along);
    return {{direction.y, -direction.x}, length > 0 ? scaled_height(side) / length : lowest<F>};
}

template <class T, class F>
F gap_along(const Hull<T>& p, const Hull<T>& q, const Vec2<F>& normal) {
    F farthest = dot(normal, first_corner<F>(p, q));
    for_each_side<F>(p, q, [&](const Side<F>& side) { farthest = larger(farthest, dot(normal, side.to)); });
    return -farthest;
}

template <class T, class F = Precise<T>>
HANTEI_DETAIL_NOINLINE Separation<F> hull_separation(const Hull<T>& p, const Hull<T>& q) {
    Vec2<F> corner = first_corner<F>(p, q);
    F corner_square = dot(corner, corner);
    Side<F> widest{corner, corner, {0, 0}};
    F widest_square = lowest<F>;  // With the sign of the gap.
    for_each_side<F>(p, q, [&](const Side<F>& side) {
        if (const F square = dot(side.to, side.to); square < corner_square) {
            corner_square = square;
            corner = side.to;
        }
        const F height = scaled_height(side), scale = dot(side.along, side.along);
        if (scale < least_normal<F>) return;
        if (const F square = height * std::abs(height) / scale; square > widest_square) {
            widest_square = square;
            widest = side;
        }
    });

    const Separation<F> at_side = separation_at(widest);
    const bool is_beside = dot(widest.from, widest.along) < 0 && 0 < dot(widest.to, widest.along);
    if (is_beside) return at_side;
    const Vec2<F> direction = to_polar(-corner).direction;
    const F width = gap_along(p, q, direction);
    return at_side.width < width ? Separation<F>{direction, width} : at_side;
}

// The wider of the gaps along x and along y, which is the separation itself for boxes that overlap.
template <class T, class F = Precise<T>>
HANTEI_DETAIL_PRIVATE HANTEI_DETAIL_RELEASE_INLINE Separation<F> axis_separation(const Aabb<T>& p,
                                                                                 const Aabb<T>& q) {
    const F widths[] = {difference<F>(q.x1, p.x2), difference<F>(p.x1, q.x2),  //
                        difference<F>(q.y1, p.y2), difference<F>(p.y1, q.y2)};
    static constexpr Vec2<F> normals[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    // Chosen by index, since a branch could not be predicted.
    const int x = widths[0] < widths[1], y = 2 + int{widths[2] < widths[3]};
    const int widest = x + (y - x) * int{widths[x] < widths[y]};
    return {normals[widest], widths[widest]};
}

// The way from one box to the nearest point of another. It is zero along an axis on which they meet.
template <class T, class F = Precise<T>>
HANTEI_DETAIL_RELEASE_INLINE Vec2<F> way_between(const Aabb<T>& p, const Aabb<T>& q) {
    return {positive_part(difference<F>(q.x1, p.x2)) - positive_part(difference<F>(p.x1, q.x2)),
            positive_part(difference<F>(q.y1, p.y2)) - positive_part(difference<F>(p.y1, q.y2))};
}

// The separation of two valid convex forms.
template <class P, class Q, class F = Precise<ShapeCoordinate<P>>>
HANTEI_DETAIL_RELEASE_INLINE Separation<F> separation_of(const P& p, const Q& q) {
    if constexpr (are_boxlike<P, Q>) {
        const Separation<F> along_axis = axis_separation(finite_box(p), finite_box(q));
        if (along_axis.width <= 0) return along_axis;
        const auto [direction, length] = to_polar(way_between(finite_box(p), finite_box(q)));
        return length > along_axis.width ? Separation<F>{direction, length} : along_axis;
    } else if constexpr (is_disc<P> && is_disc<Q>) {
        const auto [direction, length] = to_polar(difference<F>(as_circle(q).center, as_circle(p).center));
        return {direction, length - joint_radius<F>(p, q)};
    } else if constexpr (is_box<P> && is_disc<Q>) {
        const auto nearest = nearest_in_box(p, q.center);
        if (nearest != q.center) return separation_of(nearest, q);
        return axis_separation(finite_box(p), point_box(nearest)).less(static_cast<F>(radius_of(q)));
    } else {
        return hull_separation(hull_corners(p).view(), hull_corners(q).view()).less(joint_radius<F>(p, q));
    }
}

}  // namespace hantei::detail
