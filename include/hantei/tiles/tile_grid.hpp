// The cells of a tile map, and which of them lie in a box, along a path or round a place.
//
// Places are turned into cells in doubles, with a margin for the rounding of the cells' own edges. So a few
// cells too many may be offered, and the exact tests decide.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "../core/aabb.hpp"
#include "../core/error.hpp"
#include "../core/result.hpp"
#include "../narrowphase/swept_bounds.hpp"

namespace hantei::detail {

// The columns or the rows from `first` to `last`. There are none if `first` is the larger.
struct Lines {
    int first, last;
};

// The columns or the rows, in raw coordinates.
template <class T>
class TileAxis {
public:
    TileAxis(int count, T size, T origin) : count_(count), size_(size), origin_(origin) {
        const double length = times(static_cast<double>(size), static_cast<double>(count));
        bool fits = in_range(size) && in_range(origin) && T{} < size;
        if constexpr (std::is_integral_v<T>) {
            const std::uint64_t room =
                static_cast<std::uint64_t>(+highest<T>) - static_cast<std::uint64_t>(+origin);
            fits = fits && static_cast<std::uint64_t>(count) <= room / static_cast<std::uint64_t>(size);
        } else {
            fits = fits && in_range(edge(count)) && size >= least_normal<T>;
        }
        if (!fits)
            fail(
                "hantei: a tile's size is not above zero, or the map leaves its type's range; pass the size "
                "of one tile, and a finite origin");
        scale_ = 1 / static_cast<double>(size);
        const double furthest = length + (std::is_integral_v<T> ? 0 : std::abs(static_cast<double>(origin)));
        margin_ = times(times(furthest, scale_) + 1,
                        larger(static_cast<double>(search_margin<T>), search_margin<double>));
    }

    TileAxis moved_by(T offset) const { return {count_, size_, saturating_add(origin_, offset)}; }

    // Whether the lines that both have are the same.
    bool is_aligned_with(const TileAxis& other) const {
        return size_ == other.size_ && origin_ == other.origin_;
    }

    HANTEI_DETAIL_INLINE int count() const { return count_; }
    HANTEI_DETAIL_INLINE T size() const { return size_; }
    HANTEI_DETAIL_INLINE double scale() const { return scale_; }
    HANTEI_DETAIL_INLINE double margin() const { return margin_; }

    // Where a line starts. Neighbours get the same number, so there is no crack between them.
    HANTEI_DETAIL_RELEASE_INLINE T edge(int line) const {
        if constexpr (std::is_integral_v<T>) {
            return static_cast<T>(static_cast<std::uint64_t>(+origin_) +
                                  static_cast<std::uint64_t>(line) * static_cast<std::uint64_t>(size_));
        } else {
            return origin_ + times(static_cast<T>(line), size_);
        }
    }

    // A coordinate in cells from the origin. It may be infinite.
    HANTEI_DETAIL_RELEASE_INLINE double place_of(const T& value) const {
        return times(difference<double>(HANTEI_DETAIL_FAST_MATH ? limited(value) : value, origin_), scale_);
    }

    // The line that holds a coordinate, or else -1 or the count.
    int line_at(Precise<T> value) const {
        const double place = times(static_cast<double>(value) - static_cast<double>(origin_), scale_);
        const auto line = static_cast<int>(larger(0.0, smaller<double>(place, count_ - 1)));
        return value < static_cast<Precise<T>>(edge(line))       ? line - 1
               : value < static_cast<Precise<T>>(edge(line + 1)) ? line
                                                                 : line + 1;
    }

    // The lines that touch a stretch, which is in cells. One is added first, so that truncating rounds down.
    HANTEI_DETAIL_RELEASE_INLINE Lines within(double low, double high) const {
        const double end = count_;
        return {static_cast<int>(smaller(larger(low - margin_, 0.0), end)),
                static_cast<int>(smaller(larger(high + (margin_ + 1), 0.0), end)) - 1};
    }

private:
    int count_;
    T size_, origin_;
    double scale_ = 0, margin_ = 0;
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

    HANTEI_DETAIL_INLINE bool has(int column, int row) const {
        return column >= 0 && column < x.count() && row >= 0 && row < y.count();
    }

    HANTEI_DETAIL_RELEASE_INLINE Aabb<T> cell(int column, int row) const {
        return {x.edge(column), y.edge(row), x.edge(column + 1), y.edge(row + 1)};
    }

