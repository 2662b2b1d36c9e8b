// From any coordinate type to keys, or to the raw boxes that the kernels turn into keys.
//
// A type that offers only `<` gets each coordinate's rank among all on its axis. A number type that is wider
// than a key is rounded instead, which can make the keys of boxes overlap although the boxes do not. The
// exact re-test drops those false pairs. But where they far outnumber the objects, as in towns that lie very
// far apart, it is cheaper to sort and use ranks.
#pragma once

#include "../broadphase/problem.hpp"
#include "../broadphase/sample.hpp"
#include "../core/sort.hpp"

namespace hantei::detail {

// 32 bits hold these exactly.
template <class T>
inline constexpr bool has_exact_keys = is_fixed<T> || (std::is_arithmetic_v<T> && sizeof(T) <= sizeof(Key));

// These are rounded to floats, relative to an origin within the data. That keeps their order, but may make
// two values equal, so some candidates will not overlap.
template <class T>
inline constexpr bool has_rounded_keys =
    !has_exact_keys<T> && (std::is_floating_point_v<T> || (std::is_integral_v<T> && sizeof(T) == 8));

// The others offer only `<`. They are given ranks, as are rounded types when rounding merges too much.
template <class T>
inline constexpr bool needs_ranks = !has_exact_keys<T> && !has_rounded_keys<T>;

// The kernels read boxes of these as they are.
template <class T>
inline constexpr bool is_raw = has_exact_keys<T> && sizeof(T) == sizeof(Key) && std::is_signed_v<T>;

// The distinct values on each axis of an indexed set, ascending.
template <class T>
struct RankTable {
    Span<const T> values[2];

    // The key is odd for a value in the table, and even for one between two.
    Key key_of(const T& value, Axis axis) const {
        const Span<const T> sorted = values[axis == Axis::y];
        const std::size_t rank = count_below(sorted, value);
        return key_of_rank(rank, rank < sorted.size && !less(value, sorted[rank]));
    }

    static Key key_of_rank(std::size_t rank, bool is_listed) {
        return static_cast<Key>(2 * static_cast<std::int64_t>(rank) + is_listed - rank_offset);
    }

    // The value with this key, or else the next one after it, or else the last.
    const T& value_near(Key key, Axis axis) const {
        const Span<const T> sorted = values[axis == Axis::y];
        const auto rank = static_cast<std::uint64_t>(key + rank_offset) / 2;
        return sorted[static_cast<std::size_t>(smaller<std::uint64_t>(rank, sorted.size - 1))];
    }

    // An axis has up to 2^30 values, so their keys need the negative numbers too.
    static constexpr std::int64_t rank_offset = std::int64_t{1} << 30;
};

// The way from coordinates to keys, which both sets of a check share.
template <class T>
class KeyMap {
public:
    using Origin = std::conditional_t<has_rounded_keys<T>, Vec2<T>, Absent>;

    KeyMap() = default;
    explicit KeyMap(const RankTable<T>& table) : table_(table), has_table_(true) {}

    HANTEI_DETAIL_INLINE bool has_table() const { return !has_exact_keys<T> && has_table_; }
    const RankTable<T>& table() const { return table_; }
    const Origin& origin() const { return origin_; }

    HANTEI_DETAIL_INLINE KeyKind kind() const {
        return !has_table() && (has_rounded_keys<T> || std::is_floating_point_v<T>) ? KeyKind::floats
                                                                                    : KeyKind::integers;
    }

    // Only exact keys can apply the half-open rule. Rounded boxes are made one key larger, because x87
    // registers may round one value in two ways.
    HANTEI_DETAIL_INLINE Encoding encoding(Edges edges) const {
        if constexpr (has_exact_keys<T>) return {kind(), edges == Edges::half_open ? -1 : 0};
        return {kind(), kind() == KeyKind::floats ? 1 : 0};
    }

    // The raw boxes for `count` boxes: those themselves, or else in `room`. An invalid box stays invalid.
    HANTEI_DETAIL_INLINE const void* to_raw(const Aabb<T>* boxes, std::size_t count, KeyBox* room) {
        if constexpr (is_raw<T>) {
            return boxes;
        } else {
            convert({boxes, count}, room);
            return room;
        }
    }

    // The keys of one valid box, by the closed rule. The map must have chosen its origin.
    HANTEI_DETAIL_INLINE KeyBox keys_of(const Aabb<T>& box) const {
        const KeyBox raw = raw_box(box);
        if (kind() == KeyKind::integers) return raw;

        const Key offset = encoding(Edges::closed).high_offset;
        return {flip_negative(raw.x1), flip_negative(raw.y1), flip_negative(raw.x2) + offset,
                flip_negative(raw.y2) + offset};
    }

    // The box that exact keys stand for.
    HANTEI_DETAIL_INLINE static Aabb<T> box_of(const KeyBox& keys) {
        return {coordinate(keys.x1), coordinate(keys.y1), coordinate(keys.x2), coordinate(keys.y2)};
    }

