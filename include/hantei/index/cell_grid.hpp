// The grid that an Index builds at every rebuild, by a counting sort, in a few nanoseconds a box.
//
// Rows are a few boxes tall and columns are narrow, so what a probe can hit in one row is a short run of the
// sorted boxes. Oversize boxes follow, in a coarser grid of their own, and so on.
//
// The sorted boxes are stored as the leaves of a BVH. That costs next to nothing more, and serves rays,
// distances and large probes: 16 neighbours in a row make a compact leaf, although the nodes above are long.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "../broadphase/sample.hpp"
#include "../broadphase/sort.hpp"
#include "../core/result.hpp"
#include "bvh.hpp"
#include "cells.hpp"
#include "kernels.hpp"

namespace hantei::detail {

class CellGrid {
public:
    // `memory` has `LookupSizes::permanent`, and `building` has `LookupSizes::spare`.
    HANTEI_DETAIL_NOINLINE CellGrid(const Kernels& kernels, const BoxesById& boxes, Arena memory,
                                    const Arena& building) {
        const std::size_t count = boxes.valid.size;
        const Span<Id> order{memory.take<Id>(count + Bvh::width), count};
        Arena for_starts = memory.take_arena(LookupSizes::starts(boxes.size));
        Span<const Id> rest{boxes.valid.data, count};
        if (count > 0) {
            sample_ = sample_by_id(boxes, rest);
            spacing_ = larger(std::sqrt(sample_.x.extent * sample_.y.extent / sample_.count),
                              smaller(sample_.x.typical, sample_.y.typical));
            rest = sort(kernels, {boxes.box, nullptr, boxes.size, true}, sample_, boxes.kind, order,
                        for_starts, building);
        }
        while (rest.size > most_unsorted && sorted_.depth < SortedBoxes::most_levels &&
               for_starts.fits(LookupSizes::starts(0))) {
            Arena room = building;
            if (!room.fits(BoxStore::bytes(rest.size) + bytes_for<std::uint32_t>(rest.size + max_lanes)))
                break;
            BoxStore oversize = BoxStore::take(room, rest.size);
            for (const Id id : rest) oversize.push_back(boxes.box[id], id);
            rest = sort(kernels, oversize, sample_by_id(boxes, rest), boxes.kind, order, for_starts, room);
        }
        bvh_ = pack_bvh(lookup_kernels(kernels.simd), boxes.box, order, memory);
        sorted_.leaves = bvh_.levels[0];
        sorted_.ids = bvh_.ids;
    }

    const Bvh& bvh() const { return bvh_; }

    // The mean distance between boxes, or their typical size if that is more.
    HANTEI_DETAIL_INLINE double spacing() const { return spacing_; }

    // Cells for the boxes that will move. They are square, and as high as this grid's rows.
    Cells square_cells() const {
        Cells cells = finest_;
        if (sorted_.depth == 0) return cells;
        const int exponent = larger(cells.x.exponent, cells.y.exponent);
        const unsigned merged =
            smaller(cells.x.cell_bits, static_cast<unsigned>(exponent - cells.x.exponent));
        cells.x = CellAxis(cells.x.steps.kind, exponent, sample_.x.start, oversize_ratio * sample_.x.large);
        cells.x.cell_bits = finest_.x.cell_bits - merged;
        // A box that spans a cell or two costs a search little.
        for (CellAxis* axis : {&cells.x, &cells.y})
            axis->extent_limit = larger(axis->extent_limit, Key{2} << axis->step_bits);
        return cells;
    }

    HANTEI_DETAIL_INLINE const SortedBoxes& sorted() const { return sorted_; }

private:
    // These are from the benchmarks `horde` and `box_of_side`, and the race's scenes with an Index.
    static constexpr std::size_t most_unsorted = 48;  // Oversize boxes that every probe may as well test.
    static constexpr double row_spacings = 6;         // A row's height, in mean distances between boxes.
    static constexpr double boxes_per_slot = 4;
    static constexpr double most_row_boxes = 20, most_column_boxes = 4;  // Limits, for boxes in clusters.
    static constexpr double oversize_ratio = 3;                          // To the sample's large boxes.

