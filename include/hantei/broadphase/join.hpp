// Finds all the overlapping pairs of some sides, in any order, by whichever methods the planner picks for
// them and for the pieces that they fall into.
#pragma once

#include <cstddef>
#include <cstring>

#include "brute_force.hpp"
#include "grid.hpp"
#include "plan.hpp"
#include "strips.hpp"
#include "workers.hpp"

namespace hantei::detail {

class Join {
public:
    Join(const Kernels& kernels, KeyKind kind, const Workers& workers, PlannerHooks* hooks, PairBuffer& out)
        : kernels_(kernels), kind_(kind), workers_(workers), hooks_(hooks), out_(out) {}

    // Adds the pairs to the buffer, until that overflows. Any arena will do: a small one only makes it
    // slower.
    HANTEI_DETAIL_NOINLINE void run(const Sides& sides, Arena arena, unsigned depth = 0) const {
        if (sides.has_no_pairs() || out_.has_overflowed()) return;
        const std::size_t workers =
            sides.count() >= 2 * tuning::least_boxes_per_worker ? workers_.count() : 1;
        Situation situation{sides.a.count, sides.b.count, sides.is_self, false, workers, depth == 0};
        if (depth >= most_depth) situation.failed.add(Method::strips);
        for (;;) {
            const Method method = plan(situation, kernels_.lanes, hooks_);
            const Outcome outcome = attempt(method, sides, arena, depth + 1);
            if (hooks_) (outcome == Outcome::done ? hooks_->used : hooks_->abandoned).add(method);
            if (outcome == Outcome::done) return;
            situation.failed.add(method);
            if (outcome == Outcome::out_of_memory) situation.lacks_memory = true;
        }
    }

private:
    // This bounds the stack. Each cut takes off a share of the pairs, so only a contrived layout gets so
    // deep.
    static constexpr unsigned most_depth = 48;

    Outcome attempt(Method method, const Sides& sides, const Arena& arena, unsigned depth) const {
        if (method == Method::grid) return by_grid(sides, arena, depth);
        if (method == Method::strips) return by_strips(sides, arena, depth);
        if (method == Method::halves) return by_halves(sides, arena, depth);
        HANTEI_DETAIL_ASSERT(method == Method::brute_force);
        return by_brute_force(sides);
    }

    // A block of targets at a time, so that they stay in the first cache and need no room in the arena.
    HANTEI_DETAIL_NOINLINE Outcome by_brute_force(const Sides& sides) const {
        constexpr std::size_t most_targets = 256;
        alignas(cache_line) std::byte room[BoxArrays::bytes(most_targets)];
        const auto test = [&](const Boxes& probes, const Boxes& targets, bool is_self) {
            BruteForce loop(kernels_, probes, targets, is_self, Arena(room, sizeof room));
            while (loop.probe() < probes.count && !out_.has_overflowed()) loop.go_on(probes.count, out_);
        };
        // The larger side fills the vectors.
        const bool a_is_targets = sides.a.count > sides.b.count;
        const Boxes& targets = a_is_targets ? sides.a : sides.b;
        if (a_is_targets) out_.swap_sides();
        for (std::size_t first = 0; first < targets.count; first += most_targets) {
            const Boxes some = targets.slice(first, smaller(first + most_targets, targets.count));
            if (sides.is_self) test(some, some, true);
            test(sides.is_self ? targets.slice(0, first) : a_is_targets ? sides.b : sides.a, some, false);
        }
        if (a_is_targets) out_.swap_sides();
        HANTEI_DETAIL_UNPOISON(room, sizeof room);
        return Outcome::done;
    }

    HANTEI_DETAIL_NOINLINE Outcome by_grid(const Sides& sides, Arena arena, unsigned depth) const {
        Grid grid(kernels_, kind_, sides, out_);
        const Outcome outcome = grid.run(arena);
        if (outcome == Outcome::done) run(grid.rest(), arena, depth);
        return outcome;
    }

    HANTEI_DETAIL_NOINLINE Outcome by_strips(const Sides& sides, Arena arena, unsigned depth) const {
        Strips strips;
        if (const Outcome outcome = strips.cut(kernels_, sides, workers_, arena); outcome != Outcome::done)
            return outcome;
        if (workers_.count() > 1) {
            share_out(strips, arena, depth);
        } else {
            for (std::size_t strip = 0; strip < strips.count(); ++strip) run(strips[strip], arena, depth);
        }
        return Outcome::done;
    }

    // Each strip goes to the worker with the least work so far, not to whichever is free, so that the order
    // of the pairs does not depend on timing.
    HANTEI_DETAIL_NOINLINE void share_out(const Strips& strips, const Arena& arena, unsigned depth) const {
        const std::size_t workers = workers_.count();
        std::size_t loads[Workers::most] = {};
        std::uint8_t owners[StripLines::most_strips];
        for (std::size_t strip = 0; strip < strips.count(); ++strip) {
            std::size_t owner = 0;
            for (std::size_t worker = 1; worker < workers; ++worker)
                owner = loads[worker] < loads[owner] ? worker : owner;
            owners[strip] = static_cast<std::uint8_t>(owner);
            loads[owner] += strips[strip].count();
        }

        const std::size_t first = out_.count, room_each = (out_.capacity - first) / workers;
        std::size_t counts[Workers::most] = {};
        PlannerHooks hooks[Workers::most];
        if (room_each <= PairBuffer::overrun) return out_.give_up();
        workers_.run([&](std::size_t worker) {
            PairBuffer own{{out_.i + first + worker * room_each, out_.j + first + worker * room_each, 0},
                           room_each - PairBuffer::overrun};
            if (hooks_) hooks[worker] = *hooks_;
            const Join alone(kernels_, kind_, Workers(), hooks_ ? &hooks[worker] : nullptr, own);
            for (std::size_t strip = 0; strip < strips.count(); ++strip) {
                if (owners[strip] == worker) alone.run(strips[strip], arena.share(worker, workers), depth);
            }
            counts[worker] = own.count;
        });

        for (std::size_t worker = 0; worker < workers; ++worker) {
            if (counts[worker] > room_each - PairBuffer::overrun) return out_.give_up();
            for (Id* const ids : {out_.i, out_.j})
                std::memmove(ids + out_.count, ids + first + worker * room_each, counts[worker] * sizeof(Id));
            out_.count += counts[worker];
            if (!hooks_) continue;
            hooks_->used.add(hooks[worker].used);
            hooks_->abandoned.add(hooks[worker].abandoned);
        }
    }

    // Trades time for memory: the halves of a set need no copy, but each may meet the whole of the other
    // side.
    HANTEI_DETAIL_NOINLINE Outcome by_halves(const Sides& sides, const Arena& arena, unsigned depth) const {
        const bool halves_a = sides.a.count >= sides.b.count;
        const Boxes& whole = halves_a ? sides.a : sides.b;
        for (const std::size_t half : {0U, 1U}) {
            Sides part = sides;
            (halves_a ? part.a : part.b) = whole.share(half, 2);
            run(part, arena, depth);
        }
        if (sides.is_self) run(Sides::between(whole.share(0, 2), whole.share(1, 2)), arena, depth);
        return Outcome::done;
    }

    const Kernels& kernels_;
    KeyKind kind_;
    Workers workers_;
    PlannerHooks* hooks_;
    PairBuffer& out_;
};

}  // namespace hantei::detail
