// The timetable of lifts and crushers.
#pragma once

#include "world.hpp"

// Advances the platform's clock by a frame and sets its `motion`, but does not move it.
void plan_motion(Platform& platform);
