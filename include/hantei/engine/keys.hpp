// What the engine works on: closed boxes of 32-bit keys in, pairs of ids out.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/arena.hpp"
#include "../core/number.hpp"

namespace hantei::detail {

using Key = std::int32_t;

// Only order decides a hit. What the keys stand for guides how space is cut.
enum class KeyKind { integers, floats };

enum class Axis { x, y };

struct KeyBox {
    Key x1, y1, x2, y2;

    Key low(Axis axis) const { return axis == Axis::x ? x1 : y1; }
    Key high(Axis axis) const { return axis == Axis::x ? x2 : y2; }
};
static_assert(sizeof(KeyBox) == 16, "kernels move a box as one 128-bit vector");

inline constexpr KeyBox all_keys{lowest<Key>, lowest<Key>, highest<Key>, highest<Key>};

// Pads arrays. It overlaps nothing, except perhaps `all_keys`.
inline constexpr KeyBox no_keys{highest<Key>, highest<Key>, lowest<Key>, lowest<Key>};

HANTEI_DETAIL_INLINE KeyBox enclose(const KeyBox& p, const KeyBox& q) {
    return {smaller(p.x1, q.x1), smaller(p.y1, q.y1), larger(p.x2, q.x2), larger(p.y2, q.y2)};
}

HANTEI_DETAIL_INLINE bool overlap(const KeyBox& p, const KeyBox& q) {
    return (int{p.x1 <= q.x2} & int{q.x1 <= p.x2} & int{p.y1 <= q.y2} & int{q.y1 <= p.y2}) != 0;
}

HANTEI_DETAIL_NOINLINE inline KeyBox bounds_of(const KeyBox* first, const KeyBox* last) {
    KeyBox bounds = no_keys;
    for (; first != last; ++first) bounds = enclose(bounds, *first);
    return bounds;
}

// The most lanes of any instruction set: how far a kernel may run past the end of a padded array.
inline constexpr std::size_t max_lanes = 16;

// An object's index in its set. A cut copies a box into every strip that it crosses, and marks it as a guest
// in all but the first. Two guests have met in an earlier strip, so their pair is not reported again.
using Id = std::uint32_t;
inline constexpr Id guest_marks = Id{3} << 30;
constexpr Id guest_mark(Axis axis) { return Id{1} << (axis == Axis::x ? 30 : 31); }

struct Boxes {
    const KeyBox* box = nullptr;
    const Id* id = nullptr;
    std::size_t count = 0;

    Boxes slice(std::size_t first, std::size_t last) const { return {box + first, id + first, last - first}; }

    // Whether some id differs from its position. The ids must ascend, and there must be one.
    bool has_gaps() const { return id[count - 1] != count - 1; }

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

    static constexpr Bytes bytes(std::uint64_t capacity) {
        return bytes_for<KeyBox>(capacity) + bytes_for<Id>(capacity);
    }
    static BoxStore take(Arena& arena, std::size_t capacity) {
        return {arena.take<KeyBox>(capacity), arena.take<Id>(capacity), 0};
    }
    operator Boxes() const { return {box, id, count}; }
};

// Boxes with one array a coordinate, followed by two vectors' worth of `no_keys`.
struct Columns {
    Key *x1 = nullptr, *y1 = nullptr, *x2 = nullptr, *y2 = nullptr;

    static constexpr Bytes bytes(std::uint64_t count) { return 4 * bytes_for<Key>(count + 2 * max_lanes); }
    static Columns take(Arena& arena, std::size_t count) {
        const std::size_t padded = count + 2 * max_lanes;
        return {arena.take<Key>(padded), arena.take<Key>(padded), arena.take<Key>(padded),
                arena.take<Key>(padded)};
    }
};

// Two sets to be paired with each other, or one (`a`, with `b` empty) to be paired with itself.
struct Sides {
    Boxes a, b;
    bool self = false;
    bool one_set = false;  // Both sides come from one set, so a pair has its lower id first.

    static Sides within(const Boxes& set) { return {set, {}, true, true}; }
    static Sides between(const Boxes& a, const Boxes& b) { return {a, b, false, false}; }

    // Two parts of what these sides hold.
    Sides parts(const Boxes& of_a, const Boxes& of_b) const { return {of_a, of_b, false, one_set}; }

    std::size_t count() const { return a.count + b.count; }
    double possible_pairs() const {
        const auto rows = static_cast<std::int64_t>(a.count);
        return static_cast<double>(self ? rows * rows / 2 : rows * static_cast<std::int64_t>(b.count));
    }
};

// (i, j) in one word, so that the words' order is the nested loop's.
using Pair = std::uint64_t;
HANTEI_DETAIL_INLINE Pair make_pair(Id i, Id j) { return Pair{i} << 32 | j; }
HANTEI_DETAIL_INLINE Id first_of(Pair pair) { return static_cast<Id>(pair >> 32); }
HANTEI_DETAIL_INLINE Id second_of(Pair pair) { return static_cast<Id>(pair); }

// Which of a probe and its target is `i`.
enum class PairOrder { probe_first, target_first, ascending };

HANTEI_DETAIL_INLINE Pair ordered_pair(PairOrder order, Id probe, Id target) {
    if (order == PairOrder::ascending) return make_pair(smaller(probe, target), larger(probe, target));
    return order == PairOrder::probe_first ? make_pair(probe, target) : make_pair(target, probe);
}

// Needs room for one pair, even if both are guests.
HANTEI_DETAIL_INLINE Pair* append_pair(Pair* out, PairOrder order, Id probe, Id target) {
    *out = ordered_pair(order, probe & ~guest_marks, target & ~guest_marks);
    return out + ((probe & target) <= ~guest_marks);
}

// Which pairs of a check's sets exist.
enum class Pairing {
    two_sets,
    self,    // i < j in one set
    others,  // i != j in one set
};

// What a method that suits only some sets has put into its sink.
enum class Yield {
    nothing,  // These sets do not suit it.
    sorted_pairs,
    sorted_rows,    // By `i`, but in any order within a row.
    swapped_pairs,  // Each as (j, i).
};

// Room for pairs in any order. When it runs out the search gives up, and is tried again on less.
struct PairSink {
    Pair *first = nullptr, *next = nullptr, *end = nullptr;
    bool overflowed = false;

    HANTEI_DETAIL_INLINE bool has_room(std::size_t count) { return has_room_at(next, count) && !overflowed; }

    // For a loop that keeps `next` in a register.
    HANTEI_DETAIL_INLINE bool has_room_at(const Pair* at, std::size_t count) {
        if (HANTEI_DETAIL_LIKELY(static_cast<std::size_t>(end - at) >= count)) return true;
        overflowed = true;
        return false;
    }
    Span<Pair> found() const { return {first, static_cast<std::size_t>(next - first)}; }
};

}  // namespace hantei::detail
