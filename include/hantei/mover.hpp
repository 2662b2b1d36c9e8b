/// `move_and_slide`, `move_and_bounce`, `fits` and `query_touching`, with tile maps and the queries.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "mover/move_and_bounce.hpp"
#include "mover/move_and_slide.hpp"
#include "mover/touching.hpp"
#include "tiles.hpp"

HANTEI_DETAIL_END_HEADER
#endif
