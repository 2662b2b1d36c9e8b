// The inner loops that build and search a Lookup, compiled once for each instruction set. They are apart from
// those of the broad phase so that a program without an Index does not compile them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../broadphase/api.hpp"
#include "../broadphase/kernels.hpp"
#include "../broadphase/pieces.hpp"
#include "lookup.hpp"

namespace hantei::detail {

// What a search looks for: the boxes that overlap a box, and the band within it if that is below 1 wide.
struct KeyProbe {
    KeyBox box;
    Band band;
    KeyKind kind;
};

struct LookupKernels {
    // Writes the slot of each box that `ids` lists in ascending order, and sets the cells' `most_extent`. An
    // oversize box gets the slot after the last. Copies of the last id fill its vector.
    void (*place)(const LookupGrid&, Span<const KeyBox> boxes, Span<const Id> ids, Cells&,
                  std::uint32_t* slot_of);

    // Builds the BVH whose leaves are the first `count` ids of a table, in that order.
    Bvh (*pack_bvh)(const KeyBox* boxes, const BoxTable&, std::uint32_t count);

    // Writes the ids of the entries that a probe overlaps, and returns how many those are. It may write
    // `max_lanes` more.
    std::size_t (*search_nodes)(const BoxTable&, Span<const TableNode>, const KeyProbe&, Id* out);

    // See `find_few` in api.hpp.
    std::size_t (*find_few)(const LookupGrid&, KeyBox probe, Id* out);

    // Adds the pairs of up to a batch of probes, in order, and returns how many probes it has done. It stops
    // at one that is too large, or whose list is too long.
    std::size_t (*search_loose_grid)(const Lookup&, const Boxes& probes, PairBuffer&);
};

}  // namespace hantei::detail

#define HANTEI_DETAIL_KERNELS "../index/kernels.inl"
#include "../simd/each_target.inl"

namespace hantei::detail {

HANTEI_DETAIL_INLINE const LookupKernels& lookup_kernels(Simd simd) {
    return simd == Simd::scalar ? scalar::lookup_table : HANTEI_DETAIL_VECTOR_TABLE(simd, lookup_table);
}

}  // namespace hantei::detail
