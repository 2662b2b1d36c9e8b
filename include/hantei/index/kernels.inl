// The kernels that kernels.hpp declares. The compiler vectorises their plain loops over a node.

inline void place_in_cells(const LookupGrid& grid, Span<const KeyBox> boxes, Span<const Id> ids, Cells& given,
                           std::uint32_t* slot_of) {
    const Quantiser x = grid.x, y = grid.y;
    const Cells cells = given;
    const unsigned column_bits = bit_width(cells.x.last);
    const std::size_t in_place = ids.size == boxes.size ? ids.size : 0;
    Keys extent_x = splat(0), extent_y = splat(0);
    for (std::size_t k = 0; k < ids.size; k += lanes) {
        const BoxLanes keys =
            k + lanes <= in_place ? load_boxes(boxes.data + k) : gather_boxes(boxes.data, ids.data + k, ~0U);
        const BoxLanes steps = cells_from_zero(keys, x, y);
        const Keys across = subtract(steps.x2, steps.x1), down = subtract(steps.y2, steps.y1);
        const Mask fits =
            and_at_most(at_most(across, splat(cells.x.extent_limit)), down, splat(cells.y.extent_limit));
        extent_x = maximum(extent_x, select(fits, across, splat(0)));
        extent_y = maximum(extent_y, select(fits, down, splat(0)));

        const Keys column = bit_and(shift_right(steps.x1, cells.x.shift), splat_unsigned(cells.x.last));
        const Keys row = bit_and(shift_right(steps.y1, cells.y.shift), splat_unsigned(cells.y.last));
        store(slot_of + k,
              select(fits, add(shift_left(row, column_bits), column), splat_unsigned(cells.slot_count())));
    }
    given.x.most_extent = largest_lane(extent_x);
    given.y.most_extent = largest_lane(extent_y);
}

HANTEI_DETAIL_INLINE KeyBox bounds_of_node(const BoxTable& table, std::size_t first) {
    KeyBox all = no_keys;
    for (std::size_t lane = 0; lane < Bvh::width; ++lane) all = enclose(all, table.box(first + lane));
    return all;
}

inline Bvh pack_bvh(const KeyBox* boxes, const BoxTable& given, std::uint32_t count) {
    const BoxTable table = given;
    Bvh bvh{table};
    if (count == 0) return bvh;
    for (std::size_t k = count; k < count + Bvh::width; ++k) table.ids[k] = table.ids[count - 1];
    std::uint32_t next = (count + Bvh::width - 1) / Bvh::width * Bvh::width;
    for (std::size_t k = 0; k < next; k += lanes)
        store_arrays({table.x1, table.y1, table.x2, table.y2}, k, gather_boxes(boxes, table.ids + k, ~0U));

    for (Bvh::Level level{0, count};;) {
        HANTEI_DETAIL_ASSERT(bvh.height < Bvh::max_height && next <= Bvh::entries(count));
        bvh.levels[bvh.height++] = level;
        if (level.last - level.first <= Bvh::width) return bvh;
        const std::uint32_t first = next;
        for (std::uint32_t node = level.first; node < level.last; node += Bvh::width)
            table.set(next++, bounds_of_node(table, node), node);
        level = {first, next};
        for (; next < (level.last + Bvh::width - 1) / Bvh::width * Bvh::width; ++next)
            table.set(next, table.box(level.last - 1), 0);
    }
}

// Appends the ids of a node's boxes that overlap the probe.
template <unsigned Width = Bvh::width>
HANTEI_DETAIL_INLINE Id* append_hits(Id* out, const BoxLanes& probe, const BoxTable& table, TableNode node) {
    const unsigned bits = overlap_bits<larger(Width, lanes)>(probe, table, node.first) & node.lanes;
    HANTEI_DETAIL_UNROLL
    for (unsigned lane = 0; lane < Width; lane += lanes) {
        const unsigned some = bits >> lane & every_lane;
        store(out, compress(some, load(table.ids + node.first + lane)));
        out += count_set(some);
    }
    return out;
}

