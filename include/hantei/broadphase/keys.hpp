// What the broad phase works on. Closed boxes of 32-bit keys go in, and pairs of ids come out.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/memory.hpp"
#include "../core/number.hpp"

namespace hantei::detail {

// An integer with the order of a coordinate. Comparing keys is exact under any compiler flag or CPU mode.
using Key = std::int32_t;

// Only the keys' order decides a hit. But to cut space into equal cells, one must know what they stand for.
enum class KeyKind { integers, floats };

enum class Axis { x, y };

// The bits of the float with this key, or the key of the float with these bits.
HANTEI_DETAIL_INLINE Key flip_negative(Key key) { return key < 0 ? lowest<Key> - key : key; }

// The coordinate that a key stands for. An infinity gives the largest finite float.
HANTEI_DETAIL_INLINE double value_of(Key key, KeyKind kind) {
    if (kind == KeyKind::integers) return key;
    constexpr Key largest = infinity_bits<float> - 1;
    return bit_cast<float>(flip_negative(larger(-largest, smaller(key, largest))));
}

// The key of about this coordinate, or of the nearest that is finite.
HANTEI_DETAIL_NOINLINE inline Key key_near(double value, KeyKind kind) {
    if (kind == KeyKind::integers)
        return static_cast<Key>(larger<double>(lowest<Key>, smaller<double>(value, highest<Key>)));
    return ordered_bits(
        static_cast<float>(larger<double>(lowest<float>, smaller<double>(value, highest<float>))));
}

// The largest `e` with 2^e <= `value`, which is not negative. Zero gives a very low one.
HANTEI_DETAIL_INLINE int exponent_of(double value) {
    return static_cast<int>(bits_of(value) >> 52 & 0x7ff) - 1023;
}

HANTEI_DETAIL_INLINE double power_of_two(int exponent) {
    HANTEI_DETAIL_ASSERT(-1023 <= exponent && exponent <= 1023);
    return bit_cast<double>(std::int64_t{exponent + 1023} << 52);
}

// Maps the keys on one axis to the numbers of equal cells.
//
// Cells are a power of two wide. That makes the scaling exact, so a key is in the same cell on every thread,
// with every instruction set and in every rounding mode. A larger key is never in an earlier cell.
struct Quantiser {
    // Cells are numbered up to 2^this from the origin, so the difference of two numbers cannot overflow.
    static constexpr int range_exponent = 29;

    KeyKind kind = KeyKind::integers;
    Key low = 0, high = 0;  // Keys beyond these are in the first or the last cell.
    float scale = 0;        // Cells in a unit, for floats.
    unsigned shift = 0;     // For integers, a cell is 2^this wide.
    Key origin = 0;         // Subtracted from every cell's number.

    // The exponents that a cell's width may have. For floats the lowest keeps all denormals in one cell,
    // whether or not the CPU takes them for zero.
    static int least_exponent(KeyKind kind) { return kind == KeyKind::floats ? -100 : 0; }
    static int most_exponent(KeyKind kind) { return kind == KeyKind::floats ? 126 : 31; }

    static int nearest_exponent(double width, KeyKind kind) {
        constexpr double root_of_two = 1.4142;
        return larger(least_exponent(kind), smaller(exponent_of(width * root_of_two), most_exponent(kind)));
    }

    Quantiser() = default;

    // Cells of width 2^exponent, of which the one with the key `start` is number 0.
    HANTEI_DETAIL_NOINLINE Quantiser(KeyKind of_keys, int exponent, Key start) : kind(of_keys) {
        HANTEI_DETAIL_ASSERT(least_exponent(kind) <= exponent && exponent <= most_exponent(kind));
        if (kind == KeyKind::floats) {
            constexpr int bias = 127, mantissa_bits = 23;
            scale = bit_cast<float>((bias - exponent) << mantissa_bits);
            high = exponent + range_exponent > bias
                       ? infinity_bits<float> - 1
                       : ((bias + exponent + range_exponent) << mantissa_bits) - 1;
            low = -high;
        } else {
            const std::int64_t range = (std::int64_t{1} << (exponent + range_exponent)) - 1;
            shift = static_cast<unsigned>(exponent);
            low = static_cast<Key>(larger<std::int64_t>(lowest<Key>, start - range));
            high = static_cast<Key>(smaller<std::int64_t>(highest<Key>, start + range));
        }
        origin = cell(start);
    }

