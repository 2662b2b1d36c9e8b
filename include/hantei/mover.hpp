/// `move_and_slide`, the character mover, with tile maps and the queries.
#pragma once

#include "core/config.hpp"

HANTEI_DETAIL_BEGIN_HEADER

#include "mover/move_and_slide.hpp"
#include "tiles.hpp"

HANTEI_DETAIL_END_HEADER
