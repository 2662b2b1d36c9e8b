// A loose grid: a shortcut past the BVH for small probes among boxes that are evenly spread, such as tiles
// and walls.
//
// Each cell lists the boxes that touch a square twice as wide and as high, which starts at the cell's corner.
// A probe that is no larger than a cell lies within the square of the cell that it starts in, so one list has
// all that it can hit. A list holds its boxes in ascending order, each rounded outward to one byte a
// coordinate.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../broadphase/sample.hpp"
#include "../broadphase/sort.hpp"
#include "lookup_types.hpp"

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

// Builds a LooseGrid, by a counting sort.
class LooseGridBuilder {
public:
    explicit LooseGridBuilder(const BoxesById& boxes)
        : boxes_(boxes.box), ids_(boxes.valid), kind_(boxes.kind) {}

    // There is no grid if its lists would be too long, or if it would not fit.
    LooseGrid build(const Kernels& kernels, Arena arena) const {
        if (ids_.size < least_boxes || ids_.size > most_boxes) return {};
        const Interval x = interval(Axis::x), y = interval(Axis::y);
        // A cell is at least two boxes wide, and has at least two boxes' share of the area, or of the length
        // where all lie in one line.
        const auto count = static_cast<double>(ids_.size);
        const double spacing =
            larger(std::sqrt(2 * x.length * y.length / count), 2 * larger(x.length, y.length) / count);
        LooseGrid grid;
        if (!lay_out(x, larger(2 * x.box_size, spacing), grid.x) ||
            !lay_out(y, larger(2 * y.box_size, spacing), grid.y))
            return {};

        const std::size_t cells = std::size_t{grid.x.cells} * grid.y.cells;
        const Bytes fixed_bytes =
            CountingSort::bytes(cells) + 2 * bytes_for<std::uint32_t>(LooseGrid::step + max_lanes);
        if (!arena.fits(fixed_bytes)) return {};
        const Bytes most_entries = (arena.left() - fixed_bytes) / (2 * sizeof(std::uint32_t));
        const CountingSort lists(cells, arena);
        const std::size_t entries = count_entries(grid, lists, most_entries);
        if (entries == 0) return {};
        lists.finish_counting(kernels, 0);
        fill(grid, lists, entries, arena);
        HANTEI_DETAIL_ASSERT(grid.starts[cells] == entries);
        return grid;
    }

private:
    static constexpr std::size_t least_boxes = 32;                   // Fewer are two nodes of the BVH.
    static constexpr std::size_t most_boxes = std::size_t{1} << 24;  // Keeps every bin below 2^31.

    // The part of an axis that the grid covers. What lies beyond it is in the cells at its ends.
    struct Interval {
        Key low, high;
        double length;
        double box_size;  // Of a typical box.
    };

    // It runs from where the first box ends to where the last one starts, so that an endless box cannot
    // stretch it.
    Interval interval(Axis axis) const {
        Key first_end = highest<Key>, last_start = lowest<Key>;
        for (const Id id : ids_) {
            const KeyBox& box = boxes_[id];
            first_end = smaller(first_end, box.high(axis));
            last_start = larger(last_start, box.low(axis));
        }
        constexpr std::size_t samples = 15;
        const Sampler positions(samples, ids_.size);
        double sizes[samples];
        for (std::size_t k = 0; k < samples; ++k)
            sizes[k] = extent_of(boxes_[ids_[positions[k]]], axis, kind_);
        const Key low = smaller(first_end, last_start);
        return {low, last_start, value_of(last_start, kind_) - value_of(low, kind_),
                median_of({sizes, samples})};
    }

