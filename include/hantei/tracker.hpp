/// `Tracker`, for enter, stay and exit events, with the box check.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "check/tracker.hpp"
#include "hitcheck.hpp"

HANTEI_DETAIL_END_HEADER
#endif
