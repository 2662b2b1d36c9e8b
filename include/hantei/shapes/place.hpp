// Puts a shape given in a sprite's own coordinates into the world.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "../core/error.hpp"
#include "shape_map.hpp"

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

}  // namespace hantei
