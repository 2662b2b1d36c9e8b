// An edge of a boundary, and the convex shape or the other edge that it is tested against.
//
// Two convex shapes are apart or only touch if there is a gap between them along some axis (the separating
// axis theorem). For edges that is not enough: a ray through the joint of two edges only touches each of
// them. So an axis along which a pair only touches parts it only if the axis is *exposed*, which means that
// both boundaries have that normal there. No push or impact gets any other normal.
#pragma once

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <optional>

#include "boundary.hpp"

namespace hantei::detail {

// It is seen from the first shape, so the edge is moved back by that shape's offset. Axes lead from the first
// shape toward the edge.
template <class F>
struct EdgePair {
    const ConvexShape<F>& first;
    const Edge<F>* first_edge;  // Null if the first shape is convex and in no union.
    Vec2<F> offset;
    const Edge<F>& edge;

    Capsule<F> line{edge.line.a - offset, edge.line.b - offset, edge.line.radius};
    HullCorners<F, 2> corners = hull_corners(line);

    // The most by which hantei's own arithmetic changes a gap.
    F error = crack_width<F>(box_around(box_of(line), box_of(edge.line)));

    HullDifference<F> shapes() const { return {first.hull, corners.view(), first.radius + line.radius}; }

    // Whether neither has an inside, by which a touch could tell on which side of the other it is.
    bool is_two_sided() const {
        return first.is_flat() && line.radius == 0 && edge.is_two_sided &&
               (!first_edge || first_edge->is_two_sided);
    }

    bool is_exposed(const Vec2<F>& axis) const {
        return edge.has_normal(-axis) && (!first_edge || first_edge->has_normal(axis));
    }

    Separation<F> along(const Vec2<F>& axis) const {
        return {axis, dot(axis, nearer_end(line, axis) - first.support(axis)) - first.radius - line.radius};
    }

    // Visits the separation along each axis that can be the widest of all, or the widest that is exposed.
    template <class Visit>
    void for_each_axis(Visit visit) const {
        const auto both_ways = [&](const Vec2<F>& axis) {
            if (axis == Vec2<F>{}) return;
            visit(along(-axis));
            visit(along(axis));
        };
        both_ways(edge.normal);
        const auto across_neighbours = [&](const Edge<F>& each) {
            both_ways(turned_left(each.at_a.ways[0]));
            both_ways(turned_left(each.at_b.ways[0]));
        };
        if (first_edge) {
            both_ways(first_edge->normal);
        } else if (first.hull.sides > 0) {
            shapes().for_each_face([&](const Separation<F>& face) { visit(face.less(shapes().radius)); });
        }
        // No other axis is exposed for two edges in line, or where an edge ends on the middle of a wall.
        if (first_edge || edge.is_two_sided) across_neighbours(edge);
        if (first_edge) across_neighbours(*first_edge);
        both_ways(edge.direction());
        if (shapes().radius > 0 || edge.normal == Vec2<F>{}) visit(shapes().separation());
    }

    struct Gaps {
        F widest = lowest<F>;                  // Of all axes. The pair touches unless it is above zero.
        Separation<F> exposed{{}, lowest<F>};  // Its normal is zero if no axis is exposed.

        bool is_push(F margin) const { return widest <= margin && exposed.width > lowest<F>; }
    };

