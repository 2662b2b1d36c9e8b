// The version, and what differs between compilers.
#pragma once

/// The library's version, for `#if`.
#define HANTEI_VERSION_MAJOR 1
#define HANTEI_VERSION_MINOR 0
#define HANTEI_VERSION_PATCH 0

// With GCC and Clang forced inlining also holds at -O0, which is what keeps debug builds playable.
#if defined(__GNUC__) || defined(__clang__)
#define HANTEI_DETAIL_INLINE inline __attribute__((always_inline))
#define HANTEI_DETAIL_INLINE_LAMBDA __attribute__((always_inline))
#define HANTEI_DETAIL_NOINLINE __attribute__((noinline))
#define HANTEI_DETAIL_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define HANTEI_DETAIL_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#define HANTEI_DETAIL_PREFETCH(address) __builtin_prefetch(address)
#define HANTEI_DETAIL_PURE __attribute__((pure))
#define HANTEI_DETAIL_UNROLL _Pragma("GCC unroll 4")
#define HANTEI_DETAIL_UNROLL_FULLY _Pragma("GCC unroll 16")
#else
#define HANTEI_DETAIL_INLINE __forceinline
#define HANTEI_DETAIL_INLINE_LAMBDA
#define HANTEI_DETAIL_NOINLINE __declspec(noinline)
#define HANTEI_DETAIL_LIKELY(condition) (condition)
#define HANTEI_DETAIL_UNLIKELY(condition) (condition)
#define HANTEI_DETAIL_PREFETCH(address) static_cast<void>(address)
#define HANTEI_DETAIL_PURE
#define HANTEI_DETAIL_UNROLL
#define HANTEI_DETAIL_UNROLL_FULLY
#endif

// For the larger routines that exist for every pair of shapes. Copying those into each caller would make a
// debug build slow to compile, and hardly faster.
#if defined(__OPTIMIZE__) && !defined(HANTEI_ENABLE_ASSERTS)
#define HANTEI_DETAIL_RELEASE_INLINE HANTEI_DETAIL_INLINE
#else
#define HANTEI_DETAIL_RELEASE_INLINE inline
#endif

/// Define `HANTEI_SEPARATE_COMPILATION` in every file to compile the broad phase only once, in the one file
/// that includes `<hantei/implementation.hpp>`. The CMake target `hantei::compiled` does both.
// Each mode has a namespace of its own, so that files of both can be linked into one program.
#ifdef HANTEI_SEPARATE_COMPILATION
#define HANTEI_DETAIL_API
#define HANTEI_DETAIL_MODE compiled_once
#else
#define HANTEI_DETAIL_API inline
#define HANTEI_DETAIL_MODE header_only
#endif

// Set where the compiler may assume that no NaN exists.
#if (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#define HANTEI_DETAIL_FAST_MATH 1
#else
#define HANTEI_DETAIL_FAST_MATH 0
#endif

#if !defined(HANTEI_NO_SIMD) && !defined(__EMSCRIPTEN__) && !defined(_M_ARM64EC)
#if defined(__SSE2__) || defined(_M_X64) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#define HANTEI_DETAIL_X86 1
#elif (defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)) || defined(_M_ARM64)
#define HANTEI_DETAIL_NEON 1
#endif
#endif
