// The forms in which the tests see a shape, in raw coordinates: trees of edges, and convex forms, each of
// which is a hull grown by a radius. Any other shape is taken apart into those.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <variant>

#include "../core/config.hpp"
#include "../core/hitbox.hpp"
#include "../shapes/edge_tree.hpp"
#include "../shapes/polygon.hpp"
#include "../shapes/shape_traits.hpp"

namespace hantei::detail {

// A point is both a box and a disc.
template <class S>
inline constexpr bool is_boxlike = is_one_of<S, Aabb, Vec2>;
template <class S>
inline constexpr bool is_disc = is_one_of<S, Circle, Vec2>;
template <class S>
inline constexpr bool is_segment_like = is_one_of<S, Segment, Capsule>;
template <class S>
inline constexpr bool is_round = is_one_of<S, Circle, Capsule>;

template <class S>
inline constexpr bool is_polygon = false;
template <class T, std::size_t N>
inline constexpr bool is_polygon<Polygon<T, N>> = true;

template <class P, class Q>
inline constexpr bool are_boxlike = is_boxlike<P>&& is_boxlike<Q>;
template <class S>
inline constexpr bool is_convex_shape = is_boxlike<S> || is_plain_shape<S> || is_polygon<S>;

// Any valid convex shape, without its type: all that is within a radius of a hull. It refers to the corners.
template <class T>
struct ConvexShape {  // X11 defines the shorter name as a macro.
    using F = Precise<T>;
    using HanteiShape = void;

    Hull<T> hull;
    T radius;
    Aabb<T> box;

    HANTEI_DETAIL_INLINE const Aabb<T>& bounds() const { return box; }
    std::size_t corner_count() const { return larger<std::size_t>(hull.sides, 1); }
    Vec2<F> corner(std::size_t k) const { return vec2_cast<F>(hull.corners[k]); }

    // Whether it is a point or a segment.
    bool is_flat() const { return radius == 0 && hull.sides < 3; }

    // A point that is inside of it, if it has an inside.
    Vec2<F> middle() const {
        Vec2<F> sum{};
        for (std::size_t k = 0; k < corner_count(); ++k)
            sum += difference<F>(hull.corners[k], hull.corners[0]);
        return corner(0) + sum / static_cast<F>(corner_count());
    }

    // The corner of the hull that lies farthest along a direction.
    Vec2<F> support(const Vec2<F>& direction) const {
        std::size_t best = 0;
        for (std::size_t k = 1; k < hull.sides; ++k) {
            if (dot(direction, difference<F>(hull.corners[k], hull.corners[best])) > 0) best = k;
        }
        return corner(best);
    }
};

// Where a copy of a hull must fit on the stack, larger polygons are cut into parts of this many corners.
inline constexpr std::size_t most_part_corners = 8;

// Calls `visit(part)` for a convex shape or, if it has too many corners, for a fan of smaller ones.
template <class T, class Visit>
void for_each_small_part(const ConvexShape<T>& whole, Visit visit) {
    if (whole.hull.sides <= most_part_corners) return visit(whole);
    HANTEI_DETAIL_ASSERT(whole.radius == 0);
    for (std::size_t first = 1; first + 1 < whole.hull.sides; first += most_part_corners - 2) {
        std::array<Vec2<T>, most_part_corners> points{whole.hull.corners[0]};
        const std::size_t count = smaller(most_part_corners, whole.hull.sides - first + 1);
        for (std::size_t k = 1; k < count; ++k) points[k] = whole.hull.corners[first + k - 1];
        visit(ConvexShape<T>{convex_hull(points, count).view(), 0, box_around(points, count)});
    }
}

// What the tests are given in place of a convex shape. All the functions below take these forms.
template <class S>
HANTEI_DETAIL_RELEASE_INLINE decltype(auto) convex_form(const S& shape) {
    if constexpr (is_one_of<S, RotatedBox>) {
        return OrientedBox<Raw<ShapeCoordinate<S>>>::of(raw_value(shape));
    } else if constexpr (is_polygon<S> || is_solid_shape<S>) {
        return Stored::form(shape);
    } else if constexpr (is_fixed<ShapeCoordinate<S>>) {
        return raw_value(shape);
    } else {
        return shape;
    }
}

template <class T>
HANTEI_DETAIL_INLINE Circle<T> as_circle(const Vec2<T>& point) {
    return {point, T{}};
}
template <class T>
HANTEI_DETAIL_INLINE const Circle<T>& as_circle(const Circle<T>& circle) {
    return circle;
}

// `is_valid`, without making the bounds of a disc.
template <class S>
HANTEI_DETAIL_RELEASE_INLINE bool is_valid_convex(const S& shape) {
    if constexpr (is_disc<S>) {
        return in_range(as_circle(shape).center) && is_length(as_circle(shape).radius);
    } else {
        return hantei::is_valid(shape);
    }
}

// `bounds`, of which a debug build has one copy for each form, not one for each pair.
template <class S>
HANTEI_DETAIL_RELEASE_INLINE Aabb<ShapeCoordinate<S>> form_bounds(const S& form) {
    return hantei::bounds(form);
}

template <class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE bool bounds_overlap(const P& p, const Q& q, Edges edges = Edges::closed) {
    return boxes_overlap(form_bounds(p), form_bounds(q), edges);
}

// A valid box or point as a box that is safe to compute with.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Aabb<T> finite_box(const Vec2<T>& point) {
    return point_box(point);
}
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Aabb<T> finite_box(const Aabb<T>& box) {
    return {limited(box.x1), limited(box.y1), limited(box.x2), limited(box.y2)};
}

