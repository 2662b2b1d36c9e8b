// Kernels over a MaskTable. A box has one bit in each part of it, so adding and subtracting masks never
// carries.

// For each of a group of boxes, where its four ends lie among the table's words.
struct MaskRows {
    alignas(cache_line) std::uint32_t x1[group_size], y1[group_size], x2[group_size], y2[group_size];
};

HANTEI_DETAIL_NOINLINE inline void find_rows(const Boxes& set, const MaskTable& table, MaskRows& out) {
    const Boxes boxes = set;
    const PaddedBoxes padded(boxes, lanes);
    const Ruler x = table.x, y = table.y;
    const unsigned shift = lowest_bit(lanes);
    for (std::size_t k = 0; k < boxes.count; k += lanes) {
        const Quad quad = load_boxes(padded.at(k));
        store(out.x1 + k, shift_left(bins_of(quad.x1, x), shift)),
            store(out.x2 + k, shift_left(bins_of(quad.x2, x), shift));
        store(out.y1 + k, shift_left(bins_of(quad.y1, y), shift)),
            store(out.y2 + k, shift_left(bins_of(quad.y2, y), shift));
    }
}

inline void fill_masks(const Boxes& boxes, const MaskTable& table) {
    const std::size_t part = table.part;
    for (std::size_t first = 0; first < boxes.count; first += 32) {
        const Boxes some = boxes.slice(first, smaller(first + 32, boxes.count));
        MaskRows rows;
        find_rows(some, table, rows);
        std::uint32_t* const started_x = table.words + first / 32;
        std::uint32_t* const started_y = started_x + part;
        std::uint32_t* const ended_x = started_y + part + lanes;
        std::uint32_t* const ended_y = ended_x + part;
        std::uint32_t bit = 1;
        for (std::size_t k = 0; k < some.count; ++k, bit *= 2) {
            started_x[rows.x1[k]] |= bit, started_y[rows.y1[k]] |= bit;
            ended_x[rows.x2[k]] |= bit, ended_y[rows.y2[k]] |= bit;
        }
    }
    for (std::uint32_t *row = table.words, *const end = row + 4 * part; row != end;) {
        Keys sum = splat(0);
        HANTEI_DETAIL_UNROLL
        for (std::uint32_t* const last = row + part; row != last; row += lanes)
            store(row, sum = add(sum, load(row)));
    }
}

inline std::size_t match_masks(const Boxes& group, const Boxes& set, const MaskTable& table, PairSink& sink) {
    const Boxes probes = group, targets = set;
    MaskRows rows;
    find_rows(probes, table, rows);
    const std::uint32_t* const started_x = table.words;
    const std::uint32_t* const started_y = started_x + table.part;
    const std::uint32_t* const ended_x = started_y + table.part;
    const std::uint32_t* const ended_y = ended_x + table.part;
    alignas(cache_line) std::uint32_t words[group_size * lanes];
    std::uint32_t nonzero[group_size * lanes];
    // Listing the words in a loop of its own is faster on CPUs that are slow to move a vector's flags out and
    // back.
    std::uint16_t flags[group_size];
    HANTEI_DETAIL_UNROLL
    for (std::size_t k = 0; k < probes.count; ++k) {
        const Keys mask = bit_and(subtract(load(started_x + rows.x2[k]), load(ended_x + rows.x1[k])),
                                  subtract(load(started_y + rows.y2[k]), load(ended_y + rows.y1[k])));
        store(words + k * lanes, mask);
        flags[k] = static_cast<std::uint16_t>(nonzero_bits(mask));
    }
    std::uint32_t* last = nonzero;
    Keys base = splat(0);
    HANTEI_DETAIL_UNROLL
    for (std::size_t k = 0; k < probes.count; ++k, base = add(base, splat(lanes)))
        last = append_lanes(last, flags[k], base);

    std::size_t candidates = 0;
    Pair* out = sink.next;
    for (const std::uint32_t* word = nonzero; word != last; ++word) {
        if (!sink.has_room_at(out, 32)) break;
        const std::size_t probe = *word / lanes, first = std::size_t{*word % lanes} * 32;
        const KeyBox p = probes.box[probe];
        std::uint32_t bits = words[*word];
        do {
            const std::size_t target = first + lowest_bit(bits);
            *out = make_pair(probes.id[probe], targets.id[target]);
            out += overlap(p, targets.box[target]);
            ++candidates;
        } while ((bits &= bits - 1) != 0);
    }
    sink.next = out;
    return candidates;
}
