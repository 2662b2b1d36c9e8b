// Every kernel, written over the names of simd/scalar.hpp. ../kernels.hpp states what each one does.
//
// Kernels copy their arguments into local variables. A vector store may alias anything, so the compiler would
// otherwise load them again after each one.

inline constexpr unsigned every_lane = (1U << lanes) - 1;

// The bits of the first `count` lanes, or of all.
HANTEI_DETAIL_INLINE unsigned first_lanes(std::size_t count) {
    return (1U << smaller<std::size_t>(count, lanes)) - 1;
}

HANTEI_DETAIL_INLINE Keys splat_unsigned(std::size_t value) { return splat(static_cast<Key>(value)); }

HANTEI_DETAIL_INLINE Key largest_lane(Keys keys) {
    Key each[lanes], largest = lowest<Key>;
    store(each, keys);
    for (const Key key : each) largest = larger(largest, key);
    return largest;
}

// `first`, `first + 1` and so on.
HANTEI_DETAIL_INLINE Keys count_from(std::size_t first) { return add(lane_numbers(), splat_unsigned(first)); }

HANTEI_DETAIL_INLINE BoxLanes splat_box(const KeyBox& box) {
    return {splat(box.x1), splat(box.y1), splat(box.x2), splat(box.y2)};
}

// From BoxArrays, or anything with the same four arrays.
template <class Arrays>
HANTEI_DETAIL_INLINE BoxLanes load_arrays(const Arrays& arrays, std::size_t first) {
    return {load(arrays.x1 + first), load(arrays.y1 + first), load(arrays.x2 + first),
            load(arrays.y2 + first)};
}

HANTEI_DETAIL_INLINE void store_arrays(const BoxArrays& arrays, std::size_t first, const BoxLanes& boxes) {
    store(arrays.x1 + first, boxes.x1);
    store(arrays.y1 + first, boxes.y1);
    store(arrays.x2 + first, boxes.x2);
    store(arrays.y2 + first, boxes.y2);
}

// The overlap test of every kernel that works on keys.
HANTEI_DETAIL_INLINE Mask overlapping(const BoxLanes& p, const BoxLanes& q) {
    const Mask in_x = and_at_most(at_most(p.x1, q.x2), q.x1, p.x2);
    return and_at_most(and_at_most(in_x, p.y1, q.y2), q.y1, p.y2);
}

// A bit for each of `Count` targets from `first` on.
template <unsigned Count, class Arrays>
HANTEI_DETAIL_INLINE unsigned overlap_bits(const BoxLanes& probe, const Arrays& targets, std::size_t first) {
    const unsigned bits = to_bits(overlapping(probe, load_arrays(targets, first)));
    if constexpr (Count > lanes) {
        return bits | overlap_bits<Count - lanes>(probe, targets, first + lanes) << lanes;
    } else {
        return bits;
    }
}

// Appends the pair (i, j) of each lane whose bit is set. It writes a whole vector.
HANTEI_DETAIL_INLINE void append_pairs(PairSpan& out, unsigned bits, Keys i, Keys j) {
    const Keys kept_i = compress(bits, i), kept_j = compress(bits, j);
    store(out.i + out.count, kept_i);
    store(out.j + out.count, kept_j);
    out.count += count_set(bits);
}

// The same with one `i` for all lanes.
HANTEI_DETAIL_INLINE void append_row(PairSpan& out, unsigned bits, Id i, Keys j) {
    store(out.i + out.count, splat_unsigned(i));
    store(out.j + out.count, compress(bits, j));
    out.count += count_set(bits);
}

// `Quantiser::cell`, without subtracting the origin. The kind is a parameter so that one branch on it can
// serve several calls.
HANTEI_DETAIL_INLINE Keys cells_from_zero(Keys keys, const Quantiser& axis, KeyKind kind) {
    const Keys clamped = minimum(maximum(keys, splat(axis.low)), splat(axis.high));
    return kind == KeyKind::floats ? scale_floats(flip_negatives(clamped), axis.scale)
                                   : shift_right(subtract(clamped, splat(axis.low)), axis.shift);
}

HANTEI_DETAIL_INLINE BoxLanes cells_from_zero(const BoxLanes& boxes, const Quantiser& x, const Quantiser& y,
                                              KeyKind kind) {
    return {cells_from_zero(boxes.x1, x, kind), cells_from_zero(boxes.y1, y, kind),
            cells_from_zero(boxes.x2, x, kind), cells_from_zero(boxes.y2, y, kind)};
}

HANTEI_DETAIL_INLINE BoxLanes cells_from_zero(const BoxLanes& boxes, const Quantiser& x, const Quantiser& y) {
    return x.kind == KeyKind::floats ? cells_from_zero(boxes, x, y, KeyKind::floats)
                                     : cells_from_zero(boxes, x, y, KeyKind::integers);
}

#include "encode.inl"
#include "search.inl"
#include "sort.inl"

HANTEI_DETAIL_PRIVATE inline constexpr Kernels kernel_table{simd,
                                                            lanes,
                                                            encode,
                                                            cull,
                                                            transpose_boxes,
                                                            test_block,
                                                            scan,
                                                            scan_few_targets,
                                                            place,
                                                            fill_table,
                                                            sweep,
                                                            place_probes,
                                                            test_runs,
                                                            find_strips,
                                                            drop_duplicates,
                                                            counts_to_starts,
                                                            pack,
                                                            unpack,
                                                            finish_sort};
