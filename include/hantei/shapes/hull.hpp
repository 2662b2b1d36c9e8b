// The one form that the general routines see: a convex hull. Round shapes add a radius to it.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "../core/assert.hpp"
#include "arithmetic.hpp"
#include "precision.hpp"

namespace hantei::detail {

// Corners run counter-clockwise from the first by `comes_before`, and end with that one again. Those up to
// `turn`, the last by `comes_before`, are the lower chain; the rest are the upper chain. A point has no
// sides, and a segment has two.
template <class T>
struct Hull {
    const Vec2<T>* corners;
    std::size_t turn;
    std::size_t sides;

    HANTEI_DETAIL_INLINE const Hull& view() const { return *this; }
};

// The sign of the turn from the direction a-to-b to the direction c-to-d, positive to the left. Exact for
// integers.
template <class T>
int turn_between(const Vec2<T>& a, const Vec2<T>& b, const Vec2<T>& c, const Vec2<T>& d) {
    const auto sign = [&](auto zero) {
        const auto u = difference<decltype(zero)>(b, a);
        const auto v = difference<decltype(zero)>(d, c);
        return int{turns_left(u, v)} - int{turns_left(v, u)};
    };
    if constexpr (std::is_integral_v<T>) {
        const bool fits = larger(taxicab_length(difference<double>(b, a)),
                                 taxicab_length(difference<double>(d, c))) < int64_span;
        return fits ? sign(std::int64_t{}) : sign(HugeInt{});
    } else {
        return sign(Precise<T>{});
    }
}

// The sign of the turn from a through b to c.
template <class T>
int orientation(const Vec2<T>& a, const Vec2<T>& b, const Vec2<T>& c) {
    return turn_between(a, b, a, c);
}

// Storage for a hull of up to N corners.
template <class T, std::size_t N>
struct HullCorners {
    std::array<Vec2<T>, N + 1> corners;
    std::uint16_t turn;
    std::uint16_t sides;

    HANTEI_DETAIL_INLINE Hull<T> view() const { return {corners.data(), turn, sides}; }
};

// The convex hull of the first `count` points (Andrew's monotone chain). If it has sides, spare corners
// repeat the first.
template <class T, std::size_t N>
HullCorners<T, N> convex_hull(std::array<Vec2<T>, N> points, std::size_t count = N) {
    HANTEI_DETAIL_ASSERT(count > 0 && count <= N);
    for (std::size_t i = 1; i < count; ++i) {
        const Vec2<T> point = points[i];
        std::size_t slot = i;
        for (; slot > 0 && comes_before(point, points[slot - 1]); --slot) points[slot] = points[slot - 1];
        points[slot] = point;
    }
    const Vec2<T> first = points[0];
    const Vec2<T> last = points[count - 1];
    HullCorners<T, N> hull{{first}, 0, 0};
    if (first == last) return hull;

    // Each point is given to one chain, so that rounding cannot put it in both.
    std::array<int, N> side{};
    for (std::size_t i = 1; i + 1 < count; ++i) side[i] = orientation(first, last, points[i]);

    const auto extend = [&hull](const Vec2<T>& point) {
        auto& corners = hull.corners;
        while (hull.sides > hull.turn &&
               orientation(corners[hull.sides - 1U], corners[hull.sides], point) <= 0) {
            --hull.sides;
        }
        corners[++hull.sides] = point;
    };
    for (std::size_t i = 1; i + 1 < count; ++i) {
        if (side[i] < 0) extend(points[i]);
    }
    extend(last);
    hull.turn = hull.sides;
    for (std::size_t i = count - 1; i > 0; --i) {
        if (side[i] > 0) extend(points[i]);
    }
    extend(first);
    HANTEI_DETAIL_ASSERT(0 < hull.turn && hull.turn < hull.sides && hull.sides <= count);
    for (std::size_t i = hull.sides; i <= N; ++i) hull.corners[i] = first;
    return hull;
}

// Like `orientation`, but 0 where moving each point by `tolerance` could put the three in line.
template <class T>
int clear_orientation(const Vec2<T>& a, const Vec2<T>& b, const Vec2<T>& c, [[maybe_unused]] T tolerance) {
    if constexpr (std::is_floating_point_v<T>) {
        const auto u = difference<Precise<T>>(b, a);
        const auto v = difference<Precise<T>>(c, a);
        if (std::abs(cross(u, v)) <= (taxicab_length(u) + taxicab_length(v)) * Precise<T>{tolerance})
            return 0;
    }
    return orientation(a, b, c);
}

// The corners of the convex hull of any number of points, with no memory but that for the corners.
//
// This is Quickhull (Eddy 1977, Bykat 1978). It starts from the first and the last point by `comes_before`,
// and splits each side at the point that lies farthest outside of it, until there is none. Each side takes
// one pass over the points.
//
// `Points` is called as `points(visit)`, and calls `visit(point)` for each of them. They are in range.
template <class T, std::size_t N, class Points>
class QuickHull {
public:
    // Points within `tolerance` of a side make no corner.
    QuickHull(const Points& points, const Vec2<T>& first, const Vec2<T>& last, T tolerance)
        : points_(points), tolerance_(tolerance), corners_{first, last}, count_(first == last ? 1 : 2) {}

    // Writes the corners and returns how many they are, or 0 if they are more than N.
    std::size_t find(std::array<Vec2<T>, N>& out) {
        for (std::size_t side = 0; side < count_ && count_ > 1;) {
            const std::optional<Vec2<T>> apex =
                farthest_outside(corners_[side], corners_[(side + 1) % count_]);
            if (!apex) {
                ++side;
                continue;
            }
            if (count_ == corners_.size()) return 0;
            for (std::size_t k = count_++; k > side + 1; --k) corners_[k] = corners_[k - 1];
            corners_[side + 1] = *apex;
        }
        drop_flat_corners();
        if (count_ > N) return 0;
        for (std::size_t k = 0; k < count_; ++k) out[k] = corners_[k];
        return count_;
    }

private:
    std::optional<Vec2<T>> farthest_outside(const Vec2<T>& from, const Vec2<T>& to) const {
        Vec2<T> farthest = from;
        points_([&](const Vec2<T>& point) {
            // Of points that are equally far, only those at the ends are corners.
            const int turn = turn_between(from, to, farthest, point);
            if (turn < 0 || (turn == 0 && comes_before(point, farthest))) farthest = point;
        });
        return clear_orientation(from, to, farthest, tolerance_) < 0 ? std::optional(farthest) : std::nullopt;
    }

    // Rounding can make a point in the middle of a side the farthest one.
    void drop_flat_corners() {
        for (std::size_t k = count_; k-- > 0 && count_ > N;) {
            const Vec2<T> before = corners_[(k + count_ - 1) % count_], after = corners_[(k + 1) % count_];
            if (count_ < 3 || clear_orientation(before, after, corners_[k], tolerance_) != 0) continue;
            for (std::size_t later = k + 1; later < count_; ++later) corners_[later - 1] = corners_[later];
            --count_;
        }
    }

    const Points& points_;
    T tolerance_;
    std::array<Vec2<T>, 2 * N + 2> corners_;
    std::size_t count_;
};

}  // namespace hantei::detail
