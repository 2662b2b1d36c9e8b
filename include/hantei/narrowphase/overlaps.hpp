// Whether two shapes overlap.
#pragma once

#include <type_traits>

#include "../shapes/translate.hpp"
#include "band.hpp"
#include "dispatch.hpp"
#include "estimates.hpp"
#include "hull_overlap.hpp"

namespace hantei {
namespace detail {

// Whether a point is in a valid box without its two far sides, in any type that `<` orders.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE bool is_in_half_open_box(const Vec2<T>& point, const Aabb<T>& box) {
    return bounds_overlap(point, box) && less(point.x, box.x2) && less(point.y, box.y2);
}

// Whether two boxes or points overlap. The half-open rule leaves two points closed.
template <class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE bool boxlikes_overlap(const P& p, const Q& q, Edges edges) {
    if constexpr (is_box<P> != is_box<Q>) {
        if (edges == Edges::half_open) {
            if constexpr (is_box<Q>) return is_in_half_open_box(p, q);
            if constexpr (is_box<P>) return is_in_half_open_box(q, p);
        }
    }
    return bounds_overlap(p, q, !is_box<P> && edges == Edges::half_open ? Edges::closed : edges);
}

// Each shortcut leaves all that is too close to call to the general routine, so only that and the test of two
// boxes need to know the rule.
struct OverlapQuestion : StaticTest {
    using Answer = bool;

    Edges edges;

    HANTEI_DETAIL_INLINE static bool nothing() { return false; }
    HANTEI_DETAIL_INLINE static bool is_better(bool found, bool best) { return found && !best; }
    HANTEI_DETAIL_INLINE static bool is_final(bool found) { return found; }
    HANTEI_DETAIL_INLINE static bool reversed(bool found) { return found; }

    template <class P, class Q>
    HANTEI_DETAIL_RELEASE_INLINE bool operator()(kind::Hulls /*kind*/, const P& p, const Q& q) const {
        return convex_forms_overlap(p, q, edges);
    }

    template <class P, class Q>
    HANTEI_DETAIL_RELEASE_INLINE bool operator()(kind::Boxes /*kind*/, const P& p, const Q& q) const {
        return boxlikes_overlap(p, q, edges);
    }

    // The general routine gets copies, so that the caller's shapes can stay in registers.
    template <class P, class Q>
    HANTEI_DETAIL_RELEASE_INLINE bool operator()(kind::Discs /*kind*/, const P& p, const Q& q) const {
        const auto gap = DiscGap<Real<ShapeCoordinate<P>>>::of(p, q);
        return HANTEI_DETAIL_LIKELY(gap.is_certain) ? gap.excess < 0
                                                    : convex_forms_overlap(P(p), Q(q), edges);
    }

    template <class T>
    HANTEI_DETAIL_RELEASE_INLINE bool operator()(kind::BoxAndDisc /*kind*/, const Aabb<T>& p,
                                                 const Circle<T>& q) const {
        if (HANTEI_DETAIL_UNLIKELY(!is_valid_box(p))) return false;
        const auto gap = DiscGap<Real<T>>::of(nearest_in_box(p, q.center), q);
        return HANTEI_DETAIL_LIKELY(gap.is_certain) ? gap.excess < 0
                                                    : convex_forms_overlap(Aabb<T>(p), Circle<T>(q), edges);
    }

    template <class P, class Q>
    bool operator()(kind::Estimated /*kind*/, const P& p, const Q& q) const {
        const auto guess = estimate(p, q);
        return HANTEI_DETAIL_LIKELY(guess.is_certain()) ? guess.separation.width < 0
                                                        : convex_forms_overlap(p, q, edges);
    }
};

template <class P, class Q>
HANTEI_DETAIL_INLINE bool shapes_overlap(const P& p, const Q& q, Edges edges = Edges::closed) {
    return detail::dispatch(OverlapQuestion{{}, edges}, p, q);
}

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
        return detail::shapes_overlap(shape, other, edges);
    }
};

}  // namespace detail

/// Whether two shapes share a point, or with `Edges::open` penetrate; false if either is invalid. Shapes of
/// several parts overlap if any two parts do. Exact for integer coordinates of any size.
template <class P, class Q>
[[nodiscard]] HANTEI_DETAIL_INLINE bool overlaps(const P& p, const Q& q,
                                                 [[maybe_unused]] Edges edges = Edges::closed) {
    if constexpr (detail::require_shape_arguments<P, Q>()) {
        return detail::shapes_overlap(detail::as_shape(p), detail::as_shape(q), edges);
    } else {
        return false;
    }
}

}  // namespace hantei
