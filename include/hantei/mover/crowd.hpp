// How a crowd moves. Nothing is pushed apart after the fact: the actors take turns, and each makes the free
// move that is nearest to the one it wants. So no move makes an overlap, and a jam has nothing to shake it.
//
// Each contact bounds an actor's moves by a half-plane. A turn is then a small linear program, as in ORCA
// (van den Berg, Guy, Lin and Manocha). A half-plane may also cut off moves that are free. Where it could, a
// sweep decides for an actor, and the mover for a solid.
//
// An actor lets those ahead of it go first, so a column marches in step. Two kinds of actor also push others
// out of their way, who pass the push on, as in Okumura's priority inheritance: one that overlaps another,
// and a leader, which has nobody ahead, if it is stuck. The second breaks the arches in front of a door.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

#include "crowd_steering.hpp"

namespace hantei::detail::mover {

// Whether a move ends nearer to a goal than standing still does.
HANTEI_DETAIL_INLINE bool ends_nearer(const Vec2d& move, const Vec2d& goal) {
    return dot(move, move) < 2 * dot(move, goal);
}

// The move that is nearest to a goal, within half-planes that all allow standing still. Each new one cuts off
// the best move so far, so the next best lies on its line (Seidel's incremental method).
class NearestMove {
public:
    // Were these a member, GCC would keep the other members in memory too.
    using Planes = std::array<HalfPlane, 8>;

    NearestMove(const Vec2d& goal, Planes& room) : goal_(goal), move_(goal), planes_(room) {}

    const Vec2d& move() const { return move_; }

    // Returns false if it has no more room.
    HANTEI_DETAIL_RELEASE_INLINE bool add(const HalfPlane& plane) {
        HANTEI_DETAIL_ASSERT(plane.distance >= 0 && dot(plane.normal, move_) > plane.distance);
        if (count_ == planes_.size()) return false;
        const Vec2d ideal =
            plane.normal * plane.distance + turned_left(plane.normal) * cross(plane.normal, goal_);
        // It goes there from a point that is allowed, so that rounding can never make the program infeasible.
        const Vec2d allowed = move_ * (plane.distance / dot(plane.normal, move_)), way = ideal - allowed;
        const double least_closing = times(taxicab_length(way), move_rounding);
        double share = 1;
        for (const HalfPlane& earlier : Span<HalfPlane>{planes_.data(), count_}) {
            const double room = positive_part(earlier.distance - dot(earlier.normal, allowed));
            const double closing = dot(earlier.normal, way);
            if (closing > least_closing) share = smaller(share, room / closing);
        }
        move_ = share == 1 ? ideal : allowed + way * share;
        planes_[count_++] = plane;
        return true;
    }

private:
    Vec2d goal_, move_;
    Planes& planes_;
    std::size_t count_ = 0;
};

// One frame of a crowd. Each actor has at most three turns, so the time is bounded by the number of contacts.
template <class Shape>
class Crowd {
    using T = ShapeCoordinate<Shape>;
    using R = Raw<T>;
    using Member = Actor<Shape>;

public:
    Crowd(ContactGraph<Shape>& graph, Slide<Shape> slide, Scratch& scratch)
        : graph_(graph),
          actors_(graph.actors().data),
          count_(static_cast<Id>(graph.actors().size)),
          slide_(slide) {
        const Id most = larger(graph.link(), count_);
        Arena arena =
            scratch.take(Purpose::more_first_list, bytes_for<Limit>(most) + bytes_for<Id>(2 * count_ + 1));
        limits_.data = arena.take<Limit>(most);
        ready_ = arena.take<Id>(2 * count_ + 1);
    }