template <KeyKind Kind>
HANTEI_DETAIL_INLINE Id* search_in_band(const BoxTable& table, Span<const TableNode> nodes,
                                        const KeyProbe& given, Id* out) {
    const BoxLanes probe = splat_box(given.box);
    const BandTest band(given.box, given.band, Kind);
    for (TableNode node : nodes) {
        std::int32_t misses[Bvh::width];
        for (std::size_t k = 0; k < Bvh::width; ++k)
            misses[k] = band.misses(table.box(node.first + k)) ? 1 : 0;
        for (unsigned lane = 0; lane < Bvh::width; lane += lanes)
            node.lanes &= ~(nonzero_bits(load(misses + lane)) << lane);
        out = append_hits(out, probe, table, node);
    }
    return out;
}

inline std::size_t search_nodes(const BoxTable& entries, Span<const TableNode> nodes, const KeyProbe& given,
                                Id* found) {
    const BoxTable table = entries;
    Id* out = found;
    if (given.band.width < 1) {
        out = given.kind == KeyKind::floats ? search_in_band<KeyKind::floats>(table, nodes, given, out)
                                            : search_in_band<KeyKind::integers>(table, nodes, given, out);
    } else {
        const BoxLanes probe = splat_box(given.box);
        for (const TableNode node : nodes) out = append_hits(out, probe, table, node);
    }
    return static_cast<std::size_t>(out - found);
}

// A sorting network for up to four ids. Most queries have no more.
HANTEI_DETAIL_INLINE void sort_four(Id* ids, std::size_t count, Id* out) {
    for (std::size_t k = 0; k < 4; ++k) ids[count + k] = highest<Id>;
    const Id a = smaller(ids[0], ids[1]), b = larger(ids[0], ids[1]), c = smaller(ids[2], ids[3]),
             d = larger(ids[2], ids[3]);
    const Id second = larger(a, c), third = smaller(b, d);
    out[0] = smaller(a, c);
    out[1] = smaller(second, third);
    out[2] = larger(second, third);
    out[3] = larger(b, d);
}

// An id's place is the number of smaller ones. Counting those needs no branch that depends on the order. It
// writes `max_lanes` entries past the end of `ids`, and one past that of `out`.
HANTEI_DETAIL_INLINE void sort_by_rank(Id* ids, std::size_t count, Id* out) {
    constexpr std::size_t step = 8;
    for (std::size_t k = 0; k < max_lanes; k += lanes) store(ids + count + k, splat(index_bits + 1));
    for (std::size_t first = 0; first < count; first += lanes) {
        const Keys own = load(ids + first);
        // With one sum, each step would wait for the last.
        Keys sums[] = {splat(0), splat(0), splat(0), splat(0)};
        for (const Id* other = ids; other < ids + count; other += step) {
            HANTEI_DETAIL_UNROLL_FULLY
            for (std::size_t k = 0; k < step; ++k)
                sums[k % 4] = count_greater(sums[k % 4], own, splat_unsigned(other[k]));
        }
        Id places[lanes];
        store(places, add(add(sums[0], sums[1]), add(sums[2], sums[3])));
        HANTEI_DETAIL_UNROLL_FULLY
        for (std::size_t lane = 0; lane < lanes; ++lane) out[places[lane]] = ids[first + lane];
    }
}

// A probe that needs more than these is left to the BVH (the benchmarks `box_of_side` and `towns`).
inline constexpr std::uint32_t most_rows = 32, longest_run = 1024, most_moved_nodes = 64;

// Appends the hits among the entries from `first` to before `last`. False once those are too many, or the
// hits pass `limit`.
HANTEI_DETAIL_INLINE bool search_run(const BoxTable& table, std::uint32_t first, std::uint32_t last,
                                     const BoxLanes& probe, Id*& out, Id* limit) {
    HANTEI_DETAIL_ASSERT(first <= last);
    if (HANTEI_DETAIL_UNLIKELY(last - first > longest_run)) return false;
    do {
        out = append_hits(out, probe, table, Bvh::node(first, last));
        if (HANTEI_DETAIL_UNLIKELY(out > limit)) return false;
    } while (HANTEI_DETAIL_UNLIKELY((first += Bvh::width) < last));
    return true;
}

