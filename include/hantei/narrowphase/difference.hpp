// The Minkowski difference of two valid convex forms, as the sweeps ask about it. Both types have:
//
//   radius
//   separation()               the signed distance between the shapes
//   for_each_face(visit)       calls visit(separation) with the gap along each side's normal
//   gap(normal)                the gap along any unit vector; these two leave out the radius
//   entry(motion, radius)      where the line of travel enters it, if it is grown by that radius instead
#pragma once

#include <cmath>
#include <type_traits>

#include "entry.hpp"
#include "separation.hpp"

namespace hantei::detail {

// It refers to the hulls' corners.
template <class T, class F = Precise<T>>
struct HullDifference {
    Hull<T> p, q;
    F radius;

    Separation<F> separation() const { return hull_separation(p, q).less(radius); }
    F gap(const Vec2<F>& normal) const { return gap_along(p, q, normal); }
    Entry<F> entry(const Vec2<F>& motion, F grown_by) const {
        return line_enters_hulls(p, motion, q, grown_by);
    }

    template <class Visit>
    HANTEI_DETAIL_INLINE void for_each_face(Visit visit) const {
        for_each_side<F>(p, q, [&](const Side<F>& side) { visit(separation_at(side)); });
    }
};

// Of two finite boxes. Where they are apart, its separation is only that along an axis.
template <class T, class F = Precise<T>>
struct BoxDifference {
    static constexpr F radius = 0;
    Aabb<T> p, q;

    Separation<F> separation() const { return axis_separation(p, q); }

    F gap(const Vec2<F>& normal) const {
        return times(normal.x, normal.x < 0 ? difference<F>(q.x2, p.x1) : difference<F>(q.x1, p.x2)) +
               times(normal.y, normal.y < 0 ? difference<F>(q.y2, p.y1) : difference<F>(q.y1, p.y2));
    }

    Entry<F> entry(const Vec2<F>& motion, F /*grown_by*/) const {
        const auto slabs = Slabs<F>::of(p, motion, q, Edges::closed);
        return slabs.leave() < slabs.enter() ? Entry<F>{} : slabs.entry(motion);
    }

    template <class Visit>
    HANTEI_DETAIL_INLINE void for_each_face(Visit visit) const {
        visit(Separation<F>{{1, 0}, difference<F>(q.x1, p.x2)});
        visit(Separation<F>{{-1, 0}, difference<F>(p.x1, q.x2)});
        visit(Separation<F>{{0, 1}, difference<F>(q.y1, p.y2)});
        visit(Separation<F>{{0, -1}, difference<F>(p.y1, q.y2)});
    }
};

// Whether two shapes meet corner to corner at `time`, where a second face could as well have given the
// normal. Between tiles that face may be the true one, and this one buried.
template <class Difference, class F>
bool meets_at_corner(const Difference& shapes, const Vec2<F>& motion, const Entry<F>& at,
                     const Tolerance<F>& tolerance) {
    bool is_corner = false;
    if (shapes.radius > 0) return false;
    shapes.for_each_face([&](const Separation<F>& face) {
        const F closing = dot(face.normal, motion);
        is_corner |= std::abs(face.width - times(closing, at.time)) <= tolerance.along(face.normal) &&
                     std::abs(cross(face.normal, at.normal)) > distinct_face_sine &&
                     (closing >= 0 || at.time == 0);
    });
    return is_corner;
}

}  // namespace hantei::detail
