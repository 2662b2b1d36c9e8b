// The course of a move: out of any overlap, along the surfaces that it meets, and down onto the floor.
//
// The shape and the solids move together, through one frame. Wherever the shape meets something, its velocity
// is chosen afresh from the one that was wanted: along one of the surfaces that it touches, or else in the
// corner of two. Sliding what is left of an earlier slide, as the textbook does, is what makes corners
// jitter.
#pragma once

#include <cmath>
#include <cstddef>

#include "push_out.hpp"
#include "request.hpp"
#include "rounding.hpp"
#include "steps.hpp"
#include "trail.hpp"

namespace hantei::detail::mover {

class Slider {
public:
    // `trail` may be null.
    HANTEI_DETAIL_INLINE Slider(const Caster& caster, const MoveRequest& request, Contacts& contacts,
                                Trail* trail)
        : caster_(caster),
          scene_(caster.scene()),
          slopes_(caster.slopes()),
          tolerance_(caster.tolerance()),
          request_(request),
          steps_(caster, request.step_height, request.snap),
          contacts_(contacts),
          trail_(trail),
          wanted_(request.motion),
          is_rising_(slopes_.is_rising(request.motion)) {}

    // Returns whether the shape has ended outside every solid.
    HANTEI_DETAIL_RELEASE_INLINE bool run(bool starts_outside) {
        if (HANTEI_DETAIL_UNLIKELY(!starts_outside) &&
            !push_out(request_.max_push_out ? PushOut::anywhere : PushOut::safe,
                      request_.max_push_out.value_or(no_limit<double>)))
            return give_way(0);
        if (slopes_.has_up() && (scene_.has_moving_solids || request_.drop_through)) start_from_floor();
        if (!slide()) return give_way(pusher_speed_);
        if (slopes_.has_up() && !is_rising_ && !ends_on_step_) follow_floor();
        if (is_whole() && contacts_.on_wall && !contacts_.on_floor && !was_pushed_) slip_to_floor();
        HANTEI_DETAIL_ASSERT(place_.time == 1);
        return true;
    }

    HANTEI_DETAIL_INLINE const Vec2d& end() const { return place_.at; }
    HANTEI_DETAIL_INLINE bool is_rising() const { return is_rising_; }

    // The ways that the rounding of the end has to respect.
    HANTEI_DETAIL_RELEASE_INLINE GridRounder::Bias bias() const {
        const bool is_stopped = contacts_.on_wall || contacts_.on_ceiling;
        const Vec2d across = slopes_.side() * dot(wanted_, slopes_.side());
        const Vec2d blocked = contacts_.on_floor && is_stopped ? across : Vec2d{};
        if (was_pushed_) return {{}, blocked};
        if (contacts_.on_floor && !is_rising_) return {{}, blocked, across};
        const Vec2d slide =
            is_stopped ? along_wall(wanted_, contacts_.walls.normals[0], slopes_.up()) : Vec2d{};
        if (leads_on(slide)) return {slide, blocked, slide, dot(slide, slide) >= squared(least_whole_slide)};
        return {dot(place_.at, wanted_) > 0 ? wanted_ : Vec2d{}, blocked, slide};
    }

private:
    // Enough for 200 units a frame over a curve with a corner at every unit. The rest of a move is dropped.
    static constexpr int most_legs = 512;

    static constexpr std::size_t most_blockers = 6;

    // Solids that close like scissors push the shape out at up to this many times their speed, or crush it.
    static constexpr double most_squeeze = 8;

    // A round corner is followed in steps of this share of its radius.
    static constexpr double curve_step = 1.0 / 16;

    // Rounding can take a shape past a corner that is nearer than this many units, and then back again.
    static constexpr double whole_look_ahead = 2;

    // A whole shape cannot slide slower than a unit a frame. Below this speed, standing is nearer the truth.
    static constexpr double least_whole_slide = 1.0 / 16;

    struct Blocker {
        Surface surface;
        bool is_floor;
    };

    // A velocity that nothing blocks at once, and the surfaces that it runs along.
    struct Course {
        Vec2d velocity;
        const Blocker *first, *second;
    };

    HANTEI_DETAIL_INLINE bool is_whole() const { return scene_.numbers == Numbers::whole; }

    // Whether a slide does not soon end in a corner. On a slanted wall a whole shape has to step away now and
    // then, against the wanted motion, which would be jitter in a corner.
    HANTEI_DETAIL_NOINLINE bool leads_on(const Vec2d& first) const {
        Vec2d slide = first, at = place_.at;
        for (std::size_t walls = 0; walls < most_blockers && dot(slide, first) > 0; ++walls) {
            const double left = whole_look_ahead - to_polar(at - place_.at).length;
            const Caster::Stop stop = caster_.probe({at, place_.time}, to_polar(slide).direction, left);
            if (!stop.surface) return true;
            if (slopes_.is_floor(stop.surface.normal)) break;
            const Vec2d next = along_wall(wanted_, stop.surface.normal, slopes_.up());
            if (dot(next, slide) <= 0 || dot(wanted_, stop.surface.normal) >= 0) break;
            slide = next;
            at = stop.at;
        }
        return false;
    }

    HANTEI_DETAIL_NOINLINE bool push_out(PushOut::Kind kind, double limit) {
        const auto free_place = PushOut(caster_, place_, kind).find(limit);
        if (!free_place) return false;
        place_.at = *free_place;
        was_pushed_ = true;
        return true;
    }

    // For a shape that cannot move: lets the solids finish their motions.
    HANTEI_DETAIL_NOINLINE bool give_way(double most_push) {
        place_.time = 1;
        const Surroundings& around = caster_.surroundings();
        if (!around.overlaps(place_, tolerance_.touch) && !around.is_enclosed(place_)) return true;
        return most_push > 0 && push_out(PushOut::safe, most_push);
    }

