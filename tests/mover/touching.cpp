// `fits` and `query_touching`.
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "support/random.hpp"
#include "support/rounds.hpp"
#include "world.hpp"

namespace mover_tests::touching {
namespace {

template <class T>
bool fits(const World<T>& world) {
    return hantei::fits(world.body(), world.solid_tiles(), world.solid_objects());
}

template <class T>
std::vector<typename World<T>::Touch> touched_tiles(const World<T>& world) {
    std::vector<typename World<T>::Touch> all;
    hantei::query_touching(world.solid_tiles(), world.body(), [&](const hantei::Tile& tile, auto normal) {
        all.push_back({-1, tile, {normal.x, normal.y}});
    });
    return all;
}

TEST_CASE("a shape fits wherever a move has left it, but not a little further in") {
    in_each_world([](auto world) {
        world.rows = {"#  #", "#--#", "#  /", "####"};
        for (const Pixels way : {Pixels{-50, 9}, Pixels{50, 9}}) {
            world.put({30, 40});
            HANTEI_HOLDS(fits(world));
            world.how.max_slope = 0.5;
            world.move(way.x, way.y);
            HANTEI_HOLDS(fits(world));
            world.position += world.way({way.x / 25, 0});
            HANTEI_HOLDS(!fits(world));
        }
        world.rows.clear();
        world.add_outline({{-99, -99}, {99, -99}, {99, 99}, {-99, 99}});
        HANTEI_HOLDS(!fits(world));
        world.solids[0].is_one_way = true;
        HANTEI_HOLDS(fits(world));
    });
}

TEST_CASE("a shape that has grown as far as it fits is not stuck, and can walk on") {
    using Box = hantei::Aabb<float>;
    hantei::MoveOptions<float> how;
    how.up = {0, -1};
    for (const float floor : {0.0F, 16.0F, 700.3F}) {
        const std::vector<Box> tunnel{{-99, floor, 99, floor + 9}, {-99, floor - 30, 99, floor - 16}};
        const auto of_height = [&](float height) { return Box{0, floor - height, 12, floor}; };
        float fitting = 8, too_tall = 24;
        for (int step = 0; step < 24; ++step) {
            const float height = (fitting + too_tall) / 2;
            (hantei::fits(of_height(height), tunnel) ? fitting : too_tall) = height;
        }
        const auto moved = hantei::move_and_slide(of_height(fitting), {2, 0.5F}, how, tunnel);
        CAPTURE(floor, fitting);
        CHECK(fitting >= 16);
        CHECK(!moved.is_stuck);
        CHECK(moved.motion.x == 2);
    }
}

TEST_CASE("a shape touches what a move has left it against, and no face in a seam") {
    in_each_world([](auto world) {
        world.rows = {"#      /", "#     /#", "#    /##", "########"};
        for (double x = 24; x < 120; x += 1) {
            world.put({x, -20});
            const auto moved = world.move(0, 90);
            const auto touches = touched_tiles(world);
            bool has_floor = false;
            for (const auto& touch : touches) {
                has_floor = has_floor || std::abs(touch.normal.x - moved.floor_normal.x) < 1e-3;
                HANTEI_HOLDS(touch.normal == (Pixels{0, -1}) ||
                             std::abs(touch.normal.x - touch.normal.y) < 1e-3);
            }
            HANTEI_HOLDS(has_floor);
        }

        world.put({30, 40});
        HANTEI_HOLDS(touched_tiles(world).empty());
        world.move(-20, 20);
        const auto corner = touched_tiles(world);
        HANTEI_HOLDS(corner.size() == 2 && corner[0].tile.row == 2 && corner[0].normal == (Pixels{1, 0}));
        HANTEI_HOLDS(corner[1].tile.column == 1 && corner[1].normal == (Pixels{0, -1}));

        // It is passing through a row of ledges, with its side in line with a seam.
        world.rows = {"----"};
        world.put({22, 8});
        HANTEI_HOLDS(touched_tiles(world).empty());
        world.put({24, 0});
        HANTEI_HOLDS(touched_tiles(world).size() == 1);
    });
}

TEST_CASE("a whole shape that stands on a floor in a sharp nook touches something") {
    support::Random random(3);
    const auto pixels = [&](int low, int high) { return static_cast<double>(random.between(low, high)); };
    for (int nook = 0; nook < support::rounds(1000); ++nook) {
        World<int> world(figures[nook % 4]);
        world.add_chain({{-100, pixels(-100, 100)},
                         {0, 0},
                         {pixels(0, 8), pixels(0, 8)},
                         {pixels(-8, 8), pixels(-16, -1)},
                         {pixels(-30, 30), -60}});
        world.put({-40, -70});
        const int pace = random.between(1, 9);
        for (int frame = 0; frame < 60; ++frame) {
            const auto moved = world.walk(pace);
            if (!moved.on_floor || moved.motion != hantei::Vec2<int>{}) continue;
            const auto ignore = [](const auto& /*solid*/, auto /*normal*/) {};
            INFO("nook " << nook);
            HANTEI_HOLDS(hantei::query_touching(world.solids, world.body(), ignore).hits > 0);
            break;
        }
    }
}

TEST_CASE("query_touching goes by index, heeds filters, flags and Flow, and counts what is invalid") {
    using Box = hantei::Aabb<float>;
    struct Block {
        Box hitbox;
        bool deleted = false;
    };
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const Box hero{0, 0, 10, 10};
    // A wall, a corner, an invalid one, two floors, one that it is inside, and a ceiling.
    std::vector<Block> blocks{{{10, 0, 20, 10}}, {{-5, -5, 0, 0}}, {{nan, 0, 1, 1}}, {{-5, 10, 5, 20}},
                              {{5, 10, 15, 20}}, {{4, 4, 6, 6}},   {{0, -9, 10, 0}}};
    std::vector<std::ptrdiff_t> found;
    const auto note = [&](Block& block, hantei::Vec2<float> /*normal*/) {
        found.push_back(&block - blocks.data());
        return found.size() == 7 ? hantei::Flow::stop : hantei::Flow::next;
    };
    const hantei::Result all = hantei::query_touching(blocks, hero, note);
    CHECK(
        (all.hits == 4 && all.invalid == 1 && all.first_invalid->set == 1 && all.first_invalid->index == 2));
    const hantei::Index index(blocks);
    const auto kept = hantei::filtered(index, [](const Block& block) { return block.hitbox.x1 != -5; });
    CHECK(hantei::query_touching(kept, hero, note).invalid == 1);
    CHECK(found == std::vector<std::ptrdiff_t>{0, 3, 4, 6, 0, 4, 6});
    found.resize(6);
    CHECK(hantei::query_touching(blocks, hero, note).hits == 1);

    const auto break_floor = [&](Block& /*block*/, hantei::Vec2<float> /*normal*/) {
        blocks[3].deleted = true;
    };
    CHECK(hantei::query_touching(blocks, hero, break_floor).hits == 3);

    const hantei::Result refused = hantei::query_touching(blocks, Box{0, 0, nan, 1}, note);
    CHECK((refused.hits == 0 && refused.invalid == 1 && refused.first_invalid->set == 0));
    CHECK((!hantei::fits(hero, kept) && !hantei::fits(Box{50, 0, nan, 1}, kept) && hantei::fits(hero)));
}

}  // namespace
}  // namespace mover_tests::touching
