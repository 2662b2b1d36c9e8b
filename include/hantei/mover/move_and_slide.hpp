// The character mover's call, its options and its answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "api.hpp"
#include "axis_slide.hpp"

namespace hantei {

namespace detail::mover {
struct MovedAccess;
}  // namespace detail::mover

/// How `move_and_slide` treats surfaces. Set members by name: more may follow.
template <class T>
struct MoveOptions {
    /// Away from the floor, of any length: {0, -1} on a screen whose y points down. Without one the game is
    /// top-down: every surface is a wall, and of the other members only `max_push_out` and `corner_slip`
    /// count.
    Vec2<T> up = detail::from_raw<T>(Vec2<detail::Raw<T>>{});

    /// The steepest floor, in radians. What is steeper is a wall, and the mirror image of a floor is a
    /// ceiling.
    double max_slope = 0.8;

    /// How far the shape is pulled down onto a floor after a motion that is not upward. Set it while the
    /// character is on a floor, so that it follows slopes and stairs down.
    T snap = detail::from_raw<T>(0);

    /// The highest ledge that is walked up, from a floor that the shape is on or would snap to. A round foot
    /// may climb `r (1 - cos max_slope)` more. One-way ledges are not climbed.
    T step_height = detail::from_raw<T>(0);

    /// One-way floors do not hold. One frame of it is enough to leave one.
    bool drop_through = false;

    /// How far a shape that starts inside a solid may be pushed, through anything. A large one finds a free
    /// place to spawn. Without one it is pushed by at most half of its own extent along the push, and so
    /// never through a solid. If that is not enough, the move `is_stuck`.
    std::optional<T> max_push_out{};

    /// How far the shape may be shifted sideways in one move, to go round a corner that it clips. With an
    /// `up` that is the corner of a ceiling, on the way up, so it never pulls a shape off a ledge. Without
    /// one it is any corner that is met more head-on than from the side, such as that of a doorway.
    T corner_slip = detail::from_raw<T>(0);
};

/// What `move_and_slide` found.
template <class T>
class Moved {
public:
    /// What to add to the character's position. It includes what moving solids carried or pushed.
    Vec2<T> motion = detail::from_raw<T>(Vec2<detail::Raw<T>>{});

    /// The surfaces that stopped or held this move. A floor holds a shape that ends on it, unless the motion
    /// was upward. Wedged between steep walls is `on_wall`.
    bool on_floor = false, on_wall = false, on_ceiling = false;

    /// The shape cannot end outside every solid: it is crushed, or it started too far inside. In the second
    /// case it does not move at all.
    bool is_stuck = false;

    /// False for an invalid or infinite shape, a motion that is NaN, infinite or beyond 1e60, or options with
    /// a NaN or a negative length or angle. Nothing then moves, and `is_stuck` is set too.
    bool is_valid = true;

    /// The unit normal that points out of the last floor, and that floor's own motion. Both are zero without
    /// one.
    Vec2<detail::Real<T>> floor_normal{}, floor_motion{};

    /// The unit normal that points out of the last wall, or zero without one.
    Vec2<detail::Real<T>> wall_normal{};

    /// Objects that were skipped for an invalid hitbox, motion or spin.
    std::size_t invalid = 0;

    /// A velocity without what goes into those surfaces. A floor takes only its downward part, so a character
    /// stands still on a slope. It may be of any type with an `x` and a `y`; integers are rounded to the
    /// nearest.
    template <class Vector = Vec2<T>>
    [[nodiscard]] HANTEI_DETAIL_RELEASE_INLINE Vector clip(Vector velocity) const {
        using Number = detail::Bare<decltype(velocity.x)>;
        const detail::mover::Vec2d given =
            detail::mover::flushed(detail::vec2_cast<double>(Vec2<Number>{velocity.x, velocity.y}));
        const detail::mover::Vec2d left = detail::mover::clip_velocity(given, up_, on_floor, walls_);
        if (left.x != given.x) velocity.x = detail::nearest_coordinate<Number>(left.x);
        if (left.y != given.y) velocity.y = detail::nearest_coordinate<Number>(left.y);
        return velocity;
    }

private:
    friend struct detail::mover::MovedAccess;

    detail::mover::Vec2d up_{};
    detail::mover::Walls walls_;
};

namespace detail::mover {

struct MovedAccess {
    template <class T>
    HANTEI_DETAIL_RELEASE_INLINE static void fill(Moved<T>& moved, const MoveOutcome& outcome,
                                                  const Vec2d& up) {
        const Contacts& contacts = outcome.contacts;
        moved.motion = nearest_vector<T>(outcome.motion);
        moved.on_floor = contacts.on_floor;
        moved.on_wall = contacts.on_wall;
        moved.on_ceiling = contacts.on_ceiling;
        moved.is_stuck = outcome.is_stuck;
        moved.floor_normal = vec2_cast<Real<T>>(contacts.floor_normal);
        moved.floor_motion = vec2_cast<Real<T>>(contacts.floor_motion);
        moved.wall_normal = vec2_cast<Real<T>>(contacts.wall_normal);
        moved.is_valid = true;
        moved.invalid = outcome.invalid;
        moved.up_ = up;
        moved.walls_ = contacts.walls;
    }

