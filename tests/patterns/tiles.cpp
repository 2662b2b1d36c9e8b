// Tile maps against plain sets of their tiles, and the ghost contacts that they must not have.
#include <cmath>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <variant>
#include <vector>

#include <hantei/hantei.hpp>

#include "support/catch.hpp"
#include "support/error_message.hpp"
#include "support/random.hpp"

namespace tile_maps {

using namespace hantei;
using support::Random;

using Point = Vec2<float>;
using Box = Aabb<float>;

// 0 is empty, 1 is full and 2 is a slope that rises to the right.
struct Level {
    int columns, rows;
    std::vector<int> kinds;

    Level(int width, int height)
        : columns(width), rows(height), kinds(static_cast<std::size_t>(width * height)) {}

    int& at(int column, int row) {
        if (column < 0 || column >= columns || row < 0 || row >= rows) throw std::out_of_range("off the map");
        return kinds[position({column, row})];
    }
    std::size_t position(Tile tile) const {
        return static_cast<std::size_t>(tile.row * columns) + static_cast<std::size_t>(tile.column);
    }

    template <class T>
    auto full(Vec2<T> size, Vec2<T> origin = {}) {
        return tiles(
            columns, rows, size, [this](int column, int row) { return at(column, row) != 0; }, origin);
    }

