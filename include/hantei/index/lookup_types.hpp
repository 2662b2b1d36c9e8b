// What the functions of api.hpp take and give: an Index's boxes, its bounding volume hierarchy (BVH), and the
// memory that it needs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../broadphase/keys.hpp"
#include "../core/bits.hpp"
#include "../core/memory.hpp"
#include "../core/meta.hpp"

namespace hantei::detail {

// A node of a BVH, with the boxes of its 16 children.
struct BvhNode {
    static constexpr std::size_t width = 16;

    Key x1[width], y1[width], x2[width], y2[width];

    HANTEI_DETAIL_INLINE void set(std::size_t lane, const KeyBox& box) {
        HANTEI_DETAIL_ASSERT(lane < width);
        x1[lane] = box.x1;
        y1[lane] = box.y1;
        x2[lane] = box.x2;
        y2[lane] = box.y2;
    }
};

// The hierarchy is packed, so it needs no links: child k of node n is entry 16 n + k of the level below. The
// nodes of level 0 are the leaves, whose entries are the boxes themselves. The root is node 0 of the highest
// level. It refers to memory that its owner keeps.
struct Bvh {
    static constexpr std::size_t width = BvhNode::width;
    static constexpr std::size_t max_height = 8;

    struct Level {
        const BvhNode* nodes = nullptr;
        std::size_t entries = 0;
    };

    Level levels[max_height];
    std::size_t height = 0;   // 0 if it is empty.
    const Id* ids = nullptr;  // For each entry of level 0, and on to the end of the last leaf.

    HANTEI_DETAIL_INLINE static std::size_t nodes_for(std::size_t entries) {
        return (entries + width - 1) / width;
    }

    static Bytes id_bytes(std::size_t count) { return bytes_for<Id>(count + width); }
    static Bytes node_bytes(std::size_t count) {
        return bytes_for<BvhNode>(count / (width - 1) + max_height);
    }

    // A leaf's ids are stored apart from its boxes, so they are prefetched while the boxes are tested.
    HANTEI_DETAIL_INLINE void prefetch_ids(std::size_t leaf) const {
        HANTEI_DETAIL_PREFETCH(ids + leaf * width);
    }
};

// A set's boxes by id.
struct BoxesById {
    const KeyBox* box = nullptr;  // Readable `max_lanes` entries past the end.
    std::size_t size = 0;
    Span<Id> valid;  // The ids of the valid boxes, ascending. All others have `x1 > x2`.
    KeyKind kind = KeyKind::integers;
    bool are_ranks = false;
};

// Is told the ids of some boxes. Returns whether to go on.
using IdVisitor = FunctionRef<bool(Span<const Id>)>;

// Which of an Index's boxes a search looks at.
enum class Among { all, moved };

// What a best-first search walks.
struct Hierarchy {
    const Bvh* bvh;
    const std::uint64_t* moved;  // A bit for each id that is no longer where the BVH has it. Null if none.
    bool is_optimised;
};

// The memory that a Lookup needs, for a set of up to `count` objects.
struct LookupSizes {
    static constexpr std::size_t own_bytes = 2048;              // For the Lookup itself.
    static constexpr std::size_t spare_starts = 3 * max_lanes;  // Around each table of a grid's starts.

    static constexpr std::size_t sort_padding = 256;  // More than a NumberSort puts round its arrays.

    // For the tables of a grid's levels: three slots for every two objects, and a few more.
    static Bytes starts(std::size_t count) {
        return bytes_for<std::uint32_t>(3 * Bytes{count} / 2 + 2 * spare_starts);
    }

    // What it uses from when it is built.
    static Bytes permanent(std::size_t count) {
        return own_bytes + Bvh::id_bytes(count) + Bvh::node_bytes(count) + starts(count);
    }

    // What it uses while it is being built, and again once it is optimised. With more it may add a loose
    // grid.
    static Bytes spare(std::size_t count) {
        return Bvh::id_bytes(count) + larger(Bvh::node_bytes(count), BoxStore::bytes(count));
    }

    // A Lookup takes this many moves before it has to be built again. Fewer would mean building more often,
    // and more would slow the searches (the benchmark `few_move`).
    static std::size_t most_moves(std::size_t count) { return count / 8 + 64; }

    // The nodes for those boxes. They have 16 lanes each, but may be only a fifth full on average.
    static std::size_t moved_nodes(std::size_t count) { return most_moves(count) / 3; }

    static Bytes for_sorting(std::size_t ids) { return 2 * bytes_for<Id>(ids + sort_padding); }

    static Bytes for_moves(std::size_t count) {
        const std::size_t nodes = moved_nodes(count);
        return bytes_for<std::uint64_t>(words_for(count)) + bytes_for<std::uint32_t>(count) +
               bytes_for<BvhNode>(nodes) + bytes_for<Id>(nodes * Bvh::width) +
               3 * bytes_for<std::uint32_t>(nodes);
    }
};

}  // namespace hantei::detail
