// The function that api.hpp declares.
#pragma once

#include "api.hpp"
#include "move.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): it is inline, or else only one file includes this
namespace hantei::detail::mover {
inline namespace HANTEI_DETAIL_MODE {

HANTEI_DETAIL_API void run_move(const MoveRequest& request, Collect collect, const ReportTouch* report,
                                MoveOutcome& outcome) {
    Move(request, collect, report).run(outcome);
}

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail::mover
// NOLINTEND(misc-definitions-in-headers)