    // The same cells, but only from that of `first`, which becomes number 0, to that of `last`.
    Quantiser within(Key first, Key last) const {
        HANTEI_DETAIL_ASSERT(first <= last);
        Quantiser narrower = *this;
        narrower.low = smaller(larger(first, low), high);
        narrower.high = smaller(larger(last, low), high);
        narrower.origin = 0;
        narrower.origin = narrower.cell(first);
        return narrower;
    }

    // The kernels' `cells_from_zero` does this for a vector of keys.
    HANTEI_DETAIL_INLINE Key cell(Key key) const {
        const Key clamped = smaller(larger(key, low), high);
        if (kind == KeyKind::floats)
            return static_cast<Key>(bit_cast<float>(flip_negative(clamped)) * scale) - origin;
        return static_cast<Key>((static_cast<std::uint32_t>(clamped) - static_cast<std::uint32_t>(low)) >>
                                shift) -
               origin;
    }
};

struct KeyBox {
    Key x1, y1, x2, y2;

    HANTEI_DETAIL_INLINE Key low(Axis axis) const { return axis == Axis::x ? x1 : y1; }
    HANTEI_DETAIL_INLINE Key high(Axis axis) const { return axis == Axis::x ? x2 : y2; }
};
static_assert(sizeof(KeyBox) == 16, "kernels move a box as one 128-bit vector");

// The bounds of no boxes: enclosing a box with this gives that box.
HANTEI_DETAIL_PRIVATE inline constexpr KeyBox no_keys{highest<Key>, highest<Key>, lowest<Key>, lowest<Key>};

// How long the box is along an axis, in the unit of its coordinates.
HANTEI_DETAIL_INLINE double extent_of(const KeyBox& box, Axis axis, KeyKind kind) {
    return value_of(box.high(axis), kind) - value_of(box.low(axis), kind);
}

HANTEI_DETAIL_INLINE KeyBox enclose(const KeyBox& p, const KeyBox& q) {
    return {smaller(p.x1, q.x1), smaller(p.y1, q.y1), larger(p.x2, q.x2), larger(p.y2, q.y2)};
}

HANTEI_DETAIL_INLINE bool overlap(const KeyBox& p, const KeyBox& q) {
    return (int{p.x1 <= q.x2} & int{q.x1 <= p.x2} & int{p.y1 <= q.y2} & int{q.y1 <= p.y2}) != 0;
}

// The most lanes of any instruction set. Kernels read and write whole vectors, so the arrays that they are
// given have this many spare entries.
inline constexpr std::size_t max_lanes = 16;

// An object's index in its set, in the low 29 bits.
//
// A box that crosses a line between two strips, or between two rows of a grid, is copied into both. Each copy
// but the first is a replica, and has one of the three high bits set: for rows, for strips along x, or for
// strips along y. If two replicas with the same bit overlap, their boxes have already met before that line,
// so the pair is dropped. That is how each pair comes out exactly once.
using Id = std::uint32_t;
inline constexpr unsigned row_replica_shift = 29;
inline constexpr Id row_replica = Id{1} << row_replica_shift;
inline constexpr Id index_bits = row_replica - 1;
constexpr Id strip_replica(Axis axis) { return row_replica << (axis == Axis::x ? 1 : 2); }

// Boxes and their ids. Both arrays can be read `max_lanes` entries past the end.
struct Boxes {
    const KeyBox* box = nullptr;
    const Id* id = nullptr;
    std::size_t count = 0;
    bool ids_are_positions = false;  // If so, `id[k]` is `k` and need not be read.

    HANTEI_DETAIL_INLINE Boxes slice(std::size_t first, std::size_t last) const {
        HANTEI_DETAIL_ASSERT(first <= last && last <= count);
        return {box + first, id + first, last - first, ids_are_positions && first == 0};
    }

