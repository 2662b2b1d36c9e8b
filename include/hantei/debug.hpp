/// Seeing what happened: shapes and results as text, shapes as lines, sets as a picture, and why a pair hits
/// or does not. `<hantei/hantei.hpp>` does not include it.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "debug/draw.hpp"
#include "debug/explain.hpp"
#include "debug/svg.hpp"
#include "debug/text.hpp"
#include "hantei.hpp"

HANTEI_DETAIL_END_HEADER
#endif
