// What a call finds before its first callback, when it delivers in another order than it searches in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "error.hpp"
#include "scratch.hpp"

namespace hantei::detail {

// A growing array of trivial items. It starts within itself, then moves to and fro between two scratch
// blocks.
template <class Item>
class HitBuffer {
public:
    static constexpr std::size_t first_capacity = 128;

    // NOLINTNEXTLINE(*-member-init): clearing the items would cost more than a small query
    HANTEI_DETAIL_INLINE explicit HitBuffer(Scratch& scratch, Purpose one = Purpose::results,
                                            Purpose other = Purpose::more_results)
        : scratch_(scratch), vacant_(one), held_(other) {}
    HitBuffer(const HitBuffer&) = delete;
    HitBuffer& operator=(const HitBuffer&) = delete;

    HANTEI_DETAIL_INLINE void push_back(const Item& item) {
        if (!HANTEI_DETAIL_LIKELY(items_.size < capacity_)) grow();
        items_.data[items_.size++] = item;
    }

    void append(Span<const Item> more) {
        while (items_.size + more.size > capacity_) grow();
        std::memcpy(items_.end(), more.data, more.size * sizeof(Item));
        items_.size += more.size;
    }

    HANTEI_DETAIL_INLINE Span<Item> items() const { return items_; }

    void keep_first(std::size_t count) { items_.size = smaller(items_.size, count); }

    // Room for as many items again, until the next `push_back`.
    Item* spare() { return scratch_.take_array<Item>(vacant_, items_.size); }

private:
    HANTEI_DETAIL_NOINLINE void grow() {
        if (capacity_ > highest<std::int32_t> / 2)
            fail("hantei: too many hits to put in order; check the sets in parts");
        Arena arena = scratch_.take(vacant_, bytes_for<Item>(2 * Bytes{capacity_}));
        std::swap(vacant_, held_);
        capacity_ = arena.left() / sizeof(Item);
        Item* const moved = arena.take<Item>(capacity_);
        std::memcpy(moved, items_.data, items_.size * sizeof(Item));
        items_.data = moved;
    }

    Scratch& scratch_;
    Item first_[first_capacity];
    Span<Item> items_{first_, 0};
    std::size_t capacity_ = first_capacity;
    Purpose vacant_, held_;
};

}  // namespace hantei::detail
