// Kernels over bundles: runs of up to `stride` consecutive boxes.

// Each lane encloses a run of its own.
inline std::size_t enclose_runs(const Boxes& set, KeyBox* bounds) {
    const Boxes boxes = set;
    Position starts[lanes];
    for (unsigned lane = 0; lane < lanes; ++lane) starts[lane] = static_cast<Position>(lane * stride);
    std::size_t done = 0;
    for (; (done + lanes) * stride <= boxes.count; done += lanes) {
        Quad all = splat_box(no_keys);
        for (unsigned k = 0; k < stride; ++k) {
            const Quad next = gather_boxes(boxes.box + done * stride + k, starts);
            all = {minimum(all.x1, next.x1), minimum(all.y1, next.y1), maximum(all.x2, next.x2),
                   maximum(all.y2, next.y2)};
        }
        store_boxes(bounds + done, all);
    }
    return done;
}

// Turns each meeting into the position of its first target, over the flags of the rows that touch the
// targets' bounds and those of the targets. Returns the flags of all such rows.
HANTEI_DETAIL_INLINE unsigned resolve(Span<Pair> meetings, Id bundle, const Bundles& probes,
                                      const Bundles& targets) {
    const unsigned rows = probes.members_of(bundle);
    unsigned any_near = 0;
    for (Pair& meeting : meetings) {
        const Id other = second_of(meeting);
        unsigned near_rows = rows;
        if (rows > 1)
            near_rows &= overlap_bits_at<stride>(splat_box(targets.bounds.box[other]), probes.columns,
                                                 probes.starts[bundle]);
        meeting = make_pair(targets.starts[other], near_rows << stride | targets.members_of(other));
        any_near |= near_rows;
    }
    return any_near;
}

inline void open_bundles(const Bundles& probes, const Bundles& targets, bool self, Span<Pair> meetings,
                         PairSink& sink) {
    const Columns columns = targets.columns;
    const Boxes rows = probes.members;
    Pair* next = meetings.begin();
    for (Id bundle = 0; self ? bundle < probes.bounds.count : next != meetings.end(); ++bundle) {
        if (!self) bundle = first_of(*next);
        Span<Pair> own{next, 0};
        for (; next != meetings.end() && first_of(*next) == bundle; ++next) ++own.size;

        const Id first_row = probes.starts[bundle];
        const unsigned mates = self ? probes.members_of(bundle) : 0;
        Pair* out = sink.next;
        for (unsigned wanted = mates | resolve(own, bundle, probes, targets); wanted != 0;
             wanted &= wanted - 1) {
            if (!sink.has_room_at(out, (own.size + 1) * stride)) return;
            const unsigned k = lowest_bit(wanted);
            const Quad probe = splat_box(rows.box[first_row + k]);
            const Id i = rows.id[first_row + k];
            if (const unsigned later = mates & ~1U << k; later != 0) {
                const unsigned bits = overlap_bits_at<stride>(probe, columns, first_row) & later;
                if (bits != 0) out = append_pairs<stride>(out, bits, i, first_row);
            }
            for (const Pair meeting : own) {
                if ((meeting >> stride >> k & 1) == 0) continue;
                const unsigned bits = overlap_bits_at<stride>(probe, columns, first_of(meeting));
                out = append_pairs<stride>(out, bits & second_of(meeting), i, first_of(meeting));
            }
        }
        sink.next = out;
    }
}
