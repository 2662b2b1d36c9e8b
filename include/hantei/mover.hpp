/// `move_and_slide`, the character mover, with tile maps and the queries.
#pragma once

#include "mover/move_and_slide.hpp"
#include "tiles.hpp"
