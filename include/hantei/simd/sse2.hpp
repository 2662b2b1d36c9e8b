// Four lanes, on every x86-64. scalar.hpp states what each name means.
#pragma once

#include "../core/config.hpp"

#ifdef HANTEI_DETAIL_X86
#include <emmintrin.h>

#include <cstdint>

#include "lane_lists.hpp"

namespace hantei::detail::sse2 {

inline constexpr unsigned lanes = 4;
inline constexpr unsigned stride = 8;

using Keys = __m128i;
using Mask = __m128i;  // Set where the answer is no, because SSE2 has `>` but no `<=`.

struct Quad {
    Keys x1, y1, x2, y2;
};

HANTEI_DETAIL_INLINE Keys load(const void* from) { return _mm_loadu_si128(static_cast<const Keys*>(from)); }
HANTEI_DETAIL_INLINE void store(void* to, Keys keys) { _mm_storeu_si128(static_cast<Keys*>(to), keys); }
HANTEI_DETAIL_INLINE Keys splat(std::int32_t key) { return _mm_set1_epi32(key); }

HANTEI_DETAIL_INLINE Keys select(Keys condition, Keys yes, Keys no) {
    return _mm_or_si128(_mm_and_si128(condition, yes), _mm_andnot_si128(condition, no));
}

HANTEI_DETAIL_INLINE Keys add(Keys a, Keys b) { return _mm_add_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys subtract(Keys a, Keys b) { return _mm_sub_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys bit_and(Keys a, Keys b) { return _mm_and_si128(a, b); }
HANTEI_DETAIL_INLINE Keys minimum(Keys a, Keys b) { return select(_mm_cmpgt_epi32(a, b), b, a); }
HANTEI_DETAIL_INLINE Keys maximum(Keys a, Keys b) { return select(_mm_cmpgt_epi32(a, b), a, b); }
HANTEI_DETAIL_INLINE Keys shift_right(Keys a, unsigned count) {
    return _mm_srl_epi32(a, _mm_cvtsi32_si128(static_cast<int>(count)));
}
HANTEI_DETAIL_INLINE Keys shift_left(Keys a, unsigned count) {
    return _mm_sll_epi32(a, _mm_cvtsi32_si128(static_cast<int>(count)));
}

HANTEI_DETAIL_INLINE Keys flip_negatives(Keys a) {
    const Keys sign = _mm_srai_epi32(a, 31);
    return subtract(_mm_xor_si128(a, _mm_srli_epi32(sign, 1)), sign);
}

HANTEI_DETAIL_INLINE Keys scale_floats(Keys bits, float scale) {
    return _mm_cvttps_epi32(_mm_mul_ps(_mm_castsi128_ps(bits), _mm_set1_ps(scale)));
}

HANTEI_DETAIL_INLINE Keys round_doubles(const double* values, const double* origins) {
    const __m128 low = _mm_cvtpd_ps(_mm_sub_pd(_mm_loadu_pd(values), _mm_loadu_pd(origins)));
    const __m128 high = _mm_cvtpd_ps(_mm_sub_pd(_mm_loadu_pd(values + 2), _mm_loadu_pd(origins + 2)));
    return _mm_castps_si128(_mm_movelh_ps(low, high));
}

HANTEI_DETAIL_INLINE Mask at_most(Keys a, Keys b) { return _mm_cmpgt_epi32(a, b); }
HANTEI_DETAIL_INLINE Mask and_at_most(Mask mask, Keys a, Keys b) { return _mm_or_si128(mask, at_most(a, b)); }
HANTEI_DETAIL_INLINE unsigned to_bits(Mask mask) {
    return static_cast<unsigned>(_mm_movemask_ps(_mm_castsi128_ps(mask))) ^ 0xfU;
}
HANTEI_DETAIL_INLINE unsigned nonzero_bits(Keys a) { return to_bits(_mm_cmpeq_epi32(a, splat(0))); }

HANTEI_DETAIL_INLINE Keys set_lanes(unsigned bits) {
    return load(lane_lists<std::int32_t, lanes>.list[bits]);
}
HANTEI_DETAIL_INLINE unsigned count_set(unsigned bits) { return lane_lists<std::int32_t, lanes>.count[bits]; }

HANTEI_DETAIL_INLINE void store_words(std::uint64_t* to, Keys high, Keys low) {
    store(to, _mm_unpacklo_epi32(low, high)), store(to + 2, _mm_unpackhi_epi32(low, high));
}

HANTEI_DETAIL_INLINE Quad transpose(Keys a, Keys b, Keys c, Keys d) {
    const Keys low_ab = _mm_unpacklo_epi32(a, b), high_ab = _mm_unpackhi_epi32(a, b);
    const Keys low_cd = _mm_unpacklo_epi32(c, d), high_cd = _mm_unpackhi_epi32(c, d);
    return {_mm_unpacklo_epi64(low_ab, low_cd), _mm_unpackhi_epi64(low_ab, low_cd),
            _mm_unpacklo_epi64(high_ab, high_cd), _mm_unpackhi_epi64(high_ab, high_cd)};
}

template <class Box>
HANTEI_DETAIL_INLINE Quad gather_boxes(const Box* base, const std::uint16_t* index) {
    return transpose(load(base + index[0]), load(base + index[1]), load(base + index[2]),
                     load(base + index[3]));
}

HANTEI_DETAIL_INLINE Quad load_boxes(const void* from) {
    const auto* box = static_cast<const Keys*>(from);
    return transpose(load(box), load(box + 1), load(box + 2), load(box + 3));
}

HANTEI_DETAIL_INLINE void store_boxes(void* to, const Quad& quad) {
    const Quad boxes = transpose(quad.x1, quad.y1, quad.x2, quad.y2);
    auto* box = static_cast<Keys*>(to);
    store(box, boxes.x1), store(box + 1, boxes.y1), store(box + 2, boxes.x2), store(box + 3, boxes.y2);
}

}  // namespace hantei::detail::sse2
#endif
