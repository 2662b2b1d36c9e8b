// Coordinate types: which there are, and an exact order for each. Floating values are compared by their bits,
// because -ffast-math removes NaN tests and a CPU in flush-to-zero mode takes denormals for zero.
#pragma once

#include <cstring>
#include <limits>

#include "meta.hpp"

namespace hantei {

/// Specialise this for a fixed-point type, which then works in every shape, check and query, exactly as its
/// raw integers would. The type also needs a default constructor, comparisons, `+` and `-`.
///
///     static std::int32_t raw(Fix);        // Keeps the order, and is 0 for zero.
///     static Fix from_raw(std::int32_t);
///
/// Motions may be of that type too. Depths, distances, points of contact and motions of other types are in
/// raw units.
template <class T, class Enable = void>
struct NumberTraits {};

namespace detail {

template <class T>
using TraitsRaw = decltype(NumberTraits<T>::raw(std::declval<const T&>()));

template <class T>
inline constexpr bool is_fixed = compiles<TraitsRaw, T>;

// Whether geometry can compute with a T, and whether it then does so in integers.
template <class T>
inline constexpr bool is_number = std::is_arithmetic_v<T> || is_fixed<T>;
template <class T>
inline constexpr bool is_whole = std::is_integral_v<T> || is_fixed<T>;

// The type that a T is computed with.
template <class T>
using Raw = std::conditional_t<is_fixed<T>, std::int32_t, T>;

template <class T>
HANTEI_DETAIL_INLINE constexpr Raw<T> raw_value(const T& value) {
    if constexpr (is_fixed<T>) {
        return NumberTraits<T>::raw(value);
    } else {
        return value;
    }
}

template <class T>
HANTEI_DETAIL_INLINE constexpr T from_raw(const Raw<T>& value) {
    if constexpr (is_fixed<T>) {
        return NumberTraits<T>::from_raw(value);
    } else {
        return value;
    }
}

// Returns true for a type that geometry can use. Any other gets one readable compile error.
template <class T>
constexpr bool require_number() {
    static_assert(is_number<T>,
                  "hantei: a number type of your own serves only to overlap boxes and points; for other "
                  "shapes, contacts, times and distances, specialise hantei::NumberTraits for it");
    return is_number<T>;
}

template <class T>
inline constexpr bool is_ieee = std::is_same_v<T, float> || std::is_same_v<T, double>;

template <class T>
using SignedBits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;

// Named so that `min` and `max` macros cannot touch them.
template <class T>
inline constexpr T highest = (std::numeric_limits<T>::max)();
template <class T>
inline constexpr T lowest = std::numeric_limits<T>::lowest();
template <class F>
inline constexpr F least_normal = (std::numeric_limits<F>::min)();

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
HANTEI_DETAIL_INLINE bool is_nan(const T& value) {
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

// A CPU may take denormals for zero, so its `a <= b` can be wrongly true between two of them. The test
// `a + denormal_bias <= b` cannot, and unless `a` is next to zero it gives the same answer as `a <= b`.
inline constexpr float denormal_bias = 0x1p-125F;

// The type of distances, times and normals for coordinates of type T.
template <class T>
using Real = std::conditional_t<std::is_floating_point_v<T>, T, double>;

}  // namespace detail
}  // namespace hantei
