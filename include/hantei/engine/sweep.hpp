// The two ways to find the pairs of a piece of the world that is not cut any further.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../core/arena.hpp"
#include "kernel_table.hpp"
#include "leaf.hpp"

namespace hantei::detail {

// The smaller side probes the larger.
struct Roles {
    explicit Roles(const Sides& sides)
        : swapped(!sides.self && sides.b.count < sides.a.count),
          probes(swapped ? sides.b : sides.a),
          targets(swapped || sides.self ? sides.a : sides.b),
          order(order_of(sides, swapped)),
          reverse_order(order_of(sides, !swapped)) {}

    static PairOrder order_of(const Sides& sides, bool b_probes) {
        if (sides.one_set) return PairOrder::ascending;
        return b_probes ? PairOrder::target_first : PairOrder::probe_first;
    }

    bool swapped;
    Boxes probes, targets;
    PairOrder order, reverse_order;
};

template <std::size_t Count>
struct OwnOrder {
    Position at[Count] = {};

    constexpr OwnOrder() {
        for (std::size_t k = 0; k < Count; ++k) at[k] = static_cast<Position>(k);
    }
};

inline constexpr std::size_t max_unsorted = 256;

// Tests every pair, in no memory but the stack. The smaller side has at most `max_unsorted` boxes.
HANTEI_DETAIL_NOINLINE inline void compare_all(const Kernels& kernels, const Sides& sides, PairSink& sink) {
    static constexpr OwnOrder<max_unsorted> order;
    alignas(cache_line) std::byte memory[Columns::bytes(max_unsorted)];
    Arena arena(memory, sizeof memory);
    const Columns columns = Columns::take(arena, max_unsorted);
    const Roles roles(sides);
    for (std::size_t first = 0; first < roles.targets.count && !sink.overflowed; first += max_unsorted) {
        const Boxes targets = roles.targets.slice(first, smaller(first + max_unsorted, roles.targets.count));
        kernels.fill_columns(targets, nullptr, columns);
        const Leaf leaf(kernels, targets, order.at, columns, sink);
        if (sides.self) return leaf.pair_neighbours(Ruler(Stretch{}, 4), nullptr, nullptr);
        leaf.probe(roles.probes, roles.order, [&](Position p) {
            return Run{p, 0, static_cast<Position>(targets.count)};
        });
    }
}

// One side's boxes and their bins on the axis of a sweep.
struct Binned {
    Binned(const Kernels& kernels, const Boxes& side, const Ruler& ruler, Arena& arena)
        : boxes(side),
          bins(arena.take<Bins>(side.count + max_lanes)),
          reach(kernels.measure(side, ruler, bins)) {}

    Boxes boxes;
    Bins* bins;
    std::uint32_t reach;
};

// A counting sort of the targets that can be asked what a sweep would cost before it moves anything.
class SweepTargets {
public:
    SweepTargets(const Binned& targets, const Ruler& ruler, Arena arena)
        : targets_(targets), ruler_(ruler), starts_(arena.take<Position>(ruler.bins + 2)), arena_(arena) {
        Position* const starts = starts_;
        std::memset(starts, 0, sizeof(Position) * (ruler.bins + 2));
        HANTEI_DETAIL_UNROLL
        for (const Bins bins : Span<Bins>{targets.bins, targets.boxes.count})
            ++starts[std::size_t{low_bin(bins)} + 2];
        // Four sums at a time, in one word: none can carry into the next.
        std::uint64_t sum = 0;
        for (std::size_t bin = 0, last = ruler.bins + 2; bin < last; bin += 4) {
            Position* const at = starts + bin;
            std::uint64_t four =
                at[0] | std::uint64_t{at[1]} << 16 | std::uint64_t{at[2]} << 32 | std::uint64_t{at[3]} << 48;
            four = four * 0x0001000100010001U + sum;
            sum = (four >> 48) * 0x0001000100010001U;
            at[0] = Position(four), at[1] = Position(four >> 16), at[2] = Position(four >> 32),
            at[3] = Position(four >> 48);
        }
    }

