#pragma once

#include <optional>
#include <variant>

#include "world.hpp"

using TileShape = std::variant<Box, Triangle>;

// In the tile's own coordinates.
std::optional<TileShape> shape_of(Terrain terrain);

// Each moves a character by its velocity. Call them before the platforms move by their `motion`.
void move_hero(World& world);
void move_enemy(World& world, Enemy& enemy);

// Finds the coins, the enemies and the goal that the hero touches, once everything has moved.
void check_hero(World& world);
