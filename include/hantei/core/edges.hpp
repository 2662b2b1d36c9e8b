// When two boxes overlap.
#pragma once

#include "aabb.hpp"
#include "number.hpp"

#ifdef HANTEI_DETAIL_X86
#include <emmintrin.h>
#endif

namespace hantei {

/// Whether shapes that only touch are a hit. Between boxes, each rule is exact for every coordinate type.
enum class Edges {
    /// Touching is a hit, so points and lines are boxes too.
    closed,
    /// An `Aabb` lacks its edges at `x2` and `y2`, as in SDL and SFML, also in a variant, a compound or a
    /// tile map. So two of them need an overlap with area, and a point is in one cell of a row. All other
    /// pairs are closed.
    half_open,
    /// Touching is no hit, for any shapes: they must penetrate, so that no tiny move could part them. For
    /// boxes that is `a.x1 < b.x2 && b.x1 < a.x2`, likewise in y, as in raylib and Godot.
    open,
};

namespace detail {

// The hardware's `<` is cheap, and right whenever it says yes; only a no needs the exact order.
template <class T>
inline constexpr bool trusts_hardware_less = is_ieee<T> && !HANTEI_DETAIL_FAST_MATH;

template <class T>
HANTEI_DETAIL_INLINE bool is_valid_box(const Aabb<T>& box) {
    if constexpr (trusts_hardware_less<T>) {
        if (HANTEI_DETAIL_LIKELY(box.x1 < box.x2 && box.y1 < box.y2)) return true;
    }
    return !is_nan(box.x1) && !is_nan(box.y1) && !is_nan(box.x2) && !is_nan(box.y2) &&
           !less(box.x2, box.x1) && !less(box.y2, box.y1);
}

// Whether every lower bound is below every upper bound on its axis, by the hardware's `<`.
template <class T>
HANTEI_DETAIL_INLINE bool share_area(const Aabb<T>& p, const Aabb<T>& q) {
    return p.x1 < q.x2 && q.x1 < p.x2 && p.y1 < q.y2 && q.y1 < p.y2 &&  //
           p.x1 < p.x2 && q.x1 < q.x2 && p.y1 < p.y2 && q.y1 < q.y2;
}

// Marked pure, so that a loop which may call it still keeps its values in registers.
template <class T>
HANTEI_DETAIL_PURE HANTEI_DETAIL_NOINLINE bool boxes_overlap_exactly(const Aabb<T>& p, const Aabb<T>& q,
                                                                     Edges edges) {
    if (!is_valid_box(p) || !is_valid_box(q)) return false;
    if (edges == Edges::closed) {
        return !less(q.x2, p.x1) && !less(p.x2, q.x1) && !less(q.y2, p.y1) && !less(p.y2, q.y1);
    }
    if (!(less(p.x1, q.x2) && less(q.x1, p.x2) && less(p.y1, q.y2) && less(q.y1, p.y2))) return false;
    return edges == Edges::open ||
           (less(p.x1, p.x2) && less(q.x1, q.x2) && less(p.y1, p.y2) && less(q.y1, q.y2));
}

// False if either box is invalid. Laid out for pairs that are expected to overlap.
template <class T>
HANTEI_DETAIL_INLINE bool boxes_overlap(const Aabb<T>& p, const Aabb<T>& q, Edges edges) {
    if constexpr (is_fixed<T>) {
        return boxes_overlap(raw_value(p), raw_value(q), edges);
    } else if constexpr (std::is_integral_v<T>) {
        const T left = larger(p.x1, q.x1), right = smaller(p.x2, q.x2), top = larger(p.y1, q.y1),
                bottom = smaller(p.y2, q.y2);
        if (edges == Edges::closed) return left <= right && top <= bottom;
        if (left < right && top < bottom) return true;
        return edges == Edges::open && left <= right && top <= bottom &&  //
               p.x1 < q.x2 && q.x1 < p.x2 && p.y1 < q.y2 && q.y1 < p.y2;
    } else {
        if constexpr (trusts_hardware_less<T>) {
            if (HANTEI_DETAIL_LIKELY(share_area(p, q))) return true;
        }
        return boxes_overlap_exactly(Aabb<T>(p), Aabb<T>(q), edges);
    }
}

#ifdef HANTEI_DETAIL_X86

// `lows` has the lower bounds of two boxes, and `highs` their upper bounds. It compares them as integers,
// which is exact in every mode of the CPU and the compiler.
HANTEI_DETAIL_INLINE bool bounds_overlap_exactly(__m128 lows, __m128 highs, Edges edges) {
#ifdef __GNUC__
    asm("" : "+x"(lows), "+x"(highs));  // As in bits_of.
#endif
    const auto ordered = [](__m128 floats) {
        const __m128i bits = _mm_castps_si128(floats), sign = _mm_srai_epi32(bits, 31);
        return _mm_sub_epi32(_mm_xor_si128(bits, _mm_srli_epi32(sign, 1)), sign);
    };
    const __m128i low = ordered(lows), high = ordered(highs);
    const __m128i has_nan = _mm_or_si128(_mm_cmplt_epi32(low, _mm_set1_epi32(-infinity_bits<float>)),
                                         _mm_cmpgt_epi32(high, _mm_set1_epi32(infinity_bits<float>)));
    const __m128i own_limit = _mm_sub_epi32(high, _mm_set1_epi32(edges == Edges::half_open));
    const __m128i other_limit =
        _mm_sub_epi32(_mm_shuffle_epi32(high, 0x4e), _mm_set1_epi32(edges != Edges::closed));
    const __m128i apart = _mm_or_si128(_mm_cmpgt_epi32(low, own_limit), _mm_cmpgt_epi32(low, other_limit));
    return _mm_movemask_epi8(_mm_or_si128(has_nan, apart)) == 0;
}

// Every pair that is delivered passes through here, so floats get all eight comparisons in a few
// instructions.
HANTEI_DETAIL_INLINE bool boxes_overlap(const Aabb<float>& p, const Aabb<float>& q, Edges edges) {
    const auto p4 = bit_cast<__m128>(p), q4 = bit_cast<__m128>(q);
    const __m128 lows = _mm_movelh_ps(p4, q4), highs = _mm_movehl_ps(q4, p4);
    if constexpr (trusts_hardware_less<float>) {
        // Each lower bound must be below both upper bounds on its axis. A NaN among those ends up in one of
        // its two lanes.
        const __m128 bounds =
            _mm_min_ps(_mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(highs), 0x4e)), highs);
        // Under any other rule the four bits cannot equal this, which spares a branch on the rule.
        const int closed_hit = 0xf + 0x10 * static_cast<int>(edges);
        const __m128 at_most = _mm_cmple_ps(_mm_add_ps(lows, _mm_set1_ps(denormal_bias)), bounds);
        if (HANTEI_DETAIL_LIKELY(_mm_movemask_ps(at_most) == closed_hit)) return true;
        if (_mm_movemask_ps(_mm_cmplt_ps(lows, bounds)) == 0xf) return true;
    }
    return bounds_overlap_exactly(lows, highs, edges);
}

#if !HANTEI_DETAIL_FAST_MATH
HANTEI_DETAIL_INLINE bool boxes_overlap(const Aabb<double>& p, const Aabb<double>& q, Edges edges) {
    const __m128d p_low = _mm_set_pd(p.y1, p.x1), p_high = _mm_set_pd(p.y2, p.x2);
    const __m128d q_low = _mm_set_pd(q.y1, q.x1), q_high = _mm_set_pd(q.y2, q.x2);
    const __m128d p_below = _mm_and_pd(_mm_cmplt_pd(p_low, p_high), _mm_cmplt_pd(p_low, q_high));
    const __m128d q_below = _mm_and_pd(_mm_cmplt_pd(q_low, p_high), _mm_cmplt_pd(q_low, q_high));
    return HANTEI_DETAIL_LIKELY(_mm_movemask_pd(_mm_and_pd(p_below, q_below)) == 3) ||
           boxes_overlap_exactly(Aabb<double>(p), Aabb<double>(q), edges);
}
#endif

#endif

}  // namespace detail
}  // namespace hantei
