// The course of a move: out of any overlap, along the surfaces that it meets, and down onto the floor.
//
// The shape and the solids move together, through one frame. Wherever the shape meets something, its velocity
// is chosen afresh from the one that was wanted: along one of the surfaces that it touches, or else in the
// corner of two. Sliding what is left of an earlier slide, as the textbook does, is what makes corners
// jitter.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

#include "../narrowphase/depenetration.hpp"
#include "rounding.hpp"
#include "steps.hpp"
#include "touch_log.hpp"

namespace hantei::detail::mover {

// The shortest way out for a shape that is inside solids, by the narrow phase's depenetration.
//
// Any level has an outside, but a shape that is squeezed between two walls must not jump through one. To get
// past a solid it would have to go more than half of its own extent, so a safe push goes no further.
class PushOut : Caster {
public:
    enum Kind { safe, anywhere };

    PushOut(const Caster& caster, const Place& start, Kind kind)
        : Caster(caster), start_(start), is_safe_(kind == safe) {}

    // A free place that is at most `limit` away.
    std::optional<Vec2d> find(double limit) const {
        if (const auto place = out_of_padding()) return place;
        if (is_safe_) limit = smaller(limit, half_of(scene().size()));
        const Obstacle::Feature deepest =
            nearest_side(start_, {{0, -1}, 0, 0, false},
                         [](const Obstacle& obstacle, const auto& /*side*/) { return !obstacle.is_one_way; });
        // No way is shorter than the deepest overlap, so the ray along its normal is usually the only one.
        Depenetration<PushOut, double> search(*this, limit, tolerance_.touch);
        search.try_ray(deepest.normal);
        if (!search.best() || to_polar(*search.best()).length > tolerance_.touch - deepest.gap)
            search.try_all_round(slopes_.has_up() ? slopes_.up() : Vec2d{0, -1});
        if (!search.best()) return std::nullopt;
        HANTEI_DETAIL_ASSERT(accepts(*search.best()));
        return start_.at + *search.best();
    }

    // A place that is a margin away from the near solids, as far as it is free.
    HANTEI_DETAIL_NOINLINE Vec2d backed_away(double margin) const {
        const auto [direction, length] = along_bisector(margin);
        return probe(start_, direction, length).at;
    }

    // The whole places next to a free one may all lie in the sides of its nook. This one is further out.
    std::optional<Vec2d> whole_place_in_nook() const {
        constexpr double over_half_a_diagonal = 0.75;
        const SlideEnd roomy{backed_away(over_half_a_diagonal), {}, true};
        return GridRounder(*this, roomy, {}, nullptr, start_.time).find();
    }

    // The next three are the Space that the depenetration searches.

    double blocked_length(const Vec2d& push, const Vec2d& direction, double limit) const {
        const Place place{start_.at + push, start_.time};
        // Within an outline, an edge that the shape only touches has yet to be crossed.
        const bool is_enclosed = around_.is_enclosed(place);
        const double least_depth = is_enclosed ? -tolerance_.touch : tolerance_.touch;
        double blocked = 0;
        around_.for_each(point_box(place.at), [&](const Obstacle& obstacle) {
            const Vec2d point = place.seen_from(obstacle);
            if (obstacle.overlaps(point, least_depth) && is_in_the_way(obstacle))
                blocked = larger(blocked, -obstacle.at(point).entry(-direction, obstacle.radius).time);
        });
        if (!is_enclosed || blocked > tolerance_.error) return blocked;
        const double ahead = limit + tolerance_.touch;
        return larger(times(ahead, free_share({place, direction * ahead, 0})), tolerance_.touch);
    }

    Entry<double> cast(const Vec2d& push, const Vec2d& motion) const {
        const auto [direction, length] = to_polar(motion);
        HANTEI_DETAIL_ASSERT(length > 0);
        const Stop stop = probe({start_.at + push, start_.time}, direction, length);
        const double time = dot(stop.at - (start_.at + push), direction) / length;
        return {time, -stop.surface.normal};
    }

