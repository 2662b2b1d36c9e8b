// A game's own vector types, such as those of glm, SFML, raylib and Godot.
#pragma once

#include <type_traits>
#include <utility>

#include "aabb.hpp"
#include "meta.hpp"

namespace hantei {
namespace detail {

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
HANTEI_DETAIL_INLINE constexpr auto as_vec2([[maybe_unused]] const V& vector) {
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
[[nodiscard]] HANTEI_DETAIL_INLINE constexpr auto vec([[maybe_unused]] const V& vector) {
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
