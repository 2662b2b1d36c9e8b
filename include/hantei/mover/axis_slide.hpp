// The commonest move among boxes: through the air, or onto and along a floor or a wall.
//
// A box slides on a face along an axis by cutting short one part of its motion, so this needs no obstacles
// and no casts. One search sorts the solids in reach into those that the move stays clear of, and those that
// lie behind a face which covers the whole of the move's other part. Anything else, such as a corner, is left
// to the general stages. They would give the same answer for these moves too, in several times as long.
#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "../core/quad.hpp"
#include "coarse.hpp"
#include "solids.hpp"

namespace hantei::detail::mover {

// Whether the shape may be a box grown by a radius, among sets that suit an AxisSlide. One that is given up
// costs a second search, which only a map can afford often.
template <class Shape, class Set, class Has = Having<ReadersOf<Set>>>
inline constexpr bool may_slide_on_axes = is_one_of<Shape, Aabb, Circle, Capsule> &&
                                          (Has::only_boxes || Has::only_maps) && !Has::spin &&
                                          !std::is_same_v<ShapeCoordinate<Shape>, long double>;

// As `flushed`, in the game's own precision.
template <class T, class F = Real<T>>
HANTEI_DETAIL_INLINE Vec2<F> flushed_motion(const Vec2<T>& motion) {
    const auto [x, y] = vec2_cast<F>(motion);
    return {std::abs(x) < F{least_normal<float>} ? 0 : x, std::abs(y) < F{least_normal<float>} ? 0 : y};
}

// The lanes of its vectors are the four ways: +x, +y, -x and -y. Each has places and lengths along its way.
template <class Shape, class T = ShapeCoordinate<Shape>, class R = Raw<T>, class F = Real<T>>
class AxisSlide {
    using Ways = Quad<F>;

public:
    // `down` is a unit vector along an axis, or zero. The shape looks `drop` further that way than it moves,
    // and `margin` further every way. That is at least its `most_thickness`.
    HANTEI_DETAIL_INLINE AxisSlide(const Shape& shape, const Aabb<R>& box, const Vec2<F>& wanted,
                                   const Vec2<F>& down, F drop, F margin)
        : motion(wanted), box_(box), core_(box), margin_(margin) {
        if constexpr (!is_box<Shape>) {
            core_ = box_of(hull_corners(convex_form(shape)).view());
            radius_ = static_cast<double>(radius_of(convex_form(shape)));
        }
        const Vec2<F> extent{difference<F>(box.x2, box.x1), difference<F>(box.y2, box.y1)};
        size_ = extent.x + extent.y;
        // This also rules out a shape that is invalid or infinite.
        applies_ = extent.x > margin && extent.y > margin &&
                   size_ < coordinate_limit<float> * F{epsilon<F>} &&
                   taxicab_length(wanted) + drop <= times(size_, longest_in_sizes) &&
                   (is_box<Shape> || core_.x1 == core_.x2 || core_.y1 == core_.y2);

        const Ways none = Ways::splat(0), margins = Ways::splat(margin);
        const Ways step = each_way(wanted), pull = each_way(down).at_least(none);
        pressed_ = none.below(step + pull);
        // A round shape's bounds are rounded, so they cannot tell that it only touches.
        if (is_box<Shape> || std::is_integral_v<R>) idle_ = none.equal(step) & ~pressed_;
        front_ = fronts_of(box);
        const Ways way = step + pull * Ways::splat(drop);
        reach_ = way.at_least(none) + margins;
        clear_ = front_ + (way + margins).at_least(none);
        covering_ = fronts_of(core_) + (step.at_most(none) - margins);
    }

    // Whether the move is of this kind.
    template <class Set>
    HANTEI_DETAIL_INLINE bool run(Set& set) {
        if (!applies_ || (HANTEI_DETAIL_FAST_MATH && !is_finite_box(box_))) return false;
        const WindowProbe<T> probe{from_raw<T>(reached_box()), {}};
        const auto take_form = [&]([[maybe_unused]] const auto& form) HANTEI_DETAIL_INLINE_LAMBDA {
            if constexpr (is_box<Bare<decltype(form)>>) return take(places_of(form));
            return false;
        };
        const auto take_member = [&](const auto& reader, Id /*number*/) HANTEI_DETAIL_INLINE_LAMBDA {
            return for_each_solid(
                reader, box_, probe, invalid, [&](Position /*j*/, auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
                    return !reader.is_one_way(element) && motion_of(reader, element) == Vec2<F>{} &&
                           detail::for_each_form(
                               reader.hitbox(element), [&] { return probe.box; }, take_form);
                });
        };
        const Vec2<F> wanted = motion;
        return for_each_member(set, take_member) && x_.solid == x_.face && y_.solid == y_.face &&
               (x_.corner >= x_.face || y_.corner >= y_.face) && cut_short<&Vec2<F>::x>(x_.face, wanted) &&
               cut_short<&Vec2<F>::y>(y_.face, wanted);
    }

    Vec2<F> motion;
    Vec2<F> stop{};  // On each axis, the normal of the face that has stopped the shape, or zero.
    InvalidCount invalid;

private:
    // A longer move would search the area of its bounds, and its other part would seldom stay on one face.
    static constexpr F longest_in_sizes = 2;

    static constexpr unsigned along_x = 0b0101, along_y = 0b1010, forward = 0b0011, every_way = 0b1111;

