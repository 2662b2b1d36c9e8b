// A sweep under Edges::open: only a motion that goes into the other shape hits it.
//
// Shapes that are within rounding of each other count as touching. There are three ways to start:
//
// - Apart. It is a hit if all that the shape covers on its way penetrates the other by more than rounding.
//   For polygons that is the separating axis test, with one more axis across the motion. So crossing a shape
//   that has no area is a hit too, while grazing and just arriving are not.
// - Touching. The same, but a short motion is lengthened first. Otherwise steps that are each smaller than
//   the rounding would creep through a floor. A hit is at time 0.
// - Overlapping. It is a hit at time 0 if the least push that parts them grows, which takes every face that
//   gives that push to close in.
#pragma once

#include <cmath>

#include "difference.hpp"

namespace hantei::detail {

// `Difference` is one of those in difference.hpp. `Tolerances` is a Tolerance, or has the same members.
template <class Difference, class F, class Tolerances>
class OpenSweep {
public:
    OpenSweep(const Difference& shapes, const Vec2<F>& motion, const Tolerances& tolerance)
        : shapes_(shapes), motion_(motion), heading_(to_polar(motion)), tolerance_(tolerance) {
        HANTEI_DETAIL_ASSERT(motion != Vec2<F>{});
    }

    // For shapes that touch or overlap, by this separation: whether the motion goes into the other one.
    bool is_blocked(const Separation<F>& start) const {
        const F allowed = tolerance_.along(start.normal);
        HANTEI_DETAIL_ASSERT(start.width <= allowed);
        if (start.width < -allowed) return goes_deeper(start);
        const F length = 2 * tolerance_.most() / tolerance_.parallel_sine;
        const Vec2<F> path = heading_.length < length ? heading_.direction * length : motion_;
        return dot(start.normal, motion_) > 0 && penetrates(path, allowed);
    }

    // Shapes that touch with a gap between them hit at time 0 only if `may_close_gap`, and else once it is
    // closed.
    Entry<F> first_hit(bool may_close_gap) const {
        const Separation<F> start = shapes_.separation();
        if (start.width <= tolerance_.along(start.normal)) {
            if (!is_blocked(start)) return {};
            if (start.width <= 0 || may_close_gap) return {0, start.normal};
            const Entry<F> entry = shapes_.entry(motion_, shapes_.radius);
            return entry.time <= 1 ? Entry<F>{positive_part(entry.time), entry.normal} : Entry<F>{};
        }

        const Entry<F> entry = shapes_.entry(motion_, shapes_.radius);
        const bool is_reached = entry.time <= 1 && dot(start.normal, motion_) > 0;
        return is_reached && penetrates(motion_, tolerance_.along(entry.normal))
                   ? Entry<F>{positive_part(entry.time), entry.normal}
                   : Entry<F>{};
    }

private:
    bool closes_in(const Vec2<F>& normal) const {
        return dot(normal, heading_.direction) > tolerance_.parallel_sine;
    }

    bool goes_deeper(const Separation<F>& start) const {
        const F core = start.width + shapes_.radius;
        bool is_deeper = closes_in(start.normal), has_faces = false;
        shapes_.for_each_face([&](const Separation<F>& face) {
            has_faces = true;
            if (face.width >= core - tolerance_.along(face.normal)) is_deeper &= closes_in(face.normal);
        });
        // Two discs with one centre are as deep as they can be.
        return is_deeper && (has_faces || core > tolerance_.most());
    }

    // The path leads toward the other shape. `allowed` is the tolerance where it gets there.
    bool penetrates(const Vec2<F>& path, F allowed) const {
        if (shapes_.radius > allowed) return shapes_.entry(path, shapes_.radius - allowed).time <= 1;
        bool is_parted = false;
        const auto try_axis = [&](const Separation<F>& axis) {
            const F least_gap = axis.width - positive_part(dot(axis.normal, path)) - shapes_.radius;
            is_parted |= least_gap >= -tolerance_.along(axis.normal);
        };
        shapes_.for_each_face(try_axis);
        for (const Vec2<F>& across : {turned_left(heading_.direction), -turned_left(heading_.direction)})
            try_axis({across, shapes_.gap(across)});
        return !is_parted;
    }

    const Difference& shapes_;
    Vec2<F> motion_;
    Polar<F> heading_;
    const Tolerances& tolerance_;
};

// An open sweep of a point at a line, or of two segments that are parallel.
//
// Neither has an inside, so once they touch nothing tells from which side the point came. It therefore never
// gets to touch: it stops a skin short, and a motion that would end on the line is a hit too. For the
// same reason a path that cuts off an end of the line is a hit, however little it cuts.
//
// A point that slides along a slanted line is rounded in every step, and would drift through it. A sweep
// cannot push it back, but it can tilt the normal by a trifle, so that the slide leads away from the line.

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
        if (thickness < larger(thinnest, -tolerance.along(face.normal))) return;
        const Vec2<F> along = turned_left(face.normal);
        const bool is_line = shapes.gap(along) + shapes.gap(-along) < thickness;
        if (!is_line) return;
        thinnest = thickness;
        normal = face.normal;
    });
    return normal;
}

}  // namespace hantei::detail
