// A sweep of two members, of which at least one belongs to a solid. It starts from what their forms say by
// themselves, and corrects that by their boundaries.
#pragma once

#include <optional>

#include "members.hpp"
#include "solid_contact.hpp"
#include "sweep.hpp"

namespace hantei::detail {

template <class T>
struct MemberSweep {
    using F = Precise<T>;

    Vec2<F> motion;
    Tolerance<F> tolerance;
    Skin<F> skin;
    Touch<F> touch;  // By the open rule if that has one, and otherwise by the closed rule.
    bool is_open, is_open_hit, do_overlap;

    HANTEI_DETAIL_NOINLINE Touch<F> operator()(AnyMember<T> p, AnyMember<T> q) const {
        return with_boundaries(p, q, [&](const Boundary<T>& of_p, const Boundary<T>& of_q) {
            if (!of_q.is_lone_convex()) return against_solid(of_p, of_q);
            if (of_p.is_lone_convex()) return is_open && !is_open_hit ? Touch<F>{} : touch;
            MemberSweep mirrored = *this;
            mirrored.motion = -motion;
            mirrored.touch.normal = -touch.normal;
            return SweepQuestion<F>::reversed(mirrored.against_solid(of_q, of_p));
        });
    }

private:
    Touch<F> against_solid(const Boundary<T>& p, const Boundary<T>& q) const {
        const bool has_inside = p.convex() && !p.convex()->is_flat();
        const bool is_certain =
            !is_open || (is_open_hit && (has_inside || (q.convex() && !q.convex()->is_flat())));
        if (is_certain && !do_overlap && !p.in_union() && has_normal(q, -touch.normal, touched_box(p, q)))
            return touch;

        const Separation<F> start = do_overlap ? contact_of(p, q) : Separation<F>{{}, 0};
        const Touch<F> at_once{0, start.normal, touch.is_at_corner};
        if (!is_open && do_overlap) return at_once;
        const BoundarySweep<T> sweep(motion, tolerance, skin,
                                     larger(positive_part(-start.width), depth_in_union(p, q)));
        if (is_open) {
            // A point that only rounding has sunk is left to the edges, which lift it out.
            const bool goes_deeper =
                start.width < -tolerance.along(start.normal) && sweep.closes_in(start.normal);
            if (goes_deeper && start.width < -sunk_tolerances * tolerance.most()) return at_once;
            const BoundaryHit<F> hit = sweep.first_hit(p, {}, q);
            if (hit.entry.found()) return Touch<F>::at(hit.entry, hit.is_at_corner);
            if (goes_deeper) return at_once;
            if (!touch || do_overlap || !(p.in_union() || q.in_union())) return {};
        }
        return at_internal_edge(p, q, sweep);
    }

    Aabb<F> touched_box(const Boundary<T>& p, const Boundary<T>& q) const {
        return shared_box(moved_by(p.box(), motion * touch.time), q.box());
    }

    static Separation<F> contact_of(const Boundary<T>& p, const Boundary<T>& q) {
        if (!p.convex() || !q.convex()) return push_between(p, q, {}).separation;
        const F radius = p.convex()->radius + q.convex()->radius;
        return push_between(p, q, {hull_separation(p.convex()->hull, q.convex()->hull).less(radius)})
            .separation;
    }

    // A shape may start sunk in another part than the one that it is tested against.
    F depth_in_union(const Boundary<T>& p, const Boundary<T>& q) const {
        const bool is_first_solid = p.in_union() && !q.in_union();
        const Boundary<T> shape = (is_first_solid ? q : p).alone(), solid = (is_first_solid ? p : q).whole();
        if (!solid.in_union() || !solids_penetrate(shape, solid)) return 0;
        const Push<F> push = shape.convex() ? push_convex(*shape.convex(), solid) : push_tree(shape, solid);
        return -push.separation.width <= search_range(solid) ? positive_part(-push.separation.width) : 0;
    }

    // A shape that slides along the surface meets the internal edges beneath it, and gets the surface's
    // normal. One that has pierced the solid meets them as it would in a plain set of the parts.
    Touch<F> at_internal_edge(const Boundary<T>& p, const Boundary<T>& q,
                              const BoundarySweep<T>& sweep) const {
        const bool is_flat = p.convex() && p.convex()->is_flat();
        const auto surface =
            push_at_touch(p.whole(), motion * touch.time, q.whole(), moved_by(p.box(), motion * touch.time),
                          is_flat ? sweep.margin() : tolerance.most(), motion);
        const Separation<F> at = surface ? surface->separation : Separation<F>{{}, lowest<F>};
        const bool is_at_surface = at.width >= -sweep.margin(), closes_in = sweep.closes_in(at.normal);
        const bool is_in_seam = is_flat && !is_at_surface && touch.time < 1;
        if (is_open && !is_in_seam && (!is_open_hit || (is_at_surface && !closes_in))) return {};
        return {touch.time, is_at_surface || closes_in ? at.normal : touch.normal, true};
    }
};

}  // namespace hantei::detail
