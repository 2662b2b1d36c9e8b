// When a moving shape first touches another.
#pragma once

#include <cmath>
#include <optional>

#include "difference.hpp"
#include "overlaps.hpp"
#include "shortcuts.hpp"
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

// A sweep under Edges::open: only a motion that goes into the other shape hits it.
//
// Shapes that are within rounding of each other count as touching. There are three ways to start:
//
// - Apart. It is a hit if all that the shape covers on its way penetrates the other by more than rounding.
//   For polygons that is the separating axis test, with one more axis across the motion. So crossing a shape
//   that has no area is a hit too, while grazing and just arriving are not.
// - Touching. The same, but a short motion is lengthened first. Otherwise steps that are each smaller than
//   the rounding would creep through a floor. A hit is at time 0.
// - Overlapping. It is a hit at time 0 if the least push that parts them grows, which takes every face that
//   gives that push to close in.

// `Difference` is one of those in difference.hpp. `Tolerances` is a Tolerance, or has the same members.
template <class Difference, class F, class Tolerances>
class OpenSweep {
public:
    OpenSweep(const Difference& shapes, const Vec2<F>& motion, const Tolerances& tolerance)
        : shapes_(shapes), motion_(motion), heading_(to_polar(motion)), tolerance_(tolerance) {
        HANTEI_DETAIL_ASSERT(motion != Vec2<F>{});
    }

    // For shapes that touch or overlap, by this separation: whether the motion goes into the other one.
    bool is_blocked(const Separation<F>& start) const {
        const F allowed = tolerance_.along(start.normal);
        HANTEI_DETAIL_ASSERT(start.width <= allowed);
        if (start.width < -allowed) return goes_deeper(start);
        const F length = 2 * tolerance_.most() / tolerance_.parallel_sine;
        const Vec2<F> path = heading_.length < length ? heading_.direction * length : motion_;
        return dot(start.normal, motion_) > 0 && penetrates(path, allowed);
    }

    // Shapes that touch with a gap between them hit at time 0 only if `may_close_gap`, and else once it is
    // closed.
    Entry<F> first_hit(bool may_close_gap) const {
        const Separation<F> start = shapes_.separation();
        const bool touches = start.width <= tolerance_.along(start.normal);
        if (touches ? !is_blocked(start) : dot(start.normal, motion_) <= 0) return {};
        if (touches && (start.width <= 0 || may_close_gap)) return {0, start.normal};
        const Entry<F> entry = shapes_.entry(motion_, shapes_.radius);
        const bool is_hit =
            entry.time <= 1 && (touches || penetrates(motion_, tolerance_.along(entry.normal)));
        return is_hit ? Entry<F>{positive_part(entry.time), entry.normal} : Entry<F>{};
    }

private:
    bool closes_in(const Vec2<F>& normal) const {
        return dot(normal, heading_.direction) > tolerance_.parallel_sine;
    }

    bool goes_deeper(const Separation<F>& start) const {
        const F core = start.width + shapes_.radius;
        bool is_deeper = closes_in(start.normal), has_faces = false;
        shapes_.for_each_face([&](const Separation<F>& face) {
            has_faces = true;
            if (face.width >= core - tolerance_.along(face.normal)) is_deeper &= closes_in(face.normal);
        });
        // Two discs with one centre are as deep as they can be.
        return is_deeper && (has_faces || core > tolerance_.most());
    }

    // The path leads toward the other shape. `allowed` is the tolerance where it gets there.
    bool penetrates(const Vec2<F>& path, F allowed) const {
        if (shapes_.radius > allowed) return shapes_.entry(path, shapes_.radius - allowed).time <= 1;
        bool is_parted = false;
        const auto try_axis = [&](const Separation<F>& axis) {
            const F least_gap = axis.width - positive_part(dot(axis.normal, path)) - shapes_.radius;
            is_parted |= least_gap >= -tolerance_.along(axis.normal);
        };
        shapes_.for_each_face(try_axis);
        for (const Vec2<F>& across : {turned_left(heading_.direction), -turned_left(heading_.direction)})
            try_axis({across, shapes_.gap(across)});
        return !is_parted;
    }

