// Ledges that are low enough to walk up or down.
//
// A flat foot is lifted onto one: up, across and down again. A round or bevelled foot at a walking pace is on
// the ledge's corner for several frames, with a normal that is too steep for a floor. The mover keeps no
// state, so it looks both ways from there. With a floor close below and another close above, it is on a step.
#pragma once

#include <cmath>
#include <optional>

#include "caster.hpp"

namespace hantei::detail::mover {

class Steps {
public:
    // A shape that is at most `hover` above a floor stands on it.
    HANTEI_DETAIL_INLINE Steps(const Caster& caster, double step_height, double snap, double hover)
        : caster_(caster), slopes_(caster.slopes()), step_height_(step_height), snap_(snap), hover_(hover) {}

    // Whether a surface that the shape touches counts as a floor, for a motion that is not upward.
    HANTEI_DETAIL_RELEASE_INLINE bool is_floor(const Place& place, const Surface& surface,
                                               const Vec2d& motion) const {
        if (slopes_.is_floor(surface.normal)) return true;
        return !surface.is_one_way && slopes_.height(surface.normal) > least_corner_cosine &&
               is_corner_of_step(place, surface.normal, motion);
    }

    // Far enough past a corner to be on its face.
    double clear_of_corner() const { return times(caster_.tolerance().reach, 3.0); }

    // Where the shape lands on top of a wall, having gone at most `across` toward it. Snapping comes last in
    // a move, so a shape that has just walked off a crest or a ledge is still on the floor that it will snap
    // to.
    HANTEI_DETAIL_NOINLINE std::optional<Caster::Stop> climb(const Place& place, const Vec2d& normal,
                                                             double across) const {
        const auto base = base_of(place, normal, larger(snap_, 0.0) + hover_, step_height_);
        if (!base) return std::nullopt;
        const Vec2d toward = -away_from(normal);
        const Caster::Stop top = top_of(place, normal, *base);
        if (!top.surface) return std::nullopt;
        if (dot(top.at - place.at, toward) <= across) return top;

        const auto over = [&](double way) {
            return top.at - toward * (dot(top.at - place.at, toward) - way);
        };
        const auto landing = [&](const Vec2d& from) {
            return caster_.with(OneWays::yield)
                .probe({from, place.time}, -slopes_.up(), slopes_.height(top.at - place.at));
        };
        Vec2d above = over(across);
        Caster::Stop landed = landing(above);
        if (landed.surface && slopes_.height(landed.surface.normal) <= least_corner_cosine) {
            // A round foot goes on to where the corner holds it. Half of this is enough.
            above = over(across +
                         times(std::abs(dot(caster_.extent(), toward)), squared(least_corner_cosine) / 2));
            landed = landing(above);
        }
        const Vec2d below = landed.at;
        // A flat foot that is not quite over the ledge would fall back.
        const bool has_landed = slopes_.height(below - place.at) > caster_.tolerance().reach;
        const Vec2d end = has_landed ? below : above;
        if (caster_.surroundings().depth_at({end, place.time}) > caster_.tolerance().slack)
            return std::nullopt;
        return Caster::Stop{end, top.surface};
    }

private:
    // On a corner that is steeper than this, keeping the motion across `up` would throw the shape upward.
    static constexpr double least_corner_cosine = 1.0 / 16;

    // A ledge that was drawn by hand may have several steep sides.
    static constexpr int most_sides = 4;

    // The floor that a step is measured from. An inset foot meets the step before it has come to the top of a
    // slope, and the rest of that slope is no part of the step.
    struct Base {
        Caster::Stop floor;
        double inset;
    };

    Vec2d away_from(const Vec2d& normal) const {
        return dot(normal, slopes_.side()) < 0 ? -slopes_.side() : slopes_.side();
    }

    HANTEI_DETAIL_NOINLINE bool is_corner_of_step(const Place& place, const Vec2d& normal,
                                                  const Vec2d& motion) const {
        const Vec2d away = away_from(normal);
        const bool is_leaving = dot(motion, away) > 0;
        const double height = is_leaving ? larger(step_height_, snap_) : step_height_;
        if (height <= 0) return false;
        const auto base = base_of(place, normal, hover_, height);
        if (!base) return false;
        if (!is_leaving) return static_cast<bool>(top_of(place, normal, *base).surface);
        return slopes_.height(place.at - base->floor.at) <=
               height + rise_over(-away * base->inset, base->floor.surface.normal) + hover_;
    }

    // The floor before a wall: at most `drop` below the shape or, if the shape is part of the way up already,
    // at most `height` below that.
    std::optional<Base> base_of(const Place& place, const Vec2d& normal, double drop, double height) const {
        const Caster::Stop below = caster_.probe(place, -slopes_.up(), drop);
        if (!below.surface) return std::nullopt;
        const double inset = foot_inset(place, normal);
        if (slopes_.is_floor(below.surface.normal)) return Base{below, inset};

        // The floor is now found some way back from where the climb began. A climb that was allowed there
        // must not be refused here, or the shape would go up and down in turns.
        const double wide_inset = inset + step_height_ + clear_of_corner();
        const Vec2d away = away_from(normal);
        const double most = height + rise_over(-away * wide_inset, slopes_.steepest_toward(normal));
        const Vec2d side = dot(below.surface.normal, away) > 0 ? below.surface.normal : normal;
        const auto floor = floor_beside(place, side, inset + height / 2, most);
        return floor ? std::optional(Base{*floor, wide_inset}) : std::nullopt;
    }

