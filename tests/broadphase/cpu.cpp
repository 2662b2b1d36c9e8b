// Choosing an instruction set from what the CPU and the operating system report.
#include <cstdint>
#include <hantei/simd/cpu.hpp>

#include "support/catch.hpp"

using hantei::Simd;

namespace cpu {

// Written out again from the manuals, so that a wrong bit in the library shows.
constexpr std::uint32_t popcnt = 0x00800000, osxsave = 0x08000000, avx = 0x10000000;
constexpr std::uint32_t bmi1 = 0x00000008, avx2 = 0x00000020, bmi2 = 0x00000100, avx512f = 0x00010000;
constexpr std::uint32_t xmm = 0x02, ymm = 0x04, opmask = 0x20, zmm_upper_halves = 0x40, zmm_upper_16 = 0x80;

Simd widest_without(std::uint32_t leaf1_ecx, std::uint32_t leaf7_ebx, std::uint32_t xcr0) {
    return hantei::detail::X86Report{~leaf1_ecx, ~leaf7_ebx, ~xcr0}.widest();
}

static_assert(static_cast<int>(Simd::neon) == 5, "a program may have stored the released values");

TEST_CASE("AVX2 needs each of its instructions, and an operating system that saves its registers", "[cpu]") {
    for (const std::uint32_t bit : {popcnt, osxsave, avx}) CHECK(widest_without(bit, 0, 0) == Simd::sse2);
    for (const std::uint32_t bit : {bmi1, avx2, bmi2}) CHECK(widest_without(0, bit, 0) == Simd::sse2);
    for (const std::uint32_t bit : {xmm, ymm}) CHECK(widest_without(0, 0, bit) == Simd::sse2);
    CHECK(widest_without(~(popcnt | osxsave | avx), ~(bmi1 | avx2 | bmi2), ~(xmm | ymm)) == Simd::avx2);
}

TEST_CASE("AVX-512 needs all three of its register states as well", "[cpu]") {
    CHECK(widest_without(0, 0, 0) == Simd::avx512);
    CHECK(widest_without(0, avx512f, 0) == Simd::avx2);
    for (const std::uint32_t bit : {opmask, zmm_upper_halves, zmm_upper_16})
        CHECK(widest_without(0, 0, bit) == Simd::avx2);
}

TEST_CASE("what is supported agrees with the compiler's own detection", "[cpu]") {
    CHECK(hantei::supported(Simd::scalar));
    CHECK(hantei::supported(hantei::best_simd()));
    CHECK_FALSE((hantei::supported(Simd::sse2) && hantei::supported(Simd::neon)));
    CHECK(hantei::supported(Simd::wasm) == (hantei::detail::widest_simd() == Simd::wasm));
#if defined(HANTEI_DETAIL_AVX) && defined(__linux__)
    CHECK(hantei::supported(Simd::avx2) ==
          (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")));
    CHECK(hantei::supported(Simd::avx512) == (__builtin_cpu_supports("avx512f") != 0));
#endif
}

}  // namespace cpu
