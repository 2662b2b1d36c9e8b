// A game's own tile array as a set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "../narrowphase/forms.hpp"
#include "../snapshot/operand.hpp"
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
    static constexpr bool is_known = std::is_same_v<Given, bool> ||
                                     (std::is_class_v<Given> && std::is_convertible_v<Given, bool>) ||
                                     std::is_integral_v<Given>;
    using Shape = Absent;  // A full tile.
};
template <class S>
struct TileKind<std::optional<S>> {
    static constexpr bool is_known = is_shape<S>;
    using Shape = S;
};

struct TileAccess;

}  // namespace detail

/// What `tiles` makes.
template <class T, class TileAt>
class TileMap {
public:
    int columns() const { return grid_.x.count(); }
    int rows() const { return grid_.y.count(); }

    /// The cell of a tile that is on the map.
    Aabb<T> cell(const Tile& tile) const { return detail::from_raw<T>(grid_.cell(tile.column, tile.row)); }

private:
    friend struct detail::TileAccess;

    TileMap(const detail::TileGrid<detail::Raw<T>>& grid, TileAt tile_at)
        : grid_(grid), tile_at_(std::move(tile_at)) {}

    detail::TileGrid<detail::Raw<T>> grid_;
    TileAt tile_at_;
};

namespace detail {

struct TileAccess {
    template <class T, class TileAt>
    static TileMap<T, TileAt> make(const TileGrid<Raw<T>>& grid, TileAt tile_at) {
        return {grid, std::move(tile_at)};
    }

    template <class Map>
    HANTEI_DETAIL_INLINE static const auto& grid(const Map& map) {
        return map.grid_;
    }

    // The tile is on the map.
    template <class Map>
    HANTEI_DETAIL_INLINE static decltype(auto) at(const Map& map, int column, int row) {
        return map.tile_at_(int{column}, int{row});
    }
};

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

template <class T, class TileAt>
struct PlacedTile;

template <class T, class TileAt>
inline constexpr bool is_tile<PlacedTile<T, TileAt>> = true;
template <class T, class TileAt>
inline constexpr bool counts_as_box<PlacedTile<T, TileAt>> =
    !is_given<ShapeOfTile<TileAt>> || is_box<ShapeOfTile<TileAt>>;

// The members of a SetAccessor that checks and queries use.
template <class T, class TileAt>
class TileAccessor {
public:
    using Map = TileMap<T, TileAt>;
    using Element = Tile;
    using Object = Tile;
    using Hitbox = PlacedTile<T, TileAt>;
    using Coordinate = T;

    static constexpr bool has_layers = false, has_motion = false, has_id = true,
                          ignores_deleted_member = false;
    static constexpr std::size_t handle_bytes = 0;

    HANTEI_DETAIL_INLINE explicit TileAccessor(const Map& map)
        : map_(&map), columns_(static_cast<Id>(map.columns())) {}

    HANTEI_DETAIL_INLINE const Map& map() const { return *map_; }
    HANTEI_DETAIL_INLINE std::size_t size() const {
        return std::size_t{columns_} * static_cast<Id>(map_->rows());
    }

    HANTEI_DETAIL_INLINE Id position_of(int column, int row) const {
        return static_cast<Id>(row) * columns_ + static_cast<Id>(column);
    }

    // The tile whose position was asked for last is the usual one, and spares a division.
    HANTEI_DETAIL_INLINE Id remember(int column, int row) const {
        latest_ = {column, row};
        return position_of(column, row);
    }
    HANTEI_DETAIL_INLINE Tile operator[](std::size_t k) const {
        if (HANTEI_DETAIL_LIKELY(k == position_of(latest_.column, latest_.row))) return latest_;
        return {static_cast<int>(static_cast<Id>(k) % columns_),
                static_cast<int>(static_cast<Id>(k) / columns_)};
    }

    HANTEI_DETAIL_INLINE bool is_gone(const Tile& tile) const {
        return !TileAccess::at(*map_, tile.column, tile.row);
    }
    HANTEI_DETAIL_INLINE Hitbox hitbox(const Tile& tile) const { return {map_, tile}; }
    HANTEI_DETAIL_INLINE static Layers layers(const Tile& /*tile*/) { return {}; }
    HANTEI_DETAIL_INLINE int id(const Tile& tile) const {
        return static_cast<int>(position_of(tile.column, tile.row));
    }

    auto elements_from(std::size_t first) const {
        return [this, first](std::size_t k) { return (*this)[first + k]; };
    }

    static void prefetch(std::size_t /*k*/) {}
    static Span<const std::byte> first_bytes() { return {}; }
    static void require_unchanged() {}
    static void require_intact() {}

private:
    const Map* map_;
    Id columns_;
    mutable Tile latest_{0, 0};
};

template <class T, class TileAt>
inline constexpr bool is_tile_map<TileMap<T, TileAt>> = true;

template <class Map>
class Operand<Map, std::enable_if_t<is_tile_map<std::remove_const_t<Map>>>> {
    template <class T, class TileAt>
    static TileAccessor<T, TileAt> accessor_of(const TileMap<T, TileAt>& map) {
        return TileAccessor<T, TileAt>(map);
    }

public:
    using Accessor = decltype(accessor_of(std::declval<Map&>()));
    using View = ViewOf<Aabb<typename Accessor::Coordinate>[1]>;  // A stand-in that can be read.
    static constexpr bool is_indexed = false;

    HANTEI_DETAIL_INLINE explicit Operand(const Map& map) : map_(map) {}

    HANTEI_DETAIL_INLINE Accessor accessor() const { return Accessor(map_); }

    template <class Bounds>
    static auto source(const Accessor& accessor) {
        return Source<typename Accessor::Coordinate>::template of<Bounds>(accessor);
    }

private:
    const Map& map_;
};

}  // namespace detail

/// A set over the game's own tile array, which is neither copied nor indexed. It serves on either side of any
/// check, and in every query. Its objects are `Tile`s, row by row, and tile (0, 0) starts at `origin`. Off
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
                      "hantei: tile_at must give a bool, or a std::optional of a shape");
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
        return detail::TileAccess::make<T>(
            {{static_cast<int>(columns), size.x, start.x}, {static_cast<int>(rows), size.y, start.y}},
            std::move(tile_at));
    }
}

}  // namespace hantei
