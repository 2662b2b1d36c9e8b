// How far apart two shapes are, how to part them, and where they touch or come nearest.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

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

/// What `closest_points` finds. Coordinates are of type `T` if that is a floating type, and otherwise
/// `double`.
template <class T>
struct ClosestPoints {
    Vec2<detail::Real<T>> first;   ///< On the first shape.
    Vec2<detail::Real<T>> second;  ///< On the second.
};

/// A place where two shapes touch.
template <class T>
struct ContactPoint {
    Vec2<detail::Real<T>> point;  ///< Halfway between the two surfaces.
    detail::Real<T> depth;        ///< How far apart those are there, along the contact's normal.
};

namespace detail {
template <class T>
struct PointedContact;
}

/// What `contact_points` finds: a range of up to two, the deepest first.
template <class T>
class ContactPoints {
public:
    const ContactPoint<T>* begin() const { return points_.data(); }
    const ContactPoint<T>* end() const { return begin() + size_; }
    const ContactPoint<T>& operator[](std::size_t index) const { return points_[index]; }
    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }

private:
    friend struct detail::PointedContact<T>;

    std::array<ContactPoint<T>, 2> points_{};
    std::size_t size_ = 0;
};

namespace detail {

// Given the normal between two convex shapes, each has one face that turns most squarely to the other: a
// side, or just a corner. Both are clipped to the stretch that they share across the normal (as Sutherland
// and Hodgman clip polygons, and as Box2D makes its manifolds). The faces are straight, so the ends of that
// stretch are where the shapes are deepest and least deep in each other, or nearest and farthest.
//
// Places are measured across the normal and along it, from a point near both. Points are as accurate as the
// normal, and are then rounded to the type of the result. The forms have coordinates of type C, and the
// game's are of type T.
template <class T, class C = T>
class FacingFaces {
public:
    using F = Precise<T>;

    // The two surfaces at one end of the shared stretch.
    struct End {
        F across, on_p, on_q;

        F depth() const { return on_p - on_q; }
    } deep, shallow;

    template <class P, class Q>
    FacingFaces(const P& p, const Q& q, const Vec2<F>& normal)
        : normal_(normal), origin_(near_both(form_bounds(p), form_bounds(q))) {
        const Face of_p = leading_face(hull_corners(p).view(), 1),
                   of_q = leading_face(hull_corners(q).view(), -1);
        // Rounding can leave a gap between two corners that meet.
        const F low = larger(of_p.low, of_q.low), high = smaller(of_p.high, of_q.high);
        const auto end_at = [&](F across) {
            return End{across, of_p.height_at(across) + static_cast<F>(radius_of(p)),
                       of_q.height_at(across) - static_cast<F>(radius_of(q))};
        };
        deep = end_at(low);
        shallow = end_at(larger(low, high));
        if (deep.depth() < shallow.depth()) std::swap(deep, shallow);
    }

    // How far rounding to T may have moved the shapes' nearby corners.
    F rounding() const {
        const F extent = std::abs(deep.across - shallow.across) + std::abs(deep.depth());
        const F place = std::is_floating_point_v<T> ? taxicab_length(vec2_cast<F>(origin_)) : 0;
        return (smaller<F>(extent, coordinate_limit<float>) + place) *
               (coordinate_roundings * epsilon<Real<T>>);
    }

    Vec2<Real<T>> point(F across, F height) const {
        const Vec2<F> at = vec2_cast<F>(origin_) + (turned_left(normal_) * across + normal_ * height);
        const auto finite = [](F value) {
            return converted<Real<T>>(larger<F>(lowest<Real<T>>, smaller<F>(value, highest<Real<T>>)));
        };
        return {finite(at.x), finite(at.y)};
    }

private:
    // A side that is steeper than this could only give the same point twice, and counts as its corner.
    static constexpr F steepest_slope = 4096;

    struct Face {
        F low, high;              // Across the normal.
        F across, height, slope;  // Of the end that is nearer to the origin, which is the more accurate.

        F height_at(F place) const {
            return height + times(slope, larger(low, smaller(place, high)) - across);
        }
    };

    static Vec2<C> near_both(const Aabb<C>& p, const Aabb<C>& q) {
        const Aabb<C> lesser = finite_box(size_of(p) < size_of(q) ? p : q),
                      greater = size_of(p) < size_of(q) ? q : p;
        return nearest_in_box(lesser, nearest_in_box(greater, nearest_in_box(lesser, Vec2<C>{})));
    }

