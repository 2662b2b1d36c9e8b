// How a crowd moves. Nothing is pushed apart after the fact: the actors take turns, and each makes the free
// move that is nearest to the one it wants. So no move makes an overlap, and a jam has nothing to shake it.
//
// Two convex shapes that are apart have a line between them, which bounds the moves of each by a half-plane.
// A turn is then a small linear program, as in ORCA (van den Berg, Guy, Lin and Manocha). Such a line may
// also cut off moves that are free. Where it could, a sweep decides for an actor, and the mover for a solid.
//
// An actor lets those ahead of it go first, so a column marches in step. Two kinds of actor also push others
// out of their way, who pass the push on, as in Okumura's priority inheritance: one that overlaps another,
// and one that is stuck with nobody ahead. The second breaks the arches that form in front of a door.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "../check/candidates.hpp"
#include "../narrowphase/sweep.hpp"
#include "../shapes/place.hpp"
#include "body.hpp"
#include "rounding.hpp"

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

HANTEI_DETAIL_RELEASE_INLINE double length_of(const Vec2d& v) { return square_root(dot(v, v)); }

HANTEI_DETAIL_RELEASE_INLINE Vec2d at_most(const Vec2d& v, double length) {
    return dot(v, v) > squared(length) ? v * (length / length_of(v)) : v;
}

