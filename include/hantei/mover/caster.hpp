// What stops a step: the surface that blocks it at once, and else how much of it is free.
//
// The two are separate questions. A step goes up to its time of impact, and only there is it asked what
// blocks it, among all that it touches. Which obstacle it came to first is a matter of rounding. The narrow
// phase's open sweep answers for each obstacle, and this file chooses among them.
//
// Internal edges, such as the seams between tiles, are not felt, for three reasons:
// - An open sweep lets a shape slide, so the corner of the next tile does not block a step along the floor.
// - The nearest surface gives the normal, and a face beats a corner that is no nearer. So that corner does
//   not give the normal of a step into the floor either.
// - Where corners meet, as between two sloping tiles, a face that lies within a neighbour comes last. That is
//   so if the neighbour blocks a step along it.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "../narrowphase/sweep.hpp"
#include "obstacles.hpp"
#include "request.hpp"

namespace hantei::detail::mover {

// A step of the shape, during which the solids make `duration` of their motions.
struct Step {
    Place from;
    Vec2d motion;
    double duration;
    bool seeks_floor = false;  // Whether a floor counts before a wall that is nearer.
};

// What blocks a step, if anything.
struct Surface : Owner {
    // Of those that block a step, the first in this order counts, and then the nearest.
    enum Rank { sought, exposed, buried, nothing };

    Rank rank = nothing;
    Vec2d normal{};
    double gap = no_limit<double>;
    double left_end = 0, right_end = 0;  // How far its face goes on, with the normal turned that way.
    double radius = 0;                   // Of its obstacle.

    HANTEI_DETAIL_INLINE explicit Surface(const Owner& owner = {}) : Owner(owner) {}

    HANTEI_DETAIL_INLINE explicit operator bool() const { return rank != nothing; }

    HANTEI_DETAIL_INLINE double end_toward(const Vec2d& way) const {
        return cross(normal, way) > 0 ? left_end : right_end;
    }
};

// What the one-way objects that face as a floor does will do. All others hold.
enum class OneWays { hold, yield };

// Each stage of a move derives from this, and adds its own rules.
class Caster {
public:
    HANTEI_DETAIL_INLINE Caster(const Surroundings& surroundings, const Slopes& slopes, OneWays one_ways)
        : around_(surroundings), slopes_(slopes), tolerance_(surroundings.tolerance()), one_ways_(one_ways) {}

    // The default one copies in wider loads than the members were just stored by, which stalls the CPU.
    HANTEI_DETAIL_INLINE Caster(const Caster& other)
        : Caster(other.around_, other.slopes_, other.one_ways_) {}
    Caster& operator=(const Caster&) = delete;
    ~Caster() = default;

    Caster with(OneWays one_ways) const { return {around_, slopes_, one_ways}; }

    Surface blocker(const Step& step) const {
        Surface best;
        around_.for_each(point_box(step.from.at), [&](const Obstacle& obstacle) HANTEI_DETAIL_INLINE_LAMBDA {
            offer_faces(best, obstacle, step);
        });
        HANTEI_DETAIL_ASSERT(!best || std::abs(dot(best.normal, best.normal) - 1) < same_normal_sine);
        return best;
    }

