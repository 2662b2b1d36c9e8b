// Builds a Lookup's grids, by counting sorts, and finds a good order for its BVH.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../broadphase/sample.hpp"
#include "../broadphase/sort.hpp"
#include "kernels.hpp"

namespace hantei::detail {

class GridBuilder {
public:
    // Writes the ids of the grid's table. `building` has room for a number for each box.
    GridBuilder(const BoxesById& set, LookupGrid& grid, Arena for_starts, const Arena& building)
        : set_(set), grid_(grid) {
        grid.count = static_cast<std::uint32_t>(set.valid.size);
        Span<Id> rest = set.valid;
        while (rest.size > (grid.depth == 0 ? 0 : most_unsorted) && grid.depth < LookupGrid::most_levels &&
               for_starts.fits(Lookup::starts_bytes(0))) {
            add_level(rest, for_starts, building);
            rest.size = grid.count - grid.in_levels;
            std::memcpy(rest.data, grid.table.ids + grid.in_levels, rest.size * sizeof(Id));
        }
    }

    // The mean distance between boxes, or their typical size if that is more.
    double spacing() const { return spacing_; }

    // No box is longer than this along an axis. The table has its keys, and `all` is round them.
    double longest(Axis axis, const KeyBox& all) const {
        const bool is_x = axis == Axis::x;
        const Quantiser& steps = is_x ? grid_.x : grid_.y;
        if (grid_.count == 0) return 0;
        if (all.low(axis) < steps.low || steps.high < all.high(axis)) return highest<double>;
        // The first level's are known to within a step at each end.
        const auto& [cells, starts] = grid_.levels[0];
        double most = ((is_x ? cells.x : cells.y).most_extent + 2.0) *
                      power_of_two(is_x ? step_exponents_.x : step_exponents_.y);
        for (std::size_t k = starts[cells.slot_count()]; k < grid_.count; ++k)
            most = larger(most, extent_of(grid_.table.box(k), axis, set_.kind));
        return most;
    }

    // Cells for the boxes that will move. They are square, and as high as the first level's rows.
    Cells square_cells() const {
        Cells cells = grid_.levels[0].cells;
        const unsigned shift =
            shift_for(step_exponents_.y + static_cast<int>(cells.y.shift), step_exponents_.x);
        for (; cells.x.shift < shift; ++cells.x.shift) cells.x.last /= 2;
        // A box that spans a cell or two costs a search little.
        for (CellAxis* axis : {&cells.x, &cells.y})
            *axis = {axis->shift, axis->last, larger(axis->extent_limit, Key{2} << axis->shift), 0};
        return cells;
    }

private:
    // These are from the benchmarks `horde` and `box_of_side`, and the race's scenes with an Index.
    static constexpr std::size_t most_unsorted = 48;  // Oversize boxes that every probe may as well test.
    static constexpr double row_spacings = 6;         // A row's height, in mean distances between boxes.
    static constexpr double boxes_per_slot = 4;
    static constexpr double most_row_boxes = 20, most_column_boxes = 4;  // Limits, for boxes in clusters.
    static constexpr double oversize_ratio = 3;                          // To the sample's large boxes.
    static constexpr int step_bits = 4;  // From steps to the first level's cells.

    static unsigned shift_for(int cell_exponent, int step_exponent) {
        return smaller(static_cast<unsigned>(larger(cell_exponent - step_exponent, 0)), CellAxis::most_shift);
    }

    // The first level chooses the steps.
    CellAxis lay_out(const AxisSample& sample, double cell, int& step_exponent, Quantiser& steps) const {
        const int exponent = Quantiser::nearest_exponent(cell, set_.kind);
        if (grid_.depth == 0) {
            step_exponent = larger(Quantiser::least_exponent(set_.kind), exponent - step_bits);
            steps = Quantiser(set_.kind, step_exponent, sample.start);
            steps.origin = 0;
        }
        const auto in_steps = [&](double length) {
            return static_cast<Key>(
                smaller<double>(length / power_of_two(step_exponent), 1 << Quantiser::range_exponent));
        };
        const unsigned shift = shift_for(exponent, step_exponent),
                       cell_bits = bit_width(static_cast<std::uint32_t>(in_steps(sample.extent)) >> shift);
        return {shift, (1U << cell_bits) - 1, in_steps(oversize_ratio * sample.large) + 1, 0};
    }

