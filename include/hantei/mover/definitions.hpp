// The functions that api.hpp declares, and the stages that a move goes through.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "api.hpp"
#include "bouncer.hpp"
#include "slider.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): they are inline, or else only one file includes this
namespace hantei::detail::mover {

// The commonest move where there are slopes: one straight line, through the air or along the floor that the
// shape stands on.
//
// It is proved free by a separating line for each obstacle: the floor's own, or a face that has both ends of
// the move well outside it. Whatever cannot be proved in this way is left to the slider, which would find the
// same line in six passes over the obstacles instead of two.
class StraightMove : Caster {
public:
    HANTEI_DETAIL_INLINE StraightMove(const Caster& caster, const MoveRequest& request)
        : Caster(caster), request_(request) {}

    // Gives the outcome only if the move is straight, and needs no rounding. `log` may be null.
    HANTEI_DETAIL_RELEASE_INLINE bool run(MoveOutcome& outcome, TouchLog* log) {
        const Vec2d& motion = request_.motion;
        if (around_.starts_enclosed() || request_.drop_through) return false;
        end_ = motion;
        Vec2d snapped = motion;
        if (slopes_.has_up() && !slopes_.is_rising(motion)) {
            on_floor_ = find_floor(motion);
            snapped = on_floor_ ? end_ : motion - slopes_.up() * (request_.snap + tolerance_.hover);
        }
        if (!around_.has_kept(
                box_around(box_around(point_box(Vec2d{}), point_box(end_)), point_box(snapped))))
            return false;

        // The game's rounding cannot change a gap to a level floor.
        const bool may_drift = on_floor_ && (times(end_.x, normal_.x) != 0 || times(end_.y, normal_.y) != 0);
        if (is_whole() && (may_drift || end_ != nearest_whole(end_))) return false;
        const double least_gap = may_drift ? times(tolerance_.error, MoveTolerance::most_drift) : 0;
        for (const Obstacle& obstacle : around_.kept()) {
            if (obstacle.is_moving) return false;
            if (on_floor_ && obstacle.gap_along(normal_, {}) >= least_gap) continue;
            if (!is_clear_of(obstacle, snapped)) return false;
        }
        HANTEI_DETAIL_ASSERT(!on_floor_ || slopes_.is_floor(normal_));
        outcome.motion = end_;
        outcome.contacts.on_floor = on_floor_;
        outcome.contacts.floor_normal = normal_;
        if (log && on_floor_) log->add({}, {end_, 1}, normal_, *floor_);
        return true;
    }

private:
    // Looks for a floor that the shape touches from start to end, away from its corners.
    HANTEI_DETAIL_RELEASE_INLINE bool find_floor(const Vec2d& motion) {
        for (const Obstacle& obstacle : around_.kept()) {
            std::size_t touched = 0;
            double widest = lowest<double>;
            obstacle.for_each_gap({}, {}, [&](std::size_t k, double gap, double) HANTEI_DETAIL_INLINE_LAMBDA {
                touched = gap > widest ? k : touched;
                widest = larger(widest, gap);
            });
            if (widest < 0 || widest > tolerance_.touch) continue;
            const Face face = obstacle.face(touched);
            if (!slopes_.is_floor(face.normal)) return false;
            if (obstacle.is_one_way && !(face.is_of_q && is_top(obstacle, face.normal, true))) return false;
            // A motion that leaves a falling floor is put back on it only by the snap.
            if (dot(motion, face.normal) > times(request_.snap, slopes_.height(face.normal))) return false;
            const Vec2d end = along_floor(motion, face.normal, slopes_.up()),
                        along = turned_left(face.normal);
            const double way = dot(along, end);
            if (smaller(way, 0.0) - dot(along, face.from) <= tolerance_.touch ||
                dot(along, face.to) - larger(way, 0.0) <= tolerance_.touch)
                continue;
            end_ = end;
            normal_ = face.normal;
            floor_ = &obstacle;
            return true;
        }
        return false;
    }

    HANTEI_DETAIL_RELEASE_INLINE bool is_clear_of(const Obstacle& obstacle, const Vec2d& snapped) const {
        double widest = lowest<double>;
        obstacle.for_each_gap(
            {}, end_, [&](std::size_t k, double gap, double change) HANTEI_DETAIL_INLINE_LAMBDA {
                if (gap > tolerance_.touch)
                    widest = larger(widest, gap + smaller(change, dot(obstacle.face(k).normal, snapped)));
            });
        return widest > tolerance_.touch;
    }

