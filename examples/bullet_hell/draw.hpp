#pragma once

#include "../common/canvas.hpp"
#include "game.hpp"

// What is on screen besides the world.
struct Overlay {
    Method method = Method::hantei;
    bool shows_hitboxes = false, is_autopilot = false;
    double hantei_ms = 0, nested_loops_ms = 0, frame_ms = 0;  // Running means; 0 until measured.
};

void draw(Canvas& canvas, const World& world, const Overlay& overlay);
