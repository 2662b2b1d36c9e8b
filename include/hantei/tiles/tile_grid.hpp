// The cells of a tile map, and which of them lie in a box or round a place.
//
// A place is a coordinate in cells from the map's origin. Places are doubles, with a margin for the rounding
// of the cells' own edges. So a few cells too many may be offered, and the exact tests decide.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "../core/result.hpp"
#include "../narrowphase/forms.hpp"
#include "../narrowphase/swept_bounds.hpp"

namespace hantei::detail {

// A column or a row. It is wider than an int, so that two can be subtracted.
using Line = std::int64_t;

// The lines from `first` to `last`. There are none if `first` is the larger.
struct Lines {
    Line first, last;

    HANTEI_DETAIL_INLINE Line count() const { return last - first + 1; }
};

// One search of a map with no bounds reads at most this many cells, which takes about a tenth of a second.
inline constexpr double most_endless_cells = 0x1p26;

[[noreturn]] inline void fail_on_endless_search() {
    fail(
        "hantei: this call would never end on a tile map with no bounds; pass a smaller shape, motion or "
        "range, or give the map its columns and rows");
}

// The columns or the rows, in raw coordinates.
template <class T>
class TileAxis {
public:
    // How far a tile may lie before its cell and after it, in cells.
    double before = 0, after = 0;

    // Without a count it has all the lines that T can hold, and whose neighbours an int can number.
    TileAxis(std::optional<int> count, T size, T origin)
        : lines_{count ? 0 : lowest<int> + 1, count.value_or(highest<int>) - 1},
          size_(size),
          origin_(origin),
          is_endless_(!count) {
        bool fits = in_range(size) && in_range(origin) && T{} < size;
        if constexpr (std::is_integral_v<T>) {
            const auto lines_between = [&](T low, T high) {
                const std::uint64_t room =
                    static_cast<std::uint64_t>(+high) - static_cast<std::uint64_t>(+low);
                return static_cast<Line>(
                    smaller<std::uint64_t>(fits ? room / static_cast<std::uint64_t>(size) : 0, highest<int>));
            };
            const Lines held{-lines_between(lowest<T>, origin), lines_between(origin, highest<T>) - 1};
            lines_.first = larger(lines_.first, held.first);
            if (is_endless_) lines_.last = smaller(lines_.last, held.last);
            fits = fits && lines_.last <= held.last;
        } else {
            fits = fits && in_range(edge(lines_.first)) && in_range(edge(lines_.last + 1)) &&
                   size >= least_normal<T>;
        }
        if (!fits)
            fail(
                "hantei: a tile's size is not above zero, or the map leaves its type's range; pass the size "
                "of one tile, and a finite origin");
        scale_ = 1 / static_cast<double>(size);
        first_place_ = static_cast<double>(lines_.first);
        length_ = static_cast<double>(lines_.count());
        const double to_origin =
            std::is_integral_v<T> ? 0 : times(std::abs(static_cast<double>(origin)), scale_);
        least_margin_ = times(to_origin + 1, margin_per_cell) + times(length_, search_margin<double>);
    }

    TileAxis moved_by(T offset) const {
        TileAxis moved(is_endless_ ? std::nullopt : std::optional(static_cast<int>(lines_.count())), size_,
                       saturating_add(origin_, offset));
        moved.before = before;
        moved.after = after;
        return moved;
    }

    // Whether the lines that both have are the same.
    bool is_aligned_with(const TileAxis& other) const {
        return size_ == other.size_ && origin_ == other.origin_;
    }

    HANTEI_DETAIL_INLINE const Lines& lines() const { return lines_; }
    HANTEI_DETAIL_INLINE bool has(Line line) const { return lines_.first <= line && line <= lines_.last; }
    HANTEI_DETAIL_INLINE bool is_endless() const { return is_endless_; }
    HANTEI_DETAIL_INLINE T size() const { return size_; }
    HANTEI_DETAIL_INLINE double scale() const { return scale_; }
    HANTEI_DETAIL_INLINE double first_place() const { return first_place_; }
    HANTEI_DETAIL_INLINE double length() const { return length_; }

    // For the places of a stretch.
    HANTEI_DETAIL_RELEASE_INLINE double margin(double low, double high) const {
        return least_margin_ + times(smaller(larger(-low, high), length_), margin_per_cell);
    }

    // Where a line starts. Neighbours get the same number, so there is no crack between them.
    HANTEI_DETAIL_RELEASE_INLINE T edge(Line line) const {
        if constexpr (std::is_integral_v<T>) {
            return static_cast<T>(static_cast<std::uint64_t>(+origin_) +
                                  static_cast<std::uint64_t>(line) * static_cast<std::uint64_t>(size_));
        } else {
            return origin_ + times(static_cast<T>(line), size_);
        }
    }

    // It may be infinite.
    HANTEI_DETAIL_RELEASE_INLINE double place_of(const T& value) const {
        return times(difference<double>(HANTEI_DETAIL_FAST_MATH ? limited(value) : value, origin_), scale_);
    }

