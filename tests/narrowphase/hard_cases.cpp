// Inputs on which rounding, a corner or a seam decides, each with its right answer.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <variant>
#include <vector>

#include <hantei/hantei.hpp>

#include "support/catch.hpp"
#include "support/error_message.hpp"
#include "support/random.hpp"

namespace hard_cases {

using namespace hantei;

using Point = Vec2<float>;
using Box = Aabb<float>;

Box moved(const Box& box, Point by) { return {box.x1 + by.x, box.y1 + by.y, box.x2 + by.x, box.y2 + by.y}; }

Polygon<float, 4> as_polygon(const Box& box) { return place(box, {}); }

TEST_CASE("a capsule inside another that is in line with it is a hit") {
    const Capsule<double> large{{8, 0.4}, {1.7, 2.2}, 0.5}, small{{7.3, 0.6}, {4.5, 1.4}, 0.2};
    CHECK(overlaps(large, small));
    CHECK(overlaps(small, large));
    CHECK(sweep(small, {1, 1}, large)->time == 0);
}

TEST_CASE("a circle whose centre is next to a corner is pushed clear") {
    const Polygon<float> rock{{1.6F, 7.6F}, {3.8F, 2.2F}, {4.9F, 0}};
    for (const Point corner : rock) {
        for (const Point toward : {Point{9, 9}, {-9, 9}, {9, -9}, {-9, -9}, {corner.x, 9}, {9, corner.y}}) {
            Circle<float> ball{{std::nextafter(corner.x, toward.x), std::nextafter(corner.y, toward.y)}, 1};
            const auto push = contact(rock, ball);
            ball.center += push->normal * (push->depth + 1e-4F);
            CHECK_FALSE(overlaps(rock, ball));
        }
    }
}

TEST_CASE("a point just under the blunt corner of a sliver is inside") {
    support::Random random(1);
    for (int k = 0; k < 2000; ++k) {
        const Point along = place(Point{1, 0}, {{}, static_cast<float>(random.uniform(0, 6.3))});
        const Point tip = Point{-along.y, along.x} * static_cast<float>(random.uniform(3e-4, 1e-2));
        const Point inside = tip * static_cast<float>(random.uniform(0.5, 0.8)) +
                             along * static_cast<float>(random.uniform(-1e-5, 1e-5));
        REQUIRE(overlaps(Triangle<float>{-along, along, tip}, inside));
    }
}

TEST_CASE("a capsule that nearly follows a line or a side is pushed as in doubles") {
    support::Random random(2);
    const auto trifle = [&] {
        return static_cast<float>(std::exp(random.uniform(-16, 0)) * random.between(-1, 1));
    };
    const auto wide = [](const Capsule<float>& c) {
        return Capsule<double>{{c.a.x, c.a.y}, {c.b.x, c.b.y}, c.radius};
    };
    const auto require_alike = [&](const auto& shape, const auto& wide_shape, const Capsule<float>& capsule) {
        const auto found = contact(shape, capsule);
        const auto exact = contact(wide_shape, wide(capsule));
        REQUIRE(found.has_value() == exact.has_value());
        if (!found) return;
        REQUIRE(std::abs(found->depth - exact->depth) < 1e-5);
        const Vec2<double> push = Vec2<double>{found->normal.x, found->normal.y} * (exact->depth + 1e-5);
        REQUIRE_FALSE(overlaps(wide_shape, translated(wide(capsule), push)));
    };
    // As far as floats can tell, the end of the first is as near to the second as its side is.
    const Capsule<float> level{{0, 0}, {1, 0}, 0.25F};
    CHECK(std::abs(contact(level, Capsule<float>{{6.6e-5F, 0.16F}, {6.6e-5F, 1}, 0.125F})->normal.x) < 1e-5F);
    for (int k = 0; k < 3000; ++k) {
        const Point along = place(Point{1, 0}, {{}, k % 2 == 0 ? 0 : trifle() * 6}),
                    across{-along.y, along.x};
        const auto end = [&] {
            return along * (static_cast<float>(random.between(-1, 2)) + trifle()) + across * trifle();
        };
        const Capsule<float> p{end(), end(), 0.25F}, q{end(), end(), 0.125F};
        require_alike(p, wide(p), q);
        require_alike(Box{0, 0, 1, 1}, Aabb<double>{0, 0, 1, 1}, q);
    }
}

TEST_CASE("the normal of a graze separates the shapes") {
    const auto graze =
        sweep(Segment<double>{{0.2, -0.1}, {0, 0.1}}, {-0.4, 0.4}, Aabb<double>{-0.3, 0, -0.2, 0.3});
    if (graze) CHECK(graze->normal.y <= 0);
    CHECK(sweep(Segment<int>{{2, -1}, {0, 1}}, {-4, 4}, Aabb<int>{-3, 0, -2, 3})->normal.y <= 0);
}

TEST_CASE("contact and overlaps agree for shapes so small that their products underflow") {
    for (const double size : {1e-100, 1e-200, 1e-312}) {
        const Circle<double> circle{{0, 2 * size}, 3 * size};
        const Segment<double> segment{{size, 0}, {0, 9 * size}};
        for (const Edges edges : {Edges::closed, Edges::open}) {
            CHECK(contact(circle, Vec2<double>{}, edges).has_value() ==
                  overlaps(circle, Vec2<double>{}, edges));
            CHECK(contact(segment, Vec2<double>{}, edges).has_value() ==
                  overlaps(segment, Vec2<double>{}, edges));
        }
    }
}

TEST_CASE("an infinite box is as exact as a finite one") {
    constexpr double endless = std::numeric_limits<double>::infinity();
    for (int k = 1; k < 200; ++k) {
        const double radius = k;
        const Capsule<double> capsule{{2, -1}, {0, -1}, radius};
        const Aabb<double> floor{-endless, radius - 1, endless, endless};
        REQUIRE(overlaps(capsule, floor));
        REQUIRE_FALSE(overlaps(capsule, floor, Edges::open));
        REQUIRE(sweep(Capsule<double>{{2, -3}, {0, -3}, radius}, {5, 4}, floor)->time == 0.5);
        REQUIRE(contact_points(capsule, floor).size() == 2);
        REQUIRE(closest_points(Vec2<double>{7, -9}, floor)->second == Vec2<double>{7, radius - 1});
    }
}

template <class Tile>
void require_face_first(const Box& mover, Point motion, const Tile& at_corner, const Tile& on_face,
                        Edges edges) {
    for (std::vector<Tile> tiles : {std::vector{at_corner, on_face}, std::vector{on_face, at_corner}}) {
        REQUIRE(raycast(tiles, mover, motion, edges)->normal == Point{1, 0});
        REQUIRE(Index{tiles}.raycast(mover, motion, edges)->normal == Point{1, 0});
        REQUIRE(sweep(mover, motion, Compound<Tile>{tiles[0], tiles[1]}, edges)->normal == Point{1, 0});
    }
}

TEST_CASE("at equal times a face beats a corner") {
    const Box cases[][3] = {{{-4, 2, 12, 12}, {16, 16, 32, 32}, {16, 0, 32, 16}},
                            {{-4, -4, 12, 12}, {16, 16, 32, 32}, {16, 0, 32, 16}},
                            {{-1, -1, 0, 0}, {0, 0, 1, 1}, {0, -1, 1, 0}}};
    for (const Edges edges : {Edges::closed, Edges::half_open, Edges::open}) {
        for (const auto& [mover, at_corner, on_face] : cases) {
            require_face_first(mover, {8, 8}, at_corner, on_face, edges);
            require_face_first(mover, {8, 8}, as_polygon(at_corner), as_polygon(on_face), edges);
        }
        require_face_first({-1, 0, 0, 1}, {1, -1}, Box{0, -1, 1, 0}, Box{0, 0, 1, 1}, edges);
    }
}

TEST_CASE("an integer vector is scaled by a fraction to the nearest") {
    static_assert(Vec2<int>{100, -10} * 0.45 == Vec2<int>{45, -5} &&
                  0.5F * Vec2<int>{3, 4} == Vec2<int>{2, 2});
    static_assert(Vec2<int>{1, 1} / 0.5 == Vec2<int>{2, 2} && Vec2<int>{7, -7} / 2 == Vec2<int>{3, -3});
    static_assert(Vec2<float>{1, 2} * 3 == Vec2<float>{3, 6});
    Vec2<std::int8_t> small{100, 0};
    CHECK((small *= 2.5) == Vec2<std::int8_t>{127, 0});
    CHECK((small /= -0.0) == Vec2<std::int8_t>{-128, 0});
}

TEST_CASE("sines and cosines are as good as the platform's, and rounding is exact") {
    support::Random random(1);
    double worst_double = 0, worst_float = 0;
    for (int k = 0; k < 20'000; ++k) {
        const double angle = random.uniform(-1, 1) * std::pow(10.0, random.uniform(-3, 6));
        const Vec2<double> wide = place(Vec2<double>{1, 0}, {{}, angle});
        worst_double =
            std::max({worst_double, std::abs(wide.x - std::cos(angle)), std::abs(wide.y - std::sin(angle))});
        const double rounded = static_cast<float>(angle);
        const Point narrow = place(Point{1, 0}, {{}, static_cast<float>(angle)});
        worst_float = std::max(
            {worst_float, std::abs(narrow.x - std::cos(rounded)), std::abs(narrow.y - std::sin(rounded))});
    }
    CHECK(worst_double <= 0x1p-53);
    CHECK(worst_float <= 0x1.01p-25);
    CHECK(place(Vec2<int>{-1, 0}, {{}, 3.141592653589793 / 6}) == Vec2<int>{-1, 0});
    const Vec2<double> far = place(Vec2<double>{1, 0}, {{}, 1e50});
    CHECK(std::abs(std::hypot(far.x, far.y) - 1) < 1e-15);
}

TEST_CASE("a rotated box answers as the polygon of its corners") {
    support::Random random(2);
    const auto number = [&](double low, double high) {
        return static_cast<float>(random.uniform(low, high));
    };
    for (int k = 0; k < 5000; ++k) {
        const Point center{number(-1, 1) * 3000, number(-1, 1) * 3000},
            half{number(0, 9), random.one_in(9) ? 0 : number(0, 9)};
        const RotatedBox<float> box{center, half, number(-7, 7)};
        const auto polygon = place(Box{-half.x, -half.y, half.x, half.y}, {center, box.angle});
        const auto agree = [&](const auto& other) {
            const auto p = contact(box, other), q = contact(polygon, other);
            return p.has_value() == q.has_value() && (!p || std::abs(p->depth - q->depth) < 3e-4F);
        };
        const Point near = center + Point{number(-9, 9), number(-9, 9)},
                    motion{number(-30, 30), number(-30, 30)};
        REQUIRE(bounds(box) == bounds(polygon));
        REQUIRE(agree(Circle<float>{near, number(0, 5)}));
        REQUIRE(agree(Capsule<float>{near, near + motion, number(0, 5)}));
        const auto p = sweep(near - motion, motion, box), q = sweep(near - motion, motion, polygon);
        REQUIRE((p ? p->time : 2) == (q ? q->time : 2));
    }
}

TEST_CASE("under the open rule a box that has fallen can walk over seams and jump") {
    for (const float origin : {0.0F, 100'000.0F}) {
        std::vector<Box> floor;
        for (int k = -3; k < 3; ++k)
            floor.push_back(moved({0, 0, 16, 16}, {origin + 16 * static_cast<float>(k), origin}));
        for (int k = 1; k <= 1000; ++k) {
            Box box = moved({-12, -16, 0, 0}, {origin, origin - 0.007F * static_cast<float>(k)});
            box = moved(box, Point{0, 7.3F} * raycast(floor, box, Point{0, 7.3F}, Edges::open)->time);
            for (const Point step : {Point{30, 0}, {-30, 0}, {1e-4F, 0}, {0, -5}, {3, -1}})
                REQUIRE_FALSE(raycast(floor, box, step, Edges::open));
            for (const Point step : {Point{0, 1}, {5, 0.5F}}) {
                const auto hit = raycast(floor, box, step, Edges::open);
                REQUIRE((hit->time == 0 && hit->normal == Point{0, 1}));
            }
        }
    }
}

TEST_CASE("under the open rule steps that are smaller than the rounding do not creep through a floor") {
    const Box floor{0, 1000, 2000, 1016};
    Box box{990, 984, 1000, 1000};
    for (int k = 0; k < 1000; ++k) {
        if (!sweep(box, {0, 1e-4F}, floor, Edges::open)) box = moved(box, {0, 1e-4F});
    }
    CHECK(box.y2 == 1000);
}

TEST_CASE("the open rule holds in variants and compounds, and for ledges without height") {
    using Either = std::variant<Box, Circle<float>>;
    const Box walker{4, 2, 16, 16}, ground{0, 16, 160, 32};
    CHECK(sweep(walker, {5, 0}, Either{ground}));
    CHECK_FALSE(sweep(walker, {5, 0}, Either{ground}, Edges::open));
    CHECK_FALSE(overlaps(walker, Compound<Either>{ground}, Edges::open));
    CHECK(sweep(Box{0, 0, 10, 10}, {0, 50}, Box{-50, 20, 50, 20}, Edges::open)->time == 0.2F);
    CHECK(overlaps(Point{5, 5}, walker, Edges::open));
    CHECK_FALSE(overlaps(Point{4, 5}, walker, Edges::open));

    const std::vector<Either> things{walker, ground, Circle<float>{{200, 16}, 40}};
    CHECK(hitcheck_count_self(things).hits == 2);
    CHECK(hitcheck_count_self(Edges::open, things).hits == 0);
    CHECK(hitcheck_contacts_self(Edges::open, things, [](auto&&...) {}).hits == 0);
}

TEST_CASE("faces that lie flat together give two points of contact") {
    const auto points = contact_points(Box{0, 0, 4, 4}, Box{1, 3, 9, 9});
    REQUIRE(points.size() == 2);
    CHECK((points[0].depth == 1 && points[1].depth == 1));
    CHECK(points[0].point + points[1].point == Point{5, 7});
    CHECK(contact_points(Box{0, 0, 4, 4}, Box{4, 4, 9, 9}).size() == 1);
    CHECK(contact_points(Box{0, 0, 4, 4}, Box{4, 0, 9, 9}, Edges::open).empty());
    for (int k = 0; k < 100; ++k) {
        const Placement<float> at{{300, 200}, 0.1F * static_cast<float>(k)};
        const auto crate = place(Box{0, 0, 4, 4.01F}, at), ramp = place(Box{-20, 4, 20, 9}, at);
        REQUIRE(contact_points(crate, ramp).size() == 2);
        REQUIRE(contact_points(place(Capsule<float>{{0, 2}, {5, 2}, 2.01F}, at), ramp).size() == 2);
    }
}

TEST_CASE("a ray's hit knows its point") {
    const std::vector<Aabb<int>> walls{{10, 0, 12, 9}};
    CHECK(raycast(walls, Vec2<int>{0, 0}, {20, 5})->point({0, 0}, {20, 5}) == Vec2<double>{10, 2.5});
    CHECK(sweep(Point{0, 0}, {20, 5}, Box{10, 0, 12, 9})->point({0, 0}, {20, 5}) == Point{10, 2.5F});
}

TEST_CASE("a compound tells which part was hit, and contains what its parts do") {
    const Compound<Circle<int>> boss{{{0, 0}, 10}, {{12, 0}, 4}};
    CHECK(deepest_part(boss, Vec2<int>{9, 0}) == 0U);
    CHECK(deepest_part(boss, Vec2<int>{10, 0}) == 1U);
    CHECK_FALSE(deepest_part(boss, Vec2<int>{16, 0}, Edges::open));
    CHECK(raycast(boss, Vec2<int>{30, 0}, {-30, 0})->index == 1);
    CHECK(contains(boss, boss));
    CHECK(contains(Aabb<int>{-10, -10, 16, 10}, boss));
    CHECK_FALSE(contains(Aabb<int>{-10, -10, 15, 10}, boss));
    CHECK_FALSE(contains(boss, Circle<int>{{0, 0}, -1}));
}

// A row of boxes that counts how many it has offered.
struct Row {
    int* offered;
};

}  // namespace hard_cases

template <>
struct hantei::ShapeTraits<hard_cases::Row> {
    static Aabb<int> bounds(const hard_cases::Row& /*row*/) { return {0, 0, 1000, 1}; }

