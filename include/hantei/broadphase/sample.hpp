// Estimates of a set's sizes, spread and pairs, from a few of its boxes. They decide only how fast a search
// is, never which pairs it finds.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/bits.hpp"
#include "../core/sort.hpp"
#include "keys.hpp"
#include "tuning.hpp"

namespace hantei::detail {

// 2^32 divided by the golden ratio. Modulo 2^32, its multiples are spread as evenly as any number's can be.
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
    constexpr std::size_t least_evidence = 3;  // Fewer pairs than this may well be chance.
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

inline constexpr std::size_t small_sample = 16, large_sample = 32;

// What a sample says of a set along one axis.
struct AxisSample {
    Key start = 0;       // The lowest key at which a box starts.
    double extent = 0;   // How far the boxes are spread, leaving out far outliers. Never 0.
    double mean = 0;     // The boxes' mean size.
    double large = 0;    // A size that about one box in ten exceeds.
    double typical = 0;  // The mean, with each size capped at `large`.
};

struct SetSample {
    double count;
    AxisSample x, y;
};

HANTEI_DETAIL_NOINLINE inline AxisSample sample_axis(Span<const KeyBox> boxes, Axis axis, KeyKind kind) {
    HANTEI_DETAIL_ASSERT(boxes.size <= large_sample);
    double lows[large_sample], sizes[large_sample];
    double largest = 0, second = 0, third = 0, sum = 0;
    Key first = highest<Key>, last = lowest<Key>;
    for (std::size_t k = 0; k < boxes.size; ++k) {
        const Key low = boxes[k].low(axis);
        first = smaller(first, low);
        last = larger(last, low);
        lows[k] = value_of(low, kind);
        sizes[k] = value_of(boxes[k].high(axis), kind) - lows[k];
        sum += sizes[k];
        third = larger(third, smaller(second, sizes[k]));
        second = larger(second, smaller(largest, sizes[k]));
        largest = larger(largest, sizes[k]);
    }
    const auto count = static_cast<double>(boxes.size);
    const double large = boxes.size == large_sample ? third : second;
    double capped_sum = 0;
    for (std::size_t k = 0; k < boxes.size; ++k) capped_sum += smaller(sizes[k], large);

    // A few far outliers stretch the range a lot, but the geometric mean of distances only a little. For
    // evenly spread boxes that mean is 0.22 of the range, so the range is capped at a multiple of it.
    constexpr double most_ranges_per_mean = 16;
    int exponents = 0, distances = 0;
    for (std::size_t k = 0; k < boxes.size / 2; ++k) {
        const double p = lows[k], q = lows[k + boxes.size / 2], distance = larger(p - q, q - p);
        exponents += distance > 0 ? exponent_of(distance) : 0;
        distances += distance > 0 ? 1 : 0;
    }
    // The range of a sample is less than that of the set, by about one gap between samples at each end.
    const double range = (value_of(last, kind) - value_of(first, kind)) * (count + 3) / count;
    const double spread =
        distances == 0 ? 0 : smaller(range, most_ranges_per_mean * power_of_two(exponents / distances));
    const double least = power_of_two(Quantiser::least_exponent(kind));
    return {first, spread + capped_sum / count + least, sum / count, large, capped_sum / count};
}

// Looks at `size` of `count` boxes. Those are `boxes[0]` and on, or `boxes[ids[0]]` and on if there are ids.
HANTEI_DETAIL_NOINLINE inline SetSample sample_set(const KeyBox* boxes, const Id* ids, std::size_t count,
                                                   std::size_t size, KeyKind kind) {
    HANTEI_DETAIL_ASSERT(count > 0 && size <= large_sample);
    KeyBox sample[large_sample];
    const Sampler positions(size, count);
    for (std::size_t k = 0; k < size; ++k) sample[k] = boxes[ids ? ids[positions[k]] : positions[k]];
    return {static_cast<double>(count), sample_axis({sample, size}, Axis::x, kind),
            sample_axis({sample, size}, Axis::y, kind)};
}

inline SetSample sample_set(const Boxes& boxes, KeyKind kind) {
    const std::size_t size = boxes.count < tuning::large_sample_boxes ? small_sample : large_sample;
    return sample_set(boxes.box, nullptr, boxes.count, size, kind);
}

// The median of a sample, which it sorts.
inline double median_of(Span<double> sample) {
    insertion_sort(sample);
    return sample[sample.size / 2];
}

}  // namespace hantei::detail
