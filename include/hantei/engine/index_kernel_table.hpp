// The inner loops that search an Index, and their arguments. A program without one does not compile them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "keys.hpp"
#include "ruler.hpp"

namespace hantei::detail {

// A probe at an entry of one level of a tree, as a Pair.
using Visit = Pair;

struct TreeNode {
    static constexpr std::size_t width = 16;
    Key x1[width], y1[width], x2[width], y2[width];

    KeyBox child(std::size_t k) const { return {x1[k], y1[k], x2[k], y2[k]}; }
};

struct AtlasAxis {
    Ruler ruler;
    unsigned cell_shift = 0;  // From bins to cells.
    std::uint32_t cells = 0;
};

// Lists of boxes by page, in ascending order; atlas.hpp has the idea.
struct Atlas {
    static constexpr int max_cell_shift = 6;
    static constexpr std::uint32_t last_bin = 127;  // Of a page.
    static constexpr std::uint32_t step = 32;  // Entries that are tested at once. As many follow the last.
    static constexpr std::uint32_t longest_page = 8 * step;  // A longer one is left to the tree.

    AtlasAxis x, y;
    const std::uint32_t* starts = nullptr;  // Where each page's entries start. Null if there is no atlas.
    // For each entry, one byte each: x1, y1, last_bin - x2 and last_bin - y2, in bins of its page.
    const std::uint32_t* words = nullptr;
    const std::uint32_t* positions = nullptr;  // For each entry, among `boxes`.
    Boxes boxes;
    bool has_gaps = false;  // Whether positions differ from ids.
};

struct IndexKernels {
    // Takes visits from the front, and returns how many visits to their children it wrote. `entries` counts
    // the children of the whole level, and `out` has `hit_room`.
    std::size_t (*descend)(const TreeNode* nodes, std::size_t entries, const KeyBox* probes,
                           Span<Visit>& visits, Visit* out);

    // Adds the pairs of up to a group of probes, in order. Returns the flags of the probes that it left out.
    std::uint64_t (*search_atlas)(const Atlas&, const Boxes& probes, PairSink&);
};

}  // namespace hantei::detail
