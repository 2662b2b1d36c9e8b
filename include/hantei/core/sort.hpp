// The general sort, for any items with an unsigned key. It takes nearly linear time: a radix sort by the
// leading bits of the keys leaves few items out of order, and one pass of an insertion sort puts those right.
//
// The pairs of a check are sorted by broadphase/sort.hpp instead, which uses vectors and threads.
#pragma once

#include <algorithm>
#include <cstring>

#include "bits.hpp"
#include "memory.hpp"

namespace hantei::detail {

// Moves the item at `k` into the sorted items before it, and returns by how many places it moved.
template <class Item, class KeyOf>
HANTEI_DETAIL_INLINE std::size_t insert_in_order(Item* items, std::size_t k, KeyOf key_of) {
    const Item item = items[k];
    std::size_t place = k;
    for (; place > 0 && key_of(item) < key_of(items[place - 1]); --place) items[place] = items[place - 1];
    items[place] = item;
    return k - place;
}

// The key of an item that is a number.
struct OwnValue {
    template <class Item>
    HANTEI_DETAIL_INLINE Item operator()(Item item) const {
        return item;
    }
};

// A stable sort for a few items. Their keys may be of any type that `<` orders.
template <class Item, class KeyOf = OwnValue>
void insertion_sort(Span<Item> items, KeyOf key_of = {}) {
    for (std::size_t k = 1; k < items.size; ++k) insert_in_order(items.data, k, key_of);
}

// Beyond this, the counts of a digit's values would take too much of the stack and of the cache.
inline constexpr unsigned most_digit_bits = 10;

// Sorts the items by their buckets, which have two digits of `bits` each: a counting sort by the low digit,
// and then one by the high digit.
template <class Item, class BucketOf>
HANTEI_DETAIL_NOINLINE void radix_sort(Span<Item> items, Item* spare, unsigned bits, BucketOf bucket_of) {
    const std::size_t values = std::size_t{1} << bits;
    std::uint32_t counts[2U << most_digit_bits];
    std::memset(counts, 0, 2 * values * sizeof *counts);
    std::uint32_t *const low = counts, *const high = counts + values;
    HANTEI_DETAIL_UNROLL
    for (const Item& item : items) {
        const std::size_t bucket = bucket_of(item);
        HANTEI_DETAIL_ASSERT(bucket >> bits < values);
        ++low[bucket & (values - 1)];
        ++high[bucket >> bits];
    }
    for (std::uint32_t value = 0, low_start = 0, high_start = 0; value < values; ++value) {
        low_start += std::exchange(low[value], low_start);
        high_start += std::exchange(high[value], high_start);
    }
    HANTEI_DETAIL_UNROLL
    for (const Item item : items) spare[low[bucket_of(item) & (values - 1)]++] = item;
    HANTEI_DETAIL_UNROLL
    for (const Item item : Span<Item>{spare, items.size}) items[high[bucket_of(item) >> bits]++] = item;
}

// A stable sort by an unsigned key. `spare` has room for all the items, and is overwritten.
template <class Item, class KeyOf = OwnValue>
void sort_by_key(Span<Item> items, Item* spare, KeyOf key_of = {}) {
    // Up to this many items, an insertion sort alone is faster.
    constexpr std::size_t most_inserted = 24;
    if (items.size <= most_inserted) return insertion_sort(items, key_of);
    HANTEI_DETAIL_ASSERT(items.size <= highest<std::uint32_t> && spare != items.data);

    std::uint64_t least = highest<std::uint64_t>, most = 0;
    for (const Item& item : items) {
        least = smaller<std::uint64_t>(least, key_of(item));
        most = larger<std::uint64_t>(most, key_of(item));
    }
    // The keys' range is divided into equal buckets, about 2^this for each item, so that few items share one.
    constexpr unsigned surplus_bits = 4;
    const unsigned bits = smaller((bit_width(items.size) + surplus_bits) / 2, most_digit_bits);
    const unsigned shift = bit_width((most - least) >> 2 * bits);
    const auto bucket_of = [=](const Item& item) HANTEI_DETAIL_INLINE_LAMBDA {
        return static_cast<std::size_t>((key_of(item) - least) >> shift);
    };
    radix_sort(items, spare, bits, bucket_of);
    if (shift == 0) return;

    for (std::size_t k = 1; k < items.size; ++k) {
        if (HANTEI_DETAIL_LIKELY(key_of(items[k - 1]) <= key_of(items[k]))) continue;
        if (insert_in_order(items.data, k, key_of) < most_inserted / 2) continue;
        // Many items share this bucket, so insertion would take quadratic time. They are sorted by
        // themselves.
        const std::size_t bucket = bucket_of(items[k]);
        std::size_t first = k;
        while (first > 0 && bucket_of(items[first - 1]) == bucket) --first;
        while (k + 1 < items.size && bucket_of(items[k + 1]) == bucket) ++k;
        HANTEI_DETAIL_ASSERT(k + 1 - first < items.size);
        sort_by_key(Span<Item>{items.data + first, k + 1 - first}, spare, key_of);
    }
}

// A stable sort for items that have no key. `spare` is as above. `std::stable_sort` would allocate.
template <class Item, class Precedes>
void merge_sort(Span<Item> items, Item* spare, const Precedes& precedes) {
    if (items.size < 2) return;
    Span<Item> left{items.data, items.size / 2}, right{left.end(), items.size - left.size};
    merge_sort(left, spare, precedes);
    merge_sort(right, spare, precedes);
    std::memcpy(spare, left.data, left.size * sizeof(Item));
    for (std::size_t l = 0, r = 0; l < left.size;) {
        Item& next = items[l + r];
        next = r < right.size && precedes(right[r], spare[l]) ? right[r++] : spare[l++];
    }
}

// How many of the sorted items precede `value`.
template <class Item>
std::size_t count_below(Span<const Item> items, const Item& value) {
    const auto precedes = [](const Item& p, const Item& q) { return less(p, q); };
    const Item* const first_other = std::lower_bound(items.begin(), items.end(), value, precedes);
    return static_cast<std::size_t>(first_other - items.begin());
}

}  // namespace hantei::detail
