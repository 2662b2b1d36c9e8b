// How a crowd moves. Nothing is pushed apart after the fact: the actors take turns, and each makes the free
// move that is nearest to the one it wants. So no move makes an overlap, and a jam has nothing to shake it.
//
// Two convex shapes that are apart have a line between them, which bounds the moves of each by a half-plane.
// A turn is then a small linear program, as in ORCA (van den Berg, Guy, Lin and Manocha). Such a line may also
// cut off moves that are free. Where it could, a sweep decides for an actor, and the mover for a solid.
//
// An actor lets those ahead of it go first, so a column marches in step. Two kinds of actor also push others
// out of their way, who pass the push on, as in Okumura's priority inheritance: one that overlaps another,
// and one that is stuck with nobody ahead. The second breaks the arches that form in front of a door.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "../check/candidates.hpp"
#include "../narrowphase/sweep.hpp"
#include "../shapes/place.hpp"
#include "request.hpp"

#ifndef XP
#define XP(n, v) v
#endif

namespace hantei::detail::mover {

// The moves with `dot(normal, move) <= distance`. The normal is a unit vector.
struct HalfPlane {
    Vec2d normal;
    double distance;
};

// The move that is nearest to a goal, within half-planes that all allow standing still. Each new one cuts off
// the best move so far, so the next best lies on its line (Seidel's incremental method).
class NearestMove {
public:
    explicit NearestMove(const Vec2d& goal) : goal_(goal), move_(goal) {}

    const Vec2d& move() const { return move_; }

    // Returns false if it has no more room.
    HANTEI_DETAIL_RELEASE_INLINE bool add(const HalfPlane& plane) {
        HANTEI_DETAIL_ASSERT(plane.distance >= 0 && dot(plane.normal, move_) > plane.distance);
        if (count_ == most_planes) return false;
        const Vec2d ideal = goal_ - plane.normal * (dot(plane.normal, goal_) - plane.distance);
        // It goes there from a point that is allowed, so that rounding can never make the program infeasible.
        const Vec2d allowed = move_ * (plane.distance / dot(plane.normal, move_)), way = ideal - allowed;
        const double least_closing = times(taxicab_length(way), move_rounding);
        double share = 1;
        for (const HalfPlane& earlier : Span<HalfPlane>{planes_, count_}) {
            const double room = positive_part(earlier.distance - dot(earlier.normal, allowed));
            const double closing = dot(earlier.normal, way);
            if (closing > least_closing) share = smaller(share, room / closing);
        }
        move_ = share == 1 ? ideal : allowed + way * share;
        planes_[count_++] = plane;
        return true;
    }

private:
    static constexpr std::size_t most_planes = 8;

    Vec2d goal_, move_;
    HalfPlane planes_[most_planes];
    std::size_t count_ = 0;
};

HANTEI_DETAIL_RELEASE_INLINE double length_of(const Vec2d& v) { return square_root(dot(v, v)); }

inline Vec2d at_most(const Vec2d& v, double length) {
    return dot(v, v) > squared(length) ? v * (length / length_of(v)) : v;
}

// From a convex form to a valid convex shape, or a variant of such.
template <class Form, class Shape>
HANTEI_DETAIL_RELEASE_INLINE Separation<double> separation_to(const Form& form, const Shape& shape) {
    if constexpr (is_variant<Form> || is_variant<Shape>) {
        Separation<double> found{};
        const auto measure = [&](const auto& held) {
            const Separation<double> reversed = separation_to(held, form);
            found = {-reversed.normal, reversed.width};
            return true;
        };
        detail::for_each_form(shape, everywhere<ShapeCoordinate<Shape>>, measure);
        return found;
    } else {
        const auto [normal, width] = separation_of(convex_form(form), convex_form(shape));
        return {vec2_cast<double>(normal), static_cast<double>(width)};
    }
}

// In raw units. The solids are one more actor after the last, whose turn is always over.
template <class Shape>
struct Actor {
    enum Turn : std::uint8_t { not_yet, waiting, pushing, over };

