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

#include "member_sweep.hpp"
#include "points.hpp"
#include "tree_pairs.hpp"

namespace hantei::detail {

// Whether a valid form has no inside.
template <class Form>
bool is_flat(const Form& form) {
    if constexpr (is_solid_form<Form>) {
        return !form.is_filled();
    } else {
        return with_convex(form, [](const auto& convex) { return convex.is_flat(); });
    }
}

template <class T>
HANTEI_DETAIL_NOINLINE bool members_penetrate(AnyMember<T> p, AnyMember<T> q) {
    return with_boundaries(p, q, [](const Boundary<T>& of_p, const Boundary<T>& of_q) {
        if (!of_q.is_lone_convex()) return solids_penetrate(of_p, of_q);
        return !of_p.is_lone_convex() && solids_penetrate(of_q, of_p);
    });
}

template <class P, class Q>
HANTEI_DETAIL_NOINLINE bool penetrates_at_seam(const P& p, const Q& q) {
    return forms_overlap(p.form, q.form, Edges::closed) &&
           ((P::is_tree && Q::is_tree) || is_flat(p.form) || is_flat(q.form)) &&
           members_penetrate(p.erased(), q.erased());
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

// The answer of a test for contacts or for their points, for two members that overlap.
template <class Test, class T, class F = Precise<T>>
HANTEI_DETAIL_NOINLINE typename Test::Answer contact_of_members(AnyMember<T> p, AnyMember<T> q,
                                                                const std::optional<Separation<F>>& own) {
    return with_boundaries(p, q, [&](const Boundary<T>& of_p, const Boundary<T>& of_q) {
        const Push<F> push = push_between(of_p, of_q, own);
        const auto with_side = [](const Boundary<T>& shape, const std::optional<Capsule<F>>& line, auto use) {
            if (line) return with_convex(*line, use);
            return shape.convex() ? use(*shape.convex()) : with_convex(shape.box(), use);
        };
        return with_side(of_p, push.on_first, [&](const ConvexShape<F>& first) {
            return with_side(of_q, push.on_second, [&](const ConvexShape<F>& second) {
                return Test::answer_of(
                    first, second,
                    {vec2_cast<Real<T>>(push.separation.normal), to_length<T>(-push.separation.width)});
            });
        });
    });
}

template <class T, class Test, class P, class Q>
typename Test::Answer contact_answer(const Test& test, const P& p, const Q& q) {
    std::optional<Separation<Precise<T>>> own;
    if constexpr (!P::is_tree && !Q::is_tree) {
        const auto alone = dispatch_forms(ContactQuestion<T>{{}, Edges::closed}, p.form, q.form);
        if (!alone || (test.edges != Edges::closed && !solid_answer(OverlapQuestion{{}, test.edges}, p, q)))
            return test.nothing();
        if (p.is_open_face(-alone->normal) && q.is_open_face(alone->normal))
            return test.answer_of(p.form, q.form, *alone);
        own = {vec2_cast<Precise<T>>(alone->normal), -alone->depth};
    } else if (!solid_answer(OverlapQuestion{{}, test.edges}, p, q)) {
        return test.nothing();
    }
    return contact_of_members<Test>(p.erased(), q.erased(), own);
}

template <class T, class P, class Q>
std::optional<Contact<T>> solid_answer(const ContactQuestion<T>& test, const P& p, const Q& q) {
    return contact_answer<T>(test, p, q);
}

template <class T, class P, class Q>
ContactPoints<T> solid_answer(const PointsQuestion<T>& test, const P& p, const Q& q) {
    return contact_answer<T>(test, p, q);
}

template <class T, class P, class Q>
Real<T> solid_answer(const DistanceQuestion<T>& test, const P& p, const Q& q) {
    if ((P::is_tree || Q::is_tree) && solid_answer(OverlapQuestion{{}, Edges::closed}, p, q)) return 0;
    return best_of_edges(test, p.form, q.form, test.nothing());
}

template <class T, class P, class Q>
auto solid_answer(const ClosestQuestion<T>& test, const P& p, const Q& q) {
    return best_of_edges(test, p.form, q.form, test.nothing());
}

// `touch` is that of two convex forms by themselves.
template <class T, class P, class Q>
HANTEI_DETAIL_NOINLINE Touch<Real<T>> sweep_members(const SweepQuestion<T>& test, const P& p, const Q& q,
                                                    Touch<Real<T>> touch) {
    using F = Precise<T>;
    const Aabb<Raw<T>> p_box = form_bounds(p.form), q_box = form_bounds(q.form);
    if (!is_valid_box(p_box) || !is_valid_box(q_box) || !is_on_path(p_box, test.motion, q_box)) return {};
    const bool is_open = test.edges == Edges::open, is_open_hit = is_open && touch;
    const SweepQuestion<T> closed{test.motion, Edges::closed};
    const bool do_overlap = solid_answer(OverlapQuestion{{}, Edges::closed}, p, q);
    if constexpr (P::is_tree || Q::is_tree) {
        if (!is_open && !do_overlap) touch = best_of_edges(closed, p.form, q.form, closed.nothing());
        if (!is_open && !do_overlap && !touch) return {};
    } else if (is_open && !touch) {
        // Shapes with an inside cannot slip into a seam, unless they are sunk in already.
        const bool may_slip = is_flat(p.form) || is_flat(q.form);
        if (!may_slip && !(do_overlap && forms_overlap(p.form, q.form, Edges::open))) return {};
        touch = dispatch_forms(closed, p.form, q.form);
    }

    const Vec2<F> motion = vec2_cast<F>(test.motion);
    Touch<F> found =
        MemberSweep<Raw<T>>{motion,
                            sweep_tolerance(p_box, motion, q_box),
                            skin_of(p_box, motion, q_box),
                            {touch.time, vec2_cast<F>(touch.normal), touch.is_at_corner},
                            is_open,
                            is_open_hit,
                            do_overlap && (is_open || !touch || touch.time == 0)}(p.erased(), q.erased());
    if constexpr (is_whole<T>) {
        // Near a corner, rounding a whole step can take a point across a line that its path does not cross.
        const auto is_crossed = [&](const Vec2<F>& step) {
            const SweepQuestion<T> by{vec2_cast<F>(Vec2<std::int64_t>{nearest_to<std::int64_t>(step.x),
                                                                      nearest_to<std::int64_t>(step.y)}),
                                      Edges::closed};
            return by.motion != Vec2<F>{} && best_of_edges(by, p.form, q.form, by.nothing());
        };
        const bool stops_short = is_open && found && !do_overlap &&
                                 smaller(size_of(p_box), size_of(q_box)) == 0 && is_flat(p.form) &&
                                 is_flat(q.form);
        while (stops_short && is_crossed(motion * found.time)) found.time /= 2;
    }
    return found ? Touch<Real<T>>::at(Entry<F>{found.time, found.normal}, found.is_at_corner)
                 : Touch<Real<T>>{};
}

template <class T, class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE Touch<Real<T>> solid_answer(const SweepQuestion<T>& test, const P& p,
                                                         const Q& q) {
    Touch<Real<T>> touch;
    if constexpr (!P::is_tree && !Q::is_tree) {
        touch = dispatch_forms(test, p.form, q.form);
        if (touch ? p.is_open_face(-touch.normal) && q.is_open_face(touch.normal) : test.edges != Edges::open)
            return touch;
        // A ray that goes in between the ends of a face has met the surface there, or has pierced it before.
        // Only one along an axis can run along a box's side without meeting its corner.
        if constexpr (is_one_of<Bare<decltype(p.form)>, Vec2> && P::is_lone) {
            const bool is_slanted = test.motion.x != 0 && test.motion.y != 0;
            if (test.edges != Edges::open && touch.time > 0 && !touch.is_at_corner && is_slanted)
                return touch;
        }
    }
    return sweep_members(test, p, q, touch);
}

}  // namespace hantei::detail
