#pragma once

#include "world.hpp"

// Moves the boss, lets it fire and launch drones, and brings on the next one when its core is destroyed.
void run_enemies(World& world);
