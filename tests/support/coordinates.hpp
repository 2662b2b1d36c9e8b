// Strictly increasing maps from a scenario's lattice into each coordinate type. None of them rounds, and
// special values are written as bits, so they hold on every platform and under -ffast-math.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "scenario.hpp"

namespace support {

// A user's number type that offers nothing but order.
struct Fixed {
    std::int32_t raw = 0;

    friend bool operator<(Fixed p, Fixed q) { return p.raw < q.raw; }
};

template <class T>
inline constexpr int reach_of = sizeof(T) == 1   ? 126
                                : sizeof(T) == 2 ? 32766
                                                 : widest_reach;

template <class T>
T integer_at(int k, Spacing spacing) {
    constexpr std::uint64_t half = std::uint64_t{1} << (8 * sizeof(T) - 1);
    constexpr std::uint64_t slack = half - 2 - std::uint64_t{reach_of<T>};
    if (k == -endless) return std::numeric_limits<T>::lowest();
    if (k == endless) return (std::numeric_limits<T>::max)();
    auto bits = static_cast<std::uint64_t>(std::int64_t{k});
    if (spacing == Spacing::far_away) bits += slack;
    if (spacing == Spacing::two_ends) bits += k < 0 ? 0 - slack : slack;
    if (spacing == Spacing::full_range) bits *= (half - 2) / std::uint64_t{reach_of<T>};
    return static_cast<T>(std::is_signed_v<T> ? bits : bits + half);
}

// `is_upper` gives zero a minus sign.
template <class T>
void write_floating(T& out, int k, Spacing spacing, bool is_upper) {
    using Ieee = std::conditional_t<sizeof(T) == 4, float, double>;
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    constexpr Bits infinity = sign - (Bits{1} << (std::numeric_limits<Ieee>::digits - 1));
    constexpr T distant = 3 / (2 * std::numeric_limits<T>::epsilon());  // Its neighbours are 1 apart.

    const auto write_bits = [&](Bits magnitude, bool is_negative) {
        const volatile Bits hidden = is_negative ? magnitude | sign : magnitude;
        const Bits bits = hidden;
        if constexpr (sizeof(T) == sizeof(Bits)) {
            std::memcpy(&out, &bits, sizeof bits);
        } else {
            double narrow = 0;
            std::memcpy(&narrow, &bits, sizeof bits);
            out = narrow;
        }
    };
    if (k == not_a_number) return write_bits(is_upper ? sign - 1 : infinity | infinity >> 1, !is_upper);
    if (k == endless || k == -endless) return write_bits(infinity, k < 0);
    if (spacing == Spacing::far_away || spacing == Spacing::two_ends) {
        out = (spacing == Spacing::two_ends && k < 0 ? -distant : distant) + static_cast<T>(k);
    } else if (spacing == Spacing::plain && k != 0) {
        out = static_cast<T>(k) / 4;
    } else {
        // Small scenes, too, should span many orders of magnitude.
        const auto steps = static_cast<Bits>(k < 0 ? -k : k);
        const Bits wide =
            infinity / 4096 * (steps < 2048 ? steps : 2048) + infinity / 2 / widest_reach * steps;
        write_bits(spacing == Spacing::full_range ? wide : steps, k < 0 || (k == 0 && is_upper));
    }
}

template <class T>
void write_coordinate(T& out, int k, Spacing spacing, [[maybe_unused]] bool is_upper) {
    if constexpr (std::is_floating_point_v<T>) {
        write_floating(out, k, spacing, is_upper);
    } else if constexpr (std::is_integral_v<T>) {
        out = integer_at<T>(k, spacing);
    } else {
        out.raw = integer_at<std::int32_t>(k, spacing);
    }
}

template <class T>
void write_box(hantei::Aabb<T>& out, const Box& box, Spacing spacing) {
    write_coordinate(out.x1, box.x1, spacing, false), write_coordinate(out.y1, box.y1, spacing, false);
    write_coordinate(out.x2, box.x2, spacing, true), write_coordinate(out.y2, box.y2, spacing, true);
}

}  // namespace support
