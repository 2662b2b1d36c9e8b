// Ledges that are low enough to walk up or down, and corners that are near enough to slip round.
//
// A flat foot is lifted onto one: up, across and down again. A round or bevelled foot at a walking pace is on
// the ledge's corner for several frames, with a normal that is too steep for a floor. The mover keeps no
// state, so in each of those frames it finds the place that the shape would slide down to, and judges the
// ledge from there. All the frames of a climb then agree, and a shape never goes up and down in turns.
#pragma once

#include <cmath>
#include <optional>

#include "caster.hpp"

namespace hantei::detail::mover {

class Steps : Caster {
public:
    // A motion or a side that leans from a heading by at most this slope runs along it, as a stick is never
    // straight.
    static constexpr double most_drift = 0.25;

    HANTEI_DETAIL_INLINE Steps(const Caster& caster, double step_height, double snap)
        : Caster(caster), step_height_(step_height), snap_(snap) {
        HANTEI_DETAIL_ASSERT(step_height >= 0 && snap >= 0);
    }

    // Whether a surface that the shape touches counts as a floor, for a motion that is not upward.
    HANTEI_DETAIL_RELEASE_INLINE bool is_floor(const Place& place, const Surface& surface,
                                               const Vec2d& motion) const {
        if (slopes_.is_floor(surface.normal)) return true;
        return !surface.is_one_way && slopes_.height(surface.normal) > least_corner_cosine &&
               is_corner_of_step(place, surface.normal, motion);
    }

    // Where the shape lands on top of a wall, having gone at most `across` toward it. Snapping comes last in
    // a move, so a shape that has just walked off a crest or a ledge is still on the floor that it will snap
    // to.
    HANTEI_DETAIL_NOINLINE std::optional<Stop> climb(const Place& place, const Vec2d& normal,
                                                     double across) const {
        HANTEI_DETAIL_ASSERT(slopes_.has_up() && step_height_ > 0);
        const auto top = step_top(place, normal, snap_);
        const Vec2d toward = -away_from(normal);
        if (!top || dot(top->at - place.at, toward) <= across) return top;

        const Vec2d above = top->at - toward * (dot(top->at - place.at, toward) - across);
        const Vec2d landed =
            with(OneWays::yield)
                .probe({above, place.time}, -slopes_.up(), slopes_.height(top->at - place.at))
                .at;
        // A flat foot that is not quite over the ledge would fall back, so it stays up.
        const Vec2d end = slopes_.height(landed - place.at) > tolerance_.touch ? landed : above;
        if (around_.overlaps({end, place.time}, tolerance_.touch)) return std::nullopt;
        return Stop{end, top->surface};
    }

    // Where a shift of at most `most` along `side` lets the shape go on along `heading`, past the corner of a
    // wall that it touches. The two are square to each other.
    HANTEI_DETAIL_NOINLINE std::optional<Vec2d> way_round(const Place& place, const Vec2d& normal,
                                                          const Vec2d& heading, const Vec2d& side,
                                                          double most) const {
        // It leans back, so that the nearer end of a side that runs along the heading is the corner.
        const Vec2d outward = side - heading * most_drift;
        Stop ahead{place.at, Surface()};
        for (int sides = 0; sides < most_sides; ++sides) {
            const Vec2d corner =
                end_of_wall({ahead.at, place.time}, sides == 0 ? normal : ahead.surface.normal, outward);
            const double shift = dot(side, corner - place.at);
            if (shift <= tolerance_.noise || shift > most + tolerance_.touch) break;
            const Vec2d aside = probe(place, side, shift).at;
            if (aside == place.at || dot(side, corner - aside) > tolerance_.touch) break;
            ahead = probe({aside, place.time}, heading,
                          positive_part(dot(heading, corner - aside)) + tolerance_.past_corner());
            if (!ahead.surface) return aside;
        }
        return std::nullopt;
    }

private:
    // A ledge that was drawn by hand may have several steep sides.
    static constexpr int most_sides = 4;

    // The way down to a base follows a round corner in strides of this share of its radius.
    static constexpr double curve_stride = 0.25;
    static constexpr int most_strides = 32;

