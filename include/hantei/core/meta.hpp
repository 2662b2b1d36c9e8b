// Small tools for templates.
#pragma once

#include "config.hpp"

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

template <class Part>
inline constexpr bool is_given = !std::is_same_v<Bare<Part>, Absent>;

template <class... Types>
struct TypeList {
    static constexpr auto size = sizeof...(Types);

    template <template <class...> class Template>
    using As = Template<Types...>;
};

// The types of two lists, each once.
template <class... Types>
constexpr TypeList<Types...> operator|(TypeList<Types...> list, TypeList<> /*none*/) {
    return list;
}
template <class... Types, class Next, class... Rest>
constexpr auto operator|(TypeList<Types...> /*list*/, TypeList<Next, Rest...> /*more*/) {
    constexpr bool is_known = (std::is_same_v<Types, Next> || ...);
    return std::conditional_t<is_known, TypeList<Types...>, TypeList<Types..., Next>>{} | TypeList<Rest...>{};
}

template <class Signature>
class FunctionRef;

// A callback that crosses from template code into code that is compiled once. It refers to a function object,
// which must outlive it, and never allocates.
template <class Returned, class... Args>
class FunctionRef<Returned(Args...)> {
public:
    template <class Function>
    HANTEI_DETAIL_INLINE explicit FunctionRef(Function* function)
        : function_(function), call_(&call<Function>) {}

    HANTEI_DETAIL_INLINE Returned operator()(Args... args) const { return call_(function_, args...); }

private:
    template <class Function>
    static Returned call(const void* erased, Args... args) {
        return (*static_cast<Function*>(const_cast<void*>(erased)))(args...);
    }

    const void* function_;
    Returned (*call_)(const void*, Args...);
};

}  // namespace hantei::detail
