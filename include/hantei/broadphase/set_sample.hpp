// How large a set's boxes are and how far they are spread, by a sample.
#pragma once

#include <cmath>
#include <cstddef>

#include "quantiser.hpp"
#include "sample.hpp"
#include "tuning.hpp"

namespace hantei::detail {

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
    // boxes that are evenly spread that mean is 0.22 of the range.
    constexpr double most_ranges_per_mean = 16;
    int exponents = 0, distances = 0;
    for (std::size_t k = 0; k < boxes.size / 2; ++k) {
        const double distance = std::abs(lows[k] - lows[k + boxes.size / 2]);
        exponents += distance > 0 ? exponent_of(distance) : 0;
        distances += distance > 0 ? 1 : 0;
    }
    // A sample falls short of each end by about one gap.
    const double range = (value_of(last, kind) - value_of(first, kind)) * (count + 3) / count;
    const double spread =
        distances == 0 ? 0 : smaller(range, most_ranges_per_mean * power_of_two(exponents / distances));
    const double least = power_of_two(Quantiser::least_exponent(kind));
    return {first, spread + capped_sum / count + least, sum / count, large, capped_sum / count};
}

HANTEI_DETAIL_NOINLINE inline SetSample sample_set(const Boxes& boxes, KeyKind kind) {
    KeyBox sample[large_sample];
    const std::size_t size = boxes.count < tuning::large_sample_boxes ? small_sample : large_sample;
    const Sampler positions(size, boxes.count);
    for (std::size_t k = 0; k < size; ++k) sample[k] = boxes.box[positions[k]];
    return {static_cast<double>(boxes.count), sample_axis({sample, size}, Axis::x, kind),
            sample_axis({sample, size}, Axis::y, kind)};
}

}  // namespace hantei::detail
