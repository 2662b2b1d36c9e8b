// What the broad phase works on: closed boxes of 32-bit keys go in, and pairs of ids come out.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/arena.hpp"
#include "../core/number.hpp"

namespace hantei::detail {

// An integer with the order of a coordinate. Comparing keys is exact under any compiler flag or CPU mode.
using Key = std::int32_t;

// Only the keys' order decides a hit. What they stand for is needed to cut space into even cells.
enum class KeyKind { integers, floats };

enum class Axis { x, y };

struct KeyBox {
    Key x1, y1, x2, y2;

    HANTEI_DETAIL_INLINE Key low(Axis axis) const { return axis == Axis::x ? x1 : y1; }
    HANTEI_DETAIL_INLINE Key high(Axis axis) const { return axis == Axis::x ? x2 : y2; }
};
static_assert(sizeof(KeyBox) == 16, "kernels move a box as one 128-bit vector");

// The bounds of nothing.
inline constexpr KeyBox no_keys{highest<Key>, highest<Key>, lowest<Key>, lowest<Key>};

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
// but the first is a ghost, and has one of the three high bits set. If two ghosts of one kind overlap, the
// boxes have already met before that line, so the pair is dropped. That is how each pair comes out exactly
// once.
using Id = std::uint32_t;
inline constexpr unsigned row_ghost_shift = 29;
inline constexpr Id row_ghost = Id{1} << row_ghost_shift;
inline constexpr Id index_bits = row_ghost - 1;
constexpr Id strip_ghost(Axis axis) { return row_ghost << (axis == Axis::x ? 1 : 2); }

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

// Room for pairs in any order. When it runs out, the search gives up and is tried again on fewer rows.
struct PairBuffer : PairSpan {
    // A kernel looks at `capacity` only now and then, so it may write this many pairs past it.
    static constexpr std::size_t overrun = 256;

    std::size_t capacity = 0;

    static constexpr Bytes bytes(std::uint64_t capacity) { return 2 * bytes_for<Id>(capacity + overrun); }
    // Of the largest that fits, given that an empty one does.
    static std::size_t capacity_in(const Arena& arena) {
        return arena.left() / 2 / cache_line * cache_line / sizeof(Id) - overrun;
    }
    static PairBuffer take(Arena& arena, std::size_t capacity) {
        return {{arena.take<Id>(capacity + overrun), arena.take<Id>(capacity + overrun), 0}, capacity};
    }

    HANTEI_DETAIL_INLINE bool has_overflowed() const { return count > capacity; }

    // For a search that knows that it would overflow.
    void give_up() { count = capacity + 1; }

    // Kernels write a probe's id to `i`. This is called before and after one whose probes are the second set.
    HANTEI_DETAIL_INLINE void swap_sides() {
        Id* const first = i;
        i = j;
        j = first;
    }
};

}  // namespace hantei::detail
