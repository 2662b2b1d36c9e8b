#pragma once

#include "world.hpp"

// How far the player moves in a frame.
Vec2 step_of(const Input& input);

// Moves the player and fires its weapons.
void run_player(World& world, const Input& input);
