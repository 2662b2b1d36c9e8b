// Which strips boxes lie in.

inline void find_strips(const Boxes& set, Axis axis, Span<const Key> lines, std::uint32_t* out) {
    const Boxes boxes = set;
    for (std::size_t k = 0; k < boxes.count; k += lanes) {
        const BoxLanes some = load_boxes(boxes.box + k);
        const Keys low = axis == Axis::x ? some.x1 : some.y1, high = axis == Axis::x ? some.x2 : some.y2;
        Keys first = splat(0), last = splat(0);
        for (const Key line : lines) {
            first = count_if(at_most(splat(line), low), first);
            last = count_if(at_most(splat(line), high), last);
        }
        store(out + k, bit_or(first, shift_left(last, 8)));
    }
}
