// The kernels that find pairs.

// Brute force tests each probe against every target.

inline void transpose_boxes(const Boxes& from, const BoxArrays& to) {
    const Boxes boxes = from;
    const BoxArrays arrays = to;
    for (std::size_t k = 0; k < boxes.count; k += lanes) store_arrays(arrays, k, load_boxes(boxes.box + k));
}

// A bit for each of `count` targets from `first` on, which is set if the probe overlaps it.
HANTEI_DETAIL_INLINE std::uint64_t block_bits(const BoxLanes& probe, const BoxArrays& targets,
                                              std::size_t first, std::size_t count) {
    HANTEI_DETAIL_ASSERT(0 < count && count <= block_size);
    std::uint64_t bits = 0;
    HANTEI_DETAIL_UNROLL
    for (std::size_t k = 0; k < block_size; k += stride) {
        bits |= std::uint64_t{overlap_bits<stride>(probe, targets, first + k)} << k;
        if (k + stride >= count) break;
    }
    return bits & ~std::uint64_t{0} >> (block_size - count);
}

inline std::uint64_t test_block(const KeyBox& probe, const BoxArrays& targets, std::size_t count) {
    return block_bits(splat_box(probe), targets, 0, count);
}

// Here the lanes hold targets, so the scan can pause within a row.
inline void scan(Scan& state, std::size_t end_probe, PairBuffer& buffer) {
    const Boxes probes = state.probes, targets = state.targets;
    const BoxArrays arrays = state.arrays;
    HANTEI_DETAIL_ASSERT(arrays.x1 && end_probe <= probes.count);
    const bool is_self = state.is_self;
    const std::size_t capacity = buffer.capacity;
    PairSpan out = buffer;
    std::size_t probe = state.probe, target = state.target;
    for (; probe < end_probe; ++probe, target = 0) {
        const BoxLanes box = splat_box(probes.box[probe]);
        if (is_self) target = larger(target, probe + 1);
        for (; target < targets.count && out.count <= capacity; target += block_size) {
            const std::size_t count = smaller(block_size, targets.count - target);
            const Id* ids = targets.id + target;
            for (std::uint64_t bits = block_bits(box, arrays, target, count); bits != 0;
                 bits >>= lanes, ids += lanes)
                append_row(out, static_cast<unsigned>(bits) & every_lane, probes.id[probe], load(ids));
        }
        if (target < targets.count) break;
    }
    state.probe = probe;
    state.target = target;
    buffer.count = out.count;
}

// A word for each lane, with a bit for each of `count` targets.
HANTEI_DETAIL_INLINE Keys lane_bits(const BoxLanes& probes, const KeyBox* targets, std::size_t count) {
    Keys bits = splat(0), bit = splat(1);
    HANTEI_DETAIL_UNROLL
    for (const KeyBox* target = targets; target != targets + count; ++target) {
        bits = add_if(overlapping(probes, splat_box(*target)), bits, bit);
        bit = add(bit, bit);
    }
    return bits;
}

// Here the lanes hold probes, and each collects its own bits. That spares moving each test's result out of
// the vector.
inline void scan_few_targets(Scan& state, std::size_t end_probe, PairBuffer& buffer) {
    constexpr std::size_t word_bits = 32;
    const Boxes probes = state.probes, targets = state.targets;
    HANTEI_DETAIL_ASSERT(targets.count <= few_targets && state.target == 0);
    const bool is_self = state.is_self;
    const std::size_t capacity = buffer.capacity;
    PairSpan out = buffer;
    for (std::size_t first = state.probe; first < end_probe; first += lanes) {
        const BoxLanes boxes = load_boxes(probes.box + first);
        const std::size_t first_target = is_self ? first : 0;
        alignas(cache_line) std::uint32_t words[few_targets / word_bits][lanes], words_hit[lanes];
        Keys hit = splat(0), wanted = is_self ? load(bits_above) : splat(-1);
        for (std::size_t word = 0, target = first_target; target < targets.count;
             ++word, target += word_bits) {
            const Keys bits = bit_and(
                wanted, lane_bits(boxes, targets.box + target, smaller(word_bits, targets.count - target)));
            store(words[word], bits);
            const Mask is_empty = and_at_most(at_most(bits, splat(0)), splat(0), bits);
            hit = select(is_empty, hit, bit_or(hit, splat(1 << word)));
            wanted = splat(-1);
        }
        store(words_hit, hit);

        for (unsigned rows = nonzero_bits(hit) & first_lanes(end_probe - first); rows != 0;
             rows &= rows - 1) {
            const unsigned lane = lowest_bit(rows);
            if (HANTEI_DETAIL_UNLIKELY(out.count > capacity)) {
                state.probe = first + lane;
                buffer.count = out.count;
                return;
            }
            const Id i = probes.id[first + lane];
            std::uint32_t left = words_hit[lane];
            do {
                const Id* const ids = targets.id + first_target + word_bits * lowest_bit(left);
                std::uint32_t bits = words[lowest_bit(left)][lane];
                do {
                    out.i[out.count] = i;
                    out.j[out.count++] = ids[lowest_bit(bits)];
                } while ((bits &= bits - 1) != 0);
            } while ((left &= left - 1) != 0);
        }
    }
    state.probe = end_probe;
    buffer.count = out.count;
}

