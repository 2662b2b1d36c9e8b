// Each test's answer where a form belongs to a solid: a tree, a part of a compound or a tile. The dispatch
// finds these by their arguments.
//
// Whether two forms touch, how far apart they are and when they first meet does not depend on which sides
// are exposed. So the convex routines answer that, exactly for integers, for a tree edge by edge. The
// boundary then gives the normals, and decides the open rule at seams and joints. All that works on
// boundaries is compiled once for each coordinate type, whatever the shapes' types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "contact.hpp"
#include "solid_sweep.hpp"

namespace hantei::detail {

// Calls `visit(edge)`, until that returns false, for the edges of a valid tree that a test could find better
// than `limit` with another valid form. The tree is the test's first or second shape.
template <Role TreeRole, class Test, class T, class S, class Visit>
bool search_edges(const Test& test, const EdgeTree<T>& tree, const S& other, const Precise<T>& limit,
                  Visit visit) {
    using Box = Aabb<Precise<T>>;
    const Box others = search_box(hantei::bounds(other));
    const auto score = [&](const Box& own) {
        const auto against = [&](const Box& its) {
            return TreeRole == Role::first ? test.lower_bound(own, its) : test.lower_bound(its, own);
        };
        if constexpr (is_solid_form<S>) {
            return other.least_score(against);
        } else {
            return against(others);
        }
    };
    return tree.search(score, limit, visit);
}

// The best answer for two forms, with a tree's edges in place of the tree, unless `best` is better.
template <class Test, class P, class Q>
typename Test::Answer best_of_edges(const Test& test, const P& p, const Q& q,
                                    typename Test::Answer best = {}) {
    [[maybe_unused]] auto limit = test.limit(best);
    const auto keep = [&](const typename Test::Answer& found) {
        if (test.is_better(found, best)) best = found;
        limit = test.limit(best);
        return !test.is_final(best);
    };
    if constexpr (!is_solid_form<P> && !is_solid_form<Q>) {
        keep(dispatch_forms(test, p, q));
    } else if (!hantei::is_valid(p) || !hantei::is_valid(q)) {
        return best;
    } else if constexpr (is_solid_form<P>) {
        search_edges<Role::first>(test, p, q, limit, [&](const auto& edge) {
            return keep(best_of_edges(test, edge.segment(), q, best));
        });
    } else {
        search_edges<Role::second>(test, q, p, limit, [&](const auto& edge) {
            return keep(dispatch_forms(test, p, edge.segment()));
        });
    }
    return best;
}

// A convex shape that touches no edge is wholly inside or outside, so one of its points decides. One with an
// inside that only touches edges is too, so its middle decides.
template <class S, class T>
bool convex_overlaps_tree(const S& shape, const EdgeTree<T>& tree, Edges edges) {
    bool touches = false;
    const bool is_clear = tree.for_each_edge(search_box(form_bounds(shape)), [&](const auto& edge) {
        if (!dispatch_forms(OverlapQuestion{{}, Edges::closed}, edge.segment(), shape)) return true;
        touches = true;
        return edges == Edges::open && !dispatch_forms(OverlapQuestion{{}, edges}, edge.segment(), shape);
    });
    return !is_clear || with_convex(shape, [&](const ConvexShape<T>& convex) {
        return touches ? !convex.is_flat() && tree.encloses(convex.middle())
                       : tree.encloses(convex.hull.corners[0]);
    });
}

// For any two forms. Under the open rule a no is certain only where both have an inside and one is convex.
template <class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE bool forms_overlap(const P& p, const Q& q, Edges edges) {
    using T = ShapeCoordinate<P>;
    if constexpr (!is_solid_form<P> && !is_solid_form<Q>) {
        return dispatch_forms(OverlapQuestion{{}, edges}, p, q);
    } else if constexpr (!is_solid_form<Q>) {
        return forms_overlap(q, p, edges);
    } else if constexpr (!is_solid_form<P>) {
        return bounds_overlap(p, q) && convex_overlaps_tree<P, T>(p, q, edges);
    } else {
        const auto misses = [&](const auto& edge) {
            return !convex_overlaps_tree<Segment<T>, T>(edge, q, edges);
        };
        const auto has_ring_in = [&](const EdgeTree<T>& own, const EdgeTree<T>& other) {
            const auto is_inside = [&](const Vec2<T>& corner) {
                return convex_overlaps_tree(corner, other, edges);
            };
            return other.is_filled() && own.has_ring_where(search_box(other.bounds()), is_inside);
        };
        return bounds_overlap(p, q) && (!search_edges<Role::first>(StaticTest{}, p, q, 0, misses) ||
                                        has_ring_in(p, q) || has_ring_in(q, p));
    }
}

// How the forms of a compound or of a user's shape are found. It is specialised for a tile, whose whole is
// its map.
template <class S>
struct Neighbours {
    using T = ShapeCoordinate<S>;

