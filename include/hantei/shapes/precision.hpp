// Every tolerance of the geometry, and where it comes from.
//
// No tolerance is a fixed length. Each is a share of the coordinates or sizes that it applies to, so no
// answer depends on the game's unit. They answer three questions:
//
// - How far may the game's rounding have moved a shape? Shapes that are that near to each other touch.
// - How far may hantei's own arithmetic be off? A shortcut decides only what is clearer than that.
// - How far must a search look, so that it loses nothing which a test would accept?
//
// The mover's skin, at the end, follows from the first two.
#pragma once

#include <cmath>
#include <type_traits>

#include "../core/config.hpp"
#include "shape_traits.hpp"

namespace hantei::detail {

// The game's rounding

// The routines work in doubles, and a few dozen operations err by less than this share of their numbers.
inline constexpr double own_rounding = 0x1p-44;

// The spacing of the game's results, as a share of their size. Doubles and integers get hantei's own
// rounding, which is the coarser.
template <class T>
inline constexpr Precise<T> game_rounding = larger<Precise<T>>(epsilon<Real<T>>, own_rounding);

// A sum errs by half an epsilon. A corner has gone through a few: a position plus a step, plus an offset.
inline constexpr int coordinate_roundings = 4;

// A step is a motion times a time of impact, or is projected onto a normal, and several such steps add up.
inline constexpr int motion_roundings = 32;

// A motion that was projected onto a face still makes an angle with it. The angle is largest where little is
// left of a steep motion, and this covers all but the last 1/500 of one.
inline constexpr int projection_roundings = 2048;

// A normal that leans from a face's by less than this sine is that face's. It is 128 times the rounding of a
// float normal, and less than a thousandth of a degree.
inline constexpr double same_normal_sine = 0x1p-16;

// Faces that are nearer to parallel than this sine make no corner.
inline constexpr double distinct_face_sine = 0x1p-10;

// How far rounding may have moved a corner that was given within this box. Integers are given exactly.
template <class T>
T corner_rounding([[maybe_unused]] const Aabb<T>& box) {
    if constexpr (std::is_floating_point_v<T>) {
        return coordinate_roundings * epsilon<T> / 2 * furthest_in(box);
    } else {
        return 0;
    }
}

// The widest gap between two parts of a solid, within this box, that rounding may have opened. It counts as
// closed. The last term keeps the width above zero at the origin.
template <class T, class F>
HANTEI_DETAIL_RELEASE_INLINE F crack_width(const Aabb<F>& box) {
    return times<F>(furthest_in(box), coordinate_roundings * game_rounding<T>) + F{0x1p-400};
}

// What counts as touching, and as sliding.
template <class F>
struct Tolerance {
    // Each axis is rounded by itself, so a floor far to the right is as exact as a near one.
    Vec2<F> on_axis;
    F parallel_sine;  // A motion that closes in on a face at a smaller angle runs along it.

    // Shapes touch if the gap or the overlap along this unit vector is no more.
    HANTEI_DETAIL_INLINE F along(const Vec2<F>& normal) const {
        return dot(Vec2<F>{std::abs(normal.x), std::abs(normal.y)}, on_axis);
    }
    HANTEI_DETAIL_INLINE F most() const { return on_axis.x + on_axis.y; }
};

// The size of a valid box's largest finite coordinate on each axis, and 0 for integers, which do not round.
template <class T, class F = Precise<T>>
Vec2<F> rounded_magnitudes([[maybe_unused]] const Aabb<T>& box) {
    if constexpr (std::is_floating_point_v<T>) {
        const auto furthest = [](T low, T high) -> F {
            return larger(in_range(low) ? std::abs(low) : 0, in_range(high) ? std::abs(high) : 0);
        };
        return {furthest(box.x1, box.x2), furthest(box.y1, box.y2)};
    } else {
        return {};
    }
}

// For a shape that earlier sweeps have brought to where it is. Their motions are not known, so this one and
// the size of the smaller shape stand in for them.
template <class T, class F = Precise<T>>
Tolerance<F> sweep_tolerance(const Aabb<T>& moving, const Vec2<F>& motion, const Aabb<T>& other) {
    const F size = smaller(size_of(moving), size_of(other));
    const F of_steps = times(taxicab_length(motion) + (size < F{coordinate_limit<float>} ? size : 0),
                             motion_roundings * game_rounding<T>);
    return {rounded_magnitudes(moving) * (coordinate_roundings * F{epsilon<Real<T>>}) +
                Vec2<F>{of_steps, of_steps},
            projection_roundings * game_rounding<T>};
}

// How far from a line a point stops, so that it is still on its own side once the game has rounded its step.
//
// That step is a motion times a rounded time, and is added to a position. On each axis the three roundings
// come to less than 1.5 epsilons of the coordinate plus the motion, which is under a quarter of the skin. A
// whole step is rounded by up to half a unit, but a whole motion that is made in full is exact.
template <class F>
struct Skin {
    Vec2<F> on_axis;
    F own_error;  // The most by which hantei's own arithmetic changes a gap.
    bool is_whole;

