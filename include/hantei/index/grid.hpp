// The grids of an Index, which find the boxes that a small probe overlaps.
//
// A box is kept in the cell of its top-left corner. So a probe looks as far up and to the left as the longest
// box is long. Places are measured in steps, which are finer than cells, to keep that distance short. The
// cells wrap round, as on a torus, so the grid needs no bounds. Distant cells share a slot, which costs tests
// and changes no answer, since a probe looks at no slot twice.
//
// The boxes are sorted by slot. Rows are a few boxes tall and columns are narrow, so what a probe can hit in
// one row is a short run of them. Oversize boxes follow, in a level with coarser cells, and so on.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../broadphase/keys.hpp"
#include "../core/bits.hpp"

namespace hantei::detail {

// Boxes and their ids, as a structure of arrays. Each can be read `max_lanes` entries past its end.
struct BoxTable {
    Id* ids;
    Key *x1, *y1, *x2, *y2;

    static Bytes bytes(std::size_t count) { return 5 * bytes_for<Key>(count + max_lanes); }
    static BoxTable take(Arena& arena, std::size_t count) {
        const auto keys = [&] { return arena.take<Key>(count + max_lanes); };
        return {arena.take<Id>(count + max_lanes), keys(), keys(), keys(), keys()};
    }

    HANTEI_DETAIL_INLINE KeyBox box(std::size_t k) const { return {x1[k], y1[k], x2[k], y2[k]}; }
    HANTEI_DETAIL_INLINE void set(std::size_t k, KeyBox box, Id id) const {
        x1[k] = box.x1;
        y1[k] = box.y1;
        x2[k] = box.x2;
        y2[k] = box.y2;
        ids[k] = id;
    }
};

// Up to 16 entries of a BoxTable: those from `first` on whose bits are set.
struct TableNode {
    std::uint32_t first, lanes;
};

template <std::size_t Most>
struct NodeList {
    TableNode nodes[Most];
    std::size_t count = 0;

    // Adds one, and returns whether there is room for more.
    HANTEI_DETAIL_INLINE bool operator()(TableNode node) {
        nodes[count] = node;
        return ++count < Most;
    }
    HANTEI_DETAIL_INLINE Span<const TableNode> items() const { return {nodes, count}; }
};

struct CellAxis {
    static constexpr unsigned most_shift = 28;  // So that two cells' steps fit a Key.

    unsigned shift = 0;      // From steps to cells.
    std::uint32_t last = 0;  // The number of the last cell, which is one below a power of two.
    Key extent_limit = 0;    // In steps: a box that is longer than this is oversize.
    Key most_extent = 0;     // In steps: the length of the longest box in the cells.

    HANTEI_DETAIL_INLINE std::uint32_t cell_of(Key step) const {
        return static_cast<std::uint32_t>(step) >> shift & last;
    }

    // The cells in which a box must start to touch these steps. They may wrap round, but have no cell twice.
    struct Stretch {
        std::uint32_t first, count;
    };
    HANTEI_DETAIL_INLINE Stretch around(Key low, Key high) const {
        const Key from = low - most_extent;
        return {cell_of(from),
                smaller(static_cast<std::uint32_t>((high >> shift) - (from >> shift)), last) + 1};
    }
};

// The slots are the cells, row by row.
struct Cells {
    CellAxis x, y;

    HANTEI_DETAIL_INLINE std::uint32_t slot_count() const { return (x.last + 1) * (y.last + 1); }
    HANTEI_DETAIL_INLINE std::uint32_t row_start(std::uint32_t row) const {
        return (row & y.last) * (x.last + 1);
    }

    // Halves the cells of the axis that has more, until there are at most this many slots.
    void fold(std::size_t most_slots) {
        HANTEI_DETAIL_ASSERT(most_slots > 0);
        while (std::uint64_t{x.last + 1} * (y.last + 1) > most_slots) (x.last > y.last ? x : y).last /= 2;
    }
};

// The boxes that have moved since the grid was built. Their old entries stay in the other structures, whose
// answers are filtered by a bit for each id. Here each slot is a linked list of nodes, so a move takes
// constant time.
class MovedBoxes {
public:
    static constexpr std::uint32_t width = 8;  // The entries of a node.

