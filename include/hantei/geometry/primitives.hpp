// The convex shapes that are plain aggregates.
#pragma once

#include <array>
#include <cmath>
#include <type_traits>

#include "arithmetic.hpp"
#include "shape_traits.hpp"

namespace hantei {

/// The points within `radius` of `center`.
template <class T>
struct Circle {
    Vec2<T> center;
    T radius;
};

/// The straight line from `a` to `b`.
template <class T>
struct Segment {
    Vec2<T> a, b;
};

/// The points within `radius` of the segment from `a` to `b`.
template <class T>
struct Capsule {
    Vec2<T> a, b;
    T radius;
};

/// A filled triangle, in either winding.
template <class T>
struct Triangle {
    Vec2<T> a, b, c;
};

/// The box `center` ± `half_size`, turned about its centre by `angle` radians from +x toward +y. It is the
/// polygon of its four corners, each rounded to the nearest `T`.
template <class T>
struct RotatedBox {
    Vec2<T> center;
    Vec2<T> half_size;
    detail::Real<T> angle;
};

template <class T>
Circle(Vec2<T>, T) -> Circle<T>;
template <class T>
Segment(Vec2<T>, Vec2<T>) -> Segment<T>;
template <class T>
Capsule(Vec2<T>, Vec2<T>, T) -> Capsule<T>;
template <class T>
Triangle(Vec2<T>, Vec2<T>, Vec2<T>) -> Triangle<T>;
template <class T>
RotatedBox(Vec2<T>, Vec2<T>, detail::Real<T>) -> RotatedBox<T>;

namespace detail {

template <class T>
std::array<Vec2<T>, 4> corners_of(const RotatedBox<T>& box) {
    using F = Real<T>;
    const Vec2<F> axis{std::cos(box.angle), std::sin(box.angle)};
    const Vec2<F> u = axis * static_cast<F>(box.half_size.x);
    const Vec2<F> v = Vec2<F>{-axis.y, axis.x} * static_cast<F>(box.half_size.y);
    const auto at = [&](Vec2<F> arm) {
        return Vec2<T>{stepped(box.center.x, arm.x), stepped(box.center.y, arm.y)};
    };
    return {at(-u - v), at(u - v), at(u + v), at(v - u)};
}

}  // namespace detail

template <class T>
struct ShapeTraits<Aabb<T>> {
    HANTEI_DETAIL_INLINE static Aabb<T> bounds(const Aabb<T>& box) { return box; }
};

template <class T>
struct ShapeTraits<Vec2<T>> {
    HANTEI_DETAIL_INLINE static Aabb<T> bounds(const Vec2<T>& point) {
        if constexpr (std::is_floating_point_v<T>) {
            if (!HANTEI_DETAIL_LIKELY(detail::in_range(point))) return detail::invalid_box<T>();
        }
        return detail::point_box(point);
    }
};

template <class T>
struct ShapeTraits<Circle<T>> {
    HANTEI_DETAIL_INLINE static Aabb<T> bounds(const Circle<T>& circle) {
        if (HANTEI_DETAIL_LIKELY(detail::in_range(circle.center) && detail::is_length(circle.radius))) {
            return detail::grown(detail::point_box(circle.center), circle.radius);
        }
        return detail::invalid_box<T>();
    }
};

template <class T>
struct ShapeTraits<Segment<T>> {
    static Aabb<T> bounds(const Segment<T>& segment) {
        return detail::box_around(std::array{segment.a, segment.b});
    }
};

template <class T>
struct ShapeTraits<Capsule<T>> {
    static Aabb<T> bounds(const Capsule<T>& capsule) {
        const Aabb<T> core = detail::box_around(std::array{capsule.a, capsule.b});
        const bool valid = core.x1 <= core.x2 && detail::is_length(capsule.radius);
        return valid ? detail::grown(core, capsule.radius) : detail::invalid_box<T>();
    }
};

template <class T>
struct ShapeTraits<Triangle<T>> {
    static Aabb<T> bounds(const Triangle<T>& triangle) {
        return detail::box_around(std::array{triangle.a, triangle.b, triangle.c});
    }
};

template <class T>
struct ShapeTraits<RotatedBox<T>> {
    static Aabb<T> bounds(const RotatedBox<T>& box) {
        const bool valid = detail::in_range(box.center) && detail::in_range(box.half_size) &&
                           detail::is_length(box.half_size.x) && detail::is_length(box.half_size.y) &&
                           detail::in_range(box.angle);
        return valid ? detail::box_around(detail::corners_of(box)) : detail::invalid_box<T>();
    }
};

}  // namespace hantei
