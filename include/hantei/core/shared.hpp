// Memory that never changes once it is filled, and that all copies of a shape share.
#pragma once

#include <atomic>
#include <cstddef>
#include <new>
#include <utility>

#include "memory.hpp"

namespace hantei::detail {

// Copies may be made and destroyed on any threads. The last one frees the block.
class Shared {
public:
    Shared() = default;

    Shared(const Memory& memory, Bytes bytes) {
        Block block(memory, bytes_for<Header>(1) + bytes);
        void* const place = block.arena().take<Header>(1);
        header_ = ::new (place) Header{{1}, memory, std::move(block)};
    }

    Shared(const Shared& other) noexcept : header_(other.header_) {
        if (header_) header_->owners.fetch_add(1, std::memory_order_relaxed);
    }

    // There is no move, so a shape that has been moved from is still that shape.
    Shared& operator=(Shared other) noexcept {
        std::swap(header_, other.header_);
        return *this;
    }

    ~Shared() {
        if (header_ && header_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
            const Block last_owner(std::move(header_->block));
        }
    }

    Arena arena() const {
        HANTEI_DETAIL_ASSERT(header_);
        return header_->block.arena().after(bytes_for<Header>(1));
    }
    const Memory& memory() const { return header_->memory; }

private:
    struct Header {
        std::atomic<std::size_t> owners;
        Memory memory;
        Block block;
    };

    Header* header_ = nullptr;
};

}  // namespace hantei::detail
