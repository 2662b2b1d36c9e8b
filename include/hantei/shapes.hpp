/// Shapes beyond boxes, the exact tests between them, and the checks that say how to part each pair.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "check/contact_check.hpp"
#include "hitcheck.hpp"
#include "narrowphase/all.hpp"

namespace hantei {

/// `Result hitcheck_contacts([Edges,] a, b, shot [, hit])`: see `Checker::hitcheck_contacts`.
HANTEI_DETAIL_FREE_CALL(hitcheck_contacts)

/// `Result hitcheck_contacts_self([Edges,] set, shot [, hit])`: see `Checker::hitcheck_contacts_self`.
HANTEI_DETAIL_FREE_CALL(hitcheck_contacts_self)

}  // namespace hantei

HANTEI_DETAIL_END_HEADER
#endif
