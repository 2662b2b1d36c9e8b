// The corners of the convex hull of any number of points, with no memory but that for the corners.
//
// This is Quickhull (Eddy 1977, Bykat 1978). It starts from the first and the last point by `comes_before`,
// and splits each side at the point that lies farthest outside of it, until there is none. Each side takes
// one pass over the points.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <type_traits>

#include "hull.hpp"
#include "precision.hpp"

namespace hantei::detail {

// Like `orientation`, but 0 where moving each point by `slack` could put the three in line.
template <class T>
int clear_orientation(const Vec2<T>& a, const Vec2<T>& b, const Vec2<T>& c, [[maybe_unused]] T slack) {
    if constexpr (std::is_floating_point_v<T>) {
        const auto u = difference<Precise<T>>(b, a);
        const auto v = difference<Precise<T>>(c, a);
        if (std::abs(cross(u, v)) <= (taxicab_length(u) + taxicab_length(v)) * Precise<T>{slack}) return 0;
    }
    return orientation(a, b, c);
}

// `Points` is called as `points(visit)`, and calls `visit(point)` for each of them. They are in range.
template <class T, std::size_t N, class Points>
class QuickHull {
public:
    // Points within `slack` of a side make no corner.
    QuickHull(const Points& points, const Vec2<T>& first, const Vec2<T>& last, T slack)
        : points_(points), slack_(slack), corners_{first, last}, count_(first == last ? 1 : 2) {}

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
        return clear_orientation(from, to, farthest, slack_) < 0 ? std::optional(farthest) : std::nullopt;
    }

    // Rounding can make a point in the middle of a side the farthest one.
    void drop_flat_corners() {
        for (std::size_t k = count_; k-- > 0 && count_ > N;) {
            const Vec2<T> before = corners_[(k + count_ - 1) % count_], after = corners_[(k + 1) % count_];
            if (count_ < 3 || clear_orientation(before, after, corners_[k], slack_) != 0) continue;
            for (std::size_t later = k + 1; later < count_; ++later) corners_[later - 1] = corners_[later];
            --count_;
        }
    }

    const Points& points_;
    T slack_;
    std::array<Vec2<T>, 2 * N + 2> corners_;
    std::size_t count_;
};

}  // namespace hantei::detail
