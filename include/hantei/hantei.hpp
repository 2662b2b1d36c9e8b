/// Everything but threads and the adapters for engines.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "crowd.hpp"
#include "hitcheck.hpp"
#include "index.hpp"
#include "mover.hpp"
#include "queries.hpp"
#include "shapes.hpp"
#include "swept.hpp"
#include "tiles.hpp"
#include "tracker.hpp"
#include "types.hpp"

HANTEI_DETAIL_END_HEADER
#endif
