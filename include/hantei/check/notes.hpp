// Noting a set: what a check remembers of each object before the first callback.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#include "../core/hitbox_kind.hpp"
#include "../core/result.hpp"
#include "../engine/problem.hpp"
#include "../engine/sieve.hpp"
#include "../sets/traits.hpp"
#include "key_map.hpp"

namespace hantei::detail {

// Writes `bounds(roster, element)` for up to a group of objects, and returns the flags of those that are
// there. An Index notes `Flagged` objects too. `layers` may be null.
template <bool Flagged, class Roster, class Bounds, class T>
HANTEI_DETAIL_INLINE std::uint64_t read_group(const Roster& roster, const Bounds& bounds, std::size_t first,
                                              std::size_t count, Aabb<T>* boxes,
                                              [[maybe_unused]] Layers* layers) {
    std::uint64_t present = low_bits(count);
    roster.walk(first, count, [&](std::size_t k, auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
        if (HANTEI_DETAIL_LIKELY(!(Flagged ? is_null(element) : roster.is_gone(element)))) {
            ::new (static_cast<void*>(boxes + k)) Aabb<T>(bounds(roster, element));
            if constexpr (Roster::has_layers) {
                if (layers) layers[k] = roster.layers(element);
            }
        } else {
            present ^= std::uint64_t{1} << k;
        }
    });
    return present;
}

struct HitboxBounds {
    template <class Roster, class Element>
    HANTEI_DETAIL_INLINE Aabb<typename Roster::Coordinate> operator()(const Roster& roster,
                                                                      Element& element) const {
        return HitboxKind<typename Roster::Hitbox>::bounds(roster.hitbox(element));
    }
};

template <class T>
struct IndexData;

// A set with its type erased, so that everything after reading is compiled once for each coordinate type.
template <class T>
struct Source {
    std::size_t size = 0;
    bool has_layers = false;
    std::size_t handle_bytes = 0;
    const void* set = nullptr;
    std::uint64_t (*read)(const void* set, std::size_t first, std::size_t count, Aabb<T>*, Layers*) = nullptr;
    const IndexData<T>* index = nullptr;  // If it has been noted already.

    template <class Bounds, bool Flagged = false, class Roster>
    static Source of(const Roster& roster) {
        const auto read = [](const void* erased, std::size_t first, std::size_t count, Aabb<T>* boxes,
                             Layers* layers) {
            const Roster copy = *static_cast<const Roster*>(erased);
            return read_group<Flagged>(copy, Bounds{}, first, count, boxes, layers);
        };
        return {roster.size(), Roster::has_layers, Roster::handle_bytes, &roster, read, nullptr};
    }
};

struct InvalidCount {
    std::size_t count = 0, first = 0;

    HANTEI_DETAIL_INLINE void add(std::uint64_t flags, std::size_t group_start) {
        if (flags != 0 && count == 0) first = group_start + lowest_bit(flags);
        for (; flags != 0; flags &= flags - 1) ++count;
    }

    // Report the first set first.
    HANTEI_DETAIL_INLINE void report(int set, Result& result) const {
        if (count > 0 && result.invalid == 0) result.first_invalid = Result::Place{set, first};
        result.invalid += count;
    }
};

template <class T>
struct Notes {
    BoxStore store;            // The objects that can hit.
    Aabb<T>* exact = nullptr;  // By id, where the keys alone cannot decide.
    Layers* layers = nullptr;  // By id.
    std::size_t size = 0;
    InvalidCount invalid;

    static Bytes bytes(const Source<T>& source, bool keeps_exact) {
        return BoxStore::bytes(source.size + max_lanes) +
               (keeps_exact ? bytes_for<Aabb<T>>(source.size) : 0) +
               (source.has_layers ? bytes_for<Layers>(source.size) : 0);
    }

    ProblemSide side() const { return {store, size, {layers}, nullptr}; }

    // Leaves out the objects that `sieve` drops.
    HANTEI_DETAIL_NOINLINE void note(const Source<T>& source, const Kernels& kernels, KeyMap<T>& map,
                                     Edges edges, bool keeps_exact, Sieve& sieve, Arena& arena) {
        size = source.size;
        store = BoxStore::take(arena, size + max_lanes);
        if (keeps_exact) exact = arena.take<Aabb<T>>(size);
        if (source.has_layers) layers = arena.take<Layers>(size);
        const Encoding encoding = map.encoding(edges);
        BoxGroup<T> group;
        alignas(cache_line) KeyBox spare[group_size];
        for (std::size_t first = 0; first < size; first += group_size) {
            const std::size_t count = smaller(group_size, size - first);
            // Behind a sieve, it is cheaper to copy the few exact boxes that are kept than to store them all.
            const bool is_in_place = keeps_exact && sieve.keeps_all() && count == group_size;
            Aabb<T>* const boxes = is_in_place ? exact + first : group.box;
            const std::uint64_t present =
                source.read(source.set, first, count, boxes, layers ? layers + first : nullptr);
            const std::size_t before = store.count;
            invalid.add(kernels.encode(map.to_raw(kernels, boxes, count, present, spare),
                                       static_cast<Id>(first), encoding, sieve.filter(), store),
                        first);
            sieve.adapt(store, first + count);
            if (!keeps_exact || is_in_place) continue;
            for (const Id id : Span<Id>{store.id + before, store.count - before}) {
                ::new (static_cast<void*>(exact + id)) Aabb<T>(group.box[id - first]);
            }
        }
    }
};

// What a check needs of an Index, whatever its set.
template <class T>
struct IndexData {
    Notes<T> notes;  // By the closed rule.
    KeyMap<T> map;
    const Lookup* lookup = nullptr;
    decltype(Problem::probe_lookup) probe_lookup = nullptr;
};

}  // namespace hantei::detail
