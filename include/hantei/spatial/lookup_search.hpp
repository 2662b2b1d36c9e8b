// Finds what probes overlap in a Lookup.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "../broadphase/pieces.hpp"
#include "../core/function_ref.hpp"
#include "api.hpp"
#include "lookup.hpp"

namespace hantei::detail {

class LookupSearch {
public:
    HANTEI_DETAIL_INLINE LookupSearch(const LookupKernels& kernels, const Lookup& lookup)
        : kernels_(kernels), lookup_(lookup), moved_(lookup.moved()) {}

    // Adds a pair (probe's id, box's id) for each overlap. Returns whether they are in loop order.
    HANTEI_DETAIL_INLINE bool probe(const Boxes& probes, PairBuffer& out) {
        bool is_in_order = true;
        const LooseGrid* loose = lookup_.loose_grid();
        for (std::size_t first = 0; first < probes.count && !out.has_overflowed(); first += batch_size) {
            const Boxes batch = probes.slice(first, smaller(first + batch_size, probes.count));
            const std::size_t before = out.count;
            const std::uint64_t left_out =
                loose ? kernels_.search_loose_grid(*loose, batch, out) : low_bits(batch.count);
            if (HANTEI_DETAIL_LIKELY(left_out == 0 && moved_.empty()) || out.has_overflowed()) continue;
            is_in_order = false;
            out.count = before + unmoved(out.slice(before, out.count)).count;
            if (probe_the_rest(batch, left_out, out) >= most_left_out) loose = nullptr;
        }
        lookup_.charge(probes.count * loss_per_probe);
        return is_in_order;
    }

    // See `find_few` in api.hpp.
    HANTEI_DETAIL_INLINE std::size_t find_few(const KeyBox& probe, Id* out) const {
        Visits visits;
        Id i[most_few + overrun], j[most_few + overrun];
        PairBuffer hits{{i, j, 0}, most_few};
        if (HANTEI_DETAIL_UNLIKELY(!lookup_.grid().list_leaves(probe, 0, visits))) return most_few + 1;
        const Bvh& bvh = lookup_.grid().bvh();
        kernels_.descend(bvh.levels[0], bvh.ids, &probe, visits.take_all(), hits);
        if (HANTEI_DETAIL_UNLIKELY(!moved_.empty()) && !hits.has_overflowed()) {
            hits.count = unmoved(hits).count;
            if (!moved_.list_leaves(probe, 0, visits)) {
                const std::size_t nodes = moved_.leaves().entries / Bvh::width;
                if (nodes > Visits::most_per_probe) return most_few + 1;
                visits.add(0, 0, static_cast<std::uint32_t>(nodes));
            }
            kernels_.descend(moved_.leaves(), moved_.ids(), &probe, visits.take_all(), hits);
            if (!hits.has_overflowed()) hits.count = occupied(hits).count;
        }
        if (HANTEI_DETAIL_LIKELY(!hits.has_overflowed())) kernels_.sort_few_ids(j, hits.count, out);
        return hits.count;
    }

    // See `find_touching` in api.hpp.
    HANTEI_DETAIL_NOINLINE void find_touching(Among among, const KeyBox& probe, const Band& band,
                                              IdVisitor found) {
        const SetSample& sample = lookup_.grid().sample();
        std::optional<Splitter> splitter;
        if (band.width < 1 && sample.count >= tuning::least_split_against)
            splitter.emplace(sample, lookup_.kind());
        const std::size_t count = splitter && splitter->is_large(probe) ? splitter->count(probe, band) : 1;

        // A box touches neighbouring pieces only, so it has been found before if it touches the previous one.
        KeyBox pieces[1 + batch_size];
        std::size_t first = 0;
        const auto report = [&, boxes = lookup_.boxes()](const PairSpan& hits) {
            const PairSpan fresh = count == 1 ? hits : hits.filtered([&](Id k, Id j) {
                return first + k == 0 || !overlap(pieces[k], boxes[j]);
            });
            return found({fresh.j, fresh.count});
        };
        for (; first < count; first += batch_size) {
            const std::size_t size = smaller(batch_size, count - first);
            if (first > 0) pieces[0] = pieces[batch_size];
            for (std::size_t k = 0; k < size; ++k)
                pieces[1 + k] = count == 1 ? probe : splitter->piece(probe, band, first + k, count);
            if (among == Among::all && !search_unmoved(pieces + 1, low_bits(size), Report(&report))) return;
            if (!search_moved(pieces + 1, low_bits(size), Report(&report))) return;
        }
    }

private:
    // Is told of probes' positions and the ids of the boxes that they overlap. Returns whether to go on.
    using Report = FunctionRef<bool(const PairSpan&)>;

    static constexpr std::size_t batch_size = LooseGrid::batch_size;

    // Once the loose grid leaves out this many probes of a batch, the later ones do not try it.
    static constexpr std::size_t most_left_out = batch_size * 3 / 4;

    static constexpr std::size_t most_below = 160;  // Children of one level at a time.
    static constexpr std::size_t overrun =
        2 * Bvh::width;  // What the kernels write past a buffer's capacity.

