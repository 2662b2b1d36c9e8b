/// The box check alone: `hitcheck`, `hitcheck_self`, `hitcheck_others`, `Checker`, and every kind of set.
#pragma once

#include "check/checker.hpp"
#include "check/free_call.hpp"
#include "sets/adapters.hpp"
#include "sets/view.hpp"

namespace hantei {

/// `Result hitcheck([Edges,] a, b, shot [, hit])`: see `Checker::hitcheck`. Small sets use no heap.
HANTEI_DETAIL_FREE_CALL(hitcheck)

/// `Result hitcheck_self([Edges,] set, shot [, hit])`: see `Checker::hitcheck_self`.
HANTEI_DETAIL_FREE_CALL(hitcheck_self)

/// `Result hitcheck_others([Edges,] set, shot [, hit])`: see `Checker::hitcheck_others`.
HANTEI_DETAIL_FREE_CALL(hitcheck_others)

}  // namespace hantei
