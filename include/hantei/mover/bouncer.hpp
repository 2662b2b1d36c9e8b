// The course of a ball: straight on until a surface blocks it, and then off that surface, through one frame.
//
// Reflecting is not enough for a ball to come to rest. A game adds a whole frame's gravity g before the move,
// so a bounce in the first half of a frame sends back speed that the ball has not yet fallen for. At a time t
// and a speed v, that makes up for the restitution e wherever g (1 - 2t) >= v (1 - e), and the ball may hop
// for ever. After a bounce that could be of that kind the ball is therefore held on the surface, and leaves
// with its rebound only in the next frame. Every bounce then loses energy, until the ball starts a frame on
// the surface and is pressed into it. That is rest, and no bounce.
//
// Where bouncing gets nowhere, in a corner that holds the ball or in a pinch, the slider ends the frame.
#pragma once

#include <cmath>
#include <utility>

#include "slider.hpp"

namespace hantei::detail::mover {

class Bouncer : Caster {
public:
    Bouncer(const Caster& caster, const MoveRequest& request, Flight& flight, const Place& start)
        : Caster(caster), request_(request), flight_(flight), start_time_(start.time), place_(start) {}

    // Returns whether the ball has ended outside every solid.
    bool run(bool starts_outside) {
        if (!starts_outside) {
            const auto free_place = PushOut(*this, place_, PushOut::safe).find(no_limit<double>);
            if (!free_place) return false;
            place_.at = *free_place;
        }
        // A ball that arrives just at the end bounces there, or the next frame would take it to be resting.
        while (!around_.is_out_of_time() && in_range(flight_.course)) {
            if (const Surface surface = blocker({place_, flight_.course, 1})) {
                if (!meet(as_felt(surface))) break;
            } else if (place_.time < around_.until()) {
                advance();
            } else {
                return true;
            }
        }
        return slide_on();
    }

    // For a ball that has ended its frame here. The rest speed that a speck takes from a solid may be high,
    // and the next frame would stop it dead on a surface that it has all but reached. So it bounces now.
    HANTEI_DETAIL_NOINLINE void bounce_ahead() {
        if (flight_.restitution >= 1 || flight_.rest_speed || flight_.velocity != flight_.course) return;
        // A slower whole ball may be lying in a corner that it never quite reaches.
        const double least = larger(own_rest_speed(), is_whole() ? whole_corner_gap : tolerance_.touch);
        const auto closing_on = [&](const Owner& owner, const Vec2d& normal) {
            return dot(owner.motion - flight_.velocity, normal);
        };
        const double range = look_ahead(scene().has_turning_solids);
        const Obstacle::Feature nearest = nearest_side(
            place_, {{}, range, 0, false}, [&](const Obstacle& obstacle, const Obstacle::Feature& side) {
                return side.gap <= look_ahead(obstacle.angle != 0) &&
                       closing_on(obstacle, side.normal) > least;
            });
        if (nearest.normal == Vec2d{}) return;
        const Surface surface = probe(place_, -nearest.normal, range).surface;
        const double closing = closing_on(surface, surface.normal);
        if (surface && closing > least && is_slow(closing, surface) &&
            flight_.add_bounce(surface.object, surface.normal))
            flight_.velocity = rebound(flight_.velocity, surface, flight_.restitution);
    }

    SlideEnd end() const { return {place_.at, {}, flight_.fastest_surface > 0}; }

private:
    // A bounce after this time loses energy by itself. It is just under half of the frame.
    static constexpr double latest_hold = 0.5 - 0x1p-10;

    // A solid counts as at least this deep for the length of its face, and for the span of its whole outline.
    static constexpr double depth_per_length = 1.0 / 4, depth_per_span = 1.0 / 32;

    // A speck's width plus height is at most this share of a solid's depth, or of what a line counts as.
    static constexpr double speck_share = 1.0 / 32, speck_on_line = 1.0 / 128;

    struct Meeting {
        // After the last two the ball goes on along the surface.
        enum Kind { free_bounce, held_bounce, rest } kind = free_bounce;
        Vec2d normal{}, motion{};
        double time = -1;
        double load = 0;  // The speed that it has taken from a slow ball, which may well be gravity's.
    };

    void advance() {
        const double left = around_.until() - place_.time;
        const Step step{place_, flight_.course * left, left};
        const double share = free_share(step);
        place_.at += step.motion * share;
        place_.time =
            share == 1 ? around_.until() : smaller(place_.time + times(left, share), around_.until());
    }

    // A ball that starts no farther from a surface is on it. A point may keep more distance than it needs
    // now, since its padding differs from move to move, and a whole one is never on a face.
    double resting_gap(bool turns) const {
        return larger(tolerance_.hover, tolerance_.twice_touch()) +
               (scene().size() > 0 ? 0 : times(tolerance_.least_thickness, double{point_resting_gap})) +
               (is_whole() && turns ? whole_reshaping : 0);
    }