    bool accepts(const Vec2d& push) const {
        // A tight nook may have no whole place in it.
        return (!is_safe_ || is_short(push)) &&
               (!is_whole() || GridRounder(*this, {start_.at + push, {}}, {}, nullptr, start_.time).find() ||
                (scene().has_turning_solids &&
                 PushOut(*this, {start_.at + push, start_.time}, safe).whole_place_in_nook()));
    }

private:
    // A point is padded by the tolerance of each move, so it may start in a padding that has grown since its
    // last one. In a wedge the shortest way out of that would lead through a wall.
    std::optional<Vec2d> out_of_padding() const {
        const double thickness = tolerance_.least_thickness;
        if (scene().size() >= thickness || around_.overlaps(start_, thickness / 2) ||
            around_.is_enclosed(start_))
            return std::nullopt;
        const auto [direction, length] = along_bisector(0);
        const Vec2d place = start_.at + direction * length;
        return around_.overlaps({place, start_.time}, tolerance_.touch) ? std::nullopt : std::optional(place);
    }

    // The way that leaves the near solids behind by a margin. A corridor has none.
    Polar<double> along_bisector(double margin) const {
        const double range = margin + tolerance_.least_thickness;
        const auto for_each_side = [&](auto visit) {
            around_.for_each(grown(point_box(start_.at), range), [&](const Obstacle& obstacle) {
                const Obstacle::Feature side = obstacle.nearest(start_.seen_from(obstacle));
                if (!obstacle.is_one_way && side.gap < range) visit(side.normal, margin - side.gap);
            });
        };
        Vec2d left{}, right{};
        for_each_side([&](const Vec2d& normal, double /*missing*/) {
            if (cross(left, normal) >= 0) left = normal;
            if (cross(right, normal) <= 0) right = normal;
        });
        Polar<double> way{to_polar(left + right).direction, 0};
        double least_gain = 1;
        for_each_side([&](const Vec2d& normal, double missing) {
            const double gain = dot(normal, way.direction);
            least_gain = smaller(least_gain, gain);
            way.length = larger(way.length, missing / larger(gain, same_normal_sine));
        });
        return {way.direction, least_gain < same_normal_sine ? 0 : way.length};
    }

    // A slanted push could pass a solid by the shape's thin side, so it is measured against each one too.
    bool is_short(const Vec2d& push) const {
        const auto is_too_far = [&](const Vec2d& direction, double length) {
            return length > half_of(scene().extent_along(direction));
        };
        const auto [direction, length] = to_polar(push);
        return !is_too_far(direction, length) &&
               !around_.any_at(start_, [&](const Obstacle& obstacle, const Vec2d& point) {
                   const Vec2d normal = obstacle.nearest(point + push).normal;
                   return !obstacle.is_one_way && is_too_far(normal, -obstacle.gap_along(normal, point));
               });
    }

    // A shape with no thickness has been padded, and may have to lose that much too.
    double half_of(double extent) const { return (extent + tolerance_.least_thickness) / 2; }

    // A safe push does not take a shape down through the one-way floor that it is above.
    bool is_in_the_way(const Obstacle& obstacle) const {
        if (!obstacle.is_one_way) return true;
        const Obstacle::Feature nearest = obstacle.nearest(start_.seen_from(obstacle));
        return counts(obstacle) && nearest.gap >= -tolerance_.touch &&
               slopes_.faces(nearest.normal, obstacle.top);
    }

    Place start_;
    bool is_safe_;
};

// The legs' roundings must not show in a motion that is kept in full.
HANTEI_DETAIL_RELEASE_INLINE Vec2d without_rounding(const Vec2d& end, const Vec2d& unobstructed) {
    const double noise = times(taxicab_length(unobstructed), move_rounding);
    return {std::abs(end.x - unobstructed.x) <= noise ? unobstructed.x : end.x,
            std::abs(end.y - unobstructed.y) <= noise ? unobstructed.y : end.y};
}

// A whole shape may have to stop this many units short of a corner.
inline constexpr double whole_corner_gap = 2;

class Slider : Caster {
public:
    // `log` may be null.
    HANTEI_DETAIL_INLINE Slider(const Caster& caster, const MoveRequest& request, Contacts& contacts,
                                TouchLog* log, const Place& start = {})
        : Caster(caster),
          request_(request),
          steps_(caster, request.step_height, request.snap),
          contacts_(contacts),
          log_(log),
          place_(start),
          until_(around_.until()),
          slip_left_(request.corner_slip),
          wanted_(request.motion),
          is_rising_(slopes_.is_rising(request.motion)) {}

