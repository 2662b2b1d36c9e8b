/// `move_crowd`: many actors that keep out of each other and out of the walls. It includes the mover.
#pragma once

#include "core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "mover.hpp"
#include "mover/move_crowd.hpp"
#include "tiles.hpp"

namespace hantei {

/// See `Checker::move_crowd`.
template <class Actors, class Callback, class... Sets>
Result move_crowd(Actors&& actors, Callback&& callback, Sets&&... solids) {
    return Checker().move_crowd(actors, callback, solids...);
}

}  // namespace hantei

HANTEI_DETAIL_END_HEADER
#endif
