// The sweeps. Whether a box hits is a coin toss, so nothing here branches on it.

// Appends `base + lane` for each set bit.
HANTEI_DETAIL_INLINE Hit* append_hits(Hit* out, unsigned bits, Keys base) {
    store(out, add(set_lanes(bits), base));
    return out + count_set(bits);
}

inline std::size_t match_runs(const KeyBox* probes, const Columns& targets, Span<Run>& runs, Hit* hits) {
    const Columns columns = targets;
    Hit* out = hits;
    Run* run = runs.data;
    for (Run* const end = runs.end(); run != end; ++run) {
        const Quad probe = splat_box(probes[run->probe]);
        std::size_t position = run->first;
        Keys base = splat(static_cast<Key>(make_hit(run->probe, run->first)));
        const std::size_t last = run->last;
        do {
            if (!HANTEI_DETAIL_LIKELY(out < hits + hit_batch)) {
                run->first = static_cast<std::uint16_t>(position);
                runs = {run, static_cast<std::size_t>(end - run)};
                return static_cast<std::size_t>(out - hits);
            }
            for (unsigned k = 0; k < stride; k += lanes, position += lanes) {
                out = append_hits(out, overlap_bits(probe, load_columns(columns, position)), base);
                base = add(base, splat(lanes));
            }
        } while (position < last);
    }
    runs = {};
    return static_cast<std::size_t>(out - hits);
}

// Each lane holds a box, and every step compares each with the box that is `distance` after it. That needs no
// broadcast, and one branch serves a whole vector of boxes.
inline std::size_t match_neighbours(NeighbourWalk& walk, Hit* hits) {
    const Columns columns = walk.columns;
    const Ruler ruler = *walk.ruler;
    const std::size_t count = walk.count;
    const Key* const lows = ruler.axis == Axis::x ? columns.x1 : columns.y1;
    const Key* const highs = ruler.axis == Axis::x ? columns.x2 : columns.y2;
    const Keys one_further = splat(static_cast<Key>(make_hit(1, 0)));
    std::size_t first = walk.first, distance = walk.distance;
    Hit* out = hits;
    for (; first < count; first += lanes, distance = 1) {
        const Quad boxes = load_columns(columns, first);
        const Keys last_bins = bins_of(load(highs + first), ruler);
        Keys base = splat(static_cast<Key>(make_hit(distance, first)));
        for (;;) {
            if (!HANTEI_DETAIL_LIKELY(out < hits + hit_batch)) {
                walk.first = first, walk.distance = distance;
                return static_cast<std::size_t>(out - hits);
            }
            HANTEI_DETAIL_UNROLL
            for (unsigned step = 0; step < neighbours_per_round; ++step, ++distance) {
                out = append_hits(out, overlap_bits(boxes, load_columns(columns, first + distance)), base);
                base = add(base, one_further);
            }
            if (first + distance >= count) break;
            const unsigned unfinished =
                to_bits(at_most(bins_of(load(lows + first + distance), ruler), last_bins));
            if (unfinished == 0) break;
            // A few wide boxes would keep the other lanes idle.
            if (distance > 32 && count_set(unfinished) * 4 <= lanes) {
                walk.stragglers = unfinished;
                walk.first = first, walk.distance = distance;
                return static_cast<std::size_t>(out - hits);
            }
        }
    }
    walk.first = first;
    return static_cast<std::size_t>(out - hits);
}

inline std::size_t match_visits(const TreeNode* nodes, const KeyBox* probes, const Visit* visits,
                                std::size_t& next, std::size_t count, Hit* hits) {
    Hit* out = hits;
    std::size_t k = next;
    for (; k < count && out < hits + hit_batch; ++k) {
        const Quad probe = splat_box(probes[visits[k].probe]);
        const TreeNode& node = nodes[visits[k].node];
        HANTEI_DETAIL_UNROLL
        for (std::size_t child = 0; child < TreeNode::width; child += lanes) {
            out = append_hits(out, overlap_bits(probe, load_columns(node, child)),
                              splat(static_cast<Key>(make_hit(k, child))));
        }
    }
    next = k;
    return static_cast<std::size_t>(out - hits);
}
