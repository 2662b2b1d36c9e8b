// Sixteen lanes, with AVX-512F alone. scalar.hpp states what each name means.
#pragma once

#include "cpu.hpp"

#ifdef HANTEI_DETAIL_AVX
#include <cstdint>

#include "avx2.hpp"

// Unless avx2.hpp has included all of <immintrin.h>, this adds one more part in the same way.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#if defined(__clang__) && !defined(__IMMINTRIN_H)
#define __IMMINTRIN_H
#include <avx512fintrin.h>
#undef __IMMINTRIN_H
#elif defined(__GNUC__) && !defined(__clang__) && !defined(_IMMINTRIN_H_INCLUDED) && \
    defined(_AVX2INTRIN_H_INCLUDED)
#define _IMMINTRIN_H_INCLUDED
#include <avx512fintrin.h>
#undef _IMMINTRIN_H_INCLUDED
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

HANTEI_DETAIL_BEGIN_AVX512
namespace hantei::detail::avx512 {

inline constexpr Simd simd = Simd::avx512;
inline constexpr unsigned lanes = 16;
inline constexpr unsigned stride = 16;

using Keys = __m512i;
using Mask = __mmask16;

// Some intrinsics are used in their masked form with this mask, which costs nothing. GCC 12 warns inside the
// unmasked ones, and a pragma that silences it is lost in a precompiled header.
inline constexpr Mask all_lanes = 0xffff;

struct BoxLanes {
    Keys x1, y1, x2, y2;
};

HANTEI_DETAIL_INLINE Keys load(const void* from) { return _mm512_loadu_si512(from); }
HANTEI_DETAIL_INLINE void store(void* to, Keys keys) { _mm512_storeu_si512(to, keys); }
HANTEI_DETAIL_INLINE Keys splat(std::int32_t key) { return _mm512_set1_epi32(key); }

HANTEI_DETAIL_INLINE Keys add(Keys a, Keys b) { return _mm512_add_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys subtract(Keys a, Keys b) { return _mm512_sub_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys multiply(Keys a, Keys b) { return _mm512_mullo_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys bit_or(Keys a, Keys b) { return _mm512_or_si512(a, b); }
HANTEI_DETAIL_INLINE Keys bit_and(Keys a, Keys b) { return _mm512_and_si512(a, b); }
HANTEI_DETAIL_INLINE Keys minimum(Keys a, Keys b) { return _mm512_maskz_min_epi32(all_lanes, a, b); }
HANTEI_DETAIL_INLINE Keys maximum(Keys a, Keys b) { return _mm512_maskz_max_epi32(all_lanes, a, b); }
HANTEI_DETAIL_INLINE Keys shift_right(Keys a, unsigned count) {
    return _mm512_maskz_srlv_epi32(all_lanes, a, splat(static_cast<std::int32_t>(count)));
}
HANTEI_DETAIL_INLINE Keys shift_left(Keys a, unsigned count) {
    return _mm512_maskz_sllv_epi32(all_lanes, a, splat(static_cast<std::int32_t>(count)));
}

HANTEI_DETAIL_INLINE Keys flip_negatives(Keys a) {
    const Keys sign_bit = splat(-0x7fffffff - 1);
    return _mm512_mask_sub_epi32(a, _mm512_test_epi32_mask(a, sign_bit), sign_bit, a);
}

HANTEI_DETAIL_INLINE Keys scale_floats(Keys bits, float scale) {
    return _mm512_maskz_cvttps_epi32(all_lanes,
                                     _mm512_mul_ps(_mm512_castsi512_ps(bits), _mm512_set1_ps(scale)));
}

HANTEI_DETAIL_INLINE Mask at_most(Keys a, Keys b) { return _mm512_cmple_epi32_mask(a, b); }
HANTEI_DETAIL_INLINE Mask and_at_most(Mask mask, Keys a, Keys b) {
    return _mm512_mask_cmple_epi32_mask(mask, a, b);
}
HANTEI_DETAIL_INLINE Keys add_if(Mask mask, Keys a, Keys b) { return _mm512_mask_add_epi32(a, mask, a, b); }
HANTEI_DETAIL_INLINE Keys count_greater(Keys count, Keys a, Keys b) {
    return add_if(_mm512_cmpgt_epi32_mask(a, b), count, splat(1));
}

HANTEI_DETAIL_INLINE unsigned to_bits(Mask mask) { return mask; }
HANTEI_DETAIL_INLINE unsigned nonzero_bits(Keys a) { return _mm512_test_epi32_mask(a, a); }

HANTEI_DETAIL_INLINE Keys select(Mask mask, Keys yes, Keys no) {
    return _mm512_mask_blend_epi32(mask, no, yes);
}

HANTEI_DETAIL_INLINE Keys lane_numbers() {
    return _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}

// Moves each lane up, and fills the lowest with zeros.
template <int Distance>
HANTEI_DETAIL_INLINE Keys shift_lanes(Keys a) {
    return _mm512_maskz_permutexvar_epi32(static_cast<Mask>(all_lanes << Distance),
                                          subtract(lane_numbers(), splat(Distance)), a);
}

HANTEI_DETAIL_INLINE Keys running_sums(Keys a) {
    a = add(a, shift_lanes<1>(a));
    a = add(a, shift_lanes<2>(a));
    a = add(a, shift_lanes<4>(a));
    return add(a, shift_lanes<8>(a));
}
HANTEI_DETAIL_INLINE Keys splat_last(Keys a) {
    return _mm512_maskz_permutexvar_epi32(all_lanes, splat(lanes - 1), a);
}

HANTEI_DETAIL_INLINE Keys compress(unsigned bits, Keys a) {
    // Merging, not zeroing: the zeroing form waits for its destination register on some CPUs.
    return _mm512_mask_compress_epi32(a, static_cast<Mask>(bits), a);
}
HANTEI_DETAIL_INLINE unsigned count_set(unsigned bits) { return static_cast<unsigned>(_mm_popcnt_u32(bits)); }

// From four vectors of four boxes each.
HANTEI_DETAIL_INLINE BoxLanes transpose(Keys a, Keys b, Keys c, Keys d) {
    const Keys lows = _mm512_set_epi32(29, 25, 21, 17, 13, 9, 5, 1, 28, 24, 20, 16, 12, 8, 4, 0);
    const Keys highs = _mm512_set_epi32(31, 27, 23, 19, 15, 11, 7, 3, 30, 26, 22, 18, 14, 10, 6, 2);
    const Keys low_ab = _mm512_permutex2var_epi32(a, lows, b),
               high_ab = _mm512_permutex2var_epi32(a, highs, b);
    const Keys low_cd = _mm512_permutex2var_epi32(c, lows, d),
               high_cd = _mm512_permutex2var_epi32(c, highs, d);
    return {_mm512_maskz_shuffle_i32x4(all_lanes, low_ab, low_cd, 0x44),
            _mm512_maskz_shuffle_i32x4(all_lanes, low_ab, low_cd, 0xee),
            _mm512_maskz_shuffle_i32x4(all_lanes, high_ab, high_cd, 0x44),
            _mm512_maskz_shuffle_i32x4(all_lanes, high_ab, high_cd, 0xee)};
}

// Plain loads: the gather instruction is slow wherever the "Downfall" microcode is installed.
template <class Box>
HANTEI_DETAIL_INLINE Keys gather_four(const Box* base, const std::uint32_t* index, std::uint32_t mask) {
    Keys four = _mm512_castsi128_si512(sse2::load(base + (index[0] & mask)));
    four = _mm512_inserti32x4(four, sse2::load(base + (index[1] & mask)), 1);
    four = _mm512_inserti32x4(four, sse2::load(base + (index[2] & mask)), 2);
    return _mm512_inserti32x4(four, sse2::load(base + (index[3] & mask)), 3);
}

template <class Box>
HANTEI_DETAIL_INLINE BoxLanes gather_boxes(const Box* base, const std::uint32_t* index, std::uint32_t mask) {
    return transpose(gather_four(base, index, mask), gather_four(base, index + 4, mask),
                     gather_four(base, index + 8, mask), gather_four(base, index + 12, mask));
}

HANTEI_DETAIL_INLINE BoxLanes load_boxes(const void* from) {
    const auto* four = static_cast<const Keys*>(from);
    return transpose(load(four), load(four + 1), load(four + 2), load(four + 3));
}

HANTEI_DETAIL_INLINE void store_boxes(void* to, const BoxLanes& boxes) {
    const Keys first = _mm512_set_epi32(27, 19, 11, 3, 26, 18, 10, 2, 25, 17, 9, 1, 24, 16, 8, 0);
    const Keys second = _mm512_set_epi32(31, 23, 15, 7, 30, 22, 14, 6, 29, 21, 13, 5, 28, 20, 12, 4);
    const Keys low_ab = _mm512_maskz_shuffle_i32x4(all_lanes, boxes.x1, boxes.y1, 0x44);
    const Keys low_cd = _mm512_maskz_shuffle_i32x4(all_lanes, boxes.x1, boxes.y1, 0xee);
    const Keys high_ab = _mm512_maskz_shuffle_i32x4(all_lanes, boxes.x2, boxes.y2, 0x44);
    const Keys high_cd = _mm512_maskz_shuffle_i32x4(all_lanes, boxes.x2, boxes.y2, 0xee);
    auto* four = static_cast<Keys*>(to);
    store(four, _mm512_permutex2var_epi32(low_ab, first, high_ab));
    store(four + 1, _mm512_permutex2var_epi32(low_ab, second, high_ab));
    store(four + 2, _mm512_permutex2var_epi32(low_cd, first, high_cd));
    store(four + 3, _mm512_permutex2var_epi32(low_cd, second, high_cd));
}

}  // namespace hantei::detail::avx512
HANTEI_DETAIL_END_TARGET
#endif
