// Finds all overlapping pairs, in any order: cuts the world until each piece is cheap to sweep.
// A sample suggests each step and exact counts confirm it, so a misleading sample costs one pass, not a
// cliff.
#pragma once

#include <cstddef>

#include "../core/arena.hpp"
#include "crew.hpp"
#include "cut.hpp"
#include "masks.hpp"
#include "survey.hpp"
#include "sweep.hpp"

namespace hantei::detail {

class Join {
public:
    // `sinks` has one entry for each member of the crew.
    Join(const Kernels& kernels, KeyKind kind, const Crew& crew, PairSink* sinks, unsigned depth = 0)
        : kernels_(kernels), kind_(kind), crew_(crew), sinks_(sinks), depth_(depth) {}

    // Never needs more memory than `arena` has: less only makes it slower.
    HANTEI_DETAIL_NOINLINE void run(const Sides& sides, Arena arena) const {
        if (sides.a.count == 0 || (sides.self ? sides.a.count == 1 : sides.b.count == 0) ||
            sinks_->overflowed)
            return;
        if (is_small(sides)) return compare_all(kernels_, sides, *sinks_);
        if (!arena.fits(larger(Cut::typical_bytes(sides.count()), Sweep::plain_bytes(sides.count()))))
            return halve(sides, arena);

        const Layout layout = survey(sides);
        const auto count = static_cast<double>(sides.count());
        const double step = kernels_.stride;
        const double window = 2 * sides.possible_pairs() * layout.along.crowding / count;
        // Strips or rows shorten the window, as long as they stay several boxes tall.
        const double parts = smaller(window / (0.25 * step), 0.25 / layout.across.crowding);
        const bool fits_cache = sides.count() <= (crew_.size() > 1 ? Crew::least_share : max_cached_sweep);
        const auto sweep = [&](double rows, double steps_each) {
            const SweepPlan plan{layout.along.stretch, layout.across.stretch, static_cast<std::size_t>(rows),
                                 steps_each * step * count};
            return Sweep::attempt(kernels_, sides, plan, arena, *sinks_);
        };

        if (depth_ < max_depth) {
            if (layout.across.crowding < 0.125) {
                if (fits_cache && sweep(parts < 2.0 ? 1 : smaller(parts, smaller(count / 32, 256.0)), 3))
                    return;
                if (try_cut(sides,
                            strips(layout.across, fits_cache ? count / larger(parts, 16.0) : count, count),
                            arena))
                    return;
            }
            if (fits_cache && sweep(1, 10)) return;
            if (try_cut(sides, strips(layout.along, count / 16, count), arena)) return;
            if (try_cut(sides, {best_divide(sides), 1, count}, arena)) return;
        }
        // No line parts these boxes, so most of them do overlap.
        if (sides.count() > max_sweep || !sweep(1, count)) halve(sides, arena);
    }

    // For sides that are no piece of a cut, so have no guests, and of which one may be small.
    void run_whole(const Sides& sides, Arena arena) const {
        PairSink part{sinks_->next, sinks_->next, sinks_->end, sinks_->overflowed};
        const Yield yield =
            is_small(sides) ? Yield::nothing : MaskJoin(kernels_, kind_).attempt(sides, arena, part);
        if (yield == Yield::nothing) return run(sides, arena);
        const PairOrder order = Roles::order_of(sides, yield == Yield::swapped_pairs);
        for (Pair& pair : part.found()) pair = ordered_pair(order, first_of(pair), second_of(pair));
        sinks_->next = part.next, sinks_->overflowed = part.overflowed;
    }

private:
    static constexpr std::size_t max_cached_sweep = 16384;
    static constexpr unsigned max_depth = 32;

    struct Layout {
        AxisSurvey along, across;  // The less crowded axis, and the other.
    };