    // The share of a step that is made before its time of impact. A solid that blocks it at once gives 0.
    double free_share(const Step& step) const {
        Impact first{never<double>, 1};
        const auto clip = [&](const Obstacle& obstacle) HANTEI_DETAIL_INLINE_LAMBDA {
            const Proximity::Kind kind = proximity_of(obstacle, step).kind;
            if (kind == Proximity::apart) keep_earlier(first, obstacle, step);
            if (kind > Proximity::apart && !obstacle.is_one_way) first = {0, 0};
        };
        // Where the obstacles are not at hand, a long step looks ahead by growing stretches.
        const double length = taxicab_length(step.motion),
                     stretch = larger(scene().size() + tolerance_.touch, around_.reach());
        const auto at = [&](double share)
                            HANTEI_DETAIL_INLINE_LAMBDA { return step.from.at + step.motion * share; };
        const bool is_one_stretch = length <= stretch || around_.has_kept(box_around(at(0), at(1)));
        for (double from = 0, to = is_one_stretch ? 1 : stretch / length; from < smaller(first.time, 1.0);
             from = to, to += to)
            around_.for_each_along(at(from), at(smaller(smaller(to, first.time), 1.0)), clip);
        HANTEI_DETAIL_ASSERT(first.stop >= 0 && first.stop <= 1);
        return first.stop;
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
            if (place.at + direction * times(length, share) == place.at) break;
            place.at += direction * times(length, share);
            length = times(length, 1 - share);
        }
        return {place.at, Surface()};
    }

protected:
    // The nearest side within range of a place, of those for which `counts_side(obstacle, side)`. Inside,
    // that is the deepest. Without one it gives `none`, whose gap is the range.
    template <class Counts>
    Obstacle::Feature nearest_side(const Place& place, const Obstacle::Feature& none,
                                   Counts counts_side) const {
        Obstacle::Feature best = none;
        around_.for_each(grown(point_box(place.at), none.gap), [&](const Obstacle& obstacle) {
            const Obstacle::Feature own = obstacle.nearest(place.seen_from(obstacle));
            const bool is_nearer =
                own.gap == best.gap ? is_more_level(own.normal, best.normal) : own.gap < best.gap;
            if (is_nearer && counts_side(obstacle, own)) best = own;
        });
        return best;
    }

    // Whether a surface that faces this way can be the top of a one-way object.
    bool is_top(const Owner& owner, const Vec2d& normal, bool is_side_of_solid) const {
        return owner.top == Vec2d{} || slopes_.faces(normal, owner.top) ||
               (is_side_of_solid && dot(normal, owner.top) > move_rounding);
    }

    // Whether a one-way obstacle holds the shape by this face. It does not if the shape is passing through a
    // neighbour, and the face may be where the two are joined. A solid is joined only to solids.
    HANTEI_DETAIL_NOINLINE bool holds(const Obstacle& obstacle, const Place& place, const Face& face) const {
        if (!is_top(obstacle, face.normal, face.is_of_q)) return false;
        if (face.is_of_q && obstacle.top != Vec2d{}) return true;
        // The obstacles that meet this box are those whose solids' boxes touch this one's.
        const Vec2d inset = scene().extent - Vec2d{tolerance_.touch, tolerance_.touch};
        const Aabb<double> own{obstacle.box.x1 + inset.x, obstacle.box.y1 + inset.y,
                               obstacle.box.x2 - inset.x, obstacle.box.y2 - inset.y};
        return !around_.any_at(place, [&](const Obstacle& other, const Vec2d& point) {
            const auto covers_end = [&](const Vec2d& along) {
                const double end = -obstacle.gap_along(along, place.seen_from(obstacle));
                return tolerance_.touch - other.gap_along(along, point) >=
                       smaller(end, scene().extent_along(along));
            };
            const Vec2d left = turned_left(face.normal);
            return other.is_one_way && (other.is_solid || !obstacle.is_solid) && do_meet(own, other.box) &&
                   other.overlaps(point, tolerance_.touch) &&
                   (!face.is_of_q || (covers_end(left) && covers_end(-left)));
        });
    }

    HANTEI_DETAIL_INLINE const Scene& scene() const { return around_.scene(); }
    HANTEI_DETAIL_INLINE bool is_whole() const { return scene().numbers == Numbers::whole; }
    HANTEI_DETAIL_INLINE bool counts(const Owner& owner) const {
        return !owner.is_one_way || one_ways_ == OneWays::hold || !slopes_.is_floor(owner.top);
    }

    // Makes a face of the obstacle the best surface, if it blocks the step at once and comes before that.
    HANTEI_DETAIL_RELEASE_INLINE void offer_faces(Surface& best, const Obstacle& obstacle,
                                                  const Step& step) const {
        const auto [kind, nearest] = proximity_of(obstacle, step);
        if (kind == Proximity::one_face) offer_nearest(best, obstacle, step, nearest);
        if (kind == Proximity::sharp_corner) offer_corner(best, obstacle, step, nearest.gap);
    }

