// Solids that turn, in both movers.
#include <cmath>
#include <vector>

#include "table.hpp"

namespace mover_tests::table {
namespace {

constexpr double flip = 20 * pi / 180;

// In whole pixels the skin of a turning solid is more than some tests allow for.
template <class T>
Scale fine_scale(support::Random& random) {
    const auto all = scales<T>();
    return all[std::is_integral_v<T> ? 1 + random.below(2) : random.below(all.size())];
}

template <class T>
Scale any_scale(support::Random& random) {
    const auto all = scales<T>();
    return all[random.below(all.size())];
}

// How far the game's rounding of a turning solid may leave a shape inside it.
template <class T>
double most_overlap(const Table<T>& table) {
    return std::is_integral_v<T> ? oracle::error : table.spacing(100);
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
        Table<TestType> table(balls[round % 3], any_scale<TestType>(random));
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
            HANTEI_ON_TABLE(table.gap() >= -most_overlap(table));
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
        const double arm = is_wheel ? 0 : random.uniform(-50, 50);
        table.add(is_wheel ? Convex{{{0, 0}}, 100} : oracle::box(-100, -100, 100, -90), {0, 0}, 0,
                  -10 * turn);
        table.put({arm, -150}, {0, 0});
        table.slide({0, 100});
        table.solids[0].turn = turn;
        const double spot = turned(table.at(), 10 * turn).x;
        CAPTURE(round, turn, arm);
        for (int frame = 0; frame < 20; ++frame) {
            // A rider who does not press down shows any gap that opens.
            const auto moved = table.slide({0, round % 8 < 4 && !std::is_integral_v<TestType> ? 0 : 0.25});
            const Point own = turned(table.at(), -table.solids[0].angle);
            HANTEI_ON_TABLE(moved.on_floor && !moved.is_stuck && table.touches.size() == 1);
            HANTEI_ON_TABLE(std::abs(table.gap()) < 0.01 && std::abs(own.x - spot) < 1);
            HANTEI_ON_TABLE(length(Point{moved.floor_motion.x, moved.floor_motion.y}) >
                            table.number(std::abs(turn) * 90));
        }
    }
}

TEST_CASE("in whole pixels a seesaw holds its rider, and is never rounded into it") {
    support::Random random(11);
    for (int round = 0; round < rounds(12); ++round) {
        Table<int> table(balls[round % 3]);
        table.sliding.up = {0, -1};
        table.bouncing.restitution = 0.25;
        table.bouncing.friction = 1;
        const double turn = random.uniform(0.002, 0.03) * (random.one_in(2) ? 1 : -1);
        table.add(oracle::box(-100.3, 0.4, 70.6, 10), {0, 0}, turn, -15 * turn);
        table.put({random.uniform(-20, 20), -40}, {0, 0});
        table.slide({0, 100});
        const double spot = table.at().x;
        CAPTURE(round, turn);
        for (int frame = 0; frame < 90; ++frame) {
            // In each pause the shape sinks onto the bare plank.
            table.solids[0].turn = frame < 20 || frame % 5 == 0 ? turn : 0;
            if (round % 2 == 0) {
                HANTEI_ON_TABLE(table.slide({0, 1}).on_floor || table.solids[0].turn == 0);
                // What the floor carries it by is rounded in each frame.
                HANTEI_ON_TABLE(std::abs(table.at().x - spot) <= 2 + 0.5 * frame);
            } else {
                HANTEI_ON_TABLE(!table.bounce({0, 1}).is_stuck);
            }
            HANTEI_ON_TABLE(table.gap() >= -oracle::error && table.gap() < 5);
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

HANTEI_TABLE_TEST("a pinball stays on its table, and no flipper passes through it") {
    support::Random random(8);
    for (int round = 0; round < rounds(3); ++round) {
        Table<TestType> table(balls[round % 3], any_scale<TestType>(random));
        table.add({{{0, 0}, {45, 0}}, round % 2 * 3.0}, {-50, 60}, 0, 0.5);
        table.add({{{8, -4}, {8, 4}, {-45, 0}}}, {50, 60}, 0, -0.5);
        const std::vector<Point> room{{-80, -100}, {80, -100}, {80, 30},  {50, 60},
                                      {50, 150},   {-50, 150}, {-50, 60}, {-80, 30}};
        table.add_room(room);
        table.add({{{0, -30}}, 12});
        table.bouncing.restitution = random.uniform(0.2, 0.9);
        table.bouncing.friction = random.uniform(0, 0.1);
        table.put({random.uniform(-45, 45), 20}, {random.uniform(-3, 3), 8});
        const auto on_flipper = [&](std::size_t k) {
            return turned(table.at() - table.solids[k].place, -table.solids[k].angle);
        };
        CAPTURE(round);
        for (int frame = 0; frame < 40 && table.at().y < 100; ++frame) {
            const double swing = frame % 10 < 3 ? -flip : frame % 10 < 6 ? flip : 0;
            table.solids[0].turn = swing;
            table.solids[1].turn = -swing;
            const Point before[] = {on_flipper(0), on_flipper(1)};
            const auto bounced = table.bounce({0, 0.4});
            HANTEI_ON_TABLE(!bounced.is_stuck && encloses(room, table.at()) &&
                            table.gap() >= -1.5 * most_overlap(table));
            for (std::size_t k = 0; k < 2; ++k) {
                // A slow ball cannot have gone round the tip.
                const Point after = on_flipper(k);
                const bool is_beside =
                    length(before[k]) + length(after) + length(table.pixels(bounced.motion)) < 70 &&
                    bounced.bounces < 2;
                HANTEI_ON_TABLE(!is_beside || (before[k].y < 0) == (after.y < 0));
            }
        }
    }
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

struct Flipper {
    hantei::Capsule<float> hitbox;
    hantei::Spin<float> turn;
};

}  // namespace
}  // namespace mover_tests::table

template <>
struct hantei::Traits<mover_tests::table::Flipper> {
    static Spin<float> spin(const mover_tests::table::Flipper& flipper) { return flipper.turn; }
};

namespace mover_tests::table {
namespace {

TEST_CASE("in a wrapped world each image of a flipper turns about its own pivot") {
    const std::vector<Flipper> flippers{{{{180, 100}, {240, 100}, 2}, {{180, 100}, 0.4F}}};
    const auto world = hantei::wrapped(flippers, hantei::Aabb<float>{0, 0, 200, 200});
    const auto fly_from = [&](hantei::Vec2<float> place) {
        return hantei::move_and_bounce(hantei::Circle<float>{place, 4}, {0, 0}, {}, world).velocity;
    };
    const auto time_at = [&](hantei::Vec2<float> place) {
        float time = -1;
        const hantei::Circle<float> ball{place, 4};
        hantei::hitcheck_swept(hantei::one(ball), world,
                               [&](auto&, auto&, hantei::Impact<float> impact) { time = impact.time; });
        return time;
    };
    const double arm = std::sqrt(50 * 50 + 15 * 15 - 6 * 6), angle = std::atan2(15, 50) - std::atan2(6, arm);
    for (const hantei::Vec2<float> place : {hantei::Vec2<float>{230, 115}, {30, 115}, {30, -85}}) {
        const auto [x, y] = fly_from(place);
        CHECK(length(Point{x, y} - heading(angle + pi / 2) * (0.8 * arm)) < 0.6);
        CHECK(std::abs(time_at(place) - angle / 0.4) < 1e-3);
    }
    CHECK((fly_from({30, 130}) == hantei::Vec2<float>{} && time_at({30, 130}) == -1));
}

}  // namespace
}  // namespace mover_tests::table
