// The numbers that a game's sum of a position and a motion does not round.
#pragma once

#include <cmath>
#include <cstdint>

#include "../shapes/precision.hpp"

namespace hantei::detail::mover {

// The nearest whole number. A library's `round` is a call, and beyond 2^52 every double is whole.
HANTEI_DETAIL_RELEASE_INLINE double nearest_whole(double value) {
    return std::abs(value) < 0x1p52
               ? static_cast<double>(static_cast<std::int64_t>(value + std::copysign(0.5, value)))
               : value;
}
HANTEI_DETAIL_INLINE Vec2d nearest_whole(const Vec2d& v) { return {nearest_whole(v.x), nearest_whole(v.y)}; }

HANTEI_DETAIL_RELEASE_INLINE double nearest_coarse(double value) {
    return times(nearest_whole(value / coarse_step), coarse_step);
}
HANTEI_DETAIL_RELEASE_INLINE bool is_coarse(double value) { return nearest_coarse(value) == value; }

// A time of impact is rounded even where the place of the impact is a coarse number.
HANTEI_DETAIL_RELEASE_INLINE double without_noise(double end, const MoveTolerance& tolerance) {
    const double coarse = nearest_coarse(end);
    return std::abs(end - coarse) <= tolerance.noise ? coarse : end;
}

// Whether the game's rounding leaves alone a floating shape that moves on an axis, where its bounds are
// these.
inline bool moves_exactly(double motion, double low, double high, Numbers numbers) {
    // From this far out a float is too often coarse by chance, so only multiples of a larger step count.
    static constexpr double far_float = 256, far_coarse_step = 0.25;
    const auto is_kept = [&](double value) {
        if (numbers != Numbers::floats) return is_coarse(value) && std::abs(value) < coarse_step * 0x1p53;
        const double scale = std::abs(value) < far_float ? 1 : coarse_step / far_coarse_step;
        return is_coarse(times(value, scale)) && double{converted<float>(value)} == value;
    };
    return motion == 0 || (is_kept(motion) && is_kept(low) && is_kept(high) && is_kept(low + motion) &&
                           is_kept(high + motion));
}

// The motion of such a shape toward a still face that is `way` ahead: all of it, or else up to its skin.
HANTEI_DETAIL_RELEASE_INLINE double stop_at_face(double way, double low, double high, Numbers numbers,
                                                 const MoveTolerance& tolerance) {
    if (numbers == Numbers::whole) return way;
    const double end = without_noise(way, tolerance);
    return moves_exactly(end, low, high, numbers) ? end : way - std::copysign(tolerance.skin, way);
}

}  // namespace hantei::detail::mover
