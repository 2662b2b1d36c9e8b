// Builds a LooseGrid, by a counting sort.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../broadphase/sample.hpp"
#include "../core/sort.hpp"
#include "bvh.hpp"
#include "loose_grid.hpp"

namespace hantei::detail {

class LooseGridBuilder {
public:
    explicit LooseGridBuilder(const BoxesById& boxes)
        : boxes_(boxes.box), ids_(boxes.valid), kind_(boxes.kind) {}

    // There is no grid if its lists would be too long, or if it would not fit.
    LooseGrid build(Arena arena) const {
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
            2 * (bytes_for<std::uint32_t>(cells + 1) + bytes_for<std::uint32_t>(LooseGrid::step + max_lanes));
        if (!arena.fits(fixed_bytes)) return {};
        const Bytes most_entries = (arena.left() - fixed_bytes) / (2 * sizeof(std::uint32_t));
        const Span<std::uint32_t> lengths{arena.take<std::uint32_t>(cells), cells};
        const std::size_t entries = count_entries(grid, lengths, most_entries);
        if (entries == 0) return {};
        fill(grid, lengths, entries, arena);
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

    // From the first end to the last start, so that endless boxes do not count.
    Interval interval(Axis axis) const {
        Key first_end = highest<Key>, last_start = lowest<Key>;
        for (const Id id : ids_) {
            const KeyBox& box = boxes_[id];
            first_end = smaller(first_end, box.high(axis));
            last_start = larger(last_start, box.low(axis));
        }
        const auto length = [&](Key low, Key high) { return value_of(high, kind_) - value_of(low, kind_); };
        constexpr std::size_t samples = 15;
        const Sampler positions(samples, ids_.size);
        double sizes[samples];
        for (std::size_t k = 0; k < samples; ++k) {
            const KeyBox& box = boxes_[ids_[positions[k]]];
            sizes[k] = length(box.low(axis), box.high(axis));
        }
        insertion_sort(Span<double>{sizes, samples}, [](double size) { return size; });
        const Key low = smaller(first_end, last_start);
        return {low, last_start, length(low, last_start), sizes[samples / 2]};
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
    std::size_t count_entries(const LooseGrid& grid, Span<std::uint32_t> lengths, Bytes most) const {
        std::memset(lengths.data, 0, lengths.size * sizeof(std::uint32_t));
        std::size_t entries = 0;
        std::uint64_t crowding = 0;  // Half the sum of the squares of the lengths.
        for (const Id id : ids_) {
            const KeyBox& box = boxes_[id];
            for_each_cell(box, grid, [&](std::size_t cell, std::uint32_t /*word*/) {
                ++entries;
                crowding += lengths[cell]++;
            });
            if (entries > most) return 0;
        }
        const std::uint64_t typical_length = 2 * crowding / entries;
        return typical_length > LooseGrid::longest_list / 2 ? 0 : entries;
    }

    void fill(LooseGrid& grid, Span<std::uint32_t> next, std::size_t entries, Arena arena) const {
        auto* const starts = arena.take<std::uint32_t>(next.size + 1);
        auto* const words = arena.take<std::uint32_t>(entries + LooseGrid::step);
        auto* const ids = arena.take<Id>(entries);
        starts[0] = 0;
        for (std::size_t cell = 0; cell < next.size; ++cell)
            starts[cell + 1] = starts[cell] + std::exchange(next[cell], starts[cell]);
        std::memset(words + entries, 0, LooseGrid::step * sizeof(std::uint32_t));
        for (const Id id : ids_) {
            for_each_cell(boxes_[id], grid, [&](std::size_t cell, std::uint32_t word) {
                const std::uint32_t entry = next[cell]++;
                words[entry] = word;
                ids[entry] = id;
            });
        }
        grid.starts = starts;
        grid.words = words;
        grid.ids = ids;
        grid.boxes = boxes_;
    }

    const KeyBox* boxes_;
    Span<Id> ids_;
    KeyKind kind_;
};

}  // namespace hantei::detail