    HANTEI_DETAIL_RELEASE_INLINE Aabb<double> places_of(const Aabb<T>& box) const {
        return {x.place_of(box.x1), y.place_of(box.y1), x.place_of(box.x2), y.place_of(box.y2)};
    }

    // Row by row. `get_band()` is asked for the band within a box that is large.
    template <class GetBand, class Visit>
    HANTEI_DETAIL_RELEASE_INLINE bool for_each_in(const Aabb<double>& places, GetBand get_band,
                                                  Visit visit) const {
        const Lines all_columns = x.within(places.x1, places.x2), rows = y.within(places.y1, places.y2);
        const bool is_large =
            smaller(all_columns.last - all_columns.first, rows.last - rows.first) >= least_banded_lines;
        const Band band = HANTEI_DETAIL_UNLIKELY(is_large) ? get_band() : Band{};
        for (int row = rows.first; row <= rows.last; ++row) {
            const Lines columns =
                HANTEI_DETAIL_UNLIKELY(band.width < 1) ? columns_in(band, places, row) : all_columns;
            for (int column = columns.first; column <= columns.last; ++column) {
                if (!visit(column, row)) return false;
            }
        }
        return true;
    }

    // The cells that a box reaches by the time `limit`, a line at a time across its faster axis. `visit` may
    // lower that. It visits only those with `is_there(column, row)`.
    template <class F, class IsThere, class Visit>
    HANTEI_DETAIL_RELEASE_INLINE void for_each_along(const Aabb<T>& box, const Vec2<F>& motion,
                                                     const F& limit, IsThere is_there, Visit visit) const {
        const Vec2<double> step{times(static_cast<double>(motion.x), x.scale()),
                                times(static_cast<double>(motion.y), y.scale())};
        const Aabb<double> start = places_of(finite(box));
        // This covers the rounding of a sweep, and what an open one counts as touching.
        const Aabb<double> from = grown(start, times(taxicab_length(step), 2.0 * time_margin));
        if (std::abs(step.x) >= std::abs(step.y)) return walk(x, y, from, step, limit, is_there, visit);
        walk(
            y, x, {from.y1, from.x1, from.y2, from.x2}, {step.y, step.x}, limit,
            [=](int row, int column) { return is_there(column, row); },
            [&](int row, int column) { return visit(column, row); });
    }

    // The cells within the distance `limit` of a box, in growing rings. `visit` may lower that.
    template <class F, class Visit>
    void for_each_around(const Aabb<T>& box, const F& limit, Visit visit) const {
        if (x.count() == 0 || y.count() == 0) return;
        const Aabb<double> places = places_of(finite(box));
        const auto nearest_lines = [](const TileAxis<T>& axis, double low, double high) {
            const Lines lines = axis.within(low, high);
            return Lines{smaller(lines.first, axis.count() - 1), larger(lines.last, 0)};
        };
        const auto gap_to_map = [](const TileAxis<T>& axis, double low, double high) {
            return times(positive_part(larger(low - axis.count(), -high) - axis.margin()),
                         static_cast<double>(axis.size()));
        };
        const Vec2<double> outside{gap_to_map(x, places.x1, places.x2), gap_to_map(y, places.y1, places.y2)};
        Lines columns = nearest_lines(x, places.x1, places.x2), rows = nearest_lines(y, places.y1, places.y2);
        if (!for_each_of(columns, rows, visit)) return;

        // Each axis grows by a line at both ends when that is the nearer step.
        for (Vec2<int> grown_by{0, 0};;) {
            const bool has_columns = columns.last - columns.first < x.count() - 1;
            const bool has_rows = rows.last - rows.first < y.count() - 1;
            const Vec2<double> next{times<double>(grown_by.x, static_cast<double>(x.size())),
                                    times<double>(grown_by.y, static_cast<double>(y.size()))};
            const bool adds_columns = has_columns && (!has_rows || next.x <= next.y);
            const double least = std::sqrt(dot(outside, outside) + squared(adds_columns ? next.x : next.y));
            if (!(has_columns || has_rows) || times(least, 1.0 - time_margin) > limit) return;
            Lines& lines = adds_columns ? columns : rows;
            const Lines old = lines;
            lines = {larger(old.first - 1, 0), smaller(old.last + 1, (adds_columns ? x : y).count() - 1)};
            ++(adds_columns ? grown_by.x : grown_by.y);
            for (const Lines added : {Lines{lines.first, old.first - 1}, Lines{old.last + 1, lines.last}}) {
                if (!for_each_of(adds_columns ? added : columns, adds_columns ? rows : added, visit)) return;
            }
        }
    }

private:
    // Below this many lines on either axis, working out a band costs more than it saves.
    static constexpr int least_banded_lines = 6;

