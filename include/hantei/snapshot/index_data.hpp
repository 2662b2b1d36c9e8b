// An Index's snapshot. It is kept by id, so that one object can be changed in place.
#pragma once

#include <cstddef>
#include <new>

#include "key_map.hpp"
#include "snapshot.hpp"

namespace hantei::detail {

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
inline constexpr KeyBox absent_keys = no_keys, invalid_keys{1, 1, 0, 0};

HANTEI_DETAIL_INLINE bool is_absent(const KeyBox& keys) {
    return keys.x1 > keys.x2 && keys.x1 == absent_keys.x1;
}
HANTEI_DETAIL_INLINE bool is_invalid(const KeyBox& keys) { return keys.x1 > keys.x2 && !is_absent(keys); }

template <class T>
struct IndexData {
    std::size_t size = 0;
    KeyBox* keys = nullptr;    // By the closed rule.
    Aabb<T>* exact = nullptr;  // Only if the keys are not exact.
    Layers* layers = nullptr;
    InvalidCount invalid;
    KeyMap<T> map;

    Lookup* lookup = nullptr;
    const SetSample* sample = nullptr;
    // Functions of index/api.hpp, which a program without an Index should not compile.
    PairSearch look_up_pairs = nullptr;
    std::size_t (*find_few)(const Lookup&, const KeyBox&, Id*) = nullptr;

    HANTEI_DETAIL_INLINE ExactBoxes<T> boxes() const { return {exact, keys}; }

    // The snapshot as a plain set.
    Source<T> source(std::size_t handle_bytes) const {
        return {size, layers != nullptr, handle_bytes, this, &read, this};
    }

    // See `Source::Read`. It always writes the ids.
    static std::size_t read(const void* erased, std::size_t first, std::size_t count, Aabb<T>* boxes, Id* ids,
                            Layers* layers) {
        const IndexData& data = *static_cast<const IndexData*>(erased);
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
