// From raw boxes to keys.

struct Encoded {
    Quad keys;
    unsigned valid;
    unsigned usable;  // Valid, and not emptied by the half-open rule.
};

HANTEI_DETAIL_INLINE Encoded encode_lanes(const void* raw, std::size_t first, Encoding encoding) {
    Quad keys = load_boxes(static_cast<const std::byte*>(raw) + first * sizeof(KeyBox));
    Mask valid;
    if (encoding.kind == KeyKind::floats) {
        keys = {flip_negatives(keys.x1), flip_negatives(keys.y1), flip_negatives(keys.x2),
                flip_negatives(keys.y2)};
        // The keys of NaNs lie beyond those of the infinities.
        valid = at_most(splat(-infinity_bits<float>), minimum(keys.x1, keys.y1));
        valid = and_at_most(valid, maximum(keys.x2, keys.y2), splat(infinity_bits<float>));
        valid = and_at_most(valid, keys.x1, keys.x2);
    } else {
        valid = at_most(keys.x1, keys.x2);
    }
    const unsigned valid_bits = to_bits(and_at_most(valid, keys.y1, keys.y2));
    unsigned usable = valid_bits;
    if (encoding.high_offset != 0) {
        if (encoding.high_offset < 0)
            usable &= ~(to_bits(at_most(keys.x2, keys.x1)) | to_bits(at_most(keys.y2, keys.y1)));
        keys.x2 = add(keys.x2, splat(encoding.high_offset));
        keys.y2 = add(keys.y2, splat(encoding.high_offset));
    }
    return {keys, valid_bits, usable};
}

HANTEI_DETAIL_INLINE void store_cells(std::uint32_t* out, const Quad& keys, const Occupancy& map) {
    const Keys column = bins_of(keys.x1, map.x), row = bins_of(keys.y1, map.y);
    const Keys slack_x = subtract(add(column, splat(static_cast<Key>(map.reach_x))), bins_of(keys.x2, map.x));
    const Keys slack_y = subtract(add(row, splat(static_cast<Key>(map.reach_y))), bins_of(keys.y2, map.y));
    static_assert(Occupancy::side == 1 << 7);
    // Shifted, a negative slack is past every cell, and any other is 0.
    const Keys cell = maximum(add(shift_left(row, 7), column), shift_right(minimum(slack_x, slack_y), 16));
    store(out, minimum(cell, splat(Occupancy::always)));
}

inline std::uint64_t encode(const RawGroup& raw, Id first_id, Encoding encoding, const Filter& given,
                            BoxStore& out) {
    const RawGroup group = raw;
    const Filter filter = given;
    KeyBox* const boxes = out.box + out.count;
    Id* const ids = out.id + out.count;
    std::uint32_t cells[group_size];
    std::uint64_t valid = 0, keep = 0;
    for (std::size_t k = 0; k < group.count; k += lanes) {
        const Encoded encoded = encode_lanes(group.boxes, k, encoding);
        valid |= std::uint64_t{encoded.valid} << k;
        unsigned wanted = encoded.usable;
        if (filter.windows.data != &all_keys) {
            unsigned touching = 0;
            for (const KeyBox& window : filter.windows)
                touching |= overlap_bits(splat_box(window), encoded.keys);
            if (filter.map) store_cells(cells + k, encoded.keys, *filter.map);
            wanted &= touching;
            if (wanted == 0) continue;
        }
        keep |= std::uint64_t{wanted} << k;
        store_boxes(boxes + k, encoded.keys);
        store(ids + k, add(set_lanes((1U << lanes) - 1), splat(static_cast<Key>(first_id + k))));
        for (std::size_t lane = 0; lane < lanes; lane += 4)
            prefetch_ahead(boxes + k + lane, 2 * group_size * sizeof(KeyBox));
    }
    keep &= group.present;
    if (filter.map && keep != 0) {
        std::uint64_t occupied = 0;
        HANTEI_DETAIL_UNROLL
        for (std::size_t k = group.count; k-- > 0;) occupied = 2 * occupied + filter.map->cells[cells[k]];
        keep &= occupied;
    }

    std::size_t kept = keep == low_bits(group.count) ? group.count : 0;
    for (; kept < group.count && keep != 0; keep &= keep - 1, ++kept) {
        const unsigned k = lowest_bit(keep);
        boxes[kept] = boxes[k], ids[kept] = first_id + k;
    }
    out.count += kept;
    return group.present & ~valid;
}

inline std::uint64_t narrow(const Aabb<double>* boxes, std::size_t count, Vec2<double> origin, KeyBox* out) {
    constexpr std::size_t coordinates = std::size_t{4} * lanes;
    double origins[coordinates];
    for (std::size_t k = 0; k < coordinates; k += 2) origins[k] = origin.x, origins[k + 1] = origin.y;
    std::uint64_t with_area = 0;
    for (std::size_t k = 0; k < count; k += lanes) {
        const void* const first = boxes + k;
        for (std::size_t part = 0; part < 4; ++part) {
            store(reinterpret_cast<Key*>(out + k) + part * lanes,
                  round_doubles(static_cast<const double*>(first) + part * lanes, origins + part * lanes));
        }
        const Encoded encoded = encode_lanes(out, k, {KeyKind::floats, -1});
        with_area |= std::uint64_t{encoded.usable} << k;
    }
    return with_area;
}
