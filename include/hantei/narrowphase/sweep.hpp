// When a moving shape first touches another.
#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <type_traits>

#include "../core/edges.hpp"
#include "entry.hpp"
#include "overlaps.hpp"
#include "separation.hpp"

namespace hantei {

/// A first touch. The members are of type `T` if that is a floating type, and otherwise `double`.
template <class T>
struct Impact {
    detail::Real<T> time;          ///< The fraction of the motion made by then, in [0, 1].
    Vec2<detail::Real<T>> normal;  ///< A unit vector from the first shape toward the second.
};

namespace detail {

// `swept_bounds` of a valid box and a motion that is in range.
template <class T>
HANTEI_DETAIL_INLINE Aabb<T> swept_box(const Aabb<T>& box, const Vec2<Real<T>>& motion) {
    using F = Real<T>;
    constexpr F error = 8 * std::numeric_limits<F>::epsilon();
#ifdef HANTEI_DETAIL_X86
    if constexpr (std::is_same_v<T, float>) {  // As below, on all four bounds at once.
        const __m128 outward = _mm_setr_ps(-1, -1, 1, 1), zero = _mm_setzero_ps();
        const __m128 bounds = _mm_setr_ps(box.x1, box.y1, box.x2, box.y2);
        const __m128 step = _mm_mul_ps(_mm_setr_ps(motion.x, motion.y, motion.x, motion.y), outward);
        const __m128 size =
            _mm_min_ps(_mm_max_ps(bounds, _mm_sub_ps(zero, bounds)), _mm_set1_ps(highest<float>));
        const __m128 push = _mm_add_ps(_mm_mul_ps(_mm_max_ps(step, zero), _mm_set1_ps(1 + error)),
                                       _mm_mul_ps(size, _mm_set1_ps(error)));
        return bit_cast<Aabb<float>>(
            _mm_add_ps(bounds, _mm_mul_ps(_mm_min_ps(push, _mm_set1_ps(highest<float>)), outward)));
    }
#endif
    const auto pushed = [&](T bound, F step, F outward) {
        const F travel = larger(step * outward, F{0}) * (1 + error);
        if constexpr (std::is_integral_v<T>) {
            return stepped(bound, outward * std::ceil(travel));
        } else {
            return in_range(bound) ? bound + outward * (travel + std::abs(bound) * error) : bound;
        }
    };
    return {pushed(box.x1, motion.x, -1), pushed(box.y1, motion.y, -1),  //
            pushed(box.x2, motion.x, 1), pushed(box.y2, motion.y, 1)};
}

// Encloses a shape over the whole motion, with room for the rounding in a sweep. Integers saturate. Invalid
// if the shape is, or if the motion is out of range.
template <class S, class T = ShapeCoordinate<S>>
HANTEI_DETAIL_INLINE Aabb<T> swept_bounds(const S& shape, const Vec2<Real<T>>& motion) {
    const Aabb<T> box = hantei::bounds(shape);
    if (HANTEI_DETAIL_LIKELY(is_valid_box(box) && in_range(motion))) return swept_box(box, motion);
    return invalid_box<T>();
}

template <class T, class F>
HANTEI_DETAIL_INLINE Impact<T> make_impact(F time, const Vec2<F>& normal) {
    return {static_cast<Real<T>>(time), vec2_cast<Real<T>>(normal)};
}

template <class T, class F>
HANTEI_DETAIL_INLINE std::optional<Impact<T>> sweep_boxes(const Aabb<T>& p, const Vec2<F>& motion,
                                                          const Aabb<T>& q, Edges edges) {
    const auto has_area = [](const Aabb<T>& box) { return box.x1 < box.x2 && box.y1 < box.y2; };
    if (edges == Edges::half_open && !(has_area(p) && has_area(q))) return std::nullopt;
    const Entry<F> entry = box_enters_box(p, motion, q, edges);
    if (!entry.found()) return std::nullopt;
    if (entry.time < 0) return make_impact<T>(F{0}, axis_separation(p, q).normal);
    return make_impact<T>(std::abs(entry.time), entry.normal);
}

template <class P, class Q, class F, class T = ShapeCoordinate<P>>
std::optional<Impact<T>> sweep_convex(const P& p, const Vec2<F>& motion, const Q& q) {
    if (!is_valid_convex(p) || !is_valid_convex(q)) return std::nullopt;
    if (shapes_overlap(p, q)) return make_impact<T>(F{0}, separation_between(p, q).normal);
    if (dot(motion, motion) < (std::numeric_limits<F>::min)()) return std::nullopt;

    // Asking the bounds lets no rounding disagree with them.
    const auto on_path = [&] {
        const Aabb<T> path = swept_box(hantei::bounds(p), vec2_cast<Real<T>>(motion));
        const Aabb<T> box = hantei::bounds(q);
        return path.x1 <= box.x2 && box.x1 <= path.x2 && path.y1 <= box.y2 && box.y1 <= path.y2;
    };
    Entry<F> entry;
    if constexpr (is_disc<P> && is_disc<Q>) {
        const F radius = static_cast<F>(radius_of(p)) + static_cast<F>(radius_of(q));
        entry = line_enters_disc(motion, difference<F>(as_circle(q).center, as_circle(p).center), radius);
        if (entry.time > 1 || !on_path()) return std::nullopt;
    } else {
        if (!on_path()) return std::nullopt;
        entry = line_enters_hulls(HullOf{p}.get(), motion, HullOf{q}.get());
        if (entry.time > 1) return std::nullopt;
    }
    if (entry.time > 0) return make_impact<T>(entry.time, entry.normal);

    // Either Q is behind P, or they are a rounding error apart and closing, which must not tunnel.
    const Vec2<F> normal = separation_between(p, q).normal;
    if (dot(normal, motion) <= 0) return std::nullopt;
    return make_impact<T>(F{0}, normal);
}

// `sweep`, with a motion that can be negative and fractional whatever the coordinate type.
template <class P, class Q, class T = ShapeCoordinate<P>>
std::optional<Impact<T>> sweep_shapes(const P& p, const Vec2<Real<Exactly<T>>>& motion, const Q& q,
                                      [[maybe_unused]] Edges edges = Edges::closed) {
    if (!in_range(motion)) return std::nullopt;
    if constexpr (!is_convex_shape<P> || !is_convex_shape<Q>) {
        std::optional<Impact<T>> first;
        const auto keep = [&](const std::optional<Impact<T>>& found) {
            if (found && (!first || found->time < first->time)) first = found;
        };
        if constexpr (!is_convex_shape<P>) {
            detail::for_each_part(p, detail::swept_bounds(q, -motion),
                                  [&](const auto& part) { keep(detail::sweep_shapes(part, motion, q)); });
        } else {
            detail::for_each_part(q, detail::swept_bounds(p, motion),
                                  [&](const auto& part) { keep(detail::sweep_shapes(p, motion, part)); });
        }
        return first;
    } else if constexpr (is_boxlike<P> && is_boxlike<Q>) {
        if (!is_valid_convex(p) || !is_valid_convex(q)) return std::nullopt;
        return sweep_boxes(finite_box(p), vec2_cast<Precise<T>>(motion), finite_box(q),
                           is_box<P> && is_box<Q> ? edges : Edges::closed);
    } else {
        return sweep_convex(p, vec2_cast<Precise<T>>(motion), q);
    }
}

// What a motion in braces holds. The stand-in for a type that is no shape lets `require_shapes` speak.
template <class S, class = void>
struct DefaultMotion {
    using Type = double;
};
template <class S>
struct DefaultMotion<S, std::enable_if_t<is_shape<S>>> {
    using Type = ShapeCoordinate<S>;
};

}  // namespace detail

/// A `std::optional<Impact<T>>`: the first touch as `p` moves by `motion` and `q` stands still. A ray is a
/// moving `Vec2`. The motion may be of another type than the shapes, so that unsigned ones can move any way.
/// Shapes that overlap at the start give time 0 and a normal along which they part, also with no motion. An
/// invalid shape, or a motion that is NaN, infinite or beyond 1e60, gives none.
///
/// `edges` counts only when both shapes are of type `Aabb`. With `Edges::half_open` they must come to share
/// an area, so a box that slides along a face, leaves it, or just reaches it at time 1 does not hit.
template <class P, class Q, class M = typename detail::DefaultMotion<P>::Type>
[[nodiscard]] HANTEI_DETAIL_INLINE auto sweep(const P& p, const Vec2<M>& motion, const Q& q,
                                              Edges edges = Edges::closed) {
    if constexpr (detail::require_shapes<P, Q>()) {
        using F = detail::Real<detail::ShapeCoordinate<P>>;
        return detail::sweep_shapes(p, detail::vec2_cast<F>(motion), q, edges);
    }
}

}  // namespace hantei
