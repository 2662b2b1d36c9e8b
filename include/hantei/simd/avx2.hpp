// Eight lanes. scalar.hpp states what each name means.
#pragma once

#include "cpu.hpp"

#ifdef HANTEI_DETAIL_AVX
#include <cstdint>

#include "sse2.hpp"

// <immintrin.h> declares some fifty extensions besides AVX2 and AVX-512F, which takes longer to compile than
// the whole standard library that a game's file uses. So for the compilers that tests/tools/matrix covers,
// this includes only the parts that hantei needs. Those insist on the include guard of <immintrin.h>, so it
// is defined while they are read. A later include of that header then adds the rest.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
// clang-format off
#if defined(__clang__) && __clang_major__ >= 14 && __clang_major__ <= 22 && defined(__linux__) && !defined(__IMMINTRIN_H)
#include <nmmintrin.h>
#define __IMMINTRIN_H
#include <avxintrin.h>
#include <avx2intrin.h>
#undef __IMMINTRIN_H
#elif defined(__GNUC__) && __GNUC__ >= 12 && __GNUC__ <= 16 && !defined(__clang__) && !defined(__INTEL_COMPILER) && \
    !defined(__NVCOMPILER) && !defined(_IMMINTRIN_H_INCLUDED)
#include <nmmintrin.h>
#define _IMMINTRIN_H_INCLUDED
#include <avxintrin.h>
#include <avx2intrin.h>
#undef _IMMINTRIN_H_INCLUDED
#else
#include <immintrin.h>
#endif
// clang-format on
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

HANTEI_DETAIL_BEGIN_AVX2
namespace hantei::detail::avx2 {

inline constexpr Simd simd = Simd::avx2;
inline constexpr unsigned lanes = 8;
inline constexpr unsigned stride = 8;

using Keys = __m256i;
using Mask = __m256i;  // Set where the answer is no, because AVX2 has `>` but no `<=`.

struct BoxLanes {
    Keys x1, y1, x2, y2;
};

HANTEI_DETAIL_INLINE Keys load(const void* from) {
    return _mm256_loadu_si256(static_cast<const Keys*>(from));
}
HANTEI_DETAIL_INLINE void store(void* to, Keys keys) { _mm256_storeu_si256(static_cast<Keys*>(to), keys); }
HANTEI_DETAIL_INLINE Keys splat(std::int32_t key) { return _mm256_set1_epi32(key); }

HANTEI_DETAIL_INLINE Keys add(Keys a, Keys b) { return _mm256_add_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys subtract(Keys a, Keys b) { return _mm256_sub_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys multiply(Keys a, Keys b) { return _mm256_mullo_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys bit_or(Keys a, Keys b) { return _mm256_or_si256(a, b); }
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

HANTEI_DETAIL_INLINE Mask at_most(Keys a, Keys b) { return _mm256_cmpgt_epi32(a, b); }
HANTEI_DETAIL_INLINE Mask and_at_most(Mask mask, Keys a, Keys b) {
    return _mm256_or_si256(mask, at_most(a, b));
}
HANTEI_DETAIL_INLINE Keys add_if(Mask mask, Keys a, Keys b) { return add(a, _mm256_andnot_si256(mask, b)); }
HANTEI_DETAIL_INLINE Keys count_greater(Keys count, Keys a, Keys b) {
    return subtract(count, _mm256_cmpgt_epi32(a, b));
}
HANTEI_DETAIL_INLINE Keys add_floats(Keys a, Keys b) {
    return _mm256_castps_si256(_mm256_add_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)));
}
HANTEI_DETAIL_INLINE Mask and_floats_at_most(Mask mask, Keys a, Keys b) {
    return _mm256_or_si256(mask, _mm256_castps_si256(_mm256_cmp_ps(_mm256_castsi256_ps(a),
                                                                   _mm256_castsi256_ps(b), _CMP_NLE_UQ)));
}

HANTEI_DETAIL_INLINE unsigned to_bits(Mask mask) {
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_castsi256_ps(mask))) ^ 0xffU;
}
HANTEI_DETAIL_INLINE unsigned nonzero_bits(Keys a) { return to_bits(_mm256_cmpeq_epi32(a, splat(0))); }

