// What an Index searches, and how a query or a check finds what its probes overlap there.
//
// Building one makes only a CellGrid, which is cheap enough for every frame. A level that stands still is
// searched faster once it is optimised, with a well-packed BVH and a loose grid, which take some thirty times
// as long to build. So searches add up the time that those would have saved, and the one that brings the sum
// to their cost builds them. No use of an Index then costs more than about twice the better choice (the rule
// of the ski rental problem).
//
// That search writes only to memory that was set aside, and other threads do not wait for it.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include "../broadphase/api.hpp"
#include "../broadphase/search.hpp"
#include "../broadphase/sort.hpp"
#include "../core/meta.hpp"
#include "bvh.hpp"
#include "cell_grid.hpp"
#include "lookup_types.hpp"
#include "loose_grid.hpp"
#include "moved_boxes.hpp"

namespace hantei::detail {

class Lookup {
public:
    Lookup(const BoxesById& boxes, const Arena& memory, const Arena& spare)
        : boxes_(boxes),
          spare_(spare),
          simd_(best_kernels().simd),
          grid_(best_kernels(), boxes, memory, spare) {}

    HANTEI_DETAIL_INLINE Simd simd() const { return simd_; }
    HANTEI_DETAIL_INLINE const LookupKernels& kernels() const { return lookup_kernels(simd_); }
    const KeyBox* boxes() const { return boxes_.box; }
    std::size_t size() const { return boxes_.size; }
    const CellGrid& grid() const { return grid_; }
    const MovedBoxes& moved() const { return moved_; }
    MovedBoxes& moved() { return moved_; }

    HANTEI_DETAIL_INLINE bool is_optimised() const { return is_optimised_.load(std::memory_order_acquire); }

    // The well-packed BVH if it has been built, and otherwise the grid's.
    HANTEI_DETAIL_INLINE const Bvh& bvh() const { return is_optimised() ? packed_ : grid_.bvh(); }

    // Null if there is none.
    HANTEI_DETAIL_INLINE const LooseGrid* loose_grid() const {
        return is_optimised() && loose_.starts ? &loose_ : nullptr;
    }

    // Whether a probe is so large that its band, if it has one, would rule out enough to pay. Ranks do not
    // keep a diagonal straight.
    HANTEI_DETAIL_INLINE bool wants_band(const KeyBox& probe) const {
        return boxes_.size >= tuning::least_split_against && !boxes_.are_ranks &&
               smaller(extent_of(probe, Axis::x, boxes_.kind), extent_of(probe, Axis::y, boxes_.kind)) >
                   least_banded_spacings * grid_.spacing();
    }

    std::optional<Diagonal> diagonal(const KeyBox& probe, const Band& band) const {
        return band.width < 1 ? Diagonal::of(probe, band, boxes_.kind) : std::nullopt;
    }

    // Adds time that optimising would have saved, and optimises once the sum is as much as that costs.
    HANTEI_DETAIL_INLINE void charge(std::size_t nanoseconds) const {
        if (is_optimised()) return;
        const std::size_t units = nanoseconds / nanoseconds_per_unit + 1;
        if (charged_.fetch_add(units, std::memory_order_relaxed) / units_per_box > boxes_.size + fixed_cost)
            optimise();
    }

    HANTEI_DETAIL_NOINLINE void optimise() const {
        if (is_claimed_.exchange(true, std::memory_order_relaxed)) return;
        if (!moved_.empty())
            boxes_.valid = keep_if(boxes_.valid, [&](Id id) { return !has_bit(moved_.bits(), id); });
        HANTEI_DETAIL_ASSERT(!is_optimised() && spare_.fits(LookupSizes::spare(boxes_.valid.size)));
        Arena arena = spare_.poisoned();
        const Span<Id> order{arena.take<Id>(boxes_.valid.size + Bvh::width), boxes_.valid.size};
        BvhOrder::find(boxes_, arena, order.data);
        packed_ = pack_bvh(kernels(), boxes_.box, order, arena.take_arena(Bvh::node_bytes(order.size)));
        loose_ = LooseGridBuilder(boxes_).build(best_kernels(), arena);
        is_optimised_.store(true, std::memory_order_release);
    }

    // Ends its use of the spare memory, until it is optimised again. No search may be running.
    void release_spare() {
        is_optimised_.store(false, std::memory_order_relaxed);
        is_claimed_.store(false, std::memory_order_relaxed);
        charged_.store(0, std::memory_order_relaxed);
    }

private:
    // Optimising costs about 200 ns a box, plus as much as for `fixed_cost` boxes (the benchmark
    // `first_build`). Time is counted in units so large that the sum fits 32 bits.
    static constexpr std::size_t nanoseconds_per_unit = 50, units_per_box = 4, fixed_cost = 32;

