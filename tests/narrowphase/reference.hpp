// Plain geometry by brute force, sharing nothing with the library. Exact for small whole numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace reference {

struct Point {
    double x, y;
};

// All that is within `radius` of the convex hull of `points`, which are in no order.
struct Blob {
    std::vector<Point> points;
    double radius = 0;
};

inline Blob moved(Blob blob, double x, double y) {
    for (Point& point : blob.points) point = {point.x + x, point.y + y};
    return blob;
}

// All that a blob covers while it moves.
inline Blob smeared(Blob blob, double x, double y) {
    for (const Point& point : moved(blob, x, y).points) blob.points.push_back(point);
    return blob;
}

inline double area(Point a, Point b, Point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

struct Fraction {
    double above, below;
};

inline Fraction squared_distance(Point p, Point a, Point b) {
    const auto squared = [](Point u, Point v) {
        return (u.x - v.x) * (u.x - v.x) + (u.y - v.y) * (u.y - v.y);
    };
    const double along = (p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y);
    if (along <= 0) return {squared(p, a), 1};
    if (along >= squared(a, b)) return {squared(p, b), 1};
    return {area(a, b, p) * area(a, b, p), squared(a, b)};
}

template <class Visit>
void for_each_chord(const Blob& blob, Visit visit) {
    for (std::size_t i = 0; i < blob.points.size(); ++i) {
        for (std::size_t j = 0; j <= i; ++j) visit(blob.points[i], blob.points[j]);
    }
}

// Between the two hulls: 0 if chords cross or a point is in a triangle, else the least from a point to a
// chord.
inline Fraction squared_distance(const Blob& p, const Blob& q) {
    Fraction least{1, 0};
    const auto one_way = [&least](const Blob& from, const Blob& to) {
        for_each_chord(to, [&](Point a, Point b) {
            const Point c = to.points[0];
            for (const Point& point : from.points) {
                const Fraction found = squared_distance(point, a, b);
                if (found.above * least.below < least.above * found.below) least = found;
                const double sign = area(a, b, c);
                const double lowest =
                    std::min({area(a, b, point) * sign, area(b, c, point) * sign, area(c, a, point) * sign});
                if (std::abs(sign) > 1e-9 && lowest >= 0) least = {0, 1};
            }
            for_each_chord(from, [&](Point u, Point v) {
                if (area(a, b, u) * area(a, b, v) < -1e-18 && area(u, v, a) * area(u, v, b) < -1e-18)
                    least = {0, 1};
            });
        });
    };
    one_way(p, q);
    one_way(q, p);
    return least;
}

inline bool overlaps(const Blob& p, const Blob& q) {
    const Fraction squared = squared_distance(p, q);
    return squared.above <= (p.radius + q.radius) * (p.radius + q.radius) * squared.below;
}

inline double distance(const Blob& p, const Blob& q) {
    const Fraction squared = squared_distance(p, q);
    return std::max(0.0, std::sqrt(squared.above / squared.below) - p.radius - q.radius);
}

// How far q must move along a unit vector until a line at right angles to it fits between the two.
inline double overlap_along(const Blob& p, const Blob& q, Point unit) {
    double most = -1e300;
    for (const Point& a : p.points) {
        for (const Point& b : q.points) most = std::max(most, (a.x - b.x) * unit.x + (a.y - b.y) * unit.y);
    }
    return most + p.radius + q.radius;
}

// The least push that parts two blobs is square to a chord, or along the line between two points.
inline double depth(const Blob& p, const Blob& q) {
    Blob both = p;
    both.points.insert(both.points.end(), q.points.begin(), q.points.end());
    double least = overlap_along(p, q, {1, 0});
    for_each_chord(both, [&](Point a, Point b) {
        const double length = std::hypot(b.x - a.x, b.y - a.y);
        if (length == 0) return;
        const Point u{(b.x - a.x) / length, (b.y - a.y) / length};
        for (const Point unit : {u, Point{-u.x, -u.y}, Point{u.y, -u.x}, Point{-u.y, u.x}}) {
            least = std::min(least, overlap_along(p, q, unit));
        }
    });
    return least;
}

}  // namespace reference
