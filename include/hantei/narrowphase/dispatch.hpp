// The dispatch for pairs of shapes. It takes both apart into forms, asks a question of each pair of those,
// and keeps the best answer.
//
// A question has these members:
//   Answer                       what it says of a pair, and by default of no pair at all
//   operator()(p, q)             the answer for two convex forms
//   is_better(a, b), is_final(a) how answers rank, and whether one cannot be beaten
//   region_of(box, role)         a box which the parts of one shape must touch to matter to the other's box
//   lower_bound(p_box, q_box)    a score that nothing within two boxes can beat, or `never`
//   limit(a)                     the highest score that could still match an answer
//   is_symmetric, reversed(a)    whether the shapes may change places, and the answer if they do
//
// A tree, or a part of a compound or of a tile map, belongs to a solid. solids.hpp answers for those.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>

#include "forms.hpp"

namespace hantei::detail {

// For two convex forms.
template <class Test, class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE typename Test::Answer dispatch_forms(const Test& test, const P& p, const Q& q) {
    if constexpr (Test::is_symmetric && is_disc<P> && !is_disc<Q> && !are_boxlike<P, Q>) {
        return test.reversed(test(q, p));
    } else {
        return test(p, q);
    }
}

// A form, and the shape that it is, or is a part of.
template <class Own, class Whole>
struct Member {
    using Form = Own;
    static constexpr bool is_tree = is_solid_form<Form>, is_lone = !is_union<Whole>;
    static constexpr bool has_seams = is_tree || !is_lone;

    const Form& form;
    const Whole& whole;
};

// For two forms, each with the shape that it is a part of.
template <class Test, class P, class Q, class WholeP, class WholeQ>
HANTEI_DETAIL_RELEASE_INLINE typename Test::Answer dispatch_members(const Test& test, const P& p, const Q& q,
                                                                    [[maybe_unused]] const WholeP& whole_p,
                                                                    [[maybe_unused]] const WholeQ& whole_q) {
    constexpr bool has_solid = is_solid_form<P> || is_solid_form<Q> || is_union<WholeP> || is_union<WholeQ>;
    if constexpr (has_solid && is_number<ShapeCoordinate<P>>) {
        return solid_answer(test, Member<P, WholeP>{p, whole_p}, Member<Q, WholeQ>{q, whole_q});
    } else {
        return detail::dispatch_forms(test, p, q);
    }
}

// Which of a test's two shapes.
enum class Role { first, second };

// The best answer of the forms of `p` and `q`, which are the whole shapes or parts of them.
template <class Test, class P, class Q, class WholeP, class WholeQ>
HANTEI_DETAIL_RELEASE_INLINE typename Test::Answer dispatch_parts(const Test& test, const P& p, const Q& q,
                                                                  const WholeP& whole_p,
                                                                  const WholeQ& whole_q) {
    using T = ShapeCoordinate<P>;
    typename Test::Answer best{};
    const auto near_q = [&] {
        return from_raw<T>(test.region_of(raw_value(hantei::bounds(q)), Role::second));
    };
    detail::for_each_form(p, near_q, [&](const auto& p_form) HANTEI_DETAIL_INLINE_LAMBDA {
        const auto near_p = [&] { return from_raw<T>(test.region_of(form_bounds(p_form), Role::first)); };
        return detail::for_each_form(q, near_p, [&](const auto& q_form) HANTEI_DETAIL_INLINE_LAMBDA {
            const typename Test::Answer found =
                detail::dispatch_members(test, p_form, q_form, whole_p, whole_q);
            if (test.is_better(found, best)) best = found;
            return !test.is_final(best);
        });
    });
    return best;
}

// Trying this many pairs costs about as much as halving them (the benchmark `two_compounds`).
inline constexpr std::size_t most_pairs_unsorted = 64;

// How many parts a shape can hold, if it is a compound of numbers.
template <class S>
inline constexpr std::size_t most_parts = 0;
template <class Part, std::size_t N>
inline constexpr std::size_t most_parts<Compound<Part, N>> = is_number<ShapeCoordinate<Part>> ? N : 0;

// The best answer of any two parts of two large compounds, without trying every pair.
//
// A compound's parts can be changed in place, so it has no lasting structure. This halves the larger group of
// parts at its median, and keeps for each half only those of the other group that could still matter to it: a
// k-d tree that is never stored. It takes a few bytes of stack for each part, and about n log n steps. Of
// answers that tie it gives the one that a nested loop would find first, so the order of the halves does not
// matter.
template <class Test, class P, class Q>
class CompoundPairs {
public:
    using Answer = typename Test::Answer;

    CompoundPairs(const Test& test, const P& p, const Q& q) : test_(test), p_(p), q_(q) {}

    Answer best() {
        if (!hantei::is_valid(p_) || !hantei::is_valid(q_)) return best_;
        std::array<Number, most_parts<P> + most_parts<Q>> numbers;
        const Group of_p{numbers.data(), p_.size()}, of_q{of_p.end(), q_.size()};
        for (const Group& group : {of_p, of_q}) std::iota(group.begin(), group.end(), Number{0});
        search(of_p, of_q);
        return best_;
    }

private:
    using F = Precise<ShapeCoordinate<P>>;
    using Number = std::conditional_t<(larger(most_parts<P>, most_parts<Q>) <= highest<std::uint16_t>),
                                      std::uint16_t, std::uint32_t>;
    using Group = Span<Number>;

