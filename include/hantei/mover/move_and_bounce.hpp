// The call that moves a ball, its options and its answer.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <type_traits>

#include "move_and_slide.hpp"

namespace hantei {

/// How `move_and_bounce` treats surfaces. Set members by name: more may follow.
template <class T>
struct BounceOptions {
    /// The share of its speed into a surface that the ball gets back. Above 1, every bounce speeds it up.
    double restitution = 1;

    /// The share of its sliding along a surface that a bounce takes, up to 1. A ball that rests loses this
    /// share of its speed into the surface instead, so it rolls down a slope that is steeper than `friction`.
    double friction = 0;

    /// With a restitution below 1, a ball that meets a surface no faster than this may come to rest on it. It
    /// does if a frame's gravity is less than half of this. Without one it is a quarter of the ball's width
    /// plus height, which is a circle's radius. A point or a speck goes by the solid that it meets instead:
    /// on a tile it rests as a ball of half the tile's size does.
    std::optional<T> rest_speed{};
};

/// What `move_and_bounce` found.
template <class T>
struct Bounced {
    /// What to add to the ball's position.
    Vec2<T> motion = detail::from_raw<T>(Vec2<detail::Raw<T>>{});

    /// The motion for the next frame. A whole one keeps its speed to within a unit, however often it bounces.
    Vec2<T> velocity = detail::from_raw<T>(Vec2<detail::Raw<T>>{});

    /// How many there were. Resting and rolling are none.
    std::size_t bounces = 0;

    /// The ball cannot end outside every solid: it is crushed, or it started too far inside. It has not gone
    /// through a solid that stands still, and its velocity is the motion that was given.
    bool is_stuck = false;

    /// False for an invalid or infinite shape, a motion that is NaN, infinite or beyond 1e60, or options that
    /// are NaN or out of their range. Both vectors are then zero, and `is_stuck` is set too.
    bool is_valid = true;

    /// Objects that were skipped for an invalid hitbox, motion or spin.
    std::size_t invalid = 0;
};

namespace detail::mover {

// The commonest flight by far comes near nothing. This proves that by one search along its path, with two
// quick tests for each object: whether the ball's box meets its box, and whether the capsule that the ball's
// circumcircle covers overlaps it. Both leave room for the skin.
template <class Shape, class T = ShapeCoordinate<Shape>, class R = Raw<T>>
class ClearPath {
public:
    HANTEI_DETAIL_INLINE ClearPath(const Aabb<R>& box, const Vec2<Real<T>>& motion, bool may_rest)
        : box_(box), motion_(motion), margin_(most_thickness(box, motion)), padded_(box) {
        // The bouncer looks this far ahead for a surface that the ball would seem to rest on.
        if (may_rest) margin_ += times(margin_, Real<T>{point_resting_gap}) + (std::is_integral_v<R> ? 1 : 0);
        if constexpr (std::is_integral_v<R>) {
            if (may_rest) padded_ = moved_sides(box, grown(Aabb<double>{}, 1.0));
        } else {
            padded_ = grown(box, static_cast<R>(margin_));
        }
    }

    HANTEI_DETAIL_INLINE Real<T> margin() const { return margin_; }

    template <class Reader>
    HANTEI_DETAIL_INLINE bool among(const Reader& reader, InvalidCount& invalid) const {
        const auto is_missed = [&](Position /*j*/, auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
            return spin_of(reader, element).angle == 0 &&
                   misses(reader.hitbox(element), motion_of(reader, element));
        };
        Aabb<R> padded = padded_;
        if constexpr (Reader::has_spin && std::is_integral_v<R>)
            padded = moved_sides(padded, grown(Aabb<double>{}, turning_skin + whole_reshaping));
        const RayProbe<Aabb<T>> ray{from_raw<T>(padded), motion_, Edges::closed};
        if constexpr (SweptBounds::is_swept<Reader>) {
            return for_each_solid(reader, box_, OverlapProbe<Aabb<T>>{ray.window(1), Edges::closed}, invalid,
                                  is_missed);
        } else {
            return for_each_solid(reader, box_, ray, invalid, is_missed);
        }
    }

private:
    template <class Hitbox>
    HANTEI_DETAIL_NOINLINE bool misses(const Hitbox& hitbox, const Vec2<Real<T>>& its_motion) const {
        const Vec2d motion = vec2_cast<double>(motion_) - vec2_cast<double>(its_motion);
        const auto margin = static_cast<double>(margin_);
        const auto window = [&] {
            return from_raw<T>(moved_sides(box_, grown(box_around(Vec2d{}, motion), margin)));
        };
        return detail::for_each_form(hitbox, window, [&](const auto& form) HANTEI_DETAIL_INLINE_LAMBDA {
            const Aabb<double> blocked = grown(moves_onto(box_, finite_box(form_bounds(form))), margin);
            if (time_to_box(Aabb<double>{}, motion, blocked) > 1) return true;
            if constexpr (is_boxlike<Shape> && is_box<Bare<decltype(form)>>) {
                return false;
            } else {
                return !forms_overlap(capsule(motion, margin), form, Edges::closed);
            }
        });
    }

