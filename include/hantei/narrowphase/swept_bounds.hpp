// What a search knows of a moving or a slanted shape: the box around all that it covers, and its Band within
// that box. Both have room for the rounding in the tests between shapes.
#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>
#include <variant>

#include "../core/aabb.hpp"
#include "../core/quad.hpp"
#include "../shapes/precision.hpp"
#include "forms.hpp"

namespace hantei::detail {

// `swept_bounds` of a valid box and a motion that is in range.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Aabb<T> swept_box(const Aabb<T>& box, const Vec2<Real<T>>& motion) {
    using F = Real<T>;
    static constexpr F error = bounds_margin<T>;
    if constexpr (is_ieee<T>) {
        using Q = Quad<T>;
        const Q outward = Q::of(-1, -1, 1, 1), most = Q::splat(highest<T>);
        const Q bounds = Q::of(box.x1, box.y1, box.x2, box.y2);
        const Q travel = (Q::of(motion.x, motion.y, motion.x, motion.y) * outward).at_least(Q::splat(0));
        const Q push = travel * Q::splat(1 + error) + bounds.size().at_most(most) * Q::splat(error);
        T pushed[4];
        (bounds + push.at_most(most) * outward).store(pushed);
        return {pushed[0], pushed[1], pushed[2], pushed[3]};
    } else {
        const auto pushed = [&](const T& bound, F step, F outward) {
            const F travel = times(larger(step * outward, F{0}), 1 + error);
            if constexpr (is_whole<T>) {
                return stepped(bound, outward * std::ceil(travel));
            } else {
                return in_range(bound) ? bound + outward * (travel + std::abs(bound) * error) : bound;
            }
        };
        return {pushed(box.x1, motion.x, -1), pushed(box.y1, motion.y, -1),  //
                pushed(box.x2, motion.x, 1), pushed(box.y2, motion.y, 1)};
    }
}

// Encloses a shape over the whole motion, with room for the rounding in a sweep. Integers saturate. Invalid
// if the shape is, or if the motion is out of range.
template <class S, class T = ShapeCoordinate<S>>
HANTEI_DETAIL_RELEASE_INLINE Aabb<T> swept_bounds(const S& shape, const Vec2<Real<T>>& motion) {
    const Aabb<T> box = hantei::bounds(shape);
    if (HANTEI_DETAIL_LIKELY(is_valid_box(box) && in_range(motion))) return swept_box(box, motion);
    return invalid_box<T>();
}

// A raw coordinate plus a step. An integer is rounded toward `outward`, or for 0 to the nearest.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE T moved_bound(T bound, double step, [[maybe_unused]] double outward) {
    if constexpr (std::is_integral_v<T>) {
        return stepped(bound, step + outward / 2);
    } else {
        return nearest_coordinate<T>(static_cast<double>(bound) + step);
    }
}

// A raw box with each side moved by its own step.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Aabb<T> moved_sides(const Aabb<T>& box, const Aabb<double>& steps) {
    return {moved_bound(box.x1, steps.x1, -1), moved_bound(box.y1, steps.y1, -1),
            moved_bound(box.x2, steps.x2, 1), moved_bound(box.y2, steps.y2, 1)};
}

// The bounds of a moving shape, as a search has to take them. Under the open rule a whole point stops up to a
// unit short of a line. The skin of a floating one is within the margin of `swept_box`.
template <class T>
HANTEI_DETAIL_INLINE Aabb<T> with_skin(const Aabb<T>& box, [[maybe_unused]] Edges edges) {
    if constexpr (is_whole<T>) {
        if (edges == Edges::open) return box.grown(from_raw<T>(1));
    }
    return box;
}

// Whether a valid box touches another on its way. A sweep that rounding decides asks this too, so that it
// never disagrees with the bounds.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE bool is_on_path(const Aabb<T>& moving, const Vec2<Real<T>>& motion,
                                             const Aabb<T>& box) {
    return do_meet(swept_box(moving, motion), box);
}

// Scales a valid box to the unit square.
template <class T>
class UnitSquare {
public:
    using F = Precise<T>;

    // Shares of the coordinates and of the square. The band of a motion has room for a sweep's tolerance, and
    // that of a shape only for the rounding of corners and bounds.
    struct Margin {
        F of_place, of_size;
    };
    static constexpr Margin motion_margin{search_margin<T>, 0x1p-12},
        shape_margin{bounds_margin<T> / 2, 0x1p-20};

