// A tile as a shape. It is a part of one solid with its neighbours, so it knows its map.
#pragma once

#include <cstdio>
#include <type_traits>

#include "../narrowphase/images.hpp"
#include "tile_map.hpp"

namespace hantei {
namespace detail {

// Moves points and boxes from a tile's own coordinates into its cell.
template <class T>
class IntoCell {
    using R = Raw<T>;

public:
    IntoCell(const TileGrid<R>& grid, int column, int row)
        : cell_(grid.cell(column, row)), size_{grid.x.size(), grid.y.size()} {}

    // A corner on the cell's far edge gets that edge's own number, so that no crack opens.
    Vec2<T> operator()(const Vec2<T>& given) const {
        const Vec2<R> point = raw_value(given);
        return from_raw<T>(Vec2<R>{point.x == size_.x ? cell_.x2 : saturating_add(cell_.x1, point.x),
                                   point.y == size_.y ? cell_.y2 : saturating_add(cell_.y1, point.y)});
    }

    Aabb<T> operator()(const Aabb<T>& box) const {
        const Vec2<T> low = (*this)(Vec2<T>{box.x1, box.y1}), high = (*this)(Vec2<T>{box.x2, box.y2});
        return is_valid_box(box) ? Aabb<T>{low.x, low.y, high.x, high.y} : box;
    }

private:
    Aabb<R> cell_;
    Vec2<R> size_;
};

[[noreturn]] HANTEI_DETAIL_PRIVATE HANTEI_DETAIL_NOINLINE inline void fail_on_overhang(const Tile& tile) {
    // A game's HANTEI_ON_ERROR may throw the pointer itself.
    constexpr std::size_t longest_message = 200;
    static thread_local char message[longest_message];
    static_cast<void>(std::snprintf(
        message, sizeof message,
        "hantei: the shape of tile (%d, %d) sticks out of its cell further than its map allows; pass "
        "map.overhang(size) with a larger size",
        tile.column, tile.row));
    fail(message);
}

// Whether a tile takes part, and `is_near(places)` for its shape. A full tile is near wherever its cell is
// offered. `on_invalid()` is called for a shape that is invalid.
template <class Map, class IsNear, class OnInvalid>
HANTEI_DETAIL_INLINE bool is_candidate(const Map& map, Tile tile, [[maybe_unused]] const IsNear& is_near,
                                       [[maybe_unused]] const OnInvalid& on_invalid) {
    if constexpr (is_given<typename Map::Shape>) {
        const auto& shape = map.content(tile);
        if (!shape) return false;
        const auto box = raw_value(hantei::bounds(*shape));
        const auto& grid = map.grid();
        const Vec2<double> cell{static_cast<double>(tile.column), static_cast<double>(tile.row)};
        // Most tiles are read only because they might stick out, and do not.
        if (0 <= box.x1 && box.x1 <= box.x2 && box.x2 <= grid.x.size() && 0 <= box.y1 && box.y1 <= box.y2 &&
            box.y2 <= grid.y.size() && !is_near(Aabb<double>{cell.x, cell.y, cell.x + 1, cell.y + 1}))
            return false;
        if (HANTEI_DETAIL_UNLIKELY(!is_valid_box(box))) {
            if (is_live(map, tile) && !is_empty(*shape)) on_invalid();
            return false;
        }
        const Vec2<double> low = grid.in_cells(vec2_cast<double>(Vec2{limited(box.x1), limited(box.y1)})),
                           high = grid.in_cells(vec2_cast<double>(Vec2{limited(box.x2), limited(box.y2)}));
        if (HANTEI_DETAIL_UNLIKELY(larger(-low.x, high.x - 1) > grid.x.before ||
                                   larger(-low.y, high.y - 1) > grid.y.before))
            fail_on_overhang(tile);
        return is_near(moved_by(Aabb<double>{low.x, low.y, high.x, high.y}, cell)) && !map.is_deleted(tile) &&
               map.keeps(tile);
    } else {
        return is_live(map, tile);
    }
}

// The tile is on the map.
template <class Reader>
struct PlacedTile {
    using T = typename Reader::Number;
    static constexpr bool is_full = !is_given<typename Reader::Shape>;

    Reader map;
    Tile tile;

    // As `detail::for_each_form`, in the world. A full tile is there even if it has been dug out.
    template <class Visit, class Place = InPlace>
    HANTEI_DETAIL_RELEASE_INLINE bool for_each_form(const Visit& visit, const Place& place = {}) const {
        if constexpr (is_full) {
            return visit(raw_value(place(from_raw<T>(map.grid().cell(tile.column, tile.row)))));
        } else {
            const auto& shape = map.content(tile);
            if (!shape) return true;
            const Translator<T, IntoCell<T>> into_cell(map.grid(), tile.column, tile.row);
            if constexpr (std::is_same_v<Place, InPlace>) {
                return detail::for_each_form(*shape, everywhere<T>, visit, into_cell);
            } else {
                return detail::for_each_form(*shape, everywhere<T>, visit,
                                             [&](const auto& part) { return place(into_cell(part)); });
            }
        }
    }
};

// A tile's neighbours are in its own map, in those that are joined with it, and across the rim of a wrapped
// one. Cells can stand in for shapes only where all those have the same ones.
template <class Reader>
struct Neighbours<PlacedTile<Reader>> {
    using Placed = PlacedTile<Reader>;
    using T = typename Placed::T;
    using F = Precise<T>;

