// Whether a shape overlaps an outline, a chain or a mask, or lies within one.
//
// A convex shape that touches no edge is wholly inside or outside, so one of its points decides. By the
// closed rule that is all, and it is exact for integers. The open rule and `contains` also have to judge a
// point or a segment that runs along edges or through corners, and do so by samples next to those corners.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

#include "exposure.hpp"
#include "overlaps.hpp"

namespace hantei::detail {

// A sample lies this many nudges past a corner, so that the samples round it are clear of that corner.
inline constexpr int nudges_past_corner = 16;

// Whether a chain, at one of this edge's ends that lies on a line, passes from one side of the line to the
// other.
template <class T, class F>
bool chain_crosses_at(const EdgeTree<T>& chain, std::size_t edge, const Vec2<F>& on_line,
                      const Vec2<F>& direction, F nudge) {
    const std::size_t last = chain.last_corner();
    const bool is_loop = chain.corner(0) == chain.corner(last);
    // The side of the first corner that is off the line, going from `k`; or 0 if the chain ends first.
    const auto side_from = [&](std::size_t k, bool is_forward) {
        for (std::size_t steps = 0; steps <= last; ++steps, k = is_forward ? k + 1 : k - 1) {
            const F aside = cross(direction, vec2_cast<F>(chain.corner(k)) - on_line);
            if (std::abs(aside) > nudge) return aside > 0 ? 1 : -1;
            if (k != (is_forward ? last : 0)) continue;
            if (!is_loop) break;
            k = last - k;
        }
        return 0;
    };
    return side_from(edge, false) * side_from(edge + 1, true) < 0;
}

// Whether `holds(point, nudge)` anywhere on a point or a segment just before or after where it passes this
// edge's ends.
template <class T, class Holds>
bool holds_next_to(const Piece<T>& flat, const Segment<T>& edge, Holds holds) {
    using F = Precise<T>;
    const F nudge = with_piece(edge, [](const Piece<T>& piece) { return piece.nudge(); });
    if (flat.hull.sides == 0) return holds(flat.corner(0), nudge);
    const Vec2<F> step = to_polar(flat.corner(1) - flat.corner(0)).direction * (nudges_past_corner * nudge);
    for (const Vec2<F>& end : {vec2_cast<F>(edge.a), vec2_cast<F>(edge.b)}) {
        if (holds(flat.nearest_on_side(0, end + step), nudge) ||
            holds(flat.nearest_on_side(0, end - step), nudge))
            return true;
    }
    return holds(flat.middle(), nudge);
}

// Whether a point or a segment that only touches this edge still penetrates the tree there.
template <class T>
bool slips_in_at(const Piece<T>& flat, const EdgeTree<T>& tree, const typename EdgeTree<T>::Edge& edge) {
    using F = Precise<T>;
    if (tree.is_filled())
        return holds_next_to(flat, edge.segment(), [&](const Vec2<F>& point, F nudge) {
            return solid_samples(surface_of(tree), point, nudge) == 4;
        });
    if (flat.hull.sides == 0) return false;
    const auto [direction, length] = to_polar(flat.corner(1) - flat.corner(0));
    const auto is_passed = [&, along = direction, end = length](const Vec2<T>& corner) {
        const F ahead = dot(along, vec2_cast<F>(corner) - flat.corner(0));
        return orientation(flat.hull.corners[0], flat.hull.corners[1], corner) == 0 && ahead > 0 &&
               ahead < end;
    };
    return (is_passed(edge.a) || is_passed(edge.b)) &&
           chain_crosses_at(tree, edge.index, flat.corner(0), direction, flat.nudge());
}

// A valid convex form and a valid tree.
template <class S, class T>
bool convex_overlaps_tree(const S& shape, const EdgeTree<T>& tree, Edges edges) {
    return with_piece(shape, [&](const Piece<T>& piece) {
        bool touches = false, is_hit = false;
        tree.for_each_edge(search_box(piece.box), [&](const auto& edge) {
            if (!dispatch_forms(OverlapQuestion{{}, Edges::closed}, edge.segment(), shape)) return true;
            touches = true;
            is_hit = edges != Edges::open ||
                     dispatch_forms(OverlapQuestion{{}, edges}, edge.segment(), shape) ||
                     (piece.is_flat() && slips_in_at(piece, tree, edge));
            return !is_hit;
        });
        if (!touches) return tree.encloses(piece.hull.corners[0]);
        return is_hit || (!piece.is_flat() && tree.encloses(piece.middle()));
    });
}

// Whether a ring of `p` starts inside `q`. Both are valid.
template <class T>
bool has_ring_inside(const EdgeTree<T>& p, const EdgeTree<T>& q, Edges edges = Edges::closed) {
    return q.is_filled() && p.has_ring_where(search_box(q.bounds()), [&](const Vec2<T>& corner) {
        return convex_overlaps_tree(corner, q, edges);
    });
}

// Whether an edge of `p` overlaps `q`, or runs along one of its edges with both solids on the same side.
template <class T>
bool has_edge_in(const EdgeTree<T>& p, const EdgeTree<T>& q, Edges edges) {
    bool is_hit = false;
    search_edges(StaticTest{}, p, q, 0, [&](const auto& edge) {
        is_hit = convex_overlaps_tree(edge.segment(), q, edges);
        if (is_hit || edges != Edges::open || !p.is_filled()) return !is_hit;
        if (!convex_overlaps_tree(edge.segment(), q, Edges::closed)) return true;
        return with_piece(edge.segment(), [&](const Piece<T>& piece) {
            const auto aside =
                turned_left(to_polar(piece.corner(piece.corner_count() - 1) - piece.corner(0)).direction) *
                piece.nudge();
            for (const auto& point : {piece.middle() + aside, piece.middle() - aside})
                is_hit = is_hit || (p.encloses(point) && q.encloses(point));
            return !is_hit;
        });
    });
    return is_hit;
}

template <class T>
bool trees_overlap(const EdgeTree<T>& p, const EdgeTree<T>& q, Edges edges) {
    // Next to a huge corner a sample lies far from its edge, so samples alone could find what does not touch.
    if (edges == Edges::open && !trees_overlap(p, q, Edges::closed)) return false;
    return has_edge_in(p, q, edges) || (edges == Edges::open && has_edge_in(q, p, edges)) ||
           has_ring_inside(p, q, edges) || has_ring_inside(q, p, edges);
}

// The normal of an edge that leads to free space, next to its point that is nearest to `place`. The edge has
// a length.
template <class Surface, class T, class F>
std::optional<Vec2<F>> free_side_of(const Surface& surface, const Piece<T>& edge, const Vec2<F>& place) {
    const auto [direction, length] = to_polar(edge.corner(1) - edge.corner(0));
    const F inset = smaller(length / 2, nudges_past_corner * edge.nudge());
    const Vec2<F> point =
        edge.corner(0) +
        direction * larger(inset, smaller(dot(direction, place - edge.corner(0)), length - inset));
    for (const Vec2<F>& side : {turned_left(direction), -turned_left(direction)}) {
        if (!surface.is_solid_at(point + side * edge.nudge())) return side;
    }
    return std::nullopt;
}

// Whether there is free space next to the point of an edge that is nearest to `place`.
template <class Surface, class T>
bool is_edge_exposed(const Surface& surface, const Segment<T>& edge, const Vec2<Precise<T>>& place) {
    return with_piece(edge, [&](const Piece<T>& piece) {
        return piece.hull.sides == 0 ? solid_samples(surface, piece.corner(0), piece.nudge()) < 4
                                     : free_side_of(surface, piece, place).has_value();
    });
}

// A valid, filled tree and a valid convex form.
template <class S, class T>
bool tree_contains_convex(const EdgeTree<T>& tree, const S& shape) {
    using F = Precise<T>;
    return with_piece(shape, [&](const Piece<T>& piece) {
        if (piece.is_flat() && piece.hull.sides == 0) return convex_overlaps_tree(shape, tree, Edges::closed);
        const auto is_outside = [&](const Vec2<F>& point, F nudge) {
            bool is_on_edge = false;
            surface_of(tree).for_each_piece(grown(point_box(point), nudge), [&](const Piece<T>& edge) {
                is_on_edge = edge.square_distance_to_sides(point) <= squared(nudge);
                return !is_on_edge;
            });
            return !is_on_edge && !tree.encloses(point);
        };
        bool leaves = is_outside(piece.middle(), piece.nudge());
        tree.for_each_edge(search_box(piece.box), [&](const auto& edge) {
            if (leaves || !dispatch_forms(OverlapQuestion{{}, Edges::closed}, edge.segment(), shape))
                return !leaves;
            if (dispatch_forms(OverlapQuestion{{}, Edges::open}, edge.segment(), shape)) {
                leaves = is_edge_exposed(surface_of(tree), edge.segment(), piece.middle());
            } else if (piece.is_flat()) {
                leaves = holds_next_to(piece, edge.segment(), is_outside);
            }
            return !leaves;
        });
        return !leaves;
    });
}

}  // namespace hantei::detail
