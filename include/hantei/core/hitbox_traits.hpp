// From a game's own rectangle or vector to the hitbox that it stands for.
#pragma once

#include <type_traits>
#include <utility>

#include "config.hpp"
#include "hitbox_kind.hpp"
#include "meta.hpp"
#include "vector.hpp"

namespace hantei {

/// Specialise this to tell hantei how to read a type. Each member is a pure static function of `const T&`:
///
/// - `hitbox`: a box, a shape, a vector, or any type that has `Traits` itself. With it, every test and
///   query also takes a `T` as a shape;
/// - `deleted` (optional): true if the object is gone;
/// - `layer` and `mask`, `motion`, `spin`, `id` (optional): as on a `View`.
///
/// Without `hitbox` here, a `T` is its own hitbox or has a public `hitbox`. Without `deleted` here, its
/// public `deleted` counts if it has one. Each is a data member or a function without arguments. `Enable` is
/// for partial specialisations.
template <class T, class Enable = void>
struct Traits {};

namespace detail {

template <class T>
const T& const_ref();

template <class T>
using TraitsHitbox = decltype(Traits<T>::hitbox(const_ref<T>()));

// Without /Zc:rvalueCast, MSVC takes a cast of a value to its own type for that value itself.
template <class T>
HANTEI_DETAIL_INLINE T copy_of(const T& value) {
    return value;
}

// Follows `Traits` from a value to a box or a shape, without leaving a reference into a temporary. A vector
// becomes a point, and a value that is none of these comes back as it is.
template <class Value>
HANTEI_DETAIL_INLINE decltype(auto) resolve_hitbox(Value&& value) {
    using Type = Bare<Value>;
    if constexpr (compiles<TraitsHitbox, Type> && std::is_lvalue_reference_v<Value>) {
        return resolve_hitbox(Traits<Type>::hitbox(value));
    } else if constexpr (compiles<TraitsHitbox, Type>) {
        return copy_of(resolve_hitbox(Traits<Type>::hitbox(value)));
    } else if constexpr (is_vector<Type>() && !is_hitbox<Type>) {
        return as_vec2(value);
    } else if constexpr (std::is_lvalue_reference_v<Value>) {
        return std::as_const(value);
    } else {
        return copy_of(value);
    }
}

}  // namespace detail
}  // namespace hantei
