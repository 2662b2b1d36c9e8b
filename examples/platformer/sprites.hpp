// How each thing in the level looks.
#pragma once

#include "painter.hpp"
#include "world.hpp"

// A tile is drawn in two passes, since the grass of a ramp hangs over the soil of the tile below.
void draw_soil(Painter& painter, const Grid& grid, int column, int row);
void draw_tile_top(Painter& painter, const Grid& grid, int column, int row);

void draw_hill(Painter& painter, const Outline& hill);
void draw_mount(Painter& painter, const Platform& platform);
void draw_platform(Painter& painter, const Platform& platform);
void draw_goal(Painter& painter, const Box& pole, int frame);
void draw_coin(Painter& painter, const Coin& coin, int frame);
void draw_enemy(Painter& painter, const Enemy& enemy);
void draw_hero(Painter& painter, const Hero& hero);
void draw_particle(Painter& painter, const Particle& particle);
