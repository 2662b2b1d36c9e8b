/// Queries on a set or an `Index`: `query`, `query_any`, `raycast`, `raycast_all`, `nearest`, `k_nearest` and
/// `surface_normal`; and `wrapped` sets.
#pragma once

#include "core/config.hpp"

HANTEI_DETAIL_BEGIN_HEADER

#include "hitcheck.hpp"
#include "query/queries.hpp"
#include "query/surface_normal.hpp"
#include "query/wrapped.hpp"
#include "shapes.hpp"

HANTEI_DETAIL_END_HEADER