    // The face at the corner that lies farthest along `sign` times the normal.
    Face leading_face(const Hull<C>& hull, F sign) const {
        const auto local = [&](const Vec2<F>& v) { return Vec2<F>{cross(normal_, v), dot(normal_, v)}; };
        const auto corner = [&](std::size_t k) { return local(difference<F>(hull.corners[k], origin_)); };
        std::size_t lead = 0;
        for (std::size_t k = 1; k < hull.sides; ++k) {
            if (sign * corner(k).y > sign * corner(lead).y) lead = k;
        }
        const Vec2<F> tip = corner(lead);
        Face face{tip.x, tip.x, tip.x, tip.y, 0};
        if (hull.sides == 0) return face;
        F least_slope = steepest_slope;
        for (const std::size_t other : {lead + 1, (lead + hull.sides - 1) % hull.sides}) {
            const Vec2<F> along = local(difference<F>(hull.corners[other], hull.corners[lead])),
                          end = corner(other);
            if (!(std::abs(along.y) < std::abs(along.x) * least_slope)) continue;
            const Vec2<F> anchor = std::abs(end.x) < std::abs(tip.x) ? end : tip;
            face = {smaller(tip.x, end.x), larger(tip.x, end.x), anchor.x, anchor.y, along.y / along.x};
            least_slope = std::abs(face.slope);
        }
        return face;
    }

    Vec2<F> normal_;
    Vec2<C> origin_;
};

// How far apart two shapes are and, if it is `Pointed`, where they come nearest.
template <class T, bool Pointed = false>
struct DistanceQuestion {
    using F = Precise<T>;
    static constexpr bool is_symmetric = true;

    struct Answer {
        F distance = highest<F>;  // With points it is 0 only for an overlap, which has none.
        std::conditional_t<Pointed, ClosestPoints<T>, Absent> points{};

        HANTEI_DETAIL_INLINE Real<T> rounded() const {
            return converted<Real<T>>(smaller<F>(distance, highest<Real<T>>));
        }
    };

    HANTEI_DETAIL_INLINE static bool is_better(const Answer& found, const Answer& best) {
        return found.distance < best.distance;
    }
    HANTEI_DETAIL_INLINE static bool is_final(const Answer& found) { return found.distance == 0; }
    HANTEI_DETAIL_INLINE static Answer reversed(Answer found) {
        if constexpr (Pointed) std::swap(found.points.first, found.points.second);
        return found;
    }
    static F limit(const Answer& best) { return smaller(best.distance, no_limit<F>); }

    static Aabb<Raw<T>> region_of(const Aabb<Raw<T>>& /*other*/, Role /*role*/) {
        return everywhere<Raw<T>>();
    }

    // The bounds of a round shape are rounded, and so is a distance.
    HANTEI_DETAIL_RELEASE_INLINE static F lower_bound(const Aabb<F>& p, const Aabb<F>& q) {
        const Vec2<F> way = way_between(p, q);
        const F length = std::sqrt(dot(way, way)), place = smaller(furthest_in(p), furthest_in(q));
        return length - times<F>(length + place, bounds_margin<T>);
    }

    template <class P, class Q>
    HANTEI_DETAIL_RELEASE_INLINE Answer operator()(const P& p, const Q& q) const {
        if (!is_valid_convex(p) || !is_valid_convex(q)) return {};
        if constexpr (are_boxlike<P, Q> && !Pointed) {
            const Vec2<F> way = way_between(finite_box(p), finite_box(q));
            return {std::sqrt(dot(way, way))};
        } else if (OverlapQuestion{{}, Edges::closed}(p, q)) {
            return {0};
        } else if constexpr (Pointed) {
            const auto [normal, width] = separation_of(p, q);
            const FacingFaces<Raw<T>> faces(p, q, normal);
            const auto& end = faces.deep;
            return {larger(width, least_normal<F>),
                    {faces.point(end.across, end.on_p), faces.point(end.across, end.on_q)}};
        } else {
            return {positive_part(separation_of(p, q).width)};
        }
    }
};

// The contact of two convex forms, with its points.
template <class T>
struct PointedContact : Contact<T> {
    ContactPoints<T> points;

    template <class P, class Q>
    PointedContact(const P& p, const Q& q, const Contact<T>& contact) : Contact<T>(contact) {
        using F = Precise<T>;
        const FacingFaces<Raw<T>, ShapeCoordinate<P>> faces(p, q,
                                                            to_polar(vec2_cast<F>(contact.normal)).direction);
        const auto add = [&](const auto& end, Real<T> deep) {
            points.points_[points.size_++] = {faces.point(end.across, times<F>(end.on_p + end.on_q, 0.5)),
                                              deep};
        };
        add(faces.deep, contact.depth);
        const F tolerance = faces.rounding();
        if (std::abs(faces.shallow.across - faces.deep.across) > tolerance &&
            faces.shallow.depth() >= -tolerance)
            add(faces.shallow, smaller(to_length<T>(faces.shallow.depth()), contact.depth));
    }
};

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

template <class T, bool Pointed = false>
struct ContactQuestion : StaticTest {
    using Found = std::conditional_t<Pointed, PointedContact<T>, Contact<T>>;
    using Answer = std::optional<Found>;
    using F = Real<T>;

