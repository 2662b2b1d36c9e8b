// Puts a shape that is given in a sprite's own coordinates into the world, or only moves it.
//
// A shape is mapped point by point. `place`, `translated` and a tile map's cells differ only in their `Map`:
//
//   operator()(x)          a point, a radius, or a box as whichever shape it becomes
//   rotated(box)           a rotated box but for its center
//   transform_of(bounds)   the same as a Transform, for a tree with those bounds
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

#include "../core/hitbox.hpp"
#include "../core/result.hpp"
#include "edge_tree.hpp"
#include "polygon.hpp"
#include "shape_traits.hpp"

namespace hantei {

/// Where a sprite stands. Its shape is mirrored, scaled, stretched and turned about `pivot`, in that order,
/// and then moved so that the pivot lies at `position`. An angle that is a quarter turn, or several, to
/// within its own rounding counts as exactly that. So all eight flips of an editor's tiles are exact.
template <class T>
struct Placement {
    Vec2<T> position{};
    detail::Real<T> angle = 0;  ///< Radians from +x toward +y: clockwise on a screen whose y points down.
    detail::Real<T> scale = 1;  ///< The same on both axes, so that a circle stays one.
    Vec2<T> pivot{};            ///< In the shape's own coordinates.
    bool mirror_x = false;      ///< Swaps left and right.
    bool mirror_y = false;      ///< Swaps top and bottom.
    Vec2<detail::Real<T>> stretch{1, 1};  ///< A scale for each of the shape's own axes.
};

namespace detail {

// The convex hull of the mapped corners, because rounding them can leave a dent.
template <std::size_t N, class T, class Map, class Corners>
HANTEI_DETAIL_PURE HANTEI_DETAIL_NOINLINE Polygon<T, N> mapped_polygon(Map map, const Corners& corners) {
    std::array<Vec2<Raw<T>>, N> points{};
    std::size_t count = 0;
    for (const Vec2<T>& corner : corners) points[count++] = raw_value(map(corner));
    return Stored::as<Polygon<T, N>>(PolygonData<Raw<T>, N>::around(points, count));
}

template <class T, class Map>
class ShapeMap : public Map {
public:
    using Map::Map;
    using Map::operator();

    template <class S, Require<is_one_of<S, Circle, Segment, Capsule, Triangle>> = 0>
    HANTEI_DETAIL_INLINE S operator()(const S& shape) const {
        return detail::mapped_members<S>(shape, static_cast<const Map&>(*this));
    }

    HANTEI_DETAIL_INLINE RotatedBox<T> operator()(const RotatedBox<T>& s) const {
        RotatedBox<T> mapped = this->rotated(s);
        mapped.center = (*this)(s.center);
        return mapped;
    }

    // Where boxes stay boxes, the bounds can be mapped by themselves, since rounding keeps order. If only
    // they are read, as in a snapshot, the compiler then drops the work on the corners.
    template <std::size_t N>
    HANTEI_DETAIL_INLINE Polygon<T, N> operator()(const Polygon<T, N>& polygon) const {
        Polygon<T, N> mapped = mapped_polygon<N, T, Map>(*this, polygon);
        if constexpr (std::is_same_v<std::invoke_result_t<const Map&, Aabb<T>>, Aabb<T>>) {
            const auto box = raw_value((*this)(hantei::bounds(polygon)));
            Stored::form(mapped).box = polygon.size() > 0 && in_range(box) ? box : invalid_box<Raw<T>>();
        }
        return mapped;
    }

    template <class S, Require<is_solid_shape<S>> = 0>
    S operator()(const S& shape) const {
        S mapped;
        Stored::form(mapped) = Stored::form(shape).placed(this->transform_of(Stored::form(shape).bounds()));
        return mapped;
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
        // It goes by index, because two alternatives can be mapped to the same type.
        return detail::with_held(variant, [&](const auto& held, auto index) {
            return Mapped{index, (*this)(held)};
        });
    }
};

// Makes a Map of a `Shift`, which moves points and boxes as a Translation does.
template <class T, class Shift>
struct Shifted : Shift {
    using Shift::Shift;
    using Shift::operator();

