/// Tile maps, with the checks and the queries.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "hitcheck.hpp"
#include "queries.hpp"
#include "tiles/tile_search.hpp"

HANTEI_DETAIL_END_HEADER
#endif
