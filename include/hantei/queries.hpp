/// Queries on a set or an `Index`: `query`, `query_any`, `raycast`, `raycast_all`, `nearest` and `k_nearest`.
#pragma once

#include "core/config.hpp"

HANTEI_DETAIL_BEGIN_HEADER

#include "hitcheck.hpp"
#include "query/queries.hpp"
#include "shapes.hpp"

HANTEI_DETAIL_END_HEADER
