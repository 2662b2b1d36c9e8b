// One move, from the collecting of its obstacles to its rounded end.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "rounding.hpp"
#include "slider.hpp"
#include "straight_move.hpp"

namespace hantei::detail::mover {

class Move {
public:
    // `report` may be null.
    HANTEI_DETAIL_INLINE Move(const Scene& scene, const MoveRequest& request, const ReportTouch* report)
        : scene_(scene),
          request_(request),
          report_(report),
          around_(scene),
          caster_(around_, request.slopes,
                  request.slopes.has_up() && !request.drop_through ? OneWays::hold : OneWays::yield) {}

    HANTEI_DETAIL_INLINE void run(MoveOutcome& outcome) {
        // The skin has to cover the rounding of the motion that is made. Much less may be made than is asked
        // for, as when a game drops something to the floor by a huge one.
        const double travel = smaller(taxicab_length(request_.motion), times(scene_.size(), likely_sizes));
        outcome.invalid = collect(scene_.tolerance(travel), travel);
        StraightMove straight(around_, request_);
        if (straight.find()) {
            straight.report(outcome, report_ ? &trail_ : nullptr);
        } else {
            slide(travel, outcome);
        }
        HANTEI_DETAIL_ASSERT(outcome.contacts.on_floor == (outcome.contacts.floor_normal != Vec2d{}));
        HANTEI_DETAIL_ASSERT(outcome.contacts.on_wall == (outcome.contacts.wall_normal != Vec2d{}));
        if (report_) trail_.report_by_leg(caster_, *report_);
    }

private:
    // Few moves are longer than this many times the shape's width plus its height.
    static constexpr double likely_sizes = 16;

    // A slope turns a motion aside by up to about this many times its length.
    static constexpr double likely_turn = 1.125;

    // Starts again, with another tolerance, if the first has proved to be the wrong one.
    HANTEI_DETAIL_NOINLINE void slide(double travel, MoveOutcome& outcome) {
        const bool starts_outside = around_.starts_outside();
        for (bool is_strict = false;;) {
            Slider slider(caster_, request_, outcome.contacts, report_ ? &trail_ : nullptr);
            const bool is_free = slider.run(is_strict ? around_.starts_outside() : starts_outside);
            outcome.motion = slider.end();

            const double made = taxicab_length(outcome.motion);
            HANTEI_DETAIL_ASSERT(made < highest<double>);
            if (HANTEI_DETAIL_UNLIKELY(made > travel + times(scene_.size(), likely_sizes) +
                                                  around_.tolerance().least_thickness)) {
                travel = made + made;
            } else {
                outcome.is_stuck = !round(slider, is_free, outcome);
                if (HANTEI_DETAIL_LIKELY(!outcome.is_stuck) || !is_free || is_strict) break;
                // It may have slipped into a gap that is a little too narrow.
                is_strict = true;
            }
            outcome.contacts = {};
            trail_.clear();
            collect(is_strict ? scene_.tolerance(travel).strict() : scene_.tolerance(travel), travel);
        }
        if (HANTEI_DETAIL_UNLIKELY(outcome.is_stuck && !starts_outside)) outcome.motion = {};
    }

    // Keeps the obstacles of the region where the move will probably stay. Returns how many are invalid.
    HANTEI_DETAIL_RELEASE_INLINE std::size_t collect(const MoveTolerance& tolerance, double travel) {
        const double length = taxicab_length(request_.motion);
        const Vec2d motion = length > travel ? request_.motion * (travel / length) : request_.motion;
        const Vec2d aside =
            scene_.has_slopes ? Vec2d{std::abs(motion.y), std::abs(motion.x)} * likely_turn : Vec2d{};
        const Aabb<double> path = box_around(point_box(Vec2d{}), point_box(motion));
        const Vec2d drop = request_.slopes.up() * -smaller(request_.snap, scene_.size());
        const Aabb<double> region{path.x1 - larger(aside.x, -drop.x), path.y1 - larger(aside.y, -drop.y),
                                  path.x2 + larger(aside.x, drop.x), path.y2 + larger(aside.y, drop.y)};
        return around_.keep(grown(region, tolerance.hover + tolerance.least_thickness), tolerance).count;
    }

    // Returns whether the shape is then outside every solid.
    HANTEI_DETAIL_RELEASE_INLINE bool round(const Slider& slider, bool is_free, MoveOutcome& outcome) const {
        Vec2d& end = outcome.motion;
        if (scene_.numbers != Numbers::whole)
            return is_free &&
                   FloatRounder(caster_, outcome.contacts, slider.is_rising()).round(end, request_.motion);
        const auto point = is_free ? GridRounder(caster_, end, slider.bias()).find() : std::nullopt;
        // One that is stuck stays on the side that it came from.
        end = point.value_or(Vec2d{std::trunc(end.x), std::trunc(end.y)});
        HANTEI_DETAIL_ASSERT(end == nearest_whole(end));
        return point.has_value();
    }

    const Scene& scene_;
    const MoveRequest& request_;
    const ReportTouch* report_;
    Surroundings around_;
    Caster caster_;
    Trail trail_;
};

}  // namespace hantei::detail::mover
