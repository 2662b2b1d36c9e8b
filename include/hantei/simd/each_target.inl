// Compiles the file named by HANTEI_DETAIL_KERNELS once for each instruction set, inside that set's namespace
// and with its instructions allowed. A template cannot do this, because it cannot take on the target of its
// vector type. For the same reason kernels use no lambdas.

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
