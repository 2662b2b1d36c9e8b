// Finds all the overlapping pairs of two sets or of one, in any order. The planner picks a method, and picks
// again for each smaller join that the method leaves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../core/executor.hpp"
#include "grid.hpp"
#include "kernels.hpp"
#include "strips.hpp"
#include "tuning.hpp"

namespace hantei::detail {

// The nested loop, a vector of boxes at a time. It needs almost no preparation, and it finds pairs in loop
// order, so it can stop as soon as the callbacks want no more.
class BruteForce {
public:
    HANTEI_DETAIL_INLINE static Bytes bytes(std::size_t targets) { return BoxArrays::bytes(targets); }

    // With `is_self`, the probes are the first of the targets.
    HANTEI_DETAIL_INLINE BruteForce(const Kernels& kernels, const Boxes& probes, const Boxes& targets,
                                    bool is_self, Arena arena)
        : kernels_(kernels),
          scan_{probes, targets, {}, is_self},
          arena_(arena),
          has_probes_in_lanes_(targets.count <= few_targets &&
                               (probes.count >= kernels.lanes / 2 ||
                                targets.count <= tuning::targets_per_probe * probes.count)) {}

    // The position of the first probe that is not finished.
    HANTEI_DETAIL_INLINE std::size_t probe() const { return scan_.probe; }
    HANTEI_DETAIL_INLINE void go_to_probe(std::size_t position) { scan_.go_to_probe(position); }

    // Adds some more pairs, of the probes before `end_probe`. It pauses at the latest when `out` has
    // overflowed.
    HANTEI_DETAIL_INLINE void go_on(std::size_t end_probe, PairBuffer& out) {
        const std::size_t first = scan_.probe;
        HANTEI_DETAIL_ASSERT(first < end_probe && !out.has_overflowed());
        if (HANTEI_DETAIL_LIKELY(has_probes_in_lanes_)) {
            kernels_.scan_few_targets(scan_, end_probe, out);
            // If a few rows filled the buffer, each later call would test the rest of their vector again.
            has_probes_in_lanes_ = scan_.probe - first >= kernels_.lanes;
            return;
        }
        if (!scan_.arrays.x1) {
            scan_.arrays = BoxArrays::take(arena_, scan_.targets.count);
            kernels_.transpose(scan_.targets, scan_.arrays);
        }
        kernels_.scan(scan_, end_probe, out);
    }

private:
    const Kernels& kernels_;
    Scan scan_;
    Arena arena_;
    bool has_probes_in_lanes_;
};

// For sets of `a` and `b` boxes, or with `is_self` for `a` boxes against themselves. The costs of brute force
// and of the other methods are both counted in vector tests.
HANTEI_DETAIL_INLINE bool is_brute_force_cheapest(std::uint64_t a, std::uint64_t b, bool is_self,
                                                  unsigned lanes) {
    const std::uint64_t join_steps =
        is_self ? tuning::join_steps_per_box_self * a : tuning::join_steps_per_box * (a + b);
    return a * (is_self ? a / 2 : b) <= lanes * (tuning::join_fixed_steps + join_steps);
}

class Join {
public:
    Join(const Kernels& kernels, KeyKind kind, const Workers& workers, PlannerHooks* hooks, PairBuffer& out)
        : kernels_(kernels), kind_(kind), workers_(workers), hooks_(hooks), out_(out) {}

    // Adds the pairs to the buffer, until that overflows. Any arena will do: a small one only makes it
    // slower.
    HANTEI_DETAIL_NOINLINE void run(const JoinSets& sets, Arena arena, unsigned depth = 0) const {
        HANTEI_DETAIL_ASSERT(!sets.is_self || sets.b.count == 0);
        if (sets.has_no_pairs() || out_.has_overflowed()) return;
        MethodSet ruled_out = hooks_ ? hooks_->disabled : MethodSet{};
        if (depth >= most_depth) ruled_out.add(Method::strips);
        bool lacks_memory = false;
        for (bool is_forced = depth == 0 && hooks_ && hooks_->forces_join();; is_forced = false) {
            const Method method = is_forced ? *hooks_->forced : plan(sets, ruled_out, lacks_memory);
            const Outcome outcome = attempt(method, sets, arena, depth + 1);
            if (hooks_) hooks_->record(method, outcome == Outcome::done);
            if (outcome == Outcome::done) return;
            HANTEI_DETAIL_ASSERT(!ruled_out.has(method));
            ruled_out.add(method);
            lacks_memory = lacks_memory || outcome == Outcome::out_of_memory;
        }
    }

private:
    // This bounds the stack. Each cut takes off a share of the pairs, so only a contrived layout gets so
    // deep.
    static constexpr unsigned most_depth = 48;

