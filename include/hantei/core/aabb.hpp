// The two values that everything else is made of.
#pragma once

#include <type_traits>

#include "number.hpp"
#include "number_traits.hpp"

namespace hantei {

/// A point or a displacement.
template <class T>
struct Vec2 {
    T x, y;
};

template <class T>
Vec2(T, T) -> Vec2<T>;

/// Compares both coordinates with `==`.
template <class T>
constexpr bool operator==(const Vec2<T>& p, const Vec2<T>& q) {
    return p.x == q.x && p.y == q.y;
}
template <class T>
constexpr bool operator!=(const Vec2<T>& p, const Vec2<T>& q) {
    return !(p == q);
}

namespace detail {

template <class T>
constexpr T saturating_add(const T& a, const T& b) {
    if constexpr (std::is_integral_v<T>) {
        if (b > 0 && a > highest<T> - b) return highest<T>;
        if constexpr (std::is_signed_v<T>) {
            if (b < 0 && a < lowest<T> - b) return lowest<T>;
        }
    }
    return static_cast<T>(a + b);
}

}  // namespace detail

/// An axis-aligned box from corner (x1, y1) to corner (x2, y2). `T` is a standard integer or floating type, a
/// fixed-point type with `NumberTraits`, or any type of yours that `<` orders. A box with a NaN, `x1 > x2` or
/// `y1 > y2` is invalid and hits nothing. Infinite bounds are valid.
template <class T>
struct Aabb {
    T x1, y1, x2, y2;

    /// The box from (x, y) to (x + w, y + h). A negative size mirrors it, a NaN stays a NaN, and built-in
    /// integers saturate instead of overflowing.
    static constexpr Aabb from_xywh(T x, T y, T w, T h) {
        const T x_end = detail::saturating_add(x, w);
        const T y_end = detail::saturating_add(y, h);
        const bool mirror_x = x_end < x;
        const bool mirror_y = y_end < y;
        return {mirror_x ? x_end : x, mirror_y ? y_end : y, mirror_x ? x : x_end, mirror_y ? y : y_end};
    }
};

template <class T>
Aabb(T, T, T, T) -> Aabb<T>;

/// Compares all four coordinates with `==`.
template <class T>
constexpr bool operator==(const Aabb<T>& p, const Aabb<T>& q) {
    return p.x1 == q.x1 && p.y1 == q.y1 && p.x2 == q.x2 && p.y2 == q.y2;
}
template <class T>
constexpr bool operator!=(const Aabb<T>& p, const Aabb<T>& q) {
    return !(p == q);
}

namespace detail {

template <class T>
HANTEI_DETAIL_INLINE Vec2<Raw<T>> raw_value(const Vec2<T>& point) {
    return {raw_value(point.x), raw_value(point.y)};
}

template <class T>
HANTEI_DETAIL_INLINE Aabb<Raw<T>> raw_value(const Aabb<T>& box) {
    return {raw_value(box.x1), raw_value(box.y1), raw_value(box.x2), raw_value(box.y2)};
}

template <class T>
HANTEI_DETAIL_INLINE Vec2<T> from_raw(const Vec2<Raw<T>>& point) {
    return {from_raw<T>(point.x), from_raw<T>(point.y)};
}

template <class T>
HANTEI_DETAIL_INLINE Aabb<T> from_raw(const Aabb<Raw<T>>& box) {
    return {from_raw<T>(box.x1), from_raw<T>(box.y1), from_raw<T>(box.x2), from_raw<T>(box.y2)};
}

}  // namespace detail
}  // namespace hantei
