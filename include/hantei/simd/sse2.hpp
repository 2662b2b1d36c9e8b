// Four lanes, on every x86-64. scalar.hpp states what each name means.
#pragma once

#include "../core/config.hpp"

#ifdef HANTEI_DETAIL_X86
#include <emmintrin.h>

#include <cstdint>

#include "scalar.hpp"

namespace hantei::detail::sse2 {

inline constexpr Simd simd = Simd::sse2;
inline constexpr unsigned lanes = 4;
inline constexpr unsigned stride = 8;

using Keys = __m128i;
using Mask = __m128i;  // Set where the answer is no, because SSE2 has `>` but no `<=`.

struct BoxLanes {
    Keys x1, y1, x2, y2;
};

HANTEI_DETAIL_INLINE Keys load(const void* from) { return _mm_loadu_si128(static_cast<const Keys*>(from)); }
HANTEI_DETAIL_INLINE void store(void* to, Keys keys) { _mm_storeu_si128(static_cast<Keys*>(to), keys); }
HANTEI_DETAIL_INLINE Keys splat(std::int32_t key) { return _mm_set1_epi32(key); }

HANTEI_DETAIL_INLINE Keys select(Mask mask, Keys yes, Keys no) {
    return _mm_or_si128(_mm_and_si128(mask, no), _mm_andnot_si128(mask, yes));
}

HANTEI_DETAIL_INLINE Keys add(Keys a, Keys b) { return _mm_add_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys subtract(Keys a, Keys b) { return _mm_sub_epi32(a, b); }
HANTEI_DETAIL_INLINE Keys multiply(Keys a, Keys b) {
    // SSE2 multiplies only the even lanes, to 64 bits.
    const Keys even = _mm_mul_epu32(a, b);
    const Keys odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
    return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, 0x08), _mm_shuffle_epi32(odd, 0x08));
}
HANTEI_DETAIL_INLINE Keys bit_or(Keys a, Keys b) { return _mm_or_si128(a, b); }
HANTEI_DETAIL_INLINE Keys bit_and(Keys a, Keys b) { return _mm_and_si128(a, b); }
HANTEI_DETAIL_INLINE Keys minimum(Keys a, Keys b) { return select(_mm_cmpgt_epi32(a, b), a, b); }
HANTEI_DETAIL_INLINE Keys maximum(Keys a, Keys b) { return select(_mm_cmpgt_epi32(a, b), b, a); }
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

HANTEI_DETAIL_INLINE Mask at_most(Keys a, Keys b) { return _mm_cmpgt_epi32(a, b); }
HANTEI_DETAIL_INLINE Mask and_at_most(Mask mask, Keys a, Keys b) { return _mm_or_si128(mask, at_most(a, b)); }
HANTEI_DETAIL_INLINE Keys add_if(Mask mask, Keys a, Keys b) { return add(a, _mm_andnot_si128(mask, b)); }
HANTEI_DETAIL_INLINE Keys count_greater(Keys count, Keys a, Keys b) {
    return subtract(count, _mm_cmpgt_epi32(a, b));
}
HANTEI_DETAIL_INLINE Keys add_floats(Keys a, Keys b) {
    return _mm_castps_si128(_mm_add_ps(_mm_castsi128_ps(a), _mm_castsi128_ps(b)));
}
HANTEI_DETAIL_INLINE Mask and_floats_at_most(Mask mask, Keys a, Keys b) {
    return _mm_or_si128(mask, _mm_castps_si128(_mm_cmpnle_ps(_mm_castsi128_ps(a), _mm_castsi128_ps(b))));
}

HANTEI_DETAIL_INLINE unsigned to_bits(Mask mask) {
    return static_cast<unsigned>(_mm_movemask_ps(_mm_castsi128_ps(mask))) ^ 0xfU;
}
HANTEI_DETAIL_INLINE unsigned nonzero_bits(Keys a) { return to_bits(_mm_cmpeq_epi32(a, splat(0))); }

HANTEI_DETAIL_INLINE Keys lane_numbers() { return _mm_set_epi32(3, 2, 1, 0); }

HANTEI_DETAIL_INLINE Keys running_sums(Keys a) {
    a = add(a, _mm_slli_si128(a, 4));
    return add(a, _mm_slli_si128(a, 8));
}
HANTEI_DETAIL_INLINE Keys splat_last(Keys a) { return _mm_shuffle_epi32(a, 0xff); }

// SSE2 has no shuffle by a variable, so lanes move down by one and then by two where a table says so.
struct CompressMoves {
    alignas(16) std::int32_t by_one[1U << lanes][lanes] = {};
    alignas(16) std::int32_t by_two[1U << lanes][lanes] = {};

    constexpr CompressMoves() {
        for (unsigned bits = 0; bits < 1U << lanes; ++bits) {
            for (unsigned lane = 0, kept = 0; lane < lanes; ++lane) {
                if ((bits >> lane & 1) == 0) continue;
                const unsigned distance = lane - kept;
                if (distance & 1) by_one[bits][lane - 1] = -1;
                if (distance & 2) by_two[bits][kept] = -1;
                ++kept;
            }
        }
    }
};
HANTEI_DETAIL_PRIVATE inline constexpr CompressMoves compress_moves;

HANTEI_DETAIL_INLINE Keys compress(unsigned bits, Keys a) {
    a = select(load(compress_moves.by_one[bits]), a, _mm_srli_si128(a, 4));
    return select(load(compress_moves.by_two[bits]), a, _mm_srli_si128(a, 8));
}
HANTEI_DETAIL_INLINE unsigned count_set(unsigned bits) { return lane_lists<std::uint8_t, lanes>.count[bits]; }

HANTEI_DETAIL_INLINE BoxLanes transpose(Keys a, Keys b, Keys c, Keys d) {
    const Keys low_ab = _mm_unpacklo_epi32(a, b), high_ab = _mm_unpackhi_epi32(a, b);
    const Keys low_cd = _mm_unpacklo_epi32(c, d), high_cd = _mm_unpackhi_epi32(c, d);
    return {_mm_unpacklo_epi64(low_ab, low_cd), _mm_unpackhi_epi64(low_ab, low_cd),
            _mm_unpacklo_epi64(high_ab, high_cd), _mm_unpackhi_epi64(high_ab, high_cd)};
}

#include "four_lanes.inl"

}  // namespace hantei::detail::sse2
#endif
