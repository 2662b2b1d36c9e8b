// When a shape that turns first touches another, by conservative advancement (Mirtich 1996).
//
// At any time the separation of two convex parts gives an axis between them. They cannot touch before a
// corner has crossed the gap along that axis, so time is advanced that far, and the axis is found anew. Each
// corner's approach is bounded by its velocity and the most that it can accelerate. That makes the steps
// converge as Newton's do, but always from before the touch. As in Box2D's separation functions the axis
// turns with one of the parts, so that a shape which slides along a turning face does not seem to close in on
// it.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>

#include "images.hpp"
#include "solids.hpp"
#include "sweep.hpp"

namespace hantei {

/// A turn that a shape makes in one frame, at a steady rate. The pivot moves with the shape's motion.
template <class T>
struct Spin {
    Vec2<T> pivot{};            ///< Where it is in the world as the frame starts.
    detail::Real<T> angle = 0;  ///< Radians from +x toward +y, as in a `Placement`. It may be many turns.
};

namespace detail {

template <class T>
HANTEI_DETAIL_INLINE Spin<Raw<T>> raw_spin(const Spin<T>& spin) {
    const bool is_denormal = in_range(spin.angle) && std::abs(spin.angle) < least_normal<float>;
    return {raw_value(spin.pivot), is_denormal ? 0 : spin.angle};
}

// Whether a shape with these raw bounds can make this spin. One that is infinite cannot turn.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE bool can_spin(const Aabb<T>& box, const Spin<T>& spin) {
    return in_range(spin.pivot) && in_range(spin.angle) &&
           (spin.angle == 0 ? is_valid_box(box) : is_finite_box(box));
}

// `axis` is the cosine and the sine of the angle.
HANTEI_DETAIL_INLINE Vec2<double> turned_by(const Vec2<double>& v, const Vec2<double>& axis) {
    return v * axis.x + turned_left(v) * axis.y;
}

// A box as it is seen from a point.
template <class T>
Aabb<double> box_from(const Vec2<T>& point, const Aabb<T>& box) {
    return {difference<double>(limited(box.x1), point.x), difference<double>(limited(box.y1), point.y),
            difference<double>(limited(box.x2), point.x), difference<double>(limited(box.y2), point.y)};
}

// The radius of the disc about a pivot within which a box turns.
template <class T>
double turning_radius(const Aabb<T>& box, const Vec2<T>& pivot) {
    const Aabb<double> arms = box_from(pivot, box);
    return to_polar(Vec2<double>{larger(-arms.x1, arms.x2), larger(-arms.y1, arms.y2)}).length;
}

// Encloses a valid raw box while it turns by a spin's angle, either way, with room for a sweep's clearance.
template <class T>
Aabb<T> turning_box(const Aabb<T>& box, const Spin<T>& spin) {
    if (spin.angle == 0) return box;
    const double radius = turning_radius(box, spin.pivot);
    const double arc = times(radius, std::abs(static_cast<double>(spin.angle)));
    const Aabb<double> arms =
        shared_box(grown(box_from(spin.pivot, box), arc), Aabb<double>{-radius, -radius, radius, radius});
    return swept_box(moved_sides(point_box(spin.pivot), grown(arms, times(radius, turning_margin))), {});
}

// Where a turning shape is at some time: turned about its pivot, and then shifted. It gives points as they
// are seen from where the pivot started.
template <class T>
struct Pose {
    Vec2<T> pivot;
    Vec2<double> axis{1, 0}, shift{};

    // The part has at most `most_part_corners`.
    template <class F = double>
    HullCorners<F, most_part_corners> hull_of(const ConvexShape<T>& part) const {
        std::array<Vec2<F>, most_part_corners> points{};
        for (std::size_t k = 0; k < part.corner_count(); ++k)
            points[k] =
                vec2_cast<F>(turned_by(difference<double>(part.hull.corners[k], pivot), axis) + shift);
        return convex_hull(points, part.corner_count());
    }

    // The way from the pivot to the point of the shape that has come to a place in the world.
    Vec2<double> arm_to(const Vec2<double>& place) const {
        return turned_by(place - vec2_cast<double>(pivot) - shift, {axis.x, -axis.y});
    }
};

// A convex part without its radius, at one time of a sweep.
struct TurningHull {
    using Point = Vec2<double>;

    HullCorners<double, most_part_corners> hull;
    Point pivot, motion;
    double angle;

