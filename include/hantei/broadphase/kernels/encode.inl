// From raw boxes to keys.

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
