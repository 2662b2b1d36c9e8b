// The kernels that clean up and sort the pairs that were found.

inline std::size_t drop_duplicates(const PairSpan& found, bool ascending) {
    const PairSpan pairs = found;
    PairSpan out{pairs.i, pairs.j, 0};
    for (std::size_t k = 0; k < pairs.count; k += lanes) {
        const Keys i = load(pairs.i + k), j = load(pairs.j + k);
        const unsigned kept =
            ~nonzero_bits(shift_right(bit_and(i, j), row_replica_shift)) & first_lanes(pairs.count - k);
        const Keys p = bit_and(i, splat(index_bits)), q = bit_and(j, splat(index_bits));
        append_pairs(out, kept, ascending ? minimum(p, q) : p, ascending ? maximum(p, q) : q);
    }
    return out.count;
}

inline void counts_to_starts(std::uint32_t* counts, std::size_t size, std::uint32_t first) {
    Keys before = splat_unsigned(first);
    for (std::size_t k = 0; k < size; k += lanes) {
        const Keys own = load(counts + k), sums = running_sums(own);
        store(counts + k, add(before, subtract(sums, own)));
        before = add(before, splat_last(sums));
    }
}

// It may write over `pairs.i`, and up to the end of the last vector.
inline void pack(const PairSpan& from, PairPacking packing, std::uint32_t* out) {
    const PairSpan pairs = from;
    for (std::size_t k = 0; k < pairs.count; k += lanes) {
        const Keys row = subtract(load(pairs.i + k), splat_unsigned(packing.first_row));
        store(out + k, bit_or(shift_left(row, packing.j_bits), load(pairs.j + k)));
    }
}

// `packed` may be `out.i`. Nothing is written past the last pair, since another thread may own what follows.
inline void unpack(const std::uint32_t* packed, PairPacking packing, const PairSpan& to) {
    const PairSpan out = to;
    const Id j_mask = (Id{1} << packing.j_bits) - 1;
    std::size_t k = 0;
    for (; k + lanes <= out.count; k += lanes) {
        const Keys numbers = load(packed + k);
        store(out.i + k, add(shift_right(numbers, packing.j_bits), splat_unsigned(packing.first_row)));
        store(out.j + k, bit_and(numbers, splat_unsigned(j_mask)));
    }
    for (; k < out.count; ++k) {
        out.j[k] = packed[k] & j_mask;
        out.i[k] = (packed[k] >> packing.j_bits) + packing.first_row;
    }
}

// A number moves one place on for each smaller one after it, and one place back for each larger one before
// it. Counting those needs no branch that depends on the order, whereas an insertion sort mispredicts many.
inline void finish_sort(const std::uint32_t* numbers, std::size_t count, unsigned shift, std::uint32_t* out) {
    constexpr std::size_t chunk = 256, steps = 4;
    static_assert(sort_window % steps == 0);
    const Keys in_bucket = splat_unsigned((std::uint32_t{1} << shift) - 1);
    for (std::size_t first = 0; first < count; first += chunk) {
        const std::size_t size = smaller(chunk, count - first);
        alignas(cache_line) std::uint32_t places[chunk];
        for (std::size_t k = 0; k < size; k += lanes) {
            const std::uint32_t* const at = numbers + first + k;
            const Keys own = load(at), bucket_last = bit_or(own, in_bucket),
                       bucket_first = subtract(bucket_last, in_bucket);
            const unsigned present = first_lanes(size - k);
            Keys place = count_from(first + k), steps_back = splat(0);
            for (std::size_t distance = 1;;) {
                HANTEI_DETAIL_UNROLL
                for (std::size_t step = 0; step < steps; ++step, ++distance) {
                    place = count_greater(place, own, load(at + distance));
                    steps_back = count_greater(steps_back, load(at - distance), own);
                }
                if (distance > sort_window) break;
                const unsigned goes_on = to_bits(at_most(load(at + distance), bucket_last)) |
                                         to_bits(at_most(bucket_first, load(at - distance)));
                if ((goes_on & present) == 0) break;
            }
            store(places + k, subtract(place, steps_back));
        }
        HANTEI_DETAIL_UNROLL
        for (std::size_t k = 0; k < size; ++k) {
            HANTEI_DETAIL_ASSERT(places[k] < count);
            out[places[k]] = numbers[first + k];
        }
    }
}
