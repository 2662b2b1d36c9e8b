// The numbers that geometry computes in. Every routine works on differences of the coordinates it is given,
// so accuracy depends on the size of a pair of shapes and not on where they are.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "../core/aabb.hpp"
#include "../core/lockstep.hpp"
#include "../core/number.hpp"
#include "../core/quad.hpp"
#include "plain.hpp"

namespace hantei::detail {

// A signed two's complement integer that is wider than the hardware's. Its users choose a width at which
// nothing overflows.
template <std::size_t Bits>
class WideInt {
public:
    WideInt() = default;

    template <class Integer>
    explicit WideInt(Integer value) {
        using Extended = std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>;
        const auto bits = static_cast<std::uint64_t>(static_cast<Extended>(value));
        const bool negative = std::is_signed_v<Integer> && (bits >> 63) != 0;
        limbs_[0] = static_cast<std::uint32_t>(bits);
        limbs_[1] = static_cast<std::uint32_t>(bits >> 32);
        for (std::size_t i = 2; i < size; ++i) limbs_[i] = negative ? ~std::uint32_t{0} : 0;
    }

    friend WideInt operator+(const WideInt& a, const WideInt& b) { return add(a, b, 0); }
    friend WideInt operator-(const WideInt& a, const WideInt& b) { return add(a, b, ~std::uint32_t{0}); }

    friend WideInt operator*(const WideInt& a, const WideInt& b) {
        WideInt product;
        for (std::size_t i = 0; i < size; ++i) {
            std::uint64_t carry = 0;
            for (std::size_t j = 0; i + j < size; ++j) {
                carry += std::uint64_t{a.limbs_[i]} * b.limbs_[j] + product.limbs_[i + j];
                product.limbs_[i + j] = static_cast<std::uint32_t>(carry);
                carry >>= 32;
            }
        }
        return product;
    }

    friend bool operator<(const WideInt& a, const WideInt& b) { return (a - b).limbs_[size - 1] >> 31 != 0; }
    friend bool operator<=(const WideInt& a, const WideInt& b) { return !(b < a); }

private:
    static constexpr std::size_t size = Bits / 32;

    // With all bits of `flip` set this is a + ~b + 1, which is a - b.
    static WideInt add(const WideInt& a, const WideInt& b, std::uint32_t flip) {
        WideInt sum;
        std::uint64_t carry = flip & 1;
        for (std::size_t i = 0; i < size; ++i) {
            carry += std::uint64_t{a.limbs_[i]} + (b.limbs_[i] ^ flip);
            sum.limbs_[i] = static_cast<std::uint32_t>(carry);
            carry >>= 32;
        }
        return sum;
    }

