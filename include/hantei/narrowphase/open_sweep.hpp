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

}  // namespace hantei::detail
