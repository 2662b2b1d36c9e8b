// What an Index searches.
//
// Building one makes only a CellGrid, which is cheap enough for every frame. A level that stands still is
// searched faster once it is optimised, with a well-packed BVH and a loose grid, which take some thirty times
// as long to build. So searches add up the time that those would have saved, and the one that brings the sum
// to their cost builds them. No use of an Index then costs more than about twice the better choice (the rule
// of the ski rental problem).
//
// That search writes only to memory that was set aside, and other threads do not wait for it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "../broadphase/api.hpp"
#include "bvh.hpp"
#include "cell_grid.hpp"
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

}  // namespace hantei::detail
