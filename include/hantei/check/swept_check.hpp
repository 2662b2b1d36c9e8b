// The check for fast movers: finds every impact, sorts them by time, and delivers those that still happen.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "../core/sort.hpp"
#include "checker.hpp"
#include "motion.hpp"
#include "scored.hpp"

namespace hantei::detail {

// With short motions most boxes that meet overlap from the start, which needs no division to see. A no means
// nothing.
template <class P, class Q, class F>
HANTEI_DETAIL_INLINE bool start_inside([[maybe_unused]] const P& p, [[maybe_unused]] const Vec2<F>& motion,
                                       [[maybe_unused]] const Q& q) {
    if constexpr (is_box<P> && is_box<Q> && !HANTEI_DETAIL_FAST_MATH)
        return share_area(p, q) && in_range(motion);
    return false;
}

// Finds the impact or, while only the order is wanted, its time.
template <bool TimeOnly = false>
struct SweepTest {
    using Bounds = SweptBounds;

    Edges edges;

    template <class ReaderA, class ReaderB>
    HANTEI_DETAIL_INLINE Edges snapshot_edges() const {
        return Edges::closed;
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
        } else if constexpr (!TimeOnly && is_box<Bare<decltype(p)>> && is_box<Bare<decltype(q)>>) {
            auto separation = axis_separation(p, q);
            if (!HANTEI_DETAIL_LIKELY(separation.width > -0x1p100))
                separation = axis_separation(finite_box(p), finite_box(q));
            touch.normal = vec2_cast<Real<T>>(separation.normal);
        }
        return touch.template impact<T>();
    }
};

// They are in loop order already, so a stable sort by time is enough, and those at time 0 need none.
template <class F>
void sort_by_time(HitBuffer<Scored<F>>& impacts) {
    const Span<Scored<F>> all = impacts.items();
    if constexpr (is_ieee<F>) {
        const auto key = [](const Scored<F>& impact) {
            return static_cast<std::uint64_t>(ordered_bits(impact.score));
        };
        Span<Scored<F>> later{impacts.spare(), 0};
        Scored<F>* rest = all.data;
        for (const Scored<F> impact : all) {
            const std::size_t is_later = key(impact) != 0;
            *later.end() = impact;
            *rest = impact;
            later.size += is_later;
            rest += 1 - is_later;
        }
        sort_by_key(later, rest, key);
        std::copy(later.begin(), later.end(), rest);
    } else {
        std::sort(all.begin(), all.end());
    }
}

// The rows that get no more pairs, when rows come in any order.
class ScatteredRows {
public:
    ScatteredRows(Scratch& scratch, std::size_t rows)
        : closed_(scratch.take_array<std::uint64_t>(Purpose::work, rows / 64 + 1)) {
        std::fill_n(closed_, rows / 64 + 1, std::uint64_t{0});
    }

    HANTEI_DETAIL_INLINE bool is_closed(Position i) const { return has_bit(closed_, static_cast<Id>(i)); }
    HANTEI_DETAIL_INLINE void close(Position i) { closed_[i / 64] |= std::uint64_t{1} << i % 64; }

private:
    std::uint64_t* closed_;
};

template <Pairing Pairs>
struct Extension<Feature::swept, Pairs> {
    using Test = SweepTest<>;

    // True, or else one readable error.
    template <class A, class B, class Shot, class Hit>
    static constexpr bool require_callable() {
        if constexpr (require_measurable<A, B>()) {
            static_assert(SweptBounds::is_swept<ReaderOf<A>> || SweptBounds::is_swept<ReaderOf<B>>,
                          "hantei: neither set of this swept check has a motion; pass "
                          "hantei::view(set).motion(&T::step), or give hantei::Traits a motion()");
            if constexpr (require_motion<ReaderOf<A>>() && require_motion<ReaderOf<B>>())
                return require_check<Test, A, B, Shot, Hit>();
        }
        return false;
    }

    template <class A, class B, class Shot, class Hit>
    static Result run(Context& context, A& a, B& b, Shot& shot, Hit& hit) {
        if constexpr (require_callable<A, B, Shot, Hit>()) {
            Check<Pairs, A, B> pass(context, a, b);
            return deliver(pass, Test{context.options.edges}, callbacks(shot, hit));
        } else {
            return {};
        }
    }

    // `AnyTest` is `Test`, or derives from it.
    template <class A, class B, class AnyTest, class Action>
    static Result deliver(Check<Pairs, A, B>& check, const AnyTest& test, const Action& action) {
        using F = Real<typename ReaderOf<A>::Coordinate>;
        HitBuffer<Scored<F>> impacts(check.scratch());
        Numbering<ReaderOf<A>> first(check.scratch(), Purpose::first_list, Purpose::more_first_list);
        Numbering<ReaderOf<B>> second(check.scratch(), Purpose::second_list, Purpose::more_second_list);
        const auto keep = [&](auto& /*a*/, Position i, auto& /*b*/, Position j,
                              const auto& found) HANTEI_DETAIL_INLINE_LAMBDA {
            HANTEI_DETAIL_ASSERT(found->time >= 0 && found->time <= 1);
            impacts.push_back({found->time, make_pair(first.number_of(i), second.number_of(j))});
            return Flow::next;
        };
        Delivery<Ahead<ReaderOf<A>>, Ahead<ReaderOf<B>>, SweepTest<true>, decltype(keep)> finding{
            {check.a()}, {check.b()}, {test.edges}, keep};
        Result result = check.feed(finding, Order::loop);
        sort_by_time(impacts);

        auto a = first.reader_for(check.a());
        auto b = second.reader_for(check.b());
        Delivery<decltype(a), decltype(b), AnyTest, Action, ScatteredRows> delivery{
            a, b, test, action, {check.scratch(), a.size()}};
        deliver_scored(delivery, impacts.items());
        result.hits = delivery.hits;
        return result;
    }
};

}  // namespace hantei::detail