    static SetSample sample_by_id(const BoxesById& boxes, Span<const Id> ids) {
        return sample_set(boxes.box, ids.data, ids.size, large_sample, boxes.kind);
    }

    static CellAxis lay_out(const AxisSample& sample, double cell, KeyKind kind) {
        const int exponent = Quantiser::nearest_exponent(cell, kind);
        CellAxis axis(kind, exponent, sample.start, oversize_ratio * sample.large);
        axis.cell_bits = bit_width(static_cast<std::uint32_t>(
            smaller<double>(sample.extent / power_of_two(exponent), max_set_size)));
        return axis;
    }

    static Cells lay_out(const SetSample& sample, KeyKind kind, std::size_t most_slots) {
        const auto capped = [](double size, double boxes, const AxisSample& axis) {
            return axis.mean > 0 ? smaller(size, boxes * axis.mean) : size;
        };
        const double area_each = sample.x.extent * sample.y.extent / sample.count;
        const double height =
            larger(capped(row_spacings * std::sqrt(area_each), most_row_boxes, sample.y), sample.y.large);
        const double width = capped(boxes_per_slot * area_each / smaller(height, sample.y.extent),
                                    most_column_boxes, sample.x);
        Cells cells{lay_out(sample.x, width, kind), lay_out(sample.y, height, kind)};
        cells.fold(bit_width(most_slots) - 1);
        return cells;
    }

    // Adds a level for `boxes`, and writes the ids of the valid ones to the part of `order` that no level has
    // yet. Returns the oversize ones, which come last.
    HANTEI_DETAIL_NOINLINE Span<const Id> sort(const Kernels& kernels, const Boxes& boxes,
                                               const SetSample& sample, KeyKind kind, Span<Id> order,
                                               Arena& for_starts, Arena building) {
        // Each level leaves an eighth of the room for the next ones.
        const std::size_t room =
            for_starts.left() / sizeof(std::uint32_t) * 7 / 8 - LookupSizes::spare_starts;
        Cells cells = lay_out(sample, kind, smaller(2 * (order.size - sorted_.in_levels), room));
        const std::uint32_t slot_count = cells.slot_count();
        std::uint32_t* const slot_of = building.take<std::uint32_t>(boxes.count + max_lanes);
        lookup_kernels(kernels.simd).place(boxes, cells, slot_of);

        // Two slots after the last are for the oversize boxes and the invalid ones.
        const CountingSort by_slot(slot_count + 2, for_starts);
        by_slot.count_each({slot_of, boxes.count});
        by_slot.finish_counting(kernels, sorted_.in_levels);
        if (boxes.ids_are_positions && boxes.count == order.size) {
            by_slot.place_positions({slot_of, boxes.count}, order.data);
        } else {
            for (std::size_t k = 0; k < boxes.count; ++k) {
                if (slot_of[k] <= slot_count)
                    order[by_slot.place(slot_of[k])] =
                        boxes.ids_are_positions ? static_cast<Id>(k) : boxes.id[k];
            }
        }
        HANTEI_DETAIL_ASSERT(by_slot.starts()[slot_count + 1] == order.size &&
                             sorted_.depth < SortedBoxes::most_levels);
        if (sorted_.depth == 0) finest_ = cells;
        sorted_.levels[sorted_.depth++] = {CellFinder(cells), by_slot.starts()};
        sorted_.in_levels = by_slot.starts()[slot_count];
        return {order.data + sorted_.in_levels, order.size - sorted_.in_levels};
    }

    SortedBoxes sorted_;
    Bvh bvh_;
    Cells finest_;
    SetSample sample_{};
    double spacing_ = 0;
};

}  // namespace hantei::detail