    // The foot of a wall, which a step is measured from.
    struct Base {
        Place place;
        Vec2d wall;   // Its normal there. It is zero if the floor goes on under the ledge.
        Vec2d floor;  // That floor's normal. It is zero in a dip, where the shape is wedged between walls.
    };

    Vec2d away_from(const Vec2d& normal) const {
        return dot(normal, slopes_.side()) < 0 ? -slopes_.side() : slopes_.side();
    }

    // On the way up there has to be a top. On the way down a floor below is enough.
    HANTEI_DETAIL_NOINLINE bool is_corner_of_step(const Place& place, const Vec2d& normal,
                                                  const Vec2d& motion) const {
        const Vec2d away = away_from(normal);
        if (dot(motion, away) <= 0) return step_height_ > 0 && step_top(place, normal, 0);
        const double height = larger(step_height_, snap_);
        const auto base = height > 0 ? base_of(place, normal, 0, most_rise(normal, height)) : std::nullopt;
        if (!base) return false;
        if (base->floor == Vec2d{}) return top_of(*base, place, height).has_value();
        return slopes_.height(place.at - base->place.at) <=
               height + rise_over(-away * foot_inset(normal), base->floor) + tolerance_.hover;
    }

    // The top of a wall that the shape touches, if that wall is a step. Most are plainly too high.
    std::optional<Stop> step_top(const Place& place, const Vec2d& normal, double drop) const {
        const double most = most_rise(normal, step_height_);
        if (slopes_.height(edge_of(place, normal) - place.at) > most) return std::nullopt;
        const auto base = base_of(place, normal, drop, most);
        return base ? top_of(*base, place, step_height_) : std::nullopt;
    }

    // More than a shape can rise on a step of this height. `top_of` allows for the slope under an inset foot,
    // and the way down to a base may land as far out again.
    double most_rise(const Vec2d& normal, double height) const {
        const Vec2d insets = away_from(normal) * (-2 * foot_inset(normal));
        return height + rise_over(insets, slopes_.steepest_toward(normal)) + tolerance_.hover +
               2 * tolerance_.past_corner();
    }

    // The base of a wall that the shape touches, where it would come to rest if it kept pushing. It may fall
    // by `drop` before it meets anything. A base that is more than `height` further down is not looked for.
    std::optional<Base> base_of(const Place& place, const Vec2d& normal, double drop, double height) const {
        HANTEI_DETAIL_ASSERT(drop >= 0 && height > 0);
        const Vec2d down = -slopes_.up(), toward = -away_from(normal);
        Stop on = probe(place, down, drop + tolerance_.hover);
        const double lowest_base = slopes_.height(on.at) - height;
        for (int strides = 0; strides < most_strides && on.surface && !around_.is_out_of_time(); ++strides) {
            // It slides down what is steep, and walks back to the wall on a floor.
            const Vec2d& ground = on.surface.normal;
            const bool is_on_floor = slopes_.is_floor(ground);
            const Vec2d way = to_polar(is_on_floor ? along_floor(toward, ground, slopes_.up())
                                                   : along_wall(down, ground, slopes_.up()))
                                  .direction;
            const double left = is_on_floor ? dot(toward, place.at - on.at) / dot(toward, way)
                                            : slopes_.height(on.at) - lowest_base;
            if (left < -tolerance_.touch)
                return is_on_floor ? std::optional(Base{{on.at, place.time}, {}, ground}) : std::nullopt;
            const double stride = on.surface.end_toward(way) + times(on.surface.radius, curve_stride);
            const Stop next =
                probe({on.at, place.time}, way, smaller(stride, left) + tolerance_.past_corner());
            const Vec2d& wall = next.surface.normal;
            if (next.surface && !slopes_.is_floor(wall)) {
                if (is_on_floor) return Base{{next.at, place.time}, wall, ground};
                if (next.at == on.at && times(dot(wall, toward), dot(ground, toward)) < 0)
                    return Base{{next.at, place.time}, dot(wall, toward) < 0 ? wall : ground, {}};
            }
            on = next.surface ? next
                              : probe({next.at, place.time}, down, slopes_.height(next.at) - lowest_base);
        }
        return std::nullopt;
    }

