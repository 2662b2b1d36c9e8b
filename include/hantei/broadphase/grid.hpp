// A spatial hash grid, built by a counting sort. It takes nearly all large checks.
//
// The plane is cut into rows, each several boxes tall, and into narrow columns. A box is entered in the cell
// of its top-left corner, and as a ghost in the cell below if it reaches into the next row. So two boxes that
// overlap have entries in one row, and only a few columns apart.
//
// Cells are not stored one for one. Each row starts at some slot of one circular table, and its columns
// follow in order. Where the world is small enough, the rows lie end to end. Otherwise they share slots,
// which costs a few more tests. So the grid needs no bounds, and empty space and outliers cost nothing.
//
// Sorted by slot, all the entries that a box can meet in one row are one run of an array:
// - A set against itself is a sweep and prune along that array.
// - Of two sets, one goes into the table, and each box of the other probes one run for each row that
//   it crosses.
//
// Boxes that are too wide or too tall for the table are oversize. They are left to the caller, as a smaller
// problem.
//
// A sample chooses the cells, and may be wrong. So the grid counts its tests, and gives up when they are too
// many for the pairs that they find.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "counting_sort.hpp"
#include "grid_layout.hpp"
#include "kernel_table.hpp"
#include "sides.hpp"
#include "tuning.hpp"

namespace hantei::detail {

class Grid {
public:
    Grid(const Kernels& kernels, KeyKind kind, const Sides& sides, PairBuffer& out)
        : kernels_(kernels),
          sides_(sides),
          plan_(plan_grid(sides, kind, kernels.lanes)),
          out_(out),
          budget_{tuning::first_tests_per_box * static_cast<std::int64_t>(sides.count()), out.count} {}

    // Adds all pairs but those of `rest()`, whose boxes it takes from `arena`.
    HANTEI_DETAIL_NOINLINE Outcome run(Arena& arena) {
        if (const Outcome outcome = build(plan_.stores_a ? sides_.a : sides_.b, arena);
            outcome != Outcome::done)
            return outcome;
        if (sides_.is_self) {
            kernels_.sweep(table_, budget_, out_);
            probe(oversize_);
        } else if (plan_.stores_a) {
            out_.swap_sides();
            probe(sides_.b);
            out_.swap_sides();
        } else {
            probe(sides_.a);
        }
        if (!budget_.is_spent(out_.count)) return Outcome::done;
        out_.count = budget_.pairs_at_start;
        return Outcome::unsuitable;
    }

    Sides rest() const {
        if (sides_.is_self) return Sides::within(oversize_);
        return plan_.stores_a ? Sides::between(oversize_, sides_.b) : Sides::between(sides_.a, oversize_);
    }

private:
    HANTEI_DETAIL_NOINLINE Outcome build(const Boxes& boxes, Arena& arena) {
        const std::size_t slot_count = plan_.layout.slot_count(), padded = boxes.count + max_lanes;
        if (!arena.fits(3 * bytes_for<std::uint32_t>(padded) +
                        bytes_for<std::uint32_t>(slot_count + 2 * max_lanes)))
            return Outcome::out_of_memory;
        GridPlaces places{arena.take<std::uint32_t>(padded), arena.take<std::uint32_t>(padded),
                          arena.take<std::uint32_t>(padded)};
        kernels_.place(boxes, plan_.layout, places);

        // `next[slot]` starts as the place of the slot's first entry, and so ends as that of the next slot's.
        // With the first start before it, it is then the table of starts.
        std::uint32_t* const next = arena.take<std::uint32_t>(slot_count + 2 * max_lanes) + max_lanes;
        std::memset(next - max_lanes, 0, (slot_count + 2 * max_lanes) * sizeof *next);
        count_buckets({places.first_slots, boxes.count}, next);
        count_buckets({places.ghost_slots, places.ghosts}, next);
        const std::size_t oversize = next[slot_count], entries = 1 + boxes.count + places.ghosts;
        if (oversize > boxes.count / 2) return Outcome::unsuitable;
        next[-1] = 1;
        kernels_.counts_to_starts(next, slot_count + 1, 1);

        const Bytes table_bytes = BoxArrays::bytes(entries) +
                                  (sides_.is_self ? 3 : 1) * bytes_for<Id>(entries + BoxArrays::padding);
        if (!arena.fits(BoxStore::bytes(oversize) + table_bytes)) return Outcome::out_of_memory;
        oversize_ = BoxStore::take(arena, oversize);
        Arena room = arena;
        table_.boxes = BoxArrays::take(room, entries);
        table_.ids = room.take<Id>(entries + BoxArrays::padding);
        if (sides_.is_self) {
            table_.first_slots = room.take<Key>(entries + BoxArrays::padding);
            table_.last_slots = room.take<Key>(entries + BoxArrays::padding);
        }
        table_.count = entries - oversize;
        table_.starts = next - 1;
        table_.span = places.span;

        sort_positions(places, boxes.count, next, table_.ids);
        for (const Id position : Span<Id>{table_.ids + table_.count, oversize})
            oversize_.push_back(boxes.box[position], boxes.id[position]);
        fill_table(boxes);
        return Outcome::done;
    }