    // Returns whether the shape has ended outside every solid.
    HANTEI_DETAIL_RELEASE_INLINE bool run(bool starts_outside) {
        if (HANTEI_DETAIL_UNLIKELY(!starts_outside) &&
            !push_out(request_.max_push_out ? PushOut::anywhere : PushOut::safe,
                      request_.max_push_out.value_or(no_limit<double>)))
            return give_way(0);
        if (slopes_.has_up() && (scene().has_moving_solids || request_.drop_through)) start_from_floor();
        if (!slide()) return give_way(pusher_speed_);
        if (slopes_.has_up() && !is_rising_ && !ends_on_step_) follow_floor();
        if (is_whole() && contacts_.on_wall && !contacts_.on_floor && !was_pushed_) slip_to_floor();
        HANTEI_DETAIL_ASSERT(place_.time == until_);
        return true;
    }

    HANTEI_DETAIL_INLINE double slip_left() const { return slip_left_; }

    HANTEI_DETAIL_INLINE SlideEnd end() const {
        const bool is_cornered = contacts_.on_floor && (contacts_.on_wall || contacts_.on_ceiling);
        return {place_.at, is_cornered || taxicab_length(velocity_) <= tolerance_.error ? Vec2d{} : velocity_,
                was_pushed_};
    }

private:
    static constexpr std::size_t most_blockers = 6;

    // Solids that close like scissors push the shape out at up to this many times their speed, or crush it.
    static constexpr double most_squeeze = 8;

    // A round corner is followed in steps of this share of its radius.
    static constexpr double curve_step = 1.0 / 16;

    struct Blocker {
        Surface surface;
        bool is_floor;
    };

    // A velocity that nothing blocks at once, and the surfaces that it runs along.
    struct Course {
        Vec2d velocity;
        const Blocker *first, *second;
    };

    HANTEI_DETAIL_NOINLINE bool push_out(PushOut::Kind kind, double limit) {
        const OneWays one_ways = kind == PushOut::safe ? OneWays::hold : OneWays::yield;
        const auto free_place = PushOut(with(one_ways), place_, kind).find(limit);
        if (!free_place) return false;
        place_.at = *free_place;
        was_pushed_ = true;
        return true;
    }

    // For a shape that cannot move: lets the solids finish their motions.
    HANTEI_DETAIL_NOINLINE bool give_way(double most_push) {
        place_.time = until_;
        if (!around_.overlaps(place_, tolerance_.touch) && !around_.is_enclosed(place_)) return true;
        return most_push > 0 && push_out(PushOut::safe, most_push);
    }

    HANTEI_DETAIL_NOINLINE void start_from_floor() {
        // The game rounds a lift's move as well as its rider's, which can part them by more than a touch.
        const double gap_to_lift = larger(tolerance_.hover, tolerance_.twice_touch());
        const double reshaping = is_whole() && scene().has_turning_solids ? whole_reshaping : 0;
        const auto [below, floor] = with(OneWays::hold).probe(place_, -slopes_.up(), gap_to_lift + reshaping);
        if (!floor || (reshaping > 0 && floor.angle == 0 && slopes_.height(place_.at - below) > gap_to_lift))
            return;
        if (floor.angle != 0) overshoot_ = reshaping;
        if (counts(floor)) {
            if (steps_.is_floor({below, place_.time}, floor, wanted_)) wanted_ += floor.motion;
            return;
        }
        // It has to end clearly inside, or the surface would hold it again in the next frame. On a steep
        // slope that could be a long way down.
        if (!slopes_.is_floor(floor.normal)) return;
        const double gap = floor.gap + dot(floor.normal, place_.at - below + wanted_ - floor.motion);
        const double missing = (gap + tolerance_.twice_touch()) / slopes_.height(floor.normal);
        if (missing > 0 && !is_rising_) wanted_ -= slopes_.up() * (is_whole() ? std::ceil(missing) : missing);
    }

