// Floating arithmetic that gives the same bits everywhere.
//
// IEEE 754 fixes the results of +, -, *, / and the square root. Two things still differ between builds: a
// compiler may fuse a product with the sum that follows it, which saves a rounding, and each C library has
// its own sine, cosine and even `round`. So every product that an answer depends on goes through `times`, and
// those functions are written out, here and in shapes/arithmetic.hpp.
#pragma once

#include "number.hpp"

// <cmath> would take longer to compile than all the rest of <hantei/types.hpp>.
#ifndef __GNUC__
#include <cmath>
#endif

// The `asm` constraint for a float or a vector of them. WebAssembly, the x87 unit and MSVC 2022 need none,
// since they do not fuse by themselves.
#if !defined(__GNUC__) || defined(__wasm__) || (defined(__i386__) && !defined(__SSE2_MATH__))
#elif defined(__SSE2_MATH__)
#define HANTEI_DETAIL_FLOAT_PLACE "+x"
#elif defined(__aarch64__)
#define HANTEI_DETAIL_FLOAT_PLACE "+w"
#else
#define HANTEI_DETAIL_FLOAT_PLACE "+m"
#endif

namespace hantei::detail {

// The floating type of intermediate results.
template <class T>
using Precise = std::conditional_t<std::is_same_v<T, long double>, long double, double>;

// Returns the value at no cost, but hides from the compiler that it is a product. GCC has no pragma that
// would do this for an inlined function, and a flag would be the user's to set.
template <class V>
HANTEI_DETAIL_INLINE V unfused(V product) {
#ifdef HANTEI_DETAIL_FLOAT_PLACE
    if constexpr (!std::is_same_v<V, long double>) asm("" : HANTEI_DETAIL_FLOAT_PLACE(product));
#endif
    return product;
}

// `a * b`, rounded before anything is added to it.
template <class N>
HANTEI_DETAIL_INLINE constexpr N times(const N& a, const N& b) {
#ifdef HANTEI_DETAIL_FLOAT_PLACE
    if constexpr (is_ieee<N>) {
        if (!__builtin_is_constant_evaluated()) return unfused(a * b);
    }
#endif
    return static_cast<N>(a * b);
}

// A conversion that keeps its rounding. GCC 12's vectoriser drops that of two doubles which become floats and
// then doubles again.
template <class To, class From>
HANTEI_DETAIL_INLINE To converted(const From& value) {
    if constexpr (std::is_same_v<To, float> && std::is_same_v<From, double>) {
        return unfused(static_cast<float>(value));
    } else {
        return static_cast<To>(value);
    }
}

template <class N>
HANTEI_DETAIL_INLINE N squared(const N& value) {
    return times(value, value);
}

// F is a double or a long double.
template <class F>
HANTEI_DETAIL_INLINE F square_root(F value) {
#ifdef __GNUC__
    if constexpr (std::is_same_v<F, double>) {
        return __builtin_sqrt(value);
    } else {
        return __builtin_sqrtl(value);
    }
#else
    return std::sqrt(value);
#endif
}

// Rounds to the nearest whole number, and a half upward. It saturates, and gives 0 for a NaN or a negative.
constexpr std::uint64_t rounded_size(double size) {
    if (!(size > 0)) return 0;
    if (size >= 0x1p64) return highest<std::uint64_t>;
    const auto whole = static_cast<std::uint64_t>(size);
    return whole + (size - static_cast<double>(whole) >= 0.5 ? 1 : 0);
}

// `value + step`. For integers the step is rounded to the nearest, a half away from zero, and the sum
// saturates.
template <class T>
HANTEI_DETAIL_INLINE constexpr T stepped(const T& value, Real<T> step) {
    if constexpr (std::is_floating_point_v<T>) {
        return value + step;
    } else if constexpr (is_fixed<T>) {
        return from_raw<T>(stepped(raw_value(value), step));
    } else {
        const auto start = static_cast<std::uint64_t>(+value);
        if (step < 0)
            return static_cast<T>(
                start - smaller(rounded_size(-step), start - static_cast<std::uint64_t>(+lowest<T>)));
        return static_cast<T>(start +
                              smaller(rounded_size(step), static_cast<std::uint64_t>(+highest<T>) - start));
    }
}

}  // namespace hantei::detail
