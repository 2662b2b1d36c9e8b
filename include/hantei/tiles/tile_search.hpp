// Searches a tile map cell by cell, by the interface in query/search.hpp.
//
// A cast visits the cells in the order in which its box gets to them: the grid walk of Amanatides and Woo,
// made by the box's leading corner. Each time that corner enters a column or a row, the box covers one more
// strip of cells, from there back to its trailing side. So no cell comes twice. A ray is a box as wide as its
// rounding, and its strip is one cell unless it grazes a corner.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "../check/motion.hpp"
#include "../query/search.hpp"
#include "tile_solid.hpp"

namespace hantei::detail {

// A motion in very small cells could overflow. One of this many has a margin that covers any map.
inline constexpr double longest_walk = 0x1p300;

// A box's way across the columns or the rows. Its places count from the side of the map that it comes from.
class Crossing {
public:
    double back, front, speed;
    Line turn;      // What a step adds to a line.
    Line line = 0;  // That of the leading corner.
    Line stop = 0;  // The first line that it does not reach, or that is off the map.

    // The box is from `low` to `high`, and is grown by `margin`.
    template <class T>
    HANTEI_DETAIL_INLINE Crossing(const TileAxis<T>& axis, double low, double high, double step,
                                  double margin)
        : speed(smaller(std::abs(step), longest_walk)),
          turn(1 - 2 * Line{std::signbit(step)}),
          last_(axis.length() - 1) {
        const double sign = std::copysign(1.0, step), half = axis.length() / 2,
                     middle = axis.first_place() + half;
        const double p = sign * (low - middle), q = sign * (high - middle);
        back = smaller(p, q) + (half - margin);
        front = larger(p, q) + (half + margin);
        base_ = axis.lines().first + ((axis.lines().count() - 1) & (turn >> 1));
    }

    HANTEI_DETAIL_INLINE double time_to(double place) const {
        return (place - front) / larger(speed, double{least_normal<float>});
    }

    HANTEI_DETAIL_INLINE void advance(double time) {
        back += times(speed, time);
        front = positive_part(front + times(speed, time));
    }

    // Puts the leading corner into its first line, and returns how far it is into that.
    HANTEI_DETAIL_INLINE double begin() {
        const auto passed = static_cast<Line>(smaller(front, last_));
        line = base_ + turn * passed;
        return smaller(front - static_cast<double>(passed), 1.0);
    }

    // It is never before the next line.
    HANTEI_DETAIL_INLINE void stop_after(double way) {
        stop = base_ + turn * (larger(static_cast<Line>(smaller(front + way, last_)), lines_passed()) + 1);
    }

    HANTEI_DETAIL_INLINE double time_of_entry() const { return time_to(static_cast<double>(lines_passed())); }
    HANTEI_DETAIL_INLINE bool has_left_map() const { return static_cast<double>(lines_passed()) > last_; }
    HANTEI_DETAIL_INLINE bool is_gone_by(double time) const { return back + times(speed, time) >= last_ + 1; }

    // The line of the trailing side at a time, as far as that is on the map and not ahead of the corner.
    HANTEI_DETAIL_INLINE Line trailing_line(double time) const {
        const double place = smaller(positive_part(back + times(speed, time)), last_);
        return base_ + turn * smaller(static_cast<Line>(place), lines_passed());
    }

private:
    HANTEI_DETAIL_INLINE Line lines_passed() const { return (line - base_) * turn; }