    const MoveRequest& request_;
    Vec2d end_{}, normal_{};
    const Owner* floor_ = nullptr;
    bool on_floor_ = false;
};

// One move, from the collecting of its obstacles to its rounded end. It slides unless it `Bounces`.
template <bool Bounces>
class Move {
public:
    // `report` may be null. Only a move that bounces has a flight.
    HANTEI_DETAIL_INLINE Move(const Scene& scene, const MoveRequest& request, const ReportTouch* report,
                              Flight* flight)
        : scene_(scene),
          request_(request),
          report_(report),
          flight_(flight),
          around_(scene),
          caster_(around_, request.slopes, request.drop_through ? OneWays::yield : OneWays::hold),
          log_(caster_) {}

    HANTEI_DETAIL_INLINE void run(MoveOutcome& outcome) {
        // The skin has to cover the rounding of the motion that is made. Much less may be made than is asked
        // for, as when a game drops something to the floor by a huge one.
        travel_ = smaller(taxicab_length(request_.motion), times(scene_.size(), likely_sizes));
        // A point has no size to go by, and one that settles at the origin would be left with no tolerance.
        if (Bounces && scene_.size() == 0) travel_ = taxicab_length(request_.motion);
        // The game rounds a turning solid by a share of its radius.
        if (scene_.has_turning_solids)
            travel_ += start_interval({}, request_.motion, scene_.tolerance(travel_));
        outcome.invalid = collect(scene_.tolerance(travel_));
        if (Bounces || around_.until() < 1 ||
            !StraightMove(caster_, request_).run(outcome, report_ ? &log_ : nullptr))
            slide_and_round(outcome);
        HANTEI_DETAIL_ASSERT(outcome.contacts.on_floor == (outcome.contacts.floor_normal != Vec2d{}));
        HANTEI_DETAIL_ASSERT(outcome.contacts.on_wall == (outcome.contacts.wall_normal != Vec2d{}));
        if (report_) log_.report(TouchLog::by_leg, *report_);
    }

private:
    // A slope turns a motion aside by up to about this many times its length.
    static constexpr double likely_turn = 1.125;

    HANTEI_DETAIL_NOINLINE void slide_and_round(MoveOutcome& outcome) {
        const bool starts_outside = around_.starts_outside();
        bool is_free = slide(request_, starts_outside, outcome.contacts);
        // The tolerance was too fine if the shape has gone much further than was likely.
        while (HANTEI_DETAIL_UNLIKELY(taxicab_length(end_.at) > travel_ + times(scene_.size(), likely_sizes) +
                                                                    around_.tolerance().least_thickness)) {
            travel_ = 2 * taxicab_length(end_.at);
            start_again(scene_.tolerance(travel_));
            is_free = slide(request_, starts_outside && around_.starts_outside(), outcome.contacts);
        }
        Fit fit = round(is_free, outcome);
        if (HANTEI_DETAIL_UNLIKELY(fit != Fit::clear) && is_free)
            fit = round(slide_clear_of_gaps(fit, starts_outside, outcome.contacts), outcome);
        outcome.is_stuck = fit == Fit::inside;
        // A whole ball may have no place near its end that is on the right side of a thin wall.
        if (HANTEI_DETAIL_UNLIKELY(outcome.is_stuck &&
                                   (!starts_outside || (Bounces && scene_.numbers == Numbers::whole))))
            outcome.motion = {};
        if constexpr (Bounces) Bouncer(caster_, request_, *flight_, {outcome.motion, 1}).bounce_ahead();
    }

    // Returns whether the shape has ended outside every solid.
    HANTEI_DETAIL_NOINLINE bool slide(MoveRequest request, bool starts_outside, Contacts& contacts) {
        contacts = {};
        log_.clear();
        if constexpr (Bounces) flight_->start(request.motion);
        bool is_free = run_interval(request, starts_outside, contacts);
        while (HANTEI_DETAIL_UNLIKELY(around_.until() < 1) && is_free) {
            const MoveTolerance tolerance = around_.tolerance();
            start_interval({end_.at, around_.until()}, Bounces ? flight_->course : request.motion, tolerance);
            collect(tolerance, padding_);
            request.max_push_out.reset();
            is_free = run_interval(request, !around_.overlaps(from_, tolerance.touch), contacts);
        }
        // Backing away from one side of a wedge at a time, as the rounders do, could take a point through the
        // other.
        if (HANTEI_DETAIL_UNLIKELY(scene_.size() == 0) && is_free)
            end_.at = PushOut(caster_, {end_.at, 1}, PushOut::safe).backed_away(0);
        if (Bounces || from_.time > 0) end_.at = without_rounding(end_.at, request.motion);
        HANTEI_DETAIL_ASSERT(taxicab_length(end_.at) < highest<double>);
        return is_free;
    }