    template <class Visit>
    static void parts(const hard_cases::Row& row, const Aabb<int>& /*region*/, Visit visit) {
        for (int& k = *row.offered; k < 999 && !visit.is_done(); ++k) visit(Aabb<int>{k, 0, k + 1, 1});
        return visit(Aabb<int>{999, 0, 1000, 1});
    }
};

namespace hard_cases {

TEST_CASE("a visitor of parts can stop early") {
    int offered = 0;
    CHECK(overlaps(Row{&offered}, Vec2<int>{10, 0}));
    CHECK(offered == 10);
}

TEST_CASE("hull_of takes any number of points, as long as their hull's corners fit") {
    support::Random random(3);
    for (int round = 0; round < 500; ++round) {
        std::vector<Vec2<int>> points(1 + random.below(40));
        for (Vec2<int>& point : points) point = {random.between(0, 5) * 400'000'000, random.between(0, 3)};
        const auto hull = Polygon<int, 12>::hull_of(points);
        for (const Vec2<int>& point : points) REQUIRE(overlaps(hull, point));
        for (const Vec2<int>& corner : hull) REQUIRE(std::count(points.begin(), points.end(), corner) > 0);
    }
    for (int round = 0; round < 100; ++round) {
        const Placement<float> at{{50, 70}, 0.1F * static_cast<float>(round)};
        std::vector<Point> lattice;
        for (int row = 0; row < 30; ++row) {
            for (int column = 0; column < 30; ++column)
                lattice.push_back(place(Point{static_cast<float>(column), static_cast<float>(row)}, at));
        }
        REQUIRE(Polygon<float, 4>::hull_of(lattice).size() == 4);
    }
    CHECK(Polygon<float>::hull_of(std::vector<Point>{}).size() == 0);
    CHECK(Polygon<float>::hull_of({{0, 0}, {std::nanf(""), 1}}).size() == 0);
    CHECK(support::raises("raise N", [] {
        return Polygon<int, 3>::hull_of({{0, 0}, {1, 0}, {1, 1}, {0, 1}});
    }));
}

}  // namespace hard_cases