HANTEI_DETAIL_INLINE bool search_levels(const LookupGrid& grid, const KeyBox& steps, const BoxLanes& probe,
                                        Id*& out, Id* limit) {
    const BoxTable table = grid.table;
    for (const auto& [cells, all_starts] : Span<const LookupGrid::Level>{grid.levels, grid.depth}) {
        const auto columns = cells.x.around(steps.x1, steps.x2), rows = cells.y.around(steps.y1, steps.y2);
        if (HANTEI_DETAIL_UNLIKELY(rows.count > most_rows)) return false;
        const std::uint32_t width = cells.x.last + 1, end = columns.first + columns.count;
        std::uint32_t row = rows.first;
        do {
            const std::uint32_t* const starts = all_starts + cells.row_start(row);
            if (!search_run(table, starts[columns.first], starts[smaller(end, width)], probe, out, limit) ||
                (HANTEI_DETAIL_UNLIKELY(end > width) &&
                 !search_run(table, starts[0], starts[end - width], probe, out, limit)))
                return false;
        } while (++row < rows.first + rows.count);
    }
    return HANTEI_DETAIL_LIKELY(grid.in_levels == grid.count) ||
           search_run(table, grid.in_levels, grid.count, probe, out, limit);
}

inline std::size_t find_few(const LookupGrid& grid, KeyBox box, Id* sorted) {
    constexpr std::size_t too_many = most_few + 1;
    const KeyBox steps = grid.steps_of(box);
    const BoxLanes probe = splat_box(box);
    Id found[most_few + std::size_t{most_moved_nodes} * MovedBoxes::width + max_lanes], *out = found;
    if (!search_levels(grid, steps, probe, out, found + most_few)) return too_many;
    if (HANTEI_DETAIL_UNLIKELY(!grid.moved.empty())) {
        NodeList<most_moved_nodes> nodes;
        if (!grid.moved.for_each_node(steps, nodes)) return too_many;
        out = grid.moved.keep_unmoved({found, static_cast<std::size_t>(out - found)}).end();
        const BoxTable table = grid.moved.table();
        for (const TableNode node : nodes.items())
            out = append_hits<MovedBoxes::width>(out, probe, table, node);
    }
    const auto count = static_cast<std::size_t>(out - found);
    if (count <= 4) {
        sort_four(found, count, sorted);
    } else if (HANTEI_DETAIL_LIKELY(count <= most_few)) {
        sort_by_rank(found, count, sorted);
    }
    return count;
}

// Where probes lie along one axis of a loose grid.
struct LoosePlaces {
    Keys cell, low, high;  // The ends are bins of that cell's square.
    unsigned fitting;      // The lanes that lie within it.
};

HANTEI_DETAIL_INLINE LoosePlaces place_loosely(Keys lows, Keys highs, const LooseGrid::Side& side) {
    const Keys low = subtract(lows, splat(side.bins.origin));
    const Keys cell = shift_right(low, side.shift), start = shift_left(cell, side.shift);
    const Keys high = subtract(subtract(highs, splat(side.bins.origin)), start);
    return {cell, subtract(low, start), high, to_bits(at_most(high, splat((2 << side.shift) - 1)))};
}