    // Sorting costs about as much as one and a half steps for each box, and a survey 200.
    bool is_small(const Sides& sides) const {
        return Roles(sides).probes.count <= max_unsorted &&
               sides.possible_pairs() <= kernels_.stride * (1.5 * static_cast<double>(sides.count()) + 200);
    }

    HANTEI_DETAIL_NOINLINE Layout survey(const Sides& sides) const {
        const Survey sample(kernels_, sides, kind_);
        const AxisSurvey x = sample.along(Axis::x);
        const AxisSurvey y = sample.along(Axis::y);
        return x.crowding <= y.crowding ? Layout{x, y} : Layout{y, x};
    }

    HANTEI_DETAIL_NOINLINE Stretch best_divide(const Sides& sides) const {
        return Survey(kernels_, sides, kind_).best_divide();
    }

    // Strips of about `ideal` boxes, but enough to repay a survey, few enough to stay in cache, and at least
    // two.
    static CutPlan strips(const AxisSurvey& axis, double ideal, double count) {
        const double size = larger(smaller(larger(ideal, 512.0), 3072.0), count / (Cut::max_strips - 8));
        return {axis.stretch, static_cast<std::size_t>(smaller(size, count / 3)), 0.25};
    }

    bool try_cut(const Sides& sides, const CutPlan& plan, Arena arena) const {
        const Arena whole = arena;
        Cut cut(kernels_, crew_, sides, plan, arena);
        double largest = 0, total = 0;
        for (std::size_t k = 0; k < cut.strips(); ++k) {
            largest = larger(largest, cut.strip(k).possible_pairs());
            total += cut.strip(k).possible_pairs();
        }
        if (largest > 0.85 * sides.possible_pairs() || total > 1.15 * sides.possible_pairs()) return false;
        if (!arena.fits(BoxStore::bytes(cut.copies()))) {
            halve(sides, whole);
            return true;
        }
        cut.carry_out(arena);
        join_strips(cut, arena);
        return true;
    }

    // A strip too large for one member's share is left to the whole crew.
    void join_strips(const Cut& cut, Arena arena) const {
        const std::size_t members = crew_.size();
        const auto is_shared = [&](const Sides& strip) {
            return members > 1 && strip.count() > cut.copies() / members / 2;
        };
        std::size_t load = 1;
        for (std::size_t k = 0; k < cut.strips(); ++k) {
            if (is_shared(cut.strip(k))) {
                Join(kernels_, kind_, crew_, sinks_, depth_ + 1).run(cut.strip(k), arena);
            } else {
                load += cut.strip(k).count();
            }
        }
        crew_.run([&](std::size_t member) {
            PairSink sink = sinks_[member];  // A copy, so that members do not write to one cache line.
            const Join alone(kernels_, kind_, Crew(), &sink, depth_ + 1);
            std::size_t before = 0;
            for (std::size_t k = 0; k < cut.strips(); ++k) {
                const Sides strip = cut.strip(k);
                if (is_shared(strip)) continue;
                if ((before + strip.count() / 2) * Bytes{members} / load == member)
                    alone.run(strip, arena.share(member, members));
                before += strip.count();
            }
            sinks_[member] = sink;
        });
    }

    // Trades time for memory.
    HANTEI_DETAIL_NOINLINE void halve(const Sides& sides, Arena arena) const {
        const Boxes a[] = {sides.a.share(0, 2), sides.a.share(1, 2)};
        if (sides.self) {
            for (const Boxes& half : a) run(Sides::within(half), arena);
            run(sides.parts(a[0], a[1]), arena);
        } else if (sides.a.count >= sides.b.count) {
            for (const Boxes& half : a) run(sides.parts(half, sides.b), arena);
        } else {
            for (const std::size_t half : {0U, 1U}) run(sides.parts(sides.a, sides.b.share(half, 2)), arena);
        }
    }

    const Kernels& kernels_;
    KeyKind kind_;
    Crew crew_;
    PairSink* sinks_;
    unsigned depth_;
};

}  // namespace hantei::detail
