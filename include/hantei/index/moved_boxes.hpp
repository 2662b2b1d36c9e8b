// The boxes that have moved since a Lookup was built. Their old places stay in its other structures, whose
// answers are filtered by a bit for each id.
//
// They lie in a small grid, whose slots are lists of BVH leaves. So a move takes constant time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/bits.hpp"
#include "cells.hpp"
#include "lookup_types.hpp"

namespace hantei::detail {

// What a search needs of the MovedBoxes: a list of leaves for each slot, and one more for oversize boxes.
struct ListedBoxes {
    // Node 0 stays empty and ends every list, which spares a branch for the slots that have none.
    static constexpr std::uint32_t no_node = 0;

    CellFinder cells;
    std::uint32_t count = 0;  // Of nodes.
    BvhNode* nodes = nullptr;
    Id* ids = nullptr;                                            // For each entry.
    std::uint32_t *vacant_lanes = nullptr, *next_node = nullptr;  // For each node.
    std::uint32_t* first_node = nullptr;                          // For each slot.
};

class MovedBoxes {
public:
    // With no memory, and no room.
    MovedBoxes() = default;

    // For a Lookup of `size` boxes, and ids below `capacity`. `memory` has `LookupSizes::for_moves` of that.
    MovedBoxes(const Cells& cells, std::size_t size, std::size_t capacity, Arena memory)
        : most_moves_(LookupSizes::most_moves(size)),
          most_nodes_(LookupSizes::moved_nodes(size)),
          has_moved_(memory.take_zeroed<std::uint64_t>(words_for(capacity))),
          entry_of_(memory.take<std::uint32_t>(capacity)),
          cells_(cells),
          lists_{{},
                 0,
                 memory.take<BvhNode>(most_nodes_),
                 memory.take<Id>(most_nodes_ * width),
                 memory.take<std::uint32_t>(most_nodes_),
                 memory.take<std::uint32_t>(most_nodes_),
                 nullptr} {
        // Some nodes must be left for the slots that need a second.
        cells_.fold(bit_width(most_nodes_ * 3 / 4) - 1);
        cells_.x.most_extent = cells_.y.most_extent = 0;
        lists_.cells = CellFinder(cells_);
        HANTEI_DETAIL_ASSERT(size <= capacity && cells_.slot_count() < most_nodes_);
        lists_.first_node = memory.take_zeroed<std::uint32_t>(cells_.slot_count() + 1);
        add_node(no_node);
    }

    HANTEI_DETAIL_INLINE bool empty() const { return moves_ == 0; }
    bool has_room_for(std::size_t moves) const {
        return moves_ + moves <= most_moves_ && lists_.count + moves <= most_nodes_;
    }

    // A bit for each id. Only to be read if some have moved.
    HANTEI_DETAIL_INLINE const std::uint64_t* bits() const { return has_moved_; }

    // Gives `id` a new box, or none if that has `x1 > x2`. It needs room for a move.
    void move(Id id, const KeyBox& box) {
        HANTEI_DETAIL_ASSERT(has_room_for(1));
        if (!has_bit(has_moved_, id)) {
            set_bit(has_moved_, id);
            ++moves_;
        } else if (const std::uint32_t entry = entry_of_[id]; entry != no_entry) {
            HANTEI_DETAIL_ASSERT(lists_.ids[entry] == id);
            lists_.vacant_lanes[entry / width] |= 1U << entry % width;
        }
        entry_of_[id] = box.x1 <= box.x2 ? insert(id, box) : no_entry;
    }

    HANTEI_DETAIL_INLINE const ListedBoxes& lists() const { return lists_; }

private:
    static constexpr std::uint32_t width = Bvh::width;

    static constexpr std::uint32_t no_node = ListedBoxes::no_node, no_entry = 0;

    // Oversize boxes share the slot after the last.
    std::uint32_t slot_for(const KeyBox& box) {
        const Key x = cells_.x.steps.cell(box.x1), extent_x = cells_.x.steps.cell(box.x2) - x;
        const Key y = cells_.y.steps.cell(box.y1), extent_y = cells_.y.steps.cell(box.y2) - y;
        if (HANTEI_DETAIL_UNLIKELY(extent_x > cells_.x.most_extent || extent_y > cells_.y.most_extent)) {
            if (extent_x > cells_.x.extent_limit || extent_y > cells_.y.extent_limit)
                return cells_.slot_count();
            cells_.x.most_extent = larger(cells_.x.most_extent, extent_x);
            cells_.y.most_extent = larger(cells_.y.most_extent, extent_y);
            lists_.cells = CellFinder(cells_);
        }
        return cells_.row_start(cells_.y.cell_of(y)) + cells_.x.cell_of(x);
    }

    // Boxes are added only to a list's first node. Gaps in later ones last until the Lookup is built again.
    std::uint32_t insert(Id id, const KeyBox& box) {
        std::uint32_t& node = lists_.first_node[slot_for(box)];
        if (node == no_node || lists_.vacant_lanes[node] == 0) node = add_node(node);
        const std::uint32_t lane = lowest_bit(lists_.vacant_lanes[node]);
        lists_.vacant_lanes[node] &= lists_.vacant_lanes[node] - 1;
        lists_.nodes[node].set(lane, box);
        lists_.ids[node * width + lane] = id;
        return node * width + lane;
    }

    std::uint32_t add_node(std::uint32_t next) {
        HANTEI_DETAIL_ASSERT(lists_.count < most_nodes_);
        const std::uint32_t node = lists_.count++;
        lists_.vacant_lanes[node] = (1U << width) - 1;
        lists_.next_node[node] = next;
        return node;
    }

    std::size_t moves_ = 0, most_moves_ = 0;  // Each id counts once.
    std::size_t most_nodes_ = 0;
    std::uint64_t* has_moved_ = nullptr;
    std::uint32_t* entry_of_ = nullptr;  // For each id that has moved.
    Cells cells_;
    ListedBoxes lists_;
};

}  // namespace hantei::detail
