// A bounding volume hierarchy (BVH) of 16-wide nodes, over boxes that do not move.
#pragma once

#include <cstddef>

#include "../broadphase/keys.hpp"
#include "../core/arena.hpp"

namespace hantei::detail {

struct BvhNode {
    static constexpr std::size_t width = 16;

    Key x1[width], y1[width], x2[width], y2[width];
};

// A box on its way into a BVH.
struct BvhEntry {
    KeyBox box;
    Id id;
};

// It is packed, so it needs no links: child k of node n is entry 16 n + k of the level below. The entries of
// level 0 are the boxes themselves, and the root is node 0 of the highest level. It refers to memory that its
// owner keeps.
struct Bvh {
    static constexpr std::size_t width = BvhNode::width;
    static constexpr std::size_t max_height = 8;

    struct Level {
        const BvhNode* nodes = nullptr;
        std::size_t entries = 0;
    };

    Level levels[max_height];
    std::size_t height = 0;   // 0 if it is empty.
    const Id* ids = nullptr;  // For each entry of level 0.

    static Bytes bytes(std::size_t count) {
        return bytes_for<Id>(count) + bytes_for<BvhNode>(count / (width - 1) + max_height);
    }
    static Bytes building_bytes(std::size_t count) { return bytes_for<BvhEntry>(count); }

    // A leaf's ids lie apart from its boxes, and can be on their way while those are tested.
    HANTEI_DETAIL_INLINE void prefetch_ids(std::size_t leaf) const {
        HANTEI_DETAIL_PREFETCH(ids + leaf * width);
    }
};

}  // namespace hantei::detail