    // Of exposed axes that rounding alone tells apart, the edge's own normal stays.
    Gaps gaps() const {
        Gaps gaps;
        for_each_axis([&](const Separation<F>& axis) {
            gaps.widest = larger(gaps.widest, axis.width);
            if (axis.width - error > gaps.exposed.width && is_exposed(axis.normal)) gaps.exposed = axis;
        });
        return gaps;
    }
};

// Calls `visit(convex)` with a line that is known to be valid.
template <class F, class Visit>
HANTEI_DETAIL_RELEASE_INLINE auto with_line(const Capsule<F>& line, Visit visit) {
    const HullCorners<F, 2> corners = hull_corners(line);
    return visit(ConvexShape<F>{corners.view(), line.radius, box_of(line)});
}

// Calls `visit(own, edge)`, until that returns false, for the edges of `p` and of `q` whose boxes are within
// `margin` once `p` has moved by `offset`. It looks at `q` in a region, and a visit may lower the margin.
//
// Finding an edge costs far more than comparing two boxes, so `p` is searched once for a batch of `q`'s.
template <class T, class F, class Visit>
bool for_each_two_edges(const Boundary<T>& p, const Vec2<F>& offset, const Boundary<T>& q,
                        const Aabb<F>& region, const F& margin, Visit visit) {
    static constexpr std::size_t batch_size = 16;
    Edge<F> edges[batch_size];
    Aabb<F> boxes[batch_size], all{};
    std::size_t count = 0;
    const auto visit_own = [&](const Edge<F>& own) {
        const Aabb<F> near_it = grown(box_of(own.line), margin);
        for (std::size_t k = 0; k < count; ++k) {
            if (do_meet(near_it, boxes[k]) && !visit(own, edges[k])) return false;
        }
        return true;
    };
    const auto add = [&](const Edge<F>& edge) {
        count %= batch_size;
        edges[count] = edge;
        boxes[count] = moved_by(box_of(edge.line), -offset);
        all = count == 0 ? boxes[0] : box_around(all, boxes[count]);
        return ++count < batch_size || p.for_each_edge(grown(all, margin), visit_own);
    };
    return q.for_each_edge(grown(region, margin), add) &&
           (count % batch_size == 0 || p.for_each_edge(grown(all, margin), visit_own));
}

// The same, with `visit(pair)`. A convex `p` that is in no union is taken whole.
template <class T, class F, class Visit>
bool for_each_pair(const Boundary<T>& p, const Vec2<F>& offset, const Boundary<T>& q, const Aabb<F>& region,
                   F margin, Visit visit) {
    if (p.is_lone_convex()) {
        return q.for_each_edge(grown(region, margin), [&](const Edge<F>& edge) {
            return visit(EdgePair<F>{*p.convex(), nullptr, offset, edge});
        });
    }
    return for_each_two_edges(p, offset, q, region, margin, [&](const Edge<F>& own, const Edge<F>& edge) {
        return with_line(own.line, [&](const ConvexShape<F>& first) {
            return visit(EdgePair<F>{first, &own, offset, edge});
        });
    });
}

// Penetration, where the exact tests cannot tell
//
// Those see a solid's sides one at a time. A point on a seam or a segment through a joint only touches each
// of them, and so does a square that is pushed straight into another. The boundary decides these.

// Whether no tiny move parts a pair. The edge is one of `solid`.
template <class T, class F>
bool penetrates(const EdgePair<F>& pair, const Boundary<T>& solid) {
    const auto gaps = pair.gaps();
    if (gaps.widest > pair.error) return false;
    if (gaps.exposed.width < -pair.error) return true;
    const Vec2<F> axis = gaps.exposed.normal, end = nearer_end(pair.line, axis);
    const bool is_in_line = std::abs(dot(axis, pair.edge.direction())) <= F{same_normal_sine};
    if (!pair.is_two_sided() || is_in_line || pair.first.hull.sides == 0) return false;
    // A segment crosses a chain that runs along it for a while, if it goes on past that run.
    const Vec2<F> left = turned_left(axis);
    const F to_left = dot(left, pair.first.support(left) - end),
            to_right = dot(left, end - pair.first.support(-left));
    return smaller(to_left, to_right) > pair.error && !solid.is_passed_by(pair.edge, axis, to_left, to_right);
}

// A point of a ring or a part of `p`, moved by `offset`, that is inside the solid of `q`. No pair of them
// penetrates, so each is wholly inside or outside, and one that touches the boundary is outside.
template <class T, class F>
std::optional<Vec2<F>> enclosed_point(const Boundary<T>& p, const Vec2<F>& offset, const Boundary<T>& q) {
    Vec2<F> point{};
    const auto is_inside = [&](const Vec2<F>& own) {
        point = own + offset;
        const F error = crack_width<F>(box_around(own, point));
        return q.encloses(point) &&
               q.whole().for_each_edge(grown(point_box(point), error), [&](const Edge<F>& edge) {
                   return taxicab_length(way_to_line(point, edge.line)) >
                          error + crack_width<F>(box_of(edge.line));
               });
    };
    return p.has_point_where(shared_box(moved_by(q.box(), -offset), p.box()), is_inside)
               ? std::optional(point)
               : std::nullopt;
}

// For shapes that touch. Two lone convex shapes have no seam, and get a no.
template <class T, class F = Precise<T>>
HANTEI_DETAIL_NOINLINE bool solids_penetrate(const Boundary<T>& p, const Boundary<T>& q) {
    if (q.is_lone_convex()) return !p.is_lone_convex() && solids_penetrate(q, p);
    const Aabb<F> region = shared_box(p.box(), q.box());
    const auto only_touches = [&](const EdgePair<F>& pair) { return !penetrates(pair, q); };
    return !for_each_pair(p, Vec2<F>{}, q, region, crack_width<F>(region), only_touches) ||
           enclosed_point(p, Vec2<F>{}, q) || (!p.is_lone_convex() && enclosed_point(q, Vec2<F>{}, p));
}

}  // namespace hantei::detail