    Shape shape;    // Where the solids have forced it to be.
    Id id;          // Its place in the game's set.
    Layers layers;
    Vec2d wanted;   // From there.
    Vec2d forced{};
    Vec2d step{};   // Its own move, once its turn is over.
    Vec2d claim{};  // The move that it has asked the others to make room for, and has not made.
    double push = 0;   // The most that it pushes in a frame.
    double range = 0;  // Its contacts with solids cover moves of this length.
    double error = 0;  // As in a MoveTolerance.
    Id first_contact = 0, first_behind = 0, last_contact = 0;  // Those with actors ahead of it come first.
    Id next_contact = 0, caller = 0;                           // Its frame of the depth-first search.
    Turn turn = not_yet;
    bool needs_mover = false;  // Whether it is near solids that its contacts do not stand for.
    bool is_overlapping = false, is_yielding = false;
};

// What lies between two actors before their turns. The normal points from the first to the second.
struct ActorContact {
    Vec2d normal;
    double gap;
    Id first, second;
};

template <class Shape>
class Crowd {
    using T = ShapeCoordinate<Shape>;
    using R = Raw<T>;
    using Member = Actor<Shape>;

public:
    // Moves an actor among the solids alone, from where it started.
    using Slide = FunctionRef<MoveOutcome(const Member&, const Vec2d&)>;

    static constexpr double skin_errors = std::is_integral_v<R> ? 0 : MoveTolerance::skin_errors;

    // `actors` has one more after its end. `contacts` has those with the solids.
    Crowd(Span<Member> actors, HitBuffer<ActorContact>& contacts, Slide slide)
        : actors_(actors.data), count_(static_cast<Id>(actors.size)), found_(contacts), slide_(slide) {}

    // Gives each actor its `step`. Those that overlap go first, while all the others can still yield.
    void run(const Settings& settings, Scratch& scratch, bool has_layers) {
        for (Id i = 0; i < count_; ++i) {
            if (actors_[i].forced != Vec2d{}) most_forced_ = larger(most_forced_, length_of(actors_[i].forced));
        }
        find_contacts(settings, scratch, has_layers);
        list_contacts(scratch);
        for (Id i = 0; i < count_; ++i) {
            if (actors_[i].is_overlapping) take_turns_from(i);
        }
        for (Id i = 0; i < count_; ++i) take_turns_from(i);
    }

    // A packed crowd has three pairs for each actor. Memory for this many is taken from the start, so that a
    // crowd does not allocate as it gathers.
    static constexpr std::size_t usual_contacts = 5;

private:
    // An overlap of less than this share of a push is put down to rounding.
    static constexpr double slop = 1.0 / 64;

    // Each actor of a heap on one spot is pushed by this many others, so that memory stays linear.
    static constexpr Id most_deep_contacts = 32;

    // Turns by it spread directions evenly, however many there are.
    static constexpr double golden_angle = 2.399963229728653;

    // An actor pushes if it makes less than this share of the move that it yields by, or that it wants.
    static constexpr double least_yield = 0.9, least_progress = 0.25;

    // A contact as it is at an actor's turn.
    struct Limit : HalfPlane {
        const Member* other;
        bool is_final;  // Whether it holds wherever the other's shape is.
    };

    HANTEI_DETAIL_INLINE double range_of(const Member& actor) const { return larger(actor.range, most_forced_); }
    HANTEI_DETAIL_INLINE static double depth_allowed(const Member& p, const Member& q) {
        return smaller(p.push, q.push);
    }
    static Shape shape_now(const Member& actor) {
        return translated_shape(actor.shape, Vec2<T>{nearest_coordinate<T>(actor.step.x), nearest_coordinate<T>(actor.step.y)});
    }

    // A Source of the boxes that the actors cannot leave.
    static std::size_t read_boxes(const void* self, std::size_t first, std::size_t count, Aabb<R>* boxes,
                                  Id* /*ids*/, Layers* layers) {
        const Crowd& crowd = *static_cast<const Crowd*>(self);
        for (std::size_t k = first; k < first + count; ++k) {
            const Member& actor = crowd.actors_[k];
            const double range = crowd.range_of(actor) + (std::is_integral_v<R> ? 0.5 : 0);
            put_box(boxes++, grown(raw_value(hantei::bounds(actor.shape)), nearest_coordinate<R>(range)));
            if (layers) layers[k] = actor.layers;
        }
        return count;
    }

    // The pairs come in loop order, so nothing that follows depends on the machine.
    void find_contacts(const Settings& settings, Scratch& scratch, bool has_layers) {
        const auto receive = [this](const Batch& batch) {
            for (std::size_t k = 0; k < batch.pairs.count; ++k) add_contact(batch.pairs.i[k], batch.pairs.j[k]);
            return BatchResult{};
        };
        const auto take = [&](Purpose purpose, Bytes bytes) { return scratch.take(purpose, bytes); };
        const Source<R> boxes{count_, has_layers, 0, this, &read_boxes};
        Problem problem{Pairing::self, Edges::closed, true, has_layers ? &join_by_layers : nullptr};
        Result result;
        Candidates<R>::find(settings, TakeScratch(&take), boxes, boxes, problem, Receiver(&receive), result);
        HANTEI_DETAIL_ASSERT(result.invalid == 0);
    }

