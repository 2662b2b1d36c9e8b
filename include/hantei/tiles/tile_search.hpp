// Searches a tile map cell by cell, by the interface in query/search.hpp.
#pragma once

#include <optional>
#include <type_traits>

#include "../check/motion.hpp"
#include "../query/search.hpp"
#include "grid_walk.hpp"
#include "tile_solid.hpp"

namespace hantei::detail {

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
