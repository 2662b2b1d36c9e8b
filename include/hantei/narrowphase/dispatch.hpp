// The one dispatch for pairs of shapes. It takes both apart into convex ones, gives each such pair to the
// test's routine for its kind, and keeps the best answer.
//
// A test has these members:
//   Answer, nothing()            what it says of a pair, and of no pair at all
//   operator()(kind, p, q)       the answer for two convex forms. The routine for `kind::Hulls` serves every
//                                kind that has none of its own.
//   is_better(a, b), is_final(a) how answers rank, and whether one cannot be beaten
//   reach_of(other, role)        a box which the parts of one shape must touch to matter
//   lower_bound(p_box, q_box)    a score that nothing within two boxes can beat, or `never`
//   limit(a)                     the highest score that could still match an answer
//   is_symmetric, reversed(a)    whether the shapes may change places, and the answer if they do
//
// Outlines, chains, masks and tiles are not taken apart, since each is one solid. solids.hpp and
// spatial/tile_solid.hpp answer for them.
#pragma once

#include <cstddef>
#include <type_traits>
#include <variant>

#include "../shapes/compound.hpp"
#include "compound_pairs.hpp"
#include "convex.hpp"

namespace hantei::detail {

// The kinds of pair that have shortcuts. Where one shape is a disc, it is the second.
namespace kind {
struct Hulls {};
struct Boxes : Hulls {};
struct Discs : Hulls {};
struct BoxAndDisc : Hulls {};
struct Estimated : Hulls {};  // Those that estimates.hpp knows.
}  // namespace kind

template <class S>
inline constexpr bool is_solid_form = std::is_base_of_v<EdgeTree<Raw<ShapeCoordinate<S>>>, S>;
template <class S>
inline constexpr bool is_tile = false;

// Whether the dispatch takes it as it is.
template <class S>
inline constexpr bool has_form = is_convex_shape<S> || is_solid_shape<S> || is_tile<S>;

// Whether the half-open rule can apply to it.
template <class S>
inline constexpr bool counts_as_box = is_box<S>;

// Whether a form is a floating polygon of up to eight corners, with or without a radius.
template <class S>
inline constexpr bool is_small_polygon =
    is_ieee<ShapeCoordinate<S>>&& is_one_of<S, Aabb, Segment, Capsule, Triangle, OrientedBox>;
template <class T, std::size_t N>
inline constexpr bool is_small_polygon<PolygonData<T, N>> = keeps_faces<T, N>;

template <class P, class Q>
constexpr auto kind_of() {
    if constexpr (is_boxlike<P> && is_boxlike<Q>) {
        return kind::Boxes{};
    } else if constexpr (is_disc<P> && is_disc<Q>) {
        return kind::Discs{};
    } else if constexpr (is_box<P> && is_disc<Q>) {
        return kind::BoxAndDisc{};
    } else if constexpr (is_disc<Q> ? is_small_polygon<P> || is_segment_like<P>
                                    : is_small_polygon<P> && is_small_polygon<Q>) {
        return kind::Estimated{};
    } else {
        return kind::Hulls{};
    }
}

// What `ShapeTraits::parts` is given. It returns nothing, since a `parts` may end with `return visit(part)`.
template <class Visit>
class PartVisitor {
public:
    PartVisitor(Visit& visit, bool& is_done) : visit_(&visit), is_done_(&is_done) {}

    template <class Part>
    HANTEI_DETAIL_INLINE void operator()(const Part& part) const {
        if (!*is_done_) *is_done_ = !(*visit_)(part);
    }

