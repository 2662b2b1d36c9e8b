// Faults that other collision code has had, restated with small numbers.
#include <algorithm>
#include <cstdint>
#include <functional>
#include <hantei/hitcheck.hpp>
#include <limits>
#include <utility>
#include <vector>

#include "support/catch.hpp"

namespace cases {

using hantei::Edges;
using Box = hantei::Aabb<float>;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

struct Sprite {
    Sprite(float x, float y, float w, float h) : hitbox(Box::from_xywh(x, y, w, h)) {}

    Box hitbox;
    bool deleted = false;
    int wounds = 0;

    void shot(Sprite& other) { other.wounds = 2 * other.wounds + 1; }
    void hit(Sprite& /*other*/) { wounds *= 10; }
};
using Sprites = std::vector<Sprite>;

// Every check in this file has this one type of callback, and so is compiled once.
using Callback = std::function<void(Sprite&, Sprite&)>;
const Callback ignore = [](Sprite&, Sprite&) {};

template <class T>
bool hit(Edges edges, const hantei::Aabb<T>& p, const hantei::Aabb<T>& q) {
    return hantei::hitcheck(edges, hantei::one(p), hantei::one(q), [](auto&, auto&) {}).hits == 1;
}

template <class T>
hantei::Aabb<T> xywh(T x, T y, T w, T h) {
    return hantei::Aabb<T>::from_xywh(x, y, w, h);
}

template <class T>
bool touching_follows_the_rule() {
    const auto p = xywh<T>(0, 0, 32, 32);
    const auto q = xywh<T>(32, 0, 32, 32);
    return hit(Edges::closed, p, q) && !hit(Edges::half_open, p, q);
}

TEST_CASE("touching is the same for every number type", "[cases]") {
    CHECK(touching_follows_the_rule<float>());
    CHECK(touching_follows_the_rule<double>());
    CHECK(touching_follows_the_rule<std::int32_t>());
    CHECK(touching_follows_the_rule<unsigned>());
    CHECK(touching_follows_the_rule<std::int64_t>());
}

TEST_CASE("boxes of zero size hit by the closed rule alone", "[cases]") {
    for (const Edges edges : {Edges::closed, Edges::half_open}) {
        CHECK(hit(edges, xywh<float>(0, 0, 10, 10), xywh<float>(1, 1, 0, 0)) == (edges == Edges::closed));
        CHECK(hit(edges, xywh<float>(25, 0, 0, 50), xywh<float>(0, 25, 50, 0)) == (edges == Edges::closed));
    }
}

TEST_CASE("coordinates are compared exactly, wherever they are", "[cases]") {
    constexpr std::int64_t distant = std::int64_t{1} << 40;
    CHECK(hit(Edges::closed, Box{-1, 0, -0.0F, 1}, Box{+0.0F, 0, 1, 1}));
    CHECK(hit(Edges::closed, xywh<float>(0, 0, 10, 10), xywh<float>(15, 15, -10, -10)));
    CHECK(hit(Edges::closed, xywh<std::int32_t>(2147483600, 0, 100, 10),
              xywh<std::int32_t>(2147483620, 0, 10, 10)));
    CHECK(hit(Edges::closed, xywh<std::int32_t>(-2147483600, 0, -100, 9),
              xywh<std::int32_t>(-2147483620, 0, 9, 9)));
    CHECK_FALSE(hit(Edges::closed, xywh<unsigned>(0, 0, 10, 10), xywh<unsigned>(20, 0, 5, 5)));
    CHECK(hit(Edges::closed, xywh<float>(-5000, 9000, 10, 10), xywh<float>(-4995, 9005, 10, 10)));
    CHECK_FALSE(hit(Edges::closed, xywh<double>(0x1p40, 0, 1, 1), xywh<double>(0x1p40 + 2, 0, 1, 1)));
    CHECK_FALSE(
        hit(Edges::closed, xywh<std::int64_t>(distant, 0, 1, 1), xywh<std::int64_t>(distant + 2, 0, 1, 1)));
}

TEST_CASE("one NaN spoils no other pair", "[cases]") {
    const Sprites all{{0, 0, 10, 10}, {not_a_number, 0, 10, 10}, {5, 5, 10, 10}};
    std::size_t order[] = {0, 1, 2};
    do {
        Sprites set{all[order[0]], all[order[1]], all[order[2]]};
        const hantei::Result result = hantei::hitcheck_self(set, ignore);
        CHECK(result.hits == 1);
        REQUIRE(result.invalid == 1);
        CHECK(order[result.first_invalid.value().index] == 1);
    } while (std::next_permutation(order, order + 3));
}

TEST_CASE("a NaN does not hide in a size", "[cases]") {
    Sprites set{{0, 0, not_a_number, 10}, {-infinity, 0, infinity, 1}};
    CHECK(hantei::hitcheck_self(set, ignore).invalid == 2);
}

TEST_CASE("a giant hits all that it covers", "[cases]") {
    Sprites set{{-5e5, -5e5, 1e6, 1e6}};
    for (int i = 0; i < 100; ++i) set.emplace_back(static_cast<float>(3 * i), 0.F, 1.F, 1.F);
    CHECK(hantei::hitcheck_self(set, ignore).hits == 100);
}

TEST_CASE("each pair comes once, in order, also around a check within the check", "[cases]") {
    Sprites set{{-5, -5, 10, 10}, {-4, -4, 10, 10}, {-3, -3, 10, 10}};
    hantei::Checker checker;
    std::vector<std::ptrdiff_t> outer;
    std::uint64_t inner = 0;
    const Callback check_again = [&](Sprite& p, Sprite& q) {
        outer.push_back(10 * (&p - set.data()) + (&q - set.data()));
        inner += checker.hitcheck_self(set, ignore).hits;
    };
    checker.hitcheck_self(set, check_again);
    CHECK(outer == std::vector<std::ptrdiff_t>{1, 2, 12});
    CHECK(inner == 9);
}

TEST_CASE("an enemy is scored once", "[cases]") {
    Sprites bullets{{1, 1, 2, 2}, {5, 5, 2, 2}};
    Sprites enemies{{0, 0, 10, 10}};
    const Callback flag_both = [](Sprite& bullet, Sprite& enemy) { bullet.deleted = enemy.deleted = true; };
    const Callback respawn = [](Sprite&, Sprite& enemy) { enemy = {500, 0, 10, 10}; };
    SECTION("when it is flagged") { CHECK(hantei::hitcheck(bullets, enemies, flag_both).hits == 1); }
    SECTION("when its slot is reused") { CHECK(hantei::hitcheck(bullets, enemies, respawn).hits == 1); }
    CHECK_FALSE(bullets[1].deleted);
}

TEST_CASE("a bullet kills once", "[cases]") {
    Sprites bullets{{4, 4, 2, 2}};
    Sprites enemies{{0, 0, 10, 10}, {3, 3, 10, 10}};
    const Callback spend = [](Sprite& bullet, Sprite& enemy) { bullet.deleted = true, ++enemy.wounds; };
    CHECK(hantei::hitcheck(bullets, enemies, spend).hits == 1);
    CHECK(enemies[0].wounds == 1);
}

TEST_CASE("each of several bullets kills once", "[cases]") {
    Sprites bullets{{4, 4, 2, 2}, {24, 4, 2, 2}};
    Sprites enemies{{0, 0, 10, 10}, {3, 3, 10, 10}, {20, 0, 10, 10}, {23, 3, 10, 10}};
    const Callback spend = [](Sprite& bullet, Sprite& enemy) { bullet.deleted = true, ++enemy.wounds; };
    CHECK(hantei::hitcheck(bullets, enemies, spend).hits == 2);
    CHECK((enemies[0].wounds == 1 && enemies[2].wounds == 1));
}

TEST_CASE("a rock splits, though its vector is full", "[cases]") {
    Sprites bullets{{0, 0, 30, 2}};
    Sprites rocks{{0, 0, 10, 10}, {20, 0, 10, 10}};
    REQUIRE(rocks.size() == rocks.capacity());
    hantei::hitcheck(
        bullets, rocks, [&](Sprite&, Sprite&) { rocks.emplace_back(0.F, 0.F, 5.F, 5.F); },
        [](Sprite& rock, Sprite&) { ++rock.wounds; });
    REQUIRE(rocks.size() == 4);
    CHECK((rocks[0].wounds == 1 && rocks[1].wounds == 1 && rocks[2].wounds == 0));
}

TEST_CASE("an actor is pushed once at a seam", "[cases]") {
    Sprites actors{{5, -8, 10, 10}};
    Sprites tiles{{0, 0, 10, 10}, {10, 0, 10, 10}};
    const Callback lift = [](Sprite& actor, Sprite&) { actor.hitbox.y1 -= 2, actor.hitbox.y2 -= 2; };
    CHECK(hantei::hitcheck(Edges::half_open, actors, tiles, lift).hits == 1);
}

TEST_CASE("member functions are callbacks: shot, then hit", "[cases]") {
    Sprites bullets{{0, 0, 1, 1}};
    Sprites enemies{{0, 0, 1, 1}};
    hantei::hitcheck(bullets, enemies, &Sprite::shot, &Sprite::hit);
    CHECK(enemies[0].wounds == 10);
    CHECK(bullets[0].wounds == 0);
}

}  // namespace cases