    // From now on the map stays as it is, even if it has seen no valid box.
    void freeze() { has_origin_ = true; }

private:
    static constexpr double least_resolved_share = 0x1p-14;  // Ten bits more than a float's precision.
    static constexpr double most_origin = 1e30;

    HANTEI_DETAIL_INLINE static T coordinate(Key key) {
        if constexpr (std::is_floating_point_v<T>) {
            return bit_cast<T>(flip_negative(key));
        } else if constexpr (sizeof(T) == sizeof(Key) && std::is_unsigned_v<T>) {
            return static_cast<T>(key) ^ 0x80000000U;
        } else {
            return from_raw<T>(static_cast<Raw<T>>(key));
        }
    }

    void convert(Span<const Aabb<T>> boxes, KeyBox* raw) {
        if constexpr (has_rounded_keys<T>) {
            if (!has_origin_) choose_origin(boxes);
        }
        constexpr KeyBox invalid{1, 1, -1, -1};
        const KeyMap map = *this;
        for (const Aabb<T>& box : boxes)
            *raw++ = has_exact_keys<T> || is_valid_box(box) ? map.raw_box(box) : invalid;
    }

    HANTEI_DETAIL_INLINE KeyBox raw_box(const Aabb<T>& box) const {
        if (has_table()) {
            return {table_.key_of(box.x1, Axis::x), table_.key_of(box.y1, Axis::y),
                    table_.key_of(box.x2, Axis::x), table_.key_of(box.y2, Axis::y)};
        }
        if constexpr (has_rounded_keys<T>) {
            return bit_cast<KeyBox>(Aabb<float>{rounded(box.x1, origin_.x), rounded(box.y1, origin_.y),
                                                rounded(box.x2, origin_.x), rounded(box.y2, origin_.y)});
        } else if constexpr (has_exact_keys<T>) {
            return {exact(box.x1), exact(box.y1), exact(box.x2), exact(box.y2)};
        } else {
            return {};  // They are ranked once all have been read.
        }
    }

    HANTEI_DETAIL_INLINE static Key exact(const T& value) {
        if constexpr (std::is_floating_point_v<T>) {
            return bit_cast<Key>(value);
        } else if constexpr (sizeof(T) == sizeof(Key) && std::is_unsigned_v<T>) {
            return static_cast<Key>(value ^ 0x80000000U);
        } else {
            return raw_value(value);  // NOLINT(bugprone-signed-char-misuse): a number, not a character
        }
    }

    HANTEI_DETAIL_INLINE static float rounded(const T& value, const T& origin) {
        if constexpr (std::is_floating_point_v<T>) {
            return static_cast<float>(value - origin);
        } else {
            const auto wrapped = static_cast<std::int64_t>(static_cast<std::uint64_t>(value) -
                                                           static_cast<std::uint64_t>(origin));
            if (HANTEI_DETAIL_LIKELY((wrapped < 0) == (value < origin))) return static_cast<float>(wrapped);
            return value < origin ? -0x1p63F : 0x1p63F;
        }
    }

    // The origin stays zero if floats are precise enough for the first three boxes. Otherwise it is the
    // median of their corners, so that one outlier does not cost all the others their precision.
    void choose_origin(Span<const Aabb<T>> boxes) {
        Vec2<T> corner[3] = {};
        std::size_t found = 0;
        bool needs_origin = false;
        for (const Aabb<T>& box : boxes) {
            if (found == 3) break;
            if (!is_valid_box(box)) continue;
            has_origin_ = true;
            needs_origin = needs_origin || !is_resolved(box.x1, box.x2) || !is_resolved(box.y1, box.y2);
            if (is_moderate(box.x1) && is_moderate(box.y1)) corner[found++] = {box.x1, box.y1};
        }
        if (!needs_origin) return;
        const auto median = [](T p, T q, T r) { return larger(smaller(p, q), smaller(larger(p, q), r)); };
        origin_ = found < 3 ? corner[0]
                            : Vec2<T>{median(corner[0].x, corner[1].x, corner[2].x),
                                      median(corner[0].y, corner[1].y, corner[2].y)};
    }

    // Whether floats can tell many places apart between these two coordinates.
    static bool is_resolved(const T& low, const T& high) {
        const auto from = static_cast<double>(low);
        return static_cast<double>(high) - from > least_resolved_share * larger(from, -from);
    }

    // Whether it is so small that subtracting it from a coordinate cannot overflow.
    static bool is_moderate(const T& value) {
        if constexpr (std::is_floating_point_v<T>)
            return less(T(-most_origin), value) && less(value, T(most_origin));
        return true;
    }

    Origin origin_{};
    RankTable<T> table_;
    bool has_origin_ = false, has_table_ = false;
};

template <class T>
struct Snapshot;

// Decides that rounded keys are too coarse.
class CoarseKeys {
public:
    // Judges by a sample, before any search. `a` and `b` may be one snapshot.
    template <class T>
    static bool are_foreseen(const Snapshot<T>& a, const Snapshot<T>& b, Edges edges) {
        if (a.store.count < least_sampled) return false;
        const double false_pairs = estimate_pairs(
            a.store, b.store, [&](Id i, Id j) { return !boxes_overlap(a.exact[i], b.exact[j], edges); });
        return are_too_many(false_pairs, static_cast<double>(a.size + b.size));
    }

