// Finds what probes overlap in a Lookup.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/function_ref.hpp"
#include "kernels.hpp"

namespace hantei::detail {

class LookupSearch {
public:
    HANTEI_DETAIL_INLINE LookupSearch(const Kernels& kernels, const Lookup& lookup)
        : kernels_(lookup_kernels(kernels.simd)), grid_(lookup.grid), bvh_(lookup.bvh) {}

    // Returns whether the pairs are in loop order, as those from the grid are.
    HANTEI_DETAIL_INLINE bool probe(const Boxes& probes, PairBuffer& out) const {
        bool is_in_order = true;
        bool grid_serves = grid_.starts != nullptr;
        for (std::size_t first = 0; first < probes.count && !out.has_overflowed();
             first += LooseGrid::batch_size) {
            const Boxes batch = probes.slice(first, smaller(first + LooseGrid::batch_size, probes.count));
            const std::uint64_t left_out =
                grid_serves ? kernels_.search_grid(grid_, batch, out) : low_bits(batch.count);
            if (HANTEI_DETAIL_LIKELY(left_out == 0)) continue;
            is_in_order = false;
            grid_serves = probe_bvh(batch, left_out, out) < most_left_out;
        }
        return is_in_order;
    }

    HANTEI_DETAIL_INLINE void find_touching(const KeyBox& probe,
                                            FunctionRef<bool(Span<const Id>)> found) const {
        if (grid_.starts) {
            KeyBox boxes[1 + max_lanes];
            Id ids[1 + max_lanes];
            BoxStore probes{boxes, ids, 0};
            probes.push_back(probe, 0);
            Id i[LooseGrid::longest_list + PairBuffer::overrun],
                j[LooseGrid::longest_list + PairBuffer::overrun];
            PairBuffer out{{i, j, 0}, LooseGrid::longest_list};
            if (kernels_.search_grid(grid_, probes, out) == 0) {
                found({j, out.count});
                return;
            }
        }
        Id zero = 0;
        const auto report = [found](const PairSpan& hits) { return found({hits.j, hits.count}); };
        if (bvh_.height > 0) walk(bvh_.height - 1, &probe, {&zero, &zero, 1}, Report(&report));
    }

private:
    // Once the grid leaves out this many probes of a batch, the later ones go straight to the BVH.
    static constexpr std::size_t most_left_out = LooseGrid::batch_size * 3 / 4;

    static constexpr std::size_t most_visits = 160;  // Of one level at a time.

    // Is told of probes' positions and the ids of the boxes that they overlap. Returns whether to go on.
    using Report = FunctionRef<bool(const PairSpan&)>;

    // For the probes whose bits are set. Returns how many those are.
    HANTEI_DETAIL_NOINLINE std::size_t probe_bvh(const Boxes& probes, std::uint64_t bits,
                                                 PairBuffer& out) const {
        Id positions[LooseGrid::batch_size], roots[LooseGrid::batch_size] = {};
        std::size_t count = 0;
        for (; bits != 0; bits &= bits - 1) positions[count++] = lowest_bit(bits);
        const auto report = [&](const PairSpan& hits) {
            if (out.count + hits.count > out.capacity) {
                out.give_up();
                return false;
            }
            for (std::size_t k = 0; k < hits.count; ++k) {
                out.i[out.count + k] = probes.id[hits.i[k]];
                out.j[out.count + k] = hits.j[k];
            }
            out.count += hits.count;
            return true;
        };
        if (bvh_.height > 0) walk(bvh_.height - 1, probes.box, {positions, roots, count}, Report(&report));
        return count;
    }

    // All the visits to one level go down together, so that no branch depends on a box and their cache misses
    // overlap.
    bool walk(std::size_t level, const KeyBox* probes, PairSpan visits, Report report) const {
        if (level == 0 && visits.count <= Bvh::width) {
            for (const Id leaf : Span<Id>{visits.j, visits.count}) bvh_.prefetch_ids(leaf);
        }
        while (visits.count > 0) {
            Id i[most_visits + PairBuffer::overrun], j[most_visits + PairBuffer::overrun];
            PairBuffer below{{i, j, 0}, most_visits};
            visits = visits.slice(kernels_.descend(bvh_.levels[level], probes, visits, below), visits.count);
            if (level == 0) {
                for (Id& entry : Span<Id>{j, below.count}) entry = bvh_.ids[entry];
            }
            if (!(level > 0 ? walk(level - 1, probes, below, report) : report(below))) return false;
        }
        return true;
    }

    const LookupKernels& kernels_;
    const LooseGrid& grid_;
    const Bvh& bvh_;
};

}  // namespace hantei::detail
