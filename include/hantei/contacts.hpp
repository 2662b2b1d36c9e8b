/// `hitcheck_contacts`: the check that says how to part each pair. `<hantei/shapes.hpp>` includes it.
#pragma once

#include "check/contact_check.hpp"
#include "hitcheck.hpp"

namespace hantei {

/// `Result hitcheck_contacts([Edges,] a, b, shot [, hit])`: see `Checker::hitcheck_contacts`.
HANTEI_DETAIL_FREE_CALL(hitcheck_contacts)

/// `Result hitcheck_contacts_self([Edges,] set, shot [, hit])`: see `Checker::hitcheck_contacts_self`.
HANTEI_DETAIL_FREE_CALL(hitcheck_contacts_self)

}  // namespace hantei