    // Judges by the counts of the re-test, which catches what a sample misses.
    bool are_shown_by(std::size_t tested, std::size_t kept, std::size_t objects) {
        HANTEI_DETAIL_ASSERT(kept <= tested);
        false_pairs_ += tested - kept;
        true_pairs_ += kept;
        return are_too_many(static_cast<double>(false_pairs_), static_cast<double>(true_pairs_ + objects));
    }

private:
    // Fewer boxes than this have too few pairs to matter. Both are from `far_from_origin` in
    // bench/layouts.cpp.
    static constexpr std::size_t least_sampled = 256;
    // Ranking one object costs about as much as finding and dropping this many false pairs.
    static constexpr double false_pairs_per_rank = 8;

    static bool are_too_many(double false_pairs, double other_work) {
        return false_pairs > false_pairs_per_rank * (other_work + least_sampled);
    }

    std::uint64_t false_pairs_ = 0, true_pairs_ = 0;
};

// Replaces the keys of two snapshots, which have their exact boxes. The second may be empty.
template <class T>
class Ranker {
    static constexpr bool sorts_by_bits = std::is_arithmetic_v<T> && sizeof(T) <= 8;

    // Ends are numbered 2 k for box k's lower and 2 k + 1 for its upper one, through both sets.
    struct Numbered {
        std::uint32_t number;
    };
    struct WithBits : Numbered {
        std::uint32_t high, low;  // Not one word, which would pad this to 16 bytes.
    };
    using End = std::conditional_t<sorts_by_bits, WithBits, Numbered>;

public:
    static Bytes bytes(std::size_t boxes) { return 2 * bytes_for<End>(2 * Bytes{boxes}); }

    Ranker(const Snapshot<T>& a, const Snapshot<T>& b, Arena arena)
        : a_(a),
          b_(b),
          count_(2 * (a.store.count + b.store.count)),
          ends_(arena.take<End>(count_)),
          spare_(arena.take<End>(count_)) {
        HANTEI_DETAIL_ASSERT(a.exact && (b.exact || b.store.count == 0));
    }

    // Sets the keys on `axis` to `key_of(rank, value)`, in ascending order. Equal values share a rank.
    template <class KeyOf>
    void rank(Axis axis, KeyOf key_of) const {
        const Span<End> ends{ends_, count_};
        for (std::uint32_t number = 0; number < count_; ++number) ends[number].number = number;
        if constexpr (sorts_by_bits) {
            for (End& end : ends) {
                const std::uint64_t bits = unsigned_order(value(end, axis));
                end.high = static_cast<std::uint32_t>(bits >> 32);
                end.low = static_cast<std::uint32_t>(bits);
            }
            sort_by_key(ends, spare_, [](const End& end) { return make_pair(end.high, end.low); });
        } else {
            merge_sort(ends, spare_, [&](const End& p, const End& q) { return precedes(p, q, axis); });
        }
        std::uint32_t rank = 0;
        for (std::size_t k = 0; k < count_; ++k) {
            rank += k > 0 && precedes(ends[k - 1], ends[k], axis);
            key(ends[k], axis) = key_of(rank, value(ends[k], axis));
        }
    }

private:
    static std::uint64_t unsigned_order(const T& value) {
        constexpr std::uint64_t sign = std::uint64_t{1} << 63;
        if constexpr (std::is_floating_point_v<T>) {
            return static_cast<std::uint64_t>(std::int64_t{ordered_bits(value)}) ^ sign;
        } else {
            return static_cast<std::uint64_t>(value) ^ (std::is_signed_v<T> ? sign : 0);
        }
    }

    bool precedes(const End& p, const End& q, Axis axis) const {
        if constexpr (sorts_by_bits) {
            return make_pair(p.high, p.low) < make_pair(q.high, q.low);
        } else {
            return less(value(p, axis), value(q, axis));
        }
    }

    template <class Box>
    static auto& coordinate(Box& box, const End& end, Axis axis) {
        if (end.number % 2 == 0) return axis == Axis::x ? box.x1 : box.y1;
        return axis == Axis::x ? box.x2 : box.y2;
    }

    const Snapshot<T>& set_of(const End& end) const { return end.number / 2 < a_.store.count ? a_ : b_; }
    std::size_t position_in_set(const End& end) const {
        return end.number / 2 - (&set_of(end) == &a_ ? 0 : a_.store.count);
    }

    const T& value(const End& end, Axis axis) const {
        return coordinate(set_of(end).exact[set_of(end).store.id[position_in_set(end)]], end, axis);
    }
    Key& key(const End& end, Axis axis) const {
        return coordinate(set_of(end).store.box[position_in_set(end)], end, axis);
    }

    const Snapshot<T>&a_, &b_;
    std::size_t count_;
    End *ends_, *spare_;
};

}  // namespace hantei::detail
