// The sweeps. Whether a box hits is a coin toss, so nothing here branches on it.

inline std::size_t match_runs(const KeyBox* probes, const Columns& targets, Span<Run> runs, std::size_t& next,
                              Hit* hits) {
    const Columns columns = targets;
    Hit* out = hits;
    for (std::size_t r = next; r < runs.size; ++r) {
        const Quad probe = splat_box(probes[runs[r].probe]);
        std::size_t position = runs[r].first;
        const std::size_t last = runs[r].last;
        Keys base = splat(static_cast<Key>(make_hit(r, position)));
        do {
            if (!HANTEI_DETAIL_LIKELY(out < hits + hit_batch)) {
                runs[next = r].first = static_cast<Position>(position);
                return static_cast<std::size_t>(out - hits);
            }
            HANTEI_DETAIL_UNROLL
            for (unsigned k = 0; k < stride; k += lanes, position += lanes) {
                out = append_lanes(out, overlap_bits(probe, load_columns(columns, position)), base);
                base = add(base, splat(lanes));
            }
        } while (position < last);
    }
    next = runs.size;
    return static_cast<std::size_t>(out - hits);
}

// Each lane holds a box, and every step compares each with the box that is `distance` after it. That needs no
// broadcast, and one branch serves a whole vector of boxes.
inline std::size_t match_neighbours(const SweepTable& given, NeighbourWalk& walk, Hit* hits) {
    const SweepTable table = given;
    const Keys one_further = splat(static_cast<Key>(make_hit(1, 0)));
    std::size_t first = walk.first, distance = walk.distance;
    unsigned stragglers = 0;
    Hit* out = hits;
    while (first < table.count && out < hits + hit_batch && stragglers == 0) {
        const Quad boxes = load_columns(table.columns, first);
        const Keys last_cells = shift_right(load(table.cells + first), 16);
        Keys base = splat(static_cast<Key>(make_hit(distance, first)));
        do {
            HANTEI_DETAIL_UNROLL
            for (unsigned step = 0; step < neighbours_per_round; ++step, ++distance) {
                out = append_lanes(out, overlap_bits(boxes, load_columns(table.columns, first + distance)),
                                   base);
                base = add(base, one_further);
            }
            const Keys next_cells = shift_right(shift_left(load(table.cells + first + distance), 16), 16);
            const unsigned unfinished = to_bits(at_most(next_cells, last_cells));
            if (unfinished == 0) {
                first += lanes, distance = 1;
                break;
            }
            // A few wide boxes would keep the other lanes idle.
            if (distance > 16 && count_set(unfinished) * 4 <= lanes) stragglers = unfinished;
        } while (out < hits + hit_batch && stragglers == 0);
    }
    walk = {first, distance, stragglers};
    return static_cast<std::size_t>(out - hits);
}
