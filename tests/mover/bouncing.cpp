// The promises of move_and_bounce, checked in every frame.
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "support/error_message.hpp"
#include "support/subpixels.hpp"
#include "table.hpp"

namespace mover_tests::table {
namespace {

using support::Subpixels;

// The room's corners, as the game has rounded them.
template <class T>
std::vector<Point> corners_of(const Table<T>& table, std::size_t first, std::size_t count) {
    std::vector<Point> ring;
    for (std::size_t k = first; k < first + count; ++k) ring.push_back(table.solids[k].parts[0].corners[0]);
    return ring;
}

// A speed, rounded up to a whole unit.
template <class T>
double ring_of(hantei::Vec2<T> velocity) {
    const auto x = static_cast<double>(velocity.x), y = static_cast<double>(velocity.y);
    return std::ceil(std::sqrt(x * x + y * y));
}

HANTEI_TABLE_TEST("a ball keeps its speed in a closed room, in corners and in acute wedges") {
    support::Random random(1);
    for (int round = 0; round < rounds(36); ++round) {
        const auto all = scales<TestType>();
        Table<TestType> table(balls[round % 3], all[random.below(all.size())]);
        const double speeds[] = {8, 40, 1000}, speed = speeds[round / 3 % 3];
        const double tilt = random.one_in(3) ? 0 : random.uniform(0, 7), tip = random.uniform(200, 4000);
        table.add_room({turned({-60, -40}, tilt), turned({tip, -40}, tilt), turned({-60, 40}, tilt)});
        table.add({{turned({-45, 0}, tilt)}, 8});
        table.add({{turned({30, -45}, tilt), turned({40, -25}, tilt), turned({50, -45}, tilt)}});
        table.put({0, 0}, heading(random.one_in(2) ? tilt : random.uniform(0, 7)) * speed);
        const std::vector<Point> room = corners_of(table, 0, 3);
        const double ring = ring_of(table.velocity);
        CAPTURE(round);
        for (int frame = 0, standing = 0; frame < 20; ++frame) {
            const double before = length(table.pace());
            const auto bounced = table.bounce();
            const double loss = before - length(table.pace());
            HANTEI_ON_TABLE(!bounced.is_stuck && table.touches.size() == bounced.bounces);
            HANTEI_ON_TABLE(encloses(room, table.at()) && table.gap() >= -oracle::error);
            HANTEI_ON_TABLE(std::is_integral_v<TestType> ? ring_of(table.velocity) == ring
                                                         : std::abs(loss) < before * 2e-7);
            standing = bounced.motion == hantei::Vec2<TestType>{} ? standing + 1 : 0;
            HANTEI_ON_TABLE(standing < 8);
        }
    }
}

TEST_CASE("a whole ball keeps its speed for good, and leaves a wall within a unit of the true way") {
    support::Random random(9);
    for (const double speed : {1.0, 5.0, 13.0, 60.0}) {
        Table<int> table;
        table.add_room(drum(14, 7).corners);
        table.put({0, 0}, heading(random.uniform(0, 7)) * speed);
        const double ring = ring_of(table.velocity);
        for (int frame = 0; frame < rounds(150); ++frame) {
            Point exact = table.pace();
            table.bounce();
            for (const auto& touch : table.touches)
                exact = exact - touch.normal * (2 * dot(exact, touch.normal));
            const Point error = table.pace() - exact;
            HANTEI_ON_TABLE(ring_of(table.velocity) == ring && std::abs(error.x) < 1 &&
                            std::abs(error.y) < 1);
        }
    }
}

// Where a point that goes to and fro between 0 and `width` is, and how often it has turned.
std::pair<double, int> folded(double way, double width) {
    const double laps = std::floor(way / width), rest = way - laps * width;
    return {std::fmod(laps, 2) == 0 ? rest : width - rest, static_cast<int>(std::abs(laps))};
}

TEST_CASE("a ball in a room of tiles follows the unfolded straight line, and feels no seam") {
    const auto room = hantei::tiles(12, 9, hantei::Vec2<float>{16, 16},
                                    [](int column, int row) { return column % 11 == 0 || row % 8 == 0; });
    const float speeds[] = {8, 40, 1000};
    support::Random random(2);
    for (int round = 0; round < rounds(300); ++round) {
        const float radius = round % 2 == 0 ? 4 : 0, most = speeds[round % 3];
        // Whole numbers meet the seams and the corners exactly.
        const auto pick = [&](double low, double high) {
            return static_cast<float>(round % 4 < 2 ? std::floor(random.uniform(low, high) / 8) * 8
                                                    : random.uniform(low, high));
        };
        const hantei::Circle<float> ball{{pick(24, 168), pick(24, 120)}, radius};
        const hantei::Vec2<float> step{pick(-most, most), pick(-most, most)};
        std::vector<hantei::Vec2<float>> normals;
        const auto bounced = hantei::move_and_bounce(
            ball, step, {}, hantei::on_touch(room, [&](hantei::Tile, hantei::Vec2<float> normal) {
                normals.push_back(normal);
            }));
        const float low = 16 + radius;
        const auto [x, x_turns] = folded(double{ball.center.x - low} + step.x, 160 - 2 * radius);
        const auto [y, y_turns] = folded(double{ball.center.y - low} + step.y, 112 - 2 * radius);
        CAPTURE(ball, step, bounced);
        REQUIRE(std::abs(ball.center.x + bounced.motion.x - low - x) < 0.05);
        REQUIRE(std::abs(ball.center.y + bounced.motion.y - low - y) < 0.05);
        REQUIRE((std::abs(bounced.velocity.x) == std::abs(step.x) &&
                 std::abs(bounced.velocity.y) == std::abs(step.y)));
        if (round % 4 == 2) REQUIRE(static_cast<int>(bounced.bounces) == x_turns + y_turns);
        hantei::Vec2<float> velocity = step;
        for (const hantei::Vec2<float> normal : normals) {
            REQUIRE(normal.x * velocity.x + normal.y * velocity.y < 0);
            (normal.x != 0 ? velocity.x : velocity.y) *= -1;
        }
        REQUIRE(velocity == bounced.velocity);
    }
}

TEST_CASE("a fast point reads the tiles along its way, and not a square of them") {
    std::size_t reads = 0;
    const auto wall = hantei::tiles(hantei::Vec2<float>{16, 16},
                                    [&](int column, int /*row*/) { return ++reads, column == 100; });
    CHECK(hantei::move_and_bounce(hantei::Vec2<float>{8, 3}, {3200, 1600}, {}, wall).bounces == 1);
    CHECK(reads < 4000);
}

HANTEI_TABLE_TEST("a ball runs along a corridor that it fits exactly, and comes back from its end") {
    for (const Ball ball : {Ball::circle, Ball::box}) {
        Table<TestType> table(ball);
        table.add_room({{-104, -4}, {104, -4}, {104, 4}, {-104, 4}});
        table.put({0, 0}, {30, 7});
        for (int frame = 1; frame <= 20; ++frame) {
            const auto bounced = table.bounce();
            HANTEI_ON_TABLE(std::abs(table.at().x + 100 - folded(100 + 30.0 * frame, 200).first) < 0.01);
            HANTEI_ON_TABLE(!bounced.is_stuck && bounced.bounces <= 4 && std::abs(table.pace().y) == 7);
        }
    }
}

HANTEI_TABLE_TEST("the slanted end of a corridor that a ball fits exactly sends it back") {
    for (const Ball ball : {Ball::circle, Ball::box}) {
        for (const double lean : {-30.0, -8.0, 3.0, 8.0}) {
            Table<TestType> table(ball);
            table.add_room({{-900, -4}, {60 + lean, -4}, {60 - lean, 4}, {-900, 4}});
            table.put({0, 0}, {9, -39});
            for (int frame = 0; frame < 12; ++frame)
                HANTEI_ON_TABLE(!table.bounce().is_stuck && table.gap() >= -table.spacing(900));
            CAPTURE(lean, table.position, table.velocity);
            CHECK((table.at().x < 20 && table.pace().x == -9 && std::abs(table.pace().y) == 39));
        }
    }
}

TEST_CASE("a shape that drops into a pocket of exactly its size is not stuck") {
    const auto walls = hantei::tiles(hantei::Vec2<float>{16, 16}, [](int column, int row) {
        return column == 11 || row == 11 || (column == 9 && row == 9);
    });
    for (const float top : {159.99896F, 159.9F, 159.0F}) {
        const hantei::Triangle<float> ball{{160, top}, {176, top}, {176, top + 16}};
        const auto moved = hantei::move_and_slide(ball, {0, 2}, {}, walls);
        CAPTURE(top, moved);
        CHECK((!moved.is_stuck && moved.motion.x == 0 && std::abs(top + moved.motion.y - 160) < 2e-3));
        hantei::BounceOptions<float> how;
        how.restitution = 0.5;
        for (const float fall : {0.02F, 0.05344F, 0.3F, 2.0F})
            CHECK(!(hantei::move_and_bounce(ball, {0, fall}, how, walls).is_stuck ||
                    hantei::move_and_slide(ball, {0, fall}, {}, walls).is_stuck));
    }
}

HANTEI_TABLE_TEST("a paddle that pinches a ball never presses it out of the room, and lets it go again") {
    support::Random random(3);
    int crushes = 0;
    for (int round = 0; round < rounds(12); ++round) {
        const auto all = scales<TestType>();
        Table<TestType> table(balls[round % 3], all[random.below(all.size())]);
        const double tilt = round % 2 == 0 ? 0 : random.uniform(0, 7);
        table.add(round % 4 < 2 ? oracle::box(-30, -60, 0, 60) : Convex{{{-15, -20}, {-15, 20}}, 15},
                  turned({-20, 0}, tilt), 0, tilt);
        table.add_room({turned({-90, -50}, tilt), turned({20, -50}, tilt), turned({20, 50}, tilt),
                        turned({-90, 50}, tilt)});
        const std::vector<Point> room = corners_of(table, 1, 4);
        table.put({0, 0}, heading(random.uniform(0, 7)) * 8);
        const int frames = random.between(2, 9);
        const double depth = random.uniform(30, 44);
        CAPTURE(round);
        for (int frame = 0; frame < 2 * frames + 3; ++frame) {
            table.solids[0].pace = heading(tilt) * (frame < frames       ? depth / frames
                                                    : frame < 2 * frames ? -depth / frames
                                                                         : 0);
            const auto bounced = table.bounce();
            crushes += bounced.is_stuck;
            HANTEI_ON_TABLE(encloses(room, table.at()) && table.gap(1) >= -2 * table.spacing(100));
            HANTEI_ON_TABLE(bounced.is_stuck || table.gap() >= -table.spacing(100));
            // The paddle may have passed over a point, and then take it back to the other wall.
            HANTEI_ON_TABLE(frame < 2 * frames || !bounced.is_stuck || table.ball == Ball::point);
        }
    }
    CHECK(crushes > 0);
}

HANTEI_TABLE_TEST("restitution and friction take their shares, relative to the surface") {
    Table<TestType> table;
    table.add(oracle::box(-500, 24, 500, 40));
    table.bouncing.restitution = 0.5;
    table.bouncing.friction = 0.25;
    table.put({0, 0}, {40, 80});
    CHECK(table.bounce().bounces == 1);
    CHECK(length(table.at() - Point{32.5, -10}) < 0.51);
    CHECK(length(table.pace() - Point{30, -40}) == 0);

    table.solids[0].pace = {8, -20};
    table.put({0, 0}, {40, 20});
    CHECK(table.bounce().bounces == 1);
    CHECK(length(table.at() - Point{36, -10}) < 0.001);
    CHECK(length(table.pace() - Point{32, -40}) == 0);
}

HANTEI_TABLE_TEST("under gravity a ball comes to rest, on a floor and in a valley") {
    support::Random random(4);
    for (int round = 0; round < rounds(9); ++round) {
        Table<TestType> table(balls[round % 3], {std::is_integral_v<TestType> ? 256.0 : 1.0});
        const double slope = round / 3 % 3 == 0 ? 0 : random.uniform(0.3, 4);
        table.add_room({{-200, -200 * slope}, {0, 0}, {200, -200 * slope}, {0, -2000}});
        table.bouncing.restitution = random.uniform(0, 0.95);
        table.put({random.uniform(-3, 3), -random.uniform(35, 60)}, {0, 0});
        CAPTURE(round, slope, table.bouncing.restitution);
        for (int frame = 0, still = 0; still < 10; ++frame) {
            const double before = length(table.pace() + Point{0, 0.5});
            const auto bounced = table.bounce({0, 0.5});
            HANTEI_ON_TABLE(length(table.pace()) <= before * (1 + 2e-7));
            const bool is_still = length(table.pixels(bounced.motion)) < 1e-3 &&
                                  length(table.pace()) < 1e-3 && bounced.bounces == 0;
            still = is_still ? still + 1 : 0;
            HANTEI_ON_TABLE(!bounced.is_stuck && table.gap() >= -oracle::error && frame < 1500);
        }
        CHECK(table.gap() < 0.01);
    }
}

TEST_CASE("a small lively ball comes to rest under any gravity up to half of its radius") {
    const std::vector<hantei::Aabb<float>> floor{{-100, 0, 100, 16}};
    support::Random random(12);
    for (int round = 0; round < rounds(20); ++round) {
        hantei::BounceOptions<float> how;
        how.restitution = random.uniform(0.5, 0.97);
        const auto gravity = static_cast<float>(random.uniform(0.2, 0.49));
        hantei::Circle<float> ball{{0, static_cast<float>(-random.uniform(2, 40))}, 1};
        CAPTURE(how.restitution, gravity, ball);
        hantei::Bounced<float> flown;
        int frame = 0;
        do {
            flown =
                hantei::move_and_bounce(ball, flown.velocity + hantei::Vec2<float>{0, gravity}, how, floor);
            ball.center += flown.motion;
        } while ((flown.velocity.y != 0 || ball.center.y < -1.001F) && ++frame < 2000);
        CHECK(frame < 2000);
    }
}

// Drops a ball onto a floor along y = 0. No bounce before its rest may take more than its share.
template <class T, class Set>
void check_rest(T radius, T unit, const Set& floor, support::Random& random) {
    using Vec2 = hantei::Vec2<T>;
    const auto number = [&](double pixels) { return static_cast<T>(pixels * static_cast<double>(unit)); };
    const T gravity = number(0.25), pace = number(0.125);
    hantei::BounceOptions<T> how;
    how.restitution = random.uniform(0.1, 0.75);
    hantei::Circle<T> ball{{number(20), -number(random.uniform(5, 30))}, radius};
    Vec2 step{pace, 0};
    CAPTURE(radius, unit, how.restitution, ball);
    for (int frame = 0, resting = 0; resting < 10; ++frame) {
        step.y += gravity;
        const auto bounced = hantei::move_and_bounce(ball, step, how, floor);
        const bool rests = bounced.velocity.y == 0 && bounced.bounces == 0 && step.y > 0;
        if (frame > 400 || bounced.is_stuck || bounced.velocity.x != pace || (rests && step.y > 3 * gravity))
            FAIL("frame " << frame << ": " << ball << step << bounced);
        resting = rests ? resting + 1 : 0;
        ball.center += bounced.motion;
        step = bounced.velocity;
    }
    CHECK((ball.center.y + radius <= 0 &&
           ball.center.y + radius >= -(std::is_integral_v<T> ? 1 : number(0.01))));
}

HANTEI_TABLE_TEST("a point or a speck comes to rest and rolls by default, on any kind of floor") {
    using T = TestType;
    using Vec2 = hantei::Vec2<T>;
    support::Random random(10);
    for (int round = 0; round < rounds(6); ++round) {
        const double units[] = {16, 1024, std::is_integral_v<T> ? 64 : 1e-3};
        const auto unit = static_cast<T>(units[round % 3]);
        const T speck = round % 2 == 0 ? 0 : unit / 16;
        check_rest(speck, unit, hantei::tiles(Vec2{16, 16} * unit, [](int, int row) { return row >= 0; }),
                   random);
        check_rest(speck, unit, std::vector<hantei::Segment<T>>{{{0, 0}, {300 * unit, 0}}}, random);
        std::vector<Vec2> corners;
        for (T x = 0; x < 300; ++x) corners.push_back(Vec2{x, x < 100 ? 0 : x - 100} * unit);
        check_rest(T{0}, unit, std::vector{hantei::Chain<T>::from_points(corners)}, random);
    }
}

TEST_CASE("a whole point comes to rest between a wall and a slope, where it cannot reach the corner") {
    for (const double unit : {1.0, 256.0}) {
        Table<int> table(Ball::point, {unit});
        table.add(oracle::box(0, -64, 16, 0));
        table.add({{{-64, -64}, {0, 0}, {-64, 0}}});
        table.bouncing.restitution = 0.5;
        table.put({-3, -12}, {0, 0});
        for (int frame = 0; frame < 100; ++frame) {
            const auto bounced = table.bounce({0, 1});
            HANTEI_ON_TABLE(frame < 90 || (bounced.bounces == 0 && length(table.pace()) == 0));
        }
    }
}

TEST_CASE("a fast point, and a ball of any speed above its size, bounce exactly") {
    const std::vector<hantei::Aabb<float>> floor{{-100, 10, 100, 26}};
    hantei::BounceOptions<float> how;
    how.restitution = 0.5;
    CHECK(std::abs(hantei::move_and_bounce(hantei::Vec2<float>{0, 5}, {0, 20}, how, floor).motion.y + 2.5) <
          1e-3);
    CHECK(hantei::move_and_bounce(hantei::Circle<float>{{0, 8.5}, 1}, {0, 2}, how, floor).motion.y == -0.25F);
}

HANTEI_TABLE_TEST("a ball at rest rolls, over seams and down a slope that is steeper than its friction") {
    for (const double slope : {0.0, 0.125, 0.5}) {
        for (const double friction : {0.0, 0.25}) {
            Table<TestType> table(Ball::circle, {256});
            for (double x = -16; x < 320; x += 16) table.add({{{x, x * slope}, {x + 16, (x + 16) * slope}}});
            table.bouncing.restitution = 0.5;
            table.bouncing.friction = friction;
            const double angle = std::atan(slope),
                         pull = 0.25 * (std::sin(angle) - friction * std::cos(angle));
            table.put(turned({0, -4}, angle), heading(angle) * 1.5);
            CAPTURE(slope, friction);
            for (int frame = 1; frame <= 40; ++frame) {
                const auto bounced = table.bounce({0, 0.25});
                HANTEI_ON_TABLE(bounced.bounces == 0 && table.gap() < 0.01);
                HANTEI_ON_TABLE(length(table.pace() - heading(angle) * std::max(1.5 + frame * pull, 0.0)) <
                                0.15);
            }
        }
    }
}

TEST_CASE("a fixed-point ball bounces off a flipper as its raw integers do") {
    using Fixed = hantei::Vec2<Subpixels>;
    const hantei::Capsule<Subpixels> flipper{{}, {{1280}, {0}}, {48}};
    const auto bounced =
        hantei::move_and_bounce(hantei::Circle<Subpixels>{{{800}, {320}}, {64}}, Fixed{{16}, {-80}}, {},
                                hantei::view(hantei::one(flipper)).spin(hantei::Spin<Subpixels>{{}, 0.35}));
    Table<int> table(Ball::circle, {16});
    table.add({{{0, 0}, {80, 0}}, 3}, {0, 0}, 0.35);
    table.put({50, 20}, {1, -5});
    const auto expected = table.bounce();
    CHECK(expected.bounces == 1);
    CHECK(hantei::to_string(bounced) == hantei::to_string(expected));
}

struct Brick {
    hantei::Aabb<float> hitbox;
    bool deleted = false;
};

TEST_CASE("a ball takes every wrapper, and on_touch hears of its bounces in their order") {
    using Vec2 = hantei::Vec2<float>;
    std::vector<Brick> bricks{{{-30, -9, -21, 9}}, {{5, -9, 6, 9}, true}, {{8, -9, 9, 9}}};
    const hantei::Index index(bricks);
    const std::vector<Brick> gates{{{-12, -9, -11, 9}}, {{21, -9, 30, 9}}};
    std::vector<float> heard;
    const auto smash = [&](const Brick& brick, Vec2 /*normal*/) { heard.push_back(brick.hitbox.x1); };
    const auto solids = hantei::filtered(index, [](const Brick& brick) { return brick.hitbox.x1 != 8; });
    const auto all =
        hantei::on_touch(hantei::joined(solids, hantei::one_way(gates).facing(Vec2{-1, 0})), smash);
    const auto bounced = hantei::move_and_bounce(hantei::Circle<float>{{0, 0}, 1}, {75, 0}, {}, all);
    CHECK(heard == std::vector<float>{21, -30, -12, -30});
    CHECK(hantei::to_string(bounced) == "Bounced{motion {-19, 0}, velocity {75, 0}, bounces 4}");
    CHECK(support::raises("facing", [&] {
        (void)hantei::move_and_bounce(Vec2{}, {1, 0}, {}, hantei::one_way(gates));
    }));
}

TEST_CASE("invalid input moves no ball and says so, and a huge one ends") {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const auto is_refused = [](auto spoil) {
        Table<float> table;
        table.put({0, 0}, {1, 2});
        spoil(table);
        const auto bounced = table.bounce();
        return !bounced.is_valid && bounced.is_stuck && bounced.motion == hantei::Vec2<float>{} &&
               bounced.velocity == bounced.motion;
    };
    CHECK(is_refused([&](auto& table) { table.position.x = nan; }));
    CHECK(is_refused([&](auto& table) { table.velocity.y = std::numeric_limits<float>::infinity(); }));
    CHECK(is_refused([&](auto& table) { table.bouncing.restitution = nan; }));
    CHECK(is_refused([&](auto& table) { table.bouncing.restitution = -1; }));
    CHECK(is_refused([&](auto& table) { table.bouncing.friction = 1.5; }));
    CHECK(is_refused([&](auto& table) { table.bouncing.rest_speed = -1.0F; }));

    for (const double restitution : {0.0, 1.0, 1e50}) {
        Table<float> table;
        table.add_room({{-50, -50}, {70, -40}, {0, 60}});
        table.add({{{0, 0}}, 50}, {0, 0}, nan);
        table.solids.back().parts.clear();
        table.bouncing.restitution = restitution;
        table.put({0, 0}, {1e30, 3e29});
        const auto bounced = table.bounce();
        CHECK((bounced.is_valid && bounced.invalid == 1 && std::isfinite(length(table.pace()))));
        table.solids.pop_back();
        CHECK((encloses(corners_of(table, 0, 3), table.at()) && table.gap() >= 0));
    }
}

}  // namespace
}  // namespace mover_tests::table
