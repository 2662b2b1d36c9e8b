// Sorting by a 64-bit key in near-linear time: two radix passes over the leading bits leave few items out of
// place, and an insertion pass mends those.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../core/arena.hpp"
#include "../core/bits.hpp"
#include "../core/number.hpp"

namespace hantei::detail {

inline constexpr std::size_t short_run = 24;

// Returns how many places the item at `k` moved towards the front.
template <class Item, class KeyOf>
HANTEI_DETAIL_INLINE std::size_t insert_in_order(Item* items, std::size_t k, KeyOf key_of) {
    const Item item = items[k];
    std::size_t place = k;
    for (; place > 0 && key_of(item) < key_of(items[place - 1]); --place) items[place] = items[place - 1];
    items[place] = item;
    return k - place;
}

template <class Item, class KeyOf>
void insertion_sort(Span<Item> items, KeyOf key_of) {
    for (std::size_t k = 1; k < items.size; ++k) insert_in_order(items.data, k, key_of);
}

// Sorts by the leading bits of `key - low`, and returns how many trailing bits it ignored.
template <class Item, class KeyOf>
HANTEI_DETAIL_NOINLINE unsigned sort_by_leading_bits(Span<Item> items, Item* spare, KeyOf key_of,
                                                     std::uint64_t low, std::uint64_t high) {
    constexpr unsigned max_digit = 11;
    const unsigned width = bit_width(high - low);
    const unsigned digit = smaller(smaller(max_digit, (bit_width(items.size) + 6) / 2), (width + 1) / 2);
    const unsigned ignored = width - smaller(width, 2 * digit);
    const std::uint32_t values = 1U << digit;

    std::uint32_t counts[2U << max_digit];
    std::memset(counts, 0, sizeof(std::uint32_t) * 2 * values);
    std::uint32_t* const minor = counts;
    std::uint32_t* const major = counts + values;
    for (const Item& item : items) {
        const std::uint64_t leading = (key_of(item) - low) >> ignored;
        ++minor[leading & (values - 1)];
        ++major[leading >> digit];
    }
    for (std::uint32_t k = 0, minor_sum = 0, major_sum = 0; k < values; ++k) {
        minor_sum += std::exchange(minor[k], minor_sum);
        major_sum += std::exchange(major[k], major_sum);
    }
    for (const Item item : items) spare[minor[(key_of(item) - low) >> ignored & (values - 1)]++] = item;
    for (const Item item : Span<Item>{spare, items.size})
        items[major[(key_of(item) - low) >> (ignored + digit)]++] = item;
    return ignored;
}

template <class Item, class KeyOf>
void sort_by_key(Span<Item> items, Item* spare, KeyOf key_of);

// Stable. Every key lies in [low, high], and `spare` has room for all the items, of which there are under
// 2^32.
template <class Item, class KeyOf>
void sort_by_key(Span<Item> items, Item* spare, KeyOf key_of, std::uint64_t low, std::uint64_t high) {
    if (items.size <= short_run) return insertion_sort(items, key_of);
    const unsigned ignored = sort_by_leading_bits(items, spare, key_of, low, high);
    if (ignored == 0) return;
    for (std::size_t k = 1; k < items.size; ++k) {
        if (HANTEI_DETAIL_LIKELY(key_of(items[k - 1]) <= key_of(items[k]))) continue;
        const std::uint64_t leading = (key_of(items[k]) - low) >> ignored;
        if (insert_in_order(items.data, k, key_of) < short_run / 2) continue;
        // A long run shares these leading bits: insertion would be quadratic.
        const auto in_run = [&](std::size_t at) { return (key_of(items[at]) - low) >> ignored == leading; };
        std::size_t first = k;
        while (first > 0 && in_run(first - 1)) --first;
        while (k + 1 < items.size && in_run(k + 1)) ++k;
        sort_by_key(Span<Item>{items.data + first, k + 1 - first}, spare, key_of);
    }
}

template <class Item, class KeyOf>
void sort_by_key(Span<Item> items, Item* spare, KeyOf key_of) {
    std::uint64_t low = highest<std::uint64_t>;
    std::uint64_t high = 0;
    for (const Item& item : items) low = smaller(low, key_of(item)), high = larger(high, key_of(item));
    if (low < high) sort_by_key(items, spare, key_of, low, high);
}

}  // namespace hantei::detail
