// Each probe against every target.

inline void transpose_boxes(const Boxes& from, const BoxArrays& to) {
    const Boxes boxes = from;
    const BoxArrays arrays = to;
    for (std::size_t k = 0; k < boxes.count; k += lanes) store_arrays(arrays, k, load_boxes(boxes.box + k));
}

// A bit for each of `count` targets from `first` on. They are at least one, and at most a block.
HANTEI_DETAIL_INLINE std::uint64_t block_bits(const BoxLanes& probe, const BoxArrays& targets,
                                              std::size_t first, std::size_t count) {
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

// The lanes hold targets here, so it can pause within a row.
inline void scan(Scan& state, std::size_t end_probe, PairBuffer& buffer) {
    const Boxes probes = state.probes, targets = state.targets;
    const BoxArrays arrays = state.arrays;
    const bool is_self = state.is_self;
    const std::size_t capacity = buffer.capacity;
    PairSpan out = buffer;
    std::size_t probe = state.probe, target = state.target;
    for (; probe < end_probe; ++probe, target = 0) {
        const BoxLanes box = splat_box(probes.box[probe]);
        const std::size_t row_start = out.count;
        if (is_self) target = larger(target, probe + 1);
        for (; target < targets.count && out.count <= capacity; target += block_size) {
            const std::size_t count = smaller(block_size, targets.count - target);
            const Id* ids = targets.id + target;
            for (std::uint64_t bits = block_bits(box, arrays, target, count); bits != 0;
                 bits >>= lanes, ids += lanes)
                append_row(out, static_cast<unsigned>(bits) & every_lane, probes.id[probe], load(ids));
        }
        if (target < targets.count) break;
        // A batch that is one row is delivered faster, so a row with many hits ends the batch.
        if (out.count - row_start >= tuning::own_batch_hits) end_probe = probe + 1;
    }
    state.probe = probe;
    state.target = target;
    buffer.count = out.count;
}

// A word for each lane, with a bit for each of `count` targets.
HANTEI_DETAIL_INLINE Keys lane_bits(const BoxLanes& probes, const KeyBox* targets, std::size_t count) {
    Keys bits = splat(0), bit = splat(1);
    HANTEI_DETAIL_UNROLL
    for (const KeyBox* target = targets; target != targets + count; ++target) {
        bits = add_if(overlapping(probes, splat_box(*target)), bits, bit);
        bit = add(bit, bit);
    }
    return bits;
}

// The lanes hold probes here, and collect their own bits. That spares moving each test's result out of the
// vector.
inline void scan_few_targets(Scan& state, std::size_t end_probe, PairBuffer& buffer) {
    constexpr std::size_t word_bits = 32;
    const Boxes probes = state.probes, targets = state.targets;
    HANTEI_DETAIL_ASSERT(targets.count <= few_targets && state.target == 0);
    const bool is_self = state.is_self;
    const std::size_t capacity = buffer.capacity;
    PairSpan out = buffer;
    for (std::size_t first = state.probe; first < end_probe; first += lanes) {
        const BoxLanes boxes = load_boxes(probes.box + first);
        const std::size_t first_target = is_self ? first : 0;
        alignas(cache_line) std::uint32_t words[few_targets / word_bits][lanes], words_hit[lanes];
        Keys hit = splat(0), wanted = is_self ? load(bits_above) : splat(-1);
        for (std::size_t word = 0, target = first_target; target < targets.count;
             ++word, target += word_bits) {
            const Keys bits = bit_and(
                wanted, lane_bits(boxes, targets.box + target, smaller(word_bits, targets.count - target)));
            store(words[word], bits);
            const Mask is_empty = and_at_most(at_most(bits, splat(0)), splat(0), bits);
            hit = select(is_empty, hit, bit_or(hit, splat(1 << word)));
            wanted = splat(-1);
        }
        store(words_hit, hit);

        for (unsigned rows = nonzero_bits(hit) & first_lanes(end_probe - first); rows != 0;
             rows &= rows - 1) {
            const unsigned lane = lowest_bit(rows);
            if (HANTEI_DETAIL_UNLIKELY(out.count > capacity)) {
                state.probe = first + lane;
                buffer.count = out.count;
                return;
            }
            const Id i = probes.id[first + lane];
            std::uint32_t left = words_hit[lane];
            do {
                const Id* const ids = targets.id + first_target + word_bits * lowest_bit(left);
                std::uint32_t bits = words[lowest_bit(left)][lane];
                do {
                    out.i[out.count] = i;
                    out.j[out.count++] = ids[lowest_bit(bits)];
                } while ((bits &= bits - 1) != 0);
            } while ((left &= left - 1) != 0);
        }
    }
    state.probe = end_probe;
    buffer.count = out.count;
}
