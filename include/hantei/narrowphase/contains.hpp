// Whether one shape lies within another.
//
// A convex shape holds a grown hull exactly if it holds the disc at each of that hull's corners. Such a disc
// of radius r lies within a hull grown by R if its centre is within R - r of the hull, or, where r is the
// larger, if it is at least r - R inside each of the hull's sides. This is exact and accurate as
// hull_overlap.hpp is.
#pragma once

#include <cstddef>
#include <type_traits>

#include "solids.hpp"

namespace hantei {
namespace detail {

template <class N, class T>
bool hull_holds_disc(const Hull<T>& hull, const N& hull_radius, const Vec2<T>& center, const N& radius) {
    const HullCorners<T, 1> point = hull_corners(center);
    if (radius <= hull_radius) return hulls_overlap(hull, point.view(), hull_radius - radius, false);
    const N least_square = squared(radius - hull_radius);
    bool is_inside = hull.sides >= 3;
    for_each_side<N>(hull, point.view(), [&](const Side<N>& side) {
        const N height = cross(side.along, side.from);
        is_inside &= !side.faces_origin() &&
                     product_at_most(least_square, dot(side.along, side.along), height, height);
    });
    return is_inside;
}

// For two valid convex forms.
template <class P, class Q>
bool convex_contains(const P& outer, const Q& inner) {
    const auto out = form_bounds(outer), in = form_bounds(inner);
    if constexpr (is_boxlike<P> && is_boxlike<Q>) {
        return !less(in.x1, out.x1) && !less(in.y1, out.y1) && !less(out.x2, in.x2) && !less(out.y2, in.y2);
    } else if constexpr (require_number<ShapeCoordinate<P>>()) {
        const auto& hull = hull_corners(outer);
        const auto& held = hull_corners(inner);
        return with_exact_type(outer, inner, box_around(out, in), [&](auto zero) {
            using N = decltype(zero);
            for (std::size_t k = 0; k < larger<std::size_t>(held.sides, 1); ++k) {
                if (!hull_holds_disc(hull.view(), static_cast<N>(radius_of(outer)), held.corners[k],
                                     static_cast<N>(radius_of(inner))))
                    return false;
            }
            return true;
        });
    } else {
        return false;
    }
}

// Calls `use(boundary)` with the whole of a solid, whose round parts have become polygons.
template <class S, class Use, class T = Raw<ShapeCoordinate<S>>>
bool with_straight_boundary(const S& solid, Use use) {
    if constexpr (is_solid_form<S>) {
        return use(Boundary<T>({nullptr, &solid}));
    } else {
        const UnionOf<S> parts{solid};
        const Union<T> whole = parts.erased();
        const auto for_each_part = [&](const Aabb<Precise<T>>& region, VisitPart<T> visit) {
            const auto straighten = [&](const Part<T>& part) { return with_straight_sides(part, visit); };
            return whole.for_each_part(region, VisitPart<T>(&straighten));
        };
        const Union<T> straight{decltype(whole.for_each_part)(&for_each_part), whole.cover_at, whole.cell};
        return use(Boundary<T>({}, &straight));
    }
}

// This much is exact for integers.
template <class T, class S>
bool crosses_plain_edge(const EdgeTree<T>& tree, const S& shape) {
    return !tree.for_each_edge(search_box(form_bounds(shape)), [&](const auto& edge) {
        return !dispatch_forms(OverlapQuestion{{}, Edges::open}, edge.segment(), shape) ||
               !Boundary<T>::is_plain(tree, edge.index);
    });
}

// `outer` is a valid form or a shape with parts, and `inner` a valid form.
template <class P, class Q>
bool holds_form(const P& outer, const Q& inner) {
    using T = ShapeCoordinate<P>;
    using F = Precise<T>;
    constexpr bool is_tree = is_solid_form<P>, has_parts = !is_form<P>;
    if constexpr (has_parts) {
        const auto reach = [&] { return from_raw<T>(form_bounds(inner)); };
        if (!detail::for_each_form(outer, reach, [&](const auto& part) { return !holds_form(part, inner); }))
            return true;
    }
    if constexpr (has_parts && !(is_union<P> && is_number<T>)) {
        return false;
    } else if constexpr (is_solid_form<Q>) {
        const Aabb<F> region = search_box(inner.bounds());
        if (!inner.for_each_edge(region, [&](const auto& edge) { return holds_form(outer, edge.segment()); }))
            return false;
        // The edges may all be inside, and yet lie round a hole.
        if constexpr (is_tree || has_parts) {
            return with_straight_boundary(outer, [&](const auto& solid) {
                return solid.for_each_edge(region, [&](const Edge<F>& edge) {
                    const Vec2<F> in_front = edge.normal * crack_width<Raw<T>>(box_of(edge.line));
                    return !inner.encloses((edge.line.a + edge.line.b) / 2 + in_front);
                });
            });
        }
        return true;
    } else if constexpr (is_tree || has_parts) {
        if constexpr (is_tree) {
            if (!forms_overlap(inner, outer, Edges::closed) || crosses_plain_edge(outer, inner)) return false;
        }
        const auto is_held = [&](const Part<Raw<T>>& part) {
            const ConvexShape<F>& shape = *part.convex;
            if (shape.is_flat() && shape.hull.sides == 0) return is_tree;
            return with_straight_boundary(outer,
                                          [&](const auto& solid) { return solid_contains(solid, shape); });
        };
        return visit_as_part(inner, VisitPart<Raw<T>>(&is_held));
    } else {
        return convex_contains(outer, inner);
    }
}

template <class P, class Q>
bool shape_contains(const P& outer, const Q& inner) {
    if (!hantei::is_valid(outer) || !hantei::is_valid(inner)) return false;
    const auto reach = [&] { return hantei::bounds(inner); };
    return detail::for_each_form(inner, reach, [&](const auto& form) {
        if constexpr (has_form<P>) {
            return detail::holds_form(convex_form(outer), form);
        } else {
            return detail::holds_form(outer, form);
        }
    });
}

}  // namespace detail

/// Whether every point of `inner` is a point of `outer`, so they may touch; false if either is invalid. A
/// shape may lie across the seams between the parts of `outer`. Exact for integer coordinates where one
/// convex part holds it.
template <class P, class Q>
[[nodiscard]] bool contains([[maybe_unused]] const P& outer, [[maybe_unused]] const Q& inner) {
    if constexpr (detail::require_shape_arguments<P, Q>()) {
        return detail::shape_contains(detail::as_shape(outer), detail::as_shape(inner));
    } else {
        return false;
    }
}

}  // namespace hantei
