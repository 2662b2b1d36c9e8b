// Brackets code that may use instructions which the rest of the program is not compiled for.
#pragma once

#define HANTEI_DETAIL_PRAGMA(text) _Pragma(#text)

// clang-format off
#if defined(__clang__)
#define HANTEI_DETAIL_BEGIN_TARGET(features) \
    HANTEI_DETAIL_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define HANTEI_DETAIL_END_TARGET HANTEI_DETAIL_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
// GCC 12 warns of the deliberately undefined vectors inside its own AVX-512 intrinsics.
#define HANTEI_DETAIL_BEGIN_TARGET(features)                              \
    HANTEI_DETAIL_PRAGMA(GCC push_options)                                \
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
