// Which strips boxes start in.

inline void find_strips(const Boxes& set, Axis axis, Span<const Key> lines, std::uint32_t* out) {
    const Boxes boxes = set;
    for (std::size_t k = 0; k < boxes.count; k += lanes) {
        const BoxLanes some = load_boxes(boxes.box + k);
        const Keys low = axis == Axis::x ? some.x1 : some.y1;
        Keys strips = splat_unsigned(lines.size);
        for (const Key line : lines) strips = add_if(at_most(low, splat(line)), strips, splat(-1));
        store(out + k, strips);
    }
}
