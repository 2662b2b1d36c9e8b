#pragma once

#include "../common/canvas.hpp"
#include "camera.hpp"
#include "world.hpp"

// What is on screen besides the world.
struct Overlay {
    bool shows_hitboxes = false, is_autopilot = false;
};

void draw(Canvas& canvas, const World& world, const Camera& camera, const Overlay& overlay);
