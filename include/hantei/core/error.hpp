// How misuse is reported.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "config.hpp"

namespace hantei {

/// Raised on misuse, in release builds too. The message names the cause and the cure.
class Error : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

}  // namespace hantei

/// What happens on misuse: throws `hantei::Error`, or without exceptions prints `message` (a `const char*`).
/// Define it before including hantei, alike in every file, to replace that. If it returns, hantei aborts.
#ifndef HANTEI_ON_ERROR
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define HANTEI_ON_ERROR(message) throw ::hantei::Error(message)
#else
#define HANTEI_ON_ERROR(message) static_cast<void>(std::fprintf(stderr, "%s\n", message))
#endif
#endif

namespace hantei::detail {

[[noreturn]] HANTEI_DETAIL_NOINLINE inline void fail([[maybe_unused]] const char* message) {
    HANTEI_ON_ERROR(message);
    std::abort();
}

}  // namespace hantei::detail