    // False if the bins cannot be numbered.
    bool lay_out(const Interval& interval, double least_cell, LooseGridAxis& out) const {
        // A tile's size comes out a little too large from rounded keys, which would double the cell.
        constexpr double allowance = 0.99;
        const int least = Quantiser::least_exponent(kind_);
        const int cell_exponent = larger(least, exponent_of(least_cell * allowance) + 1);
        const int bin_exponent = smaller(larger(least, cell_exponent - LooseGrid::max_cell_shift),
                                         Quantiser::most_exponent(kind_));
        const double furthest = larger(-value_of(interval.low, kind_), value_of(interval.high, kind_));
        if (kind_ == KeyKind::floats && furthest >= power_of_two(bin_exponent + Quantiser::range_exponent))
            return false;
        out.bins = Quantiser(kind_, bin_exponent, interval.low).within(interval.low, interval.high);
        out.cell_shift =
            static_cast<unsigned>(smaller(cell_exponent - bin_exponent, LooseGrid::max_cell_shift));
        out.cells = (bin_of(interval.high, out) >> out.cell_shift) + 1;
        return true;
    }

    static std::uint32_t bin_of(Key key, const LooseGridAxis& axis) {
        return static_cast<std::uint32_t>(axis.bins.cell(key));
    }

    // Calls `visit(cell, low, high)` for each cell along one axis that lists a box, with the box's ends in
    // its square.
    template <class Visit>
    static void for_each_along(Key low_key, Key high_key, const LooseGridAxis& axis, Visit visit) {
        const std::uint32_t low = bin_of(low_key, axis), high = bin_of(high_key, axis);
        for (std::uint32_t cell = larger(low >> axis.cell_shift, 1U) - 1; cell <= high >> axis.cell_shift;
             ++cell) {
            HANTEI_DETAIL_ASSERT(cell < axis.cells);
            const std::uint32_t start = cell << axis.cell_shift;
            visit(cell, larger(low, start) - start, smaller(high - start, LooseGrid::last_bin));
        }
    }

    // Calls `visit(cell, word)` for each cell that lists the box.
    template <class Visit>
    static void for_each_cell(const KeyBox& box, const LooseGrid& grid, Visit visit) {
        for_each_along(box.y1, box.y2, grid.y, [&](std::size_t row, std::uint32_t y1, std::uint32_t y2) {
            for_each_along(
                box.x1, box.x2, grid.x, [&](std::size_t column, std::uint32_t x1, std::uint32_t x2) {
                    visit(row * grid.x.cells + column,
                          x1 | y1 << 8 | (LooseGrid::last_bin - x2) << 16 | (LooseGrid::last_bin - y2) << 24);
                });
        });
    }

    // Returns 0 if the grid would not pay.
    std::size_t count_entries(const LooseGrid& grid, const CountingSort& lists, Bytes most) const {
        std::size_t entries = 0;
        std::uint64_t squares = 0;  // About half the sum of the squares of the lists' lengths.
        for (const Id id : ids_) {
            const KeyBox& box = boxes_[id];
            for_each_cell(box, grid, [&](std::size_t cell, std::uint32_t /*word*/) {
                ++entries;
                squares += lists.count(cell);
            });
            if (entries > most) return 0;
        }
        // This is the mean length of the list that an entry is in.
        const std::uint64_t typical_length = 2 * squares / entries;
        return typical_length > LooseGrid::longest_list / 2 ? 0 : entries;
    }

    void fill(LooseGrid& grid, const CountingSort& lists, std::size_t entries, Arena arena) const {
        auto* const words = arena.take<std::uint32_t>(entries + LooseGrid::step);
        auto* const ids = arena.take<Id>(entries);
        std::memset(words + entries, 0, LooseGrid::step * sizeof(std::uint32_t));
        for (const Id id : ids_) {
            for_each_cell(boxes_[id], grid, [&](std::size_t cell, std::uint32_t word) {
                const std::uint32_t entry = lists.place(cell);
                words[entry] = word;
                ids[entry] = id;
            });
        }
        grid.starts = lists.starts();
        grid.words = words;
        grid.ids = ids;
        grid.boxes = boxes_;
    }

    const KeyBox* boxes_;
    Span<Id> ids_;
    KeyKind kind_;
};

}  // namespace hantei::detail
