// A game's own tile array as a set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "../narrowphase/forms.hpp"
#include "../sets/view.hpp"
#include "../snapshot/source.hpp"
#include "tile_grid.hpp"

namespace hantei {

/// An object of a tile map. Its position in the set is `row * columns + column`, which is also its id for a
/// `Tracker`. On a map with no bounds it takes 64 bits. `TileMap::tile_of` turns it back into the tile.
struct Tile {
    int column, row;
};

namespace detail {

template <class Given>
struct TileKind {
    // An integer is refused, since a game's empty tile is as often -1 as 0.
    static constexpr bool is_known =
        std::is_same_v<Given, bool> || (std::is_class_v<Given> && std::is_convertible_v<Given, bool>);
    using Shape = Absent;  // A full tile.
};
template <class S>
struct TileKind<std::optional<S>> {
    static constexpr bool is_known = is_shape<S>;
    using Shape = S;
};

template <class T, class TileAt>
class TileReader;

// Positions count from the first row and column that a map could have.
struct TileNumbers {
    int first;
    Position columns;

    template <class T>
    HANTEI_DETAIL_INLINE explicit TileNumbers(const TileGrid<T>& grid)
        : first(grid.is_endless() ? lowest<int> : 0),
          columns(grid.is_endless() ? Position{1} << 32 : static_cast<Position>(grid.x.lines().count())) {}

    HANTEI_DETAIL_INLINE Position position_of(const Tile& tile) const {
        return static_cast<Position>(Line{tile.row} - first) * columns +
               static_cast<Position>(Line{tile.column} - first);
    }
    Tile tile_of(Position position) const {
        const auto line = [&](Position count) { return static_cast<int>(static_cast<Line>(count) + first); };
        return columns == 0 ? Tile{} : Tile{line(position % columns), line(position / columns)};
    }
};

// A map's tile size, origin or overhang, or a point on it.
template <class T, class V>
Vec2<Raw<T>> raw_vector(const V& vector) {
    const auto given = detail::as_vec2(vector);
    static_assert(
        !is_vector<V>() || std::is_same_v<decltype(given.x), T>,
        "hantei: this vector and the map's tile size differ in coordinate type; give them the same one");
    return vec2_cast<Raw<T>>(given);
}

template <class TileAt>
using ShapeOfTile = typename TileKind<Bare<std::invoke_result_t<const TileAt&, int, int>>>::Shape;

}  // namespace detail

/// What `tiles` makes.
template <class T, class TileAt>
class TileMap {
public:
    TileMap(const detail::TileGrid<detail::Raw<T>>& grid, TileAt tile_at)
        : grid_(grid), tile_at_(std::move(tile_at)) {
        allow_overhang({1, 1});
    }

    /// With no bounds, these are as many as the map has from 0 on.
    int columns() const { return static_cast<int>(grid_.x.lines().last + 1); }
    int rows() const { return static_cast<int>(grid_.y.lines().last + 1); }

    /// The cell of a tile that is on the map.
    Aabb<T> cell(const Tile& tile) const { return detail::from_raw<T>(grid_.cell(tile.column, tile.row)); }

    /// The one cell that holds a point, whether it is solid or not: the one that `Edges::half_open` would
    /// hit. There is none off the map, or for a NaN.
    template <class Point = Vec2<T>>
    [[nodiscard]] std::optional<Tile> locate(const Point& point) const {
        const Vec2<detail::Raw<T>> at = detail::raw_vector<T>(point);
        if (!detail::in_range(at)) return std::nullopt;
        const Tile tile{grid_.x.line_at(at.x), grid_.y.line_at(at.y)};
        return grid_.has(tile.column, tile.row) ? std::optional(tile) : std::nullopt;
    }

    /// The tile at a position in the set, such as the id that a `Tracker` gives to `exit`.
    template <class Integer>
    [[nodiscard]] Tile tile_of(Integer position) const {
        return detail::TileNumbers(grid_).tile_of(static_cast<detail::Position>(position));
    }

    /// The same map, with shapes that may stick out of their cells by this much on each side, in place of one
    /// cell. Every search reads that much further, so {0, 0} makes a map faster whose shapes stay within. A
    /// size that is negative or not finite raises `Error`. A map of `bool`s has no overhang.
    template <class Size = Vec2<T>>
    [[nodiscard]] TileMap overhang(const Size& size) const {
        const Vec2<detail::Raw<T>> most = detail::raw_vector<T>(size);
        if (!detail::in_range(most) || !detail::is_length(most.x) || !detail::is_length(most.y))
            detail::fail(
                "hantei: a map's overhang is negative or not finite; pass how far its shapes stick out");
        TileMap map = *this;
        map.allow_overhang(grid_.in_cells(detail::vec2_cast<double>(most)));
        return map;
    }

private:
    friend class detail::TileReader<T, TileAt>;

