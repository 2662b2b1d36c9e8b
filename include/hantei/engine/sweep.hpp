// The two ways to find the pairs of a piece of the world that is not cut any further.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../core/arena.hpp"
#include "grid.hpp"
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

inline constexpr std::size_t max_unsorted = 256;

// Tests every pair, in no memory but the stack. The smaller side has at most `max_unsorted` boxes.
HANTEI_DETAIL_NOINLINE inline void compare_all(const Kernels& kernels, const Sides& sides, PairSink& sink) {
    alignas(cache_line) std::byte memory[Columns::bytes(max_unsorted)];
    Arena arena(memory, sizeof memory);
    SweepTable table{Columns::take(arena, max_unsorted), nullptr, nullptr, 0};
    const Roles roles(sides);
    Prober prober(kernels, roles.probes.box, table, roles.order, sink);
    for (std::size_t first = 0; first < roles.targets.count && !sink.overflowed; first += max_unsorted) {
        const Boxes targets = roles.targets.slice(first, smaller(first + max_unsorted, roles.targets.count));
        table.ids = targets.id, table.count = targets.count;
        kernels.fill_columns(targets, nullptr, table.columns);
        prober.add(roles.probes.count, [&](std::size_t k) {
            return make_run(roles.probes.id[k], k, sides.self ? k + 1 : 0, targets.count);
        });
        prober.flush();
    }
}

struct SweepPlan {
    Stretch along, across;
    std::size_t rows;    // About; 1 for a plain sweep.
    double most_passed;  // How many boxes, all probes together, it may pass.
};

class Sweep {
public:
    // For a plan of one row.
    static Bytes plain_bytes(std::size_t count) {
        return Located::bytes(count, false) + 2 * cache_line +
               GridSort::bytes(count, smaller(2 * count + 16, max_cells));
    }

    // False if it would pass too many boxes, or if its rows would need too many guests or too much memory.
    HANTEI_DETAIL_NOINLINE static bool attempt(const Kernels& kernels, const Sides& sides,
                                               const SweepPlan& plan, Arena arena, PairSink& sink) {
        const Roles roles(sides);
        const Grid grid = lay_grid(plan, roles.targets.count);
        const bool has_rows = grid.across.bins > 1;
        if (!arena.fits(Located::bytes(sides.a.count, has_rows) + Located::bytes(sides.b.count, has_rows)))
            return false;
        const Located many(kernels, roles.targets, grid, arena);
        const Located few = sides.self ? many : Located(kernels, roles.probes, grid, arena);
        const std::size_t entries = larger(many.entries(), few.entries());
        if (entries > smaller(max_sweep, 2 * sides.count()) ||
            !arena.fits(GridSort::bytes(entries, grid.cells())))
            return false;

        const Sweep sweep{kernels, grid, sink};
        GridSort sorted_many(many, grid, arena);
        const double passed = sorted_many.passed_by(few, 0);
        if (passed > plan.most_passed) return false;
        if (sides.self) return sweep.within(many, sorted_many), true;

        // A probe also hits targets that start before it. If none of them is wide it looks back that far;
        // otherwise the sides take turns, each finding those that start after it.
        const int look_back = -static_cast<int>(many.reach());
        if (sorted_many.passed_by(few, look_back) - passed <=
            2.0 * kernels.stride * static_cast<double>(sides.count())) {
            return sweep.probe(few, look_back, sorted_many, roles.order), true;
        }
        Pair* const before = sink.next;
        sweep.probe(few, 0, sorted_many, roles.order);
        GridSort sorted_few(few, grid, arena);
        if (passed + sorted_few.passed_by(many, 1) > plan.most_passed) return sink.next = before, false;
        return sweep.probe(many, 1, sorted_few, roles.reverse_order), true;
    }

private:
    static constexpr std::size_t max_cells = Ruler::max_bins;

    Sweep(const Kernels& kernels, const Grid& grid, PairSink& sink)
        : kernels_(kernels), grid_(grid), sink_(sink) {}

    // About one cell for each target.
    static Grid lay_grid(const SweepPlan& plan, std::size_t targets) {
        const Ruler across = plan.rows > 1 ? Ruler(plan.across, static_cast<std::uint32_t>(plan.rows + 2))
                                           : Ruler(Stretch{plan.across.axis}, 4);
        const std::size_t cells = smaller(targets + targets / 2, max_cells);
        const unsigned row_shift = bit_width(larger<std::size_t>(cells / across.bins, 16)) - 1;
        return {Ruler(plan.along, 1U << row_shift), across, row_shift};
    }

    HANTEI_DETAIL_NOINLINE void within(const Located& side, GridSort& sorted) const {
        const SweepTable table = sorted.sort(kernels_, true);
        Prober prober(kernels_, side.boxes().box, table, PairOrder::ascending, sink_);
        pair_neighbours(kernels_, table, sink_, [&](std::size_t box, std::size_t first) {
            prober.add(1, [&](std::size_t) {
                return make_run(table.ids[box], sorted.order()[box], first,
                                sorted.starts()[high_bin(table.cells[box]) + 1]);
            });
        });
        prober.flush();
    }

    HANTEI_DETAIL_NOINLINE void probe(const Located& probes, int offset, GridSort& targets,
                                      PairOrder order) const {
        const SweepTable table = targets.sort(kernels_, false);
        Prober prober(kernels_, probes.boxes().box, table, order, sink_);
        const auto run = [offset, starts = targets.starts(), row_cells = 1U << grid_.row_shift](
                             std::size_t k, Bins cells, Id id) {
            return make_run(id, k, starts[Located::offset_cell(cells, offset, row_cells)],
                            starts[high_bin(cells) + 1]);
        };
        prober.add(probes.boxes().count, [run, cells = probes.cells(), ids = probes.boxes().id](
                                             std::size_t k) { return run(k, cells[k], ids[k]); });
        probes.for_each_guest([&](std::size_t k, Bins cells, Id id) {
            prober.add(1, [&](std::size_t) { return run(k, cells, id); });
        });
        prober.flush();
    }

    const Kernels& kernels_;
    const Grid& grid_;
    PairSink& sink_;
};

}  // namespace hantei::detail
