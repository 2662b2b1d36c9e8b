// Takes any shape apart into convex ones, and sorts those into the classes that have fast paths.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <variant>

#include "../core/hitbox_kind.hpp"
#include "../shapes/compound.hpp"
#include "../shapes/hull.hpp"
#include "../shapes/polygon.hpp"
#include "../shapes/primitives.hpp"

namespace hantei::detail {

// A point is both a box and a disc.
template <class S>
inline constexpr bool is_boxlike = is_box<S>;
template <class T>
inline constexpr bool is_boxlike<Vec2<T>> = true;

template <class S>
inline constexpr bool is_disc = false;
template <class T>
inline constexpr bool is_disc<Vec2<T>> = true;
template <class T>
inline constexpr bool is_disc<Circle<T>> = true;

template <class S>
inline constexpr bool has_faces = false;
template <class T, std::size_t N>
inline constexpr bool has_faces<Polygon<T, N>> = keeps_faces<T, N>;

template <class T>
HANTEI_DETAIL_INLINE Circle<T> as_circle(const Vec2<T>& point) {
    return {point, T{}};
}
template <class T>
HANTEI_DETAIL_INLINE const Circle<T>& as_circle(const Circle<T>& circle) {
    return circle;
}

// `is_valid`, without making the bounds of a disc.
template <class S>
HANTEI_DETAIL_INLINE bool is_valid_convex(const S& shape) {
    if constexpr (is_disc<S>) {
        return in_range(as_circle(shape).center) && is_length(as_circle(shape).radius);
    } else {
        return hantei::is_valid(shape);
    }
}

// A valid box or point as a box that is safe to compute with.
template <class T>
HANTEI_DETAIL_INLINE Aabb<T> finite_box(const Vec2<T>& point) {
    return point_box(point);
}
template <class T>
HANTEI_DETAIL_INLINE Aabb<T> finite_box(const Aabb<T>& box) {
    return {limited(box.x1), limited(box.y1), limited(box.x2), limited(box.y2)};
}

template <class T>
HANTEI_DETAIL_INLINE Vec2<T> nearest_in_box(const Aabb<T>& box, const Vec2<T>& point) {
    return {larger(smaller(point.x, box.x2), box.x1), larger(smaller(point.y, box.y2), box.y1)};
}

// `outline_of` each valid convex shape, without its radius.
template <class T>
HANTEI_DETAIL_INLINE Outline<T, 1> outline_of(const Vec2<T>& point) {
    return {{point, point}, 0, 0};
}
template <class T>
HANTEI_DETAIL_INLINE Outline<T, 1> outline_of(const Circle<T>& circle) {
    return outline_of(circle.center);
}
template <class T, std::size_t N = 2>
Outline<T, N> outline_of(const Segment<T>& segment) {
    const auto& [a, b] = segment;
    if (a == b) return {{a}, 0, 0};
    return comes_before(a, b) ? Outline<T, N>{{a, b, a}, 1, 2} : Outline<T, N>{{b, a, b}, 1, 2};
}
template <class T>
Outline<T, 2> outline_of(const Capsule<T>& capsule) {
    return outline_of(Segment<T>{capsule.a, capsule.b});
}
template <class T>
Outline<T, 4> outline_of(const Aabb<T>& box) {
    const auto [x1, y1, x2, y2] = finite_box(box);
    if (x1 == x2 || y1 == y2) return outline_of<T, 4>(Segment<T>{{x1, y1}, {x2, y2}});
    return {{{{x1, y1}, {x2, y1}, {x2, y2}, {x1, y2}, {x1, y1}}}, 2, 4};
}
template <class T>
Outline<T, 3> outline_of(const Triangle<T>& triangle) {
    return convex_hull(std::array{triangle.a, triangle.b, triangle.c});
}
template <class T>
Outline<T, 4> outline_of(const RotatedBox<T>& box) {
    return convex_hull(corners_of(box));
}
template <class T, std::size_t N>
HANTEI_DETAIL_INLINE const Outline<T, N>& outline_of(const Polygon<T, N>& polygon) {
    return PolygonAccess::outline(polygon);
}

template <class S>
HANTEI_DETAIL_INLINE ShapeCoordinate<S> radius_of(const S& /*shape*/) {
    return {};
}
template <class T>
HANTEI_DETAIL_INLINE T radius_of(const Circle<T>& circle) {
    return limited(circle.radius);
}
template <class T>
HANTEI_DETAIL_INLINE T radius_of(const Capsule<T>& capsule) {
    return limited(capsule.radius);
}

template <class S>
using OutlineOf = decltype(detail::outline_of(std::declval<const S&>()));

template <class S>
inline constexpr bool is_convex_shape = compiles<OutlineOf, S>;

// Keeps the Hull of a valid convex shape alive.
template <class S, class T = ShapeCoordinate<S>>
class HullOf {
    static_assert(std::is_arithmetic_v<T>,
                  "hantei: a number type of your own serves only to overlap boxes and points; give shapes a "
                  "built-in integer or floating type");

public:
    HANTEI_DETAIL_INLINE explicit HullOf(const S& shape)
        : outline_(detail::outline_of(shape)), radius_(detail::radius_of(shape)) {}
    HANTEI_DETAIL_INLINE Hull<T> get() const { return outline_.grown_by(radius_); }

private:
    OutlineOf<S> outline_;
    T radius_;
};

template <class T>
constexpr Aabb<T> everywhere() {
    return {lowest<T>, lowest<T>, highest<T>, highest<T>};
}

// Calls `visit` with each direct part of a shape that is not convex, or at least with those that touch
// `region`.
template <class S, class T, class Visit>
void for_each_part(const S& shape, const Aabb<T>& region, Visit visit) {
    const Aabb<T> box = hantei::bounds(shape);
    if (!boxes_overlap(box, region, Edges::closed)) return;
    const Vec2<T> low = nearest_in_box(box, Vec2<T>{region.x1, region.y1});
    const Vec2<T> high = nearest_in_box(box, Vec2<T>{region.x2, region.y2});
    ShapeTraits<S>::parts(shape, Aabb<T>{low.x, low.y, high.x, high.y}, visit);
}

template <class... Shapes, class T, class Visit>
void for_each_part(const std::variant<Shapes...>& variant, const Aabb<T>& /*region*/, Visit visit) {
    if (!variant.valueless_by_exception()) std::visit(visit, variant);
}

}  // namespace hantei::detail
