// Plain geometry that judges a move. It includes nothing of the library, so no fault can be in both.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace mover_tests::oracle {

struct Point {
    double x, y;
};

inline Point operator+(Point p, Point q) { return {p.x + q.x, p.y + q.y}; }
inline Point operator-(Point p, Point q) { return {p.x - q.x, p.y - q.y}; }
inline Point operator*(Point p, double factor) { return {p.x * factor, p.y * factor}; }
inline double dot(Point p, Point q) { return p.x * q.x + p.y * q.y; }
inline double cross(Point p, Point q) { return p.x * q.y - p.y * q.x; }
inline double length(Point p) { return std::sqrt(dot(p, p)); }

inline constexpr double far_away = 1e300;

// More than its own rounding, at the coordinates that the tests use.
inline constexpr double error = 1e-9;

// The corners of a convex polygon in either order, or one or two points, grown by a radius.
struct Convex {
    std::vector<Point> corners;
    double radius = 0;

    Point after(std::size_t k) const { return corners[(k + 1) % corners.size()]; }

    // How far it extends along a unit vector.
    double support(Point direction) const {
        double most = -far_away;
        for (const Point corner : corners) most = std::max(most, dot(corner, direction));
        return most + radius;
    }

    Point middle() const {
        Point sum{0, 0};
        for (const Point corner : corners) sum = sum + corner;
        return sum * (1 / static_cast<double>(corners.size()));
    }
};

inline Convex box(double x1, double y1, double x2, double y2) {
    return {{{x1, y1}, {x2, y1}, {x2, y2}, {x1, y2}}};
}

inline Convex moved(Convex shape, Point way) {
    for (Point& corner : shape.corners) corner = corner + way;
    return shape;
}

inline double gap_along(const Convex& p, const Convex& q, Point direction) {
    return -q.support(direction * -1) - p.support(direction);
}

// The distance between two shapes, or minus the depth of their overlap. It is the widest gap along any
// direction, which is either across a side or from a corner to a corner.
inline double gap(const Convex& p, const Convex& q) {
    double widest = gap_along(p, q, {1, 0});
    const auto try_axis = [&](Point axis) {
        if (length(axis) == 0) return;
        const Point unit = axis * (1 / length(axis));
        widest = std::max({widest, gap_along(p, q, unit), gap_along(p, q, unit * -1)});
    };
    for (const Convex* shape : {&p, &q}) {
        for (std::size_t k = 0; k < shape->corners.size(); ++k) {
            const Point side = shape->after(k) - shape->corners[k];
            try_axis({-side.y, side.x});
        }
    }
    for (const Point from : p.corners) {
        for (const Point to : q.corners) try_axis(to - from);
    }
    return widest;
}

// By gift wrapping.
inline Convex hull_of(const std::vector<Point>& points, double radius = 0) {
    const Point first = *std::min_element(points.begin(), points.end(), [](Point p, Point q) {
        return p.x < q.x || (p.x == q.x && p.y < q.y);
    });
    Convex hull{{}, radius};
    Point at = first;
    do {
        hull.corners.push_back(at);
        Point next = at;
        for (const Point point : points) {
            const double turn = cross(next - at, point - at);
            if (turn < 0 || (turn == 0 && length(point - at) > length(next - at))) next = point;
        }
        at = next;
    } while (length(at - first) > 0 && hull.corners.size() < points.size());
    return hull;
}

// All that a shape covers on a straight way.
inline Convex swept(const Convex& shape, Point way) {
    std::vector<Point> points = shape.corners;
    for (const Point corner : shape.corners) points.push_back(corner + way);
    return hull_of(points, shape.radius);
}

// The even-odd rule.
inline bool encloses(const std::vector<Point>& ring, Point point) {
    bool is_inside = false;
    for (std::size_t k = 0; k < ring.size(); ++k) {
        const Point a = ring[k], b = ring[(k + 1) % ring.size()];
        if ((a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0) == (b.y > a.y))
            is_inside = !is_inside;
    }
    return is_inside;
}

// Solids that stand still, each as convex parts. An outline is its edges, and a ring for its inside.
class Level {
public:
    void add(const Convex& shape, bool is_one_way = false) {
        (is_one_way ? ledges_ : solids_).emplace_back(shape);
        if (is_one_way && shape.corners.size() > 2) ledges_.back().ring = shape.corners;
    }

