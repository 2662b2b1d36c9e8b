// The dispatch for pairs of shapes. It takes both apart into forms, gives each pair of those to the test's
// routine for its kind, and keeps the best answer.
//
// A test has these members:
//   Answer, nothing()            what it says of a pair, and of no pair at all
//   operator()(kind, p, q)       the answer for two convex forms. The routine for `kind::Hulls` serves every
//                                kind that has none of its own.
//   is_better(a, b), is_final(a) how answers rank, and whether one cannot be beaten
//   reach_of(box, role)          a box which the parts of one shape must touch to matter to the other's box
//   lower_bound(p_box, q_box)    a score that nothing within two boxes can beat, or `never`
//   limit(a)                     the highest score that could still match an answer
//   is_symmetric, reversed(a)    whether the shapes may change places, and the answer if they do
//
// A tree, or a part of a compound or of a tile map, belongs to a solid. solids.hpp answers for those.
#pragma once

#include <cstddef>
#include <type_traits>

#include "compound_pairs.hpp"
#include "members.hpp"

namespace hantei::detail {

// For two convex forms.
template <class Test, class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE typename Test::Answer dispatch_forms(const Test& test, const P& p, const Q& q) {
    if constexpr (Test::is_symmetric && is_disc<P> && !is_disc<Q> && !(is_boxlike<P> && is_boxlike<Q>)) {
        return test.reversed(test(kind_of<Q, P>(), q, p));
    } else {
        return test(kind_of<P, Q>(), p, q);
    }
}

// For two forms, each with the shape that it is a part of.
template <class Test, class P, class Q, class WholeP, class WholeQ>
HANTEI_DETAIL_RELEASE_INLINE typename Test::Answer dispatch_members(const Test& test, const P& p, const Q& q,
                                                                    [[maybe_unused]] const WholeP& whole_p,
                                                                    [[maybe_unused]] const WholeQ& whole_q) {
    constexpr bool has_solid = is_solid_form<P> || is_solid_form<Q> || is_union<WholeP> || is_union<WholeQ>;
    if constexpr (has_solid && is_number<ShapeCoordinate<P>>) {
        return solid_answer(test, member_of(whole_p, p), member_of(whole_q, q));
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
    typename Test::Answer best = test.nothing();
    const auto reach_of_q = [&] {
        return from_raw<T>(test.reach_of(raw_value(hantei::bounds(q)), Role::second));
    };
    detail::for_each_form(p, reach_of_q, [&](const auto& p_form) HANTEI_DETAIL_INLINE_LAMBDA {
        const auto reach_of_p = [&] { return from_raw<T>(test.reach_of(form_bounds(p_form), Role::first)); };
        return detail::for_each_form(q, reach_of_p, [&](const auto& q_form) HANTEI_DETAIL_INLINE_LAMBDA {
            const typename Test::Answer found =
                detail::dispatch_members(test, p_form, q_form, whole_p, whole_q);
            if (test.is_better(found, best)) best = found;
            return !test.is_final(best);
        });
    });
    return best;
}

template <class Test, class P, class Q>
typename Test::Answer dispatch_shapes_with_parts(const Test& test, const P& p, const Q& q) {
    if constexpr (are_large_compounds<P, Q>) {
        const auto test_parts = [&](const auto& p_part, const auto& q_part) {
            return detail::dispatch_parts(test, p_part, q_part, p, q);
        };
        if (p.size() * q.size() > most_pairs_unsorted) return CompoundPairs(test, p, q, test_parts).best();
    }
    return detail::dispatch_parts(test, p, q, p, q);
}

template <class Test, class P, class Q>
HANTEI_DETAIL_INLINE typename Test::Answer dispatch(const Test& test, const P& p, const Q& q) {
    // Comparing is all that the overlap of boxes takes, so any ordered type will do.
    constexpr bool only_compares =
        is_boxlike<P> && is_boxlike<Q> && std::is_same_v<typename Test::Answer, bool>;
    if constexpr ((has_form<P> || is_tile<P>)&&(has_form<Q> || is_tile<Q>)&&(is_tile<P> || is_tile<Q>)) {
        return detail::dispatch_parts(test, p, q, p, q);
    } else if constexpr (!has_form<P> || !has_form<Q>) {
        return detail::dispatch_shapes_with_parts(test, p, q);
    } else if constexpr (only_compares) {
        return detail::dispatch_forms(test, convex_form(p), convex_form(q));
    } else if constexpr (require_number<ShapeCoordinate<P>>()) {
        return detail::dispatch_members(test, convex_form(p), convex_form(q), p, q);
    } else {
        return test.nothing();
    }
}

// What the tests of shapes that stand still have in common.
struct StaticTest {
    static constexpr bool is_symmetric = true;

    template <class T>
    HANTEI_DETAIL_INLINE static Aabb<T> reach_of(const Aabb<T>& other, Role /*role*/) {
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
