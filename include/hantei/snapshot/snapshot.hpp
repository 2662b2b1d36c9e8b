// What a check remembers of each object before the first callback, and what an Index remembers between calls.
#pragma once

#include <cstring>
#include <new>

#include "../broadphase/api.hpp"
#include "../core/result.hpp"
#include "key_map.hpp"
#include "source.hpp"

namespace hantei::detail {

// A check's snapshot of one set.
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
        HANTEI_DETAIL_ASSERT(store.box && store.count == 0 && source.size <= max_set_size);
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
                if (plan_cull(reading.kernels, few->store, store, size, reading.encoding.kind, arena, cull))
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
        const Present present = reading.source.read_stretch(first, count, boxes, ids, layers);
        HANTEI_DETAIL_ASSERT(store.count <= first);
        RawBoxes raw{
            reading.map.to_raw(boxes, present.count, keys), present.ids, present.first, present.count, {}};
        if (cull) raw.upcoming = reading.source.storage_from(first + count);
        if (present.ids && exact) spread_exact(boxes, raw, keys);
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

    // Room for a batch of boxes whose type must be converted and which are not kept, such as those of
    // `short`.
    union Unconstructed {
        // NOLINTNEXTLINE(modernize-use-equals-default): that would be deleted for some T
        HANTEI_DETAIL_INLINE Unconstructed() {}
        Aabb<T> boxes[has_exact_keys<T> && !is_raw<T> ? RawBoxes::most : 1];
    };
};

// A snapshot's true boxes, by id: as they were read, or else from keys that are exact.
template <class T>
struct ExactBoxes {
    const Aabb<T>* boxes;
    const KeyBox* keys = nullptr;

    HANTEI_DETAIL_INLINE Aabb<T> operator[](Id id) const {
        if constexpr (has_exact_keys<T>) {
            if (!boxes) return KeyMap<T>::box_of(keys[id]);
        }
        return boxes[id];
    }

    HANTEI_DETAIL_INLINE void prefetch(Id id) const {
        HANTEI_DETAIL_PREFETCH(boxes ? static_cast<const void*>(boxes + id) : keys + id);
    }
};

// The keys of an element that is null, and of one whose hitbox is invalid.
HANTEI_DETAIL_PRIVATE inline constexpr KeyBox absent_keys = no_keys, invalid_keys{1, 1, 0, 0};

HANTEI_DETAIL_INLINE bool is_absent(const KeyBox& keys) {
    return keys.x1 > keys.x2 && keys.x1 == absent_keys.x1;
}
HANTEI_DETAIL_INLINE bool is_invalid(const KeyBox& keys) { return keys.x1 > keys.x2 && !is_absent(keys); }

// An Index's snapshot. It is kept by id, so that one object can be changed in place. It points at no code,
// since a game may unload the library that built it.
template <class T>
struct IndexData {
    std::size_t size = 0;
    KeyBox* keys = nullptr;    // By the closed rule.
    Aabb<T>* exact = nullptr;  // Only if the keys are not exact.
    Layers* layers = nullptr;
    InvalidCount invalid;
    KeyMap<T> map;

    Lookup* lookup = nullptr;

    // Round every valid box, for a search of a wrapped world. It is invalid if there is none.
    std::conditional_t<is_number<T>, Aabb<T>, Absent> extent{};
    Vec2<double> largest{};  // No valid box is wider or higher, in raw coordinates.

    HANTEI_DETAIL_INLINE ExactBoxes<T> boxes() const { return {exact, keys}; }

    // The snapshot as the side of a check that is probed.
    HANTEI_DETAIL_INLINE ProblemSide side() const {
        return {{keys, nullptr, size, true}, size, {layers}, {}, lookup};
    }

    // The snapshot as a plain set.
    Source<T> source(std::size_t handle_bytes, PairSearch look_up_pairs) const {
        return {size, layers != nullptr, handle_bytes, this, &read, this, {}, nullptr, look_up_pairs};
    }

    // See `ReadBoxes`. It always writes the ids.
    static std::size_t read(const void* erased, std::size_t first, std::size_t count, Aabb<T>* boxes, Id* ids,
                            Layers* layers) {
        const IndexData& data = *static_cast<const IndexData*>(erased);
        HANTEI_DETAIL_ASSERT(count == 0 || first + count <= data.size);
        const ExactBoxes<T> from = data.boxes();
        std::size_t present = 0;
        for (auto id = static_cast<Id>(first); id < first + count; ++id) {
            if (HANTEI_DETAIL_UNLIKELY(is_absent(from.keys[id]))) continue;
            put_box(boxes + present, from[id]);
            ids[present++] = id;
            if (layers) layers[id] = data.layers[id];
        }
        return present;
    }
};

}  // namespace hantei::detail
