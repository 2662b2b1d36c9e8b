// Follows the level's route with the keys that a player has. It watches the world instead of replaying a
// recording, so the route survives a change of speeds or of rounding.
#pragma once

#include <cstddef>
#include <optional>

#include "world.hpp"

class Autopilot {
public:
    // What to press in this frame. After the route's end, nothing.
    Input next_input(const World& world);

private:
    // Each gives no input once its step is done.
    std::optional<Input> follow(const Step& step, const World& world) const;
    std::optional<Input> stomp(const World& world) const;

    std::size_t step_ = 0;
    int step_age_ = 0;
    int stomps_before_step_ = 0;
};
