// The inner loops that build and search a Lookup, compiled once for each instruction set. They are apart from
// those of the broad phase so that a program without an Index does not compile them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../broadphase/kernels.hpp"
#include "bvh.hpp"
#include "cells.hpp"
#include "loose_grid.hpp"
#include "sizes.hpp"

namespace hantei::detail {

// What the kernels that list ids may write past their limit.
inline constexpr std::size_t few_overrun = 3 * Bvh::width;

struct LookupKernels {
    // Writes each box's slot, and sets the cells' reach. An oversize box gets the slot after the last, and
    // one with `x1 > x2` the slot after that.
    void (*place)(const Boxes&, Cells&, std::uint32_t* slot_of);

    // These fill whole nodes. `enclose_nodes` repeats the last child's bounds to do so.
    void (*fill_leaves)(const KeyBox* boxes, const Id* ids, Span<BvhNode> leaves);
    void (*enclose_nodes)(Span<const BvhNode> children, BvhNode* parents);

    // Takes nodes of `level` off the front of `nodes`, and writes those of their children that the probe
    // overlaps, until they are more than `out` has. It names them by `ids`, unless that is null. It returns
    // how many they are.
    std::size_t (*descend)(const Bvh::Level& level, const Id* ids, const KeyBox& probe, Span<const Id>& nodes,
                           Span<Id> out);

    // These write the ids of the boxes that a probe overlaps, and return how many there then are; or else
    // more than `most_few`, if they are or if the probe is large. They may write `few_overrun` past that
    // many. `search_lists` adds to the first `count`.
    std::size_t (*search_cells)(const SortedBoxes&, const KeyBox& probe, Id* out);
    std::size_t (*search_lists)(const ListedBoxes&, const KeyBox& probe, Id* ids, std::size_t count);

    // Likewise in the nodes from `first` to before `last`, for all of whose entries `out` has room.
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

HANTEI_DETAIL_INLINE const LookupKernels& lookup_kernels([[maybe_unused]] Simd simd) {
#ifdef HANTEI_DETAIL_AVX
    if (simd == Simd::avx512) return avx512::lookup_table;
    if (simd == Simd::avx2) return avx2::lookup_table;
#endif
#ifdef HANTEI_DETAIL_X86
    if (simd == Simd::sse2) return sse2::lookup_table;
#endif
#ifdef HANTEI_DETAIL_NEON
    if (simd == Simd::neon) return neon::lookup_table;
#endif
#ifdef HANTEI_DETAIL_WASM
    if (simd == Simd::wasm) return wasm::lookup_table;
#endif
    return scalar::lookup_table;
}

}  // namespace hantei::detail