    // The planner. `lacks_memory` says whether a method has failed on these sets for want of memory.
    Method plan(const JoinSets& sets, MethodSet ruled_out, bool lacks_memory) const {
        if (is_brute_force_cheapest(sets.a.count, sets.b.count, sets.is_self, kernels_.lanes))
            return Method::brute_force;
        const std::size_t in_table = sets.is_self ? sets.a.count : 2 * smaller(sets.a.count, sets.b.count);
        const bool leaves_cache = in_table > tuning::most_grid_boxes;
        const bool is_shared = workers_.count() > 1 && sets.count() >= 2 * tuning::least_boxes_per_worker;
        if ((leaves_cache || is_shared) && !ruled_out.has(Method::strips)) return Method::strips;
        if (!ruled_out.has(Method::grid)) return Method::grid;
        // No one size of cell suits these boxes, but it may suit each part of them.
        if (!ruled_out.has(Method::strips)) return Method::strips;
        if (lacks_memory && !ruled_out.has(Method::halves)) return Method::halves;
        // No line separates these boxes, so a large share of them do overlap.
        return Method::brute_force;
    }

    Outcome attempt(Method method, const JoinSets& sets, const Arena& arena, unsigned depth) const {
        if (method == Method::grid) return by_grid(sets, arena, depth);
        if (method == Method::strips) return by_strips(sets, arena, depth);
        if (method == Method::halves) return by_halves(sets, arena, depth);
        HANTEI_DETAIL_ASSERT(method == Method::brute_force);
        return by_brute_force(sets);
    }

    // A block of targets at a time, so that they stay in the first cache and need no room in the arena.
    HANTEI_DETAIL_NOINLINE Outcome by_brute_force(const JoinSets& sets) const {
        constexpr std::size_t most_targets = 256;
        alignas(cache_line) std::byte room[BoxArrays::bytes(most_targets)];
        const auto test = [&](const Boxes& probes, const Boxes& targets, bool is_self) {
            BruteForce loop(kernels_, probes, targets, is_self, Arena(room, sizeof room));
            while (loop.probe() < probes.count && !out_.has_overflowed()) loop.go_on(probes.count, out_);
        };
        // The larger set fills the vectors.
        const bool a_is_targets = sets.a.count > sets.b.count;
        const Boxes& targets = a_is_targets ? sets.a : sets.b;
        if (a_is_targets) out_.swap_sides();
        for (std::size_t first = 0; first < targets.count; first += most_targets) {
            const Boxes some = targets.slice(first, smaller(first + most_targets, targets.count));
            if (sets.is_self) test(some, some, true);
            test(sets.is_self ? targets.slice(0, first) : a_is_targets ? sets.b : sets.a, some, false);
        }
        if (a_is_targets) out_.swap_sides();
        HANTEI_DETAIL_UNPOISON(room, sizeof room);
        return Outcome::done;
    }

    HANTEI_DETAIL_NOINLINE Outcome by_grid(const JoinSets& sets, Arena arena, unsigned depth) const {
        Grid grid(kernels_, kind_, sets, out_);
        const Outcome outcome = grid.run(arena);
        if (outcome == Outcome::done) run(grid.rest(), arena, depth);
        return outcome;
    }

    HANTEI_DETAIL_NOINLINE Outcome by_strips(const JoinSets& sets, Arena arena, unsigned depth) const {
        Strips strips;
        if (const Outcome outcome = strips.cut(kernels_, sets, workers_, arena); outcome != Outcome::done)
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
        if (room_each <= PairBuffer::overrun) return out_.mark_overflowed();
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
            if (counts[worker] > room_each - PairBuffer::overrun) return out_.mark_overflowed();
            for (Id* const ids : {out_.i, out_.j})
                std::memmove(ids + out_.count, ids + first + worker * room_each, counts[worker] * sizeof(Id));
            out_.count += counts[worker];
            HANTEI_DETAIL_ASSERT(!out_.has_overflowed());
            if (!hooks_) continue;
            hooks_->used.add(hooks[worker].used);
            hooks_->abandoned.add(hooks[worker].abandoned);
        }
    }

    // Saves memory at the cost of time: the halves of a set need no copy, but each is joined with the whole
    // of the other set.
    HANTEI_DETAIL_NOINLINE Outcome by_halves(const JoinSets& sets, const Arena& arena, unsigned depth) const {
        const bool halves_a = sets.a.count >= sets.b.count;
        const Boxes& whole = halves_a ? sets.a : sets.b;
        for (const std::size_t half : {0U, 1U}) {
            JoinSets part = sets;
            (halves_a ? part.a : part.b) = whole.share(half, 2);
            run(part, arena, depth);
        }
        if (sets.is_self) run(JoinSets::between(whole.share(0, 2), whole.share(1, 2)), arena, depth);
        return Outcome::done;
    }

    const Kernels& kernels_;
    KeyKind kind_;
    Workers workers_;
    PlannerHooks* hooks_;
    PairBuffer& out_;
};

}  // namespace hantei::detail
