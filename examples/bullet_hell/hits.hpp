#pragma once

#include <hantei/hitcheck.hpp>

#include "nested_loops.hpp"
#include "world.hpp"

// Finds out what hit what in this frame, and applies the game's rules. Both give the same world.
void resolve_hits(World& world, hantei::Checker& checker);
void resolve_hits(World& world, NestedLoops& loops);
