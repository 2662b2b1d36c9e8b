// How near to a surface the mover rests, and how it tells touching from penetrating.
//
// A game adds the motion to a position and makes a hitbox of that, and both steps round. So a floating shape
// stops a skin short of a surface, and the skin follows from its coordinates. Whatever is within the skin and
// a rounding of a surface, on either side, touches it. That is why a bump of a rounding between two tiles is
// not felt, and why a shape at rest is left where it is. Integers do not round, and have no skin.
#pragma once

#include "obstacle.hpp"

namespace hantei::detail::mover {

// The numbers that the game keeps its coordinates in.
enum class Numbers { whole, floats, doubles };

struct Tolerance {
    // In errors. The game's three roundings move a corner by half an error each, on both axes.
    static constexpr double drift_on_axis = 1.5, most_drift = 2.25, skin_errors = 3;

    // In errors too: the most by which the mover's own rounding changes a gap.
    static constexpr double own_drift = 0x1p-12;

    double error;  // At least the spacing of the game's numbers here, and the error of the mover's own.
    double skin;   // Where a motion stops.
    double reach;  // The widest gap that is still a touch.
    double slack;  // The deepest overlap that is still a touch.

    // For a shape whose width plus height is `size`, and a move of up to `travel` along both axes together.
    HANTEI_DETAIL_RELEASE_INLINE static Tolerance of(Numbers numbers, const Aabb<double>& bounds, double size,
                                                     double travel) {
        // The mover's own errors are far below this share of its numbers.
        constexpr double own_share = 0x1p-36;
        // Near the origin the skin stays this share of the shape, since a level's corners were rounded too.
        constexpr double least_share = 0x1p-18;
        // Even a point at the origin gets a skin that a float can hold.
        constexpr double least_size = 0x1p-64;
        const bool is_whole = numbers == Numbers::whole;
        double error = times(size + travel + (is_whole ? 1 : least_size), own_share);
        if (!is_whole)
            error += times(furthest_in(bounds) + travel,
                           numbers == Numbers::floats ? double{epsilon<float>} : epsilon<double>) +
                     times(size, least_share);
        const double band = times(error, skin_errors + most_drift);
        return {error, is_whole ? 0 : times(error, skin_errors), band, band};
    }

    // The same, but nothing that truly overlaps counts as touching.
    Tolerance strict() const { return {error, skin, reach, error / 2}; }

    // Two opposite faces of a shape that is thinner than this could both touch one point.
    double least_thickness() const { return times(reach, 4.0); }
};

// A step with less than this share of its length toward a face runs along it.
inline constexpr double parallel_share = 0x1p-40;

}  // namespace hantei::detail::mover