    HANTEI_DETAIL_RELEASE_INLINE static Aabb<T> finite(const Aabb<T>& box) {
        return {limited(box.x1), limited(box.y1), limited(box.x2), limited(box.y2)};
    }

    template <class Visit>
    static bool for_each_of(Lines columns, Lines rows, Visit& visit) {
        for (int row = rows.first; row <= rows.last && columns.first <= columns.last; ++row) {
            for (int column = columns.first; column <= columns.last; ++column) {
                if (!visit(column, row)) return false;
            }
        }
        return true;
    }

    HANTEI_DETAIL_NOINLINE Lines columns_in(const Band& band, const Aabb<double>& places, int row) const {
        const Vec2<double> size{places.x2 - places.x1, places.y2 - places.y1};
        const double top = (row - y.margin() - places.y1) / size.y,
                     bottom = (row + 1 + y.margin() - places.y1) / size.y;
        const double left = (band.rises ? top : 1 - bottom) - band.width,
                     right = (band.rises ? bottom : 1 - top) + band.width;
        return x.within(places.x1 + times(larger(left, 0.0), size.x),
                        places.x1 + times(smaller(right, 1.0), size.x));
    }

    // `from` and `step` have the faster axis as x. From one line to the next, the stretch that the box covers
    // moves by the same amount, so its ends are kept in fixed point. A ray's stretch is a cell or two, and
    // one branch skips both.
    template <class F, class IsThere, class Visit>
    HANTEI_DETAIL_RELEASE_INLINE static void walk(const TileAxis<T>& fast, const TileAxis<T>& slow,
                                                  const Aabb<double>& from, const Vec2<double>& step,
                                                  const F& limit, IsThere is_there, Visit visit) {
        const Lines lines = fast.within(from.x1 + smaller(step.x, 0.0), from.x2 + larger(step.x, 0.0));
        const Lines all = slow.within(from.y1 + smaller(step.y, 0.0), from.y2 + larger(step.y, 0.0));
        const bool is_forward = step.x >= 0;
        const int start = is_forward ? lines.first : lines.last, turn = is_forward ? 1 : -1;
        const double speed = std::abs(step.x), slope = step.y / larger(speed, least_normal<double>);
        // How far the box must go to reach the first line, and how far on the other axis it is on reaching
        // and leaving that.
        const double ahead = (is_forward ? start - from.x2 : from.x1 - (start + 1)) - fast.margin();
        const double on_arrival = times(ahead, slope),
                     on_leaving = times(ahead + (from.x2 - from.x1 + 1 + 2 * fast.margin()), slope);

        constexpr int fraction_bits = 32;
        constexpr double unit = 0x1p32, furthest = 2.0 * max_set_size;
        const auto fixed = [](double place) {
            return static_cast<std::int64_t>(larger(-furthest, smaller(place, furthest)) * unit);
        };
        const double margin = slow.margin() + (fast.count() + 1) / unit;
        std::int64_t low = fixed(from.y1 + smaller(on_arrival, on_leaving) - margin),
                     high = fixed(from.y2 + larger(on_arrival, on_leaving) + margin);
        const std::int64_t rise = fixed(slope);

        const auto last_step = [&] {
            return static_cast<int>(larger(
                -1.0,
                smaller<double>(times(static_cast<double>(limit), speed) - ahead, lines.last - lines.first)));
        };
        for (int k = 0, end = last_step(), line = start; k <= end;
             ++k, line += turn, low += rise, high += rise) {
            const int first = larger(static_cast<int>(low >> fraction_bits), all.first),
                      last = smaller(static_cast<int>(high >> fraction_bits), all.last);
            if (HANTEI_DETAIL_LIKELY(
                    first > last ||
                    (last - first < 2 && int{is_there(line, first)} + int{is_there(line, last)} == 0)))
                continue;
            for (int other = first; other <= last; ++other) {
                if (is_there(line, other) && !visit(line, other)) return;
            }
            end = last_step();
        }
    }
};

}  // namespace hantei::detail
