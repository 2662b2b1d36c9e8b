// The sweep. Whether a probe hits is a coin toss, so nothing here branches on it: masks are queued, and
// then turned into pairs one bit a round.

// Takes one pair from each entry, and returns how many entries have more.
HANTEI_DETAIL_NOINLINE inline std::size_t report_round(const Sweep& job, Hits* queue, std::size_t count,
                                                       PairSink& sink) {
    if (!sink.has_room(count)) return 0;
    const Id* const probe_ids = job.probes.id;
    const Boxes targets = job.targets;
    const std::uint32_t* const order = job.order;
    // Of a pair's two orders the smaller word wins, so all ones rules an order out.
    const Pair not_probe_first = job.pair_order == PairOrder::target_first ? ~Pair{0} : 0;
    const Pair not_target_first = job.pair_order == PairOrder::probe_first ? ~Pair{0} : 0;
    Pair* out = sink.next;
    std::size_t left = 0;
    for (std::size_t k = 0; k < count; ++k) {
        const Hits hits = queue[k];
        const std::size_t position = position_of(hits) + lowest_bit(hits);
        if (position >= targets.count) continue;
        const Id probe = probe_ids[probe_of(hits)];
        const Id target = targets.id[order ? order[position] : position];
        const Pair pair = make_pair(probe, target) & ~make_pair(guest_marks, guest_marks);
        *out = smaller(pair | not_probe_first, (pair << 32 | pair >> 32) | not_target_first);
        out += (probe & target & guest_marks) == 0;
        queue[left] = hits & (hits - 1);
        left += any_left(hits & (hits - 1));
    }
    sink.next = out;
    return left;
}

template <bool Self>
void sweep(const Sweep& job, PairSink& sink) {
    constexpr std::size_t capacity = 256;
    Hits queue[capacity];
    std::size_t queued = 0;
    const Sweep s = job;
    for (std::size_t k = 0; k < s.probes.count; ++k) {
        const std::size_t p = Self && s.order ? s.order[k] : k;
        const Bins bins = s.probe_bins[p];
        const Quad probe = splat_box(s.probes.box[p]);
        const std::size_t end = s.bin_start[high_bin(bins) + 1];
        std::size_t position =
            Self ? k + 1 : s.bin_start[larger(static_cast<int>(low_bin(bins)) + s.bin_offset, 0)];
        do {
            const unsigned bits = overlap_bits_at<stride>(probe, s.columns, position);
            queue[queued] = make_hits(p, position) | bits;
            queued += bits != 0;
            if (!HANTEI_DETAIL_LIKELY(queued < capacity)) {
                while (queued > capacity / 2) queued = report_round(job, queue, queued, sink);
                if (sink.overflowed) return;
            }
            position += stride;
        } while (position < end);
    }
    while (queued > 0) queued = report_round(job, queue, queued, sink);
}