// The grid is explained in ../grid.hpp.

HANTEI_DETAIL_INLINE Keys slots_of(Keys rows, Keys columns, const GridLayout& layout) {
    const Keys row_starts =
        shift_right(multiply(rows, splat_unsigned(layout.row_step)), 32 - layout.slot_bits);
    return bit_and(add(row_starts, add(columns, splat_unsigned(layout.first_slot))),
                   splat_unsigned(layout.slot_count() - 1));
}

// The row in which each of a table's entries lies. A replica is in the one after its box's first.
HANTEI_DETAIL_INLINE Keys rows_of_entries(Keys y1, Keys ids, const GridLayout& layout) {
    return add(cells_from_zero(y1, layout.y, layout.y.kind),
               bit_and(shift_right(ids, row_replica_shift), splat(1)));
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

        PairSpan replicas{out.replica_slots, out.replica_positions, out.replicas};
        append_pairs(replicas, to_bits(and_at_most(fits, splat(1), further_rows)), last_slot,
                     bit_or(positions, splat(row_replica)));
        out.replicas = replicas.count;
    }
    out.span = largest_lane(widest);
    places = out;
}

inline void fill_table(const Boxes& set, const GridLayout& grid, const GridTable& grid_table) {
    const KeyBox* const from = set.box;
    const GridLayout layout = grid;
    const GridTable table = grid_table;
    for (std::size_t k = 0; k < table.count; k += lanes) {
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

// A vector of entries, and the last slot that each covers.
struct SweepLanes {
    BoxLanes boxes;
    Keys ids, last_slot;
};

HANTEI_DETAIL_INLINE SweepLanes load_for_sweep(const GridTable& table, std::size_t first) {
    return {load_arrays(table.boxes, first), load(table.ids + first), load(table.last_slots + first)};
}

// Tests a vector of entries against the vector one entry on, then two entries on, and so on until no lane's
// box extends that far. So every lane does useful work, even where each box has only a few neighbours.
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
        // The table has a box in the column where it starts, which may be up to `span` columns to the left of
        // where a probe touches it.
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
        const Id id = probe_ids[probe] | (row == 0 ? 0 : row_replica);
        // Other rows share these slots. An entry of theirs can overlap only a large probe, and is then left
        // to the run of its own row.
        const bool is_small = larger(row, cells.further_rows[probe]) < GridLayout::near_rows &&
                              cells.columns[probe] <= layout.row_gap;
        HANTEI_DETAIL_UNROLL
        for (unsigned k = 0; k < stride; k += lanes) {
            const Keys ids = load(table.ids + match.first + k);
            unsigned bits = match.bits >> k & every_lane;
            if (HANTEI_DETAIL_UNLIKELY(!is_small)) {
                const bool is_one_row = row != Run::all_further_rows;
                const Keys first = splat_unsigned(cells.row[probe] + (is_one_row ? row : 1));
                const Keys rows = rows_of_entries(load(table.boxes.y1 + match.first + k), ids, layout);
                bits &= to_bits(
                    and_at_most(at_most(first, rows), rows, is_one_row ? first : splat(highest<Key>)));
            }
            append_row(out, bits, id, ids);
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
            // Only long runs can cost much, so only they look at the budget. Matches that are not reported
            // yet count as if all their lanes were pairs.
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

// Strips are explained in ../strips.hpp.

inline void find_strips(const Boxes& set, Axis axis, Span<const Key> lines, std::uint32_t* out) {
    const Boxes boxes = set;
    for (std::size_t k = 0; k < boxes.count; k += lanes) {
        const BoxLanes some = load_boxes(boxes.box + k);
        const Keys low = axis == Axis::x ? some.x1 : some.y1;
        Keys strips = splat_unsigned(lines.size);
        for (const Key line : lines) strips = add_if(at_most(low, splat(line)), strips, splat(-1));
        store(out + k, strips);
    }
}
