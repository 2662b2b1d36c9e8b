// Whether one shape lies within another.
//
// A convex shape holds a grown hull exactly if it holds the disc at each of that hull's corners. Such a disc
// of radius r lies within a hull grown by R if its centre is within R - r of the hull, or, where r is the
// larger, if it is at least r - R inside each of the hull's sides. This is exact and accurate as
// minkowski.hpp is.
//
// A shape that no one part of a solid holds is within it unless the solid's boundary passes through it. That
// boundary is made of lines and half circles. Each is cut where others cross it, so that a stretch between
// two cuts is wholly inside or outside of every part, and its middle decides.
#pragma once

#include <cmath>
#include <cstddef>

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
    if constexpr (are_boxlike<P, Q>) {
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

// A line or a half circle that bends to the left. Its points are numbered from `-half` to `half`: on a line
// by their distance from the middle, and on a circle by the diameter times the tangent of half the angle.
// Where any two cross is then the root of one quadratic.
template <class F>
struct Arc {
    Vec2<F> middle, direction;
    F bend;  // One over the diameter.
    F half;

    Vec2<F> at(F place) const {
        const F tangent = times(bend, place);
        return middle + (direction + turned_left(direction) * tangent) * (place / (1 + squared(tangent)));
    }

    // The first place after `from` and before `to` at which another crosses it, or else `to`.
    F next_crossing(const Arc& other, F from, F to) const {
        const Vec2<F> way = middle - other.middle,
                      slope = way * (2 * other.bend) - turned_left(other.direction);
        const F c = times(other.bend, dot(way, way)) - cross(other.direction, way), b = dot(slope, direction);
        const F a = times(bend, times(c, bend) + cross(direction, slope)) + other.bend;
        const F discriminant = squared(b) - 4 * times(a, c);
        if (discriminant < 0) return to;
        const F sum = -(b + std::copysign(std::sqrt(discriminant), b)) / 2;
        for (const F root : {sum != 0 ? c / sum : to, a != 0 ? sum / a : to}) {
            if (from < root && root < to &&
                std::abs(dot(at(root) - other.middle, other.direction)) <= other.half)
                to = root;
        }
        return to;
    }
};

// Visits the arcs round a line that is grown by a margin, first the one on its right. One with no radius gets
// square ends.
template <class F, class Visit>
bool for_each_arc(const Capsule<F>& line, F margin, bool is_two_sided, Visit visit) {
    const Vec2<F> ahead = unit_along(line.b - line.a), middle = (line.a + line.b) / 2;
    const F radius = line.radius + margin, half = dot(ahead, line.b - middle) + margin;
    const F bend = line.radius > 0 ? 1 / (2 * radius) : 0;
    const auto visit_half = [&](const Vec2<F>& way, const Vec2<F>& end) {
        return visit(Arc<F>{middle - turned_left(way) * radius, way, 0, half}) &&
               (!is_two_sided || visit(Arc<F>{end + way * radius, turned_left(way), bend, 2 * radius}));
    };
    return visit_half(ahead, line.b) && (!is_two_sided || visit_half(-ahead, line.a));
}

// Whether a whole solid covers a convex shape, or has no hole within a tree.
//
// Its round parts count as a crack's width larger, since they cannot bury a side otherwise. So do all its
// parts for a point, a segment or a tree, whose edges may lie along its own.
template <class T>
class Coverage {
public:
    using F = Precise<T>;

    Coverage(const Boundary<T>& solid, const Boundary<T>& shape)
        : solid_(solid),
          shape_(shape),
          box_(shape.box()),
          width_(crack_width<T>(box_)),
          error_(2 * crack_width<F>(box_)),
          margin_(shape.convex() && !shape.convex()->is_flat() ? 0 : width_) {}

    HANTEI_DETAIL_NOINLINE bool is_whole() const {
        const ConvexShape<F>* const convex = shape_.convex();
        if (convex && !is_in_solid(convex->middle())) return false;
        if (convex && convex->is_flat()) {
            const Capsule<F> line{convex->corner(0), convex->corner(convex->hull.turn), 0};
            return for_each_arc(line, F{0}, false, [&](const Arc<F>& arc) { return is_covered(arc, true); });
        }
        return solid_.for_each_edge(box_, [&](const Edge<F>& edge) {
            return for_each_arc(cut_off<T>(edge.line, box_).value_or(edge.line),
                                margin_of(edge.line) + error_, edge.is_two_sided,
                                [&](const Arc<F>& arc) { return is_covered(arc, false); });
        });
    }

private:
    F margin_of(const Capsule<F>& side) const { return side.radius > 0 ? width_ : margin_; }

    template <class Margin>
    bool is_in(const Boundary<T>& solid, const Vec2<F>& point, Margin margin) const {
        return solid.encloses(point) ||
               !solid.for_each_side(grown(point_box(point), width_), [&](const auto& side) {
                   return to_polar(way_to_line(point, side.line)).length >=
                          side.line.radius + margin(side.line);
               });
    }

    // A point on a side counts, however it is rounded. The arcs that stand for free space lie twice as far
    // out.
    bool is_in_solid(const Vec2<F>& point) const {
        return is_in(solid_, point, [&](const Capsule<F>& side) { return margin_of(side) + error_ / 2; });
    }

    // Whether all of an arc that is in the shape is in the solid too. The shape's own arc is all in it.
    bool is_covered(const Arc<F>& arc, bool is_own) const {
        const Aabb<F> around =
            box_around(box_around(arc.at(-arc.half), arc.at(arc.half)), point_box(arc.middle));
        const Aabb<F> region =
            grown(shared_box(grown(around, arc.bend > 0 ? arc.half / 2 : 0), box_), width_);
        for (F from = -arc.half, to = 0; from < arc.half; from = to) {
            to = arc.half;
            for (const Boundary<T>* each : {&solid_, &shape_}) {
                each->for_each_side(region, [&](const auto& side) {
                    const auto line = cut_off<T>(side.line, region);
                    return !line || for_each_arc(*line, each == &solid_ ? margin_of(*line) : 0, true,
                                                 [&](const Arc<F>& other) {
                                                     to = arc.next_crossing(other, from, to);
                                                     return true;
                                                 });
                });
            }
            const Vec2<F> point = arc.at((from + to) / 2);
            const auto no_margin = [](const Capsule<F>& /*side*/) { return F{0}; };
            if ((is_own || is_in(shape_, point, no_margin)) && !is_in_solid(point)) return false;
        }
        return true;
    }

    const Boundary<T>& solid_;
    const Boundary<T>& shape_;
    Aabb<F> box_;
    F width_, error_, margin_;
};

// `solid` is a tree or a shape with parts.
template <class S, class Form, class T = ShapeCoordinate<Form>>
bool solid_covers(const S& solid, const Form& form) {
    const auto covers = [&](const Part<T>& part) {
        if constexpr (is_solid_form<S>) {
            return Coverage<T>(Boundary<T>({nullptr, &solid}), Boundary<T>(part)).is_whole();
        } else {
            const UnionOf<S> parts(solid);
            return Coverage<T>(Boundary<T>({}, &parts), Boundary<T>(part)).is_whole();
        }
    };
    return visit_as_part(form, VisitPart<T>(&covers));
}

// `outer` is a valid form or a shape with parts, and `inner` a valid form.
template <bool IsForm = true, class P, class Q>
bool holds_form(const P& outer, const Q& inner) {
    using T = ShapeCoordinate<P>;
    constexpr bool is_tree = is_solid_form<P>, has_parts = !IsForm;
    if constexpr (has_parts) {
        int near_parts = 0;
        const auto region = [&] { return from_raw<T>(form_bounds(inner)); };
        const bool is_in_no_part = detail::for_each_form(outer, region, [&](const auto& part) {
            near_parts += bounds_overlap(part, inner) ? 1 : 0;
            return !holds_form(part, inner);
        });
        if (!is_in_no_part || near_parts < 2) return !is_in_no_part;
    }
    if constexpr (has_parts && !(is_union<P> && is_number<T>)) {
        return false;
    } else if constexpr (is_solid_form<Q>) {
        const auto is_held = [&](const auto& edge) { return holds_form<IsForm>(outer, edge.segment()); };
        if (!inner.for_each_edge(search_box(inner.bounds()), is_held)) return false;
        // The edges may all be inside, and yet lie round a hole.
        if constexpr (is_tree || has_parts) return !inner.is_filled() || solid_covers(outer, inner);
        return true;
    } else if constexpr (is_tree || has_parts) {
        if constexpr (is_tree) {
            // This much is exact for integers.
            const auto may_hold = [&](const auto& edge) {
                return !forms_overlap(edge.segment(), inner, Edges::open) ||
                       !Boundary<T>::is_plain(outer, edge.index);
            };
            if (!forms_overlap(inner, outer, Edges::closed) ||
                !outer.for_each_edge(search_box(form_bounds(inner)), may_hold))
                return false;
        }
        return size_of(form_bounds(inner)) == 0 ? is_tree : solid_covers(outer, inner);
    } else {
        return convex_contains(outer, inner);
    }
}

}  // namespace detail

/// Whether every point of `inner` is a point of `outer`, so they may touch; false if either is invalid. A
/// shape may lie across the seams between the parts of `outer`. Exact for integer coordinates where one
/// convex part holds it.
template <class P, class Q>
[[nodiscard]] bool contains([[maybe_unused]] const P& outer, [[maybe_unused]] const Q& inner) {
    if constexpr (detail::require_shape_arguments<P, Q>()) {
        const auto& whole = detail::as_shape(outer);
        const auto is_held = [&](const auto& form) {
            if constexpr (detail::has_form<detail::ShapeOf<P>>) {
                return detail::holds_form(detail::convex_form(whole), form);
            } else {
                return detail::holds_form<false>(whole, form);
            }
        };
        const auto region = [&] { return hantei::bounds(inner); };
        return hantei::is_valid(whole) && hantei::is_valid(inner) &&
               detail::for_each_form(detail::as_shape(inner), region, is_held);
    } else {
        return false;
    }
}

}  // namespace hantei
