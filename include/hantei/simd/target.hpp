// Brackets code that may use instructions which the rest of the program is not compiled for.
#pragma once

#define HANTEI_DETAIL_PRAGMA(text) _Pragma(#text)

// clang-format off
#if defined(__clang__)
#define HANTEI_DETAIL_BEGIN_TARGET(features) \
    HANTEI_DETAIL_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define HANTEI_DETAIL_END_TARGET HANTEI_DETAIL_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
// Below -O2 and at -Os, GCC leaves out the `vzeroupper` that ends AVX code, and on Intel all SSE code after it
// is then slow. These options bring it back, and change nothing at -O2 or -O3. Before GCC 12 the pragma
// would also drop the user's other options.
#if __GNUC__ < 12
#define HANTEI_DETAIL_EMIT_VZEROUPPER
#elif defined(__OPTIMIZE_SIZE__)
#define HANTEI_DETAIL_EMIT_VZEROUPPER HANTEI_DETAIL_PRAGMA(GCC optimize("O2"))
#else
#define HANTEI_DETAIL_EMIT_VZEROUPPER HANTEI_DETAIL_PRAGMA(GCC optimize("expensive-optimizations"))
#endif
// GCC 12 warns of the deliberately undefined vectors inside its own AVX-512 intrinsics.
#define HANTEI_DETAIL_BEGIN_TARGET(features)                              \
    HANTEI_DETAIL_PRAGMA(GCC push_options)                                \
    HANTEI_DETAIL_EMIT_VZEROUPPER                                         \
    HANTEI_DETAIL_PRAGMA(GCC target(features))                            \
    HANTEI_DETAIL_PRAGMA(GCC diagnostic push)                             \
    HANTEI_DETAIL_PRAGMA(GCC diagnostic ignored "-Wmaybe-uninitialized")  \
    HANTEI_DETAIL_PRAGMA(GCC diagnostic ignored "-Wuninitialized")
#define HANTEI_DETAIL_END_TARGET HANTEI_DETAIL_PRAGMA(GCC diagnostic pop) HANTEI_DETAIL_PRAGMA(GCC pop_options)
#else
// MSVC allows every intrinsic everywhere.
#define HANTEI_DETAIL_BEGIN_TARGET(features)
#define HANTEI_DETAIL_END_TARGET
#endif
// clang-format on

#define HANTEI_DETAIL_BEGIN_AVX2 HANTEI_DETAIL_BEGIN_TARGET("avx2,bmi,bmi2,popcnt")
#define HANTEI_DETAIL_BEGIN_AVX512 HANTEI_DETAIL_BEGIN_TARGET("avx512f,avx2,bmi,bmi2,popcnt")
