// What stops a step: the surface that blocks it at once, and else how much of it is free.
//
// The two are separate questions. A step goes as far as it is free, and only there is it asked what blocks
// it, among all that it touches. Which obstacle it reached first is a matter of rounding, and says nothing.
//
// Seams are not felt, for three reasons:
// - An obstacle blocks only a step that closes in on every face that it touches. So the corner of the next
//   tile does not block a step along the floor.
// - The nearest surface gives the normal, and a face beats a corner that is no nearer. So that corner does
//   not give the normal of a step into the floor either.
// - Where corners meet, as between two sloping tiles, a face that lies within a neighbour comes last.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "slopes.hpp"
#include "surroundings.hpp"

namespace hantei::detail::mover {

// A step of the shape, during which the solids make `duration` of their motions.
struct Step {
    Place from;
    Vec2d motion;
    double duration;
    bool seeks_floor = false;  // Whether a floor counts before a wall that is nearer.
};

// What blocks a step, if anything.
struct Surface {
    // Of those that block a step, the first in this order counts, and then the nearest.
    enum Rank { sought, exposed, buried, nothing };

    Rank rank = nothing;
    Vec2d normal{};
    Vec2d motion{};
    double gap = no_limit<double>;
    double top = 0;     // The height at which its face or round corner ends, now.
    double radius = 0;  // Of its obstacle.
    std::uint64_t object = 0;
    bool is_one_way = false;
    double left_end = 0, right_end = 0;  // If it moves: how far it goes on, with the normal turned that way.

    HANTEI_DETAIL_INLINE explicit operator bool() const { return rank != nothing; }
};

enum class OneWays { hold, yield };

class Caster {
public:
    // `extent` is the shape's width and height.
    HANTEI_DETAIL_INLINE Caster(const Surroundings& surroundings, const Slopes& slopes, const Vec2d& extent,
                                OneWays one_ways)
        : around_(surroundings),
          slopes_(slopes),
          tolerance_(surroundings.tolerance()),
          extent_(extent),
          one_ways_(one_ways) {}

    HANTEI_DETAIL_INLINE const Surroundings& surroundings() const { return around_; }
    HANTEI_DETAIL_INLINE const Slopes& slopes() const { return slopes_; }
    HANTEI_DETAIL_INLINE const Tolerance& tolerance() const { return tolerance_; }
    HANTEI_DETAIL_INLINE const Vec2d& extent() const { return extent_; }
    HANTEI_DETAIL_INLINE bool counts(const Obstacle& obstacle) const {
        return !obstacle.is_one_way || one_ways_ == OneWays::hold;
    }
    Caster with(OneWays one_ways) const { return {around_, slopes_, extent_, one_ways}; }

    Surface blocker(const Step& step) const {
        Surface best;
        double corner_gap = never<double>;
        around_.for_each(point_box(step.from.at), [&](const Obstacle& obstacle) HANTEI_DETAIL_INLINE_LAMBDA {
            if (!counts(obstacle)) return;
            const Relative relative = relative_to(obstacle, step);
            const Meeting meeting = meet(obstacle, relative);
            if (meeting.kind == Meeting::face) {
                const Face face = obstacle.face(meeting.nearest_face);
                offer(best, obstacle, step.from, face, meeting.gap, rank_of(face, step));
            } else if (meeting.kind == Meeting::sharp_corner) {
                corner_gap = smaller(corner_gap, meeting.gap);
            } else if (meeting.kind == Meeting::round_corner) {
                offer_round_corner(best, obstacle, step.from);
            }
        });
        if (HANTEI_DETAIL_UNLIKELY(corner_gap < best.gap - times(tolerance_.error, Tolerance::own_drift)))
            offer_sharp_corners(best, step);
        return best;
    }

