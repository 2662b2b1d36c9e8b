// Bit scans, which C++17 lacks, and sets of bits.
#pragma once

#include "config.hpp"

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

namespace hantei::detail {

// The position of the lowest set bit.
HANTEI_DETAIL_INLINE unsigned lowest_bit(std::uint64_t bits) {
    HANTEI_DETAIL_ASSERT(bits != 0);
#if defined(_MSC_VER) && !defined(__clang__)
    unsigned long position;
    if (_BitScanForward(&position, static_cast<unsigned long>(bits))) return position;
    _BitScanForward(&position, static_cast<unsigned long>(bits >> 32));
    return position + 32;
#else
    return static_cast<unsigned>(__builtin_ctzll(bits));
#endif
}

// How many bits it takes to write `value`.
inline unsigned bit_width(std::uint64_t value) {
#if defined(_MSC_VER) && !defined(__clang__)
    unsigned width = 0;
    for (; value != 0; value >>= 1) ++width;
    return width;
#else
    return value == 0 ? 0 : 64 - static_cast<unsigned>(__builtin_clzll(value));
#endif
}

// A set of bits is an array of words. This is how many words hold the bits below `count`.
HANTEI_DETAIL_INLINE constexpr std::size_t words_for(std::size_t count) { return count / 64 + 1; }

HANTEI_DETAIL_INLINE void set_bit(std::uint64_t* words, std::uint32_t bit) {
    words[bit / 64] |= std::uint64_t{1} << bit % 64;
}

HANTEI_DETAIL_INLINE bool has_bit(const std::uint64_t* words, std::uint32_t bit) {
    return (words[bit / 64] >> bit % 64 & 1) != 0;
}

// A word in which the lowest `count` bits are set.
HANTEI_DETAIL_INLINE std::uint64_t low_bits(std::uint64_t count) {
    HANTEI_DETAIL_ASSERT(count <= 64);
    return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

}  // namespace hantei::detail
