// Building and searching a grid. broadphase/grid.hpp explains it.

HANTEI_DETAIL_INLINE Keys slots_of(Keys rows, Keys columns, const GridLayout& layout) {
    const Keys row_starts =
        shift_right(multiply(rows, splat_unsigned(layout.row_step)), 32 - layout.slot_bits);
    return bit_and(add(row_starts, add(columns, splat_unsigned(layout.first_slot))),
                   splat_unsigned(layout.slot_count() - 1));
}

// The row in which each of a table's entries lies. A ghost is in the one after its box's first.
HANTEI_DETAIL_INLINE Keys rows_of_entries(Keys y1, Keys ids, const GridLayout& layout) {
    return add(cells_from_zero(y1, layout.y, layout.y.kind),
               bit_and(shift_right(ids, row_ghost_shift), splat(1)));
}

inline void place(const Boxes& set, const GridLayout& grid, GridPlaces& places) {
    const Boxes boxes = set;
    const GridLayout layout = grid;
    GridPlaces out = places;
    Keys widest = splat(0);
    for (std::size_t k = 0; k < boxes.count; k += lanes) {
        const BoxLanes cells = cells_from_zero(load_boxes(boxes.box + k), layout.x, layout.y);
        const Keys positions = count_from(k);
        const Keys span = subtract(cells.x2, cells.x1), further_rows = subtract(cells.y2, cells.y1);
        const Keys slot = slots_of(cells.y1, cells.x1, layout),
                   last_slot = slots_of(cells.y2, cells.x1, layout);

        Mask fits = at_most(positions, splat_unsigned(boxes.count - 1));
        fits = and_at_most(and_at_most(fits, span, splat(layout.max_span)), further_rows, splat(1));
        // The sweep does not wrap round the end of the table.
        if (layout.is_self)
            fits = and_at_most(fits, add(maximum(slot, last_slot), span),
                               splat_unsigned(layout.slot_count() - 1));
        store(out.first_slots + k, select(fits, slot, splat_unsigned(layout.slot_count())));
        widest = maximum(widest, select(fits, span, splat(0)));

        PairSpan ghosts{out.ghost_slots, out.ghost_positions, out.ghosts};
        append_pairs(ghosts, to_bits(and_at_most(fits, splat(1), further_rows)), last_slot,
                     bit_or(positions, splat(row_ghost)));
        out.ghosts = ghosts.count;
    }
    out.span = largest_lane(widest);
    places = out;
}

// Stores that miss the cache complete one by one, whereas prefetches overlap.
HANTEI_DETAIL_INLINE void prefetch_entries(const GridTable& table, std::size_t first, bool has_slots) {
    HANTEI_DETAIL_PREFETCH(table.boxes.x1 + first);
    HANTEI_DETAIL_PREFETCH(table.boxes.y1 + first);
    HANTEI_DETAIL_PREFETCH(table.boxes.x2 + first);
    HANTEI_DETAIL_PREFETCH(table.boxes.y2 + first);
    if (!has_slots) return;
    HANTEI_DETAIL_PREFETCH(table.first_slots + first);
    HANTEI_DETAIL_PREFETCH(table.last_slots + first);
}

inline void fill_table(const Boxes& set, const GridLayout& grid, const GridTable& grid_table) {
    const KeyBox* const from = set.box;
    const GridLayout layout = grid;
    const GridTable table = grid_table;
    const std::size_t prefetch_end =
        table.count < tuning::least_prefetched_entries ? 0 : table.count - tuning::entries_ahead;
    for (std::size_t k = 0; k < table.count; k += lanes) {
        if (k < prefetch_end && k % (cache_line / sizeof(Key)) == 0)
            prefetch_entries(table, k + tuning::entries_ahead, layout.is_self);
        const BoxLanes boxes = gather_boxes(from, table.ids + k, index_bits);
        store_arrays(table.boxes, k, boxes);
        if (!layout.is_self) continue;
        const Keys column = cells_from_zero(boxes.x1, layout.x, layout.x.kind),
                   last_column = cells_from_zero(boxes.x2, layout.x, layout.x.kind);
        const Keys slot = slots_of(rows_of_entries(boxes.y1, load(table.ids + k), layout), column, layout);
        store(table.first_slots + k, slot);
        store(table.last_slots + k, add(slot, subtract(last_column, column)));
    }
}

// A vector of entries, and the last slot that each reaches.
struct SweepLanes {
    BoxLanes boxes;
    Keys ids, last_slot;
};

HANTEI_DETAIL_INLINE SweepLanes load_for_sweep(const GridTable& table, std::size_t first) {
    return {load_arrays(table.boxes, first), load(table.ids + first), load(table.last_slots + first)};
}

