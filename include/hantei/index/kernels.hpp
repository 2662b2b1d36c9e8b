// The inner loops that build and search a Lookup, compiled once for each instruction set. They are apart from
// those of the broad phase so that a program without an Index does not compile them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "../broadphase/kernels.hpp"
#include "../broadphase/pieces.hpp"
#include "cells.hpp"
#include "lookup_types.hpp"
#include "loose_grid.hpp"
#include "moved_boxes.hpp"

namespace hantei::detail {

// What the kernels that list ids may write past their limit.
inline constexpr std::size_t few_overrun = 3 * Bvh::width;

// The band of a long diagonal probe. Its bounds are cut into steps, and a weighted sum of a corner's steps
// along x and y says where that corner lies across the band. So the test takes only integers, for any keys.
struct Diagonal {
    Quantiser x, y;
    Key x_weight, y_weight;  // The second is negative for a band that rises.
    Key least, most;         // The band's two edges.

    // There is none if the band would rule nothing out.
    static std::optional<Diagonal> of(const KeyBox& box, const Band& band, KeyKind kind) {
        // So many bits of steps keep the weighted sums below 2^31.
        static constexpr int step_bits = 13;
        // A corner's number of steps from the start, and the whole length's, are each less than two off.
        static constexpr double steps_error = 4;
        if (is_infinite(box, kind)) return std::nullopt;
        double width = band.width;
        const auto steps_along = [&](Axis axis) {
            const double low = value_of(box.low(axis), kind), high = value_of(box.high(axis), kind);
            // Far from the origin, finer steps could not be numbered.
            const int finest = exponent_of(larger(-low, high)) + 1 - Quantiser::range_exponent;
            const int exponent =
                larger(larger(exponent_of(high - low) - step_bits, finest), Quantiser::least_exponent(kind));
            width += (steps_error * power_of_two(exponent) + 2 * key_error(low, high, kind)) / (high - low);
            return Quantiser(kind, exponent, box.low(axis)).within(box.low(axis), box.high(axis));
        };
        HANTEI_DETAIL_ASSERT(box.x1 < box.x2 && box.y1 < box.y2);
        const Quantiser x = steps_along(Axis::x), y = steps_along(Axis::y);
        if (width >= 1) return std::nullopt;
        const Key across = x.cell(box.x2), down = y.cell(box.y2), whole = across * down;
        const Key middle = band.rises ? 0 : whole, half = static_cast<Key>(width * whole) + 1;
        return Diagonal{x, y, down, band.rises ? -across : across, middle - half, middle + half};
    }
};

// What a search looks for: the boxes that overlap a box and, unless that is null, a band within it.
struct KeyProbe {
    const KeyBox& box;
    const Diagonal* band = nullptr;
};

struct LookupKernels {
    // Writes each box's slot, and sets the cells' `most_extent`. An oversize box gets the slot after the
    // last, and one with `x1 > x2` the slot after that.
    void (*place)(const Boxes&, Cells&, std::uint32_t* slot_of);

    // These fill whole nodes. `enclose_nodes` repeats the last child's bounds to do so.
    void (*fill_leaves)(const KeyBox* boxes, const Id* ids, Span<BvhNode> leaves);
    void (*enclose_nodes)(Span<const BvhNode> children, BvhNode* parents);

    // Takes nodes of `level` off the front of `nodes`, writes those of their children that the probe
    // overlaps, and returns how many those are. It stops once they are more than `out.size`. For leaves,
    // `ids` gives the children's ids. For other levels it is null, and it writes their numbers in the level
    // below.
    std::size_t (*descend)(const Bvh::Level& level, const Id* ids, KeyProbe, Span<const Id>& nodes,
                           Span<Id> out);

    // These write the ids of the boxes that a probe overlaps, and return how many there then are. If the hits
    // are too many or the probe is too large, they give up and return more than `most_few`. The array has
    // room for `most_few` + `few_overrun` ids. `search_lists` appends to the first `count` of them.
    std::size_t (*search_cells)(const SortedBoxes&, const KeyBox& probe, Id* out);
    std::size_t (*search_lists)(const ListedBoxes&, KeyProbe, Id* ids, std::size_t count);

    // The same for all boxes in the nodes from `first` to before `last`, for all of whose entries `out` has
    // room.
    std::size_t (*search_nodes)(const ListedBoxes&, std::uint32_t first, std::uint32_t last, KeyProbe,
                                Id* out);

    // Sorts distinct ids, in quadratic time. It writes `max_lanes` entries past their end, and one past that
    // of `out`.
    void (*sort_few_ids)(Id* ids, std::size_t count, Id* out);

    // Adds the pairs of up to a batch of probes, in order. Returns a bit for each probe that it had to leave
    // out.
    std::uint64_t (*search_loose_grid)(const LooseGrid&, const Boxes& probes, PairBuffer&);
};

}  // namespace hantei::detail

#define HANTEI_DETAIL_KERNELS "../index/kernels.inl"
#include "../simd/each_target.inl"

namespace hantei::detail {

HANTEI_DETAIL_INLINE const LookupKernels& lookup_kernels(Simd simd) {
    return simd == Simd::scalar ? scalar::lookup_table : HANTEI_DETAIL_VECTOR_TABLE(simd, lookup_table);
}

}  // namespace hantei::detail