    double own_rest_speed() const { return flight_.rest_speed.value_or(times(scene().size(), rest_share)); }

    // Whether a ball that closes in on a surface at this speed may come to rest on it.
    //
    // That takes a length to go by. On an endless floor a point that gravity keeps hopping is, in another
    // unit, the same as one that is shot at a wall and has to bounce exactly. A ball has its size, and a
    // point or a speck takes the solid's.
    bool is_slow(double closing, const Surface& surface) const {
        if (flight_.restitution >= 1) return false;
        if (closing <= larger(own_rest_speed(), tolerance_.touch)) return true;
        if (flight_.rest_speed) return false;
        bool is_found = false;
        around_.for_each(
            grown(point_box(place_.at), look_ahead(surface.angle != 0)), [&](const Obstacle& obstacle) {
                if (is_found || !(obstacle.object == surface.object)) return;
                const auto width_along = [&](const Vec2d& axis) {
                    return -obstacle.gap_along(axis, {}) - obstacle.gap_along(-axis, {}) -
                           2 * double{obstacle.skin} - scene().extent_along(axis);
                };
                const double depth = width_along(surface.normal),
                             as_line = times(width_along(turned_left(surface.normal)), depth_per_length);
                const bool is_line = depth <= 2 * tolerance_.least_thickness;
                const double grain =
                    larger(larger(depth, as_line), times(double{obstacle.span}, depth_per_span));
                is_found = closing <= times(grain, rest_share) &&
                           scene().size() <= positive_part(is_line ? times(as_line, speck_on_line)
                                                                   : times(depth, speck_share));
            });
        return is_found;
    }

    // The next frame has a tolerance of its own, which may be a little wider.
    double look_ahead(bool turns) const { return resting_gap(turns) + tolerance_.least_thickness; }

    // In a corridor that it fits exactly a ball can only go to and fro, so a slanted end turns it right
    // round. Reflected by that end's own normal, it would lose all its way to the sides.
    Surface as_felt(Surface surface) const {
        const Vec2d along = turned_left(corridor_);
        const double facing = dot(surface.normal, along);
        if (std::abs(facing) >= distinct_face_sine && surface.motion == Vec2d{} &&
            blocker({place_, corridor_, 0}) && blocker({place_, -corridor_, 0}))
            surface.normal = facing > 0 ? along : -along;
        return surface;
    }

    // Turns the ball away from a surface that blocks it. Returns false if that cannot free it.
    bool meet(const Surface& surface) {
        const Meeting earlier = last_;
        last_ = meeting_with(surface);
        const bool rests = last_.kind == Meeting::rest;
        if (!rests && !flight_.add_bounce(surface.object, surface.normal)) return false;
        flight_.fastest_surface = larger(flight_.fastest_surface, to_polar(surface.motion).length);
        flight_.velocity = rebound(flight_.velocity, surface, rests ? 0 : flight_.restitution);
        const bool is_followed = last_.kind != Meeting::free_bounce;
        const Vec2d course = rebound(flight_.course, surface, is_followed ? 0 : flight_.restitution);

        // What the earlier surface has borne falls on this one for the rest of the frame. Otherwise a ball
        // would rock in a valley for ever.
        const Vec2d weight = is_followed ? earlier.normal * times(earlier.load, place_.time - 1) : Vec2d{};
        const Vec2d pull = weight - surface.normal * dot(weight, surface.normal);
        const bool is_on_both = is_followed && earlier.kind != Meeting::free_bounce &&
                                (earlier.time == place_.time || earlier.load > 0);
        if (!is_on_both || !goes_toward(course + pull - earlier.motion, -earlier.normal)) {
            flight_.course = course + pull;
            flight_.velocity += pull;
            return true;
        }
        if (flight_.restitution >= 1 && surface.motion == Vec2d{} && earlier.motion == Vec2d{}) {
            // That is what the countless bounces in so sharp a wedge come to.
            flight_.course = -course;
            flight_.velocity = -flight_.velocity;
            return true;
        }
        // Its weight undoes its way up this surface, and leaves the rebounds.
        if (dot(course - surface.motion, earlier.normal) > 0) flight_.velocity -= course - surface.motion;
        flight_.course += weight;
        return false;
    }

