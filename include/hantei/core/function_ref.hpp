// A callback that crosses from template code into code that is compiled once.
#pragma once

#include "config.hpp"

namespace hantei::detail {

template <class Signature>
class FunctionRef;

// Refers to a function object, which must outlive it. Unlike std::function it never allocates.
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