    // How much a floor rises over a way across `up`. It is 0 for one that drops, and in a dip.
    double rise_over(const Vec2d& way, const Vec2d& floor) const {
        return larger(slopes_.height(along_floor(way, floor, slopes_.up())), 0.0);
    }

    // Where the wall that touches the shape with this normal becomes flat enough to stand on.
    Vec2d edge_of(const Place& place, const Vec2d& normal) const {
        return end_of_wall(place, normal, slopes_.steepest_toward(normal));
    }

    // The place that is farthest along a direction, on the walls that touch the shape with this normal.
    Vec2d end_of_wall(const Place& place, const Vec2d& normal, const Vec2d& direction) const {
        std::optional<Vec2d> best;
        around_.for_each(point_box(place.at), [&](const Obstacle& obstacle) {
            const Vec2d point = place.seen_from(obstacle);
            if (obstacle.is_one_way || obstacle.nearest(point).gap > tolerance_.touch ||
                obstacle.gap_along(normal, point) < -tolerance_.touch)
                return;
            const Vec2d way = obstacle.support(direction) + direction * obstacle.radius - point;
            const double gain = best ? dot(direction, way) - dot(direction, *best) : 1;
            if (gain > 0 || (gain == 0 && slopes_.height(way) < slopes_.height(*best))) best = way;
        });
        return place.at + best.value_or(Vec2d{});
    }

    // About how far the part of the foot that can stand lies behind the shape's front, which faces this wall.
    // It is measured by how much the shape lacks of its box there, toward the steepest floor.
    double foot_inset(const Vec2d& normal) const {
        const Vec2d away = away_from(normal), steepest = slopes_.steepest_toward(normal);
        const double of_box = times(scene().extent_along(away), dot(steepest, away)) +
                              times(scene().extent_along(slopes_.up()), slopes_.height(steepest));
        return positive_part(of_box - scene().extent_along(steepest)) / (2 * dot(steepest, away));
    }

    // The first floor on top of a wall, if that is at most `step` above its base, and not below the shape.
    std::optional<Stop> top_of(const Base& base, const Place& shape, double step) const {
        if (base.wall == Vec2d{} || slopes_.is_ceiling(base.wall)) return std::nullopt;
        const Place& place = base.place;
        const double touch = tolerance_.touch;
        const Caster solids = with(OneWays::yield);
        const Vec2d toward = -away_from(base.wall);
        Vec2d edge = edge_of(place, base.wall);
        // An inset foot meets the step before it has come to the top of a slope. The rest of that slope is no
        // part of the step.
        const double rest_of_slope = smaller(dot(toward, edge - place.at), foot_inset(base.wall));
        // A base is found only to within the tolerance, which must not undo a climb that has begun.
        const double leeway = slopes_.height(shape.at - place.at) > touch ? tolerance_.past_corner() : 0;
        const double height = step + rise_over(toward * rest_of_slope, base.floor) + leeway;
        for (int side = 0; side < most_sides && slopes_.height(edge - place.at) <= height + touch; ++side) {
            const Place raised{solids.probe(place, slopes_.up(), height).at, place.time};
            const double to_edge = larger(dot(toward, edge - place.at), 0.0);
            Stop top = solids.probe(raised, toward, to_edge + tolerance_.past_corner());
            const bool has_met_floor = top.surface && slopes_.is_floor(top.surface.normal);
            if (dot(toward, top.at - place.at) <= (has_met_floor ? 0 : to_edge) + touch) break;
            if (!has_met_floor)
                top = solids.probe({top.at, place.time}, -slopes_.up(), slopes_.height(raised.at - place.at));
            const bool is_below_shape = slopes_.height(shape.at - top.at) > tolerance_.twice_touch();
            if (top.surface && slopes_.is_floor(top.surface.normal))
                return is_below_shape ? std::nullopt : std::optional(top);
            if (!top.surface || dot(top.surface.normal, toward) >= 0) break;
            edge = edge_of({top.at, place.time}, top.surface.normal);
        }
        return std::nullopt;
    }

    double step_height_, snap_;
};

}  // namespace hantei::detail::mover
