// For each mask, the numbers of its set bits: how instruction sets without a compress instruction compress.
#pragma once

#include <cstdint>

namespace hantei::detail {

template <class Lane, unsigned Lanes>
struct LaneLists {
    alignas(16) Lane list[1U << Lanes][Lanes] = {};
    std::uint8_t count[1U << Lanes] = {};

    constexpr LaneLists() {
        for (unsigned bits = 0; bits < 1U << Lanes; ++bits) {
            for (unsigned lane = 0; lane < Lanes; ++lane) {
                if (bits >> lane & 1) list[bits][count[bits]++] = static_cast<Lane>(lane);
            }
        }
    }
};

template <class Lane, unsigned Lanes>
inline constexpr LaneLists<Lane, Lanes> lane_lists;

}  // namespace hantei::detail
