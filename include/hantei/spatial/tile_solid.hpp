// Each test's answer where a shape is a tile, which is part of one solid with its neighbours. The dispatch
// finds these by their arguments. narrowphase/exposure.hpp says which faces count.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <type_traits>

#include "../narrowphase/solids.hpp"
#include "tile_map.hpp"

namespace hantei {
namespace detail {

// Moves a form from a tile's own coordinates into its cell.
template <class T>
class CellPlacer {
public:
    CellPlacer(const TileGrid<T>& grid, const Tile& tile)
        : cell_(grid.cell(tile.column, tile.row)), size_{grid.x.size(), grid.y.size()} {}

    // A corner on the cell's far edge gets that edge's own number, so that no crack opens.
    Vec2<T> operator()(const Vec2<T>& point) const {
        return {point.x == size_.x ? cell_.x2 : saturating_add(cell_.x1, point.x),
                point.y == size_.y ? cell_.y2 : saturating_add(cell_.y1, point.y)};
    }

    Aabb<T> operator()(const Aabb<T>& box) const {
        const Vec2<T> low = (*this)(Vec2<T>{box.x1, box.y1}), high = (*this)(Vec2<T>{box.x2, box.y2});
        return is_valid_box(box) ? Aabb<T>{low.x, low.y, high.x, high.y} : box;
    }
    Circle<T> operator()(const Circle<T>& s) const { return {(*this)(s.center), s.radius}; }
    Segment<T> operator()(const Segment<T>& s) const { return {(*this)(s.a), (*this)(s.b)}; }
    Capsule<T> operator()(const Capsule<T>& s) const { return {(*this)(s.a), (*this)(s.b), s.radius}; }
    Triangle<T> operator()(const Triangle<T>& s) const { return {(*this)(s.a), (*this)(s.b), (*this)(s.c)}; }
    OrientedBox<T> operator()(const OrientedBox<T>& s) const {
        return {(*this)(s.center), s.half, s.axis, s.is_valid};
    }
    EdgeTree<T> operator()(const EdgeTree<T>& tree) const { return tree.placed({{cell_.x1, cell_.y1}}); }

    template <std::size_t N>
    PolygonData<T, N> operator()(const PolygonData<T, N>& polygon) const {
        std::array<Vec2<T>, N> corners{};
        const std::size_t count = polygon.is_valid() ? larger<std::size_t>(polygon.hull.sides, 1) : 0;
        for (std::size_t k = 0; k < count; ++k) corners[k] = (*this)(polygon.hull.corners[k]);
        return PolygonData<T, N>::around(corners, count);
    }

private:
    Aabb<T> cell_;
    Vec2<T> size_;
};

// Calls `visit(form)` for the valid forms that a shape is made of, or at least for those that touch the box
// `reach()`, until that returns false. Returns whether it never did.
template <class S, class Reach, class Visit>
HANTEI_DETAIL_RELEASE_INLINE bool for_each_form(const S& shape, const Reach& reach, const Visit& visit) {
    if constexpr (has_form<S>) {
        return !hantei::is_valid(shape) || visit(convex_form(shape));
    } else {
        bool goes_on = true;
        detail::for_each_part(shape, reach, [&](const auto& part) {
            return goes_on = detail::for_each_form(part, reach, visit);
        });
        return goes_on;
    }
}

// A map as a Surface.
template <class T, class TileAt>
class TileSurface {
public:
    using R = Raw<T>;
    using F = Precise<T>;
    static constexpr bool has_full_tiles = !is_given<ShapeOfTile<TileAt>>;

    HANTEI_DETAIL_RELEASE_INLINE explicit TileSurface(const TileMap<T, TileAt>& map)
        : map_(map), grid_(TileAccess::grid(map)) {}

    HANTEI_DETAIL_RELEASE_INLINE bool has_tile(int column, int row) const {
        return column >= 0 && column < grid_.x.count() && row >= 0 && row < grid_.y.count() &&
               TileAccess::at(map_, column, row);
    }

    // As `for_each_form`, in the world, for a tile that is on the map. A full one is there even if it has
    // been dug out.
    template <class Visit>
    HANTEI_DETAIL_RELEASE_INLINE bool for_each_form_of(const Tile& tile, Visit visit) const {
        if constexpr (has_full_tiles) {
            return visit(grid_.cell(tile.column, tile.row));
        } else {
            const auto& shape = TileAccess::at(map_, tile.column, tile.row);
            const CellPlacer<R> placer(grid_, tile);
            return !shape || detail::for_each_form(*shape, everywhere<T>,
                                                   [&](const auto& form) { return visit(placer(form)); });
        }
    }