    // For ids below `capacity`.
    static Bytes bytes(std::size_t capacity) {
        const std::size_t nodes = most_nodes(capacity);
        return BoxTable::bytes(nodes * width) + bytes_for<std::uint64_t>(words_for(capacity)) +
               bytes_for<std::uint32_t>(capacity) + bytes_for<Node>(nodes) + bytes_for<std::uint32_t>(nodes);
    }

    // With no memory, and no room.
    MovedBoxes() = default;

    // For a grid of `size` boxes. `memory` has `bytes(capacity)`.
    MovedBoxes(const Cells& cells, std::size_t size, std::size_t capacity, Arena memory)
        : cells_(cells),
          most_boxes_(most_boxes(size)),
          most_nodes_(most_nodes(size)),
          table_(BoxTable::take(memory, most_nodes_ * width)),
          has_moved_(memory.take_zeroed<std::uint64_t>(words_for(capacity))),
          entry_of_(memory.take<std::uint32_t>(capacity)),
          nodes_(memory.take<Node>(most_nodes_)) {
        // Some nodes must be left for the slots that need a second.
        cells_.fold(most_nodes_ / 2);
        first_node_ = memory.take_zeroed<std::uint32_t>(cells_.slot_count() + 1);
        nodes_[no_node] = {no_node, 0};
    }

    HANTEI_DETAIL_INLINE bool empty() const { return count_ == 0; }
    HANTEI_DETAIL_INLINE bool has_room_for(std::size_t moves) const {
        return count_ + moves <= most_boxes_ && used_nodes_ + moves <= most_nodes_;
    }
    HANTEI_DETAIL_INLINE bool has(Id id) const { return !empty() && has_bit(has_moved_, id); }
    HANTEI_DETAIL_INLINE const BoxTable& table() const { return table_; }

    HANTEI_DETAIL_INLINE Span<Id> keep_unmoved(Span<Id> ids) const {
        if (HANTEI_DETAIL_LIKELY(empty())) return ids;
        return keep_if(ids, [bits = has_moved_](Id id) { return !has_bit(bits, id); });
    }

    // Gives `id` a new box, or none if that has `x1 > x2`.
    HANTEI_DETAIL_RELEASE_INLINE void move(Id id, const KeyBox& box, const KeyBox& steps) {
        HANTEI_DETAIL_ASSERT(has_room_for(1));
        if (!has_bit(has_moved_, id)) {
            set_bit(has_moved_, id);
            ++count_;
        } else if (const std::uint32_t entry = entry_of_[id]; entry != no_entry) {
            HANTEI_DETAIL_ASSERT(table_.ids[entry] == id);
            nodes_[entry / width].lanes &= ~(1U << entry % width);
        }
        entry_of_[id] = box.x1 <= box.x2 ? insert(id, box, first_node_[slot_for(steps)]) : no_entry;
    }

    // Calls `visit(node)` for the nodes that may have a box which touches these steps, until that returns
    // false. Some box must have moved.
    template <class Visit>
    HANTEI_DETAIL_INLINE bool for_each_node(const KeyBox& steps, Visit& visit) const {
        const auto columns = cells_.x.around(steps.x1, steps.x2), rows = cells_.y.around(steps.y1, steps.y2);
        if (HANTEI_DETAIL_UNLIKELY(columns.count * rows.count > used_nodes_)) {
            for (std::uint32_t node = 0; node < used_nodes_; ++node) {
                if (!visit(TableNode{node * width, nodes_[node].lanes})) return false;
            }
            return true;
        }
        const auto visit_list = [&](std::uint32_t node) HANTEI_DETAIL_INLINE_LAMBDA {
            do {
                if (!visit(TableNode{node * width, nodes_[node].lanes})) return false;
            } while (HANTEI_DETAIL_UNLIKELY((node = nodes_[node].next) != no_node));
            return true;
        };
        // One loop for both axes has only one end to mispredict.
        for (std::uint32_t row = 0, column = 0; row < rows.count;) {
            const std::uint32_t slot =
                cells_.row_start(rows.first + row) + ((columns.first + column) & cells_.x.last);
            if (!visit_list(first_node_[slot])) return false;
            const std::uint32_t ends_row = ++column == columns.count;
            row += ends_row;
            column &= ends_row - 1;
        }
        const std::uint32_t oversize = first_node_[cells_.slot_count()];
        return HANTEI_DETAIL_LIKELY(oversize == no_node) || visit_list(oversize);
    }

private:
    // Node 0 stays empty and ends every list, which spares a branch for the slots that have none.
    static constexpr std::uint32_t no_node = 0, no_entry = 0;