// It works in stages, so that the probes' cache misses overlap.
//
// A probe's word holds last_bin - x2, last_bin - y2, x1 and y1, to match the order of a box's. So a byte of
// their sum is 128 or more if one of the two starts in a bin after that in which the other ends.
inline std::size_t search_loose_grid(const Lookup& lookup, const Boxes& batch, PairBuffer& buffer) {
    constexpr std::size_t most = LooseGrid::batch_size;
    constexpr std::uint32_t apart_flags = 0x80808080U, one_bin = 0x01010101U;
    const LooseGrid& grid = lookup.loose;
    Boxes probes = batch;
    HANTEI_DETAIL_ASSERT(probes.count <= most);
    std::uint32_t cells[most], words[most];
    for (std::size_t k = 0; k < probes.count; k += lanes) {
        const BoxLanes bins = cells_from_zero(load_boxes(probes.box + k), grid.x.bins, grid.y.bins);
        const LoosePlaces x = place_loosely(bins.x1, bins.x2, grid.x),
                          y = place_loosely(bins.y1, bins.y2, grid.y);
        store(cells + k, add(multiply(y.cell, splat_unsigned(grid.x.cells)), x.cell));
        const Keys highs = subtract(splat(LooseGrid::last_bin * 0x101), add(x.high, shift_left(y.high, 8)));
        store(words + k, add(highs, shift_left(add(x.low, shift_left(y.low, 8)), 16)));
        const unsigned too_large = ~(x.fitting & y.fitting) & first_lanes(probes.count - k);
        if (HANTEI_DETAIL_UNLIKELY(too_large != 0)) probes.count = k + lowest_bit(too_large);
    }

    const std::uint32_t* const entries = grid.words;
    const Id* const ids = grid.ids;
    std::uint32_t firsts[most], lengths[most];
    for (std::size_t k = 0; k < probes.count; ++k) {
        const std::uint32_t* const list = grid.starts + cells[k];
        firsts[k] = list[0];
        lengths[k] = list[1] - list[0];
        if (HANTEI_DETAIL_UNLIKELY(lengths[k] > LooseGrid::longest_list)) probes.count = k;
        HANTEI_DETAIL_PREFETCH(entries + list[0]);
        HANTEI_DETAIL_PREFETCH(entries + list[1]);
        HANTEI_DETAIL_PREFETCH(ids + list[0]);
    }

    // Some entries of a list that may overlap a probe.
    struct Match {
        std::uint32_t probe, first_entry, bits;
    } matches[most * (LooseGrid::longest_list / LooseGrid::step)];
    std::size_t count = 0;
    for (std::uint32_t k = 0; k < probes.count; ++k) {
        const Keys probe = splat_unsigned(words[k]);
        std::uint32_t first = firsts[k];
        const std::uint32_t last = first + lengths[k];
        do {
            auto bits = static_cast<std::uint32_t>(low_bits(smaller(last - first, LooseGrid::step)));
            HANTEI_DETAIL_UNROLL_FULLY
            for (unsigned lane = 0; lane < LooseGrid::step; lane += lanes) {
                const Keys sums = add(probe, load(entries + first + lane));
                bits &= ~(nonzero_bits(bit_and(sums, splat_unsigned(apart_flags))) << lane);
            }
            matches[count] = {k, first, bits};
            count += bits != 0;
        } while ((first += LooseGrid::step) < last);
    }

    const std::size_t capacity = buffer.capacity;
    PairSpan out = buffer;
    for (Match match : Span<Match>{matches, count}) {
        if (out.count > capacity) break;
        const Id i = probes.id[match.probe];
        const std::uint32_t shrunk = words[match.probe] + one_bin;
        do {
            const std::size_t entry = match.first_entry + lowest_bit(match.bits);
            const Id j = ids[entry];
            out.i[out.count] = i;
            out.j[out.count] = j;
            // Only where two ends share a bin do the keys have to decide.
            out.count += HANTEI_DETAIL_LIKELY(((shrunk + entries[entry]) & apart_flags) == 0) ||
                         overlap(probes.box[match.probe], lookup.boxes[j]);
        } while ((match.bits &= match.bits - 1) != 0);
    }
    buffer.count = out.count;
    return probes.count;
}

HANTEI_DETAIL_PRIVATE inline constexpr LookupKernels lookup_table{place_in_cells, pack_bvh, search_nodes,
                                                                  find_few, search_loose_grid};
