// What a query requires of its arguments. Each function is true, or else gives one readable error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../check/callbacks.hpp"
#include "../core/result.hpp"
#include "../narrowphase/sweep.hpp"

namespace hantei::detail {

template <class First, class... Rest>
typename First::Coordinate coordinate_of(TypeList<First, Rest...>);

// After the one error for a set that cannot be read, a stand-in keeps the rest quiet.
template <class Set>
auto point_of() {
    if constexpr (require_members<Set>()) {
        return Vec2<decltype(coordinate_of(ReadersOf<Set>{}))>{};
    } else {
        return Vec2<float>{};
    }
}

// What a shape in braces is.
template <class Set>
using PointOf = decltype(point_of<std::remove_reference_t<Set>>());

template <class Reader, class Shape, bool Measures>
constexpr bool require_probe() {
    constexpr bool fits = require_shapes<ShapeOf<Shape>, typename Reader::Hitbox>();
    if constexpr (fits && Measures) return require_number<typename Reader::Coordinate>();
    return fits;
}

// Only a ray's filter may take what is found.
template <class Reader, class Filter, class... Found>
constexpr bool require_query_filter() {
    using Object = typename Reader::Object;
    constexpr bool is_rule = std::is_same_v<Filter, Edges>;
    constexpr bool is_filter =
        std::disjunction_v<std::bool_constant<filters_objects<Filter, Object>>,
                           std::is_invocable_r<bool, Filter&, Object&, const Found&...>>;
    static_assert(
        !is_rule,
        "hantei: an Edges comes before the callback of a query, and after the shape and its motion");
    static_assert(is_rule || is_filter,
                  "hantei: a filter must take an object and give a bool; write [](const T& object) { return "
                  "...; }, with a ray's Impact as a second argument if you need it, or pass "
                  "hantei::in_layers(mask)");
    return is_filter;
}

template <class Reader, class Callback, class... Found>
constexpr bool require_query_callback() {
    using Object = typename Reader::Object;
    constexpr bool is_callable = std::is_invocable_v<Callback&, Object&, const Found&...>;
    static_assert(is_callable,
                  "hantei: the callback cannot take what this query finds; write [](T& object), or [](auto& "
                  "object) for joined sets of several types, with the Impact of a ray or the distance of a "
                  "neighbour as a second argument");
    if constexpr (is_callable)
        return require_callback<Callback, Reader>(TypeList<Object&, const Found&...>{});
    return false;
}

enum class Asks { overlap, cast, distance };

template <Asks Kind, class Shape, class Filter, class Callback, class Reader>
constexpr bool require_query_of() {
    if constexpr (require_probe<Reader, Shape, Kind != Asks::overlap>()) {
        using T = typename Reader::Coordinate;
        constexpr bool has_callback = is_given<Callback>;
        if constexpr (Kind == Asks::cast) {
            if constexpr (has_callback)
                return require_query_filter<Reader, Filter, Impact<T>>() &&
                       require_query_callback<Reader, Callback, Impact<T>>();
            return require_query_filter<Reader, Filter, Impact<T>>();
        } else if constexpr (!has_callback) {
            return require_query_filter<Reader, Filter>();
        } else if constexpr (Kind == Asks::distance) {
            return require_query_filter<Reader, Filter>() &&
                   require_query_callback<Reader, Callback, Real<T>>();
        } else {
            return require_query_filter<Reader, Filter>() && require_query_callback<Reader, Callback>();
        }
    }
    return false;
}

template <Asks Kind, class Shape, class Filter, class Callback, class... Readers>
constexpr bool require_query_of_each(TypeList<Readers...> /*readers*/) {
    return (require_query_of<Kind, Shape, Filter, Callback, Readers>() && ...);
}

template <Asks Kind, class Set, class Shape, class Filter, class Callback = Absent>
constexpr bool require_query() {
    using Plain = std::remove_reference_t<Set>;
    if constexpr (require_members<Plain>())
        return require_query_of_each<Kind, Shape, Filter, Callback>(ReadersOf<Plain>{});
    return false;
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
