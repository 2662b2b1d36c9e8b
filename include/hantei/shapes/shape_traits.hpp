// What a shape is, the shapes that are made of others, and what can be asked of one alone: its bounds, and
// whether it is valid.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>
#include <variant>

#include "../core/edges.hpp"
#include "../core/hitbox.hpp"
#include "../core/meta.hpp"
#include "../core/result.hpp"
#include "arithmetic.hpp"
#include "plain.hpp"

namespace hantei {

/// Specialise this to add a shape, as the union of shapes that hantei knows. It then works in every test and
/// as a hitbox. The two members must be pure:
///
///     // Encloses every part. An invalid box makes the shape invalid.
///     static Aabb<T> bounds(const S& shape);
///
///     // Calls `visit(part)` for at least the parts that touch `region`, a valid box within the bounds. It
///     // may return as soon as `visit.is_done()`.
///     template <class Visit>
///     static void parts(const S& shape, const Aabb<T>& region, Visit visit);
template <class S, class Enable = void>
struct ShapeTraits {};

namespace detail {

template <class S, template <class> class... Kinds>
inline constexpr bool is_one_of = false;
template <template <class> class Shape, class T, template <class> class... Kinds>
inline constexpr bool is_one_of<Shape<T>, Kinds...> = (std::is_same_v<Shape<T>, Kinds<T>> || ...);

template <class S>
using ShapeCoordinate = decltype(ShapeTraits<S>::bounds(std::declval<const S&>()).x1);

template <class S>
inline constexpr bool is_shape = compiles<ShapeCoordinate, S>;

// Whether a shape is one image of its member `shape` or all of them, and whether it is all. See
// narrowphase/images.hpp.
template <class S>
inline constexpr bool is_image = false;
template <class S>
inline constexpr bool has_images = false;

// An argument that stands for a shape, as that shape: itself, the hitbox that its `Traits` give, or for a
// vector a point. It gives a reference or a value. Anything else comes back as it is, for `require_shapes` to
// refuse.
template <class S>
HANTEI_DETAIL_INLINE decltype(auto) as_shape(const S& argument) {
    if constexpr (is_shape<S>) {
        return argument;
    } else {
        return detail::resolve_hitbox(argument);
    }
}

template <class S>
using ShapeOf = Bare<decltype(detail::as_shape(std::declval<const S&>()))>;

// Such as a rectangle without `Traits`, or a 3D vector.
template <class S>
inline constexpr bool is_more_than_point = !is_shape<S> && has_xy<S> && !is_vector<S>();

template <class P, class Q>
constexpr bool require_shapes() {
    constexpr bool is_unclear = is_more_than_point<P> || is_more_than_point<Q>;
    static_assert(
        !is_unclear,
        "hantei: this is not a shape, and is more than a point; for a rectangle include its adapter or "
        "specialise hantei::Traits, for an object pass its hitbox, and for just its x and y pass "
        "hantei::vec(v)");
    static_assert(
        is_unclear || (is_shape<P> && is_shape<Q>),
        "hantei: this is not a shape; pass a Vec2, Aabb, Circle, Segment, Capsule, Triangle, Polygon, "
        "RotatedBox, Outline, Chain, PixelMask, Compound or a std::variant of them, or specialise "
        "hantei::Traits or hantei::ShapeTraits");
    if constexpr (is_shape<P> && is_shape<Q>) {
        constexpr bool alike = std::is_same_v<ShapeCoordinate<P>, ShapeCoordinate<Q>>;
        static_assert(alike, "hantei: the shapes differ in coordinate type; give them the same one");
        return alike;
    }
    return false;
}

// The same, of the arguments of a public function.
template <class P, class Q = P>
constexpr bool require_shape_arguments() {
    return require_shapes<ShapeOf<P>, ShapeOf<Q>>();
}

// The coordinate type of such an argument. The stand-in for one that is no shape lets `require_shapes` speak.
template <class S>
struct ArgumentCoordinate {
    using Type = ShapeCoordinate<std::conditional_t<is_shape<ShapeOf<S>>, ShapeOf<S>, Vec2<float>>>;
};
template <class S>
using CoordinateIn = typename ArgumentCoordinate<S>::Type;

template <class T>
HANTEI_DETAIL_INLINE Aabb<T> invalid_box() {
    return from_raw<T>(Aabb<Raw<T>>{Raw<T>(1), Raw<T>(1), Raw<T>(0), Raw<T>(0)});
}

template <class T>
HANTEI_DETAIL_INLINE Aabb<T> point_box(const Vec2<T>& point) {
    return {point.x, point.y, point.x, point.y};
}

template <class T>
HANTEI_DETAIL_RELEASE_INLINE Aabb<T> box_around(const Aabb<T>& p, const Aabb<T>& q) {
    return {smaller(p.x1, q.x1), smaller(p.y1, q.y1), larger(p.x2, q.x2), larger(p.y2, q.y2)};
}

template <class T>
HANTEI_DETAIL_INLINE Aabb<T> box_around(const Vec2<T>& p, const Vec2<T>& q) {
    return box_around(point_box(p), point_box(q));
}

// Invalid if any of the first `count` points is out of range.
template <class T, std::size_t N>
HANTEI_DETAIL_INLINE Aabb<T> box_around(const std::array<Vec2<T>, N>& points, std::size_t count = N) {
    Aabb<T> box = point_box(points[0]);
    for (std::size_t i = 0; i < count; ++i) {
        if (!in_range(points[i])) return invalid_box<T>();
        box = box_around(box, point_box(points[i]));
    }
    return box;
}

template <class T>
HANTEI_DETAIL_INLINE Vec2<T> nearest_in_box(const Aabb<T>& box, const Vec2<T>& point) {
    return {larger(smaller(point.x, box.x2), box.x1), larger(smaller(point.y, box.y2), box.y1)};
}

// For two valid boxes.
template <class F>
HANTEI_DETAIL_RELEASE_INLINE bool do_meet(const Aabb<F>& p, const Aabb<F>& q) {
    return p.x1 <= q.x2 && q.x1 <= p.x2 && p.y1 <= q.y2 && q.y1 <= p.y2;
}

// The part of the second box that the first covers, or that is nearest to it.
template <class T>
HANTEI_DETAIL_INLINE Aabb<T> shared_box(const Aabb<T>& p, const Aabb<T>& q) {
    const Vec2<T> low = nearest_in_box(q, Vec2<T>{p.x1, p.y1}), high = nearest_in_box(q, Vec2<T>{p.x2, p.y2});
    return {low.x, low.y, high.x, high.y};
}

template <class F>
HANTEI_DETAIL_INLINE Aabb<F> moved_by(const Aabb<F>& box, const Vec2<F>& offset) {
    return {box.x1 + offset.x, box.y1 + offset.y, box.x2 + offset.x, box.y2 + offset.y};
}

// The size of a valid box's largest coordinate.
template <class F>
HANTEI_DETAIL_INLINE F furthest_in(const Aabb<F>& box) {
    return larger(larger(-box.x1, box.x2), larger(-box.y1, box.y2));
}

// The width plus the height, which is the measure of size in error bounds.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Precise<T> size_of(const Aabb<T>& box) {
    return difference<Precise<T>>(limited(box.x2), limited(box.x1)) +
           difference<Precise<T>>(limited(box.y2), limited(box.y1));
}

// Rounding keeps order, so shapes that truly touch have bounds that touch.
template <class T>
HANTEI_DETAIL_INLINE Aabb<T> grown(const Aabb<T>& box, T radius) {
    if constexpr (std::is_integral_v<T>) {
        return box.grown(radius);
    } else {
        return {box.x1 - radius, box.y1 - radius, box.x2 + radius, box.y2 + radius};
    }
}

template <class S>
inline constexpr bool is_plain_shape = is_one_of<S, Circle, Segment, Capsule, Triangle, RotatedBox>;

// A plain shape, made of what `map` makes of each member of another.
template <class To, class S, class Map>
HANTEI_DETAIL_INLINE To mapped_members(const S& shape, const Map& map) {
    if constexpr (is_one_of<S, Circle, Segment>) {
        const auto& [first, second] = shape;
        return {map(first), map(second)};
    } else {
        const auto& [first, second, third] = shape;
        return {map(first), map(second), map(third)};
    }
}

template <template <class> class Shape, class T, Require<is_plain_shape<Shape<T>>> = 0>
HANTEI_DETAIL_INLINE Shape<Raw<T>> raw_value(const Shape<T>& shape) {
    const auto raw = [](const auto& member) HANTEI_DETAIL_INLINE_LAMBDA { return raw_value(member); };
    return detail::mapped_members<Shape<Raw<T>>>(shape, raw);
}

// Reaches the form in which a polygon, an outline, a chain or a mask is stored for the tests.
struct Stored {
    template <class S>
    HANTEI_DETAIL_INLINE static auto& form(S& shape) {
        return shape.form_;
    }