    const Surroundings& around_;
    const Slopes& slopes_;
    const MoveTolerance& tolerance_;

private:
    // A probe can stop where nothing blocks it: at a corner that it grazes, or under a one-way obstacle.
    static constexpr int most_false_stops = 64;

    struct Impact {
        double time;  // At which the shape would touch an obstacle.
        double stop;  // The share of the step that it makes.
    };

    struct Proximity {
        // An obstacle that is `passed` blocks no part of the step. One that is `apart` may do so later. The
        // last two block it at once; a round corner counts as a face.
        enum Kind { passed, apart, one_face, sharp_corner } kind;
        Obstacle::Feature nearest;
    };

    HANTEI_DETAIL_RELEASE_INLINE static Vec2d motion_toward(const Obstacle& obstacle, const Step& step) {
        return obstacle.is_moving ? step.motion - obstacle.motion * step.duration : step.motion;
    }

    // Most obstacles have a face that the shape is outside of, and stays outside of. They need no sweep.
    HANTEI_DETAIL_RELEASE_INLINE Proximity proximity_of(const Obstacle& obstacle, const Step& step) const {
        if (!counts(obstacle)) return {Proximity::passed, {}};
        const Vec2d point = step.from.seen_from(obstacle), motion = motion_toward(obstacle, step);
        const double speeds = taxicab_length(step.motion) + taxicab_length(step.motion - motion);
        const double least_change = times(speeds, -tolerance_.parallel_sine);
        int outside = 0, passed = 0;
        double widest = lowest<double>;
        obstacle.for_each_gap(
            point, motion, [&](std::size_t, double gap, double change) HANTEI_DETAIL_INLINE_LAMBDA {
                const int is_outside = gap >= -tolerance_.touch;
                outside += is_outside;
                passed += is_outside & (int{change >= least_change} | int{gap + change > tolerance_.touch});
                widest = larger(widest, gap);
            });
        if (passed > 0 || motion == Vec2d{}) return {Proximity::passed, {}};
        if (widest > tolerance_.touch) return {Proximity::apart, {}};
        return proximity_nearby(obstacle, point, motion, outside > 1 && obstacle.radius == 0);
    }

    HANTEI_DETAIL_NOINLINE Proximity proximity_nearby(const Obstacle& obstacle, const Vec2d& point,
                                                      const Vec2d& motion, bool is_at_sharp_corner) const {
        const Obstacle::Feature nearest = obstacle.nearest(point);
        if (nearest.gap > tolerance_.touch) return {Proximity::apart, {}};
        const bool is_inside = nearest.gap < -tolerance_.touch;
        if (is_inside && obstacle.is_one_way) return {Proximity::passed, {}};
        // A solid's side may go on in the next obstacle, whose round corner must not give the normal. So it
        // blocks a step that closes in on it even if that would leave it before it has sunk in. Among boxes
        // alone that does no harm, and saves the sweep.
        const bool is_at_side = (obstacle.radius > 0 || !scene().has_slopes) && !is_at_sharp_corner &&
                                !is_inside && !nearest.is_corner && obstacle.face(nearest.face).is_of_q;
        if (!is_at_side &&
            !OpenSweep(obstacle.at(point), motion, tolerance_).is_blocked({-nearest.normal, nearest.gap}))
            return {Proximity::passed, {}};
        return {is_at_sharp_corner ? Proximity::sharp_corner : Proximity::one_face, nearest};
    }

    // A shape goes right up to a face along an axis, where it may be able to rest exactly. It keeps its skin
    // from any other at once: backing away later would lift it off the second surface of a shallow corner.
    HANTEI_DETAIL_NOINLINE void keep_earlier(Impact& first, const Obstacle& obstacle,
                                             const Step& step) const {
        const Vec2d point = step.from.seen_from(obstacle), motion = motion_toward(obstacle, step);
        const double time = obstacle.at(point).entry(motion, obstacle.radius).time;
        if (time < 0 || time > first.time || time == never<double>) return;
        bool is_skinless = !obstacle.faces || tolerance_.skin == 0 || tolerance_.skin > tolerance_.touch;
        if (!is_skinless)
            obstacle.for_each_gap(
                point + motion * time, motion, [&](std::size_t k, double gap, double change) {
                    const Vec2d normal = obstacle.face(k).normal;
                    is_skinless |= gap >= -tolerance_.noise && change < 0 && (normal.x == 0 || normal.y == 0);
                });
        double stop =
            is_skinless ? time : obstacle.at(point).entry(motion, obstacle.radius + tolerance_.skin).time;
        // Arriving just as the step ends is no impact.
        stop = times(1 - stop, taxicab_length(motion)) <= tolerance_.noise ? 1 : positive_part(stop);
        first = {time, time == first.time ? larger(stop, first.stop) : stop};
    }

