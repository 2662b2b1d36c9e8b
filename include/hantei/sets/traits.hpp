// How an element is read when no view says otherwise.
#pragma once

#include <functional>
#include <type_traits>
#include <utility>

#include "../core/config.hpp"
#include "../core/hitbox_kind.hpp"
#include "../core/meta.hpp"

namespace hantei {

/// Specialise this to tell hantei how to read a type. Each member is a pure static function of `const T&`:
///
/// - `hitbox`: a box, a shape, or any type that has `Traits` itself;
/// - `deleted` (optional): true if the object is gone;
/// - `layer` and `mask`, `motion`, `id` (optional): as on a `View`.
///
/// Without `hitbox` here, a `T` is its own hitbox or has a public `hitbox` and optionally `deleted`, each a
/// data member or a function without arguments. `Enable` is for partial specialisations.
template <class T, class Enable = void>
struct Traits {};

namespace detail {

template <class T>
const T& const_ref();

template <class T>
using TraitsHitbox = decltype(Traits<T>::hitbox(const_ref<T>()));
template <class T>
using TraitsDeleted = decltype(Traits<T>::deleted(const_ref<T>()));
template <class T>
using TraitsLayer = decltype(Traits<T>::layer(const_ref<T>()));
template <class T>
using TraitsMask = decltype(Traits<T>::mask(const_ref<T>()));
template <class T>
using TraitsMotion = decltype(Traits<T>::motion(const_ref<T>()));
template <class T>
using TraitsId = decltype(Traits<T>::id(const_ref<T>()));

template <class Object>
using HitboxCall = decltype(std::declval<Object&>().hitbox());
template <class Object>
using HitboxField = decltype((std::declval<Object&>().hitbox));
template <class Object>
using DeletedCall = decltype(std::declval<Object&>().deleted());
template <class Object>
using DeletedField = decltype(static_cast<bool>(std::declval<Object&>().deleted));
template <class Object>
using MutableDeletedCall = DeletedCall<std::remove_const_t<Object>>;

template <class Object>
inline constexpr bool has_own_hitbox = compiles<TraitsHitbox, Bare<Object>> || is_hitbox<Bare<Object>> ||
                                       compiles<HitboxCall, Object> || compiles<HitboxField, Object>;

// Follows `Traits` from a value to a box or a shape, without leaving a reference into a temporary.
template <class Value>
HANTEI_DETAIL_INLINE decltype(auto) resolve_hitbox(Value&& value) {
    using Type = Bare<Value>;
    if constexpr (!compiles<TraitsHitbox, Type>) {
        return static_cast<std::conditional_t<std::is_lvalue_reference_v<Value>, const Type&, Type>>(value);
    } else if constexpr (std::is_lvalue_reference_v<Value>) {
        return resolve_hitbox(Traits<Type>::hitbox(value));
    } else {
        auto copy = resolve_hitbox(Traits<Type>::hitbox(value));
        return copy;
    }
}

template <class Object>
HANTEI_DETAIL_INLINE decltype(auto) own_hitbox([[maybe_unused]] Object& object) {
    if constexpr (compiles<TraitsHitbox, Bare<Object>> || is_hitbox<Bare<Object>>) {
        return resolve_hitbox(object);
    } else if constexpr (compiles<HitboxCall, Object>) {
        return resolve_hitbox(object.hitbox());
    } else if constexpr (compiles<HitboxField, Object>) {
        return resolve_hitbox(object.hitbox);
    } else {
        return Absent{};
    }
}

template <class Object>
HANTEI_DETAIL_INLINE bool own_deleted([[maybe_unused]] Object& object) {
    using Type = Bare<Object>;
    if constexpr (compiles<TraitsDeleted, Type>) {
        return static_cast<bool>(Traits<Type>::deleted(object));
    } else if constexpr (compiles<TraitsHitbox, Type>) {
        return false;
    } else if constexpr (compiles<DeletedCall, Object>) {
        return static_cast<bool>(object.deleted());
    } else if constexpr (compiles<DeletedField, Object>) {
        return static_cast<bool>(object.deleted);
    } else {
        static_assert(!compiles<MutableDeletedCall, Object>,
                      "hantei: the objects are const but their deleted() is not; make deleted() const");
        return false;
    }
}

template <class Element>
using Pointee = decltype(void(static_cast<bool>(std::declval<Element&>())), *std::declval<Element&>());

// Raw and smart pointers and std::optional, unless they have a hitbox themselves.
template <class Element>
constexpr bool is_pointer_like() {
    if constexpr (compiles<Pointee, Element> && !has_own_hitbox<Element> && !std::is_array_v<Element>) {
        return std::is_lvalue_reference_v<Pointee<Element>>;
    } else {
        return false;
    }
}

template <class T>
inline constexpr bool is_reference_wrapper = false;
template <class T>
inline constexpr bool is_reference_wrapper<std::reference_wrapper<T>> = true;

template <class Element>
HANTEI_DETAIL_INLINE bool is_null([[maybe_unused]] Element& element) {
    if constexpr (is_pointer_like<Element>()) {
        return !static_cast<bool>(element) || is_null(*element);
    } else {
        return false;
    }
}

// What a callback gets for an element that is not null.
template <class Element>
HANTEI_DETAIL_INLINE auto& object_of(Element& element) {
    if constexpr (is_pointer_like<Element>()) {
        return object_of(*element);
    } else if constexpr (is_reference_wrapper<Bare<Element>>) {
        return element.get();
    } else {
        return element;
    }
}

}  // namespace detail
}  // namespace hantei
