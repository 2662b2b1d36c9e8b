// Small tools for stating what a template requires.
#pragma once

#include <type_traits>

namespace hantei::detail {

template <class T>
using Bare = std::remove_cv_t<std::remove_reference_t<T>>;

template <class...>
inline constexpr bool always_false = false;

template <class Void, template <class...> class Expression, class... Args>
inline constexpr bool compiles_with = false;
template <template <class...> class Expression, class... Args>
inline constexpr bool compiles_with<std::void_t<Expression<Args...>>, Expression, Args...> = true;

template <template <class...> class Expression, class... Args>
inline constexpr bool compiles = compiles_with<void, Expression, Args...>;

template <bool Condition>
using Require = std::enable_if_t<Condition, int>;

// Keeps a parameter out of template argument deduction.
template <class T>
using Exactly = typename std::enable_if<true, T>::type;

// std::addressof, without the time that <memory> takes to compile.
template <class T>
constexpr T* address_of(T& object) {
    return __builtin_addressof(object);
}

// Stands for an optional part that is absent.
struct Absent {};

}  // namespace hantei::detail
