// Culling: while a large set is read, drops those of its boxes that are nowhere near a small set. They are
// then never stored, sorted or probed, which is most of the cost of many bullets against a few targets.
//
// Against very few boxes, each of the many is simply tested. Against some more, those are drawn on a coarse
// map, grown up and to the left by the size of the many. One look at the map, where a box starts, then tells
// if it can touch any.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernel_table.hpp"
#include "tuning.hpp"

namespace hantei::detail {

class CullPlanner {
public:
    // See `plan_cull` in api.hpp.
    HANTEI_DETAIL_NOINLINE static bool plan(unsigned lanes, const Boxes& few, const Boxes& first_of_many,
                                            std::size_t many, Encoding encoding, Arena arena, Cull& out) {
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
                draw_map(few, bounds, first_of_many, encoding.kind, arena, out.map);
        }

        // A rounded type's upper keys have no float of their own.
        out.has_float_windows = !out.map.cells && encoding.kind == KeyKind::floats &&
                                encoding.high_offset <= 0 && !HANTEI_DETAIL_FAST_MATH;
        if (!out.has_float_windows) return true;
        for (KeyBox& window : Span<KeyBox>{out.windows, out.window_count})
            window = {flip_negative(window.x1), flip_negative(window.y1), flip_negative(window.x2),
                      flip_negative(window.y2)};
        return true;
    }

    // Returns the boxes that are kept. It may move them to the front of `room`, where `raw` may lie.
    HANTEI_DETAIL_INLINE static RawBoxes apply(const Kernels& kernels, const Cull& cull, const RawBoxes& raw,
                                               Encoding encoding, KeyBox* room, Id* ids) {
        HANTEI_DETAIL_ASSERT(raw.count <= RawBoxes::most);
        std::uint32_t kept[RawBoxes::most + max_lanes];
        const std::size_t count = kernels.cull(raw, encoding, cull, kept);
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

    // Steps over the keys from `low` to `high`, with empty cells on both sides for all that lies beyond.
    HANTEI_DETAIL_NOINLINE static bool lay_out(Axis axis, const KeyBox& bounds, const Boxes& sample,
                                               KeyKind kind, int exponent, Quantiser& steps, Key& reach) {
        if (exponent < Quantiser::least_exponent(kind) || exponent > Quantiser::most_exponent(kind))
            return false;
        const Quantiser all(kind, exponent, bounds.low(axis));
        constexpr std::size_t samples = 16;
        reach = 0;
        for (std::size_t k = 0; k < samples; ++k) {
            const KeyBox& box = sample.box[k * sample.count / samples];
            reach = larger(reach, all.cell(box.high(axis)) - all.cell(box.low(axis)));
        }
        // The largest of a few falls a little short of the largest of all.
        reach = smaller(reach + reach / 8 + 1, tuning::most_map_reach * cell_steps);
        const double margin = power_of_two(exponent) * (reach + 2 * cell_steps);
        steps = all.within(key_near(value_of(bounds.low(axis), kind) - margin, kind),
                           key_near(value_of(bounds.high(axis), kind) + margin, kind));
        return true;
    }

    // Leaves `map` without cells if it would not pay.
    HANTEI_DETAIL_NOINLINE static void draw_map(const Boxes& few, const KeyBox& bounds, const Boxes& sample,
                                                KeyKind kind, Arena arena, CullMap& map) {
        constexpr std::size_t word = sizeof(std::uint64_t);
        const std::size_t room = smaller(arena.left(), tuning::most_map_cells);
        const double width = value_of(bounds.x2, kind) - value_of(bounds.x1, kind),
                     height = value_of(bounds.y2, kind) - value_of(bounds.y1, kind);
        // The finest steps that fit, in nearly square cells.
        const int least = larger(Quantiser::least_exponent(kind),
                                 (exponent_of(width * height / static_cast<double>(room)) + 1) / 2 -
                                     static_cast<int>(CullMap::step_bits));
        std::uint64_t rows = 0;
        for (int doublings = 0;; ++doublings) {
            constexpr int most_doublings = 6;
            if (doublings > most_doublings ||
                !lay_out(Axis::x, bounds, sample, kind, least + doublings / 2, map.x, map.reach_x) ||
                !lay_out(Axis::y, bounds, sample, kind, least + (doublings + 1) / 2, map.y, map.reach_y))
                return;
            map.columns = static_cast<std::uint32_t>(map.x.cell(map.x.high) / cell_steps) + 1;
            rows = static_cast<std::uint64_t>(map.y.cell(map.y.high) / cell_steps) + 1;
            if (rows * map.columns + word <= room) break;
        }

        map.marked_cell = static_cast<std::uint32_t>(rows * map.columns);
        auto* const cells = arena.take<std::uint8_t>(map.marked_cell + word);
        std::memset(cells, 0, map.marked_cell + word);
        cells[map.marked_cell] = 1;
        const Quantiser x = map.x, y = map.y;
        std::size_t unmarked = map.marked_cell;
        for (const KeyBox& box : Span<const KeyBox>{few.box, few.count}) {
            const auto cell_of = [](Key step) {
                return static_cast<std::size_t>(larger(step, 0)) / cell_steps;
            };
            const std::size_t left = cell_of(x.cell(box.x1) - map.reach_x),
                              columns = cell_of(x.cell(box.x2)) + 1 - left;
            const std::size_t top = cell_of(y.cell(box.y1) - map.reach_y), bottom = cell_of(y.cell(box.y2));
            const std::size_t area = columns * (bottom + 1 - top);
            if (area > unmarked) return;
            unmarked -= area;
            for (std::size_t row = top; row <= bottom; ++row) mark(cells + row * map.columns + left, columns);
        }
        map.cells = cells;
    }

    // A word at a time: most stretches are a few cells, for which a call to memset is slow.
    HANTEI_DETAIL_INLINE static void mark(std::uint8_t* cells, std::size_t count) {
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
