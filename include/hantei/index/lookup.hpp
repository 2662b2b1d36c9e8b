// What an Index searches.
//
// A Lookup has a grid (grid.hpp) for small probes, and a bounding volume hierarchy (BVH) for rays, distances
// and large probes. At first the grid's sorted boxes are the BVH's leaves, which is cheap enough for every
// frame: 16 neighbours in a row make a compact leaf, although the nodes above are long. A level that stands
// still is searched faster once it is optimised, with a well-packed BVH and a loose grid, which take some
// thirty times as long to build. So searches add up the time that those would have saved, and the one that
// brings the sum to their cost builds them. No use of an Index then costs more than about twice the better
// choice (the rule of the ski rental problem).
//
// That search writes only to memory that was set aside, and other threads do not wait for it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "../broadphase/api.hpp"
#include "grid.hpp"

namespace hantei::detail {

// A node is 16 entries of a table. Those of level 0 are the leaves, whose entries are the boxes themselves.
// Each other entry encloses one node of the level below, and its id is the first entry of that. The root is
// the one node of the highest level.
struct Bvh {
    static constexpr std::uint32_t width = 16;
    static constexpr std::size_t max_height = 8;

    BoxTable table{};
    std::size_t height = 0;  // 0 if it is empty.
    struct Level {
        std::uint32_t first, last;  // Copies of the last entry fill its node.
    } levels[max_height]{};

    // The most that it takes for this many boxes.
    static std::size_t entries(std::size_t count) {
        return count + count / (width - 1) + std::size_t{width} * (bit_width(count) / 4 + 2);
    }

    // The entries from `first` to before `last`, or as many of them as a node has.
    HANTEI_DETAIL_INLINE static TableNode node(std::uint32_t first, std::uint32_t last) {
        return {first, (1U << smaller(last - first, width)) - 1};
    }

    HANTEI_DETAIL_INLINE std::uint32_t root() const { return levels[height - 1].first; }
};

class Lookup {
public:
    Lookup(Span<const KeyBox> by_id, KeyKind of_keys, const Arena& spare_memory)
        : boxes(by_id), kind(of_keys), spare(spare_memory) {}

    // What it uses from when it is built, for a set of up to `capacity` objects.
    static Bytes own_bytes(std::size_t capacity) {
        return bytes_for<Lookup>(1) + BoxTable::bytes(Bvh::entries(capacity)) + starts_bytes(capacity);
    }

    // What it uses while it is being built, and again once it is optimised. With more it may add a loose
    // grid.
    static Bytes spare_bytes(std::size_t capacity) {
        const std::size_t entries = Bvh::entries(capacity);
        return larger(BoxTable::bytes(entries),
                      bytes_for<Id>(entries + max_lanes) + BoxStore::bytes(capacity));
    }

    // For the grid's levels: three slots for every two objects, and some padding.
    static Bytes starts_bytes(std::size_t capacity) {
        return bytes_for<std::uint32_t>(3 * Bytes{capacity} / 2 + 6 * max_lanes);
    }

    HANTEI_DETAIL_INLINE bool is_optimised() const { return has_packed.load(std::memory_order_acquire); }
    HANTEI_DETAIL_INLINE const Bvh& bvh() const { return is_optimised() ? packed : rough; }

    // Ends its use of the spare memory, until it is optimised again. No search may be running.
    void release_spare() {
        has_packed.store(false, std::memory_order_relaxed);
        is_claimed.store(false, std::memory_order_relaxed);
        charged.store(0, std::memory_order_relaxed);
    }

    Span<const KeyBox> boxes;  // By id. An invalid one has `x1 > x2`.
    KeyKind kind;
    Arena spare;
    Simd simd = best_simd();

    // The rest is set by `build_lookup`.
    double least_banded = 0;  // A probe must be longer than this on both axes for its band to pay.
    KeyBox bounds = no_keys;  // Round the boxes.
    Vec2<double> largest{};   // No box is wider or higher.
    LookupGrid grid;
    Cells for_moves;
    Bvh rough;
    mutable Bvh packed;
    mutable LooseGrid loose;
    mutable std::atomic<bool> has_packed{false};

    // On a cache line of their own, since several threads may write to them.
    alignas(cache_line) mutable std::atomic<std::size_t> charged{0};
    mutable std::atomic<bool> is_claimed{false};
};

// A set's boxes, for `build_lookup`.
struct BoxesById {
    Span<const KeyBox> boxes;
    Span<Id> valid;  // The ids of the valid boxes, with `max_lanes` spare entries. It is overwritten.
    KeyKind kind;
    bool are_ranks;
};

// Up to this many hits of one probe are found and sorted without scratch memory.
inline constexpr std::size_t most_few = 127;

}  // namespace hantei::detail