    HANTEI_DETAIL_RELEASE_INLINE void add_contact(Id i, Id j) {
        Member &p = actors_[i], &q = actors_[j];
        Separation<double> between = separation_to(p.shape, q.shape);
        if (HANTEI_DETAIL_UNLIKELY(-between.width > times(depth_allowed(p, q), slop))) {
            p.is_overlapping = q.is_overlapping = true;
            if (-between.width > depth_allowed(p, q) && smaller(p.last_contact, q.last_contact) >= most_deep_contacts)
                return;
            if (are_alike(hantei::bounds(p.shape), hantei::bounds(q.shape)) && -between.width > depth_allowed(p, q))
                between.normal = unit_vector(times<double>(i + j, golden_angle));
        }
        const Id is_near = between.width <= range_of(p) + range_of(q) + (std::is_integral_v<R> ? 2 : 0);
        found_.push_back({between.normal, between.width, i, j});
        found_.keep_first(found_.items().size - 1 + is_near);
        p.last_contact += is_near;
        q.last_contact += is_near;
    }

    // A counting sort by actor, which fills each one's stretch from both ends.
    void list_contacts(Scratch& scratch) {
        const std::size_t room = 2 * larger(found_.items().size, usual_contacts * count_);
        Id total = 0, most = 0;
        for (Member& actor : Span<Member>{actors_, count_}) {
            most = larger(most, actor.last_contact);
            actor.first_contact = actor.first_behind = total;
            actor.next_contact = actor.last_contact = total += actor.last_contact;
        }
        Arena arena = scratch.take(Purpose::contacts, bytes_for<ActorContact>(room) + bytes_for<Limit>(larger(most, count_)));
        contacts_ = arena.take<ActorContact>(total);
        limits_.data = arena.take<Limit>(most);
        const auto put = [this](const ActorContact& contact, Id is_ahead) {
            Member& actor = actors_[contact.first];
            actor.next_contact -= 1 - is_ahead;
            contacts_[is_ahead ? actor.first_behind : actor.next_contact] = contact;
            actor.first_behind += is_ahead;
        };
        for (const ActorContact& contact : found_.items()) {
            if (contact.second == count_) {
                put(contact, false);
                continue;
            }
            // Of two that chase one point, this finds the nearer.
            const double lead = dot(contact.normal, actors_[contact.first].wanted + actors_[contact.second].wanted);
            put(contact, lead > 0);
            put({-contact.normal, contact.gap, contact.second, contact.first}, lead < 0);
        }
    }

    // A depth-first search, in which an actor's turn comes after those of all that it waits for.
    HANTEI_DETAIL_RELEASE_INLINE void take_turns_from(Id root) {
        if (actors_[root].turn != Member::not_yet) return;
        for (Id i = begin_waiting(root, count_); i != count_;) {
            Member& actor = actors_[i];
            if (const Id other = next_to_wait_for(actor); other != count_) {
                i = begin_waiting(other, i);
            } else {
                take_turn(actor);
                if (actor.turn == Member::over) i = actor.caller;
            }
        }
    }

    // One that has to yield does not wait for those ahead, since it may have to push them.
    HANTEI_DETAIL_RELEASE_INLINE Id begin_waiting(Id i, Id caller) {
        Member& actor = actors_[i];
        const bool yields = actor.is_overlapping || actors_[caller].turn == Member::pushing;
        actor.turn = Member::waiting;
        actor.caller = caller;
        actor.next_contact = yields ? actor.first_behind : actor.first_contact;
        return i;
    }

    HANTEI_DETAIL_RELEASE_INLINE Id next_to_wait_for(Member& actor) const {
        const bool pushes = actor.turn == Member::pushing;
        while (actor.next_contact < (pushes ? actor.last_contact : actor.first_behind)) {
            const ActorContact& contact = contacts_[actor.next_contact++];
            if (actors_[contact.second].turn == Member::not_yet &&
                (!pushes || dot(contact.normal, actor.claim) > positive_part(contact.gap)))
                return contact.second;
        }
        return count_;
    }