    // A time for which all of the other part stays more than `gap` beyond this one.
    double time_apart(const TurningHull& other, const Point& normal, double gap) const {
        const double on_axis = time_on_axis(other, normal, gap);
        return std::abs(angle) > 4 * quarter_turn ? larger(on_axis, time_outside_ring(other, gap)) : on_axis;
    }

private:
    Span<const Point> corners() const { return {hull.corners.data(), larger<std::size_t>(hull.sides, 1)}; }

    // It works in this part's own turning frame, where the other's corners have a centrifugal and a Coriolis
    // acceleration, and that of their own turning.
    double time_on_axis(const TurningHull& other, const Point& normal, double gap) const {
        double front = lowest<double>, least = no_limit<double>;
        for (const Point& corner : corners()) front = larger(front, dot(normal, corner));
        const Point drift = other.motion - motion;
        const double speed = taxicab_length(drift), farthest = taxicab_length(other.pivot - pivot) + speed;
        const double of_frame = times(squared(angle), farthest) + times(2 * std::abs(angle), speed);
        for (const Point& corner : other.corners()) {
            const Point arm = corner - other.pivot;
            const double room = positive_part(dot(normal, corner) - front - gap);
            const double closing =
                dot(normal, turned_left((corner - pivot) * angle - arm * other.angle) - drift);
            const double acceleration = of_frame + times(squared(other.angle - angle), taxicab_length(arm));
            const double root = std::sqrt(squared(closing) + times(2 * acceleration, room));
            // Each form of the quadratic's solution is the one that does not cancel.
            if (closing > 0) {
                least = smaller(least, 2 * room / (closing + root));
            } else if (root - closing < acceleration) {
                least = smaller(least, (root - closing) / acceleration);
            }
        }
        return least;
    }

    // A part that makes many turns stays within a ring about its pivot, however many they are.
    double time_outside_ring(const TurningHull& other, double gap) const {
        const double room = larger(other.least_distance(pivot) - most_distance(pivot),
                                   least_distance(pivot) - other.most_distance(pivot));
        const double speed = taxicab_length(other.motion - motion) +
                             times(std::abs(other.angle), other.most_distance(other.pivot));
        return room - gap > speed ? no_limit<double> : room > gap ? (room - gap) / speed : 0;
    }

    double least_distance(const Point& point) const {
        return hull_separation(hull_corners(point).view(), hull.view()).width;
    }

    double most_distance(const Point& point) const {
        double most = 0;
        for (const Point& corner : corners()) most = larger(most, to_polar(corner - point).length);
        return most;
    }
};

// At least one of the spins has an angle, and all is in range. The second shape's pivot stands still.
template <class T>
struct SpinQuestion {
    using Answer = Touch<Real<T>>;
    using R = Raw<T>;
    static constexpr bool is_symmetric = false;

    Vec2<Real<T>> motion;
    Spin<R> of_p, of_q;
    double clearance;  // The gap at which the shapes count as touching.
    Edges edges;
    const Boundary<R>* boundary = nullptr;  // Of the second shape, if that is to give the normal.

    static bool is_better(const Answer& found, const Answer& best) { return found.time < best.time; }
    static bool is_final(const Answer& found) { return found.time == 0; }
    static Precise<T> limit(const Answer& /*best*/) { return 0; }

    Aabb<R> region_of(const Aabb<R>& other, Role role) const {
        if (!is_valid_box(other)) return other;
        return role == Role::first ? turning_box(swept_box(turning_box(other, of_p), motion), of_q)
                                   : turning_box(swept_box(turning_box(other, of_q), -motion), of_p);
    }

    Precise<T> lower_bound(const Aabb<Precise<T>>& p, const Aabb<Precise<T>>& q) const {
        using F = Precise<T>;
        const auto turning = [](const Aabb<F>& box, const Spin<R>& spin) {
            return turning_box(box, Spin<F>{vec2_cast<F>(spin.pivot), spin.angle});
        };
        return time_to_box(turning(p, of_p), vec2_cast<F>(motion), turning(q, of_q)) <= 1 ? 0 : never<F>;
    }

    template <class P, class Q>
    Answer operator()(const P& p, const Q& q) const {
        if (!is_valid_convex(p) || !is_valid_convex(q)) return {};
        return with_convex(p, [&](const ConvexShape<R>& first) {
            return with_convex(q, [&](const ConvexShape<R>& second) { return of_convex(first, second); });
        });
    }

private:
    // A turn takes a few steps, or some thousands where it grazes all the way. A pair that needs more than
    // this is taken to touch.
    static constexpr int most_steps = 1 << 16;

