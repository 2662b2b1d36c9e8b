// Each test's answer where a form belongs to a solid: a tree, a part of a compound or a tile. The dispatch
// finds these by their arguments.
//
// Whether two forms touch, how far apart they are and when they first meet does not depend on which sides
// are exposed. So the convex routines answer that, exactly for integers, for a tree edge by edge. The
// boundary then gives the normals, and decides the open rule at seams and joints.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include "mask_overlap.hpp"
#include "points.hpp"
#include "solid_contact.hpp"
#include "sweep.hpp"
#include "tree_pairs.hpp"

namespace hantei::detail {

// How the forms of a compound or of a user's shape are found. It is specialised for a tile, whose whole is
// its map.
template <class S>
struct Neighbours {
    using T = ShapeCoordinate<S>;

    template <class Visit>
    static bool for_each_form(const S& whole, const Aabb<Raw<T>>& region, const Visit& visit) {
        return detail::for_each_form(
            whole, [&] { return from_raw<T>(region); }, visit);
    }

    static Vec2<Precise<T>> cell(const S& /*whole*/) { return {}; }

    // A quick test of whether the face that a normal leads into is exposed. A no means nothing.
    static bool is_open_face(const S& /*whole*/, const Vec2<Real<T>>& /*normal*/) { return false; }
};

// Calls `use(part)` with a valid form.
template <class Form, class Use, class T = ShapeCoordinate<Form>>
auto with_part(const Form& form, Use use) {
    if constexpr (is_solid_form<Form>) {
        return use(Part<T>{nullptr, &form});
    } else {
        return with_precise_convex(form,
                                   [&](const Convex<Precise<T>>& convex) { return use(Part<T>{&convex}); });
    }
}

// Calls `use(whole)` with the parts of a shape that has some.
template <class S, class Use, class T = Raw<ShapeCoordinate<S>>>
auto with_union(const S& shape, Use use) {
    const auto for_each_part = [&](const Aabb<Precise<T>>& region, typename Union<T>::Visit visit) {
        const Aabb<T> box{nearest_coordinate<T>(region.x1), nearest_coordinate<T>(region.y1),
                          nearest_coordinate<T>(region.x2), nearest_coordinate<T>(region.y2)};
        return Neighbours<S>::for_each_form(shape, box, [&](const auto& form) {
            return !do_meet(search_box(form_bounds(form)), region) || with_part(form, visit);
        });
    };
    return use(Union<T>{decltype(Union<T>::for_each_part)(&for_each_part), Neighbours<S>::cell(shape)});
}

// A part that touches no other is tested as if it were the whole shape. A circle has no side to bury.
template <class T>
bool has_neighbours(const Part<T>& part, const Union<T>& whole) {
    if (part.convex && part.convex->hull.sides == 0 && part.convex->radius > 0) return false;
    int count = 0;
    const auto count_part = [&](const Part<T>& /*other*/) { return ++count < 2; };
    const Aabb<Precise<T>> box = part.box();
    return !whole.for_each_part(grown(box, crack_width<T>(box)), typename Union<T>::Visit(&count_part));
}

template <class Form, class Whole, class Use, class T = ShapeCoordinate<Form>>
auto with_boundary(const Member<Form, Whole>& member, Use use) {
    return with_part(member.form, [&](const Part<T>& part) {
        if constexpr (std::is_same_v<Whole, Absent>) {
            return use(Boundary<T>(part));
        } else {
            return with_union(member.whole, [&](const Union<T>& whole) {
                return use(Boundary<T>(part, has_neighbours(part, whole) ? &whole : nullptr));
            });
        }
    });
}

template <class P, class Q, class Use>
HANTEI_DETAIL_NOINLINE auto with_boundaries(const P& p, const Q& q, Use use) {
    return with_boundary(p, [&](const auto& of_p) {
        return with_boundary(q, [&](const auto& of_q) { return use(of_p, of_q); });
    });
}

template <class P, class Q>
inline constexpr bool are_convex =
    !is_solid_form<Bare<decltype(P::form)>> && !is_solid_form<Bare<decltype(Q::form)>>;

// Whether a normal from one convex member to another needs no look at their boundaries.
template <class P, class Q, class F>
HANTEI_DETAIL_RELEASE_INLINE bool meets_open_faces(const P& p, const Q& q, const Vec2<F>& normal) {
    const auto is_open = [](const auto& member, [[maybe_unused]] const Vec2<F>& into) {
        using Whole = Bare<decltype(member.whole)>;
        if constexpr (std::is_same_v<Whole, Absent>) {
            return true;
        } else {
            return Neighbours<Whole>::is_open_face(member.whole, into);
        }
    };
    return are_convex<P, Q> && is_open(p, -normal) && is_open(q, normal);
}

// Whether a valid form has no inside.
template <class Form>
bool is_flat(const Form& form) {
    if constexpr (is_solid_form<Form>) {
        return !form.is_filled();
    } else {
        return with_convex(form, [](const auto& convex) { return convex.is_flat(); });
    }
}

template <class P, class Q>
HANTEI_DETAIL_NOINLINE bool penetrates_at_seam(const P& p, const Q& q) {
    constexpr bool are_trees = is_solid_form<Bare<decltype(p.form)>> && is_solid_form<Bare<decltype(q.form)>>;
    if (!forms_overlap(p.form, q.form, Edges::closed) || !(are_trees || is_flat(p.form) || is_flat(q.form)))
        return false;
    return with_boundaries(p, q, [](const auto& of_p, const auto& of_q) {
        if (!of_q.is_lone_convex()) return solids_penetrate(of_p, of_q);
        return !of_p.is_lone_convex() && solids_penetrate(of_q, of_p);
    });
}

template <class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE bool solid_answer(const OverlapQuestion& test, const P& p, const Q& q) {
    if constexpr (is_one_of<Bare<decltype(p.form)>, MaskForm> &&
                  is_one_of<Bare<decltype(q.form)>, MaskForm>) {
        if (p.form.is_on_grid && q.form.is_on_grid) {
            return p.form.is_valid() && q.form.is_valid() && do_meet(p.form.bounds(), q.form.bounds()) &&
                   masks_overlap(p.form, q.form, test.edges);
        }
    }
    return forms_overlap(p.form, q.form, test.edges) ||
           (HANTEI_DETAIL_UNLIKELY(test.edges == Edges::open) && penetrates_at_seam(p, q));
}

// Calls `use(contact, first, second)` with the convex shapes or the lines that give the contact of two
// members that overlap.
template <class T, class P, class Q, class Use>
auto with_contact(const P& p, const Q& q, Use use) {
    using F = Precise<T>;
    using R = Raw<T>;
    std::optional<Separation<F>> own;
    if constexpr (are_convex<P, Q>) {
        // Two routines can round a touch differently.
        const Contact<T> alone = dispatch_forms(ContactQuestion<T>{{}, Edges::closed}, p.form, q.form)
                                     .value_or(Contact<T>{{1, 0}, 0});
        if (meets_open_faces(p, q, alone.normal)) return use(alone, p.form, q.form);
        own = {vec2_cast<F>(alone.normal), -alone.depth};
    }
    return with_boundaries(p, q, [&](const Boundary<R>& of_p, const Boundary<R>& of_q) {
        const Push<F> push = push_between(of_p, of_q, own);
        const Contact<T> contact{vec2_cast<Real<T>>(push.separation.normal),
                                 to_length<T>(-push.separation.width)};
        const auto with_side = [](const Boundary<R>& shape, const std::optional<Capsule<F>>& line,
                                  auto next) {
            return line             ? with_convex(*line, next)
                   : shape.convex() ? next(*shape.convex())
                                    : with_convex(shape.box(), next);
        };
        return with_side(of_p, push.on_first, [&](const Convex<F>& first) {
            return with_side(of_q, push.on_second,
                             [&](const Convex<F>& second) { return use(contact, first, second); });
        });
    });
}

template <class T, class P, class Q>
std::optional<Contact<T>> solid_answer(const ContactQuestion<T>& test, const P& p, const Q& q) {
    if (!solid_answer(OverlapQuestion{{}, test.edges}, p, q)) return std::nullopt;
    return with_contact<T>(p, q, [](const Contact<T>& contact, const auto&... /*sides*/) { return contact; });
}

template <class T, class P, class Q>
ContactPoints<T> solid_answer(const PointsQuestion<T>& test, const P& p, const Q& q) {
    if (!solid_answer(OverlapQuestion{{}, test.edges}, p, q)) return {};
    return with_contact<T>(p, q, [&](const Contact<T>& contact, const auto& first, const auto& second) {
        return test.points_of(first, second, contact);
    });
}

template <class T, class P, class Q>
Real<T> solid_answer(const DistanceQuestion<T>& test, const P& p, const Q& q) {
    if (!are_convex<P, Q> && solid_answer(OverlapQuestion{{}, Edges::closed}, p, q)) return 0;
    return best_of_edges(test, p.form, q.form, test.nothing());
}

template <class T, class P, class Q>
auto solid_answer(const ClosestQuestion<T>& test, const P& p, const Q& q) {
    return best_of_edges(test, p.form, q.form, test.nothing());
}

// A sweep of two members, from what their forms say by themselves.
template <class T>
struct SolidSweep {
    using F = Precise<T>;