    struct Node {
        std::uint32_t next, lanes;
    };

    // Fewer would mean building the grid more often, and more would slow the searches (the benchmark
    // `few_move`). Nodes may be only a quarter full on average.
    static std::size_t most_boxes(std::size_t size) { return size / 8 + 64; }
    static std::size_t most_nodes(std::size_t size) { return most_boxes(size) / (width / 4); }

    // Oversize boxes share the slot after the last.
    HANTEI_DETAIL_RELEASE_INLINE std::uint32_t slot_for(const KeyBox& steps) {
        const Key across = steps.x2 - steps.x1, down = steps.y2 - steps.y1;
        if (across > cells_.x.extent_limit || down > cells_.y.extent_limit) return cells_.slot_count();
        cells_.x.most_extent = larger(cells_.x.most_extent, across);
        cells_.y.most_extent = larger(cells_.y.most_extent, down);
        return cells_.row_start(cells_.y.cell_of(steps.y1)) + cells_.x.cell_of(steps.x1);
    }

    // Boxes are added only to a list's first node. Gaps in later ones last until the grid is built again.
    HANTEI_DETAIL_RELEASE_INLINE std::uint32_t insert(Id id, const KeyBox& box, std::uint32_t& node) {
        if (node == no_node || nodes_[node].lanes == low_bits(width)) {
            nodes_[used_nodes_] = {node, 0};
            node = used_nodes_++;
        }
        const std::uint32_t lane = lowest_bit(~nodes_[node].lanes);
        nodes_[node].lanes |= 1U << lane;
        table_.set(node * width + lane, box, id);
        return node * width + lane;
    }

    Cells cells_;
    std::size_t count_ = 0, most_boxes_ = 0, most_nodes_ = 0;
    std::uint32_t used_nodes_ = 1;
    BoxTable table_{};
    std::uint64_t* has_moved_ = nullptr;
    std::uint32_t* entry_of_ = nullptr;  // For each id that has moved.
    Node* nodes_ = nullptr;
    std::uint32_t* first_node_ = nullptr;  // For each slot.
};

struct LookupGrid {
    static constexpr std::size_t most_levels = 4;

    struct Level {
        Cells cells;
        const std::uint32_t* starts;  // In the table: for each slot, and for the end.
    };

    Quantiser x, y;  // From keys to steps. Their origins are 0.
    BoxTable table{};
    std::size_t depth = 0;
    std::uint32_t in_levels = 0, count = 0;  // How many boxes the levels have. The rest follow in no order.
    Level levels[most_levels]{};
    MovedBoxes moved;

    HANTEI_DETAIL_INLINE KeyBox steps_of(const KeyBox& box) const {
        return {x.cell(box.x1), y.cell(box.y1), x.cell(box.x2), y.cell(box.y2)};
    }
};

// A loose grid is about twice as fast for the many small probes of a check, but takes longer to build.
//
// Each cell lists the boxes that touch a square twice as wide and as high, which starts at the cell's corner.
// A probe that is no larger than a cell lies within the square of the cell that it starts in, so one list has
// all that it can hit. A list holds its boxes in ascending order, each rounded outward to one byte a
// coordinate.
struct LooseGrid {
    static constexpr int most_shift = 6;
    static constexpr std::uint32_t last_bin = 127;  // Of a cell's square.
    static constexpr std::uint32_t step = 32;  // Entries that are tested at once. As many follow the last.
    static constexpr std::uint32_t longest_list = 8 * step;  // A longer one is not searched.
    static constexpr std::size_t batch_size = 64;            // Probes that are searched at once.

    struct Side {
        Quantiser bins;      // The steps to which boxes are rounded.
        unsigned shift = 0;  // From bins to cells.
        std::uint32_t cells = 0;
    } x, y;
    const std::uint32_t* starts = nullptr;  // Where each cell's list starts. Null if there is no grid.
    // For each entry, one byte each: x1, y1, last_bin - x2 and last_bin - y2, in bins of its cell's square.
    std::uint32_t* words = nullptr;
    Id* ids = nullptr;  // For each entry.
};

}  // namespace hantei::detail