    // The steps end within this share of the clearance from their goal.
    static constexpr double accuracy = 1.0 / 64;

    Answer of_convex(const ConvexShape<R>& p, const ConvexShape<R>& q) const {
        Touch<double> first;
        if (lower_bound(search_box(p.box), search_box(q.box)) > 0) return {};
        for_each_small_part(p, [&](const ConvexShape<R>& p_part) {
            for_each_small_part(q, [&](const ConvexShape<R>& q_part) {
                const Touch<double> found = advance(p_part, q_part);
                if (found.time < first.time)
                    first = {found.time, boundary ? exposed_normal(p_part, found.time) : found.normal};
            });
        });
        // The time is rounded down, so that it has not passed the touch.
        const double time = times(first.time, 1 - double{epsilon<Real<T>>});
        return first ? Answer::at(Entry<double>{time, first.normal}) : Answer{};
    }

    // That of the contact between the boundary and the part at a time, grown so that they overlap.
    Vec2<double> exposed_normal(const ConvexShape<R>& part, double time) const {
        using F = Precise<T>;
        const Vec2<double> place = vec2_cast<double>(of_p.pivot) + vec2_cast<double>(motion) * time;
        const auto hull =
            Pose<R>{of_p.pivot, unit_vector(times(static_cast<double>(of_p.angle), time)), place}
                .template hull_of<F>(part);
        const F radius = static_cast<F>(part.radius) + 2 * clearance;
        const ConvexShape<F> posed{hull.view(), radius,
                                   grown(box_around(hull.corners, hull.sides + 1U), radius)};
        return vec2_cast<double>(
            push_between(Boundary<R>(Part<R>{&posed, nullptr}), *boundary).separation.normal);
    }

    static TurningHull at_time(double time, const ConvexShape<R>& part, const Spin<R>& spin,
                               const Vec2<double>& start, const Vec2<double>& step) {
        const auto angle = static_cast<double>(spin.angle);
        const Pose<R> pose{spin.pivot, unit_vector(times(angle, time)), start + step * time};
        return {pose.hull_of(part), pose.shift, step, angle};
    }

