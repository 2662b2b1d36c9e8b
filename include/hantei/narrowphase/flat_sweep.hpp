// An open sweep of a point at a line, or of two segments that are parallel.
//
// Neither has an inside, so once they touch nothing tells from which side the point came. It therefore never
// gets to touch: it stops a skin short, and a motion that would end on the line is a hit too. For the
// same reason a path that cuts off an end of the line is a hit, however little it cuts.
//
// A point that slides along a slanted line is rounded in every step, and would drift through it. A sweep
// cannot push it back, but it can tilt the normal by a trifle, so that the slide leads away from the line.
#pragma once

#include <cmath>

#include "difference.hpp"

namespace hantei::detail {

// The Minkowski difference of such a pair: a line, as it is seen from the origin.
template <class F>
struct FlatGap {
    Separation<F> front;  // Square to the line, toward it.
    F first, last;        // Where it starts and ends, along the normal turned left.

    template <class Difference>
    static FlatGap of(const Difference& shapes, const Vec2<F>& normal) {
        const Vec2<F> along = turned_left(normal);
        return {{normal, shapes.gap(normal)}, shapes.gap(along), -shapes.gap(-along)};
    }

    bool is_beside(const Vec2<F>& place, F margin) const {
        const F along = cross(front.normal, place);
        return first - margin <= along && along <= last + margin;
    }
};

// The hit, or the miss, of a point that has sunk too far toward a line. It is blocked unless it rises by more
// than rounding can take back, and its normal leans so that a slide along that does.
template <class F>
Entry<F> lifted(const Entry<F>& hit, const Vec2<F>& normal, const Vec2<F>& motion, const Skin<F>& skin) {
    const F drift = skin.drift_along(normal), slide = cross(normal, motion);
    if (drift == 0 || std::abs(slide) <= drift || dot(normal, motion) <= -drift) return hit;
    const F tilt = 2 * drift / slide;
    return {0, std::abs(tilt) <= F{most_lift_sine} ? to_polar(normal + turned_left(normal) * tilt).direction
                                                   : normal};
}

// `passes_by(axis)` says whether the path only grazes the line's end. It is asked with each of the two axes
// across the motion, and the gap along that.
template <class Difference, class F, class PassesBy>
Entry<F> sweep_flat(const Difference& shapes, Vec2<F> normal, const Vec2<F>& motion, const Skin<F>& skin,
                    PassesBy passes_by) {
    if (shapes.gap(normal) < 0) normal = -normal;
    const auto line = FlatGap<F>::of(shapes, normal);
    const F gap = line.front.width, closing = dot(normal, motion);
    const F width = skin.along(normal), least = skin.least_along(normal);
    if (gap <= skin.own_error) return {};

    // It must not end within the least gap, nor be there when it passes an end, where another line may stop
    // it. Only a path from afar may go exactly through the end.
    const Vec2<F> across = turned_left(to_polar(motion).direction);
    const Separation<F> left{across, shapes.gap(across)}, right{-across, shapes.gap(-across)};
    const bool may_graze = gap > width + least && std::abs(larger(left.width, right.width)) <= skin.own_error;
    const F leaves = Slab<F>::of(line.first, line.last, cross(normal, motion), Edges::closed).leave;
    const bool ends_near = std::abs(gap - closing) <= least && line.is_beside(motion, width),
               passes_near =
                   leaves >= 0 && leaves < 1 && std::abs(gap - times(closing, leaves)) <= least && !may_graze;
    const bool is_hit = closing > 0 && (ends_near || passes_near ||
                                        (closing >= gap && !passes_by(left) && !passes_by(right)));
    const Entry<F> hit = is_hit ? Entry<F>{positive_part(gap - width) / closing, normal} : Entry<F>{};
    HANTEI_DETAIL_ASSERT(!is_hit || hit.time <= 1);
    // A hit is tilted a little sooner than a slide is blocked, so that a game needs no second sweep.
    const bool has_sunk =
        gap < (is_hit ? (least + width) / 2 : least) && (is_hit || line.is_beside({}, width));
    return has_sunk ? lifted(hit, normal, motion, skin) : hit;
}

// The normal of a difference that is a line, or else zero.
template <class Difference, class F>
Vec2<F> normal_if_flat(const Difference& shapes, const Tolerance<F>& tolerance) {
    Vec2<F> normal{};
    F thinnest = lowest<F>;
    if (shapes.radius > 0) return normal;
    shapes.for_each_face([&](const auto& face) {
        const F thickness = face.width + shapes.gap(-face.normal);
        const Vec2<F> along = turned_left(face.normal);
        const bool is_line = shapes.gap(along) + shapes.gap(-along) < thickness;
        if (thickness < larger(thinnest, -tolerance.along(face.normal)) || !is_line) return;
        thinnest = thickness;
        normal = face.normal;
    });
    return normal;
}

}  // namespace hantei::detail