    template <class S, class Form>
    static S as(const Form& form) {
        return S::of(form);
    }
};

// A RotatedBox as the tests see it, so that each finds its sine and cosine once.
template <class T>
struct OrientedBox {
    using F = Real<T>;
    using HanteiShape = void;

    Vec2<T> center;
    Vec2<F> half, axis;
    bool is_valid;  // But for corners that are out of range.

    HANTEI_DETAIL_INLINE static OrientedBox of(const RotatedBox<T>& box) {
        const Vec2<F> half = vec2_cast<F>(box.half_size);
        if (HANTEI_DETAIL_UNLIKELY(!(is_length(half.x) && is_length(half.y) && in_range(box.angle))))
            return {};
        return {box.center, half, unit_vector(box.angle), true};
    }

    // They run counter-clockwise.
    HANTEI_DETAIL_RELEASE_INLINE std::array<Vec2<T>, 4> corners() const {
        const Vec2<F> u = axis * half.x, v = turned_left(axis) * half.y;
        return {stepped(center, -(u + v)), stepped(center, u - v), stepped(center, u + v),
                stepped(center, -(u - v))};
    }

    Aabb<T> bounds() const {
        return is_valid && in_range(center) && in_range(half) ? box_around(corners()) : invalid_box<T>();
    }

