// Convex polygons.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <type_traits>

#include "../core/error.hpp"
#include "faces.hpp"
#include "hull.hpp"
#include "shape_traits.hpp"

namespace hantei {
namespace detail {

struct PolygonAccess;

// Like `orientation`, but 0 where moving each point by `slack` could put the three in line.
template <class T>
int clear_orientation(const Vec2<T>& a, const Vec2<T>& b, const Vec2<T>& c, [[maybe_unused]] T slack) {
    if constexpr (std::is_floating_point_v<T>) {
        const auto u = difference<Precise<T>>(b, a);
        const auto v = difference<Precise<T>>(c, a);
        const auto reach = std::abs(u.x) + std::abs(u.y) + std::abs(v.x) + std::abs(v.y);
        if (std::abs(cross(u, v)) <= reach * Precise<T>{slack}) return 0;
    }
    return orientation(a, b, c);
}

// Whether no side of the outline has points on both sides of it, give or take the rounding of the points.
template <class T>
bool is_convex(const Vec2<T>* points, std::size_t count, [[maybe_unused]] const Aabb<T>& box) {
    T slack{};
    if constexpr (std::is_floating_point_v<T>) {
        slack =
            2 * std::numeric_limits<T>::epsilon() * larger(larger(-box.x1, box.x2), larger(-box.y1, box.y2));
    }
    for (std::size_t from = count - 1, to = 0; to < count; from = to++) {
        bool left = false;
        bool right = false;
        for (std::size_t i = 0; i < count; ++i) {
            const int side = clear_orientation(points[from], points[to], points[i], slack);
            left |= side > 0;
            right |= side < 0;
        }
        if (left && right) return false;
    }
    return true;
}

}  // namespace detail

/// A filled convex polygon of up to `N` points, in either winding. Repeated and collinear points are fine.
/// More than `N` points, or an outline that is concave or crosses itself, raises `Error`. With no points, or
/// a NaN among them, it is invalid.
template <class T, std::size_t N = 8>
class Polygon {
    static_assert(std::is_arithmetic_v<T>, "hantei: a Polygon needs a built-in integer or floating type");
    static_assert(N >= 1 && N <= 1024, "hantei: a Polygon holds 1 to 1024 points; choose N in that range");

public:
    Polygon() = default;
    Polygon(std::initializer_list<Vec2<T>> points) : Polygon(from_points(points)) {}

    /// From any range of points with members `x` and `y`.
    template <class Range>
    [[nodiscard]] static Polygon from_points(const Range& range) {
        std::array<Vec2<T>, N> points{};
        std::size_t count = 0;
        for (const auto& point : range) {
            if (count == N)
                detail::fail("hantei: too many points for this Polygon; raise N in Polygon<T, N>");
            points[count++] = {point.x, point.y};
        }
        const Polygon polygon = around(points, count);
        if (polygon.size() != 0 && !detail::is_convex(points.data(), count, polygon.bounds_)) {
            detail::fail(
                "hantei: a Polygon's outline is concave or crosses itself; list its points in order, or "
                "split "
                "it into a Compound of convex parts");
        }
        return polygon;
    }

    /// The corners, without repeated and collinear points, turning from +x toward +y. None if it is invalid.
    const Vec2<T>* begin() const { return outline_.corners.data(); }
    const Vec2<T>* end() const { return begin() + size(); }
    const Vec2<T>& operator[](std::size_t index) const { return outline_.corners[index]; }
    std::size_t size() const {
        return bounds_.x2 < bounds_.x1 ? 0 : detail::larger<std::size_t>(outline_.sides, 1);
    }

private:
    friend struct detail::PolygonAccess;
    friend struct ShapeTraits<Polygon>;

    static Polygon around(const std::array<Vec2<T>, N>& points, std::size_t count) {
        Polygon polygon;
        if (count != 0) polygon.bounds_ = detail::box_around(points, count);
        if (polygon.size() == 0) return polygon;
        polygon.outline_ = detail::convex_hull(points, count);
        if constexpr (detail::keeps_faces<T, N>)
            polygon.faces_ = detail::faces_of(polygon.outline_, polygon.bounds_);
        return polygon;
    }

    Aabb<T> bounds_ = detail::invalid_box<T>();
    detail::Outline<T, N> outline_{};
    std::conditional_t<detail::keeps_faces<T, N>, detail::Faces<T, N>, detail::None> faces_{};
};

template <class T, std::size_t N>
struct ShapeTraits<Polygon<T, N>> {
    HANTEI_DETAIL_INLINE static Aabb<T> bounds(const Polygon<T, N>& polygon) { return polygon.bounds_; }
};

namespace detail {

struct PolygonAccess {
    template <class T, std::size_t N>
    HANTEI_DETAIL_INLINE static const Outline<T, N>& outline(const Polygon<T, N>& polygon) {
        return polygon.outline_;
    }

    template <class T, std::size_t N>
    HANTEI_DETAIL_INLINE static const Faces<T, N>& faces(const Polygon<T, N>& polygon) {
        return polygon.faces_;
    }

    // The convex hull of any points.
    template <class T, std::size_t N>
    static Polygon<T, N> around(const std::array<Vec2<T>, N>& points, std::size_t count) {
        return Polygon<T, N>::around(points, count);
    }
};

}  // namespace detail
}  // namespace hantei
