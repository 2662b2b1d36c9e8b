// A bounding volume hierarchy (BVH) of 16-wide nodes.
#pragma once

#include <cstddef>

#include "../broadphase/keys.hpp"
#include "../core/arena.hpp"

namespace hantei::detail {

struct BvhNode {
    static constexpr std::size_t width = 16;

    Key x1[width], y1[width], x2[width], y2[width];

    HANTEI_DETAIL_INLINE void set(std::size_t lane, const KeyBox& box) {
        x1[lane] = box.x1;
        y1[lane] = box.y1;
        x2[lane] = box.x2;
        y2[lane] = box.y2;
    }
};

// It is packed, so it needs no links: child k of node n is entry 16 n + k of the level below. The nodes of
// level 0 are the leaves, whose entries are the boxes themselves. The root is node 0 of the highest level. It
// refers to memory that its owner keeps.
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

    static Bytes id_bytes(std::size_t count) { return bytes_for<Id>(count + width); }
    static Bytes node_bytes(std::size_t count) {
        return bytes_for<BvhNode>(count / (width - 1) + max_height);
    }

    // A leaf's ids lie apart from its boxes, and can be on their way while those are tested.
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
};

}  // namespace hantei::detail