    // About how many targets all the probes together would pass.
    double targets_passed(const Binned& probes, int bin_offset) const {
        const std::size_t step = probes.boxes.count < 512 ? 3 : 17;
        std::uint64_t passed = 0;
        for (std::size_t k = 0; k < probes.boxes.count; k += step) {
            const Bins bins = probes.bins[k];
            passed +=
                static_cast<Position>(starts_[high_bin(bins) + 2] -
                                      starts_[larger(static_cast<int>(low_bin(bins)) + bin_offset, 0) + 1]);
        }
        return static_cast<double>(passed * step);
    }

    // Once only: sorting moves each bin's start down to its final place.
    void sweep(const Kernels& kernels, const Binned& probes, int bin_offset, PairOrder pair_order,
               PairSink& sink) {
        const std::size_t count = targets_.boxes.count;
        auto* const order = arena_.take<Position>(count + max_lanes);
        const Bins* const bins = targets_.bins;
        Position* const next = starts_ + 1;
        HANTEI_DETAIL_UNROLL
        for (std::size_t k = 0; k < count; ++k) order[next[low_bin(bins[k])]++] = static_cast<Position>(k);
        std::memset(order + count, 0, sizeof(Position) * max_lanes);
        const Columns columns = Columns::take(arena_, count);
        kernels.fill_columns(targets_.boxes, order, columns);

        const Leaf leaf(kernels, targets_.boxes, order, columns, sink);
        if (&probes == &targets_) return leaf.pair_neighbours(ruler_, bins, starts_);
        leaf.probe(probes.boxes, pair_order,
                   [starts = starts_, probe_bins = probes.bins, bin_offset](Position p) {
                       return Run{p, starts[larger(static_cast<int>(low_bin(probe_bins[p])) + bin_offset, 0)],
                                  starts[high_bin(probe_bins[p]) + 1]};
                   });
    }

private:
    const Binned& targets_;
    const Ruler& ruler_;
    Position* starts_;
    Arena arena_;
};

inline std::uint32_t sweep_bins(std::size_t count) {
    return static_cast<std::uint32_t>(smaller<std::size_t>(count + 4, Ruler::max_bins));
}

inline Bytes sweep_bytes(std::size_t count) {
    return 3 * bytes_for<Bins>(max_lanes) + bytes_for<Bins>(count) + bytes_for<Position>(count) +
           bytes_for<Position>(sweep_bins(count) + 2) + Columns::bytes(count) + cache_line;
}

// Sorts along `stretch` and sweeps, unless that would pass more than `most_passed` targets in all.
HANTEI_DETAIL_NOINLINE inline bool try_sweep(const Kernels& kernels, const Sides& sides,
                                             const Stretch& stretch, double most_passed, Arena arena,
                                             PairSink& sink) {
    const Roles roles(sides);
    const Ruler ruler(stretch, sweep_bins(roles.targets.count));
    const Binned many(kernels, roles.targets, ruler, arena);
    const Binned few = sides.self ? many : Binned(kernels, roles.probes, ruler, arena);
    SweepTargets sorted_many(many, ruler, arena);
    const double passed = sorted_many.targets_passed(few, 0);
    if (passed > most_passed) return false;
    if (sides.self) {
        sorted_many.sweep(kernels, many, 0, roles.order, sink);
        return true;
    }

    // A probe also hits targets that start before it. If none of them is wide it looks back that far;
    // otherwise the sides take turns, each finding those that start after it.
    const int look_back = -static_cast<int>(many.reach);
    const double passed_looking_back = sorted_many.targets_passed(few, look_back);
    if (passed_looking_back - passed <= 2.0 * kernels.stride * static_cast<double>(sides.count())) {
        sorted_many.sweep(kernels, few, look_back, roles.order, sink);
        return true;
    }
    Pair* const before = sink.next;
    sorted_many.sweep(kernels, few, 0, roles.order, sink);
    SweepTargets sorted_few(few, ruler, arena);
    if (passed + sorted_few.targets_passed(many, 1) > most_passed) {
        sink.next = before;
        return false;
    }
    sorted_few.sweep(kernels, many, 1, roles.reverse_order, sink);
    return true;
}

}  // namespace hantei::detail
