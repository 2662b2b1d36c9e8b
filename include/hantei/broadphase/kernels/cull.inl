// Which raw boxes may touch a small set. broadphase/cull.hpp explains it.

// Reading objects waits for memory and culling them does not, so the next batch is fetched during this one's
// cull, a share with each vector.
HANTEI_DETAIL_INLINE void prefetch_share(Span<const std::byte> upcoming, std::size_t position) {
    const std::size_t each = upcoming.size / RawBoxes::most, end = (position + lanes) * each;
    for (std::size_t byte = position * each; byte < end; byte += cache_line)
        HANTEI_DETAIL_PREFETCH(upcoming.data + byte);
}

// The quickest way, for floats: it spares making keys. The hardware's `<=` fails for a NaN, and can only err
// between denormals that it takes for zero. A bias rules that out for validity, and for a window it keeps a
// box too many.
HANTEI_DETAIL_INLINE std::size_t cull_floats(const KeyBox* boxes, std::size_t count,
                                             Span<const std::byte> upcoming, Span<const KeyBox> windows,
                                             std::uint32_t* out) {
    const Keys bias = splat(bit_cast<Key>(denormal_bias));
    std::size_t kept = 0;
    for (std::size_t k = 0; k < count; k += lanes) {
        prefetch_share(upcoming, k);
        const BoxLanes box = load_boxes(boxes + k);
        const Mask all = at_most(splat(0), splat(0));
        unsigned bits =
            every_lane ^ to_bits(and_floats_at_most(and_floats_at_most(all, add_floats(box.x1, bias), box.x2),
                                                    add_floats(box.y1, bias), box.y2));
        for (const KeyBox& each : windows) {
            const BoxLanes window = splat_box(each);
            const Mask in_x =
                and_floats_at_most(and_floats_at_most(all, box.x1, window.x2), window.x1, box.x2);
            bits |=
                to_bits(and_floats_at_most(and_floats_at_most(in_x, box.y1, window.y2), window.y1, box.y2));
        }
        if (HANTEI_DETAIL_LIKELY(bits == 0)) continue;
        store(out + kept, compress(bits, count_from(k)));
        kept += count_set(bits & first_lanes(count - k));
    }
    return kept;
}

// The cell of the map in which each box starts. One that is invalid or too large gets the cell that is always
// marked.
HANTEI_DETAIL_INLINE Keys map_cells(const BoxLanes& keys, Mask is_valid, const CullMap& map) {
    const BoxLanes steps = cells_from_zero(keys, map.x, map.y);
    Mask fits = and_at_most(is_valid, steps.x2, add(steps.x1, splat(map.reach_x)));
    fits = and_at_most(fits, steps.y2, add(steps.y1, splat(map.reach_y)));
    const Keys x = subtract(steps.x1, splat(map.x.origin)), y = subtract(steps.y1, splat(map.y.origin));
    const Keys row_start = multiply(shift_right(y, CullMap::step_bits), splat_unsigned(map.columns));
    return select(fits, add(row_start, shift_right(x, CullMap::step_bits)), splat_unsigned(map.marked_cell));
}

inline std::size_t cull(const RawBoxes& raw, Encoding encoding, const Cull& given, std::uint32_t* out) {
    const auto* const boxes = static_cast<const KeyBox*>(raw.box);
    const std::size_t count = raw.count;
    const Span<const std::byte> upcoming = raw.upcoming;
    const Span<const KeyBox> windows{given.windows, given.window_count};
    if (given.has_float_windows) return cull_floats(boxes, count, upcoming, windows, out);

    const CullMap map = given.map;
    std::size_t kept = 0;
    for (std::size_t k = 0; k < count; k += lanes) {
        prefetch_share(upcoming, k);
        BoxLanes keys = load_boxes(boxes + k);
        keys = {keys_of(keys.x1, encoding.kind), keys_of(keys.y1, encoding.kind),
                keys_of(keys.x2, encoding.kind), keys_of(keys.y2, encoding.kind)};
        const Mask is_valid = are_valid(keys, encoding.kind);
        if (encoding.high_offset > 0) add_high_offset(keys, encoding.high_offset);
        if (map.cells) {
            store(out + k, map_cells(keys, is_valid, map));
            continue;
        }
        unsigned bits = every_lane ^ to_bits(is_valid);
        for (const KeyBox& window : windows) bits |= to_bits(overlapping(splat_box(window), keys));
        store(out + kept, compress(bits, count_from(k)));
        kept += count_set(bits & first_lanes(count - k));
    }
    if (!map.cells) return kept;

    for (std::size_t k = 0; k < count; k += lanes) {
        unsigned bits = 0;
        HANTEI_DETAIL_UNROLL_FULLY
        for (std::size_t lane = lanes; lane-- > 0;) bits = 2 * bits + map.cells[out[k + lane]];
        store(out + kept, compress(bits, count_from(k)));
        kept += count_set(bits & first_lanes(count - k));
    }
    return kept;
}
