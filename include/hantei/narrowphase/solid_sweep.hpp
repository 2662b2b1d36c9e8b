// A sweep of two members, of which at least one belongs to a solid. It starts from what their forms say by
// themselves, and corrects that by their boundaries. By the open rule, only a motion that goes in through an
// exposed face or corner hits.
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

#include "solid_contact.hpp"
#include "sweep.hpp"

namespace hantei::detail {

template <class T>
class SolidSweep {
public:
    using F = Precise<T>;

    // What the forms say by themselves.
    struct Alone {
        Touch<F> touch;  // By the open rule if that has one, and otherwise by the closed rule.
        bool is_open, is_open_hit, do_overlap;
    };

    SolidSweep(const Aabb<T>& p_box, const Vec2<F>& motion, const Aabb<T>& q_box, const Alone& alone)
        : motion_(motion),
          heading_(to_polar(motion)),
          tolerance_(sweep_tolerance(p_box, motion, q_box)),
          skin_(skin_of(p_box, motion, q_box)),
          alone_(alone) {}

    HANTEI_DETAIL_NOINLINE Touch<F> first_touch(const Boundary<T>& p, const Boundary<T>& q) {
        if (!q.is_lone_convex()) return against_solid(p, q);
        if (p.is_lone_convex()) return alone_.is_open && !alone_.is_open_hit ? Touch<F>{} : alone_.touch;
        motion_ = -motion_;
        heading_.direction = -heading_.direction;
        alone_.touch.normal = -alone_.touch.normal;
        return SweepQuestion<F>::reversed(against_solid(q, p));
    }

private:
    // The widest gap at which a pair can be a hit.
    F margin() const { return tolerance_.most() + depth_ + skin_.along({1, 1}); }

    bool closes_in(const Vec2<F>& normal) const {
        return dot(normal, motion_) > times(heading_.length, tolerance_.parallel_sine);
    }

    static Vec2<F> span_of(const ConvexShape<F>& flat) {
        return flat.corner(flat.hull.turn) - flat.corner(0);
    }

    // Whether a shape is a point, or a segment that is square to an axis.
    bool lies_across(const ConvexShape<F>& shape, const Vec2<F>& axis) const {
        return shape.is_flat() && std::abs(dot(axis, span_of(shape))) <= tolerance_.along(axis);
    }

    Touch<F> against_solid(const Boundary<T>& p, const Boundary<T>& q) {
        HANTEI_DETAIL_ASSERT(!q.is_lone_convex());
        const auto& [touch, is_open, is_open_hit, do_overlap] = alone_;
        const auto has_inside = [](const Boundary<T>& each) {
            return each.convex() && !each.convex()->is_flat();
        };
        const bool is_certain = !is_open || (is_open_hit && (has_inside(p) || has_inside(q)));
        const Aabb<F> touched = shared_box(moved_by(p.box(), motion_ * touch.time), q.box());
        if (is_certain && !do_overlap && !p.in_union() && q.has_normal(-touch.normal, touched)) return touch;

        const Separation<F> start = do_overlap ? push_between(p, q).separation : Separation<F>{{}, 0};
        const Touch<F> at_once{0, start.normal, touch.is_at_corner};
        if (!is_open && do_overlap) return at_once;
        // A point that only rounding has sunk is left to the edges, which lift it out.
        const bool goes_deeper = start.width < -tolerance_.along(start.normal) && closes_in(start.normal);
        if (goes_deeper && start.width < -sunk_tolerances * tolerance_.most()) return at_once;
        depth_ = larger(positive_part(-start.width), depth_in_union(p, q));
        HANTEI_DETAIL_ASSERT(depth_ >= 0);
        if (is_open) {
            if (const Touch<F> hit = first_hit(p, q)) return hit;
            if (goes_deeper) return at_once;
            if (!touch || do_overlap || !(p.in_union() || q.in_union())) return {};
        }
        return at_internal_edge(p, q);
    }

    // A shape may start sunk in another part than the one that it is tested against.
    static F depth_in_union(const Boundary<T>& p, const Boundary<T>& q) {
        const bool is_first_solid = p.in_union() && !q.in_union();
        const Boundary<T> shape = (is_first_solid ? q : p).alone(), solid = (is_first_solid ? p : q).whole();
        if (!solid.in_union() || !solids_penetrate(shape, solid)) return 0;
        const Push<F> push = shape.convex() ? push_convex(*shape.convex(), solid) : push_tree(shape, solid);
        return -push.separation.width <= solid.search_range() ? positive_part(-push.separation.width) : 0;
    }

    // A shape that slides along the surface meets the internal edges beneath it, and gets the surface's
    // normal. One that has pierced the solid meets them as it would in a plain set of the parts.
    Touch<F> at_internal_edge(const Boundary<T>& p, const Boundary<T>& q) const {
        const Touch<F>& touch = alone_.touch;
        const bool is_flat = p.convex() && p.convex()->is_flat();
        const auto surface =
            push_at_touch(p.whole(), motion_ * touch.time, q.whole(), moved_by(p.box(), motion_ * touch.time),
                          is_flat ? margin() : tolerance_.most(), motion_);
        const Separation<F> at = surface ? surface->separation : Separation<F>{{}, lowest<F>};
        const bool is_at_surface = at.width >= -margin(), goes_in = closes_in(at.normal);
        const bool is_in_seam = is_flat && !is_at_surface && touch.time < 1;
        if (alone_.is_open && !is_in_seam && (!alone_.is_open_hit || (is_at_surface && !goes_in))) return {};
        return {touch.time, is_at_surface || goes_in ? at.normal : touch.normal, true};
    }

