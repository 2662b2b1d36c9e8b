// Compiles the file named by HANTEI_DETAIL_KERNELS once for each instruction set, inside that set's namespace
// and with its instructions allowed. A template cannot do this, because it cannot take on the target of its
// vector type. For the same reason kernels use no lambdas.

#include "../simd/avx512.hpp"
#include "../simd/neon.hpp"
#include "../simd/scalar.hpp"
#include "../simd/sse2.hpp"
#include "../simd/wasm.hpp"

// Picks the `table` that those kernels define for `simd`, among the vector instruction sets of this build.
#if defined(HANTEI_DETAIL_AVX)
#define HANTEI_DETAIL_VECTOR_TABLE(simd, table) \
    ((simd) == Simd::avx512 ? avx512::table : (simd) == Simd::avx2 ? avx2::table : sse2::table)
#elif defined(HANTEI_DETAIL_X86)
#define HANTEI_DETAIL_VECTOR_TABLE(simd, table) sse2::table
#elif defined(HANTEI_DETAIL_NEON)
#define HANTEI_DETAIL_VECTOR_TABLE(simd, table) neon::table
#elif defined(HANTEI_DETAIL_WASM)
#define HANTEI_DETAIL_VECTOR_TABLE(simd, table) wasm::table
#else
#define HANTEI_DETAIL_VECTOR_TABLE(simd, table) scalar::table
#endif

namespace hantei::detail::scalar {
#include HANTEI_DETAIL_KERNELS
}

#ifdef HANTEI_DETAIL_X86
namespace hantei::detail::sse2 {
#include HANTEI_DETAIL_KERNELS
}
#endif

#ifdef HANTEI_DETAIL_AVX
HANTEI_DETAIL_BEGIN_AVX2
namespace hantei::detail::avx2 {
#include HANTEI_DETAIL_KERNELS
}
HANTEI_DETAIL_END_TARGET

HANTEI_DETAIL_BEGIN_AVX512
namespace hantei::detail::avx512 {
#include HANTEI_DETAIL_KERNELS
}
HANTEI_DETAIL_END_TARGET
#endif

#ifdef HANTEI_DETAIL_NEON
namespace hantei::detail::neon {
#include HANTEI_DETAIL_KERNELS
}
#endif

#ifdef HANTEI_DETAIL_WASM
namespace hantei::detail::wasm {
#include HANTEI_DETAIL_KERNELS
}
#endif

#undef HANTEI_DETAIL_KERNELS
