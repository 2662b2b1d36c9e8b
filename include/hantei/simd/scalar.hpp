// The vector type with one lane. Every instruction set offers these same names; this file states their
// meaning.
#pragma once

#include <cstdint>
#include <cstring>

#include "../core/number.hpp"

namespace hantei::detail::scalar {

inline constexpr unsigned lanes = 1;
inline constexpr unsigned stride = 4;  // The boxes that a kernel tests in one step.

using Keys = std::int32_t;  // `lanes` signed integers.
using Mask = unsigned;      // A yes or no for each lane.

// `lanes` boxes, one vector a coordinate.
struct Quad {
    Keys x1, y1, x2, y2;
};

HANTEI_DETAIL_INLINE Keys load(const void* from) {
    Keys keys;
    std::memcpy(&keys, from, sizeof keys);
    return keys;
}
HANTEI_DETAIL_INLINE void store(void* to, Keys keys) { std::memcpy(to, &keys, sizeof keys); }
HANTEI_DETAIL_INLINE Keys splat(std::int32_t key) { return key; }

// Sums and differences wrap round.
HANTEI_DETAIL_INLINE Keys add(Keys a, Keys b) { return Keys(std::uint32_t(a) + std::uint32_t(b)); }
HANTEI_DETAIL_INLINE Keys subtract(Keys a, Keys b) { return Keys(std::uint32_t(a) - std::uint32_t(b)); }
HANTEI_DETAIL_INLINE Keys bit_and(Keys a, Keys b) { return a & b; }
HANTEI_DETAIL_INLINE Keys minimum(Keys a, Keys b) { return smaller(a, b); }
HANTEI_DETAIL_INLINE Keys maximum(Keys a, Keys b) { return larger(a, b); }
HANTEI_DETAIL_INLINE Keys shift_right(Keys a, unsigned count) { return Keys(std::uint32_t(a) >> count); }
HANTEI_DETAIL_INLINE Keys shift_left(Keys a, unsigned count) { return Keys(std::uint32_t(a) << count); }

// Between sign and magnitude (a float's bits) and two's complement (its key), either way.
HANTEI_DETAIL_INLINE Keys flip_negatives(Keys a) { return a < 0 ? subtract(lowest<Keys>, a) : a; }

// Takes the lanes for floats' bits, multiplies and truncates. Must be monotone, and the same at every call:
// a product of floats is exact in a double, so even x87 registers cannot make it vary.
HANTEI_DETAIL_INLINE Keys scale_floats(Keys bits, float scale) {
    return static_cast<Keys>(static_cast<double>(bit_cast<float>(bits)) * static_cast<double>(scale));
}

// The bits of `lanes` differences, each rounded to a float.
HANTEI_DETAIL_INLINE Keys round_doubles(const double* values, const double* origins) {
    return bit_cast<Keys>(static_cast<float>(*values - *origins));
}

HANTEI_DETAIL_INLINE Mask at_most(Keys a, Keys b) { return a <= b; }
HANTEI_DETAIL_INLINE Mask and_at_most(Mask mask, Keys a, Keys b) { return mask & Mask{a <= b}; }
HANTEI_DETAIL_INLINE unsigned to_bits(Mask mask) { return mask; }
HANTEI_DETAIL_INLINE unsigned nonzero_bits(Keys a) { return a != 0; }

// The numbers of the set bits, ascending, in the first lanes; and how many there are.
HANTEI_DETAIL_INLINE Keys set_lanes(unsigned /*bits*/) { return 0; }
HANTEI_DETAIL_INLINE unsigned count_set(unsigned bits) { return bits; }

// Writes `lanes` words of 64 bits.
HANTEI_DETAIL_INLINE void store_words(std::uint64_t* to, Keys high, Keys low) {
    *to = std::uint64_t{static_cast<std::uint32_t>(high)} << 32 | static_cast<std::uint32_t>(low);
}

// From `lanes` boxes of four keys each, at `base[index[0]]`, `base[index[1]]` and so on.
template <class Box>
HANTEI_DETAIL_INLINE Quad gather_boxes(const Box* base, const std::uint16_t* index) {
    return bit_cast<Quad>(base[*index]);
}

// From and to `lanes` consecutive boxes.
HANTEI_DETAIL_INLINE Quad load_boxes(const void* from) {
    Quad quad;
    std::memcpy(&quad, from, sizeof quad);
    return quad;
}
HANTEI_DETAIL_INLINE void store_boxes(void* to, const Quad& quad) { std::memcpy(to, &quad, sizeof quad); }

}  // namespace hantei::detail::scalar
