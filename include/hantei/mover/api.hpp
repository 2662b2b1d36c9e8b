// The part of a move that is no template, and so can be compiled once.
#pragma once

#include "collector.hpp"
#include "request.hpp"

namespace hantei::detail::mover {

inline namespace HANTEI_DETAIL_MODE {

// `report` may be null.
HANTEI_DETAIL_API void run_move(const MoveRequest& request, Collect collect, const ReportTouch* report,
                                MoveOutcome& outcome);

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail::mover

#ifndef HANTEI_SEPARATE_COMPILATION
#include "definitions.hpp"
#endif
