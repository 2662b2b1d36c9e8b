// What the mover is asked, and what it answers, whatever the game's types.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/function_ref.hpp"
#include "slopes.hpp"

namespace hantei::detail::mover {

// MoveOptions, in raw units.
struct MoveRules {
    double snap, step_height;
    bool drop_through;
    bool is_whole;           // Whether the coordinates are.
    bool has_moving_solids;  // Whether any set could have some.

    // How far above a floor a shape still stands on it. A whole one rests less than a unit above a slope, and
    // a round one can come very near to that.
    HANTEI_DETAIL_INLINE double hover(const Tolerance& tolerance) const {
        constexpr double most_shortfall = 0x1p-10;
        return is_whole ? 1 - smaller(tolerance.reach + tolerance.reach, most_shortfall) : 0;
    }
};

// What a game is told of the surfaces that stopped or held a move.
struct Contacts {
    bool on_floor = false, on_wall = false, on_ceiling = false;
    Vec2d floor_normal{}, floor_motion{};
    Walls walls;
};

// In raw units.
struct MoveRequest {
    Aabb<double> bounds;  // Of the shape, in the world.
    Vec2d extent;         // Its width and height.
    Vec2d motion;
    Slopes slopes;
    MoveRules rules;
    Numbers numbers;
    bool has_slopes;  // Whether anything but boxes could meet.
};

struct MoveOutcome {
    Vec2d motion{};
    Contacts contacts;
    bool is_stuck = false;
    std::size_t invalid = 0;
};

using ReportTouch = FunctionRef<void(std::uint64_t, const Vec2d&)>;

}  // namespace hantei::detail::mover
