// Whether two grown hulls overlap, with no division and no root.
//
// The hulls themselves overlap if the origin is in their difference. That is so if it lies between the
// difference's two ends, and above the one side of the lower chain that passes it, and below that of the
// upper chain. The other sides are not asked: one that is in line with the origin could say either by
// rounding. Otherwise the grown hulls overlap if a corner or a side of the difference is within the radius of
// the origin.
//
// It is exact when N is. In doubles each sign comes from products of two or four differences, so it can be
// wrong only where moving a corner by a few parts in 1e16 of the pair's size would change the answer.
#pragma once

#include <cstdint>
#include <type_traits>

#include "convex.hpp"
#include "minkowski.hpp"

namespace hantei::detail {

// The side of the lower chain of P - Q that passes the origin, given that the chain has sides and spans it.
template <class N, class T>
HANTEI_DETAIL_RELEASE_INLINE Side<N> side_below_origin(const Hull<T>& p, const Hull<T>& q) {
    auto chain = ChainCursor<N, T>::lower(p, q);
    Side<N> side = chain.next();
    while (!chain.done() && chain.before_origin()) side = chain.next();
    return side;
}

template <class N, class T>
HANTEI_DETAIL_RELEASE_INLINE bool holds_origin(const Hull<T>& p, const Hull<T>& q) {
    if (!spans_origin(p, q)) return false;
    return p.sides + q.sides == 0 ||
           (!side_below_origin<N>(p, q).faces_origin() && !side_below_origin<N>(q, p).faces_origin());
}

// Whether it is inside, and not on the boundary.
template <class N, class T>
HANTEI_DETAIL_RELEASE_INLINE bool surrounds_origin(const Hull<T>& p, const Hull<T>& q) {
    const auto is_above = [](const Side<N>& side) { return turns_left(side.from, side.along); };
    const bool has_area = p.sides + q.sides > 2;
    return has_area && p.corners[0].x < q.corners[q.turn].x && q.corners[0].x < p.corners[p.turn].x &&
           is_above(side_below_origin<N>(p, q)) && is_above(side_below_origin<N>(q, p));
}

// Not inlined, so that a compiler that is free to round as it likes still gives every caller the same answer.
template <class N, class T>
HANTEI_DETAIL_NOINLINE bool hulls_overlap(const Hull<T>& p, const Hull<T>& q, const N& radius, bool is_open) {
    const N zero{};
    if (!(zero < radius)) return is_open ? surrounds_origin<N>(p, q) : holds_origin<N>(p, q);
    if (holds_origin<N>(p, q)) return true;

    const N reach = squared(radius);
    const auto is_in_reach = [&](const Vec2<N>& corner) {
        return is_open ? dot(corner, corner) < reach : dot(corner, corner) <= reach;
    };
    bool is_hit = is_in_reach(first_corner<N>(p, q));
    for_each_side<N>(p, q, [&](const Side<N>& side) {
        is_hit |= is_in_reach(side.to);
        if (!(dot(side.from, side.along) < zero && zero < dot(side.to, side.along))) return;
        const N height = cross(side.along, side.from), scale = dot(side.along, side.along);
        is_hit |= is_open ? !product_at_most(reach, scale, height, height)
                          : product_at_most(height, height, reach, scale);
    });
    return is_hit;
}

// Calls `use(N{})` with the cheapest type that is exact, or else precise, for two valid shapes within `span`.
template <class P, class Q, class T, class Use>
HANTEI_DETAIL_RELEASE_INLINE bool with_exact_type([[maybe_unused]] const P& p, [[maybe_unused]] const Q& q,
                                                  [[maybe_unused]] const Aabb<T>& span, Use use) {
    if constexpr (std::is_integral_v<T>) {
        // Bounds saturate, so they may be smaller than a radius.
        const bool fits = larger(size_of(span), joint_radius<double>(p, q)) < int64_span;
        return fits ? use(std::int64_t{}) : use(HugeInt{});
    } else {
        return use(Precise<T>{});
    }
}

// For any two convex forms. Asking the bounds first rejects invalid shapes, and lets no rounding disagree
// with them.
template <class P, class Q>
HANTEI_DETAIL_NOINLINE bool convex_forms_overlap(const P& p, const Q& q, Edges edges) {
    const auto p_box = form_bounds(p);
    const auto q_box = form_bounds(q);
    return bounds_overlap(p_box, q_box) && with_exact_type(p, q, box_around(p_box, q_box), [&](auto zero) {
               return hulls_overlap(hull_corners(p).view(), hull_corners(q).view(),
                                    joint_radius<decltype(zero)>(p, q), edges == Edges::open);
           });
}

}  // namespace hantei::detail
