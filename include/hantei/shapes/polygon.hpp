// Convex polygons.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <type_traits>

#include "../core/error.hpp"
#include "hull.hpp"
#include "precision.hpp"
#include "shape_traits.hpp"

namespace hantei {
namespace detail {

template <class T, std::size_t N>
inline constexpr bool keeps_faces = is_ieee<T>&& N <= 8;

// The lines of a small floating polygon's sides, laid out so that four are tested at once. They are seen from
// its first corner, and spare lanes repeat an earlier side.
template <class T, std::size_t N>
struct Faces {
    static constexpr std::size_t lanes = N <= 4 ? 4 : 8;

    T x[lanes], y[lanes];  // The outward unit normals.
    T offset[lanes];
    T size;  // At least the polygon's width plus height; 0 if these lines would not be accurate for it.

    HANTEI_DETAIL_INLINE Vec2<T> normal(std::size_t i) const { return {x[i], y[i]}; }
};

template <class T, std::size_t N>
Faces<T, N> faces_of(const HullCorners<T, N>& hull, const Aabb<T>& box) {
    Faces<T, N> faces{};
    const T size = (box.x2 - box.x1) + (box.y2 - box.y1);
    if (hull.sides < 3 || size < T{smallest_quick_size} || size > T{largest_quick_size}) return faces;

    for (std::size_t i = 0; i < faces.lanes; ++i) {
        const std::size_t side = i < hull.sides ? i : 0;
        const Vec2<T> from = hull.corners[side];
        const Vec2<double> along = to_polar(difference<double>(hull.corners[side + 1], from)).direction;
        faces.x[i] = static_cast<T>(along.y);
        faces.y[i] = static_cast<T>(-along.x);
        faces.offset[i] = static_cast<T>(cross(difference<double>(from, hull.corners[0]), along));
    }
    for (std::size_t before = hull.sides - 1U, i = 0; i < hull.sides; before = i++) {
        if (cross(faces.normal(before), faces.normal(i)) < T{least_corner_sine}) return faces;
    }
    faces.size = size;
    return faces;
}

struct PolygonAccess;

inline constexpr std::size_t most_polygon_corners = 1024;

// A Polygon as the tests see it.
template <class T, std::size_t N>
struct PolygonData {
    Aabb<T> bounds = invalid_box<T>();
    HullCorners<T, N> hull{};
    std::conditional_t<keeps_faces<T, N>, Faces<T, N>, Absent> faces{};

    bool is_valid() const { return bounds.x1 <= bounds.x2; }