    // The nanoseconds that optimising would save, by the race's `level_2kx100k` and the benchmark `towns`.
    static constexpr std::size_t loss_per_probe = 15, loss_per_visit = 4;

    // For the probes whose bits are set. These two return whether `report` wants more.
    HANTEI_DETAIL_NOINLINE bool search_unmoved(const KeyBox* probes, std::uint64_t bits, Report report) {
        const auto filter = [&](const PairSpan& hits) { return report(unmoved(hits)); };
        const Report filtered = moved_.empty() ? report : Report(&filter);
        const Bvh& leaves = lookup_.grid().bvh();
        Visits visits;
        Id positions[batch_size], roots[batch_size];
        std::size_t too_large = 0;
        for (; bits != 0; bits &= bits - 1) {
            const Id position = lowest_bit(bits);
            if (!visits.has_room_for_a_probe() && !walk(leaves, 0, probes, visits.take_all(), filtered))
                return false;
            if (lookup_.grid().list_leaves(probes[position], position, visits)) continue;
            positions[too_large] = position;
            roots[too_large++] = 0;
        }
        if (!walk(leaves, 0, probes, visits.take_all(), filtered)) return false;
        const Bvh& bvh = lookup_.bvh();
        if (too_large == 0 || bvh.height == 0) return true;
        visited_ = 0;
        const bool goes_on = walk(bvh, bvh.height - 1, probes, {positions, roots, too_large}, filtered);
        lookup_.charge(visited_ * loss_per_visit);
        return goes_on;
    }

    HANTEI_DETAIL_NOINLINE bool search_moved(const KeyBox* probes, std::uint64_t bits, Report report) {
        if (moved_.empty()) return true;
        const auto filter = [&](const PairSpan& hits) { return report(occupied(hits)); };
        Bvh leaves;
        leaves.levels[0] = moved_.leaves();
        leaves.ids = moved_.ids();
        Visits visits;
        const auto make_room = [&] {
            return visits.has_room_for_a_probe() ||
                   walk(leaves, 0, probes, visits.take_all(), Report(&filter));
        };
        const auto nodes = static_cast<std::uint32_t>(leaves.levels[0].entries / Bvh::width);
        for (; bits != 0; bits &= bits - 1) {
            const Id position = lowest_bit(bits);
            if (!make_room()) return false;
            if (moved_.list_leaves(probes[position], position, visits)) continue;
            for (std::uint32_t first = 0; first < nodes; first += Visits::most_per_probe) {
                if (!make_room()) return false;
                visits.add(position, first, smaller<std::uint32_t>(nodes - first, Visits::most_per_probe));
            }
        }
        return walk(leaves, 0, probes, visits.take_all(), Report(&filter));
    }

    HANTEI_DETAIL_INLINE PairSpan unmoved(const PairSpan& hits) const {
        if (moved_.empty()) return hits;
        return hits.filtered([bits = moved_.bits()](Id /*i*/, Id j) { return !has_bit(bits, j); });
    }

    // A vacant lane overlaps a probe that covers every key.
    HANTEI_DETAIL_INLINE static PairSpan occupied(const PairSpan& hits) {
        return hits.filtered([](Id /*i*/, Id j) { return j != MovedBoxes::vacant; });
    }

    // Returns how many probes were left out.
    HANTEI_DETAIL_NOINLINE std::size_t probe_the_rest(const Boxes& probes, std::uint64_t left_out,
                                                      PairBuffer& out) {
        const auto report = [&](const PairSpan& hits) {
            if (out.count + hits.count > out.capacity) {
                out.give_up();
                return false;
            }
            const PairSpan to{out.i + out.count, out.j + out.count, hits.count};
            for (std::size_t k = 0; k < to.count; ++k) {
                to.i[k] = probes.id[hits.i[k]];
                to.j[k] = hits.j[k];
            }
            out.count += to.count;
            return true;
        };
        if (search_unmoved(probes.box, left_out, Report(&report)))
            search_moved(probes.box, low_bits(probes.count), Report(&report));
        std::size_t count = 0;
        for (; left_out != 0; left_out &= left_out - 1) ++count;
        return count;
    }

    // All the visits to one level go down together, so that no branch depends on a box and their cache misses
    // overlap.
    bool walk(const Bvh& bvh, std::size_t level, const KeyBox* probes, PairSpan visits, Report report) {
        visited_ += visits.count;
        while (visits.count > 0) {
            Id i[most_below + overrun], j[most_below + overrun];
            PairBuffer below{{i, j, 0}, most_below};
            const std::size_t done =
                kernels_.descend(bvh.levels[level], level == 0 ? bvh.ids : nullptr, probes, visits, below);
            visits = visits.slice(done, visits.count);
            if (!(level > 0 ? walk(bvh, level - 1, probes, below, report) : report(below))) return false;
        }
        return true;
    }

    const LookupKernels& kernels_;
    const Lookup& lookup_;
    const MovedBoxes& moved_;
    std::size_t visited_ = 0;
};

}  // namespace hantei::detail
