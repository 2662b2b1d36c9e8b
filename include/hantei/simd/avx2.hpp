// Eight lanes. scalar.hpp states what each name means.
#pragma once

#include "cpu.hpp"

#ifdef HANTEI_DETAIL_AVX
#include <immintrin.h>

#include <cstdint>

#include "lane_lists.hpp"
#include "sse2.hpp"
#include "target.hpp"

HANTEI_DETAIL_BEGIN_AVX2
namespace hantei::detail::avx2 {

inline constexpr unsigned lanes = 8;
inline constexpr unsigned stride = 8;

using Keys = __m256i;
using Mask = __m256i;  // Set where the answer is no, because AVX2 has `>` but no `<=`.

struct Quad {
    Keys x1, y1, x2, y2;
};

HANTEI_DETAIL_INLINE Keys load(const void* from) {
    return _mm256_loadu_si256(static_cast<const Keys*>(from));
}
HANTEI_DETAIL_INLINE void store(void* to, Keys keys) { _mm256_storeu_si256(static_cast<Keys*>(to), keys); }
HANTEI_DETAIL_INLINE Keys splat(std::int32_t key) { return _mm256_set1_epi32(key); }

HANTEI_DETAIL_INLINE Keys add(Keys a, Keys b) { return _mm256_add_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys subtract(Keys a, Keys b) { return _mm256_sub_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys bit_and(Keys a, Keys b) { return _mm256_and_si256(a, b); }
HANTEI_DETAIL_INLINE Keys minimum(Keys a, Keys b) { return _mm256_min_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys maximum(Keys a, Keys b) { return _mm256_max_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys shift_right(Keys a, unsigned count) {
    return _mm256_srlv_epi32(a, splat(static_cast<std::int32_t>(count)));
}
HANTEI_DETAIL_INLINE Keys shift_left(Keys a, unsigned count) {
    return _mm256_sllv_epi32(a, splat(static_cast<std::int32_t>(count)));
}

HANTEI_DETAIL_INLINE Keys flip_negatives(Keys a) {
    return _mm256_sign_epi32(_mm256_and_si256(a, splat(0x7fffffff)), a);
}

HANTEI_DETAIL_INLINE Keys scale_floats(Keys bits, float scale) {
    return _mm256_cvttps_epi32(_mm256_mul_ps(_mm256_castsi256_ps(bits), _mm256_set1_ps(scale)));
}

HANTEI_DETAIL_INLINE Keys round_doubles(const double* values, const double* origins) {
    const __m128 low = _mm256_cvtpd_ps(_mm256_sub_pd(_mm256_loadu_pd(values), _mm256_loadu_pd(origins)));
    const __m128 high =
        _mm256_cvtpd_ps(_mm256_sub_pd(_mm256_loadu_pd(values + 4), _mm256_loadu_pd(origins + 4)));
    return _mm256_castps_si256(_mm256_insertf128_ps(_mm256_castps128_ps256(low), high, 1));
}

HANTEI_DETAIL_INLINE Mask at_most(Keys a, Keys b) { return _mm256_cmpgt_epi32(a, b); }
HANTEI_DETAIL_INLINE Mask and_at_most(Mask mask, Keys a, Keys b) {
    return _mm256_or_si256(mask, at_most(a, b));
}
HANTEI_DETAIL_INLINE unsigned to_bits(Mask mask) {
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_castsi256_ps(mask))) ^ 0xffU;
}
HANTEI_DETAIL_INLINE unsigned nonzero_bits(Keys a) { return to_bits(_mm256_cmpeq_epi32(a, splat(0))); }

HANTEI_DETAIL_INLINE Keys set_lanes(unsigned bits) {
    const void* list = lane_lists<std::uint8_t, lanes>.list[bits];
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64(static_cast<const __m128i*>(list)));
}
HANTEI_DETAIL_INLINE unsigned count_set(unsigned bits) { return static_cast<unsigned>(_mm_popcnt_u32(bits)); }

HANTEI_DETAIL_INLINE void store_words(std::uint64_t* to, Keys high, Keys low) {
    const Keys even = _mm256_unpacklo_epi32(low, high), odd = _mm256_unpackhi_epi32(low, high);
    store(to, _mm256_permute2x128_si256(even, odd, 0x20));
    store(to + 4, _mm256_permute2x128_si256(even, odd, 0x31));
}

// Transposes each 128-bit half by itself.
HANTEI_DETAIL_INLINE Quad transpose_halves(Keys a, Keys b, Keys c, Keys d) {
    const Keys low_ab = _mm256_unpacklo_epi32(a, b), high_ab = _mm256_unpackhi_epi32(a, b);
    const Keys low_cd = _mm256_unpacklo_epi32(c, d), high_cd = _mm256_unpackhi_epi32(c, d);
    return {_mm256_unpacklo_epi64(low_ab, low_cd), _mm256_unpackhi_epi64(low_ab, low_cd),
            _mm256_unpacklo_epi64(high_ab, high_cd), _mm256_unpackhi_epi64(high_ab, high_cd)};
}

HANTEI_DETAIL_INLINE Keys load_halves(const void* low, const void* high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(sse2::load(low)), sse2::load(high), 1);
}

template <class Box>
HANTEI_DETAIL_INLINE Quad gather_boxes(const Box* base, const std::uint16_t* index) {
    return transpose_halves(
        load_halves(base + index[0], base + index[4]), load_halves(base + index[1], base + index[5]),
        load_halves(base + index[2], base + index[6]), load_halves(base + index[3], base + index[7]));
}

HANTEI_DETAIL_INLINE Quad load_boxes(const void* from) {
    const auto* box = static_cast<const sse2::Keys*>(from);
    return transpose_halves(load_halves(box, box + 4), load_halves(box + 1, box + 5),
                            load_halves(box + 2, box + 6), load_halves(box + 3, box + 7));
}

HANTEI_DETAIL_INLINE void store_boxes(void* to, const Quad& quad) {
    const Quad boxes = transpose_halves(quad.x1, quad.y1, quad.x2, quad.y2);
    auto* two = static_cast<Keys*>(to);
    store(two, _mm256_permute2x128_si256(boxes.x1, boxes.y1, 0x20));
    store(two + 1, _mm256_permute2x128_si256(boxes.x2, boxes.y2, 0x20));
    store(two + 2, _mm256_permute2x128_si256(boxes.x1, boxes.y1, 0x31));
    store(two + 3, _mm256_permute2x128_si256(boxes.x2, boxes.y2, 0x31));
}

}  // namespace hantei::detail::avx2
HANTEI_DETAIL_END_TARGET
#endif
