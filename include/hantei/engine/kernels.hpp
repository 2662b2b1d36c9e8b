// Compiles the kernels once for each instruction set, and chooses among them.
#pragma once

#include <cstring>

#include "../core/bits.hpp"
#include "../core/error.hpp"
#include "../simd/avx2.hpp"
#include "../simd/avx512.hpp"
#include "../simd/cpu.hpp"
#include "../simd/neon.hpp"
#include "../simd/scalar.hpp"
#include "../simd/sse2.hpp"
#include "kernel_table.hpp"

// Textual inclusion, because a template cannot take on the target of its vector type.
namespace hantei::detail::scalar {
#include "kernels/all.inl"
}

#ifdef HANTEI_DETAIL_X86
namespace hantei::detail::sse2 {
#include "kernels/all.inl"
}
#endif

#ifdef HANTEI_DETAIL_AVX
HANTEI_DETAIL_BEGIN_AVX2
namespace hantei::detail::avx2 {
#include "kernels/all.inl"
}
HANTEI_DETAIL_END_TARGET

HANTEI_DETAIL_BEGIN_AVX512
namespace hantei::detail::avx512 {
#include "kernels/all.inl"
}
HANTEI_DETAIL_END_TARGET
#endif

#ifdef HANTEI_DETAIL_NEON
namespace hantei::detail::neon {
#include "kernels/all.inl"
}
#endif

namespace hantei::detail {

inline const Kernels& kernels_for(Simd simd) {
    if (!supported(simd)) {
        fail(
            "hantei: this build or machine cannot run that instruction set; ask hantei::supported() or use "
            "Simd::best");
    }
    switch (simd == Simd::best ? best_simd() : simd) {
#ifdef HANTEI_DETAIL_X86
        case Simd::sse2: return sse2::kernels;
#endif
#ifdef HANTEI_DETAIL_AVX
        case Simd::avx2: return avx2::kernels;
        case Simd::avx512: return avx512::kernels;
#endif
#ifdef HANTEI_DETAIL_NEON
        case Simd::neon: return neon::kernels;
#endif
        default: return scalar::kernels;
    }
}

HANTEI_DETAIL_INLINE const Kernels& best_kernels() {
    static const Kernels& best = kernels_for(Simd::best);
    return best;
}

}  // namespace hantei::detail