    HANTEI_DETAIL_NOINLINE static void sort_positions(const GridPlaces places, std::size_t count,
                                                      std::uint32_t* next, Id* out) {
        scatter(
            count, next, out, [&](std::size_t k) { return places.first_slots[k]; },
            [](std::size_t k) { return static_cast<Id>(k); });
        scatter(
            places.ghosts, next, out, [&](std::size_t k) { return places.ghost_slots[k]; },
            [&](std::size_t k) { return places.ghost_positions[k]; });
    }

    // From the entries' positions among `boxes` to their boxes and ids.
    void fill_table(const Boxes& boxes) {
        const std::size_t count = table_.count;
        table_.ids[0] = 0;
        std::memset(table_.ids + count, 0, BoxArrays::padding * sizeof(Id));
        kernels_.fill_table(boxes, plan_.layout, table_);
        if (!boxes.ids_are_positions) {
            const Id* const ids = boxes.id;
            HANTEI_DETAIL_UNROLL
            for (Id& id : Span<Id>{table_.ids, count}) id = ids[id & index_bits] | (id & row_ghost);
        }
        if (!sides_.is_self) return;
        // The dummy reaches no slot, and the sweep ends at padding that lies past every slot.
        table_.last_slots[0] = -1;
        for (std::size_t k = count; k < count + BoxArrays::padding; ++k) {
            table_.first_slots[k] = highest<Key>;
            table_.last_slots[k] = -1;
        }
    }

    // The runs of a batch of probes.
    class Runs {
    public:
        static constexpr std::size_t enough = 2 * ProbeCells::batch_size;

        Runs(const Grid& grid, Run* room)
            : starts_(grid.table_.starts),
              slots_(grid.plan_.layout.slot_count()),
              first_(room),
              next_(room) {}

        // Adds up to two, since the table is circular.
        HANTEI_DETAIL_INLINE void add(std::uint32_t tag, std::uint32_t slot, std::uint32_t columns) {
            std::uint32_t end = slot + columns;
            if (HANTEI_DETAIL_UNLIKELY(end > slots_)) {
                add_unless_empty({tag, starts_[0], starts_[end - slots_]});
                end = slots_;
            }
            add_unless_empty({tag, starts_[slot], starts_[end]});
        }

        HANTEI_DETAIL_INLINE std::size_t count() const { return static_cast<std::size_t>(next_ - first_); }

        HANTEI_DETAIL_INLINE Span<const Run> take_all() {
            const Span<const Run> all{first_, count()};
            next_ = first_;
            return all;
        }

    private:
        HANTEI_DETAIL_INLINE void add_unless_empty(const Run& run) {
            *next_ = run;
            next_ += run.first < run.last;
        }

        const std::uint32_t* starts_;
        std::uint32_t slots_;
        Run *first_, *next_;
    };

    bool is_over() const { return out_.has_overflowed() || budget_.is_spent(out_.count); }

    HANTEI_DETAIL_NOINLINE void probe(const Boxes& all) {
        const GridLayout layout = plan_.layout;
        if (all.count == 0) return;
        const auto earned_per_probe =
            tuning::tests_per_box * static_cast<std::int64_t>(sides_.count() / all.count);
        ProbeCells cells;
        Run room[Runs::enough + 2];
        Runs runs(*this, room);
        for (std::size_t first = 0; first < all.count && !is_over(); first += ProbeCells::batch_size) {
            const Boxes probes = all.slice(first, smaller(first + ProbeCells::batch_size, all.count));
            budget_.tests += earned_per_probe * static_cast<std::int64_t>(probes.count);
            kernels_.place_probes(probes, layout, table_.span, cells);
            for (std::uint32_t k = 0; k < probes.count; ++k)
                runs.add(Run::make_tag(k, 0), cells.slot[k], cells.columns[k]);

            for (const std::uint32_t k : Span<std::uint32_t>{cells.tall, cells.tall_count}) {
                // A probe that covers much of the world reads the whole table once instead.
                const std::uint32_t rows = cells.further_rows[k];
                const bool is_vast =
                    std::uint64_t{rows} * (cells.columns[k] + tuning::slots_per_run) > layout.slot_count();
                for (std::uint32_t row = 1; row <= (is_vast ? 1 : rows); ++row) {
                    if (HANTEI_DETAIL_UNLIKELY(runs.count() >= Runs::enough)) {
                        test(probes, cells, runs.take_all());
                        if (is_over()) return;
                    }
                    if (HANTEI_DETAIL_UNLIKELY(is_vast)) {
                        runs.add(Run::make_tag(k, Run::all_further_rows), 0, layout.slot_count());
                    } else {
                        runs.add(Run::make_tag(k, row), layout.slot(cells.row[k] + row, cells.column[k]),
                                 cells.columns[k]);
                    }
                }
                if (!is_vast) budget_.tests -= tuning::tests_per_run * rows;
            }
            test(probes, cells, runs.take_all());
        }
    }

    void test(const Boxes& probes, const ProbeCells& cells, Span<const Run> runs) {
        kernels_.test_runs(probes, cells, runs, plan_.layout, table_, budget_, out_);
    }

    const Kernels& kernels_;
    const Sides& sides_;
    const GridPlan plan_;
    PairBuffer& out_;
    Budget budget_;
    GridTable table_;
    BoxStore oversize_;
};

}  // namespace hantei::detail
