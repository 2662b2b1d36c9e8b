// The kernels that kernels.hpp declares.

inline std::size_t descend(const Bvh::Level& bvh_level, const KeyBox* probes, const PairSpan& all_visits,
                           PairBuffer& below) {
    const Bvh::Level level = bvh_level;
    const PairSpan visits = all_visits;
    const std::size_t capacity = below.capacity;
    PairSpan out = below;
    std::size_t k = 0;
    for (; k < visits.count && out.count <= capacity; ++k) {
        const Id probe = visits.i[k];
        const std::size_t first_child = visits.j[k] * Bvh::width;
        // A node's padding would match a probe that covers every key.
        const unsigned children = (1U << smaller(level.entries - first_child, Bvh::width)) - 1;
        const unsigned bits =
            overlap_bits<Bvh::width>(splat_box(probes[probe]), level.nodes[visits.j[k]], 0) & children;
        HANTEI_DETAIL_UNROLL
        for (unsigned lane = 0; lane < Bvh::width; lane += lanes)
            append_row(out, bits >> lane & every_lane, probe, count_from(first_child + lane));
    }
    below.count = out.count;
    return k;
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

// A byte of the sum of a probe's word and a box's reaches 128 if one starts in a bin after the other ends.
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
            const std::uint32_t position = grid.positions[entry];
            out.i[out.count] = i;
            out.j[out.count] = grid.boxes.ids_are_positions ? position : grid.boxes.id[position];
            // Only where two ends share a bin do the keys have to decide.
            if (HANTEI_DETAIL_LIKELY(((match.word + 0x01010101U + grid.words[entry]) & apart_flags) == 0)) {
                ++out.count;
            } else {
                out.count += overlap(probes.box[match.probe], grid.boxes.box[position]);
            }
        } while ((bits &= bits - 1) != 0);
    }
    buffer.count = out.count;
}

// It works in stages, so that the probes' cache misses overlap.
inline std::uint64_t search_grid(const LooseGrid& grid, const Boxes& batch, PairBuffer& out) {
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
        HANTEI_DETAIL_PREFETCH(grid.positions + list[0]);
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

inline constexpr LookupKernels lookup_table{descend, search_grid};
