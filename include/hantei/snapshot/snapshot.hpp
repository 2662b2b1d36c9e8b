// What a check remembers of each object before the first callback.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include "../broadphase/api.hpp"
#include "../core/result.hpp"
#include "key_map.hpp"
#include "source.hpp"

namespace hantei::detail {

// The first set is to be reported first.
HANTEI_DETAIL_INLINE void report_invalid(const InvalidCount& invalid, int set, Result& result) {
    if (HANTEI_DETAIL_LIKELY(invalid.count == 0)) return;
    if (result.invalid == 0) result.first_invalid = Result::Place{set, invalid.first};
    result.invalid += invalid.count;
}

template <class T>
struct Snapshot {
    BoxStore store;            // The objects that can hit.
    Aabb<T>* exact = nullptr;  // By id, where the keys alone cannot decide.
    Layers* layers = nullptr;  // By id.
    std::size_t size = 0;      // Of the whole set.
    InvalidCount invalid;

    HANTEI_DETAIL_INLINE static Bytes bytes(std::size_t capacity, bool has_layers, bool keeps_exact) {
        return BoxStore::bytes(capacity) + (keeps_exact ? bytes_for<Aabb<T>>(capacity + max_lanes) : 0) +
               (has_layers ? bytes_for<Layers>(capacity) : 0);
    }

    HANTEI_DETAIL_INLINE void reserve(std::size_t capacity, bool has_layers, bool keeps_exact, Arena& arena) {
        store = BoxStore::take(arena, capacity);
        if (keeps_exact) exact = arena.take<Aabb<T>>(capacity + max_lanes);
        if (has_layers) layers = arena.take<Layers>(capacity);
    }

    HANTEI_DETAIL_INLINE Boxes boxes() const {
        return {store.box, store.id, store.count, store.count == size};
    }

    // Unless `few` is null, it may cull the objects that touch none of those, with `arena` as room for a map.
    HANTEI_DETAIL_INLINE void take(const Source<T>& source, const Kernels& kernels, KeyMap<T>& map,
                                   Edges edges, const Snapshot* few = nullptr, const Arena& arena = {}) {
        size = source.size;
        const Reading reading{source, kernels, map, map.encoding(edges)};
        if (size > RawBoxes::most) {
            read_batches(reading, few, arena);
        } else if (size > 0) {
            read_batch(reading, 0, size, nullptr);
        }
    }

private:
    struct Reading {
        const Source<T>& source;
        const Kernels& kernels;
        KeyMap<T>& map;
        Encoding encoding;
    };

    // The cull is planned once this many boxes have shown how large they are.
    static constexpr std::size_t first_batch = 64;

    HANTEI_DETAIL_NOINLINE void read_batches(const Reading& reading, const Snapshot* few,
                                             const Arena& arena) {
        Cull cull;
        std::size_t culls_from = size;
        for (std::size_t first = 0, count = first_batch; first < size;
             first += count, count = RawBoxes::most) {
            const bool culls = first >= culls_from;
            const std::size_t before = store.count;
            read_batch(reading, first, smaller(count, size - first), culls ? &cull : nullptr);
            // Culling does not pay while it keeps most. It is tried again later, since a set may be in the
            // order of its positions.
            if (culls && store.count - before > tuning::most_kept_of_batch)
                culls_from = first + tuning::cull_pause_batches * count;
            if (few && store.count > 0) {
                if (plan_cull(reading.kernels, few->store, store, size, reading.encoding, arena, cull))
                    culls_from = 0;
                few = nullptr;
            }
        }
    }

    HANTEI_DETAIL_INLINE void read_batch(const Reading& reading, std::size_t first, std::size_t count,
                                         const Cull* cull) {
        // The boxes are read straight to where they will stay, if they can be.
        KeyBox* const keys = store.box + store.count;
        Id* const ids = store.id + store.count;
        Unconstructed narrow;
        Aabb<T>* const boxes = exact       ? exact + first
                               : is_raw<T> ? reinterpret_cast<Aabb<T>*>(keys)
                                           : narrow.boxes;
        const std::size_t present = reading.source.read(reading.source.set, first, count, boxes, ids, layers);
        RawBoxes raw{reading.map.to_raw(boxes, present, keys), nullptr, static_cast<Id>(first), present, {}};
        if (cull) raw.upcoming = reading.source.storage_from(first + count);
        if (present < count) {
            raw.id = ids;
            if (exact) spread_exact(boxes, raw, keys);
        }
        encode_boxes(reading.kernels, raw, reading.encoding, cull, store, invalid);
    }

    // Moves exact boxes that were read without gaps to their ids.
    HANTEI_DETAIL_NOINLINE void spread_exact(const Aabb<T>* boxes, RawBoxes& raw, KeyBox* keys) {
        if (raw.box != keys) raw.box = std::memcpy(keys, raw.box, raw.count * sizeof(KeyBox));
        for (std::size_t k = raw.count; k-- > 0;) {
            const Aabb<T> box = boxes[k];
            ::new (static_cast<void*>(exact + raw.id[k])) Aabb<T>(box);
        }
    }

    // Room for a batch of the boxes that are neither kept as they are nor raw.
    union Unconstructed {
        // NOLINTNEXTLINE(modernize-use-equals-default): that would be deleted for some T
        HANTEI_DETAIL_INLINE Unconstructed() {}
        Aabb<T> boxes[has_exact_keys<T> && !is_raw<T> ? RawBoxes::most : 1];
    };
};

}  // namespace hantei::detail