    Cells lay_out(const SetSample& sample) {
        const auto capped = [](double size, double boxes, const AxisSample& axis) {
            return axis.mean > 0 ? smaller(size, boxes * axis.mean) : size;
        };
        const double area_each = sample.x.extent * sample.y.extent / sample.count;
        const double height =
            larger(capped(row_spacings * std::sqrt(area_each), most_row_boxes, sample.y), sample.y.large);
        const double width = capped(boxes_per_slot * area_each / smaller(height, sample.y.extent),
                                    most_column_boxes, sample.x);
        if (grid_.depth == 0)
            spacing_ = larger(std::sqrt(area_each), smaller(sample.x.typical, sample.y.typical));
        return {lay_out(sample.x, width, step_exponents_.x, grid_.x),
                lay_out(sample.y, height, step_exponents_.y, grid_.y)};
    }

    // Writes these ids to the part of the table that no level has yet. The oversize ones come last.
    HANTEI_DETAIL_NOINLINE void add_level(const Span<Id> ids, Arena& for_starts, Arena building) {
        Cells cells = lay_out(sample_set(set_.boxes.data, ids.data, ids.size, large_sample, set_.kind));
        // Each level leaves an eighth of the room for the next ones.
        const std::size_t room = for_starts.left() / sizeof(std::uint32_t) * 7 / 8 - 3 * max_lanes;
        cells.fold(smaller(2 * ids.size, room));

        std::uint32_t* const slot_of = building.take<std::uint32_t>(ids.size + max_lanes);
        std::fill_n(ids.end(), max_lanes, ids[ids.size - 1]);
        lookup_kernels(best_kernels().simd).place(grid_, set_.boxes, {ids.data, ids.size}, cells, slot_of);
        const CountingSort by_slot(cells.slot_count() + 1, for_starts);
        by_slot.count_each({slot_of, ids.size});
        by_slot.finish_counting(best_kernels(), grid_.in_levels);
        Id* const sorted = grid_.table.ids;
        HANTEI_DETAIL_UNROLL
        for (std::size_t k = 0; k < ids.size; ++k) sorted[by_slot.place(slot_of[k])] = ids[k];

        HANTEI_DETAIL_ASSERT(by_slot.starts()[cells.slot_count() + 1] == grid_.count);
        grid_.levels[grid_.depth++] = {cells, by_slot.starts()};
        grid_.in_levels = by_slot.starts()[cells.slot_count()];
    }

    const BoxesById& set_;
    LookupGrid& grid_;
    Vec2<int> step_exponents_{};
    double spacing_ = 0;
};

class LooseGridBuilder {
public:
    // For the boxes of the packed BVH.
    explicit LooseGridBuilder(const Lookup& lookup) : lookup_(lookup), count_(lookup.packed.levels[0].last) {}

    // There is no grid if its lists would be too long, or if it would not fit.
    LooseGrid build(Arena arena) {
        if (count_ < least_boxes || count_ > most_boxes) return {};
        const BoxTable& table = lookup_.packed.table;
        const Interval x = interval(table.x1, table.x2), y = interval(table.y1, table.y2);
        // A cell is at least two boxes wide, and has at least two boxes' share of the area, or of the length
        // where all lie in one line.
        const double spacing =
            larger(std::sqrt(2 * x.length * y.length / count_), 2 * larger(x.length, y.length) / count_);
        if (!lay_out(x, spacing, grid_.x) || !lay_out(y, spacing, grid_.y)) return {};

        const std::size_t cells = std::size_t{grid_.x.cells} * grid_.y.cells;
        const Bytes fixed_bytes = CountingSort::bytes(cells) + 2 * bytes_for<Id>(LooseGrid::step + max_lanes);
        if (!arena.fits(fixed_bytes)) return {};
        const Bytes most_entries = (arena.left() - fixed_bytes) / (2 * sizeof(Id));
        const CountingSort lists(cells, arena);
        std::size_t entries = 0;
        std::uint64_t squares = 0;  // About half the sum of the squares of the lists' lengths.
        for (Id id = 0; id < lookup_.boxes.size && entries <= most_entries; ++id) {
            for_each_cell(id, [&](std::size_t cell, std::uint32_t /*word*/) {
                ++entries;
                squares += lists.count(cell);
            });
        }
        // That gives the mean length of the list that an entry is in.
        if (entries > most_entries || 2 * squares / entries > LooseGrid::longest_list / 2) return {};

        lists.finish_counting(best_kernels(), 0);
        grid_.words = arena.take_zeroed<std::uint32_t>(entries + LooseGrid::step);
        grid_.ids = arena.take<Id>(entries);
        for (Id id = 0; id < lookup_.boxes.size; ++id) {
            for_each_cell(id, [&](std::size_t cell, std::uint32_t word) {
                const std::uint32_t entry = lists.place(cell);
                grid_.words[entry] = word;
                grid_.ids[entry] = id;
            });
        }
        grid_.starts = lists.starts();
        HANTEI_DETAIL_ASSERT(grid_.starts[cells] == entries);
        return grid_;
    }

private:
    static constexpr std::uint32_t least_boxes = 32;                     // Fewer are two nodes of the BVH.
    static constexpr std::uint32_t most_boxes = std::uint32_t{1} << 24;  // Keeps every bin below 2^31.

