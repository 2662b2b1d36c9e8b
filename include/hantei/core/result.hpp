// What a callback tells a check, and what a check tells its caller.
#pragma once

#include <optional>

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

}  // namespace hantei
