// Turning solids, as obstacles that move in straight lines.
//
// The mover's casts know only such motions. So a frame is cut into intervals, and in each a turning solid
// stands at the angle that it has when the interval ends. It comes there with the velocity of its own point
// at the shape's centre. As the interval starts, that is the true solid turned a little about the shape. A
// round shape cannot tell the difference in its gap, and for any other the velocity is corrected to keep it.
//
// So a solid never jumps over the shape, a floor keeps touching its rider, and every interval ends with the
// true geometry. Only normals and speeds are off, by a share of at most the angle of one interval.
#pragma once

#include <cmath>
#include <type_traits>

#include "../narrowphase/spin.hpp"
#include "obstacles.hpp"

namespace hantei::detail::mover {

template <class R>
class TurningSolid {
public:
    // Adds the obstacles that the solid makes in a pose.
    using Meet = FunctionRef<void(const Pose<R>&, const Owner&, Collector&)>;

    // The boxes are the bounds of the moving shape and of the solid. The collector's request has an interval.
    TurningSolid(const Aabb<R>& shape, const Aabb<R>& solid, const Spin<R>& spin, const Owner& owner,
                 Meet meet, Collector& collector)
        : interval_(*collector.request.interval),
          pivot_(spin.pivot),
          angle_(static_cast<double>(spin.angle)),
          radius_(turning_radius(solid, spin.pivot)),
          half_size_(static_cast<double>(size_of(shape)) / 2),
          arm_(box_from(spin.pivot, shape).center() + interval_.from.at - owner.motion * interval_.from.time),
          owner_(owner),
          meet_(meet),
          collector_(collector) {}

    // The interval may last for as long as the solid turns little, or cannot come to touch the shape.
    void limit_interval() const {
        const double left = 1 - interval_.from.time, rate = std::abs(angle_);
        collector_.turning_radius = larger(collector_.turning_radius, radius_);
        if (times(rate, left) <= most_turn) return;
        const double speed =
            interval_.speed + taxicab_length(owner_.motion) + times(rate, taxicab_length(arm_) + half_size_);
        const double range = times(speed, left) + full_skin,
                     gap = nearest(pose_at(interval_.from.time), range).gap;
        if (gap >= range) return;
        const double time_apart = gap > full_skin ? (gap - full_skin) / speed : 0;
        collector_.longest_interval =
            smaller(collector_.longest_interval, larger(most_turn / rate, time_apart));
    }

    void collect() const {
        const double duration = interval_.until - interval_.from.time, turn = times(angle_, duration);
        HANTEI_DETAIL_ASSERT(duration > 0);
        Vec2d way = owner_.motion * duration + (turned_by(arm_, unit_vector(turn)) - arm_);
        Pose<R> pose = pose_at(interval_.until);
        // Turning about the shape's centre changes a gap by less than half of this.
        const double range = times(2 * half_size_, smaller(std::abs(turn), 2.0)) +
                             collector_.request.least_thickness + full_skin;
        const Obstacle::Feature seeming = nearest({pivot_, pose.axis, pose.shift - way}, range);
        const double gap = nearest(pose_at(interval_.from.time), range).gap;
        way -= seeming.normal * (seeming.gap - gap);

        Owner owner = owner_;
        const double noise = times(radius_, move_rounding);
        // The game's last rounding may have used up some of the skin. The move's own rounding restores that.
        owner.skin = converted<float>(times(
            std::floor(smaller(positive_part(gap) + noise, full_skin) / negligible_unit), negligible_unit));
        owner.motion = way / duration;
        owner.is_moving = true;
        owner.angle = nearest_coordinate<float>(angle_);
        // An obstacle is given where its motion would have it at time 0.
        pose.shift -= owner.motion * interval_.until;
        meet_(pose, owner, collector_);
    }

private:
    // The angle of an interval in which the shape may touch the solid: under half a degree.
    static constexpr double most_turn = 1.0 / 128;

    static constexpr double full_skin = std::is_integral_v<R> ? turning_skin : 0;

    Pose<R> pose_at(double time) const {
        return {pivot_, unit_vector(times(angle_, time)), owner_.motion * time};
    }

    // What is nearest to the shape as the interval starts. With nothing in range, it has no normal.
    Obstacle::Feature nearest(const Pose<R>& pose, double range) const {
        const Vec2d& at = interval_.from.at;
        Obstacle::Feature best{{}, range, 0, false};
        const auto keep = [&](const Obstacle& obstacle) {
            const Obstacle::Feature own = obstacle.nearest(at);
            if (own.gap < best.gap) best = own;
        };
        const Collector::Visit visit(&keep);
        Obstacle obstacle;
        Face faces[most_faces];
        const Collector::Request request{
            grown(point_box(at), range), {}, collector_.request.least_thickness, 0, false};
        Collector near_it(request, {&obstacle, 1}, {faces, most_faces}, &visit);
        meet_(pose, Owner{}, near_it);
        return best;
    }

    const Interval& interval_;
    Vec2<R> pivot_;
    double angle_, radius_;  // Of the solid.
    double half_size_;       // At least the way from the shape's centre to any of its points.
    Vec2d arm_;              // From the pivot to that centre, as the interval starts.
    const Owner& owner_;
    Meet meet_;
    Collector& collector_;
};

}  // namespace hantei::detail::mover
