// The shortcut for a ray among full tiles: a grid walk from cell to cell, as by Amanatides and Woo.
//
// It answers only where rounding cannot matter, and then gives the same bits as the exact tests of each tile
// would. It is unsure of a ray that starts in a tile or on a line of the grid, or that grazes a tile's
// corner.
#pragma once

#include <cmath>
#include <cstdint>

#include "../narrowphase/sweep.hpp"
#include "tile_grid.hpp"

namespace hantei::detail {

// A ray's way across the columns or the rows.
struct GridCrossing {
    Line line = 0, turn = 0;
    Line end = 0;      // The first line that it does not reach, or that is off the map.
    double ahead = 0;  // How far it goes in its first line, in cells.

    // False unless it starts on the map, and more than `margin` from the sides of its line.
    HANTEI_DETAIL_RELEASE_INLINE bool begin(const Lines& all, double start, double step, double margin) {
        const double within = start - static_cast<double>(all.first);
        if (!(within > 0 && within < static_cast<double>(all.count()))) return false;
        const auto passed = static_cast<Line>(within);
        const double behind = within - static_cast<double>(passed), off_middle = behind - 0.5;
        if (std::abs(off_middle) + margin >= 0.5) return false;
        line = all.first + passed;
        turn = 1 - 2 * Line{step < 0};
        ahead = 0.5 - times(off_middle, static_cast<double>(turn));
        const auto crossings = static_cast<Line>(std::abs(step) + margin - ahead + 1);
        end = larger(all.first - 1, smaller(line + turn * (crossings + 1), all.last + 1));
        return true;
    }
};

// Whether it is sure. If so, it has called `take(column, row, touch)` for the first tile that
// `is_solid(column, row)`, unless the ray meets none. That is asked only on the map.
template <class T, class F, class IsSolid, class Take>
HANTEI_DETAIL_RELEASE_INLINE bool walk_grid(const TileGrid<T>& grid, const Vec2<T>& from,
                                            const Vec2<F>& motion, IsSolid is_solid, Take take) {
    const Vec2<double> start{grid.x.place_of(from.x), grid.y.place_of(from.y)},
        step = grid.in_cells(vec2_cast<double>(motion));
    // The margin grows with the ray, so one of 2^15 cells is never sure, and nothing below can overflow.
    const double length = taxicab_length(step);
    const double margin = larger(grid.x.margin(start.x, start.x), grid.y.margin(start.y, start.y)) +
                          times(length, 4.0 * time_margin);
    GridCrossing x, y;
    if (!x.begin(grid.x.lines(), start.x, step.x, margin) ||
        !y.begin(grid.y.lines(), start.y, step.y, margin))
        return false;
    const auto has = [&](Line column, Line row) HANTEI_DETAIL_INLINE_LAMBDA {
        return is_solid(static_cast<int>(column), static_cast<int>(row));
    };
    if (has(x.line, y.line)) return false;

    // `side` says on which side the ray passes the far corner of its cell, and so which line it crosses next.
    // It is in fixed point, which lets a step do without a branch that could not be predicted.
    const auto fixed = [](double value)
                           HANTEI_DETAIL_INLINE_LAMBDA { return static_cast<std::int64_t>(value * 0x1p40); };
    const std::int64_t run = fixed(std::abs(step.x)), rise = fixed(std::abs(step.y)),
                       grazing = fixed(times(margin, length)) + 4;
    std::int64_t side = fixed(times(x.ahead, std::abs(step.y)) - times(y.ahead, std::abs(step.x)));
    for (;;) {
        if (HANTEI_DETAIL_UNLIKELY(static_cast<std::uint64_t>(side + grazing) <=
                                   static_cast<std::uint64_t>(2 * grazing))) {
            // A ray that runs nearly along a line grazes several corners.
            const Line column = x.line + x.turn, row = y.line + y.turn;
            if (smaller(run, rise) <= 2 * grazing || !grid.x.has(column) || !grid.y.has(row) ||
                has(column, y.line) || has(x.line, row) || has(column, row))
                return false;
        }
        const std::int64_t across = -std::int64_t{side < 0};
        x.line += x.turn & across;
        y.line += y.turn & ~across;
        side += ((rise + run) & across) - run;
        if (x.line == x.end || y.line == y.end) return true;
        if (HANTEI_DETAIL_LIKELY(!has(x.line, y.line))) continue;

        const auto time_to = [](const TileAxis<T>& axis, const GridCrossing& way, T own,
                                F speed) HANTEI_DETAIL_INLINE_LAMBDA {
            return difference<Precise<T>>(axis.edge(way.line + Line{way.turn < 0}), own) / speed;
        };
        const Precise<T> time =
            across != 0 ? time_to(grid.x, x, from.x, motion.x) : time_to(grid.y, y, from.y, motion.y);
        const Vec2<F> normal{static_cast<F>(x.turn & across), static_cast<F>(y.turn & ~across)};
        if (time <= 1)
            take(static_cast<int>(x.line), static_cast<int>(y.line), Touch<F>{converted<F>(time), normal});
        return true;
    }
}

}  // namespace hantei::detail