    // By the open rule, in one walk of each boundary.
    Touch<F> first_hit(const Boundary<T>& p, const Boundary<T>& q) const {
        Touch<F> best;
        if (heading_.length == 0) return best;
        F limit = 1;
        const auto keep_first = [&](const EdgePair<F>& pair) {
            const Entry<F> entry = cast(pair, q);
            if (entry.time > limit) return true;
            const auto found =
                Touch<F>::at(entry, meets_at_corner(pair.shapes(), motion_, entry, tolerance_));
            if (SweepQuestion<F>::is_better(found, best)) best = found;
            limit = best.time;
            return !SweepQuestion<F>::is_final(best);
        };
        // Visits the edges that a box meets as it moves, the earliest first.
        const auto search_path = [&](const Boundary<T>& solid, const Aabb<F>& box, const Vec2<F>& motion,
                                     auto visit) {
            const Aabb<F> start = grown(box, margin()), path = box_around(start, moved_by(start, motion));
            const auto time_to = [&](const Aabb<F>& other) { return time_to_box(start, motion, other); };
            return solid.search(shared_box(path, solid.box()), time_to, limit, visit);
        };
        search_path(q, p.box(), motion_, [&](const Edge<F>& edge) {
            if (p.is_lone_convex()) return keep_first({*p.convex(), nullptr, {}, edge});
            return search_path(p, box_of(edge.line), -motion_, [&](const Edge<F>& own) {
                return with_line(own.line, [&](const ConvexShape<F>& first) {
                    return keep_first({first, &own, {}, edge});
                });
            });
        });
        return best;
    }

    Entry<F> cast(const EdgePair<F>& pair, const Boundary<T>& q) const {
        // An edge that is only a point lies along any segment.
        const Vec2<F> span = pair.is_two_sided() ? span_of(pair.first) : Vec2<F>{};
        const bool is_point = pair.edge.normal == Vec2<F>{} && span != Vec2<F>{};
        const Vec2<F> normal = is_point ? turned_left(unit_along(span)) : -pair.edge.normal;
        const bool is_flat = pair.line.radius == 0 && normal != Vec2<F>{} && lies_across(pair.first, normal);
        if (is_flat && pair.is_two_sided()) return cast_two_sided(pair, -normal, q);
        const Entry<F> hit = cast_by_axes(pair, q, is_flat);
        if (!is_flat || pair.first_edge) return hit;

        const auto line = FlatGap<F>::of(pair.shapes(), normal);
        const F depth = -line.front.width / tolerance_.along(normal);
        const bool has_sunk = depth > (hit.found() ? 1 : resting_tolerances) && depth <= sunk_tolerances;
        return has_sunk && line.is_beside({}, 0) ? lifted(hit, normal, motion_, skin_) : hit;
    }

    // In a nook a point has to keep its skin from both lines, though it crosses only one.
    Entry<F> cast_two_sided(const EdgePair<F>& pair, const Vec2<F>& normal, const Boundary<T>& q) const {
        return sweep_flat(pair.shapes(), normal, motion_, skin_, [&](const Separation<F>& axis) {
            if (axis.width < -skin_.own_error) return false;
            if (!pair.is_exposed(axis.normal)) return axis.width > 2 * skin_.along(axis.normal);
            return axis.width > skin_.own_error || q.is_passed_by(pair.edge, axis.normal);
        });
    }

    // A sunk point passes beneath the joint of two edges, so for a flat pair each goes on by the depth.
    Entry<F> cast_by_axes(const EdgePair<F>& pair, const Boundary<T>& q, bool is_flat) const {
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
        const Vec2<F> front = -pair.edge.normal;
        if (is_flat && pair.along(front).width > tolerance_.along(front)) {
            const Separation<F> left = pair.along(across), right = pair.along(-across);
            const Separation<F>& cut = left.width > right.width ? left : right;
            const F gap = pair.along(front).width, closing = dot(front, motion_);
            if (pair.edge.end_toward(-cut.normal).is_pinched && cut.width < -pair.error &&
                gap - closing < -tolerance_.along(front))
                return {gap / closing, front};
        }

        // A segment that moves along itself takes the path of a point, and is stopped where that would be.
        const bool is_in_line = pair.is_two_sided() && lies_across(pair.first, across);
        F time = 0;
        bool is_parted = false;
        for_each_axis([&](const Separation<F>& axis) {
            const F touch = tolerance_.along(axis.normal), closing = dot(axis.normal, motion_);
            const F least_gap = axis.width - positive_part(closing);
            if (is_parted || (least_gap < -touch && axis.width <= touch)) return;
            const bool is_grazed =
                is_in_line && axis.width <= touch && !closes_in(axis.normal) && !closes_in(-axis.normal);
            if (pair.is_exposed(axis.normal) && (!is_grazed || q.is_passed_by(pair.edge, axis.normal))) {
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
        // A path that only grazes a round corner closes no gap there, so no axis tells when it arrives.
        if (!is_parted && shapes.radius > 0) {
            const F arrival = shapes.entry(motion_, shapes.radius + tolerance_.most()).time;
            is_parted = arrival > 1;
            time = larger(time, arrival);
        }
        if (is_parted) return {};
        HANTEI_DETAIL_ASSERT(time <= 1 + F{time_margin});

        Separation<F> widest{{}, lowest<F>};
        for_each_axis([&](const Separation<F>& axis) {
            const F width = axis.width - times(dot(axis.normal, motion_), time);
            if (width - pair.error > widest.width && pair.is_exposed(axis.normal))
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
    Alone alone_;
    F depth_ = 0;
};

}  // namespace hantei::detail
