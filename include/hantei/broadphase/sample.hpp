// Looking at a few boxes to guess about all of them. A guess only ever steers speed: no result depends on it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/bits.hpp"
#include "keys.hpp"

namespace hantei::detail {

// 2^32 divided by the golden ratio. Its multiples wrap round as evenly as any number's can.
inline constexpr std::uint32_t golden_step = 0x9e3779b9U;

// Positions in an array, evenly spread, but jittered so that no regular layout falls in step with them.
class Sampler {
public:
    HANTEI_DETAIL_INLINE Sampler(std::size_t samples, std::size_t count)
        : step_((std::uint64_t{count} << fraction_bits) / samples),
          salt_(static_cast<std::uint32_t>(count)) {}

    // `k` is below `samples`.
    HANTEI_DETAIL_INLINE std::size_t operator[](std::size_t k) const {
        const auto number = static_cast<std::uint32_t>(k);
        const std::uint64_t jitter = (number + 1) * (number + salt_) * golden_step >> (32 - fraction_bits);
        return static_cast<std::size_t>(((std::uint64_t{number} << fraction_bits) + jitter) * step_ >>
                                        2 * fraction_bits);
    }

private:
    static constexpr unsigned fraction_bits = 16;

    std::uint64_t step_;
    std::uint32_t salt_;
};

// Guesses how many pairs of `a` and `b` overlap and have `is_counted(i, j)`, from about the square root of
// each set's boxes. That costs far less than a look at every box, and still sees any sort of pair of which
// there are several for each box (the birthday paradox).
template <class IsCounted>
double estimate_pairs(const Boxes& a, const Boxes& b, IsCounted is_counted) {
    constexpr std::size_t most_samples = 256;
    constexpr std::size_t least_evidence = 3;  // Fewer may well be chance.
    if (a.count == 0 || b.count == 0) return 0;
    const std::size_t of_a = std::size_t{1} << (bit_width(a.count) - 1) / 2;
    const std::size_t of_b = smaller(most_samples, (std::size_t{1} << (bit_width(b.count) - 1) / 2) / 2 + 1);
    const Sampler in_a(of_a, a.count), in_b(of_b, b.count);
    KeyBox targets[most_samples];
    for (std::size_t t = 0; t < of_b; ++t) targets[t] = b.box[in_b[t]];
    std::size_t counted = 0;
    for (std::size_t p = 0; p < of_a; ++p) {
        const KeyBox probe = a.box[in_a[p]];
        for (std::size_t t = 0; t < of_b; ++t) {
            if (HANTEI_DETAIL_UNLIKELY(overlap(probe, targets[t])) &&
                is_counted(a.id[in_a[p]], b.id[in_b[t]]))
                ++counted;
        }
    }
    if (counted < least_evidence) return 0;
    return static_cast<double>(counted) * static_cast<double>(a.count) / static_cast<double>(of_a) *
           static_cast<double>(b.count) / static_cast<double>(of_b);
}

}  // namespace hantei::detail
