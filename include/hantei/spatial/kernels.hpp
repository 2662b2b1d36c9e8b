// The inner loops that search a Lookup, compiled once for each instruction set. They are apart from those of
// the broad phase so that a program without an Index does not compile them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../broadphase/kernels.hpp"
#include "lookup.hpp"

namespace hantei::detail {

struct LookupKernels {
    // A visit is the pair of a probe's position and a node of `level`. This adds the visits to those nodes'
    // children that the probes overlap, until `below` has overflowed. It returns how many of `visits` it has
    // dealt with.
    std::size_t (*descend)(const Bvh::Level& level, const KeyBox* probes, const PairSpan& visits,
                           PairBuffer& below);

    // Adds the pairs of up to a batch of probes, in order. Returns a bit for each probe that it had to leave
    // out.
    std::uint64_t (*search_grid)(const LooseGrid&, const Boxes& probes, PairBuffer&);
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
