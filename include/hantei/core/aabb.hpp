// Points and axis-aligned boxes, of which everything else is made, and a game's own vector types, such as
// those of glm, SFML, raylib and Godot.
#pragma once

#include "lockstep.hpp"

namespace hantei {

/// A point or a displacement. Its members give the same bits on every machine. They answer in `T` if that is
/// a floating type, and otherwise in `double`, in raw units for a fixed-point type.
template <class T>
struct Vec2 {
    T x, y;

    /// `x * other.x + y * other.y`. `other` may have another coordinate type, as a normal does.
    template <class U = T>
    [[nodiscard]] constexpr detail::Real<T> dot(const Vec2<U>& other) const {
        return product(x, other.x) + product(y, other.y);
    }

    /// `x * other.y - y * other.x`: positive if `other` is turned from this as +y is from +x.
    template <class U = T>
    [[nodiscard]] constexpr detail::Real<T> cross(const Vec2<U>& other) const {
        return product(x, other.y) - product(y, other.x);
    }

    /// The Euclidean length. It is computed in `double` at least, so no `float`'s square overflows.
    [[nodiscard]] detail::Real<T> length() const {
        return detail::converted<detail::Real<T>>(precise_length());
    }

    /// The vector of length 1 in this direction, or {0, 0} for one of no length.
    [[nodiscard]] Vec2<detail::Real<T>> normalized() const {
        using F = detail::Real<T>;
        const detail::Precise<T> divisor = precise_length();
        if (divisor == 0) return {0, 0};
        return {detail::converted<F>(precise(x) / divisor), detail::converted<F>(precise(y) / divisor)};
    }

private:
    template <class U>
    static constexpr detail::Real<T> product(const T& a, const U& b) {
        using F = detail::Real<T>;
        return detail::times(static_cast<F>(detail::raw_value(a)), static_cast<F>(detail::raw_value(b)));
    }

    static detail::Precise<T> precise(const T& value) {
        return static_cast<detail::Precise<T>>(detail::raw_value(value));
    }

    detail::Precise<T> precise_length() const {
        return detail::square_root(detail::squared(precise(x)) + detail::squared(precise(y)));
    }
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

// `a + b` and `a - b` of coordinates. Integers and fixed-point numbers saturate.
template <class T>
HANTEI_DETAIL_INLINE constexpr T coordinate_sum(const T& a, const T& b) {
    return from_raw<T>(saturating_add(raw_value(a), raw_value(b)));
}
template <class T>
constexpr T coordinate_difference(const T& a, const T& b) {
    if constexpr (is_fixed<T>) {
        return from_raw<T>(coordinate_difference(raw_value(a), raw_value(b)));
    } else {
        if constexpr (std::is_integral_v<T>) {
            if (b > 0 && a < lowest<T> + b) return lowest<T>;
            if constexpr (std::is_signed_v<T>) {
                if (b < 0 && a > highest<T> + b) return highest<T>;
            }
        }
        return static_cast<T>(a - b);
    }
}

// Halfway between two coordinates, without overflow. Integers are rounded down.
template <class T>
constexpr T halfway(const T& a, const T& b) {
    if constexpr (is_fixed<T>) {
        return from_raw<T>(halfway(raw_value(a), raw_value(b)));
    } else if constexpr (std::is_integral_v<T>) {
        return static_cast<T>((a >> 1) + (b >> 1) + (a & b & 1));
    } else {
        return a / 2 + b / 2;
    }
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

    /// The middle of a finite box. Integers and fixed-point numbers are rounded down.
    [[nodiscard]] constexpr Vec2<T> center() const {
        return {detail::halfway(x1, x2), detail::halfway(y1, y2)};
    }

    /// The width and the height. Integers and fixed-point numbers saturate.
    [[nodiscard]] constexpr Vec2<T> size() const {
        return {detail::coordinate_difference(x2, x1), detail::coordinate_difference(y2, y1)};
    }

    /// The box with each side moved outward by `margin`. A negative one shrinks it, and past its middle makes
    /// it invalid. An invalid box stays so. Integers and fixed-point numbers saturate.
    [[nodiscard]] constexpr Aabb grown(T margin) const {
        if (x2 < x1 || y2 < y1) return *this;
        return {detail::coordinate_difference(x1, margin), detail::coordinate_difference(y1, margin),
                detail::coordinate_sum(x2, margin), detail::coordinate_sum(y2, margin)};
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

// The strip along one diagonal of its bounds in which a long, thin, slanted shape lies. With the bounds
// scaled to the unit square, a rising band is where |x - y| <= `width`, and a falling one where |x + y - 1|
// is.
struct Band {
    float width = 1;  // A band of 1 or more covers the whole square.
    bool rises = true;
};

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

// The type of the data members x and y.
template <class V, class X = Bare<decltype(std::declval<const V&>().x)>>
using XyOf = std::enable_if_t<std::is_same_v<X, Bare<decltype(std::declval<const V&>().y)>>, X>;

template <class V>
inline constexpr bool has_xy = compiles<XyOf, V>;

// Keeps a function that takes a motion from being chosen over a game's own of that name, which takes none.
template <class V>
using RequireXy = Require<has_xy<V>>;

template <class Object>
using HitboxCall = decltype(std::declval<Object&>().hitbox());
template <class Object>
using HitboxField = decltype((std::declval<Object&>().hitbox));

// Whether a type is two numbers x and y and nothing more, which a rectangle, a 3D vector or an object is not.
// Only the size can tell: Godot's vectors also call their two numbers width and height.
template <class V>
constexpr bool is_vector() {
    if constexpr (has_xy<V>) {
        return is_number<XyOf<V>> && sizeof(V) == 2 * sizeof(XyOf<V>) && !compiles<HitboxCall, V> &&
               !compiles<HitboxField, V>;
    } else {
        return false;
    }
}

template <class V>
using ExtendsVec2 = Require<std::is_base_of_v<Vec2<XyOf<V>>, V>>;

// An argument that can only be a vector, such as a motion, as a Vec2 of its own coordinate type. Any other
// type gets one compile error, and the dummy result prevents further ones.
template <class V>
HANTEI_DETAIL_INLINE constexpr auto as_vec2(const V& vector) {
    constexpr bool is_known = is_vector<V>() || compiles<ExtendsVec2, V>;
    static_assert(
        is_known,
        "hantei: a vector must be two numbers x and y and nothing more; to take the x and y of a 3D "
        "vector or of anything larger, pass hantei::vec(v)");
    if constexpr (is_known) {
        return Vec2<XyOf<V>>{vector.x, vector.y};
    } else {
        return Vec2<float>{};
    }
}

}  // namespace detail

/// The `x` and `y` of anything that has them, as a `Vec2` of their type. Tests and queries take a plain 2D
/// vector as it is. This is for building shapes, and for a type that holds more, such as a 3D vector.
template <class V>
[[nodiscard]] HANTEI_DETAIL_INLINE constexpr auto vec(const V& vector) {
    static_assert(
        detail::has_xy<V>,
        "hantei: vec() needs data members x and y of one type; otherwise write hantei::Vec2<T>{x, y}");
    if constexpr (detail::has_xy<V>) {
        return Vec2<detail::XyOf<V>>{vector.x, vector.y};
    } else {
        return Vec2<float>{};
    }
}

}  // namespace hantei
