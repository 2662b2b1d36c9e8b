// Random shapes on a small grid, where touching and degenerate ones are common.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <sstream>
#include <string>
#include <variant>
#include <vector>

#include <hantei/shapes.hpp>

#include "reference.hpp"
#include "support/random.hpp"

namespace samples {

template <class T>
using Shape = std::variant<hantei::Vec2<T>, hantei::Aabb<T>, hantei::Circle<T>, hantei::Capsule<T>,
                           hantei::Segment<T>, hantei::Triangle<T>, hantei::Polygon<T>>;

enum class Kind { point, box, circle, capsule, segment, triangle, polygon };

struct Sample {
    Kind kind;
    reference::Blob blob;
};

// Coordinates and radii stay within this.
inline constexpr int reach = 12;

// Points of a convex outline, some repeated or in line, in either winding, from any start.
inline std::vector<reference::Point> random_outline(support::Random& random) {
    const reference::Point ring[] = {{-1, -4}, {1, -4},  {3, -3},  {4, -1}, {4, 0},  {4, 1},
                                     {3, 3},   {1, 4},   {0, 4},   {-1, 4}, {-3, 3}, {-4, 1},
                                     {-4, 0},  {-4, -1}, {-3, -3}, {-3, -3}};
    std::vector<std::size_t> picks(1 + random.below(8));
    for (std::size_t& pick : picks) pick = random.below(16);
    std::sort(picks.begin(), picks.end());
    const std::size_t start = random.below(16);
    const double flip = random.one_in(2) ? 1 : -1;
    const double shear = random.between(-1, 1);
    std::vector<reference::Point> points;
    points.reserve(picks.size());
    for (const std::size_t pick : picks) {
        const reference::Point point = ring[(start + pick) % 16];
        points.push_back({flip * point.x + shear * point.y, point.y});
    }
    return points;
}

inline Sample random_sample(support::Random& random) {
    const auto kind = static_cast<Kind>(random.below(7));
    const auto number = [&](int low, int high) { return static_cast<double>(random.between(low, high)); };
    const auto point = [&] { return reference::Point{number(-4, 4), number(-4, 4)}; };
    reference::Blob blob{{point()}};
    if (kind == Kind::capsule || kind == Kind::segment || kind == Kind::triangle)
        blob.points.push_back(point());
    if (kind == Kind::triangle) blob.points.push_back(point());
    if (kind == Kind::circle || kind == Kind::capsule) blob.radius = number(0, 5);
    if (kind == Kind::polygon) blob.points = random_outline(random);
    if (kind == Kind::box) {
        const reference::Point low{number(-4, 0), number(-4, 0)};
        const reference::Point high{low.x + number(0, 7), low.y + number(0, 7)};
        blob.points = {low, {high.x, low.y}, high, {low.x, high.y}};
    }
    const reference::Point shift{number(-2, 2), number(-2, 2)};
    return {kind, reference::moved(blob, shift.x, shift.y)};
}

// A point, disc, segment or capsule whose points lie on the line through two corners of `other`, often on
// them.
inline Sample sample_in_line_with(const Sample& other, support::Random& random) {
    const std::vector<reference::Point>& corners = other.blob.points;
    const std::size_t first = random.below(corners.size());
    const reference::Point from = corners[first], to = corners[(first + 1) % corners.size()];
    const auto steps =
        std::max(1, std::gcd(static_cast<int>(to.x - from.x), static_cast<int>(to.y - from.y)));
    const auto on_line = [&] {
        const double share = random.between(-1, steps + 1);
        return reference::Point{from.x + (to.x - from.x) / steps * share,
                                from.y + (to.y - from.y) / steps * share};
    };
    const double radius = random.between(0, 2);
    if (random.one_in(3)) return {radius > 0 ? Kind::circle : Kind::point, {{on_line()}, radius}};
    return {radius > 0 ? Kind::capsule : Kind::segment, {{on_line(), on_line()}, radius}};
}

// Puts the grid somewhere in the range of T.
template <class T>
struct Grid {
    T origin = 0;
    T step = 1;

    T operator()(double at) const {
        return static_cast<T>(at < 0 ? origin - static_cast<T>(-at) * step
                                     : origin + static_cast<T>(at) * step);
    }
};

template <class T>
Shape<T> to_shape(const Sample& sample, const Grid<T>& grid = {}) {
    std::vector<hantei::Vec2<T>> at;
    at.reserve(sample.blob.points.size());
    for (const reference::Point& point : sample.blob.points) at.push_back({grid(point.x), grid(point.y)});
    const auto radius = static_cast<T>(static_cast<T>(sample.blob.radius) * grid.step);
    switch (sample.kind) {
        case Kind::point: return at[0];
        case Kind::box: return hantei::Aabb<T>{at[0].x, at[0].y, at[2].x, at[2].y};
        case Kind::circle: return hantei::Circle<T>{at[0], radius};
        case Kind::capsule: return hantei::Capsule<T>{at[0], at[1], radius};
        case Kind::segment: return hantei::Segment<T>{at[0], at[1]};
        case Kind::triangle: return hantei::Triangle<T>{at[0], at[1], at[2]};
        default: return hantei::Polygon<T>::from_points(at);
    }
}

template <class F>
reference::Point to_point(const hantei::Vec2<F>& v) {
    return {static_cast<double>(v.x), static_cast<double>(v.y)};
}

// Comparing with this, unlike `empty()`, makes a failed check print the fault.
inline const char* const no_fault = "";

// Returns the first of `count` random pairs for which `fault(p, q, random)` names one, or an empty string.
// With `in_line`, every other pair is made by `sample_in_line_with`.
template <class Fault>
std::string first_fault(int count, Fault fault, bool in_line = false) {
#ifdef HANTEI_TESTS_SANITIZED
    count /= 5;  // The reference is slow there.
#endif
    support::Random random{2024};
    for (int i = 0; i < count; ++i) {
        const Sample p = random_sample(random);
        const Sample q = in_line && i % 2 == 0 ? sample_in_line_with(p, random) : random_sample(random);
        const char* what = fault(p, q, random);
        if (what == nullptr) continue;
        std::ostringstream text;
        text << what << " in pair " << i;
        for (const Sample& sample : {p, q}) {
            text << "\n kind " << static_cast<int>(sample.kind) << ", radius " << sample.blob.radius << ":";
            for (const reference::Point& point : sample.blob.points)
                text << " (" << point.x << ", " << point.y << ")";
        }
        return text.str();
    }
    return {};
}

}  // namespace samples