    // The share of a step that is made before it is blocked, if nothing blocks it at once.
    double free_share(const Step& step) const {
        double share = 1;
        const auto clip = [&](const Obstacle& obstacle) HANTEI_DETAIL_INLINE_LAMBDA {
            if (counts(obstacle)) share = smaller(share, share_before(obstacle, relative_to(obstacle, step)));
        };
        // Where the obstacles are not at hand, a long step looks ahead by growing stretches.
        const double length = taxicab_length(step.motion), first = taxicab_length(extent_) + tolerance_.reach;
        const bool is_whole = length <= first || around_.has_kept(path_of(step, 0, 1));
        for (double from = 0, to = is_whole ? 1 : first / length; from < share; from = to, to += to)
            around_.for_each(path_of(step, from, smaller(to, share)), clip);
        return share;
    }

    struct Stop {
        Vec2d at;
        Surface surface;
    };

    // Goes along a unit vector, with the solids standing still, until it is blocked or has gone `length`.
    Stop probe(Place place, const Vec2d& direction, double length) const {
        for (int stops = 0; stops < most_false_stops; ++stops) {
            const Surface surface = blocker({place, direction, 0, true});
            if (surface || length <= 0) return {place.at, surface};
            const double share = free_share({place, direction * length, 0});
            place.at += direction * times(length, share);
            length = times(length, 1 - share);
        }
        return {place.at, {}};
    }

    // Whether a surface that faces this way can be the top of a one-way obstacle.
    bool is_top(const Vec2d& normal, bool is_of_solid) const {
        return slopes_.is_floor(normal) || (is_of_solid && slopes_.height(normal) > parallel_share);
    }

private:
    // A probe can stop where nothing blocks it, such as at a corner within a one-way slope.
    static constexpr int most_false_stops = 64;

    // A face is tested for being buried this many reaches from its corner, where a neighbour at an angle of
    // 5 degrees to it is clearly in the way.
    static constexpr double burial_reaches = 16;

    // A step as an obstacle sees it.
    struct Relative {
        Vec2d point, motion;
        double least_change;  // Of a gap, for the step to close in on a face.
    };

    struct Meeting {
        // `passing` means that no part of the step is blocked.
        enum Kind { apart, passing, face, sharp_corner, round_corner } kind;
        std::size_t nearest_face;
        double gap;
    };

    HANTEI_DETAIL_RELEASE_INLINE static Relative relative_to(const Obstacle& obstacle, const Step& step) {
        const double length = taxicab_length(step.motion);
        if (!obstacle.is_moving) return {step.from.at, step.motion, times(length, -parallel_share)};
        const Vec2d own = obstacle.motion * step.duration;
        return {step.from.seen_from(obstacle), step.motion - own,
                times(length + taxicab_length(own), -parallel_share)};
    }

    HANTEI_DETAIL_RELEASE_INLINE static Aabb<double> path_of(const Step& step, double from, double to) {
        return box_around(point_box(step.from.at + step.motion * from),
                          point_box(step.from.at + step.motion * to));
    }

    HANTEI_DETAIL_RELEASE_INLINE Meeting meet(const Obstacle& obstacle, const Relative& step) const {
        Meeting meeting{Meeting::face, 0, lowest<double>};
        int touched = 0, passed = 0;
        double nearest_change = 0;
        obstacle.for_each_gap(step.point, step.motion,
                              [&](std::size_t k, double gap, double change) HANTEI_DETAIL_INLINE_LAMBDA {
                                  const int is_outside = gap >= -tolerance_.slack;
                                  touched += is_outside;
                                  passed += is_outside & int{change >= step.least_change};
                                  if (gap <= meeting.gap) return;
                                  meeting = {Meeting::face, k, gap};
                                  nearest_change = change;
                              });
        if (passed > 0) return {Meeting::passing, 0, 0};
        if (meeting.gap > tolerance_.reach) return {Meeting::apart, 0, 0};
        if (HANTEI_DETAIL_UNLIKELY(obstacle.radius > 0)) return meet_round(obstacle, step);
        const bool is_blocked =
            (touched > 0 || (!obstacle.is_one_way && nearest_change < step.least_change)) &&
            obstacle.is_pierced(step.point, step.motion, tolerance_.error);
        if (!is_blocked) return {Meeting::passing, 0, 0};
        if (touched > 1) meeting.kind = Meeting::sharp_corner;
        return meeting;
    }