    // No coordinate of a corner is larger.
    HANTEI_DETAIL_INLINE F furthest() const { return taxicab_length(vec2_cast<F>(center)) + half.x + half.y; }

    // Whether it is valid, and rounding bends no corner by more than a few degrees.
    HANTEI_DETAIL_INLINE bool keeps_its_shape() const {
        if constexpr (std::is_floating_point_v<T>) {
            return in_range(furthest()) && smaller(half.x, half.y) > furthest() * (32 * epsilon<F>);
        } else {
            return false;
        }
    }
};

// Of a plain shape in raw coordinates.
template <template <class> class Shape, class T>
inline Aabb<T> plain_bounds(const Shape<T>& shape) {
    if constexpr (is_one_of<Shape<T>, RotatedBox>) {
        return OrientedBox<T>::of(shape).bounds();
    } else if constexpr (is_one_of<Shape<T>, Triangle>) {
        return box_around(std::array{shape.a, shape.b, shape.c});
    } else if constexpr (is_one_of<Shape<T>, Segment>) {
        return box_around(std::array{shape.a, shape.b});
    } else {
        const Aabb<T> core = box_around(std::array{shape.a, shape.b});
        return core.x1 <= core.x2 && is_length(shape.radius) ? grown(core, shape.radius) : invalid_box<T>();
    }
}
template <class T>
HANTEI_DETAIL_INLINE Aabb<T> plain_bounds(const Circle<T>& circle) {
    if (HANTEI_DETAIL_LIKELY(in_range(circle.center) && is_length(circle.radius)))
        return grown(point_box(circle.center), circle.radius);
    return invalid_box<T>();
}

}  // namespace detail

template <class T>
struct ShapeTraits<Aabb<T>> {
    HANTEI_DETAIL_INLINE static Aabb<T> bounds(const Aabb<T>& box) { return box; }
};

template <class T>
struct ShapeTraits<Vec2<T>> {
    HANTEI_DETAIL_INLINE static Aabb<T> bounds(const Vec2<T>& point) {
        if constexpr (std::is_floating_point_v<T>) {
            if (!HANTEI_DETAIL_LIKELY(detail::in_range(point))) return detail::invalid_box<T>();
        }
        return detail::point_box(point);
    }
};

template <template <class> class Shape, class T>
struct ShapeTraits<Shape<T>, std::enable_if_t<detail::is_plain_shape<Shape<T>>>> {
    HANTEI_DETAIL_INLINE static Aabb<T> bounds([[maybe_unused]] const Shape<T>& shape) {
        if constexpr (detail::require_number<T>()) {
            return detail::from_raw<T>(detail::plain_bounds(detail::raw_value(shape)));
        } else {
            detail::fail("hantei: no number");
        }
    }
};

// The shapes that only the tests see have this member type, and know their own bounds.
template <class S>
struct ShapeTraits<S, typename S::HanteiShape> {
    HANTEI_DETAIL_INLINE static auto bounds(const S& shape) { return shape.bounds(); }
};

