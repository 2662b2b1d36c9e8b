// The bounds of boxes, points and the plain shapes.
#pragma once

#include <array>
#include <cmath>
#include <type_traits>

#include "arithmetic.hpp"
#include "plain.hpp"
#include "shape_traits.hpp"

namespace hantei {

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
