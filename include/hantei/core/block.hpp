// One owned allocation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "arena.hpp"
#include "error.hpp"
#include "memory.hpp"
#include "number.hpp"

namespace hantei::detail {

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

    Block(Block&& other) noexcept { swap(other); }
    Block& operator=(Block&& other) noexcept {
        Block(std::move(other)).swap(*this);
        return *this;
    }
    ~Block() {
        if (!raw_) return;
        HANTEI_DETAIL_UNPOISON(raw_, size_ + cache_line);
        memory_.deallocate(raw_, size_ + cache_line);
    }

    std::size_t size() const { return size_; }

    Arena arena() const {
        const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(raw_) % cache_line;
        return {static_cast<std::byte*>(raw_) + (cache_line - misalignment) % cache_line, size_};
    }

private:
    void swap(Block& other) noexcept {
        std::swap(memory_, other.memory_);
        std::swap(raw_, other.raw_);
        std::swap(size_, other.size_);
    }

    Memory memory_;
    void* raw_ = nullptr;
    std::size_t size_ = 0;
};

// Room in a block that is reused. If that is too small, a new one takes its place, but only at `commit`. So a
// change that fails half way leaves all as it was.
class Reservation {
public:
    // A new block gets `new_bytes`.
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

}  // namespace hantei::detail
