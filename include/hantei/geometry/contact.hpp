// How to part two shapes.
#pragma once

#include <optional>

#include "gap.hpp"
#include "overlaps.hpp"

namespace hantei {

/// Moving the second shape by `normal * depth` leaves the two just touching. The members are of type `T` if
/// that is a floating type, and otherwise `double`.
template <class T>
struct Contact {
    Vec2<detail::Real<T>> normal;  ///< A unit vector from the first shape toward the second.
    detail::Real<T> depth;         ///< 0 when they only touch. Never negative, and always finite.
};

namespace detail {

template <class P, class Q, class T = ShapeCoordinate<P>>
HANTEI_DETAIL_INLINE std::optional<Contact<T>> shape_contact(const P& p, const Q& q);

template <class P, class Q, class T = ShapeCoordinate<P>>
std::optional<Contact<T>> deepest_part_contact(const P& p, const Q& q) {
    std::optional<Contact<T>> deepest;
    const auto keep = [&](const std::optional<Contact<T>>& found) {
        if (found && (!deepest || deepest->depth < found->depth)) deepest = found;
    };
    if constexpr (!is_convex_shape<P>) {
        detail::for_each_part(p, hantei::bounds(q),
                              [&](const auto& part) { keep(detail::shape_contact(part, q)); });
    } else {
        detail::for_each_part(q, hantei::bounds(p),
                              [&](const auto& part) { keep(detail::shape_contact(p, part)); });
    }
    return deepest;
}

template <class P, class Q, class T>
HANTEI_DETAIL_INLINE std::optional<Contact<T>> shape_contact(const P& p, const Q& q) {
    if constexpr (!is_convex_shape<P> || !is_convex_shape<Q>) {
        return detail::deepest_part_contact(p, q);
    } else {
        if (!shapes_overlap(p, q)) return std::nullopt;
        const auto gap = gap_between(p, q);
        return Contact<T>{vec2_cast<Real<T>>(gap.normal), to_length<T>(-gap.width)};
    }
}

}  // namespace detail

/// A `std::optional<Contact<T>>` that has a value exactly when `overlaps(p, q)`. For convex shapes it is the
/// least push that parts them. For a shape of several parts it is the deepest contact of any two parts, so
/// other parts may still overlap after the push.
template <class P, class Q>
[[nodiscard]] HANTEI_DETAIL_INLINE auto contact(const P& p, const Q& q) {
    if constexpr (detail::require_shapes<P, Q>()) return detail::shape_contact(p, q);
}

}  // namespace hantei
