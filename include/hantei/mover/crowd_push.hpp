// How solids push their way through a crowd, before the actors make their own moves.
//
// The mover says where the solids put each actor that they meet. The overlaps that this makes are then parted
// pair by pair, by successive over-relaxation, until none is left. That goes in rounds, in which no actor
// moves far enough to pass through another. After each round the mover checks those that have moved, and a
// surface that has stopped one bounds its later moves.
#pragma once

#include <cmath>
#include <new>
#include <optional>
#include <utility>

#include "crowd_contacts.hpp"

namespace hantei::detail::mover {

template <class Shape>
class SolidPush {
    using R = Raw<ShapeCoordinate<Shape>>;
    using Member = Actor<Shape>;

public:
    // It takes its memory even if nothing is pushed, so that the first push allocates nothing.
    SolidPush(ContactGraph<Shape>& graph, Slide<Shape> slide, Scratch& scratch)
        : graph_(graph), actors_(graph.actors()), slide_(slide) {
        Arena arena =
            scratch.take(Purpose::second_list, bytes_for<State>(actors_.size) + bytes_for<Id>(actors_.size));
        states_ = arena.take<State>(actors_.size);
        queue_ = arena.take<Id>(actors_.size);
    }

    // Lets the solids push an actor that needs the mover.
    HANTEI_DETAIL_NOINLINE void add(Id i) {
        Member& actor = actors_[i];
        if (actor.turn == Member::over) return;
        actor.forced = slide_(actor, {}, 0).motion;
        queue_[queued_++] = i;
        can_overlap_ |= length_of(actor.forced) > actor.slop_with(actor) / 2;
    }

    // Gives each actor its `forced` move. The graph has the solids, and is not linked before or after.
    void run() {
        if (can_overlap_) return push_through();
        for (const Id i : Span<Id>{queue_, queued_}) take_forced_move(i, actors_[i].shape);
    }

private:
    // The share of its thickness that an actor may go in a round.
    static constexpr double stride_share = 0.25;

    // A pair is parted by this many times its overlap, and this share of a push more, so that room spreads
    // through a jam quickly. An actor's own move takes back what was too much.
    static constexpr double over_relaxation = 1.5, extra_share = 1.0 / 8;

    // After some rounds, pairs part at this slope to their normal, so that a line from wall to wall buckles.
    static constexpr double twist = 0.5;
    static constexpr int straight_rounds = 3;

    // A wall is forgotten after this many rounds, since the actor may have gone round its end.
    static constexpr int wall_rounds = 16;

    // A round is only for the actors that are within this many thicknesses of one that is being pushed.
    static constexpr double spread = 4;

    // These bound the time that a crowd takes which has no room left. One that has little overlap left gets
    // the most rounds, since it may take many to find the last room. The overlaps are in thicknesses.
    static constexpr int least_rounds = 128, most_rounds = 2048, most_visits_in_round = 16;
    static constexpr double most_parted = 1024;

    struct State {
        Shape start;
        double range;    // Of its own move.
        Vec2d approved;  // The latest `forced` that the mover has allowed, or the one that it demands.
        std::optional<Vec2d> push_out{};  // What the mover adds to any motion of one that starts in a solid.
        HalfPlane walls[2]{};             // The latest that have stopped it, as bounds of `forced`.
        int visits = 0;
        bool is_queued = false;
        bool is_unsettled = false;  // Whether it has overlapped another in this round.
    };

    void take_forced_move(Id i, const Shape& start) {
        Member& actor = actors_[i];
        actor.shape = Member::moved(start, actor.forced);
        actor.wanted -= actor.forced;
        actor.range = larger(actor.range, length_of(actor.wanted));
        actor.needs_mover |= actor.forced != Vec2d{};
        graph_.update_area(i);
    }

    void push_through() {
        for (Id i = 0; i < actors_.size; ++i) {
            Member& actor = actors_[i];
            const double stride = larger(times(actor.thickness, stride_share), is_whole<R> ? 2.0 : 0.0);
            State& state = *::new (static_cast<void*>(states_ + i)) State{
                actor.shape, std::exchange(actor.range, stride), std::exchange(actor.forced, Vec2d{})};
            add_wall(state, state.approved);
            graph_.update_area(i);
        }
        for (; round_ < (parted_ < most_parted ? most_rounds : least_rounds) && go_toward_approved();
             ++round_) {
            graph_.link(&region_);
            relax();
            graph_.unlink();
            for (Id i = 0; i < actors_.size; ++i) ask_mover(actors_[i], states_[i]);
        }
        for (Id i = 0; i < actors_.size; ++i) {
            actors_[i].range = states_[i].range;
            actors_[i].forced = states_[i].approved;
            take_forced_move(i, states_[i].start);
        }
    }

    // The mover has moved an actor by `way`, to where it is approved.
    static void add_wall(State& state, const Vec2d& way) {
        if (way == Vec2d{}) return;
        const Vec2d normal = -to_polar(way).direction;
        state.walls[1] = std::exchange(state.walls[0], {normal, dot(normal, state.approved)});
    }

