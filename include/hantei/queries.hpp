/// Queries on a set or an `Index`: `query`, `query_any`, `raycast`, `raycast_all`, `nearest` and `k_nearest`.
#pragma once

#include "hitcheck.hpp"
#include "query/queries.hpp"
#include "shapes.hpp"