    std::uint32_t limbs_[size] = {};
};

template <class F>
inline constexpr F epsilon = std::numeric_limits<F>::epsilon();

// Holds a sum of products of four differences of 64-bit integers.
using HugeInt = WideInt<288>;

// While differences stay below this, a sum of products of two fits an int64_t.
inline constexpr double int64_span = 0x1p30;

// The largest floating coordinate for which a product of four differences is finite in Precise<T>.
template <class T>
inline constexpr T coordinate_limit = static_cast<T>(std::is_same_v<T, float> ? double{highest<float>}
                                                                              : 1e60);

// False for a NaN, and beyond the limit.
template <class T>
HANTEI_DETAIL_INLINE bool in_range([[maybe_unused]] const T& value) {
    if constexpr (is_ieee<T> && HANTEI_DETAIL_FAST_MATH) {
        return (bits_of(value) & highest<SignedBits<T>>) <= bit_cast<SignedBits<T>>(coordinate_limit<T>);
    } else if constexpr (std::is_floating_point_v<T>) {
        return !(HANTEI_DETAIL_FAST_MATH && is_nan(value)) && std::abs(value) <= coordinate_limit<T>;
    } else {
        return true;
    }
}

template <class T>
HANTEI_DETAIL_INLINE bool in_range(const Vec2<T>& point) {
    return in_range(point.x) && in_range(point.y);
}

template <class T>
HANTEI_DETAIL_INLINE bool in_range(const Aabb<T>& box) {
    return in_range(box.x1) && in_range(box.y1) && in_range(box.x2) && in_range(box.y2);
}

// False for a NaN, and below zero.
template <class T>
HANTEI_DETAIL_INLINE bool is_length(const T& value) {
    if constexpr (is_fixed<T>) {
        return raw_value(value) >= 0;
    } else if constexpr (HANTEI_DETAIL_FAST_MATH) {
        return !is_nan(value) && !less(value, T{});
    } else {
        return T{} <= value;
    }
}

// Brings an infinite bound or radius into range, where arithmetic on it gives no NaN.
template <class T>
HANTEI_DETAIL_INLINE T limited(const T& value) {
    if constexpr (std::is_floating_point_v<T>) {
        if (!HANTEI_DETAIL_LIKELY(in_range(value)))
            return less(value, T{}) ? -coordinate_limit<T> : coordinate_limit<T>;
    }
    return value;
}

// The nearest raw coordinate that is in range.
template <class T, class F>
HANTEI_DETAIL_RELEASE_INLINE T nearest_coordinate(F value) {
    if constexpr (std::is_floating_point_v<T>) {
        constexpr auto most = static_cast<F>(coordinate_limit<T>);
        return converted<T>(larger(-most, smaller(value, most)));
    } else {
        return nearest_to<T>(value);
    }
}

// `a - b` as an N, rounded once at most. An int64_t must be able to hold the result.
template <class N, class T>
HANTEI_DETAIL_INLINE N difference(const T& a, const T& b) {
    if constexpr (is_fixed<T>) {
        return difference<N>(raw_value(a), raw_value(b));
    } else if constexpr (std::is_integral_v<T> && sizeof(T) > 4 && std::is_arithmetic_v<N>) {
        const auto low = static_cast<std::uint64_t>(smaller(a, b));
        const auto distance = static_cast<N>(static_cast<std::uint64_t>(larger(a, b)) - low);
        return a < b ? -distance : distance;
    } else {
        return static_cast<N>(a) - static_cast<N>(b);
    }
}

template <class N, class T>
HANTEI_DETAIL_INLINE Vec2<N> difference(const Vec2<T>& p, const Vec2<T>& q) {
    return {difference<N>(p.x, q.x), difference<N>(p.y, q.y)};
}

template <class To, class From>
HANTEI_DETAIL_RELEASE_INLINE Vec2<To> vec2_cast(const Vec2<From>& v) {
    return {converted<To>(raw_value(v.x)), converted<To>(raw_value(v.y))};
}

// A vector argument, in the type of the results for coordinates of type T.
template <class T, class V>
HANTEI_DETAIL_INLINE Vec2<Real<T>> real_vector(const V& vector) {
    return detail::vec2_cast<Real<T>>(detail::as_vec2(vector));
}

// GCC would emit a branch if it knew the zero. It turns -0 into +0, which lockstep needs.
template <class F>
HANTEI_DETAIL_INLINE F positive_part(F value) {
    return larger(unfused(F{0}), value);
}

// The same for a loop that has to be vectorised, which the hidden zero would prevent.
HANTEI_DETAIL_INLINE float positive_part_in_loop(float value) {
    return HANTEI_DETAIL_FAST_MATH ? larger(0.0F, value) : (value + std::abs(value)) / 2;
}

// A length as the public type: never negative, and finite so that `normal * depth` is no NaN.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Real<T> to_length(Precise<T> length) {
    return converted<Real<T>>(smaller(positive_part(length), Precise<T>{highest<Real<T>>}));
}

// `a * b <= c * d`, exact for integers.
template <class N>
HANTEI_DETAIL_INLINE bool product_at_most(const N& a, const N& b, const N& c, const N& d) {
    if constexpr (std::is_integral_v<N>) {
        return WideInt<128>{a} * WideInt<128>{b} <= WideInt<128>{c} * WideInt<128>{d};
    } else {
        return a * b <= c * d;
    }
}

// The length of a vector along both axes together, which is at least its true length.
template <class F>
HANTEI_DETAIL_INLINE F taxicab_length(const Vec2<F>& v) {
    return std::abs(v.x) + std::abs(v.y);
}

// A vector as a unit direction and a length.
template <class F>
struct Polar {
    Vec2<F> direction;
    F length;
};

// A vector too short to have a direction gets that of +x.
template <class F>
HANTEI_DETAIL_RELEASE_INLINE Polar<F> to_polar(const Vec2<F>& v) {
    const F square = dot(v, v);
    if (square < least_normal<F>) return {{1, 0}, 0};
    const F length = std::sqrt(square);
    return {v / length, length};
}

// `to_polar(way).direction`, for a side. Most sides follow an axis, and need no root.
template <class F>
HANTEI_DETAIL_RELEASE_INLINE Vec2<F> unit_along(const Vec2<F>& way) {
    if (way.y == 0) return {std::copysign(F{1}, way.x), 0};
    return way.x == 0 ? Vec2<F>{0, std::copysign(F{1}, way.y)} : to_polar(way).direction;
}

// A sine and cosine that are the same on every machine.
//
// An angle is split into quarter turns and a rest of up to an eighth of a turn, for which the Taylor series
// converge quickly. The first term that is left out is below 2e-10 for a float and 1e-19 for a double, so a
// result is within one unit of the last place of 1, and nearly always the nearest value.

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
