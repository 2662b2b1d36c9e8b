// The kernels that read a set: they turn raw boxes into keys, and cull them as ../cull.hpp explains.

HANTEI_DETAIL_INLINE Keys keys_of(Keys raw, KeyKind kind) {
    return kind == KeyKind::floats ? flip_negatives(raw) : raw;
}

HANTEI_DETAIL_INLINE Mask are_valid(const BoxLanes& keys, KeyKind kind) {
    const Mask is_ordered = and_at_most(at_most(keys.x1, keys.x2), keys.y1, keys.y2);
    if (kind == KeyKind::integers) return is_ordered;
    // The keys of NaNs lie beyond those of the infinities.
    return and_at_most(and_at_most(is_ordered, splat(-infinity_bits<float>), minimum(keys.x1, keys.y1)),
                       maximum(keys.x2, keys.y2), splat(infinity_bits<float>));
}

// Turns `lanes` raw boxes into keys at `to`, which may be `from` or lie before it. All four coordinates are
// treated alike, so this needs no transposing.
HANTEI_DETAIL_INLINE void write_keys(const KeyBox* from, KeyKind kind, KeyBox* to) {
    HANTEI_DETAIL_UNROLL
    for (std::size_t byte = 0; byte < lanes * sizeof(KeyBox); byte += sizeof(Keys))
        store(reinterpret_cast<std::byte*>(to) + byte,
              keys_of(load(reinterpret_cast<const std::byte*>(from) + byte), kind));
}

HANTEI_DETAIL_INLINE void add_high_offset(BoxLanes& keys, Key offset) {
    keys.x2 = add(keys.x2, splat(offset));
    keys.y2 = add(keys.y2, splat(offset));
}

inline void encode(const RawBoxes& raw, Encoding encoding, BoxStore& store_out, InvalidCount& invalid) {
    const auto* const boxes = static_cast<const KeyBox*>(raw.box);
    const Id* const listed_ids = raw.id;
    const std::size_t count = raw.count, first_id = raw.first_id;
    HANTEI_DETAIL_ASSERT(count <= RawBoxes::most);
    BoxStore out = store_out;
    for (std::size_t k = 0; k < count; k += lanes) {
        write_keys(boxes + k, encoding.kind, out.box + out.count);
        BoxLanes keys = load_boxes(out.box + out.count);
        const unsigned present = first_lanes(count - k), valid = to_bits(are_valid(keys, encoding.kind));
        unsigned kept = present & valid;
        Keys ids = listed_ids ? load(listed_ids + k) : count_from(first_id + k);
        if (HANTEI_DETAIL_LIKELY(kept == present && encoding.high_offset == 0)) {
            store(out.id + out.count, ids);
            out.count += smaller<std::size_t>(count - k, lanes);
            continue;
        }
        // A half-open box without area is valid, but hits nothing.
        if (encoding.high_offset < 0)
            kept &= ~(to_bits(at_most(keys.x2, keys.x1)) | to_bits(at_most(keys.y2, keys.y1)));
        add_high_offset(keys, encoding.high_offset);
        if (HANTEI_DETAIL_UNLIKELY(kept != present)) {
            for (unsigned bad = present & ~valid; bad != 0; bad &= bad - 1)
                invalid.add(listed_ids ? listed_ids[k + lowest_bit(bad)] : first_id + k + lowest_bit(bad));
            keys = {compress(kept, keys.x1), compress(kept, keys.y1), compress(kept, keys.x2),
                    compress(kept, keys.y2)};
            ids = compress(kept, ids);
        }
        store_boxes(out.box + out.count, keys);
        store(out.id + out.count, ids);
        out.count += count_set(kept);
    }
    store_out.count = out.count;
}

// Reading objects waits for memory, and culling them does not. So while one batch is culled, each vector
// prefetches a share of the next batch's objects.
HANTEI_DETAIL_INLINE void prefetch_share(Span<const std::byte> upcoming, std::size_t position) {
    const std::size_t each = upcoming.size / RawBoxes::most, end = (position + lanes) * each;
    for (std::size_t byte = position * each; byte < end; byte += cache_line)
        HANTEI_DETAIL_PREFETCH(upcoming.data + byte);
}

// The cell of the map in which each box starts. One that is invalid or too large gets the cell that is always
// marked.
HANTEI_DETAIL_INLINE Keys map_cells(const BoxLanes& keys, Mask is_valid, const CullMap& map) {
    const BoxLanes steps = cells_from_zero(keys, map.x, map.y);
    Mask fits = and_at_most(is_valid, steps.x2, add(steps.x1, splat(map.most_width)));
    fits = and_at_most(fits, steps.y2, add(steps.y1, splat(map.most_height)));
    const Keys x = subtract(steps.x1, splat(map.x.origin)), y = subtract(steps.y1, splat(map.y.origin));
    const Keys row_start = multiply(shift_right(y, CullMap::step_bits), splat_unsigned(map.columns));
    return select(fits, add(row_start, shift_right(x, CullMap::step_bits)), splat_unsigned(map.marked_cell));
}

inline std::size_t cull(const RawBoxes& raw, Encoding encoding, const Cull& given, std::uint32_t* out) {
    const auto* const boxes = static_cast<const KeyBox*>(raw.box);
    const std::size_t count = raw.count;
    const Span<const std::byte> upcoming = raw.upcoming;
    const Span<const KeyBox> windows{given.windows, given.window_count};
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