    F along(const Vec2<F>& normal) const {
        return Tolerance<F>{on_axis, 0}.along(normal) + times<F>(own_error, 2 * coordinate_roundings);
    }

    // The least gap that a whole motion may leave.
    F least_along(const Vec2<F>& normal) const { return is_whole ? 2 * own_error : along(normal) / 2; }

    // The most that rounding takes from the gap in one step of a slide. Along an axis it takes nothing.
    F drift_along(const Vec2<F>& normal) const {
        return is_whole || normal.x == 0 || normal.y == 0 ? 0 : along(normal) / (4 * coordinate_roundings);
    }
};

template <class T, class F = Precise<T>>
Skin<F> skin_of(const Aabb<T>& moving, const Vec2<F>& motion, const Aabb<T>& other) {
    constexpr F over_half_a_unit = 0.5 + 0x1p-10;
    const F size = size_of(moving) + size_of(other);
    const Vec2<F> largest = rounded_magnitudes(moving) + Vec2<F>{std::abs(motion.x), std::abs(motion.y)};
    return {std::is_integral_v<T> ? Vec2<F>{over_half_a_unit, over_half_a_unit}
                                  : largest * (2 * coordinate_roundings * F{epsilon<Real<T>>}),
            times(taxicab_length(motion) + (size < F{coordinate_limit<float>} ? size : 0),
                  coordinate_roundings * epsilon<F>),
            std::is_integral_v<T>};
}

// A normal is tilted by at most this sine to lift a point out of its skin. A slide that would need more is
// shorter than 32 epsilons of its coordinates, and is blocked instead.
inline constexpr double most_lift_sine = 1.0 / 32;

// A point rests on a filled solid at a depth of up to the first of these many tolerances. Down to the second
// it has sunk there by rounding, and below that the game has put it inside.
inline constexpr int resting_tolerances = 2, sunk_tolerances = 32;

// How far the game's rounding of `box + motion` may take it on, along a unit vector. Both shapes of a pair
// may be rounded, each by half an epsilon. A sum that is exact takes it nowhere.
template <class T, class F>
F overshoot_along([[maybe_unused]] const Vec2<F>& normal, [[maybe_unused]] const Aabb<T>& box,
                  [[maybe_unused]] const Vec2<F>& motion) {
    if constexpr (std::is_floating_point_v<T>) {
        const auto on_axis = [](T place, T step) -> F {
            const T sum = unfused(place + step);
            const bool is_exact = unfused(sum - place) == step && unfused(sum - step) == place;
            return is_exact ? 0 : times(std::abs(sum), epsilon<T>);
        };
        return Tolerance<F>{{on_axis(limited(box.x1), static_cast<T>(motion.x)),
                             on_axis(limited(box.y1), static_cast<T>(motion.y))},
                            0}
            .along(normal);
    } else {
        return 0;
    }
}

// hantei's own arithmetic

// A height above a face is a sum of three products of a unit vector and a difference, so in the precision of
// the result it errs by a few epsilons of the pair's size. A shortcut must be clear by far more.
template <class F>
inline constexpr F shortcut_error = 512 * epsilon<F>;

// Two such measures of one gap differ by less than this share.
template <class F>
inline constexpr F measuring_error = 8 * epsilon<F>;

// The same as `shortcut_error` for the general routines, which work in doubles. It holds until their products
// underflow.
inline constexpr double general_error = 16 * own_rounding, least_general_size = 1e-60;

// Between these sizes, squares of lengths neither overflow nor vanish in a float.
inline constexpr float smallest_quick_size = 0x1p-30F, largest_quick_size = 0x1p40F;

// Which of two faces is nearer to a point is lost to rounding as one over the sine of the angle between them.
// The shortcuts leave out polygons with a flatter corner than this.
inline constexpr float least_corner_sine = 1.0F / 64;

// Closer to a corner than this share of the size, rounding may have taken a point beside a face for one
// beyond it, and the way from the corner would be no true normal.
template <class T>
inline constexpr T least_corner_distance = 8 * epsilon<T> / (least_corner_sine * least_corner_sine);

// Searches

// Bounds that were moved or measured are widened by this share of their coordinates. It covers their own
// rounding, and the coordinates' part of what counts as touching.
template <class T>
inline constexpr Real<T> bounds_margin = 2 * coordinate_roundings* epsilon<Real<T>>;

// A search compares two such bounds, or turns them into cells.
template <class T>
inline constexpr Real<T> search_margin = 2 * bounds_margin<T>;

// A search for hits up to some time looks this much further. It covers the motion's part of what counts as
// touching, and the rounding of a time.
inline constexpr float time_margin = 0x1p-18F;
static_assert(time_margin == motion_roundings * epsilon<float>);

// Turning

// A turning sweep closes in on a touch step by step, and stops at this gap. It is a share of the pair's size,
// or of the turn's radius if that is less, and well above the errors of the steps.
inline double turning_clearance(double size, double radius, double travel) {
    return times(smaller(size, radius), 0x1p-14) + times(radius + travel, 64 * general_error);
}

// The bounds of a turn are widened by this share of its radius, which covers that gap.
inline constexpr double turning_margin = 0x1p-13;

// The mover
//
// A game adds the motion to a position and makes a hitbox of that, and both steps round. A floating shape
// that ended right on a surface could be rounded into it. So it ends a skin width away, unless the numbers
// are so coarse that nothing rounds. Whatever is within the skin and a rounding of a surface, on either side,
// touches it. That is why a bump of a rounding between two tiles is not felt, and why a shape at rest is left
// where it is. Integers do not round, and have no skin.
namespace mover {

using Vec2d = Vec2<double>;

// The numbers that the game keeps its coordinates in.
enum class Numbers { whole, floats, doubles };

template <class R>
inline constexpr Numbers numbers_of = std::is_integral_v<R>      ? Numbers::whole
                                      : std::is_same_v<R, float> ? Numbers::floats
                                                                 : Numbers::doubles;

// The mover's own arithmetic errs by less than this share of the lengths in a move, and tilts a motion that
// it has projected onto a face by less than this sine.
inline constexpr double move_rounding = general_error;

// A motion across a tilted `up` is rounded to floats, and so seems to rise by up to this share of its length.
inline constexpr double least_rise = 8 * double{epsilon<float>};

// Rounding a level's corners tilts a slope that was drawn at the very limit by up to about this angle.
inline constexpr double slope_rounding = distinct_face_sine;

// Normals that differ by less than about this angle are one surface's. Two such faces that look at each other
// make a corridor, and not a corner.
inline constexpr double same_surface_sine = 1.0 / 64;

// Multiples of this are coarse. A hitbox of coarse numbers is very unlikely to hide finer ones in the
// position that the game has made it from, so a sum that is exact for the one is exact for the other.
inline constexpr double coarse_step = 0x1p-8;

// Less than any overlap of whole shapes that are under 2^24 across, and more than the mover's own errors.
inline constexpr double least_whole_overlap = 0x1p-24;

// A share of a whole unit that is far above the mover's own errors, and too small to matter to a game.
inline constexpr double negligible_unit = 0x1p-10;

// A turning solid's whole corners are rounded before and after a frame, and so is a shape's motion. Together
// that changes a gap by less than this many units.
inline constexpr double whole_reshaping = 2.25;

// A CPU in flush-to-zero mode takes a denormal float for zero. For lockstep, so does the mover on any CPU.
HANTEI_DETAIL_INLINE double flushed(double value) {
    return std::abs(value) < double{least_normal<float>} ? 0 : value;
}
HANTEI_DETAIL_INLINE Vec2d flushed(const Vec2d& v) { return {flushed(v.x), flushed(v.y)}; }

// Even a point at the origin gets a skin that a float can hold.
inline constexpr double least_size = 0x1p-64;

// Unlike a sweep's Tolerance it is the same in every direction, since a shape that slides from one surface to
// the next has to touch both.
struct MoveTolerance {
    // In errors. The game's three roundings move a corner by half an error each, on both axes.
    static constexpr double drift_on_axis = 1.5, most_drift = 2.25, skin_errors = 3;

