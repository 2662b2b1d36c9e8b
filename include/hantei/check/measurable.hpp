// What the checks and queries that compute with coordinates require of them.
#pragma once

#include "../snapshot/operand.hpp"

namespace hantei::detail {

// True, or else one readable error.
template <class A, class B>
constexpr bool require_measurable() {
    if constexpr (require_sets<A, B>()) {
        return require_number<typename AccessorOf<A>::Coordinate>();
    } else {
        return false;
    }
}

}  // namespace hantei::detail
