// A spatial hash grid, built by a counting sort. It takes nearly all large checks.
//
// The plane is cut into rows, each several boxes tall, and into narrow columns. A box is entered in the cell
// of its top-left corner, and as a replica in the cell below if it extends into the next row. So two boxes
// that overlap have entries in one row, and only a few columns apart.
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
// join.
//
// A sample chooses the cells, and may be wrong. So the grid counts its tests, and gives up when they are too
// many for the pairs that they find.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../core/bits.hpp"
#include "kernels.hpp"
#include "sample.hpp"
#include "sort.hpp"
#include "tuning.hpp"

namespace hantei::detail {

// Chooses the size of the cells and of the table, from samples of the set that goes into the table and of the
// one that probes it.
class CellSize {
public:
    // For a set against itself, `probes` is all zeros.
    HANTEI_DETAIL_NOINLINE CellSize(const SetSample& table, const SetSample& probes, KeyKind kind)
        : table_(table), probes_(probes), kind_(kind) {
        const bool is_self = probes.count == 0;
        const double area = table.x.extent * table.y.extent;
        const double spacing = std::sqrt(area / table.count);
        slots_ = larger(tuning::slots_per_box * table.count,
                        smaller(tuning::slots_per_probe * probes.count, tuning::most_probe_slots));

        // Taller rows make fewer replicas but longer runs. The sum of those two costs is least at this
        // height. Points count as small boxes, which spares a division by zero.
        const double point = spacing * tuning::point_spacings;
        const double crossing =
            is_self ? table.y.typical
                    : probes.y.typical + table.y.typical * smaller(1.0, table.count / probes.count);
        const double run_width = table.x.typical + probes.x.typical;
        double height = spacing * std::sqrt((is_self ? tuning::row_height_self : tuning::row_height) *
                                            (crossing + point) / (run_width + point));

        // Boxes in clusters lie far closer together than `spacing`, so cells also stay near the boxes' own
        // size.
        height = at_most_unless_zero(height, tuning::most_row_boxes * (table.y.mean + probes.y.mean));
        y_exponent_ = nearest_exponent(larger(height, tuning::least_row_boxes * table.y.large));

        double width = area / (slots_ * smaller(row_height(), table.y.extent));
        width = at_most_unless_zero(width, tuning::most_column_boxes * (table.x.mean + probes.x.mean));
        x_exponent_ =
            nearest_exponent(larger(width, tuning::least_column_boxes * (table.x.large + probes.x.typical)));
    }

    // About how many nanoseconds it takes to build the table and to probe it.
    HANTEI_DETAIL_NOINLINE double cost(unsigned lanes) const {
        const double entries = table_.count * (1 + table_.y.typical / row_height());
        const double runs = probes_.count * (1 + smaller(probes_.y.mean, table_.y.extent) / row_height());
        const double run_width = table_.x.large + probes_.x.typical + column_width();
        const double in_cells =
            smaller(1.0, row_height() / table_.y.extent) * smaller(1.0, run_width / table_.x.extent);
        // In a world that is mostly empty, a run also holds the entries of the rows that share its slots.
        const double in_slots = smaller(1.0, run_width / column_width() / slots_);
        const double run_length = entries * larger(in_cells, in_slots);
        const double steps = smaller(run_length, 1 + run_length / lanes);
        return tuning::entry_cost * entries + runs * (tuning::run_cost + tuning::step_cost * steps);
    }