    double last_;
    Line base_;
};

// Calls `visit(column, row)` for the cells whose tiles a path may touch by the time `limit`, if
// `is_there(column, row)`. `visit` may lower the limit, and returns whether to go on.
//
// Where the whole box plainly goes in through one face of such a cell, `enter(column, row, normal)` is called
// first, with that face's inward normal. If it returns true the walk ends. `IsThin` says that the box is far
// smaller than a cell, which is only a matter of speed.
template <bool IsThin, class T, class F, class IsThere, class Enter, class Visit>
HANTEI_DETAIL_RELEASE_INLINE void walk_grid(const TileGrid<T>& grid, const Aabb<double>& from,
                                            const Vec2<double>& step, const F& limit, IsThere is_there,
                                            Enter enter, Visit visit) {
    const double length = smaller(taxicab_length(step), 2 * longest_walk),
                 margin = grid.path_margin(from, length);
    Crossing x(grid.x, from.x1, from.x2, step.x, margin), y(grid.y, from.y1, from.y2, step.y, margin);
    double start = 0, most_time = 1;
    if (HANTEI_DETAIL_UNLIKELY(smaller(x.front, y.front) < 0)) {
        start = larger(x.time_to(0), y.time_to(0));
        if (start > static_cast<double>(limit)) return;
        x.advance(start);
        y.advance(start);
    }
    if (HANTEI_DETAIL_UNLIKELY(x.back >= grid.x.length() || y.back >= grid.y.length() || grid.is_empty()))
        return;
    const Vec2<double> size{x.front - x.back, y.front - y.back}, behind{x.begin(), y.begin()};
    if (grid.is_endless()) {
        if (times(size.x, size.y) > most_endless_cells) fail_on_endless_search();
        most_time = most_endless_cells / (times(x.speed, size.y + 1) + times(y.speed, size.x + 1) + 1);
    }

    // Empty strips are passed over by reading this many cells behind the corner's, which is nearly always
    // enough. A loop of their true lengths could not be predicted.
    constexpr double most_depth = 3, nearly_a_cell = 15.0 / 16;
    const Line depth =
        IsThin ? 0 : static_cast<Line>(smaller(larger(size.x, size.y) + nearly_a_cell, most_depth));
    const auto excess = [&](double extent) HANTEI_DETAIL_INLINE_LAMBDA {
        return IsThin ? smaller(extent, 1.0)
                      : smaller(positive_part(extent - static_cast<double>(depth)), 1.0);
    };

    // `side` says on which side the leading corner passes the far corner of its cell, and so which line it
    // enters next. It is in fixed point, which lets a step do without a branch that could not be predicted.
    // The next strip is no longer than is read if it lies in the `narrow` numbers from `least_narrow` on.
    static constexpr double unit = 0x1p40, drift_per_cell = 16 / unit;
    const auto fixed = [](double value)
                           HANTEI_DETAIL_INLINE_LAMBDA { return static_cast<std::int64_t>(value); };
    const Vec2<double> heading =
        Vec2<double>{x.speed, y.speed} * (unit / larger(length, double{least_normal<float>}));
    std::int64_t run = fixed(heading.x), rise = fixed(heading.y);
    std::int64_t side = fixed(times(1 - behind.x, heading.y) - times(1 - behind.y, heading.x));
    const std::int64_t height = fixed(times(excess(size.y), heading.x)),
                       width = fixed(times(excess(size.x), heading.y)), least_narrow = height - run + 1;
    auto narrow = static_cast<std::uint64_t>(larger<std::int64_t>(rise - width - least_narrow, 0));

    // The stops allow for the drift of `side`, which could otherwise end the walk early.
    const auto set_stops = [&]() HANTEI_DETAIL_INLINE_LAMBDA {
        const double time = positive_part(smaller(static_cast<double>(limit) - start, most_time));
        x.stop_after(times(x.speed, time) + times(length + 1, drift_per_cell));
        y.stop_after(times(y.speed, time) + times(length + 1, drift_per_cell));
    };
    const auto has = [&](Line column, Line row) HANTEI_DETAIL_INLINE_LAMBDA {
        return is_there(static_cast<int>(column), static_cast<int>(row));
    };
    set_stops();

    Vec2<Line> first{x.line, y.line};  // The strip goes from this cell to that of the leading corner.
    if (HANTEI_DETAIL_UNLIKELY(size.x > behind.x || size.y > behind.y))
        first = {x.trailing_line(0), y.trailing_line(0)};
    bool has_strip = first.x != x.line || first.y != y.line || has(x.line, y.line), is_at_rim = false;
    for (;;) {
        for (Line row = first.y; has_strip && row != y.line + y.turn; row += y.turn) {
            for (Line column = first.x; column != x.line + x.turn; column += x.turn) {
                if (HANTEI_DETAIL_LIKELY(!has(column, row))) continue;
                if (!visit(static_cast<int>(column), static_cast<int>(row))) return;
                set_stops();
            }
        }

        std::int64_t across = 0, passing = 0;
        const auto is_narrow = [&]() HANTEI_DETAIL_INLINE_LAMBDA {
            return static_cast<std::uint64_t>(passing - least_narrow) < narrow;
        };
        const auto is_empty = [&]() HANTEI_DETAIL_INLINE_LAMBDA {
            const Vec2<Line> back{x.turn & ~across, y.turn & across};
            if (depth > 0 && !(grid.x.has(x.line - depth * back.x) && grid.y.has(y.line - depth * back.y)))
                return false;
            int found = int{has(x.line, y.line)};
            for (Line k = 1; k <= depth; ++k) found |= int{has(x.line - k * back.x, y.line - k * back.y)};
            return found == 0;
        };
        do {
            passing = side;
            across = -std::int64_t{side < 0};
            x.line += x.turn & across;
            y.line += y.turn & ~across;
            side += ((rise + run) & across) - run;
        } while (x.line != x.stop && y.line != y.stop && is_narrow() && is_empty());

        first = {x.line, y.line};
        has_strip = x.line != x.stop && y.line != y.stop;
        if (!has_strip) {
            if (HANTEI_DETAIL_LIKELY(is_at_rim || !(x.has_left_map() || y.has_left_map()))) break;
            // What trails the corner may still be on the map, so the corner goes on along the rim.
            x.line -= x.turn & across;
            y.line -= y.turn & ~across;
            is_at_rim = true;
            side = ~across;
            run = rise = 0;
            narrow = 0;
        } else if (depth == 0 && is_narrow()) {
            if (std::abs(passing) > height + width &&
                enter(static_cast<int>(x.line), static_cast<int>(y.line),
                      Vec2<Line>{x.turn & across, y.turn & ~across}))
                return;
        } else {
            const double time = across != 0 ? x.time_of_entry() : y.time_of_entry();
            if (is_at_rim && (across != 0 ? y.is_gone_by(time) : x.is_gone_by(time))) break;
            first = across != 0 ? Vec2<Line>{x.line, y.trailing_line(time)}
                                : Vec2<Line>{x.trailing_line(time), y.line};
        }
    }
    if (HANTEI_DETAIL_UNLIKELY(static_cast<double>(limit) - start > most_time)) fail_on_endless_search();
}

template <class Reader, class Bounds>
class SetSearch<Structure::grid, Reader, Bounds> {
    using T = typename Reader::Coordinate;
    using Grid = TileGrid<Raw<T>>;
    static constexpr bool is_swept = Bounds::template is_swept<Reader>;

public:
    // A tile that moves covers more than its cell, as one that sticks out does.
    HANTEI_DETAIL_INLINE explicit SetSearch(const Reader& reader) : reader_(reader), grid_(reader.grid()) {
        if constexpr (is_swept) {
            Tile first{0, 0};
            const Vec2<Real<T>> motion = reader.size() > 0 ? motion_of(reader, first) : Vec2<Real<T>>{};
            has_valid_motion_ = in_range(motion);
            if (!has_valid_motion_) {
                invalid_.add(0);
                return;
            }
            const Vec2<double> step = grid_.in_cells(vec2_cast<double>(motion));
            travel_ = grown(box_around(Vec2<double>{}, step), times(taxicab_length(step), 2.0 * time_margin));
            grid_.x.before -= travel_.x1;
            grid_.y.before -= travel_.y1;
            grid_.x.after += travel_.x2;
            grid_.y.after += travel_.y2;
        }
    }

