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

#include "../shapes/trigonometry.hpp"
#include "boundary.hpp"
#include "difference.hpp"

namespace hantei::detail {

// It is seen from the first shape, so the edge is moved back by that shape's offset. Axes lead from the first
// shape toward the edge.
template <class F>
class EdgePair {
public:
    // `first_edge` is null if the first shape is convex and in no union.
    EdgePair(const ConvexShape<F>& first, const Edge<F>* first_edge, const Vec2<F>& offset,
             const Edge<F>& edge)
        : first_(first),
          first_edge_(first_edge),
          edge_(edge),
          line_{edge.line.a - offset, edge.line.b - offset, edge.line.radius},
          corners_(hull_corners(line_)),
          error_(crack_width<F>(box_around(box_of(line_), box_of(edge.line)))) {}

    const ConvexShape<F>& first() const { return first_; }
    const Edge<F>* first_edge() const { return first_edge_; }
    const Edge<F>& edge() const { return edge_; }
    const Capsule<F>& line() const { return line_; }
    HullDifference<F> shapes() const { return {first_.hull, corners_.view(), first_.radius + line_.radius}; }

    // The most by which hantei's own arithmetic changes a gap.
    F error() const { return error_; }

    // Whether neither has an inside, by which a touch could tell on which side of the other it is.
    bool is_two_sided() const {
        return first_.is_flat() && line_.radius == 0 && edge_.is_two_sided &&
               (!first_edge_ || first_edge_->is_two_sided);
    }

    bool is_exposed(const Vec2<F>& axis) const {
        return edge_.has_normal(-axis) && (!first_edge_ || first_edge_->has_normal(axis));
    }

    // The end of the edge that comes first along an axis.
    const Vec2<F>& nearer_end(const Vec2<F>& axis) const {
        return dot(axis, line_.b - line_.a) < 0 ? line_.b : line_.a;
    }

    Separation<F> along(const Vec2<F>& axis) const {
        return {axis, dot(axis, nearer_end(axis) - first_.support(axis)) - first_.radius - line_.radius};
    }

    // Visits the separation along each axis that can be the widest of all, or the widest that is exposed.
    template <class Visit>
    void for_each_axis(Visit visit) const {
        const auto both_ways = [&](const Vec2<F>& axis) {
            if (axis == Vec2<F>{}) return;
            visit(along(-axis));
            visit(along(axis));
        };
        both_ways(edge_.normal);
        if (first_edge_) {
            both_ways(first_edge_->normal);
            // Two edges in line have no other axis in common.
            for (const Edge<F>* each : {&edge_, first_edge_}) {
                both_ways(turned_left(each->at_a.ways[0]));
                both_ways(turned_left(each->at_b.ways[0]));
            }
        } else if (first_.hull.sides > 0) {
            const HullDifference<F> both = shapes();
            both.for_each_face([&](const auto& face) {
                visit(Separation<F>{face.normal, face.width - both.radius});
            });
        }
        both_ways(edge_.direction());
        if (shapes().radius > 0 || edge_.normal == Vec2<F>{}) visit(shapes().separation());
    }

    struct Gaps {
        F widest = lowest<F>;                  // Of all axes. The pair touches unless it is above zero.
        Separation<F> exposed{{}, lowest<F>};  // Its normal is zero if no axis is exposed.

        bool is_exposed() const { return exposed.width > lowest<F>; }
    };

    // A quick test whose yes is certain.
    bool is_apart(F margin) const {
        const auto parts = [&](const Vec2<F>& axis) {
            return larger(along(axis).width, along(-axis).width) > margin;
        };
        return parts(edge_.normal) || (first_edge_ && parts(first_edge_->normal));
    }

    // Of exposed axes that rounding alone tells apart, the edge's own normal stays.
    Gaps gaps() const {
        Gaps gaps;
        for_each_axis([&](const Separation<F>& axis) {
            gaps.widest = larger(gaps.widest, axis.width);
            if (axis.width - error_ > gaps.exposed.width && is_exposed(axis.normal)) gaps.exposed = axis;
        });
        return gaps;
    }

private:
    const ConvexShape<F>& first_;
    const Edge<F>* first_edge_;
    const Edge<F>& edge_;
    Capsule<F> line_;
    HullCorners<F, 2> corners_;
    F error_;
};

// Calls `visit(convex, edge)` for the edges of a boundary in a region, as `Boundary::search` does. A convex
// shape that is in no union is visited whole instead, with a null edge.
template <class T, class F, class Score, class Visit>
bool search_pieces(const Boundary<T>& shape, const Aabb<F>& region, Score score, const F& limit,
                   Visit visit) {
    if (shape.is_lone_convex()) return visit(*shape.convex(), static_cast<const Edge<F>*>(nullptr));
    return shape.search(region, score, limit, [&](const Edge<F>& edge) {
        const HullCorners<F, 2> corners = hull_corners(edge.line);
        return visit(ConvexShape<F>{corners.view(), edge.line.radius, box_of(edge.line)}, &edge);
    });
}

// Visits the pairs whose boxes are within `margin` once `p` has moved by `offset`, until that returns false.
// It looks at the edges of `q` in a region.
template <class T, class F, class Visit>
bool for_each_pair(const Boundary<T>& p, const Vec2<F>& offset, const Boundary<T>& q, const Aabb<F>& region,
                   F margin, Visit visit) {
    const auto anywhere = [](const Aabb<F>& /*box*/) { return F{0}; };
    return q.for_each_edge(grown(region, margin), [&](const Edge<F>& edge) {
        const Aabb<F> near_it = grown(moved_by(box_of(edge.line), -offset), margin);
        return search_pieces(p, near_it, anywhere, F{0},
                             [&](const ConvexShape<F>& convex, const Edge<F>* own) {
                                 return visit(EdgePair<F>(convex, own, offset, edge));
                             });
    });
}

// Whether a line that touches an end of a two-sided edge passes it by. `axis` leads from the line to the
// edge. If sides run along the line from there, it still crosses where they leave it to the other side.
template <class T, class F>
bool passes_by(const Boundary<T>& solid, const Vec2<F>& end, const Vec2<F>& axis, F most_length) {
    const F error = crack_width<T>(point_box(end));
    return !solid.run_from(end, turned_left(axis), most_length, error).leaves_left &&
           !solid.run_from(end, -turned_left(axis), most_length, error).leaves_right;
}

// Whether a shape penetrates a solid, or lies within one, where the exact tests cannot tell.
//
// Those see a solid's sides one at a time. A point on a seam or a segment through a joint only touches each
// of them, and so does a square that is pushed straight into another. The boundary decides these.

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
