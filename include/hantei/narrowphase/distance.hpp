// How far apart two shapes are.
#pragma once

#include <cmath>

#include "overlaps.hpp"
#include "separation.hpp"

namespace hantei {
namespace detail {

template <class T, class F = Precise<T>>
HANTEI_DETAIL_INLINE F box_distance(const Aabb<T>& p, const Aabb<T>& q) {
    const Vec2<F> apart{positive_part(larger(difference<F>(q.x1, p.x2), difference<F>(p.x1, q.x2))),
                        positive_part(larger(difference<F>(q.y1, p.y2), difference<F>(p.y1, q.y2)))};
    return std::sqrt(dot(apart, apart));
}

template <class P, class Q, class T = ShapeCoordinate<P>>
Real<T> shape_distance(const P& p, const Q& q) {
    Real<T> least = highest<Real<T>>;
    if constexpr (!is_convex_shape<P>) {
        detail::for_each_part(p, everywhere<T>(), [&](const auto& part) {
            least = smaller(least, detail::shape_distance(part, q));
        });
    } else if constexpr (!is_convex_shape<Q>) {
        detail::for_each_part(q, everywhere<T>(), [&](const auto& part) {
            least = smaller(least, detail::shape_distance(p, part));
        });
    } else if (is_valid_convex(p) && is_valid_convex(q)) {
        if constexpr (is_boxlike<P> && is_boxlike<Q>) {
            least = to_length<T>(box_distance(finite_box(p), finite_box(q)));
        } else {
            least = shapes_overlap(p, q) ? 0 : to_length<T>(separation_between(p, q).width);
        }
    }
    return least;
}

}  // namespace detail

/// The least distance between two shapes: 0 when they overlap, and the largest finite value if either is
/// invalid. Its type is `T` if that is a floating type, and otherwise `double`.
template <class P, class Q>
[[nodiscard]] HANTEI_DETAIL_INLINE auto distance(const P& p, const Q& q) {
    if constexpr (detail::require_shapes<P, Q>()) return detail::shape_distance(p, q);
}

}  // namespace hantei
