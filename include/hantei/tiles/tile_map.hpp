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
/// `Tracker`.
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

}  // namespace detail

/// What `tiles` makes.
template <class T, class TileAt>
class TileMap {
public:
    TileMap(const detail::TileGrid<detail::Raw<T>>& grid, TileAt tile_at)
        : grid_(grid), tile_at_(std::move(tile_at)) {}

    int columns() const { return grid_.x.count(); }
    int rows() const { return grid_.y.count(); }

    /// The cell of a tile that is on the map.
    Aabb<T> cell(const Tile& tile) const { return detail::from_raw<T>(grid_.cell(tile.column, tile.row)); }

private:
    friend class detail::TileReader<T, TileAt>;

    detail::TileGrid<detail::Raw<T>> grid_;
    TileAt tile_at_;
};

namespace detail {

// A map's tile size or origin.
template <class T, class V>
Vec2<Raw<T>> raw_vector(const V& vector) {
    const auto given = detail::as_vec2(vector);
    static_assert(
        !is_vector<V>() || std::is_same_v<decltype(given.x), T>,
        "hantei: a tile map's origin and tile size differ in coordinate type; give them the same one");
    return vec2_cast<Raw<T>>(given);
}

template <class TileAt>
using ShapeOfTile = typename TileKind<Bare<std::invoke_result_t<const TileAt&, int, int>>>::Shape;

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
        : map_(&map), columns_(static_cast<Id>(map.columns())) {}

    HANTEI_DETAIL_INLINE const TileGrid<Raw<T>>& grid() const { return map_->grid_; }
    HANTEI_DETAIL_INLINE std::size_t size() const {
        return std::size_t{columns_} * static_cast<Id>(map_->rows());
    }

    // What the game has there. The tile is on the map.
    HANTEI_DETAIL_INLINE decltype(auto) content(const Tile& tile) const {
        HANTEI_DETAIL_ASSERT(grid().has(tile.column, tile.row));
        return map_->tile_at_(int{tile.column}, int{tile.row});
    }

    // The tile whose position was asked for last is the usual one, and spares a division.
    HANTEI_DETAIL_INLINE Id remember(const Tile& tile) const { return position_of(latest_ = tile); }
    HANTEI_DETAIL_INLINE Tile operator[](std::size_t k) const {
        if (HANTEI_DETAIL_LIKELY(k == position_of(latest_))) return latest_;
        return {static_cast<int>(static_cast<Id>(k) % columns_),
                static_cast<int>(static_cast<Id>(k) / columns_)};
    }

    template <class Visit>
    bool for_each(std::size_t first, Visit visit) const {
        for (std::size_t k = first; k < size(); ++k) {
            if (Tile tile = (*this)[k]; !visit(k, tile)) return false;
        }
        return true;
    }

    template <class Use>
    void visit_at(Position k, Use use) const {
        Tile tile = (*this)[k];
        use(tile);
    }

    auto elements_from(std::size_t first) const {
        return [this, first](std::size_t k) { return (*this)[first + k]; };
    }

    HANTEI_DETAIL_INLINE bool has(const Tile& tile) const { return static_cast<bool>(content(tile)); }
    HANTEI_DETAIL_INLINE int id(const Tile& tile) const { return static_cast<int>(position_of(tile)); }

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
    HANTEI_DETAIL_INLINE Id position_of(const Tile& tile) const {
        return static_cast<Id>(tile.row) * columns_ + static_cast<Id>(tile.column);
    }

    const TileMap<T, TileAt>* map_;
    Id columns_;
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

}  // namespace detail

/// A set over the game's own tile array, which is neither copied nor indexed. It serves in every call, and
/// takes every wrapper. Its objects are `Tile`s, row by row, and tile (0, 0) starts at `origin`. Off
/// the map there are no tiles. `tile_size` and `origin` are any vectors of one coordinate type.
///
/// `tile_at(column, row)` takes `int`s, and gives whether the tile is full, or a `std::optional` of any
/// shape. That shape is in the tile's own coordinates, and must stay within its cell. The function is copied,
/// called as const and never off the map. Tiles are read live, so one that a callback digs out hits nothing
/// more.
///
/// The map is one solid. A contact or an impact gets its normal from a face or a corner that is exposed, and
/// by the open rule nothing slips along a seam. A box costs the tiles that it covers, and a ray those that it
/// crosses.
///
/// A negative count, more than `max_set_size` tiles, a tile size that is not above zero, or a map that leaves
/// the range of `T` raises `Error`.
template <class Columns, class Rows, class Size, class TileAt, class T = detail::XyOf<Size>,
          class Origin = Vec2<T>>
[[nodiscard]] auto tiles(Columns columns, Rows rows, const Size& tile_size, TileAt tile_at,
                         const Origin& origin = detail::from_raw<T>(Vec2<detail::Raw<T>>{})) {
    static_assert(std::is_integral_v<Columns> && std::is_integral_v<Rows>,
                  "hantei: a tile map's columns and rows are counts; pass integers");
    constexpr bool is_callable = std::is_invocable_v<const TileAt&, int, int>;
    static_assert(is_callable,
                  "hantei: tile_at must take a column and a row, and not be mutable; write [&](int column, "
                  "int row) { return ...; }");
    if constexpr (is_callable && detail::require_number<T>()) {
        static_assert(detail::TileKind<detail::Bare<std::invoke_result_t<const TileAt&, int, int>>>::is_known,
                      "hantei: tile_at must give a bool, or a std::optional of a shape; compare a tile's "
                      "number with that of an empty one");
        if constexpr (detail::is_given<detail::ShapeOfTile<TileAt>>)
            static_assert(detail::require_shapes<detail::ShapeOfTile<TileAt>, Vec2<T>>());
        const Vec2<double> counts{static_cast<double>(columns), static_cast<double>(rows)};
        if (detail::smaller(counts.x, counts.y) < 0 ||
            detail::larger(counts.x * counts.y, detail::larger(counts.x, counts.y)) > max_set_size)
            detail::fail(
                "hantei: a tile map's size is negative, or more than hantei::max_set_size tiles; split it "
                "into several maps");
        const Vec2<detail::Raw<T>> size = detail::raw_vector<T>(tile_size),
                                   start = detail::raw_vector<T>(origin);
        return TileMap<T, TileAt>(
            {{static_cast<int>(columns), size.x, start.x}, {static_cast<int>(rows), size.y, start.y}},
            std::move(tile_at));
    }
}

}  // namespace hantei
