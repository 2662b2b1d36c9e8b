/// `Index`, for sets that do not move, with the box check and the queries.
#pragma once

#include "check/index.hpp"
#include "hitcheck.hpp"
#include "queries.hpp"
