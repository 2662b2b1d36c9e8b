// The inner loops that build and search a Lookup, compiled once for each instruction set. They are apart from
// those of the broad phase so that a program without an Index does not compile them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../broadphase/kernels.hpp"
#include "cells.hpp"
#include "lookup_types.hpp"
#include "loose_grid.hpp"
#include "moved_boxes.hpp"

namespace hantei::detail {

// What the kernels that list ids may write past their limit.
inline constexpr std::size_t few_overrun = 3 * Bvh::width;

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
    std::size_t (*descend)(const Bvh::Level& level, const Id* ids, const KeyBox& probe, Span<const Id>& nodes,
                           Span<Id> out);

    // These write the ids of the boxes that a probe overlaps, and return how many there then are. If the hits
    // are too many or the probe is too large, they give up and return more than `most_few`. The array has
    // room for `most_few` + `few_overrun` ids. `search_lists` appends to the first `count` of them.
    std::size_t (*search_cells)(const SortedBoxes&, const KeyBox& probe, Id* out);
    std::size_t (*search_lists)(const ListedBoxes&, const KeyBox& probe, Id* ids, std::size_t count);

    // The same for all boxes in the nodes from `first` to before `last`, for all of whose entries `out` has
    // room.
    std::size_t (*search_nodes)(const ListedBoxes&, std::uint32_t first, std::uint32_t last,
                                const KeyBox& probe, Id* out);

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
