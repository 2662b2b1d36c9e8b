// The convex shapes that are plain aggregates, and arithmetic on Vec2.
#pragma once

#include <type_traits>

#include "../core/aabb.hpp"
#include "../core/lockstep.hpp"
#include "../core/meta.hpp"
#include "../core/number.hpp"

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

// The nearest T to a number of raw units.
template <class T>
HANTEI_DETAIL_INLINE constexpr T nearest_to(Real<T> value) {
    return stepped(from_raw<T>(0), value);
}

template <class T>
HANTEI_DETAIL_INLINE Vec2<T> stepped(const Vec2<T>& point, const Vec2<Real<T>>& step) {
    return {stepped(point.x, step.x), stepped(point.y, step.y)};
}

// Whether a Vec2<T> would lose something by converting a factor of this type to T.
template <class T, class Factor>
using RequireRounding = Require<(std::is_integral_v<T> && std::is_floating_point_v<Factor>) ||
                                (is_fixed<T> && std::is_arithmetic_v<Factor>)>;

}  // namespace detail

/// Sum, difference, negation and scaling, each coordinate by the rules of `T`. A floating product is rounded
/// before anything is added to it, so it is the same on every machine.
template <class T>
constexpr Vec2<T> operator+(const Vec2<T>& p, const Vec2<T>& q) {
    return {static_cast<T>(p.x + q.x), static_cast<T>(p.y + q.y)};
}
template <class T>
constexpr Vec2<T> operator-(const Vec2<T>& p, const Vec2<T>& q) {
    return {static_cast<T>(p.x - q.x), static_cast<T>(p.y - q.y)};
}
template <class T>
constexpr Vec2<T> operator-(const Vec2<T>& p) {
    if constexpr (detail::is_fixed<T>) {
        return Vec2<T>{detail::from_raw<T>(0), detail::from_raw<T>(0)} - p;
    } else {
        return {static_cast<T>(-p.x), static_cast<T>(-p.y)};
    }
}
template <class T>
constexpr Vec2<T> operator*(const Vec2<T>& p, const detail::Exactly<T>& factor) {
    return {detail::times(p.x, factor), detail::times(p.y, factor)};
}
template <class T>
constexpr Vec2<T> operator*(const detail::Exactly<T>& factor, const Vec2<T>& p) {
    return p * factor;
}
template <class T>
constexpr Vec2<T> operator/(const Vec2<T>& p, const detail::Exactly<T>& divisor) {
    return {static_cast<T>(p.x / divisor), static_cast<T>(p.y / divisor)};
}
template <class T>
constexpr Vec2<T>& operator+=(Vec2<T>& p, const Vec2<T>& q) {
    return p = p + q;
}
template <class T>
constexpr Vec2<T>& operator-=(Vec2<T>& p, const Vec2<T>& q) {
    return p = p - q;
}
template <class T>
constexpr Vec2<T>& operator*=(Vec2<T>& p, const detail::Exactly<T>& factor) {
    return p = p * factor;
}
template <class T>
constexpr Vec2<T>& operator/=(Vec2<T>& p, const detail::Exactly<T>& divisor) {
    return p = p / divisor;
}

/// Scales an integer vector by a floating number, or a fixed-point one by any built-in number. It works in
/// `double`, rounds to the nearest and saturates; a NaN gives 0.
template <class T, class Factor, detail::RequireRounding<T, Factor> = 0>
constexpr Vec2<T> operator*(const Vec2<T>& p, Factor factor) {
    const auto scaled = [by = static_cast<double>(factor)](const T& value) {
        return detail::nearest_to<T>(detail::times(static_cast<double>(detail::raw_value(value)), by));
    };
    return {scaled(p.x), scaled(p.y)};
}
template <class T, class Factor, detail::RequireRounding<T, Factor> = 0>
constexpr Vec2<T> operator*(Factor factor, const Vec2<T>& p) {
    return p * factor;
}
template <class T, class Factor, detail::RequireRounding<T, Factor> = 0>
constexpr Vec2<T> operator/(const Vec2<T>& p, Factor divisor) {
    const auto scaled = [by = static_cast<double>(divisor)](const T& value) {
        return detail::nearest_to<T>(static_cast<double>(detail::raw_value(value)) / by);
    };
    return {scaled(p.x), scaled(p.y)};
}
template <class T, class Factor, detail::RequireRounding<T, Factor> = 0>
constexpr Vec2<T>& operator*=(Vec2<T>& p, Factor factor) {
    return p = p * factor;
}
template <class T, class Factor, detail::RequireRounding<T, Factor> = 0>
constexpr Vec2<T>& operator/=(Vec2<T>& p, Factor divisor) {
    return p = p / divisor;
}

namespace detail {

template <class N>
HANTEI_DETAIL_INLINE N dot(const Vec2<N>& u, const Vec2<N>& v) {
    return times(u.x, v.x) + times(u.y, v.y);
}

// Positive when v points to the left of u. Here "left", "lower" and "counter-clockwise" take y as up.
template <class N>
HANTEI_DETAIL_INLINE N cross(const Vec2<N>& u, const Vec2<N>& v) {
    return times(u.x, v.y) - times(u.y, v.x);
}

// `cross(u, v) > 0`, in a form that not even -ffast-math can make true for u == v.
template <class N>
HANTEI_DETAIL_INLINE bool turns_left(const Vec2<N>& u, const Vec2<N>& v) {
    return u.y * v.x < u.x * v.y;
}

template <class N>
HANTEI_DETAIL_INLINE Vec2<N> turned_left(const Vec2<N>& v) {
    return {-v.y, v.x};
}

// Orders points by x, then by y.
template <class N>
HANTEI_DETAIL_INLINE bool comes_before(const Vec2<N>& p, const Vec2<N>& q) {
    return p.x == q.x ? p.y < q.y : p.x < q.x;
}

}  // namespace detail
}  // namespace hantei