/// The box around a shape, invalid exactly when the shape is. Shapes that overlap have bounds that touch.
/// Integers saturate.
template <class S>
[[nodiscard]] HANTEI_DETAIL_INLINE auto bounds(const S& shape) {
    if constexpr (detail::is_shape<S>) {
        return ShapeTraits<S>::bounds(shape);
    } else if constexpr (detail::require_shape_arguments<S>()) {
        return hantei::bounds(detail::as_shape(shape));
    } else {
        return Aabb<float>{};
    }
}

/// False for a shape with a NaN, a negative radius or size, or no points or parts; and, unless it is an
/// `Aabb`, for one with a coordinate that is infinite or beyond 1e60. An invalid shape hits nothing.
template <class S>
[[nodiscard]] HANTEI_DETAIL_INLINE bool is_valid(const S& shape) {
    return detail::is_valid_box(hantei::bounds(shape));
}

/// The union of up to `N` shapes of type `Part`, which may be a `std::variant`. More than `N` raise `Error`.
/// It is one solid, with no seams between its parts. With an invalid part it is invalid. With none it hits
/// nothing and has invalid `bounds`, but no `Result` counts it as invalid.
template <class Part, std::size_t N = 8>
class Compound {
    static_assert(detail::require_shapes<Part, Part>());

public:
    Compound() = default;
    Compound(std::initializer_list<Part> parts) {
        for (const Part& part : parts) push_back(part);
    }

    /// Adds a part.
    void push_back(const Part& part) {
        if (size_ == N)
            detail::fail("hantei: too many parts for this Compound; raise N in Compound<Part, N>");
        parts_[size_++] = part;
    }

    /// The parts, in the order given. They may be changed in place.
    Part* begin() { return parts_.data(); }
    Part* end() { return begin() + size_; }
    Part& operator[](std::size_t index) { return parts_[index]; }
    const Part* begin() const { return parts_.data(); }
    const Part* end() const { return begin() + size_; }
    const Part& operator[](std::size_t index) const { return parts_[index]; }
    std::size_t size() const { return size_; }

private:
    std::array<Part, N> parts_{};
    std::size_t size_ = 0;
};

namespace detail {

// Calls `use(held, std::in_place_index<I>)` for a variant that has a value. It compiles faster than
// std::visit.
template <std::size_t I = 0, class Variant, class Use>
HANTEI_DETAIL_RELEASE_INLINE auto with_held(const Variant& variant, const Use& use) {
    if constexpr (I + 1 < std::variant_size_v<Variant>) {
        if (variant.index() != I) return detail::with_held<I + 1>(variant, use);
    }
    return use(std::get<I>(variant), std::in_place_index<I>);
}

template <class Part, std::size_t N>
struct IsEmpty<Compound<Part, N>> {
    static bool of(const Compound<Part, N>& compound) {
        for (const Part& part : compound) {
            if (!is_empty(part)) return false;
        }
        return true;
    }
};

template <class... Shapes>
struct IsEmpty<std::variant<Shapes...>, Require<(compiles<EmptyTest, Shapes> || ...)>> {
    static bool of(const std::variant<Shapes...>& variant) {
        return !variant.valueless_by_exception() &&
               detail::with_held(variant, [](const auto& held, auto) { return is_empty(held); });
    }
};

}  // namespace detail

template <class Part, std::size_t N>
struct ShapeTraits<Compound<Part, N>> {
    using Box = Aabb<detail::ShapeCoordinate<Part>>;

    static Box bounds(const Compound<Part, N>& compound) {
        Box all = detail::invalid_box<detail::ShapeCoordinate<Part>>();
        for (const Part& part : compound) {
            if (detail::is_empty(part)) continue;
            const Box box = hantei::bounds(part);
            if (!detail::is_valid_box(box)) return box;
            all = detail::is_valid_box(all) ? detail::box_around(all, box) : box;
        }
        return all;
    }

    template <class Visit>
    static void parts(const Compound<Part, N>& compound, const Box& /*region*/, Visit visit) {
        for (const Part& part : compound) {
            if (!detail::is_empty(part)) visit(part);
        }
    }
};

template <class First, class... Rest>
struct ShapeTraits<std::variant<First, Rest...>,
                   std::enable_if_t<(detail::is_shape<First> && ... && detail::is_shape<Rest>)>> {
    static_assert((... && detail::require_shapes<First, Rest>()));
    using Box = Aabb<detail::ShapeCoordinate<First>>;

    static Box bounds(const std::variant<First, Rest...>& variant) {
        if (variant.valueless_by_exception()) return detail::invalid_box<detail::ShapeCoordinate<First>>();
        return detail::with_held(variant, [](const auto& held, auto) { return hantei::bounds(held); });
    }
};

}  // namespace hantei
