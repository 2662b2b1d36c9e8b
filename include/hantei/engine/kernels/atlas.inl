// The search of an Atlas.

// Where probes lie along one axis.
struct PagePlaces {
    Keys cell, low, high;  // The ends are bins of the page that starts in `cell`.
    unsigned fitting;
};

HANTEI_DETAIL_INLINE PagePlaces place_on_pages(Keys lows, Keys highs, const AtlasAxis& axis) {
    const Keys low = bins_of(lows, axis.ruler);
    const Keys cell = shift_right(low, axis.cell_shift), start = shift_left(cell, axis.cell_shift);
    const Keys high = subtract(bins_of(highs, axis.ruler), start);
    return {cell, subtract(low, start), high, to_bits(at_most(high, splat((2 << axis.cell_shift) - 1)))};
}

// A byte of the sum of a probe's word and a box's reaches 128 if one starts in a bin after the other ends.
inline constexpr std::uint32_t apart_flags = 0x80808080U;

template <unsigned Count>
HANTEI_DETAIL_INLINE std::uint32_t apart_bits(Keys probe, const std::uint32_t* words) {
    const unsigned bits =
        nonzero_bits(bit_and(add(probe, load(words)), splat(static_cast<Key>(apart_flags))));
    if constexpr (Count > lanes) return bits | apart_bits<Count - lanes>(probe, words + lanes) << lanes;
    return bits;
}

// Some entries of a page that may overlap a probe.
struct PageMatch {
    std::uint32_t probe, word;
    std::uint32_t first_entry, bits;
};

HANTEI_DETAIL_INLINE void report_matches(const Atlas& atlas, const Boxes& probes, Span<PageMatch> matches,
                                         PairSink& sink) {
    Pair* out = sink.next;
    for (const PageMatch match : matches) {
        if (!sink.has_room_at(out, Atlas::step)) break;
        const Id i = probes.id[match.probe];
        std::uint32_t bits = match.bits;
        do {
            const std::size_t entry = match.first_entry + lowest_bit(bits);
            const std::uint32_t position = atlas.positions[entry];
            *out = make_pair(i, atlas.has_gaps ? atlas.boxes.id[position] : position);
            // Only where two ends share a bin do the keys have to decide.
            if (HANTEI_DETAIL_LIKELY(((match.word + 0x01010101U + atlas.words[entry]) & apart_flags) == 0)) {
                ++out;
            } else {
                out += overlap(probes.box[match.probe], atlas.boxes.box[position]);
            }
        } while ((bits &= bits - 1) != 0);
    }
    sink.next = out;
}

// In stages, so that the probes' cache misses overlap.
inline std::uint64_t search_atlas(const Atlas& atlas, const Boxes& group, PairSink& sink) {
    const Boxes probes = group;
    const PaddedBoxes padded(probes, lanes);
    std::uint32_t columns[group_size], rows[group_size], words[group_size];
    std::uint64_t fitting = 0;
    for (std::size_t k = 0; k < probes.count; k += lanes) {
        const Quad quad = load_boxes(padded.at(k));
        const PagePlaces x = place_on_pages(quad.x1, quad.x2, atlas.x),
                         y = place_on_pages(quad.y1, quad.y2, atlas.y);
        store(columns + k, x.cell), store(rows + k, y.cell);
        const Keys highs = subtract(splat(Atlas::last_bin * 0x101), add(x.high, shift_left(y.high, 8)));
        store(words + k, add(highs, shift_left(add(x.low, shift_left(y.low, 8)), 16)));
        fitting |= std::uint64_t{x.fitting & y.fitting} << k;
    }
    if (fitting == 0) return low_bits(probes.count);

    const std::uint32_t* const entries = atlas.words;
    std::uint32_t firsts[group_size], lengths[group_size];
    for (std::size_t k = 0; k < probes.count; ++k) {
        const std::uint32_t* const page = atlas.starts + std::size_t{rows[k]} * atlas.x.cells + columns[k];
        firsts[k] = page[0], lengths[k] = page[1] - page[0];
        HANTEI_DETAIL_PREFETCH(entries + page[0]);
        HANTEI_DETAIL_PREFETCH(entries + page[1]);
        HANTEI_DETAIL_PREFETCH(atlas.positions + page[0]);
    }

    PageMatch matches[group_size * (Atlas::longest_page / Atlas::step)];
    std::size_t count = 0;
    std::uint64_t left_out = 0;
    for (std::uint32_t k = 0; k < probes.count; ++k) {
        if (!HANTEI_DETAIL_LIKELY((fitting >> k & 1) != 0 && lengths[k] <= Atlas::longest_page)) {
            left_out |= std::uint64_t{1} << k;
            continue;
        }
        const Keys probe = splat(static_cast<Key>(words[k]));
        std::uint32_t done = 0;
        do {
            const auto listed = static_cast<std::uint32_t>(low_bits(smaller(lengths[k] - done, Atlas::step)));
            const std::uint32_t bits = listed & ~apart_bits<Atlas::step>(probe, entries + firsts[k] + done);
            matches[count] = {k, words[k], firsts[k] + done, bits};
            count += bits != 0;
        } while ((done += Atlas::step) < lengths[k]);
    }
    report_matches(atlas, probes, {matches, count}, sink);
    return left_out;
}
