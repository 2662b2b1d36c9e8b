// Each test's answer where a shape is an outline, a chain or a mask. The dispatch finds these by their
// arguments.
#pragma once

#include <optional>
#include <type_traits>

#include "contains.hpp"
#include "mask_overlap.hpp"
#include "points.hpp"
#include "solid_sweep.hpp"

namespace hantei::detail {

// In all that follows both forms are valid, and the second is a solid.

template <class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE bool solid_answer(const OverlapQuestion& test, const P& p, const Q& q) {
    if constexpr (is_one_of<P, MaskForm> && is_one_of<Q, MaskForm>) {
        if (p.is_on_grid && q.is_on_grid)
            return do_meet(p.bounds(), q.bounds()) && masks_overlap(p, q, test.edges);
    }
    return overlaps_tree(p, q, test.edges);
}

template <class T, class R>
Contact<T> to_contact(const Push<R>& push) {
    return {vec2_cast<Real<T>>(push.separation.normal), to_length<T>(-push.separation.width)};
}

// A solid always has an exposed edge, unless rounding has shrunk it to nothing.
template <class P, class Q, class R = ShapeCoordinate<Q>>
Push<R> push_between(const P& p, const Q& q) {
    const Segment<R> any{q.corner(0), q.corner(0)};
    return push_out_of(p, q, surface_of<R>(q)).value_or(Push<R>{{{1, 0}, 0}, any, any});
}

template <class T, class P, class Q>
std::optional<Contact<T>> solid_answer(const ContactQuestion<T>& test, const P& p, const Q& q) {
    if (!solid_answer(OverlapQuestion{{}, test.edges}, p, q)) return std::nullopt;
    return to_contact<T>(push_between(p, q));
}

template <class T, class P, class Q>
ContactPoints<T> solid_answer(const PointsQuestion<T>& test, const P& p, const Q& q) {
    if (!solid_answer(OverlapQuestion{{}, test.edges}, p, q)) return {};
    const auto push = push_between(p, q);
    if constexpr (is_solid_form<P>) {
        return test.points_of(push.own_edge, push.edge, to_contact<T>(push));
    } else {
        return test.points_of(p, push.edge, to_contact<T>(push));
    }
}

template <class T, class P, class Q>
Touch<Real<T>> solid_answer(const SweepQuestion<T>& test, const P& p, const Q& q) {
    return sweep_tree(test, p, q, surface_of<Raw<T>>(q));
}

// The best answer of any edge, for shapes that are apart.
template <class Test, class P, class Q>
typename Test::Answer nearest_edge(const Test& test, const P& p, const Q& q, typename Test::Answer best) {
    auto limit = test.limit(best);
    const auto keep = [&](const typename Test::Answer& found) {
        if (test.is_better(found, best)) best = found;
        limit = test.limit(best);
        return true;
    };
    if constexpr (is_solid_form<P>) {
        search_edges(test, p, q, limit,
                     [&](const auto& own) { return keep(nearest_edge(test, own.segment(), q, best)); });
    } else {
        search_edges(test, q, p, limit,
                     [&](const auto& edge) { return keep(dispatch_forms(test, p, edge.segment())); });
    }
    return best;
}

template <class T, class P, class Q>
Real<T> solid_answer(const DistanceQuestion<T>& test, const P& p, const Q& q) {
    return solid_answer(OverlapQuestion{{}, Edges::closed}, p, q) ? 0
                                                                  : nearest_edge(test, p, q, test.nothing());
}

template <class T, class P, class Q>
auto solid_answer(const ClosestQuestion<T>& test, const P& p, const Q& q) {
    return nearest_edge(test, p, q, test.nothing());
}

template <class Test, class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE typename Test::Answer answer_with_solid(const Test& test, const P& p,
                                                                     const Q& q) {
    if (!is_valid_convex(p) || !is_valid_convex(q)) return test.nothing();
    if constexpr (is_solid_form<Q>) {
        return solid_answer(test, p, q);
    } else if constexpr (Test::is_symmetric) {
        return test.reversed(solid_answer(test, q, p));
    } else {
        return test.reversed(solid_answer(test.mirrored(), q, p));
    }
}

// `inner` is valid.
template <class P, class Q>
bool answer_with_solid(const ContainsQuestion& test, const P& outer, const Q& inner) {
    using F = Precise<ShapeCoordinate<P>>;
    if (!bounds_overlap(outer, inner)) return false;
    bool holds = is_solid_form<Q>;
    if constexpr (is_solid_form<Q>) {
        const Aabb<F> region = search_box(inner.bounds());
        inner.for_each_edge(
            region, [&](const auto& edge) { return holds = dispatch_forms(test, outer, edge.segment()); });
        if constexpr (is_solid_form<P>) {
            // The edges may all be inside, and yet lie round a hole.
            if (!holds || !inner.is_filled()) return holds;
            outer.for_each_edge(region, [&](const auto& edge) {
                return with_piece(edge.segment(), [&](const auto& piece) {
                    const Vec2<F> aside =
                        turned_left(to_polar(difference<F>(edge.b, edge.a)).direction) * piece.nudge();
                    for (const Vec2<F>& point : {piece.middle() + aside, piece.middle() - aside})
                        holds = holds && (outer.encloses(point) || !inner.encloses(point));
                    return holds;
                });
            });
        }
    } else if (outer.is_filled()) {
        holds = tree_contains_convex(outer, inner);
    } else {
        outer.for_each_edge(search_box(hantei::bounds(inner)), [&](const auto& edge) {
            holds = dispatch_forms(test, edge.segment(), inner);
            return !holds;
        });
    }
    return holds;
}

}  // namespace hantei::detail
