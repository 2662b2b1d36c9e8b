/// `hitcheck_swept`: the check for fast movers, with the box check and every shape.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "check/swept_check.hpp"
#include "hitcheck.hpp"
#include "shapes.hpp"

namespace hantei {

/// `Result hitcheck_swept([Edges,] a, b, shot [, hit])`: see `Checker::hitcheck_swept`.
HANTEI_DETAIL_FREE_CALL(hitcheck_swept)

/// `Result hitcheck_swept_self([Edges,] set, shot [, hit])`: see `Checker::hitcheck_swept_self`.
HANTEI_DETAIL_FREE_CALL(hitcheck_swept_self)

}  // namespace hantei

HANTEI_DETAIL_END_HEADER
#endif
