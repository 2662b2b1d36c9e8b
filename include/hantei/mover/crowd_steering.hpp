// How an actor in whole pixels gets round a corner, and along a slope.
//
// A motion of a few units that aims past a corner may have been rounded to one that goes straight at the
// wall, and such an actor would block a door for ever. Its own motion cannot tell that case from a walk at
// the wall, but those of its neighbours can.
//
// A slope is followed by stairs, some of which lead a little back. Only the mover looks far enough ahead to
// take those, so an actor with nobody in its way leaves its slide to the mover.
#pragma once

#include <algorithm>
#include <cmath>

#include "crowd_contacts.hpp"

namespace hantei::detail::mover {

// Rounding turns a whole motion that is longer than this, along both axes together, by only a few degrees.
inline constexpr double few_units = 8;

HANTEI_DETAIL_INLINE bool is_few_units(const Vec2d& motion) { return taxicab_length(motion) <= few_units; }

// Whether a whole motion is as square to a wall as rounding lets it be. The motions next to it slide opposite
// ways, so a chaser that slid with this one too would never rest. Of two that tie, one along an axis slides.
inline bool is_square_to(const Vec2d& normal, const Vec2d& motion) {
    const double rounding = larger(std::abs(normal.x), std::abs(normal.y)) / 2;
    const double tie = motion.x == 0 || motion.y == 0 ? -negligible_unit : negligible_unit;
    return std::abs(cross(normal, motion)) < rounding + tie;
}

// The motion that an actor tries to make in place of the one it wants.
//
// It is steered round a corner within its own width if a neighbour heads that way too, or stands at the far
// side of the door. It may then pass the line that it aims along, so that its motion leans back by a unit.
// There it does not slide back, or it would step to and fro.
template <class Shape>
Vec2d steered_motion(const ContactGraph<Shape>& graph, Id i, Slide<Shape> slide) {
    // A neighbour lies in a direction if its normal is within 60 degrees of that.
    static constexpr double beside_cosine = 0.5;
    const Actor<Shape>& actor = graph.actors()[i];
    const Vec2d& wanted = actor.wanted;
    const Span<CrowdContact> contacts = graph.of(i);
    Vec2d wall{};
    for (const CrowdContact& contact : contacts) {
        if (graph.is_solid(contact) && dot(contact.normal, wanted) > contact.gap) wall += contact.normal;
    }
    const bool may_be_slope = actor.needs_mover || (wall.x != 0 && wall.y != 0);
    // Rounding matters on a slope if the slide is a few units, and elsewhere if the whole motion is.
    const bool feels_rounding = may_be_slope ? std::abs(cross(direction_of(wall), wanted)) <= few_units
                                             : wall != Vec2d{} && is_few_units(wanted);
    if (!feels_rounding || actor.forced != Vec2d{}) return wanted;

    const MoveOutcome alone = slide(actor, wanted, 0);
    const Vec2d slid = alone.motion, blocked = wanted - slid + direction_of(wall) / 2;
    if (slid == wanted || !(is_few_units(wanted) || is_few_units(slid))) return wanted;
    // It goes straight along the axis on which the wall takes the most from it.
    const bool is_along_x = times(blocked.x, wanted.x) > times(blocked.y, wanted.y);
    const Vec2d straight = is_along_x ? Vec2d{wanted.x, 0} : Vec2d{0, wanted.y};
    const Vec2d forward = direction_of(straight), lean = wanted - straight;
    const bool may_steer = is_few_units(wanted) && taxicab_length(lean) <= 1;
    const Vec2d slipped = may_steer ? slide(actor, straight, actor.thickness).motion : Vec2d{};
    const Vec2d aside = slipped == straight ? -lean : direction_of(without_part_along(slipped, forward));
    const bool leans_back = dot(lean, aside) < 0;

    const auto is_wall_ahead = [&](const CrowdContact& contact) {
        return graph.is_solid(contact) && dot(contact.normal, forward) > beside_cosine;
    };
    const auto shows_way = [&](const CrowdContact& contact) {
        if (graph.is_solid(contact) || (!leans_back && contact.gap > actor.range)) return false;
        const Vec2d& other = graph.actors()[contact.other].wanted;
        const Span<CrowdContact> its = graph.of(contact.other);
        return dot(other, forward) > 0 &&
               (dot(other, aside) >= 0 || (dot(contact.normal, aside) > beside_cosine &&
                                           std::any_of(its.begin(), its.end(), is_wall_ahead)));
    };
    // A slope sends it aside too, but only past a corner does it then go on at its full speed.
    const auto is_at_slope = [&] {
        return may_be_slope &&
               dot(slide(actor, forward * few_units, actor.thickness).motion, forward) < few_units;
    };
    if (aside != Vec2d{} && std::any_of(contacts.begin(), contacts.end(), shows_way) && !is_at_slope()) {
        if (!leans_back) return forward + aside;
        return slipped == straight ? forward : Vec2d{};
    }

    // At a slope that it is square to, it rests once it has closed the gap.
    const Vec2d& normal = alone.contacts.wall_normal;
    if (alone.contacts.on_wall && -dot(normal, slid) < 1 && is_square_to(normal, wanted) && is_at_slope())
        return {};
    const auto is_in_way = [&](const CrowdContact& contact) {
        return !graph.is_solid(contact) && contact.gap <= actor.range && dot(contact.normal, slid) >= 0 &&
               dot(contact.normal, wanted) >= -times(length_of(wanted), beside_cosine);
    };
    return may_be_slope && std::none_of(contacts.begin(), contacts.end(), is_in_way) ? slid : wanted;
}

}  // namespace hantei::detail::mover