    HANTEI_DETAIL_RELEASE_INLINE Aabb<F> box_of(bool is_p, Number k) const {
        return search_box(raw_value(is_p ? hantei::bounds(p_[k]) : hantei::bounds(q_[k])));
    }

    Aabb<F> box_of(bool is_p, Group group) const {
        Aabb<F> box = box_of(is_p, group[0]);
        for (const Number k : group) box = box_around(box, box_of(is_p, k));
        return box;
    }

    // Only a yes is the same whichever pair it comes from.
    bool is_done() const { return std::is_same_v<Answer, bool> && test_.is_final(best_); }

    void search(Group of_p, Group of_q) {
        if (of_p.size * of_q.size <= most_pairs_unsorted) return try_all(of_p, of_q);
        const bool is_p = of_p.size >= of_q.size;
        const Group group = is_p ? of_p : of_q, others = is_p ? of_q : of_p;
        HANTEI_DETAIL_ASSERT(group.size >= 2 && others.size > 0);
        const auto score = [&](const Aabb<F>& own, const Aabb<F>& other) {
            return is_p ? test_.lower_bound(own, other) : test_.lower_bound(other, own);
        };
        const Aabb<F> all = box_of(is_p, group), all_others = box_of(!is_p, others);
        const auto middle_of = [&, is_wide = all.x2 - all.x1 > all.y2 - all.y1](Number k) {
            const Aabb<F> box = box_of(is_p, k);
            return is_wide ? box.x1 + box.x2 : box.y1 + box.y2;
        };
        const Group low{group.data, group.size / 2}, high{low.end(), group.size - low.size};
        std::nth_element(low.begin(), low.end(), high.end(),
                         [&](Number i, Number j) { return middle_of(i) < middle_of(j); });

        std::pair<Group, Aabb<F>> halves[] = {{low, box_of(is_p, low)}, {high, box_of(is_p, high)}};
        if (score(halves[1].second, all_others) < score(halves[0].second, all_others))
            std::swap(halves[0], halves[1]);
        for (const auto& half : halves) {
            if (is_done()) return;
            const F limit = test_.limit(best_);
            const Number* const end = std::partition(others.begin(), others.end(), [&](Number k) {
                return score(half.second, box_of(!is_p, k)) <= limit;
            });
            const Group kept{others.data, static_cast<std::size_t>(end - others.data)};
            search(is_p ? half.first : kept, is_p ? kept : half.first);
        }
    }

    void try_all(Group of_p, Group of_q) {
        for (const Number i : of_p) {
            const Aabb<F> box = box_of(true, i);
            for (const Number j : of_q) {
                if (test_.lower_bound(box, box_of(false, j)) > test_.limit(best_)) continue;
                const Answer found = detail::dispatch_parts(test_, p_[i], q_[j], p_, q_);
                const bool is_earlier = std::pair(i, j) <= best_pair_;
                if (is_earlier ? test_.is_better(best_, found) : !test_.is_better(found, best_)) continue;
                best_ = found;
                best_pair_ = {i, j};
                if (is_done()) return;
            }
        }
    }

    const Test& test_;
    const P& p_;
    const Q& q_;
    Answer best_{};
    std::pair<Number, Number> best_pair_{};
};

template <class Test, class P, class Q>
typename Test::Answer dispatch_shapes_with_parts(const Test& test, const P& p, const Q& q) {
    if constexpr (most_pairs_unsorted < (most_parts<P>)*most_parts<Q>) {
        if (p.size() * q.size() > most_pairs_unsorted) return CompoundPairs<Test, P, Q>(test, p, q).best();
    }
    return detail::dispatch_parts(test, p, q, p, q);
}

template <class Test, class P, class Q>
HANTEI_DETAIL_INLINE typename Test::Answer dispatch(const Test& test, const P& p, const Q& q) {
    // Comparing is all that the overlap of boxes takes, so any ordered type will do.
    constexpr bool only_compares = are_boxlike<P, Q> && std::is_same_v<typename Test::Answer, bool>;
    if constexpr (has_images<P> && has_images<Q>) {
        return q.best_answer(test, p.shape);
    } else if constexpr (has_images<Q>) {
        return q.best_answer(test, p);
    } else if constexpr (has_images<P>) {
        static_assert(Test::is_symmetric);
        return test.reversed(p.best_answer(test, q));
    } else if constexpr ((is_tile<P> && has_form<Q>) || (has_form<P> && is_tile<Q>)) {
        return detail::dispatch_parts(test, p, q, p, q);
    } else if constexpr (!has_form<P> || !has_form<Q>) {
        return detail::dispatch_shapes_with_parts(test, p, q);
    } else if constexpr (only_compares) {
        return detail::dispatch_forms(test, convex_form(p), convex_form(q));
    } else if constexpr (require_number<ShapeCoordinate<P>>()) {
        return detail::dispatch_members(test, convex_form(p), convex_form(q), p, q);
    } else {
        return {};
    }
}

// What the tests of shapes that stand still have in common.
struct StaticTest {
    static constexpr bool is_symmetric = true;

    template <class T>
    HANTEI_DETAIL_INLINE static Aabb<T> region_of(const Aabb<T>& other, Role /*role*/) {
        return other;
    }

    template <class F>
    HANTEI_DETAIL_INLINE static F lower_bound(const Aabb<F>& p, const Aabb<F>& q) {
        return do_meet(p, q) ? 0 : never<F>;
    }

    template <class Answer>
    static int limit(const Answer& /*best*/) {
        return 0;
    }
};

}  // namespace hantei::detail
