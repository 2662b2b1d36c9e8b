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

inline std::uint64_t encode(const RawGroup& raw, Id first_id, Encoding encoding, const KeyBox& window,
                            BoxStore& out) {
    static constexpr Id lane_numbers[max_lanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const RawGroup group = raw;
    const Quad window_lanes = splat_box(window);
    BoxStore kept = out;
    std::uint64_t valid = 0;
    for (std::size_t k = 0; k < group.count; k += lanes) {
        const Encoded encoded = encode_lanes(group.boxes, k, encoding);
        valid |= std::uint64_t{encoded.valid} << k;
        unsigned keep = encoded.usable & overlap_bits(window_lanes, encoded.keys) &
                        static_cast<unsigned>(group.present >> k);
        if (keep == 0) continue;

        const Id first = first_id + static_cast<Id>(k);
        store_boxes(kept.box + kept.count, encoded.keys);
        if (keep == (1U << lanes) - 1) {
            store(kept.id + kept.count, add(load(lane_numbers), splat(static_cast<Key>(first))));
            kept.count += lanes;
            continue;
        }
        for (const KeyBox* stored = kept.box + kept.count; keep != 0; keep &= keep - 1) {
            const unsigned lane = lowest_bit(keep);
            kept.box[kept.count] = stored[lane];
            kept.id[kept.count++] = first + lane;
        }
    }
    out.count = kept.count;
    return group.present & ~valid;
}
