// An open sweep against a boundary: only a motion that goes in through an exposed face or corner hits it.
//
// A pair is a miss if some axis parts it over the whole motion. By the rule of edge_pair.hpp, an axis along
// which the pair only touches does so only if it is exposed. So a shape slides over the joints of a floor,
// and a ray cannot slip through one. Otherwise the pair meets when the last of its gaps has closed (as Cyrus
// and Beck clip a line), and its normal is the exposed axis that is then the widest.
//
// A shape may start sunk into the solid by some depth. It then hits the faces that it closes in on and has
// not passed by more than that depth, since any other face lies behind the surface that it is sunk in.
#pragma once

#include <cmath>
#include <optional>

#include "edge_pair.hpp"
#include "open_sweep.hpp"

namespace hantei::detail {

template <class F>
struct BoundaryHit {
    Entry<F> entry;
    bool is_at_corner = false;
    std::optional<Capsule<F>> on_first, on_second;  // The lines that meet. A convex shape has none.
};

template <class T>
class BoundarySweep {
public:
    using F = Precise<T>;

    BoundarySweep(const Vec2<F>& motion, const Tolerance<F>& tolerance, const Skin<F>& skin, F start_depth)
        : motion_(motion),
          heading_(to_polar(motion)),
          tolerance_(tolerance),
          skin_(skin),
          depth_(start_depth) {
        HANTEI_DETAIL_ASSERT(start_depth >= 0);
    }

    // The widest gap at which a pair can be a hit.
    F margin() const { return tolerance_.most() + depth_ + skin_.along({1, 1}); }

    bool closes_in(const Vec2<F>& normal) const {
        return dot(normal, motion_) > times(heading_.length, tolerance_.parallel_sine);
    }

    // `p` starts at `offset`. Of hits at one time, a face comes before a corner.
    HANTEI_DETAIL_NOINLINE BoundaryHit<F> first_hit(const Boundary<T>& p, const Vec2<F>& offset,
                                                    const Boundary<T>& q) const {
        HANTEI_DETAIL_ASSERT(!q.is_lone_convex());
        BoundaryHit<F> best;
        if (heading_.length == 0) return best;
        F limit = 1;
        const auto time_to = [&](const Aabb<F>& moving, const Aabb<F>& box) {
            const auto slabs = Slabs<F>::of(grown(moving, margin()), motion_, box, Edges::closed);
            const F enter = larger<F>(slabs.enter(), 0);
            return enter <= slabs.leave() ? enter : never<F>;
        };
        const auto path_of = [&](const Aabb<F>& box, const Vec2<F>& motion) {
            return grown(box_around(box, moved_by(box, motion)), margin());
        };
        const Aabb<F> start = moved_by(p.box(), offset);
        const auto time_from_start = [&](const Aabb<F>& box) { return time_to(start, box); };
        q.search(
            shared_box(path_of(start, motion_), q.box()), time_from_start, limit, [&](const Edge<F>& edge) {
                const Aabb<F> target = moved_by(box_of(edge.line), -offset);
                const auto time_to_edge = [&](const Aabb<F>& box) { return time_to(box, target); };
                const auto keep_first = [&](const ConvexShape<F>& convex, const Edge<F>* own) {
                    const EdgePair<F> pair(convex, own, offset, edge);
                    const Entry<F> entry = cast(pair, q);
                    if (entry.time > best.entry.time || !entry.found()) return true;
                    const bool is_at_corner = meets_at_corner(pair.shapes(), motion_, entry, tolerance_);
                    if (entry.time == best.entry.time && is_at_corner >= best.is_at_corner) return true;
                    best = {entry, is_at_corner, own ? std::optional(own->line) : std::nullopt, edge.line};
                    limit = entry.time;
                    return limit > 0 || is_at_corner;
                };
                return search_pieces(p, path_of(target, -motion_), time_to_edge, limit, keep_first);
            });
        return best;
    }

private:
    Entry<F> cast(const EdgePair<F>& pair, const Boundary<T>& q) const {
        const Vec2<F> normal = -pair.edge().normal;
        const ConvexShape<F>& first = pair.first();
        const bool is_flat = first.is_flat() && pair.line().radius == 0 && normal != Vec2<F>{} &&
                             std::abs(dot(normal, first.corner(first.hull.turn) - first.corner(0))) <=
                                 tolerance_.along(normal);
        if (is_flat && pair.is_two_sided()) return cast_two_sided(pair, q);
        const Entry<F> hit = cast_by_axes(pair, is_flat);
        if (!is_flat || pair.first_edge()) return hit;

        const auto line = FlatGap<F>::of(pair.shapes(), normal);
        const F depth = -line.front.width / tolerance_.along(normal);
        const bool has_sunk = depth > (hit.found() ? 1 : resting_tolerances) && depth <= sunk_tolerances;
        return has_sunk && line.is_beside({}, 0) ? lifted(hit, normal, motion_, skin_) : hit;
    }