    Edges edges;

    HANTEI_DETAIL_RELEASE_INLINE static bool is_better(const Answer& found, const Answer& best) {
        return found && (!best || best->depth < found->depth);
    }
    HANTEI_DETAIL_INLINE static bool is_final(const Answer& /*found*/) { return false; }
    HANTEI_DETAIL_RELEASE_INLINE static Answer reversed(const Answer& found) {
        if (!found) return std::nullopt;
        Found turned = *found;
        turned.normal = -turned.normal;
        return turned;
    }

    // It is no optional, since GCC would copy that through memory, which doubles the time of a shortcut.
    template <class P, class Q>
    HANTEI_DETAIL_INLINE static Found answer_of([[maybe_unused]] const P& p, [[maybe_unused]] const Q& q,
                                                const Contact<T>& contact) {
        if constexpr (Pointed) {
            return PointedContact<T>(p, q, contact);
        } else {
            return contact;
        }
    }

    // The routines give a separation: joining two optionals would send the common one through memory too.
    template <class P, class Q>
    HANTEI_DETAIL_RELEASE_INLINE Answer operator()(const P& p, const Q& q) const {
        const Separation<F> separation = measure(p, q);
        if (separation.width > 0) return std::nullopt;
        return answer_of(p, q, {separation.normal, std::abs(separation.width)});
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

}  // namespace detail

/// The least distance between two shapes: 0 when they overlap, and the largest finite value if either is
/// invalid. Its type is `T` if that is a floating type, and otherwise `double`.
template <class P, class Q>
[[nodiscard]] HANTEI_DETAIL_INLINE auto distance(const P& p, const Q& q) {
    if constexpr (detail::require_shape_arguments<P, Q>()) {
        using Question = detail::DistanceQuestion<detail::CoordinateIn<P>>;
        return detail::dispatch(Question{}, detail::as_shape(p), detail::as_shape(q)).rounded();
    }
}

/// A `std::optional<Contact<T>>` that has a value exactly when `overlaps(p, q, edges)`. For convex shapes it
/// is the least push that parts them. A shape of several parts is one solid, and gives no normal from a
/// buried face. In a nook the deepest wall gives the push, so another may still overlap after it.
template <class P, class Q>
[[nodiscard]] HANTEI_DETAIL_INLINE auto contact(const P& p, const Q& q,
                                                [[maybe_unused]] Edges edges = Edges::closed) {
    if constexpr (detail::require_shape_arguments<P, Q>()) {
        using Question = detail::ContactQuestion<detail::CoordinateIn<P>>;
        return detail::dispatch(Question{{}, edges}, detail::as_shape(p), detail::as_shape(q));
    }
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

/// A `std::optional<ClosestPoints<T>>`: a point of each shape, `distance(p, q)` apart. It is empty if they
/// overlap or either is invalid. Where several pairs of points are equally near, you get one of them.
template <class P, class Q>
[[nodiscard]] auto closest_points(const P& p, const Q& q) {
    if constexpr (detail::require_shape_arguments<P, Q>()) {
        using T = detail::CoordinateIn<P>;
        const auto [apart, points] =
            detail::dispatch(detail::DistanceQuestion<T, true>{}, detail::as_shape(p), detail::as_shape(q));
        return apart > 0 && apart < detail::highest<detail::Precise<T>> ? std::optional(points)
                                                                        : std::nullopt;
    }
}

/// The `ContactPoints<T>` of `contact(p, q, edges)`, and none where that is empty. The first has its depth.
/// There is a second where two faces touch or overlap along a stretch, at the other end of that. For shapes
/// of several parts they are those of the deepest two parts.
template <class P, class Q>
[[nodiscard]] auto contact_points(const P& p, const Q& q, [[maybe_unused]] Edges edges = Edges::closed) {
    if constexpr (detail::require_shape_arguments<P, Q>()) {
        using T = detail::CoordinateIn<P>;
        const auto found = detail::dispatch(detail::ContactQuestion<T, true>{{}, edges}, detail::as_shape(p),
                                            detail::as_shape(q));
        return found ? found->points : ContactPoints<T>{};
    }
}

}  // namespace hantei