    HANTEI_DETAIL_RELEASE_INLINE bool run_interval(MoveRequest& request, bool starts_outside,
                                                   Contacts& contacts) {
        if constexpr (Bounces) {
            Bouncer bouncer(caster_, request, *flight_, from_);
            const bool is_free = bouncer.run(starts_outside);
            end_ = bouncer.end();
            return is_free;
        } else {
            Slider slider(caster_, request, contacts, report_ ? &log_ : nullptr, from_);
            const bool is_free = slider.run(starts_outside);
            const bool was_pushed = from_.time > 0 && end_.was_pushed;
            end_ = slider.end();
            end_.was_pushed |= was_pushed;
            request.corner_slip = slider.slip_left();
            return is_free;
        }
    }

    double start_interval(const Place& from, const Vec2d& velocity, const MoveTolerance& tolerance) {
        from_ = from;
        return around_.start_interval(from, taxicab_length(velocity), tolerance);
    }

    HANTEI_DETAIL_NOINLINE void start_again(const MoveTolerance& tolerance, double padding = 0) {
        if (scene_.has_turning_solids) start_interval({}, request_.motion, tolerance);
        collect(tolerance, padding);
    }

    // The shape has slipped into a gap that is too narrow to round in, so the solids are padded by its skin.
    // One that has started in such a gap is only kept out of those that are narrower than itself.
    HANTEI_DETAIL_NOINLINE bool slide_clear_of_gaps(Fit fit, bool starts_outside, Contacts& contacts) {
        const MoveTolerance usual = scene_.tolerance(travel_);
        MoveRequest request = request_;
        if (starts_outside) request.max_push_out = usual.least_thickness;
        start_again(usual.touching_within(usual.error / 2), usual.skin);
        bool is_free = slide(request, around_.starts_outside(), contacts);
        if (!is_free) {
            start_again(fit == Fit::inside ? usual.touching_within(usual.error) : usual);
            is_free = slide(request, around_.starts_outside(), contacts);
        }
        collect(usual);
        return is_free;
    }

    // Keeps the obstacles of the region where the move will probably stay. Returns how many are invalid.
    HANTEI_DETAIL_RELEASE_INLINE std::size_t collect(const MoveTolerance& tolerance, double padding = 0) {
        const double length = taxicab_length(request_.motion);
        // A point has no size to go by. A faster shape would meet too few of the obstacles that it could.
        double most = Bounces && scene_.size() == 0 ? travel_ : times(scene_.size(), likely_sizes);
        if constexpr (Bounces) most = smaller(most, larger(flight_->widest_reach, scene_.size()));
        Vec2d motion = length > most ? request_.motion * (most / length) : request_.motion;
        if (scene_.has_turning_solids) motion *= around_.until() - from_.time;
        const Vec2d aside = scene_.has_slopes && !Bounces
                                ? Vec2d{std::abs(motion.y), std::abs(motion.x)} * likely_turn
                                : Vec2d{};
        // A ball may go any way.
        const Aabb<double> path = Bounces ? grown(point_box(from_.at), taxicab_length(motion))
                                          : box_around(from_.at, from_.at + motion);
        padding_ = padding;
        const Vec2d drop = request_.slopes.up() * -smaller(request_.snap, scene_.size());
        const Aabb<double> region{path.x1 - larger(aside.x, -drop.x), path.y1 - larger(aside.y, -drop.y),
                                  path.x2 + larger(aside.x, drop.x), path.y2 + larger(aside.y, drop.y)};
        return around_.keep(grown(region, tolerance.hover + tolerance.least_thickness), tolerance, padding)
            .count;
    }