    Meeting meeting_with(const Surface& surface) {
        const Vec2d& normal = surface.normal;
        const double closing = dot(surface.motion - flight_.course, normal);
        const bool is_at_once = place_.time == last_.time;
        if (is_slow(closing, surface)) {
            const bool is_in_wedge = last_.kind == Meeting::rest && dot(normal, last_.normal) < 0;
            const double gap =
                resting_gap(surface.angle != 0) + (is_whole() && is_in_wedge ? whole_corner_gap : 0);
            const bool rests = times(closing, place_.time - start_time_) <= gap;
            const double load = closing + times(last_.load, positive_part(dot(last_.normal, normal)));
            if (rests || is_at_once || place_.time < latest_hold)
                return {rests ? Meeting::rest : Meeting::held_bounce, normal, surface.motion, place_.time,
                        load};
        }
        // The strongest gravity that is allowed for is half of the rest speed.
        const double lost = 2 * (1 - flight_.restitution), gained = 1 - 2 * place_.time;
        const bool may_hop = lost > 0 && lost < gained && is_slow(times(closing, lost / gained), surface);
        // With no room between two opposite faces, the ball would bounce without end.
        const bool is_in_corridor = is_at_once && taxicab_length(normal + last_.normal) < distinct_face_sine;
        if (is_in_corridor) corridor_ = normal;
        const bool is_held = may_hop || is_in_corridor || flight_.restitution == 0;
        return {is_held ? Meeting::held_bounce : Meeting::free_bounce, normal, surface.motion, place_.time,
                0};
    }

    // At rest, friction takes its share of the pressure and not of the sliding (Coulomb's law), so that a
    // ball still rolls down a slope.
    Vec2d rebound(const Vec2d& velocity, const Surface& surface, double restitution) const {
        const bool rests = last_.kind == Meeting::rest;
        const Vec2d along = turned_left(surface.normal), relative = velocity - surface.motion;
        const double closing = -dot(relative, surface.normal);
        if (closing <= 0) return velocity;
        double sliding = dot(relative, along);
        // A turning solid's motion is that at the ball's centre, and friction acts at its rim.
        if (surface.angle != 0)
            sliding += times(double{surface.angle}, scene().extent_along(surface.normal) / 2);
        const double taken =
            smaller(times(flight_.friction, rests ? closing : std::abs(sliding)), std::abs(sliding));
        const Vec2d left = velocity + surface.normal * times(closing, 1 + restitution) -
                           along * std::copysign(taken, sliding);
        // What rounding leaves of a motion straight at the surface must not go on to bounce.
        return taxicab_length(left - surface.motion) <= times(closing, move_rounding) ? surface.motion : left;
    }

    bool slide_on() {
        // A pinch would speed the ball up without bound, so it keeps no more than one bounce can give.
        const double most = to_polar(request_.motion).length + 2 * flight_.fastest_surface;
        for (Vec2d* velocity : {&flight_.course, &flight_.velocity}) {
            if (const auto [direction, speed] = to_polar(*velocity); speed > most)
                *velocity = direction * most;
        }
        MoveRequest rest = request_;
        rest.motion = flight_.course;
        Contacts ignored;
        Slider slider(*this, rest, ignored, nullptr, place_);
        const bool is_free = slider.run(true);
        place_.at = slider.end().at;
        if (last_.kind == Meeting::rest) flight_.course = flight_.velocity = slider.end().velocity;
        return is_free;
    }

    const MoveRequest& request_;
    Flight& flight_;
    double start_time_;
    Place place_;
    Meeting last_;
    Vec2d corridor_{};  // The normal of a side of the latest one, or zero.
};

// A whole velocity next to an exact one, for a ball that has started the frame with the whole one `given`.
//
// Few whole vectors have any one length, so no rounding can keep both a direction and a speed. What an
// elastic ball keeps is its speed rounded up to a whole number. The vectors that share that form a ring a
// unit wide, which always has one of the four round a point in it, so errors cannot add up. A ball that loses
// speed is never rounded to a faster vector, or it would not come to rest.
inline Vec2d whole_velocity(const Vec2d& velocity, const Vec2d& given, double restitution) {
    const double noise = times(taxicab_length(velocity), move_rounding);
    const Vec2d exact{std::abs(velocity.x), std::abs(velocity.y)}, most = exact + Vec2d{noise, noise};
    const Vec2d low{std::floor(most.x), std::floor(most.y)};
    const Vec2d high{std::ceil(exact.x - noise), std::ceil(exact.y - noise)};
    const double gain = length_of(exact) - length_of(given);
    const bool is_elastic = restitution >= 1 && gain >= -negligible_unit;
    const double ring = std::ceil(length_of(gain <= negligible_unit ? given : exact));
    const auto cost = [&](const Vec2d& v) {
        const bool fits = is_elastic ? std::ceil(length_of(v)) == ring : dot(v, v) <= dot(most, most);
        return std::pair(!fits, dot(v - exact, v - exact));
    };
    Vec2d best = low;
    for (const Vec2d& other : {Vec2d{high.x, low.y}, Vec2d{low.x, high.y}, high}) {
        if (cost(other) < cost(best)) best = other;
    }
    return {std::copysign(best.x, velocity.x), std::copysign(best.y, velocity.y)};
}

}  // namespace hantei::detail::mover
