// Which vector instructions this build and this machine can run.
#pragma once

#include <cstdint>

#include "../core/config.hpp"
#include "target.hpp"

// Three compilers stay with SSE2.
#if defined(_WIN32) && defined(__GNUC__) && !defined(__clang__)
// GCC for Windows cannot align the stack for AVX (GCC bug 54412).
#elif defined(_MSC_VER) && defined(__clang__) && __clang_major__ < 19
// An older clang-cl hides the intrinsics that its command line does not enable (LLVM issue 53520).
#elif defined(_MSC_VER) && !defined(__clang__) && _MSC_VER == 1938
// Visual Studio 17.8 can emit AVX-512 for AVX2 intrinsics (CRoaring pull requests 603 and 644).
#elif defined(HANTEI_DETAIL_X86)
#define HANTEI_DETAIL_AVX 1
#if defined(_MSC_VER) && !defined(__clang__)
#include <immintrin.h>
#include <intrin.h>
#endif
#endif

namespace hantei {

/// An instruction set for the search. All give the same calls in the same order. `wasm` is WebAssembly's
/// 128-bit SIMD, which a build has if it is compiled with `-msimd128`.
enum class Simd { best, scalar, sse2, avx2, avx512, neon, wasm };

namespace detail {

// What CPUID and XGETBV say. Detection follows the Intel SDM, volume 1, sections 14.3, 14.7.1 and 15.2.
struct X86Report {
    std::uint32_t leaf1_ecx = 0;
    std::uint32_t leaf7_ebx = 0;
    std::uint32_t xcr0 = 0;  // The register state that the operating system saves.

    static constexpr std::uint32_t popcnt = 1U << 23, osxsave = 1U << 27, avx = 1U << 28;
    static constexpr std::uint32_t bmi1 = 1U << 3, avx2 = 1U << 5, bmi2 = 1U << 8, avx512f = 1U << 16;
    static constexpr std::uint32_t xmm_ymm_state = 0x06, opmask_zmm_state = 0xe0;

    static constexpr bool has(std::uint32_t bits, std::uint32_t wanted) { return (bits & wanted) == wanted; }

    constexpr Simd widest() const {
        if (!has(leaf1_ecx, popcnt | osxsave | avx) || !has(xcr0, xmm_ymm_state)) return Simd::sse2;
        if (!has(leaf7_ebx, bmi1 | avx2 | bmi2)) return Simd::sse2;
        return has(leaf7_ebx, avx512f) && has(xcr0, opmask_zmm_state) ? Simd::avx512 : Simd::avx2;
    }
};

#ifdef HANTEI_DETAIL_AVX

struct CpuidLeaf {
    std::uint32_t eax, ebx, ecx, edx;
};

// CPUID overwrites rbx, which is Clang's base pointer in a function with `alloca` and an over-aligned local.
// So it must not be inlined into one.
HANTEI_DETAIL_NOINLINE inline CpuidLeaf read_cpuid(int leaf) {
#if defined(_MSC_VER) && !defined(__clang__)
    int r[4];
    __cpuidex(r, leaf, 0);
    return {std::uint32_t(r[0]), std::uint32_t(r[1]), std::uint32_t(r[2]), std::uint32_t(r[3])};
#else
    CpuidLeaf r{};
    __asm__ volatile("cpuid" : "=a"(r.eax), "=b"(r.ebx), "=c"(r.ecx), "=d"(r.edx) : "a"(leaf), "c"(0));
    return r;
#endif
}

// Faults unless OSXSAVE is set.
inline std::uint32_t read_xcr0() {
#if defined(_MSC_VER) && !defined(__clang__)
    return static_cast<std::uint32_t>(_xgetbv(0));
#else
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

HANTEI_DETAIL_NOINLINE inline Simd detect_simd() {
    X86Report report;
    report.leaf1_ecx = read_cpuid(1).ecx;
    if (read_cpuid(0).eax >= 7) report.leaf7_ebx = read_cpuid(7).ebx;
    if (X86Report::has(report.leaf1_ecx, X86Report::osxsave)) report.xcr0 = read_xcr0();
    return report.widest();
}

#elif defined(HANTEI_DETAIL_X86)
inline Simd detect_simd() { return Simd::sse2; }
#elif defined(HANTEI_DETAIL_NEON)
inline Simd detect_simd() { return Simd::neon; }
#elif defined(HANTEI_DETAIL_WASM)
inline Simd detect_simd() { return Simd::wasm; }
#else
inline Simd detect_simd() { return Simd::scalar; }
#endif

// The CPU is asked only once, because under a hypervisor CPUID takes microseconds.
HANTEI_DETAIL_PRIVATE inline Simd widest_simd() {
    static const Simd widest = detect_simd();
    return widest;
}

}  // namespace detail

/// Whether this build can run `simd` on this machine. `Simd::best` and `Simd::scalar` always can.
inline bool supported(Simd simd) {
    const Simd widest = detail::widest_simd();
    if (simd == Simd::best || simd == Simd::scalar || simd == widest) return true;
    // Only on x86 does one set include others.
    return Simd::sse2 <= simd && simd < widest && widest <= Simd::avx512;
}

/// What `Simd::best` stands for: the widest that is supported. Define `HANTEI_FORCE_SIMD` as `scalar`,
/// `sse2`, `avx2`, `avx512`, `neon` or `wasm`, alike in every file, to choose that one instead wherever it
/// is supported.
inline Simd best_simd() {
#ifdef HANTEI_FORCE_SIMD
    if (supported(Simd::HANTEI_FORCE_SIMD)) return Simd::HANTEI_FORCE_SIMD;
#endif
    return detail::widest_simd();
}

namespace detail {

#ifdef HANTEI_DETAIL_AVX
HANTEI_DETAIL_BEGIN_AVX2
template <class Function, class... Args>
void call_with_avx2(Function& function, Args... args) {
    function(args...);
}
HANTEI_DETAIL_END_TARGET
#endif

// Calls a function that is always inlined and whose loops the compiler vectorises, with AVX2 where that is
// allowed. This is for templates, which cannot go into a table of kernels.
template <class Function, class... Args>
HANTEI_DETAIL_PRIVATE HANTEI_DETAIL_INLINE void call_vectorised(Function& function, Args... args) {
#ifdef HANTEI_DETAIL_AVX
    static const bool has_avx2 = best_simd() == Simd::avx2 || best_simd() == Simd::avx512;
    if (has_avx2) return call_with_avx2(function, args...);
#endif
    function(args...);
}

}  // namespace detail
}  // namespace hantei
