// The signed distance between two valid convex shapes, from which contacts and distances both come.
#pragma once

#include <limits>

#include "minkowski.hpp"
#include "parts.hpp"

namespace hantei::detail {

template <class F>
HANTEI_DETAIL_INLINE Separation<F> wider(const Separation<F>& a, const Separation<F>& b) {
    return a.width < b.width ? b : a;
}

// How far outside a side's line the origin is, times the side's length. Measured from the nearer end, it has
// the right sign however close the origin is to a corner.
template <class F>
HANTEI_DETAIL_INLINE F scaled_height(const Side<F>& side) {
    const Vec2<F> ends[] = {side.from, side.to};
    return cross(side.along, ends[dot(side.to, side.to) < dot(side.from, side.from)]);
}

// The outward normal of a side, and how far outside its line the origin is.
template <class F>
HANTEI_DETAIL_INLINE Separation<F> separation_to_line(const Side<F>& side) {
    const auto [direction, length] = to_polar(side.along);
    return {{direction.y, -direction.x}, length > 0 ? scaled_height(side) / length : 0};
}

// How far the origin is beyond all of P - Q in the direction of `normal`.
template <class T, class F>
Separation<F> separation_along(const Hull<T>& p, const Hull<T>& q, const Vec2<F>& normal) {
    F reach = dot(normal, first_corner<F>(p, q));
    for_each_side<F>(p, q, [&](const Side<F>& side) { reach = larger(reach, dot(normal, side.to)); });
    return {normal, -reach};
}

// The distance from the origin to the boundary of P - Q.
template <class T, class F = Precise<T>>
Separation<F> hull_separation(const Hull<T>& p, const Hull<T>& q) {
    const Vec2<F> first = first_corner<F>(p, q);
    Side<F> nearest{first, first, {0, 0}};
    F least = highest<F>;
    bool inside = spans_origin(p, q);
    for_each_side<F>(p, q, [&](const Side<F>& side) {
        // The overhang is how far the origin is past the side's ends, scaled like the height.
        const F height = scaled_height(side);
        const F overhang = positive_part(larger(dot(side.from, side.along), -dot(side.to, side.along)));
        const F scale = dot(side.along, side.along);
        inside &= height <= 0;
        if (scale < (std::numeric_limits<F>::min)()) return;
        const F squared = (height * height + overhang * overhang) / scale;
        if (squared < least) {
            least = squared;
            nearest = side;
        }
    });

    const F radius = static_cast<F>(p.radius) + static_cast<F>(q.radius);
    const bool at_start = dot(nearest.from, nearest.along) >= 0;
    const bool at_corner = !inside && (at_start || dot(nearest.to, nearest.along) <= 0);
    const Vec2<F> corner = at_start ? nearest.from : nearest.to;
    if (at_corner && dot(corner, corner) > dot(nearest.along, nearest.along) * F{0x1p-60}) {
        const auto [direction, length] = to_polar(-corner);
        return {direction, length - radius};
    }

    // A flat difference has two sides equally near, and this may be the one that faces away. The direction of
    // a corner this close may be all rounding error. So those two normals count only if they prove better.
    const Separation<F> to_line = separation_to_line(nearest);
    Separation<F> best = to_line;
    if (!inside && to_line.width <= 0) best = wider(best, separation_along(p, q, -to_line.normal));
    if (at_corner) best = wider(best, separation_along(p, q, to_polar(-corner).direction));
    return {best.normal, best.width - radius};
}

template <class T, class F = Precise<T>>
HANTEI_DETAIL_INLINE Separation<F> circle_separation(const Circle<T>& p, const Circle<T>& q) {
    const auto [direction, length] = to_polar(difference<F>(q.center, p.center));
    return {direction, length - (static_cast<F>(radius_of(p)) + static_cast<F>(radius_of(q)))};
}

// The wider of the separations along x and along y, which is the separation itself for boxes that overlap.
template <class T, class F = Precise<T>>
HANTEI_DETAIL_INLINE Separation<F> axis_separation(const Aabb<T>& p, const Aabb<T>& q) {
    const F widths[] = {difference<F>(q.x1, p.x2), difference<F>(p.x1, q.x2),  //
                        difference<F>(q.y1, p.y2), difference<F>(p.y1, q.y2)};
    const Vec2<F> normals[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    // Chosen by index, since a branch could not be predicted.
    const int x = widths[0] < widths[1], y = 2 + int{widths[2] < widths[3]};
    const int widest = x + (y - x) * int{widths[x] < widths[y]};
    return {normals[widest], widths[widest]};
}

template <class T, class F = Precise<T>>
Separation<F> box_circle_separation(const Aabb<T>& box, const Circle<T>& circle) {
    const Vec2<T> nearest = nearest_in_box(box, circle.center);
    if (nearest != circle.center) return circle_separation(as_circle(nearest), circle);
    const Separation<F> separation = axis_separation(box, point_box(nearest));
    return {separation.normal, separation.width - static_cast<F>(radius_of(circle))};
}

// Two boxes must overlap; any other pair may be apart.
template <class P, class Q>
HANTEI_DETAIL_INLINE Separation<Precise<ShapeCoordinate<P>>> separation_between(const P& p, const Q& q) {
    if constexpr (is_boxlike<P> && is_boxlike<Q>) {
        return axis_separation(finite_box(p), finite_box(q));
    } else if constexpr (is_disc<P> && is_disc<Q>) {
        return circle_separation(as_circle(p), as_circle(q));
    } else if constexpr (is_box<P> && is_disc<Q>) {
        return box_circle_separation(finite_box(p), q);
    } else if constexpr (is_disc<P> && is_box<Q>) {
        return box_circle_separation(finite_box(q), p).reversed();
    } else {
        return hull_separation(HullOf{p}.get(), HullOf{q}.get());
    }
}

}  // namespace hantei::detail