    HANTEI_DETAIL_NOINLINE GridLayout layout() const {
        constexpr double least_slots = 64, most_slots = 1 << 29;
        const double span = tuning::oversize_width * table_.x.large / column_width() + 2;
        const double columns = table_.x.extent / column_width() + 2 * span + 2;
        const double rows = table_.y.extent / row_height() + 1;

        GridLayout layout;
        layout.is_self = probes_.count == 0;
        layout.x = Quantiser(kind_, x_exponent_, table_.x.start);
        layout.y = Quantiser(kind_, y_exponent_, table_.y.start);
        const double wanted = rows * columns <= 2 * slots_ ? rows * columns : slots_;
        layout.slot_bits =
            bit_width(static_cast<std::uint32_t>(larger(least_slots, smaller(wanted, most_slots))) - 1);

        // The sweep would find a pair twice if rows that are one or two apart began within twice `max_span`
        // of each other. Both choices of `row_step` below keep them further apart than that.
        constexpr double least_slots_per_span = 16;
        layout.max_span = static_cast<Key>(smaller(span, layout.slot_count() / least_slots_per_span));
        const bool fits_whole = rows >= 3 && rows * columns <= layout.slot_count();
        layout.row_step = fits_whole ? static_cast<std::uint32_t>(layout.slot_count() / rows)
                                           << (32 - layout.slot_bits)
                                     : golden_step;
        layout.row_gap = layout.slot_count();
        for (std::uint32_t rows_on = 1; rows_on <= GridLayout::near_rows; ++rows_on) {
            const std::uint32_t ahead = layout.slot(rows_on, 0);
            layout.row_gap = smaller(layout.row_gap, smaller(ahead, layout.slot_count() - 1 - ahead));
        }
        // The sample's first cell gets the first slot, so that a world which fits does not wrap round the
        // table's end.
        layout.first_slot = 0 - layout.slot(static_cast<std::uint32_t>(layout.y.origin),
                                            static_cast<std::uint32_t>(layout.x.origin));
        return layout;
    }

private:
    static double at_most_unless_zero(double value, double limit) {
        return limit > 0 ? smaller(value, limit) : value;
    }

    int nearest_exponent(double size) const { return Quantiser::nearest_exponent(size, kind_); }
    double column_width() const { return power_of_two(x_exponent_); }
    double row_height() const { return power_of_two(y_exponent_); }

    const SetSample& table_;
    const SetSample& probes_;
    KeyKind kind_;
    double slots_;  // About how many the table should have.
    int x_exponent_, y_exponent_;
};

struct GridPlan {
    GridLayout layout;
    bool stores_a;  // Whether the first set goes into the table, and the second probes it.
};

HANTEI_DETAIL_NOINLINE inline GridPlan plan_grid(const JoinSets& sets, KeyKind kind, unsigned lanes) {
    HANTEI_DETAIL_ASSERT(!sets.has_no_pairs());
    const SetSample a = sample_set(sets.a, kind);
    const SetSample b = sets.is_self ? SetSample{} : sample_set(sets.b, kind);
    const CellSize of_a(a, b, kind);
    if (sets.is_self) return {of_a.layout(), true};
    const CellSize of_b(b, a, kind);
    const bool stores_a = of_a.cost(lanes) < of_b.cost(lanes);
    return {(stores_a ? of_a : of_b).layout(), stores_a};
}

class Grid {
public:
    Grid(const Kernels& kernels, KeyKind kind, const JoinSets& sets, PairBuffer& out)
        : kernels_(kernels),
          sets_(sets),
          plan_(plan_grid(sets, kind, kernels.lanes)),
          out_(out),
          budget_{tuning::first_tests_per_box * static_cast<std::int64_t>(sets.count()), out.count} {}

    // Adds all pairs but those of `rest()`, which has the oversize boxes. Their room is taken from `arena`.
    HANTEI_DETAIL_NOINLINE Outcome run(Arena& arena) {
        if (const Outcome outcome = build(plan_.stores_a ? sets_.a : sets_.b, arena);
            outcome != Outcome::done)
            return outcome;
        if (sets_.is_self) {
            kernels_.sweep(table_, budget_, out_);
            probe(oversize_);
        } else if (plan_.stores_a) {
            out_.swap_sides();
            probe(sets_.b);
            out_.swap_sides();
        } else {
            probe(sets_.a);
        }
        // An overflow cuts short the pairs that earn the budget. Giving up for that reason would make the
        // choice of method, and so the order of `Order::any`, depend on the size of the buffer.
        if (out_.has_overflowed() || !budget_.is_spent(out_.count)) return Outcome::done;
        out_.count = budget_.pairs_at_start;
        return Outcome::unsuitable;
    }

