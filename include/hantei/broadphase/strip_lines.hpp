// Chooses the lines that cut a set of boxes into strips. It only compares keys, so it works on any scale.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/sort.hpp"
#include "sample.hpp"
#include "sides.hpp"
#include "tuning.hpp"

namespace hantei::detail {

// A box belongs to the strips from that of its lower key to that of its upper key.
struct StripLines {
    static constexpr std::size_t most_strips = 64;

    Axis axis = Axis::x;
    std::size_t strips = 1;
    Key last_key[most_strips];                // Of each strip.
    double possible_pairs = highest<double>;  // In all strips together, by the sample.
};

// Walks along one axis past the ends of a sample's boxes, and so knows at each gap how many lie on either
// side.
class LineFinder {
public:
    HANTEI_DETAIL_NOINLINE LineFinder(const Sides& sides, Axis axis, std::size_t strips)
        : axis_(axis), strips_(strips), is_self_(sides.is_self) {
        const std::size_t samples =
            larger(least_samples, smaller(tuning::samples_per_strip * strips, most_samples));
        for (const std::uint32_t side : {0U, 1U}) {
            const Boxes& boxes = side == 0 ? sides.a : sides.b;
            if (boxes.count == 0) continue;
            const std::size_t taken = sides.is_self ? samples : samples / 2;
            const Sampler positions(taken, boxes.count);
            all_.of[side] = static_cast<double>(boxes.count);
            weight_.of[side] = all_.of[side] / static_cast<double>(taken);
            for (std::size_t k = 0; k < taken; ++k) {
                const KeyBox& box = boxes.box[positions[k]];
                ends_[count_++] = std::int64_t{box.low(axis)} * 4 + side;
                ends_[count_++] = std::int64_t{box.high(axis)} * 4 + is_upper + side;
            }
        }
        shell_sort({ends_, count_});
    }

    // Replaces `best` if this axis has better lines: either evenly spaced ones that few boxes cross, or the
    // one line that parts the boxes best however many cross it.
    HANTEI_DETAIL_NOINLINE void improve(StripLines& best) const {
        StripLines even;
        even.axis = axis_;
        even.possible_pairs = 0;
        const double quota = all_.total() / static_cast<double>(strips_);
        Counts started, ended, started_at_line, ended_at_line;
        for (std::size_t k = 0; k + 1 < count_; ++k) {
            const std::size_t side = ends_[k] & 1;
            ((ends_[k] & is_upper) != 0 ? ended : started).of[side] += weight_.of[side];
            const std::int64_t key = ends_[k] >> 2, next_key = ends_[k + 1] >> 2;
            if (key == next_key) continue;
            const auto line = static_cast<Key>((key + next_key) >> 1);

            const double if_only_line = pairs_between({}, started) + pairs_between(ended, all_);
            if (if_only_line < best.possible_pairs) {
                best.axis = axis_;
                best.strips = 2;
                best.last_key[0] = line;
                best.possible_pairs = if_only_line;
            }

            const double newcomers = started.total() - started_at_line.total(),
                         crossing = started.total() - ended.total();
            const bool is_full =
                started.total() >= quota * static_cast<double>(even.strips) && newcomers >= quota / 2;
            if (!is_full || newcomers < tuning::starts_per_crossing * crossing || even.strips == strips_)
                continue;
            even.possible_pairs += pairs_between(ended_at_line, started);
            even.last_key[even.strips - 1] = line;
            ++even.strips;
            started_at_line = started;
            ended_at_line = ended;
        }
        even.possible_pairs += pairs_between(ended_at_line, all_);
        if (even.possible_pairs < best.possible_pairs) best = even;
    }

private:
    static constexpr std::size_t least_samples = 64, most_samples = 512;
    static constexpr std::int64_t is_upper = 2;

    // How many boxes of each side.
    struct Counts {
        double of[2] = {};

        double total() const { return of[0] + of[1]; }
    };

    // In a strip, given what has ended before it and what has started by its end.
    double pairs_between(const Counts& ended, const Counts& started) const {
        const double a = started.of[0] - ended.of[0], b = started.of[1] - ended.of[1];
        return a * (is_self_ ? a / 2 : b);
    }

    Axis axis_;
    std::size_t strips_;
    bool is_self_;
    Counts all_, weight_;  // `weight_` is how many boxes one of the sample stands for.
    std::size_t count_ = 0;
    std::int64_t ends_[2 * most_samples];  // Four times the key, plus `is_upper`, plus the side.
};

// At most `strips`, and fewer if the boxes allow no more.
HANTEI_DETAIL_NOINLINE inline StripLines choose_lines(const Sides& sides, std::size_t strips) {
    StripLines best;
    for (const Axis axis : {Axis::x, Axis::y}) {
        LineFinder(sides, axis, strips).improve(best);
        if (best.strips == strips && strips > 2) break;
    }
    best.last_key[best.strips - 1] = highest<Key>;
    return best;
}

}  // namespace hantei::detail
