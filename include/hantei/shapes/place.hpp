// Puts a shape that is given in a sprite's own coordinates into the world, or only moves it.
//
// A shape is mapped point by point. `place`, `translated` and a tile map's cells differ only in their `Map`:
//
//   operator()(point), operator()(box)   a point, and a box as whichever shape it becomes
//   length(r), angle(a)                  a radius or a half size, and the angle of a rotated box
//   transform_of(bounds)                 the same as a Transform, for a tree with those bounds
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>
#include <variant>

#include "../core/error.hpp"
#include "../core/translation.hpp"
#include "compound.hpp"
#include "edge_tree.hpp"
#include "polygon.hpp"
#include "shape_traits.hpp"

namespace hantei {

/// Where a sprite stands. Its shape is mirrored, scaled and turned about `pivot`, in that order, and then
/// moved so that the pivot lies at `position`.
template <class T>
struct Placement {
    Vec2<T> position{};
    detail::Real<T> angle = 0;  ///< Radians from +x toward +y: clockwise on a screen whose y points down.
    detail::Real<T> scale = 1;  ///< The same on both axes, so that a circle stays one.
    Vec2<T> pivot{};            ///< In the shape's own coordinates.
    bool mirror_x = false;      ///< Swaps left and right.
    bool mirror_y = false;      ///< Swaps top and bottom.
};

namespace detail {

// The convex hull of the mapped corners, because rounding them can leave a dent.
template <std::size_t N, class T, class Map, class Corners>
HANTEI_DETAIL_PURE HANTEI_DETAIL_NOINLINE Polygon<T, N> mapped_polygon(Map map, const Corners& corners) {
    std::array<Vec2<Raw<T>>, N> points{};
    std::size_t count = 0;
    for (const Vec2<T>& corner : corners) points[count++] = raw_value(map(corner));
    return PolygonAccess::around<T, N>(points, count);
}

template <class T, class Map>
class ShapeMap : public Map {
public:
    using Map::Map;
    using Map::operator();

    HANTEI_DETAIL_INLINE Circle<T> operator()(const Circle<T>& s) const {
        return {(*this)(s.center), this->length(s.radius)};
    }
    HANTEI_DETAIL_INLINE Segment<T> operator()(const Segment<T>& s) const {
        return {(*this)(s.a), (*this)(s.b)};
    }
    HANTEI_DETAIL_INLINE Capsule<T> operator()(const Capsule<T>& s) const {
        return {(*this)(s.a), (*this)(s.b), this->length(s.radius)};
    }
    HANTEI_DETAIL_INLINE Triangle<T> operator()(const Triangle<T>& s) const {
        return {(*this)(s.a), (*this)(s.b), (*this)(s.c)};
    }
    HANTEI_DETAIL_INLINE RotatedBox<T> operator()(const RotatedBox<T>& s) const {
        return {(*this)(s.center),
                {this->length(s.half_size.x), this->length(s.half_size.y)},
                this->angle(s.angle)};
    }

    // Where boxes stay boxes, the bounds can be mapped by themselves, since rounding keeps order. If only
    // they are read, as in a snapshot, the compiler then drops the work on the corners.
    template <std::size_t N>
    HANTEI_DETAIL_INLINE Polygon<T, N> operator()(const Polygon<T, N>& polygon) const {
        Polygon<T, N> mapped = mapped_polygon<N, T, Map>(*this, polygon);
        if constexpr (std::is_same_v<std::invoke_result_t<const Map&, Aabb<T>>, Aabb<T>>) {
            const auto box = raw_value((*this)(hantei::bounds(polygon)));
            const bool is_valid =
                polygon.size() > 0 && in_range(Vec2{box.x1, box.y1}) && in_range(Vec2{box.x2, box.y2});
            PolygonAccess::set_bounds(mapped, is_valid ? box : invalid_box<Raw<T>>());
        }
        return mapped;
    }

    template <class S, Require<is_solid_shape<S>> = 0>
    S operator()(const S& shape) const {
        return SolidAccess::placed(shape, this->transform_of(raw_value(hantei::bounds(shape))));
    }

    template <class Part, std::size_t N, class Mapped = std::invoke_result_t<const ShapeMap&, const Part&>>
    Compound<Mapped, N> operator()(const Compound<Part, N>& compound) const {
        Compound<Mapped, N> mapped;
        for (const Part& part : compound) mapped.push_back((*this)(part));
        return mapped;
    }

    template <class... Shapes,
              class Mapped = std::variant<std::invoke_result_t<const ShapeMap&, const Shapes&>...>>
    Mapped operator()(const std::variant<Shapes...>& variant) const {
        return alternative<Mapped, 0>(variant);
    }

private:
    // Goes by index, because two alternatives can be mapped to the same type.
    template <class Mapped, std::size_t Index, class Variant>
    Mapped alternative(const Variant& variant) const {
        if constexpr (Index + 1 < std::variant_size_v<Variant>) {
            if (variant.index() != Index) return alternative<Mapped, Index + 1>(variant);
        }
        return Mapped{std::in_place_index<Index>, (*this)(std::get<Index>(variant))};
    }
};

// Makes a Map of a `Shift`, which moves points and boxes as a Translation does.
template <class T, class Shift>
struct Shifted : Shift {
    using Shift::Shift;

