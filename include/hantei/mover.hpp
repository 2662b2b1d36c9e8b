/// `move_and_slide`, `move_and_bounce`, `fits` and `query_touching`, with the shapes, tile maps and the
/// queries. It has no checks, and so no broad phase.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "mover/move_and_bounce.hpp"
#include "mover/move_and_slide.hpp"
#include "mover/touching.hpp"
#include "narrowphase/all.hpp"
#include "query/queries.hpp"
#include "query/surface_normal.hpp"
#include "tiles/tile_search.hpp"

HANTEI_DETAIL_END_HEADER
#endif
