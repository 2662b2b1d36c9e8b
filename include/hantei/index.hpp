/// `Index` and `OwningIndex`, with the box check and the queries.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "hitcheck.hpp"
#include "index/index.hpp"
#include "queries.hpp"

HANTEI_DETAIL_END_HEADER
#endif
