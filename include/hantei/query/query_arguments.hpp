// What a query requires of its arguments. Each function is true, or else gives one readable error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../check/callbacks.hpp"
#include "../check/measurable.hpp"
#include "../core/error.hpp"
#include "../narrowphase/sweep.hpp"
#include "filters.hpp"

namespace hantei::detail {

template <class Set>
using SetCoordinate = typename AccessorOf<std::remove_reference_t<Set>>::Coordinate;

// After the one error for a set that cannot be read, a stand-in keeps the rest quiet.
template <class Set>
auto point_of() {
    if constexpr (require_set<Set>()) {
        return Vec2<SetCoordinate<Set>>{};
    } else {
        return Vec2<float>{};
    }
}

// What a shape in braces is.
template <class Set>
using PointOf = decltype(point_of<std::remove_reference_t<Set>>());

template <bool Measures, class Set, class Shape>
constexpr bool require_query() {
    if constexpr (require_set<Set>()) {
        constexpr bool fits = require_shapes<ShapeOf<Shape>, typename AccessorOf<Set>::Hitbox>();
        if constexpr (fits && Measures) return require_measurable<Set, Set>();
        return fits;
    }
    return false;
}

// Of a query whose callback takes an object, and then a `Found` if there is one.
template <bool Measures, class Set, class Shape, class Callback, template <class> class... Found>
constexpr bool require_answered_query() {
    if constexpr (require_query<Measures, Set, Shape>()) {
        using Object = typename AccessorOf<Set>::Object;
        constexpr bool is_callable =
            std::is_invocable_v<Callback&, Object&, const Found<SetCoordinate<Set>>&...>;
        static_assert(is_callable,
                      "hantei: the callback cannot take what this query finds; write [](T& object), with the "
                      "Impact of a ray or the distance of a neighbour as a second argument");
        if constexpr (is_callable)
            return require_callback<Callback, Object&, const Found<SetCoordinate<Set>>&...>();
    }
    return false;
}

// A filter may also take a `Found`, if there is one.
template <bool Measures, class Set, class Shape, class Filter, template <class> class... Found>
constexpr bool require_filtered_query() {
    if constexpr (require_query<Measures, Set, Shape>()) {
        using Object = typename AccessorOf<Set>::Object;
        constexpr bool is_filter = std::disjunction_v<
            std::bool_constant<!filters_answers<Filter, Object>>,
            std::is_invocable_r<bool, Filter&, Object&, const Found<SetCoordinate<Set>>&...>>;
        static_assert(
            is_filter,
            "hantei: a filter must take an object and give a bool; write [](const T& object) { return "
            "...; }, with a ray's Impact as a second argument if you need it, or pass "
            "hantei::in_layers(mask)");
        return is_filter;
    } else {
        return false;
    }
}

template <class Shape>
inline constexpr auto any_range = highest<Real<CoordinateIn<Shape>>>;

// Keeps an overload without the optional `Edges` or range from taking one for a callback or a filter.
template <class Argument>
using RequireFunction = Require<!is_number<Bare<Argument>> && !std::is_same_v<Bare<Argument>, Edges>>;

template <class Integer>
std::size_t neighbour_count(Integer k) {
    static_assert(std::is_integral_v<Integer>, "hantei: k must be an integer; the range comes after it");
    if constexpr (std::is_signed_v<Integer>) {
        if (k < 0) fail("hantei: k_nearest was given a negative k; pass the number of objects wanted");
    }
    return static_cast<std::size_t>(smaller<std::uint64_t>(static_cast<std::uint64_t>(k), max_set_size));
}

}  // namespace hantei::detail
