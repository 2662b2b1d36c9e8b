// What the mover is asked and what it answers, whatever the game's types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "obstacle.hpp"
#include "slopes.hpp"

namespace hantei::detail::mover {

// A motion and its MoveOptions, in raw units.
struct MoveRequest {
    Vec2d motion;
    Slopes slopes;
    double snap, step_height;
    std::optional<double> max_push_out;
    bool drop_through;
};

// What a game is told of the surfaces that stopped or held a move.
struct Contacts {
    // With the default one, GCC clears all the members by a `rep stos`, which takes 6% of a move.
    HANTEI_DETAIL_INLINE Contacts() {}  // NOLINT(modernize-use-equals-default)

    bool on_floor = false, on_wall = false, on_ceiling = false;
    Vec2d floor_normal{}, floor_motion{}, wall_normal{};
    Walls walls;
};

struct MoveOutcome {
    Vec2d motion{};
    Contacts contacts;
    bool is_stuck = false;
    std::size_t invalid = 0;
};

// Is given an object and a normal, and returns whether to go on.
using ReportTouch = FunctionRef<bool(std::uint64_t, const Vec2d&)>;

}  // namespace hantei::detail::mover
