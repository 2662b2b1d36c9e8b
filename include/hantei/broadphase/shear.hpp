// Long diagonals that are parallel, such as rain or a hatching, are too close together for any pieces to keep
// apart. But a shear of the plane makes them all level. So the search is given boxes round x and y - slope *
// x, which overlap wherever the shapes do.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

#include "pieces.hpp"

namespace hantei::detail {

class Shear {
public:
    // One that may suit the problem, by a sample of each side.
    static std::optional<Shear> of(const Problem& problem) {
        double slopes[2 * small_sample];
        std::size_t count = 0;
        for (const ProblemSide* side : {&problem.a, &problem.b}) {
            if (side->boxes.count < tuning::least_split_against) return std::nullopt;
            const Sampler positions(small_sample, side->boxes.count);
            for (std::size_t k = 0; k < small_sample && side->bands.read; ++k) {
                const KeyBox& box = side->boxes.box[positions[k]];
                const Band band = side->bands(side->boxes.id[positions[k]]);
                const double width = extent_of(box, Axis::x, problem.kind),
                             height = extent_of(box, Axis::y, problem.kind);
                if (band.width < tuning::most_sheared_share && width > 0)
                    slopes[count++] = (band.rises ? height : -height) / width;
            }
        }
        if (count < small_sample / 2) return std::nullopt;
        insertion_sort(Span<double>{slopes, count});
        const double slope = slopes[count / 2];
        const bool most_agree =
            slopes[count * 3 / 4] - slopes[count / 4] < std::abs(slope) * tuning::most_sheared_share;
        return most_agree ? std::optional(Shear(slope, problem.kind)) : std::nullopt;
    }

    // As `find_pairs`, if the sheared boxes are much smaller. Otherwise it does nothing and returns false.
    bool run(const Problem& problem, Settings settings, TakeScratch take, Receiver receive) {
        const bool has_two_sets = problem.pairing == Pairing::two_sets;
        const Bytes bytes = 2 * (bytes_for<KeyBox>(problem.a.size + max_lanes) +
                                 bytes_for<KeyBox>(has_two_sets ? problem.b.size + max_lanes : 0));
        if (bytes > settings.pair_buffer_bytes / 2) return false;
        settings.pair_buffer_bytes /= 2;
        Arena arena = take(Purpose::pieces, bytes);
        Problem sheared = problem;
        const KeyBox* const of_a = apply(sheared.a, arena);
        const KeyBox* const of_b = has_two_sets ? apply(sheared.b, arena) : of_a;
        if (!has_two_sets) sheared.b = sheared.a;
        if (area_after_ > area_before_ * tuning::most_sheared_share) return false;

        // A check is only of the pairs whose own boxes overlapped.
        const auto filter = [&](const Batch& batch) {
            return hand_over(receive, batch,
                             batch.pairs.filtered([=](Id i, Id j) { return overlap(of_a[i], of_b[j]); }));
        };
        find_pairs(sheared, settings, take, Receiver(&filter));
        return true;
    }

private:
    Shear(double slope, KeyKind kind) : slope_(slope), kind_(kind) {}

    // Replaces a side's boxes, and returns the old ones by id.
    const KeyBox* apply(ProblemSide& side, Arena& arena) {
        KeyBox* const before = arena.take<KeyBox>(side.size + max_lanes);
        KeyBox* const after = arena.take<KeyBox>(side.size + max_lanes);
        for (std::size_t k = 0; k < side.boxes.count; ++k) {
            const Id id = side.boxes.id[k];
            before[id] = side.boxes.box[k];
            after[k] = sheared(before[id], side.bands.read ? side.bands(id) : Band{});
        }
        side.boxes.box = after;
        return before;
    }

    // A band is a hexagon, with three corners at each end. One of them is lowest, and its opposite highest.
    KeyBox sheared(const KeyBox& box, const Band& band) {
        const double x1 = value_of(box.x1, kind_), y1 = value_of(box.y1, kind_), x2 = value_of(box.x2, kind_),
                     y2 = value_of(box.y2, kind_);
        const double start = (band.rises ? y1 : y2) - slope_ * x1, across = -slope_ * (x2 - x1),
                     up = band.rises ? y2 - y1 : y1 - y2;
        const double width = smaller<double>(band.width, 1), whole = across + up;
        const double least = smaller(smaller(0.0, width * smaller(across, up)),
                                     whole - larger(0.0, width * larger(across, up)));
        const double error =
            key_error(y1, y2, kind_) + std::abs(slope_) * key_error(x1, x2, kind_) + least_normal<float>;
        const double low = start + least - error, high = start + whole - least + error;
        HANTEI_DETAIL_ASSERT(low <= high);
        area_before_ += (x2 - x1) * (y2 - y1);
        area_after_ += (x2 - x1) * (high - low);
        return {box.x1, key_near(low, kind_), box.x2, key_near(high, kind_)};
    }

    double slope_;
    KeyKind kind_;
    double area_before_ = 0, area_after_ = 0;
};

}  // namespace hantei::detail