    template <class Visit>
    static bool for_each_form(const Placed& own, const Aabb<Raw<T>>& region, const Visit& visit) {
        return own.map.for_each_layer(own.map, [&](const auto& map) {
            const auto visit_in = [&](const Aabb<Raw<T>>& box, const auto& place) {
                const Aabb<double> places = map.grid().with_margin(map.grid().places_of(box));
                return for_each_tile(map, places, [&](const Tile& tile) {
                    return map.hitbox(map, tile).for_each_form(visit, place);
                });
            };
            if constexpr (Bare<decltype(map)>::wraps) {
                return map.torus->for_each_offset(
                    search_box(region), {}, map.grid().extent(), [&](const Vec2<F>& offset) {
                        return visit_in(map.torus->image_of(region, -offset),
                                        Translator<T, Translation<T, Real<T>>>(vec2_cast<Real<T>>(offset)));
                    });
            } else {
                return visit_in(region, InPlace{});
            }
        });
    }

    static Vec2<F> cell(const Placed& own) {
        return vec2_cast<F>(Vec2<Raw<T>>{own.map.grid().x.size(), own.map.grid().y.size()});
    }

    static Cover cover_at(const Placed& own, const Vec2<F>& point) {
        return cover_of(own, {own.map.grid().x.line_at(point.x), own.map.grid().y.line_at(point.y)});
    }

    // A full tile's face is exposed if the cell before it is empty.
    HANTEI_DETAIL_RELEASE_INLINE static bool is_open_face(const Placed& own, const Vec2<Real<T>>& normal) {
        return Placed::is_full && (normal.x == 0 || normal.y == 0) &&
               cover_of(own, {own.tile.column - static_cast<int>(normal.x),
                              own.tile.row - static_cast<int>(normal.y)}) == Cover::empty;
    }

private:
    // A shape that goes no further into a cell than this share of it only touches that.
    static constexpr double least_intrusion = 0x1p-20;

    // Visits those whose shapes touch some places.
    template <class Map, class Visit>
    static bool for_each_tile(const Map& map, const Aabb<double>& places, Visit visit) {
        const auto is_near = [&](const Aabb<double>& own) { return do_meet(own, places); };
        return map.grid().for_each_in(
            places, [] { return Band{}; },
            [&](int column, int row) {
                return !is_candidate(map, {column, row}, is_near, [] {}) || visit(Tile{column, row});
            });
    }

    HANTEI_DETAIL_RELEASE_INLINE static Cover cover_of(const Placed& own, Tile tile) {
        Cover most = Cover::empty;
        const bool are_aligned =
            own.map.for_each_layer(own.map, [&](const auto& map) HANTEI_DETAIL_INLINE_LAMBDA {
                const bool is_aligned = !map.wraps && (&map.grid() == &own.map.grid() ||
                                                       map.grid().is_aligned_with(own.map.grid()));
                if (is_aligned) most = larger(most, cover_in(map, tile));
                return is_aligned;
            });
        return are_aligned ? most : Cover::partial;
    }

    template <class Map>
    HANTEI_DETAIL_RELEASE_INLINE static Cover cover_in(const Map& map, Tile tile) {
        const bool is_there = map.grid().has(tile.column, tile.row) && is_live(map, tile);
        if constexpr (!is_given<typename Map::Shape>) {
            return is_there ? Cover::full : Cover::empty;
        } else if (is_there) {
            const auto leaves_room = [&]([[maybe_unused]] const auto& form) {
                if constexpr (is_box<Bare<decltype(form)>>)
                    return form != map.grid().cell(tile.column, tile.row);
                return true;
            };
            return map.hitbox(map, tile).for_each_form(leaves_room) ? Cover::partial : Cover::full;
        } else {
            const Aabb<double> inside = moved_by(grown(Aabb<double>{0, 0, 1, 1}, -least_intrusion),
                                                 vec2_cast<double>(Vec2{tile.column, tile.row}));
            return for_each_tile(map, inside, [](const Tile& /*tile*/) { return false; }) ? Cover::empty
                                                                                          : Cover::partial;
        }
    }
};

// All the images of a wrapped map are one solid, so an image of a tile has that tile's neighbours.
template <class Reader>
struct Neighbours<Image<PlacedTile<Reader>>> : Neighbours<PlacedTile<Reader>> {
    using Own = Image<PlacedTile<Reader>>;
    using Base = Neighbours<PlacedTile<Reader>>;

    template <class Region, class Visit>
    static bool for_each_form(const Own& own, const Region& region, const Visit& visit) {
        return Base::for_each_form(own.shape, region, visit);
    }

    static auto cell(const Own& own) { return Base::cell(own.shape); }
    static Cover cover_at(const Own& /*own*/, const Vec2<typename Base::F>& /*point*/) {
        return Cover::partial;
    }
    static bool is_open_face(const Own& /*own*/, const Vec2<Real<typename Base::T>>& /*normal*/) {
        return false;
    }
};

}  // namespace detail

template <class Reader>
struct ShapeTraits<detail::PlacedTile<Reader>> {
    using T = typename Reader::Number;

    HANTEI_DETAIL_RELEASE_INLINE static Aabb<T> bounds(const detail::PlacedTile<Reader>& placed) {
        auto all = detail::invalid_box<detail::Raw<T>>();
        placed.for_each_form([&](const auto& form) {
            const auto box = detail::form_bounds(form);
            all = detail::is_valid_box(all) ? detail::box_around(all, box) : box;
            return true;
        });
        return detail::from_raw<T>(all);
    }
};

}  // namespace hantei
