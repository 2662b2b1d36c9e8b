// The part of the mover that is no template, and so can be compiled once.
#pragma once

#include "obstacles.hpp"
#include "request.hpp"

namespace hantei::detail::mover {
inline namespace HANTEI_DETAIL_MODE {

// `report` may be null.
HANTEI_DETAIL_API void run_move(const Scene& scene, const MoveRequest& request, const ReportTouch* report,
                                MoveOutcome& outcome);

HANTEI_DETAIL_API void run_bounce(const Scene& scene, const MoveRequest& request, Flight& flight,
                                  MoveOutcome& outcome);

HANTEI_DETAIL_API bool run_fits(const Scene& scene);

// Returns the invalid objects.
HANTEI_DETAIL_API InvalidCount run_touching(const Scene& scene, ReportTouch report);

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail::mover

#ifndef HANTEI_SEPARATE_COMPILATION
#include "definitions.hpp"
#endif
