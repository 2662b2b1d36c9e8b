// The sky and the distance, which nothing collides with.
#pragma once

#include "../common/canvas.hpp"
#include "world.hpp"

void draw_backdrop(Canvas& canvas, Vec2 camera);
