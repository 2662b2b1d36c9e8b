// How keys become the hero's velocity.
#pragma once

#include "world.hpp"

inline constexpr float run_speed = 4, run_acceleration = 0.5F;

void control_hero(Hero& hero, const Input& input);
