// Carves arrays out of memory that someone else owns.
#pragma once

#include <cstddef>
#include <cstdint>

#include "config.hpp"

namespace hantei::detail {

inline constexpr std::size_t cache_line = 64;

// Harmless if that is past the end of the array.
HANTEI_DETAIL_INLINE void prefetch_ahead(const void* address, std::size_t bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the array
    HANTEI_DETAIL_PREFETCH(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(address) + bytes));
}

template <class T>
struct Span {
    T* data = nullptr;
    std::size_t size = 0;

    HANTEI_DETAIL_INLINE T* begin() const { return data; }
    HANTEI_DETAIL_INLINE T* end() const { return data + size; }
    HANTEI_DETAIL_INLINE T& operator[](std::size_t k) const { return data[k]; }
};

// Counted in 64 bits, so that no product of a set's size overflows on a 32-bit machine.
using Bytes = std::uint64_t;

// What an array takes from an Arena, which starts each one on a cache line.
template <class T>
constexpr Bytes bytes_for(std::uint64_t count) {
    return (count * sizeof(T) + (cache_line - 1)) / cache_line * cache_line;
}

// Passed by value: what a callee takes from its copy is free again when it returns.
class Arena {
public:
    Arena() = default;
    Arena(std::byte* aligned, std::size_t bytes) : next_(aligned), left_(bytes / cache_line * cache_line) {}

    std::size_t left() const { return left_; }
    bool fits(Bytes bytes) const { return bytes <= left_; }

    // The caller has made sure that it fits.
    template <class T>
    T* take(std::size_t count) {
        const auto bytes = static_cast<std::size_t>(bytes_for<T>(count));
        void* taken = next_;
        next_ += bytes;
        left_ -= bytes;
        return static_cast<T*>(taken);
    }

    // One of `parts` equal, separate pieces.
    Arena share(std::size_t part, std::size_t parts) const {
        const std::size_t each = left_ / parts / cache_line * cache_line;
        return {next_ + part * each, each};
    }

private:
    std::byte* next_ = nullptr;
    std::size_t left_ = 0;
};

}  // namespace hantei::detail