    void add_chain(const std::vector<Point>& line, bool is_one_way = false) {
        for (std::size_t k = 0; k + 1 < line.size(); ++k) add({{line[k], line[k + 1]}}, is_one_way);
    }

    void add_outline(const std::vector<Point>& ring, bool is_one_way = false) {
        for (std::size_t k = 0; k < ring.size(); ++k) {
            add({{ring[k], ring[(k + 1) % ring.size()]}}, is_one_way);
            if (is_one_way) ledges_.back().ring = ring;
        }
        if (!is_one_way) rings_.push_back(ring);
    }

    // The distance to the nearest solid that is not one-way, if that is below `range`. It is negative inside.
    double gap_to(const Convex& shape, double range = 1) const {
        for (const std::vector<Point>& ring : rings_) {
            if (encloses(ring, shape.middle())) return -far_away;
        }
        double least = range;
        const Part own(shape);
        for (const Part& solid : solids_) {
            if (solid.is_near(own, range)) least = std::min(least, gap(shape, solid.shape));
        }
        return least;
    }

    // Whether a shape that went from one point to another by a path of at most `path` must have gone through
    // a solid: one lies across the straight way, and the path is too short to lead round it on either side.
    // The shape covers a disc of `radius` about those points.
    bool is_tunnel(Point from, Point to, double radius, double path) const {
        if (length(to - from) == 0) return false;
        const Part way(Convex{{from, to}});
        for (const Part& solid : solids_) {
            if (!solid.is_near(way, 0) || gap(way.shape, solid.shape) > 0) continue;
            const Point aside = Point{from.y - to.y, to.x - from.x} * (1 / length(to - from));
            const auto way_round = [&](Point side) {
                const auto& corners = solid.shape.corners;
                const Point tip = *std::max_element(corners.begin(), corners.end(), [&](Point p, Point q) {
                    return dot(p, side) < dot(q, side);
                });
                // The path has to pass that tip, at a distance or at least on the far side of it.
                const Point edge = tip + side * solid.shape.radius;
                const double width = dot(edge - from, side) + radius;
                return std::max(length(edge - from) + length(to - edge), 2 * width);
            };
            if (std::min(way_round(aside), way_round(aside * -1)) > path) return true;
        }
        return false;
    }

    // Whether a shape that moved by `way` has gone from above a one-way floor to more than `depth` below it,
    // with its middle over that floor at both ends. Up is -y.
    bool has_fallen_through(const Convex& shape, Point way, double depth) const {
        const Part path(swept(shape, way));
        for (const Part& ledge : ledges_) {
            if (!ledge.is_near(path, 0) || ledge.shape.radius > 0) continue;
            for (std::size_t k = 0; k < ledge.shape.corners.size(); ++k) {
                Point a = ledge.shape.corners[k], b = ledge.shape.after(k);
                if (b.x < a.x) std::swap(a, b);
                if (b.x - a.x <= std::abs(b.y - a.y) || !is_top(ledge, a, b)) continue;
                const Point down = Point{a.y - b.y, b.x - a.x} * (1 / length(b - a));
                const double height = dot(a, down) - shape.support(down);
                const double margin = shape.support({1, 0}) - shape.middle().x;
                const double left = shape.middle().x + std::min(way.x, 0.0), right = left + std::abs(way.x);
                const double inset = a.y == b.y ? 0 : margin;
                if (height >= 0 && height - dot(way, down) < -depth && a.x + inset < left &&
                    right < b.x - inset)
                    return true;
            }
        }
        return false;
    }

private:
    struct Part {
        explicit Part(const Convex& own)
            : shape(own),
              low{-own.support({-1, 0}), -own.support({0, -1})},
              high{own.support({1, 0}), own.support({0, 1})} {}

        bool is_near(const Part& other, double range) const {
            return low.x <= other.high.x + range && other.low.x <= high.x + range &&
                   low.y <= other.high.y + range && other.low.y <= high.y + range;
        }

        Convex shape;
        Point low, high;
        std::vector<Point> ring;  // Of the one-way solid that it belongs to, if that has an inside.
    };

    static bool is_top(const Part& ledge, Point a, Point b) {
        return !encloses(ledge.ring, (a + b) * 0.5 - Point{0, 1e-6 * length(b - a)});
    }

    std::vector<Part> solids_, ledges_;
    std::vector<std::vector<Point>> rings_;
};

}  // namespace mover_tests::oracle
