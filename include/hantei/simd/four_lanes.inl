// Loads and stores boxes for the instruction sets with four lanes, where a vector is as large as one box.

template <class Box>
HANTEI_DETAIL_INLINE BoxLanes gather_boxes(const Box* base, const std::uint32_t* index, std::uint32_t mask) {
    return transpose(load(base + (index[0] & mask)), load(base + (index[1] & mask)),
                     load(base + (index[2] & mask)), load(base + (index[3] & mask)));
}

HANTEI_DETAIL_INLINE BoxLanes load_boxes(const void* from) {
    const auto* box = static_cast<const Keys*>(from);
    return transpose(load(box), load(box + 1), load(box + 2), load(box + 3));
}

HANTEI_DETAIL_INLINE void store_boxes(void* to, const BoxLanes& boxes) {
    const BoxLanes each = transpose(boxes.x1, boxes.y1, boxes.x2, boxes.y2);
    auto* box = static_cast<Keys*>(to);
    store(box, each.x1);
    store(box + 1, each.y1);
    store(box + 2, each.x2);
    store(box + 3, each.y2);
}