    Vec2<F> motion;
    Tolerance<F> tolerance;
    Skin<F> skin;
    std::optional<Separation<F>> start;  // The contact, if the forms overlap.
    Touch<F> touch;  // By the open rule if that has one, and otherwise by the closed rule.
    bool is_open, is_open_hit;

    SolidSweep mirrored() const {
        SolidSweep other = *this;
        other.motion = -motion;
        other.touch.normal = -touch.normal;
        if (start) other.start->normal = -start->normal;
        return other;
    }

    HANTEI_DETAIL_NOINLINE Touch<F> operator()(const Boundary<T>& p, const Boundary<T>& q) const {
        if (p.is_lone_convex() && q.is_lone_convex()) return is_open && !is_open_hit ? Touch<F>{} : touch;
        if (q.is_lone_convex()) return SweepQuestion<F>::reversed(mirrored()(q, p));
        if (!is_open && has_normal(q, -touch.normal, touched_box(p, q)) && !p.in_union()) return touch;

        const BoundarySweep<T> sweep(motion, tolerance, skin, start_depth(p, q));
        if (is_open) {
            const bool goes_deeper =
                start && start->width < -tolerance.along(start->normal) && sweep.closes_in(start->normal);
            if (goes_deeper && sweep.margin() > sunk_tolerances * tolerance.most()) return {0, start->normal};
            const BoundaryHit<F> hit = sweep.first_hit(p, {}, q);
            if (hit.entry.found()) return Touch<F>::at(hit.entry, hit.is_at_corner);
            if (goes_deeper) return {0, start->normal};
            if (!touch || start || !(p.in_union() || q.in_union())) return {};
        }
        return at_internal_edge(p, q, sweep);
    }

private:
    Aabb<F> touched_box(const Boundary<T>& p, const Boundary<T>& q) const {
        return shared_box(moved_by(p.box(), motion * touch.time), q.box());
    }