    // In mean distances between boxes (the benchmark `diagonal_shots`).
    static constexpr double least_banded_spacings = 3;

    mutable BoxesById boxes_;  // Only `optimise` uses `valid`.
    Arena spare_;
    Simd simd_;
    CellGrid grid_;
    MovedBoxes moved_;

    mutable Bvh packed_;
    mutable LooseGrid loose_;
    mutable std::atomic<bool> is_optimised_{false};

    // On a cache line of their own, since several threads may write to them.
    alignas(cache_line) mutable std::atomic<std::size_t> charged_{0};
    mutable std::atomic<bool> is_claimed_{false};
};
static_assert(sizeof(Lookup) <= LookupSizes::own_bytes);

class LookupSearch {
public:
    HANTEI_DETAIL_INLINE LookupSearch(const LookupKernels& kernels, const Lookup& lookup)
        : kernels_(kernels), lookup_(lookup), moved_(lookup.moved()) {}

    // Adds a pair (probe's id, box's id) for each overlap. Returns whether they are in loop order.
    HANTEI_DETAIL_INLINE bool probe(const Boxes& probes, BandSource bands, PairBuffer& out) {
        bool is_in_order = true;
        const LooseGrid* loose = lookup_.loose_grid();
        for (std::size_t first = 0; first < probes.count && !out.has_overflowed(); first += batch_size) {
            const Boxes batch = probes.slice(first, smaller(first + batch_size, probes.count));
            const std::size_t before = out.count;
            const bool tries_loose = loose && !(bands.read && wants_bands(batch));
            const std::uint64_t left_out =
                tries_loose ? kernels_.search_loose_grid(*loose, batch, out) : low_bits(batch.count);
            if (HANTEI_DETAIL_LIKELY(left_out == 0 && moved_.empty()) || out.has_overflowed()) continue;
            is_in_order = false;
            if (!moved_.empty())
                out.count = before + out.slice(before, out.count)
                                         .filtered([bits = moved_.bits()](Id /*i*/, Id j) {
                                             return !has_bit(bits, j);
                                         })
                                         .count;
            if (probe_the_rest(batch, bands, left_out, out) >= most_left_out && tries_loose) loose = nullptr;
        }
        lookup_.charge(probes.count * loss_per_probe);
        return is_in_order;
    }

    // See `find_few` in api.hpp.
    HANTEI_DETAIL_INLINE std::size_t find_few(const KeyBox& probe, Id* out) const {
        Id ids[most_few + few_overrun];
        std::size_t count = kernels_.search_cells(lookup_.grid().sorted(), probe, ids);
        if (HANTEI_DETAIL_UNLIKELY(!moved_.empty()) && count <= most_few)
            count = kernels_.search_lists(moved_.lists(), {probe}, ids, keep_unmoved({ids, count}).size);
        if (count <= tiny) {
            sort_tiny(ids, count, out);
        } else if (HANTEI_DETAIL_LIKELY(count <= most_few)) {
            kernels_.sort_few_ids(ids, count, out);
        }
        return count;
    }

    // See `find_touching` in api.hpp.
    HANTEI_DETAIL_NOINLINE void find_touching(Among among, const KeyBox& box, const Band& band,
                                              IdVisitor found) {
        const std::optional<Diagonal> diagonal =
            lookup_.wants_band(box) ? lookup_.diagonal(box, band) : std::nullopt;
        const KeyProbe probe{box, diagonal ? &*diagonal : nullptr};
        const auto report = [&](Span<Id> ids) { return found({ids.data, ids.size}); };
        if (among == Among::moved || search_unmoved(probe, report)) search_moved(probe, report);
    }

private:
    // Is told the ids of some boxes, which it may overwrite. Returns whether to go on.
    using Report = FunctionRef<bool(Span<Id>)>;

    static constexpr std::size_t batch_size = LooseGrid::batch_size;

    // Once the loose grid leaves out this many probes of a batch, the later ones do not try it.
    static constexpr std::size_t most_left_out = batch_size * 3 / 4;

    static constexpr std::size_t most_below = 160;  // A walk lists about this many children at a time.
    static constexpr std::size_t tiny = 4;

    // The nanoseconds that optimising would save, by the race's `level_2kx100k` and the benchmark `towns`.
    static constexpr std::size_t loss_per_probe = 15, loss_per_visit = 4;

