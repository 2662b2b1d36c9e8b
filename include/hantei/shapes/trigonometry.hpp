// A sine and cosine that are the same on every machine.
//
// An angle is split into quarter turns and a rest of up to an eighth of a turn, for which the Taylor series
// converge quickly. The first term that is left out is below 2e-10 for a float and 1e-19 for a double, so a
// result is within one unit of the last place of 1, and nearly always the nearest value.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../core/aabb.hpp"
#include "../core/lockstep.hpp"
#include "../core/quad.hpp"
#include "plain.hpp"

namespace hantei::detail {

// A quarter turn is the sum of these. The first has 33 bits, so its product with a number of them is exact.
inline constexpr double quarter_high = 0x1.921fb544p+0, quarter_low = 0x1.0b4611a626331p-34;
inline constexpr double quarter_turn = quarter_high + quarter_low;

template <int N>
inline constexpr double factorial = N* factorial<N - 1>;
template <>
inline constexpr double factorial<0> = 1;

// The angle, or one that differs by whole turns and is at most 2^20. A remainder is exact in every C library,
// and a rounded turn errs by less than the angle's own last bit.
HANTEI_DETAIL_INLINE double moderate_angle(double angle) {
    return HANTEI_DETAIL_LIKELY(std::abs(angle) <= 0x1p20) ? angle : std::fmod(angle, 4 * quarter_turn);
}

HANTEI_DETAIL_INLINE std::int32_t nearest_quarter(double angle) {
    return static_cast<std::int32_t>(times(angle, 1 / quarter_turn) + std::copysign(0.5, angle));
}

template <class F>
HANTEI_DETAIL_INLINE Vec2<F> turned_by_quarters(F cosine, F sine, std::int32_t quarters) {
    // Chosen by index, since a branch could not be predicted.
    const F round_the_circle[] = {sine, cosine, -sine, -cosine, sine};
    const auto turn = static_cast<std::size_t>(quarters) % 4;
    return {round_the_circle[turn + 1], round_the_circle[turn]};
}

// The cosine and the sine of a finite angle. Both series are summed at once, two terms at a time (Estrin's
// scheme).
HANTEI_DETAIL_RELEASE_INLINE Vec2<float> unit_vector(float given) {
    const double angle = moderate_angle(given);
    const std::int32_t quarters = nearest_quarter(angle);
    const double x = angle - times<double>(quarters, quarter_turn);
    const TwoDoubles square = TwoDoubles::splat(squared(x)), fourth = square * square;
    const auto terms = [&](auto first) HANTEI_DETAIL_INLINE_LAMBDA {
        constexpr int n = decltype(first)::value;
        return TwoDoubles::of(1 / factorial<n>, 1 / factorial<n + 1>) -
               square * TwoDoubles::of(1 / factorial<n + 2>, 1 / factorial<n + 3>);
    };
    const TwoDoubles sums =
        terms(std::integral_constant<int, 0>{}) +
        fourth * (terms(std::integral_constant<int, 4>{}) + fourth * terms(std::integral_constant<int, 8>{}));
    double values[2];
    (sums * TwoDoubles::of(1, x)).store(values);
    return turned_by_quarters(static_cast<float>(values[0]), static_cast<float>(values[1]), quarters);
}

// 1/First! - square/(First + 2)! + square^2/(First + 4)! and so on, up to `Last`, by Horner's rule.
template <int First, int Last>
HANTEI_DETAIL_INLINE double taylor_tail([[maybe_unused]] double square) {
    if constexpr (First < Last) {
        return 1 / factorial<First> - times(square, taylor_tail<First + 2, Last>(square));
    } else {
        return 1 / factorial<First>;
    }
}

// The rest is found in two steps (Cody and Waite), and what rounding takes from it is carried along. The
// small terms are summed first, so that only the last sum's rounding counts.
inline Vec2<double> unit_vector(double given) {
    const double angle = moderate_angle(given);
    const std::int32_t quarters = nearest_quarter(angle);
    const double high = angle - times<double>(quarters, quarter_high),
                 low = times<double>(quarters, quarter_low);
    const double x = high - low, lost = (high - x) - low;
    const double square = squared(x), half = times(square, 0.5), head = 1 - half;
    const double sine = x + (times(lost, head) - times(times(x, square), taylor_tail<3, 17>(square)));
    const double cosine =
        head + (((1 - head) - half) + (times(squared(square), taylor_tail<4, 18>(square)) - times(x, lost)));
    return turned_by_quarters(cosine, sine, quarters);
}

// This type differs between machines anyway.
inline Vec2<long double> unit_vector(long double angle) { return {std::cos(angle), std::sin(angle)}; }

}  // namespace hantei::detail
