// Convex polygons, and their hulls. A hull is the one form that the general routines see; round shapes add a
// radius to it.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "../core/config.hpp"
#include "../core/result.hpp"
#include "arithmetic.hpp"
#include "precision.hpp"
#include "shape_traits.hpp"

namespace hantei {
namespace detail {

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
    static constexpr std::size_t most_corners = N;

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
// `points(visit)` calls `visit(point)` for each of them. They are in range, and those within `tolerance` of a
// side make no corner. It returns how many corners it has written, or 0 if they are more than N.
template <class T, std::size_t N, class Points>
std::size_t quick_hull(const Points& points, const Segment<T>& ends, T tolerance,
                       std::array<Vec2<T>, N>& out) {
    std::array<Vec2<T>, 2 * N + 2> corners{ends.a, ends.b};
    std::size_t count = ends.a == ends.b ? 1 : 2;
    for (std::size_t side = 0; side < count && count > 1;) {
        const Vec2<T> from = corners[side], to = corners[(side + 1) % count];
        Vec2<T> farthest = from;
        points([&](const Vec2<T>& point) {
            // Of points that are equally far, only those at the ends are corners.
            const int turn = turn_between(from, to, farthest, point);
            if (turn < 0 || (turn == 0 && comes_before(point, farthest))) farthest = point;
        });
        if (clear_orientation(from, to, farthest, tolerance) >= 0) {
            ++side;
            continue;
        }
        if (count == corners.size()) return 0;
        for (std::size_t k = count++; k > side + 1; --k) corners[k] = corners[k - 1];
        corners[side + 1] = farthest;
    }
    // Rounding can make a point in the middle of a side the farthest one.
    for (std::size_t k = count; k-- > 0 && count > N;) {
        const Vec2<T> before = corners[(k + count - 1) % count], after = corners[(k + 1) % count];
        if (count < 3 || clear_orientation(before, after, corners[k], tolerance) != 0) continue;
        for (std::size_t later = k + 1; later < count; ++later) corners[later - 1] = corners[later];
        --count;
    }
    for (std::size_t k = 0; k < N; ++k) out[k] = corners[k];
    return count <= N ? count : 0;
}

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

inline constexpr std::size_t most_polygon_corners = 1024;

// A Polygon as the tests see it.
template <class T, std::size_t N>
struct PolygonData {
    using HanteiShape = void;

    Aabb<T> box = invalid_box<T>();
    HullCorners<T, N> hull{};
    std::conditional_t<keeps_faces<T, N>, Faces<T, N>, Absent> faces{};

    HANTEI_DETAIL_INLINE const Aabb<T>& bounds() const { return box; }
    bool is_valid() const { return box.x1 <= box.x2; }

    // The convex hull of the first `count` points.
    static PolygonData around(const std::array<Vec2<T>, N>& points, std::size_t count) {
        PolygonData data;
        if (count != 0) data.box = box_around(points, count);
        if (!data.is_valid()) return data;
        data.hull = convex_hull(points, count);
        if constexpr (keeps_faces<T, N>) data.faces = faces_of(data.hull, data.box);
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
        if (data.is_valid() && !detail::is_convex(points.data(), count, data.box)) {
            detail::fail(
                "hantei: a Polygon is concave or crosses itself; make it a hantei::Outline, list its points "
                "in order, or take their Polygon::hull_of");
        }
        return of(data);
    }

    /// The convex hull of any number of points, in any order, from a range that can be read more than once.
    /// More than `N` corners raise `Error`, not counting those that only rounding keeps from lying on a side.
    /// It allocates nothing, and reads the range a few times for each corner.
    template <class Range = std::initializer_list<Vec2<T>>>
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
            count = detail::quick_hull(points, {first, last}, tolerance, corners);
            if (count > 0) return of(Data::around(corners, count));
        }
        detail::fail("hantei: this hull has too many corners for this Polygon; raise N in Polygon<T, N>");
    }

    /// The corners, without repeated and collinear points, turning from +x toward +y. None if it is invalid.
    const Vec2<T>* begin() const {
        if constexpr (detail::is_fixed<T>) {
            return fixed_corners_.data();
        } else {
            return form_.hull.corners.data();
        }
    }
    const Vec2<T>* end() const { return begin() + size(); }
    const Vec2<T>& operator[](std::size_t index) const { return begin()[index]; }
    std::size_t size() const {
        return form_.is_valid() ? detail::larger<std::size_t>(form_.hull.sides, 1) : 0;
    }

private:
    friend struct detail::Stored;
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
        polygon.form_ = data;
        if constexpr (detail::is_fixed<T>) {
            for (std::size_t k = 0; k < N; ++k)
                polygon.fixed_corners_[k] = detail::from_raw<T>(data.hull.corners[k]);
        }
        return polygon;
    }

    Data form_;
    std::conditional_t<detail::is_fixed<T>, std::array<Vec2<T>, N>, detail::Absent> fixed_corners_{};
};

template <class T, std::size_t N>
struct ShapeTraits<Polygon<T, N>> {
    HANTEI_DETAIL_INLINE static Aabb<T> bounds([[maybe_unused]] const Polygon<T, N>& polygon) {
        if constexpr (detail::is_number<T>) {
            return detail::from_raw<T>(polygon.form_.box);
        } else {
            detail::fail("hantei: no number");
        }
    }
};

}  // namespace hantei
