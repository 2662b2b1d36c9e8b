// Carves arrays out of memory that someone else owns.
#pragma once

#include <cstddef>
#include <cstdint>

#include "assert.hpp"
#include "config.hpp"

namespace hantei::detail {

inline constexpr std::size_t cache_line = 64;

template <class T>
struct Span {
    T* data = nullptr;
    std::size_t size = 0;

    HANTEI_DETAIL_INLINE T* begin() const { return data; }
    HANTEI_DETAIL_INLINE T* end() const { return data + size; }
    HANTEI_DETAIL_INLINE T& operator[](std::size_t k) const {
        HANTEI_DETAIL_ASSERT(k < size);
        return data[k];
    }
};

// The items for which `is_kept(item)` holds, moved to the front in order, without a branch.
template <class T, class IsKept>
HANTEI_DETAIL_INLINE Span<T> keep_if(Span<T> items, IsKept is_kept) {
    std::size_t kept = 0;
    for (const T item : items) {
        items.data[kept] = item;
        kept += is_kept(item) ? 1 : 0;
    }
    return {items.data, kept};
}

// Counted in 64 bits, so that no product of a set's size overflows on a 32-bit machine.
using Bytes = std::uint64_t;

// What an array takes from an Arena, which starts each one on a cache line.
template <class T>
HANTEI_DETAIL_INLINE constexpr Bytes bytes_for(std::uint64_t count) {
    return (count * sizeof(T) + (cache_line - 1)) / cache_line * cache_line;
}

// Passed by value: what a callee takes from its copy is free again when it returns.
class Arena {
public:
    Arena() = default;
    HANTEI_DETAIL_INLINE Arena(std::byte* aligned, std::size_t bytes)
        : next_(aligned), left_(bytes / cache_line * cache_line) {}

    HANTEI_DETAIL_INLINE std::size_t left() const { return left_; }
    HANTEI_DETAIL_INLINE bool fits(Bytes bytes) const { return bytes <= left_; }

    // The caller has made sure that it fits.
    template <class T>
    HANTEI_DETAIL_INLINE T* take(std::size_t count) {
        HANTEI_DETAIL_ASSERT(fits(bytes_for<T>(count)));
        const auto bytes = static_cast<std::size_t>(bytes_for<T>(count));
        void* const taken = next_;
        // What follows the array may still be unpoisoned from an earlier use.
        HANTEI_DETAIL_POISON(taken, bytes < left_ ? bytes + cache_line : bytes);
        HANTEI_DETAIL_UNPOISON(taken, count * sizeof(T));
        next_ += bytes;
        left_ -= bytes;
        return static_cast<T*>(taken);
    }

    // The array that was taken first from another copy of this arena.
    template <class T>
    HANTEI_DETAIL_INLINE T* peek() const {
        return static_cast<T*>(static_cast<void*>(next_));
    }

    // Takes the next `bytes` as an arena of their own.
    HANTEI_DETAIL_INLINE Arena take_arena(Bytes bytes) {
        const auto size = static_cast<std::size_t>(bytes_for<std::byte>(bytes));
        return {take<std::byte>(size), size};
    }

    // The first `bytes`, or all if there are fewer.
    Arena front(Bytes bytes) const {
        return {next_, bytes < left_ ? static_cast<std::size_t>(bytes) : left_};
    }

    // All but the first `bytes`, which are whole cache lines.
    Arena after(Bytes bytes) const {
        HANTEI_DETAIL_ASSERT(fits(bytes) && bytes % cache_line == 0);
        return {next_ + bytes, left_ - static_cast<std::size_t>(bytes)};
    }

    // One of `parts` equal, separate pieces.
    Arena share(std::size_t part, std::size_t parts) const {
        HANTEI_DETAIL_ASSERT(part < parts);
        const std::size_t each = left_ / parts / cache_line * cache_line;
        return {next_ + part * each, each};
    }

    // Makes AddressSanitizer report any use of what has not been taken.
    HANTEI_DETAIL_INLINE Arena poisoned() const {
        HANTEI_DETAIL_POISON(next_, left_);
        return *this;
    }

private:
    std::byte* next_ = nullptr;
    std::size_t left_ = 0;
};

}  // namespace hantei::detail