    // Turning or scaling a shape may round it out of its limit, by less than this share of a cell.
    static constexpr double overhang_rounding = 0x1p-10;

    void allow_overhang([[maybe_unused]] const Vec2<double>& cells) {
        if constexpr (detail::is_given<detail::ShapeOfTile<TileAt>>) {
            grid_.x.before = grid_.x.after = cells.x + overhang_rounding;
            grid_.y.before = grid_.y.after = cells.y + overhang_rounding;
        }
    }

    detail::TileGrid<detail::Raw<T>> grid_;
    TileAt tile_at_;
};

namespace detail {

// A tile as a shape. `Reader` is the whole chain of its map's readers.
template <class Reader>
struct PlacedTile;

template <class Reader>
inline constexpr bool is_tile<PlacedTile<Reader>> = true;
template <class Reader>
inline constexpr bool counts_as_box<PlacedTile<Reader>> =
    !is_given<typename Reader::Shape> || is_box<typename Reader::Shape>;

template <class T, class TileAt>
class TileReader : public ReaderDefaults {
public:
    using Element = Tile;
    using Object = Tile;
    using Number = T;
    using Shape = ShapeOfTile<TileAt>;

    static constexpr Structure structure = Structure::grid;
    static constexpr bool has_id = true;

    HANTEI_DETAIL_INLINE explicit TileReader(const TileMap<T, TileAt>& map)
        : map_(&map), numbers_(map.grid_) {}

    HANTEI_DETAIL_INLINE const TileGrid<Raw<T>>& grid() const { return map_->grid_; }
    HANTEI_DETAIL_INLINE Position size() const {
        return grid().is_endless() ? highest<Position>
                                   : numbers_.columns * static_cast<Position>(map_->rows());
    }

    // What the game has there. The tile is on the map.
    HANTEI_DETAIL_INLINE decltype(auto) content(const Tile& tile) const {
        HANTEI_DETAIL_ASSERT(grid().is_endless() || grid().has(tile.column, tile.row));
        return map_->tile_at_(int{tile.column}, int{tile.row});
    }

    // The tile whose position was asked for last is the usual one, and spares a division.
    HANTEI_DETAIL_INLINE Position remember(const Tile& tile) const {
        return numbers_.position_of(latest_ = tile);
    }
    HANTEI_DETAIL_INLINE Tile operator[](Position k) const {
        return HANTEI_DETAIL_LIKELY(k == numbers_.position_of(latest_)) ? latest_ : numbers_.tile_of(k);
    }

    template <class Visit>
    bool for_each(Position first, Visit visit) const {
        if (grid().is_endless()) fail_on_endless_search();
        for (Position k = first; k < size(); ++k) {
            if (Tile tile = latest_ = (*this)[k]; !visit(k, tile)) return false;
        }
        return true;
    }

    template <class Use>
    void visit_at(Position k, Use use) const {
        if (Tile tile = (*this)[k]; k < size()) use(tile);
    }

    HANTEI_DETAIL_INLINE bool has(const Tile& tile) const { return static_cast<bool>(content(tile)); }
    HANTEI_DETAIL_INLINE AnyInteger id(const Tile& tile) const { return {numbers_.position_of(tile)}; }

    template <class Outer>
    HANTEI_DETAIL_INLINE static PlacedTile<Outer> hitbox(const Outer& outer, const Tile& tile) {
        return {outer, tile};
    }

    // Calls `visit(chain)` for the maps that make one solid with this one, and for this one.
    template <class Outer, class Visit>
    HANTEI_DETAIL_INLINE static bool for_each_layer(const Outer& outer, const Visit& visit) {
        return visit(outer);
    }

private:
    const TileMap<T, TileAt>* map_;
    TileNumbers numbers_;
    mutable Tile latest_{0, 0};
};

template <class T, class TileAt>
struct TileMapKind {
    static constexpr bool is_joined = false, has_grid = true;

    template <bool AsOne>
    static constexpr bool require_readable() {
        return true;
    }

    HANTEI_DETAIL_INLINE static TileReader<T, TileAt> open(const TileMap<T, TileAt>& map) {
        return TileReader<T, TileAt>(map);
    }
};

template <class T, class TileAt>
struct SetKind<TileMap<T, TileAt>> : TileMapKind<T, TileAt> {};
template <class T, class TileAt>
struct SetKind<const TileMap<T, TileAt>> : TileMapKind<T, TileAt> {};

// A map is searched by its cells, so it can only be moved as a whole.
template <class Given, class Inner>
struct Decorated<Aspect::position, Given, Inner, true> : Inner {
    static_assert(has_xy<Given>, "hantei: at() moves a tile map as a whole; pass one vector");
    using Grid = TileGrid<Raw<typename Inner::Number>>;

    const Given* position;
    Grid moved = Inner::grid().moved_by(raw_vector<typename Inner::Number>(*position));