    // A sorting network for up to four ids. Most queries have no more, and for those it is faster than the
    // kernel.
    HANTEI_DETAIL_INLINE static void sort_tiny(Id* ids, std::size_t count, Id* out) {
        for (std::size_t k = 0; k < tiny; ++k) ids[count + k] = highest<Id>;
        const Id a = smaller(ids[0], ids[1]), b = larger(ids[0], ids[1]), c = smaller(ids[2], ids[3]),
                 d = larger(ids[2], ids[3]);
        const Id second = larger(a, c), third = smaller(b, d);
        out[0] = smaller(a, c);
        out[1] = smaller(second, third);
        out[2] = larger(second, third);
        out[3] = larger(b, d);
    }

    // The loose grid knows no bands, and the candidates must not depend on whether it has been built.
    HANTEI_DETAIL_NOINLINE bool wants_bands(const Boxes& probes) const {
        return std::any_of(probes.box, probes.box + probes.count,
                           [&](const KeyBox& box) { return lookup_.wants_band(box); });
    }

    HANTEI_DETAIL_INLINE Span<Id> keep_unmoved(Span<Id> ids) const {
        if (moved_.empty()) return ids;
        return keep_if(ids, [bits = moved_.bits()](Id j) { return !has_bit(bits, j); });
    }

    // These two return whether `report` wants more.
    template <class AnyReport>
    HANTEI_DETAIL_INLINE bool search_unmoved(KeyProbe probe, AnyReport report) {
        Id ids[most_few + few_overrun];
        const std::size_t count =
            probe.band ? most_few + 1 : kernels_.search_cells(lookup_.grid().sorted(), probe.box, ids);
        if (HANTEI_DETAIL_LIKELY(count <= most_few)) return report(keep_unmoved({ids, count}));
        return search_bvh(probe, Report(&report));
    }

    template <class AnyReport>
    HANTEI_DETAIL_INLINE bool search_moved(KeyProbe probe, AnyReport report) const {
        if (moved_.empty()) return true;
        const ListedBoxes& lists = moved_.lists();
        Id ids[most_few + few_overrun];
        const std::size_t count = kernels_.search_lists(lists, probe, ids, 0);
        if (HANTEI_DETAIL_LIKELY(count <= most_few)) return report(Span<Id>{ids, count});
        constexpr std::uint32_t step = (most_few + 1) / Bvh::width;
        for (std::uint32_t first = 0; first < lists.count; first += step) {
            if (!report(Span<Id>{ids, kernels_.search_nodes(lists, first, smaller(first + step, lists.count),
                                                            probe, ids)}))
                return false;
        }
        return true;
    }

    // Searches all boxes for the probes that the loose grid has left out, and the moved boxes for the others.
    // Returns how many were left out.
    HANTEI_DETAIL_NOINLINE std::size_t probe_the_rest(const Boxes& probes, BandSource bands,
                                                      std::uint64_t left_out, PairBuffer& out) {
        HANTEI_DETAIL_ASSERT(probes.count <= batch_size);
        std::size_t count = 0;
        for (std::size_t k = 0; k < probes.count && !out.has_overflowed(); ++k) {
            const auto report = [&out, i = probes.id[k]](Span<Id> ids) {
                // It copies a fixed number at a time, since a loop's end would be mispredicted.
                constexpr std::size_t step = 8;
                HANTEI_DETAIL_ASSERT(ids.size + step <= PairBuffer::overrun);
                std::size_t done = 0;
                do {
                    std::memcpy(out.j + out.count + done, ids.data + done, step * sizeof(Id));
                    for (Id& each : Span<Id>{out.i + out.count + done, step}) each = i;
                } while ((done += step) < ids.size);
                out.count += ids.size;
                return !out.has_overflowed();
            };
            const bool is_left_out = (left_out >> k & 1) != 0;
            count += is_left_out ? 1 : 0;
            const KeyBox& box = probes.box[k];
            const std::optional<Diagonal> diagonal = bands.read && lookup_.wants_band(box)
                                                         ? lookup_.diagonal(box, bands(probes.id[k]))
                                                         : std::nullopt;
            const KeyProbe probe{box, diagonal ? &*diagonal : nullptr};
            if (!is_left_out || search_unmoved(probe, report)) search_moved(probe, report);
        }
        return count;
    }

    HANTEI_DETAIL_NOINLINE bool search_bvh(KeyProbe probe, Report report) {
        const Bvh& bvh = lookup_.bvh();
        const Id root = 0;
        visited_ = 0;
        const bool goes_on = bvh.height == 0 || walk(bvh, bvh.height - 1, probe, {&root, 1}, report);
        lookup_.charge(visited_ * loss_per_visit);
        return goes_on;
    }

