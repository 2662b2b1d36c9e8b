// A shortcut past the tree, for small probes among boxes that are evenly spread, such as tiles and walls.
//
// The world is a grid of pages, each two cells wide and high, so that neighbours overlap. A probe that is no
// larger than a cell lies within the page that starts in its cell, and that page lists all that it can hit.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../core/block.hpp"
#include "kernels.hpp"
#include "survey.hpp"

namespace hantei::detail {

class AtlasBuilder {
public:
    // `boxes` must outlive the atlas.
    AtlasBuilder(const Boxes& boxes, KeyKind kind) : boxes_(boxes), kind_(kind) {}

    // Puts the atlas into `owner`. There is none if its pages would be too long, or take over `most_bytes` to
    // build.
    Atlas build(const Memory& memory, Bytes most_bytes, Block& owner) const {
        if (boxes_.count < least_boxes || boxes_.count > most_boxes) return {};
        const Reach x = reach(Axis::x), y = reach(Axis::y);
        // Cells of at least two boxes' area, or where all lie in one line, of two boxes' share of its length.
        const double count = static_cast<double>(boxes_.count);
        const double spacing =
            larger(std::sqrt(2 * x.length * y.length / count), 2 * larger(x.length, y.length) / count);
        Atlas atlas;
        if (!lay_out(x, larger(2 * x.extent, spacing), atlas.x) ||
            !lay_out(y, larger(2 * y.extent, spacing), atlas.y))
            return {};

        const std::size_t pages = std::size_t{atlas.x.cells} * atlas.y.cells;
        const Bytes page_bytes = 2 * bytes_for<std::uint32_t>(pages + 1);
        if (page_bytes > most_bytes) return {};
        Block counting(memory, bytes_for<std::uint32_t>(pages));
        const Span<std::uint32_t> lengths{counting.arena().take<std::uint32_t>(pages), pages};
        const std::size_t entries =
            count_entries(atlas, lengths, (most_bytes - page_bytes) / (2 * sizeof(std::uint32_t)));
        if (entries == 0) return {};

        owner = Block(memory, bytes_for<std::uint32_t>(pages + 1) +
                                  2 * bytes_for<std::uint32_t>(entries + Atlas::step));
        fill(atlas, lengths, entries, owner.arena());
        return atlas;
    }

private:
    static constexpr std::size_t least_boxes = 2 * TreeNode::width;
    static constexpr std::size_t most_boxes = std::size_t{1} << 24;  // Keeps every bin below 2^31.

    struct Reach {
        Stretch stretch;
        double length, extent;  // Of the stretch, and of a typical box.
    };

    // From the first end to the last start, so that endless boxes do not count.
    Reach reach(Axis axis) const {
        Key first_end = highest<Key>, last_start = lowest<Key>;
        for (const KeyBox& box : Span<const KeyBox>{boxes_.box, boxes_.count})
            first_end = smaller(first_end, box.high(axis)), last_start = larger(last_start, box.low(axis));
        const auto length = [&](Key low, Key high) { return value_of(high, kind_) - value_of(low, kind_); };
        constexpr std::size_t samples = 15;
        double extents[samples];
        for (std::size_t k = 0; k < samples; ++k) {
            const KeyBox& box = boxes_.box[sample_position(k, samples, boxes_.count)];
            extents[k] = length(box.low(axis), box.high(axis));
        }
        insertion_sort(Span<double>{extents, samples}, [](double extent) { return extent; });
        const Stretch stretch{axis, smaller(first_end, last_start), last_start, kind_ == KeyKind::floats};
        return {stretch, length(stretch.low, stretch.high), extents[samples / 2]};
    }

