// The bounds of boxes, points and the plain shapes.
#pragma once

#include <array>
#include <type_traits>

#include "../core/error.hpp"
#include "arithmetic.hpp"
#include "plain.hpp"
#include "shape_traits.hpp"
#include "trigonometry.hpp"

namespace hantei {

namespace detail {

template <class T>
HANTEI_DETAIL_INLINE Circle<Raw<T>> raw_value(const Circle<T>& circle) {
    return {raw_value(circle.center), raw_value(circle.radius)};
}
template <class T>
HANTEI_DETAIL_INLINE Segment<Raw<T>> raw_value(const Segment<T>& segment) {
    return {raw_value(segment.a), raw_value(segment.b)};
}
template <class T>
HANTEI_DETAIL_INLINE Capsule<Raw<T>> raw_value(const Capsule<T>& capsule) {
    return {raw_value(capsule.a), raw_value(capsule.b), raw_value(capsule.radius)};
}
template <class T>
HANTEI_DETAIL_INLINE Triangle<Raw<T>> raw_value(const Triangle<T>& triangle) {
    return {raw_value(triangle.a), raw_value(triangle.b), raw_value(triangle.c)};
}
template <class T>
HANTEI_DETAIL_INLINE RotatedBox<Raw<T>> raw_value(const RotatedBox<T>& box) {
    return {raw_value(box.center), raw_value(box.half_size), box.angle};
}

// A RotatedBox as the tests see it, so that each finds its sine and cosine once.
template <class T>
struct OrientedBox {
    using F = Real<T>;

    Vec2<T> center;
    Vec2<F> half, axis;
    bool is_valid;  // But for corners that are out of range.

    HANTEI_DETAIL_INLINE static OrientedBox of(const RotatedBox<T>& box) {
        const Vec2<F> half = vec2_cast<F>(box.half_size);
        if (HANTEI_DETAIL_UNLIKELY(!(is_length(half.x) && is_length(half.y) && in_range(box.angle))))
            return {};
        return {box.center, half, unit_vector(box.angle), true};
    }

    // They run counter-clockwise.
    HANTEI_DETAIL_RELEASE_INLINE std::array<Vec2<T>, 4> corners() const {
        const Vec2<F> u = axis * half.x, v = turned_left(axis) * half.y;
        const auto at = [&](const Vec2<F>& arm) HANTEI_DETAIL_INLINE_LAMBDA {
            return Vec2<T>{stepped(center.x, arm.x), stepped(center.y, arm.y)};
        };
        return {at(-(u + v)), at(u - v), at(u + v), at(-(u - v))};
    }

    // No coordinate of a corner is larger.
    HANTEI_DETAIL_INLINE F furthest() const { return taxicab_length(vec2_cast<F>(center)) + half.x + half.y; }

    // Whether it is valid, and rounding bends no corner by more than a few degrees.
    HANTEI_DETAIL_INLINE bool keeps_its_shape() const {
        if constexpr (std::is_floating_point_v<T>) {
            return in_range(furthest()) && smaller(half.x, half.y) > furthest() * (32 * epsilon<F>);
        } else {
            return false;
        }
    }
};

template <class T>
HANTEI_DETAIL_INLINE Aabb<T> bounds_of(const Circle<T>& circle) {
    if (HANTEI_DETAIL_LIKELY(in_range(circle.center) && is_length(circle.radius)))
        return grown(point_box(circle.center), circle.radius);
    return invalid_box<T>();
}

template <class T>
HANTEI_DETAIL_INLINE Aabb<T> bounds_of(const Segment<T>& segment) {
    return box_around(std::array{segment.a, segment.b});
}

template <class T>
Aabb<T> bounds_of(const Capsule<T>& capsule) {
    const Aabb<T> core = box_around(std::array{capsule.a, capsule.b});
    return core.x1 <= core.x2 && is_length(capsule.radius) ? grown(core, capsule.radius) : invalid_box<T>();
}

template <class T>
Aabb<T> bounds_of(const Triangle<T>& triangle) {
    return box_around(std::array{triangle.a, triangle.b, triangle.c});
}

template <class T>
Aabb<T> bounds_of(const OrientedBox<T>& box) {
    return box.is_valid && in_range(box.center) && in_range(box.half) ? box_around(box.corners())
                                                                      : invalid_box<T>();
}

template <class T>
Aabb<T> bounds_of(const RotatedBox<T>& box) {
    return bounds_of(OrientedBox<T>::of(box));
}

template <template <class> class Shape, class T>
struct PlainShapeTraits {
    HANTEI_DETAIL_INLINE static Aabb<T> bounds([[maybe_unused]] const Shape<T>& shape) {
        if constexpr (require_number<T>()) {
            return from_raw<T>(bounds_of(raw_value(shape)));
        } else {
            fail("hantei: no number");
        }
    }
};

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
struct ShapeTraits<Circle<T>> : detail::PlainShapeTraits<Circle, T> {};
template <class T>
struct ShapeTraits<Segment<T>> : detail::PlainShapeTraits<Segment, T> {};
template <class T>
struct ShapeTraits<Capsule<T>> : detail::PlainShapeTraits<Capsule, T> {};
template <class T>
struct ShapeTraits<Triangle<T>> : detail::PlainShapeTraits<Triangle, T> {};
template <class T>
struct ShapeTraits<RotatedBox<T>> : detail::PlainShapeTraits<RotatedBox, T> {};
template <class T>
struct ShapeTraits<detail::OrientedBox<T>> : detail::PlainShapeTraits<detail::OrientedBox, T> {};

}  // namespace hantei
