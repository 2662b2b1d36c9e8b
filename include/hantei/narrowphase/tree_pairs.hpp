// The exact tests where a form may be a tree: its edges go to the convex routines one by one.
#pragma once

#include "overlaps.hpp"

namespace hantei::detail {

// Calls `visit(edge)`, until that returns false, for the edges of a valid tree that a test could find better
// than `limit` with another valid form. The tree is the test's first or second shape.
template <Role TreeRole, class Test, class T, class S, class Visit>
bool search_edges(const Test& test, const EdgeTree<T>& tree, const S& other, const Precise<T>& limit,
                  Visit visit) {
    using Box = Aabb<Precise<T>>;
    const auto between = [&](const Box& own, const Box& its) {
        return TreeRole == Role::first ? test.lower_bound(own, its) : test.lower_bound(its, own);
    };
    const Box others = search_box(hantei::bounds(other));
    const auto score = [&](const Box& own) {
        if constexpr (is_solid_form<S>) {
            return other.least_score([&](const Box& its) { return between(own, its); });
        } else {
            return between(own, others);
        }
    };
    return tree.search(score, limit, visit);
}

// The best answer for two forms, with a tree's edges in place of the tree, unless `best` is better.
template <class Test, class P, class Q>
typename Test::Answer best_of_edges(const Test& test, const P& p, const Q& q, typename Test::Answer best) {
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

// Whether a ring of `p` starts inside `q`. Both are valid.
template <class T>
bool has_ring_inside(const EdgeTree<T>& p, const EdgeTree<T>& q, Edges edges) {
    return q.is_filled() && p.has_ring_where(search_box(q.bounds()), [&](const Vec2<T>& corner) {
        return convex_overlaps_tree(corner, q, edges);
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
        return bounds_overlap(p, q) && (!search_edges<Role::first>(StaticTest{}, p, q, 0, misses) ||
                                        has_ring_inside<T>(p, q, edges) || has_ring_inside<T>(q, p, edges));
    }
}

}  // namespace hantei::detail
