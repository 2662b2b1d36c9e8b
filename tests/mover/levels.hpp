// How many seeded levels of each kind the mover's property tests play.
#pragma once

#include <cstdint>
#include <cstdlib>

namespace mover_tests {

// HANTEI_LEVELS in the environment asks for more.
inline std::uint64_t level_count() {
    const char* const given = std::getenv("HANTEI_LEVELS");
    return given ? std::strtoull(given, nullptr, 10) : 1;
}

}  // namespace mover_tests
