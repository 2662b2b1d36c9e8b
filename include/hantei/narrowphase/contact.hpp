// How to part two shapes.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

#include "minkowski.hpp"
#include "overlaps.hpp"

namespace hantei {

/// Moving the second shape by `normal * depth` leaves the two just touching. The members are of type `T` if
/// that is a floating type, and otherwise `double`.
template <class T>
struct Contact {
    Vec2<detail::Real<T>> normal;  ///< A unit vector from the first shape toward the second.
    detail::Real<T> depth;         ///< 0 when they only touch. Never negative, and always finite.
};

namespace detail {

// The separation of any two convex forms, in the precision of the result. Its width is positive exactly if
// they do not overlap, and then means nothing.
template <class P, class Q, class T = ShapeCoordinate<P>>
HANTEI_DETAIL_NOINLINE Separation<Real<T>> penetration_of(const P& p, const Q& q, Edges edges) {
    constexpr Separation<Real<T>> apart{{1, 0}, 1};
    const Aabb<T> p_box = form_bounds(p), q_box = form_bounds(q);
    if (!bounds_overlap(p_box, q_box)) return apart;
    const auto [normal, width] = separation_of(p, q);
    const auto size = size_of(box_around(p_box, q_box)) + joint_radius<Precise<T>>(p, q);
    const bool is_certain = std::abs(width) > larger<Precise<T>>(size * general_error, least_general_size);
    if (is_certain ? width > 0 : !convex_forms_overlap(p, q, edges)) return apart;
    return {vec2_cast<Real<T>>(normal), -to_length<T>(-width)};
}

template <class T>
struct ContactQuestion : StaticTest {
    using Answer = std::optional<Contact<T>>;
    using F = Real<T>;

    Edges edges;

    HANTEI_DETAIL_INLINE static Answer nothing() { return std::nullopt; }
    HANTEI_DETAIL_RELEASE_INLINE static bool is_better(const Answer& found, const Answer& best) {
        return found && (!best || best->depth < found->depth);
    }
    HANTEI_DETAIL_INLINE static bool is_final(const Answer& /*found*/) { return false; }
    HANTEI_DETAIL_RELEASE_INLINE static Answer reversed(const Answer& found) {
        return found ? Answer(Contact<T>{-found->normal, found->depth}) : std::nullopt;
    }

    template <class P, class Q>
    static Answer answer_of(const P& /*p*/, const Q& /*q*/, const Contact<T>& contact) {
        return contact;
    }

    // The routines give a separation: joining two optionals would send the common one through memory too.
    template <class P, class Q>
    HANTEI_DETAIL_RELEASE_INLINE Answer operator()(const P& p, const Q& q) const {
        const Separation<F> separation = measure(p, q);
        if (separation.width > 0) return std::nullopt;
        return Contact<T>{separation.normal, std::abs(separation.width)};
    }

private:
    static constexpr Separation<F> apart{{1, 0}, 1};

    template <class P, class Q>
    HANTEI_DETAIL_RELEASE_INLINE Separation<F> measure(const P& p, const Q& q) const {
        if constexpr (are_boxlike<P, Q>) {
            if (!boxlikes_overlap(p, q, edges)) return apart;
            const auto [normal, width] = axis_separation(finite_box(p), finite_box(q));
            return {vec2_cast<F>(normal), -to_length<T>(-width)};
        } else if constexpr (is_disc<Q> && (is_disc<P> || is_box<P>)) {
            const DiscGap<F> gap = estimate(p, q);
            if (HANTEI_DETAIL_LIKELY(gap.is_certain()) && !gap.is_overlap()) return apart;
            if (HANTEI_DETAIL_LIKELY(gap.is_certain() && gap.square > F{smallest_quick_size})) {
                const F length = std::sqrt(gap.square);
                return {gap.offset / length, length - gap.radius};
            }
        } else if constexpr (has_estimate<P, Q>) {
            const Estimate<F> guess = estimate(p, q);
            if (HANTEI_DETAIL_LIKELY(guess.is_certain())) return guess.separation;
        }
        return penetration_of(Spilled<P>(p), Spilled<Q>(q), edges);
    }
};

template <class P, class Q, class T = ShapeCoordinate<P>>
HANTEI_DETAIL_INLINE std::optional<Contact<T>> shape_contact(const P& p, const Q& q, Edges edges) {
    return detail::dispatch(ContactQuestion<T>{{}, edges}, p, q);
}

}  // namespace detail

/// A `std::optional<Contact<T>>` that has a value exactly when `overlaps(p, q, edges)`. For convex shapes it
/// is the least push that parts them. A shape of several parts is one solid, and gives no normal from a
/// buried face. In a nook the deepest wall gives the push, so another may still overlap after it.
template <class P, class Q>
[[nodiscard]] HANTEI_DETAIL_INLINE auto contact(const P& p, const Q& q,
                                                [[maybe_unused]] Edges edges = Edges::closed) {
    if constexpr (detail::require_shape_arguments<P, Q>())
        return detail::shape_contact(detail::as_shape(p), detail::as_shape(q), edges);
}

/// Which part of a compound `shape` has hit: the index of the one that gives `contact(compound, shape,
/// edges)`, or none. A compound is also a set, so `query` lists all the parts that a shape overlaps, and
/// `raycast` finds the first that a moving one meets.
template <class Part, std::size_t N, class S>
[[nodiscard]] std::optional<std::size_t> deepest_part(const Compound<Part, N>& compound, const S& shape,
                                                      Edges edges = Edges::closed) {
    std::optional<std::size_t> index;
    if constexpr (detail::require_shape_arguments<Part, S>()) {
        using Question = detail::ContactQuestion<detail::CoordinateIn<S>>;
        const Question question{{}, edges};
        const auto& other = detail::as_shape(shape);
        typename Question::Answer deepest;
        for (std::size_t k = 0, size = hantei::is_valid(compound) ? compound.size() : 0; k < size; ++k) {
            const auto found = detail::dispatch_parts(question, compound[k], other, compound, other);
            if (!question.is_better(found, deepest)) continue;
            deepest = found;
            index = k;
        }
    }
    return index;
}

}  // namespace hantei
