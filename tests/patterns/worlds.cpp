// Maps as editors make them, against plain sets of the same shapes: shapes that stick out, and no bounds.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include <hantei/hantei.hpp>

#include "support/catch.hpp"
#include "support/error_message.hpp"
#include "support/random.hpp"

namespace worlds {

using namespace hantei;
using support::raises;
using support::Random;

using Point = Vec2<float>;
using Box = Aabb<float>;
using Shape = std::variant<Box, Triangle<float>>;

constexpr Point cell_size{16, 8};
constexpr auto ignore = [](auto&&...) {};

// A square of tiles, each of which may stick out by `overhang` cells. There are none outside it.
struct Patch {
    static constexpr int side = 14;

    struct Block {
        Shape hitbox;
        Tile tile;
    };

    Patch(Random& random, Tile first_tile, int overhang) : first(first_tile) {
        const auto corner = [&] {
            const auto along = [&] {
                return static_cast<float>(random.between(-4 * overhang, 4 + 4 * overhang)) / 4;
            };
            return Point{along() * cell_size.x, along() * cell_size.y};
        };
        for (int k = 0; k < side * side; ++k) {
            shapes.emplace_back();
            if (!random.one_in(6)) continue;
            const Triangle<float> triangle{corner(), corner(), corner()};
            shapes.back() = random.one_in(2) ? Shape{triangle} : Shape{bounds(triangle)};
            const Tile tile{first.column + k % side, first.row + k / side};
            blocks.push_back({translated(*shapes.back(), corner_of(tile)), tile});
        }
    }

    static Point corner_of(Tile tile) {
        return {static_cast<float>(tile.column) * cell_size.x, static_cast<float>(tile.row) * cell_size.y};
    }

    std::optional<Shape> operator()(int column, int row) const {
        const int x = column - first.column, y = row - first.row, k = y * side + x;
        return x >= 0 && x < side && y >= 0 && y < side ? shapes[static_cast<std::size_t>(k)] : std::nullopt;
    }