    // An actor that starts `pushing` has a second turn once those in its way have had theirs.
    HANTEI_DETAIL_RELEASE_INLINE void take_turn(Member& actor) {
        const bool has_pushed = std::exchange(actor.turn, Member::over) == Member::pushing;
        const Vec2d yield = find_limits(actor);
        const bool yields = taxicab_length(yield) > actor.error;
        const Vec2d aim = yields ? yield : actor.wanted;
        Vec2d goal = aim;
        if (HANTEI_DETAIL_UNLIKELY(yields) && !has_pushed) {
            const auto [direction, length] = to_polar(yield);
            const Vec2d along = actor.wanted + direction * positive_part(-dot(actor.wanted, direction));
            goal += at_most(along, positive_part(range_of(actor) - length));
        }
        const Vec2d move = nearest_free(actor, goal);
        if (has_pushed) {
            actor.claim -= at_most(move, length_of(actor.claim));
        } else if ((yields || actor.first_behind == actor.first_contact) &&
                   dot(move, aim) < times(dot(aim, aim), yields ? XP(1, least_yield) : XP(2, least_progress))) {
            if (start_pushing(actor, aim, yields)) return;
        }
        actor.step = move;
    }

    // Claims the move that it could make if those whose turn is still to come were gone. A leader pushes only
    // those who go its way: at the heart of a jam, it would shove them to and fro for ever.
    HANTEI_DETAIL_NOINLINE bool start_pushing(Member& actor, const Vec2d& aim, bool yields) {
        limits_ = keep_if(limits_, [&](const Limit& limit) {
            return limit.other->turn >= Member::pushing || (!yields && dot(limit.other->wanted, aim) <= 0);
        });
        actor.claim = nearest_free(actor, aim);
        if (!yields && actor.claim == Vec2d{}) return false;
        if (!yields) actor.claim = to_polar(actor.claim).direction * smaller(actor.push, length_of(aim));
        actor.is_yielding = yields;
        actor.turn = Member::pushing;
        actor.next_contact = actor.first_contact;
        return true;
    }

    // Fills `limits_`, and returns the move by which the actor has to yield.
    HANTEI_DETAIL_RELEASE_INLINE Vec2d find_limits(const Member& actor) {
        Vec2d for_claims{}, for_overlaps{};
        double most_needed = 0, overlaps = 0, most_push = actor.push;
        Limit* next = limits_.data;
        for (Id k = actor.first_contact; k < actor.last_contact; ++k) {
            const Member& other = actors_[contacts_[k].second];
            Separation<double> between{contacts_[k].normal, contacts_[k].gap + dot(contacts_[k].normal, other.step)};
            if (HANTEI_DETAIL_UNLIKELY(-between.width > times(depth_allowed(actor, other), slop))) {
                // The other may only have passed by, across the line between them.
                if (other.step != Vec2d{}) between = separation_to(actor.shape, shape_now(other));
                if (-between.width > times(depth_allowed(actor, other), slop)) {
                    for_overlaps += between.normal * between.width;
                    most_push = larger(most_push, length_of(other.forced));
                    ++overlaps;
                    // In a heap, such limits would lock each other.
                    if (-between.width > depth_allowed(actor, other)) continue;
                }
            }
            *next = {{between.normal, positive_part(between.width)}, &other, false};
            if (const double claimed = -dot(between.normal, other.claim); HANTEI_DETAIL_UNLIKELY(claimed > 0)) {
                // All that one push reaches move alike, so that none of them blocks another.
                if (const double needed = claimed - next->distance; needed > most_needed) {
                    for_claims = other.is_yielding ? other.claim : between.normal * -needed;
                    most_needed = needed;
                }
                *next = {{between.normal, positive_part(between.width - claimed)}, &other, true};
            }
            ++next;
        }
        limits_.size = static_cast<std::size_t>(next - limits_.data);
        if (HANTEI_DETAIL_LIKELY(most_needed + overlaps == 0)) return {};
        most_push = smaller(larger(most_push, length_of(for_claims)), range_of(actor));
        return at_most(for_claims + for_overlaps / larger(overlaps, 1.0), most_push);
    }

