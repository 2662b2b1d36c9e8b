// From boxes to bins and columns.

HANTEI_DETAIL_INLINE Keys bins_of(Keys keys, const Ruler& ruler) {
    const Keys low = splat(ruler.low);
    const Keys clamped = minimum(maximum(keys, low), splat(ruler.high));
    if (!ruler.by_value) return shift_right(subtract(clamped, low), ruler.shift);
    return subtract(scale_floats(flip_negatives(clamped), ruler.scale),
                    scale_floats(flip_negatives(low), ruler.scale));
}

HANTEI_DETAIL_INLINE std::uint32_t greatest(Keys keys) {
    std::uint32_t each[lanes];
    store(each, keys);
    std::uint32_t most = 0;
    for (const std::uint32_t value : each) most = larger(most, value);
    return most;
}

inline std::uint32_t measure(const Boxes& set, const Ruler& along, Bins* out) {
    const Boxes boxes = set;
    const PaddedBoxes padded(boxes, lanes);
    const Ruler ruler = along;
    Keys reach = splat(0);
    for (std::size_t k = 0; k < boxes.count; k += lanes) {
        const Quad quad = load_boxes(padded.at(k));
        for (std::size_t lane = 0; lane < lanes; lane += 4)
            prefetch_ahead(boxes.box + k, 2048 + lane * sizeof(KeyBox));
        const Keys low = bins_of(ruler.axis == Axis::x ? quad.x1 : quad.y1, ruler);
        const Keys high = bins_of(ruler.axis == Axis::x ? quad.x2 : quad.y2, ruler);
        reach = maximum(reach, subtract(high, low));
        store(out + k, add(low, shift_left(high, 16)));
    }
    return greatest(reach);
}

inline void locate(const Boxes& set, const Grid& given, GridPlaces& places) {
    const Boxes boxes = set;
    const PaddedBoxes padded(boxes, lanes);
    const Grid grid = given;
    const GridPlaces out = places;
    std::uint32_t* crosser = out.crossers;
    Keys reach = splat(0);
    for (std::size_t k = 0; k < boxes.count; k += lanes) {
        Quad quad = load_boxes(padded.at(k));
        if (grid.along.axis == Axis::y) quad = {quad.y1, quad.x1, quad.y2, quad.x2};
        const Keys low = bins_of(quad.x1, grid.along), high = bins_of(quad.x2, grid.along);
        const Keys row = bins_of(quad.y1, grid.across), last_row = bins_of(quad.y2, grid.across);
        const Keys row_start = shift_left(row, grid.row_shift);
        reach = maximum(reach, subtract(high, low));
        store(out.cells + k, add(add(row_start, low), shift_left(add(row_start, high), 16)));
        store(out.further_rows + k, subtract(last_row, row));
        const auto present = static_cast<unsigned>(low_bits(smaller<std::size_t>(lanes, boxes.count - k)));
        crosser =
            append_lanes(crosser, ~to_bits(at_most(last_row, row)) & present, splat(static_cast<Key>(k)));
    }
    places.crosser_count = static_cast<std::size_t>(crosser - out.crossers);
    places.reach = greatest(reach);
}

inline void fill_columns(const Boxes& set, const Position* order, const Columns& out) {
    const Boxes boxes = set;
    const PaddedBoxes padded(order ? Boxes{} : boxes, lanes);
    const Columns columns = out;
    for (std::size_t k = 0; k < boxes.count; k += lanes) {
        store_columns(columns, k, order ? gather_boxes(boxes.box, order + k) : load_boxes(padded.at(k)));
    }
    for (std::size_t k = 0; k < stride + neighbours_per_round; k += lanes)
        store_columns(columns, boxes.count + k, splat_box(no_keys));
}
