// Containment across seams and the least push between outlines, against samples on a fine grid.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <variant>
#include <vector>

#include <hantei/shapes.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/rounds.hpp"

namespace sampled {

using Point = hantei::Vec2<double>;
using Box = hantei::Aabb<double>;
using Capsule = hantei::Capsule<double>;
using Part = std::variant<Box, Capsule>;
using Ring = std::vector<Point>;

// How far a point is inside.
double depth_in(const Part& part, double x, double y) {
    if (const Box* box = std::get_if<Box>(&part))
        return std::min({x - box->x1, box->x2 - x, y - box->y1, box->y2 - y});
    const auto& [a, b, radius] = std::get<Capsule>(part);
    const double across = b.x - a.x, down = b.y - a.y, square = across * across + down * down;
    const double share =
        square > 0 ? std::clamp(((x - a.x) * across + (y - a.y) * down) / square, 0.0, 1.0) : 0;
    return radius - std::hypot(a.x + across * share - x, a.y + down * share - y);
}

TEST_CASE("round and square parts together contain what samples say") {
    constexpr double pitch = 0.125;
    support::Random random(1);
    const auto any_part = [&](int place, int size) -> Part {
        const auto number = [&](int low, int high) { return static_cast<double>(random.between(low, high)); };
        const Point at{number(-place, place), number(-place, place)};
        if (random.one_in(3))
            return Box{at.x - number(1, size), at.y - number(1, size), at.x + number(1, size),
                       at.y + number(1, size)};
        return Capsule{at, random.one_in(2) ? at : at + Point{number(-2, 2), number(-2, 2)}, number(1, size)};
    };
    int across_seams = 0;
    for (int round = 0; round < 300; ++round) {
        hantei::Compound<Part> outer;
        for (int k = 0; k < 6; ++k) outer.push_back(any_part(4, 5));
        const Part inner = any_part(1, 2);
        bool sticks_out = false, is_well_inside = true;
        for (int k = 0; k < 81 * 81 && !sticks_out; ++k) {
            const int column = k % 81 - 40, row = k / 81 - 40;
            const double x = column * pitch, y = row * pitch, own = depth_in(inner, x, y);
            if (own < -pitch) continue;
            double depth = -1;
            for (const Part& part : outer) depth = std::max(depth, depth_in(part, x, y));
            sticks_out = own >= 0 && depth < -1e-9;
            is_well_inside = is_well_inside && depth > pitch;
        }
        CAPTURE(round);
        if (sticks_out || is_well_inside) REQUIRE(hantei::contains(outer, inner) == is_well_inside);
        const auto holds = [&](const Part& part) { return hantei::contains(part, inner); };
        across_seams += is_well_inside && std::none_of(outer.begin(), outer.end(), holds) ? 1 : 0;
    }
    CHECK(across_seams > 20);

    // The two circles cross at a height of 4.
    const hantei::Compound<Part> peanut{Capsule{{-3, 0}, {-3, 0}, 5}, Capsule{{3, 0}, {3, 0}, 5}};
    CHECK(hantei::contains(peanut, Part{Capsule{{0, 0}, {0, 0}, 4}}));
    CHECK_FALSE(hantei::contains(peanut, Part{Capsule{{0, 0}, {0, 0}, 4.000001}}));
}

double side_of(Point a, Point b, Point p) { return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x); }

bool rings_overlap(const Ring& p, const Ring& q, Point offset) {
    bool p_holds_q = false, q_holds_p = false;
    const auto is_left_of = [](Point point, Point a, Point b) {
        return (a.y > point.y) != (b.y > point.y) && (side_of(a, b, point) > 0) == (b.y > a.y);
    };
    for (std::size_t i = 0; i < p.size(); ++i) {
        const Point a = p[i], b = p[(i + 1) % p.size()];
        p_holds_q ^= is_left_of({q[0].x + offset.x, q[0].y + offset.y}, a, b);
        for (std::size_t j = 0; j < q.size(); ++j) {
            const Point &from = q[j], &to = q[(j + 1) % q.size()];
            const Point c{from.x + offset.x, from.y + offset.y}, d{to.x + offset.x, to.y + offset.y};
            if (side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0)
                return true;
            if (i == 0) q_holds_p ^= is_left_of(a, c, d);
        }
    }
    return p_holds_q || q_holds_p;
}

TEST_CASE("no shorter push than the contact's parts two spiky outlines") {
    support::Random random(2);
    const auto star = [&](double x) {
        Ring ring;
        for (int k = 0; k < 9; ++k) {
            const double radius = random.uniform(1, 10), angle = 0.698 * k;
            ring.push_back({x + radius * std::cos(angle), radius * std::sin(angle)});
        }
        return ring;
    };
    for (int round = 0; round < support::rounds(60); ++round) {
        const Ring p = star(0), q = star(random.uniform(0, 9));
        const auto push =
            hantei::contact(hantei::Outline<double>::from_points(p), hantei::Outline<double>::from_points(q));
        CAPTURE(round);
        REQUIRE(push.has_value() == rings_overlap(p, q, {0, 0}));
        if (!push) continue;
        const Point least = push->normal * push->depth;
        bool is_parted = false;
        for (int k = 0; k < 720; ++k) {
            const Point way{std::cos(k * 0.00873), std::sin(k * 0.00873)};
            is_parted = is_parted || !rings_overlap(p, q, least + way * 1e-6);
            if (!rings_overlap(p, q, way * (push->depth * (k % 2 == 0 ? 0.999 : random.uniform(0, 0.999)))))
                FAIL("a shorter push");
        }
        REQUIRE(is_parted);
    }
}

}  // namespace sampled
