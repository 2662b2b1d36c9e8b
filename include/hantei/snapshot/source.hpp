// Reads a set's boxes. This is the last code on the way to the broad phase that knows the set's type.
#pragma once

#include <cstddef>
#include <new>

#include "../broadphase/keys.hpp"
#include "../core/hitbox_kind.hpp"
#include "../core/layers.hpp"
#include "../sets/traits.hpp"

namespace hantei::detail {

struct HitboxBounds {
    template <class Accessor, class Element>
    HANTEI_DETAIL_INLINE Aabb<typename Accessor::Coordinate> operator()(const Accessor& accessor, Element& element) const {
        return HitboxKind<typename Accessor::Hitbox>::bounds(accessor.hitbox(element));
    }
};

template <class T>
struct IndexData;

// A set with its type erased, so that all that follows is compiled once for each coordinate type.
template <class T>
struct Source {
    // Writes the boxes of those of `count` objects from `first` on that are there, without gaps, and returns how many
    // those are. Only if some are missing need it write their `ids`. `layers` is by id, and null for a set without.
    using Read = std::size_t (*)(const void* set, std::size_t first, std::size_t count, Aabb<T>* boxes, Id* ids, Layers* layers);

    std::size_t size = 0;
    bool has_layers = false;
    std::size_t handle_bytes = 0;
    const void* set = nullptr;
    Read read = nullptr;
    const IndexData<T>* index = nullptr;  // If it is an Index, which has its snapshot already.

    // `Bounds` gives an object's box. An Index `TakesDeleted` objects too, since they may be revived.
    template <class Bounds, bool TakesDeleted = false, class Accessor>
    HANTEI_DETAIL_INLINE static Source of(const Accessor& accessor) {
        return {accessor.size(), Accessor::has_layers, Accessor::handle_bytes, &accessor, &read_set<Bounds, TakesDeleted, Accessor>, nullptr};
    }

private:
    template <class Bounds, bool TakesDeleted, class Accessor>
    static std::size_t read_set(const void* erased, std::size_t first, std::size_t count, Aabb<T>* boxes, Id* ids, [[maybe_unused]] Layers* layers) {
        const Accessor accessor = *static_cast<const Accessor*>(erased);
        const auto is_there = [&](auto& element) HANTEI_DETAIL_INLINE_LAMBDA { return !(TakesDeleted ? is_null(element) : accessor.is_gone(element)); };
        const auto read = [&](std::size_t place, [[maybe_unused]] std::size_t id, auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
            ::new (static_cast<void*>(boxes + place)) Aabb<T>(Bounds{}(accessor, element));
            if constexpr (Accessor::has_layers) layers[id] = accessor.layers(element);
        };

        const std::size_t unbroken = accessor.walk(first, count, [&](std::size_t k, auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
            if (HANTEI_DETAIL_UNLIKELY(!is_there(element))) return false;
            read(k, first + k, element);
            return true;
        });
        if (HANTEI_DETAIL_LIKELY(unbroken == count)) return count;

        // Where some are deleted a branch on the flag would be mispredicted, so the others are listed without one.
        std::size_t listed = 0;
        for (; listed < unbroken; ++listed) ids[listed] = static_cast<Id>(first + listed);
        accessor.walk(first + unbroken, count - unbroken, [&](std::size_t k, auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
            ids[listed] = static_cast<Id>(first + unbroken + k);
            listed += is_there(element) ? 1 : 0;
            return true;
        });
        for (std::size_t place = unbroken; place < listed; ++place) {
            auto&& element = accessor[ids[place]];
            read(place, ids[place], element);
        }
        return listed;
    }
};

}  // namespace hantei::detail