    // A map whose motion is NaN counts as one invalid object, and a tile as often as it is read.
    HANTEI_DETAIL_INLINE const InvalidCount& invalid() const { return invalid_; }

    std::optional<Aabb<Precise<T>>> extent() const { return grid_.extent(); }

    // It goes in ascending order.
    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE bool overlap(const Probe& probe, Visit visit) {
        if (is_swept && !has_valid_motion_) return true;
        const Aabb<double> places = grid_.places_of(raw_value(probe.box));
        const Aabb<double> window = grid_.with_margin(places);
        const auto is_near = [&](const Aabb<double>& own) { return do_meet(own, window); };
        return grid_.for_each_in(
            places, [&]() HANTEI_DETAIL_INLINE_LAMBDA { return probe.band(); }, if_candidate(is_near, visit));
    }

    // With a `take`, a ray that plainly hits a face of a full tile calls `take(j, tile, touch)` in place of
    // `visit`, with what the exact test would find, and ends the search.
    template <class Probe, class Visit, class Take = Absent>
    HANTEI_DETAIL_INLINE bool within(const Probe& probe, const Real<T>& limit, Visit visit,
                                     [[maybe_unused]] Take take = {}) {
        if (is_swept && !has_valid_motion_) return true;
        bool goes_on = true;
        const auto noting = [&](Position j, Tile& tile) { return goes_on = visit(j, tile); };
        if constexpr (Probe::is_cast) {
            static constexpr bool fills_cell = !is_given<typename Reader::Shape> && !is_swept,
                                  is_point = std::is_same_v<decltype(probe.shape), Vec2<T>>;
            Aabb<double> from{};
            if constexpr (is_point && !is_whole<T>) {
                from = grid_.places_of(point_box(raw_value(probe.shape)));
            } else {
                from = grid_.places_of(finite_box(raw_value(probe.box)));
            }
            const Vec2<double> step = grid_.in_cells(vec2_cast<double>(probe.motion));
            const auto is_near = [&](const Aabb<double>& own) {
                return time_to_box(from, step, grown(own, grid_.path_margin(own, taxicab_length(step)))) <=
                       static_cast<double>(limit);
            };
            // The walk has a copy of the reader, which can then stay in registers.
            const auto is_there = [map = reader_](int column, int row) { return map.has({column, row}); };
            const auto enter = [&]([[maybe_unused]] int column, [[maybe_unused]] int row,
                                   [[maybe_unused]] const Vec2<Line>& normal) HANTEI_DETAIL_INLINE_LAMBDA {
                if constexpr (is_point && fills_cell && is_given<Take>)
                    return enter_face(probe, {column, row}, normal, take);
                return false;
            };
            walk_grid<is_point && fills_cell>(grid_, fills_cell ? from : grid_.with_overhang(from), step,
                                              limit, is_there, enter, if_candidate(is_near, noting));
        } else {
            if (grid_.is_endless() && probe.limit() == highest<Real<T>>) fail_on_endless_search();
            const auto is_near = [](const Aabb<double>& /*own*/) { return true; };
            grid_.for_each_around(raw_value(probe.box), limit, if_candidate(is_near, noting));
        }
        return goes_on;
    }