    // Bins are a power of two wide. That makes scaling exact, so every instruction set and rounding mode puts
    // a key into the same bin as the build did.
    static bool lay_out(const Reach& reach, double least_cell, AtlasAxis& out) {
        int exponent = 0;
        // A tile's size comes out a little too large from rounded keys.
        std::frexp(larger(least_cell * 0.99, reach.stretch.by_value ? 0x1p-64 : 0.5), &exponent);
        static_cast<Stretch&>(out.ruler) = reach.stretch;
        if (reach.stretch.by_value) {
            const double scale = std::ldexp(1.0, Atlas::max_cell_shift - exponent);
            const double furthest = larger(-value_of(reach.stretch.low, KeyKind::floats),
                                           value_of(reach.stretch.high, KeyKind::floats));
            if (exponent > 64 || furthest * scale > 0x1p29) return false;
            out.ruler.scale = static_cast<float>(scale), out.cell_shift = Atlas::max_cell_shift;
        } else {
            out.cell_shift = static_cast<unsigned>(smaller(exponent, Atlas::max_cell_shift));
            out.ruler.shift = smaller(static_cast<unsigned>(exponent) - out.cell_shift, 31U);
        }
        out.cells = (bin_of(reach.stretch.high, out) >> out.cell_shift) + 1;
        return true;
    }

    static std::uint32_t bin_of(Key key, const AtlasAxis& axis) {
        return static_cast<std::uint32_t>(scalar::bins_of(key, axis.ruler));
    }

    // Calls `visit(cell, low, high)` for each page along one axis that has the box, with its ends on that
    // page.
    template <class Visit>
    static void for_each_cell(const KeyBox& box, const AtlasAxis& axis, Visit visit) {
        const std::uint32_t low = bin_of(box.low(axis.ruler.axis), axis),
                            high = bin_of(box.high(axis.ruler.axis), axis);
        for (std::uint32_t cell = larger(low >> axis.cell_shift, 1U) - 1; cell <= high >> axis.cell_shift;
             ++cell) {
            const std::uint32_t start = cell << axis.cell_shift;
            visit(cell, larger(low, start) - start, smaller(high - start, Atlas::last_bin));
        }
    }

    // Calls `visit(page, word)`.
    template <class Visit>
    static void for_each_page(const KeyBox& box, const Atlas& atlas, Visit visit) {
        for_each_cell(box, atlas.y, [&](std::size_t row, std::uint32_t y1, std::uint32_t y2) {
            for_each_cell(box, atlas.x, [&](std::size_t column, std::uint32_t x1, std::uint32_t x2) {
                visit(row * atlas.x.cells + column,
                      x1 | y1 << 8 | (Atlas::last_bin - x2) << 16 | (Atlas::last_bin - y2) << 24);
            });
        });
    }

    // Returns 0 if the atlas would not pay.
    std::size_t count_entries(const Atlas& atlas, Span<std::uint32_t> lengths, Bytes most) const {
        std::memset(lengths.data, 0, lengths.size * sizeof(std::uint32_t));
        std::size_t entries = 0;
        std::uint64_t crowding = 0;  // Half the sum of the squares of the lengths.
        for (const KeyBox& box : Span<const KeyBox>{boxes_.box, boxes_.count}) {
            for_each_page(box, atlas,
                          [&](std::size_t page, std::uint32_t) { ++entries, crowding += lengths[page]++; });
            if (entries > most) return 0;
        }
        const std::uint64_t typical_length = 2 * crowding / entries;
        return typical_length > Atlas::longest_page / 2 ? 0 : entries;
    }

    void fill(Atlas& atlas, Span<std::uint32_t> next, std::size_t entries, Arena arena) const {
        auto* const starts = arena.take<std::uint32_t>(next.size + 1);
        auto* const words = arena.take<std::uint32_t>(entries + Atlas::step);
        auto* const positions = arena.take<std::uint32_t>(entries);
        starts[0] = 0;
        for (std::size_t page = 0; page < next.size; ++page)
            starts[page + 1] = starts[page] + std::exchange(next[page], starts[page]);
        std::memset(words + entries, 0, Atlas::step * sizeof(std::uint32_t));
        for (std::uint32_t k = 0; k < boxes_.count; ++k) {
            for_each_page(boxes_.box[k], atlas, [&](std::size_t page, std::uint32_t word) {
                words[next[page]] = word, positions[next[page]++] = k;
            });
        }
        atlas.starts = starts, atlas.words = words, atlas.positions = positions, atlas.boxes = boxes_;
        atlas.has_gaps = boxes_.has_gaps();
    }

    Boxes boxes_;
    KeyKind kind_;
};

}  // namespace hantei::detail
