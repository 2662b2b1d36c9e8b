// Cells that wrap round, as on a torus, so that a grid needs no bounds.
//
// A box is kept in the cell of its top-left corner. So a probe looks as far up and to the left as the grid's
// largest box is long. Places are measured in steps, which are finer than cells, to keep that distance short.
// Distant cells share a slot, which costs tests and changes no answer, since a probe looks at no slot twice.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../broadphase/keys.hpp"
#include "lookup_types.hpp"

namespace hantei::detail {

struct CellAxis {
    static constexpr int most_step_bits = 3;

    Quantiser steps;         // Its origin is 0.
    int exponent = 0;        // A cell is 2^this long.
    unsigned step_bits = 0;  // From steps to cells.
    unsigned cell_bits = 0;  // There are 2^this cells.
    Key extent_limit = 0;    // In steps: a box that is longer than this is oversize.
    Key most_extent = 0;     // In steps: the length of the longest box in the grid.

    CellAxis() = default;

    // For boxes up to `longest`. The exponent is one that a Quantiser takes.
    CellAxis(KeyKind kind, int cell_exponent, Key start, double longest) : exponent(cell_exponent) {
        const int step = larger(Quantiser::least_exponent(kind), exponent - most_step_bits);
        steps = Quantiser(kind, step, start);
        steps.origin = 0;
        HANTEI_DETAIL_ASSERT(step <= exponent);
        step_bits = static_cast<unsigned>(exponent - step);
        extent_limit =
            static_cast<Key>(smaller<double>(longest / power_of_two(step), 1 << Quantiser::range_exponent)) +
            1;
    }

    HANTEI_DETAIL_INLINE std::uint32_t cells() const { return std::uint32_t{1} << cell_bits; }

    HANTEI_DETAIL_INLINE std::uint32_t cell_of(Key step) const {
        return static_cast<std::uint32_t>(step) >> step_bits & (cells() - 1);
    }
};

// The slots are the cells, row by row.
struct Cells {
    CellAxis x, y;

    HANTEI_DETAIL_INLINE std::uint32_t slot_count() const { return x.cells() << y.cell_bits; }
    HANTEI_DETAIL_INLINE std::uint32_t row_start(std::uint32_t row) const {
        return (row & (y.cells() - 1)) << x.cell_bits;
    }

    // Halves the cells of the axis that has more, until there are at most 2^bits slots.
    void fold(unsigned bits) {
        while (x.cell_bits + y.cell_bits > bits) --(x.cell_bits > y.cell_bits ? x : y).cell_bits;
    }
};

// The cells in which a box must start to touch a probe. They may wrap round, but have no cell twice.
struct CellBlock {
    std::uint32_t column, row;  // Of the first.
    std::uint32_t columns, rows;
};

// The same as Cells, laid out for a search. Each array has an entry for x1, y1, x2 and y2, so that compilers
// work on all four in one vector.
class CellFinder {
public:
    CellFinder() = default;

    explicit CellFinder(const Cells& cells)
        : kind_(cells.x.steps.kind), width_(cells.x.cells()), height_(cells.y.cells()) {
        for (unsigned k = 0; k < 4; ++k) {
            const CellAxis& axis = k % 2 == 0 ? cells.x : cells.y;
            low_[k] = axis.steps.low;
            high_[k] = axis.steps.high;
            scale_[k] = axis.steps.scale;
            shift_[k] = axis.steps.shift;
            look_back_[k] = k < 2 ? axis.most_extent : 0;
            step_bits_[k] = axis.step_bits;
        }
    }

    HANTEI_DETAIL_INLINE std::uint32_t width() const { return width_; }
    HANTEI_DETAIL_INLINE std::uint32_t height() const { return height_; }

    // The steps are those of `Quantiser::cell`.
    HANTEI_DETAIL_INLINE CellBlock around(const KeyBox& probe) const {
        Key at[4];
        std::memcpy(at, &probe, sizeof at);
        for (unsigned k = 0; k < 4; ++k) at[k] = smaller(larger(at[k], low_[k]), high_[k]);
        if (kind_ == KeyKind::floats) {
            float values[4];
            for (Key& key : at) key = flip_negative(key);
            std::memcpy(values, at, sizeof values);
            for (unsigned k = 0; k < 4; ++k) at[k] = static_cast<Key>(values[k] * scale_[k]);
        } else {
            for (unsigned k = 0; k < 4; ++k)
                at[k] = static_cast<Key>(
                    (static_cast<std::uint32_t>(at[k]) - static_cast<std::uint32_t>(low_[k])) >> shift_[k]);
        }
        for (unsigned k = 0; k < 4; ++k) at[k] = (at[k] - look_back_[k]) >> step_bits_[k];
        return {static_cast<std::uint32_t>(at[0]) & (width_ - 1),
                static_cast<std::uint32_t>(at[1]) & (height_ - 1),
                smaller(static_cast<std::uint32_t>(at[2] - at[0] + 1), width_),
                smaller(static_cast<std::uint32_t>(at[3] - at[1] + 1), height_)};
    }

    // The first slot of a row, which may have wrapped round.
    HANTEI_DETAIL_INLINE std::size_t row_start(std::uint32_t row) const {
        return std::size_t{row & (height_ - 1)} * width_;
    }

private:
    Key low_[4]{}, high_[4]{}, look_back_[4]{};
    float scale_[4]{};
    unsigned shift_[4]{}, step_bits_[4]{};
    KeyKind kind_ = KeyKind::integers;
    std::uint32_t width_ = 1, height_ = 1;
};

// What a search needs of a CellGrid.
struct SortedBoxes {
    static constexpr std::size_t most_levels = 4;

    struct Level {
        CellFinder cells;
        const std::uint32_t* starts = nullptr;  // Among the sorted boxes: for each slot, and for the end.
    };

    Bvh::Level leaves;
    const Id* ids = nullptr;
    std::size_t depth = 0;
    std::uint32_t in_levels = 0;  // How many boxes the levels have. The rest follow in no order.
    Level levels[most_levels];
};

}  // namespace hantei::detail
