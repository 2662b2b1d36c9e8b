// A small scene for each rule of `move_and_slide`.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <list>
#include <vector>

#include "support/random.hpp"
#include "support/subpixels.hpp"
#include "world.hpp"

namespace mover_tests {
namespace {

using support::Subpixels;
using FloatBox = hantei::Aabb<float>;
using FloatVec2 = hantei::Vec2<float>;

TEST_CASE("motion that nothing obstructs comes back exactly") {
    in_each_world([](auto world) {
        world.add_box(-100, 0, 100, 16);
        world.put({0, -20});
        const auto motion = world.way({3.3, -7.1});
        const auto moved = world.move(motion);
        HANTEI_HOLDS(moved.motion == motion);
        HANTEI_HOLDS(!moved.on_floor && !moved.on_wall && !moved.on_ceiling && !moved.is_stuck &&
                     moved.is_valid);
        HANTEI_HOLDS(moved.clip(motion) == motion);
    });
    for (const Figure figure : figures) {
        World<float> world(figure);
        world.rows = {"#####"};
        world.put({10, 0});
        HANTEI_HOLDS(world.move(40.3, 0).motion == world.way({40.3, 0}));
        HANTEI_HOLDS(world.move(-1.7, -0.3).motion == world.way({-1.7, -0.3}));
    }
}

TEST_CASE("the flags name the surfaces, and clip takes what goes into them") {
    in_each_world([](auto world) {
        world.rows = {"#####", "#   #", "#   #", "#####"};
        world.put({40, 40});
        const auto landed = world.move(2, 200);
        HANTEI_HOLDS(landed.on_floor && !landed.on_wall && !landed.on_ceiling && is_near(world, {42, 48}));
        HANTEI_HOLDS(landed.floor_normal.x == 0 && landed.floor_normal.y == -1);
        HANTEI_HOLDS(landed.clip(Pixels{2, 9}) == (Pixels{2, 0}) &&
                     landed.clip(Pixels{2, -9}) == (Pixels{2, -9}));
        const auto cornered = world.move(200, 1);
        HANTEI_HOLDS(landed.wall_normal.x == 0 && cornered.wall_normal.x == -1 &&
                     cornered.wall_normal.y == 0);
        HANTEI_HOLDS(cornered.on_floor && cornered.on_wall && is_near(world, {58, 48}));
        HANTEI_HOLDS(cornered.clip(Pixels{5, 1}) == Pixels{} &&
                     cornered.clip(Pixels{5, -4}) == (Pixels{0, -4}));
        const auto bumped = world.move(-3, -200);
        HANTEI_HOLDS(bumped.on_ceiling && !bumped.on_floor && !bumped.on_wall && bumped.wall_normal.y == 0);
        HANTEI_HOLDS(is_near(world, {55, 16 + world.height()}) &&
                     bumped.clip(Pixels{-3, -5}) == (Pixels{-3, 0}));

        world.how.up = {};
        const auto top_down = world.move(4, 200);
        HANTEI_HOLDS(top_down.on_wall && !top_down.on_floor && !top_down.on_ceiling);
    });
}

TEST_CASE("along a wall the rest of the motion is projected") {
    in_each_world([](auto world) {
        world.how.up = {};
        world.add_chain({{-200, 100}, {200, -100}});
        world.put({0, -30});
        world.move(20, 40);
        const Pixels start = world.foot();
        const auto moved = world.move(10, 0);
        HANTEI_HOLDS(moved.on_wall && is_near(world, start + Pixels{8, -4}));
        const Pixels left = moved.clip(Pixels{10, 0});
        HANTEI_HOLDS(std::abs(left.x - 8) < 0.01 && std::abs(left.y + 4) < 0.01);
    });
}

TEST_CASE("max_slope parts floors from walls, and a wedge of walls is no floor") {
    in_each_world([](auto world) {
        world.add_chain({{-100, -100}, {0, 0}, {100, -100}});
        world.put({50, -90});
        HANTEI_HOLDS(world.move(0, 100).on_floor && std::abs(world.foot().x - 50) < 0.01);
        world.how.max_slope = 0.7;
        for (int frame = 0; frame < 150; ++frame) HANTEI_HOLDS(!world.walk(0).on_floor);
        const auto wedged = world.walk(0);
        HANTEI_HOLDS(wedged.on_wall && wedged.motion == world.way({0, 0}) &&
                     std::abs(world.foot().x) <= rest_of(world));
        HANTEI_HOLDS(world.fall == 0);
    });
}

TEST_CASE("snap follows a floor that drops by up to so much, but not a jump") {
    in_each_world([](auto world) {
        world.add_box(-100, 0, 100, 16);
        world.how.snap = world.length(8);
        world.put({0, -10});
        HANTEI_HOLDS(!world.move(3, 0).on_floor && is_near(world, {3, -10}));
        world.put({0, -2});
        HANTEI_HOLDS(!world.move(3, -1).on_floor && is_near(world, {3, -3}));
        world.put({0, -8});
        HANTEI_HOLDS(world.move(3, 0).on_floor && is_near(world, {3, 0}));
    });
}

TEST_CASE("a ledge of up to step_height is walked up at any pace, and a higher one is a wall") {
    in_each_world([](auto empty) {
        for (const double pace : {0.05, 1.0, 3.0, 40.0}) {
            for (const double height : {1, 4, 7, 10}) {
                auto world = empty;
                // The hexagon's widest point is 7 high, and a crawl cannot tell that from the corner.
                if (world.length(pace) == 0 || (pace < 0.1 && height == 7 && world.figure == Figure::hexagon))
                    continue;
                INFO("pace " << pace << ", height " << height);
                world.add_box(-100, 0, 100, 16);
                world.add_box(10, -height, 100, 0);
                world.put({0, 0});
                world.how.step_height = world.length(height == 10 ? 7 : height);
                bool was_stopped = false;
                for (double walked = 0; walked < 30; walked += pace) {
                    const auto moved = world.walk(pace, 4);
                    // A crawl may be too short to get a hold on the corner, and is then helped over it.
                    const double error = std::abs(world.in_pixels(moved.motion).x - pace);
                    HANTEI_HOLDS(moved.on_floor && (moved.on_wall || pace < 0.1 || error < 0.01));
                    was_stopped = was_stopped || moved.on_wall;
                }
                HANTEI_HOLDS(was_stopped == (height == 10) && !world.is_inside());
                HANTEI_HOLDS(std::abs(world.foot().y + (was_stopped ? 0 : height)) <= rest_of(world));
            }
        }
    });
}

TEST_CASE("step_height applies from a floor only, and not to one-way ledges or under a low ceiling") {
    in_each_world([](auto world) {
        world.how.step_height = world.length(5);
        world.add_box(10, -4, 100, 100);
        world.put({0, 0});
        HANTEI_HOLDS(!world.move(6, 1).on_floor && world.foot().y > 0);

        world.solids[0].is_one_way = true;
        world.add_box(-100, 0, 100, 16);
        world.put({0, 0});
        for (int frame = 0; frame < 10; ++frame) world.walk(3);
        HANTEI_HOLDS(is_near(world, {30, 0}));

        world.solids[0].is_one_way = false;
        world.add_box(-100, -40, 100, -world.height() - 2);
        world.put({0, 0});
        for (int frame = 0; frame < 10; ++frame) world.walk(3);
        HANTEI_HOLDS(world.foot().x < 10 && !world.is_inside());
    });
}

TEST_CASE("a step is measured from the floor before it, also where that drops or rises") {
    in_each_world([](auto empty) {
        for (const bool is_uphill : {false, true}) {
            for (const double height : {3, 12}) {
                auto world = empty;
                INFO("uphill " << is_uphill << ", height " << height);
                if (is_uphill) {
                    world.add_polygon({{-80, 100}, {20, 0}, {20, 100}});
                } else {
                    // One frame takes the shape off this edge and on to the step.
                    world.add_box(-100, -2, 6, 100);
                    world.add_box(6, 0, 20, 100);
                }
                world.add_box(20, -height, 200, 100);
                world.put({0, -50});
                world.on_floor = world.move(0, 200).on_floor;
                world.how.step_height = world.length(4);
                bool was_stopped = false;
                for (int frame = 0; frame < 20; ++frame)
                    was_stopped = world.walk(is_uphill ? 2 : 5, 8).on_wall || was_stopped;
                HANTEI_HOLDS(was_stopped == (height == 12) && was_stopped == (world.foot().x < 20));
            }
        }
    });
}

TEST_CASE("a ledge of several steep sides is one step, and a steep side below a wall is none") {
    in_each_world([](auto empty) {
        for (const double pace : {1, 3}) {
            for (const double height : {6, 40}) {
                auto world = empty;
                INFO("pace " << pace << ", height " << height);
                world.add_outline({{-100, 0},
                                   {10, 0},
                                   {11, -2},
                                   {11, -4},
                                   {12, -6},
                                   {12, -height},
                                   {100, -height},
                                   {100, 20},
                                   {-100, 20}});
                world.put({0, 0});
                world.how.step_height = world.length(6);
                for (int frame = 0; frame < 25; ++frame) {
                    const auto moved = world.walk(pace, 4);
                    HANTEI_HOLDS(moved.on_floor && (height == 6 ? !moved.on_wall : world.foot().y > -1));
                }
                HANTEI_HOLDS(height != 6 || is_near(world, {25 * pace, -6}));
            }
        }
    });
}

TEST_CASE(
    "no push holds a shape on a steep slope, and at its foot the shape is on the floor in every frame") {
    in_each_world([](auto empty) {
        for (const double run : {50, 75}) {
            for (const double pace : {0.65, 1.0, 2.0, 6.0}) {
                auto world = empty;
                INFO("run " << run << ", pace " << pace);
                world.add_outline({{-100, -37}, {0, 0}, {run, -100}, {run, 20}, {-100, 20}});
                world.put({run / 2 - 10, -70});
                for (int frame = 0; frame < 120; ++frame) world.walk(pace);
                for (int frame = 0; frame < 4; ++frame) {
                    const auto moved = world.walk(pace);
                    HANTEI_HOLDS(moved.on_floor && moved.on_wall &&
                                 world.in_pixels(moved.motion).length() < 0.1);
                }
            }
        }
    });
}

TEST_CASE("a dip that is narrower than the foot, and no deeper than a step, is walked over") {
    in_each_world([](auto empty) {
        for (const double width : {7, 10, 11, 14}) {
            for (const double pace : {1, -2}) {
                auto world = empty;
                INFO("width " << width << ", pace " << pace);
                world.add_box(-100, 0, 0, 16);
                world.add_box(0, 3, width, 16);
                world.add_box(width, 0, 100, 16);
                world.put({pace > 0 ? -5 : width + 5, 0});
                world.on_floor = true;
                world.how.step_height = world.length(4);
                for (int frame = 0; frame < 25 / std::abs(pace); ++frame) {
                    const auto moved = world.walk(pace, 8);
                    HANTEI_HOLDS(moved.on_floor && !moved.on_wall);
                    HANTEI_HOLDS(std::abs(world.in_pixels(moved.motion).x - pace) < 0.1);
                }
            }
        }
    });
}

TEST_CASE("a wedge of high walls is no floor, whatever snap and step_height are") {
    in_each_world([](auto world) {
        world.add_chain({{-30, -60}, {0, 0}, {30, -60}});
        world.put({0, -30});
        world.how.step_height = world.how.snap = world.length(4);
        for (int frame = 0; frame < 12; ++frame) HANTEI_HOLDS(!world.move(frame % 3 - 1, 6).on_floor);
    });
}

TEST_CASE("a whole shape slides along a slanted wall as slowly as it can, but does slide") {
    for (const Figure figure : figures) {
        for (const Pixels along : {Pixels{8, 16}, {8, -16}, {4, 16}, {5, 7}}) {
            INFO("along " << along.x << " " << along.y);
            World<int> world(figure);
            world.how.up = {};
            for (double k = -10; k < 10; ++k) world.add_chain({along * k, along * (k + 1)});
            world.put({-20, 0});
            for (int frame = 0; frame < 20 && !world.move(1, 0).on_wall;) ++frame;
            const Pixels start = world.foot();
            for (int frame = 0; frame < 60; ++frame) world.move(1, 0);
            // Each frame gains at least a unit along an axis.
            const Pixels way = world.foot() - start;
            const double as_float = 60 * along.x / along.length();
            HANTEI_HOLDS(way.length() > 0.9 * as_float && std::abs(way.x) + std::abs(way.y) <= 62);
        }
    }
}

TEST_CASE("no whole slide is lost, and one of over a unit a frame keeps the pace of a floating one") {
    constexpr int frames = 100;
    for (const Figure figure : figures) {
        for (const Pixels along : {Pixels{1, 40}, {1, -90}, {8, 16}, {3, -7}, {9, 10}}) {
            for (const Pixels push : {Pixels{1, 0}, {3, 0}, {4, 1}, {5, -2}}) {
                INFO("along " << along.x << " " << along.y << ", push " << push.x << " " << push.y);
                World<int> world(figure, {1234, -567});
                world.how.up = {};
                world.add_chain({along * -200, along * 200});
                world.put({-30, 0});
                world.move(60, 0);
                const auto share_of = [&](Pixels way) {
                    return (way.x * along.x + way.y * along.y) / along.length();
                };
                const Pixels start = world.foot();
                for (int frame = 0; frame < frames; ++frame) world.move(push.x, push.y);
                const double pace = share_of(push), made = share_of(world.foot() - start) / frames;
                HANTEI_HOLDS(made / pace > 0.9 && std::abs(made) < std::max(1.1 * std::abs(pace), 1.25));
            }
        }
    }
}

TEST_CASE("a floating box is not rounded into the sides of a slanted gap of exactly its size") {
    support::Random random(4);
    for (const double run : {1, 2, -3}) {
        for (int round = 0; round < 20; ++round) {
            INFO("run " << run << ", round " << round);
            World<float> world(Figure::box, {300, 100});
            world.how.up = {};
            // The two sides are a box's width and height apart.
            const double side = run > 0 ? 1 : -1;
            world.add_chain({{-100 * run, -100}, {100 * run, 100}});
            world.add_chain({{12 * side, -14}, {12 * side + 100 * run, 86}});
            world.put({-40 * run, -60});
            const Pixels push{random.uniform(0.1, 1) * side, random.uniform(1, 4)};
            for (int frame = 0; frame < 150; ++frame)
                HANTEI_HOLDS(!world.move(push.x, push.y).is_stuck && !world.is_inside());

            // One that the game has put there still moves.
            world.put({10 * run + 6 * side, 10});
            HANTEI_HOLDS(!world.move(push.x, push.y).is_stuck && world.foot().y > 10.05);
        }
    }
}

TEST_CASE("a move that has to look for a step at every turn is cut short, and ends outside") {
    // The ball meets each tooth as the corner of a step, and looks for its base and its top.
    std::vector<hantei::Aabb<double>> teeth;
    for (double x = 0; x < 20'000; x += 4) teeth.push_back({x, 0, x, 9});
    const hantei::Index index(teeth);
    long reads = 0;
    const auto counted = hantei::filtered(index, [&](const auto& /*tooth*/) { return ++reads > 0; });
    const hantei::Circle<double> ball{{2, -1.5}, 2.5};
    const auto moved = hantei::move_and_slide(ball, {19'000, 1}, {{0, -1}, 0.01, 4, 4}, counted);
    CHECK((!moved.is_stuck && moved.motion.x > 1000 && hantei::fits(translated(ball, moved.motion), index)));
    CHECK(reads < 100'000);
}

TEST_CASE("a steep one-way slope is not taken for the corner of a step") {
    in_each_world([](auto world) {
        world.how.step_height = world.length(4);
        world.add_box(-100, 0, 100, 16);
        world.add_chain({{10, 0}, {20, -50}}).is_one_way = true;
        world.put({0, 0});
        for (int frame = 0; frame < 20; ++frame) HANTEI_HOLDS(world.walk(2).on_floor && world.foot().y > -1);
    });
}

TEST_CASE("a one-way surface holds only a shape that starts above it") {
    in_each_world([](auto empty) {
        for (int kind = 0; kind < 3; ++kind) {
            INFO("kind " << kind);
            auto world = empty;
            if (kind == 0) world.rows = {"-----"};
            if (kind == 1) world.add_chain({{0, 0}, {32, 0}, {80, 0}}).is_one_way = true;
            if (kind == 2) world.add_outline({{0, 0}, {80, 0}, {80, 4}, {0, 4}}).is_one_way = true;
            world.put({-20, 8});
            HANTEI_HOLDS(!world.move(50, 0).on_wall && !world.move(0, -6).on_ceiling);
            HANTEI_HOLDS(!world.move(0, 20).on_floor && is_near(world, {30, 22}));
            world.move(0, -30);
            HANTEI_HOLDS(world.move(0, 200).on_floor && is_near(world, {30, 0}));
        }
    });
}

TEST_CASE("one frame of drop_through leaves a one-way surface, wherever and however slowly") {
    in_each_world([](auto empty) {
        for (const double slope : {0.0, 0.5, -1.0}) {
            for (const double pace : {0, 2, -3}) {
                for (double x = 12; x < 28; x += 3) {
                    INFO("slope " << slope << ", pace " << pace << ", x " << x);
                    auto world = empty;
                    std::vector<Pixels> line;
                    for (double at = -160; at <= 160; at += 16) line.push_back({at, at * slope});
                    world.add_chain(line).is_one_way = true;
                    world.put({x, -60});
                    HANTEI_HOLDS(world.move(0, 200).on_floor);
                    world.how.drop_through = true;
                    HANTEI_HOLDS(!world.move(pace, 0).on_floor);
                    world.how.drop_through = false;
                    for (int frame = 0; frame < 30; ++frame)
                        HANTEI_HOLDS(!world.move(0, world.gravity).on_floor);
                }
            }
        }
    });
}

TEST_CASE("drop_through does not pull a shape down a steep one-way slope") {
    in_each_world([](auto world) {
        world.add_chain({{0, -100}, {20, 100}}).is_one_way = true;
        world.put({12, -90});
        HANTEI_HOLDS(world.move(0, 100).on_wall);
        world.how.drop_through = true;
        HANTEI_HOLDS(world.move(9, 1).motion == world.way({9, 1}));
    });
}

TEST_CASE("a moving floor carries, in any direction and at any speed") {
    in_each_world([](auto empty) {
        for (const Pixels step : {Pixels{2, 0}, {0, -3}, {0, 7}, {-5, 40}, {30, -50}}) {
            for (const bool is_one_way : {false, true}) {
                INFO("step " << step.x << " " << step.y << ", one-way " << is_one_way);
                auto world = empty;
                auto& lift = world.add_box(-40, 0, 40, 4);
                lift.step = world.way(step);
                lift.is_one_way = is_one_way;
                world.put({0, 0});
                for (double frame = 1; frame <= 10; ++frame) {
                    const auto moved = world.walk(1);
                    HANTEI_HOLDS(moved.on_floor && is_near(world, (step + Pixels{1, 0}) * frame) &&
                                 !world.is_inside());
                    HANTEI_HOLDS(moved.floor_motion.x == world.length(step.x));
                }
            }
        }
    });
}

// A sloping lift that swings to and fro. The game rounds its place and its corners apart from its rider's.
template <class T>
void ride_a_swing(support::Random& random, double tilt) {
    using Vec2 = hantei::Vec2<T>;
    struct Lift {
        hantei::Triangle<T> hitbox;
        Vec2 at, step;
    };
    const World<T> world;
    const Pixels home{random.uniform(-4000, 4000), random.uniform(-2000, 2000)};
    std::vector<Lift> lifts{{{{}, world.way({120, tilt}), world.way({60, 50})}, world.way(home), {}}};
    const auto solids = hantei::one_way(hantei::view(lifts).at(&Lift::at).motion(&Lift::step));
    hantei::MoveOptions<T> how = world.how;
    hantei::Circle<T> rider{world.way(home + Pixels{60, -40}), 6};
    rider.center += hantei::move_and_slide(rider, world.way({0, 80}), how, solids).motion;
    how.snap = 8;
    for (int frame = 1; frame <= 120; ++frame) {
        Lift& lift = lifts[0];
        lift.step =
            world.way(home + Pixels{250 * std::sin(frame * 0.2), 90 * std::sin(frame * 0.3)}) - lift.at;
        const T pace = world.length(frame / 10 % 2 == 0 ? 2.3 : -2.3);
        const auto moved = hantei::move_and_slide(rider, Vec2{pace, 1}, how, solids);
        if (!moved.on_floor || std::abs(moved.motion.x - lift.step.x - pace) > 0.01)
            FAIL("left behind at tilt " << tilt << ", frame " << frame);
        rider.center += moved.motion;
        lift.at += lift.step;
    }
}

TEST_CASE("rounding never leaves a rider behind") {
    support::Random random(1);
    for (int tilt = -30; tilt <= 30; ++tilt) {
        ride_a_swing<float>(random, tilt);
        ride_a_swing<int>(random, tilt);
    }
}

TEST_CASE("a moving solid pushes, and crushes against another") {
    in_each_world([](auto world) {
        world.add_box(-200, 0, 200, 16);
        world.add_box(100, -100, 116, 0);
        world.add_box(-22, -40, -20, 0).step = world.way({50, 0});
        world.put({0, 0});
        const auto pushed = world.walk(0);
        HANTEI_HOLDS(pushed.on_wall && pushed.on_floor && !pushed.is_stuck && is_near(world, {36, 0}));
        HANTEI_HOLDS(!world.walk(-3).is_stuck && is_near(world, {86, 0}));
        world.solids[2].step = world.way({8, 0});
        HANTEI_HOLDS(!world.walk(0).is_stuck && is_near(world, {94, 0}));
        world.solids[2].step = world.way({3, 0});
        HANTEI_HOLDS(world.walk(0).is_stuck && is_near(world, {94, 0}));

        world.solids.resize(1);
        world.add_box(60, -50, 130, -world.height() - 7).step = world.way({0, 2});
        for (int frame = 0; frame < 3; ++frame) HANTEI_HOLDS(!world.walk(0).is_stuck);
        for (int frame = 0; frame < 2; ++frame)
            HANTEI_HOLDS(world.walk(0).is_stuck && is_near(world, {94, 0}));
    });
}

TEST_CASE("the corner of a crusher squeezes a round or bevelled shape out by no more than it needs") {
    in_each_world([](auto world) {
        if (world.figure == Figure::box) return;
        world.add_box(-200, 0, 200, 16);
        world.add_box(0, -50, 60, -world.height()).step = world.way({0, 11});
        world.put({-4, 0});
        HANTEI_HOLDS(!world.walk(0).is_stuck && !world.is_inside() && world.foot().x >= -7);
    });
}

TEST_CASE("a shape that starts inside is pushed out the shortest way, within max_push_out") {
    in_each_world([](auto world) {
        const auto leads = [&](Pixels from, Pixels to) {
            world.put(from);
            return !world.move(0, 0).is_stuck && is_near(world, to);
        };
        world.how.max_push_out = world.length(200);
        world.rows.assign(12, "############");
        world.rows[0] = world.rows[1] = world.rows[2] = "########    ";
        HANTEI_HOLDS(leads({160, 58}, {160, 48}));
        HANTEI_HOLDS(leads({131, 53}, {134, 48}));
        HANTEI_HOLDS(leads({100, 150}, {100, 192 + world.height()}));

        world.rows.clear();
        world.add_outline({{0, 0}, {500, 0}, {500, 500}, {0, 500}});
        HANTEI_HOLDS(leads({200, 150}, {200, 0}));
        HANTEI_HOLDS(leads({497, 150}, {506, 150}));
        HANTEI_HOLDS(!leads({250, 250}, {250, 0}) && is_near(world, {250, 250}));
        world.how.max_push_out = world.length(0);
        HANTEI_HOLDS(leads({200, 0}, {200, 0}) && !leads({200, 2}, {200, 0}));
    });
}

TEST_CASE("a shape that is walled in is stuck, and goes through no wall") {
    in_each_world([](auto world) {
        world.add_chain({{-100, 0}, {100, 0}});
        world.add_chain({{-100, -10}, {100, -10}});
        world.put({0, 1});
        const auto moved = world.move(3, 1);
        HANTEI_HOLDS(moved.is_stuck && moved.is_valid && is_near(world, {0, 1}));
    });
}

TEST_CASE("each object that stopped or held the move is reported, with its normal") {
    in_each_world([](auto world) {
        world.rows = {"####", "    ", "    ", "####"};
        world.add_box(56, 16, 64, 48);
        world.put({32, 40});
        world.move(0, -50);
        HANTEI_HOLDS(world.touches.size() == 2 && world.touches[0].tile.column == 1 &&
                     world.touches[1].tile.column == 2);
        HANTEI_HOLDS(world.touches[0].normal.y == 1);
        world.put({8, 48});
        world.move(100, 1);
        HANTEI_HOLDS(world.touches.size() == 5 && world.touches[3].tile.column == 3 &&
                     world.touches[3].tile.row == 3);
        HANTEI_HOLDS(world.touches[4].solid == 0 && world.touches[4].normal.x == -1);
        world.put({21, 48});
        world.move(0, 1);
        HANTEI_HOLDS(world.touches.size() == (world.figure == Figure::box ? 2U : 1U));
    });
}

struct Actor {
    FloatBox hitbox;
    unsigned layer = 1;
    bool deleted = false;
};

TEST_CASE("filters and layers leave objects out, in a list and in an Index alike") {
    std::list<Actor> actors{{{0, 0, 10, 10}}, {{20, 0, 30, 10}, 2}, {{40, 0, 50, 10}}, {{60, 0, 70, 10}}};
    const Actor& hero = actors.front();
    const auto layered = hantei::view(actors).layers(&Actor::layer, 0);
    const auto is_other = [&](const Actor& actor) { return &actor != &hero; };
    const auto travel = [&](auto&& solids) {
        return hantei::move_and_slide(hero.hitbox, {100, 0}, {}, solids).motion.x;
    };
    const hantei::Index index(layered);
    const auto breaking =
        hantei::on_touch(hantei::filtered(hantei::filtered(index, is_other), hantei::in_layers(1)),
                         [](Actor& actor, FloatVec2 /*normal*/) { actor.deleted = true; });
    CHECK(std::abs(travel(hantei::filtered(layered, is_other)) - 10) < 0.01F);
    CHECK(std::abs(travel(breaking) - 30) < 0.01F);
    CHECK(std::abs(travel(breaking) - 50) < 0.01F);
    CHECK(travel(breaking) == 100);
}

TEST_CASE("bad input moves nothing and says so, and bad objects are counted") {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN(),
                    infinity = std::numeric_limits<float>::infinity();
    const std::vector<FloatBox> level{{-infinity, 20, infinity, infinity}, {nan, 0, 1, 1}};
    const FloatBox hero{0, 0, 10, 10};
    const auto refuses = [&](const FloatBox& shape, FloatVec2 motion, const hantei::MoveOptions<float>& how) {
        const auto moved = hantei::move_and_slide(shape, motion, how, level);
        return !moved.is_valid && moved.is_stuck && moved.motion == FloatVec2{};
    };
    CHECK(refuses(hero, {nan, 1}, {}));
    CHECK(refuses(hero, {1, infinity}, {}));
    CHECK(refuses({0, nan, 10, 10}, {1, 1}, {}));
    CHECK(refuses({10, 0, 0, 10}, {1, 1}, {}));
    CHECK(refuses({0, 0, infinity, 10}, {1, 1}, {}));
    CHECK(refuses(hero, {1, 1}, {{nan, 1}}));
    CHECK(refuses(hero, {1, 1}, {{0, -1}, -1}));
    CHECK(refuses(hero, {1, 1}, {{0, -1}, 0.8, nan}));
    CHECK(refuses(hero, {1, 1}, {{0, -1}, 0.8, 0, 0, false, nan}));
    CHECK(refuses(hero, {1, 1}, {{0, -1}, 0.8, 0, 0, false, -1.0F}));

    const auto dropped = hantei::move_and_slide(hero, {0, 3e38F}, {{0, -1}, 9, infinity, infinity}, level);
    CHECK((dropped.on_floor && dropped.invalid == 1 && std::abs(dropped.motion.y - 10) < 0.01F));
}

TEST_CASE("a point, a compound and a polygon of many corners move too") {
    World<float> world;
    world.rows = {"    ", "####"};
    const auto lands_after = [&](const auto& shape, float fall) {
        const auto moved = hantei::move_and_slide(shape, {0, 100}, world.how, world.map());
        return moved.on_floor && std::abs(moved.motion.y - fall) < 0.01F;
    };
    CHECK(lands_after(FloatVec2{32, 0}, 16));
    CHECK(lands_after(hantei::Compound<FloatBox>{{20, -9, 30, -1}, {24, -1, 26, 3}}, 13));
    std::vector<FloatVec2> corners;
    for (int x = -10; x <= 10; ++x)
        corners.push_back({static_cast<float>(30 + x), static_cast<float>(-x * x) / 8});
    CHECK(lands_after(hantei::Polygon<float, 32>::from_points(corners), 16));
}

TEST_CASE("a round shape that is about a tolerance above a thin floor does not fall through it") {
    const std::vector<FloatBox> bridge{{-500, 3, 500, 3.25F}};
    const hantei::MoveOptions<float> how{{0, -1}};
    const auto fall = [&](const hantei::Circle<float>& ball, FloatVec2 motion) {
        return hantei::move_and_slide(ball, motion, how, hantei::one_way(bridge)).motion;
    };
    CHECK(hantei::move_and_slide(hantei::Circle<float>{{50, 2.69994354F}, 0.3F}, {0, 1.5F}, {}, bridge)
              .motion.y < 0.001F);
    // Toward the origin the tolerance shrinks, and so passes through the gap that the shape has kept.
    support::Random random(2);
    for (int walk = 0; walk < 20; ++walk) {
        hantei::Circle<float> ball{{static_cast<float>(random.uniform(40, 400)), 1},
                                   static_cast<float>(random.uniform(0.2, 0.6))};
        ball.center += fall(ball, {0, 5});
        for (const float pace = -ball.center.x / 200; ball.center.x > 0;)
            ball.center += fall(ball, {pace, 1.5F});
        REQUIRE(ball.center.y < 3);
    }
}

TEST_CASE("a shape rests exactly on a face along an axis, whatever the solid is made of") {
    for (const Figure figure : figures) {
        for (int kind = 0; kind < 4; ++kind) {
            INFO("kind " << kind);
            World<float> world(figure, {1000, -2000});
            if (kind == 0) world.rows = {"#####"};
            if (kind == 1) world.add_chain({{0, 0}, {32, 0}, {80, 0}});
            if (kind == 2) world.add_outline({{0, 0}, {80, 0}, {80, 9}, {0, 9}});
            if (kind == 3) world.add_box(0, 2.5, 80, 9).step = {0.75F, -2.5F};
            world.put({20.1, -7.25});
            HANTEI_HOLDS(world.move(3.3, 11.5).on_floor && world.foot().y == 0);
        }
    }
    const std::vector<hantei::PixelMask<double>> sprite{
        hantei::PixelMask<double>::from_function(8, 8, [](int /*x*/, int y) { return y >= 5; })};
    CHECK(hantei::move_and_slide(hantei::Aabb<double>{0, 0, 2, 2}, {1, 49}, {{0, -1}}, sprite).motion ==
          Pixels{1, 3});
}

TEST_CASE("a game's own vector serves as the motion, and comes back from clip") {
    struct Own {
        float x, y;
    };
    const std::vector<FloatBox> level{{-50, 10, 50, 20}};
    const auto moved = hantei::move_and_slide(FloatBox{0, 0, 10, 10}, Own{3, 4}, {{0, -1}}, level);
    const Own left = moved.clip(Own{3, 4});
    CHECK((moved.motion == FloatVec2{3, 0} && left.x == 3 && left.y == 0));
}

TEST_CASE("fixed point moves as its raw integers do") {
    using Fixed = hantei::Vec2<Subpixels>;
    const auto fixed = [](int x, int y) { return Fixed{{x}, {y}}; };
    const std::vector<hantei::Triangle<Subpixels>> ramp{
        {fixed(-9000, 4000), fixed(9000, 4000), fixed(9000, -3001)}};
    World<int> world(Figure::circle, {}, 256);
    world.add_polygon({Pixels{-9000, 4000} / 256, Pixels{9000, 4000} / 256, Pixels{9000, -3001} / 256});
    hantei::MoveOptions<Subpixels> how;
    how.up = fixed(0, -1);
    for (world.put({-20, -20}); world.foot().x < 20;) {
        const hantei::Circle<Subpixels> ball{fixed(world.position.x, world.position.y - 6 * 256), {6 * 256}};
        const auto moved = hantei::move_and_slide(ball, fixed(333, 900), how, ramp);
        const auto expected = world.move(hantei::Vec2<int>{333, 900});
        REQUIRE(moved.motion == fixed(expected.motion.x, expected.motion.y));
        REQUIRE(moved.clip(fixed(333, 900)) == fixed(333, expected.on_floor ? 0 : 900));
    }
}

}  // namespace
}  // namespace mover_tests
