// A frame of the game, with no window.
#pragma once

#include "world.hpp"

void play_frame(World& world, const Input& input);