    // Rounding its ends to whole numbers moves them by less than two units.
    Capsule<R> capsule(const Vec2d& motion, double margin) const {
        const Vec2d half =
            Vec2d{difference<double>(box_.x2, box_.x1), difference<double>(box_.y2, box_.y1)} / 2;
        const double radius = (is_disc<Shape> ? half.x : to_polar(half).length) + margin;
        const Vec2<R> start = box_.center();
        return {start,
                {moved_bound(start.x, motion.x, 0), moved_bound(start.y, motion.y, 0)},
                nearest_coordinate<R>(radius + (std::is_integral_v<R> ? 2 : 0))};
    }

    Aabb<R> box_;
    Vec2<Real<T>> motion_;
    Real<T> margin_;
    Aabb<R> padded_;  // By the margin, less any fraction of a whole unit.
};

template <class T>
HANTEI_DETAIL_RELEASE_INLINE bool are_valid(const BounceOptions<T>& how) {
    return is_length(how.restitution) && in_range(how.restitution) && is_length(how.friction) &&
           how.friction <= 1 && (!how.rest_speed || is_length(*how.rest_speed));
}

// Gives `bounced` if the ball flies freely or rolls freely on a face along an axis, as the bouncer would
// find.
template <class Shape, class T, class Set>
HANTEI_DETAIL_NOINLINE bool roll_along_axis(const Shape& shape, const Aabb<Raw<T>>& box, Real<T> margin,
                                            const BounceOptions<T>& how, Set& set, Bounced<T>& bounced) {
    const Vec2<Real<T>> given = flushed_motion(bounced.motion);
    AxisSlide<Shape> slide(shape, box, given, {}, 0, margin);
    if (!slide.run(set)) return false;
    bounced.invalid = slide.invalid.count;
    if (slide.stop == Vec2<Real<T>>{}) return true;

    const Vec2d normal = vec2_cast<double>(slide.stop), along = vec2_cast<double>(slide.motion);
    const double closing = -dot(normal, vec2_cast<double>(given)), speed = taxicab_length(along);
    const double size = difference<double>(box.x2, box.x1) + difference<double>(box.y2, box.y1);
    // Coulomb's law, as in the bouncer. A whole velocity that this leaves uneven needs its rounding.
    const double left = speed - smaller(times(how.friction, closing), speed);
    if (taxicab_length(normal) != 1 || dot(normal, along) != 0 ||
        (is_whole<T> && left != nearest_whole(left)) ||
        closing > (how.rest_speed ? raw_length(*how.rest_speed) : times(size, rest_share)))
        return false;
    const Vec2d velocity = direction_of(along) * left;
    bounced.motion = bounced.velocity = nearest_vector<T>(velocity);
    return true;
}

// The bouncer keeps the obstacles of a square round the ball. In a map or an Index that costs its area, so
// there it reaches only a few times as far as the objects lie apart.
template <class Set>
double widest_reach(Set& set) {
    constexpr double most_spacings = 4;
    double spacing = highest<float>;
    for_each_member(set, [&]([[maybe_unused]] const auto& reader, Id /*number*/) {
        using Reader = Bare<decltype(reader)>;
        if constexpr (Reader::structure == Structure::grid) {
            spacing = smaller(spacing, static_cast<double>(reader.grid().x.size()));
        } else if constexpr (Reader::structure == Structure::index) {
            if (const auto all = SetSearch<Structure::index, Reader, HitboxBounds>(reader).extent();
                all && reader.size() > 0)
                spacing = smaller(spacing, static_cast<double>(size_of(*all)) /
                                               std::sqrt(4 * static_cast<double>(reader.size())));
        }
        return true;
    });
    return spacing * most_spacings;
}

template <class Shape, class T, class Set>
HANTEI_DETAIL_NOINLINE void follow_bounces(const Shape& shape, const Vec2d& motion,
                                           const BounceOptions<T>& how, Set& set, Bounced<T>& bounced) {
    using Has = Having<ReadersOf<Set>>;
    const MoveRequest request{motion, Slopes({}, MoveOptions<T>{}.max_slope)};
    const Solids<Set, Has::on_touch> solids{set};
    mover::with_scene<Set>(shape, &request.slopes.up(), solids, [&](const Scene& scene) {
        Flight flight(how.restitution, how.friction,
                      how.rest_speed ? std::optional(raw_length(*how.rest_speed)) : std::nullopt);
        flight.widest_reach = widest_reach(set);
        MoveOutcome outcome;
        run_bounce(scene, request, flight, outcome);
        bounced.motion = nearest_vector<T>(outcome.motion);
        if (flight.velocity != motion) bounced.velocity = nearest_vector<T>(flight.velocity);
        bounced.bounces = flight.bounces().size;
        bounced.is_stuck = outcome.is_stuck;
        bounced.invalid = outcome.invalid;
        if constexpr (Has::on_touch) {
            for (const Flight::Bounce& bounce : flight.bounces())
                report_touch(solids, bounce.object, vec2_cast<Real<T>>(bounce.normal));
        }
    });
}

template <class Shape, class T, class Set>
HANTEI_DETAIL_RELEASE_INLINE Bounced<T> bounce_shape(const Shape& shape, const Vec2<T>& given,
                                                     const BounceOptions<T>& how, Set set) {
    Bounced<T> bounced;
    const Aabb<Raw<T>> box = raw_value(hantei::bounds(shape));
    if (HANTEI_DETAIL_UNLIKELY(!(is_finite_box(box) && in_range(given) && are_valid(how)))) {
        bounced.is_valid = false;
        bounced.is_stuck = true;
        return bounced;
    }
    if (Having<ReadersOf<Set>>::need_of_up) fail_on_missing_side();

    bounced.motion = bounced.velocity = given;
    const ClearPath<Shape> path(box, vec2_cast<Real<T>>(given), how.restitution < 1);
    if constexpr (may_slide_on_axes<Shape, Set>) {
        if (how.restitution < 1 && roll_along_axis(shape, box, path.margin(), how, set, bounced))
            return bounced;
    }
    InvalidCount invalid;
    const bool is_clear =
        for_each_member(set, [&](const auto& reader, Id /*number*/)
                                 HANTEI_DETAIL_INLINE_LAMBDA { return path.among(reader, invalid); });
    bounced.invalid = invalid.count;
    if (!is_clear) follow_bounces(shape, flushed(vec2_cast<double>(given)), how, set, bounced);
    return bounced;
}

}  // namespace detail::mover

/// Moves a shape by `motion` among any number of sets, bouncing off what it meets, and returns a
/// `Bounced<T>`. The shape does not turn, and may be a point. The sets, the skin and the start inside a solid
/// are as for `move_and_slide`. It changes nothing and allocates nothing. A `one_way` set needs a `facing`.
///
/// It follows the bounces within the frame, off moving and turning surfaces at their speed there. With a
/// restitution of 1 the ball keeps its speed among solids that stand still; for a whole one that is its speed
/// rounded up to a unit. After 512 bounces it slides for the rest of the frame. `on_touch` is called once for
/// each bounce, in their order, once all is decided.
///
/// A bounce that is no faster than `rest_speed` may leave the ball on the surface until the frame ends. One
/// that starts a frame there and is pressed in no faster rests, and rolls on.
template <class Shape, class Motion = Vec2<detail::CoordinateIn<Shape>>, class... Sets,
          detail::RequireXy<Motion> = 0>
[[nodiscard]] auto move_and_bounce(const Shape& shape, const Motion& motion,
                                   const BounceOptions<detail::CoordinateIn<Shape>>& how, Sets&&... sets) {
    if constexpr (detail::mover::require_move<Shape, Motion, detail::mover::AllOf<Sets...>>()) {
        return detail::mover::bounce_shape(detail::as_shape(shape), detail::as_vec2(motion), how,
                                           detail::mover::all_of(sets...));
    } else {
        return Bounced<detail::CoordinateIn<Shape>>{};
    }
}

}  // namespace hantei