// Whether a box is valid and in range.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE bool is_finite_box(const Aabb<T>& box) {
    return is_valid_box(box) && in_range(box);
}

// The hull of each valid shape, without its radius.
template <class S, Require<is_disc<S>> = 0>
HANTEI_DETAIL_RELEASE_INLINE HullCorners<ShapeCoordinate<S>, 1> hull_corners(const S& disc) {
    return {{as_circle(disc).center, as_circle(disc).center}, 0, 0};
}
template <std::size_t N = 2, class S, Require<is_segment_like<S>> = 0, class T = ShapeCoordinate<S>>
HullCorners<T, N> hull_corners(const S& line) {
    const Vec2<T> a = line.a, b = line.b;
    if (a == b) return {{a}, 0, 0};
    return comes_before(a, b) ? HullCorners<T, N>{{a, b, a}, 1, 2} : HullCorners<T, N>{{b, a, b}, 1, 2};
}
template <class T>
HullCorners<T, 4> hull_corners(const Aabb<T>& box) {
    const auto [x1, y1, x2, y2] = finite_box(box);
    if (x1 == x2 || y1 == y2) return hull_corners<4>(Segment<T>{{x1, y1}, {x2, y2}});
    return {{{{x1, y1}, {x2, y1}, {x2, y2}, {x1, y2}, {x1, y1}}}, 2, 4};
}
template <class T>
HullCorners<T, 3> hull_corners(const Triangle<T>& triangle) {
    auto [first, middle, last] = triangle;
    if (comes_before(middle, first)) std::swap(first, middle);
    if (comes_before(last, middle)) std::swap(middle, last);
    if (comes_before(middle, first)) std::swap(first, middle);
    const int side = orientation(first, last, middle);
    if (side == 0) return hull_corners<3>(Segment<T>{first, last});
    return side < 0 ? HullCorners<T, 3>{{first, middle, last, first}, 2, 3}
                    : HullCorners<T, 3>{{first, last, middle, first}, 1, 3};
}
template <class T>
HullCorners<T, 4> hull_corners(const OrientedBox<T>& box) {
    return convex_hull(box.corners());
}
template <class T, std::size_t N>
HANTEI_DETAIL_RELEASE_INLINE const HullCorners<T, N>& hull_corners(const PolygonData<T, N>& polygon) {
    return polygon.hull;
}
template <class T>
HANTEI_DETAIL_INLINE const Hull<T>& hull_corners(const ConvexShape<T>& convex) {
    return convex.hull;
}

// Finite, if the shape is valid.
template <class S>
HANTEI_DETAIL_RELEASE_INLINE ShapeCoordinate<S> radius_of([[maybe_unused]] const S& shape) {
    if constexpr (is_round<S> || is_one_of<S, ConvexShape>) {
        return limited(shape.radius);
    } else {
        return {};
    }
}

// Both radii together, as an N.
template <class N, class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE N joint_radius(const P& p, const Q& q) {
    return static_cast<N>(radius_of(p)) + static_cast<N>(radius_of(q));
}

// Calls `use(convex)` with a valid convex form.
template <class S, class Use>
HANTEI_DETAIL_RELEASE_INLINE auto with_convex(const S& form, Use use) {
    HANTEI_DETAIL_ASSERT(hantei::is_valid(form));
    const auto& corners = hull_corners(form);
    return use(ConvexShape<ShapeCoordinate<S>>{corners.view(), radius_of(form), form_bounds(form)});
}

