// Exact keys for any ordered type: each coordinate's rank among all on its axis.
//
// A type that offers only `<` always gets these. A number type that is wider than a key is rounded instead,
// which can make the keys of boxes overlap although the boxes do not. The exact re-test drops those false
// pairs. But where they far outnumber the objects, as in towns that lie very far apart, it is cheaper to sort
// and use ranks.
#pragma once

#include "../broadphase/sample.hpp"
#include "../core/sort.hpp"
#include "snapshot.hpp"

namespace hantei::detail {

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