    // One of `parts` nearly equal slices.
    Boxes share(std::size_t part, std::size_t parts) const {
        HANTEI_DETAIL_ASSERT(part < parts);
        return slice(count / parts * part, part + 1 == parts ? count : count / parts * (part + 1));
    }
};

// Boxes being written.
struct BoxStore {
    KeyBox* box = nullptr;
    Id* id = nullptr;
    std::size_t count = 0;

    HANTEI_DETAIL_INLINE static constexpr Bytes bytes(std::uint64_t capacity) {
        return bytes_for<KeyBox>(capacity + max_lanes) + bytes_for<Id>(capacity + max_lanes);
    }
    HANTEI_DETAIL_INLINE static BoxStore take(Arena& arena, std::size_t capacity) {
        return {arena.take<KeyBox>(capacity + max_lanes), arena.take<Id>(capacity + max_lanes), 0};
    }

    HANTEI_DETAIL_INLINE void push_back(const KeyBox& new_box, Id new_id) {
        box[count] = new_box;
        id[count] = new_id;
        ++count;
    }

    HANTEI_DETAIL_INLINE operator Boxes() const { return {box, id, count, false}; }
};

// Which pairs of a check's sets exist.
enum class Pairing {
    two_sets,
    self,    // i < j in one set
    others,  // i != j in one set
};

// (i, j) in one word, so that the words' order is the nested loop's.
using Pair = std::uint64_t;
HANTEI_DETAIL_INLINE Pair make_pair(Id i, Id j) { return Pair{i} << 32 | j; }
HANTEI_DETAIL_INLINE Id first_of(Pair pair) { return static_cast<Id>(pair >> 32); }
HANTEI_DETAIL_INLINE Id second_of(Pair pair) { return static_cast<Id>(pair); }

// The pairs (i[k], j[k]). As in the nested loop's table, all the pairs with one `i` are called a row.
struct PairSpan {
    Id* i = nullptr;
    Id* j = nullptr;
    std::size_t count = 0;

    HANTEI_DETAIL_INLINE PairSpan slice(std::size_t first, std::size_t last) const {
        HANTEI_DETAIL_ASSERT(first <= last && last <= count);
        return {i + first, j + first, last - first};
    }

    // The pairs for which `is_kept(i, j)` holds, moved to the front in order.
    template <class IsKept>
    HANTEI_DETAIL_INLINE PairSpan filtered(IsKept is_kept) const {
        PairSpan kept{i, j, 0};
        for (std::size_t k = 0, all = count; k < all; ++k) {
            const Id first = kept.i[k], second = kept.j[k];
            kept.i[kept.count] = first;
            kept.j[kept.count] = second;
            kept.count += is_kept(first, second) ? 1 : 0;
        }
        return kept;
    }
};

// Room for pairs in any order. When it runs out, the search stops, and is repeated with more room or on
// fewer rows.
struct PairBuffer : PairSpan {
    // A kernel looks at `capacity` only now and then, so it may write this many pairs past it.
    static constexpr std::size_t overrun = 256;

    std::size_t capacity = 0;

    static constexpr Bytes bytes(std::uint64_t capacity) { return 2 * bytes_for<Id>(capacity + overrun); }
    // The capacity of the largest buffer that fits.
    static std::size_t capacity_in(const Arena& arena) {
        HANTEI_DETAIL_ASSERT(arena.fits(bytes(0)));
        return arena.left() / 2 / cache_line * cache_line / sizeof(Id) - overrun;
    }
    static PairBuffer take(Arena& arena, std::size_t capacity) {
        return {{arena.take<Id>(capacity + overrun), arena.take<Id>(capacity + overrun), 0}, capacity};
    }

    HANTEI_DETAIL_INLINE bool has_overflowed() const { return count > capacity; }

    // For a search that knows without writing the pairs that they do not fit.
    void mark_overflowed() { count = capacity + 1; }

    // Kernels write a probe's id to `i`. So where the probes are the second set, this is called before the
    // kernel and again after it.
    HANTEI_DETAIL_INLINE void swap_sides() {
        Id* const first = i;
        i = j;
        j = first;
    }
};

}  // namespace hantei::detail
