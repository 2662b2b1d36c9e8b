// The shortest way out for a shape that is inside solids, by the narrow phase's depenetration.
//
// Any level has an outside, but a shape that is squeezed between two walls must not jump through one. To get
// past a solid it would have to go more than half of its own extent, so a safe push goes no further.
#pragma once

#include <optional>

#include "../narrowphase/depenetration.hpp"
#include "rounding.hpp"

namespace hantei::detail::mover {

class PushOut {
public:
    enum Kind { safe, anywhere };

    PushOut(const Caster& caster, const Place& start, Kind kind)
        : caster_(caster.with(kind == safe && caster.slopes().has_up() ? OneWays::hold : OneWays::yield)),
          around_(caster.surroundings()),
          tolerance_(caster.tolerance()),
          start_(start),
          is_safe_(kind == safe) {}

    // A free place that is at most `limit` away.
    std::optional<Vec2d> find(double limit) const {
        if (is_safe_) limit = smaller(limit, half_of(caster_.scene().size()));
        Obstacle::Feature deepest{{0, -1}, 0, 0, false};
        around_.for_each(point_box(start_.at), [&](const Obstacle& obstacle) {
            const Obstacle::Feature own = obstacle.nearest(start_.seen_from(obstacle));
            const bool is_deeper =
                own.gap == deepest.gap ? is_more_level(own.normal, deepest.normal) : own.gap < deepest.gap;
            if (!obstacle.is_one_way && is_deeper) deepest = own;
        });
        // No way is shorter than the deepest overlap, so the ray along its normal is usually the only one.
        Depenetration<PushOut, double> search(*this, limit, tolerance_.touch);
        search.try_ray(deepest.normal);
        if (!search.best() || to_polar(*search.best()).length > tolerance_.touch - deepest.gap)
            search.try_all_round(caster_.slopes().has_up() ? caster_.slopes().up() : Vec2d{0, -1});
        if (!search.best()) return std::nullopt;
        HANTEI_DETAIL_ASSERT(accepts(*search.best()));
        return start_.at + *search.best();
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
        return larger(times(ahead, caster_.free_share({place, direction * ahead, 0})), tolerance_.touch);
    }

    Entry<double> cast(const Vec2d& push, const Vec2d& motion) const {
        const auto [direction, length] = to_polar(motion);
        HANTEI_DETAIL_ASSERT(length > 0);
        const Caster::Stop stop = caster_.probe({start_.at + push, start_.time}, direction, length);
        const double time = dot(stop.at - (start_.at + push), direction) / length;
        return {time, -stop.surface.normal};
    }

    bool accepts(const Vec2d& push) const {
        // A tight nook may have no whole place in it.
        const bool is_whole = caster_.scene().numbers == Numbers::whole;
        return (!is_safe_ || is_short(push)) &&
               (!is_whole || GridRounder(caster_, start_.at + push, {}).find());
    }

private:
    // A slanted push could pass a solid by the shape's thin side, so it is measured against each one too.
    bool is_short(const Vec2d& push) const {
        const auto is_too_far = [&](const Vec2d& direction, double length) {
            return length > half_of(caster_.scene().extent_along(direction));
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
        return caster_.counts(obstacle) && nearest.gap >= -tolerance_.touch &&
               caster_.slopes().is_floor(nearest.normal);
    }

    Caster caster_;
    const Surroundings& around_;
    const MoveTolerance& tolerance_;
    Place start_;
    bool is_safe_;
};

}  // namespace hantei::detail::mover
