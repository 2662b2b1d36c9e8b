// The check for fast movers: finds every impact, sorts them by time, and delivers those that still happen.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "../core/sort.hpp"
#include "../narrowphase/sweep.hpp"
#include "checker.hpp"
#include "measurable.hpp"
#include "scored.hpp"

namespace hantei::detail {

template <class Accessor>
using MotionOf =
    decltype(std::declval<const Accessor&>().motion(std::declval<typename Accessor::Element&>()));
template <class Motion>
using HasXy = decltype(static_cast<double>(raw_value(std::declval<Motion>().x)),
                       static_cast<double>(raw_value(std::declval<Motion>().y)));

template <class Set>
inline constexpr bool moves = AccessorOf<Set>::has_motion && !Operand<Set>::is_indexed;

// True, or else one readable error.
template <class Set>
constexpr bool require_motion() {
#ifdef HANTEI_STRICT
    static_assert(moves<Set> == AccessorOf<Set>::has_motion,
                  "hantei: an Index stands still, so its set's motion is ignored; pass the plain view, or "
                  "index one without a motion");
#endif
    if constexpr (moves<Set>) {
        constexpr bool is_vector = compiles<HasXy, MotionOf<AccessorOf<Set>>>;
        static_assert(is_vector,
                      "hantei: a motion must take an object and give something with an x and a y, such as "
                      "&T::step for a Vec2");
        return is_vector;
    } else {
        return true;
    }
}

template <class Accessor, class Element, class F = Real<typename Accessor::Coordinate>>
HANTEI_DETAIL_INLINE Vec2<F> motion_of(const Accessor& accessor, Element& element) {
    const auto motion = accessor.motion(element);
    return {static_cast<F>(raw_value(motion.x)), static_cast<F>(raw_value(motion.y))};
}

struct SweptBounds {
    template <class Accessor, class Element>
    HANTEI_DETAIL_INLINE Aabb<typename Accessor::Coordinate> operator()(const Accessor& accessor,
                                                                        Element& element) const {
        if constexpr (Accessor::has_motion) {
            return detail::swept_bounds(accessor.hitbox(element), motion_of(accessor, element));
        } else {
            return HitboxBounds{}(accessor, element);
        }
    }

    template <class Accessor>
    static constexpr bool has_band = Accessor::has_motion || HitboxBounds::has_band<Accessor>;

    template <class Accessor, class Element>
    static Band band(const Accessor& accessor, Element& element) {
        if constexpr (Accessor::has_motion) {
            const auto box = hantei::bounds(accessor.hitbox(element));
            const auto motion = motion_of(accessor, element);
            return band_of_motion(box, motion, swept_box(box, motion));
        } else {
            return HitboxBounds::band(accessor, element);
        }
    }
};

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
template <bool MovesA, bool MovesB, bool TimeOnly = false>
struct SweepTest {
    using Bounds = SweptBounds;

    Edges edges;

    template <class AccessorA, class AccessorB>
    HANTEI_DETAIL_INLINE Edges snapshot_edges() const {
        return Edges::closed;
    }

    template <class AccessorA, class A, class AccessorB, class B, class T = typename AccessorA::Coordinate>
    HANTEI_DETAIL_INLINE std::optional<Impact<T>> operator()(const AccessorA& accessor_a, A& a,
                                                             const AccessorB& accessor_b, B& b) const {
        Vec2<Real<T>> relative{};
        if constexpr (MovesA) relative = motion_of(accessor_a, a);
        if constexpr (MovesB) relative -= motion_of(accessor_b, b);
        const auto& p = accessor_a.hitbox(a);
        const auto& q = accessor_b.hitbox(b);
        Touch<Real<T>> touch{0};
        if (edges == Edges::open || !start_inside(p, relative, q)) {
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

template <class F>
struct KeepImpact {
    HitBuffer<Scored<F>>& impacts;

    template <class AccessorA, class AccessorB, class Found>
    HANTEI_DETAIL_INLINE Flow operator()(AccessorA& /*a*/, Id i, AccessorB& /*b*/, Id j,
                                         const Found& found) const {
        HANTEI_DETAIL_ASSERT(found->time >= 0 && found->time <= 1);
        impacts.push_back({found->time, make_pair(i, j)});
        return Flow::next;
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

    HANTEI_DETAIL_INLINE bool is_closed(Id i) const { return has_bit(closed_, i); }
    HANTEI_DETAIL_INLINE void close(Id i) { closed_[i / 64] |= std::uint64_t{1} << i % 64; }

private:
    std::uint64_t* closed_;
};

template <Pairing Pairs>
struct Extension<Feature::swept, Pairs> {
    template <class A, class B>
    using Test = SweepTest<moves<A>, moves<B>>;

    // True, or else one readable error.
    template <class A, class B, class Shot, class Hit>
    static constexpr bool require_callable() {
        if constexpr (require_measurable<A, B>()) {
            if constexpr (require_motion<A>() && require_motion<B>())
                return require_check<Test<A, B>, A, B, Shot, Hit>();
        }
        return false;
    }

    template <class A, class B, class Shot, class Hit>
    static Result run(Context& context, A& a, B& b, Shot& shot, Hit& hit) {
        if constexpr (require_callable<A, B, Shot, Hit>()) {
            Check<Pairs, A, B> pass(context, a, b);
            return deliver(pass, context.options.edges, callbacks(shot, hit));
        } else {
            return {};
        }
    }

    template <class A, class B, class Action>
    static Result deliver(Check<Pairs, A, B>& check, Edges edges, const Action& action) {
        using F = Real<typename AccessorOf<A>::Coordinate>;
        HitBuffer<Scored<F>> impacts(check.scratch());
        Delivery<Ahead<AccessorOf<A>, Operand<A>::is_indexed>, Ahead<AccessorOf<B>, Operand<B>::is_indexed>,
                 SweepTest<moves<A>, moves<B>, true>, KeepImpact<F>>
            finding{{check.a()}, {check.b()}, {edges}, {impacts}};
        Result result = check.feed(finding, Order::loop);
        sort_by_time(impacts);

        Delivery<AccessorOf<A>, AccessorOf<B>, Test<A, B>, Action, ScatteredRows> delivery{
            check.a(), check.b(), {edges}, action, {check.scratch(), check.a().size()}};
        deliver_scored(delivery, impacts.items());
        result.hits = delivery.hits;
        return result;
    }
};

}  // namespace hantei::detail
