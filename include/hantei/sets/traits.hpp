// How an element is read when no view says otherwise.
#pragma once

#include "../core/hitbox.hpp"

namespace hantei::detail {

template <class T>
using TraitsDeleted = decltype(Traits<T>::deleted(const_ref<T>()));
template <class T>
using TraitsLayer = decltype(Traits<T>::layer(const_ref<T>()));
template <class T>
using TraitsMask = decltype(Traits<T>::mask(const_ref<T>()));
template <class T>
using TraitsMotion = decltype(Traits<T>::motion(const_ref<T>()));
template <class T>
using TraitsSpin = decltype(Traits<T>::spin(const_ref<T>()));
template <class T>
using TraitsId = decltype(Traits<T>::id(const_ref<T>()));

template <class Object>
using DeletedCall = decltype(std::declval<Object&>().deleted());
template <class Object>
using DeletedField = decltype(static_cast<bool>(std::declval<Object&>().deleted));
template <class Object>
using MutableDeletedCall = DeletedCall<std::remove_const_t<Object>>;

template <class Object>
inline constexpr bool has_own_hitbox = compiles<TraitsHitbox, Bare<Object>> || is_hitbox<Bare<Object>> ||
                                       compiles<HitboxCall, Object> || compiles<HitboxField, Object>;

template <class Object>
inline constexpr bool has_own_flag =
    compiles<TraitsDeleted, Bare<Object>> || compiles<DeletedCall, Object> || compiles<DeletedField, Object>;

template <class Object>
HANTEI_DETAIL_INLINE decltype(auto) own_hitbox(Object& object) {
    if constexpr (compiles<TraitsHitbox, Bare<Object>> || is_hitbox<Bare<Object>>) {
        return resolve_hitbox(object);
    } else if constexpr (compiles<HitboxCall, Object>) {
        return resolve_hitbox(object.hitbox());
    } else if constexpr (compiles<HitboxField, Object>) {
        return resolve_hitbox(object.hitbox);
    } else if constexpr (is_vector<Bare<Object>>()) {
        return as_vec2(object);
    } else {
        return Absent{};
    }
}

template <class Object>
HANTEI_DETAIL_INLINE bool own_deleted(Object& object) {
    using Type = Bare<Object>;
    if constexpr (compiles<TraitsDeleted, Type>) {
        return static_cast<bool>(Traits<Type>::deleted(object));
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

// <functional> is slow to compile, so a std::reference_wrapper is told by `make_pair`, which unwraps it.
template <class T>
inline constexpr bool is_reference_wrapper =
    !std::is_same_v<decltype(std::make_pair(std::declval<T&>(), 0)), std::pair<std::decay_t<T&>, int>>;

template <class Element>
HANTEI_DETAIL_INLINE bool is_null(Element& element) {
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

template <class Member, class Class>
const volatile Class* class_of(Member Class::*);

// std::invoke, without <functional>.
template <class Function, class First, class... Rest>
HANTEI_DETAIL_INLINE decltype(auto) call_on(Function& function, First&& first, Rest&... rest) {
    if constexpr (!std::is_member_pointer_v<Function>) {
        return function(first, rest...);
    } else if constexpr (is_reference_wrapper<Bare<First>>) {
        return detail::call_on(function, first.get(), rest...);
    } else if constexpr (!std::is_convertible_v<Bare<First>*, decltype(detail::class_of(function))>) {
        return detail::call_on(function, *first, rest...);
    } else if constexpr (std::is_member_function_pointer_v<Function>) {
        return (first.*function)(rest...);
    } else {
        return first.*function;
    }
}

}  // namespace hantei::detail