    HANTEI_DETAIL_INLINE const T& operator()(const T& radius) const { return radius; }
    HANTEI_DETAIL_INLINE static const RotatedBox<T>& rotated(const RotatedBox<T>& box) { return box; }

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
    explicit Placer(const Placement<T>& placement)
        : at_(placement),
          scales_{times(at_.scale, at_.mirror_x ? -at_.stretch.x : at_.stretch.x),
                  times(at_.scale, at_.mirror_y ? -at_.stretch.y : at_.stretch.y)},
          quarters_(quarters_in(at_.angle)) {
        // An integer point has no invalid value to carry a NaN.
        if (is_whole<T> && !(in_range(at_.angle) && in_range(scales_)))
            fail(
                "hantei: an integer shape was placed with a NaN or infinite angle or scale; pass finite "
                "ones");
        const F nan = std::numeric_limits<F>::quiet_NaN();
        const Vec2<F> axis = quarters_             ? turned_by_quarters<F>(1, 0, *quarters_)
                             : in_range(at_.angle) ? unit_vector(at_.angle)
                                                   : Vec2<F>{nan, nan};
        transform_ = {raw_value(at_.position), raw_value(at_.pivot), axis * scales_.x,
                      turned_left(axis) * scales_.y};
    }

    Vec2<T> operator()(const Vec2<T>& point) const { return from_raw<T>(transform_(raw_value(point))); }

    Polygon<T, 4> operator()(const Aabb<T>& box) const {
        if (!is_valid_box(box)) return {};
        const Vec2<T> corners[] = {{box.x1, box.y1}, {box.x2, box.y1}, {box.x2, box.y2}, {box.x1, box.y2}};
        return mapped_polygon<4, T>(*this, corners);
    }

    T operator()(const T& radius) const {
        if (raw_value(radius) > 0 && is_stretched())
            fail(
                "hantei: a shape with a radius cannot be stretched; use an Outline::ellipse, or one scale "
                "for both axes");
        return scaled(radius, scales_.x);
    }

    // Quarter turns change only its sizes, since a sum of angles would be rounded.
    RotatedBox<T> rotated(const RotatedBox<T>& box) const {
        const std::optional<std::int32_t> own = quarters_in(box.angle);
        if (is_stretched() && !own && in_range(box.angle))
            fail(
                "hantei: stretching would shear this RotatedBox; use a Polygon, or turn it by the placement");
        const Vec2<F> by = own.value_or(0) % 2 == 0 ? scales_ : Vec2<F>{scales_.y, scales_.x};
        const Vec2<T> half{scaled(box.half_size.x, by.x), scaled(box.half_size.y, by.y)};
        const F angle = (scales_.x < 0) == (scales_.y < 0) ? box.angle : -box.angle;
        if (!quarters_) return {{}, half, at_.angle + angle};
        return {{}, *quarters_ % 2 == 0 ? half : Vec2<T>{half.y, half.x}, angle};
    }

    const Transform<Raw<T>>& transform_of(const Aabb<Raw<T>>& /*bounds*/) const { return transform_; }

private:
    // A game with integer coordinates may well write its angles as floats.
    static constexpr double angle_rounding =
        2 * static_cast<double>(is_whole<T> ? epsilon<float> : larger<F>(epsilon<F>, epsilon<double>));

    // Beyond this many quarter turns, rounding could make any angle seem to be a whole number of them.
    static constexpr F most_quarters = 16;

    static std::optional<std::int32_t> quarters_in(F given) {
        const auto angle = static_cast<double>(given);
        if (!in_range(given) || std::abs(angle) > most_quarters * quarter_turn) return std::nullopt;
        const std::int32_t quarters = nearest_quarter(angle);
        const bool is_whole_number =
            std::abs(angle - times<double>(quarters, quarter_turn)) <= times(std::abs(angle), angle_rounding);
        return is_whole_number ? std::optional(quarters) : std::nullopt;
    }

    bool is_stretched() const { return in_range(scales_) && std::abs(scales_.x) != std::abs(scales_.y); }

    // A negative length is kept, so that an invalid shape stays invalid.
    static T scaled(T given, F by) {
        return is_length(given) ? nearest_to<T>(times(static_cast<F>(raw_value(given)), std::abs(by)))
                                : given;
    }

    Placement<T> at_;
    Vec2<F> scales_;  // Negative for a mirror.
    std::optional<std::int32_t> quarters_;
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
/// NaN in the placement gives an invalid shape, or with integer coordinates raises `Error`. So does a
/// `stretch` that differs between the axes, for a shape that cannot take it: one with a radius, or a
/// `RotatedBox` that is not along the axes.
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
