// The version, the settings of a build, and what differs between compilers.
#pragma once

// Every file of hantei relies on these four.
#include <cstddef>
#include <cstdint>  // Also for the macros that name the C library.
#include <type_traits>
#include <utility>

// Each public header is empty under an older standard, so that this is the only error.
#if __cplusplus >= 201703L || (defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#define HANTEI_DETAIL_HAS_CXX17
#else
#error \
    "hantei: this library needs C++17; pass -std=c++17 or /std:c++17, or link the CMake target hantei::hantei"
#endif

/// The library's version, for `#if`.
#define HANTEI_VERSION_MAJOR 2
#define HANTEI_VERSION_MINOR 0
#define HANTEI_VERSION_PATCH 0

// With GCC and Clang forced inlining also holds at -O0, which is what keeps debug builds playable. The tests
// make thousands of different calls, and go without it so as to compile in less time.
#if defined(HANTEI_DETAIL_NO_FORCED_INLINE)
#define HANTEI_DETAIL_INLINE inline
#define HANTEI_DETAIL_INLINE_LAMBDA
#elif defined(__GNUC__) || defined(__clang__)
#define HANTEI_DETAIL_INLINE inline __attribute__((always_inline))
#define HANTEI_DETAIL_INLINE_LAMBDA __attribute__((always_inline))
#else
#define HANTEI_DETAIL_INLINE __forceinline
#define HANTEI_DETAIL_INLINE_LAMBDA
#endif

#if defined(__GNUC__) || defined(__clang__)
#define HANTEI_DETAIL_NOINLINE __attribute__((noinline))
#define HANTEI_DETAIL_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define HANTEI_DETAIL_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#define HANTEI_DETAIL_PREFETCH(address) __builtin_prefetch(address)
#define HANTEI_DETAIL_PURE __attribute__((pure))
#ifdef __clang__
#define HANTEI_DETAIL_UNROLL _Pragma("unroll 4")
#define HANTEI_DETAIL_UNROLL_FULLY _Pragma("unroll 16")
#else
#define HANTEI_DETAIL_UNROLL _Pragma("GCC unroll 4")
#define HANTEI_DETAIL_UNROLL_FULLY _Pragma("GCC unroll 16")
#endif
#else
#define HANTEI_DETAIL_NOINLINE __declspec(noinline)
#define HANTEI_DETAIL_LIKELY(condition) (condition)
#define HANTEI_DETAIL_UNLIKELY(condition) (condition)
#define HANTEI_DETAIL_PREFETCH(address) static_cast<void>(address)
#define HANTEI_DETAIL_PURE
#define HANTEI_DETAIL_UNROLL
#define HANTEI_DETAIL_UNROLL_FULLY
#endif

// For whatever is or has a static object. GCC would otherwise make that object unique in the process, and the
// shared library that has it could never be unloaded.
#if defined(__GNUC__) && defined(__ELF__)
#define HANTEI_DETAIL_PRIVATE __attribute__((visibility("hidden")))
#else
#define HANTEI_DETAIL_PRIVATE
#endif

// Each public header stands between these. At /W4 MSVC warns of what hantei does on purpose: parameters that
// an `if constexpr` leaves unused (4100), constant conditions (4127), padding up to a cache line (4324), a
// local name that the game also has as a global one (4459), code that an `if constexpr` or a callback leaves
// unreachable (4702), and inlining that it refuses (4714).
#if defined(_MSC_VER) && !defined(__clang__)
#define HANTEI_DETAIL_BEGIN_HEADER \
    __pragma(warning(push)) __pragma(warning(disable : 4100 4127 4324 4459 4702 4714))
#define HANTEI_DETAIL_END_HEADER __pragma(warning(pop))
#elif defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 12
// These take the value of an empty std::optional for read, and also warn of such parameters.
#define HANTEI_DETAIL_BEGIN_HEADER                                                             \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wmaybe-uninitialized\"") \
        _Pragma("GCC diagnostic ignored \"-Wunused-but-set-parameter\"")
#define HANTEI_DETAIL_END_HEADER _Pragma("GCC diagnostic pop")
#else
#define HANTEI_DETAIL_BEGIN_HEADER
#define HANTEI_DETAIL_END_HEADER
#endif

