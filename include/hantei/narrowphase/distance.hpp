// How far apart two shapes are.
#pragma once

#include <cmath>

#include "minkowski.hpp"
#include "overlaps.hpp"

namespace hantei {
namespace detail {

// What the tests of how near two shapes are have in common.
template <class T>
struct NearnessTest {
    using F = Precise<T>;
    static constexpr bool is_symmetric = true;

    static Aabb<Raw<T>> region_of(const Aabb<Raw<T>>& /*other*/, Role /*role*/) {
        return everywhere<Raw<T>>();
    }

    // The bounds of a round shape are rounded, and so is a distance.
    HANTEI_DETAIL_RELEASE_INLINE static F lower_bound(const Aabb<F>& p, const Aabb<F>& q) {
        const Vec2<F> way = way_between(p, q);
        const F length = std::sqrt(dot(way, way)), place = smaller(furthest_in(p), furthest_in(q));
        return length - times<F>(length + place, bounds_margin<T>);
    }
};

template <class T>
struct DistanceQuestion : NearnessTest<T> {
    using Answer = Real<T>;

    HANTEI_DETAIL_INLINE static Answer nothing() { return highest<Answer>; }
    HANTEI_DETAIL_INLINE static bool is_better(Answer found, Answer best) { return found < best; }
    HANTEI_DETAIL_INLINE static bool is_final(Answer found) { return found == 0; }
    HANTEI_DETAIL_INLINE static Answer reversed(Answer found) { return found; }
    static Precise<T> limit(Answer best) { return smaller<Precise<T>>(best, no_limit<Precise<T>>); }

    template <class P, class Q>
    HANTEI_DETAIL_RELEASE_INLINE Answer operator()(const P& p, const Q& q) const {
        if (!is_valid_convex(p) || !is_valid_convex(q)) return nothing();
        if constexpr (are_boxlike<P, Q>) {
            const auto way = way_between(finite_box(p), finite_box(q));
            return to_length<T>(std::sqrt(dot(way, way)));
        } else {
            return OverlapQuestion{{}, Edges::closed}(p, q) ? 0 : to_length<T>(separation_of(p, q).width);
        }
    }
};

template <class P, class Q, class T = ShapeCoordinate<P>>
HANTEI_DETAIL_INLINE Real<T> shape_distance(const P& p, const Q& q) {
    return detail::dispatch(DistanceQuestion<T>{}, p, q);
}

}  // namespace detail

/// The least distance between two shapes: 0 when they overlap, and the largest finite value if either is
/// invalid. Its type is `T` if that is a floating type, and otherwise `double`.
template <class P, class Q>
[[nodiscard]] HANTEI_DETAIL_INLINE auto distance(const P& p, const Q& q) {
    if constexpr (detail::require_shape_arguments<P, Q>())
        return detail::shape_distance(detail::as_shape(p), detail::as_shape(q));
}

}  // namespace hantei
