// The kernels that kernels.hpp declares.

inline void place_in_cells(const Boxes& set, Cells& given, std::uint32_t* slot_of) {
    const Boxes boxes = set;
    const Cells cells = given;
    Keys extent_x = splat(0), extent_y = splat(0);
    for (std::size_t k = 0; k < boxes.count; k += lanes) {
        const BoxLanes keys = load_boxes(boxes.box + k),
                       steps = cells_from_zero(keys, cells.x.steps, cells.y.steps);
        const Keys across = subtract(steps.x2, steps.x1), down = subtract(steps.y2, steps.y1);
        const Mask is_valid =
            and_at_most(at_most(keys.x1, keys.x2), count_from(k), splat_unsigned(boxes.count - 1));
        const Mask fits = and_at_most(and_at_most(is_valid, across, splat(cells.x.extent_limit)), down,
                                      splat(cells.y.extent_limit));
        extent_x = maximum(extent_x, select(fits, across, splat(0)));
        extent_y = maximum(extent_y, select(fits, down, splat(0)));

        const Keys column =
            bit_and(shift_right(steps.x1, cells.x.step_bits), splat_unsigned(cells.x.cells() - 1));
        const Keys row =
            bit_and(shift_right(steps.y1, cells.y.step_bits), splat_unsigned(cells.y.cells() - 1));
        const Keys left_over =
            select(is_valid, splat_unsigned(cells.slot_count()), splat_unsigned(cells.slot_count() + 1));
        store(slot_of + k, select(fits, add(shift_left(row, cells.x.cell_bits), column), left_over));
    }
    given.x.most_extent = largest_lane(extent_x);
    given.y.most_extent = largest_lane(extent_y);
}

inline void fill_leaves(const KeyBox* boxes, const Id* ids, Span<BvhNode> leaves) {
    for (BvhNode& leaf : leaves) {
        for (unsigned lane = 0; lane < Bvh::width; lane += lanes, ids += lanes)
            store_arrays({leaf.x1, leaf.y1, leaf.x2, leaf.y2}, lane, gather_boxes(boxes, ids, ~0U));
    }
}

// The compiler vectorises this loop.
HANTEI_DETAIL_INLINE KeyBox bounds_of(const BvhNode& node) {
    Key x1 = highest<Key>, y1 = highest<Key>, x2 = lowest<Key>, y2 = lowest<Key>;
    for (unsigned lane = 0; lane < Bvh::width; ++lane) {
        x1 = smaller(x1, node.x1[lane]);
        y1 = smaller(y1, node.y1[lane]);
        x2 = larger(x2, node.x2[lane]);
        y2 = larger(y2, node.y2[lane]);
    }
    return {x1, y1, x2, y2};
}

inline void enclose_nodes(Span<const BvhNode> children, BvhNode* parents) {
    KeyBox bounds = no_keys;
    // The loop must not end on a test of `k % Bvh::width`: Clang 14 then takes that remainder for `k` itself.
    for (std::size_t k = 0, end = Bvh::nodes_for(children.size) * Bvh::width; k < end; ++k) {
        if (k < children.size) bounds = bounds_of(children[k]);
        parents[k / Bvh::width].set(k % Bvh::width, bounds);
    }
}

// Appends the ids of a leaf's boxes that overlap the probe, among those whose bits are set.
HANTEI_DETAIL_INLINE Id* append_hits(Id* out, const BoxLanes& probe, const BvhNode& leaf, const Id* ids,
                                     unsigned among) {
    const unsigned bits = overlap_bits<Bvh::width>(probe, leaf, 0) & among;
    HANTEI_DETAIL_UNROLL
    for (unsigned lane = 0; lane < Bvh::width; lane += lanes) {
        const unsigned some = bits >> lane & every_lane;
        store(out, compress(some, load(ids + lane)));
        out += count_set(some);
    }
    return out;
}

HANTEI_DETAIL_INLINE Keys weighted_steps(const Key* keys, const Quantiser& axis, Key weight) {
    return multiply(subtract(cells_from_zero(load(keys), axis, axis.kind), splat(axis.origin)),
                    splat(weight));
}

HANTEI_DETAIL_INLINE Keys across_band(const Diagonal& band, const Key* x, const Key* y) {
    return add(weighted_steps(x, band.x, band.x_weight), weighted_steps(y, band.y, band.y_weight));
}