    // Returns false if the shape is crushed, or the rest of its motion is dropped.
    HANTEI_DETAIL_RELEASE_INLINE bool slide() {
        const Vec2d unobstructed = place_.at + wanted_ * (until_ - place_.time);
        while (place_.time < until_) {
            Course course{};
            if (HANTEI_DETAIL_UNLIKELY(around_.is_out_of_time()) || !steer(course)) return false;
            if (course.first && request_.step_height > 0 &&
                (step_over(course.first) || step_over(course.second)))
                continue;
            if (course.first && slip_left_ > 0 && slip_round_corner()) continue;
            const Place before = place_;
            advance(course);
            // Where numbers are too far apart to add up, every further leg would be this one again.
            if (HANTEI_DETAIL_UNLIKELY(place_.time == before.time && place_.at == before.at)) return false;
        }
        place_ = {without_rounding(place_.at, unobstructed), until_};
        return true;
    }

    HANTEI_DETAIL_RELEASE_INLINE bool steer(Course& course) {
        blocker_count_ = 0;
        course = {wanted_, nullptr, nullptr};
        if (is_open(course.velocity)) return true;
        for (std::size_t k = 0; k < blocker_count_; ++k) {
            const Blocker& blocker = blockers_[k];
            const Surface& surface = blocker.surface;
            const Vec2d relative = wanted_ - surface.motion;
            if (dot(relative, surface.normal) >= 0) continue;
            const Vec2d along = blocker.is_floor ? along_floor(relative, surface.normal, slopes_.up())
                                                 : along_wall(relative, surface.normal, slopes_.up());
            course = {surface.motion + along, &blocker, nullptr};
            if (is_open(course.velocity)) return true;
        }
        return steer_into_corner(course);
    }

    // The velocity that keeps the shape on two surfaces. It is zero unless one of them moves.
    HANTEI_DETAIL_NOINLINE bool steer_into_corner(Course& course) {
        HANTEI_DETAIL_ASSERT(blocker_count_ > 0 && blocker_count_ <= most_blockers);
        for (std::size_t second = 1; second < blocker_count_; ++second) {
            for (std::size_t first = second; first-- > 0;) {
                const Surface &p = blockers_[first].surface, &q = blockers_[second].surface;
                const Vec2d apart = q.motion - p.motion;
                const double sine = cross(p.normal, q.normal), closing = dot(apart, q.normal);
                if (std::abs(closing) > times(times(taxicab_length(apart), most_squeeze), std::abs(sine)))
                    continue;
                const Vec2d velocity =
                    closing == 0 ? p.motion : p.motion + turned_left(p.normal) * (closing / sine);
                course = {velocity, &blockers_[first], &blockers_[second]};
                if (is_open(velocity)) return true;
            }
        }
        for (std::size_t k = 0; k < blocker_count_; ++k)
            pusher_speed_ = larger(pusher_speed_, taxicab_length(blockers_[k].surface.motion));
        course = {{}, blockers_, nullptr};
        if (is_open({})) return true;
        for (std::size_t k = 0; k < blocker_count_; ++k) touch(blockers_[k], place_);
        return false;
    }

    // Whether nothing blocks a velocity at once. What does is added to the blockers.
    HANTEI_DETAIL_RELEASE_INLINE bool is_open(const Vec2d& velocity) {
        if (velocity == Vec2d{} && !scene().has_moving_solids) return true;
        const Surface surface = blocker({place_, velocity, 1});
        if (!surface) return true;
        for (std::size_t k = 0; k < blocker_count_; ++k) {
            const Surface& known = blockers_[k].surface;
            if (known.normal == surface.normal && known.motion == surface.motion) return false;
        }
        if (blocker_count_ < most_blockers) {
            const bool is_floor = is_rising_ ? slopes_.is_floor(surface.normal)
                                             : steps_.is_floor(place_, surface, wanted_ - surface.motion);
            blockers_[blocker_count_++] = {surface, is_floor};
        }
        return false;
    }

