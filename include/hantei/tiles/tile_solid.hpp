// A tile as a shape. It is a part of one solid with its neighbours, so it knows its map.
#pragma once

#include <type_traits>

#include "../narrowphase/solids.hpp"
#include "../shapes/shape_map.hpp"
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

// The tile is on the map.
template <class T, class TileAt>
struct PlacedTile {
    static constexpr bool is_full = !is_given<ShapeOfTile<TileAt>>;

    const TileMap<T, TileAt>* map;
    Tile tile;

    // As `detail::for_each_form`, in the world. A full tile is there even if it has been dug out.
    template <class Visit>
    HANTEI_DETAIL_RELEASE_INLINE bool for_each_form(const Visit& visit) const {
        const TileGrid<Raw<T>>& grid = TileAccess::grid(*map);
        if constexpr (is_full) {
            return visit(grid.cell(tile.column, tile.row));
        } else {
            const auto& shape = TileAccess::at(*map, tile.column, tile.row);
            return !shape || detail::for_each_form(*shape, everywhere<T>, visit,
                                                   Translator<T, IntoCell<T>>(grid, tile.column, tile.row));
        }
    }
};

template <class T, class TileAt>
struct Neighbours<PlacedTile<T, TileAt>> {
    using Placed = PlacedTile<T, TileAt>;

    template <class Visit>
    static bool for_each_form(const Placed& own, const Aabb<Raw<T>>& region, const Visit& visit) {
        const TileGrid<Raw<T>>& grid = TileAccess::grid(*own.map);
        return grid.for_each_in(
            grid.places_of(region), [] { return Band{}; },
            [&](int column, int row) {
                return !TileAccess::at(*own.map, column, row) ||
                       Placed{own.map, {column, row}}.for_each_form(visit);
            });
    }

    static Vec2<Precise<T>> cell(const Placed& own) {
        const TileGrid<Raw<T>>& grid = TileAccess::grid(*own.map);
        return vec2_cast<Precise<T>>(Vec2<Raw<T>>{grid.x.size(), grid.y.size()});
    }

    static Cover cover_at(const Placed& own, const Vec2<Precise<T>>& point) {
        const TileGrid<Raw<T>>& grid = TileAccess::grid(*own.map);
        const int column = grid.x.line_at(point.x), row = grid.y.line_at(point.y);
        if (!has_tile(own, column, row)) return Cover::empty;
        const auto leaves_room = [&]([[maybe_unused]] const auto& form) {
            if constexpr (is_box<Bare<decltype(form)>>) return form != grid.cell(column, row);
            return true;
        };
        return Placed::is_full || !Placed{own.map, {column, row}}.for_each_form(leaves_room) ? Cover::full
                                                                                             : Cover::partial;
    }

    // A full tile's face is exposed if the cell before it is empty.
    HANTEI_DETAIL_RELEASE_INLINE static bool is_open_face(const Placed& own, const Vec2<Real<T>>& normal) {
        if (!Placed::is_full || (normal.x != 0 && normal.y != 0)) return false;
        return !has_tile(own, own.tile.column - static_cast<int>(normal.x),
                         own.tile.row - static_cast<int>(normal.y));
    }

private:
    HANTEI_DETAIL_RELEASE_INLINE static bool has_tile(const Placed& own, int column, int row) {
        return column >= 0 && column < own.map->columns() && row >= 0 && row < own.map->rows() &&
               TileAccess::at(*own.map, column, row);
    }
};

}  // namespace detail

template <class T, class TileAt>
struct ShapeTraits<detail::PlacedTile<T, TileAt>> {
    HANTEI_DETAIL_RELEASE_INLINE static Aabb<T> bounds(const detail::PlacedTile<T, TileAt>& placed) {
        return placed.map->cell(placed.tile);
    }
};

}  // namespace hantei