    // Tiles are read live, so each is delivered as it is found.
    template <class Probe, class Deliver>
    HANTEI_DETAIL_INLINE void overlap_in_order(const Probe& probe, Scratch& /*scratch*/, Deliver deliver) {
        overlap(probe, [&](Position j, const Tile& /*tile*/) HANTEI_DETAIL_INLINE_LAMBDA {
            return deliver(Span<Position>{&j, 1});
        });
    }

private:
    // Returns whether no later tile can be the ray's first hit.
    template <class Probe, class Take>
    HANTEI_DETAIL_INLINE bool enter_face(const Probe& ray, Tile tile, const Vec2<Line>& normal,
                                         Take& take) const {
        using F = Precise<T>;
        if (ray.edges != Edges::closed || reader_.is_deleted(tile) || !reader_.keeps(tile)) return false;
        const Vec2<Raw<T>> from = raw_value(ray.shape);
        // The axis is chosen without a branch, which could not be predicted.
        const F ways[] = {difference<F>(grid_.x.edge(tile.column + Line{normal.x < 0}), from.x),
                          difference<F>(grid_.y.edge(tile.row + Line{normal.y < 0}), from.y)};
        const F speeds[] = {ray.motion.x, ray.motion.y}, time = ways[normal.x == 0] / speeds[normal.x == 0];
        if (time <= 1)
            take(reader_.remember(tile), tile, Touch<Real<T>>::at(Entry<F>{time, vec2_cast<F>(normal)}));
        return true;
    }

    template <class IsNear, class Visit>
    HANTEI_DETAIL_INLINE auto if_candidate(const IsNear& is_near, Visit& visit) {
        return [this, &is_near, &visit](int column, int row) HANTEI_DETAIL_INLINE_LAMBDA {
            Tile tile{column, row};
            const auto count = [&] { invalid_.add(static_cast<std::size_t>(reader_.remember(tile))); };
            const auto comes_near = [&](const Aabb<double>& own) {
                return is_near(is_swept ? Aabb<double>{own.x1 + travel_.x1, own.y1 + travel_.y1,
                                                       own.x2 + travel_.x2, own.y2 + travel_.y2}
                                        : own);
            };
            return !is_candidate(reader_, tile, comes_near, count) || visit(reader_.remember(tile), tile);
        };
    }

    const Reader& reader_;
    std::conditional_t<is_swept, Grid, const Grid&> grid_;
    Aabb<double> travel_{};  // Round the map's motion, in cells.
    bool has_valid_motion_ = true;
    InvalidCount invalid_;
};

}  // namespace hantei::detail
