// What the checks and queries that compute with coordinates require of them.
#pragma once

#include <type_traits>

#include "../snapshot/operand.hpp"

namespace hantei::detail {

// True, or else one readable error.
template <class A, class B>
constexpr bool require_measurable() {
    if constexpr (require_sets<A, B>()) {
        constexpr bool is_built_in = std::is_arithmetic_v<typename AccessorOf<A>::Coordinate>;
        static_assert(is_built_in,
                      "hantei: contacts, times and distances need a built-in coordinate type; convert the "
                      "hitboxes with hantei::view(set, to_hitbox)");
        return is_built_in;
    } else {
        return false;
    }
}

}  // namespace hantei::detail