    HANTEI_DETAIL_RELEASE_INLINE Fit round(bool is_free, MoveOutcome& outcome) const {
        const Contacts& contacts = outcome.contacts;
        outcome.motion = end_.at;
        if (scene_.numbers != Numbers::whole)
            return is_free ? FloatRounder(caster_, contacts, request_.motion).round(outcome.motion)
                           : Fit::inside;

        const auto slide_from = [&](const Vec2d& start) {
            Contacts ignored;
            Slider slider(caster_, request_, ignored, nullptr, {start, 0});
            slider.run(true);
            return slider.end();
        };
        const GridRounder::LookAhead look_ahead(&slide_from);
        const bool is_stopped =
            (contacts.on_wall || contacts.on_ceiling) && !end_.was_pushed && from_.time == 0;
        const GridRounder rounder(caster_, end_, contacts.floor_normal, is_stopped ? &look_ahead : nullptr);
        auto point = is_free ? rounder.find() : std::nullopt;
        // The rounder backs out of a nook toward the start, which is not the way that a pushed shape has
        // come.
        if (!point && is_free && end_.was_pushed)
            point = PushOut(caster_, {end_.at, 1}, PushOut::safe).whole_place_in_nook();
        if (point && scene_.has_turning_solids)
            point = GridRounder(caster_, {*point, {}}, {}, nullptr).clear_of_turning_solids();
        // One that is stuck stays on the side that it came from.
        outcome.motion = point.value_or(Vec2d{std::trunc(end_.at.x), std::trunc(end_.at.y)});
        HANTEI_DETAIL_ASSERT(outcome.motion == nearest_whole(outcome.motion));
        return point ? Fit::clear : Fit::inside;
    }

    const Scene& scene_;
    const MoveRequest& request_;
    const ReportTouch* report_;
    Flight* flight_;
    Surroundings around_;
    Caster caster_;
    TouchLog log_;
    double travel_ = 0;   // The longest move that the tolerance covers.
    double padding_ = 0;  // Of the obstacles that are kept.
    Place from_{};        // Where the latest interval has started.
    SlideEnd end_{};
};

inline namespace HANTEI_DETAIL_MODE {

HANTEI_DETAIL_API void run_move(const Scene& scene, const MoveRequest& request, const ReportTouch* report,
                                MoveOutcome& outcome) {
    Move<false>(scene, request, report, nullptr).run(outcome);
}

HANTEI_DETAIL_API void run_bounce(const Scene& scene, const MoveRequest& request, Flight& flight,
                                  MoveOutcome& outcome) {
    Move<true>(scene, request, nullptr, &flight).run(outcome);
    if (outcome.is_stuck) flight.velocity = request.motion;
    if (scene.numbers == Numbers::whole && flight.velocity != request.motion)
        flight.velocity = whole_velocity(flight.velocity, request.motion, flight.restitution);
}

// A move may start a touch deep in a surface, but is stuck unless it can end no more than an error deep. So a
// shape that is deeper than that needs room to back away.
HANTEI_DETAIL_API bool run_fits(const Scene& scene) {
    const MoveTolerance tolerance = scene.tolerance(0);
    Surroundings around(scene);
    around.keep(point_box(Vec2d{}), tolerance);
    const bool is_outside = around.starts_outside();
    if (!is_outside || !around.overlaps({}, tolerance.error)) return is_outside;
    around.keep(grown(point_box(Vec2d{}), tolerance.least_thickness),
                tolerance.touching_within(tolerance.error));
    const Slopes no_slopes({}, 0);
    const Caster caster(around, no_slopes, OneWays::yield);
    return PushOut(caster, {}, PushOut::safe).find(tolerance.least_thickness).has_value();
}

// Any surface blocks a step along one of the axes. Where another one blocks that step too, the two make a
// corner, and a step along the one finds the other. Every obstacle is taken as one-way, and with no `up` it
// then holds on every side, but not while the shape is inside it.
HANTEI_DETAIL_API InvalidCount run_touching(const Scene& scene, ReportTouch report) {
    const MoveTolerance tolerance = scene.tolerance(0);
    Surroundings around(scene, true);
    const InvalidCount invalid = around.keep(grown(point_box(Vec2d{}), tolerance.hover), tolerance);
    const Slopes no_slopes({}, 0);
    const Caster caster(around, no_slopes, OneWays::hold);
    TouchLog log(caster);
    const auto feel = [&](const Vec2d& from, const Vec2d& direction) {
        const Caster::Stop stop = caster.probe({from, 0}, direction, tolerance.hover - taxicab_length(from));
        if (stop.surface) log.add({stop.at, 0}, {stop.at, 0}, stop.surface.normal, stop.surface);
        return stop;
    };
    for (const Vec2d& axis : {Vec2d{0, 1}, Vec2d{0, -1}, Vec2d{1, 0}, Vec2d{-1, 0}}) {
        const auto [at, surface] = feel({}, axis);
        if (!surface) continue;
        feel(at, turned_left(surface.normal));
        feel(at, -turned_left(surface.normal));
    }
    log.report(TouchLog::by_object, report);
    return invalid;
}

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail::mover
// NOLINTEND(misc-definitions-in-headers)
