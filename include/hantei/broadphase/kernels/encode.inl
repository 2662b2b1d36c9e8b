// From raw boxes to keys.

// Turns raw boxes into keys in place, and returns which of them are valid.
HANTEI_DETAIL_INLINE Mask decode(BoxLanes& boxes, KeyKind kind) {
    if (kind == KeyKind::integers) return and_at_most(at_most(boxes.x1, boxes.x2), boxes.y1, boxes.y2);
    boxes = {flip_negatives(boxes.x1), flip_negatives(boxes.y1), flip_negatives(boxes.x2),
             flip_negatives(boxes.y2)};
    // The keys of NaNs lie beyond those of the infinities.
    Mask is_valid = at_most(splat(-infinity_bits<float>), minimum(boxes.x1, boxes.y1));
    is_valid = and_at_most(is_valid, maximum(boxes.x2, boxes.y2), splat(infinity_bits<float>));
    return and_at_most(and_at_most(is_valid, boxes.x1, boxes.x2), boxes.y1, boxes.y2);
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
        BoxLanes keys = load_boxes(boxes + k);
        const unsigned present = first_lanes(count - k), valid = to_bits(decode(keys, encoding.kind));
        unsigned kept = present & valid;
        if (HANTEI_DETAIL_UNLIKELY(encoding.high_offset != 0)) {
            // A half-open box without area is valid, but hits nothing.
            if (encoding.high_offset < 0)
                kept &= ~(to_bits(at_most(keys.x2, keys.x1)) | to_bits(at_most(keys.y2, keys.y1)));
            add_high_offset(keys, encoding.high_offset);
        }
        Keys ids = listed_ids ? load(listed_ids + k) : count_from(first_id + k);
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