    Tile first;
    std::vector<std::optional<Shape>> shapes;
    std::vector<Block> blocks;
};

Tile tile_of(const Tile& tile) { return tile; }
Tile tile_of(const Patch::Block& block) { return block.tile; }

struct Actor {
    Box hitbox;
    Point step;
};

template <class Set>
std::vector<double> play(const Set& set, const std::vector<Actor>& actors) {
    std::vector<double> log;
    const auto note = [&](const auto& block, auto... numbers) {
        log.insert(log.end(),
                   {1.0 * tile_of(block).column, 1.0 * tile_of(block).row, static_cast<double>(numbers)...});
    };
    for (const auto& [box, step] : actors) {
        query(set, box, [&](const auto& block) { note(block); });
        raycast_all(set, box, step,
                    [&](const auto& block, const Impact<float>& hit) { note(block, hit.time); });
        k_nearest(set, box, 3, 60, [&](const auto& block, float apart) { note(block, apart); });
        const Moved<float> moved = move_and_slide(box, step, {}, set);
        log.insert(log.end(), {moved.motion.x, moved.motion.y});
    }
    hitcheck(set, actors, [&](const auto& block, const Actor& actor) { note(block, actor.step.x); });
    hitcheck_swept(view(set).motion(Point{-20, 9}), view(actors).motion(&Actor::step),
                   [&](const auto& block, const Actor& /*actor*/, const Impact<float>& hit) {
                       note(block, hit.time);
                       return log.size() % 5 == 0 ? Flow::next_object : Flow::next;
                   });
    return log;
}

TEST_CASE("a map whose shapes stick out answers as a plain set of them, with bounds and without") {
    Random random(1);
    std::size_t numbers = 0;
    for (int round = 0; round < 24; ++round) {
        const bool is_endless = round % 2 == 0;
        const int overhang = round / 2 % 3;
        const Patch patch(
            random, is_endless ? Tile{random.between(-3000, 0), random.between(-14, 0)} : Tile{}, overhang);
        auto map = is_endless ? tiles(cell_size, patch) : tiles(Patch::side, Patch::side, cell_size, patch);
        if (overhang != 1) map = map.overhang(cell_size * static_cast<float>(overhang));

        const auto any = [&](int low, int high) {
            return Point{static_cast<float>(2 * random.between(low, high)),
                         static_cast<float>(random.between(low, high))};
        };
        std::vector<Actor> actors;
        for (int k = 0; k < 16; ++k) {
            const Point at = Patch::corner_of(patch.first) + any(-20, 130), size = any(1, 8);
            actors.push_back(
                {Box::from_xywh(at.x, at.y, size.x, size.y), k % 3 == 0 ? any(-120, 120) : any(-9, 9)});
        }
        const auto expected = play(patch.blocks, actors);
        CAPTURE(round);
        REQUIRE((play(map, actors) == expected));
        numbers += expected.size();
    }
    CHECK(numbers > 8000U);
}

auto one_tile(Tile at, Shape shape) {
    return tiles(8, 8, Point{16, 16}, [=](int column, int row) {
        return column == at.column && row == at.row ? std::optional(shape) : std::nullopt;
    });
}

TEST_CASE("a shape may stick out by a cell, and further only by the map's overhang") {
    CHECK(query_any(one_tile({1, 2}, Box{0, -8, 16, 16}), Box{20, 25, 24, 29}));

    const auto house = one_tile({2, 2}, Box{0, 0, 64, 48});
    CHECK(raises("tile (2, 2)", [&] { return query_any(house, Point{40, 40}); }));
    CHECK(raises("overhang", [&] { return query_any(house, Point{40, 40}); }));
    CHECK(query_any(house.overhang({48, 32}), Point{95, 79}));
    CHECK(raises("overhang", [&] { return house.overhang({-1, 0}); }));

    const Result skipped = query(one_tile({2, 2}, Box{9, 0, 3, 16}), Point{40, 40}, ignore);
    CHECK((skipped.hits == 0 && skipped.invalid == 1 && skipped.first_invalid->index == 18));
}

// The floor of such a map is a zigzag or a row of flat tops, and all that lies beneath is buried.
TEST_CASE("staggered isometric and hexagonal maps are one solid") {
    const bool is_hexagonal = GENERATE(false, true);
    const Polygon<float> outline = is_hexagonal
                                       ? Polygon<float>{{16, 0}, {32, 8}, {32, 24}, {16, 32}, {0, 24}, {0, 8}}
                                       : Polygon<float>{{16, 0}, {32, 8}, {16, 16}, {0, 8}};
    const auto map = tiles(Point{32, is_hexagonal ? 24.0F : 8.0F}, [&](int /*column*/, int row) {
        return row >= 0 ? std::optional(translated(outline, Point{row % 2 == 0 ? 0.0F : 16.0F, 0}))
                        : std::nullopt;
    });
    for (int k = -40; k <= 40; ++k) {
        const auto x = static_cast<float>(k), surface = std::abs(std::fmod(x + 64, 32.0F) - 16) / 2;
        CAPTURE(x);
        const auto hit = raycast(map, Point{x, -32}, Point{0, 128}, Edges::open);
        REQUIRE(std::abs(hit->time * 128 - 32 - surface) < 1e-3F);
        REQUIRE(query_any(map, Point{x, 24}, Edges::open));
        const Result sunk =
            hitcheck_contacts(one(Circle<float>{{x, surface}, 2}), map,
                              [](auto& /*ball*/, const Tile& /*tile*/, const Contact<float>& push) {
                                  REQUIRE(push.normal.y > 0.8F);
                              });
        REQUIRE(sunk.hits > 0);
    }
}

TEST_CASE("a shape that sticks out buries its neighbour's face, in another layer too") {
    const auto floor =
        tiles(8, 8, Point{16, 16}, [](int column, int row) { return row == 2 && column != 3; });
    const auto bridge = one_tile({3, 3}, Box{0, -16, 16, 0});
    const auto hit = raycast(joined(floor, bridge), Box{50, 22, 60, 33}, Point{20, 0}, Edges::open);
    CHECK_FALSE(hit);
}

TEST_CASE("locate gives the one cell that the half-open rule hits") {
    const auto all = [](int /*column*/, int /*row*/) { return true; };
    const auto map = tiles(Point{0.3F, 1.7F}, all, Point{-1000.1F, 77.7F});
    Random random(2);
    for (int k = 0; k < 500; ++k) {
        const Box cell = map.cell({random.between(-5000, 5000), random.between(-5000, 5000)});
        for (const Point point :
             {Point{cell.x1, cell.y2}, Point{std::nextafter(cell.x2, cell.x1), cell.y1}, cell.center()}) {
            const Tile own = *map.locate(point);
            const auto is_own = [&](const Tile& tile) {
                REQUIRE((tile.column == own.column && tile.row == own.row));
            };
            REQUIRE(query(map, point, Edges::half_open, is_own).hits == 1);
        }
    }
    CHECK_FALSE(map.locate({std::nanf(""), 0}));
    CHECK_FALSE(map.locate({1e30F, 0}));

    const auto small_map = tiles(3, 2, Vec2<int>{16, 16}, all);
    CHECK((small_map.locate({47, 16})->column == 2 && small_map.locate({47, 16})->row == 1));
    CHECK_FALSE((small_map.locate({48, 0}) || small_map.locate({0, -1})));
    CHECK(tiles(Vec2<int>{16, 16}, all).locate({-1, -17})->row == -2);
}

TEST_CASE("a call costs the cells that it covers, however large the map is and wherever it is") {
    std::size_t reads = 0;
    const auto is_solid = [&](int column, int row) { return ++reads, column % 1000 == 0 && row % 1000 == 0; };
    const Vec2<double> size{16, 16};
    for (const int far_line : {32'000, 2'000'000'000, -2'000'000'000}) {
        const auto map =
            far_line > 0 ? tiles(far_line + 768, far_line + 768, size, is_solid) : tiles(size, is_solid);
        const Vec2<double> at = map.cell({far_line, far_line}).center();
        const auto ship = view(one(at)).motion(Vec2<double>{4, 0}).id([](auto& /*point*/) { return 7; });
        reads = 0;
        CHECK(map.tile_of(raycast(map, at - size * 900.0, size * 950.0)->index).row == far_line);
        CHECK(hitcheck_swept(map, ship, ignore).hits == 1);
        CHECK(hitcheck_count(map, tiles(8, 8, size, is_solid, at)).hits == 1);
        CHECK(reads < 5000);

        Tracker<int, std::int64_t> tracker;
        tracker.update(ship, map, nullptr, nullptr, nullptr);
        CHECK(map.tile_of((*tracker.pairs().begin()).second).column == far_line);
        const auto track_by_ints = [&] {
            return Tracker<int>().update(ship, map, nullptr, nullptr, nullptr);
        };
        CHECK(raises("wider", track_by_ints) == (far_line != 32'000));
    }
}

TEST_CASE("a long diagonal move costs its length, and meets what it would in a plain set") {
    Random random(5);
    for (int round = 0; round < 40; ++round) {
        // Lone tiles lie along the way, some near enough to be met.
        const auto either_way = [&] { return random.between(3000, 9000) * (random.one_in(2) ? 1 : -1); };
        const Point motion{static_cast<float>(either_way()), static_cast<float>(either_way())};
        std::vector<Tile> solid;
        std::vector<Box> boxes;
        for (const float share : {0.5F, 0.7F, 0.9F}) {
            const Point place = motion * (share / 16);
            const Tile tile{static_cast<int>(place.x) + random.between(-2, 2), static_cast<int>(place.y)};
            solid.push_back(tile);
            boxes.push_back(Box::from_xywh(static_cast<float>(16 * tile.column),
                                           static_cast<float>(16 * tile.row), 16, 16));
        }
        std::size_t reads = 0;
        const auto map = tiles(Point{16, 16}, [&](int column, int row) {
            ++reads;
            return std::any_of(solid.begin(), solid.end(),
                               [&](Tile tile) { return tile.column == column && tile.row == row; });
        });
        const Box hero{0, 0, 12, 14};
        const Point expected = move_and_slide(hero, motion, {}, boxes).motion;
        CAPTURE(round);
        CHECK(move_and_slide(hero, motion, {}, map).motion == expected);
        CHECK(move_and_slide(hero, motion, {}, Index(boxes)).motion == expected);
        CHECK(reads < 20000);  // The bounds of the motion hold 35,000 to 300,000 cells.
    }
}

TEST_CASE("a call that would never end on a map with no bounds raises Error") {
    const auto ground = tiles(cell_size, [](int /*column*/, int row) { return row >= 0; });
    constexpr float infinity = std::numeric_limits<float>::infinity();
    CHECK(raises("never end", [&] { return query_any(ground, Box{0, -infinity, 1, -9}); }));
    CHECK(raises("never end", [&] { return nearest(ground, Point{0, -9}); }));
    CHECK(raises("never end", [&] { return raycast(ground, Point{0, -9}, Point{1e30F, 0}); }));
    CHECK(raises("never end", [&] { return hitcheck_count_self(ground); }));
    CHECK(nearest(ground, Point{0, -9}, 1e9)->distance == 9);
    CHECK(raycast(ground, Point{0, -9}, Point{0, 1e6F})->object.row == 0);
    CHECK(raycast(ground, Point{8, 100'004}, Point{0, 1})->time == 0);
}

}  // namespace worlds