// Tests a vector of entries against the vector one entry on, then two entries on, and so on until no lane
// reaches that far. So every lane does useful work, even where each box has only a few neighbours.
//
// Most of the time goes into loads that straddle cache lines. So each vector of targets serves two distances:
// an even one from the entries at `k`, and an odd one from those at `k + 1`. The table's first entry is a
// dummy for that reason.
inline void sweep(const GridTable& grid_table, Budget& shared_budget, PairBuffer& buffer) {
    const GridTable table = grid_table;
    const std::size_t capacity = buffer.capacity;
    Budget budget = shared_budget;
    PairSpan out = buffer;
    for (std::size_t k = 0; k < table.count && out.count <= capacity; k += lanes) {
        const SweepLanes even = load_for_sweep(table, k), odd = load_for_sweep(table, k + 1);
        budget.tests += tuning::tests_per_box * lanes;
        const Keys last_slot = maximum(even.last_slot, odd.last_slot);
        Keys target_slots = load(table.first_slots + k + 2);
        for (std::size_t next = k + 2;;) {
            const BoxLanes targets = load_arrays(table.boxes, next);
            const Keys ids = load(table.ids + next);
            append_pairs(out,
                         to_bits(and_at_most(overlapping(even.boxes, targets), target_slots, even.last_slot)),
                         even.ids, ids);
            append_pairs(out,
                         to_bits(and_at_most(overlapping(odd.boxes, targets), target_slots, odd.last_slot)),
                         odd.ids, ids);
            next += 2;
            target_slots = load(table.first_slots + next);
            // The first steps are nearly always needed, so asking would only risk a mispredicted branch.
            if (next <= k + tuning::first_sweep_steps(lanes)) continue;
            if (to_bits(at_most(target_slots, last_slot)) == 0) break;
            budget.tests -= std::int64_t{2} * lanes;
            if (HANTEI_DETAIL_UNLIKELY(out.count > capacity || budget.is_spent(out.count))) {
                k = table.count;
                break;
            }
        }
    }
    shared_budget = budget;
    buffer.count = out.count;
}

inline void place_probes(const Boxes& set, const GridLayout& grid, Key span, ProbeCells& out) {
    const Boxes probes = set;
    const GridLayout layout = grid;
    HANTEI_DETAIL_ASSERT(probes.count <= ProbeCells::batch_size);
    std::size_t tall_count = 0;
    for (std::size_t k = 0; k < probes.count; k += lanes) {
        const BoxLanes cells = cells_from_zero(load_boxes(probes.box + k), layout.x, layout.y);
        // A box is kept in the column where it starts, which may be `span` to the left of where it is
        // touched.
        const Keys column = subtract(cells.x1, splat(span));
        const Keys further_rows = subtract(cells.y2, cells.y1);
        store(out.row + k, cells.y1);
        store(out.column + k, column);
        store(out.slot + k, slots_of(cells.y1, column, layout));
        store(out.columns + k,
              minimum(add(subtract(cells.x2, column), splat(1)), splat_unsigned(layout.slot_count())));
        store(out.further_rows + k, further_rows);
        const unsigned tall = nonzero_bits(further_rows) & first_lanes(probes.count - k);
        store(out.tall + tall_count, compress(tall, count_from(k)));
        tall_count += count_set(tall);
    }
    out.tall_count = tall_count;
}

// The entries from `first` on that the probe of a run overlaps.
struct RunMatch {
    std::uint32_t tag, first, bits;
};

HANTEI_DETAIL_NOINLINE inline void report_matches(Span<const RunMatch> matches, const Id* probe_ids,
                                                  const ProbeCells& cells, const GridLayout& grid,
                                                  const GridTable& grid_table, PairBuffer& buffer) {
    const GridLayout layout = grid;
    const GridTable table = grid_table;
    const std::size_t capacity = buffer.capacity;
    PairSpan out = buffer;
    for (const RunMatch match : matches) {
        if (out.count > capacity) break;
        const std::uint32_t probe = Run::probe_of(match.tag), row = Run::row_of(match.tag);
        const Id id = probe_ids[probe] | (row == 0 ? 0 : row_ghost);
        const bool is_one_row = row != Run::all_further_rows;
        const Keys first_row = splat_unsigned(cells.row[probe] + (is_one_row ? row : 1));
        const Keys last_row = is_one_row ? first_row : splat(highest<Key>);
        HANTEI_DETAIL_UNROLL
        for (unsigned k = 0; k < stride; k += lanes) {
            // Other rows share these slots. Their entries are left to the runs of those rows.
            const Keys ids = load(table.ids + match.first + k);
            const Keys rows = rows_of_entries(load(table.boxes.y1 + match.first + k), ids, layout);
            append_row(out, match.bits >> k & to_bits(and_at_most(at_most(first_row, rows), rows, last_row)),
                       id, ids);
        }
    }
    buffer.count = out.count;
}

// The matches are listed without a branch and reported in a loop of their own, because which runs hit is
// unpredictable.
inline void test_runs(const Boxes& probes, const ProbeCells& cells, Span<const Run> runs,
                      const GridLayout& layout, const GridTable& table, Budget& budget, PairBuffer& buffer) {
    const KeyBox* const boxes = probes.box;
    const BoxArrays targets = table.boxes;
    RunMatch matches[ProbeCells::batch_size];
    std::size_t count = 0;
    std::int64_t tests = budget.tests;
    for (const Run run : runs) {
        const BoxLanes probe = splat_box(boxes[Run::probe_of(run.tag)]);
        std::uint32_t first = run.first;
        for (;;) {
            const unsigned in_run = (1U << smaller(run.last - first, stride)) - 1;
            const unsigned bits = overlap_bits<stride>(probe, targets, first) & in_run;
            matches[count] = {run.tag, first, bits};
            count += bits != 0;
            tests -= stride;
            if (HANTEI_DETAIL_UNLIKELY(count == ProbeCells::batch_size)) {
                report_matches({matches, count}, probes.id, cells, layout, table, buffer);
                if (buffer.has_overflowed()) return;
                count = 0;
            }
            first += stride;
            if (first >= run.last) break;
            // Only long runs can cost much, so only they look at the budget. The matches that wait will earn
            // some back.
            if (HANTEI_DETAIL_UNLIKELY(
                    (Budget{tests, budget.pairs_at_start}.is_spent(buffer.count + count * stride)))) {
                budget.tests = tests;
                return;
            }
        }
    }
    report_matches({matches, count}, probes.id, cells, layout, table, buffer);
    budget.tests = tests;
}
