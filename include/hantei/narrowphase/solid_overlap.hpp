// Whether a shape penetrates a solid, or lies within one, where the exact tests cannot tell.
//
// Those see a solid's sides one at a time. A point on a seam or a segment through a joint only touches each
// of them, and so does a square that is pushed straight into another. The boundary decides these.
#pragma once

#include <cmath>
#include <cstddef>

#include "../shapes/trigonometry.hpp"
#include "edge_pair.hpp"

namespace hantei::detail {

// Whether no tiny move parts a pair. The edge is one of `solid`.
template <class T, class F>
bool penetrates(const EdgePair<F>& pair, const Boundary<T>& solid) {
    if (pair.is_apart(pair.error())) return false;
    const auto gaps = pair.gaps();
    if (gaps.widest > pair.error()) return false;
    if (gaps.exposed.width < -pair.error()) return true;
    const Vec2<F> axis = gaps.exposed.normal, end = pair.nearer_end(axis);
    const bool is_in_line = std::abs(dot(axis, pair.edge().direction())) <= F{same_normal_sine};
    if (!pair.is_two_sided() || is_in_line || pair.first().hull.sides == 0) return false;
    // A segment crosses a chain that runs along it for a while, if it goes on past that run.
    const Vec2<F> ahead = turned_left(axis);
    const F overhang =
        larger(dot(ahead, pair.first().support(ahead) - end), dot(ahead, end - pair.first().support(-ahead)));
    return !passes_by(solid, end + (pair.edge().line.a - pair.line().a), axis, overhang - pair.error());
}

// Whether a ring or a part of `p`, moved by `offset`, is inside the solid of `q`. No pair of them penetrates,
// so each is wholly inside or outside, and one that touches the boundary is outside.
template <class T, class F>
bool is_enclosed(const Boundary<T>& p, const Vec2<F>& offset, const Boundary<T>& q) {
    return p.has_point_where(shared_box(moved_by(q.box(), -offset), p.box()), [&](const Vec2<F>& own) {
        const Vec2<F> point = own + offset;
        const F error = crack_width<F>(box_around(point_box(own), point_box(point)));
        return q.encloses(point) &&
               q.whole().for_each_edge(grown(point_box(point), error), [&](const Edge<F>& edge) {
                   return taxicab_length(way_to_line(point, edge.line)) >
                          error + crack_width<F>(box_of(edge.line));
               });
    });
}

// The same, with either inside the other.
template <class T, class F>
bool is_either_enclosed(const Boundary<T>& p, const Vec2<F>& offset, const Boundary<T>& q) {
    return is_enclosed(p, offset, q) || (!p.is_lone_convex() && is_enclosed(q, -offset, p));
}

// For shapes that touch. `q` is no lone convex shape.
template <class T, class F = Precise<T>>
HANTEI_DETAIL_NOINLINE bool solids_penetrate(const Boundary<T>& p, const Boundary<T>& q) {
    HANTEI_DETAIL_ASSERT(!q.is_lone_convex());
    const Aabb<F> region = shared_box(p.box(), q.box());
    return !for_each_pair(p, Vec2<F>{}, q, region, crack_width<F>(region), [&](const EdgePair<F>& pair) {
        return !penetrates(pair, q);
    }) || is_either_enclosed(p, Vec2<F>{}, q);
}

// Whether a valid convex shape lies within a whole solid that has no round parts.
template <class T, class F>
HANTEI_DETAIL_NOINLINE bool solid_contains(const Boundary<T>& solid, const ConvexShape<F>& shape) {
    if (!shape.is_flat()) {
        return solid.encloses(shape.middle()) && solid.for_each_edge(shape.box, [&](const Edge<F>& edge) {
            const EdgePair<F> pair(shape, nullptr, {}, edge);
            return pair.gaps().widest >= -pair.error();
        });
    }
    // Where a segment has free space on both sides, it must run along a chain or a spike.
    const F width = crack_width<T>(shape.box);
    return solid.for_each_free_stretch(
        shape.corner(0), shape.corner(shape.hull.turn), [&](const Edge<F>& stretch) {
            const F length = to_polar(stretch.line.b - stretch.line.a).length;
            if (length == 0) return false;
            return !stretch.is_two_sided ||
                   solid.run_from(stretch.line.a, stretch.direction(), length, width).length >=
                       length - width;
        });
}

// A boundary has no arcs, so for `contains` a round part counts as a polygon within it. With this many sides
// to half a circle, that falls short by less than 0.13% of the radius.
inline constexpr std::size_t sides_per_half_circle = 32;

// Calls `visit(part)` with a part, or with that polygon if it is round.
template <class T, class Visit>
bool with_straight_sides(const Part<T>& part, Visit visit) {
    using F = Precise<T>;
    if (!part.convex || part.convex->radius == 0) return visit(part);
    const ConvexShape<F>& round = *part.convex;
    const Vec2<F> ends[] = {round.corner(round.hull.turn), round.corner(0)};
    const Vec2<F> turn = unit_vector(static_cast<F>(2 * quarter_turn / sides_per_half_circle));
    Vec2<F> corners[2 * sides_per_half_circle + 3];
    Vec2<F> side = turned_left(to_polar(ends[1] - ends[0]).direction) * round.radius;
    std::size_t count = 0;
    for (const Vec2<F>& end : ends) {
        Vec2<F> arm = side;
        for (std::size_t k = 0; k < sides_per_half_circle;
             ++k, arm = arm * turn.x + turned_left(arm) * turn.y)
            corners[count++] = end + arm;
        side = -side;
        if (round.hull.sides > 0) corners[count++] = end + side;
    }
    corners[count] = corners[0];
    const ConvexShape<F> polygon{{corners, 0, count}, 0, round.box};
    return visit(Part<T>{&polygon, nullptr});
}

}  // namespace hantei::detail