    // The part of an axis that the grid covers. What lies beyond it is in the cells at its ends.
    struct Interval {
        Key low, high;
        double length;
        double box_size;  // Of a typical box.
    };

    // It runs from where the first box ends to where the last one starts, so that an endless box cannot
    // stretch it.
    Interval interval(const Key* lows, const Key* highs) const {
        const auto length = [&](Key low, Key high) {
            return value_of(high, lookup_.kind) - value_of(low, lookup_.kind);
        };
        constexpr std::size_t samples = 15;
        const Sampler positions(samples, count_);
        double sizes[samples];
        for (std::size_t k = 0; k < samples; ++k) sizes[k] = length(lows[positions[k]], highs[positions[k]]);
        const Key high = *std::max_element(lows, lows + count_),
                  low = smaller(*std::min_element(highs, highs + count_), high);
        return {low, high, length(low, high), median_of({sizes, samples})};
    }

    // False if the bins cannot be numbered.
    bool lay_out(const Interval& interval, double spacing, LooseGrid::Side& out) const {
        // A tile's size comes out a little too large from rounded keys, which would double the cell.
        constexpr double allowance = 0.99;
        const KeyKind kind = lookup_.kind;
        const int least = Quantiser::least_exponent(kind);
        const int cell_exponent =
            larger(least, exponent_of(larger(2 * interval.box_size, spacing) * allowance) + 1);
        const int bin_exponent =
            smaller(larger(least, cell_exponent - LooseGrid::most_shift), Quantiser::most_exponent(kind));
        const double furthest = larger(-value_of(interval.low, kind), value_of(interval.high, kind));
        if (kind == KeyKind::floats && furthest >= power_of_two(bin_exponent + Quantiser::range_exponent))
            return false;
        out.bins = Quantiser(kind, bin_exponent, interval.low).within(interval.low, interval.high);
        out.shift = static_cast<unsigned>(smaller(cell_exponent - bin_exponent, LooseGrid::most_shift));
        out.cells = static_cast<std::uint32_t>(out.bins.cell(interval.high) >> out.shift) + 1;
        return true;
    }

    // Calls `visit(cell, bytes)` for each cell along one axis that lists a box, with that axis's bytes of its
    // word.
    template <class Visit>
    static void for_each_along(Key low_key, Key high_key, const LooseGrid::Side& side, Visit visit) {
        const auto low = static_cast<std::uint32_t>(side.bins.cell(low_key)),
                   high = static_cast<std::uint32_t>(side.bins.cell(high_key));
        for (std::uint32_t cell = larger(low >> side.shift, 1U) - 1; cell <= high >> side.shift; ++cell) {
            HANTEI_DETAIL_ASSERT(cell < side.cells);
            const std::uint32_t start = cell << side.shift;
            visit(cell, (larger(low, start) - start) |
                            (LooseGrid::last_bin - smaller(high - start, LooseGrid::last_bin)) << 16);
        }
    }