template <class S>
inline constexpr bool is_solid_form = std::is_base_of_v<EdgeTree<Raw<ShapeCoordinate<S>>>, S>;

// Whether a shape is one form.
template <class S>
inline constexpr bool has_form = is_convex_shape<S> || is_solid_shape<S>;

// Specialised where tile maps are defined. A tile has a member `for_each_form(visit, place)`.
template <class S>
inline constexpr bool is_tile = false;

template <class S>
inline constexpr bool is_variant = false;
template <class... Shapes>
inline constexpr bool is_variant<std::variant<Shapes...>> = true;

// Whether a shape's forms may have neighbours, with which they make one solid.
template <class S>
inline constexpr bool is_union = !has_form<S>;
template <class... Shapes>
inline constexpr bool is_union<std::variant<Shapes...>> = (is_union<Shapes> || ...);

// Whether a shape is always a box.
template <class S>
inline constexpr bool counts_as_box = is_box<S>;

template <class T>
Aabb<T> everywhere() {
    using R = Raw<T>;
    return from_raw<T>(Aabb<R>{lowest<R>, lowest<R>, highest<R>, highest<R>});
}

// What `ShapeTraits::parts` is given. It returns nothing, since a `parts` may end with `return visit(part)`.
template <class Visit>
struct PartVisitor {
    const Visit* visit;
    bool* has_ended;

    template <class Part>
    HANTEI_DETAIL_INLINE void operator()(const Part& part) const {
        if (!*has_ended) *has_ended = !(*visit)(part);
    }

    bool is_done() const { return *has_ended; }
};

// Where a shape is, when nothing moves it.
struct InPlace {
    template <class S>
    HANTEI_DETAIL_INLINE const S& operator()(const S& shape) const {
        return shape;
    }
};

// This and the visitor are each compiled once, and not for each case of a variant.
template <class S, class T>
HANTEI_DETAIL_NOINLINE bool visit_if_valid(const S& shape, FunctionRef<bool(const ConvexShape<T>&)> visit) {
    const auto& form = convex_form(shape);
    return !hantei::is_valid(form) || with_convex(form, visit);
}

// Calls `visit(form)` for the valid forms that a shape is made of, or at least for those that touch the box
// `region()`, until that returns false. Returns whether it never did. `place` moves each convex shape or
// tree.
//
// A variant's convex shapes become one type, so that a test is not compiled for every pair of them. Boxes,
// points and circles keep theirs, since their shortcuts are many times as fast as the general routines.
template <bool InVariant = false, class S, class Region, class Visit, class Place = InPlace>
HANTEI_DETAIL_RELEASE_INLINE bool for_each_form(const S& shape, [[maybe_unused]] const Region& region,
                                                const Visit& visit,
                                                [[maybe_unused]] const Place& place = {}) {
    if constexpr (InVariant && is_convex_shape<S> && !is_boxlike<S> && !is_disc<S>) {
        using Erased = ConvexShape<Raw<ShapeCoordinate<S>>>;
        return detail::visit_if_valid(place(shape), FunctionRef<bool(const Erased&)>(&visit));
    } else if constexpr (has_form<S>) {
        const auto& placed = place(shape);
        const auto& form = convex_form(placed);
        return HANTEI_DETAIL_UNLIKELY(!hantei::is_valid(form)) || visit(form);
    } else if constexpr (is_tile<S>) {
        return shape.for_each_form(visit, place);
    } else if constexpr (is_image<S>) {
        return shape.for_each_form(region, visit);
    } else if constexpr (is_variant<S>) {
        const auto visit_held = [&](const auto& held, auto) {
            return detail::for_each_form<true>(held, region, visit, place);
        };
        return shape.valueless_by_exception() || detail::with_held(shape, visit_held);
    } else {
        using T = ShapeCoordinate<S>;
        const Aabb<T> box = hantei::bounds(shape), near_it = region();
        if (!boxes_overlap(box, near_it, Edges::closed)) return true;
        const auto visit_part = [&](const auto& part) {
            return detail::for_each_form<InVariant>(part, region, visit, place);
        };
        bool is_done = false;
        ShapeTraits<S>::parts(shape, shared_box(near_it, box),
                              PartVisitor<decltype(visit_part)>{&visit_part, &is_done});
        return !is_done;
    }
}

}  // namespace hantei::detail