    HANTEI_DETAIL_NOINLINE Meeting meet_round(const Obstacle& obstacle, const Relative& step) const {
        const Feature nearest = obstacle.nearest(step.point);
        if (nearest.gap > tolerance_.reach) return {Meeting::apart, 0, 0};
        // A solid's side blocks up to its very end, or the next obstacle's corner would give the normal.
        const bool is_at_side = !nearest.is_round_corner && obstacle.faces[nearest.face].is_of_solid;
        const double least_depth = nearest.is_round_corner ? tolerance_.slack : tolerance_.error;
        const bool is_blocked = dot(nearest.normal, step.motion) < step.least_change &&
                                (!obstacle.is_one_way || nearest.gap >= -tolerance_.slack) &&
                                (is_at_side || obstacle.is_pierced(step.point, step.motion, least_depth));
        if (!is_blocked) return {Meeting::passing, 0, 0};
        if (!nearest.is_round_corner) return {Meeting::face, nearest.face, nearest.gap};

        // A corner can be within reach some way before the side that the step really runs into.
        const double share =
            obstacle.entry(step.point, step.motion, smaller(nearest.gap, 0.0) - tolerance_.error);
        const Feature hit =
            share < never<double> ? obstacle.nearest(step.point + step.motion * share) : nearest;
        return hit.is_round_corner ? Meeting{Meeting::round_corner, nearest.face, nearest.gap}
                                   : Meeting{Meeting::face, hit.face, nearest.gap};
    }

    HANTEI_DETAIL_RELEASE_INLINE double share_before(const Obstacle& obstacle, const Relative& step) const {
        return meet(obstacle, step).kind == Meeting::apart ? share_before_distant(obstacle, step) : 1;
    }

    HANTEI_DETAIL_NOINLINE double share_before_distant(const Obstacle& obstacle, const Relative& step) const {
        const double share = obstacle.entry(step.point, step.motion, tolerance_.skin);
        if (share < 0 || share >= 1) return 1;
        const Relative there{step.point + step.motion * share, step.motion, step.least_change};
        return meet(obstacle, there).kind == Meeting::passing ? 1 : share;
    }

    HANTEI_DETAIL_RELEASE_INLINE Surface::Rank rank_of(const Face& face, const Step& step) const {
        return step.seeks_floor && slopes_.is_floor(face.normal) ? Surface::sought : Surface::exposed;
    }

    HANTEI_DETAIL_RELEASE_INLINE void offer(Surface& best, const Obstacle& obstacle, const Place& place,
                                            const Face& face, double gap, Surface::Rank rank) const {
        if (rank > best.rank || (obstacle.is_one_way && !holds(obstacle, place, face))) return;
        const double top = larger(slopes_.height(face.from), slopes_.height(face.to)) + obstacle.radius;
        Surface found{rank, face.normal,     obstacle.motion, gap,
                      top,  obstacle.radius, obstacle.object, obstacle.is_one_way};
        if (obstacle.is_moving) {
            const Vec2d point = place.seen_from(obstacle), along = turned_left(face.normal);
            found.top += times(slopes_.height(obstacle.motion), place.time);
            found.left_end = larger(dot(along, face.to - point), 0.0);
            found.right_end = larger(dot(along, point - face.from), 0.0);
        }
        if (rank < best.rank || comes_before(found, best)) best = found;
    }

    // Of two floors the one that stands still carries. What follows the gap only makes the order a strict
    // one.
    static bool comes_before(const Surface& p, const Surface& q) {
        const auto key = [](const Surface& s) {
            return std::array{taxicab_length(s.motion),
                              s.gap,
                              -s.top,
                              s.normal.x,
                              s.normal.y,
                              s.motion.x,
                              s.motion.y,
                              s.radius,
                              s.left_end,
                              s.right_end,
                              static_cast<double>(s.object)};
        };
        return key(p) < key(q);
    }