    // Gives each actor its step. Those that overlap go first, while all the others can still yield. The rest
    // go as soon as they wait for nobody, which is Kahn's topological sort, or else from where they are.
    void run() {
        for (Id i = 0; i < count_; ++i) add_if_ready(i, true);
        for (Id i = 0; i < count_ && graph_.has_overlaps(); ++i) {
            if (actors_[i].is_overlapping) take_turns_from(i);
        }
        for (Id next = 0, rest = 0; next < turns_ && (next < ready_count_ || rest < count_);) {
            constexpr Id ahead = ContactGraph<Shape>::prefetch_distance;
            if (next + ahead < ready_count_) {
                graph_.prefetch(ready_[next + ahead]);
                HANTEI_DETAIL_PREFETCH(graph_.of(ready_[next + ahead]).data);
                graph_.prefetch_neighbours(ready_[next + ahead / 2]);
            }
            take_turns_from(next < ready_count_ ? ready_[next++] : rest++);
        }
    }

private:
    // Actors part at this slope to their normal. Straight along it, boxes that lie in a line from wall to
    // wall would stay in that line.
    static constexpr double twist = 0.25;

    // An actor pushes if it makes less than this share of the move that it yields by, or that it wants.
    static constexpr double least_yield = 0.9, least_progress = 0.25;

    // An actor is squarely in a leader's path if their centres would pass within this share of its thickness.
    // Two that touch each other cannot both be further aside.
    static constexpr double head_on_share = 0.55;

    // A leader's push is followed through this many actors, to see whom it would reach.
    static constexpr int longest_row = 3;

    // A whole move leads toward its goal if the square of their cosine is at least this. Past another actor
    // that is 45 degrees. Where the other does not go the same way, as at the heart of a jam, it is less,
    // since the motions of two neighbouring places may be square to each other there.
    static constexpr double past_follower = 0.5, past_opponent = 0.51;

    // A whole sidestep has to be nearer to the exact move than standing still is, by this much in squares.
    // Two neighbouring places cannot then each send an actor to the other.
    static constexpr double sidestep_margin = 0.1;

    // A contact as it is at an actor's turn.
    struct Limit : HalfPlane {
        const Member* other;
        bool is_claimed;  // Whether it keeps room free for the other, and so is more than a tangent.
    };

    // A branch here could not be predicted.
    HANTEI_DETAIL_INLINE void add_if_ready(Id i, bool is_new) {
        HANTEI_DETAIL_ASSERT(ready_count_ <= turns_);
        ready_[ready_count_] = i;
        ready_count_ += Id{is_new} & Id{graph_.waits(i) == 0};
    }

    HANTEI_DETAIL_INLINE Id number_of(const Member& actor) const { return static_cast<Id>(&actor - actors_); }
    HANTEI_DETAIL_INLINE Span<CrowdContact> contacts_of(const Member& actor) const {
        return graph_.of(number_of(actor));
    }

    // Whether a leader's push could reach an actor that is ahead of it, through a row that goes on from
    // `last`. Such a leader goes later and does not push, or two would shove the row between them to and fro.
    bool would_push_one_ahead(const Member& leader, const Member& last, int length) const {
        const Vec2d onward = &last == &leader ? leader.wanted : last.center() - leader.center();
        for (const CrowdContact& contact : contacts_of(last)) {
            const Member& next = actors_[contact.other];
            if (graph_.is_solid(contact) || contact.gap > leader.push || dot(contact.normal, onward) <= 0)
                continue;
            // The rounding of two whole motions may account for this much of a lead.
            const double rounding = is_whole<R> ? taxicab_length(next.center() - leader.center()) / 2 : 0;
            if (next.lead_over(leader) > rounding ||
                (length > 1 && would_push_one_ahead(leader, next, length - 1)))
                return true;
        }
        return false;
    }

    // A depth-first search, in which an actor's turn comes after those of all that it waits for or pushes.
    HANTEI_DETAIL_RELEASE_INLINE void take_turns_from(Id root) {
        if (actors_[root].turn != Member::not_yet) return;
        for (Id i = begin_waiting(root, count_); i != count_;) {
            Member& actor = actors_[i];
            if (const Id other = next_to_wait_for(actor); other != count_) {
                i = begin_waiting(other, i);
            } else {
                take_turn(actor);
                if (actor.turn != Member::pushing) i = actor.caller;
            }
        }
    }