    auto sloped() {
        return tiles(columns, rows, Point{16, 16},
                     [this](int column, int row) -> std::optional<std::variant<Box, Triangle<float>>> {
                         if (at(column, row) == 0) return std::nullopt;
                         if (at(column, row) == 1) return Box{0, 0, 16, 16};
                         return Triangle<float>{{0, 16}, {16, 16}, {16, 0}};
                     });
    }
};

template <class T>
struct Block {
    Aabb<T> hitbox;
    Tile tile;
    bool deleted;
};

template <class T>
struct Actor {
    Capsule<T> hitbox;
    Vec2<T> step;
    int id;
    bool deleted = false;
};

Tile tile_of(const Tile& tile) { return tile; }
template <class T>
Tile tile_of(const Block<T>& block) {
    return block.tile;
}

// Plays checks and queries on a map or on its blocks, digging as it goes, and lists all that comes out.
template <class T, class Set, class Dig>
std::vector<double> play(const Set& set, std::vector<Actor<T>> actors, Dig dig) {
    std::vector<double> log;
    const auto note = [&](const auto& block, auto... numbers) {
        log.insert(log.end(),
                   {1.0 * tile_of(block).column, 1.0 * tile_of(block).row, static_cast<double>(numbers)...});
    };
    const auto react = [&](Actor<T>& actor, const auto& block) {
        note(block, actor.id);
        if (log.size() % 7 == 0) dig(tile_of(block));
        actor.deleted = log.size() % 101 == 0;
        return log.size() % 31 == 0 ? Flow::next_object : Flow::next;
    };
    for (const Actor<T>& actor : actors) {
        const Vec2<T> from = actor.hitbox.a;
        query(set, actor.hitbox, [&](const auto& block) { note(block); });
        raycast_all(set, from, actor.step,
                    [&](const auto& block, const Impact<T>& hit) { note(block, hit.time); });
        k_nearest(set, from, 3, [&](const auto& block, auto apart) { note(block, apart); });
        if (const auto hit = raycast(set, bounds(actor.hitbox), actor.step)) log.push_back(hit->time);
        if (const auto found = nearest(set, actor.hitbox, 40))
            log.push_back(static_cast<double>(found->index));
    }
    const auto boxes = view(actors, [](const Actor<T>& actor) { return bounds(actor.hitbox); });
    log.push_back(static_cast<double>(hitcheck_count(Edges::half_open, boxes, set).hits));
    log.push_back(static_cast<double>(hitcheck(actors, set, react).invalid));
    hitcheck(set, actors, [&](const auto& block, Actor<T>& actor) { return react(actor, block); });
    hitcheck_swept(view(actors).motion(&Actor<T>::step), set,
                   [&](Actor<T>& actor, const auto& block, const Impact<T>& hit) {
                       log.push_back(hit.time);
                       return react(actor, block);
                   });
    return log;
}

template <class T>
void require_plain_answers(Vec2<T> size, Vec2<T> origin) {
    Random random(1);
    std::size_t numbers = 0;
    for (int round = 0; round < 40; ++round) {
        Level level(random.between(0, 30), random.between(0, 30));
        const auto map = level.full(size, origin);
        std::vector<Block<T>> blocks;
        for (int row = 0; row < level.rows; ++row) {
            for (int column = 0; column < level.columns; ++column) {
                level.at(column, row) = random.one_in(round % 2 == 0 ? 3 : 40);
                blocks.push_back({map.cell({column, row}), {column, row}, level.at(column, row) == 0});
            }
        }
        const auto quarters = [&](int low, int high) {
            return Vec2<T>{static_cast<T>(random.between(low, high)) * size.x / 4,
                           static_cast<T>(random.between(low, high)) * size.y / 4};
        };
        std::vector<Actor<T>> actors;
        for (int id = 0; id < 25; ++id) {
            const Vec2<T> from = origin + quarters(-20, 130);
            const int reach = id % 5 == 0 ? 90 : 4;
            actors.push_back({{from, from + quarters(-reach, reach), id == 7 ? -1 : quarters(0, 3).x},
                              id % 3 == 0 ? quarters(-1, 1) : quarters(-90, 90),
                              id});
        }
        const auto expected =
            play(view(blocks), actors, [&](Tile tile) { blocks[level.position(tile)].deleted = true; });
        CAPTURE(round);
        REQUIRE((play(map, actors, [&](Tile tile) { level.at(tile.column, tile.row) = 0; }) == expected));
        numbers += expected.size();
    }
    CHECK(numbers > 10'000);
}

TEST_CASE("a tile map answers as a plain set of its tiles") {
    require_plain_answers<float>({16, 16}, {0, 0});
    require_plain_answers<float>({0.3F, 1.7F}, {-1000.1F, 77.7F});
    require_plain_answers<int>({12, 20}, {-100, 2'000'000'000});
}

TEST_CASE("tiles give no normal from a buried face or corner") {
    Level level(12, 8);
    for (int column = 0; column < 12; ++column) {
        for (int row = 2; row < 8; ++row) level.at(column, row) = 1;
    }
    const auto check = [](const auto& map, const auto& sunk) {
        const auto is_down = [](const auto& /*tile*/, const auto& hit) {
            REQUIRE(hit.normal == Point{0, 1});
        };
        const auto result = hitcheck_contacts(
            one(sunk), map, [&](const auto& /*shape*/, const Tile& tile, const Contact<float>& push) {
                is_down(tile, push);
                REQUIRE(push.depth == 1);
            });
        REQUIRE(result.hits == hitcheck_count(one(sunk), map).hits);
        REQUIRE(raycast_all(map, sunk, Point{40, 0}, is_down).hits >= 3);
        REQUIRE(raycast_all(map, sunk, Point{40, 2}, Edges::open, is_down).hits >= 3);
        REQUIRE_FALSE(raycast(map, sunk, Point{40, 0}, Edges::open));
    };
    for (int k = 0; k < 100; ++k) {
        const float x = 48 + 0.25F * static_cast<float>(k);
        CAPTURE(x);
        check(level.full(Point{16, 16}), Circle<float>{{x, 25}, 8});
        check(level.full(Point{16, 16}), Box{x, 20, x + 10, 33});
        check(level.sloped(), Circle<float>{{x, 25}, 8});
        check(level.sloped(), Box{x, 20, x + 10, 33});
    }

    hitcheck_contacts(level.full(Point{16, 16}), one(Circle<float>{{100, 72}, 2}),
                      [](const Tile& tile, const auto& /*ball*/, const Contact<float>& push) {
                          CHECK((tile.row == 4 && push.normal == Point{0, -1} && push.depth == 42));
                      });
}

TEST_CASE("a slope of tiles is one face") {
    Level level(8, 8);
    for (int column = 0; column < 8; ++column) {
        for (int row = 7 - column; row < 8; ++row) level.at(column, row) = row == 7 - column ? 2 : 1;
    }
    for (int k = 0; k < 200; ++k) {
        const float along = 30 + 0.25F * static_cast<float>(k);
        const Circle<float> ball{{along - 5, 128 - along - 5}, 8};
        const auto result =
            hitcheck_contacts(one(ball), level.sloped(),
                              [](const auto& /*ball*/, const Tile& /*tile*/, const Contact<float>& push) {
                                  REQUIRE(std::abs(push.normal.x - push.normal.y) < 1e-4F);
                                  REQUIRE(push.normal.x > 0);
                              });
        REQUIRE(result.hits > 0);
        REQUIRE_FALSE(raycast(level.sloped(), ball, Point{20, -20}, Edges::open));
    }
}

TEST_CASE("nothing slips along a seam between tiles") {
    Level level(4, 4);
    for (int column = 0; column < 4; ++column) level.at(column, 2) = level.at(column, 3) = 1;
    level.at(3, 1) = 1;
    const auto map = level.full(Point{16, 16});
    const auto down = raycast(map, Point{16, 0}, Point{0, 64}, Edges::open);
    CHECK((down->time == 0.5F && down->normal == Point{0, 1}));
    const auto along = raycast(map, Point{8, 32}, Point{80, 0}, Edges::open);
    CHECK((along->time == 0.5F && along->normal == Point{1, 0}));
    CHECK(query_any(map, Point{16, 48}, Edges::open));
    CHECK(query_any(map, Segment<float>{{16, 0}, {16, 40}}, Edges::open));
    CHECK_FALSE(query_any(map, Segment<float>{{0, 32}, {48, 32}}, Edges::open));
    CHECK_FALSE(raycast(map, Point{16, 0}, Point{0, 32}, Edges::open));
}

TEST_CASE("a tile may be an outline, and a map serves a Tracker, an Index and another map") {
    const auto notch =
        Outline<float>::from_points({{0, 0}, {4, 0}, {8, 8}, {12, 0}, {16, 0}, {16, 16}, {0, 16}});
    const auto map = tiles(4U, std::size_t{1}, Point{16, 16},
                           [&](int /*column*/, int /*row*/) { return std::optional(notch); });
    CHECK(raycast(map, Point{24, -8}, Point{0, 32})->time == 0.5F);
    CHECK(raycast(map, Point{24, -8}, Point{0, 32})->object.column == 1);
    std::vector<Box> crates{{14, -5, 16.5F, 1}};
    const auto is_down = [](const Box& /*crate*/, const Tile& /*tile*/, const Contact<float>& push) {
        CHECK(push.normal == Point{0, 1});
    };
    CHECK(hitcheck_contacts(Index{crates}, map, is_down).hits == 2);

    std::vector<int> exits;
    Tracker<int> tracker;
    const auto set = view(crates).id([](const Box& /*crate*/) { return 5; });
    tracker.update(set, map, nullptr, nullptr, nullptr);
    tracker.clear([&](int /*crate*/, int tile) { exits.push_back(tile); });
    CHECK(exits == std::vector{0, 1});

    const auto row = tiles(3, 1, Point{16, 16}, [](int /*column*/, int /*row*/) { return true; });
    CHECK(hitcheck_count_self(row).hits == 2);
    CHECK(hitcheck_count(Edges::half_open, row, row).hits == 3);
}

TEST_CASE("a map that cannot be is refused, and endless shapes end at its border") {
    const auto all = [](int /*column*/, int /*row*/) { return true; };
    CHECK(support::raises("negative", [&] { return tiles(-1, 1, Point{1, 1}, all); }));
    CHECK(support::raises("more than an int", [&] { return tiles(3'000'000'000U, 1, Point{1, 1}, all); }));
    CHECK(support::raises("above zero", [&] { return tiles(1, 1, Point{0, 1}, all); }));
    CHECK(support::raises("above zero", [&] { return tiles(1, 1, Point{1, std::nanf("")}, all); }));
    CHECK(support::raises("range", [&] { return tiles(9, 9, Vec2<signed char>{16, 16}, all); }));

    const auto map = tiles(3, 2, Point{1, 1}, all);
    CHECK(query(map, Box{-INFINITY, -INFINITY, INFINITY, INFINITY}, [](const Tile& /*tile*/) {}).hits == 6);
    CHECK(raycast(map, Point{-1e30F, 0.5F}, Point{3e30F, 0}));
    CHECK(nearest(map, Point{1e6F, 0.5F})->index == 2);
    CHECK_FALSE(query_any(map, Point{std::nanf(""), 0}));
}

}  // namespace tile_maps
