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
    HANTEI_DETAIL_INLINE Move(const MoveRequest& request, Collect collect, const ReportTouch* report)
        : request_(request), collect_(collect), report_(report), size_(taxicab_length(request.extent)) {}

    HANTEI_DETAIL_INLINE void run(MoveOutcome& outcome) {
        // The skin has to cover the rounding of the motion that is made. Much less may be made than is asked
        // for, as when a game drops something to the floor by a huge one.
        const double travel = smaller(taxicab_length(request_.motion), times(size_, likely_sizes));
        Surroundings around(collect_, Tolerance::of(request_.numbers, request_.bounds, size_, travel));
        outcome.invalid = around.keep(likely_region(around.tolerance(), travel), room_);
        StraightMove straight(around, request_.slopes, request_.rules);
        if (!straight.find(request_.motion)) return slide(around, travel, outcome);

        outcome.motion = straight.end();
        outcome.contacts.on_floor = straight.is_on_floor();
        outcome.contacts.floor_normal = straight.floor_normal();
        if (report_ && straight.is_on_floor()) {
            trail_.add({}, {straight.end(), 1}, straight.floor_normal(), straight.floor_object());
            trail_.for_each_touch(caster_in(around), *report_);
        }
    }

private:
    // Few moves are longer than this many times the shape's width plus its height.
    static constexpr double likely_sizes = 16;

    // A slope turns a motion aside by up to about this many times its length.
    static constexpr double likely_turn = 1.125;

    HANTEI_DETAIL_INLINE Caster caster_in(const Surroundings& around) const {
        return {around, request_.slopes, request_.extent,
                request_.rules.drop_through ? OneWays::yield : OneWays::hold};
    }

    // Starts again, with another tolerance, if the first has proved to be the wrong one.
    HANTEI_DETAIL_NOINLINE void slide(Surroundings& around, double travel, MoveOutcome& outcome) {
        for (bool is_strict = false;;) {
            const Caster caster = caster_in(around);
            Slider slider(caster, request_.rules, request_.motion, outcome.contacts,
                          report_ ? &trail_ : nullptr);
            const bool is_free = slider.run();
            outcome.motion = slider.end();

            const double made = taxicab_length(outcome.motion);
            if (HANTEI_DETAIL_UNLIKELY(made >
                                       travel + times(size_, likely_sizes) + around.tolerance().reach)) {
                travel = made + made;
            } else {
                outcome.is_stuck = !round(caster, slider, is_free, outcome.motion);
                // It may have slipped into a gap that is a little too narrow.
                if (HANTEI_DETAIL_LIKELY(!outcome.is_stuck) || !is_free || is_strict) {
                    if (report_) trail_.for_each_touch(caster, *report_);
                    return;
                }
                is_strict = true;
            }
            outcome.contacts = {};
            trail_.clear();
            const Tolerance usual = Tolerance::of(request_.numbers, request_.bounds, size_, travel);
            around = Surroundings(collect_, is_strict ? usual.strict() : usual);
            outcome.invalid = around.keep(likely_region(usual, travel), room_);
        }
    }

    // Where the move will probably stay.
    HANTEI_DETAIL_RELEASE_INLINE Aabb<double> likely_region(const Tolerance& tolerance, double travel) const {
        const double length = taxicab_length(request_.motion);
        const Vec2d motion = length > travel ? request_.motion * (travel / length) : request_.motion;
        const Vec2d aside =
            request_.has_slopes ? Vec2d{std::abs(motion.y), std::abs(motion.x)} * likely_turn : Vec2d{};
        const Aabb<double> path = box_around(point_box(Vec2d{}), point_box(motion));
        const Vec2d drop = request_.slopes.up() * -smaller(request_.rules.snap, size_);
        const Aabb<double> region{path.x1 - larger(aside.x, -drop.x), path.y1 - larger(aside.y, -drop.y),
                                  path.x2 + larger(aside.x, drop.x), path.y2 + larger(aside.y, drop.y)};
        return grown(region, (request_.rules.is_whole ? 1 : 0) + tolerance.least_thickness());
    }

    // Returns whether the shape is then outside every solid.
    HANTEI_DETAIL_RELEASE_INLINE bool round(const Caster& caster, const Slider& slider, bool is_free,
                                            Vec2d& end) const {
        if (request_.numbers != Numbers::whole)
            return is_free &&
                   Settler(caster, request_.bounds, request_.numbers == Numbers::floats, slider.is_rising())
                       .settle(end);
        const auto point = is_free ? GridRounder(caster, end, slider.bias()).find() : std::nullopt;
        // One that is stuck stays on the side that it came from.
        end = point.value_or(Vec2d{std::trunc(end.x), std::trunc(end.y)});
        return point.has_value();
    }

    const MoveRequest& request_;
    Collect collect_;
    const ReportTouch* report_;
    double size_;
    Surroundings::Room room_;
    Trail trail_;
};

}  // namespace hantei::detail::mover
