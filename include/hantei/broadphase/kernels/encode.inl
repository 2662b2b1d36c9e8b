// From raw boxes to keys.

HANTEI_DETAIL_NOINLINE inline void count_invalid(const RawBoxes& raw, std::size_t first, unsigned bits, InvalidCount& invalid) {
    for (; bits != 0; bits &= bits - 1) {
        const std::size_t k = first + lowest_bit(bits);
        invalid.add(raw.id ? raw.id[k] : raw.first_id + k);
    }
}

inline void encode(const RawBoxes& raw_boxes, Encoding encoding, Span<const KeyBox> windows, BoxStore& store_out,
                   InvalidCount& invalid) {
    const RawBoxes raw = raw_boxes;
    BoxStore out = store_out;
    for (std::size_t k = 0; k < raw.count; k += lanes) {
        BoxLanes keys = load_boxes(static_cast<const KeyBox*>(raw.box) + k);
        Mask is_valid;
        if (encoding.kind == KeyKind::floats) {
            keys = {flip_negatives(keys.x1), flip_negatives(keys.y1), flip_negatives(keys.x2), flip_negatives(keys.y2)};
            // The keys of NaNs lie beyond those of the infinities.
            is_valid = at_most(splat(-infinity_bits<float>), minimum(keys.x1, keys.y1));
            is_valid = and_at_most(is_valid, maximum(keys.x2, keys.y2), splat(infinity_bits<float>));
            is_valid = and_at_most(is_valid, keys.x1, keys.x2);
        } else {
            is_valid = at_most(keys.x1, keys.x2);
        }
        unsigned kept = to_bits(and_at_most(is_valid, keys.y1, keys.y2));
        if (HANTEI_DETAIL_UNLIKELY(k + lanes > raw.count || kept != every_lane)) {
            const unsigned present = first_lanes(raw.count - k);
            if ((present & ~kept) != 0) count_invalid(raw_boxes, k, present & ~kept, invalid);
            kept &= present;
        }

        if (encoding.high_offset != 0) {
            // A half-open box without area hits nothing.
            if (encoding.high_offset < 0)
                kept &= ~(to_bits(at_most(keys.x2, keys.x1)) | to_bits(at_most(keys.y2, keys.y1)));
            keys.x2 = add(keys.x2, splat(encoding.high_offset));
            keys.y2 = add(keys.y2, splat(encoding.high_offset));
        }
        if (windows.size > 0) {
            unsigned touching = 0;
            for (const KeyBox& window : windows) touching |= to_bits(overlapping(splat_box(window), keys));
            kept &= touching;
            if (kept == 0) continue;
        }

        Keys ids = raw.id ? load(raw.id + k) : count_from(raw.first_id + k);
        // Nothing need move if the kept lanes are the first ones.
        if ((kept & (kept + 1)) != 0) {
            keys = {compress(kept, keys.x1), compress(kept, keys.y1), compress(kept, keys.x2), compress(kept, keys.y2)};
            ids = compress(kept, ids);
        }
        store_boxes(out.box + out.count, keys);
        store(out.id + out.count, ids);
        out.count += count_set(kept);
    }
    store_out.count = out.count;
}