    // Many nodes of one level go down together, so that no branch depends on a box and their cache misses
    // overlap.
    bool walk(const Bvh& bvh, std::size_t level, KeyProbe probe, Span<const Id> nodes, Report report) {
        HANTEI_DETAIL_ASSERT(level < bvh.height);
        visited_ += nodes.size;
        while (nodes.size > 0) {
            Id below[most_below + few_overrun];
            const std::size_t count = kernels_.descend(bvh.levels[level], level == 0 ? bvh.ids : nullptr,
                                                       probe, nodes, {below, most_below});
            if (!(level > 0 ? walk(bvh, level - 1, probe, {below, count}, report)
                            : report(keep_unmoved({below, count}))))
                return false;
        }
        return true;
    }

    const LookupKernels& kernels_;
    const Lookup& lookup_;
    const MovedBoxes& moved_;
    std::size_t visited_ = 0;
};

// The broad phase of a check whose larger side is an Index. Its time and memory follow the other side and the
// hits.
class LookupCheck {
public:
    HANTEI_DETAIL_INLINE LookupCheck(const Problem& problem, const Settings& settings, TakeScratch take)
        : problem_(problem), settings_(settings), take_(take), is_a_indexed_(problem.a.lookup != nullptr) {}

    // See `look_up_pairs` in api.hpp.
    HANTEI_DETAIL_INLINE bool run(Receiver receive) const {
        HANTEI_DETAIL_ASSERT(is_a_indexed_ != (problem_.b.lookup != nullptr));
        PlannerHooks* const hooks = settings_.hooks;
        if (hooks && (hooks->forces_join() || hooks->disabled.has(Method::lookup))) return false;
        const Lookup& lookup = *(is_a_indexed_ ? problem_.a : problem_.b).lookup;
        const ProblemSide& probes = is_a_indexed_ ? problem_.b : problem_.a;
        LookupSearch search(lookup_kernels(settings_.kernels->simd), lookup);
        for (Bytes wanted = SearchMemory::first_pairs(probes.size);;) {
            PairBuffer out = take_buffer(wanted);
            if (is_a_indexed_) out.swap_sides();
            const bool is_in_order = search.probe(probes.boxes, probes.bands, out) && !is_a_indexed_;
            if (is_a_indexed_) out.swap_sides();
            const bool fits = !out.has_overflowed();
            if (fits || out.capacity == most_pairs()) {
                if (hooks) hooks->record(Method::lookup, fits);
                if (fits) hand_over(out, is_in_order, receive);
                return fits;
            }
            wanted = Bytes{out.capacity} * tuning::buffer_growth;
        }
    }

private:
    // With more pairs than a few for each object, it does no harm to read the whole Index as a plain set.
    // That search works in pages, and stops early in dense rows.
    HANTEI_DETAIL_INLINE std::size_t most_pairs() const {
        const Bytes few_each = SearchMemory::first_pairs(problem_.objects()) + tuning::least_sampled_pairs;
        return static_cast<std::size_t>(
            smaller<Bytes>(few_each, SearchMemory::most_pairs(problem_, settings_)));
    }

    // The buffer uses all the room that earlier calls have left.
    HANTEI_DETAIL_INLINE PairBuffer take_buffer(Bytes wanted) const {
        const std::size_t most = most_pairs();
        Arena arena = take_.at_least(Purpose::pairs, PairBuffer::bytes(smaller<Bytes>(wanted, most)));
        return PairBuffer::take(arena, smaller(PairBuffer::capacity_in(arena), most));
    }

    HANTEI_DETAIL_INLINE void hand_over(PairSpan pairs, bool is_in_order, Receiver receive) const {
        if (HANTEI_DETAIL_UNLIKELY(problem_.join_by_layers))
            pairs = pairs.filtered([problem = problem_](Id i, Id j) { return problem.layers_allow(i, j); });
        if (pairs.count == 0) return;
        if (!is_in_order) {
            const PairSort sort(*settings_.kernels, Workers(), 0, static_cast<Id>(problem_.a.size - 1),
                                problem_.b.size);
            const bool needs_memory = pairs.count > tuning::most_inserted_pairs;
            sort.sort(pairs,
                      needs_memory ? take_(Purpose::work, sort.bytes(rounded_up(pairs.count))) : Arena());
        }
        receive({pairs, true});
    }

    // So that a count which varies from frame to frame seldom asks for more memory.
    std::size_t rounded_up(std::size_t pairs) const {
        return smaller(std::size_t{1} << bit_width(pairs), most_pairs());
    }

    const Problem& problem_;
    const Settings& settings_;
    TakeScratch take_;
    bool is_a_indexed_;
};

}  // namespace hantei::detail
