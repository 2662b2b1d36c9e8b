// Every pair of shapes against the reference.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>

#include <hantei/shapes.hpp>

#include "reference.hpp"
#include "samples.hpp"
#include "support/catch.hpp"

namespace properties {

using reference::Blob;
using samples::first_fault;
using samples::Grid;
using samples::Sample;
using samples::to_shape;
using support::Random;

// Comparing with this, unlike `empty()`, makes a failed check print the fault.
const char* const no_fault = "";

template <class T>
constexpr double tolerance = std::is_same_v<T, float> ? 1e-5 : 1e-12;

template <class F>
reference::Point to_point(const hantei::Vec2<F>& v) {
    return {static_cast<double>(v.x), static_cast<double>(v.y)};
}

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
        if (hantei::overlaps(a, b) != expected) return "overlaps";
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
        const auto contact = hantei::contact(a, b);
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
        const auto impact = hantei::sweep(to_shape(p, grid), motion, to_shape(q, grid));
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

TEST_CASE("where rounding decides, overlaps, contact, bounds and sweep still agree") {
    const Grid<double> grid{0.3, 0.1};
    const auto fault = [&](const Sample& p, const Sample& q, Random& random) -> const char* {
        const auto a = to_shape(p, grid);
        const auto b = to_shape(q, grid);
        const bool hit = hantei::overlaps(a, b);
        if (hantei::contact(a, b).has_value() != hit) return "contact or none";
        if (hit && !hantei::overlaps(hantei::bounds(a), hantei::bounds(b))) return "bounds";
        if (!close<double>(hantei::distance(a, b) * 10, reference::distance(p.blob, q.blob)))
            return "distance";
        if (hit && !close<double>(hantei::contact(a, b)->depth * 10, reference::depth(p.blob, q.blob)))
            return "depth";
        if (hit) {
            const double along =
                reference::overlap_along(p.blob, q.blob, to_point(hantei::contact(a, b)->normal));
            if (!close<double>(along, reference::depth(p.blob, q.blob))) return "normal";
        }

        const reference::Point move{1.0 * random.between(-6, 6), 1.0 * random.between(-6, 6)};
        const hantei::Vec2<double> motion{move.x * 0.1, move.y * 0.1};
        const auto impact = hantei::sweep(a, motion, b);
        if (!impact)
            return reference::depth(reference::smeared(p.blob, move.x, move.y), q.blob) > 1e-6 ? "tunnel"
                                                                                               : nullptr;
        if (!hantei::overlaps(hantei::detail::swept_bounds(a, motion), hantei::bounds(b)))
            return "swept bounds";
        const Blob then = reference::moved(p.blob, move.x * impact->time, move.y * impact->time);
        if (!hit && reference::depth(then, q.blob) > 1e-6) return "too late";
        return reference::distance(then, q.blob) > 1e-6 ? "too early" : nullptr;
    };
    CHECK(first_fault(30'000, fault) == no_fault);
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
        const auto contact = hantei::contact(a, b);
        if (contact.has_value() != hantei::overlaps(a, b)) return "contact or none";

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