    HANTEI_DETAIL_INLINE const Grid& grid() const { return moved; }
};

template <class Given, class Inner>
struct Decorated<Aspect::motion, Given, Inner, true> : Inner {
    static constexpr bool has_motion = true;
    const Given* step;

    HANTEI_DETAIL_INLINE auto motion(Tile& tile) const {
        Tile first{0, 0};
        const auto own = value_for(*step, tile), of_map = value_for(*step, first);
        if (raw_value(own.x) < raw_value(of_map.x) || raw_value(of_map.x) < raw_value(own.x) ||
            raw_value(own.y) < raw_value(of_map.y) || raw_value(of_map.y) < raw_value(own.y))
            fail("hantei: the tiles of a map have different motions; give it one, and join a map for each");
        return own;
    }
};

// Without counts it has no bounds.
template <class T, class Size, class TileAt, class Origin>
auto tile_map([[maybe_unused]] std::optional<int> columns, [[maybe_unused]] std::optional<int> rows,
              [[maybe_unused]] const Size& tile_size, [[maybe_unused]] TileAt tile_at,
              [[maybe_unused]] const Origin& origin) {
    constexpr bool is_callable = std::is_invocable_v<const TileAt&, int, int>;
    static_assert(is_callable,
                  "hantei: tile_at must take a column and a row, and not be mutable; write [&](int column, "
                  "int row) { return ...; }");
    if constexpr (is_callable && require_number<T>()) {
        static_assert(TileKind<Bare<std::invoke_result_t<const TileAt&, int, int>>>::is_known,
                      "hantei: tile_at must give a bool, or a std::optional of a shape; compare a tile's "
                      "number with that of an empty one");
        if constexpr (is_given<ShapeOfTile<TileAt>>)
            static_assert(require_shapes<ShapeOfTile<TileAt>, Vec2<T>>());
        const Vec2<Raw<T>> size = raw_vector<T>(tile_size), start = raw_vector<T>(origin);
        return TileMap<T, TileAt>({{columns, size.x, start.x}, {rows, size.y, start.y}}, std::move(tile_at));
    }
}

template <class Integer>
int line_count(Integer count) {
    static_assert(std::is_integral_v<Integer>,
                  "hantei: a tile map's columns and rows are counts; pass integers");
    if (static_cast<double>(count) < 0 || static_cast<double>(count) > highest<int>)
        fail("hantei: a tile map's size is negative, or more than an int holds; pass its columns and rows");
    return static_cast<int>(count);
}

}  // namespace detail

/// A set over the game's own tile array, which is neither copied nor indexed. It serves in every call, and
/// takes every wrapper. Its objects are `Tile`s, row by row, and tile (0, 0) starts at `origin`. Off
/// the map there are no tiles. `tile_size` and `origin` are any vectors of one coordinate type.
///
/// `tile_at(column, row)` takes `int`s, and gives whether the tile is full, or a `std::optional` of any
/// shape. The function is copied, called as const and never off the map. Tiles are read live, so one that a
/// callback digs out hits nothing more.
///
/// A shape is in the tile's own coordinates. It may stick out of its cell by one cell, or by the map's
/// `overhang`; one that is read and sticks out further raises `Error`. One that is invalid is skipped, and
/// counted each time that it is read.
///
/// The map is one solid. A contact or an impact gets its normal from a face or a corner that is exposed, and
/// by the open rule nothing slips along a seam. A box costs the tiles that it covers, and a ray those that it
/// crosses.
///
/// A negative count, a tile size that is not above zero, or a map that leaves the range of `T` raises
/// `Error`.
template <class Columns, class Rows, class Size, class TileAt, class T = detail::XyOf<Size>,
          class Origin = Vec2<T>, detail::Require<!detail::has_xy<Columns>> = 0>
[[nodiscard]] auto tiles(Columns columns, Rows rows, const Size& tile_size, TileAt tile_at,
                         const Origin& origin = detail::from_raw<T>(Vec2<detail::Raw<T>>{})) {
    return detail::tile_map<T>(detail::line_count(columns), detail::line_count(rows), tile_size,
                               std::move(tile_at), origin);
}

/// The same with no bounds. Columns and rows may be negative, and go as far as an `int` and `T` do. So
/// `tile_at` decides what lies outside the level: solid, clamped, repeated, or the next chunk.
///
/// A call that would never end there raises `Error`: one with an infinite shape, `nearest` with no range, a
/// check of the map with itself, and any search that would read more than 2^26 cells.
template <class Size, class TileAt, class T = detail::XyOf<Size>, class Origin = Vec2<T>>
[[nodiscard]] auto tiles(const Size& tile_size, TileAt tile_at,
                         const Origin& origin = detail::from_raw<T>(Vec2<detail::Raw<T>>{})) {
    return detail::tile_map<T>(std::nullopt, std::nullopt, tile_size, std::move(tile_at), origin);
}

}  // namespace hantei
