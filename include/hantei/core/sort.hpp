// Sorting in near-linear time: two radix passes over each item's rough place leave few items out of order,
// and an insertion pass mends those.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "arena.hpp"
#include "bits.hpp"
#include "number.hpp"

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

// For up to a few thousand numbers. It compiles in a fraction of the time that std::sort does. The gaps are
// Ciura's.
inline void shell_sort(Span<std::int64_t> numbers) {
    static constexpr std::size_t gaps[] = {301, 132, 57, 23, 10, 4, 1};
    for (const std::size_t gap : gaps) {
        for (std::size_t k = gap; k < numbers.size; ++k) {
            const std::int64_t number = numbers[k];
            std::size_t place = k;
            for (; place >= gap && number < numbers[place - gap]; place -= gap)
                numbers[place] = numbers[place - gap];
            numbers[place] = number;
        }
    }
}

// An order offers `key(item)`, and `spread(items, places)`: a monotone function from those items to [0,
// places) that tells the least from the greatest.
inline constexpr unsigned minor_bits = 8;
inline constexpr std::uint32_t max_major_places = 4096;

inline std::uint32_t places_for(std::size_t count) {
    return static_cast<std::uint32_t>(smaller<std::size_t>(count / 16 + 4, max_major_places)) << minor_bits;
}

template <class Item, class Spread>
HANTEI_DETAIL_NOINLINE void sort_by_place(Span<Item> items, Item* spare, Spread place_of) {
    constexpr std::uint32_t minor_places = 1U << minor_bits;
    const std::uint32_t major_places = places_for(items.size) >> minor_bits;
    std::uint32_t counts[minor_places + max_major_places];
    std::memset(counts, 0, sizeof(std::uint32_t) * (minor_places + major_places));
    std::uint32_t* const minor = counts;
    std::uint32_t* const major = counts + minor_places;
    HANTEI_DETAIL_UNROLL
    for (const Item& item : items) {
        const std::size_t place = place_of(item);
        ++minor[place % minor_places], ++major[place / minor_places];
    }
    for (const Span<std::uint32_t> digit :
         {Span<std::uint32_t>{minor, minor_places}, {major, major_places}}) {
        std::uint32_t sum = 0;
        HANTEI_DETAIL_UNROLL
        for (std::uint32_t& count : digit) sum += std::exchange(count, sum);
    }
    HANTEI_DETAIL_UNROLL
    for (const Item item : items) spare[minor[place_of(item) % minor_places]++] = item;
    HANTEI_DETAIL_UNROLL
    for (const Item item : Span<Item>{spare, items.size})
        items[major[place_of(item) / minor_places]++] = item;
}

template <class Item, class Order, class Spread>
void sort_spread(Span<Item> items, Item* spare, Order order, Spread place_of);

// Finishes the sort of items that are in order of place.
template <class Item, class Order, class Spread>
void sort_within_places(Span<Item> items, Item* spare, Order order, Spread place_of) {
    const auto key_of = [order](const Item& item) { return order.key(item); };
    for (std::size_t k = 1; k < items.size; ++k) {
        if (HANTEI_DETAIL_LIKELY(key_of(items[k - 1]) <= key_of(items[k]))) continue;
        if (insert_in_order(items.data, k, key_of) < short_run / 2) continue;
        // A long run shares one place: insertion would be quadratic.
        const std::size_t place = place_of(items[k]);
        std::size_t first = k;
        while (first > 0 && place_of(items[first - 1]) == place) --first;
        while (k + 1 < items.size && place_of(items[k + 1]) == place) ++k;
        const Span<Item> run{items.data + first, k + 1 - first};
        sort_spread(run, spare, order, order.spread(run, places_for(run.size)));
    }
}

// Stable. `spare` has room for all the items, and `place_of` spreads them over `places_for(items.size)`.
template <class Item, class Order, class Spread>
void sort_spread(Span<Item> items, Item* spare, Order order, Spread place_of) {
    if (items.size <= short_run)
        return insertion_sort(items, [order](const Item& item) { return order.key(item); });
    sort_by_place(items, spare, place_of);
    sort_within_places(items, spare, order, place_of);
}

template <class KeyOf>
struct OrderByKey {
    KeyOf key;

    template <class Item>
    auto spread(Span<Item> items, std::uint32_t places) const {
        std::uint64_t low = highest<std::uint64_t>;
        std::uint64_t high = 0;
        for (const Item& item : items)
            low = smaller<std::uint64_t>(low, key(item)), high = larger<std::uint64_t>(high, key(item));
        return [key_of = key, low, shift = bit_width((high - low) / places)](const Item& item) {
            return static_cast<std::size_t>((key_of(item) - low) >> shift);
        };
    }
};

// Stable, by an unsigned key. `spare` has room for all the items, of which there are under 2^32.
template <class Item, class KeyOf>
void sort_by_key(Span<Item> items, Item* spare, KeyOf key_of) {
    const OrderByKey<KeyOf> order{key_of};
    sort_spread(items, spare, order, order.spread(items, places_for(items.size)));
}

}  // namespace hantei::detail
