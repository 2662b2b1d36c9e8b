// What a callback tells a check, and what a call tells its caller: a result, or an error.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>

#include "config.hpp"

namespace hantei {

/// What a callback may return. Of two callbacks' answers, the one listed later here wins.
enum class Flow {
    next,         ///< Go on; the same as returning nothing.
    next_object,  ///< No more pairs for this object of the first set.
    stop,         ///< End the check.
};

/// What a check did.
struct Result {
    /// An object's place in a check.
    struct Place {
        int set;            ///< 0 for the first set, 1 for the second.
        std::size_t index;  ///< Its position in that set.
    };

    std::uint64_t hits = 0;              ///< Pairs delivered.
    std::size_t invalid = 0;             ///< Objects skipped for an invalid hitbox.
    std::optional<Place> first_invalid;  ///< The first of those, in the first set that has one.
};

/// The most objects that a set may hold. A larger one raises `Error` before anything is allocated.
inline constexpr std::size_t max_set_size = std::size_t{1} << 29;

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