    HANTEI_DETAIL_RELEASE_INLINE void advance(const Course& course) {
        const double left = until_ - place_.time;
        HANTEI_DETAIL_ASSERT(left > 0 && (course.first || !course.second));
        const double duration = smaller(
            left, smaller(time_on(course.first, course.velocity), time_on(course.second, course.velocity)));
        HANTEI_DETAIL_ASSERT(duration >= 0 && duration <= left);
        const Place from = place_;
        const Step step{from, course.velocity * duration, duration};
        const bool stands = step.motion == Vec2d{} && !scene().has_moving_solids;
        const double share = stands ? 1 : free_share(step);
        velocity_ = course.velocity;
        place_.at += step.motion * share;
        place_.time = share == 1 && duration == left ? until_ : from.time + times(duration, share);
        if (course.first) touch(*course.first, from);
        if (course.second) touch(*course.second, from);
    }

    // A climb ends with its face, so that a fast shape follows the floor over a crest. So does the push of a
    // moving solid, which would otherwise throw a squeezed shape far.
    HANTEI_DETAIL_RELEASE_INLINE double time_on(const Blocker* blocker, const Vec2d& velocity) {
        if (!blocker) return 1;
        const Surface& surface = blocker->surface;
        const Vec2d relative = velocity - surface.motion;
        const bool is_climb = blocker->is_floor && slopes_.height(relative) > 0;
        if (!is_climb && surface.motion == Vec2d{}) return 1;
        const double curve = times(surface.radius, curve_step), speed = cross(surface.normal, relative);
        const double way = larger(surface.end_toward(relative) + curve, tolerance_.past_corner());
        if (is_climb) overshoot_ = tolerance_.past_corner() + curve;
        return std::abs(speed) > way ? way / std::abs(speed) : 1;
    }

    HANTEI_DETAIL_RELEASE_INLINE bool step_over(const Blocker* wall) {
        return wall && !wall->is_floor && !is_rising_ && slopes_.has_up() && climb(wall->surface);
    }

    // The climb takes no time, and its way across is taken from what is left.
    HANTEI_DETAIL_NOINLINE bool climb(const Surface& wall) {
        const Vec2d side = slopes_.side();
        const double left = until_ - place_.time, across = times(dot(wanted_ - wall.motion, side), left);
        if (wall.is_one_way || slopes_.is_ceiling(wall.normal) ||
            times(across, dot(wall.normal, side)) >= 0 || times(dot(wanted_, side), across) <= 0)
            return false;
        // At a slower pace than this, the shape would fall off the corner in every frame.
        const double least =
            std::abs(across) < times(tolerance_.past_corner(), left) ? tolerance_.past_corner() : 0;
        const double most = smaller(std::abs(across), times(std::abs(dot(wanted_, side)), left));
        const auto top = steps_.climb(place_, wall.normal, larger(most, least));
        if (!top) return false;
        const double gone = dot(top->at - place_.at, side);
        wanted_ -= side * (std::copysign(smaller(std::abs(gone), most), gone) / left);
        place_.at = top->at;
        touch({top->surface, true}, place_);
        // It may be so little over the ledge that it would fall back.
        ends_on_step_ = times(std::abs(dot(wanted_ - top->surface.motion, side)), left) <= tolerance_.error;
        if (ends_on_step_) wanted_ = top->surface.motion;
        return true;
    }