    JoinSets rest() const {
        if (sets_.is_self) return JoinSets::within(oversize_);
        return plan_.stores_a ? JoinSets::between(oversize_, sets_.b) : JoinSets::between(sets_.a, oversize_);
    }

private:
    HANTEI_DETAIL_NOINLINE Outcome build(const Boxes& boxes, Arena& arena) {
        const std::size_t slot_count = plan_.layout.slot_count(), padded = boxes.count + max_lanes;
        if (!arena.fits(3 * bytes_for<std::uint32_t>(padded) + CountingSort::bytes(slot_count + 1)))
            return Outcome::out_of_memory;
        GridPlaces places{arena.take<std::uint32_t>(padded), arena.take<std::uint32_t>(padded),
                          arena.take<std::uint32_t>(padded)};
        kernels_.place(boxes, plan_.layout, places);
        HANTEI_DETAIL_ASSERT(places.replicas <= boxes.count && places.span <= plan_.layout.max_span);

        // Oversize boxes are in the slot after the last, and the table's first entry is a dummy.
        const CountingSort by_slot(slot_count + 1, arena);
        by_slot.count_each({places.first_slots, boxes.count});
        by_slot.count_each({places.replica_slots, places.replicas});
        const std::size_t oversize = by_slot.counted(slot_count), entries = 1 + boxes.count + places.replicas;
        if (oversize > boxes.count / 2) return Outcome::unsuitable;
        by_slot.finish_counting(kernels_, 1);

        const Bytes table_bytes =
            BoxArrays::bytes(entries) + (sets_.is_self ? 3 : 1) * bytes_for<Id>(entries + BoxArrays::padding);
        if (!arena.fits(BoxStore::bytes(oversize) + table_bytes)) return Outcome::out_of_memory;
        oversize_ = BoxStore::take(arena, oversize);
        Arena room = arena;
        table_.boxes = BoxArrays::take(room, entries);
        table_.ids = room.take<Id>(entries + BoxArrays::padding);
        if (sets_.is_self) {
            table_.first_slots = room.take<Key>(entries + BoxArrays::padding);
            table_.last_slots = room.take<Key>(entries + BoxArrays::padding);
        }
        table_.count = entries - oversize;
        table_.starts = by_slot.starts();
        table_.span = places.span;

        by_slot.place_positions({places.first_slots, boxes.count}, table_.ids);
        for (std::size_t k = 0; k < places.replicas; ++k)
            table_.ids[by_slot.place(places.replica_slots[k])] = places.replica_positions[k];
        HANTEI_DETAIL_ASSERT(table_.starts[slot_count] == table_.count);
        for (const Id position : Span<Id>{table_.ids + table_.count, oversize})
            oversize_.push_back(boxes.box[position], boxes.id[position]);
        fill_table(boxes);
        return Outcome::done;
    }

    // The table's ids hold the entries' positions among `boxes`. This fetches their boxes and their true ids.
    void fill_table(const Boxes& boxes) {
        const std::size_t count = table_.count;
        table_.ids[0] = 0;
        std::memset(table_.ids + count, 0, BoxArrays::padding * sizeof(Id));
        kernels_.fill_table(boxes, plan_.layout, table_);
        if (!boxes.ids_are_positions) {
            const Id* const ids = boxes.id;
            HANTEI_DETAIL_UNROLL
            for (Id& id : Span<Id>{table_.ids, count}) id = ids[id & index_bits] | (id & row_replica);
        }
        if (!sets_.is_self) return;
        // The dummy covers no slot, and the sweep ends at padding that lies past every slot.
        table_.last_slots[0] = -1;
        for (std::size_t k = count; k < count + BoxArrays::padding; ++k) {
            table_.first_slots[k] = highest<Key>;
            table_.last_slots[k] = -1;
        }
    }

    // The runs of a batch of probes.
    class Runs {
    public:
        // With this many they must be tested. Their room has two more.
        static constexpr std::size_t enough = 2 * ProbeCells::batch_size;

        Runs(const Grid& grid, Run* room)
            : starts_(grid.table_.starts),
              slots_(grid.plan_.layout.slot_count()),
              first_(room),
              next_(room) {}

        // Adds one run, or two if it wraps round the end of the table.
        HANTEI_DETAIL_INLINE void add(std::uint32_t tag, std::uint32_t slot, std::uint32_t columns) {
            HANTEI_DETAIL_ASSERT(slot < slots_ && columns <= slots_ && count() < enough);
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
            tuning::tests_per_box * static_cast<std::int64_t>(sets_.count() / all.count);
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
    const JoinSets& sets_;
    const GridPlan plan_;
    PairBuffer& out_;
    Budget budget_;
    GridTable table_;
    BoxStore oversize_;
};

}  // namespace hantei::detail