    // One that has to yield does not wait for those ahead, since it may have to push them.
    HANTEI_DETAIL_RELEASE_INLINE Id begin_waiting(Id i, Id caller) {
        Member& actor = actors_[i];
        const bool yields = actor.is_overlapping || actors_[caller].turn == Member::pushing;
        HANTEI_DETAIL_ASSERT(actor.turn == Member::not_yet);
        actor.turn = Member::waiting;
        actor.caller = caller;
        actor.next_contact = yields || graph_.waits(i) == 0 ? highest<Id> : 0;
        return i;
    }

    HANTEI_DETAIL_RELEASE_INLINE Id next_to_wait_for(Member& actor) const {
        const bool pushes = actor.turn == Member::pushing;
        for (const Span<CrowdContact> contacts = contacts_of(actor); actor.next_contact < contacts.size;) {
            const CrowdContact& contact = contacts[actor.next_contact++];
            // One that a push only grazes keeps its turn, since another may have to push it.
            const auto is_pushed = [&] {
                return dot(contact.normal, actor.claim) > positive_part(contact.gap) + actor.least_move();
            };
            if ((pushes ? is_pushed() : contact.is_ahead) && actors_[contact.other].turn == Member::not_yet)
                return contact.other;
        }
        return count_;
    }

    // An actor that starts `pushing` has a second turn, once those in its way have had theirs.
    HANTEI_DETAIL_RELEASE_INLINE void take_turn(Member& actor) {
        HANTEI_DETAIL_ASSERT(actor.turn == Member::waiting || actor.turn == Member::pushing);
        const bool has_pushed = std::exchange(actor.turn, Member::over) == Member::pushing;
        const Vec2d own = is_whole<R> ? steered_motion(graph_, number_of(actor), slide_) : actor.wanted;
        Vec2d wanted = own;
        const Vec2d yield = find_limits(actor, !has_pushed && !actor.has_given_way, wanted);
        const bool yields = yield != Vec2d{};
        Vec2d move = nearest_free(actor, has_pushed && actor.is_yielding ? actor.claim : yield + wanted);
        const Vec2d aim = yields ? yield : wanted;
        if (has_pushed) {
            // One that cannot yield makes its own move, or a ring of pushes could hold them all fast. A
            // leader falls back on the move that it has made room for, if that brings it on.
            if (move == Vec2d{}) {
                move = nearest_free(actor, actor.is_yielding ? own : actor.claim);
                if (!actor.is_yielding && !ends_nearer(move, own)) move = {};
            }
            // Those whose turn comes later make room for the rest, which serves in the next frame.
            actor.claim -= at_most(move, length_of(actor.claim));
        } else if (yields || (is_leader_ && !actor.has_given_way)) {
            const double least = times(dot(aim, aim), yields ? least_yield : least_progress);
            if (dot(move, aim) < least && start_pushing(actor, aim, yields, own != actor.wanted)) return;
        }
        actor.step = move;
    }