    // For an AxisSlide, which has met at most one wall or ceiling. `wall` is its normal, or zero.
    template <class T, class F>
    HANTEI_DETAIL_RELEASE_INLINE static void fill(Moved<T>& moved, const Vec2<F>& motion, bool on_floor,
                                                  const Vec2<F>& wall, const Vec2<F>& up) {
        if constexpr (is_whole<T>) {
            moved.motion = nearest_vector<T>(motion);
        } else {
            moved.motion = motion;
        }
        moved.up_ = vec2_cast<double>(up);
        // Flags that are stored together can be loaded together without a stall.
        const bool is_stopped = wall != Vec2<F>{}, on_ceiling = dot(wall, up) < 0;
        moved.on_floor = on_floor;
        moved.on_wall = is_stopped && !on_ceiling;
        moved.on_ceiling = on_ceiling;
        moved.floor_normal = on_floor ? up : Vec2<F>{};
        if (is_stopped) moved.walls_.normals[0] = vec2_cast<double>(wall);
        if (moved.on_wall) moved.wall_normal = wall;
    }
};

// True, or else one readable error.
template <class Shape, class Motion, class Set>
constexpr bool require_move() {
    if constexpr (require_shape_arguments<Shape>()) {
        constexpr bool is_alike = std::is_same_v<XyOf<Motion>, CoordinateIn<Shape>>;
        static_assert(
            is_alike,
            "hantei: the character and its motion differ in coordinate type; give them the same one");
        if constexpr (is_alike) return require_scene<Shape, Set>();
    }
    return false;
}

template <class T>
HANTEI_DETAIL_RELEASE_INLINE bool are_valid(const MoveOptions<T>& how) {
    return in_range(how.up) && is_length(how.max_slope) && is_length(how.snap) &&
           is_length(how.step_height) && is_length(how.corner_slip) &&
           (!how.max_push_out || is_length(*how.max_push_out));
}

template <class T>
HANTEI_DETAIL_INLINE double raw_length(const T& length) {
    return static_cast<double>(limited(raw_value(length)));
}

// Tells the callbacks of `on_touch`. One of them may delete the object, or append to its set, so each finds
// it anew.
template <class AnySolids, class Normal>
void report_touch(const AnySolids& solids, const ObjectKey& object, const Normal& normal) {
    solids.for_each([&](auto reader, Id number) {
        using Reader = decltype(reader);
        if (number != object.set) return true;
        reader.for_each_on_touch([&](auto& callback) {
            if constexpr (require_touch_callback<Bare<decltype(callback)>, Reader>()) {
                if (is_null_callback(callback)) return;
                with_element(reader, object.position,
                             [&](auto& element) { std::invoke(callback, object_of(element), normal); });
            }
        });
        return false;
    });
}

// Returns whether the move is an AxisSlide that meets no wall which it could climb or slip round.
template <class Shape, class T, class Set>
HANTEI_DETAIL_RELEASE_INLINE bool slide_along_axes(const Shape& shape, const Vec2<T>& given,
                                                   const MoveOptions<T>& how, Set& set, Moved<T>& moved) {
    using F = Real<T>;
    const Aabb<Raw<T>> box = raw_value(hantei::bounds(shape));
    const Vec2<F> motion = flushed_motion(given), up = vec2_cast<F>(direction_of(vec2_cast<double>(how.up)));
    // A whole shape is pulled onto a floor from up to a unit further.
    const F rise = dot(motion, up), drop = static_cast<F>(raw_length(how.snap)) + (is_whole<T> ? 1 : 0);
    const bool has_up = up != Vec2<F>{}, is_rising = rise > 0;
    // Whether a shape rises cannot be predicted, so no branch depends on it.
    const bool barely_rises =
        (int{is_rising} & int{rise <= times(taxicab_length(motion), F{2 * least_rise})}) != 0;
    if ((up.x != 0 && up.y != 0) || barely_rises || (Having<ReadersOf<Set>>::need_of_up && !has_up))
        return false;
    AxisSlide<Shape> slide(shape, box, motion, up * static_cast<F>(int{is_rising} - 1), drop,
                           most_thickness(box, motion));
    if (!slide.run(set)) return false;
    moved.invalid = slide.invalid.count;

    const bool on_floor = dot(slide.stop, up) > 0;
    const Vec2<F> wall = on_floor ? slide.stop - up : slide.stop;
    if (wall != Vec2<F>{} && ((wall.x != 0 && wall.y != 0) ||
                              raw_length(has_up && !is_rising ? how.step_height : how.corner_slip) > 0))
        return false;
    MovedAccess::fill(moved, slide.motion, on_floor, wall, up);
    return true;
}

template <class Shape, class T, class Set>
HANTEI_DETAIL_NOINLINE void slide_in_general(const Shape& shape, const Vec2<T>& motion,
                                             const MoveOptions<T>& how, Set& set, Moved<T>& moved) {
    using Has = Having<ReadersOf<Set>>;
    const MoveRequest request{flushed(vec2_cast<double>(motion)),
                              Slopes(vec2_cast<double>(how.up), how.max_slope),
                              raw_length(how.corner_slip),
                              raw_length(how.snap),
                              raw_length(how.step_height),
                              how.max_push_out ? std::optional(raw_length(*how.max_push_out)) : std::nullopt,
                              how.drop_through};
    if (Has::need_of_up && !request.slopes.has_up()) fail_on_missing_side();

    const Solids<Set, Has::on_touch> solids{set};
    const auto tell = [&]([[maybe_unused]] const ObjectKey& object, [[maybe_unused]] const Vec2d& normal) {
        if constexpr (Has::on_touch) report_touch(solids, object, vec2_cast<Real<T>>(normal));
        return true;
    };
    const auto run = [&](const Scene& scene) HANTEI_DETAIL_INLINE_LAMBDA {
        const ReportTouch report(&tell);
        MoveOutcome outcome;
        run_move(scene, request, Has::on_touch ? &report : nullptr, outcome);
        MovedAccess::fill(moved, outcome, request.slopes.up());
    };
    mover::with_scene<Set>(shape, &request.slopes.up(), solids, run);
}

template <class Shape, class T, class Set>
Moved<T> move_shape(const Shape& shape, const Vec2<T>& motion, const MoveOptions<T>& how, Set set) {
    Moved<T> moved;
    const bool is_valid = in_range(motion) && are_valid(how);
    if constexpr (may_slide_on_axes<Shape, Set> && !Having<ReadersOf<Set>>::on_touch) {
        if (is_valid && slide_along_axes(shape, motion, how, set, moved)) return moved;
    }
    moved.is_valid = false;
    moved.is_stuck = true;
    if (is_valid) slide_in_general(shape, motion, how, set, moved);
    return moved;
}

}  // namespace detail::mover

/// Moves a shape by `motion` among any number of sets, sliding along what it meets, and returns a `Moved<T>`.
/// The motion is any vector of the shape's coordinate type, `T`. It changes nothing, and allocates only to
/// remember the objects of a large ECS or filter view that has an `on_touch`. A
/// set may be of any kind, as it is or through any wrapper, such as `one_way`, `filtered` and `on_touch`.
/// Deleted objects are skipped, and layers count only in a filter.
///
/// Motion that nothing obstructs comes back exactly. The shape may start touching a solid, and feels no seam
/// between solids. It ends outside them all, also after the game has rounded its new position. So a floating
/// shape rests a skin width from a surface: about 1.1e-5 of its width plus height, and in floats 3.6e-7 of
/// its largest coordinate more. It rests exactly on a face along an axis wherever its bounds, its motion and
/// that face are multiples of 1/256, or of 1/4 for floats beyond 256. A whole shape rests less than a unit
/// from a slanted surface. One that starts inside is first pushed out the shortest way, within
/// `max_push_out`.
///
/// On a floor the motion across `up` is kept in full; with whole coordinates only the part along `up` is
/// rounded. Along a wall or a ceiling the rest of the motion is projected, but a steep slope is not climbed.
///
/// An object whose view or `Traits` name a `motion` or a `spin` stands where it is before those, so move the
/// character first. A floor that moves or turns carries the shape, and any such solid pushes it. The shape
/// itself does not turn.
template <class Shape, class Motion = Vec2<detail::CoordinateIn<Shape>>, class... Sets,
          detail::RequireXy<Motion> = 0>
[[nodiscard]] auto move_and_slide(const Shape& shape, const Motion& motion,
                                  const MoveOptions<detail::CoordinateIn<Shape>>& how, Sets&&... sets) {
    if constexpr (detail::mover::require_move<Shape, Motion, detail::mover::AllOf<Sets...>>()) {
        return detail::mover::move_shape(detail::as_shape(shape), detail::as_vec2(motion), how,
                                         detail::mover::all_of(sets...));
    } else {
        return Moved<detail::CoordinateIn<Shape>>{};
    }
}

}  // namespace hantei
