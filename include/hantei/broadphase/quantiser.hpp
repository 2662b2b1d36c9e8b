// From the keys on one axis to the numbers of equal cells.
#pragma once

#include <cstdint>

#include "keys.hpp"

namespace hantei::detail {

// The bits of the float with this key, or the key of the float with these bits.
HANTEI_DETAIL_INLINE Key flip_negative(Key key) { return key < 0 ? lowest<Key> - key : key; }

// The coordinate that a key stands for. An infinity gives the largest finite float.
HANTEI_DETAIL_INLINE double value_of(Key key, KeyKind kind) {
    if (kind == KeyKind::integers) return key;
    constexpr Key largest = infinity_bits<float> - 1;
    return bit_cast<float>(flip_negative(larger(-largest, smaller(key, largest))));
}

// The key of about this coordinate, or of the nearest that is finite.
HANTEI_DETAIL_NOINLINE inline Key key_near(double value, KeyKind kind) {
    if (kind == KeyKind::integers)
        return static_cast<Key>(larger<double>(lowest<Key>, smaller<double>(value, highest<Key>)));
    return ordered_bits(
        static_cast<float>(larger<double>(lowest<float>, smaller<double>(value, highest<float>))));
}

// The largest `e` with 2^e <= `value`, which is not negative. Zero gives a very low one.
HANTEI_DETAIL_INLINE int exponent_of(double value) {
    return static_cast<int>(bits_of(value) >> 52 & 0x7ff) - 1023;
}

HANTEI_DETAIL_INLINE double power_of_two(int exponent) {
    return bit_cast<double>(std::int64_t{exponent + 1023} << 52);
}

// Cells are a power of two wide. That makes the scaling exact, so a key is in the same cell on every thread,
// with every instruction set and in every rounding mode. A larger key is never in an earlier cell.
struct Quantiser {
    // Cells are numbered this far from the origin, so the difference of two numbers cannot overflow.
    static constexpr int range_exponent = 29;

    KeyKind kind = KeyKind::integers;
    Key low = 0, high = 0;  // Keys beyond these are in the first or the last cell.
    float scale = 0;        // Cells in a unit, for floats.
    unsigned shift = 0;     // The same, for integers.
    Key origin = 0;         // Taken off every number.

    // The exponents that a cell's width may have. For floats the lowest keeps all denormals in one cell,
    // whether or not the CPU takes them for zero.
    static int least_exponent(KeyKind kind) { return kind == KeyKind::floats ? -100 : 0; }
    static int most_exponent(KeyKind kind) { return kind == KeyKind::floats ? 126 : 31; }

    static int nearest_exponent(double width, KeyKind kind) {
        constexpr double root_of_two = 1.4142;
        return larger(least_exponent(kind), smaller(exponent_of(width * root_of_two), most_exponent(kind)));
    }

    Quantiser() = default;

    // Cells of width 2^exponent, of which the one with the key `start` is number 0.
    HANTEI_DETAIL_NOINLINE Quantiser(KeyKind of_keys, int exponent, Key start) : kind(of_keys) {
        HANTEI_DETAIL_ASSERT(least_exponent(kind) <= exponent && exponent <= most_exponent(kind));
        if (kind == KeyKind::floats) {
            constexpr int bias = 127, mantissa_bits = 23;
            scale = bit_cast<float>((bias - exponent) << mantissa_bits);
            high = exponent + range_exponent > bias
                       ? infinity_bits<float> - 1
                       : ((bias + exponent + range_exponent) << mantissa_bits) - 1;
            low = -high;
        } else {
            const std::int64_t range = (std::int64_t{1} << (exponent + range_exponent)) - 1;
            shift = static_cast<unsigned>(exponent);
            low = static_cast<Key>(larger<std::int64_t>(lowest<Key>, start - range));
            high = static_cast<Key>(smaller<std::int64_t>(highest<Key>, start + range));
        }
        origin = cell(start);
    }

    // The same, but with all keys beyond these two in their cells, and with the first of them as cell 0.
    Quantiser within(Key first, Key last) const {
        Quantiser narrower = *this;
        narrower.low = smaller(larger(first, low), high);
        narrower.high = smaller(larger(last, low), high);
        narrower.origin = 0;
        narrower.origin = narrower.cell(first);
        return narrower;
    }

    // The kernels' `cells_from_zero` does this for a vector of keys.
    HANTEI_DETAIL_INLINE Key cell(Key key) const {
        const Key clamped = smaller(larger(key, low), high);
        if (kind == KeyKind::floats)
            return static_cast<Key>(bit_cast<float>(flip_negative(clamped)) * scale) - origin;
        return static_cast<Key>((static_cast<std::uint32_t>(clamped) - static_cast<std::uint32_t>(low)) >>
                                shift) -
               origin;
    }
};

}  // namespace hantei::detail