    // A step that closes in on a face at a smaller angle runs along it.
    static constexpr double parallel_sine = move_rounding;

    double noise;            // The most by which the mover's own rounding changes a gap.
    double error;            // At least the spacing of the game's numbers here, and well above the noise.
    double skin;             // The gap that is left to a surface.
    double touch;            // The widest gap, and the deepest overlap, that is still a touch.
    double least_thickness;  // Two opposite faces of a thinner shape could both touch one point.
    double hover;            // How much further from a slanted surface a whole shape may have to rest.

    // For a shape whose width plus height is `size`, and a move of up to `travel` along both axes together.
    HANTEI_DETAIL_RELEASE_INLINE static MoveTolerance of(Numbers numbers, const Aabb<double>& bounds,
                                                         double size, double travel) {
        constexpr double noises_in_error = 16;
        // Near the origin the error stays this share of the shape, since a level's corners were rounded too.
        constexpr double least_share = motion_roundings * double{epsilon<float>};
        const bool is_whole = numbers == Numbers::whole;
        const double noise = times(size + travel + (is_whole ? 1 : least_size), move_rounding);
        double error = times(noise, noises_in_error);
        if (!is_whole)
            error += times(furthest_in(bounds) + travel,
                           numbers == Numbers::floats ? double{epsilon<float>} : epsilon<double>) +
                     times(size, least_share);
        const double touch = times(error, skin_errors + most_drift);
        // A surface that is a whole unit away must not seem to touch, but a round shape can rest very nearly
        // that far from one.
        const double hover = is_whole ? 1 - smaller(touch + touch, negligible_unit) : 0;
        HANTEI_DETAIL_ASSERT(noise > 0 && touch < highest<double>);
        return {noise, error, is_whole ? 0 : times(error, skin_errors), touch, times(touch, 4.0), hover};
    }