    // The nearest sides that lie ahead on one axis.
    struct Ahead {
        F solid = highest<F>;   // Of a solid that only a stop on this axis keeps the shape from.
        F face = highest<F>;    // Of one of those that covers the whole move along the other axis.
        F corner = highest<F>;  // Of a solid that lies ahead on both axes.
    };

    HANTEI_DETAIL_INLINE static Ways each_way(const Vec2<F>& v) { return Ways::of(v.x, v.y, -v.x, -v.y); }

    // Places are exact. Whole ones count from the shape, since a double cannot hold them all.
    HANTEI_DETAIL_INLINE Aabb<F> places_of(const Aabb<R>& box) const {
        if constexpr (std::is_integral_v<R>) {
            return box_from({box_.x1, box_.y1}, box);
        } else {
            return HANTEI_DETAIL_FAST_MATH ? finite_box(box) : box;
        }
    }

    HANTEI_DETAIL_INLINE Ways fronts_of(const Aabb<R>& box) const {
        const Aabb<F> at = places_of(box);
        return Ways::of(at.x2, at.y2, at.x1, at.y1) * Ways::of(1, 1, -1, -1);
    }

    HANTEI_DETAIL_INLINE Aabb<R> reached_box() const {
        F to[4];
        if constexpr (std::is_integral_v<R>) {
            reach_.store(to);
            return moved_sides(box_, {-to[2], -to[3], to[0], to[1]});
        } else {
            ((front_ + reach_) * Ways::of(1, 1, -1, -1)).store(to);
            return {to[2], to[3], to[0], to[1]};
        }
    }

    // Less than the `touch` of the move's tolerance, and more than its skin, in a few operations.
    HANTEI_DETAIL_INLINE F least_touch() const {
        if constexpr (std::is_integral_v<R>) {
            return 0;
        } else {
            constexpr F errors = MoveTolerance::skin_errors + MoveTolerance::drift_on_axis;
            return times(larger(std::abs(box_.x1), std::abs(box_.y1)), errors * epsilon<F>) +
                   times(size_, errors * motion_roundings * F{epsilon<float>});
        }
    }

    // Returns whether the solid is of one of the two kinds.
    HANTEI_DETAIL_RELEASE_INLINE bool take(const Aabb<F>& solid) {
        const Ways sides = Ways::of(solid.x1, solid.y1, solid.x2, solid.y2) * Ways::of(1, 1, -1, -1);
        const unsigned apart = ~sides.below(front_);
        if ((sides.below(clear_) & ~(apart & idle_)) != every_way) return true;
        const unsigned ahead = apart & pressed_, covered = sides.below(covering_);
        const auto side_on = [&](unsigned axis, F low, F high) HANTEI_DETAIL_INLINE_LAMBDA {
            return (ahead & axis & forward) != 0 ? low : -high;
        };
        const auto add = [](Ahead& least, F side, bool covers) HANTEI_DETAIL_INLINE_LAMBDA {
            least.solid = smaller(least.solid, side);
            least.face = smaller(least.face, covers ? side : highest<F>);
        };
        if ((ahead & along_x) == 0) {
            add(y_, side_on(along_y, solid.y1, solid.y2), (covered & along_x) == along_x);
        } else if ((ahead & along_y) == 0) {
            add(x_, side_on(along_x, solid.x1, solid.x2), (covered & along_y) == along_y);
        } else {
            x_.corner = smaller(x_.corner, side_on(along_x, solid.x1, solid.x2));
            y_.corner = smaller(y_.corner, side_on(along_y, solid.y1, solid.y2));
        }
        return ahead != 0;
    }

    // Stops one part of the motion at a face, if there is one. Returns false if it would not plainly get
    // there.
    template <F Vec2<F>::*Part>
    HANTEI_DETAIL_RELEASE_INLINE bool cut_short(F face, const Vec2<F>& wanted) {
        if (face == highest<F>) return true;
        const bool is_forward = (pressed_ & forward & (Part == &Vec2<F>::x ? along_x : along_y)) != 0;
        const Aabb<F> core = places_of(core_);
        const F front = is_forward ? Vec2<F>{core.x2, core.y2}.*Part : -(Vec2<F>{core.x1, core.y1}.*Part);
        const double gap = difference<double>(face, front) - radius_;
        stop.*Part = is_forward ? -1 : 1;
        motion.*Part = 0;
        if (HANTEI_DETAIL_LIKELY(gap <= double{least_touch()})) return gap >= 0;

        const MoveTolerance tolerance =
            MoveTolerance::of(numbers_of<R>, double_box(box_), double{size_}, double{taxicab_length(wanted)});
        if (gap <= tolerance.touch) return true;
        const Aabb<F> at = places_of(box_);
        motion.*Part =
            converted<F>(stop_at_face(is_forward ? gap : -gap, double{Vec2<F>{at.x1, at.y1}.*Part},
                                      double{Vec2<F>{at.x2, at.y2}.*Part}, numbers_of<R>, tolerance));
        return gap < double{std::abs(wanted.*Part) - margin_};
    }

    Aabb<R> box_, core_;
    double radius_ = 0;
    F margin_, size_ = 0;
    bool applies_ = false;

    unsigned pressed_ = 0;  // The ways that it moves or is pulled.
    unsigned idle_ = 0;     // Those of an axis on which it does neither.
    Ways front_{}, reach_{};
    Ways clear_{};     // It ends so far from a solid with any side beyond these that it needs no skin.
    Ways covering_{};  // A face whose two ends are before these is level with the core from start to end.
    Ahead x_, y_;
};

}  // namespace hantei::detail::mover