// A bit for each of a node's boxes that may touch a band, if there is one.
HANTEI_DETAIL_INLINE unsigned band_bits(const Diagonal* band, const BvhNode& node) {
    if (HANTEI_DETAIL_LIKELY(!band)) return ~0U;
    const Key *const low_y = band->y_weight < 0 ? node.y2 : node.y1, *const high_y = band->y_weight < 0
                                                                                         ? node.y1
                                                                                         : node.y2;
    unsigned bits = 0;
    for (unsigned lane = 0; lane < Bvh::width; lane += lanes) {
        const Mask reaches = at_most(splat(band->least), across_band(*band, node.x2 + lane, high_y + lane));
        bits |=
            to_bits(and_at_most(reaches, across_band(*band, node.x1 + lane, low_y + lane), splat(band->most)))
            << lane;
    }
    return bits;
}

inline std::size_t descend(const Bvh::Level& bvh_level, const Id* ids, KeyProbe given, Span<const Id>& nodes,
                           Span<Id> room) {
    const Bvh::Level level = bvh_level;
    const BoxLanes probe = splat_box(given.box);
    const Id *node = nodes.begin(), *const end = nodes.end();
    Id* out = room.begin();
    for (; node != end && out <= room.end(); ++node) {
        const std::size_t first_child = *node * Bvh::width;
        HANTEI_DETAIL_ASSERT(first_child < level.entries);
        Id numbers[Bvh::width];
        for (unsigned lane = 0; lane < Bvh::width && !ids; lane += lanes)
            store(numbers + lane, count_from(first_child + lane));
        // The last node is filled up with copies.
        const unsigned children = (1U << smaller(level.entries - first_child, Bvh::width)) - 1;
        out = append_hits(out, probe, level.nodes[*node], ids ? ids + first_child : numbers,
                          children & band_bits(given.band, level.nodes[*node]));
    }
    nodes = {node, static_cast<std::size_t>(end - node)};
    return static_cast<std::size_t>(out - room.begin());
}

// A probe that spans more rows of a grid is left to the BVH (the benchmark `box_of_side`).
inline constexpr std::uint32_t most_rows = 32;

// For a longer run, a walk down the BVH may well be faster (the benchmarks `box_of_side` and `towns`).
inline constexpr std::size_t longest_run = 1024;

// Appends the hits among a grid's boxes from `first` to before `last`. False once those boxes are too many,
// or the hits pass `limit`.
HANTEI_DETAIL_INLINE bool search_run(const BvhNode* leaves, const Id* ids, std::size_t first,
                                     std::size_t last, const BoxLanes& probe, Id*& out, const Id* limit) {
    constexpr std::size_t width = Bvh::width;
    HANTEI_DETAIL_ASSERT(first <= last);
    if (HANTEI_DETAIL_UNLIKELY(last - first > longest_run)) return false;
    // An empty run at the very end starts past the last leaf.
    std::size_t leaf = smaller(first, larger<std::size_t>(last, 1) - 1) / width;
    std::uint32_t from_first = ~0U << (first - leaf * width);
    // Most runs lie in one leaf or in two, and a branch between those cases would be mispredicted. So it
    // always tests two. If one is enough it tests that twice, since the next may not be in the cache.
    do {
        const std::size_t left = last - leaf * width, next = leaf + (left > width ? 1 : 0);
        const auto among = static_cast<std::uint32_t>(low_bits(smaller(left, 2 * width))) & from_first;
        out = append_hits(out, probe, leaves[leaf], ids + leaf * width, among);
        out = append_hits(out, probe, leaves[next], ids + next * width, among >> width);
        if (HANTEI_DETAIL_UNLIKELY(out > limit)) return false;
        from_first = ~0U;
    } while (HANTEI_DETAIL_UNLIKELY((leaf += 2) * width < last));
    return true;
}

inline std::size_t search_cells(const SortedBoxes& grid, const KeyBox& box, Id* found) {
    constexpr std::size_t too_many = most_few + 1;
    const BoxLanes probe = splat_box(box);
    const BvhNode* const leaves = grid.leaves.nodes;
    const Id *const ids = grid.ids, *const limit = found + most_few;
    Id* out = found;
    for (std::size_t depth = 0; depth < grid.depth; ++depth) {
        const SortedBoxes::Level& level = grid.levels[depth];
        const CellBlock block = level.cells.around(box);
        if (HANTEI_DETAIL_UNLIKELY(block.rows > most_rows)) return too_many;
        const std::uint32_t width = level.cells.width(), end = block.column + block.columns;
        std::uint32_t row = block.row;
        do {
            const std::uint32_t* const starts = level.starts + level.cells.row_start(row);
            if (!search_run(leaves, ids, starts[block.column], starts[smaller(end, width)], probe, out,
                            limit))
                return too_many;
            if (HANTEI_DETAIL_UNLIKELY(end > width) &&
                !search_run(leaves, ids, starts[0], starts[end - width], probe, out, limit))
                return too_many;
        } while (++row < block.row + block.rows);
    }
    const std::size_t all = grid.leaves.entries;
    if (HANTEI_DETAIL_UNLIKELY(grid.in_levels < all) &&
        !search_run(leaves, ids, grid.in_levels, all, probe, out, limit))
        return too_many;
    return static_cast<std::size_t>(out - found);
}