    // The convex hull of the first `count` points.
    static PolygonData around(const std::array<Vec2<T>, N>& points, std::size_t count) {
        PolygonData data;
        if (count != 0) data.bounds = box_around(points, count);
        if (!data.is_valid()) return data;
        data.hull = convex_hull(points, count);
        if constexpr (keeps_faces<T, N>) data.faces = faces_of(data.hull, data.bounds);
        return data;
    }
};

// Whether no side has points on both sides of it, give or take the rounding of the points.
template <class T>
bool is_convex(const Vec2<T>* points, std::size_t count, const Aabb<T>& box) {
    const T tolerance = corner_rounding(box);
    for (std::size_t from = count - 1, to = 0; to < count; from = to++) {
        bool left = false;
        bool right = false;
        for (std::size_t i = 0; i < count; ++i) {
            const int side = clear_orientation(points[from], points[to], points[i], tolerance);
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
    static_assert(N >= 1 && N <= detail::most_polygon_corners,
                  "hantei: a Polygon holds 1 to 1024 points; choose N in that range");

    // After the one error for a type that is no number, a stand-in keeps the rest quiet.
    static constexpr bool is_number = detail::require_number<T>();
    using R = std::conditional_t<is_number, detail::Raw<T>, int>;
    using Data = detail::PolygonData<R, N>;

public:
    Polygon() = default;
    Polygon(std::initializer_list<Vec2<T>> points) : Polygon(from_points(points)) {}

    /// From any range of points with members `x` and `y`.
    template <class Range>
    [[nodiscard]] static Polygon from_points(const Range& range) {
        std::array<Vec2<R>, N> points{};
        std::size_t count = 0;
        for (const auto& point : range) {
            if (count == N)
                detail::fail(
                    "hantei: too many points for this Polygon; raise N in Polygon<T, N>, or make it a "
                    "hantei::Outline");
            points[count++] = raw_point(point);
        }
        const Data data = Data::around(points, count);
        if (data.is_valid() && !detail::is_convex(points.data(), count, data.bounds)) {
            detail::fail(
                "hantei: a Polygon is concave or crosses itself; make it a hantei::Outline, list its points "
                "in order, or take their Polygon::hull_of");
        }
        return of(data);
    }

    /// The convex hull of any number of points, in any order, from a range that can be read more than once.
    /// More than `N` corners raise `Error`, not counting those that only rounding keeps from lying on a side.
    /// It allocates nothing, and reads the range a few times for each corner.
    template <class Range>
    [[nodiscard]] static Polygon hull_of(const Range& range) {
        const auto points = [&range](auto visit) {
            for (const auto& point : range) visit(raw_point(point));
        };
        std::size_t count = 0;
        bool is_in_range = true;
        Vec2<R> first{}, last{};
        Aabb<R> box{};
        points([&](const Vec2<R>& point) {
            is_in_range = is_in_range && detail::in_range(point);
            if (count == 0 || detail::comes_before(point, first)) first = point;
            if (count == 0 || detail::comes_before(last, point)) last = point;
            box = count++ == 0 ? detail::point_box(point) : detail::box_around(box, detail::point_box(point));
        });
        if (count == 0 || !is_in_range) return {};

        std::array<Vec2<R>, N> corners{};
        for (const R tolerance : {R{0}, detail::corner_rounding(box)}) {
            count = detail::QuickHull<R, N, decltype(points)>(points, first, last, tolerance).find(corners);
            if (count > 0) return of(Data::around(corners, count));
        }
        detail::fail("hantei: this hull has too many corners for this Polygon; raise N in Polygon<T, N>");
    }
    [[nodiscard]] static Polygon hull_of(std::initializer_list<Vec2<T>> points) {
        return hull_of<std::initializer_list<Vec2<T>>>(points);
    }

    /// The corners, without repeated and collinear points, turning from +x toward +y. None if it is invalid.
    const Vec2<T>* begin() const {
        if constexpr (detail::is_fixed<T>) {
            return fixed_corners_.data();
        } else {
            return data_.hull.corners.data();
        }
    }
    const Vec2<T>* end() const { return begin() + size(); }
    const Vec2<T>& operator[](std::size_t index) const { return begin()[index]; }
    std::size_t size() const {
        return data_.is_valid() ? detail::larger<std::size_t>(data_.hull.sides, 1) : 0;
    }

private:
    friend struct detail::PolygonAccess;
    friend struct ShapeTraits<Polygon>;

    template <class Point>
    static Vec2<R> raw_point([[maybe_unused]] const Point& point) {
        if constexpr (is_number) {
            return detail::raw_value(Vec2<T>{point.x, point.y});
        } else {
            return {};
        }
    }

    static Polygon of(const Data& data) {
        Polygon polygon;
        polygon.data_ = data;
        if constexpr (detail::is_fixed<T>) {
            for (std::size_t k = 0; k < N; ++k)
                polygon.fixed_corners_[k] = detail::from_raw<T>(data.hull.corners[k]);
        }
        return polygon;
    }

    Data data_;
    std::conditional_t<detail::is_fixed<T>, std::array<Vec2<T>, N>, detail::Absent> fixed_corners_{};
};

template <class T, std::size_t N>
struct ShapeTraits<Polygon<T, N>> {
    HANTEI_DETAIL_INLINE static Aabb<T> bounds([[maybe_unused]] const Polygon<T, N>& polygon) {
        if constexpr (detail::is_number<T>) {
            return detail::from_raw<T>(polygon.data_.bounds);
        } else {
            detail::fail("hantei: no number");
        }
    }
};

template <class T, std::size_t N>
struct ShapeTraits<detail::PolygonData<T, N>> {
    HANTEI_DETAIL_INLINE static Aabb<T> bounds(const detail::PolygonData<T, N>& data) { return data.bounds; }
};

namespace detail {

struct PolygonAccess {
    template <class T, std::size_t N>
    HANTEI_DETAIL_INLINE static const auto& data(const Polygon<T, N>& polygon) {
        return polygon.data_;
    }

    // `box` is what the bounds are already.
    template <class T, std::size_t N>
    HANTEI_DETAIL_INLINE static void set_bounds(Polygon<T, N>& polygon, const Aabb<Raw<T>>& box) {
        polygon.data_.bounds = box;
    }

    // The convex hull of the first `count` points.
    template <class T, std::size_t N>
    static Polygon<T, N> around(const std::array<Vec2<Raw<T>>, N>& points, std::size_t count) {
        return Polygon<T, N>::of(PolygonData<Raw<T>, N>::around(points, count));
    }
};

}  // namespace detail
}  // namespace hantei
