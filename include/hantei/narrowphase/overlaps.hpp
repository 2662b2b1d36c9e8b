// Whether two shapes overlap.
#pragma once

#include <type_traits>

#include "../shapes/place.hpp"
#include "dispatch.hpp"
#include "minkowski.hpp"
#include "shortcuts.hpp"
#include "swept_bounds.hpp"

namespace hantei {
namespace detail {

// Whether two boxes or points overlap, in any type that `<` orders. The half-open rule takes its two far
// sides from a box, and leaves two points closed.
template <class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE bool boxlikes_overlap(const P& p, const Q& q, Edges edges) {
    if constexpr (is_box<P> && !is_box<Q>) {
        if (edges == Edges::half_open) return boxlikes_overlap(q, p, edges);
    } else if constexpr (is_box<Q> && !is_box<P>) {
        if (edges == Edges::half_open) return bounds_overlap(p, q) && less(p.x, q.x2) && less(p.y, q.y2);
    }
    return bounds_overlap(p, q, !is_box<P> && edges == Edges::half_open ? Edges::closed : edges);
}

// Each shortcut leaves all that is too close to call to the general routine, so only that and the test of two
// boxes need to know the rule.
struct OverlapQuestion : StaticTest {
    using Answer = bool;

    Edges edges;

    HANTEI_DETAIL_INLINE static bool is_better(bool found, bool best) { return found && !best; }
    HANTEI_DETAIL_INLINE static bool is_final(bool found) { return found; }
    HANTEI_DETAIL_INLINE static bool reversed(bool found) { return found; }

    template <class P, class Q>
    HANTEI_DETAIL_RELEASE_INLINE bool operator()(const P& p, const Q& q) const {
        if constexpr (are_boxlike<P, Q>) {
            return boxlikes_overlap(p, q, edges);
        } else {
            if constexpr (has_estimate<P, Q>) {
                const auto guess = estimate(p, q);
                if (HANTEI_DETAIL_LIKELY(guess.is_certain())) return guess.is_overlap();
            }
            return convex_forms_overlap(Spilled<P>(p), Spilled<Q>(q), edges);
        }
    }
};

// Makes every shape a hitbox.
template <class S>
struct HitboxKind<S, std::enable_if_t<is_shape<S> && !is_box<S>>> {
    using Coordinate = ShapeCoordinate<S>;

    HANTEI_DETAIL_INLINE static Aabb<Coordinate> bounds(const S& shape) {
#ifdef HANTEI_DETAIL_X86
        // Reading circles is much of their check, so an invalid one gets NaN bounds here, which takes no
        // branch.
        if constexpr (std::is_same_v<S, Circle<float>> && shows_bad_values<Coordinate>) {
            const __m128 center = _mm_castpd_ps(_mm_set1_pd(bit_cast<double>(shape.center))),
                         radius = _mm_set1_ps(shape.radius);
            const __m128 is_invalid = _mm_cmpnle_ps(_mm_sub_ps(center, center), radius);
            return bit_cast<Aabb<float>>(_mm_or_ps(
                _mm_add_ps(center, _mm_xor_ps(radius, _mm_setr_ps(-0.0F, -0.0F, 0, 0))), is_invalid));
        }
#endif
        return ShapeTraits<S>::bounds(shape);
    }

    static constexpr bool has_band = detail::has_band<S>;
    static Band band(const S& shape) { return detail::band_of(shape); }

    template <class U>
    HANTEI_DETAIL_INLINE static S translated(const S& shape, const Vec2<U>& offset) {
        return detail::translated_shape(shape, offset);
    }

    template <class Other>
    HANTEI_DETAIL_INLINE static bool overlaps(const S& shape, const Other& other, Edges edges) {
        return detail::dispatch(OverlapQuestion{{}, edges}, shape, other);
    }
};

}  // namespace detail

/// Whether two shapes share a point, or with `Edges::open` penetrate; false if either is invalid. Shapes of
/// several parts overlap if any two parts do. Exact for integer coordinates of any size.
template <class P, class Q>
[[nodiscard]] HANTEI_DETAIL_INLINE bool overlaps(const P& p, const Q& q,
                                                 [[maybe_unused]] Edges edges = Edges::closed) {
    if constexpr (detail::require_shape_arguments<P, Q>()) {
        return detail::dispatch(detail::OverlapQuestion{{}, edges}, detail::as_shape(p), detail::as_shape(q));
    } else {
        return false;
    }
}

}  // namespace hantei
