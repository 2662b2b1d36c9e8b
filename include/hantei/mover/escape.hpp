// The shortest way out for a shape that starts inside solids.
//
// Rays in all directions find free places. From each, the shape slides back toward its start, and so comes to
// the nearest point of that face or nook. The first ray follows the normal of the deepest overlap; no way is
// shorter than that depth, so it is usually the only one.
//
// Any level has an outside. But a shape that is squeezed between two walls must not jump through one, or
// shoot out of the far end. So once its middle is free, that may not enter a solid, or go more than the
// shape's size.
#pragma once

#include <cmath>
#include <optional>

#include "caster.hpp"

namespace hantei::detail::mover {

class Escape {
public:
    Escape(const Caster& caster, const Place& start)
        : body_(caster.with(OneWays::yield)),
          middle_surroundings_(caster.surroundings().for_middle()),
          middle_(middle_surroundings_, caster.slopes(), caster.extent(), OneWays::yield),
          tolerance_(caster.tolerance()),
          start_(start) {}

    // A free place that is at most `limit` away.
    std::optional<Vec2d> find(double limit) {
        Feature deepest{{0, -1}, 0, 0, false};
        body_.surroundings().for_each(point_box(start_.at), [&](const Obstacle& obstacle) {
            const Feature own = obstacle.nearest(start_.seen_from(obstacle));
            const bool is_deeper =
                own.gap == deepest.gap ? comes_before(own.normal, deepest.normal) : own.gap < deepest.gap;
            if (!obstacle.is_one_way && is_deeper) deepest = own;
        });
        shortest_ = limit;
        try_ray(deepest.normal);
        if (best_ && shortest_ <= tolerance_.reach - deepest.gap) return best_;

        // Of ways that tie the first stays, so these start with the one that leads up.
        Vec2d way = body_.slopes().has_up() ? body_.slopes().up() : Vec2d{0, -1};
        for (int quarter = 0; quarter < 4; ++quarter, way = turned_left(way)) {
            for (const Vec2d& turn : turns) try_ray(way * turn.x + turned_left(way) * turn.y);
        }
        return best_;
    }

private:
    // The cosines and sines of four angles that divide a quarter turn.
    static constexpr Vec2d turns[] = {{1, 0},
                                      {0.9238795325112867, 0.3826834323650898},
                                      {0.7071067811865476, 0.7071067811865476},
                                      {0.3826834323650898, 0.9238795325112867}};

    // A ray that is this many times as long as the best way can still slide back to a shorter one.
    static constexpr double ray_allowance = 1.5;

    static constexpr int most_pieces_crossed = 256, most_slides = 8;

    void try_ray(const Vec2d& direction) {
        const double limit = times(shortest_, ray_allowance) + tolerance_.reach;
        const double buried = way_out(middle_, direction, limit);
        if (buried > limit) return;
        const double size = dot(body_.extent(), Vec2d{std::abs(direction.x), std::abs(direction.y)});
        const Vec2d farthest = middle_
                                   .probe({start_.at + direction * buried, start_.time}, direction,
                                          size + tolerance_.least_thickness())
                                   .at;
        const double allowed = smaller(limit, dot(farthest - start_.at, direction));
        const double length = way_out(body_, direction, allowed);
        if (length > allowed) return;

        const Vec2d place = slid_back(start_.at + direction * length);
        const double distance = to_polar(place - start_.at).length;
        if (distance > shortest_ - (best_ ? tolerance_.reach : -tolerance_.reach)) return;
        if (is_through_still_solid(place)) return;
        shortest_ = distance;
        best_ = place;
    }

    // A moving solid that has swallowed the middle must not lead it through a wall that it has reached.
    bool is_through_still_solid(const Vec2d& place) const {
        bool starts_inside = false, enters = false;
        middle_surroundings_.for_each(
            box_around(point_box(start_.at), point_box(place)), [&](const Obstacle& obstacle) {
                if (obstacle.is_moving || obstacle.is_one_way) return;
                starts_inside = starts_inside || obstacle.gap(start_.at) <= tolerance_.reach;
                const double share = obstacle.entry(start_.at, place - start_.at, 0);
                enters = enters || (share >= 0 && share <= 1);
            });
        return enters && !starts_inside && !middle_surroundings_.is_enclosed(start_);
    }

    // How far the first free place on a ray is, or more than `limit`.
    double way_out(const Caster& caster, const Vec2d& direction, double limit) const {
        const Surroundings& around = caster.surroundings();
        double length = 0, stride = taxicab_length(caster.extent()) + tolerance_.reach;
        for (int crossed = 0; crossed < most_pieces_crossed && length <= limit; ++crossed) {
            const Place place{start_.at + direction * length, start_.time};
            const bool is_enclosed = around.is_enclosed(place);
            const double least_gap = is_enclosed ? tolerance_.reach : -tolerance_.slack;
            double through = 0;
            around.for_each(point_box(place.at), [&](const Obstacle& obstacle) {
                const Vec2d point = place.seen_from(obstacle);
                if (!obstacle.is_one_way && obstacle.gap(point) < least_gap)
                    through = larger(through, -obstacle.entry(point, -direction, 0));
            });
            if (through <= tolerance_.error) {
                if (!is_enclosed) return length + through;
                // The next edge of the outline is somewhere ahead.
                const double share = caster.free_share({place, direction * stride, 0});
                through = larger(times(stride, share), tolerance_.reach);
                if (share == 1) stride += stride;
            }
            length += through;
        }
        return never<double>;
    }

    Vec2d slid_back(Vec2d at) const {
        for (int slides = 0; slides < most_slides; ++slides) {
            Step step{{at, start_.time}, start_.at - at, 0};
            if (const Surface surface = body_.blocker(step)) {
                step.motion = along_wall(step.motion, surface.normal, {});
                if (taxicab_length(step.motion) <= tolerance_.error || body_.blocker(step)) break;
            }
            at += step.motion * body_.free_share(step);
        }
        return at;
    }

    Caster body_;
    Surroundings middle_surroundings_;
    Caster middle_;
    const Tolerance& tolerance_;
    Place start_;
    double shortest_ = 0;
    std::optional<Vec2d> best_;
};

}  // namespace hantei::detail::mover
