// How to part two shapes.
#pragma once

#include <cmath>
#include <optional>

#include "overlaps.hpp"
#include "separation.hpp"

namespace hantei {

/// Moving the second shape by `normal * depth` leaves the two just touching. The members are of type `T` if
/// that is a floating type, and otherwise `double`.
template <class T>
struct Contact {
    Vec2<detail::Real<T>> normal;  ///< A unit vector from the first shape toward the second.
    detail::Real<T> depth;         ///< 0 when they only touch. Never negative, and always finite.
};

namespace detail {

template <class T, class F>
HANTEI_DETAIL_INLINE Contact<T> to_contact(const Separation<F>& separation) {
    return {vec2_cast<Real<T>>(separation.normal), to_length<T>(-separation.width)};
}

template <class P, class Q, class T = ShapeCoordinate<P>>
HANTEI_DETAIL_NOINLINE std::optional<Contact<T>> convex_contact(const P& p, const Q& q) {
    if (!shapes_overlap(p, q)) return std::nullopt;
    return to_contact<T>(separation_between(p, q));
}

// Stays in the precision of the result, where that is safe.
template <class T>
HANTEI_DETAIL_INLINE std::optional<Contact<T>> circle_contact(const Circle<T>& p, const Circle<T>& q) {
    using F = Real<T>;
    if (!circles_overlap(p, q)) return std::nullopt;
    const Vec2<F> offset = difference<F>(q.center, p.center);
    const F radius = static_cast<F>(p.radius) + static_cast<F>(q.radius);
    const F squared = dot(offset, offset);
    if (HANTEI_DETAIL_LIKELY(squared > F{smallest_quick_size} && radius < F{largest_quick_size})) {
        const F length = std::sqrt(squared);
        return Contact<T>{offset / length, larger(radius, length) - length};
    }
    return to_contact<T>(circle_separation(p, q));
}

template <class P, class Q, class T = ShapeCoordinate<P>>
HANTEI_DETAIL_INLINE std::optional<Contact<T>> face_contact(const P& p, const Q& q) {
    const Estimate<T> estimate = estimate_separation(p, q);
    Separation<T> separation = estimate.separation;
    if (!HANTEI_DETAIL_LIKELY(estimate.certain())) {
        // Unpacked, not returned: joining two optionals sends the common one through memory too.
        const std::optional<Contact<T>> exact = convex_contact(p, q);
        if (!exact) return std::nullopt;
        separation = {exact->normal, -exact->depth};
    }
    if (separation.width > 0) return std::nullopt;
    return Contact<T>{separation.normal, std::abs(separation.width)};
}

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
    } else if constexpr (is_disc<P> && is_disc<Q>) {
        return circle_contact(as_circle(p), as_circle(q));
    } else if constexpr (can_estimate<P, Q>) {
        return face_contact(p, q);
    } else {
        return convex_contact(p, q);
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
