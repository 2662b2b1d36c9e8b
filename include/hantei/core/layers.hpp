// Which objects care about which.
#pragma once

#include <cstdint>

#include "config.hpp"

namespace hantei::detail {

// By default an object is in every layer and meets every layer.
struct Layers {
    std::uint64_t layer = ~std::uint64_t{0};
    std::uint64_t mask = ~std::uint64_t{0};

    HANTEI_DETAIL_INLINE bool operator==(const Layers& other) const {
        return layer == other.layer && mask == other.mask;
    }
};

HANTEI_DETAIL_INLINE bool may_meet(const Layers& p, const Layers& q) {
    return (p.mask & q.layer) != 0 && (q.mask & p.layer) != 0;
}

}  // namespace hantei::detail
