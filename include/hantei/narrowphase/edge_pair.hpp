// An edge of a boundary, and the convex shape or the other edge that it is tested against.
//
// Two convex shapes are apart or only touch if there is a gap between them along some axis (the separating
// axis theorem). For edges that is not enough: a ray through the joint of two edges only touches each of
// them. So an axis along which a pair only touches parts it only if the axis is *exposed*, which means that
// both boundaries have that normal there. No push or impact gets any other normal.
#pragma once

#include <cmath>
#include <initializer_list>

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

}  // namespace hantei::detail
