// Each probe against every target.

inline void transpose_boxes(const Boxes& from, const BoxArrays& to) {
    const Boxes boxes = from;
    const BoxArrays arrays = to;
    for (std::size_t k = 0; k < boxes.count; k += lanes) store_arrays(arrays, k, load_boxes(boxes.box + k));
}

// A bit for each of `count` targets from `first` on. They are at least one, and at most a block.
HANTEI_DETAIL_INLINE std::uint64_t block_bits(const BoxLanes& probe, const BoxArrays& targets, std::size_t first,
                                              std::size_t count) {
    std::uint64_t bits = 0;
    HANTEI_DETAIL_UNROLL
    for (std::size_t k = 0; k < block_size; k += stride) {
        bits |= std::uint64_t{overlap_bits<stride>(probe, targets, first + k)} << k;
        if (k + stride >= count) break;
    }
    return bits & ~std::uint64_t{0} >> (block_size - count);
}

inline std::uint64_t test_block(const KeyBox& probe, const BoxArrays& targets, std::size_t count) {
    return block_bits(splat_box(probe), targets, 0, count);
}

// Appends (i, ids[k]) for each set bit k of `count`.
HANTEI_DETAIL_INLINE void append_block(PairSpan& out, std::uint64_t bits, Id i, const Id* ids, std::size_t count) {
    // Most blocks have so few hits, and these are written without a branch that could be mispredicted.
    const std::uint64_t last_bit = std::uint64_t{1} << (count - 1);
    HANTEI_DETAIL_UNROLL
    for (unsigned k = 0; k < tuning::branchless_hits; ++k) {
        out.i[out.count] = i;
        out.j[out.count] = ids[lowest_bit(bits | last_bit)];
        out.count += bits != 0;
        bits &= bits - 1;
    }
    for (; bits != 0; bits >>= lanes, ids += lanes) append_row(out, static_cast<unsigned>(bits) & every_lane, i, load(ids));
}

inline void scan(Scan& state, std::size_t end_probe, PairBuffer& buffer) {
    const Boxes probes = state.probes, targets = state.targets;
    const BoxArrays arrays = state.arrays;
    const bool is_self = state.is_self;
    // In a long row most blocks have no hit, so a branch past them is well predicted.
    const std::uint64_t never_skip = targets.count <= tuning::short_row;
    const std::size_t capacity = buffer.capacity;
    PairSpan out = buffer;
    std::size_t probe = state.probe, target = state.target;
    for (; probe < end_probe; ++probe, target = 0) {
        const BoxLanes box = splat_box(probes.box[probe]);
        const std::size_t row_start = out.count;
        if (is_self) target = larger(target, probe + 1);
        for (; target < targets.count && out.count <= capacity; target += block_size) {
            const std::size_t count = smaller(block_size, targets.count - target);
            const std::uint64_t bits = block_bits(box, arrays, target, count);
            if ((bits | never_skip) != 0) append_block(out, bits, probes.id[probe], targets.id + target, count);
        }
        if (target < targets.count) break;
        // A batch that is one row is delivered faster, so a row with many hits ends the batch.
        if (out.count - row_start >= tuning::own_batch_hits) end_probe = probe + 1;
    }
    state.probe = probe;
    state.target = target;
    buffer.count = out.count;
}
