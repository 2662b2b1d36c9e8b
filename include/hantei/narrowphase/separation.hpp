// The signed distance between two valid convex shapes, from which contacts and distances both come.
//
// Along a unit vector n, the gap between the shapes is -max(n . d) over the points d of P - Q. The signed
// distance is the widest gap over all n: for shapes that overlap, it is minus the least push that parts them.
// That n is the normal of a side, or else points from the nearest corner to the origin.
//
// Each candidate's gap is measured, not inferred. So even where rounding picks the wrong one of two that
// nearly tie, the normal does have the width that comes with it, within a few parts in 1e16 of the pair's
// size.
#pragma once

#include <cmath>

#include "convex.hpp"
#include "minkowski.hpp"

namespace hantei::detail {

// What lies between two shapes.
template <class F>
struct Separation {
    Vec2<F> normal;  // From the first shape toward the second.
    F width;         // Negative when they overlap.

    HANTEI_DETAIL_INLINE Separation less(F radius) const { return {normal, width - radius}; }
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
    F reach = dot(normal, first_corner<F>(p, q));
    for_each_side<F>(p, q, [&](const Side<F>& side) { reach = larger(reach, dot(normal, side.to)); });
    return -reach;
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
HANTEI_DETAIL_RELEASE_INLINE Separation<F> axis_separation(const Aabb<T>& p, const Aabb<T>& q) {
    const F widths[] = {difference<F>(q.x1, p.x2), difference<F>(p.x1, q.x2),  //
                        difference<F>(q.y1, p.y2), difference<F>(p.y1, q.y2)};
    static constexpr Vec2<F> normals[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    // Chosen by index, since a branch could not be predicted.
    const int x = widths[0] < widths[1], y = 2 + int{widths[2] < widths[3]};
    const int widest = x + (y - x) * int{widths[x] < widths[y]};
    return {normals[widest], widths[widest]};
}

// The separation of two valid convex forms, by their kind.
template <class P, class Q, class F = Precise<ShapeCoordinate<P>>>
HANTEI_DETAIL_RELEASE_INLINE Separation<F> separation_of(kind::Hulls /*kind*/, const P& p, const Q& q) {
    return hull_separation(hull_corners(p).view(), hull_corners(q).view()).less(joint_radius<F>(p, q));
}

template <class P, class Q, class F = Precise<ShapeCoordinate<P>>>
HANTEI_DETAIL_RELEASE_INLINE Separation<F> separation_of(kind::Discs /*kind*/, const P& p, const Q& q) {
    const auto [direction, length] = to_polar(difference<F>(as_circle(q).center, as_circle(p).center));
    return {direction, length - joint_radius<F>(p, q)};
}

template <class T, class F = Precise<T>>
HANTEI_DETAIL_RELEASE_INLINE Separation<F> separation_of(kind::BoxAndDisc /*kind*/, const Aabb<T>& box,
                                                         const Circle<T>& circle) {
    const Vec2<T> nearest = nearest_in_box(box, circle.center);
    if (nearest != circle.center) return separation_of(kind::Discs{}, nearest, circle);
    return axis_separation(finite_box(box), point_box(nearest)).less(static_cast<F>(radius_of(circle)));
}

// The way from one box to the nearest point of another. It is zero along an axis on which they meet.
template <class T, class F = Precise<T>>
HANTEI_DETAIL_RELEASE_INLINE Vec2<F> way_between(const Aabb<T>& p, const Aabb<T>& q) {
    return {positive_part(difference<F>(q.x1, p.x2)) - positive_part(difference<F>(p.x1, q.x2)),
            positive_part(difference<F>(q.y1, p.y2)) - positive_part(difference<F>(p.y1, q.y2))};
}

template <class P, class Q, class F = Precise<ShapeCoordinate<P>>>
HANTEI_DETAIL_RELEASE_INLINE Separation<F> separation_of(kind::Boxes /*kind*/, const P& p, const Q& q) {
    const Separation<F> along_axis = axis_separation(finite_box(p), finite_box(q));
    if (along_axis.width <= 0) return along_axis;
    const auto [direction, length] = to_polar(way_between(finite_box(p), finite_box(q)));
    return length > along_axis.width ? Separation<F>{direction, length} : along_axis;
}

template <class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE Separation<Precise<ShapeCoordinate<P>>> separation_of(const P& p, const Q& q) {
    return separation_of(kind_of<P, Q>(), p, q);
}

}  // namespace hantei::detail