HANTEI_DETAIL_INLINE Keys select(Mask mask, Keys yes, Keys no) { return _mm256_blendv_epi8(yes, no, mask); }

HANTEI_DETAIL_INLINE Keys lane_numbers() { return _mm256_set_epi32(7, 6, 5, 4, 3, 2, 1, 0); }

HANTEI_DETAIL_INLINE Keys running_sums(Keys a) {
    a = add(a, _mm256_slli_si256(a, 4));
    a = add(a, _mm256_slli_si256(a, 8));
    // Those shifts stay within each half, so the upper one still lacks the sum of the lower.
    const Keys half_sums = _mm256_shuffle_epi32(a, 0xff);
    return add(a, _mm256_permute2x128_si256(half_sums, half_sums, 0x08));
}
HANTEI_DETAIL_INLINE Keys splat_last(Keys a) { return _mm256_permutevar8x32_epi32(a, splat(lanes - 1)); }

HANTEI_DETAIL_INLINE Keys compress(unsigned bits, Keys a) {
    const void* list = lane_lists<std::uint8_t, lanes>.list[bits];
    return _mm256_permutevar8x32_epi32(
        a, _mm256_cvtepu8_epi32(_mm_loadl_epi64(static_cast<const __m128i*>(list))));
}
HANTEI_DETAIL_INLINE unsigned count_set(unsigned bits) { return static_cast<unsigned>(_mm_popcnt_u32(bits)); }

// Transposes each 128-bit half by itself.
HANTEI_DETAIL_INLINE BoxLanes transpose_halves(Keys a, Keys b, Keys c, Keys d) {
    const Keys low_ab = _mm256_unpacklo_epi32(a, b), high_ab = _mm256_unpackhi_epi32(a, b);
    const Keys low_cd = _mm256_unpacklo_epi32(c, d), high_cd = _mm256_unpackhi_epi32(c, d);
    return {_mm256_unpacklo_epi64(low_ab, low_cd), _mm256_unpackhi_epi64(low_ab, low_cd),
            _mm256_unpacklo_epi64(high_ab, high_cd), _mm256_unpackhi_epi64(high_ab, high_cd)};
}

HANTEI_DETAIL_INLINE Keys load_halves(const void* low, const void* high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(sse2::load(low)), sse2::load(high), 1);
}

template <class Box>
HANTEI_DETAIL_INLINE BoxLanes gather_boxes(const Box* base, const std::uint32_t* index, std::uint32_t mask) {
    return transpose_halves(load_halves(base + (index[0] & mask), base + (index[4] & mask)),
                            load_halves(base + (index[1] & mask), base + (index[5] & mask)),
                            load_halves(base + (index[2] & mask), base + (index[6] & mask)),
                            load_halves(base + (index[3] & mask), base + (index[7] & mask)));
}

HANTEI_DETAIL_INLINE BoxLanes load_boxes(const void* from) {
    const auto* box = static_cast<const sse2::Keys*>(from);
    return transpose_halves(load_halves(box, box + 4), load_halves(box + 1, box + 5),
                            load_halves(box + 2, box + 6), load_halves(box + 3, box + 7));
}

HANTEI_DETAIL_INLINE void store_boxes(void* to, const BoxLanes& boxes) {
    const BoxLanes pairs = transpose_halves(boxes.x1, boxes.y1, boxes.x2, boxes.y2);
    auto* two = static_cast<Keys*>(to);
    store(two, _mm256_permute2x128_si256(pairs.x1, pairs.y1, 0x20));
    store(two + 1, _mm256_permute2x128_si256(pairs.x2, pairs.y2, 0x20));
    store(two + 2, _mm256_permute2x128_si256(pairs.x1, pairs.y1, 0x31));
    store(two + 3, _mm256_permute2x128_si256(pairs.x2, pairs.y2, 0x31));
}

}  // namespace hantei::detail::avx2
HANTEI_DETAIL_END_TARGET
#endif
