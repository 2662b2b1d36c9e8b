// A monotone map from the keys on one axis to small bin numbers.
#pragma once

#include <cstdint>

#include "../core/bits.hpp"
#include "keys.hpp"

namespace hantei::detail {

inline double value_of(Key key, KeyKind kind) {
    if (kind == KeyKind::integers) return key;
    const auto bits = static_cast<std::uint32_t>(key);
    const std::uint32_t magnitude =
        smaller<std::uint32_t>(key < 0 ? 0 - bits : bits, infinity_bits<float> - 1);
    return bit_cast<float>(magnitude | (bits & 0x80000000U));
}

inline Key key_near(double value, KeyKind kind) {
    if (kind == KeyKind::integers)
        return static_cast<Key>(larger<double>(lowest<Key>, smaller<double>(value, highest<Key>)));
    return ordered_bits(
        static_cast<float>(larger<double>(lowest<float>, smaller<double>(value, highest<float>))));
}

// The stretch of an axis that bins are spent on. Keys outside it fall into the end bins.
struct Stretch {
    Axis axis = Axis::x;
    Key low = 0, high = 0;
    bool by_value = false;  // Even steps in the floats' values, not in their keys (about their logarithms).
};

// The bins of a box's two ends.
using Bins = std::uint32_t;
HANTEI_DETAIL_INLINE std::uint32_t low_bin(Bins bins) { return bins & 0xffff; }
HANTEI_DETAIL_INLINE std::uint32_t high_bin(Bins bins) { return bins >> 16; }

struct Ruler : Stretch {
    static constexpr std::uint32_t max_bins = 1 << 15;

    Ruler() = default;

    // Uses between half and all of `most` bins, which is at least 4, unless the stretch has fewer keys.
    HANTEI_DETAIL_NOINLINE Ruler(const Stretch& stretch, std::uint32_t most) : Stretch(stretch) {
        if (by_value && fit_to_values(most)) return;
        by_value = false;
        const std::uint32_t length = static_cast<std::uint32_t>(high) - static_cast<std::uint32_t>(low);
        shift = bit_width(length / most);
        bins = (length >> shift) + 1;
    }

    std::uint32_t bins = 1;
    unsigned shift = 0;
    float scale = 0;

private:
    // Below 2^22 two products are off by a half at most, and truncation adds less than one: the spare bins.
    bool fit_to_values(std::uint32_t most) {
        if (low <= -infinity_bits<float> || high >= infinity_bits<float>) return false;
        const double from = value_of(low, KeyKind::floats);
        const double to = value_of(high, KeyKind::floats);
        if (to - from < 1e-30) return false;
        const double exact_scale = (most - 1.75) / (to - from);
        if (exact_scale < 1e-30 || larger(-from, to) * exact_scale > 0x1p22) return false;
        scale = static_cast<float>(exact_scale);
        bins = most;
        return true;
    }
};

}  // namespace hantei::detail