    // As a climb, it takes no time, and its way aside is taken from what is left of the shape's own.
    HANTEI_DETAIL_NOINLINE bool slip_round_corner() {
        if (slopes_.has_up() && !is_rising_) return false;
        std::optional<Vec2d> best;
        for (const Blocker& blocker : Span<const Blocker>{blockers_, blocker_count_}) {
            const Surface& wall = blocker.surface;
            const bool is_round = wall.radius > 0 && wall.left_end + wall.right_end <= tolerance_.touch;
            const Vec2d heading = slopes_.has_up() ? slopes_.up()
                                  : is_round       ? direction_of(wanted_)
                                                   : -wall.normal;
            const double ahead = dot(wanted_, heading);
            if (wall.is_one_way || !goes_toward(-wall.normal, heading)) continue;
            for (const Vec2d& side : {turned_left(heading), -turned_left(heading)}) {
                const double drift = dot(wanted_, side);
                if (drift < times(ahead, -Steps::most_drift) || (!slopes_.has_up() && drift >= ahead))
                    continue;
                const auto aside = steps_.way_round(place_, wall.normal, heading, side, slip_left_);
                if (aside && (!best || taxicab_length(*aside - place_.at) < taxicab_length(*best)))
                    best = *aside - place_.at;
            }
        }
        if (!best) return false;
        const auto [side, shift] = to_polar(*best);
        wanted_ -= side * smaller(positive_part(dot(wanted_, side)), shift / (until_ - place_.time));
        place_.at += *best;
        slip_left_ -= shift;
        return true;
    }

    HANTEI_DETAIL_RELEASE_INLINE void follow_floor() {
        const double drop = larger(request_.snap, overshoot_) + tolerance_.hover;
        const auto [below, floor] = probe(place_, -slopes_.up(), drop);
        if (!floor || (floor.rank != Surface::sought && !steps_.is_floor({below, until_}, floor, wanted_)))
            return;
        place_.at = below;
        touch({floor, true}, place_);
    }

    // A whole shape cannot get right into the corner at the foot of a steep slope, and would be on the floor
    // in only some frames. So it slides on to a floor that is near.
    HANTEI_DETAIL_NOINLINE void slip_to_floor() {
        if (slopes_.height(wanted_) > -1) return;
        const Stop slope = probe(place_, -slopes_.up(), tolerance_.hover);
        const auto downhill = to_polar(along_wall(-slopes_.up(), slope.surface.normal, slopes_.up()));
        if (downhill.length == 0) return;
        const auto [foot, floor] = probe({slope.at, until_}, downhill.direction, whole_corner_gap);
        if (!slopes_.is_floor(floor.normal)) return;
        place_.at = foot;
        touch({floor, true}, place_);
    }

    // The shape has come along this surface from there.
    HANTEI_DETAIL_RELEASE_INLINE void touch(const Blocker& blocker, const Place& from) {
        const Vec2d& normal = blocker.surface.normal;
        was_pushed_ = was_pushed_ || blocker.surface.motion != Vec2d{};
        HANTEI_DETAIL_ASSERT(blocker.surface && (!blocker.is_floor || slopes_.height(normal) > 0));
        if (log_) log_->add(from, place_, normal, blocker.surface);
        if (blocker.is_floor) {
            contacts_.on_floor = true;
            contacts_.floor_normal = normal;
            contacts_.floor_motion = blocker.surface.motion;
            return;
        }
        if (slopes_.is_ceiling(normal)) {
            contacts_.on_ceiling = true;
        } else {
            contacts_.on_wall = true;
            contacts_.wall_normal = normal;
        }
        contacts_.walls.add(normal);
    }

    const MoveRequest& request_;
    Steps steps_;
    Contacts& contacts_;
    TouchLog* log_;

    Place place_;
    double until_;  // The end of the frame, or of its interval.
    double slip_left_;
    Vec2d velocity_{};  // Of the latest leg.
    Vec2d wanted_;      // For a whole frame.
    bool was_pushed_ = false;
    bool is_rising_, ends_on_step_ = false;
    double overshoot_ = 0;  // How far the latest climb, or a floor's rounding, may have left the floor.
    double pusher_speed_ = 0;
    Blocker blockers_[most_blockers];
    std::size_t blocker_count_ = 0;
};

}  // namespace hantei::detail::mover