    template <class Visit>
    static bool for_each_form(const S& whole, const Aabb<Raw<T>>& region, const Visit& visit) {
        const auto near_it = [&] { return from_raw<T>(region); };
        if constexpr (most_parts<S> != 0) {
            // It is known to be valid, so its own bounds need not be found again.
            for (const auto& part : whole) {
                if (do_meet(raw_value(hantei::bounds(part)), region) &&
                    !detail::for_each_form(part, near_it, visit))
                    return false;
            }
            return true;
        } else {
            return detail::for_each_form(whole, near_it, visit);
        }
    }

    static Vec2<Precise<T>> cell(const S& /*whole*/) { return {}; }
    static Cover cover_at(const S& /*whole*/, const Vec2<Precise<T>>& /*point*/) { return Cover::partial; }

    // A quick test of whether the face that a normal leads into is exposed. A no means nothing.
    static bool is_open_face(const S& /*whole*/, const Vec2<Real<T>>& /*normal*/) { return false; }
};

template <std::size_t MostCorners, class T>
HANTEI_DETAIL_NOINLINE bool visit_precisely(const ConvexShape<T>& convex, VisitPart<T> visit) {
    using F = Precise<T>;
    HANTEI_DETAIL_ASSERT(convex.hull.sides <= MostCorners);
    Vec2<F> corners[MostCorners + 1];
    for (std::size_t k = 0; k <= convex.hull.sides; ++k) corners[k] = convex.corner(k);
    const ConvexShape<F> precise{{corners, convex.hull.turn, convex.hull.sides},
                                 static_cast<F>(convex.radius),
                                 search_box(convex.box)};
    return visit(Part<T>{&precise, nullptr});
}

// Visits a valid form as a Part.
template <class Form, class T = ShapeCoordinate<Form>>
bool visit_as_part(const Form& form, VisitPart<T> visit) {
    if constexpr (is_one_of<Form, MaskForm>) {
        return visit(Part<T>{nullptr, &form, &form});
    } else if constexpr (is_solid_form<Form>) {
        return visit(Part<T>{nullptr, &form});
    } else {
        // Few shapes need the stack that the largest polygon takes.
        static constexpr std::size_t most_usual_corners = 16;
        return with_convex(form, [&](const ConvexShape<T>& convex) {
            return convex.hull.sides <= most_usual_corners
                       ? visit_precisely<most_usual_corners>(convex, visit)
                       : visit_precisely<most_polygon_corners>(convex, visit);
        });
    }
}

template <class T, class F>
Aabb<T> nearest_box(const Aabb<F>& box) {
    return {nearest_coordinate<T>(box.x1), nearest_coordinate<T>(box.y1), nearest_coordinate<T>(box.x2),
            nearest_coordinate<T>(box.y2)};
}

// A shape that has parts, as a Union.
template <class S, class T = Raw<ShapeCoordinate<S>>, class F = Precise<T>>
struct UnionOf final : Union<T> {
    const S& shape;

    explicit UnionOf(const S& whole) : Union<T>(Neighbours<S>::cell(whole)), shape(whole) {}

    bool for_each_part(const Aabb<F>& region, VisitPart<T> visit) const override {
        return Neighbours<S>::for_each_form(shape, nearest_box<T>(region), [&](const auto& form) {
            return !do_meet(search_box(form_bounds(form)), region) || visit_as_part(form, visit);
        });
    }