    HANTEI_DETAIL_RELEASE_INLINE Vec2d nearest_free(const Member& actor, const Vec2d& goal) {
        for (NearestMove nearest(goal);;) {
            Vec2d move = nearest.move();
            bool needs_mover = actor.needs_mover || most_forced_ > actor.range;
            const HalfPlane* plane = first_limit(actor, move, needs_mover);
            HalfPlane wall{};
            if (!plane) {
                if constexpr (std::is_integral_v<R>) move = whole_move(actor, move, goal, needs_mover);
                if (HANTEI_DETAIL_LIKELY(!needs_mover) || move == Vec2d{}) return move;
                const MoveOutcome slid = slide_(actor, actor.forced + move);
                if (slid.motion == actor.forced + move) return move;
                move = slid.motion - actor.forced;
                if (!slid.is_stuck && !first_limit(actor, move, needs_mover)) return move;
                wall = {-slid.contacts.wall_normal, positive_part(-dot(slid.contacts.wall_normal, move))};
                if (dot(wall.normal, nearest.move()) <= wall.distance) return {};
                plane = &wall;
            }
            if (!nearest.add(*plane) || taxicab_length(nearest.move()) <= times(actor.error, MoveTolerance::skin_errors)) return {};
        }
    }

    // The first limit that truly blocks a move, or null. Of a solid that may or may not, it sets `needs_mover`.
    HANTEI_DETAIL_RELEASE_INLINE const HalfPlane* first_limit(const Member& actor, const Vec2d& move, bool& needs_mover) {
        const double noise = times(actor.range + actor.push, move_rounding);
        for (Span<Limit> left = limits_;;) {
            Limit* first = nullptr;
            double most = 0;
            for (Limit& limit : left) {
                const double score = (dot(limit.normal, move) - (limit.distance + noise)) / (limit.distance + actor.error);
                first = score > most ? &limit : first;
                most = larger(most, score);
            }
            if (!first || first->is_final || ends_in_disc(actor, move, *first)) return first;
            if (first->other == actors_ + count_) {
                needs_mover = true;
            } else if (sweep(actor, move, *first)) {
                return first;
            }
            std::swap(*first, left.data[--left.size]);
        }
    }

    // What blocks a round shape holds a disc of its radius, right behind the line. Nearly every move that crosses
    // the line ends in that disc, and needs no sweep.
    HANTEI_DETAIL_RELEASE_INLINE static bool ends_in_disc(const Member& actor, const Vec2d& move, const Limit& limit) {
        if constexpr (is_round<Shape>) {
            const double depth = dot(limit.normal, move) - limit.distance - times(actor.error, MoveTolerance::skin_errors);
            const auto radius = static_cast<double>(raw_value(actor.shape.radius));
            return squared(cross(limit.normal, move - limit.other->step)) < times(depth, radius + radius - depth);
        }
        return false;
    }

    // Whether a move hits the other actor by more than rounding. If so, the limit becomes the tangent there.
    HANTEI_DETAIL_NOINLINE static bool sweep(const Member& actor, const Vec2d& move, Limit& limit) {
        if (dot(limit.normal, move) <= limit.distance + actor.error && limit.distance > 0) return false;
        // Shapes that touch or overlap have their tangent already, unless they meet corner to corner.
        if (is_round<Shape> && limit.distance <= actor.error) return true;
        const auto touch = detail::first_touch(actor.shape, vec2_cast<Real<T>>(move), shape_now(*limit.other), is_round<Shape> ? Edges::closed : Edges::open);
        const Vec2d normal = to_polar(vec2_cast<double>(touch.normal)).direction;
        const double closing = dot(normal, move), distance = times(closing, static_cast<double>(touch.time));
        if (!touch || closing <= 0 || closing - distance <= (distance > 0 ? actor.error : 0)) return false;
        limit = {{normal, distance}, limit.other, false};
        return true;
    }

    // The nearest of the four whole moves round a move that is free and leads toward the goal, or else zero.
    Vec2d whole_move(const Member& actor, const Vec2d& move, const Vec2d& goal, bool& needs_mover) {
        const Vec2d low{std::floor(move.x), std::floor(move.y)}, high{std::ceil(move.x), std::ceil(move.y)};
        if (low == high) return move;
        Vec2d best{};
        double least = highest<double>;
        for (const Vec2d& corner : {low, Vec2d{low.x, high.y}, Vec2d{high.x, low.y}, high}) {
            const double square = dot(corner - move, corner - move);
            if (square >= least || dot(corner, goal) <= 0 || first_limit(actor, corner, needs_mover)) continue;
            least = square;
            best = corner;
        }
        return best;
    }

    Member* actors_;
    Id count_;
    HitBuffer<ActorContact>& found_;
    Slide slide_;
    double most_forced_ = 0;  // A push that a solid has started may reach any actor.
    ActorContact* contacts_ = nullptr;
    Span<Limit> limits_{};  // Of the actor whose turn it is.
};

}  // namespace hantei::detail::mover