    // The floor at the foot of the steep sides that the shape is on, if that is at most `most` down. A side
    // may go on below that floor, so this looks no further away than `stride` at a time.
    std::optional<Caster::Stop> floor_beside(Place place, Vec2d normal, double stride, double most) const {
        const Vec2d away = away_from(normal);
        for (int side = 0; side < most_sides; ++side) {
            const double beside =
                smaller(dot(away, farthest(place, normal, away) - place.at), stride) + clear_of_corner();
            const Caster::Stop below =
                caster_.probe({caster_.probe(place, away, beside).at, place.time}, -slopes_.up(), most);
            if (below.surface && slopes_.is_floor(below.surface.normal)) return below;
            if (!below.surface || dot(below.surface.normal, away) <= 0) break;
            most -= slopes_.height(place.at - below.at);
            place.at = below.at;
            normal = below.surface.normal;
        }
        return std::nullopt;
    }

    // How much a floor rises over a way across `up`. It is 0 for one that drops.
    double rise_over(const Vec2d& way, const Vec2d& floor_normal) const {
        return larger(slopes_.height(along_floor(way, floor_normal, slopes_.up())), 0.0);
    }

    // Calls `visit(obstacle, point)` for the solid obstacles that touch the shape with this normal, each with
    // the place as it sees that.
    template <class Visit>
    void for_each_touched(const Place& place, const Vec2d& normal, Visit visit) const {
        const Tolerance& tolerance = caster_.tolerance();
        caster_.surroundings().for_each(point_box(place.at), [&](const Obstacle& obstacle) {
            const Vec2d point = place.seen_from(obstacle);
            const double gap_along_normal = dot(normal, point - obstacle.lead(normal)) - obstacle.radius;
            if (!obstacle.is_one_way && obstacle.gap(point) <= tolerance.reach &&
                gap_along_normal >= -tolerance.slack)
                visit(obstacle, point);
        });
    }

    // The point farthest along a direction of what touches the shape with this normal. With nothing there, it
    // is the place itself.
    Vec2d farthest(const Place& place, const Vec2d& normal, const Vec2d& direction) const {
        std::optional<Vec2d> best;
        for_each_touched(place, normal, [&](const Obstacle& obstacle, const Vec2d& point) {
            const Vec2d way = obstacle.lead(direction) + direction * obstacle.radius - point;
            const double gain = best ? dot(direction, way) - dot(direction, *best) : 1;
            if (gain > 0 || (gain == 0 && comes_before(way, *best))) best = way;
        });
        return place.at + best.value_or(Vec2d{});
    }

    // How far the part of the foot that can stand lies behind the shape's front, which faces this wall. It is
    // 0 for a box.
    double foot_inset(const Place& place, const Vec2d& normal) const {
        const Vec2d away = away_from(normal);
        const double steepest_sine = dot(slopes_.steepest_toward(normal), away);
        double most = 0;
        for_each_touched(place, normal, [&](const Obstacle& obstacle, const Vec2d& /*point*/) {
            double inset = times(obstacle.radius, 1 - steepest_sine);
            for (std::size_t k = 0; k < obstacle.face_count; ++k) {
                const Face face = obstacle.face(k);
                if (!face.is_of_solid && slopes_.height(face.normal) > 0 &&
                    dot(face.normal, away) > steepest_sine)
                    inset += std::abs(dot(face.to - face.from, away));
            }
            most = larger(most, inset);
        });
        return most;
    }

    // The first floor on top of a wall, if that is at most a step above its base. Otherwise it has no
    // surface.
    Caster::Stop top_of(const Place& place, const Vec2d& normal, const Base& base) const {
        const auto& [floor, inset] = base;
        const double reach = caster_.tolerance().reach;
        const Caster solids = caster_.with(OneWays::yield);
        const Vec2d toward = -away_from(normal);
        Vec2d brink = farthest(place, normal, slopes_.steepest_toward(normal));
        const double rest_of_slope = smaller(dot(toward, brink - floor.at), inset);
        const double height = step_height_ + rise_over(toward * rest_of_slope, floor.surface.normal) -
                              slopes_.height(place.at - floor.at);
        for (int side = 0; side < most_sides && slopes_.height(brink - place.at) <= height + reach; ++side) {
            const Place raised{solids.probe(place, slopes_.up(), height).at, place.time};
            const double to_brink = larger(dot(toward, brink - place.at), 0.0);
            Caster::Stop top = solids.probe(raised, toward, to_brink + clear_of_corner());
            const double gone = dot(toward, top.at - place.at);
            if (top.surface && slopes_.is_floor(top.surface.normal))
                return gone > reach ? top : Caster::Stop{};
            if (gone <= to_brink + reach) break;

            top = solids.probe({top.at, place.time}, -slopes_.up(), slopes_.height(raised.at - place.at));
            if (top.surface && slopes_.is_floor(top.surface.normal)) return top;
            if (!top.surface || dot(top.surface.normal, toward) >= 0) break;
            brink = farthest({top.at, place.time}, top.surface.normal, slopes_.steepest_toward(normal));
        }
        return {};
    }

    const Caster& caster_;
    const Slopes& slopes_;
    double step_height_, snap_, hover_;
};

}  // namespace hantei::detail::mover
