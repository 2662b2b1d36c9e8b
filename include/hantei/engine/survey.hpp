// What a small sample says about a layout. It only ever steers speed: no result depends on it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernel_table.hpp"
#include "ruler.hpp"
#include "sort.hpp"

namespace hantei::detail {

// The `k`th of `samples` positions: evenly spread, but jittered so that no regular layout falls in step.
HANTEI_DETAIL_INLINE std::size_t sample_position(std::size_t k, std::size_t samples, std::size_t count) {
    const std::uint32_t jitter = static_cast<std::uint32_t>((k + 1) * (k + count)) * 0x9e3779b9U >> 16;
    return static_cast<std::size_t>(((std::uint64_t{k} << 16) + jitter) * count / samples >> 16);
}

struct AxisSurvey {
    Stretch stretch;
    unsigned variety = 0;  // In how many of 256 bins the sample starts.
    double crowding = 0;   // The share of all boxes that start within a typical box.
};

class Survey {
public:
    // The first half comes from `a`, the second from `b`.
    static constexpr std::size_t samples = 32;

    Survey(const Kernels& kernels, const Sides& sides, KeyKind kind)
        : kernels_(kernels), kind_(kind), self_(sides.self) {
        for (std::size_t k = 0; k < samples / 2; ++k) {
            if (self_) {
                sample_[k] = sides.a.box[sample_position(2 * k, samples, sides.a.count)];
                sample_[k + samples / 2] = sides.a.box[sample_position(2 * k + 1, samples, sides.a.count)];
            } else {
                sample_[k] = sides.a.box[sample_position(k, samples / 2, sides.a.count)];
                sample_[k + samples / 2] = sides.b.box[sample_position(k, samples / 2, sides.b.count)];
            }
        }
    }

    // Even bins over the sample's range suit most layouts. Outliers want them on the middle of the sample,
    // and positions over many orders of magnitude want them even in the keys.
    AxisSurvey along(Axis axis) const {
        Key lows[samples];
        Key low = highest<Key>;
        Key high = lowest<Key>;
        for (std::size_t k = 0; k < samples; ++k) {
            lows[k] = sample_[k].low(axis);
            low = smaller(low, lows[k]), high = larger(high, lows[k]);
        }
        AxisSurvey best = assess(widened(axis, low, high, 0.125));
        if (best.variety >= samples * 3 / 4) return best;

        insertion_sort(Span<Key>{lows, samples}, [](Key key) { return key; });
        const Stretch others[] = {widened(axis, lows[samples / 4], lows[samples - 1 - samples / 4], 1),
                                  widened(axis, lows[samples * 3 / 4], high, 1),
                                  widened(axis, low, lows[samples / 4], 1),
                                  {axis, low, high, false}};
        for (const Stretch& stretch : others) {
            const AxisSurvey other = assess(stretch);
            if (other.variety > best.variety + 2) best = other;
        }
        return best;
    }

    // The line, just before some sampled box, that best parts the two sides.
    Stretch best_divide() const {
        Stretch best;
        unsigned least = highest<unsigned>;
        for (const Axis axis : {Axis::x, Axis::y}) {
            for (const KeyBox& pivot : sample_) {
                const Key line = pivot.low(axis);
                const unsigned cost = cost_of_divide(axis, line);
                if (cost < least && line > lowest<Key>) least = cost, best = {axis, line - 1, line, false};
            }
        }
        return best;
    }

private:
    HANTEI_DETAIL_NOINLINE Stretch widened(Axis axis, Key low, Key high, double margin) const {
        const double from = value_of(low, kind_);
        const double to = value_of(high, kind_);
        margin *= to - from;
        return {axis, smaller(low, key_near(from - margin, kind_)),
                larger(high, key_near(to + margin, kind_)), kind_ == KeyKind::floats};
    }

    HANTEI_DETAIL_NOINLINE AxisSurvey assess(const Stretch& stretch) const {
        const Ruler ruler(stretch, Ruler::max_bins);
        Bins bins[samples + max_lanes];
        // The widest box is left out: one giant says little about the rest.
        const std::uint32_t widest = kernels_.measure({sample_, nullptr, samples}, ruler, bins);
        const std::uint32_t to_coarse = (256U << 16) / ruler.bins;
        std::uint8_t starts[256] = {};
        std::uint32_t reach = 0, variety = 0, clashes = 0;
        for (std::size_t k = 0; k < samples; ++k) {
            reach += high_bin(bins[k]) - low_bin(bins[k]);
            const std::uint32_t earlier = starts[low_bin(bins[k]) * to_coarse >> 16]++;
            variety += earlier == 0;
            clashes += earlier;
        }
        constexpr std::uint32_t chance_clashes = 8;
        const double clumping =
            double(larger(clashes, chance_clashes) - chance_clashes) / (samples * samples);
        const double width = (double(reach - widest) / (samples - 1) + 0.5) / ruler.bins;
        return {stretch, variety, larger(width * 1.25, clumping)};
    }

    unsigned cost_of_divide(Axis axis, Key line) const {
        unsigned before[2] = {}, after[2] = {};
        for (std::size_t k = 0; k < samples; ++k) {
            before[k / (samples / 2)] += sample_[k].low(axis) < line;
            after[k / (samples / 2)] += sample_[k].high(axis) >= line;
        }
        const auto pairs = [&](const unsigned(&n)[2]) {
            return self_ ? (n[0] + n[1]) * (n[0] + n[1]) : n[0] * n[1];
        };
        return pairs(before) + pairs(after) + larger(pairs(before), pairs(after));
    }

    const Kernels& kernels_;
    KeyKind kind_;
    bool self_;
    KeyBox sample_[samples];
};

}  // namespace hantei::detail