    HANTEI_DETAIL_INLINE static const T& length(const T& value) { return value; }
    HANTEI_DETAIL_INLINE static Real<T> angle(Real<T> value) { return value; }

    // An unsigned type could not hold the offset, so for integers a corner is the pivot.
    Transform<Raw<T>> transform_of(const Aabb<Raw<T>>& box) const {
        const Vec2<Raw<T>> pivot = is_whole<T> ? Vec2<Raw<T>>{box.x1, box.y1} : Vec2<Raw<T>>{};
        return {raw_value((*this)(from_raw<T>(pivot))), pivot};
    }
};

template <class T, class Shift>
using Translator = ShapeMap<T, Shifted<T, Shift>>;

template <class T>
class Placer {
    using F = Real<T>;

public:
    explicit Placer(const Placement<T>& placement) : at_(placement) {
        const bool is_finite = in_range(at_.angle) && in_range(at_.scale);
        // An integer point has no invalid value to carry a NaN.
        if (is_whole<T> && !is_finite)
            fail(
                "hantei: an integer shape was placed with a NaN or infinite angle or scale; pass finite "
                "ones");
        const F nan = std::numeric_limits<F>::quiet_NaN();
        const Vec2<F> axis = in_range(at_.angle) ? unit_vector(at_.angle) * at_.scale : Vec2<F>{nan, nan};
        transform_ = {raw_value(at_.position), raw_value(at_.pivot), at_.mirror_x ? -axis : axis,
                      at_.mirror_y ? -turned_left(axis) : turned_left(axis)};
    }

    Vec2<T> operator()(const Vec2<T>& point) const { return from_raw<T>(transform_(raw_value(point))); }

    Polygon<T, 4> operator()(const Aabb<T>& box) const {
        if (!is_valid_box(box)) return {};
        const Vec2<T> corners[] = {{box.x1, box.y1}, {box.x2, box.y1}, {box.x2, box.y2}, {box.x1, box.y2}};
        return mapped_polygon<4, T>(*this, corners);
    }

    // A negative length is kept, so that an invalid shape stays invalid.
    T length(T given) const {
        return is_length(given) ? nearest_to<T>(times(static_cast<F>(raw_value(given)), std::abs(at_.scale)))
                                : given;
    }

    F angle(F given) const { return at_.angle + (at_.mirror_x == at_.mirror_y ? given : -given); }
    const Transform<Raw<T>>& transform_of(const Aabb<Raw<T>>& /*bounds*/) const { return transform_; }

private:
    Placement<T> at_;
    Transform<Raw<T>> transform_;
};

// After the one error for a shape that cannot be moved, the shape itself keeps the rest quiet.
template <class S, class U, class T = ShapeCoordinate<S>>
HANTEI_DETAIL_INLINE S translated_shape(const S& shape, [[maybe_unused]] const Vec2<U>& offset) {
    constexpr bool is_known = std::is_invocable_v<Translator<T, Translation<T, U>>, const S&>;
    static_assert(
        is_known,
        "hantei: only hantei's own shapes can be translated; keep a position in your shape, and move its "
        "parts in ShapeTraits::parts");
    if constexpr (is_known) {
        return Translator<T, Translation<T, U>>(offset)(shape);
    } else {
        return shape;
    }
}

}  // namespace detail

/// The shape in world coordinates. It keeps its type, except that an `Aabb`, which must be finite, becomes a
/// `Polygon<T, 4>`, inside a variant or a compound too. Integers are rounded to the nearest and saturate. A
/// NaN in the placement gives an invalid shape, or with integer coordinates raises `Error`.
template <class S>
[[nodiscard]] auto place(const S& shape, const Placement<detail::CoordinateIn<S>>& placement) {
    if constexpr (detail::require_shape_arguments<S>()) {
        using Placer = detail::ShapeMap<detail::CoordinateIn<S>, detail::Placer<detail::CoordinateIn<S>>>;
        constexpr bool known = std::is_invocable_v<Placer, const detail::ShapeOf<S>&>;
        static_assert(
            known,
            "hantei: place() knows only hantei's shapes; place your shape's parts in ShapeTraits::parts");
        if constexpr (known && detail::require_number<detail::CoordinateIn<S>>())
            return Placer{placement}(detail::as_shape(shape));
    }
}

/// What `place` makes of a shape of type `S`.
template <class S>
using Placed = decltype(hantei::place(std::declval<const S&>(), {}));

/// The shape moved by `offset`, which is any vector. Unlike in `place`, each of hantei's shapes keeps its
/// type; a game's own rectangle or vector becomes the shape that it stands for. An invalid shape stays so,
/// unless rounding brings the swapped corners of a floating box together.
///
/// Integers saturate. The offset may have another coordinate type, as a motion may, and is then rounded to
/// the nearest. A NaN in it gives an invalid shape, or with integer coordinates raises `Error`.
template <class S, class Offset = Vec2<detail::CoordinateIn<S>>>
[[nodiscard]] HANTEI_DETAIL_INLINE auto translated(const S& shape, const Offset& offset) {
    if constexpr (detail::require_shape_arguments<S>())
        return detail::translated_shape(detail::as_shape(shape), detail::as_vec2(offset));
}

}  // namespace hantei