    // The same, but only an overlap of up to `depth` counts as touching. A floor still holds a shape at rest.
    MoveTolerance touching_within(double depth) const {
        return {noise, error, skin, depth, least_thickness, larger(hover, touch)};
    }

    // Far enough past a corner to touch only the face beyond it.
    HANTEI_DETAIL_INLINE double past_corner() const { return times(touch, 3.0); }

    // Two things that the game rounds apart from each other can end this far from touching.
    HANTEI_DETAIL_INLINE double twice_touch() const { return touch + touch; }

    // As an open sweep asks for it.
    HANTEI_DETAIL_INLINE double along(const Vec2d& /*normal*/) const { return touch; }
    HANTEI_DETAIL_INLINE double most() const { return touch; }
};

// More than the `least_thickness` of a move, in a few operations on the game's own numbers.
template <class R, class F>
HANTEI_DETAIL_INLINE F most_thickness(const Aabb<R>& box, const Vec2<F>& motion) {
    constexpr F errors = 32, of_numbers = errors * larger(epsilon<F>, F{16 * move_rounding});
    const F travel = taxicab_length(motion),
            size = difference<F>(box.x2, box.x1) + difference<F>(box.y2, box.y1);
    if constexpr (std::is_integral_v<R>) {
        return times(size + travel + 1, of_numbers);
    } else {
        return times(std::abs(box.x1) + std::abs(box.y1) + travel + F{least_size}, of_numbers) +
               times(size, errors * motion_roundings * F{epsilon<float>});
    }
}

}  // namespace mover
}  // namespace hantei::detail