    bool is_solid_at(const Vec2<F>& point) const {
        return !for_each_form_in(point_box(point), [&](const auto& form) {
            if constexpr (is_solid_form<Bare<decltype(form)>>) {
                return !form.encloses(point);
            } else {
                return !do_meet(search_box(hantei::bounds(form)), point_box(point)) ||
                       !(is_box<Bare<decltype(form)>> ||
                         with_piece(form, [&](const Piece<R>& piece) { return piece.covers(point); }));
            }
        });
    }

    template <class Visit>
    void for_each_piece(const Aabb<F>& region, Visit visit) const {
        for_each_form_in(region, [&](const auto& form) {
            bool goes_on = true;
            if constexpr (is_solid_form<Bare<decltype(form)>>) {
                surface_of(form).for_each_piece(region,
                                                [&](const Piece<R>& edge) { return goes_on = visit(edge); });
            } else if (do_meet(search_box(hantei::bounds(form)), region)) {
                goes_on = with_piece(form, visit);
            }
            return goes_on;
        });
    }

    // Whether a normal meets a face of a full tile that has no neighbour. That is most of them, and needs no
    // samples.
    template <class N>
    HANTEI_DETAIL_RELEASE_INLINE bool meets_open_face(const Tile& tile, const Vec2<N>& normal) const {
        return has_full_tiles && (normal.x == 0 || normal.y == 0) &&
               !has_tile(tile.column - static_cast<int>(normal.x), tile.row - static_cast<int>(normal.y));
    }

    // For a shape that is deep among the tiles: straight to the nearest empty cell, or off the map.
    Separation<F> way_out(const Piece<R>& shape, const Tile& tile) const {
        const Aabb<R> own = finite_box(shape.box);
        for (int steps = 0;; ++steps) {
            Separation<F> best{{}, lowest<F>};
            for (const Vec2<int> way : {Vec2<int>{0, -1}, {-1, 0}, {1, 0}, {0, 1}}) {
                const Tile last{tile.column + way.x * steps, tile.row + way.y * steps};
                if (has_tile(last.column + way.x, last.row + way.y)) continue;
                const Vec2<F> normal = vec2_cast<F>(Vec2<int>{-way.x, -way.y});
                const F width = BoxDifference<R>{own, grid_.cell(last.column, last.row)}.gap(normal);
                if (width > best.width) best = {normal, width};
            }
            if (best.width > lowest<F>) return best;
        }
    }

private:
    template <class Visit>
    bool for_each_form_in(const Aabb<F>& region, Visit visit) const {
        const auto place = [](const TileAxis<R>& axis, F value) {
            return axis.place_of_precise(static_cast<double>(value));
        };
        const Aabb<double> places{place(grid_.x, region.x1), place(grid_.y, region.y1),
                                  place(grid_.x, region.x2), place(grid_.y, region.y2)};
        return grid_.for_each_in(
            places, [] { return Band{}; },
            [&](int column, int row) {
                return !TileAccess::at(map_, column, row) || for_each_form_of({column, row}, visit);
            });
    }

