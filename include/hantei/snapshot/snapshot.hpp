// What a check remembers of each object before the first callback.
#pragma once

#include <cstddef>
#include <cstdint>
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

    HANTEI_DETAIL_INLINE static Bytes bytes(const Source<T>& source, bool keeps_exact) {
        return BoxStore::bytes(source.size) + (keeps_exact ? bytes_for<Aabb<T>>(source.size + max_lanes) : 0) +
               (source.has_layers ? bytes_for<Layers>(source.size) : 0);
    }

    HANTEI_DETAIL_INLINE Boxes boxes() const { return {store.box, store.id, store.count, store.count == size}; }

    // If there are any `windows`, it may cull the objects that touch none of them.
    HANTEI_DETAIL_NOINLINE void take(const Source<T>& source, const Kernels& kernels, KeyMap<T>& map, Edges edges, bool keeps_exact,
                                     Span<const KeyBox> windows, Arena& arena) {
        size = source.size;
        store = BoxStore::take(arena, size);
        if (keeps_exact) exact = arena.take<Aabb<T>>(size + max_lanes);
        if (source.has_layers) layers = arena.take<Layers>(size);
        const Encoding encoding = map.encoding(edges);
        for (std::size_t first = 0; first < size; first += batch_size) {
            const std::size_t count = smaller(batch_size, size - first);
            // The boxes are read straight to where they will stay, if they can be.
            KeyBox* const keys = store.box + store.count;
            Id* const ids = store.id + store.count;
            Unconstructed narrow;
            Aabb<T>* const boxes = keeps_exact ? exact + first : is_raw<T> ? reinterpret_cast<Aabb<T>*>(keys) : narrow.boxes;
            const std::size_t present = source.read(source.set, first, count, boxes, ids, layers);
            const RawBoxes raw{map.to_raw(boxes, present, keys), present < count ? ids : nullptr, static_cast<Id>(first), present};
            if (keeps_exact && present < count) {
                // The encoding needs them in a row, and the exact test by id.
                if constexpr (is_raw<T>) std::memcpy(static_cast<void*>(keys), boxes, present * sizeof(KeyBox));
                for (std::size_t k = present; k-- > 0;) ::new (static_cast<void*>(exact + ids[k])) Aabb<T>(Aabb<T>(boxes[k]));
                encode_boxes(kernels, {keys, ids, 0, present}, encoding, windows, store, invalid);
            } else {
                encode_boxes(kernels, raw, encoding, windows, store, invalid);
            }
            // Culling does not pay if it keeps most.
            if (store.count > batch_size + first / 2) windows = {};
        }
    }

private:
    // Objects are read this many at a time, so that their boxes are still in the first cache when they are encoded.
    static constexpr std::size_t batch_size = 256;

    // Room for a batch of the boxes that are neither kept as they are nor raw.
    union Unconstructed {
        HANTEI_DETAIL_INLINE Unconstructed() {}  // NOLINT(modernize-use-equals-default): that would be deleted for some T
        Aabb<T> boxes[has_exact_keys<T> && !is_raw<T> ? batch_size : 1];
    };
};

// What a check needs of an Index, whatever its set.
template <class T>
struct IndexData {
    Snapshot<T> snapshot;  // By the closed rule.
    KeyMap<T> map;
    const Lookup* lookup = nullptr;
    decltype(Problem::probe_lookup) probe_lookup = nullptr;
};

}  // namespace hantei::detail
