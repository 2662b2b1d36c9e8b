// Whether one shape lies within another.
//
// A convex shape holds a grown hull exactly if it holds the disc at each of that hull's corners. Such a disc
// of radius r lies within a hull grown by R if its centre is within R - r of the hull, or, where r is the
// larger, if it is at least r - R inside each of the hull's sides. This is exact and accurate as
// hull_overlap.hpp is.
#pragma once

#include <cstddef>
#include <type_traits>

#include "overlaps.hpp"

namespace hantei {
namespace detail {

template <class N, class T>
bool hull_holds_disc(const Hull<T>& hull, const N& hull_radius, const Vec2<T>& center, const N& radius) {
    const HullCorners<T, 1> point = hull_corners(center);
    if (radius <= hull_radius) return hulls_overlap(hull, point.view(), hull_radius - radius, false);
    const N least_square = squared(radius - hull_radius);
    bool is_inside = hull.sides >= 3;
    for_each_side<N>(hull, point.view(), [&](const Side<N>& side) {
        const N height = cross(side.along, side.from);
        is_inside &= !side.faces_origin() &&
                     product_at_most(least_square, dot(side.along, side.along), height, height);
    });
    return is_inside;
}

// The second shape is valid, and has no parts.
struct ContainsQuestion : OverlapQuestion {
    static constexpr bool is_symmetric = false;

    template <class Kind, class P, class Q>
    bool operator()(Kind /*kind*/, const P& outer, const Q& inner) const {
        const auto out = form_bounds(outer), in = form_bounds(inner);
        if (!is_valid_convex(out)) return false;
        if constexpr (is_boxlike<P> && is_boxlike<Q>) {
            return !less(in.x1, out.x1) && !less(in.y1, out.y1) && !less(out.x2, in.x2) &&
                   !less(out.y2, in.y2);
        } else {
            const auto& hull = hull_corners(outer);
            const auto& held = hull_corners(inner);
            return with_exact_type(outer, inner, box_around(out, in), [&](auto zero) {
                using N = decltype(zero);
                for (std::size_t k = 0; k < larger<std::size_t>(held.sides, 1); ++k) {
                    if (!hull_holds_disc(hull.view(), static_cast<N>(radius_of(outer)), held.corners[k],
                                         static_cast<N>(radius_of(inner))))
                        return false;
                }
                return true;
            });
        }
    }
};

// `inner` is valid.
template <class P, class Q>
bool shape_contains(const P& outer, const Q& inner) {
    if constexpr (has_form<Q>) {
        return detail::dispatch(ContainsQuestion{}, outer, inner);
    } else {
        bool holds_all = true;
        detail::for_each_part(
            inner, [&] { return hantei::bounds(inner); },
            [&](const auto& part) {
                return holds_all = !hantei::is_valid(part) || detail::shape_contains(outer, part);
            });
        return holds_all;
    }
}

}  // namespace detail

/// Whether every point of `inner` is a point of `outer`, so they may touch; false if either is invalid. Exact
/// for integer coordinates. If `outer` has several parts, each convex part of `inner` must lie within one of
/// them.
template <class P, class Q>
[[nodiscard]] bool contains([[maybe_unused]] const P& outer, [[maybe_unused]] const Q& inner) {
    if constexpr (detail::require_shape_arguments<P, Q>()) {
        const auto& held = detail::as_shape(inner);
        return hantei::is_valid(held) && detail::shape_contains(detail::as_shape(outer), held);
    } else {
        return false;
    }
}

}  // namespace hantei
