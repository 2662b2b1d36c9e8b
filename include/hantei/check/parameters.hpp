// Finds a callback that would get a copy of an object, and so change nothing.
#pragma once

#include <type_traits>
#include <utility>

#include "../core/meta.hpp"

namespace hantei {

struct Tile;

namespace detail {

template <class... Types>
struct TypeList {};

// Only declared, to deduce the parameters of a function or a member function.
template <class Returned, class... Parameters>
TypeList<Parameters...> parameters_of(Returned (*)(Parameters...));
template <class Returned, class Class, class... Parameters>
TypeList<Parameters...> parameters_of(Returned (Class::*)(Parameters...));
template <class Returned, class Class, class... Parameters>
TypeList<Parameters...> parameters_of(Returned (Class::*)(Parameters...) const);

template <class Callback>
using FunctionParameters = decltype(detail::parameters_of(std::declval<Callback&>()));
template <class Callback>
using OperatorParameters = decltype(detail::parameters_of(&Bare<Callback>::operator()));

// `Args` are references. Nothing is lost by copying a number, a tile or what is const.
template <class Parameter, class... Args>
inline constexpr bool is_copied_object = std::is_class_v<Parameter> && !std::is_same_v<Parameter, Tile> &&
                                         (std::is_same_v<Parameter&, Args> || ...);

template <class... Args, class... Parameters>
constexpr bool has_copy_among(TypeList<Parameters...> /*parameters*/) {
    return (is_copied_object<Parameters, Args...> || ...);
}

// The parameters of a generic lambda cannot be seen, so it passes.
template <class Callback, class... Args>
constexpr bool copies_an_object() {
    if constexpr (compiles<FunctionParameters, Callback>) {
        return has_copy_among<Args...>(FunctionParameters<Callback>{});
    } else if constexpr (compiles<OperatorParameters, Callback>) {
        return has_copy_among<Args...>(OperatorParameters<Callback>{});
    } else {
        return false;
    }
}

}  // namespace detail
}  // namespace hantei
