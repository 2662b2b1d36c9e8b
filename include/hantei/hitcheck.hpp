/// The box check alone: `hitcheck` and its same-set forms, pairs as data, `Checker`, and every kind of set.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "check/checker.hpp"
#include "sets/joined.hpp"

namespace hantei {

/// `Result hitcheck([Edges,] a, b, shot [, hit])`: see `Checker::hitcheck`. Small sets use no heap.
HANTEI_DETAIL_FREE_CALL(hitcheck)

/// `Result hitcheck_self([Edges,] set, shot [, hit])`: see `Checker::hitcheck_self`.
HANTEI_DETAIL_FREE_CALL(hitcheck_self)

/// `Result hitcheck_others([Edges,] set, shot [, hit])`: see `Checker::hitcheck_others`.
HANTEI_DETAIL_FREE_CALL(hitcheck_others)

/// `Result hitcheck_pairs([Edges,] a, b, out)`: see `Checker::hitcheck_pairs`.
HANTEI_DETAIL_FREE_CALL(hitcheck_pairs)

/// `Result hitcheck_pairs_self([Edges,] set, out)`: see `Checker::hitcheck_pairs_self`.
HANTEI_DETAIL_FREE_CALL(hitcheck_pairs_self)

/// `Result hitcheck_count([Edges,] a, b)`: see `Checker::hitcheck_count`.
HANTEI_DETAIL_FREE_CALL(hitcheck_count)

/// `Result hitcheck_count_self([Edges,] set)`: see `Checker::hitcheck_count_self`.
HANTEI_DETAIL_FREE_CALL(hitcheck_count_self)

}  // namespace hantei

HANTEI_DETAIL_END_HEADER
#endif
