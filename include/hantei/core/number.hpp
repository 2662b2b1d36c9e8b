// Exact order for every coordinate type. Floating values are compared by their bits, because -ffast-math
// removes NaN tests and a CPU in flush-to-zero mode takes denormals for zero.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "config.hpp"

namespace hantei::detail {

template <class T>
inline constexpr bool is_ieee = std::is_floating_point_v<T> &&
                                (sizeof(T) == sizeof(float) || sizeof(T) == sizeof(double));

template <class T>
using SignedBits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;

// Named so that `min` and `max` macros cannot touch them.
template <class T>
inline constexpr T highest = (std::numeric_limits<T>::max)();
template <class T>
inline constexpr T lowest = std::numeric_limits<T>::lowest();

template <class T>
HANTEI_DETAIL_INLINE constexpr T smaller(T a, T b) {
    return b < a ? b : a;
}
template <class T>
HANTEI_DETAIL_INLINE constexpr T larger(T a, T b) {
    return a < b ? b : a;
}

template <class To, class From>
HANTEI_DETAIL_INLINE To bit_cast(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

template <class T>
HANTEI_DETAIL_INLINE SignedBits<T> bits_of(const T& value) {
    auto bits = bit_cast<SignedBits<T>>(value);
#if HANTEI_DETAIL_FAST_MATH && defined(__GNUC__) && !defined(__wasm__)
    asm("" : "+r"(bits));  // Hides that the bits came from a float, which "cannot" be a NaN.
#endif
    return bits;
}

// An integer with the order of a float or a double; both zeros give 0.
template <class T>
HANTEI_DETAIL_INLINE SignedBits<T> ordered_bits(const T& value) {
    const SignedBits<T> bits = bits_of(value);
    const SignedBits<T> sign = bits >> (8 * sizeof(T) - 1);
    return ((bits & highest<SignedBits<T>>)^sign) - sign;
}

template <class T>
inline constexpr SignedBits<T> infinity_bits = SignedBits<T>(sizeof(T) == 4 ? 0x7f800000LL : 0x7ffLL << 52);

template <class T>
HANTEI_DETAIL_INLINE bool is_nan([[maybe_unused]] const T& value) {
    if constexpr (is_ieee<T>) {
        return (bits_of(value) & highest<SignedBits<T>>) > infinity_bits<T>;
    } else if constexpr (std::is_floating_point_v<T>) {
        return is_nan(static_cast<double>(value));
    } else {
        return false;
    }
}

// Exact `a < b` for values that are not NaN.
template <class T>
HANTEI_DETAIL_INLINE bool less(const T& a, const T& b) {
    if constexpr (is_ieee<T>) {
        return ordered_bits(a) < ordered_bits(b);
    } else {
        return static_cast<bool>(a < b);
    }
}

// A CPU may take denormals for zero, so its `a <= b` can be wrong between two of them. `a + denormal_bias <=
// b` cannot be wrongly true, and for any `a` that is not next to zero it is the same test.
inline constexpr float denormal_bias = 0x1p-125F;

// The type of distances, times and normals for coordinates of type T.
template <class T>
using Real = std::conditional_t<std::is_floating_point_v<T>, T, double>;

}  // namespace hantei::detail