    explicit UnitSquare(const Aabb<T>& box, Margin margin = motion_margin) : corner_{box.x1, box.y1} {
        constexpr F least_size = 0x1p-100;
        F error = 2;
        if constexpr (std::is_floating_point_v<T>) {
            if (!in_range(box)) return;
            error = margin.of_place * furthest_in(box);
        } else {
            // Bounds that have saturated do not end where the shape does.
            const Aabb<Raw<T>> raw = raw_value(box);
            if (smaller(raw.x1, raw.y1) == lowest<Raw<T>> || larger(raw.x2, raw.y2) == highest<Raw<T>>)
                return;
        }
        const Vec2<F> size = difference<F>(Vec2<T>{box.x2, box.y2}, corner_);
        if (size.x < least_size || size.y < least_size) return;
        scale_ = {1 / size.x, 1 / size.y};
        margin_ = off_diagonal(error) + margin.of_size;
    }

    Vec2<F> operator()(const Vec2<T>& point) const { return scaled(difference<F>(point, corner_)); }
    Vec2<F> scaled(const Vec2<F>& size) const { return {size.x * scale_.x, size.y * scale_.y}; }

    // The most that a step of this length takes a point off a diagonal.
    F off_diagonal(F length) const { return length * (scale_.x + scale_.y); }

    Band band(F width, bool rises) const {
        return {static_cast<float>(smaller<F>(width + margin_, 1)), rises};
    }

    // Whether a valid box lies wholly outside a band whose width is below 1.
    HANTEI_DETAIL_INLINE bool misses(const Band& band, const Aabb<T>& box) const {
        const Vec2<F> low = (*this)({limited(box.x1), limited(box.y1)}),
                      high = (*this)({limited(box.x2), limited(box.y2)});
        const F least = band.rises ? low.x - high.y : low.x + low.y - 1;
        const F most = band.rises ? high.x - low.y : high.x + high.y - 1;
        return larger(least, -most) > band.width;
    }

private:
    Vec2<T> corner_;
    Vec2<F> scale_{};
    F margin_ = 1;  // So that a box which cannot be scaled has no band.
};

// Whether a shape of this type can be long, thin and slanted.
template <class S>
inline constexpr bool has_band =
    is_convex_shape<S> && !is_boxlike<S> && !is_disc<S> && is_number<ShapeCoordinate<S>>;
template <class... Shapes>
inline constexpr bool has_band<std::variant<Shapes...>> = (has_band<Shapes> || ...);

// Of a valid shape.
template <class S>
Band band_of([[maybe_unused]] const S& shape) {
    if constexpr (!has_band<S>) {
        return {};
    } else if constexpr (is_image<S>) {
        return detail::band_of(shape.shape);
    } else if constexpr (!is_convex_shape<S>) {
        return detail::with_held(shape, [](const auto& held, auto) { return detail::band_of(held); });
    } else {
        using T = Raw<ShapeCoordinate<S>>;
        using F = Precise<T>;
        const auto& form = convex_form(shape);
        const UnitSquare<T> square(hantei::bounds(form), UnitSquare<T>::shape_margin);
        const auto& hull = hull_corners(form);
        F rising = 0, falling = 0;
        for (std::size_t k = 0; k <= hull.sides; ++k) {
            const Vec2<F> corner = square(hull.corners[k]);
            rising = larger(rising, std::abs(corner.x - corner.y));
            falling = larger(falling, std::abs(corner.x + corner.y - 1));
        }
        return square.band(smaller(rising, falling) + square.off_diagonal(static_cast<F>(radius_of(form))),
                           rising < falling);
    }
}

// Of a valid box that makes a motion, within `path`, its swept bounds.
template <class T>
Band band_of_motion(const Aabb<T>& box, const Vec2<Real<T>>& motion, const Aabb<T>& path) {
    const UnitSquare<T> square(path);
    const Aabb<T> finite = finite_box(box);
    const auto size =
        square.scaled(difference<Precise<T>>(Vec2<T>{finite.x2, finite.y2}, Vec2<T>{finite.x1, finite.y1}));
    return square.band(larger(size.x, size.y), (motion.x < 0) == (motion.y < 0));
}

}  // namespace hantei::detail