    const Difference& shapes_;
    Vec2<F> motion_;
    Polar<F> heading_;
    const Tolerances& tolerance_;
};

// An open sweep of a point at a line, or of two segments that are parallel.
//
// Neither has an inside, so once they touch nothing tells from which side the point came. It therefore never
// gets to touch: it stops a skin short, and a motion that would end on the line is a hit too. For the
// same reason a path that cuts off an end of the line is a hit, however little it cuts.
//
// A point that slides along a slanted line is rounded in every step, and would drift through it. A sweep
// cannot push it back, but it can tilt the normal by a trifle, so that the slide leads away from the line.

// The Minkowski difference of such a pair: a line, as it is seen from the origin.
template <class F>
struct FlatGap {
    Separation<F> front;  // Square to the line, toward it.
    F first, last;        // Where it starts and ends, along the normal turned left.

    template <class Difference>
    static FlatGap of(const Difference& shapes, const Vec2<F>& normal) {
        const Vec2<F> along = turned_left(normal);
        return {{normal, shapes.gap(normal)}, shapes.gap(along), -shapes.gap(-along)};
    }

    bool is_beside(const Vec2<F>& place, F margin) const {
        const F along = cross(front.normal, place);
        return first - margin <= along && along <= last + margin;
    }
};

// The hit, or the miss, of a point that has sunk too far toward a line. It is blocked unless it rises by more
// than rounding can take back, and its normal leans so that a slide along that does.
template <class F>
Entry<F> lifted(const Entry<F>& hit, const Vec2<F>& normal, const Vec2<F>& motion, const Skin<F>& skin) {
    const F drift = skin.drift_along(normal), slide = cross(normal, motion);
    if (drift == 0 || std::abs(slide) <= drift || dot(normal, motion) <= -drift) return hit;
    const F tilt = 2 * drift / slide;
    return {0, std::abs(tilt) <= F{most_lift_sine} ? to_polar(normal + turned_left(normal) * tilt).direction
                                                   : normal};
}

// `passes_by(axis)` says whether the path only grazes the line's end. It is asked with each of the two axes
// across the motion, and the gap along that.
template <class Difference, class F, class PassesBy>
Entry<F> sweep_flat(const Difference& shapes, Vec2<F> normal, const Vec2<F>& motion, const Skin<F>& skin,
                    PassesBy passes_by) {
    if (shapes.gap(normal) < 0) normal = -normal;
    const auto line = FlatGap<F>::of(shapes, normal);
    const F gap = line.front.width, closing = dot(normal, motion);
    const F width = skin.along(normal), least = skin.least_along(normal);
    if (gap <= skin.own_error) return {};

    // It must not end within the least gap, nor be there when it passes an end, where another line may stop
    // it. Only a path from afar may go exactly through the end.
    const Vec2<F> across = turned_left(to_polar(motion).direction);
    const Separation<F> left{across, shapes.gap(across)}, right{-across, shapes.gap(-across)};
    const bool may_graze = gap > width + least && std::abs(larger(left.width, right.width)) <= skin.own_error;
    const F leaves = Slab<F>::of(line.first, line.last, cross(normal, motion), Edges::closed).leave;
    const bool ends_near = std::abs(gap - closing) <= least && line.is_beside(motion, width),
               passes_near =
                   leaves >= 0 && leaves < 1 && std::abs(gap - times(closing, leaves)) <= least && !may_graze;
    const bool is_hit = closing > 0 && (ends_near || passes_near ||
                                        (closing >= gap && !passes_by(left) && !passes_by(right)));
    const Entry<F> hit = is_hit ? Entry<F>{positive_part(gap - width) / closing, normal} : Entry<F>{};
    HANTEI_DETAIL_ASSERT(!is_hit || hit.time <= 1);
    // A hit is tilted a little sooner than a slide is blocked, so that a game needs no second sweep.
    const bool has_sunk =
        gap < (is_hit ? (least + width) / 2 : least) && (is_hit || line.is_beside({}, width));
    Entry<F> stop = has_sunk ? lifted(hit, normal, motion, skin) : hit;

    // A path that is nearly in line is within the skin long before it comes to the line. A whole point stops
    // there all the same, since rounding could take it across another line that leads up to this one.
    const F margin = width + skin.along(turned_left(normal));
    const F arrival =
        Slab<F>::of(line.first - margin, line.last + margin, cross(normal, motion), Edges::closed).enter;
    if (!skin.is_whole && arrival <= 1) stop.time = larger(stop.time, arrival);
    return stop;
}