    bool is_done() const { return *is_done_; }

private:
    Visit* visit_;
    bool* is_done_;
};

// Calls `visit` with each direct part of a shape that is not convex, or at least with those that touch the
// box `reach()`, until it returns false.
template <class S, class Reach, class Visit>
void for_each_part(const S& shape, Reach reach, Visit visit) {
    using T = ShapeCoordinate<S>;
    const Aabb<T> box = hantei::bounds(shape), region = reach();
    if (!boxes_overlap(box, region, Edges::closed)) return;
    const Vec2<T> low = nearest_in_box(box, Vec2<T>{region.x1, region.y1});
    const Vec2<T> high = nearest_in_box(box, Vec2<T>{region.x2, region.y2});
    bool is_done = false;
    ShapeTraits<S>::parts(shape, Aabb<T>{low.x, low.y, high.x, high.y}, PartVisitor<Visit>(visit, is_done));
}

template <class... Shapes, class Reach, class Visit>
HANTEI_DETAIL_INLINE void for_each_part(const std::variant<Shapes...>& variant, Reach /*reach*/,
                                        Visit visit) {
    if (!variant.valueless_by_exception()) std::visit([&](const auto& held) { visit(held); }, variant);
}

template <class T>
Aabb<T> everywhere() {
    using R = Raw<T>;
    return from_raw<T>(Aabb<R>{lowest<R>, lowest<R>, highest<R>, highest<R>});
}

// Which of a test's two shapes.
enum class Role { first, second };

template <class Test, class P, class Q>
HANTEI_DETAIL_INLINE typename Test::Answer dispatch(const Test& test, const P& p, const Q& q);

template <class Test, class P, class Q>
typename Test::Answer dispatch_parts(const Test& test, const P& p, const Q& q) {
    if constexpr (are_large_compounds<P, Q>) {
        const auto test_parts = [&](const auto& p_part, const auto& q_part) {
            return detail::dispatch(test, p_part, q_part);
        };
        if (p.size() * q.size() > most_pairs_unsorted) return CompoundPairs(test, p, q, test_parts).best();
    }
    typename Test::Answer best = test.nothing();
    const auto keep = [&](const typename Test::Answer& found) {
        if (test.is_better(found, best)) best = found;
        return !test.is_final(best);
    };
    if constexpr (!has_form<P>) {
        detail::for_each_part(
            p, [&] { return test.reach_of(q, Role::second); },
            [&](const auto& part) { return keep(detail::dispatch(test, part, q)); });
    } else {
        detail::for_each_part(
            q, [&] { return test.reach_of(p, Role::first); },
            [&](const auto& part) { return keep(detail::dispatch(test, p, part)); });
    }
    return best;
}

template <class Test, class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE typename Test::Answer dispatch_forms(const Test& test, const P& p, const Q& q) {
    if constexpr (is_tile<P> || is_tile<Q>) {
        return answer_with_tile(test, p, q);
    } else if constexpr (is_solid_form<P> || is_solid_form<Q>) {
        return answer_with_solid(test, p, q);
    } else if constexpr (Test::is_symmetric && is_disc<P> && !is_disc<Q> &&
                         !(is_boxlike<P> && is_boxlike<Q>)) {
        return test.reversed(test(kind_of<Q, P>(), q, p));
    } else {
        return test(kind_of<P, Q>(), p, q);
    }
}

template <class Test, class P, class Q>
HANTEI_DETAIL_INLINE typename Test::Answer dispatch(const Test& test, const P& p, const Q& q) {
    if constexpr (!has_form<P> || !has_form<Q>) {
        return detail::dispatch_parts(test, p, q);
    } else if constexpr (is_boxlike<P> && is_boxlike<Q> && std::is_same_v<typename Test::Answer, bool>) {
        // Comparing is all that this takes, so any ordered type will do.
        return detail::dispatch_forms(test, convex_form(p), convex_form(q));
    } else if constexpr (require_number<ShapeCoordinate<P>>()) {
        return detail::dispatch_forms(test, convex_form(p), convex_form(q));
    } else {
        return test.nothing();
    }
}

// The rule that counts for shapes of these types.
template <class P, class Q>
HANTEI_DETAIL_INLINE Edges rule_for(Edges edges) {
    return edges == Edges::half_open && !(counts_as_box<P> && counts_as_box<Q>) ? Edges::closed : edges;
}

// What the tests of shapes that stand still have in common.
struct StaticTest {
    static constexpr bool is_symmetric = true;

    template <class S>
    HANTEI_DETAIL_INLINE static auto reach_of(const S& other, Role /*role*/) {
        return hantei::bounds(other);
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
