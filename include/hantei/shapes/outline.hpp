// Concave polygons and polylines of any size, and the curved shapes that are made of them.
#pragma once

#include <cmath>
#include <initializer_list>

#include "arithmetic.hpp"
#include "edge_tree.hpp"

namespace hantei {

namespace detail {

// A range of points as an EdgeTree's `trace` of one ring.
template <class T, class Range>
auto trace_of(const Range& points) {
    return [&points](auto add, auto end) {
        for (const auto& point : points) add(raw_value(Vec2<T>{point.x, point.y}));
        end();
    };
}

// An ellipse, as corners that lie on it.
template <class T>
struct Curve {
    using F = Real<T>;
    static constexpr F full_turn = static_cast<F>(4 * quarter_turn);

    Vec2<T> center;
    Vec2<F> radii;
    F angle = 0;

    // A chord over the angle a is r (1 - cos(a / 2)) inside its circle, which is below r a^2 / 8. An ellipse
    // is a squashed circle.
    template <class Add>
    void add_arc(F from, F to, F error, Add& add) const {
        constexpr double least_error = 1e-9, most_error = 0.25;
        const double step = std::sqrt(8 * smaller<double>(larger<double>(error, least_error), most_error));
        const auto count = static_cast<int>(std::abs(static_cast<double>(to - from)) / step) + 1;
        const Vec2<F> axis = unit_vector(angle);
        // The end of a full turn is a rounding away from its start, and would leave a sliver of an edge.
        const int last = std::abs(to - from) >= full_turn ? count - 1 : count;
        for (int k = 0; k <= last; ++k) {
            const Vec2<F> unit = unit_vector(
                k == count ? to : from + times(to - from, static_cast<F>(k) / static_cast<F>(count)));
            const Vec2<F> arm = axis * times(unit.x, radii.x) + turned_left(axis) * times(unit.y, radii.y);
            add(raw_value(stepped(center, arm)));
        }
    }

    bool is_valid(F error) const {
        return is_length(radii.x) && is_length(radii.y) && in_range(radii) && in_range(angle) &&
               is_length(error);
    }
};

}  // namespace detail

/// A filled polygon that may be concave, of any size, in either winding. It is filled even-odd, so repeated
/// points, spikes, slivers and rings that touch or cross are all fine; its edges belong to it. With no
/// points, or a NaN among them, it is invalid.
///
/// It is one solid: no normal comes from an edge that has solid on both sides, and a shape inside it leaves
/// by the nearest edge. A test costs about the logarithm of its corners, plus the edges that are near.
///
/// It owns its corners, which never change. A copy or a `place` shares them, and any threads may do that at
/// once; only turning or scaling integer coordinates copies them. Its `Memory` must outlive every copy, and
/// gets its block back on the thread that destroys the last.
template <class T>
class Outline : public detail::SolidShape<T> {
    using F = detail::Real<T>;

public:
    /// The share of its largest radius by which a curved outline may fall short of the curve, unless told
    /// otherwise.
    static constexpr F default_error = static_cast<F>(0.002);

    /// From a range of points with members `x` and `y`, which is read twice. The last is joined to the first.
    template <class Range = std::initializer_list<Vec2<T>>>
    [[nodiscard]] static Outline from_points(const Range& points, const Memory& memory = {}) {
        return traced(memory, detail::trace_of<T>(points));
    }

    /// From a range of such ranges. A ring within another is a hole, and one within that an island.
    template <class Rings = std::initializer_list<std::initializer_list<Vec2<T>>>>
    [[nodiscard]] static Outline from_rings(const Rings& rings, const Memory& memory = {}) {
        return traced(memory, [&](auto add, auto end) {
            for (const auto& ring : rings) detail::trace_of<T>(ring)(add, end);
        });
    }

    /// An ellipse that is turned by `angle`, in radians from +x toward +y.
    ///
    /// Here and below, the corners lie on the curve and are then rounded to `T`. The edges stay within
    /// `error` times the largest radius of it; an `error` below 1e-9 counts as that. A NaN, an infinity or a
    /// negative length makes the outline invalid.
    [[nodiscard]] static Outline ellipse(const Vec2<T>& center, const Vec2<T>& radii, F angle = 0,
                                         F error = default_error, const Memory& memory = {}) {
        const detail::Curve<T> curve{center, detail::vec2_cast<F>(radii), angle};
        if (!curve.is_valid(error)) return {};
        return traced(memory, [&](auto add, auto end) {
            curve.add_arc(0, full_turn, error, add);
            end();
        });
    }

    /// The part of a ring from `spread / 2` before the angle `direction` to as far after it, such as a
    /// sword's arc. An inner radius that exceeds the outer one is invalid.
    [[nodiscard]] static Outline ring_sector(const Vec2<T>& center, T inner_radius, T outer_radius,
                                             F direction, F spread, F error = default_error,
                                             const Memory& memory = {}) {
        const Vec2<F> radii = detail::vec2_cast<F>(Vec2<T>{inner_radius, outer_radius});
        const detail::Curve<T> inner{center, {radii.x, radii.x}, direction},
            outer{center, {radii.y, radii.y}, direction};
        if (!inner.is_valid(error) || !outer.is_valid(error) || radii.y < radii.x ||
            !detail::is_length(spread))
            return {};
        const bool is_full = spread >= full_turn;
        const F half = (is_full ? full_turn : spread) / 2;
        return traced(memory, [&](auto add, auto end) {
            outer.add_arc(-half, half, error, add);
            if (is_full) end();
            if (!is_full || radii.x > 0) inner.add_arc(half, -half, error, add);
            end();
        });
    }

    /// The same with no hole, such as a cone of vision.
    [[nodiscard]] static Outline sector(const Vec2<T>& center, T radius, F direction, F spread,
                                        F error = default_error, const Memory& memory = {}) {
        return ring_sector(center, detail::from_raw<T>(0), radius, direction, spread, error, memory);
    }

    /// All that lies between two circles.
    [[nodiscard]] static Outline ring(const Vec2<T>& center, T inner_radius, T outer_radius,
                                      F error = default_error, const Memory& memory = {}) {
        return ring_sector(center, inner_radius, outer_radius, 0, full_turn, error, memory);
    }

private:
    static constexpr F full_turn = detail::Curve<T>::full_turn;

    template <class Trace>
    static Outline traced(const Memory& memory, Trace trace) {
        Outline outline;
        outline.form_ = {trace, true, memory};
        return outline;
    }
};

/// An open line through any number of points, with no inside. It can be met from either side, and has no
/// seams: no normal comes from the end of an edge that the next one continues. To close it, repeat its first
/// point. Its cost, its validity and its memory are as for an `Outline`.
template <class T>
class Chain : public detail::SolidShape<T> {
public:
    /// From a range of points with members `x` and `y`, which is read twice.
    template <class Range = std::initializer_list<Vec2<T>>>
    [[nodiscard]] static Chain from_points(const Range& points, const Memory& memory = {}) {
        Chain chain;
        chain.form_ = {detail::trace_of<T>(points), false, memory};
        return chain;
    }
};

}  // namespace hantei