    // Claims the move that it could make if those whose turn is still to come were gone, or else gives way to
    // another leader. Returns whether it did either. One that is steered round a corner pushes even head-on.
    HANTEI_DETAIL_NOINLINE bool start_pushing(Member& actor, const Vec2d& aim, bool yields, bool is_steered) {
        if (!yields && !is_steered && would_push_one_ahead(actor, actor, longest_row)) {
            actor.turn = Member::not_yet;
            ++turns_;
            add_if_ready(number_of(actor), true);
            actor.has_given_way = true;
            return true;
        }
        limits_ = keep_if(limits_, [](const Limit& limit) { return limit.other->turn >= Member::pushing; });
        Vec2d move = nearest_free(actor, aim);
        // One that is pushed against something steps back from where it wants to go, or else aside.
        for (const Vec2d& way :
             {direction_of(actor.wanted) * -length_of(aim), turned_left(aim), -turned_left(aim)}) {
            if (yields && move == Vec2d{}) move = nearest_free(actor, way);
        }
        if (!yields && (move == Vec2d{} || (move == aim && !is_steered && meets_head_on(actor))))
            return false;

        // It claims a full push, since a wedge needs a long move sideways to let a short one through.
        const double length = yields ? length_of(aim) : smaller(length_of(aim), actor.push);
        if (move != Vec2d{}) actor.claim = to_polar(move).direction * length;
        // Rounding a part of a short whole move could drop the very unit that it needs room for.
        if (is_whole<R>)
            actor.claim =
                !yields && is_few_units(move) && length < length_of(move) ? move : nearest_whole(actor.claim);
        actor.is_yielding = yields;
        actor.turn = Member::pushing;
        actor.next_contact = 0;
        return true;
    }

    // Whether one that comes the other way blocks a leader, and it or a neighbour of it stands squarely in
    // the leader's path. That is so at the heart of a jam, where the leader would shove the others to and fro
    // for ever. Streams that merge only flank it.
    bool meets_head_on(const Member& leader) const {
        const Vec2d way = to_polar(leader.wanted).direction;
        const auto faces_it = [&](Id k) {
            const Vec2d offset = actors_[k].center() - leader.center();
            return k != count_ && dot(actors_[k].wanted, way) <= 0 && dot(offset, way) > 0 &&
                   std::abs(cross(offset, way)) < times(leader.thickness, head_on_share);
        };
        for (const CrowdContact& contact : contacts_of(leader)) {
            const Member& other = actors_[contact.other];
            const bool blocks = !graph_.is_solid(contact) && dot(contact.normal, leader.wanted) > contact.gap;
            if (!blocks || dot(other.wanted, way) > 0) continue;
            if (faces_it(contact.other)) return true;
            for (const CrowdContact& next : contacts_of(other)) {
                if (faces_it(next.other)) return true;
            }
        }
        return false;
    }

    // Fills `limits_` from the contacts, and from what the other actors have done and claimed. Returns the
    // move by which the actor has to yield, and leaves of `wanted` what can be added to that. At its first
    // turn, those behind it stop waiting for it.
    HANTEI_DETAIL_RELEASE_INLINE Vec2d find_limits(const Member& actor, bool is_first_turn, Vec2d& wanted) {
        Vec2d for_claim{}, for_overlaps{};
        double most_needed = 0, overlaps = 0;
        Id ahead = 0;
        Limit* next = limits_.data;
        for (const CrowdContact& contact : contacts_of(actor)) {
            const Id is_released = Id{is_first_turn} & Id{contact.is_behind};
            graph_.waits(contact.other) -= is_released;
            add_if_ready(contact.other, is_released != 0);
            ahead += contact.is_ahead;
            if (HANTEI_DETAIL_UNLIKELY(actor.needs_mover) && graph_.is_solid(contact)) continue;
            const Member& other = actors_[contact.other];
            Separation<double> now{contact.normal, contact.gap + dot(contact.normal, other.step)};
            // The other may only have passed by, across the line between them.
            if (HANTEI_DETAIL_UNLIKELY(actor.overlaps(other, now.width)))
                now = separation_to(actor.shape, other.moved_by(other.step));
            const auto [normal, gap] = now;
            if (HANTEI_DETAIL_UNLIKELY(actor.overlaps(other, gap))) {
                ++overlaps;
                for_overlaps += (normal + turned_left(normal) * twist) * gap;
                wanted = without_part_along(wanted, normal);
                // In a heap, limits like these would hold every actor fast.
                if (actor.is_deep_in(other, gap)) continue;
            }
            // A claim binds only those that are next to its room, and not one that passes by from afar.
            const double toward = -dot(normal, other.claim);
            const double claimed =
                HANTEI_DETAIL_UNLIKELY(toward > 0) && gap <= toward + actor.thickness / 2 ? toward : 0;
            *next++ = {{normal, positive_part(gap - claimed)}, &other, claimed > 0};
            if (const double needed = claimed - positive_part(gap);
                HANTEI_DETAIL_UNLIKELY(needed > most_needed)) {
                // All that one push reaches move alike, so that none of them blocks another.
                for_claim = other.is_yielding ? other.claim : normal * -needed;
                most_needed = needed;
            }
        }
        limits_.size = static_cast<std::size_t>(next - limits_.data);
        is_leader_ = ahead == 0;
        if (HANTEI_DETAIL_LIKELY(most_needed + overlaps == 0)) return {};

        const auto [direction, needed] = to_polar(for_claim + for_overlaps / larger(overlaps, 1.0));
        if (needed <= actor.error) return {};
        const double most_push = smaller(larger(actor.push, length_of(for_claim)), actor.range);
        const double length = smaller(larger(needed, is_whole<R> ? 1.0 : 0.0), most_push);
        wanted = at_most(without_part_along(wanted, -direction), actor.range - length);
        return direction * length;
    }

