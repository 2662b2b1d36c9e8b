// Where hantei's memory comes from.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include "meta.hpp"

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

}  // namespace hantei
