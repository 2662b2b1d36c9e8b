/// Tile maps, with the checks and the queries.
#pragma once

#include "hitcheck.hpp"
#include "queries.hpp"
#include "spatial/tile_search.hpp"