    HANTEI_DETAIL_NOINLINE void start_from_floor() {
        // The game rounds a lift's move as well as its rider's, which can part them by more than a touch.
        const double gap_to_lift = larger(tolerance_.hover, tolerance_.twice_touch());
        const auto [below, floor] = caster_.with(OneWays::hold).probe(place_, -slopes_.up(), gap_to_lift);
        if (!floor) return;
        if (!floor.is_one_way || !request_.drop_through) {
            if (steps_.is_floor({below, 0}, floor, wanted_)) wanted_ += floor.motion;
            return;
        }
        // It has to end clearly inside, or the surface would hold it again in the next frame. On a steep
        // slope that could be a long way down.
        if (!slopes_.is_floor(floor.normal)) return;
        const double gap = floor.gap + dot(floor.normal, place_.at - below + wanted_ - floor.motion);
        const double missing = (gap + tolerance_.twice_touch()) / slopes_.height(floor.normal);
        if (missing > 0 && !is_rising_) wanted_ -= slopes_.up() * (is_whole() ? std::ceil(missing) : missing);
    }

    // Returns false if the shape is crushed.
    HANTEI_DETAIL_RELEASE_INLINE bool slide() {
        const Vec2d unobstructed = place_.at + wanted_;
        for (int legs = 0; place_.time < 1; ++legs) {
            if (HANTEI_DETAIL_UNLIKELY(legs == most_legs)) return false;
            Course course{};
            if (!steer(course)) return false;
            if (course.first && request_.step_height > 0 &&
                (step_over(course.first) || step_over(course.second)))
                continue;
            const Place before = place_;
            advance(course);
            // Where numbers are too far apart to add up, every further leg would be this one again.
            if (HANTEI_DETAIL_UNLIKELY(place_.time == before.time && place_.at == before.at)) return false;
        }
        place_.time = 1;
        // The legs' roundings must not show in a motion that is kept in full.
        const double noise = times(taxicab_length(unobstructed), move_rounding);
        if (std::abs(place_.at.x - unobstructed.x) <= noise) place_.at.x = unobstructed.x;
        if (std::abs(place_.at.y - unobstructed.y) <= noise) place_.at.y = unobstructed.y;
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
        if (velocity == Vec2d{} && !scene_.has_moving_solids) return true;
        const Surface surface = caster_.blocker({place_, velocity, 1});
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
        const double left = 1 - place_.time;
        HANTEI_DETAIL_ASSERT(left > 0 && (course.first || !course.second));
        const double duration = smaller(
            left, smaller(time_on(course.first, course.velocity), time_on(course.second, course.velocity)));
        HANTEI_DETAIL_ASSERT(duration >= 0 && duration <= left);
        const Place from = place_;
        const Step step{from, course.velocity * duration, duration};
        const bool stands = step.motion == Vec2d{} && !scene_.has_moving_solids;
        const double share = stands ? 1 : caster_.free_share(step);
        place_.at += step.motion * share;
        place_.time = share == 1 && duration == left ? 1 : from.time + times(duration, share);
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
        const double left = 1 - place_.time, across = times(dot(wanted_ - wall.motion, side), left);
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

    HANTEI_DETAIL_RELEASE_INLINE void follow_floor() {
        const double drop = larger(request_.snap, overshoot_) + tolerance_.hover;
        const auto [below, floor] = caster_.probe(place_, -slopes_.up(), drop);
        if (!floor || (floor.rank != Surface::sought && !steps_.is_floor({below, 1}, floor, wanted_))) return;
        place_.at = below;
        touch({floor, true}, place_);
    }

    // A whole shape cannot get right into the corner at the foot of a steep slope, and would be on the floor
    // in only some frames. So it slides on to a floor that is near.
    HANTEI_DETAIL_NOINLINE void slip_to_floor() {
        if (slopes_.height(wanted_) > -1) return;
        const Caster::Stop slope = caster_.probe(place_, -slopes_.up(), tolerance_.hover);
        const auto downhill = to_polar(along_wall(-slopes_.up(), slope.surface.normal, slopes_.up()));
        if (downhill.length == 0) return;
        const auto [foot, floor] = caster_.probe({slope.at, 1}, downhill.direction, whole_look_ahead);
        if (!slopes_.is_floor(floor.normal)) return;
        place_.at = foot;
        touch({floor, true}, place_);
    }

    // The shape has come along this surface from there.
    HANTEI_DETAIL_RELEASE_INLINE void touch(const Blocker& blocker, const Place& from) {
        const Vec2d& normal = blocker.surface.normal;
        HANTEI_DETAIL_ASSERT(blocker.surface && (!blocker.is_floor || slopes_.height(normal) > 0));
        if (trail_) trail_->add(from, place_, normal, blocker.surface.object);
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
        was_pushed_ = was_pushed_ || blocker.surface.motion != Vec2d{};
    }

    const Caster& caster_;
    const Scene& scene_;
    const Slopes& slopes_;
    const MoveTolerance& tolerance_;
    const MoveRequest& request_;
    Steps steps_;
    Contacts& contacts_;
    Trail* trail_;

    Place place_{};
    Vec2d wanted_;             // For a whole frame.
    bool was_pushed_ = false;  // Out of an overlap, or by a moving solid.
    bool is_rising_, ends_on_step_ = false;
    double overshoot_ = 0;  // How far the latest climb may have left the floor.
    double pusher_speed_ = 0;
    Blocker blockers_[most_blockers];
    std::size_t blocker_count_ = 0;
};

}  // namespace hantei::detail::mover