    // In a nook a point has to keep its skin from both lines, though it crosses only one.
    Entry<F> cast_two_sided(const EdgePair<F>& pair, const Boundary<T>& q) const {
        const Edge<F>& edge = pair.edge();
        return sweep_flat(pair.shapes(), edge.normal, motion_, skin_, [&](const Separation<F>& axis) {
            if (axis.width < -skin_.own_error) return false;
            if (!pair.is_exposed(axis.normal)) return axis.width > 2 * skin_.along(axis.normal);
            const Vec2<F> end = dot(axis.normal, edge.direction()) < 0 ? edge.line.b : edge.line.a;
            return axis.width > skin_.own_error || passes_by(q, end, axis.normal, no_limit<F>);
        });
    }

    // A sunk point passes beneath the joint of two edges, so for a flat pair each goes on by the depth.
    Entry<F> cast_by_axes(const EdgePair<F>& pair, bool is_flat) const {
        const HullDifference<F> shapes = pair.shapes();
        const Vec2<F> across = turned_left(heading_.direction);
        // A round corner has an axis for each place on it, and this is the one that the path comes to.
        const Entry<F> on_curve = shapes.radius > 0 ? shapes.entry(motion_, shapes.radius) : Entry<F>{};
        const auto for_each_axis = [&](auto visit) {
            pair.for_each_axis(visit);
            visit(pair.along(across));
            visit(pair.along(-across));
            if (on_curve.found() && on_curve.time > 0) visit(pair.along(on_curve.normal));
        };

        // Nor may a point cut a corner that touches another, as those of a diagonal line of pixels do.
        const Vec2<F> front = -pair.edge().normal;
        if (is_flat && pair.along(front).width > tolerance_.along(front)) {
            const Separation<F> left = pair.along(across), right = pair.along(-across);
            const Separation<F>& cut = left.width > right.width ? left : right;
            const F gap = pair.along(front).width, closing = dot(front, motion_);
            if (pair.edge().end_toward(-cut.normal).is_pinched && cut.width < -pair.error() &&
                gap - closing < -tolerance_.along(front))
                return {gap / closing, front};
        }

        F time = 0;
        bool is_parted = false;
        for_each_axis([&](const Separation<F>& axis) {
            const F touch = tolerance_.along(axis.normal), closing = dot(axis.normal, motion_);
            const F least_gap = axis.width - positive_part(closing);
            if (is_parted || (least_gap < -touch && axis.width <= touch)) return;
            if (pair.is_exposed(axis.normal)) {
                // Steps that are each shorter than the tolerance must not creep through a face.
                is_parted = least_gap >= -touch && !(axis.width <= touch && closes_in(axis.normal));
                if (!is_parted && axis.width > touch) time = larger(time, axis.width / closing);
            } else {
                const F overhang = touch + (is_flat ? depth_ : 0);
                is_parted = least_gap > overhang;
                if (!is_parted && axis.width > overhang)
                    time = larger(time, (axis.width - overhang) / closing);
            }
        });
        if (is_parted) return {};
        HANTEI_DETAIL_ASSERT(time <= 1 + F{time_margin});

        Separation<F> widest{{}, lowest<F>};
        for_each_axis([&](const Separation<F>& axis) {
            const F width = axis.width - times(dot(axis.normal, motion_), time);
            if (width - pair.error() > widest.width && pair.is_exposed(axis.normal))
                widest = {axis.normal, width};
        });
        const F touch = tolerance_.along(widest.normal);
        const bool is_hit = widest.width >= -touch
                                ? dot(widest.normal, motion_) > 0
                                : widest.width >= -touch - depth_ && closes_in(widest.normal);
        return is_hit ? Entry<F>{smaller<F>(time, 1), widest.normal} : Entry<F>{};
    }

    Vec2<F> motion_;
    Polar<F> heading_;
    Tolerance<F> tolerance_;
    Skin<F> skin_;
    F depth_;
};

}  // namespace hantei::detail
