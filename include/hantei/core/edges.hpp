// When two boxes overlap.
#pragma once

#include "aabb.hpp"
#include "number.hpp"

#ifdef HANTEI_DETAIL_X86
#include <xmmintrin.h>
#endif

namespace hantei {

/// Whether boxes that only touch are a hit. Both rules are exact for every coordinate type.
enum class Edges {
    closed,     ///< Touching is a hit, so points and lines are boxes too.
    half_open,  ///< A hit needs an overlap with area.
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
#ifdef HANTEI_DETAIL_X86
    if constexpr (std::is_same_v<T, float>) {
        const auto p4 = bit_cast<__m128>(p);
        const auto q4 = bit_cast<__m128>(q);
        const __m128 low = _mm_movelh_ps(p4, q4);
        const __m128 own = _mm_cmplt_ps(low, _mm_movehl_ps(q4, p4));
        return _mm_movemask_ps(_mm_and_ps(own, _mm_cmplt_ps(low, _mm_movehl_ps(p4, q4)))) == 0xf;
    }
#endif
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
    return less(p.x1, q.x2) && less(q.x1, p.x2) && less(p.y1, q.y2) && less(q.y1, p.y2) &&  //
           less(p.x1, p.x2) && less(q.x1, q.x2) && less(p.y1, p.y2) && less(q.y1, q.y2);
}

// False if either box is invalid. Laid out for pairs that are expected to overlap.
template <class T>
HANTEI_DETAIL_INLINE bool boxes_overlap(const Aabb<T>& p, const Aabb<T>& q, Edges edges) {
    if constexpr (trusts_hardware_less<T> || std::is_integral_v<T>) {
        if (HANTEI_DETAIL_LIKELY(share_area(p, q))) return true;
    }
    return boxes_overlap_exactly(Aabb<T>(p), Aabb<T>(q), edges);
}

}  // namespace detail
}  // namespace hantei