    // The free move that is nearest to a goal. Only a limit that blocks the best move so far is added, so one
    // that is passed by does no harm.
    HANTEI_DETAIL_RELEASE_INLINE Vec2d nearest_free(const Member& actor, const Vec2d& goal) {
        NearestMove::Planes planes;
        double least_square_cosine = 0;
        for (NearestMove nearest(goal, planes);;) {
            Vec2d move = nearest.move();
            bool needs_mover = actor.needs_mover;
            HalfPlane wall{};
            const Limit* const limit = blocking_limit(actor, move, needs_mover);
            const HalfPlane* plane = limit;
            if (is_whole<R> && limit && limit->other != actors_ + count_)
                least_square_cosine =
                    larger(least_square_cosine,
                           dot(limit->other->wanted, actor.wanted) > 0 ? past_follower : past_opponent);
            if (!plane) {
                if constexpr (is_whole<R>)
                    move = whole_move(actor, move, goal, least_square_cosine, needs_mover);
                if (HANTEI_DETAIL_LIKELY(!needs_mover) || move == Vec2d{}) return move;
                const MoveOutcome slid = slide_(actor, actor.forced + move, 0);
                if (slid.motion == actor.forced + move) return move;
                move = slid.motion - actor.forced;
                if (taxicab_length(move) <= actor.least_move()) return {};
                if (ends_nearer(move, goal) && !slid.is_stuck && !blocking_limit(actor, move, needs_mover))
                    return move;
                // It has slid into an actor, or back along a slope that an actor has turned it to. So it
                // starts again with that wall as a limit.
                wall = {-slid.contacts.wall_normal, positive_part(-dot(slid.contacts.wall_normal, move))};
                if (dot(wall.normal, nearest.move()) <= wall.distance) return {};
                plane = &wall;
            }
            if (!nearest.add(*plane) || taxicab_length(nearest.move()) <= actor.least_move()) return {};
        }
    }

    // Of the limits that truly block a move, the one whose line it crosses furthest, or null. Where a solid
    // may or may not block it, this sets `needs_mover`.
    HANTEI_DETAIL_RELEASE_INLINE const Limit* blocking_limit(const Member& actor, const Vec2d& move,
                                                             bool& needs_mover) {
        const double noise = times(taxicab_length(move), move_rounding);
        // Those that the move only passes by are set aside, at the end.
        for (std::size_t count = limits_.size;; --count) {
            std::size_t worst = 0;
            double furthest = noise;
            for (std::size_t k = 0; k < count; ++k) {
                const double beyond = dot(limits_[k].normal, move) - limits_[k].distance;
                worst = larger(worst, k * std::size_t{beyond > furthest});
                furthest = larger(furthest, beyond);
            }
            if (furthest == noise) return nullptr;
            Limit& limit = limits_[worst];
            if (HANTEI_DETAIL_LIKELY(ends_in_disc(actor, move, limit)) || limit.is_claimed) return &limit;
            const bool is_solid = limit.other == actors_ + count_;
            if (!is_solid && sweep(actor, move, limit)) return &limit;
            needs_mover |= is_solid;
            std::swap(limit, limits_[count - 1]);
        }
    }

