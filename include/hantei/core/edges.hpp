// When two objects meet: their layers allow it, and their boxes overlap.
#pragma once

#include "aabb.hpp"
#include "quad.hpp"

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

// By default an object is in every layer and meets every layer.
struct Layers {
    std::uint64_t layer = ~std::uint64_t{0};
    std::uint64_t mask = ~std::uint64_t{0};

    HANTEI_DETAIL_INLINE bool operator==(const Layers& other) const {
        return layer == other.layer && mask == other.mask;
    }
};

HANTEI_DETAIL_INLINE bool may_meet(const Layers& p, const Layers& q) {
    return (p.mask & q.layer) != 0 && (q.mask & p.layer) != 0;
}

// The hardware's `<` is cheap, and is right whenever it is true. It may be wrongly false between denormals,
// so a false answer is confirmed by the exact order. With fast math, not even a true one rules out a NaN.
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
    if constexpr (std::is_same_v<T, double>) {
        const TwoDoubles p1 = TwoDoubles::of(p.x1, p.y1), p2 = TwoDoubles::of(p.x2, p.y2),
                         q1 = TwoDoubles::of(q.x1, q.y1), q2 = TwoDoubles::of(q.x2, q.y2);
        return (p1.below(p2) & p1.below(q2) & q1.below(p2) & q1.below(q2)) == 3;
    } else {
        return p.x1 < q.x2 && q.x1 < p.x2 && p.y1 < q.y2 && q.y1 < p.y2 &&  //
               p.x1 < p.x2 && q.x1 < q.x2 && p.y1 < p.y2 && q.y1 < q.y2;
    }
}

// The three rules, for coordinates that `<` orders exactly. A box with swapped corners overlaps nothing.
template <class T>
HANTEI_DETAIL_INLINE bool ordered_boxes_overlap(const Aabb<T>& p, const Aabb<T>& q, Edges edges) {
    const Aabb<T> shared{larger(p.x1, q.x1), larger(p.y1, q.y1), smaller(p.x2, q.x2), smaller(p.y2, q.y2)};
    if (edges == Edges::closed) return !(shared.x2 < shared.x1) && !(shared.y2 < shared.y1);
    if (shared.x1 < shared.x2 && shared.y1 < shared.y2) return true;
    // By the open rule a box without area can still lie inside the other.
    return edges == Edges::open && !(shared.x2 < shared.x1) && !(shared.y2 < shared.y1) &&  //
           p.x1 < q.x2 && q.x1 < p.x2 && p.y1 < q.y2 && q.y1 < p.y2;
}

// For floating boxes that the hardware's `<` cannot decide. It is marked pure so that a loop which may call
// it still keeps its values in registers.
template <class T>
HANTEI_DETAIL_PURE HANTEI_DETAIL_NOINLINE bool boxes_overlap_exactly(const Aabb<T>& p, const Aabb<T>& q,
                                                                     Edges edges) {
    if constexpr (is_ieee<T>) {
        const auto ordered = [](const Aabb<T>& box) HANTEI_DETAIL_INLINE_LAMBDA {
            return Aabb<SignedBits<T>>{ordered_bits(box.x1), ordered_bits(box.y1), ordered_bits(box.x2),
                                       ordered_bits(box.y2)};
        };
        return ordered_boxes_overlap(ordered(p), ordered(q), edges) && is_valid_box(p) && is_valid_box(q);
    } else {
        return ordered_boxes_overlap(p, q, edges) && is_valid_box(p) && is_valid_box(q);
    }
}

// False if either box is invalid. It is fastest for pairs that do overlap, as a check's candidates do.
template <class T>
HANTEI_DETAIL_INLINE bool boxes_overlap(const Aabb<T>& p, const Aabb<T>& q, Edges edges) {
    if constexpr (is_fixed<T>) {
        return ordered_boxes_overlap(raw_value(p), raw_value(q), edges);
    } else if constexpr (!std::is_floating_point_v<T>) {
        return ordered_boxes_overlap(p, q, edges);
    } else {
        if constexpr (trusts_hardware_less<T>) {
            if (HANTEI_DETAIL_LIKELY(share_area(p, q))) return true;
        }
        // It gets copies, so that the caller's boxes can stay in registers.
        return boxes_overlap_exactly(Aabb<T>(p), Aabb<T>(q), edges);
    }
}

#ifdef HANTEI_DETAIL_X86

// `boxes_overlap_exactly` in one vector. `lows` has the lower bounds of two boxes, and `highs` their upper
// bounds. They are compared as integers, which is exact in every mode of the CPU and the compiler.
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
        // Each lower bound must be below the lesser of the two upper bounds on its axis. That minimum is
        // taken in both orders, so that a NaN survives in one of the two lanes.
        const __m128 bounds =
            _mm_min_ps(_mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(highs), 0x4e)), highs);
        // All four bits for the closed rule. For the others no mask equals it, which spares a branch.
        const int closed_hit = 0xf + 0x10 * static_cast<int>(edges);
        const __m128 at_most = _mm_cmple_ps(_mm_add_ps(lows, _mm_set1_ps(denormal_bias)), bounds);
        if (HANTEI_DETAIL_LIKELY(_mm_movemask_ps(at_most) == closed_hit)) return true;
        if (_mm_movemask_ps(_mm_cmplt_ps(lows, bounds)) == 0xf) return true;
    }
    return bounds_overlap_exactly(lows, highs, edges);
}

#endif

}  // namespace detail

/// Whether two boxes overlap by the rule `edges`; false if either is invalid. It is exact for every
/// coordinate type, and is the test that a check of boxes applies. `<hantei/shapes.hpp>` adds all other pairs
/// of shapes.
template <class T>
[[nodiscard]] HANTEI_DETAIL_INLINE bool overlaps(const Aabb<T>& p, const Aabb<T>& q,
                                                 Edges edges = Edges::closed) {
    return detail::boxes_overlap(p, q, edges);
}

}  // namespace hantei
