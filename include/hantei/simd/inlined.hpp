// The lanes for a loop over a game's own objects. That is a template, so it cannot go into a table of
// kernels, and is compiled for one instruction set: AVX2 on x86, and otherwise the one that every CPU of the
// platform has. Code that uses them stands between HANTEI_DETAIL_BEGIN_INLINED and HANTEI_DETAIL_END_INLINED.
#pragma once

#include "avx2.hpp"
#include "neon.hpp"
#include "scalar.hpp"
#include "sse2.hpp"
#include "wasm.hpp"

#ifdef HANTEI_DETAIL_AVX
#define HANTEI_DETAIL_BEGIN_INLINED HANTEI_DETAIL_BEGIN_AVX2
#define HANTEI_DETAIL_END_INLINED HANTEI_DETAIL_END_TARGET
#else
#define HANTEI_DETAIL_BEGIN_INLINED
#define HANTEI_DETAIL_END_INLINED
#endif

namespace hantei::detail {

#if defined(HANTEI_DETAIL_AVX)
namespace inlined = avx2;
#elif defined(HANTEI_DETAIL_X86)
namespace inlined = sse2;
#elif defined(HANTEI_DETAIL_NEON)
namespace inlined = neon;
#elif defined(HANTEI_DETAIL_WASM)
namespace inlined = wasm;
#else
namespace inlined = scalar;
#endif

// Whether a call that is to use `chosen` may use these.
HANTEI_DETAIL_INLINE bool may_use_inlined(Simd chosen) {
    const Simd simd = chosen == Simd::best ? best_simd() : chosen;
    return simd == inlined::simd || (simd == Simd::avx512 && inlined::simd == Simd::avx2);
}

}  // namespace hantei::detail
