// The vector type with one lane. Every instruction set offers these same names, and this file states their
// meaning.
#pragma once

#include <cstdint>
#include <cstring>

#include "../core/number.hpp"
#include "cpu.hpp"

namespace hantei::detail {

// For each mask of `Lanes` bits, the numbers of its set bits. Instruction sets that have no instruction for
// `compress` look up a shuffle here.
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
HANTEI_DETAIL_PRIVATE inline constexpr LaneLists<Lane, Lanes> lane_lists;

}  // namespace hantei::detail

namespace hantei::detail::scalar {

inline constexpr Simd simd = Simd::scalar;
inline constexpr unsigned lanes = 1;
inline constexpr unsigned stride = 4;  // The boxes that a kernel tests in one step.

using Keys = std::int32_t;  // `lanes` signed integers.
using Mask = unsigned;      // A yes or no for each lane.

// `lanes` boxes, one vector a coordinate.
struct BoxLanes {
    Keys x1, y1, x2, y2;
};

HANTEI_DETAIL_INLINE Keys load(const void* from) {
    Keys keys;
    std::memcpy(&keys, from, sizeof keys);
    return keys;
}
HANTEI_DETAIL_INLINE void store(void* to, Keys keys) { std::memcpy(to, &keys, sizeof keys); }
HANTEI_DETAIL_INLINE Keys splat(std::int32_t key) { return key; }

// Sums, differences and products wrap round.
HANTEI_DETAIL_INLINE Keys add(Keys a, Keys b) { return Keys(std::uint32_t(a) + std::uint32_t(b)); }
HANTEI_DETAIL_INLINE Keys subtract(Keys a, Keys b) { return Keys(std::uint32_t(a) - std::uint32_t(b)); }
HANTEI_DETAIL_INLINE Keys multiply(Keys a, Keys b) { return Keys(std::uint32_t(a) * std::uint32_t(b)); }
HANTEI_DETAIL_INLINE Keys bit_or(Keys a, Keys b) { return a | b; }
HANTEI_DETAIL_INLINE Keys bit_and(Keys a, Keys b) { return a & b; }
HANTEI_DETAIL_INLINE Keys minimum(Keys a, Keys b) { return smaller(a, b); }
HANTEI_DETAIL_INLINE Keys maximum(Keys a, Keys b) { return larger(a, b); }
HANTEI_DETAIL_INLINE Keys shift_right(Keys a, unsigned count) { return Keys(std::uint32_t(a) >> count); }
HANTEI_DETAIL_INLINE Keys shift_left(Keys a, unsigned count) { return Keys(std::uint32_t(a) << count); }

// Turns a float's bits (sign and magnitude) into its key (two's complement), or a key back into the bits.
HANTEI_DETAIL_INLINE Keys flip_negatives(Keys a) { return a < 0 ? subtract(lowest<Keys>, a) : a; }

// Takes the lanes for floats' bits, multiplies them by a power of two and truncates. The product is exact, so
// neither the rounding mode nor x87 registers can make it vary.
HANTEI_DETAIL_INLINE Keys scale_floats(Keys bits, float scale) {
    return static_cast<Keys>(bit_cast<float>(bits) * scale);
}

HANTEI_DETAIL_INLINE Mask at_most(Keys a, Keys b) { return a <= b; }
HANTEI_DETAIL_INLINE Mask and_at_most(Mask mask, Keys a, Keys b) { return mask & Mask{a <= b}; }

// `a + b` in the lanes of the mask, and `a` in the others.
HANTEI_DETAIL_INLINE Keys add_if(Mask mask, Keys a, Keys b) { return mask ? add(a, b) : a; }

// `count + 1` in the lanes where a > b, and `count` in the others.
HANTEI_DETAIL_INLINE Keys count_greater(Keys count, Keys a, Keys b) { return count + (a > b ? 1 : 0); }

// These two take the lanes for floats' bits. The comparison fails for a NaN. Only the sets
// that inlined.hpp may choose have them.
HANTEI_DETAIL_INLINE Keys add_floats(Keys a, Keys b) {
    return bit_cast<Keys>(bit_cast<float>(a) + bit_cast<float>(b));
}
HANTEI_DETAIL_INLINE Mask and_floats_at_most(Mask mask, Keys a, Keys b) {
    return mask & Mask{bit_cast<float>(a) <= bit_cast<float>(b)};
}

// These give a bit for each lane: whether it is in the mask, and whether it is not 0.
HANTEI_DETAIL_INLINE unsigned to_bits(Mask mask) { return mask; }
HANTEI_DETAIL_INLINE unsigned nonzero_bits(Keys a) { return a != 0; }

// `yes` in the lanes of the mask, and `no` in the others.
HANTEI_DETAIL_INLINE Keys select(Mask mask, Keys yes, Keys no) { return mask ? yes : no; }

// 0, 1, 2 and so on.
HANTEI_DETAIL_INLINE Keys lane_numbers() { return 0; }

// The first gives each lane plus all before it. The second copies the last lane into every lane.
HANTEI_DETAIL_INLINE Keys running_sums(Keys a) { return a; }
HANTEI_DETAIL_INLINE Keys splat_last(Keys a) { return a; }

// The first moves the lanes whose bits are set to the front, in order. The second counts them.
HANTEI_DETAIL_INLINE Keys compress(unsigned /*bits*/, Keys a) { return a; }
HANTEI_DETAIL_INLINE unsigned count_set(unsigned bits) { return bits; }

// Loads `lanes` boxes of four keys each, from `base[index[0] & mask]`, `base[index[1] & mask]` and so on.
template <class Box>
HANTEI_DETAIL_INLINE BoxLanes gather_boxes(const Box* base, const std::uint32_t* index, std::uint32_t mask) {
    return bit_cast<BoxLanes>(base[*index & mask]);
}

// These load and store `lanes` consecutive boxes.
HANTEI_DETAIL_INLINE BoxLanes load_boxes(const void* from) {
    BoxLanes boxes;
    std::memcpy(&boxes, from, sizeof boxes);
    return boxes;
}
HANTEI_DETAIL_INLINE void store_boxes(void* to, const BoxLanes& boxes) {
    std::memcpy(to, &boxes, sizeof boxes);
}

}  // namespace hantei::detail::scalar
