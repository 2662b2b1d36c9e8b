// What users of other movers report, each as a scene. The numbers are issues of godotengine/godot and of
// dimforge/rapier.
#include <cmath>
#include <vector>

#include "world.hpp"

namespace mover_tests {
namespace {

TEST_CASE("Godot 87477: a slide along a ceiling of tiles does not stick") {
    in_each_world([](auto world) {
        world.rows = {"############"};
        world.put({10, 16 + world.height()});
        for (int frame = 0; frame < 80; ++frame)
            HANTEI_HOLDS(world.move(2, frame % 2 == 0 ? 0 : -1).motion.x == world.length(2));
    });
}

TEST_CASE(
    "Godot 59295 and 50756: a slope that grows too steep stops the walk, with no jitter and no lost floor") {
    in_each_world([](auto world) {
        std::vector<Pixels> bowl;
        for (double x = -20; x <= 200; x += 10) bowl.push_back({x, x < 0 ? 0 : -x * x / 100});
        world.add_chain(bowl);
        world.put({-10, 0});
        for (int frame = 0; frame < 60; ++frame) {
            const auto moved = world.walk(2, 4);
            HANTEI_HOLDS(moved.on_floor && moved.motion.x >= 0 && moved.motion.y <= 0);
        }
        const auto stopped = world.walk(2, 4);
        HANTEI_HOLDS(stopped.on_wall && stopped.motion == world.way({0, 0}) && world.foot().x > 40 &&
                     world.foot().x < 52);
    });
}

TEST_CASE("Godot 25074 and 15631: landing on a slope neither slides, hops nor teleports") {
    in_each_world([](auto world) {
        world.rows = {"   /", "  /#", " /##", "/###"};
        for (double x = 10; x < 56; ++x) {
            world.put({x, -20});
            for (int frame = 0; frame < 25; ++frame) {
                const bool has_landed = world.on_floor && frame > 0;
                const auto moved = world.walk(0);
                HANTEI_HOLDS(moved.motion.x == 0 && moved.motion.y >= 0 &&
                             (!has_landed || moved.motion.y == 0));
            }
            HANTEI_HOLDS(world.on_floor);
        }
    });
}

TEST_CASE("Godot 16250 and 32182, Rapier 809: on_floor does not flicker under a faint gravity, or none") {
    in_each_world([](auto world) {
        world.rows = {"########"};
        world.put({10, -5});
        world.move(0, 10);
        for (const double gravity : {0.0, 1e-6, 0.01}) {
            for (int frame = 0; frame < 30; ++frame) {
                const auto moved = world.move(1, gravity);
                HANTEI_HOLDS(moved.on_floor && moved.motion.x == world.length(1) &&
                             std::abs(world.foot().y) < 0.1);
            }
        }
    });
}

TEST_CASE("Godot 53475, Rapier 488 and 747: a rider stays put on a lift that turns round, and walks on it") {
    in_each_world([](auto world) {
        world.add_box(-40, 0, 40, 8);
        world.put({0, 0});
        Pixels lift{};
        for (int frame = 0; frame < 120; ++frame) {
            const Pixels step{std::round(3 * std::cos(frame / 7.0)), std::round(6 * std::sin(frame / 5.0))};
            world.solids[0].step = world.way(step);
            lift += step;
            HANTEI_HOLDS(world.walk(frame < 100 ? 0 : 1).on_floor && !world.is_inside());
        }
        HANTEI_HOLDS(is_near(world, lift + Pixels{20, 0}));
    });
}

TEST_CASE("Rapier 446: a jump beside a wall of many pieces finds no floor in it") {
    in_each_world([](auto world) {
        world.rows.assign(12, " #");
        world.put({8, 100});
        world.fall = world.length(-9);
        world.how.step_height = world.length(4);
        for (int frame = 0; frame < 22; ++frame) {
            const auto wanted = world.fall + world.length(world.gravity);
            const auto moved = world.walk(3);
            HANTEI_HOLDS(moved.on_wall && !moved.on_floor && !moved.on_ceiling && moved.motion.y == wanted);
        }
    });
}

TEST_CASE("Rapier 446: stairs are walked up and down without leaving the floor") {
    in_each_world([](auto empty) {
        for (const double pace : {1, 2, 5}) {
            INFO("pace " << pace);
            auto world = empty;
            world.how.step_height = world.length(4);
            world.add_box(-100, 0, 200, 16);
            for (double k = 1; k <= 6; ++k) world.add_box(8 * k, -4 * k, 200, 0);
            world.put({-10, 0});
            for (const double way : {pace, -pace}) {
                for (double walked = 0; walked < 80; walked += pace) {
                    const auto moved = world.walk(way, 8);
                    HANTEI_HOLDS(moved.on_floor && !moved.on_wall);
                    // Going down right beside a step, it keeps its skin from that too.
                    HANTEI_HOLDS(std::abs(world.in_pixels(moved.motion).x - way) < 0.1);
                    HANTEI_HOLDS(world.in_pixels(moved.motion).y * way <= rest_of(world) * pace);
                }
                HANTEI_HOLDS(std::abs(world.foot().y + (way > 0 ? 24 : 0)) <= rest_of(world));
            }
        }
    });
}

TEST_CASE("pushing against a steep slope of tiles does not climb it, and nothing can stand at its seams") {
    in_each_world([](auto world) {
        world.how.max_slope = 0.6;
        world.how.step_height = world.length(3);
        world.rows = {"     /", "    /#", "   /##", "  /###", "######"};
        for (double x = 36; x < 53; ++x) {
            world.put({x, 80 - x});
            const double push = std::fmod(x, 2);
            for (int frame = 0; frame < 200 && !world.walk(push).on_floor;) ++frame;
            HANTEI_HOLDS(world.on_floor && world.foot().y > 63);
            for (int frame = 0; frame < 5; ++frame)
                HANTEI_HOLDS(world.walk(3).on_floor && world.foot().y > 63);
        }
    });
}

TEST_CASE("a box fits a corridor and a shaft of exactly its size, but not a smaller one") {
    for (const Pixels corner : {Pixels{}, Pixels{100'000, 100'000}}) {
        for (const double height : {14.0, 13.96875}) {
            World<float> world(Figure::box, corner);
            world.add_box(-100, 0, 60, 16);
            world.add_box(20, -40, 100, -height);
            world.add_box(72, -40, 100, 100);
            world.put({0, -3.3});
            for (int frame = 0; frame < 60; ++frame)
                HANTEI_HOLDS(!world.walk(1.7).is_stuck && !world.is_inside());
            HANTEI_HOLDS(height == 14 ? world.foot().y > 50 : is_near(world, {14, 0}));
        }
    }
}

TEST_CASE("a fast walk over a hill of a thousand edges keeps its pace") {
    in_each_world([](auto world) {
        if (world.length(0.5) == world.length(1)) return;
        std::vector<Pixels> hill;
        for (double x = 0; x <= 1000; ++x) hill.push_back({x, 30 * std::cos(x / 60)});
        world.add_chain(hill);
        world.put({50, -60});
        world.on_floor = world.move(0, 200).on_floor;
        for (int frame = 0; frame < 4; ++frame) {
            const auto moved = world.walk(200, 100);
            HANTEI_HOLDS(moved.on_floor && !moved.on_wall && moved.motion.x == world.length(200) &&
                         !world.is_inside());
        }
    });
}

}  // namespace
}  // namespace mover_tests
