/// `Index`, for sets that do not move, with the box check.
#pragma once

#include "check/index.hpp"
#include "hitcheck.hpp"