// The normal of a difference that is a line, or else zero.
template <class Difference, class F>
Vec2<F> normal_if_flat(const Difference& shapes, const Tolerance<F>& tolerance) {
    Vec2<F> normal{};
    F thinnest = lowest<F>;
    if (shapes.radius > 0) return normal;
    shapes.for_each_face([&](const auto& face) {
        const F thickness = face.width + shapes.gap(-face.normal);
        if (thickness < larger(thinnest, -tolerance.along(face.normal))) return;
        const Vec2<F> along = turned_left(face.normal);
        const bool is_line = shapes.gap(along) + shapes.gap(-along) < thickness;
        if (!is_line) return;
        thinnest = thickness;
        normal = face.normal;
    });
    return normal;
}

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
    const Vec2<F> flat_normal = normal_if_flat(shapes, tolerance);
    if (HANTEI_DETAIL_UNLIKELY(flat_normal != Vec2<F>{})) {
        const Skin<F> skin = skin_of(p_box, motion, q_box);
        const auto grazes = [&](const Separation<F>& axis) { return axis.width >= -skin.own_error; };
        const Entry<F> stop = sweep_flat(shapes, flat_normal, motion, skin, grazes);
        return stop.found() ? Touch<Real<T>>::at(stop) : Touch<Real<T>>{};
    }
    const Entry<F> entry = OpenSweep(shapes, motion, tolerance).first_hit(may_close_gap);
    if (!entry.found()) return {};
    return Touch<Real<T>>::at(entry, meets_at_corner(shapes, motion, entry, tolerance));
}

// Finite boxes, by the closed or the half-open rule. `P` and `Q` say which of them is a point.
template <class P, class Q, class T, class F>
HANTEI_DETAIL_RELEASE_INLINE Touch<Real<T>> sweep_boxes(const Aabb<T>& p, const Vec2<F>& motion,
                                                        const Aabb<T>& q, Edges edges) {
    using Found = Touch<Real<T>>;
    const auto has_area = [](const Aabb<T>& box) { return box.x1 < box.x2 && box.y1 < box.y2; };
    const bool is_half_open = edges == Edges::half_open && (is_box<P> || is_box<Q>);
    if (is_half_open && ((is_box<P> && !has_area(p)) || (is_box<Q> && !has_area(q)))) return {};
    const Edges rule = is_box<P> && is_box<Q> ? edges : Edges::closed;
    const auto slabs = Slabs<F>::of(p, motion, q, rule);
    const F from = larger(slabs.enter(), F{0}), until = smaller(slabs.leave(), F{1});
    if (rule == Edges::closed ? until < from : until <= from) return {};
    if constexpr (is_box<P> != is_box<Q>) {
        // A point misses if it is on one of the box's two far sides for all the time that they meet.
        const auto is_on_far_side = [&](F way, F step) {
            return step == 0 ? way == 0 : until == from && way / step == from;
        };
        if (is_half_open && (is_on_far_side(difference<F>(q.x2, p.x2), motion.x) ||
                             is_on_far_side(difference<F>(q.y2, p.y2), motion.y)))
            return {};
    }

    const bool start_at_corner = (p.x2 == q.x1 || p.x1 == q.x2) && (p.y2 == q.y1 || p.y1 == q.y2);
    if (slabs.enter() < 0) return Found::at(Entry<F>{0, axis_separation(p, q).normal}, start_at_corner);
    const Found found = Found::at(Entry<F>{std::abs(from), slabs.entry(motion).normal});
    const F other_axis = smaller(slabs.x.enter, slabs.y.enter);
    return {found.time, found.normal,
            other_axis >= 0 ? static_cast<Real<T>>(other_axis) == found.time : start_at_corner};
}