    // Moves each actor by up to a stride, and queues those that may overlap another. Returns
    // whether there are any.
    bool go_toward_approved() {
        head_ = queued_ = 0;
        for (Id i = 0; i < actors_.size; ++i) {
            Member& actor = actors_[i];
            State& state = states_[i];
            state.visits = 0;
            actor.step = {};
            if (round_ % wall_rounds == wall_rounds - 1) state.walls[0] = state.walls[1] = {};
            if (!std::exchange(state.is_unsettled, false) && actor.forced == state.approved) continue;
            const Vec2d way = state.approved - actor.forced;
            const bool is_near = length_of(way) <= actor.range || actor.range == 0;
            actor.forced = is_near ? state.approved : actor.forced + rounded(at_most(way, actor.range));
            actor.shape = Member::moved(state.start, actor.forced);
            graph_.update_area(i);
            const Aabb<double> near_it = grown(double_box(graph_.area(i)), times(actor.thickness, spread));
            region_ = queued_ == 0 ? near_it : box_around(region_, near_it);
            enqueue(i);
        }
        return queued_ > 0;
    }

    void ask_mover(Member& actor, State& state) const {
        if (actor.step == Vec2d{}) return;
        if (!state.push_out) {
            // The mover adds a motion to its push out of a solid, but not to the push of one that moves.
            const Vec2d first = state.approved;
            state.push_out = first == Vec2d{} ? first : slide_(actor, first, 0).motion - first;
        }
        actor.forced += actor.step;
        const MoveOutcome slid = slide_(actor, actor.forced - *state.push_out, 0);
        if (!slid.is_stuck) state.approved = slid.motion;
        const Vec2d way = state.approved - actor.forced;
        if (length_of(way) > actor.least_move()) add_wall(state, way);
    }

    void enqueue(Id i) {
        State& state = states_[i];
        if (state.is_queued || state.visits == most_visits_in_round) return;
        HANTEI_DETAIL_ASSERT(queued_ < actors_.size);
        state.is_queued = true;
        queue_[(head_ + queued_++) % actors_.size] = i;
    }

    // Gives the actors steps that part the queued ones from their neighbours, and those from theirs.
    void relax() {
        for (; queued_ > 0; --queued_, ++head_) {
            const Id i = queue_[head_ % actors_.size];
            const bool is_first_visit = states_[i].visits++ == 0;
            for (CrowdContact& contact : graph_.of(i)) {
                if (graph_.is_solid(contact)) continue;
                if (is_first_visit) allow_old_overlap(i, contact);
                part(i, contact);
            }
            states_[i].is_queued = false;
        }
    }

    // Two that overlapped before the push only get no deeper. In a heap even that would hold every actor
    // fast.
    void allow_old_overlap(Id i, CrowdContact& contact) const {
        const Member &p = actors_[i], &q = actors_[contact.other];
        const double old_gap = separation_to(states_[i].start, states_[contact.other].start).width;
        contact.gap += p.is_deep_in(q, old_gap) ? no_limit<double> : larger(-old_gap, p.slop_with(q));
    }

    void part(Id i, const CrowdContact& contact) {
        Member &p = actors_[i], &q = actors_[contact.other];
        const double depth = dot(contact.normal, p.step - q.step) - contact.gap;
        if (depth <= p.error) return;
        if (states_[i].visits == 1) parted_ += depth / larger(p.thickness, depth);
        const Vec2d aside = turned_left(contact.normal) * (round_ < straight_rounds ? 0 : twist);
        const Vec2d way = (contact.normal + aside) *
                          (times(depth, over_relaxation) + times(smaller(p.push, q.push), extra_share));
        // What one of them cannot give, the other has to.
        const double given = dot(contact.normal, shift(contact.other, way / 2));
        shift(i, contact.normal * given - way);
    }

    // Adds to an actor's step what its walls and its stride allow of a move, and returns that.
    Vec2d shift(Id i, const Vec2d& move) {
        Member& actor = actors_[i];
        if (actor.turn == Member::over) return {};
        states_[i].is_unsettled = true;
        Vec2d step = actor.step + (is_whole<R> && length_of(move) < 1 ? to_polar(move).direction : move);
        for (const HalfPlane& wall : states_[i].walls) {
            const double room = positive_part(wall.distance - dot(wall.normal, actor.forced));
            step -= wall.normal * positive_part(dot(wall.normal, step) - room);
        }
        step = rounded(at_most(step, actor.range));
        const Vec2d made = step - std::exchange(actor.step, step);
        if (made != Vec2d{}) enqueue(i);
        return made;
    }

    static Vec2d rounded(const Vec2d& move) { return is_whole<R> ? nearest_whole(move) : move; }

    ContactGraph<Shape>& graph_;
    Span<Member> actors_;
    Slide<Shape> slide_;
    State* states_;
    Id* queue_;  // A ring.
    std::size_t head_ = 0, queued_ = 0;
    int round_ = 0;
    double parted_ = 0;  // The sum of the overlaps that each round has started with.
    Aabb<double> region_{};
    bool can_overlap_ = false;
};

}  // namespace hantei::detail::mover