    // It is never sought as a floor, since it may lie in the seam of a steep slope.
    HANTEI_DETAIL_NOINLINE void offer_round_corner(Surface& best, const Obstacle& obstacle,
                                                   const Place& place) const {
        const Feature nearest = obstacle.nearest(place.seen_from(obstacle));
        const Vec2d corner = obstacle.face(nearest.face).from;
        offer(best, obstacle, place, {nearest.normal, corner, corner, 0, false}, nearest.gap,
              Surface::exposed);
    }

    HANTEI_DETAIL_NOINLINE void offer_sharp_corners(Surface& best, const Step& step) const {
        const double tie_break = times(tolerance_.error, Tolerance::own_drift);
        around_.for_each(point_box(step.from.at), [&](const Obstacle& obstacle) {
            const Relative relative = relative_to(obstacle, step);
            const Meeting meeting = meet(obstacle, relative);
            if (!counts(obstacle) || meeting.kind != Meeting::sharp_corner) return;
            const double corner = meeting.gap > 0 ? obstacle.distance(relative.point) : meeting.gap;
            obstacle.for_each_gap(relative.point, {}, [&](std::size_t k, double gap, double /*change*/) {
                if (gap < -tolerance_.slack) return;
                const Face face = obstacle.face(k);
                const Vec2d along = turned_left(face.normal);
                const bool is_at_start =
                    dot(along, relative.point - face.from) < dot(along, face.to - relative.point);
                const double way =
                    smaller(times(tolerance_.reach, burial_reaches), dot(along, face.to - face.from));
                const Place on_face{step.from.at + along * (is_at_start ? way : -way) - face.normal * gap,
                                    step.from.time};
                const bool is_buried = around_.depth_at(on_face) > tolerance_.reach;
                // A floor counts as near as the corner, so that the very end of a ledge holds. A side of the
                // moving shape comes after the solid's own, since it may be too nearly in line with those to
                // seem buried. Last comes a face that the shape has already passed.
                const bool is_ahead = obstacle.is_pierced(relative.point, face.normal, tolerance_.error);
                const double turns = !is_ahead ? 2 : face.is_of_solid ? 0 : 1;
                const double behind = meeting.gap - gap + times(tolerance_.reach + tolerance_.slack, turns);
                const double distance = corner + (slopes_.is_floor(face.normal) ? 0 : behind + tie_break);
                offer(best, obstacle, step.from, face, distance,
                      is_buried ? Surface::buried : rank_of(face, step));
            });
        });
    }

    // Whether a one-way obstacle holds the shape by this face. Its corner does not, if the shape is passing
    // through the piece that it is joined to.
    HANTEI_DETAIL_NOINLINE bool holds(const Obstacle& obstacle, const Place& place, const Face& face) const {
        if (!is_top(face.normal, face.is_of_solid)) return false;
        if (face.is_of_solid) return true;
        const Vec2d apart = extent_ - Vec2d{tolerance_.reach, tolerance_.reach};
        const Aabb<double> own{obstacle.box.x1 + apart.x, obstacle.box.y1 + apart.y,
                               obstacle.box.x2 - apart.x, obstacle.box.y2 - apart.y};
        bool is_passing = false;
        around_.for_each(point_box(place.at), [&](const Obstacle& other) {
            is_passing = is_passing || (other.is_one_way && do_meet(own, other.box) &&
                                        other.gap(place.seen_from(other)) < -tolerance_.slack);
        });
        return !is_passing;
    }

    const Surroundings& around_;
    const Slopes& slopes_;
    const Tolerance& tolerance_;
    Vec2d extent_;
    OneWays one_ways_;
};

}  // namespace hantei::detail::mover
