// What a query leaves out.
#pragma once

#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>

#include "../check/callbacks.hpp"
#include "../sets/reader.hpp"

namespace hantei {

namespace detail {

struct InLayers {
    std::uint64_t mask;
};

template <class Filter, class Object>
inline constexpr bool filters_objects = std::is_invocable_r_v<bool, Filter&, Object&>;

// Whether it has to see what the test found, such as a ray's Impact.
template <class Filter, class Object>
inline constexpr bool filters_answers =
    is_given<Filter> && !std::is_same_v<Filter, InLayers> && !filters_objects<Filter, Object>;

// Whether the filter lets an element be tested.
template <class Filter, class Accessor, class Element>
HANTEI_DETAIL_INLINE bool admits([[maybe_unused]] Filter& filter, [[maybe_unused]] const Accessor& accessor,
                                 [[maybe_unused]] Element& element) {
    if constexpr (std::is_same_v<Filter, InLayers>) {
        return (accessor.layers(element).layer & filter.mask) != 0;
    } else if constexpr (filters_objects<Filter, typename Accessor::Object>) {
        const bool is_admitted = is_null_callback(filter) || std::invoke(filter, object_of(element));
        accessor.require_unchanged();
        return is_admitted;
    } else {
        return true;
    }
}

// What the probe finds of an element that is admitted, unless the filter rejects that.
template <class Probe, class Filter, class Accessor, class Element>
HANTEI_DETAIL_INLINE auto filtered_test(const Probe& probe, [[maybe_unused]] Filter& filter,
                                        const Accessor& accessor, Element& element) {
    auto found = probe.test(accessor.hitbox(element));
    if constexpr (filters_answers<Filter, typename Accessor::Object>) {
        if (found && !is_null_callback(filter)) {
            const auto answer = Probe::answer(found);
            if (!std::invoke(filter, object_of(element), answer)) found = {};
        }
        accessor.require_unchanged();
    }
    return found;
}

}  // namespace detail

/// A filter for any query, which keeps the objects whose `layer & mask` is not 0. Their own masks do not
/// count. `mask` is an integer or an enum of up to 64 bits. In a set without layers each object is in all of
/// them.
template <class Bits>
[[nodiscard]] auto in_layers(Bits mask) {
    return detail::InLayers{detail::layer_bits(mask)};
}

}  // namespace hantei
