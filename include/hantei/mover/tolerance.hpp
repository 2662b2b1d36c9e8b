// The mover's tolerances: how near to a surface a shape rests, and what counts as touching.
//
// A game adds the motion to a position and makes a hitbox of that, and both steps round. A floating shape
// that ended right on a surface could be rounded into it. So it ends a skin width away, unless the numbers
// are so coarse that nothing rounds. Whatever is within the skin and a rounding of a surface, on either side,
// touches it. That is why a bump of a rounding between two tiles is not felt, and why a shape at rest is left
// where it is. Integers do not round, and have no skin.
#pragma once

#include <cmath>

#include "../core/assert.hpp"
#include "../shapes/precision.hpp"

namespace hantei::detail::mover {

using Vec2d = Vec2<double>;

// The numbers that the game keeps its coordinates in.
enum class Numbers { whole, floats, doubles };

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

// A CPU in flush-to-zero mode takes a denormal float for zero. For lockstep, so does the mover on any CPU.
HANTEI_DETAIL_INLINE double flushed(double value) {
    return std::abs(value) < double{least_normal<float>} ? 0 : value;
}
HANTEI_DETAIL_INLINE Vec2d flushed(const Vec2d& v) { return {flushed(v.x), flushed(v.y)}; }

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
        // Even a point at the origin gets a skin that a float can hold.
        constexpr double least_size = 0x1p-64;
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

    // The same, but nothing that truly overlaps counts as touching. A floor still holds a shape at rest.
    MoveTolerance strict() const {
        return {noise, error, skin, error / 2, least_thickness, larger(hover, touch)};
    }

    // Far enough past a corner to touch only the face beyond it.
    HANTEI_DETAIL_INLINE double past_corner() const { return times(touch, 3.0); }

    // Two things that the game rounds apart from each other can end this far from touching.
    HANTEI_DETAIL_INLINE double twice_touch() const { return touch + touch; }

    // As an open sweep asks for it.
    HANTEI_DETAIL_INLINE double along(const Vec2d& /*normal*/) const { return touch; }
    HANTEI_DETAIL_INLINE double most() const { return touch; }
};

}  // namespace hantei::detail::mover