// What is left of a move that must not go along a unit vector.
HANTEI_DETAIL_RELEASE_INLINE Vec2d without_part_along(const Vec2d& move, const Vec2d& direction) {
    return move - direction * positive_part(dot(move, direction));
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

// What a crowd keeps of an actor, in raw units.
template <class Shape>
struct alignas(cache_line) Actor {
    using R = Raw<ShapeCoordinate<Shape>>;

    // An actor is `waiting` for those ahead of it to move, or `pushing` those that are in its way.
    enum Turn : std::uint8_t { not_yet, waiting, pushing, over };

    // The share of its thickness by which an actor pushes, or is pushed, in a frame.
    static constexpr double push_share = 1.0 / 16;

    // `box` is the bounds of the shape, and is in range.
    HANTEI_DETAIL_RELEASE_INLINE Actor(const Shape& hitbox, const Aabb<R>& box, const Vec2d& motion,
                                       const Layers& own_layers, Id position)
        : wanted(motion), layers(own_layers), shape(hitbox), id(position) {
        const Aabb<double> place = double_box(box);
        const Vec2d extent{difference<double>(box.x2, box.x1), difference<double>(box.y2, box.y1)};
        const double size = taxicab_length(extent), longest = times(size, likely_sizes);
        const auto tolerance =
            MoveTolerance::of(numbers_of<R>, place, size, smaller(taxicab_length(motion), longest));
        center = Vec2d{place.x1 + place.x2, place.y1 + place.y2} / 2;
        thickness = smaller(extent.x, extent.y);
        push = larger(times(thickness, push_share), is_whole<R> ? 1.0 : 0.0);
        range = larger(push, length_of(wanted));
        error = tolerance.error;
        needs_mover = thickness < tolerance.least_thickness || range > longest;
    }

    // A shorter move is mostly rounding.
    HANTEI_DETAIL_INLINE double least_move() const { return times(error, MoveTolerance::skin_errors); }
    HANTEI_DETAIL_INLINE double skin() const { return is_whole<R> ? 0 : least_move(); }

    Shape moved_by(const Vec2d& move) const {
        using T = ShapeCoordinate<Shape>;
        return translated_shape(shape, Vec2<T>{nearest_coordinate<T>(move.x), nearest_coordinate<T>(move.y)});
    }

    Vec2d step{};   // Its own move, once its turn is over.
    Vec2d claim{};  // The move that it has asked the others to make room for, and has not made.
    double push;    // The longest move that it claims or yields by, unless a solid is behind that.
    double range;   // No move of its own is longer.
    double error;   // As in a MoveTolerance.
    Turn turn = not_yet;
    bool needs_mover;  // Whether no lines can stand for the solids near it.
    bool is_overlapping = false;
    // Whether its claim is for a move that it yields by, and not for one that it wants.
    bool is_yielding = false;
    Id first_contact = 0, first_behind = 0, last_contact = 0;  // Those with actors ahead of it come first.
    Id next_contact = 0, caller = 0;                           // Its frame of the depth-first search.
    Vec2d wanted, center;
    double thickness;  // The shorter side of its bounds.
    Vec2d forced{};  // What the solids make it do. All else starts from there, and `shape` is there already.
    Layers layers;
    Shape shape;
    Id id;  // Its position in the game's set.
};

// One frame of a crowd. Each actor has at most two turns, so the time is bounded by the number of contacts.
template <class Shape>
class Crowd {
    using T = ShapeCoordinate<Shape>;
    using R = Raw<T>;
    using Member = Actor<Shape>;

public:
    // Moves an actor among the solids alone, from where the game has it.
    using Slide = FunctionRef<MoveOutcome(const Member&, const Vec2d&)>;

    // There are some actors, and room for one more. That one stands for the solids, and its turn is over.
    Crowd(Span<Member> actors, Slide slide, Scratch& scratch)
        : actors_(actors.data),
          count_(static_cast<Id>(actors.size)),
          slide_(slide),
          scratch_(scratch),
          found_(scratch) {
        (::new (static_cast<void*>(actors.end())) Member(actors[0]))->turn = Member::over;
        // Taking these blocks now leaves them in the pool, for the buffer to grow into.
        for (const Purpose purpose : {Purpose::results, Purpose::more_results})
            scratch.take_array<Contact>(purpose, usual_contacts * count_);
    }

    // Adds a convex solid that stands still. A line stands for it only if rounding cannot cross that.
    template <class Form>
    HANTEI_DETAIL_RELEASE_INLINE void add_solid(Id i, const Form& form) {
        Member& actor = actors_[i];
        const auto [normal, gap] = separation_to(form, actor.shape);
        const bool may_drift = !is_whole<R> && normal.x != 0 && normal.y != 0;
        actor.needs_mover |= gap < (may_drift ? times(actor.error, MoveTolerance::most_drift) : 0);
        keep({-normal, positive_part(gap - actor.skin()), i, count_},
             gap - actor.skin() <= longest_move(actor));
    }

    // Gives each actor its moves. Those that overlap go first, while all the others can still yield.
    void run(const Settings& settings, bool has_layers) {
        for (Member& actor : Span<Member>{actors_, count_}) {
            if (HANTEI_DETAIL_UNLIKELY(actor.needs_mover) && actor.turn != Member::over)
                give_way_to_solids(actor);
        }
        find_contacts(settings, has_layers);
        list_contacts();
        for (Id i = 0; i < count_; ++i) {
            if (actors_[i].is_overlapping) take_turns_from(i);
        }
        for (Id i = 0; i < count_; ++i) {
            if (i + prefetch_distance < count_) {
                for (const Contact& contact : contacts_of(actors_[i + prefetch_distance]))
                    prefetch(contact.second);
            }
            take_turns_from(i);
        }
    }

    HANTEI_DETAIL_INLINE double longest_move(const Member& actor) const {
        return range_of(actor) + (is_whole<R> ? whole_rounding : 0);
    }

private:
    // A claim is rounded by up to half a unit on each axis, and then a move by up to a whole one.
    static constexpr double whole_rounding = 2.25;

    // An overlap of less than this share of a push is put down to rounding.
    static constexpr double slop = 1.0 / 64;

    // Two that overlap deeply are left out if both have this many contacts, so that a heap on one spot takes
    // linear memory.
    static constexpr Id most_deep_contacts = 32;

    // Actors part at this slope to their normal. Straight along it, boxes that lie in a line from wall to
    // wall would stay in that line.
    static constexpr double twist = 0.25;

    // An actor pushes if it makes less than this share of the move that it yields by, or that it wants.
    static constexpr double least_yield = 0.9, least_progress = 0.25;

    // An actor is squarely in a leader's path if their centres would pass within this share of its thickness.
    // Two that touch each other cannot both be further aside.
    static constexpr double head_on_share = 0.55;

    // A packed crowd has three pairs for each actor. Memory for this many is taken from the start, so that a
    // crowd does not allocate as it gathers.
    static constexpr std::size_t usual_contacts = 6;

    // A large crowd does not fit the cache, and neighbours lie anywhere in it. So each loop fetches the
    // actors that it will need this many steps later.
    static constexpr std::size_t prefetch_distance = 8;

    // What lies between two actors before their turns. The normal points from the first to the second.
    struct Contact {
        Vec2d normal;
        double gap;
        Id first, second;
    };

    // A contact as it is at an actor's turn.
    struct Limit : HalfPlane {
        const Member* other;
        bool is_claimed;  // Whether it keeps room free for the other, and so is more than a tangent.
    };

    HANTEI_DETAIL_INLINE void prefetch(Id i) const {
        for (std::size_t byte = 0; byte < sizeof(Member); byte += cache_line)
            HANTEI_DETAIL_PREFETCH(reinterpret_cast<const std::byte*>(actors_ + i) + byte);
    }

    HANTEI_DETAIL_INLINE Span<Contact> contacts_of(const Member& actor) const {
        return {contacts_ + actor.first_contact, actor.last_contact - actor.first_contact};
    }
    HANTEI_DETAIL_INLINE double range_of(const Member& actor) const {
        return larger(actor.range, most_forced_);
    }
    HANTEI_DETAIL_INLINE static bool do_overlap(const Member& p, const Member& q, double gap) {
        return -gap > times(smaller(p.push, q.push), slop);
    }
    HANTEI_DETAIL_INLINE static bool is_deep(const Member& p, const Member& q, double gap) {
        return -gap > smaller(p.push, q.push);
    }

    // Those that a solid has forced an actor into get away faster than that, so that they can catch up.
    static double push_from_solids(const Member& actor) { return 2 * length_of(actor.forced); }

    HANTEI_DETAIL_NOINLINE void give_way_to_solids(Member& actor) {
        actor.forced = slide_(actor, {}).motion;
        actor.shape = actor.moved_by(actor.forced);
        actor.wanted -= actor.forced;
        actor.range = larger(actor.range, length_of(actor.wanted));
        most_forced_ = larger(most_forced_, push_from_solids(actor));
    }

    // Until the contacts are listed, `last_contact` counts them. A branch here could not be predicted.
    HANTEI_DETAIL_RELEASE_INLINE void keep(const Contact& contact, bool is_near) {
        const Id added = is_near;
        found_.push_back(contact);
        found_.keep_first(found_.items().size - 1 + added);
        actors_[contact.first].last_contact += added;
        actors_[contact.second].last_contact += added;
    }

    // A Source of the boxes that the actors cannot leave.
    static std::size_t read_boxes(const void* self, std::size_t first, std::size_t count, Aabb<R>* boxes,
                                  Id* /*ids*/, Layers* layers) {
        const Crowd& crowd = *static_cast<const Crowd*>(self);
        for (std::size_t k = first; k < first + count; ++k) {
            const Member& actor = crowd.actors_[k];
            const double range = crowd.longest_move(actor);
            put_box(boxes++, grown(raw_value(hantei::bounds(actor.shape)), nearest_coordinate<R>(range)));
            if (layers) layers[k] = actor.layers;
        }
        return count;
    }

    // The pairs come in loop order, so nothing that follows depends on the machine.
    void find_contacts(const Settings& settings, bool has_layers) {
        const auto receive = [this](const Batch& batch) {
            for (std::size_t k = 0; k < batch.pairs.count; ++k) {
                if (k + prefetch_distance < batch.pairs.count) prefetch(batch.pairs.j[k + prefetch_distance]);
                add_contact(batch.pairs.i[k], batch.pairs.j[k]);
            }
            return BatchResult{};
        };
        const auto take = [&](Purpose purpose, Bytes bytes) { return scratch_.take(purpose, bytes); };
        const Source<R> boxes{count_, has_layers, 0, this, &read_boxes};
        Problem problem{Pairing::self, Edges::closed, true, has_layers ? &join_by_layers : nullptr};
        Result result;
        Candidates<R>::find(settings, TakeScratch(&take), boxes, boxes, problem, Receiver(&receive), result);
        HANTEI_DETAIL_ASSERT(result.invalid == 0);
    }

    HANTEI_DETAIL_RELEASE_INLINE void add_contact(Id i, Id j) {
        Member &p = actors_[i], &q = actors_[j];
        const Separation<double> between = separation_to(p.shape, q.shape);
        if (HANTEI_DETAIL_UNLIKELY(do_overlap(p, q, between.width))) {
            p.is_overlapping = q.is_overlapping = true;
            if (is_deep(p, q, between.width) && smaller(p.last_contact, q.last_contact) >= most_deep_contacts)
                return;
        }
        keep({between.normal, between.width, i, j}, between.width <= longest_move(p) + longest_move(q));
    }

    // A counting sort by actor. Each one's stretch is filled from both ends, with no branch on which.
    void list_contacts() {
        const std::size_t room = 2 * larger(found_.items().size, usual_contacts * count_);
        Id total = 0, most = 0;
        for (Member& actor : Span<Member>{actors_, count_}) {
            most = larger(most, actor.last_contact);
            actor.first_contact = actor.first_behind = total;
            actor.next_contact = actor.last_contact = total += actor.last_contact;
        }
        Arena arena = scratch_.take(Purpose::contacts,
                                    bytes_for<Contact>(room) + bytes_for<Limit>(larger(most, count_)));
        contacts_ = arena.take<Contact>(total);
        limits_.data = arena.take<Limit>(most);
        const auto put = [this](const Contact& contact, Id is_ahead) {
            Member& actor = actors_[contact.first];
            actor.next_contact -= 1 - is_ahead;
            contacts_[actor.next_contact - (actor.next_contact - actor.first_behind) * is_ahead] = contact;
            actor.first_behind += is_ahead;
        };
        const Span<Contact> found = found_.items();
        for (std::size_t k = 0; k < found.size; ++k) {
            if (k + 2 * prefetch_distance < found.size) {
                prefetch(found[k + 2 * prefetch_distance].second);
                HANTEI_DETAIL_PREFETCH(contacts_ + actors_[found[k + prefetch_distance].second].first_behind);
            }
            const Contact& contact = found[k];
            HANTEI_DETAIL_ASSERT(contact.first < contact.second && contact.second <= count_);
            if (contact.second == count_) {
                put(contact, 0);
                continue;
            }
            // Of two that chase one point, the nearer is ahead. Only rounding could bring together two that
            // are not close, and neither of those waits for the other.
            const Member &p = actors_[contact.first], &q = actors_[contact.second];
            const double lead = dot(q.center - p.center, p.wanted + q.wanted);
            const bool is_close = contact.gap <= p.range + q.range;
            put(contact, Id{is_close} & Id{lead > 0});
            put({-contact.normal, contact.gap, contact.second, contact.first}, Id{is_close} & Id{lead < 0});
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
        HANTEI_DETAIL_ASSERT(actor.turn == Member::not_yet && actor.first_behind == actor.next_contact);
        for (const Contact& contact : contacts_of(actor)) HANTEI_DETAIL_PREFETCH(actors_ + contact.second);
        actor.turn = Member::waiting;
        actor.caller = caller;
        actor.next_contact = yields ? actor.first_behind : actor.first_contact;
        return i;
    }

    HANTEI_DETAIL_RELEASE_INLINE Id next_to_wait_for(Member& actor) const {
        const bool pushes = actor.turn == Member::pushing;
        while (actor.next_contact < (pushes ? actor.last_contact : actor.first_behind)) {
            const Contact& contact = contacts_[actor.next_contact++];
            if (actors_[contact.second].turn == Member::not_yet &&
                (!pushes || dot(contact.normal, actor.claim) > positive_part(contact.gap)))
                return contact.second;
        }
        return count_;
    }

    // An actor that starts `pushing` has a second turn, once those in its way have had theirs.
    HANTEI_DETAIL_RELEASE_INLINE void take_turn(Member& actor) {
        HANTEI_DETAIL_ASSERT(actor.turn == Member::waiting || actor.turn == Member::pushing);
        const bool has_pushed = std::exchange(actor.turn, Member::over) == Member::pushing;
        Vec2d wanted = actor.wanted;
        const Vec2d yield = find_limits(actor, wanted);
        const bool yields = yield != Vec2d{};
        const Vec2d goal = has_pushed && actor.is_yielding ? actor.claim : yield + wanted;
        const Vec2d move = nearest_free(actor, goal), aim = yields ? yield : wanted;
        if (has_pushed) {
            // Those whose turn comes later make room for the rest, which serves in the next frame.
            actor.claim -= at_most(move, length_of(actor.claim));
        } else if (yields || actor.first_behind == actor.first_contact) {
            const double least = times(dot(aim, aim), yields ? least_yield : least_progress);
            if (dot(move, aim) < least && start_pushing(actor, aim, yields)) return;
        }
        actor.step = move;
    }

    // Claims the move that it could make if those whose turn is still to come were gone. Returns whether it
    // did.
    HANTEI_DETAIL_NOINLINE bool start_pushing(Member& actor, const Vec2d& aim, bool yields) {
        limits_ = keep_if(limits_, [](const Limit& limit) { return limit.other->turn >= Member::pushing; });
        Vec2d move = nearest_free(actor, aim);
        // One that is pushed against something steps back from where it wants to go, or else aside.
        for (const Vec2d& way :
             {direction_of(actor.wanted) * -length_of(aim), turned_left(aim), -turned_left(aim)}) {
            if (yields && move == Vec2d{}) move = nearest_free(actor, way);
        }
        if (!yields && (move == Vec2d{} || (move == aim && meets_head_on(actor)))) return false;

        // It claims a full push, since a wedge needs a long move sideways to let a short one through.
        const double length = yields ? length_of(aim) : smaller(length_of(aim), actor.push);
        if (move != Vec2d{}) actor.claim = to_polar(move).direction * length;
        if (is_whole<R>) actor.claim = nearest_whole(actor.claim);
        actor.is_yielding = yields;
        actor.turn = Member::pushing;
        actor.next_contact = actor.first_contact;
        return true;
    }

    // Whether one that comes the other way blocks a leader, and it or a neighbour of it stands squarely in
    // the leader's path. That is so at the heart of a jam, where the leader would shove the others to and fro
    // for ever. Streams that merge only flank it.
    bool meets_head_on(const Member& leader) const {
        const Vec2d way = to_polar(leader.wanted).direction;
        const auto faces_it = [&](Id k) {
            const Vec2d offset = actors_[k].center - leader.center;
            return k != count_ && dot(actors_[k].wanted, way) <= 0 && dot(offset, way) > 0 &&
                   std::abs(cross(offset, way)) < times(leader.thickness, head_on_share);
        };
        for (const Contact& contact : contacts_of(leader)) {
            const Member& other = actors_[contact.second];
            const bool blocks = contact.second != count_ && dot(contact.normal, leader.wanted) > contact.gap;
            if (!blocks || dot(other.wanted, way) > 0) continue;
            for (const Contact& next : contacts_of(other)) {
                if (faces_it(next.first) || faces_it(next.second)) return true;
            }
        }
        return false;
    }

    // Fills `limits_` from the contacts, and from what the other actors have done and claimed. Returns the
    // move by which the actor has to yield, and leaves of `wanted` what can be added to that.
    HANTEI_DETAIL_RELEASE_INLINE Vec2d find_limits(const Member& actor, Vec2d& wanted) {
        Vec2d for_claim{}, for_overlaps{};
        double most_needed = 0, overlaps = 0, most_push = actor.push;
        Limit* next = limits_.data;
        for (const Contact& contact : contacts_of(actor)) {
            if (HANTEI_DETAIL_UNLIKELY(actor.needs_mover) && contact.second == count_) continue;
            const Member& other = actors_[contact.second];
            Separation<double> now{contact.normal, contact.gap + dot(contact.normal, other.step)};
            // The other may only have passed by, across the line between them.
            if (HANTEI_DETAIL_UNLIKELY(do_overlap(actor, other, now.width)))
                now = separation_to(actor.shape, other.moved_by(other.step));
            const auto [normal, gap] = now;
            if (HANTEI_DETAIL_UNLIKELY(do_overlap(actor, other, gap))) {
                ++overlaps;
                for_overlaps += (normal + turned_left(normal) * twist) * gap;
                wanted = without_part_along(wanted, normal);
                most_push = larger(most_push, push_from_solids(other));
                // The push of a solid is passed on like a claim, and comes before any other.
                if (other.forced != Vec2d{} && actor.forced == Vec2d{}) {
                    for_claim = other.forced;
                    most_needed = no_limit<double>;
                }
                // In a heap, limits like these would hold every actor fast.
                if (is_deep(actor, other, gap)) continue;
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
        if (HANTEI_DETAIL_LIKELY(most_needed + overlaps == 0)) return {};

        const auto [direction, needed] = to_polar(for_claim + for_overlaps / larger(overlaps, 1.0));
        if (needed <= actor.error) return {};
        most_push = smaller(larger(most_push, length_of(for_claim)), range_of(actor));
        const double length = smaller(larger(needed, is_whole<R> ? 1.0 : 0.0), most_push);
        wanted = at_most(without_part_along(wanted, -direction), range_of(actor) - length);
        return direction * length;
    }

    // The free move that is nearest to a goal. Only a limit that blocks the best move so far is added, so one
    // that is passed by does no harm.
    HANTEI_DETAIL_RELEASE_INLINE Vec2d nearest_free(const Member& actor, const Vec2d& goal) {
        NearestMove::Planes planes;
        for (NearestMove nearest(goal, planes);;) {
            Vec2d move = nearest.move();
            bool needs_mover = actor.needs_mover || most_forced_ > actor.range;
            HalfPlane wall{};
            const HalfPlane* plane = first_limit(actor, move, needs_mover);
            if (!plane) {
                if constexpr (is_whole<R>) move = whole_move(actor, move, goal, needs_mover);
                if (HANTEI_DETAIL_LIKELY(!needs_mover) || move == Vec2d{}) return move;
                const MoveOutcome slid = slide_(actor, actor.forced + move);
                if (slid.motion == actor.forced + move) return move;
                move = slid.motion - actor.forced;
                if (taxicab_length(move) <= actor.least_move()) return {};
                if (!slid.is_stuck && !first_limit(actor, move, needs_mover)) return move;
                // It has slid into an actor, so it starts again with that wall as a limit.
                wall = {-slid.contacts.wall_normal, positive_part(-dot(slid.contacts.wall_normal, move))};
                if (dot(wall.normal, nearest.move()) <= wall.distance) return {};
                plane = &wall;
            }
            if (!nearest.add(*plane) || taxicab_length(nearest.move()) <= actor.least_move()) return {};
        }
    }

    // Of the limits that truly block a move, the one whose line it crosses first, or null. Where a solid may
    // or may not block it, this sets `needs_mover`.
    HANTEI_DETAIL_RELEASE_INLINE const HalfPlane* first_limit(const Member& actor, const Vec2d& move,
                                                              bool& needs_mover) {
        const double noise = times(taxicab_length(move), move_rounding);
        const Limit* first = nullptr;
        double first_distance = 1, first_closing = 1;  // Their quotient is the time of that crossing.
        for (Limit& limit : limits_) {
            const double closing = dot(limit.normal, move);
            if (times(closing, first_distance) <= times(limit.distance + noise, first_closing)) continue;
            if (HANTEI_DETAIL_UNLIKELY(!limit.is_claimed && !ends_in_disc(actor, move, limit))) {
                const bool is_solid = limit.other == actors_ + count_;
                needs_mover |= is_solid;
                if (is_solid || !sweep(actor, move, limit)) continue;
            }
            first = &limit;
            first_distance = limit.distance;
            first_closing = dot(limit.normal, move);
        }
        return first;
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

    // The nearest of the four whole moves round a move that is free and leads toward the goal, or else zero.
    // One that only leads aside must be nearer than standing still, or an actor in a nook would shake.
    Vec2d whole_move(const Member& actor, const Vec2d& move, const Vec2d& goal, bool& needs_mover) {
        const Vec2d low{std::floor(move.x), std::floor(move.y)}, high{std::ceil(move.x), std::ceil(move.y)};
        if (low == high) return move;
        Vec2d best{};
        double least = highest<double>;
        for (const Vec2d& corner : {low, Vec2d{low.x, high.y}, Vec2d{high.x, low.y}, high}) {
            const double square = dot(corner - move, corner - move), progress = dot(corner, goal);
            const bool is_useful =
                progress > 0 || (progress == 0 && square + negligible_unit < dot(move, move));
            if (square >= least || !is_useful || first_limit(actor, corner, needs_mover)) continue;
            least = square;
            best = corner;
        }
        return best;
    }

    Member* actors_;
    Id count_;
    Slide slide_;
    Scratch& scratch_;
    HitBuffer<Contact> found_;  // Each pair once.
    double most_forced_ = 0;    // A push that a solid has started may reach any actor.
    Contact* contacts_ = nullptr;
    Span<Limit> limits_{};  // Of the actor whose turn it is.
};

}  // namespace hantei::detail::mover
