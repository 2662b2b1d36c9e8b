// The inner loops that build and search a Lookup, compiled once for each instruction set. They are apart from
// those of the broad phase so that a program without an Index does not compile them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../broadphase/kernels.hpp"
#include "bvh.hpp"
#include "cells.hpp"
#include "loose_grid.hpp"

namespace hantei::detail {

struct LookupKernels {
    // Writes each box's slot, and sets the cells' reach. An oversize box gets the slot after the last, and
    // one with `x1 > x2` the slot after that.
    void (*place)(const Boxes&, Cells&, std::uint32_t* slot_of);

    // These fill whole nodes. `enclose_nodes` repeats the last child's bounds to do so.
    void (*fill_leaves)(const KeyBox* boxes, const Id* ids, Span<BvhNode> leaves);
    void (*enclose_nodes)(Span<const BvhNode> children, BvhNode* parents);

    // A visit is the pair of a probe's position and a node of `level`. This adds the visits to those nodes'
    // children that the probes overlap, until `below` has overflowed. It names the children by `ids`, unless
    // that is null. It returns how many of `visits` it has dealt with.
    std::size_t (*descend)(const Bvh::Level& level, const Id* ids, const KeyBox* probes,
                           const PairSpan& visits, PairBuffer& below);

    // Sorts distinct ids, in quadratic time. It writes `max_lanes` entries past their end, and one past that
    // of `out`.
    void (*sort_few_ids)(Id* ids, std::size_t count, Id* out);

    // Adds the pairs of up to a batch of probes, in order. Returns a bit for each probe that it had to leave
    // out.
    std::uint64_t (*search_loose_grid)(const LooseGrid&, const Boxes& probes, PairBuffer&);
};

}  // namespace hantei::detail

#define HANTEI_DETAIL_KERNELS "../spatial/kernels.inl"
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
    return scalar::lookup_table;
}

}  // namespace hantei::detail