    // How deep the shape starts in the whole solid, which for a part may be in another.
    F start_depth(const Boundary<T>& p, const Boundary<T>& q) const {
        F depth = start ? -start->width : 0;
        const bool is_first_solid = p.in_union() && !q.in_union();
        const Boundary<T> shape = (is_first_solid ? q : p).alone(), solid = (is_first_solid ? p : q).whole();
        if (solid.in_union() && solids_penetrate(shape, solid)) {
            const Push<F> push =
                shape.convex() ? push_convex(*shape.convex(), solid) : push_tree(shape, solid);
            depth = larger(depth, -push.separation.width);
        }
        return depth <= search_range(solid) ? larger<F>(depth, 0) : 0;
    }

    // A shape that slides along the surface meets the internal edges beneath it, and gets the surface's
    // normal. One that has pierced the solid meets them as it would in a plain set of the parts.
    Touch<F> at_internal_edge(const Boundary<T>& p, const Boundary<T>& q,
                              const BoundarySweep<T>& sweep) const {
        const bool is_line = p.convex() && p.convex()->is_flat();
        const auto surface = push_at_touch(p.whole(), motion * touch.time, q.whole(), touched_box(p, q),
                                           is_line ? sweep.margin() : tolerance.most(), motion);
        const Separation<F> at = surface ? surface->separation : Separation<F>{{}, lowest<F>};
        const bool is_at_surface = at.width >= -sweep.margin(), closes_in = sweep.closes_in(at.normal);
        const bool is_in_seam = is_line && !is_at_surface && touch.time < 1;
        if (is_open && !is_in_seam && (!is_open_hit || (is_at_surface && !closes_in))) return {};
        return {touch.time, is_at_surface || closes_in ? at.normal : touch.normal, true};
    }
};

template <class T, class P, class Q>
HANTEI_DETAIL_NOINLINE Touch<Real<T>> sweep_boundaries(const SweepQuestion<T>& test, const P& p, const Q& q,
                                                       Touch<Real<T>> touch) {
    using F = Precise<T>;
    const Aabb<Raw<T>> p_box = form_bounds(p.form), q_box = form_bounds(q.form);
    if (!is_valid_box(p_box) || !is_valid_box(q_box) || !is_on_path(p_box, test.motion, q_box)) return {};
    const bool is_open = test.edges == Edges::open, is_open_hit = is_open && touch;
    const SweepQuestion<T> closed{test.motion, Edges::closed};
    const auto start = solid_answer(ContactQuestion<T>{{}, Edges::closed}, p, q);
    if constexpr (are_convex<P, Q>) {
        if (is_open && !touch && !start && !is_flat(p.form) && !is_flat(q.form)) return {};
        if (is_open && !touch) touch = dispatch_forms(closed, p.form, q.form);
    } else if (!is_open && !start) {
        touch = best_of_edges(closed, p.form, q.form, closed.nothing());
    }
    if (!is_open && start && (touch.time == 0 || !are_convex<P, Q>))
        return {0, start->normal, touch.is_at_corner};
    if (!is_open && !touch) return {};

    const Vec2<F> motion = vec2_cast<F>(test.motion);
    const SolidSweep<Raw<T>> sweep{
        motion,
        sweep_tolerance(p_box, motion, q_box),
        skin_of(p_box, motion, q_box),
        start ? std::optional(Separation<F>{vec2_cast<F>(start->normal), -start->depth}) : std::nullopt,
        {touch.time, vec2_cast<F>(touch.normal), touch.is_at_corner},
        is_open,
        is_open_hit};
    Touch<F> found = with_boundaries(p, q, sweep);
    if constexpr (is_whole<T>) {
        // Near a corner, rounding a whole step can take a point across a line that its path does not cross.
        const auto is_crossed = [&](const Vec2<F>& step) {
            const SweepQuestion<T> by{vec2_cast<F>(Vec2<std::int64_t>{nearest_to<std::int64_t>(step.x),
                                                                      nearest_to<std::int64_t>(step.y)}),
                                      Edges::closed};
            return by.motion != Vec2<F>{} && best_of_edges(by, p.form, q.form, by.nothing());
        };
        const bool stops_short = is_open && found && !start && is_flat(p.form) && is_flat(q.form);
        while (stops_short && is_crossed(motion * found.time)) found.time /= 2;
    }
    return found ? Touch<Real<T>>::at(Entry<F>{found.time, found.normal}, found.is_at_corner)
                 : Touch<Real<T>>{};
}

template <class T, class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE Touch<Real<T>> solid_answer(const SweepQuestion<T>& test, const P& p,
                                                         const Q& q) {
    Touch<Real<T>> touch;
    if constexpr (are_convex<P, Q>) {
        touch = dispatch_forms(test, p.form, q.form);
        if (touch ? meets_open_faces(p, q, touch.normal) : test.edges != Edges::open) return touch;
        // A ray that goes in between the ends of a face has met the surface there, or has pierced it before.
        // Only one along an axis can run along a box's side without meeting its corner.
        if constexpr (is_one_of<Bare<decltype(p.form)>, Vec2> && P::is_lone_convex) {
            const bool is_slanted = test.motion.x != 0 && test.motion.y != 0;
            if (test.edges != Edges::open && touch.time > 0 && !touch.is_at_corner && is_slanted) return touch;
        }
    }
    return sweep_boundaries(test, p, q, touch);
}

}  // namespace hantei::detail
