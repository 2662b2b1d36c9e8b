// Going round a corner that is clipped.
#include <cmath>

#include "table.hpp"

namespace mover_tests::table {
namespace {

// A wall from y = -30 to -20, in pieces 2 wide near a door from x = -width / 2 to width / 2.
template <class T>
Table<T> before_door(Ball ball, double width, double tilt = 0) {
    Table<T> table(ball);
    for (const double side : {-1.0, 1.0}) {
        table.add(oracle::box(side * width / 2, -30, side * (width / 2 + 2), -20), {0, 0}, 0, tilt);
        table.add(oracle::box(side * (width / 2 + 2), -30, side * 200, -20), {0, 0}, 0, tilt);
    }
    table.sliding.corner_slip = 3;
    return table;
}

HANTEI_TABLE_TEST("a shape slips round a corner that it clips by at most corner_slip") {
    for (const bool has_up : {false, true}) {
        for (const double width : {8.0, 20.0}) {
            for (int clip = -5; clip <= 5; ++clip) {
                for (const Ball ball : {Ball::box, Ball::circle}) {
                    auto table = before_door<TestType>(ball, width);
                    if (has_up) table.sliding.up = {0, -1};
                    const double room = std::copysign(width / 2 - 4, clip);
                    table.put({room + clip, 0}, {0, 0});
                    bool is_stopped = false;
                    for (int frame = 0; frame < 10; ++frame) {
                        const auto moved = table.slide({0, -5});
                        is_stopped = is_stopped || moved.on_wall || moved.on_ceiling;
                        HANTEI_ON_TABLE(!moved.is_stuck && table.gap() >= 0);
                    }
                    CAPTURE(has_up, width, clip, ball, table.position);
                    REQUIRE(is_stopped == (std::abs(clip) > 3));
                    if (!is_stopped) REQUIRE(length(table.at() - Point{room, -50}) < 0.01);
                    if (is_stopped && ball == Ball::box)
                        REQUIRE(length(table.at() - Point{room + clip, -16}) < 0.01);
                }
            }
        }
    }
}

TEST_CASE("a walker slips into a slanted door, and with a stick that is not quite straight") {
    for (const double drift : {-0.5, 0.0, 0.5}) {
        auto table = before_door<float>(Ball::circle, 12, 0.6);
        table.put(turned({4 - 3 * drift, 0}, 0.6), {0, 0});
        for (int frame = 0; frame < 10; ++frame) table.slide(turned({drift, -5}, 0.6));
        CHECK(turned(table.at(), -0.6).y < -49);
    }
}

TEST_CASE("no shape slips off a ledge, into a solid, or against its own motion") {
    auto table = before_door<float>(Ball::box, 20);
    table.sliding.up = {0, -1};
    table.put({7, -40}, {0, 0});
    CHECK(table.slide({0, 20}).motion == hantei::Vec2<float>{0, 6});
    CHECK(table.slide({0, 20}).motion == hantei::Vec2<float>{0, 0});

    table.put({7, -16}, {0, 0});
    CHECK(table.slide({3, -5}).motion == hantei::Vec2<float>{3, 0});
    CHECK(table.slide({-6, 0}).motion == hantei::Vec2<float>{-6, 0});

    // The way aside is a part of its own motion.
    table.put({8, -16}, {0, 0});
    CHECK(table.slide({-3, -5}).motion == hantei::Vec2<float>{-3, -5});

    table.add(oracle::box(0, -19, 2.5, 0));
    table.put({7, -16}, {0, 0});
    CHECK(table.slide({0, -5}).motion == hantei::Vec2<float>{0, 0});

    table.sliding.corner_slip = -1;
    CHECK(!table.slide({0, 5}).is_valid);
}

}  // namespace
}  // namespace mover_tests::table
