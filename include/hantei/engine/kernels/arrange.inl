// From boxes to bins and columns.

// Repeats the last box rather than read past it.
HANTEI_DETAIL_INLINE Quad load_boxes_from(const Boxes& boxes, std::size_t first) {
    if (HANTEI_DETAIL_LIKELY(first + lanes <= boxes.count)) return load_boxes(boxes.box + first);
    Position index[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane)
        index[lane] = static_cast<Position>(smaller(lane, boxes.count - 1 - first));
    return gather_boxes(boxes.box + first, index);
}

HANTEI_DETAIL_INLINE Keys bins_of(Keys keys, const Ruler& ruler) {
    const Keys low = splat(ruler.low);
    const Keys clamped = minimum(maximum(keys, low), splat(ruler.high));
    if (!ruler.by_value) return shift_right(subtract(clamped, low), ruler.shift);
    return subtract(scale_floats(flip_negatives(clamped), ruler.scale),
                    scale_floats(flip_negatives(low), ruler.scale));
}

inline std::uint32_t measure(const Boxes& set, const Ruler& along, Bins* out) {
    const Boxes boxes = set;
    const Ruler ruler = along;
    Keys reach = splat(0);
    for (std::size_t k = 0; k < boxes.count; k += lanes) {
        const Quad quad = load_boxes_from(boxes, k);
        for (std::size_t lane = 0; lane < lanes; lane += 4)
            prefetch_ahead(boxes.box + k, 2048 + lane * sizeof(KeyBox));
        const Keys low = bins_of(ruler.axis == Axis::x ? quad.x1 : quad.y1, ruler);
        const Keys high = bins_of(ruler.axis == Axis::x ? quad.x2 : quad.y2, ruler);
        reach = maximum(reach, subtract(high, low));
        store(out + k, add(low, to_high_half(high)));
    }
    std::uint32_t reaches[lanes];
    store(reaches, reach);
    std::uint32_t most = 0;
    for (const std::uint32_t each : reaches) most = larger(most, each);
    return most;
}

inline void fill_columns(const Boxes& set, const Position* order, const Columns& out) {
    const Boxes boxes = set;
    const Columns columns = out;
    for (std::size_t k = 0; k < boxes.count; k += lanes) {
        store_columns(columns, k, order ? gather_boxes(boxes.box, order + k) : load_boxes_from(boxes, k));
    }
    for (std::size_t k = 0; k < stride + neighbours_per_round; k += lanes)
        store_columns(columns, boxes.count + k, splat_box(no_keys));
}
