// Fixed-point coordinates.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "config.hpp"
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

// Whether geometry can compute with it, and whether it then does so in integers.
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

// True, or else one readable error.
template <class T>
constexpr bool require_number() {
    static_assert(is_number<T>,
                  "hantei: a number type of your own serves only to overlap boxes and points; for other "
                  "shapes, contacts, times and distances, specialise hantei::NumberTraits for it");
    return is_number<T>;
}

}  // namespace detail
}  // namespace hantei