    // The moves that a round shape cannot make include a disc of its radius, right behind the line. Nearly
    // every move that crosses the line ends in that disc, and needs no sweep.
    HANTEI_DETAIL_RELEASE_INLINE static bool ends_in_disc([[maybe_unused]] const Member& actor,
                                                          [[maybe_unused]] const Vec2d& move,
                                                          [[maybe_unused]] const Limit& limit) {
        if constexpr (is_round<Shape>) {
            const double depth = dot(limit.normal, move) - limit.distance - actor.least_move();
            const double diameter = 2 * static_cast<double>(raw_value(actor.shape.radius));
            return squared(cross(limit.normal, move - limit.other->step)) < times(depth, diameter - depth);
        } else {
            return false;
        }
    }

    // Whether a move hits the other actor by more than rounding. If so, the limit becomes the tangent there.
    // Shapes that touch already are allowed no rounding, which would add up from frame to frame.
    HANTEI_DETAIL_NOINLINE static bool sweep(const Member& actor, const Vec2d& move, Limit& limit) {
        const auto crosses = [&](const HalfPlane& plane) {
            return dot(plane.normal, move) > plane.distance + (plane.distance > 0 ? actor.error : 0);
        };
        if (!crosses(limit)) return false;
        if (is_round<Shape> && limit.distance <= actor.error) return true;
        // A box must be able to slide past a corner. For discs the closed rule does as well, and is quicker.
        const auto touch = detail::first_touch(actor.shape, vec2_cast<Real<T>>(move),
                                               limit.other->moved_by(limit.other->step),
                                               is_round<Shape> ? Edges::closed : Edges::open);
        const Vec2d normal = to_polar(vec2_cast<double>(touch.normal)).direction;
        const HalfPlane tangent{normal,
                                times(positive_part(dot(normal, move)), static_cast<double>(touch.time))};
        if (!touch || !crosses(tangent)) return false;
        limit = {tangent, limit.other, false};
        return true;
    }

    // The nearest of the four whole moves round a move that is free and of use, or else zero. One is of use
    // if it leads toward the goal, or is a sidestep that does not lead away.
    Vec2d whole_move(const Member& actor, const Vec2d& move, const Vec2d& goal, double least_square_cosine,
                     bool& needs_mover) {
        const Vec2d low{std::floor(move.x), std::floor(move.y)}, high{std::ceil(move.x), std::ceil(move.y)};
        if (low == high) return move;
        Vec2d best{};
        double least = highest<double>;
        for (const Vec2d& corner : {low, Vec2d{low.x, high.y}, Vec2d{high.x, low.y}, high}) {
            const double square = dot(corner - move, corner - move), progress = dot(corner, goal);
            const bool leads_on =
                progress > 0 &&
                squared(progress) >= times(least_square_cosine, times(dot(corner, corner), dot(goal, goal)));
            const bool is_useful = leads_on || (progress >= 0 && square + sidestep_margin < dot(move, move));
            if (square >= least || !is_useful || blocking_limit(actor, corner, needs_mover)) continue;
            least = square;
            best = corner;
        }
        return best;
    }

    ContactGraph<Shape>& graph_;
    Member* actors_;
    Id count_;
    Slide<Shape> slide_;
    Id* ready_;  // Those that wait for nobody, in the order in which that came about.
    Id ready_count_ = 0;
    Id turns_ = count_;       // How many can become ready. One that gives way does so twice.
    Span<Limit> limits_{};    // Of the actor whose turn it is.
    bool is_leader_ = false;  // Whether that has nobody ahead.
};

}  // namespace hantei::detail::mover
