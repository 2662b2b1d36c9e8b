// Shortcuts for a ray at a disc or a small polygon. They decide only what rounding cannot change.
//
// As in entry.hpp, the ray's line enters a polygon by the side that leads from its left to its right. Here
// all corners are classed at once, and only that side's time is worked out, in doubles.
#pragma once

#include <cmath>
#include <cstddef>

#include "../core/bits.hpp"
#include "entry.hpp"
#include "small_polygon.hpp"

namespace hantei::detail {

enum class Verdict { miss, hit, unsure };

// Which corners lie clearly to each side of a line.
struct Flanks {
    unsigned left, right;
};

template <std::size_t First, class T, class AnyRing>
HANTEI_DETAIL_RELEASE_INLINE Flanks flanks_of(const AnyRing& ring, const Vec2<T>& from, const Vec2<T>& motion,
                                              T least_doubt) {
    using Q = Quad<T>;
    // This is more than a float's rounding, and keeps a double's line from being too near a side to time.
    constexpr T margin = 0x1p-20;
    const CornerLanes<T> corners = CornerLanes<T>::template of<First>(ring.corners).from(from);
    const Q up = Q::splat(motion.x) * corners.y, over = Q::splat(motion.y) * corners.x;
    const Q doubt = (up.size() + over.size()) * Q::splat(margin) + Q::splat(least_doubt);
    return {doubt.below(up - over) << First, doubt.below(over - up) << First};
}

// A point that is valid, and a motion that is in range. It sets `entry` for a hit.
template <class S, class T>
HANTEI_DETAIL_RELEASE_INLINE Verdict ray_at_polygon(const Vec2<T>& from, const Vec2<T>& motion,
                                                    const S& polygon, Entry<double>& entry) {
    if (HANTEI_DETAIL_UNLIKELY(!is_plain(polygon))) return Verdict::unsure;
    const auto& ring = ring_of(polygon);
    constexpr unsigned lanes = most_corners<Bare<decltype(ring)>> <= 4 ? 4 : 8, all = (1U << lanes) - 1;
    // The general routine looks at what lies within the game's rounding, and within a point's skin.
    const T overshoot = times(taxicab_length(from) + taxicab_length(motion), search_margin<T>);
    const T least_doubt =
        least_normal<T> + (is_segment_like<S> ? times(overshoot, taxicab_length(motion)) : 0);
    Flanks flanks = flanks_of<0>(ring, from, motion, least_doubt);
    if constexpr (lanes > 4) {
        const Flanks more = flanks_of<4>(ring, from, motion, least_doubt);
        flanks = {flanks.left | more.left, flanks.right | more.right};
    }
    if (flanks.left == all || flanks.right == all) return Verdict::miss;
    if (HANTEI_DETAIL_UNLIKELY((flanks.left | flanks.right) != all)) return Verdict::unsure;

    // The ray crosses a side's line after `ahead / approach` of its motion.
    struct Crossing {
        Vec2<double> along;
        double ahead, approach, error, overshoot;
    };
    const Vec2<double> step = vec2_cast<double>(motion);
    const auto crossing = [&](unsigned starts, unsigned ends) HANTEI_DETAIL_INLINE_LAMBDA {
        const std::size_t side = lowest_bit(starts & (ends >> 1 | ends << (lanes - 1)));
        const Vec2<double> along = difference<double>(ring.corners[side + 1], ring.corners[side]);
        const Vec2<double> start = difference<double>(ring.corners[side], from);
        const double error =
            times(taxicab_length(along) * (taxicab_length(start) + taxicab_length(step)), general_error);
        return Crossing{along, cross(along, start), cross(along, step), error,
                        times<double>(overshoot, taxicab_length(along))};
    };
    const Crossing in = crossing(flanks.left, flanks.right);
    if (in.ahead > in.approach + in.error + in.overshoot) return Verdict::miss;
    if (in.ahead > in.error && in.ahead < in.approach - in.error && in.error > least_normal<double>) {
        entry = {in.ahead / in.approach, turned_left(to_polar(in.along).direction)};
        return Verdict::hit;
    }
    const Crossing out = crossing(flanks.right, flanks.left);
    return out.ahead > out.error + out.overshoot ? Verdict::miss : Verdict::unsure;
}

// Any two discs, valid or not.
template <class P, class Q, class F>
HANTEI_DETAIL_RELEASE_INLINE Verdict disc_at_disc(const P& p, const Vec2<F>& motion, const Q& q,
                                                  Entry<F>& entry) {
    constexpr F margin = 0x1p-30;
    const Vec2<F> center = difference<F>(as_circle(q).center, as_circle(p).center);
    const F radius = static_cast<F>(as_circle(p).radius) + static_cast<F>(as_circle(q).radius);
    const F speed_square = dot(motion, motion), reach = squared(radius), allowed = times(reach, speed_square);
    const F aside_square = squared(cross(motion, center));
    if (aside_square > times(allowed, 1 + margin) + least_normal<F>) return Verdict::miss;

    const bool starts_outside = dot(center, center) > times(reach, 1 + margin);
    const bool goes_through = aside_square < times(allowed, 1 - margin) && allowed > least_normal<F>;
    if (HANTEI_DETAIL_UNLIKELY(!(starts_outside && goes_through && is_plain(p) && is_plain(q))))
        return Verdict::unsure;
    entry = line_enters_disc(motion, center, radius);
    if (entry.time < 0 ? dot(motion, center) < 0 : entry.time > 1 + margin) return Verdict::miss;
    return entry.time > 0 && entry.time < 1 - margin ? Verdict::hit : Verdict::unsure;
}

}  // namespace hantei::detail
