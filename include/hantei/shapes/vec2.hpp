// Arithmetic on Vec2.
#pragma once

#include "../core/aabb.hpp"
#include "../core/meta.hpp"

namespace hantei {

/// Sum, difference, negation and scaling, each coordinate by the rules of `T`.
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
    return {static_cast<T>(-p.x), static_cast<T>(-p.y)};
}
template <class T>
constexpr Vec2<T> operator*(const Vec2<T>& p, const detail::Exactly<T>& factor) {
    return {static_cast<T>(p.x * factor), static_cast<T>(p.y * factor)};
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

namespace detail {

template <class N>
HANTEI_DETAIL_INLINE N dot(const Vec2<N>& u, const Vec2<N>& v) {
    return u.x * v.x + u.y * v.y;
}

// Positive when v points to the left of u. Here "left", "lower" and "counter-clockwise" take y as up.
template <class N>
HANTEI_DETAIL_INLINE N cross(const Vec2<N>& u, const Vec2<N>& v) {
    return u.x * v.y - u.y * v.x;
}

// `cross(u, v) > 0`, in a form that a fused multiply-add cannot make true for u == v.
template <class N>
HANTEI_DETAIL_INLINE bool turns_left(const Vec2<N>& u, const Vec2<N>& v) {
    return u.y * v.x < u.x * v.y;
}

// Orders points by x, then by y.
template <class N>
HANTEI_DETAIL_INLINE bool comes_before(const Vec2<N>& p, const Vec2<N>& q) {
    return p.x == q.x ? p.y < q.y : p.x < q.x;
}

}  // namespace detail
}  // namespace hantei
