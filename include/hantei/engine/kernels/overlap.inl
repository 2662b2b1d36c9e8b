// What the kernels share, above all the one overlap test.

HANTEI_DETAIL_INLINE Quad splat_box(const KeyBox& box) {
    return {splat(box.x1), splat(box.y1), splat(box.x2), splat(box.y2)};
}

HANTEI_DETAIL_INLINE unsigned overlap_bits(const Quad& p, const Quad& q) {
    // With 16 lanes only one port compares, so the other is given minima and maxima.
    const Mask in_x = lanes == 16 ? at_most(maximum(p.x1, q.x1), minimum(p.x2, q.x2))
                                  : and_at_most(at_most(p.x1, q.x2), q.x1, p.x2);
    return to_bits(and_at_most(and_at_most(in_x, p.y1, q.y2), q.y1, p.y2));
}

// From some Columns or a TreeNode.
template <class Table>
HANTEI_DETAIL_INLINE Quad load_columns(const Table& table, std::size_t first) {
    return {load(table.x1 + first), load(table.y1 + first), load(table.x2 + first), load(table.y2 + first)};
}

template <unsigned Count, class Table>
HANTEI_DETAIL_INLINE unsigned overlap_bits_at(const Quad& probe, const Table& table, std::size_t first) {
    const unsigned bits = overlap_bits(probe, load_columns(table, first));
    if constexpr (Count > lanes) {
        return bits | overlap_bits_at<Count - lanes>(probe, table, first + lanes) << lanes;
    } else {
        return bits;
    }
}

HANTEI_DETAIL_INLINE void store_columns(const Columns& columns, std::size_t first, const Quad& quad) {
    store(columns.x1 + first, quad.x1), store(columns.y1 + first, quad.y1);
    store(columns.x2 + first, quad.x2), store(columns.y2 + first, quad.y2);
}

// Appends `base + lane` for each set bit.
HANTEI_DETAIL_INLINE std::uint32_t* append_lanes(std::uint32_t* out, unsigned bits, Keys base) {
    store(out, add(set_lanes(bits), base));
    return out + count_set(bits);
}

// Appends (i, first_j + k) for each set bit k of `Count`.
template <unsigned Count>
HANTEI_DETAIL_INLINE Pair* append_pairs(Pair* out, unsigned bits, Id i, Id first_j) {
    HANTEI_DETAIL_UNROLL
    for (unsigned k = 0; k < Count; k += lanes) {
        const unsigned part = bits >> k & ((1U << lanes) - 1);
        store_words(out, splat(static_cast<Key>(i)),
                    add(set_lanes(part), splat(static_cast<Key>(first_j + k))));
        out += count_set(part);
    }
    return out;
}
