// A memory resource that keeps accounts, and fails when told to.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <new>

namespace support {

struct MeteredMemory {
    static constexpr std::size_t never = ~std::size_t{0};

    std::size_t requests = 0, bytes = 0, peak = 0;
    std::size_t failing_request = never;  // Counted from 0.
    bool fails_with_null = false;         // Or else with std::bad_alloc.

    // Filled with garbage, so that a read of memory that was never written shows.
    void* allocate(std::size_t size, std::size_t /*alignment*/) {
        if (requests++ == failing_request) return fails_with_null ? nullptr : throw std::bad_alloc();
        bytes += size;
        if (bytes > peak) peak = bytes;
        return std::memset(::operator new(size), 0xa5, size);
    }

    void deallocate(void* pointer, std::size_t size, std::size_t /*alignment*/) {
        bytes -= size;
        ::operator delete(pointer);
    }
};

}  // namespace support