    // Calls `visit(cell, word)` for each cell that lists a box.
    template <class Visit>
    void for_each_cell(Id id, Visit visit) const {
        const KeyBox box = lookup_.boxes[id];
        if (box.x1 > box.x2 || lookup_.grid.moved.has(id)) return;
        for_each_along(box.y1, box.y2, grid_.y, [&](std::size_t row, std::uint32_t y) {
            for_each_along(box.x1, box.x2, grid_.x, [&](std::size_t column, std::uint32_t x) {
                visit(row * grid_.x.cells + column, x | y << 8);
            });
        });
    }

    const Lookup& lookup_;
    std::uint32_t count_;
    LooseGrid grid_;
};

// A box and its id, which are reordered together.
struct BvhEntry {
    KeyBox box;
    Id id;
};

// Orders boxes, top down, so that each aligned run of 16, 256 and so on, which will be a node, is compact.
class BvhOrder {
public:
    static void sort(Span<BvhEntry> entries, KeyKind kind) {
        BvhOrder(entries, kind).separate_long_boxes(0, entries.size, 0);
    }

private:
    static constexpr std::size_t samples = 16;
    static constexpr unsigned level_bits = 4;
    static_assert(Bvh::width == 1U << level_bits);

    // A box is long if it is this many times as long as a typical one. The long boxes are divided by length
    // again, into at most this many classes.
    static constexpr double long_ratio = 16;
    static constexpr unsigned most_length_classes = 8;

    BvhOrder(Span<BvhEntry> entries, KeyKind kind) : entries_(entries), kind_(kind) {}

    // How far apart the boxes of a run start, and their median length, by a sample.
    struct Shape {
        double spread, extent;
    };

    Shape shape(std::size_t first, std::size_t last, Axis axis) const {
        Key least = highest<Key>, most = lowest<Key>;
        double extents[samples];
        const Sampler positions(samples, last - first);
        for (std::size_t k = 0; k < samples; ++k) {
            const KeyBox& box = entries_[first + positions[k]].box;
            least = smaller(least, box.low(axis));
            most = larger(most, box.low(axis));
            extents[k] = extent_of(box, axis, kind_);
        }
        return {value_of(most, kind_) - value_of(least, kind_), median_of({extents, samples})};
    }

    // One long box makes its node as long, and every node above it; so long boxes get nodes of their own.
    void separate_long_boxes(std::size_t first, std::size_t last, unsigned depth) const {
        if (last - first <= Bvh::width) return;
        for (const Axis axis : {Axis::x, Axis::y}) {
            const Shape typical = shape(first, last, axis);
            const double most_short =
                long_ratio * larger(typical.extent, typical.spread / static_cast<double>(last - first));
            const BvhEntry* const first_long = std::partition(
                entries_.data + first, entries_.data + last,
                [&](const BvhEntry& entry) { return extent_of(entry.box, axis, kind_) <= most_short; });
            const auto middle = static_cast<std::size_t>(first_long - entries_.data);
            if (middle == first || middle == last || depth == most_length_classes) continue;
            separate_long_boxes(first, middle, depth + 1);
            return separate_long_boxes(middle, last, depth + 1);
        }
        split(first, last);
    }

    // Halves a run, at a border between the largest nodes that it holds, across its longer side. Length is
    // counted in boxes' extents, so that long thin boxes are separated where they are thin.
    void split(std::size_t first, std::size_t last) const {
        const unsigned differing = bit_width(first ^ (last - 1));
        if (differing <= level_bits) return;
        const std::size_t node = std::size_t{1} << (differing - 1) / level_bits * level_bits;
        const std::size_t middle = (first / node + (last - 1) / node + 1) / 2 * node;

        HANTEI_DETAIL_ASSERT(first < middle && middle < last);

        const Shape x = shape(first, last, Axis::x);
        const Shape y = shape(first, last, Axis::y);
        const double least = (x.spread + y.spread) / static_cast<double>(last - first);
        const Axis axis = x.spread * (y.extent + least) >= y.spread * (x.extent + least) ? Axis::x : Axis::y;
        std::nth_element(
            entries_.data + first, entries_.data + middle, entries_.data + last,
            [axis](const BvhEntry& p, const BvhEntry& q) { return p.box.low(axis) < q.box.low(axis); });
        split(first, middle);
        split(middle, last);
    }

    Span<BvhEntry> entries_;
    KeyKind kind_;
};

}  // namespace hantei::detail
