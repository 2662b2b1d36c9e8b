// Every pair of shapes against the reference.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <variant>

#include <hantei/shapes.hpp>

#include "reference.hpp"
#include "samples.hpp"
#include "support/catch.hpp"

namespace properties {

using reference::Blob;
using samples::first_fault;
using samples::Grid;
using samples::no_fault;
using samples::Sample;
using samples::to_point;
using samples::to_shape;
using support::Random;

// A variant's polygons are tested as one convex type, and the shapes that it holds by their shortcuts. So
// most questions are asked of those, and the rest of the variants.
template <class Shape, class Ask>
auto ask(const Shape& p, const Shape& q, Ask question) {
    static unsigned count = 0;
    return ++count % 5 == 0 ? question(p, q) : std::visit(question, p, q);
}

template <class Shape>
bool overlap_of(const Shape& a, const Shape& b, hantei::Edges edges = hantei::Edges::closed) {
    return ask(a, b, [&](const auto& p, const auto& q) { return hantei::overlaps(p, q, edges); });
}

template <class Shape>
auto contact_of(const Shape& a, const Shape& b, hantei::Edges edges = hantei::Edges::closed) {
    return ask(a, b, [&](const auto& p, const auto& q) { return hantei::contact(p, q, edges); });
}

template <class Shape, class Motion>
auto sweep_of(const Shape& a, Motion motion, const Shape& b, hantei::Edges edges = hantei::Edges::closed) {
    return ask(a, b, [&](const auto& p, const auto& q) { return hantei::sweep(p, motion, q, edges); });
}

template <class T>
constexpr double tolerance = std::is_same_v<T, float> ? 1e-5 : 1e-12;

template <class T>
bool close(double a, double b) {
    return std::abs(a - b) <= tolerance<T>;
}

template <class T>
std::string overlap_fault(int count, const Grid<T>& grid) {
    return first_fault(count, [&](const Sample& p, const Sample& q, Random&) -> const char* {
        const auto a = to_shape(p, grid);
        const auto b = to_shape(q, grid);
        const bool expected = reference::overlaps(p.blob, q.blob);
        if (overlap_of(a, b) != expected) return "overlaps";
        if (expected && !hantei::overlaps(hantei::bounds(a), hantei::bounds(b))) return "bounds";
        return nullptr;
    });
}

// Lengths are compared in steps of the grid.
template <class T>
std::string contact_fault(int count, const Grid<T>& grid) {
    return first_fault(count, [&](const Sample& p, const Sample& q, Random& random) -> const char* {
        const auto step = static_cast<double>(grid.step);
        const auto a = to_shape(p, grid);
        const auto b = to_shape(q, grid);
        const auto distance = static_cast<double>(hantei::distance(a, b)) / step;
        if (!close<T>(distance, reference::distance(p.blob, q.blob))) return "distance";
        const auto contact = contact_of(a, b);
        if (contact.has_value() != reference::overlaps(p.blob, q.blob)) return "contact or none";
        if (!contact) return nullptr;

        const reference::Point normal = to_point(contact->normal);
        const double depth = static_cast<double>(contact->depth) / step;
        if (distance != 0 || depth < 0) return "sign";
        if (!close<T>(std::hypot(normal.x, normal.y), 1)) return "length of the normal";
        if (!close<T>(depth, reference::depth(p.blob, q.blob))) return "depth";
        if (!close<T>(depth, reference::overlap_along(p.blob, q.blob, normal))) return "normal";

        const auto parted_by = [&](reference::Point unit, double length) {
            return reference::distance(p.blob, reference::moved(q.blob, unit.x * length, unit.y * length)) >
                   1e-6;
        };
        const double angle = random.uniform(0, 6.3);
        if (!parted_by(normal, depth + 1e-3)) return "still overlapping after the push";
        if (depth > 1e-3 && parted_by({std::cos(angle), std::sin(angle)}, depth - 1e-3))
            return "a shorter push";
        return nullptr;
    });
}

template <class T>
std::string sweep_fault(int count, const Grid<T>& grid) {
    return first_fault(count, [&](Sample p, const Sample& q, Random& random) -> const char* {
        const int x = random.one_in(4) ? 0 : random.between(-8, 8);
        const int y = random.one_in(4) ? 0 : random.between(-8, 8);
        if (random.one_in(2)) p.blob = reference::moved(p.blob, -x, -y);
        const hantei::Vec2<T> motion{static_cast<T>(x) * grid.step, static_cast<T>(y) * grid.step};
        const auto impact = sweep_of(to_shape(p, grid), motion, to_shape(q, grid));
        if (impact.has_value() != reference::overlaps(reference::smeared(p.blob, x, y), q.blob))
            return "hit or miss";
        if (!impact) return nullptr;

        const auto time = static_cast<double>(impact->time);
        const reference::Point normal = to_point(impact->normal);
        if (!close<T>(std::hypot(normal.x, normal.y), 1)) return "length of the normal";
        if (reference::overlaps(p.blob, q.blob)) return time == 0 ? nullptr : "time of an overlap";
        if (!(time > 0 && time <= 1)) return "range of the time";

        const Blob then = reference::moved(p.blob, x * time, y * time);
        const double before = time - 1e-3;
        if (!close<T>(reference::distance(then, q.blob), 0)) return "too early";
        if (reference::distance(reference::moved(p.blob, x * before, y * before), q.blob) < 1e-10)
            return "too late";
        return close<T>(reference::overlap_along(then, q.blob, normal), 0) ? nullptr : "normal";
    });
}

template <class T>
std::string any_fault(int count, const Grid<T>& grid) {
    return overlap_fault(4 * count, grid) + contact_fault(count, grid) + sweep_fault(count, grid);
}

TEST_CASE("shapes agree with the reference on whole numbers") {
    CHECK(any_fault<int>(10'000, {}) == no_fault);
    CHECK(any_fault<float>(10'000, {}) == no_fault);
    CHECK(any_fault<double>(10'000, {}) == no_fault);
}

TEST_CASE("floating shapes keep their accuracy at any scale and far from the origin") {
    for (const Grid<float> grid :
         {Grid<float>{16'000'000, 1}, {-8000, 0x1p-10F}, {0, 0x1p-90F}, {0, 0x1p100F}}) {
        CHECK(any_fault(1500, grid) == no_fault);
    }
    for (const Grid<double> grid : {Grid<double>{0x1p52, 1}, {0, 0x1p-150}, {0, 0x1p150}}) {
        CHECK(any_fault(1500, grid) == no_fault);
    }
}

TEST_CASE("integer overlaps are exact over the whole range of the type") {
    constexpr int top = std::numeric_limits<int>::max();
    CHECK(any_fault<int>(1500, {top - 30, 1}) == no_fault);
    for (const int step : {65'537, 50'000'017, top / samples::reach})
        CHECK(overlap_fault<int>(5000, {0, step}) == no_fault);

    constexpr std::uint64_t last = std::numeric_limits<std::uint64_t>::max();
    for (const Grid<std::uint64_t> grid :
         {Grid<std::uint64_t>{10, 1}, {last - 10, 1}, {last / 2, last / 21}}) {
        CHECK(overlap_fault(5000, grid) == no_fault);
    }
}

// The reference works on the whole numbers that these shapes are the tenths of, where it is exact.
template <class T>
std::string fault_in_tenths(int count) {
    const Grid<T> grid{T(0.3), T(0.1)};
    const double slack = std::is_same_v<T, float> ? 1e-4 : 1e-6;
    const auto is_near = [](double a, double b) {
        return std::abs(a - b) < (std::is_same_v<T, float> ? 1e-4 : 1e-12);
    };
    const auto fault = [&](const Sample& p, const Sample& q, Random& random) -> const char* {
        const auto a = to_shape(p, grid);
        const auto b = to_shape(q, grid);
        const bool hit = overlap_of(a, b);
        const double depth = reference::depth(p.blob, q.blob);
        if (std::abs(depth) > slack && (hit != (depth > 0) || overlap_of(b, a) != hit)) return "overlaps";
        const auto contact = contact_of(a, b);
        if (contact.has_value() != hit) return "contact or none";
        if (hit && !hantei::overlaps(hantei::bounds(a), hantei::bounds(b))) return "bounds";
        if (!is_near(hantei::distance(a, b) * 10, reference::distance(p.blob, q.blob))) return "distance";
        if (hit && !is_near(contact->depth * 10, depth)) return "depth";
        if (hit && !is_near(reference::overlap_along(p.blob, q.blob, to_point(contact->normal)), depth))
            return "normal";

        const reference::Point move{1.0 * random.between(-6, 6), 1.0 * random.between(-6, 6)};
        const hantei::Vec2<T> motion{static_cast<T>(move.x / 10), static_cast<T>(move.y / 10)};
        const auto impact = sweep_of(a, motion, b);
        if (hit) return impact && impact->time == 0 ? nullptr : "time of an overlap";
        if (!impact)
            return reference::depth(reference::smeared(p.blob, move.x, move.y), q.blob) > slack ? "tunnel"
                                                                                                : nullptr;
        if (!hantei::overlaps(hantei::detail::swept_bounds(a, motion), hantei::bounds(b)))
            return "swept bounds";
        const Blob then = reference::moved(p.blob, move.x * impact->time, move.y * impact->time);
        if (reference::depth(then, q.blob) > slack) return "too late";
        if (reference::distance(then, q.blob) > slack) return "too early";
        const bool does_separate =
            std::abs(reference::overlap_along(then, q.blob, to_point(impact->normal))) < slack;
        return does_separate ? nullptr : "normal of an impact";
    };
    return first_fault(count, fault, true);
}

TEST_CASE("where rounding decides, overlaps, contact, bounds and sweep still agree") {
    CHECK(fault_in_tenths<double>(40'000) == no_fault);
    CHECK(fault_in_tenths<float>(20'000) == no_fault);
}

TEST_CASE("the open rule needs penetration, and is exact on whole numbers") {
    const auto fault = [](const auto& grid) {
        const auto one = [&](const Sample& p, const Sample& q, Random&) -> const char* {
            const bool expected = reference::depth(p.blob, q.blob) > 1e-9;
            const auto a = to_shape(p, grid), b = to_shape(q, grid);
            if (overlap_of(a, b, hantei::Edges::open) != expected) return "overlaps";
            return contact_of(a, b, hantei::Edges::open).has_value() == expected ? nullptr : "contact";
        };
        return first_fault(10'000, one, true);
    };
    CHECK(fault(Grid<float>{}) == no_fault);
    CHECK(fault(Grid<int>{}) == no_fault);
    CHECK(fault(Grid<int>{0, 50'000'017}) == no_fault);
}

// In tenths too the answers are those of the whole numbers, since a rounding error counts as touching.
template <class T, class F>
std::string open_sweep_fault(int count, const Grid<T>& grid, F step) {
    const auto fault = [&](Sample p, const Sample& q, Random& random) -> const char* {
        const double x = random.one_in(4) ? 0 : random.between(-8, 8),
                     y = random.one_in(4) ? 0 : random.between(-8, 8);
        if (random.one_in(2)) p.blob = reference::moved(p.blob, -x, -y);
        const hantei::Vec2<F> motion{static_cast<F>(x) * step, static_cast<F>(y) * step};
        const auto impact = sweep_of(to_shape(p, grid), motion, to_shape(q, grid), hantei::Edges::open);
        const auto depth_at = [&](double time) {
            return reference::depth(reference::moved(p.blob, x * time, y * time), q.blob);
        };
        const double at_start = depth_at(0);
        // A point keeps a skin from a line, which thin_walls.cpp tests.
        Blob both = reference::moved(q.blob, p.blob.points[0].x - q.blob.points[0].x,
                                     p.blob.points[0].y - q.blob.points[0].y);
        both.points.insert(both.points.end(), p.blob.points.begin(), p.blob.points.end());
        const bool is_flat = p.blob.radius == 0 && reference::depth(both, both) < 1e-9;
        if (is_flat && std::max(at_start, depth_at(1)) > -1e-9) return nullptr;
        if (is_flat && std::is_integral_v<T> && at_start > -1) return nullptr;
        const double on_way = reference::depth(reference::smeared(p.blob, x, y), q.blob);
        if (is_flat && step != 1 && std::abs(on_way) < 1e-9) return nullptr;
        const bool expected = at_start > 1e-9 ? depth_at(1e-6) > at_start + 1e-10 : on_way > 1e-9;
        if (impact.has_value() != expected) return expected ? "a miss" : "a hit";
        if (!impact) return nullptr;
        if (impact->normal.x * x + impact->normal.y * y <= 0) return "a normal against the motion";
        if (at_start > -1e-9) return impact->time == 0 ? nullptr : "not at once";
        if (is_flat && std::is_integral_v<T>) return depth_at(impact->time) < -0.49 ? nullptr : "no skin";
        return std::abs(depth_at(impact->time)) < 1e-4 ? nullptr : "time";
    };
    return first_fault(count, fault, true);
}

TEST_CASE("an open sweep hits only where it goes into the other shape") {
    CHECK(open_sweep_fault<int>(10'000, {}, 1.0) == no_fault);
    CHECK(open_sweep_fault<float>(10'000, {}, 1.0F) == no_fault);
    CHECK(open_sweep_fault<float>(10'000, {0.3F, 0.1F}, 0.1F) == no_fault);
    CHECK(open_sweep_fault<double>(10'000, {1000.3, 0.1}, 0.1) == no_fault);
}

template <class T>
std::string landing_fault(int count, double origin) {
    int landings = 0;
    const auto fault = [&](Sample p, Sample q, Random& random) -> const char* {
        const auto place = [&](Sample& sample, double x, double y) {
            sample.blob = reference::moved(sample.blob, x, y);
            for (reference::Point& at : sample.blob.points) at = {static_cast<T>(at.x), static_cast<T>(at.y)};
        };
        const hantei::Vec2<T> fall{static_cast<T>(random.uniform(-60, 60)),
                                   static_cast<T>(random.uniform(-60, 60))};
        // A point that has landed on a line is on neither side of it.
        const bool has_area = reference::depth(p.blob, p.blob) + reference::depth(q.blob, q.blob) > 1e-9;
        place(p, origin - fall.x * 0.7, origin - fall.y * 0.7);
        place(q, origin, origin);
        if (!has_area || p.kind == samples::Kind::polygon) return nullptr;  // Moving one may dent it.
        const auto floor = to_shape<T>(q);
        const auto sweep = [&](hantei::Vec2<T> motion) {
            return sweep_of(to_shape<T>(p), motion, floor, hantei::Edges::open);
        };
        const auto impact = sweep(fall);
        if (!impact || impact->time == 0) return nullptr;

        ++landings;
        place(p, (fall * impact->time).x, (fall * impact->time).y);
        const hantei::Vec2<T> normal = impact->normal,
                              inward = normal * (fall.x * normal.x + fall.y * normal.y);
        if (sweep(fall - inward * 2)) return "a bounce hits again";
        if (sweep(-fall)) return "it cannot go back";
        // Of a fall that is head-on, only rounding is left.
        const hantei::Vec2<T> slide = fall - inward;
        if (std::abs(slide.x) + std::abs(slide.y) > 1 && sweep(slide)) return "it cannot slide";
        const auto again = sweep(fall);
        return again && again->time < T(1e-3) ? nullptr : "it goes on";
    };
    const std::string found = first_fault(count, fault);
    return found.empty() && landings < count / 50 ? "few landings" : found;
}

TEST_CASE("under the open rule, what has landed can bounce, slide and leave, but not go on") {
    for (const double origin : {0.0, 700.0}) {
        CHECK(landing_fault<float>(10'000, origin) == no_fault);
        CHECK(landing_fault<double>(10'000, origin) == no_fault);
    }
}

template <class T>
std::string points_fault(int count, const Grid<T>& grid) {
    const auto fault = [&](const Sample& p, const Sample& q, Random&) -> const char* {
        const auto a = to_shape(p, grid), b = to_shape(q, grid);
        const auto blob_at = [&](const auto& point) {
            const auto origin = static_cast<double>(grid.origin), step = static_cast<double>(grid.step);
            return Blob{{{(point.x - origin) / step, (point.y - origin) / step}}};
        };
        constexpr double slack = std::is_same_v<T, float> ? 1e-4 : 1e-9;
        const auto contact = hantei::contact(a, b);
        const auto closest = hantei::closest_points(a, b);
        const auto points = hantei::contact_points(a, b);
        if (closest.has_value() == contact.has_value() || points.empty() == contact.has_value())
            return "some or none";
        if (closest) {
            const Blob first = blob_at(closest->first), second = blob_at(closest->second);
            if (reference::distance(first, p.blob) + reference::distance(second, q.blob) > slack)
                return "not on the shapes";
            return std::abs(reference::distance(first, second) - reference::distance(p.blob, q.blob)) < slack
                       ? nullptr
                       : "not the closest";
        }
        if (points[0].depth != contact->depth) return "the first is not the deepest";
        for (const auto& [point, depth] : points) {
            const double half = depth / static_cast<double>(grid.step) / 2;
            const reference::Point way{contact->normal.x * half, contact->normal.y * half};
            if (depth < 0 || depth > contact->depth) return "a depth";
            if (reference::distance(reference::moved(blob_at(point), way.x, way.y), p.blob) > slack)
                return "off the first";
            if (reference::distance(reference::moved(blob_at(point), -way.x, -way.y), q.blob) > slack)
                return "off the second";
        }
        return nullptr;
    };
    return first_fault(count, fault, true);
}

TEST_CASE("closest points and contact points lie where they should") {
    CHECK(points_fault<float>(10'000, {}) == no_fault);
    CHECK(points_fault<double>(10'000, {0.3, 0.1}) == no_fault);
}

TEST_CASE("contains agrees with the reference, exactly") {
    int held = 0;
    const auto fault = [&](Sample outer, const Sample& inner, Random& random) -> const char* {
        const double growth = random.between(1, 3);
        for (reference::Point& at : outer.blob.points) at = {at.x * growth, at.y * growth};
        outer.blob.radius *= growth;
        const bool expected =
            std::all_of(inner.blob.points.begin(), inner.blob.points.end(), [&](reference::Point at) {
                return reference::depth(outer.blob, Blob{{at}}) > inner.blob.radius - 1e-9;
            });
        held += expected ? 1 : 0;
        for (const Grid<int> grid : {Grid<int>{}, {0, 20'000'003}}) {
            if (hantei::contains(to_shape(outer, grid), to_shape(inner, grid)) != expected) return "integers";
        }
        return hantei::contains(to_shape<float>(outer), to_shape<float>(inner)) == expected ? nullptr
                                                                                            : "floats";
    };
    CHECK(first_fault(10'000, fault, true) == no_fault);
    CHECK(held > 100);
}

TEST_CASE("float answers are as accurate as documented, at any angle, size and place") {
    double worst = 0;
    const auto fault = [&](Sample p, Sample q, Random& random) -> const char* {
        const double scale = std::pow(10.0, random.uniform(-4, 4));
        const double away = scale * std::pow(10.0, random.uniform(0, 4));
        for (Sample* sample : {&p, &q}) {
            const double angle = sample->kind == samples::Kind::box ? 0 : random.uniform(0, 6.3);
            const double squash = std::pow(10.0, random.uniform(-2, 0));
            const auto rounded = [](double value) {
                const volatile auto narrow = static_cast<float>(value);  // Or -ffast-math would skip it.
                return static_cast<double>(narrow);
            };
            for (reference::Point& at : sample->blob.points) {
                const reference::Point local{at.x * scale, at.y * scale * squash};
                at = {rounded(away + local.x * std::cos(angle) - local.y * std::sin(angle)),
                      rounded(away + local.x * std::sin(angle) + local.y * std::cos(angle))};
            }
            sample->blob.radius = rounded(sample->blob.radius * scale);
        }
        const auto a = to_shape<float>(p);
        const auto b = to_shape<float>(q);
        const auto contact = contact_of(a, b);
        if (contact.has_value() != overlap_of(a, b)) return "contact or none";

        const double depth = reference::depth(p.blob, q.blob);
        const double found = contact ? contact->depth : -hantei::distance(a, b);
        const double along =
            contact ? reference::overlap_along(p.blob, q.blob, to_point(contact->normal)) : depth;
        const double size = 2 * samples::reach * scale;
        worst = std::max({worst, std::abs(found - depth) / size, std::abs(along - depth) / size});
        return nullptr;
    };
    CHECK(first_fault(30'000, fault) == no_fault);
    CHECK(worst < 1e-5);
}

}  // namespace properties