HANTEI_DETAIL_INLINE Id* append_listed(Id* out, const BoxLanes& probe, const Diagonal* band,
                                       const ListedBoxes& lists, std::size_t node) {
    return append_hits(out, probe, lists.nodes[node], lists.ids + node * Bvh::width,
                       ~lists.vacant_lanes[node] & band_bits(band, lists.nodes[node]));
}

// Appends the hits in the list that starts with `node`, and returns their end, or null once that passes
// `limit`.
HANTEI_DETAIL_INLINE Id* search_list(const ListedBoxes& lists, std::uint32_t node, const BoxLanes& probe,
                                     const Diagonal* band, Id* out, const Id* limit) {
    do {
        out = append_listed(out, probe, band, lists, node);
        if (HANTEI_DETAIL_UNLIKELY(out > limit)) return nullptr;
    } while (HANTEI_DETAIL_UNLIKELY((node = lists.next_node[node]) != ListedBoxes::no_node));
    return out;
}

inline std::size_t search_nodes(const ListedBoxes& lists, std::uint32_t first, std::uint32_t last,
                                KeyProbe given, Id* ids) {
    const BoxLanes probe = splat_box(given.box);
    Id* out = ids;
    for (std::size_t node = first; node < last; ++node)
        out = append_listed(out, probe, given.band, lists, node);
    return static_cast<std::size_t>(out - ids);
}

inline std::size_t search_lists(const ListedBoxes& lists, KeyProbe given, Id* ids, std::size_t count) {
    const BoxLanes probe = splat_box(given.box);
    const CellBlock block = lists.cells.around(given.box);
    if (block.columns * block.rows > larger(lists.count, 4U)) return most_few + 1;
    const std::uint32_t oversize = lists.first_node[std::size_t{lists.cells.width()} * lists.cells.height()],
                        last_column = lists.cells.width() - 1;
    Id* out = ids + count;
    if (HANTEI_DETAIL_UNLIKELY(oversize != ListedBoxes::no_node))
        out = search_list(lists, oversize, probe, given.band, out, ids + most_few);
    // One loop for both axes has only one end to mispredict.
    for (std::uint32_t left = block.columns * block.rows, row = 0, column = 0; left > 0 && out; --left) {
        const std::size_t slot =
            lists.cells.row_start(block.row + row) + ((block.column + column) & last_column);
        out = search_list(lists, lists.first_node[slot], probe, given.band, out, ids + most_few);
        const std::uint32_t ends_row = ++column == block.columns;
        row += ends_row;
        column &= ends_row - 1;
    }
    return out ? static_cast<std::size_t>(out - ids) : most_few + 1;
}

