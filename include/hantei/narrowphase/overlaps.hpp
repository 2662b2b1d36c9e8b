// Whether two shapes share a point.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "../core/edges.hpp"
#include "band.hpp"
#include "minkowski.hpp"
#include "parts.hpp"

namespace hantei {
namespace detail {

// Given that P - Q spans the origin, only the side of its lower chain that passes the origin can shut it out.
template <class N, class T>
HANTEI_DETAIL_INLINE bool lower_chain_admits_origin(const Hull<T>& p, const Hull<T>& q) {
    for (auto chain = Chain<N, T>::lower(p, q); !chain.done();) {
        const Side<N> side = chain.next();
        if (!chain.before_origin()) return !side.faces_origin();
    }
    return true;
}

// Uses no division and no root, so it is exact when N is. Not inlined, so that a compiler that is free to
// round as it likes still gives every caller the same answer.
template <class N, class T>
HANTEI_DETAIL_NOINLINE bool hulls_overlap(const Hull<T>& p, const Hull<T>& q) {
    if (p.radius == 0 && q.radius == 0) {
        return spans_origin(p, q) && lower_chain_admits_origin<N>(p, q) && lower_chain_admits_origin<N>(q, p);
    }
    const N zero{};
    const N radius = static_cast<N>(p.radius) + static_cast<N>(q.radius);
    const N reach = radius * radius;
    const Vec2<N> first = first_corner<N>(p, q);
    bool inside = spans_origin(p, q);
    bool within_reach = dot(first, first) <= reach;
    for_each_side<N>(p, q, [&](const Side<N>& side) {
        within_reach |= dot(side.to, side.to) <= reach;
        if (!side.faces_origin()) return;
        inside = false;
        if (dot(side.from, side.along) < zero && zero < dot(side.to, side.along)) {
            const N height = cross(side.along, side.from);
            within_reach |= product_at_most(height, height, reach, dot(side.along, side.along));
        }
    });
    return inside || within_reach;
}

// `span` is the box around both.
template <class T>
HANTEI_DETAIL_INLINE bool hulls_overlap(const Hull<T>& p, const Hull<T>& q,
                                        [[maybe_unused]] const Aabb<T>& span) {
    if constexpr (std::is_integral_v<T>) {
        const double size =
            larger(difference<double>(span.x2, span.x1), difference<double>(span.y2, span.y1));
        const bool fits = larger(size, static_cast<double>(larger(p.radius, q.radius))) < int64_span;
        return fits ? hulls_overlap<std::int64_t>(p, q) : hulls_overlap<HugeInt>(p, q);
    } else {
        return hulls_overlap<Precise<T>>(p, q);
    }
}

template <class P, class Q>
HANTEI_DETAIL_INLINE bool bounds_touch(const P& p, const Q& q) {
    return boxes_overlap(hantei::bounds(p), hantei::bounds(q), Edges::closed);
}

// The general test. Asking the bounds first rejects invalid shapes, and lets no rounding disagree with them.
template <class P, class Q>
bool convex_shapes_overlap(const P& p, const Q& q) {
    const auto p_box = hantei::bounds(p);
    const auto q_box = hantei::bounds(q);
    return boxes_overlap(p_box, q_box, Edges::closed) &&
           hulls_overlap(HullOf{p}.get(), HullOf{q}.get(), box_around(p_box, q_box));
}

template <class T>
HANTEI_DETAIL_NOINLINE bool circles_overlap_closely(Circle<T> p, Circle<T> q) {
    return convex_shapes_overlap(p, q);
}

// Leaves to the general test all that is too close to call, which includes a NaN and an overflow.
template <class T>
HANTEI_DETAIL_INLINE bool circles_overlap(const Circle<T>& p, const Circle<T>& q) {
    using F = Real<T>;
    using Limits = std::numeric_limits<F>;
    if constexpr (HANTEI_DETAIL_FAST_MATH || !std::is_same_v<T, float>) {
        if (!in_range(p.center) || !in_range(q.center) || !in_range(p.radius) || !in_range(q.radius)) {
            return circles_overlap_closely(p, q);
        }
    }
    const Vec2<F> offset = difference<F>(q.center, p.center);
    const F radius = static_cast<F>(p.radius) + static_cast<F>(q.radius);
    const F reach = radius * radius;
    const F excess = dot(offset, offset) - reach;
    const F error_bound = reach * (16 * Limits::epsilon()) + (Limits::min)();
    if (HANTEI_DETAIL_LIKELY(std::abs(excess) > error_bound && is_length(smaller(p.radius, q.radius))))
        return excess < 0;
    return circles_overlap_closely(p, q);
}

template <class P, class Q>
inline constexpr bool can_estimate = (has_faces<P> && (has_faces<Q> || is_disc<Q>)) ||
                                     (is_disc<P> && has_faces<Q>);

// By the faces of a polygon. Pairs that a cheaper test rules out come back as certainly apart.
template <class P, class Q>
HANTEI_DETAIL_INLINE Estimate<ShapeCoordinate<P>> estimate_separation(const P& p, const Q& q) {
    constexpr Estimate<ShapeCoordinate<P>> apart{{{1, 0}, 1}, 0};
    if constexpr (is_disc<P>) {
        const auto estimate = estimate_separation(q, p);
        return {estimate.separation.reversed(), estimate.error_bound};
    } else if constexpr (is_disc<Q>) {
        if (!is_valid_convex(q)) return apart;
        return estimate_separation(outline_of(p), PolygonAccess::faces(p), as_circle(q).center,
                                   as_circle(q).radius);
    } else {
        if (!bounds_touch(p, q)) return apart;
        return estimate_separation(outline_of(p), PolygonAccess::faces(p), outline_of(q),
                                   PolygonAccess::faces(q));
    }
}

template <class P, class Q>
bool faces_overlap(const P& p, const Q& q) {
    const auto estimate = estimate_separation(p, q);
    return HANTEI_DETAIL_LIKELY(estimate.certain()) ? estimate.separation.width < 0
                                                    : convex_shapes_overlap(p, q);
}

template <class P, class Q>
HANTEI_DETAIL_INLINE bool shapes_overlap(const P& p, const Q& q);

template <class P, class Q>
bool any_part_overlaps(const P& p, const Q& q) {
    bool hit = false;
    if constexpr (!is_convex_shape<P>) {
        detail::for_each_part(p, hantei::bounds(q),
                              [&](const auto& part) { hit = hit || detail::shapes_overlap(part, q); });
    } else {
        detail::for_each_part(q, hantei::bounds(p),
                              [&](const auto& part) { hit = hit || detail::shapes_overlap(p, part); });
    }
    return hit;
}

template <class P, class Q>
HANTEI_DETAIL_INLINE bool shapes_overlap(const P& p, const Q& q) {
    if constexpr (!is_convex_shape<P> || !is_convex_shape<Q>) {
        return detail::any_part_overlaps(p, q);
    } else if constexpr (is_boxlike<P> && is_boxlike<Q>) {
        return bounds_touch(p, q);
    } else if constexpr (is_disc<P> && is_disc<Q>) {
        return circles_overlap(as_circle(p), as_circle(q));
    } else if constexpr (is_box<P> && is_disc<Q>) {
        return is_valid_box(p) && circles_overlap(as_circle(nearest_in_box(p, q.center)), q);
    } else if constexpr (is_disc<P> && is_box<Q>) {
        return is_valid_box(q) && circles_overlap(p, as_circle(nearest_in_box(q, p.center)));
    } else if constexpr (can_estimate<P, Q>) {
        return faces_overlap(p, q);
    } else {
        return convex_shapes_overlap(p, q);
    }
}

// Makes every shape a hitbox.
template <class S>
struct HitboxKind<S, std::enable_if_t<is_shape<S> && !is_box<S>>> {
    using Coordinate = ShapeCoordinate<S>;

    HANTEI_DETAIL_INLINE static Aabb<Coordinate> bounds(const S& shape) {
        return ShapeTraits<S>::bounds(shape);
    }

    static constexpr bool has_band = detail::has_band<S>;
    static Band band(const S& shape) { return detail::band_of(shape); }

    template <class Other>
    HANTEI_DETAIL_INLINE static bool overlaps(const S& shape, const Other& other) {
        return detail::shapes_overlap(shape, other);
    }
};

}  // namespace detail

/// Whether two shapes share a point; false if either is invalid. Exact for integer coordinates of any size.
/// `edges` counts only when both arguments are of type `Aabb`: other shapes are closed.
template <class P, class Q>
[[nodiscard]] HANTEI_DETAIL_INLINE bool overlaps(const P& p, const Q& q,
                                                 [[maybe_unused]] Edges edges = Edges::closed) {
    if constexpr (!detail::require_shapes<P, Q>()) {
        return false;
    } else if constexpr (detail::is_box<P> && detail::is_box<Q>) {
        return detail::boxes_overlap(p, q, edges);
    } else {
        return detail::shapes_overlap(p, q);
    }
}

}  // namespace hantei