    // The line that holds a finite T or Precise<T>, or else the one before the first or after the last.
    template <class N>
    int line_at(N value) const {
        const double place = times(difference<double>(value, static_cast<N>(origin_)), scale_);
        Line line = smaller(line_of(place), lines_.last + 1);
        while (line >= lines_.first && value < static_cast<N>(edge(line))) --line;
        while (line <= lines_.last && value >= static_cast<N>(edge(line + 1))) ++line;
        return static_cast<int>(line);
    }

    // The lines whose tiles may touch a stretch of places. A search waits for this, so the part of the margin
    // that grows with a place is a factor, and all the rest is one term that does not depend on it.
    HANTEI_DETAIL_RELEASE_INLINE Lines within(double low, double high) const {
        constexpr double shrink = 1 - margin_per_cell, grow = 1 + margin_per_cell;
        return {line_of(smaller(times(low, shrink), times(low, grow)), -least_margin_ - after),
                line_of(larger(times(high, shrink), times(high, grow)), least_margin_ + before + 1) - 1};
    }

private:
    static constexpr double margin_per_cell =
        larger(static_cast<double>(search_margin<T>), search_margin<double>);

    // From the first to the one after the last. It counts from the first, so that truncating rounds down.
    HANTEI_DETAIL_RELEASE_INLINE Line line_of(double place, double offset = 0) const {
        const double from_first = place + (offset - first_place_);
        return lines_.first + static_cast<Line>(smaller(positive_part(from_first), length_));
    }

    Lines lines_;
    T size_, origin_;
    bool is_endless_;
    double scale_ = 0, least_margin_ = 0;
    double first_place_ = 0, length_ = 0;  // Of its lines, in cells.
};

// In raw coordinates. Each `visit(column, row)` returns whether to go on, and so does each function that
// calls it.
template <class T>
struct TileGrid {
    TileAxis<T> x, y;

    TileGrid moved_by(const Vec2<T>& offset) const { return {x.moved_by(offset.x), y.moved_by(offset.y)}; }
    bool is_aligned_with(const TileGrid& other) const {
        return x.is_aligned_with(other.x) && y.is_aligned_with(other.y);
    }

    HANTEI_DETAIL_INLINE bool is_endless() const { return x.is_endless(); }
    HANTEI_DETAIL_INLINE bool is_empty() const { return smaller(x.length(), y.length()) == 0; }
    HANTEI_DETAIL_INLINE bool has(int column, int row) const { return x.has(column) && y.has(row); }

    HANTEI_DETAIL_RELEASE_INLINE Aabb<T> cell(int column, int row) const {
        return {x.edge(column), y.edge(row), x.edge(Line{column} + 1), y.edge(Line{row} + 1)};
    }

    // A box round all that its tiles can cover.
    Aabb<Precise<T>> extent() const {
        const auto at = [](const TileAxis<T>& axis, Line line, double beyond) {
            return static_cast<Precise<T>>(axis.edge(line)) + times(beyond, static_cast<double>(axis.size()));
        };
        return {at(x, x.lines().first, -x.before), at(y, y.lines().first, -y.before),
                at(x, x.lines().last + 1, x.after), at(y, y.lines().last + 1, y.after)};
    }

    HANTEI_DETAIL_RELEASE_INLINE Aabb<double> places_of(const Aabb<T>& box) const {
        return {x.place_of(box.x1), y.place_of(box.y1), x.place_of(box.x2), y.place_of(box.y2)};
    }

    HANTEI_DETAIL_RELEASE_INLINE Vec2<double> in_cells(const Vec2<double>& way) const {
        return {times(way.x, x.scale()), times(way.y, y.scale())};
    }

    // For some places that move by this many cells along both axes together. It covers the rounding of a
    // sweep too, and what an open one counts as touching.
    HANTEI_DETAIL_RELEASE_INLINE double path_margin(const Aabb<double>& from, double length) const {
        return larger(x.margin(from.x1, from.x2), y.margin(from.y1, from.y2)) +
               times(length, 4.0 * time_margin);
    }

    HANTEI_DETAIL_RELEASE_INLINE Aabb<double> with_margin(const Aabb<double>& places) const {
        return grown(places, larger(x.margin(places.x1, places.x2), y.margin(places.y1, places.y2)));
    }

    // The places of the cells whose tiles may touch these.
    HANTEI_DETAIL_INLINE Aabb<double> with_overhang(const Aabb<double>& places) const {
        return {places.x1 - x.after, places.y1 - y.after, places.x2 + x.before, places.y2 + y.before};
    }