    const TileMap<T, TileAt>& map_;
    const TileGrid<R>& grid_;
};

// In what follows `form` is one of the tile's, and `shape` is no tile.

template <class Test, class S, class Form, class Surface>
HANTEI_DETAIL_RELEASE_INLINE typename Test::Answer tile_answer(const Test& test, const S& shape,
                                                               const Form& form, const Tile& /*tile*/,
                                                               const Surface& /*surface*/) {
    return dispatch_forms(test, shape, form);
}

// Whether a point or a segment that only touches a form lies in a seam there.
template <class S, class Form, class Surface>
HANTEI_DETAIL_NOINLINE bool lies_in_seam(const S& shape, const Form& form, const Surface& surface) {
    using R = ShapeCoordinate<S>;
    return with_piece(shape, [&](const Piece<R>& own) {
        return own.is_flat() && with_piece(form, [&](const Piece<R>& piece) {
                   const auto box = search_box(piece.box);
                   const auto from = nearest_in_box(box, own.corner(0)),
                              to = nearest_in_box(box, own.corner(own.corner_count() - 1));
                   return solid_samples(surface, own.nearest_on_side(0, (from + to) / 2), piece.nudge()) == 4;
               });
    });
}

template <class S, class Form, class Surface>
HANTEI_DETAIL_RELEASE_INLINE bool tile_answer(const OverlapQuestion& test, const S& shape, const Form& form,
                                              const Tile& /*tile*/, const Surface& surface) {
    if (dispatch_forms(test, shape, form)) return true;
    if (test.edges != Edges::open) return false;
    if constexpr (is_box<S>) {
        if (shape.x1 < shape.x2 && shape.y1 < shape.y2) return false;
    }
    return dispatch_forms(OverlapQuestion{{}, Edges::closed}, shape, form) &&
           lies_in_seam(shape, form, surface);
}

template <class T, class S, class Form, class Surface>
std::optional<Contact<T>> tile_answer(const ContactQuestion<T>& test, const S& shape, const Form& form,
                                      const Tile& tile, const Surface& surface) {
    using F = Precise<T>;
    using R = Raw<T>;
    if (!tile_answer(OverlapQuestion{{}, test.edges}, shape, form, tile, surface)) return std::nullopt;
    std::optional<Separation<F>> way;
    if constexpr (is_solid_form<Form>) {
        if (const auto push = push_out_of(shape, form, surface)) way = push->separation;
    } else {
        const auto own = dispatch_forms(ContactQuestion<T>{{}, Edges::closed}, shape, form);
        if (!own || surface.meets_open_face(tile, own->normal)) return own;
        way = with_piece(shape, [&](const Piece<R>& moving) {
            return with_piece(form, [&](const Piece<R>& piece) -> std::optional<Separation<F>> {
                const Exposure exposure(surface, moving);
                const Separation<F> alone{vec2_cast<F>(own->normal), -own->depth};
                return exposure.allows(piece, alone.normal) ? alone : exposure.nearest_face(piece);
            });
        });
    }
    if (!way) way = with_piece(shape, [&](const Piece<R>& moving) { return surface.way_out(moving, tile); });
    return Contact<T>{vec2_cast<Real<T>>(way->normal), to_length<T>(-way->width)};
}

template <class T, class S, class Form, class Surface>
HANTEI_DETAIL_NOINLINE Touch<Real<T>> touch_among_tiles(const SweepQuestion<T>& test, Touch<Real<T>> touch,
                                                        const S& shape, const Form& form, const Tile& tile,
                                                        const Surface& surface) {
    using R = Raw<T>;
    return with_piece(shape, [&](const Piece<R>& own) {
        const bool may_slip = !touch;
        if (may_slip && !own.is_flat()) return touch;
        if (may_slip) touch = dispatch_forms(SweepQuestion<T>{test.motion, Edges::closed}, shape, form);
        return with_piece(form, [&](const Piece<R>& piece) {
            if (!touch || (may_slip && !goes_in_after(test, touch, own, piece, surface)))
                return Touch<Real<T>>{};
            // What pierces the map still hits the tiles within it. What starts among them has a way out.
            Touch<Real<T>> exposed = exposed_touch(test, touch, own, piece, surface, touch.time > 0);
            const bool is_deep = !exposed && touch.time == 0 && !Exposure(surface, own).nearest_face(piece);
            if (is_deep) exposed = {0, vec2_cast<Real<T>>(surface.way_out(own, tile).normal), true};
            const bool must_close_in = may_slip || (is_deep && test.edges != Edges::closed);
            return !must_close_in || closes_in<T>(vec2_cast<Precise<T>>(exposed.normal), test.motion)
                       ? exposed
                       : Touch<Real<T>>{};
        });
    });
}

template <class T, class S, class Form, class Surface>
HANTEI_DETAIL_RELEASE_INLINE Touch<Real<T>> tile_answer(const SweepQuestion<T>& test, const S& shape,
                                                        const Form& form, const Tile& tile,
                                                        const Surface& surface) {
    if constexpr (is_solid_form<Form>) {
        return is_valid_convex(shape) ? sweep_tree(test, shape, form, surface) : Touch<Real<T>>{};
    } else {
        const Touch<Real<T>> touch = dispatch_forms(test, shape, form);
        if (touch ? surface.meets_open_face(tile, touch.normal)
                  : test.edges != Edges::open || !is_valid_convex(shape))
            return touch;
        return touch_among_tiles(test, touch, shape, form, tile, surface);
    }
}

template <class Test, class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE typename Test::Answer answer_with_tile(const Test& test, const P& p,
                                                                    const Q& q) {
    if constexpr (!is_tile<Q>) {
        if constexpr (Test::is_symmetric) {
            return test.reversed(answer_with_tile(test, q, p));
        } else {
            return test.reversed(answer_with_tile(test.mirrored(), q, p));
        }
    } else {
        typename Test::Answer best = test.nothing();
        const TileSurface surface(*q.map);
        const auto meet = [&](const auto& shape) HANTEI_DETAIL_INLINE_LAMBDA {
            return surface.for_each_form_of(q.tile, [&](const auto& form) HANTEI_DETAIL_INLINE_LAMBDA {
                const typename Test::Answer found = tile_answer(test, shape, form, q.tile, surface);
                if (test.is_better(found, best)) best = found;
                return !test.is_final(best);
            });
        };
        if constexpr (is_tile<P>) {
            TileSurface(*p.map).for_each_form_of(p.tile, meet);
        } else {
            meet(p);
        }
        return best;
    }
}

}  // namespace detail

template <class T, class TileAt>
struct ShapeTraits<detail::PlacedTile<T, TileAt>> {
    HANTEI_DETAIL_RELEASE_INLINE static Aabb<T> bounds(const detail::PlacedTile<T, TileAt>& placed) {
        return placed.map->cell(placed.tile);
    }
};

}  // namespace hantei