    HANTEI_DETAIL_NOINLINE void offer_nearest(Surface& best, const Obstacle& obstacle, const Step& step,
                                              const Obstacle::Feature& nearest) const {
        const Face face = obstacle.face(nearest.face);
        if (!nearest.is_corner) return offer(best, obstacle, step, face, nearest.gap, rank_of(face, step));
        // A round corner is never sought as a floor, since it may lie in the seam of a steep slope.
        offer(best, obstacle, step, {nearest.normal, face.from, face.from, 0, false}, nearest.gap,
              Surface::exposed);
    }

    // Offers each face that the shape touches at a sharp corner, which is `distance` away.
    HANTEI_DETAIL_NOINLINE void offer_corner(Surface& best, const Obstacle& obstacle, const Step& step,
                                             double distance) const {
        const Vec2d point = step.from.seen_from(obstacle);
        obstacle.for_each_gap(point, {}, [&](std::size_t k, double gap, double /*change*/) {
            if (gap < -tolerance_.touch) return;
            const Face face = obstacle.face(k);
            const Vec2d left = turned_left(face.normal);
            const Vec2d inward = dot(left, point - face.from) < dot(left, face.to - point) ? left : -left;
            const bool is_buried = around_.any_at(step.from, [&](const Obstacle& other, const Vec2d&) {
                return (!other.is_one_way || other.top == Vec2d{}) &&
                       proximity_of(other, {step.from, inward, 0}).kind > Proximity::apart;
            });
            // A floor comes first, so that the very end of a ledge holds. Then comes the face that the shape
            // is farthest outside of.
            const double behind = larger(obstacle.face_gap(point) - gap, tolerance_.noise);
            offer(best, obstacle, step, face, distance + (slopes_.is_floor(face.normal) ? 0 : behind),
                  is_buried ? Surface::buried : rank_of(face, step));
        });
    }

    HANTEI_DETAIL_RELEASE_INLINE Surface::Rank rank_of(const Face& face, const Step& step) const {
        return step.seeks_floor && slopes_.is_floor(face.normal) ? Surface::sought : Surface::exposed;
    }

    void offer(Surface& best, const Obstacle& obstacle, const Step& step, const Face& face, double gap,
               Surface::Rank rank) const {
        if (rank > best.rank || (obstacle.is_one_way && !holds(obstacle, step.from, face))) return;
        const Vec2d point = step.from.seen_from(obstacle), left = turned_left(face.normal);
        Surface found(obstacle);
        found.rank = rank;
        found.normal = face.normal;
        found.gap = std::abs(gap) < tolerance_.noise / 2 ? 0 : gap;
        found.left_end = larger(dot(left, face.to - point), 0.0);
        found.right_end = larger(dot(left, point - face.from), 0.0);
        found.radius = obstacle.radius;
        if (rank < best.rank || sort_key(found, step.motion) < sort_key(best, step.motion)) best = found;
    }

    // Of two floors the one that stands still carries. Of two faces that are as near, the one that takes less
    // of the step comes first, and then the more level one. A mirror changes none of those. The rest only
    // makes the order a strict one.
    static std::array<double, 11> sort_key(const Surface& s, const Vec2d& step) {
        return {taxicab_length(s.motion),
                s.gap,
                -dot(s.normal, step),
                std::abs(s.normal.x),
                s.end_toward(step),
                s.end_toward(-step),
                s.radius,
                static_cast<double>(s.object.set),
                static_cast<double>(s.object.position),
                s.normal.x,
                s.normal.y};
    }

    OneWays one_ways_;
};

}  // namespace hantei::detail::mover
