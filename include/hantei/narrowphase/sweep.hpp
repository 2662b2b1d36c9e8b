// When a moving shape first touches another.
#pragma once

#include <cmath>
#include <optional>
#include <type_traits>

#include "open_sweep.hpp"
#include "overlaps.hpp"
#include "ray.hpp"
#include "swept_bounds.hpp"

namespace hantei {

/// A first touch. The members are of type `T` if that is a floating type, and otherwise `double`.
template <class T>
struct Impact {
    detail::Real<T> time;          ///< The fraction of the motion made by then, in [0, 1].
    Vec2<detail::Real<T>> normal;  ///< A unit vector from the first shape toward the second.

    /// Where a point that starts at `from` is by then: for a ray, the point that it hits.
    template <class Point = Vec2<T>, class Motion = Vec2<T>>
    [[nodiscard]] Vec2<detail::Real<T>> point(const Point& from, const Motion& motion) const {
        return detail::real_vector<T>(from) + detail::real_vector<T>(motion) * time;
    }
};

namespace detail {

// An impact as sweeps rank it: by time, and at equal times a face before a corner. By default it is a miss.
template <class F>
struct Touch {
    F time = 2;
    Vec2<F> normal{};
    bool is_at_corner = false;

    HANTEI_DETAIL_INLINE explicit operator bool() const { return time <= 1; }

    template <class Precise>
    HANTEI_DETAIL_RELEASE_INLINE static Touch at(const Entry<Precise>& entry, bool is_at_corner = false) {
        return {converted<F>(entry.time), vec2_cast<F>(entry.normal), is_at_corner};
    }

    template <class T>
    HANTEI_DETAIL_RELEASE_INLINE std::optional<Impact<T>> impact() const {
        return *this ? std::optional(Impact<T>{time, normal}) : std::nullopt;
    }
};

template <class Difference, class T, class F>
HANTEI_DETAIL_NOINLINE Touch<Real<T>> sweep_open(const Difference& shapes, const Aabb<T>& p_box,
                                                 const Vec2<F>& motion, const Aabb<T>& q_box) {
    if (dot(motion, motion) < least_normal<F>) return {};
    const Tolerance<F> tolerance = sweep_tolerance(p_box, motion, q_box);
    // A search that has found a hit at time 0 looks no further than this.
    const bool may_close_gap = is_on_path(p_box, vec2_cast<Real<T>>(motion) * time_margin, q_box);
    const Entry<F> entry = OpenSweep(shapes, motion, tolerance).first_hit(may_close_gap);
    if (!entry.found()) return {};
    return Touch<Real<T>>::at(entry, meets_at_corner(shapes, motion, entry, tolerance));
}

// Finite boxes, by the closed or the half-open rule.
template <class T, class F>
HANTEI_DETAIL_RELEASE_INLINE Touch<Real<T>> sweep_boxes(const Aabb<T>& p, const Vec2<F>& motion,
                                                        const Aabb<T>& q, Edges edges) {
    using Found = Touch<Real<T>>;
    const auto has_area = [](const Aabb<T>& box) { return box.x1 < box.x2 && box.y1 < box.y2; };
    if (edges == Edges::half_open && !(has_area(p) && has_area(q))) return {};
    const auto slabs = Slabs<F>::of(p, motion, q, edges);
    const F from = larger(slabs.enter(), F{0}), until = smaller(slabs.leave(), F{1});
    if (edges == Edges::closed ? until < from : until <= from) return {};

    const bool start_at_corner = (p.x2 == q.x1 || p.x1 == q.x2) && (p.y2 == q.y1 || p.y1 == q.y2);
    if (slabs.enter() < 0) return Found::at(Entry<F>{0, axis_separation(p, q).normal}, start_at_corner);
    const Found found = Found::at(Entry<F>{std::abs(from), slabs.entry(motion).normal});
    const F other_axis = smaller(slabs.x.enter, slabs.y.enter);
    return {found.time, found.normal,
            other_axis >= 0 ? static_cast<Real<T>>(other_axis) == found.time : start_at_corner};
}

template <class T, class F>
HANTEI_DETAIL_NOINLINE Touch<Real<T>> sweep_closed(const HullDifference<T>& shapes, bool do_overlap,
                                                   const Aabb<T>& p_box, const Vec2<F>& motion,
                                                   const Aabb<T>& q_box) {
    Entry<F> entry;
    if (do_overlap) {
        entry = {0, shapes.separation().normal};
    } else {
        if (dot(motion, motion) < least_normal<F>) return {};
        entry = shapes.entry(motion, shapes.radius);
        if (entry.time > 1) return {};
        if (entry.time <= 0) {
            // Either Q is behind P, or they are a rounding error apart and closing, which must not tunnel.
            const Separation<F> start = shapes.separation();
            if (dot(start.normal, motion) <= 0) return {};
            entry = {0, start.normal};
        }
    }
    return Touch<Real<T>>::at(entry,
                              meets_at_corner(shapes, motion, entry, sweep_tolerance(p_box, motion, q_box)));
}

// The motion is in range.
template <class T>
struct SweepQuestion {
    using Answer = Touch<Real<T>>;
    using F = Precise<T>;
    static constexpr bool is_symmetric = false;

    Vec2<Real<T>> motion;
    Edges edges;

    HANTEI_DETAIL_INLINE static Answer nothing() { return {}; }
    HANTEI_DETAIL_RELEASE_INLINE static bool is_better(const Answer& found, const Answer& best) {
        return found.time < best.time ||
               (found.time == best.time && best.is_at_corner && !found.is_at_corner);
    }
    HANTEI_DETAIL_RELEASE_INLINE static bool is_final(const Answer& found) {
        return found.time == 0 && !found.is_at_corner;
    }

