// The check for fast movers: finds every impact, sorts them by time, and delivers those that still happen.
#pragma once

#include <optional>

#include "checker.hpp"
#include "motion.hpp"

namespace hantei::detail {

// A pair with the time of its impact. `row` counts the first objects that have any, from 0.
template <class F, class I, class J>
struct TimedPair {
    F time;
    Id row;
    I i;
    J j;
};

// Only a tile map has positions that need more than 32 bits.
template <class Reader>
using PositionIn = std::conditional_t<Reader::structure == Structure::grid, Position, Id>;

// They are in loop order already, so a stable sort by time is enough, and those at time 0 need none.
template <class Timed>
void sort_by_time(HitBuffer<Timed>& impacts) {
    const Span<Timed> all = impacts.items();
    if constexpr (is_ieee<decltype(Timed::time)>) {
        const auto key = [](const Timed& pair) {
            return static_cast<std::uint64_t>(ordered_bits(pair.time));
        };
        Span<Timed> later{impacts.spare(), 0};
        Timed* rest = all.data;
        for (const Timed pair : all) {
            const std::size_t is_later = key(pair) != 0;
            *later.end() = *rest = pair;
            later.size += is_later;
            rest += 1 - is_later;
        }
        sort_by_key(later, rest, key);
        std::memcpy(rest, later.data, later.size * sizeof(Timed));
    } else {
        merge_sort(all, impacts.spare(), [](const Timed& p, const Timed& q) { return p.time < q.time; });
    }
}

// Returns the number of hits. The pairs of one row come apart here, so any of the `rows` may be closed.
template <class AnyDelivery, class Timed>
HANTEI_DETAIL_NOINLINE std::uint64_t deliver_timed(const AnyDelivery& given, Span<Timed> pairs, Id rows,
                                                   Scratch& scratch) {
    Arena arena = scratch.take(Purpose::work, bytes_for<std::uint64_t>(words_for(rows)));
    auto* const closed_rows = arena.take_zeroed<std::uint64_t>(words_for(rows));
    AnyDelivery delivery = given;
    delivery.require_intact();
    for (std::size_t k = 0, prefetch_end = delivery.prefetched_of(pairs.size); k < pairs.size; ++k) {
        const std::size_t later = k + AnyDelivery::prefetch_distance;
        if (k < prefetch_end) delivery.prefetch(pairs[later].i, pairs[later].j);
        if (has_bit(closed_rows, pairs[k].row)) continue;
        const Flow flow = delivery.deliver(pairs[k].i, pairs[k].j);
        if (flow == Flow::stop) break;
        if (flow == Flow::next_object) set_bit(closed_rows, pairs[k].row);
    }
    return delivery.hits;
}

// With short motions most boxes that meet overlap from the start, which needs no division to see. A no means
// nothing.
template <class P, class Q, class F>
HANTEI_DETAIL_INLINE bool start_inside(const P& p, const Vec2<F>& motion, const Q& q) {
    if constexpr (is_box<P> && is_box<Q> && !HANTEI_DETAIL_FAST_MATH)
        return share_area(p, q) && in_range(motion);
    return false;
}

template <>
struct Procedure<Feature::swept> {
    using Bounds = SweptBounds;

    Edges edges;

    template <class A, class B>
    static constexpr bool accepts() {
        if constexpr (require_measurable<A, B>()) {
            static_assert(Bounds::is_swept<ReaderOf<A>> || Bounds::is_swept<ReaderOf<B>>,
                          "hantei: neither set of this swept check has a motion; pass "
                          "hantei::view(set).motion(&T::step), or give hantei::Traits a motion()");
            return require_motion<ReaderOf<A>>() && require_motion<ReaderOf<B>>();
        }
        return false;
    }

    template <class ReaderA, class A, class ReaderB, class B, class T = typename ReaderA::Coordinate>
    HANTEI_DETAIL_INLINE std::optional<Impact<T>> operator()(const ReaderA& reader_a, A& a,
                                                             const ReaderB& reader_b, B& b) const {
        const Vec2<Real<T>> relative = motion_of(reader_a, a) - motion_of(reader_b, b);
        const auto& p = reader_a.hitbox(a);
        const auto& q = reader_b.hitbox(b);
        Touch<Real<T>> touch{0};
        if constexpr (ReaderA::has_spin || ReaderB::has_spin) {
            touch = detail::first_turning_touch(p, spin_of(reader_a, a), relative, q, spin_of(reader_b, b),
                                                edges);
        } else if (edges == Edges::open || !start_inside(p, relative, q)) {
            touch = detail::first_touch(p, relative, q, edges);
        } else if constexpr (is_box<Bare<decltype(p)>> && is_box<Bare<decltype(q)>>) {
            auto separation = axis_separation(p, q);
            if (!HANTEI_DETAIL_LIKELY(separation.width > -0x1p100))
                separation = axis_separation(finite_box(p), finite_box(q));
            touch.normal = vec2_cast<Real<T>>(separation.normal);
        }
        return touch.template impact<T>();
    }

    template <Pairing Pairs, class ReaderA, class ReaderB, class Test, class Action>
    static Result run(Check<Pairs, Bounds, ReaderA, ReaderB>& check, const Test& test, const Action& action,
                      Order /*order*/) {
        using I = PositionIn<ReaderA>;
        using J = PositionIn<ReaderB>;
        HitBuffer<TimedPair<Real<typename ReaderA::Coordinate>, I, J>> impacts(check.scratch);
        Id rows = 0;
        Position latest_row = highest<Position>;
        const auto keep = [&](auto& /*a*/, Position i, auto& /*b*/, Position j,
                              const auto& found) HANTEI_DETAIL_INLINE_LAMBDA {
            HANTEI_DETAIL_ASSERT(found->time >= 0 && found->time <= 1);
            rows += std::exchange(latest_row, i) != i ? 1U : 0U;
            impacts.push_back({found->time, rows - 1, static_cast<I>(i), static_cast<J>(j)});
            return Flow::next;
        };
        Result result =
            check.template feed<Ahead<ReaderA>, Ahead<ReaderB>>(Procedure(test), keep, Order::loop);
        sort_by_time(impacts);

        result.hits = deliver_timed(Delivery<ReaderA, ReaderB, Test, Action>{check.a, check.b, test, action},
                                    impacts.items(), rows, check.scratch);
        return result;
    }
};

}  // namespace hantei::detail