// An id's place is the number of smaller ones. Counting those needs no branch that depends on the order.
inline void sort_few_ids(Id* ids, std::size_t count, Id* out) {
    HANTEI_DETAIL_ASSERT(count <= most_few);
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

// Where probes lie along one axis of a loose grid.
struct LoosePlaces {
    Keys cell, low, high;  // The ends are bins of that cell's square.
    unsigned fitting;      // The lanes that lie within it.
};

HANTEI_DETAIL_INLINE LoosePlaces place_loosely(Keys lows, Keys highs, const LooseGridAxis& axis) {
    const Keys low = subtract(lows, splat(axis.bins.origin));
    const Keys cell = shift_right(low, axis.cell_shift), start = shift_left(cell, axis.cell_shift);
    const Keys high = subtract(subtract(highs, splat(axis.bins.origin)), start);
    return {cell, subtract(low, start), high, to_bits(at_most(high, splat((2 << axis.cell_shift) - 1)))};
}

// A probe's word holds last_bin - x2, last_bin - y2, x1 and y1, to match the order of a box's. So a byte of
// their sum is 128 or more if one of the two starts in a bin after that in which the other ends.
inline constexpr std::uint32_t apart_flags = 0x80808080U;

template <unsigned Count>
HANTEI_DETAIL_INLINE std::uint32_t apart_bits(Keys probe, const std::uint32_t* words) {
    const unsigned bits = nonzero_bits(bit_and(add(probe, load(words)), splat_unsigned(apart_flags)));
    if constexpr (Count > lanes) {
        return bits | apart_bits<Count - lanes>(probe, words + lanes) << lanes;
    } else {
        return bits;
    }
}

// Some entries of a list that may overlap a probe.
struct ListMatch {
    std::uint32_t probe, word;
    std::uint32_t first_entry, bits;
};

HANTEI_DETAIL_INLINE void report_list_matches(const LooseGrid& grid, const Boxes& probes,
                                              Span<ListMatch> matches, PairBuffer& buffer) {
    const std::size_t capacity = buffer.capacity;
    PairSpan out = buffer;
    for (const ListMatch match : matches) {
        if (out.count > capacity) break;
        const Id i = probes.id[match.probe];
        std::uint32_t bits = match.bits;
        do {
            const std::size_t entry = match.first_entry + lowest_bit(bits);
            const Id j = grid.ids[entry];
            out.i[out.count] = i;
            out.j[out.count] = j;
            // Only where two ends share a bin do the keys have to decide.
            if (HANTEI_DETAIL_LIKELY(((match.word + 0x01010101U + grid.words[entry]) & apart_flags) == 0)) {
                ++out.count;
            } else {
                out.count += overlap(probes.box[match.probe], grid.boxes[j]);
            }
        } while ((bits &= bits - 1) != 0);
    }
    buffer.count = out.count;
}

// It works in stages, so that the probes' cache misses overlap.
inline std::uint64_t search_loose_grid(const LooseGrid& grid, const Boxes& batch, PairBuffer& out) {
    constexpr std::size_t most = LooseGrid::batch_size;
    const Boxes probes = batch;
    HANTEI_DETAIL_ASSERT(probes.count <= most);
    std::uint32_t cells[most], words[most];
    std::uint64_t fitting = 0;
    for (std::size_t k = 0; k < probes.count; k += lanes) {
        const BoxLanes bins = cells_from_zero(load_boxes(probes.box + k), grid.x.bins, grid.y.bins);
        const LoosePlaces x = place_loosely(bins.x1, bins.x2, grid.x),
                          y = place_loosely(bins.y1, bins.y2, grid.y);
        store(cells + k, add(multiply(y.cell, splat_unsigned(grid.x.cells)), x.cell));
        const Keys highs = subtract(splat(LooseGrid::last_bin * 0x101), add(x.high, shift_left(y.high, 8)));
        store(words + k, add(highs, shift_left(add(x.low, shift_left(y.low, 8)), 16)));
        fitting |= std::uint64_t{x.fitting & y.fitting} << k;
    }

    const std::uint32_t* const entries = grid.words;
    std::uint32_t firsts[most], lengths[most];
    for (std::size_t k = 0; k < probes.count; ++k) {
        const std::uint32_t* const list = grid.starts + cells[k];
        firsts[k] = list[0];
        lengths[k] = list[1] - list[0];
        HANTEI_DETAIL_PREFETCH(entries + list[0]);
        HANTEI_DETAIL_PREFETCH(entries + list[1]);
        HANTEI_DETAIL_PREFETCH(grid.ids + list[0]);
    }

    ListMatch matches[most * (LooseGrid::longest_list / LooseGrid::step)];
    std::size_t count = 0;
    std::uint64_t left_out = 0;
    for (std::uint32_t k = 0; k < probes.count; ++k) {
        if (HANTEI_DETAIL_UNLIKELY((fitting >> k & 1) == 0 || lengths[k] > LooseGrid::longest_list)) {
            left_out |= std::uint64_t{1} << k;
            continue;
        }
        const Keys probe = splat_unsigned(words[k]);
        std::uint32_t done = 0;
        do {
            const auto listed =
                static_cast<std::uint32_t>(low_bits(smaller(lengths[k] - done, LooseGrid::step)));
            const std::uint32_t bits =
                listed & ~apart_bits<LooseGrid::step>(probe, entries + firsts[k] + done);
            matches[count] = {k, words[k], firsts[k] + done, bits};
            count += bits != 0;
        } while ((done += LooseGrid::step) < lengths[k]);
    }
    report_list_matches(grid, probes, {matches, count}, out);
    return left_out;
}

HANTEI_DETAIL_PRIVATE inline constexpr LookupKernels lookup_table{
    place_in_cells, fill_leaves,  enclose_nodes, descend,          search_cells,
    search_lists,   search_nodes, sort_few_ids,  search_loose_grid};
