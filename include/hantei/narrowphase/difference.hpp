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

// How far rounding may have put a moving shape from where it was meant to be.
//
// Adding a step to a position errs by half an epsilon of the coordinate, on each axis by itself. A step that
// was a motion times the time of an impact errs by an epsilon of that motion, for which this one and the size
// of the smaller shape have to stand in. The factors allow for several such steps.
template <class T, class F = Precise<T>>
class Rounding {
public:
    // Doubles and integers get more than their own epsilon, since the sweep itself is worked out in doubles.
    static constexpr F relative = larger<F>(epsilon<Real<T>>, 0x1p-44);

    // A motion that was projected onto a face still makes an angle with it, of up to this sine.
    static constexpr F least_angle = 2048 * relative;

    Rounding(const Aabb<T>& moving, const Vec2<F>& motion, const Aabb<T>& other) {
        const F least_size = smaller(size_of(moving), size_of(other));
        const F common =
            times(taxicab_length(motion) + (least_size < F{coordinate_limit<float>} ? least_size : 0),
                  32 * relative);
        if constexpr (std::is_floating_point_v<T>) {
            const auto furthest = [](T low, T high) -> F {
                return larger(in_range(low) ? std::abs(low) : 0, in_range(high) ? std::abs(high) : 0);
            };
            reach_ =
                Vec2<F>{furthest(moving.x1, moving.x2), furthest(moving.y1, moving.y2)} * (4 * F{epsilon<T>});
        }
        reach_ += Vec2<F>{common, common};
    }

    F along(const Vec2<F>& normal) const {
        return dot(Vec2<F>{std::abs(normal.x), std::abs(normal.y)}, reach_);
    }
    F most() const { return reach_.x + reach_.y; }

private:
    Vec2<F> reach_{};
};

// Whether two shapes meet corner to corner at `time`, where a second face could as well have given the
// normal. Between tiles that face may be the true one, and this one buried.
template <class Difference, class T, class F>
bool meets_at_corner(const Difference& shapes, const Vec2<F>& motion, const Entry<F>& at,
                     const Rounding<T>& rounding) {
    constexpr F least_corner = 0x1p-10;
    bool is_corner = false;
    if (shapes.radius > 0) return false;
    shapes.for_each_face([&](const Separation<F>& face) {
        const F closing = dot(face.normal, motion);
        is_corner |= std::abs(face.width - times(closing, at.time)) <= rounding.along(face.normal) &&
                     std::abs(cross(face.normal, at.normal)) > least_corner && (closing >= 0 || at.time == 0);
    });
    return is_corner;
}

}  // namespace hantei::detail