    template <class S>
    Aabb<T> reach_of(const S& other, Role role) const {
        return detail::swept_bounds(other, role == Role::first ? motion : -motion);
    }

    // The margin covers what an open sweep counts as touching.
    HANTEI_DETAIL_RELEASE_INLINE F lower_bound(const Aabb<F>& p, const Aabb<F>& q) const {
        const Vec2<F> step = vec2_cast<F>(motion);
        const F place = smaller(furthest_in(p), furthest_in(q));
        const F margin = times<F>(place, search_margin<T>) + times<F>(taxicab_length(step), 2 * time_margin);
        const auto slabs = Slabs<F>::of(grown(p, margin), step, q, Edges::closed);
        const F enter = larger<F>(slabs.enter(), 0);
        return enter <= slabs.leave() ? enter : never<F>;
    }
    static F limit(const Answer& best) { return smaller<F>(best.time, 1) + time_margin; }

    // The same, as the second shape sees it.
    SweepQuestion mirrored() const { return {-motion, edges}; }
    static Answer reversed(const Answer& found) { return {found.time, -found.normal, found.is_at_corner}; }

    template <class P, class Q>
    HANTEI_DETAIL_RELEASE_INLINE Answer operator()(kind::Boxes /*kind*/, const P& p, const Q& q) const {
        if (!is_valid_convex(p) || !is_valid_convex(q)) return {};
        const auto p_box = finite_box(p), q_box = finite_box(q);
        if (edges != Edges::open) return sweep_boxes(p_box, vec2_cast<F>(motion), q_box, edges);
        if (!is_on_path(p_box, motion, q_box)) return {};
        return sweep_open(BoxDifference<Raw<T>>{p_box, q_box}, form_bounds(p), vec2_cast<F>(motion),
                          form_bounds(q));
    }

    template <class P, class Q>
    HANTEI_DETAIL_RELEASE_INLINE Answer operator()(kind::Hulls /*kind*/, const P& p, const Q& q) const {
        Entry<F> entry;
        Verdict verdict = Verdict::unsure;
        if constexpr (is_disc<P> && is_disc<Q>) {
            verdict = disc_at_disc(p, vec2_cast<F>(motion), q, entry);
        } else if constexpr (is_one_of<P, Vec2> && is_small_polygon<Q> && !is_round<Q>) {
            if (is_plain(p)) verdict = ray_at_polygon(p, motion, q, entry);
        }
        if (verdict == Verdict::miss) return {};
        return verdict == Verdict::hit && edges != Edges::open ? Answer::at(entry) : in_general(p, q);
    }

private:
    template <class P, class Q>
    HANTEI_DETAIL_NOINLINE Answer in_general(const P& p, const Q& q) const {
        const auto p_box = form_bounds(p), q_box = form_bounds(q);
        if (!is_valid_convex(p_box) || !is_valid_convex(q_box) || !is_on_path(p_box, motion, q_box))
            return {};
        const auto& p_hull = hull_corners(p);
        const auto& q_hull = hull_corners(q);
        const HullDifference<Raw<T>> shapes{p_hull.view(), q_hull.view(), joint_radius<F>(p, q)};
        if (edges == Edges::open) return sweep_open(shapes, p_box, vec2_cast<F>(motion), q_box);
        const bool do_overlap =
            bounds_overlap(p_box, q_box) && dispatch_forms(OverlapQuestion{{}, Edges::closed}, p, q);
        return sweep_closed(shapes, do_overlap, p_box, vec2_cast<F>(motion), q_box);
    }
};

// `sweep`, with a motion that can be negative and fractional whatever the coordinate type.
template <class P, class Q, class T = ShapeCoordinate<P>>
HANTEI_DETAIL_INLINE Touch<Real<T>> first_touch(const P& p, const Vec2<Real<Exactly<T>>>& motion, const Q& q,
                                                Edges edges) {
    if (HANTEI_DETAIL_UNLIKELY(!in_range(motion))) return {};
    return detail::dispatch(SweepQuestion<T>{motion, rule_for<P, Q>(edges)}, p, q);
}

}  // namespace detail

/// A `std::optional<Impact<T>>`: the first touch as `p` moves by `motion` and `q` stands still. A ray is a
/// moving `Vec2`. The motion is any vector, and may have another coordinate type than the shapes, so that
/// unsigned ones can move any way. Shapes that overlap at the start give time 0 and a normal along which they
/// part, also with no motion. An invalid shape, or a motion that is NaN, infinite or beyond 1e60, gives none.
/// Of parts that are met at the same time, one that is met on a face comes before one that is met corner to
/// corner.
///
/// With `Edges::open` only a motion that goes into `q`, or across a `q` that has no area, hits it. Grazing
/// it, or arriving just at time 1, is no hit, and from an overlap only going deeper is. Shapes that rounding
/// has left a little apart or a little inside each other count as touching, so what has landed can slide and
/// leave.
///
/// With `Edges::half_open` two `Aabb`s must come to share an area, with no allowance for rounding.
template <class P, class Q, class Motion = Vec2<detail::CoordinateIn<P>>, detail::RequireXy<Motion> = 0>
[[nodiscard]] HANTEI_DETAIL_INLINE auto sweep(const P& p, const Motion& motion, const Q& q,
                                              Edges edges = Edges::closed) {
    if constexpr (detail::require_shape_arguments<P, Q>()) {
        using T = detail::CoordinateIn<P>;
        if constexpr (detail::require_number<T>()) {
            return detail::first_touch(detail::as_shape(p), detail::real_vector<T>(motion),
                                       detail::as_shape(q), edges)
                .template impact<T>();
        } else {
            return std::optional<Impact<T>>();
        }
    }
}

}  // namespace hantei
