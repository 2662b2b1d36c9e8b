// Drives the sweep kernels over one table of boxes, and turns their hits into pairs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/arena.hpp"
#include "../core/bits.hpp"
#include "kernel_table.hpp"

namespace hantei::detail {

class Leaf {
public:
    // `columns` holds `targets.box[order[k]]` at position k.
    Leaf(const Kernels& kernels, const Boxes& targets, const Position* order, const Columns& columns,
         PairSink& sink)
        : kernels_(kernels), targets_(targets), order_(order), columns_(columns), sink_(sink) {}

    // Pairs each probe with the targets in `run_of(probe's position)`.
    template <class RunOf>
    void probe(const Boxes& probes, PairOrder pair_order, RunOf run_of) const {
        constexpr std::size_t batch = 256;
        Run runs[batch];
        for (std::size_t first = 0; first < probes.count && !sink_.overflowed; first += batch) {
            const std::size_t count = smaller(batch, probes.count - first);
            for (std::size_t k = 0; k < count; ++k) runs[k] = run_of(static_cast<Position>(first + k));
            match(probes, pair_order, {runs, count});
        }
    }

    // Pairs the targets with each other. They are sorted by `ruler`; `bins` is by a target's own position.
    HANTEI_DETAIL_NOINLINE void pair_neighbours(const Ruler& ruler, const Bins* bins,
                                                const Position* bin_start) const {
        NeighbourWalk walk{columns_, targets_.count, &ruler};
        Hit hits[hit_room];
        while (walk.first < walk.count && !sink_.overflowed) {
            const std::size_t count = kernels_.match_neighbours(walk, hits);
            report<PairOrder::ascending, true>(targets_.id, {hits, count});
            if (walk.stragglers == 0) continue;

            Run runs[max_lanes];
            std::size_t run_count = 0;
            for (; walk.stragglers != 0; walk.stragglers &= walk.stragglers - 1) {
                const std::size_t position = walk.first + lowest_bit(walk.stragglers);
                if (position + walk.distance >= walk.count) continue;
                const Position p = order_[position];
                runs[run_count++] = {
                    p, static_cast<Position>(position + walk.distance),
                    bins ? bin_start[high_bin(bins[p]) + 1] : static_cast<Position>(walk.count)};
            }
            match(targets_, PairOrder::ascending, {runs, run_count});
            walk.first += kernels_.lanes, walk.distance = 1;
        }
    }

private:
    HANTEI_DETAIL_NOINLINE void match(const Boxes& probes, PairOrder pair_order, Span<Run> runs) const {
        Hit room[hit_room];
        while (runs.size > 0 && !sink_.overflowed) {
            const Span<Hit> hits{room, kernels_.match_runs(probes.box, columns_, runs, room)};
            switch (pair_order) {
                case PairOrder::probe_first: report<PairOrder::probe_first, false>(probes.id, hits); break;
                case PairOrder::target_first: report<PairOrder::target_first, false>(probes.id, hits); break;
                case PairOrder::ascending: report<PairOrder::ascending, false>(probes.id, hits); break;
            }
        }
    }

    // A hit holds a probe and a position or, between `Neighbours`, a distance and a position.
    template <PairOrder Order, bool Neighbours>
    void report(const Id* probe_ids, Span<Hit> hits) const {
        if (!sink_.has_room(hits.size)) return;
        const Boxes targets = targets_;
        const Position* const order = order_;
        Pair* out = sink_.next;
        HANTEI_DETAIL_UNROLL
        for (const Hit hit : hits) {
            const std::size_t position = position_of(hit) + (Neighbours ? tag_of(hit) : 0);
            if (!HANTEI_DETAIL_LIKELY(position < targets.count)) continue;
            const Id probe = probe_ids[Neighbours ? order[position_of(hit)] : tag_of(hit)];
            const Id target = targets.id[order[position]];
            *out = ordered_pair(Order, probe & ~guest_marks, target & ~guest_marks);
            out += (probe & target) <= ~guest_marks;
        }
        sink_.next = out;
    }

    const Kernels& kernels_;
    Boxes targets_;
    const Position* order_;
    Columns columns_;
    PairSink& sink_;
};

}  // namespace hantei::detail