    Cover cover_at(const Vec2<F>& point) const override { return Neighbours<S>::cover_at(shape, point); }
};

// A part that touches no other is tested as if it were the whole shape. A circle has no side to bury, and for
// a tile the test would cost more than it saves.
template <class T>
bool may_have_neighbours(const Part<T>& part, const Union<T>& whole) {
    if (part.convex && part.convex->hull.sides == 0 && part.convex->radius > 0) return false;
    int count = 0;
    const auto count_part = [&](const Part<T>& /*other*/) { return ++count < 2; };
    const Aabb<Precise<T>> box = part.box();
    return whole.is_map() || !whole.for_each_part(grown(box, crack_width<T>(box)), VisitPart<T>(&count_part));
}

// What `use(boundary)` returns for a valid member.
template <class Form, class Whole, class Use, class T = ShapeCoordinate<Form>>
auto with_boundary(const Member<Form, Whole>& member, Use use) {
    std::invoke_result_t<Use, const Boundary<T>&> answer{};
    const auto use_part = [&](const Part<T>& part) {
        if constexpr (is_union<Whole>) {
            const UnionOf<Whole> whole(member.whole);
            answer = use(Boundary<T>(part, may_have_neighbours(part, whole) ? &whole : nullptr));
        } else {
            answer = use(Boundary<T>(part));
        }
        return true;
    };
    visit_as_part(member.form, VisitPart<T>(&use_part));
    return answer;
}

template <class P, class Q, class Use>
auto with_boundaries(const P& p, const Q& q, Use use) {
    return with_boundary(p, [&](const auto& of_p) {
        return with_boundary(q, [&](const auto& of_q) { return use(of_p, of_q); });
    });
}

// A quick test of whether the face that a normal leads into is exposed, for a convex member.
template <class Form, class Whole, class F>
HANTEI_DETAIL_RELEASE_INLINE bool is_open_face(const Member<Form, Whole>& member, const Vec2<F>& normal) {
    return member.is_lone || Neighbours<Whole>::is_open_face(member.whole, normal);
}

// The side or the corner of a shape's core that leads along a unit vector, as far as it is near a region.
template <class T, class F>
HANTEI_DETAIL_NOINLINE std::optional<Capsule<F>> leading_line(const ConvexShape<T>& convex,
                                                              const Vec2<F>& out, const Aabb<F>& region) {
    const Vec2<F> lean = turned_left(out) * F{same_normal_sine / 2};
    const Capsule<F> line{convex.support(out - lean), convex.support(out + lean),
                          static_cast<F>(convex.radius)};
    return do_meet(box_of(line), region) ? cut_off<T>(line, region) : std::nullopt;
}

// Whether no other part of its solid comes near a point of a member.
template <class Form, class Whole, class F, class T = ShapeCoordinate<Form>>
bool is_alone_at(const Member<Form, Whole>& member, const Vec2<F>& point, F margin) {
    const Aabb<T> spot = nearest_box<T>(grown(point_box(point), margin)), own = form_bounds(member.form);
    bool has_passed_own = false;
    // If this passes over another part with the same bounds, the member itself will say no.
    return Neighbours<Whole>::for_each_form(member.whole, spot, [&](const auto& form) {
        return (form_bounds(form) == own && !std::exchange(has_passed_own, true)) ||
               !forms_overlap(form, spot, Edges::closed);
    });
}

// A quick test of whether a convex member is exposed where another leaves it. A no means nothing. In a
// compound one point that is clear of the other parts proves it, and spares deriving any edge.
template <class Form, class Whole, class T, class F>
bool is_open_to(const Member<Form, Whole>& member, const Aabb<T>& other, const Separation<F>& by) {
    if constexpr (most_parts<Whole> == 0) {
        return is_open_face(member, vec2_cast<Real<T>>(-by.normal));
    } else {
        // The boundary looks one crack's width from a side, and a whole spot is rounded to the nearest.
        constexpr int clear_widths = 4;
        const Aabb<F> region = way_out_of(search_box(form_bounds(member.form)), search_box(other), by);
        const F width = crack_width<T>(region),
                margin = times<F>(width, clear_widths) + (is_whole<T> ? 1 : 0);
        const std::optional<Capsule<F>> line = with_convex(member.form, [&](const ConvexShape<T>& convex) {
            return leading_line(convex, by.normal, grown(region, width));
        });
        if (!line) return false;
        // No part buries a round side.
        const bool is_round_side = line->radius > 0 && (is_disc<Form> || line->a != line->b);
        if (is_round_side || is_alone_at(member, (line->a + line->b) / 2, margin)) return true;
        return line->a != line->b &&
               (is_alone_at(member, line->a, margin) || is_alone_at(member, line->b, margin));
    }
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

// Even a filled tree may have a spike with no inside, which can lie in a seam of the other.
template <class P, class Q>
HANTEI_DETAIL_NOINLINE bool penetrates_at_seam(const P& p, const Q& q) {
    constexpr bool may_have_spike = (P::is_tree && Q::has_seams) || (Q::is_tree && P::has_seams);
    return forms_overlap(p.form, q.form, Edges::closed) &&
           (may_have_spike || is_flat(p.form) || is_flat(q.form)) &&
           with_boundaries(p, q, solids_penetrate<ShapeCoordinate<typename P::Form>>);
}

template <class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE bool solid_answer(const OverlapQuestion& test, const P& p, const Q& q) {
    if constexpr (is_one_of<typename P::Form, MaskForm> && is_one_of<typename Q::Form, MaskForm>) {
        if (p.form.pixel_size == 1 && q.form.pixel_size == 1) {
            return p.form.is_valid() && q.form.is_valid() && do_meet(p.form.bounds(), q.form.bounds()) &&
                   masks_overlap(p.form, q.form, offset_between(p.form, q.form), test.edges);
        }
    }
    return forms_overlap(p.form, q.form, test.edges) ||
           (HANTEI_DETAIL_UNLIKELY(test.edges == Edges::open) && penetrates_at_seam(p, q));
}

// The answer of a question about a contact or its points, for two members that overlap.
template <class Test, class T, class F = Precise<T>>
HANTEI_DETAIL_NOINLINE typename Test::Answer contact_between(const Boundary<T>& p, const Boundary<T>& q,
                                                             const std::optional<Separation<F>>& own) {
    const Push<F> push = push_between(p, q, own);
    const auto with_side = [](const Boundary<T>& shape, const std::optional<Capsule<F>>& line, auto use) {
        if (line) return with_line(*line, use);
        return shape.convex() ? use(*shape.convex()) : with_convex(shape.box(), use);
    };
    return with_side(p, push.on_first, [&](const ConvexShape<F>& first) {
        return with_side(q, push.on_second, [&](const ConvexShape<F>& second) {
            const auto& [normal, width] = push.separation;
            return Test::answer_of(first, second, {vec2_cast<Real<T>>(normal), to_length<T>(-width)});
        });
    });
}

template <class T, bool Pointed, class P, class Q, class Test = ContactQuestion<T, Pointed>>
typename Test::Answer solid_answer(const ContactQuestion<T, Pointed>& test, const P& p, const Q& q) {
    const auto do_overlap = [&] { return solid_answer(OverlapQuestion{{}, test.edges}, p, q); };
    std::optional<Separation<Precise<T>>> own;
    if constexpr (!P::is_tree && !Q::is_tree) {
        const auto alone = dispatch_forms(ContactQuestion<T>{{}, Edges::closed}, p.form, q.form);
        if (!alone || (test.edges != Edges::closed && !do_overlap())) return {};
        own = {vec2_cast<Precise<T>>(alone->normal), -alone->depth};
        if (is_open_to(p, form_bounds(q.form), *own) && is_open_to(q, form_bounds(p.form), own->reversed()))
            return test.answer_of(p.form, q.form, *alone);
    } else if (!do_overlap()) {
        return {};
    }
    return with_boundaries(
        p, q, [&](const auto& of_p, const auto& of_q) { return contact_between<Test>(of_p, of_q, own); });
}

template <class T, bool Pointed, class P, class Q>
typename DistanceQuestion<T, Pointed>::Answer solid_answer(const DistanceQuestion<T, Pointed>& test,
                                                           const P& p, const Q& q) {
    if ((P::is_tree || Q::is_tree) && solid_answer(OverlapQuestion{{}, Edges::closed}, p, q)) return {0};
    return best_of_edges(test, p.form, q.form);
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
        if (!is_open && !do_overlap) touch = best_of_edges(closed, p.form, q.form);
        if (!is_open && !do_overlap && !touch) return {};
    } else if (is_open && !touch) {
        // Shapes with an inside cannot slip into a seam, unless they are sunk in already.
        const bool may_slip = is_flat(p.form) || is_flat(q.form);
        if (!may_slip && !(do_overlap && forms_overlap(p.form, q.form, Edges::open))) return {};
        touch = dispatch_forms(closed, p.form, q.form);
    }

    const Vec2<F> motion = vec2_cast<F>(test.motion);
    const bool starts_in = do_overlap && (is_open || !touch || touch.time == 0);
    const Touch<F> alone{touch.time, vec2_cast<F>(touch.normal), touch.is_at_corner};
    SolidSweep<Raw<T>> sweep(p_box, motion, q_box, {alone, is_open, is_open_hit, starts_in});
    Touch<F> found = with_boundaries(
        p, q, [&](const auto& of_p, const auto& of_q) { return sweep.first_touch(of_p, of_q); });
    if constexpr (is_whole<T>) {
        // Near a corner, rounding a whole step can take a point across a line that its path does not cross.
        const auto is_crossed = [&](const Vec2<F>& step) {
            const SweepQuestion<T> by{vec2_cast<F>(stepped(Vec2<std::int64_t>{}, step)), Edges::closed};
            return by.motion != Vec2<F>{} && best_of_edges(by, p.form, q.form);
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
        if (touch ? is_open_face(p, -touch.normal) && is_open_face(q, touch.normal)
                  : test.edges != Edges::open)
            return touch;
        // A ray that goes in between the ends of a face has met the surface there, or has pierced it before.
        // Only one along an axis can run along a box's side without meeting its corner.
        if constexpr (is_one_of<typename P::Form, Vec2> && P::is_lone) {
            const bool is_slanted = test.motion.x != 0 && test.motion.y != 0;
            if (test.edges != Edges::open && touch.time > 0 && !touch.is_at_corner && is_slanted)
                return touch;
        }
    }
    return sweep_members(test, p, q, touch);
}

}  // namespace hantei::detail