// For the larger routines that exist for every pair of shapes. Copying those into each caller would make a
// debug build slow to compile, and hardly faster.
#if defined(__OPTIMIZE__) && !defined(HANTEI_ENABLE_ASSERTS)
#define HANTEI_DETAIL_RELEASE_INLINE HANTEI_DETAIL_INLINE
#else
#define HANTEI_DETAIL_RELEASE_INLINE inline
#endif

/// Define `HANTEI_SEPARATE_COMPILATION` in every file to compile the heavy parts only once, in the one file
/// that includes `<hantei/implementation.hpp>`. The CMake target `hantei::compiled` does both.
// Each mode has a namespace of its own, so that files of both can be linked into one program.
#ifdef HANTEI_SEPARATE_COMPILATION
#define HANTEI_DETAIL_API
#define HANTEI_DETAIL_MODE compiled_once
#else
#define HANTEI_DETAIL_API inline
#define HANTEI_DETAIL_MODE header_only
#endif

/// Define `HANTEI_FAST_MATH`, alike in every file, if the compiler may assume that no NaN or no infinity
/// exists and has no macro that says so, as with Clang's `-fno-honor-nans`. `-ffast-math` does not need it.
#if defined(HANTEI_FAST_MATH) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || \
    defined(_M_FP_FAST)
#define HANTEI_DETAIL_FAST_MATH 1
#elif defined(__clang__) && defined(__NO_MATH_ERRNO__) && (defined(__GLIBC__) || defined(_WIN32))
// This macro is the only trace of `-ffast-math -fhonor-infinities`. On other systems it is always defined.
#define HANTEI_DETAIL_FAST_MATH 1
#else
#define HANTEI_DETAIL_FAST_MATH 0
#endif

// Emscripten and Arm64EC define the macros of x86, but only emulate its instructions.
#if !defined(HANTEI_NO_SIMD) && defined(__wasm_simd128__)
#define HANTEI_DETAIL_WASM 1
#elif !defined(HANTEI_NO_SIMD) && !defined(__EMSCRIPTEN__) && !defined(_M_ARM64EC)
#if defined(__SSE2__) || defined(_M_X64) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#define HANTEI_DETAIL_X86 1
#elif (defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)) || defined(_M_ARM64)
#define HANTEI_DETAIL_NEON 1
#endif
#endif

/// Define `HANTEI_ENABLE_ASSERTS`, alike in every file, to have hantei check its own invariants and abort if
/// one is broken. Under AddressSanitizer it then also poisons the unused parts of its scratch memory.
// Mistakes of its users go through `fail` instead, in every build.
#ifdef HANTEI_ENABLE_ASSERTS

#include <cstdio>
#include <cstdlib>

namespace hantei::detail {

[[noreturn]] HANTEI_DETAIL_NOINLINE inline void assertion_failed(const char* text, const char* file,
                                                                 int line) {
    static_cast<void>(std::fprintf(stderr, "%s:%d: hantei has a bug: `%s` is false\n", file, line, text));
    std::abort();
}

}  // namespace hantei::detail

#define HANTEI_DETAIL_ASSERT(condition) \
    ((condition) ? void() : ::hantei::detail::assertion_failed(#condition, __FILE__, __LINE__))

#if defined(__SANITIZE_ADDRESS__)
#define HANTEI_DETAIL_POISONS 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HANTEI_DETAIL_POISONS 1
#endif
#endif

#else

// The condition is compiled but never run, so that it cannot go out of date.
#define HANTEI_DETAIL_ASSERT(condition) static_cast<void>(sizeof(!(condition)))

#endif

#ifdef HANTEI_DETAIL_POISONS
#include <sanitizer/asan_interface.h>
#define HANTEI_DETAIL_POISON(address, bytes) __asan_poison_memory_region(address, bytes)
#define HANTEI_DETAIL_UNPOISON(address, bytes) __asan_unpoison_memory_region(address, bytes)
#else
#define HANTEI_DETAIL_POISON(address, bytes) static_cast<void>(0)
#define HANTEI_DETAIL_UNPOISON(address, bytes) static_cast<void>(0)
#endif
