// A tile as a shape. It is a part of one solid with its neighbours, so it knows its map.
#pragma once

#include <type_traits>

#include "../narrowphase/solids.hpp"
#include "../shapes/place.hpp"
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
template <class Reader>
struct PlacedTile {
    using T = typename Reader::Number;
    static constexpr bool is_full = !is_given<typename Reader::Shape>;

    Reader map;
    Tile tile;

    // As `detail::for_each_form`, in the world. A full tile is there even if it has been dug out.
    template <class Visit>
    HANTEI_DETAIL_RELEASE_INLINE bool for_each_form(const Visit& visit) const {
        if constexpr (is_full) {
            return visit(map.grid().cell(tile.column, tile.row));
        } else {
            const auto& shape = map.content(tile);
            return !shape ||
                   detail::for_each_form(*shape, everywhere<T>, visit,
                                         Translator<T, IntoCell<T>>(map.grid(), tile.column, tile.row));
        }
    }
};

// A tile's neighbours are in its own map, and in those that are joined with it. Cells can stand in for shapes
// only where all those maps have the same ones.
template <class Reader>
struct Neighbours<PlacedTile<Reader>> {
    using Placed = PlacedTile<Reader>;
    using T = typename Placed::T;

    template <class Visit>
    static bool for_each_form(const Placed& own, const Aabb<Raw<T>>& region, const Visit& visit) {
        return own.map.for_each_layer(own.map, [&](const auto& map) {
            return map.grid().for_each_in(
                map.grid().places_of(region), [] { return Band{}; },
                [&](int column, int row) {
                    Tile tile{column, row};
                    return !is_live(map, tile) || map.hitbox(map, tile).for_each_form(visit);
                });
        });
    }

    static Vec2<Precise<T>> cell(const Placed& own) {
        return vec2_cast<Precise<T>>(Vec2<Raw<T>>{own.map.grid().x.size(), own.map.grid().y.size()});
    }

    static Cover cover_at(const Placed& own, const Vec2<Precise<T>>& point) {
        Cover most = Cover::empty;
        const bool are_aligned = own.map.for_each_layer(own.map, [&](const auto& map) {
            const TileGrid<Raw<T>>& grid = map.grid();
            Tile tile{grid.x.line_at(point.x), grid.y.line_at(point.y)};
            const auto leaves_room = [&]([[maybe_unused]] const auto& form) {
                if constexpr (is_box<Bare<decltype(form)>>) return form != grid.cell(tile.column, tile.row);
                return true;
            };
            if (has_tile(map, tile)) {
                const auto placed = map.hitbox(map, tile);
                most = larger(most, placed.is_full || !placed.for_each_form(leaves_room) ? Cover::full
                                                                                         : Cover::partial);
            }
            return is_aligned(own, map);
        });
        return are_aligned ? most : Cover::partial;
    }

    // A full tile's face is exposed if the cell before it is empty.
    HANTEI_DETAIL_RELEASE_INLINE static bool is_open_face(const Placed& own, const Vec2<Real<T>>& normal) {
        if (!Placed::is_full || (normal.x != 0 && normal.y != 0)) return false;
        const Tile before{own.tile.column - static_cast<int>(normal.x),
                          own.tile.row - static_cast<int>(normal.y)};
        return own.map.for_each_layer(own.map, [&](const auto& map) HANTEI_DETAIL_INLINE_LAMBDA {
            return is_aligned(own, map) && !has_tile(map, before);
        });
    }

private:
    template <class Map>
    HANTEI_DETAIL_RELEASE_INLINE static bool has_tile(const Map& map, Tile tile) {
        return map.grid().has(tile.column, tile.row) && is_live(map, tile);
    }

    template <class Map>
    HANTEI_DETAIL_RELEASE_INLINE static bool is_aligned(const Placed& own, const Map& map) {
        return &map.grid() == &own.map.grid() || map.grid().is_aligned_with(own.map.grid());
    }
};

}  // namespace detail

template <class Reader>
struct ShapeTraits<detail::PlacedTile<Reader>> {
    using T = typename Reader::Number;

    HANTEI_DETAIL_RELEASE_INLINE static Aabb<T> bounds(const detail::PlacedTile<Reader>& placed) {
        return detail::from_raw<T>(placed.map.grid().cell(placed.tile.column, placed.tile.row));
    }
};

}  // namespace hantei
