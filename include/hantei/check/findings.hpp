// What a call finds before its first callback, when it delivers in another order than it searches in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../core/error.hpp"
#include "../core/scratch.hpp"
#include "../engine/keys.hpp"
#include "../engine/sort.hpp"
#include "../sets/traits.hpp"

namespace hantei::detail {

// A growing array of trivial items. It starts within itself, then moves to and fro between two scratch
// blocks.
template <class Item>
class Findings {
public:
    // NOLINTNEXTLINE(*-member-init): clearing the items would cost more than a small query
    HANTEI_DETAIL_INLINE explicit Findings(Scratch& scratch) : scratch_(scratch) {}
    Findings(const Findings&) = delete;
    Findings& operator=(const Findings&) = delete;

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

// Sorts distinct pairs of row 0. For a few, counting the smaller ones takes no branch that can be
// mispredicted.
inline void sort_row(Findings<Pair>& found) {
    constexpr std::size_t few = 32, lanes = 8;
    const Span<Pair> pairs = found.items();
    if (pairs.size > few) return sort_by_key(pairs, found.spare(), [](Pair pair) { return pair; });
    std::int32_t ids[few] = {};
    for (std::size_t k = 0; k < pairs.size; ++k) ids[k] = static_cast<std::int32_t>(pairs[k]);
    for (std::size_t first = 0; first < pairs.size; first += lanes) {
        std::uint32_t places[lanes] = {};
        for (const std::int32_t id : Span<std::int32_t>{ids, pairs.size}) {
            for (std::size_t k = 0; k < lanes; ++k) places[k] += id < ids[first + k] ? 1 : 0;
        }
        for (std::size_t k = 0; k < smaller(lanes, pairs.size - first); ++k)
            pairs[places[k]] = static_cast<Id>(ids[first + k]);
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

template <class Delivery, class F>
void deliver_scored(Delivery& delivery, Span<Scored<F>> scored) {
    constexpr std::size_t most = 256;
    Pair batch[most];
    for (std::size_t first = 0; first < scored.size; first += most) {
        const std::size_t count = smaller(most, scored.size - first);
        for (std::size_t k = 0; k < count; ++k) batch[k] = scored[first + k].pair;
        if (!delivery.deliver({batch, count})) return;
    }
}

// A roster for finding ahead of delivery. An Index's flags are read only at delivery, so it overlooks those.
template <class Roster, bool IsIndexed>
struct Ahead : Roster {
    HANTEI_DETAIL_INLINE bool is_gone(typename Roster::Element& element) const {
        return IsIndexed ? is_null(element) : Roster::is_gone(element);
    }
};

}  // namespace hantei::detail
