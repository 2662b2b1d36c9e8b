// Solids that turn, in both movers.
#include <cmath>
#include <vector>

#include "table.hpp"

namespace mover_tests::table {
namespace {

constexpr double flip = 20 * pi / 180;

// Whole pixels would round a turning solid by more than these tests allow.
template <class T>
Scale fine_scale(support::Random& random) {
    const auto all = scales<T>();
    return all[std::is_integral_v<T> ? 1 + random.below(2) : random.below(all.size())];
}

HANTEI_TABLE_TEST("a flipper hits a ball at its surface speed") {
    support::Random random(5);
    for (int round = 0; round < rounds(24); ++round) {
        Table<TestType> table(round % 2 == 0 ? Ball::circle : Ball::point, fine_scale<TestType>(random));
        const double start = random.uniform(0, 7), sign = random.one_in(2) ? 1 : -1,
                     thickness = round % 4 < 2 ? 3 : 0;
        table.add({{{0, 0}, {80, 0}}, thickness}, {0, 0}, sign * flip, start);
        table.bouncing.restitution = random.uniform(0.5, 1);
        // The ball stands where the flipper's side comes to touch it at this angle.
        const double angle = start + sign * flip * random.uniform(0.1, 0.9), arm = random.uniform(25, 75);
        table.put(turned({arm, sign * (thickness + table.body().radius)}, angle), {0, 0});
        const int frame = round;
        HANTEI_ON_TABLE(table.bounce().bounces == 1);
        const Point expected =
            heading(angle + sign * pi / 2) * ((1 + table.bouncing.restitution) * flip * arm);
        HANTEI_ON_TABLE(length(table.pace() - expected) < 0.015 * length(expected));
    }
}

HANTEI_TABLE_TEST("a vane that spans its drum never passes through a ball, in either mover") {
    support::Random random(6);
    for (int round = 0; round < rounds(12); ++round) {
        Table<TestType> table(balls[round % 3], fine_scale<TestType>(random));
        const double turn = random.one_in(2) ? flip : random.uniform(-1, 1);
        table.add({{{-70, 0}, {70, 0}}, random.one_in(2) ? 2.0 : 0.0}, {0, 0}, turn);
        table.add(drum(60, 12), {0, 0}, turn);
        for (auto& solid : table.solids) solid.pace = {1.5, -0.5};
        table.bouncing.restitution = random.uniform(0, 1);
        table.put({random.uniform(-30, 30), 25}, heading(random.uniform(0, 7)) * 30);
        CAPTURE(round, turn, table.bouncing.restitution);
        for (int frame = 0; frame < 4; ++frame) {
            const bool is_stuck =
                round % 2 == 0 ? table.bounce({0, 0.5}).is_stuck : table.slide(table.pace()).is_stuck;
            const Point own = turned(table.at() - table.solids[0].place, -table.solids[0].angle);
            HANTEI_ON_TABLE(!is_stuck && own.y > -table.spacing(100) && length(own) < 60.1);
            HANTEI_ON_TABLE(table.gap() >= -table.spacing(100));
        }
    }
}

HANTEI_TABLE_TEST("a turning floor carries its rider") {
    support::Random random(7);
    for (int round = 0; round < rounds(8); ++round) {
        Table<TestType> table(round % 2 == 0 ? Ball::box : Ball::circle,
                              {std::is_integral_v<TestType> ? 4096.0 : 1.0});
        table.sliding.up = {0, -1};
        const bool is_wheel = round % 4 >= 2;
        const double turn = random.uniform(0.002, 0.03) * (random.one_in(2) ? 1 : -1);
        const double arm = is_wheel ? 0 : random.uniform(-70, 70);
        table.add(is_wheel ? Convex{{{0, 0}}, 100} : oracle::box(-100, -100, 100, -90), {0, 0}, turn);
        table.put({arm, -104}, {0, 0});
        CAPTURE(round, turn, arm);
        for (int frame = 0; frame < 20; ++frame) {
            const auto moved = table.slide({0, 0.25});
            const Point own = turned(table.at(), -table.solids[0].angle);
            HANTEI_ON_TABLE(moved.on_floor && !moved.is_stuck && table.touches.size() == 1);
            HANTEI_ON_TABLE(std::abs(table.gap()) < 0.01 && std::abs(own.x - arm) < 1);
            HANTEI_ON_TABLE(length(Point{moved.floor_motion.x, moved.floor_motion.y}) >
                            table.number(std::abs(turn) * 90));
        }
    }
}

TEST_CASE("a ball rides a slow turntable without bouncing, and friction gives it the rim's speed") {
    Table<float> table;
    table.add({{{0, 0}}, 100}, {0, 0}, 0.05);
    table.bouncing.friction = 1;
    table.put({0, -114}, {0, 20});
    CHECK(table.bounce().bounces == 1);
    CHECK(length(table.pace() - Point{5, -20}) < 0.2);

    table.solids.clear();
    table.add(oracle::box(-100, 0, 100, 10), {0, 0}, -0.02);
    table.bouncing.restitution = 0.5;
    table.put({50, -4}, {0, 0});
    for (int frame = 0; frame < 20; ++frame)
        HANTEI_ON_TABLE(table.bounce({0, 0.5}).bounces == 0 && table.gap() < 0.01);
}

TEST_CASE("a turning solid leaves alone a move that it does not meet, and any angle ends") {
    for (const double turn : {0.0, 1.0, -40.0, 1e30}) {
        Table<float> table;
        table.add({{{-50, 0}, {50, 0}}, 2}, {0, 0}, turn);
        table.put({-3, 57}, {6.1, 0.3});
        CHECK(table.slide({0.1, 0.7}).motion == hantei::Vec2<float>{0.1F, 0.7F});
        CHECK(table.bounce().motion == hantei::Vec2<float>{6.1F, 0.3F});
        table.put({0, 30}, {0, 0});
        CHECK(table.bounce().is_valid);
    }
}

}  // namespace
}  // namespace mover_tests::table
