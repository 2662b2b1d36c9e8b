// Drives the sweep kernels over one table of boxes, and turns their hits into pairs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/arena.hpp"
#include "../core/bits.hpp"
#include "kernel_table.hpp"

namespace hantei::detail {

// Pairs probes with runs of a table, a batch at a time.
class Prober {
public:
    Prober(const Kernels& kernels, const KeyBox* probes, const SweepTable& table, PairOrder order,
           PairSink& sink)
        : kernels_(kernels), probes_(probes), table_(table), order_(order), sink_(sink) {}

    // Adds the `count` runs `run_of(0)`, `run_of(1)` and so on.
    template <class RunOf>
    HANTEI_DETAIL_INLINE void add(std::size_t count, RunOf run_of) {
        for (std::size_t k = 0; k < count && !sink_.overflowed;) {
            const std::size_t last = smaller(count, k + batch - waiting_);
            Run* run = runs_ + waiting_;
            waiting_ += last - k;
            for (; k < last; ++k) *run++ = run_of(k);
            if (waiting_ == batch) flush();
        }
    }

    HANTEI_DETAIL_NOINLINE void flush() {
        Hit room[hit_room];
        for (std::size_t next = 0; next < waiting_ && !sink_.overflowed;) {
            const Span<Hit> hits{room,
                                 kernels_.match_runs(probes_, table_.columns, {runs_, waiting_}, next, room)};
            switch (order_) {
                case PairOrder::probe_first: report<PairOrder::probe_first>(hits); break;
                case PairOrder::target_first: report<PairOrder::target_first>(hits); break;
                case PairOrder::ascending: report<PairOrder::ascending>(hits); break;
            }
        }
        waiting_ = 0;
    }

private:
    static constexpr std::size_t batch = 128;

    template <PairOrder Order>
    void report(Span<Hit> hits) const {
        if (!sink_.has_room(hits.size)) return;
        const Id* const ids = table_.ids;
        Pair* out = sink_.next;
        for (const Hit hit : hits) {
            const Run& run = runs_[tag_of(hit)];
            if (HANTEI_DETAIL_LIKELY(position_of(hit) < run.last))
                out = append_pair(out, Order, run.id, ids[position_of(hit)]);
        }
        sink_.next = out;
    }

    const Kernels& kernels_;
    const KeyBox* probes_;
    const SweepTable& table_;
    PairOrder order_;
    PairSink& sink_;
    std::size_t waiting_ = 0;
    Run runs_[batch];
};

// Pairs a table with itself. `finish(position, first)` pairs one box with all that it reaches from `first`
// on.
template <class Finish>
void pair_neighbours(const Kernels& kernels, const SweepTable& table, PairSink& sink, Finish finish) {
    NeighbourWalk walk;
    Hit hits[hit_room];
    const Id* const ids = table.ids;
    const Bins* const cells = table.cells;
    while (walk.first < table.count) {
        const std::size_t count = kernels.match_neighbours(table, walk, hits);
        if (!sink.has_room(count)) return;
        Pair* out = sink.next;
        for (const Hit hit : Span<Hit>{hits, count}) {
            const std::size_t box = position_of(hit), neighbour = box + tag_of(hit);
            // Otherwise it is padding, or in another row.
            if (HANTEI_DETAIL_LIKELY(low_bin(cells[neighbour]) <= high_bin(cells[box]))) {
                out = append_pair(out, PairOrder::ascending, ids[box], ids[neighbour]);
            }
        }
        sink.next = out;
        if (walk.stragglers == 0) continue;
        for (; walk.stragglers != 0; walk.stragglers &= walk.stragglers - 1) {
            const std::size_t box = walk.first + lowest_bit(walk.stragglers);
            finish(box, box + walk.distance);
        }
        walk.first += kernels.lanes, walk.distance = 1;
    }
}

}  // namespace hantei::detail
