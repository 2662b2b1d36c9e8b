// SIMDe's AVX-512, and the masked forms that its version 0.7.4 lacks. For tools/emulate_avx512.
#pragma once

#include <simde/x86/avx512.h>

inline simde__m512i simde_mm512_maskz_sllv_epi32(simde__mmask16 mask, simde__m512i values,
                                                 simde__m512i counts) {
    return simde_mm512_maskz_mov_epi32(mask, simde_mm512_sllv_epi32(values, counts));
}

inline simde__m512i simde_mm512_maskz_srlv_epi32(simde__mmask16 mask, simde__m512i values,
                                                 simde__m512i counts) {
    return simde_mm512_maskz_mov_epi32(mask, simde_mm512_srlv_epi32(values, counts));
}

inline simde__m512i simde_mm512_maskz_cvttps_epi32(simde__mmask16 mask, simde__m512 values) {
    const auto half = [&](int k) {
        const simde__m512i bits = simde_mm512_castps_si512(values);
        return simde_mm256_cvttps_epi32(simde_mm256_castsi256_ps(
            k == 0 ? simde_mm512_castsi512_si256(bits) : simde_mm512_extracti64x4_epi64(bits, 1)));
    };
    return simde_mm512_maskz_mov_epi32(
        mask, simde_mm512_inserti64x4(simde_mm512_castsi256_si512(half(0)), half(1), 1));
}

// The predicate must be a constant, so this cannot be a function.
#define simde_mm512_mask_cmp_ps_mask(mask, a, b, predicate) \
    static_cast<simde__mmask16>((mask)&simde_mm512_cmp_ps_mask(a, b, predicate))
