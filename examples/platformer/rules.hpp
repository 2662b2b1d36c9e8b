// What follows from each kind of hit.
#pragma once

#include "world.hpp"

void break_brick(World& world, int column, int row);
void take_coin(World& world, Coin& coin);
void kill_enemy(World& world, Enemy& enemy);
void stomp_enemy(World& world, Enemy& enemy);

// Only the first fate of a run counts.
void end_run(World& world, Fate fate);
