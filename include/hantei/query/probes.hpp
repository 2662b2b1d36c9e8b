// What a query looks for. It copies the shape, which a callback may move or reallocate. Each probe has:
//   test(hitbox)   what it finds, which converts to whether that is a hit
//   is_valid()     if not, it finds nothing
//   shape          what the game has passed
//   box            the shape's bounds
//   has_band       whether `band` can say anything
// An OverlapProbe has `band()`, within those bounds. Those that rank their answers have:
//   answer(found)                what the callback is told
//   score(found), limit()        what they rank by, and the most that it may be
//   yields(found)                whether it loses to others of the same score, where only the best is wanted
//   window(limit), band(limit)   a box that every hitbox within the limit touches, and the band within that
//   is_cast                      whether its score is a time, and not a distance
#pragma once

#include <cmath>
#include <optional>
#include <type_traits>

#include "../narrowphase/contact.hpp"
#include "../narrowphase/sweep.hpp"

namespace hantei::detail {

template <class Shape, class T = ShapeCoordinate<Shape>>
struct OverlapProbe {
    static constexpr bool has_band = detail::has_band<Shape>;

    Shape shape;
    Edges edges;
    Aabb<T> box = hantei::bounds(shape);

    HANTEI_DETAIL_INLINE bool is_valid() const { return is_valid_box(box); }

    template <class Hitbox>
    HANTEI_DETAIL_INLINE bool test(const Hitbox& hitbox) const {
        return hitboxes_overlap(shape, hitbox, edges);
    }

    HANTEI_DETAIL_INLINE Band band() const { return band_of(shape); }
};

template <class Shape, class T = ShapeCoordinate<Shape>>
struct RayProbe {
    using F = Real<T>;
    static constexpr bool has_band = true, is_cast = true;

    Shape shape;
    Vec2<F> motion;
    Edges edges;
    Aabb<T> box = with_skin(hantei::bounds(shape), edges);

    // A walk over a map never needs a point's bounds.
    HANTEI_DETAIL_INLINE bool is_valid() const {
        if constexpr (std::is_same_v<Shape, Vec2<T>>) {
            return in_range(shape) && in_range(motion);
        } else {
            return is_valid_box(box) && in_range(motion);
        }
    }

    template <class Hitbox>
    HANTEI_DETAIL_INLINE Touch<F> test(const Hitbox& hitbox) const {
        return detail::first_touch(shape, motion, hitbox, edges);
    }

    HANTEI_DETAIL_INLINE static Impact<T> answer(const Touch<F>& touch) { return {touch.time, touch.normal}; }
    HANTEI_DETAIL_INLINE static F score(const Touch<F>& touch) { return touch.time; }
    HANTEI_DETAIL_INLINE static bool yields(const Touch<F>& touch) { return touch.is_at_corner; }
    HANTEI_DETAIL_INLINE static F limit() { return 1; }

    Vec2<F> motion_by(F time) const { return motion * smaller<F>(time + F{time_margin}, 1); }
    Aabb<T> window(F time) const { return swept_box(box, motion_by(time)); }
    Band band(F time) const { return band_of_motion(box, motion_by(time), window(time)); }
};

template <class Shape, class T = ShapeCoordinate<Shape>>
struct RangeProbe {
    using F = Real<T>;
    static constexpr bool has_band = false, is_cast = false;

    Shape shape;
    F range;
    Aabb<T> box = hantei::bounds(shape);

    HANTEI_DETAIL_INLINE bool is_valid() const { return is_valid_box(box) && is_length(range); }

    template <class Hitbox>
    HANTEI_DETAIL_INLINE std::optional<F> test(const Hitbox& hitbox) const {
        const F distance = detail::shape_distance(shape, hitbox);
        if (limit() < distance || (distance == highest<F> && !hantei::is_valid(hitbox))) return std::nullopt;
        return distance;
    }

    HANTEI_DETAIL_INLINE static F answer(const std::optional<F>& distance) { return *distance; }
    HANTEI_DETAIL_INLINE static F score(const std::optional<F>& distance) { return *distance; }
    HANTEI_DETAIL_INLINE static bool yields(const std::optional<F>& /*distance*/) { return false; }
    HANTEI_DETAIL_INLINE F limit() const { return less(range, highest<F>) ? std::abs(range) : highest<F>; }

    // Invalid if the distance rules nothing out.
    Aabb<T> window(F distance) const {
        if (distance > coordinate_limit<F> / 4) return invalid_box<T>();
        const Vec2<F> reach = Vec2<F>{1, 1} * (distance * (1 + F{0x1p-18}) + F{0x1p-120});
        return swept_box(swept_box(box, reach), -reach);
    }
    HANTEI_DETAIL_INLINE static Band band(F /*distance*/) { return {}; }
};

}  // namespace hantei::detail
