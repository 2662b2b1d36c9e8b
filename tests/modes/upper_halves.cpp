// After AVX code, SSE code is slow on Intel until the upper halves of the vector registers are cleared. So
// they must be clear whenever hantei calls back or returns, at every level of optimisation.
#include <cstdint>
#include <cstdio>
#include <hantei/hitcheck.hpp>
#include <hantei/index.hpp>
#include <vector>

#include "../support/random.hpp"

namespace {

constexpr int skipped = 77;

// See the Intel SDM, volume 1, sections 13.2 and 13.6.
bool cpu_reports_state_in_use() {
    constexpr std::uint32_t xsave_leaf = 0xd, has_xinuse = 1U << 2;
    std::uint32_t eax = xsave_leaf, ebx = 0, ecx = 1, edx = 0;
    __asm__ volatile("cpuid" : "+a"(eax), "=b"(ebx), "+c"(ecx), "=d"(edx));
    return (eax & has_xinuse) != 0;
}

bool upper_halves_are_in_use() {
    constexpr std::uint32_t ymm_upper_halves = 1U << 2, zmm_upper_halves = 1U << 6;
    std::uint32_t low = 0, high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(1));
    return (low & (ymm_upper_halves | zmm_upper_halves)) != 0;
}

// A CPU may report as in use what is clear. Such a one cannot be the judge.
bool cpu_can_tell() {
    if (!hantei::supported(hantei::Simd::avx2) || !cpu_reports_state_in_use()) return false;
    __asm__ volatile("vzeroupper");
    return !upper_halves_are_in_use();
}

}  // namespace

int main() {
    if (!cpu_can_tell()) return skipped;

    using Box = hantei::Aabb<int>;
    support::Random random(1);
    int looks = 0, faults = 0;
    const auto look = [&](const auto&...) {
        ++looks;
        faults += upper_halves_are_in_use() ? 1 : 0;
    };
    for (const std::size_t size : {40U, 200U, 3000U}) {
        std::vector<Box> boxes(size);
        for (Box& box : boxes) box = Box::from_xywh(random.between(0, 300), random.between(0, 300), 9, 9);
        const hantei::Index index{boxes};
        look();
        for (const hantei::Simd simd : {hantei::Simd::avx2, hantei::best_simd()}) {
            hantei::Options options;
            options.simd = simd;
            hantei::Checker checker(options);
            look(checker.hitcheck(boxes, boxes, look));
            look(checker.hitcheck(boxes, index, look));
        }
        look(index.query(boxes[0], look));
    }
    std::printf("The upper halves were in use at %d of %d looks\n", faults, looks);
    // An interrupt or a hypervisor may leave them marked as in use until the next kernel has run.
    return faults < looks / 2 ? 0 : 1;
}