    // The cells whose tiles may touch some places, row by row. `get_band()` is asked for the band within
    // places that are large.
    template <class GetBand, class Visit>
    HANTEI_DETAIL_RELEASE_INLINE bool for_each_in(const Aabb<double>& places, GetBand get_band,
                                                  Visit visit) const {
        const Lines all_columns = x.within(places.x1, places.x2), rows = y.within(places.y1, places.y2);
        Band band;
        if (HANTEI_DETAIL_UNLIKELY(larger(all_columns.count(), rows.count()) > least_banded_lines)) {
            const double thickness = smaller(places.x2 - places.x1, places.y2 - places.y1);
            if (thickness > least_banded_lines) band = get_band();
            require_end(all_columns, rows, smaller(2.0 * band.width, 1.0));
        }
        for (Line row = rows.first; row <= rows.last && all_columns.count() > 0; ++row) {
            const Lines columns =
                HANTEI_DETAIL_UNLIKELY(band.width < 1) ? columns_in(band, places, row) : all_columns;
            for (auto column = static_cast<int>(columns.first); column <= columns.last; ++column) {
                if (!visit(column, static_cast<int>(row))) return false;
            }
        }
        return true;
    }

    // Those within the distance `limit` of a box, in growing rings. `visit` may lower that.
    template <class F, class Visit>
    void for_each_around(const Aabb<T>& box, const F& limit, Visit visit) const {
        if (is_empty()) return;
        const Aabb<double> places = places_of(finite_box(box)), cells = with_overhang(places);
        const auto nearest_lines = [](const TileAxis<T>& axis, double low, double high) {
            const Lines lines = axis.within(low, high);
            return Lines{smaller(lines.first, axis.lines().last), larger(lines.last, axis.lines().first)};
        };
        const auto gap_to_map = [](const TileAxis<T>& axis, double low, double high) {
            const double gap = larger(low - static_cast<double>(axis.lines().last + 1),
                                      static_cast<double>(axis.lines().first) - high);
            return times(positive_part(gap - axis.margin(low, high)), static_cast<double>(axis.size()));
        };
        const Vec2<double> outside{gap_to_map(x, cells.x1, cells.x2), gap_to_map(y, cells.y1, cells.y2)};
        Lines columns = nearest_lines(x, places.x1, places.x2), rows = nearest_lines(y, places.y1, places.y2);
        require_end(columns, rows);
        if (!for_each_of(columns, rows, visit)) return;

        // Each axis grows by a line at both ends when that is the nearer step.
        for (Vec2<double> grown_by{0, 0};;) {
            const bool has_columns = columns.count() < x.lines().count(),
                       has_rows = rows.count() < y.lines().count();
            const Vec2<double> next{times(grown_by.x, static_cast<double>(x.size())),
                                    times(grown_by.y, static_cast<double>(y.size()))};
            const bool adds_columns = has_columns && (!has_rows || next.x <= next.y);
            const double least = std::sqrt(dot(outside, outside) + squared(adds_columns ? next.x : next.y));
            if (!(has_columns || has_rows) || times(least, 1.0 - time_margin) > limit) return;
            Lines& lines = adds_columns ? columns : rows;
            const Lines old = lines, all = (adds_columns ? x : y).lines();
            lines = {larger(old.first - 1, all.first), smaller(old.last + 1, all.last)};
            ++(adds_columns ? grown_by.x : grown_by.y);
            require_end(columns, rows);
            for (const Lines added : {Lines{lines.first, old.first - 1}, Lines{old.last + 1, lines.last}}) {
                if (!for_each_of(adds_columns ? added : columns, adds_columns ? rows : added, visit)) return;
            }
        }
    }

private:
    // Up to this many lines on either axis, working out a band costs more than it saves.
    static constexpr int least_banded_lines = 6;

    // For a search of this share of some cells.
    void require_end(Lines columns, Lines rows, double share = 1) const {
        if (is_endless() &&
            times(static_cast<double>(columns.count()), share) * static_cast<double>(rows.count()) >
                most_endless_cells)
            fail_on_endless_search();
    }

    template <class Visit>
    static bool for_each_of(Lines columns, Lines rows, Visit& visit) {
        for (Line row = rows.first; row <= rows.last && columns.first <= columns.last; ++row) {
            for (Line column = columns.first; column <= columns.last; ++column) {
                if (!visit(static_cast<int>(column), static_cast<int>(row))) return false;
            }
        }
        return true;
    }

    HANTEI_DETAIL_NOINLINE Lines columns_in(Band band, Aabb<double> places, Line row) const {
        const Vec2<double> size{places.x2 - places.x1, places.y2 - places.y1};
        const double down = static_cast<double>(row) - places.y1, margin = y.margin(places.y1, places.y2);
        const double top = (down - y.before - margin) / size.y,
                     bottom = (down + 1 + y.after + margin) / size.y;
        const double left = (band.rises ? top : 1 - bottom) - band.width,
                     right = (band.rises ? bottom : 1 - top) + band.width;
        return x.within(places.x1 + times(larger(left, 0.0), size.x),
                        places.x1 + times(smaller(right, 1.0), size.x));
    }
};

}  // namespace hantei::detail
