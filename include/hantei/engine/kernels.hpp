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
#include "index_kernel_table.hpp"
#include "kernel_table.hpp"

// Textual inclusion, because a template cannot take on the target of its vector type.
namespace hantei::detail::scalar {
inline constexpr Simd simd = Simd::scalar;
#include "kernels/all.inl"
}  // namespace hantei::detail::scalar

#ifdef HANTEI_DETAIL_X86
namespace hantei::detail::sse2 {
inline constexpr Simd simd = Simd::sse2;
#include "kernels/all.inl"
}  // namespace hantei::detail::sse2
#endif

#ifdef HANTEI_DETAIL_AVX
HANTEI_DETAIL_BEGIN_AVX2
namespace hantei::detail::avx2 {
inline constexpr Simd simd = Simd::avx2;
#include "kernels/all.inl"
}  // namespace hantei::detail::avx2
HANTEI_DETAIL_END_TARGET

HANTEI_DETAIL_BEGIN_AVX512
namespace hantei::detail::avx512 {
inline constexpr Simd simd = Simd::avx512;
#include "kernels/all.inl"
}  // namespace hantei::detail::avx512
HANTEI_DETAIL_END_TARGET
#endif

#ifdef HANTEI_DETAIL_NEON
namespace hantei::detail::neon {
inline constexpr Simd simd = Simd::neon;
#include "kernels/all.inl"
}  // namespace hantei::detail::neon
#endif

namespace hantei::detail {

// Returns `pick(Tables)` for an instruction set that is supported, taking `Fallback` for any that is not a
// vector one.
template <class Fallback = scalar::Tables, class Pick>
HANTEI_DETAIL_INLINE auto pick_table([[maybe_unused]] Simd simd, Pick pick) {
#ifdef HANTEI_DETAIL_AVX
    if (simd == Simd::avx512) return pick(avx512::Tables{});
    if (simd == Simd::avx2) return pick(avx2::Tables{});
#endif
#ifdef HANTEI_DETAIL_X86
    if (simd == Simd::sse2) return pick(sse2::Tables{});
#endif
#ifdef HANTEI_DETAIL_NEON
    if (simd == Simd::neon) return pick(neon::Tables{});
#endif
    return pick(Fallback{});
}

// Where the best is sure to be a vector path, a program that forces none need not compile the scalar one.
#if defined(HANTEI_DETAIL_X86) && !defined(HANTEI_FORCE_SIMD)
using LeastBest = sse2::Tables;
#elif defined(HANTEI_DETAIL_NEON) && !defined(HANTEI_FORCE_SIMD)
using LeastBest = neon::Tables;
#else
using LeastBest = scalar::Tables;
#endif

HANTEI_DETAIL_INLINE const Kernels& best_kernels() {
    static const Kernels* const best =
        pick_table<LeastBest>(best_simd(), [](auto tables) { return &decltype(tables)::search; });
    return *best;
}

inline const Kernels& kernels_for(Simd simd) {
    if (simd == Simd::best) return best_kernels();
    if (!supported(simd)) {
        fail(
            "hantei: this build or machine cannot run that instruction set; ask hantei::supported() or use "
            "Simd::best");
    }
    return *pick_table(simd, [](auto tables) { return &decltype(tables)::search; });
}

inline const DoubleKernels& double_kernels(const Kernels& kernels) {
    return *pick_table(kernels.simd, [](auto tables) { return &decltype(tables)::doubles; });
}

inline const IndexKernels& index_kernels(const Kernels& kernels) {
    return *pick_table(kernels.simd, [](auto tables) { return &decltype(tables)::index; });
}

}  // namespace hantei::detail
