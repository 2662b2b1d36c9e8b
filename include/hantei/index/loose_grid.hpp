// A loose grid: a shortcut past the BVH for small probes among boxes that are evenly spread, such as tiles
// and walls.
//
// Each cell lists the boxes that touch a square twice as wide and as high, which starts at the cell's corner.
// A probe that is no larger than a cell lies within the square of the cell that it starts in, so one list has
// all that it can hit. A list holds its boxes in ascending order, each rounded outward to one byte a
// coordinate.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../broadphase/keys.hpp"
#include "../broadphase/quantiser.hpp"

namespace hantei::detail {

struct LooseGridAxis {
    Quantiser bins;           // The steps to which boxes are rounded.
    unsigned cell_shift = 0;  // From bins to cells.
    std::uint32_t cells = 0;
};

struct LooseGrid {
    static constexpr int max_cell_shift = 6;
    static constexpr std::uint32_t last_bin = 127;  // Of a cell's square.
    static constexpr std::uint32_t step = 32;  // Entries that are tested at once. As many follow the last.
    static constexpr std::uint32_t longest_list = 8 * step;  // A longer one is left to the BVH.
    static constexpr std::size_t batch_size = 64;            // Probes that are searched at once.

    LooseGridAxis x, y;
    const std::uint32_t* starts = nullptr;  // Where each cell's list starts. Null if there is no grid.
    // For each entry, one byte each: x1, y1, last_bin - x2 and last_bin - y2, in bins of its cell's square.
    const std::uint32_t* words = nullptr;
    const Id* ids = nullptr;        // For each entry.
    const KeyBox* boxes = nullptr;  // By id.
};

}  // namespace hantei::detail
