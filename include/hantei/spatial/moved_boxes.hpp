// The boxes that have moved since a Lookup was built. Their old places stay in its other structures, whose
// answers are filtered by a bit for each id.
//
// They lie in a small grid, whose slots are lists of BVH leaves. So a move takes constant time, and a search
// uses the BVH's kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../core/bits.hpp"
#include "cells.hpp"
#include "sizes.hpp"

namespace hantei::detail {

class MovedBoxes {
public:
    static constexpr Id vacant = highest<Id>;  // The id of a lane without a box.

    // With no memory, and no room.
    MovedBoxes() = default;

    // For ids below `capacity`. `memory` has `LookupSizes::for_moves`.
    MovedBoxes(const Cells& cells, std::size_t capacity, Arena memory)
        : cells_(cells),
          most_moves_(LookupSizes::most_moves(capacity)),
          most_nodes_(LookupSizes::moved_nodes(capacity)),
          has_moved_(memory.take<std::uint64_t>(capacity / 64 + 1)),
          entry_of_(memory.take<std::uint32_t>(capacity)),
          nodes_(memory.take<BvhNode>(most_nodes_)),
          ids_(memory.take<Id>(most_nodes_ * width)),
          vacant_lanes_(memory.take<std::uint32_t>(most_nodes_)),
          next_node_(memory.take<std::uint32_t>(most_nodes_)),
          first_node_(memory.take<std::uint32_t>(most_nodes_)) {
        // Some nodes must be left for the slots that need a second.
        cells_.fold(bit_width(most_nodes_ * 3 / 4) - 1);
        cells_.x.reach = cells_.y.reach = 0;
        std::memset(has_moved_, 0, (capacity / 64 + 1) * sizeof *has_moved_);
        std::memset(first_node_, 0, (cells_.slots() + 1) * sizeof *first_node_);
        add_node(no_node);
        vacant_lanes_[no_node] = 0;
    }

    HANTEI_DETAIL_INLINE bool empty() const { return moves_ == 0; }
    bool has_room_for(std::size_t moves) const {
        return moves_ + moves <= most_moves_ && node_count_ + moves <= most_nodes_;
    }

    // A bit for each id. Only to be read if some have moved.
    HANTEI_DETAIL_INLINE const std::uint64_t* bits() const { return has_moved_; }

    // Gives `id` a new box, or none if that has `x1 > x2`. It needs room for a move.
    void move(Id id, const KeyBox& box) {
        HANTEI_DETAIL_ASSERT(has_room_for(1));
        if (!has_bit(has_moved_, id)) {
            has_moved_[id / 64] |= std::uint64_t{1} << id % 64;
            ++moves_;
        } else if (const std::uint32_t entry = entry_of_[id]; entry != no_entry) {
            nodes_[entry / width].set(entry % width, no_keys);
            ids_[entry] = vacant;
            vacant_lanes_[entry / width] |= 1U << entry % width;
        }
        entry_of_[id] = box.x1 <= box.x2 ? insert(id, box) : no_entry;
    }

    HANTEI_DETAIL_INLINE Bvh::Level leaves() const { return {nodes_, node_count_ * width}; }
    HANTEI_DETAIL_INLINE const Id* ids() const { return ids_; }

    // As `CellGrid::list_leaves`.
    HANTEI_DETAIL_INLINE bool list_leaves(const KeyBox& probe, Id position, Visits& visits) const {
        const std::size_t before = visits.count();
        const auto add_list = [&](std::uint32_t node) {
            do {
                if (HANTEI_DETAIL_UNLIKELY(visits.count() - before == Visits::most_per_probe)) return false;
                visits.add(position, node, node != no_node ? 1 : 0);
            } while (HANTEI_DETAIL_UNLIKELY((node = next_node_[node]) != no_node));
            return true;
        };
        const CellRange columns = cells_.x.around(probe.x1, probe.x2),
                        rows = cells_.y.around(probe.y1, probe.y2);
        bool fits =
            std::size_t{columns.count} * rows.count <= node_count_ && add_list(first_node_[cells_.slots()]);
        for (std::uint32_t row = 0; fits && row < rows.count; ++row) {
            const std::uint32_t* const row_nodes = first_node_ + cells_.row_start(rows.first + row);
            for (std::uint32_t column = 0; fits && column < columns.count; ++column)
                fits = add_list(row_nodes[(columns.first + column) & (cells_.x.cells() - 1)]);
        }
        if (!fits) visits.keep_first(before);
        return fits;
    }

private:
    static constexpr std::uint32_t width = Bvh::width;

    // Node 0 stays empty and ends every list, which spares a branch for the slots that have none.
    static constexpr std::uint32_t no_node = 0, no_entry = 0;

    // Oversize boxes share the slot after the last.
    std::uint32_t slot_for(const KeyBox& box) {
        const Key x = cells_.x.steps.cell(box.x1), reach_x = cells_.x.steps.cell(box.x2) - x;
        const Key y = cells_.y.steps.cell(box.y1), reach_y = cells_.y.steps.cell(box.y2) - y;
        if (reach_x > cells_.x.most_reach || reach_y > cells_.y.most_reach) return cells_.slots();
        cells_.x.reach = larger(cells_.x.reach, reach_x);
        cells_.y.reach = larger(cells_.y.reach, reach_y);
        return cells_.row_start(cells_.y.cell_of(y)) + cells_.x.cell_of(x);
    }

    // Only a list's first node is filled. Gaps in later ones last until the Lookup is built again.
    std::uint32_t insert(Id id, const KeyBox& box) {
        std::uint32_t& node = first_node_[slot_for(box)];
        if (vacant_lanes_[node] == 0) node = add_node(node);
        const std::uint32_t lane = lowest_bit(vacant_lanes_[node]);
        vacant_lanes_[node] &= vacant_lanes_[node] - 1;
        nodes_[node].set(lane, box);
        ids_[node * width + lane] = id;
        return node * width + lane;
    }

    std::uint32_t add_node(std::uint32_t next) {
        const auto node = static_cast<std::uint32_t>(node_count_++);
        for (std::uint32_t lane = 0; lane < width; ++lane) nodes_[node].set(lane, no_keys);
        for (Id& id : Span<Id>{ids_ + std::size_t{node} * width, width}) id = vacant;
        vacant_lanes_[node] = (1U << width) - 1;
        next_node_[node] = next;
        return node;
    }

    Cells cells_;
    std::size_t moves_ = 0, most_moves_ = 0;  // Each id counts once.
    std::size_t node_count_ = 0, most_nodes_ = 0;
    std::uint64_t* has_moved_ = nullptr;
    std::uint32_t* entry_of_ = nullptr;  // For each id that has moved.
    BvhNode* nodes_ = nullptr;
    Id* ids_ = nullptr;                                             // For each entry.
    std::uint32_t *vacant_lanes_ = nullptr, *next_node_ = nullptr;  // For each node.
    std::uint32_t* first_node_ = nullptr;                           // For each slot.
};

}  // namespace hantei::detail