    // By the open rule a touch counts only if the parts then go deeper before they have parted again. A point
    // has no depth in a line, so there every touch counts.
    Touch<double> advance(const ConvexShape<R>& p, const ConvexShape<R>& q) const {
        const double radius = joint_radius<double>(p, q), error = times(clearance, accuracy);
        const bool needs_depth = edges == Edges::open && (radius > 0 || p.hull.sides + q.hull.sides > 2);
        double time = 0, touching = 0, deeper = 0;
        Touch<double> touch;
        for (int steps = 0; time <= 1; ++steps) {
            const TurningHull first = at_time(time, p, of_p, {}, vec2_cast<double>(motion)),
                              second = at_time(time, q, of_q, difference<double>(of_q.pivot, of_p.pivot), {});
            const auto [normal, gap] = hull_separation(first.hull.view(), second.hull.view()).less(radius);
            if (steps == 0) {
                // Shapes that an earlier sweep has left within the clearance must be able to part.
                touching = smaller(clearance, positive_part(gap) / 2);
                deeper = smaller(gap, 0.0) - clearance;
            }
            if (gap > 2 * clearance) touch = {};
            if (!touch && (gap <= touching + error || steps == most_steps)) touch = {time, normal};
            if (touch && (!needs_depth || gap <= deeper + error || steps == most_steps)) return touch;
            const double goal = radius + (touch ? deeper : touching);
            time += larger(first.time_apart(second, normal, goal), second.time_apart(first, -normal, goal));
        }
        return {};
    }
};

// Parts and edges answer by themselves. But a tile may be hit by a shape that is inside its neighbour by
// then, so a part that stands still takes its normal from the boundary of the whole.
template <class T, class P, class Q>
Touch<Real<T>> solid_answer(SpinQuestion<T> test, const P& p, const Q& q) {
    Touch<Real<T>> touch = best_of_edges(test, p.form, q.form);
    const auto ask_boundary = [&](const auto& turning, const auto& still, Real<T> sign) {
        const Touch<Real<T>> again = with_boundary(still, [&](const Boundary<Raw<T>>& whole) {
            test.boundary = &whole;
            return best_of_edges(test, turning.form, still.form);
        });
        if (again) touch.normal = again.normal * sign;
    };
    if constexpr (!Q::is_lone) {
        if (touch && test.of_q.angle == 0 && !is_open_face(q, touch.normal)) ask_boundary(p, q, 1);
    }
    if constexpr (!P::is_lone) {
        test = {-test.motion, test.of_q, test.of_p, test.clearance, test.edges};
        if (touch && test.of_q.angle == 0) ask_boundary(q, p, -1);
    }
    return touch;
}

// Calls `visit(image, spin)` for those images of a valid shape, in a wrapped world, that may turn into the
// way of a moving box. Each has a pivot of its own.
template <class Held, class R, class Visit>
void for_each_turning_image(const Images<Held>& images, const Spin<R>& spin, const Aabb<R>& moving,
                            const Vec2<Precise<R>>& motion, Visit visit) {
    const Aabb<R> own = turning_box(raw_value(hantei::bounds(images)), spin);
    images.torus->for_each_offset(search_box(moving), motion, search_box(own), [&](const auto& offset) {
        const Vec2<R> pivot = stepped(spin.pivot, vec2_cast<Real<R>>(offset));
        visit(Image<Bare<Held>>{images.shape, offset}, Spin<R>{pivot, spin.angle});
        return true;
    });
}

// `first_touch` of two shapes that may both turn. `motion` is that of the first, less that of the second.
template <class P, class Q, class T = ShapeCoordinate<P>, class R = Raw<T>>
Touch<Real<T>> first_turning_touch(const P& p, Spin<R> of_p, const Vec2<Real<Exactly<T>>>& motion, const Q& q,
                                   Spin<R> of_q, Edges edges) {
    const Aabb<R> p_box = raw_value(hantei::bounds(p)), q_box = raw_value(hantei::bounds(q));
    if (!can_spin(p_box, of_p) || !can_spin(q_box, of_q) || !in_range(motion)) return {};
    if constexpr (has_images<P> && has_images<Q>) {
        return detail::first_turning_touch(p.shape, of_p, motion, q, of_q, edges);
    } else if constexpr (has_images<Q>) {
        Touch<Real<T>> first;
        const auto keep_first = [&](const auto& image, const Spin<R>& spin) {
            const Touch<Real<T>> found = detail::first_turning_touch(p, of_p, motion, image, spin, edges);
            if (SweepQuestion<T>::is_better(found, first)) first = found;
        };
        for_each_turning_image(q, of_q, turning_box(p_box, of_p), vec2_cast<Precise<T>>(motion), keep_first);
        return first;
    } else {
        const bool turns = of_p.angle != 0 || of_q.angle != 0;
        if (!turns || edges != Edges::open) {
            const auto touch = detail::first_touch(p, turns ? Vec2<Real<T>>{} : motion, q, edges);
            if (touch || !turns) return touch;
        }
        // Any pivot serves a shape that does not turn, and a near one keeps the numbers small.
        if (of_p.angle == 0) of_p.pivot = of_q.pivot;
        if (of_q.angle == 0) of_q.pivot = of_p.pivot;
        const auto size = static_cast<double>(size_of(p_box) + size_of(q_box));
        const double radius = larger(of_p.angle != 0 ? turning_radius(p_box, of_p.pivot) : 0,
                                     of_q.angle != 0 ? turning_radius(q_box, of_q.pivot) : 0);
        const double clearance = turning_clearance(size, radius, taxicab_length(vec2_cast<double>(motion)));
        return detail::dispatch(SpinQuestion<T>{motion, of_p, of_q, clearance, edges}, p, q);
    }
}

}  // namespace detail

/// As the other `sweep`, while `p` also turns by `spin`. It misses no touch, for any angle. At the time that
/// it gives the shapes have not yet passed the touch, and are apart by at most 0.01% of the pair's size. A
/// pass that comes as near as that is a hit too. With an angle of 0 it is the other `sweep`.
///
/// A spin with a NaN or an infinity gives none, and so does an infinite `p` that turns.
template <class P, class Q, class Motion = Vec2<detail::CoordinateIn<P>>, detail::RequireXy<Motion> = 0>
[[nodiscard]] auto sweep(const P& p, const Motion& motion, const Spin<detail::CoordinateIn<P>>& spin,
                         const Q& q, Edges edges = Edges::closed) {
    if constexpr (detail::require_shape_arguments<P, Q>()) {
        using T = detail::CoordinateIn<P>;
        if constexpr (detail::require_number<T>()) {
            return detail::first_turning_touch(detail::as_shape(p), detail::raw_spin(spin),
                                               detail::real_vector<T>(motion), detail::as_shape(q), {}, edges)
                .template impact<T>();
        } else {
            return std::optional<Impact<T>>();
        }
    }
}

}  // namespace hantei
