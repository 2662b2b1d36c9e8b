// What a call finds before its first callback, when it delivers in another order than it searches in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../broadphase/problem.hpp"
#include "../core/error.hpp"
#include "../core/scratch.hpp"
#include "../core/sort.hpp"
#include "../sets/traits.hpp"

namespace hantei::detail {

// A growing array of trivial items. It starts within itself, then moves to and fro between two scratch
// blocks.
template <class Item>
class HitBuffer {
public:
    // NOLINTNEXTLINE(*-member-init): clearing the items would cost more than a small query
    HANTEI_DETAIL_INLINE explicit HitBuffer(Scratch& scratch) : scratch_(scratch) {}
    HitBuffer(const HitBuffer&) = delete;
    HitBuffer& operator=(const HitBuffer&) = delete;

    HANTEI_DETAIL_INLINE void push_back(const Item& item) {
        if (!HANTEI_DETAIL_LIKELY(items_.size < capacity_)) grow();
        items_[items_.size++] = item;
    }

    HANTEI_DETAIL_INLINE Span<Item> items() const { return items_; }

    void keep_first(std::size_t count) { items_.size = smaller(items_.size, count); }

    // Room for as many items again, until the next `push_back`.
    Item* spare() { return scratch_.take_array<Item>(vacant_, items_.size); }

private:
    HANTEI_DETAIL_NOINLINE void grow() {
        if (items_.size > highest<std::int32_t> / 2)
            fail("hantei: too many hits to put in order; check the sets in parts");
        Arena arena = scratch_.take(vacant_, bytes_for<Item>(2 * Bytes{items_.size}));
        vacant_ = vacant_ == Purpose::results ? Purpose::more_results : Purpose::results;
        capacity_ = arena.left() / sizeof(Item);
        Item* const moved = arena.take<Item>(capacity_);
        std::memcpy(moved, items_.data, items_.size * sizeof(Item));
        items_.data = moved;
    }

    static constexpr std::size_t first_capacity = 128;

    Scratch& scratch_;
    Item first_[first_capacity];
    Span<Item> items_{first_, 0};
    std::size_t capacity_ = first_capacity;
    Purpose vacant_ = Purpose::results;
};

// Sorts distinct ids. For a few, counting the smaller ones takes no branch that can be mispredicted.
inline void sort_ids(HitBuffer<Id>& found) {
    constexpr std::size_t few = 32, lanes = 8;
    const Span<Id> ids = found.items();
    if (ids.size > few) return sort_by_key(ids, found.spare(), [](Id id) { return id; });
    std::int32_t copies[few] = {};
    for (std::size_t k = 0; k < ids.size; ++k) copies[k] = static_cast<std::int32_t>(ids[k]);
    for (std::size_t first = 0; first < ids.size; first += lanes) {
        std::uint32_t places[lanes] = {};
        for (const std::int32_t id : Span<std::int32_t>{copies, ids.size}) {
            for (std::size_t k = 0; k < lanes; ++k) places[k] += id < copies[first + k] ? 1 : 0;
        }
        for (std::size_t k = 0; k < smaller(lanes, ids.size - first); ++k)
            ids[places[k]] = static_cast<Id>(copies[first + k]);
    }
}

// A pair with its time or distance.
template <class F>
struct Scored {
    F score;
    Pair pair;

    HANTEI_DETAIL_INLINE bool operator<(const Scored& other) const {
        return score < other.score || (!(other.score < score) && pair < other.pair);
    }
};

// Delivers the pair that `pair_of(item)` gives for each item, in the items' order.
template <class Delivery, class Item, class PairOf>
void deliver_items(Delivery& delivery, Span<Item> items, PairOf pair_of) {
    constexpr std::size_t most = 256;
    Id i[most], j[most];
    for (std::size_t first = 0; first < items.size; first += most) {
        const std::size_t count = smaller(most, items.size - first);
        for (std::size_t k = 0; k < count; ++k) {
            i[k] = first_of(pair_of(items[first + k]));
            j[k] = second_of(pair_of(items[first + k]));
        }
        if (delivery(Batch{{i, j, count}, true}).stops) return;
    }
}

template <class Delivery, class F>
void deliver_scored(Delivery& delivery, Span<Scored<F>> scored) {
    deliver_items(delivery, scored, [](const Scored<F>& each) { return each.pair; });
}

// An accessor for finding ahead of delivery. An Index's flags are read only at delivery, so it overlooks
// those.
template <class Accessor, bool IsIndexed>
struct Ahead : Accessor {
    HANTEI_DETAIL_INLINE bool is_gone(typename Accessor::Element& element) const {
        return IsIndexed ? is_null(element) : Accessor::is_gone(element);
    }
};

}  // namespace hantei::detail
