// The functions that api.hpp declares.
#pragma once

#include "api.hpp"
#include "move.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): they are inline, or else only one file includes this
namespace hantei::detail::mover {
inline namespace HANTEI_DETAIL_MODE {

HANTEI_DETAIL_API void run_move(const Scene& scene, const MoveRequest& request, const ReportTouch* report,
                                MoveOutcome& outcome) {
    Move(scene, request, report).run(outcome);
}

HANTEI_DETAIL_API bool run_fits(const Scene& scene) {
    Surroundings around(scene);
    around.keep(point_box(Vec2d{}), scene.tolerance(0));
    return around.starts_outside();
}

// Any surface blocks a step along one of the axes. Where another one blocks that step too, the two make a
// corner, and a step along the one finds the other. With no `up`, a one-way obstacle holds on every side, but
// not while the shape is inside it.
HANTEI_DETAIL_API InvalidCount run_touching(const Scene& scene, ReportTouch report) {
    const MoveTolerance tolerance = scene.tolerance(0);
    Surroundings around(scene);
    const InvalidCount invalid = around.keep(grown(point_box(Vec2d{}), tolerance.hover), tolerance);
    const Slopes no_slopes({}, 0);
    const Caster caster(around, no_slopes, OneWays::hold);
    Trail trail;
    const auto feel = [&](const Vec2d& from, const Vec2d& direction) {
        const Caster::Stop stop = caster.probe({from, 0}, direction, tolerance.hover - taxicab_length(from));
        if (stop.surface) trail.add({stop.at, 0}, {stop.at, 0}, stop.surface.normal, stop.surface.object);
        return stop;
    };
    for (const Vec2d& axis : {Vec2d{0, 1}, Vec2d{0, -1}, Vec2d{1, 0}, Vec2d{-1, 0}}) {
        const auto [at, surface] = feel({}, axis);
        if (!surface) continue;
        feel(at, turned_left(surface.normal));
        feel(at, -turned_left(surface.normal));
    }
    trail.report_by_object(caster, report);
    return invalid;
}

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail::mover
// NOLINTEND(misc-definitions-in-headers)
