// The functions that api.hpp declares.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>

#include "../broadphase/search.hpp"
#include "api.hpp"
#include "build.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): they are inline, or else only one file includes this
namespace hantei::detail {
inline namespace HANTEI_DETAIL_MODE {

// Whether a probe is so large that its band, if it has one, would rule out enough to pay.
HANTEI_DETAIL_INLINE bool wants_band(const Lookup& lookup, const KeyBox& probe) {
    return smaller(extent_of(probe, Axis::x, lookup.kind), extent_of(probe, Axis::y, lookup.kind)) >
               lookup.least_banded &&
           !is_infinite(probe, lookup.kind);
}

// See `find_touching` in api.hpp. Many nodes of one level go down together, so that no branch depends on a
// box and their cache misses overlap.
class BvhSearch {
public:
    BvhSearch(const LookupKernels& kernels, const Lookup& lookup, const KeyBox& box, const Band& band,
              IdVisitor found)
        : kernels_(kernels),
          lookup_(lookup),
          bvh_(lookup.bvh()),
          probe_{box, band, lookup.kind},
          found_(found) {}

    bool run(Among among) {
        const bool goes_on = among == Among::moved || bvh_.height == 0 || walk_from_root();
        return goes_on && (lookup_.grid.moved.empty() || search_moved());
    }

private:
    static constexpr std::size_t most_nodes = 16;  // That are tested at a time.
    static constexpr std::size_t most_below = most_nodes * Bvh::width + max_lanes;

    // The nanoseconds that optimising would save for each node (the benchmark `towns`).
    static constexpr std::size_t loss_per_node = 4;

    bool walk_from_root() {
        const Id root = bvh_.root();
        const bool goes_on = walk(bvh_.height - 1, {&root, 1});
        charge(lookup_, visited_ * loss_per_node);
        return goes_on;
    }

    bool walk(std::size_t level, Span<const Id> firsts) {
        visited_ += firsts.size;
        for (std::size_t k = 0; k < firsts.size;) {
            NodeList<most_nodes> nodes;
            for (bool has_room = true; has_room && k < firsts.size; ++k)
                has_room = nodes(Bvh::node(firsts[k], bvh_.levels[level].last));
            Id below[most_below];
            const std::size_t count = kernels_.search_nodes(bvh_.table, nodes.items(), probe_, below);
            if (!(level > 0 ? walk(level - 1, {below, count})
                            : found_({below, lookup_.grid.moved.keep_unmoved({below, count}).size})))
                return false;
        }
        return true;
    }

    bool search_moved() const {
        const MovedBoxes& moved = lookup_.grid.moved;
        NodeList<most_nodes> nodes;
        const auto flush = [&] {
            Id ids[most_below];
            const std::size_t count = kernels_.search_nodes(moved.table(), nodes.items(), probe_, ids);
            nodes.count = 0;
            return found_({ids, count});
        };
        const auto add = [&](TableNode node) { return nodes(node) || flush(); };
        return moved.for_each_node(lookup_.grid.steps_of(probe_.box), add) && flush();
    }

    const LookupKernels& kernels_;
    const Lookup& lookup_;
    const Bvh& bvh_;
    KeyProbe probe_;
    IdVisitor found_;
    std::size_t visited_ = 0;
};

// Adds a pair (probe's id, box's id) for each overlap of some probes with a Lookup.
class Prober {
public:
    Prober(const LookupKernels& kernels, const Lookup& lookup, const ProblemSide& probes, PairBuffer& out)
        : kernels_(kernels), lookup_(lookup), probes_(probes.boxes), bands_(probes.bands), out_(out) {}

    // Returns whether the pairs are in loop order.
    bool run() {
        const bool has_loose = lookup_.is_optimised() && lookup_.loose.starts;
        for (std::size_t k = 0, misses = 0; k < probes_.count && !out_.has_overflowed();) {
            // The loose grid is given up if the probes seldom suit it.
            const std::size_t done =
                has_loose && misses <= k / 2 + LooseGrid::batch_size ? probe_loosely(k) : 0;
            k += done;
            if (done > 0 || out_.has_overflowed()) continue;
            ++misses;
            probe_one(k++);
        }
        charge(lookup_, probes_.count * loss_per_probe);
        return is_in_order_;
    }

private:
    // The nanoseconds that optimising would save, by the race's `level_2kx100k`.
    static constexpr std::size_t loss_per_probe = 15;

    static constexpr std::size_t most_moved_nodes = (PairBuffer::overrun - max_lanes) / MovedBoxes::width;

    HANTEI_DETAIL_INLINE bool has_band(std::size_t k) const {
        return bands_.read && wants_band(lookup_, probes_.box[k]);
    }

    // Returns how many probes it has done. The loose grid knows no bands, and the candidates must not depend
    // on whether it has been built.
    std::size_t probe_loosely(std::size_t first) {
        const std::size_t end = smaller(first + LooseGrid::batch_size, probes_.count), before = out_.count;
        std::size_t last = bands_.read ? first : end;
        while (last < end && !has_band(last)) ++last;
        const std::size_t done = kernels_.search_loose_grid(lookup_, probes_.slice(first, last), out_);
        const MovedBoxes& moved = lookup_.grid.moved;
        if (HANTEI_DETAIL_LIKELY(moved.empty()) || out_.has_overflowed()) return done;
        const auto is_unmoved = [&](Id /*i*/, Id j) { return !moved.has(j); };
        out_.count = before + out_.slice(before, out_.count).filtered(is_unmoved).count;
        is_in_order_ = false;
        for (std::size_t k = first; k < first + done && !out_.has_overflowed(); ++k) {
            const KeyProbe probe{probes_.box[k], {}, lookup_.kind};
            NodeList<most_moved_nodes> nodes;
            if (HANTEI_DETAIL_LIKELY(moved.for_each_node(lookup_.grid.steps_of(probes_.box[k]), nodes))) {
                add_row(k, nullptr,
                        kernels_.search_nodes(moved.table(), nodes.items(), probe, out_.j + out_.count));
            } else {
                search(k, {}, Among::moved);
            }
        }
        return done;
    }

    void probe_one(std::size_t k) {
        const Band band = has_band(k) ? bands_(probes_.id[k]) : Band{};
        const std::size_t count = band.width < 1
                                      ? most_few + 1
                                      : kernels_.find_few(lookup_.grid, probes_.box[k], out_.j + out_.count);
        count <= most_few ? add_row(k, nullptr, count) : search(k, band, Among::all);
    }

    HANTEI_DETAIL_INLINE void search(std::size_t k, const Band& band, Among among) {
        const auto append = [&](Span<const Id> ids) {
            add_row(k, ids.data, ids.size);
            return !out_.has_overflowed();
        };
        BvhSearch(kernels_, lookup_, probes_.box[k], band, IdVisitor(&append)).run(among);
        is_in_order_ = false;
    }

    // Without `ids`, they are in place. It writes a fixed number at a time, since a loop's end would be
    // mispredicted.
    HANTEI_DETAIL_INLINE void add_row(std::size_t k, const Id* ids, std::size_t count) {
        constexpr std::size_t step = 8;
        HANTEI_DETAIL_ASSERT(count <= PairBuffer::overrun);
        const Id i = probes_.id[k];
        const PairSpan out = out_;
        std::size_t done = 0;
        do {
            if (ids) std::memcpy(out.j + out.count + done, ids + done, step * sizeof(Id));
            std::fill_n(out.i + out.count + done, step, i);
        } while ((done += step) < count);
        out_.count += count;
    }

    const LookupKernels& kernels_;
    const Lookup& lookup_;
    Boxes probes_;
    BandSource bands_;
    PairBuffer& out_;
    bool is_in_order_ = true;
};

HANTEI_DETAIL_API Lookup* build_lookup(const BoxesById& set, Arena memory, Arena spare) {
    // In mean distances between boxes (the benchmark `diagonal_shots`).
    constexpr double least_banded_spacings = 3;

    static_assert(std::is_trivially_destructible_v<Lookup>);
    const std::size_t size = set.boxes.size;
    HANTEI_DETAIL_ASSERT(set.valid.size <= size);
    Lookup& lookup = *::new (memory.take<Lookup>(1)) Lookup(set.boxes, set.kind, spare);
    LookupGrid& grid = lookup.grid;
    grid.table = BoxTable::take(memory, Bvh::entries(size));
    const GridBuilder builder(set, grid, memory.take_arena(Lookup::starts_bytes(size)), spare);
    lookup.for_moves = builder.square_cells();

    lookup.rough = lookup_kernels(lookup.simd).pack_bvh(set.boxes.data, grid.table, grid.count);
    for (std::size_t k = 0; grid.count > 0 && k < Bvh::width; ++k)
        lookup.bounds = enclose(lookup.bounds, grid.table.box(lookup.rough.root() + k));
    lookup.largest = {builder.longest(Axis::x, lookup.bounds), builder.longest(Axis::y, lookup.bounds)};
    // Ranks do not keep a diagonal straight.
    lookup.least_banded = size < tuning::least_split_against || set.are_ranks
                              ? highest<double>
                              : least_banded_spacings * builder.spacing();
    return &lookup;
}

HANTEI_DETAIL_API void optimise(const Lookup& lookup) {
    if (lookup.is_claimed.exchange(true, std::memory_order_relaxed)) return;
    const LookupGrid& grid = lookup.grid;
    // The entries lie where the table's keys will.
    Arena arena = lookup.spare.poisoned();
    Id* const ids = arena.take<Id>(Bvh::entries(grid.count) + max_lanes);
    BvhEntry* const entries = arena.take<BvhEntry>(grid.count);
    std::uint32_t count = 0;
    for (std::size_t k = 0; k < grid.count; ++k) {
        if (!grid.moved.has(grid.table.ids[k])) entries[count++] = {grid.table.box(k), grid.table.ids[k]};
    }
    BvhOrder::sort({entries, count}, lookup.kind);
    for (std::size_t k = 0; k < count; ++k) ids[k] = entries[k].id;

    arena = lookup.spare;
    lookup.packed = lookup_kernels(lookup.simd)
                        .pack_bvh(lookup.boxes.data, BoxTable::take(arena, Bvh::entries(count)), count);
    lookup.loose = LooseGridBuilder(lookup).build(arena);
    lookup.has_packed.store(true, std::memory_order_release);
}

HANTEI_DETAIL_API void charge(const Lookup& lookup, std::size_t nanoseconds) {
    // Optimising costs about 200 ns a box, plus as much as for `fixed_cost` boxes (the benchmark
    // `first_build`). Time is counted in units so large that the sum fits 32 bits.
    constexpr std::size_t nanoseconds_per_unit = 50, units_per_box = 4, fixed_cost = 32;
    if (lookup.is_optimised()) return;
    const std::size_t units =
        lookup.charged.fetch_add(nanoseconds / nanoseconds_per_unit + 1, std::memory_order_relaxed);
    if (units / units_per_box > lookup.boxes.size + fixed_cost) optimise(lookup);
}

HANTEI_DETAIL_API bool look_up_pairs(const Problem& problem, const Settings& settings, TakeScratch take,
                                     Receiver receive) {
    const bool is_a_indexed = problem.a.lookup != nullptr;
    HANTEI_DETAIL_ASSERT(is_a_indexed != (problem.b.lookup != nullptr));
    PlannerHooks* const hooks = settings.hooks;
    if (hooks && (hooks->forces_join() || hooks->disabled.has(Method::lookup))) return false;
    const Lookup& lookup = *(is_a_indexed ? problem.a : problem.b).lookup;
    const ProblemSide& probes = is_a_indexed ? problem.b : problem.a;

    // With more pairs than a few for each object, it does no harm to read the whole Index as a plain set.
    // That search works in pages, and stops early in dense rows.
    const auto most = static_cast<std::size_t>(
        smaller<Bytes>(SearchMemory::first_pairs(problem.objects()) + tuning::least_sampled_pairs,
                       SearchMemory::most_pairs(problem, settings)));
    PairBuffer out;
    bool is_in_order = false;
    for (Bytes wanted = SearchMemory::first_pairs(probes.size);;
         wanted = Bytes{out.capacity} * tuning::buffer_growth) {
        // The buffer uses all the room that earlier calls have left.
        Arena arena = take.at_least(Purpose::pairs, PairBuffer::bytes(smaller<Bytes>(wanted, most)));
        out = PairBuffer::take(arena, smaller(PairBuffer::capacity_in(arena), most));
        is_in_order =
            Prober(lookup_kernels(settings.kernels->simd), lookup, probes, out).run() && !is_a_indexed;
        if (!out.has_overflowed() || out.capacity == most) break;
    }
    if (hooks) hooks->record(Method::lookup, !out.has_overflowed());
    if (out.has_overflowed()) return false;

    if (is_a_indexed) out.swap_sides();
    PairSpan pairs = out;
    if (HANTEI_DETAIL_UNLIKELY(problem.join_by_layers))
        pairs = pairs.filtered([problem](Id i, Id j) { return problem.layers_allow(i, j); });
    if (pairs.count > 0 && !is_in_order) {
        const PairSort sort(*settings.kernels, Workers(), 0, static_cast<Id>(problem.a.size - 1),
                            problem.b.size);
        // Rounded up, so that a count which varies from frame to frame seldom asks for more memory.
        const std::size_t room = smaller(std::size_t{1} << bit_width(pairs.count), most);
        sort.sort(pairs, pairs.count > tuning::most_inserted_pairs ? take(Purpose::work, sort.bytes(room))
                                                                   : Arena());
    }
    if (pairs.count > 0) receive({pairs, true});
    return true;
}

HANTEI_DETAIL_API std::size_t find_few(const Lookup& lookup, KeyBox probe, Id* out) {
    // One small probe mostly waits for each step to end, and those of AVX-512 take longer (the benchmark
    // `horde`).
    return lookup_kernels(lookup.simd == Simd::avx512 ? Simd::avx2 : lookup.simd)
        .find_few(lookup.grid, probe, out);
}

HANTEI_DETAIL_API bool find_touching(const Lookup& lookup, Among among, const KeyBox& probe, Band band,
                                     IdVisitor found) {
    if (!wants_band(lookup, probe)) band = {};
    return BvhSearch(lookup_kernels(lookup.simd), lookup, probe, band, found).run(among);
}

HANTEI_DETAIL_API void sort_ids(Span<Id> ids, std::size_t end, TakeScratch take) {
    NumberSort::sort(best_kernels(), ids, static_cast<std::uint32_t>(end),
                     take(Purpose::work, NumberSort::bytes(ids.size)));
}

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail
// NOLINTEND(misc-definitions-in-headers)
