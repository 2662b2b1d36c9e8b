// Where memory comes from and how it is divided. A `Memory` allocates, a `Block` owns one allocation, an
// `Arena` cuts arrays out of a block, and a `Span` refers to one array.
#pragma once

#include <atomic>
#include <cstring>
#include <new>

#include "number.hpp"
#include "result.hpp"

namespace hantei {

namespace detail {

template <class Resource>
using AllocatesBytes = decltype(std::declval<Resource&>().deallocate(
    std::declval<Resource&>().allocate(std::size_t{}, std::size_t{}), std::size_t{}, std::size_t{}));

}  // namespace detail

/// A source of memory: `operator new` by default, or a resource of yours.
class Memory {
public:
    Memory() = default;

    /// Uses `resource`, which must outlive all that holds this `Memory`: a `std::pmr::memory_resource`, or
    /// any object with `void* allocate(bytes, alignment)` and `deallocate(pointer, bytes, alignment)`. It is
    /// called only by the thread that calls hantei. To fail, it throws or returns null (`Error`).
    template <class Resource, detail::Require<detail::compiles<detail::AllocatesBytes, Resource>> = 0>
    Memory(Resource* resource) : resource_(resource), serve_(&serve<Resource>) {}

    /// Memory for `bytes`, aligned as `operator new` aligns it.
    void* allocate(std::size_t bytes) const {
        return resource_ ? serve_(resource_, nullptr, bytes) : ::operator new(bytes);
    }

    /// Gives back what `allocate(bytes)` returned.
    void deallocate(void* pointer, std::size_t bytes) const noexcept {
        if (resource_) {
            serve_(resource_, pointer, bytes);
        } else {
            ::operator delete(pointer);
        }
    }

private:
    template <class Resource>
    static void* serve(void* erased, void* to_free, std::size_t bytes) {
        Resource& resource = *static_cast<Resource*>(erased);
        if (!to_free) return resource.allocate(bytes, alignof(std::max_align_t));
        resource.deallocate(to_free, bytes, alignof(std::max_align_t));
        return nullptr;
    }

    void* resource_ = nullptr;
    void* (*serve_)(void*, void*, std::size_t) = nullptr;
};

namespace detail {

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

// A bump allocator over memory that something else owns. If it is passed by value, what the callee takes from
// its copy is free again when the callee returns.
class Arena {
public:
    Arena() = default;
    HANTEI_DETAIL_INLINE Arena(std::byte* aligned, std::size_t bytes)
        : next_(aligned), left_(bytes / cache_line * cache_line) {
        HANTEI_DETAIL_ASSERT(reinterpret_cast<std::uintptr_t>(aligned) % cache_line == 0);
    }

    HANTEI_DETAIL_INLINE std::size_t left() const { return left_; }
    HANTEI_DETAIL_INLINE bool fits(Bytes bytes) const { return bytes <= left_; }

    // An uninitialised array. The caller must have made sure that it fits.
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

    // The same, filled with zeros.
    template <class T>
    HANTEI_DETAIL_INLINE T* take_zeroed(std::size_t count) {
        return static_cast<T*>(std::memset(take<T>(count), 0, count * sizeof(T)));
    }

    // Where the next array would start. This finds the first array that was taken from a copy of this arena.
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
    HANTEI_DETAIL_INLINE Arena front(Bytes bytes) const {
        return {next_, bytes < left_ ? static_cast<std::size_t>(bytes) : left_};
    }

    // All but the first `bytes`, which are whole cache lines.
    Arena after(Bytes bytes) const {
        HANTEI_DETAIL_ASSERT(fits(bytes) && bytes % cache_line == 0);
        return {next_ + bytes, left_ - static_cast<std::size_t>(bytes)};
    }

    // One of `parts` equal parts that do not overlap.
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

// Owns one allocation, whose usable part starts on a cache line.
class Block {
public:
    Block() = default;

    HANTEI_DETAIL_NOINLINE Block(const Memory& memory, Bytes bytes) : memory_(memory) {
        if (bytes <= highest<std::size_t> / 2) {
            size_ = static_cast<std::size_t>(bytes);
            raw_ = memory.allocate(size_ + cache_line);
        }
        if (!raw_) fail("hantei: out of memory; give it a larger memory resource, or smaller sets");
    }

    Block(Block&& other) noexcept
        : memory_(other.memory_),
          raw_(std::exchange(other.raw_, nullptr)),
          size_(std::exchange(other.size_, 0)) {}
    Block& operator=(Block other) noexcept {
        std::swap(memory_, other.memory_);
        std::swap(raw_, other.raw_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~Block() {
        if (!raw_) return;
        HANTEI_DETAIL_UNPOISON(raw_, size_ + cache_line);
        memory_.deallocate(raw_, size_ + cache_line);
    }

    std::size_t size() const { return size_; }
    const Memory& memory() const { return memory_; }

    Arena arena() const {
        const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(raw_) % cache_line;
        return {static_cast<std::byte*>(raw_) + (cache_line - misalignment) % cache_line, size_};
    }

private:
    Memory memory_;
    void* raw_ = nullptr;
    std::size_t size_ = 0;
};

// Room in a block that is used again and again. If the block is too small, a new one is allocated, but
// replaces it only at `commit`. So a change that fails half way leaves the old block and its contents as they
// were.
class Reservation {
public:
    // Reuses `held` if that has `bytes`, and otherwise allocates `new_bytes`.
    Reservation(Block& held, const Memory& memory, Bytes bytes, Bytes new_bytes)
        : held_(held),
          is_new_(held.size() < bytes),
          new_(is_new_ ? Block(memory, bytes_for<std::byte>(new_bytes)) : Block()) {}

    bool is_new() const { return is_new_; }
    Arena arena() const { return (is_new_ ? new_ : held_).arena(); }

    void commit() {
        if (is_new_) held_ = std::move(new_);
    }

private:
    Block& held_;
    bool is_new_;
    Block new_;
};

// The base of a `Header` that lives at the start of the block which it owns.
template <class Header>
struct BlockHeader {
    Block block;

    static Header* make(const Memory& memory, Bytes bytes) {
        Block made(memory, bytes_for<Header>(1) + bytes);
        void* const place = made.arena().take<Header>(1);
        return ::new (place) Header{{std::move(made)}};
    }

    Arena arena() const { return block.arena().after(bytes_for<Header>(1)); }
    HANTEI_DETAIL_NOINLINE void destroy() { const Block last_owner(std::move(block)); }
};

// Memory that never changes once it is filled, and that all copies of a shape share. Copies may be made and
// destroyed on any threads. The last one frees the block.
class Shared {
public:
    Shared() = default;
    Shared(const Memory& memory, Bytes bytes) : header_(Header::make(memory, bytes)) {}
    Shared(const Shared& other) noexcept : header_(other.header_) {
        if (header_) header_->owners.fetch_add(1, std::memory_order_relaxed);
    }
    // There is no move, so a shape that has been moved from is still that shape.
    Shared& operator=(Shared other) noexcept {
        std::swap(header_, other.header_);
        return *this;
    }
    ~Shared() {
        if (header_ && header_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) header_->destroy();
    }

    Arena arena() const {
        HANTEI_DETAIL_ASSERT(header_);
        return header_->arena();
    }
    const Memory& memory() const { return header_->block.memory(); }

private:
    struct Header : BlockHeader<Header> {
        std::atomic<std::size_t> owners{1};
    };

    Header* header_ = nullptr;
};

}  // namespace detail
}  // namespace hantei