// Whether the game's rounding of a motion's end could take it right through a thin shape that lies just
// beyond. The next sweep would then start on the other side, so this one has to hit.
template <class T, class F>
bool is_rounded_through(const HullDifference<T>& shapes, const Entry<F>& entry, const Aabb<T>& p_box,
                        const Vec2<F>& motion) {
    const F overshoot = overshoot_along(entry.normal, p_box, motion);
    const F gap = times(entry.time - 1, dot(entry.normal, motion));
    if (overshoot == 0 || gap > overshoot) return false;
    return 2 * shapes.radius - shapes.gap(entry.normal) - shapes.gap(-entry.normal) <= overshoot;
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
        if (entry.time > 1) {
            if (!entry.found() || !is_rounded_through(shapes, entry, p_box, motion)) return {};
            entry.time = 1;
        }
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

    HANTEI_DETAIL_RELEASE_INLINE static bool is_better(const Answer& found, const Answer& best) {
        return found.time < best.time ||
               (found.time == best.time && best.is_at_corner && !found.is_at_corner);
    }
    HANTEI_DETAIL_RELEASE_INLINE static bool is_final(const Answer& found) {
        return found.time == 0 && !found.is_at_corner;
    }

    Aabb<Raw<T>> region_of(const Aabb<Raw<T>>& other, Role role) const {
        return detail::swept_bounds(other, role == Role::first ? motion : -motion);
    }

    // The margin covers what an open sweep counts as touching.
    HANTEI_DETAIL_RELEASE_INLINE F lower_bound(const Aabb<F>& p, const Aabb<F>& q) const {
        const Vec2<F> step = vec2_cast<F>(motion);
        const F place = smaller(furthest_in(p), furthest_in(q));
        const F margin = times<F>(place, search_margin<T>) + times<F>(taxicab_length(step), 2 * time_margin);
        return time_to_box(grown(p, margin), step, q);
    }
    static F limit(const Answer& best) { return smaller<F>(best.time, 1) + time_margin; }

    static Answer reversed(const Answer& found) { return {found.time, -found.normal, found.is_at_corner}; }

    template <class P, class Q, Require<are_boxlike<P, Q>> = 0>
    HANTEI_DETAIL_RELEASE_INLINE Answer operator()(const P& p, const Q& q) const {
        if (!is_valid_convex(p) || !is_valid_convex(q)) return {};
        const auto p_box = finite_box(p), q_box = finite_box(q);
        if (edges != Edges::open) return sweep_boxes<P, Q>(p_box, vec2_cast<F>(motion), q_box, edges);
        if (!is_on_path(p_box, motion, q_box)) return {};
        return sweep_open(BoxDifference<Raw<T>>{p_box, q_box}, form_bounds(p), vec2_cast<F>(motion),
                          form_bounds(q));
    }

    template <class P, class Q, Require<!are_boxlike<P, Q>> = 0>
    HANTEI_DETAIL_RELEASE_INLINE Answer operator()(const P& p, const Q& q) const {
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
    return detail::dispatch(SweepQuestion<T>{motion, edges}, p, q);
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
/// leave. A point stops just short of a `q` that has no area, so that it stays on its own side.
///
/// With `Edges::half_open` an `Aabb` and a box or a point must come to overlap by that rule, with no
/// allowance for rounding.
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
