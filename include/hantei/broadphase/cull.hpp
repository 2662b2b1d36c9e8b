// Culling: while a large set is read, drops those of its boxes that are nowhere near a small set. They are
// then never stored, sorted or probed, which is most of the cost of many bullets against a few targets. If
// the small set has very few boxes, each box of the large one is tested against them all. Otherwise the small
// set is drawn on a coarse map, with each box extended up and to the left by the size of the large set's
// boxes. The cell in which such a box starts then tells whether it can touch any.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernels.hpp"
#include "tuning.hpp"

namespace hantei::detail {

class CullPlanner {
public:
    // See `plan_cull` in api.hpp.
    HANTEI_DETAIL_NOINLINE static bool plan(unsigned lanes, const Boxes& few, const Boxes& first_of_many,
                                            std::size_t many, KeyKind kind, Arena arena, Cull& out) {
        HANTEI_DETAIL_ASSERT(first_of_many.count > 0);
        if (many < tuning::many_per_culling_box * few.count) return false;
        out.map.cells = nullptr;
        out.window_count = few.count;
        if (few.count <= smaller<std::size_t>(Cull::most_windows, lanes)) {
            for (std::size_t k = 0; k < few.count; ++k) out.windows[k] = few.box[k];
        } else {
            KeyBox bounds = no_keys;
            for (std::size_t k = 0; k < few.count; ++k) bounds = enclose(bounds, few.box[k]);
            out.windows[0] = bounds;
            out.window_count = 1;
            if (many >= tuning::least_mapped + tuning::many_per_mapped_box * few.count)
                draw_map(few, bounds, first_of_many, kind, arena, out.map);
        }
        return true;
    }

    // Returns the boxes that are kept. It may move them to the front of `room`, where `raw` may lie.
    HANTEI_DETAIL_INLINE static RawBoxes apply(const Kernels& kernels, const Cull& cull, const RawBoxes& raw,
                                               Encoding encoding, KeyBox* room, Id* ids) {
        HANTEI_DETAIL_ASSERT(raw.count <= RawBoxes::most);
        std::uint32_t kept[RawBoxes::most + max_lanes];
        const std::size_t count = kernels.cull(raw, encoding, cull, kept);
        HANTEI_DETAIL_ASSERT(count <= raw.count);
        // Dropping only a few would save less than the gaps in the ids cost the grid.
        if (count > tuning::most_kept_of_batch) return raw;
        for (std::size_t k = 0; k < count; ++k) {
            std::memmove(room + k, static_cast<const KeyBox*>(raw.box) + kept[k], sizeof(KeyBox));
            ids[k] = raw.id ? raw.id[kept[k]] : raw.first_id + kept[k];
        }
        return {room, ids, 0, count, {}};
    }

private:
    static constexpr Key cell_steps = 1 << CullMap::step_bits;

    // Lays steps of 2^`exponent` over one axis of `bounds`, with empty cells at both ends for all that lies
    // beyond. It also finds the `extent`, in steps, of the largest box that the map is to judge.
    HANTEI_DETAIL_NOINLINE static bool lay_out(Axis axis, const KeyBox& bounds, const Boxes& sample,
                                               KeyKind kind, int exponent, Quantiser& steps, Key& extent) {
        if (exponent < Quantiser::least_exponent(kind) || exponent > Quantiser::most_exponent(kind))
            return false;
        const Quantiser all(kind, exponent, bounds.low(axis));
        constexpr std::size_t samples = 16;
        extent = 0;
        for (std::size_t k = 0; k < samples; ++k) {
            const KeyBox& box = sample.box[k * sample.count / samples];
            extent = larger(extent, all.cell(box.high(axis)) - all.cell(box.low(axis)));
        }
        // An eighth is added, since the largest box of the set is likely to exceed the largest of a sample.
        extent = smaller(extent + extent / 8 + 1, tuning::most_mapped_extent * cell_steps);
        const double margin = power_of_two(exponent) * (extent + 2 * cell_steps);
        steps = all.within(key_near(value_of(bounds.low(axis), kind) - margin, kind),
                           key_near(value_of(bounds.high(axis), kind) + margin, kind));
        return true;
    }

    // Leaves `map` without cells if it would not pay.
    HANTEI_DETAIL_NOINLINE static void draw_map(const Boxes& few, const KeyBox& bounds, const Boxes& sample,
                                                KeyKind kind, Arena arena, CullMap& map) {
        constexpr std::size_t word = sizeof(std::uint64_t);
        const std::size_t room = smaller(arena.left(), tuning::most_map_cells);
        const double width = extent_of(bounds, Axis::x, kind), height = extent_of(bounds, Axis::y, kind);
        // It starts with the finest square cells that could fit, and doubles their width and height in turn.
        const int least = larger(Quantiser::least_exponent(kind),
                                 (exponent_of(width * height / static_cast<double>(room)) + 1) / 2 -
                                     static_cast<int>(CullMap::step_bits));
        std::uint64_t rows = 0;
        for (int doublings = 0;; ++doublings) {
            constexpr int most_doublings = 6;
            if (doublings > most_doublings ||
                !lay_out(Axis::x, bounds, sample, kind, least + doublings / 2, map.x, map.most_width) ||
                !lay_out(Axis::y, bounds, sample, kind, least + (doublings + 1) / 2, map.y, map.most_height))
                return;
            map.columns = static_cast<std::uint32_t>(map.x.cell(map.x.high) / cell_steps) + 1;
            rows = static_cast<std::uint64_t>(map.y.cell(map.y.high) / cell_steps) + 1;
            if (rows * map.columns + word <= room) break;
        }

        map.marked_cell = static_cast<std::uint32_t>(rows * map.columns);
        auto* const cells = arena.take_zeroed<std::uint8_t>(map.marked_cell + word);
        cells[map.marked_cell] = 1;
        const Quantiser x = map.x, y = map.y;
        std::size_t unmarked = map.marked_cell;
        for (const KeyBox& box : Span<const KeyBox>{few.box, few.count}) {
            const auto cell_of = [](Key step) {
                return static_cast<std::size_t>(larger(step, 0)) / cell_steps;
            };
            const std::size_t left = cell_of(x.cell(box.x1) - map.most_width),
                              columns = cell_of(x.cell(box.x2)) + 1 - left;
            const std::size_t top = cell_of(y.cell(box.y1) - map.most_height),
                              bottom = cell_of(y.cell(box.y2));
            const std::size_t area = columns * (bottom + 1 - top);
            HANTEI_DETAIL_ASSERT(left + columns <= map.columns && bottom < rows);
            // A map that is mostly marked would cull little.
            if (area > unmarked) return;
            unmarked -= area;
            for (std::size_t row = top; row <= bottom; ++row) mark(cells + row * map.columns + left, columns);
        }
        map.cells = cells;
    }

    // Sets `count` cells to 1, a word at a time. Most stretches are a few cells, for which memset is slow.
    HANTEI_DETAIL_PRIVATE HANTEI_DETAIL_INLINE static void mark(std::uint8_t* cells, std::size_t count) {
        constexpr std::size_t word = sizeof(std::uint64_t);
        static constexpr std::uint8_t ones_then_zeros[2 * word] = {1, 1, 1, 1, 1, 1, 1, 1};
        for (; count > word; count -= word, cells += word) std::memcpy(cells, ones_then_zeros, word);
        std::uint64_t marks = 0, before = 0;
        std::memcpy(&marks, ones_then_zeros + word - count, word);
        std::memcpy(&before, cells, word);
        marks |= before;
        std::memcpy(cells, &marks, word);
    }
};

}  // namespace hantei::detail
