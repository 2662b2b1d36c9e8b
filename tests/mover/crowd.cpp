// Crowds, judged in every frame by plain geometry.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hantei/hantei.hpp>
#include <limits>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "oracle.hpp"
#include "support/catch.hpp"
#include "support/error_message.hpp"
#include "support/memory.hpp"
#include "support/random.hpp"
#include "support/rounds.hpp"
#include "support/subpixels.hpp"

namespace mover_tests::crowd {
namespace {

using hantei::Aabb;
using hantei::Capsule;
using hantei::Circle;
using hantei::Triangle;
using hantei::Vec2;
using oracle::Convex;
using oracle::Point;
using support::Subpixels;

template <class T>
using AnyShape = std::variant<Circle<T>, Aabb<T>, Capsule<T>>;

template <class T>
double number(T value) {
    return static_cast<double>(value);
}
double number(Subpixels value) { return value.raw; }

template <class T>
Point point_of(Vec2<T> v) {
    return {number(v.x), number(v.y)};
}

template <class T>
Convex convex_of(const Circle<T>& circle) {
    return {{point_of(circle.center)}, number(circle.radius)};
}
template <class T>
Convex convex_of(const Aabb<T>& box) {
    return oracle::box(number(box.x1), number(box.y1), number(box.x2), number(box.y2));
}
template <class T>
Convex convex_of(const Capsule<T>& capsule) {
    return {{point_of(capsule.a), point_of(capsule.b)}, number(capsule.radius)};
}
template <class T>
Convex convex_of(const AnyShape<T>& shape) {
    return std::visit([](const auto& held) { return convex_of(held); }, shape);
}

// A scene is written in pixels. These say how large one is in a game's raw units, and where the scene lies.
struct Units {
    double pixel = 1, origin = 0;
};

// A level of 16 by 16 tiles with some triangles, and actors that keep a position, as a game's do.
template <class Shape, class T>
class Stage {
public:
    struct Actor {
        Vec2<T> position, step;
        Shape body;

        Shape hitbox() const { return hantei::translated(body, position); }
    };

    explicit Stage(Units units = {}) : units_(units), walls_(index_of(0, side)) {}

    void add_wall(int first_column, int first_row, int last_column, int last_row) {
        for (int row = first_row; row <= last_row; ++row) {
            for (int column = first_column; column <= last_column; ++column)
                walls_[index_of(column, row)] = true;
        }
        const Vec2<T> low = place({16.0 * first_column, 16.0 * first_row}),
                      high = place({16.0 * (last_column + 1), 16.0 * (last_row + 1)});
        add_solid(convex_of(Aabb<T>{low.x, low.y, high.x, high.y}));
    }

    void add_room(int last_column, int last_row) {
        add_wall(0, 0, last_column, 0);
        add_wall(0, last_row, last_column, last_row);
        add_wall(0, 0, 0, last_row);
        add_wall(last_column, 0, last_column, last_row);
    }

    void add_triangle(Point a, Point b, Point c) {
        triangles_.push_back({place(a), place(b), place(c)});
        add_solid({{point_of(place(a)), point_of(place(b)), point_of(place(c))}});
    }

    // It fits in a square of twice the radius.
    void add_actor(Point at, double radius) {
        const T r = length(radius), zero = length(0);
        const Vec2<T> tip = way({radius / 4, radius / 3});
        const AnyShape<T> kinds[] = {Circle<T>{{zero, zero}, r}, Aabb<T>{zero - r, zero - r, r, r},
                                     Capsule<T>{-tip, tip, length(radius / 2)}};
        if constexpr (std::is_same_v<Shape, AnyShape<T>>) {
            actors.push_back({place(at), {}, kinds[actors.size() % 3]});
        } else {
            for (const AnyShape<T>& kind : kinds) {
                if (const Shape* body = std::get_if<Shape>(&kind)) actors.push_back({place(at), {}, *body});
            }
        }
    }

    // At free places within a box.
    void scatter(support::Random& random, std::size_t count, Point low, Point high, double least_radius,
                 double most_radius) {
        while (actors.size() < count) {
            const Point at{random.uniform(low.x, high.x), random.uniform(low.y, high.y)};
            add_actor(at, random.uniform(least_radius, most_radius));
            const Judged added(convex_of(actors.back().hitbox()));
            bool is_free = depth_in_solids(added) == 0;
            for (std::size_t k = 0; k + 1 < actors.size(); ++k)
                is_free = is_free && added.depth_in(Judged(convex_of(actors[k].hitbox()))) == 0;
            if (!is_free) actors.pop_back();
        }
    }

    Point pixels_of(const Actor& actor) const {
        return (point_of(actor.position) - Point{units_.origin, units_.origin}) * (1 / units_.pixel);
    }

    void steer(Actor& actor, Point target, double speed) const {
        const Point toward = target - pixels_of(actor);
        actor.step = way(toward * (speed / std::max(oracle::length(toward), 1e-9)));
    }

    void chase(Point target, double speed) {
        for (Actor& actor : actors) steer(actor, target, speed);
    }

    void remove_if(bool (*has_arrived)(Point)) {
        const auto leaves = [&](const Actor& actor) { return has_arrived(pixels_of(actor)); };
        actors.erase(std::remove_if(actors.begin(), actors.end(), leaves), actors.end());
    }

    // Plays a frame, and returns the longest move in pixels.
    double play() {
        const std::vector<Judged> before = judged();
        const auto map = hantei::tiles(
            side, side, way({16, 16}),
            [this](int column, int row) -> bool { return walls_[index_of(column, row)]; }, place({0, 0}));
        std::vector<Vec2<T>> motions;
        const auto move = [&](Actor& actor, Vec2<T> motion) {
            if (&actor != &actors[motions.size()]) FAIL("a callback is out of order");
            motions.push_back(motion);
            actor.position += motion;
        };
        checker_.move_crowd(hantei::view(actors).motion(&Actor::step), move, map, triangles_);
        if (motions.size() != actors.size()) FAIL("an actor had no callback");

        const std::vector<Judged> after = judged();
        double longest = 0;
        overlaps = 0;
        for (std::size_t i = 0; i < actors.size(); ++i) {
            longest = std::max(longest, oracle::length(point_of(motions[i])) / units_.pixel);
            if (depth_in_solids(after[i]) > rounding())
                FAIL("an actor is in a solid by " << depth_in_solids(after[i]));
            for (std::size_t j = 0; j < i; ++j) {
                const double allowed = 0.02 * std::min(after[i].radius, after[j].radius);
                if (after[i].depth_in(after[j]) <= allowed) continue;
                ++overlaps;
                if (before[i].depth_in(before[j]) <= allowed)
                    FAIL("two that were apart overlap by " << after[i].depth_in(after[j]));
            }
            if (motions[i] != actors[i].step && is_unobstructed(i, before, after))
                FAIL("a free motion has changed");
            free_moves += motions[i] == actors[i].step ? 1 : 0;
        }
        return longest;
    }

    std::vector<Actor> actors;
    int overlaps = 0, free_moves = 0;

private:
    static constexpr int side = 32;

    static std::size_t index_of(int column, int row) {
        return static_cast<std::size_t>(row) * side + static_cast<std::size_t>(column);
    }

    // The box round a shape spares the oracle most of its work.
    struct Judged {
        explicit Judged(const Convex& given)
            : shape(given),
              low{-given.support({-1, 0}), -given.support({0, -1})},
              high{given.support({1, 0}), given.support({0, 1})},
              radius(std::min(high.x - low.x, high.y - low.y) / 2) {}

        double depth_in(const Judged& other) const {
            if (high.x < other.low.x || other.high.x < low.x || high.y < other.low.y || other.high.y < low.y)
                return 0;
            return std::max(-oracle::gap(shape, other.shape), 0.0);
        }

        Convex shape;
        Point low, high;
        double radius;
    };

    T length(double pixels) const { return raw(pixels * units_.pixel); }
    Vec2<T> way(Point pixels) const { return {length(pixels.x), length(pixels.y)}; }
    Vec2<T> place(Point at) const {
        return {raw(at.x * units_.pixel + units_.origin), raw(at.y * units_.pixel + units_.origin)};
    }
    static T raw(double value) {
        if constexpr (std::is_floating_point_v<T>) {
            return static_cast<T>(value);
        } else {
            return T{static_cast<std::int32_t>(std::lround(value))};
        }
    }

    // Of the oracle.
    double rounding() const { return 1e-12 * (std::abs(units_.origin) + 1000 * units_.pixel); }

    void add_solid(const Convex& solid) { solids_.emplace_back(solid); }

    std::vector<Judged> judged() const {
        std::vector<Judged> all;
        all.reserve(actors.size());
        for (const Actor& actor : actors) all.emplace_back(convex_of(actor.hitbox()));
        return all;
    }

    double depth_in_solids(const Judged& actor) const {
        double depth = 0;
        for (const Judged& solid : solids_) depth = std::max(depth, actor.depth_in(solid));
        return depth;
    }

    // Whether its path is well clear of the solids, and of the others where they start and end. A push takes
    // up to a sixteenth of an actor's width, or a whole unit on each axis.
    bool is_unobstructed(std::size_t i, const std::vector<Judged>& before,
                         const std::vector<Judged>& after) const {
        Judged near_it = before[i];
        near_it.shape.radius += std::max(2 * units_.pixel, std::is_floating_point_v<T> ? 0.0 : 3.0);
        near_it = Judged(near_it.shape);
        for (std::size_t j = 0; j < actors.size(); ++j) {
            if (j != i && near_it.depth_in(before[j]) + near_it.depth_in(after[j]) > 0) return false;
        }
        Convex swept = oracle::swept(before[i].shape, point_of(actors[i].step));
        swept.radius += units_.pixel / 8;
        const Judged path(swept);
        for (std::size_t j = 0; j < actors.size(); ++j) {
            if (j != i && path.depth_in(before[j]) + path.depth_in(after[j]) > 0) return false;
        }
        return depth_in_solids(path) == 0;
    }

    Units units_;
    std::vector<bool> walls_;
    std::vector<Triangle<T>> triangles_;
    std::vector<Judged> solids_;
    hantei::Checker checker_;
};

// Actors of mixed sizes chase a hero who jumps about, among pillars and slopes.
template <class Shape, class T>
void chase_among_pillars(Units units, std::uint64_t seed, std::size_t count, int frames, double speed) {
    CAPTURE(units.pixel, units.origin, seed, speed);
    support::Random random(seed);
    Stage<Shape, T> stage(units);
    stage.add_room(13, 11);
    for (const int column : {3, 7}) stage.add_wall(column, 3, column + 1, 4);
    stage.add_wall(5, 7, 9, 7);
    stage.add_triangle({10, 100}, {70, 180}, {10, 180});
    stage.add_triangle({170, 60}, {215, 30}, {190, 110});
    stage.scatter(random, count, {20, 20}, {204, 172}, 3, 9);
    Point hero{};
    for (int frame = 0; frame < frames; ++frame) {
        if (frame % 40 == 0) hero = {random.uniform(0, 224), random.uniform(0, 192)};
        for (auto& actor : stage.actors) stage.steer(actor, hero, speed * random.uniform(0.5, 1));
        stage.play();
        for (const auto& actor : stage.actors) {
            const Point at = stage.pixels_of(actor);
            if (!(at.x > 16 && at.x < 208 && at.y > 16 && at.y < 176)) FAIL("an actor has left the room");
        }
    }
    CHECK(stage.overlaps == 0);
    CHECK((speed > 8 || stage.free_moves > frames));
}

// Returns how many are left. They make for the door, or for a point far beyond it.
template <class Shape, class T>
std::size_t left_at_door(Units units, std::uint64_t seed, std::size_t count, int door_tiles, double aim_x,
                         int frames) {
    support::Random random(seed);
    Stage<Shape, T> stage(units);
    stage.add_wall(10, 0, 10, 7);
    stage.add_wall(10, 8 + door_tiles, 10, 20);
    stage.scatter(random, count, {50, 50}, {150, 220}, 6, 6);
    const double door_y = 128 + 8.0 * door_tiles;
    for (int frame = 0; frame < frames && !stage.actors.empty(); ++frame) {
        for (auto& actor : stage.actors)
            stage.steer(actor, {stage.pixels_of(actor).x < 165 ? aim_x : 400, door_y}, 3);
        stage.play();
        stage.remove_if([](Point at) { return at.x > 190; });
    }
    return stage.actors.size();
}

// Returns whether a frame comes in which nothing moves. Every later one is then the same.
template <class Shape, class T>
bool comes_to_rest(Units units, std::uint64_t seed, std::size_t count, Point hero, int frames) {
    support::Random random(seed);
    Stage<Shape, T> stage(units);
    stage.add_room(14, 12);
    stage.scatter(random, count, {24, 24}, {216, 184}, 5, 7);
    for (int frame = 0; frame < frames; ++frame) {
        stage.chase(hero, 3);
        if (stage.play() == 0) return true;
    }
    return false;
}

// Returns whether a heap at the end of a corridor parts in time.
template <class Shape, class T>
bool heap_parts(Units units, std::size_t count, double speed, int frames) {
    Stage<Shape, T> stage(units);
    stage.add_room(31, 4);
    for (std::size_t k = 0; k < count; ++k) stage.add_actor({26, 40}, 6);
    for (int frame = 0; frame < frames; ++frame) {
        stage.chase({26, 40}, speed);
        if (stage.play() > std::max(speed, 1.0) + 1.5) FAIL("an actor has jumped");
        if (stage.overlaps == 0) return true;
    }
    return false;
}

TEST_CASE("a crowd keeps out of itself and the solids", "[crowd]") {
    const int frames = support::rounds(80);
    for (const double speed : {2.0, 40.0}) {
        chase_among_pillars<Circle<float>, float>({}, 1, 30, frames, speed);
        chase_among_pillars<AnyShape<double>, double>({1e-6, 0}, 2, 15, frames, speed);
        chase_among_pillars<Aabb<Subpixels>, Subpixels>({1, -1e9}, 3, 15, frames, speed);
    }
    chase_among_pillars<Circle<float>, float>({1, 3e4}, 4, 30, frames, 2);
    chase_among_pillars<Circle<float>, float>({0x1p50, 0}, 5, 30, frames, 2);
}

TEST_CASE("a crowd flows through a door that has room for one", "[crowd]") {
    for (const double aim_x : {172.0, 260.0})
        CHECK(left_at_door<Circle<float>, float>({}, 1, 16, 1, aim_x, 600) == 0);
    CHECK(left_at_door<Aabb<Subpixels>, Subpixels>({256, 0}, 2, 8, 1, 172, 400) == 0);
}

TEST_CASE("actors in whole pixels flow through a door, though their steps are rounded", "[crowd]") {
    for (const double aim_x : {172.0, 200.0}) {
        CHECK(left_at_door<Circle<Subpixels>, Subpixels>({}, 1, 16, 1, aim_x, 400) == 0);
        // The last box at each side may walk straight at the wall, and then holds up nobody.
        CHECK(left_at_door<Aabb<Subpixels>, Subpixels>({}, 2, 12, 1, aim_x, 400) <= 2);
    }
}

TEST_CASE("boxes of mixed sizes flow through a door, and rest at a wall", "[crowd]") {
    for (const std::uint64_t seed : {0U, 2U, 33U, 73U}) {
        support::Random random(seed);
        Stage<Aabb<float>, float> stage;
        const bool has_door = seed % 2 == 0;
        stage.add_wall(10, 0, 10, 7);
        stage.add_wall(10, has_door ? 9 : 8, 10, 20);
        stage.scatter(random, 14, {110, 90}, {150, 180}, 3, 7);
        int frame = 0;
        do {
            for (auto& actor : stage.actors)
                stage.steer(actor, {stage.pixels_of(actor).x < 165 ? 200.0 : 400.0, 136}, 4);
            stage.remove_if([](Point at) { return at.x > 190; });
        } while (stage.play() > 0.01 && ++frame < 400);
        CAPTURE(seed);
        CHECK((frame < 400 && stage.actors.empty() == has_door));
    }
}

TEST_CASE("three streams merge at a crossing", "[crowd]") {
    for (std::uint64_t seed = 0; seed < 2; ++seed) {
        support::Random random(seed);
        Stage<Circle<float>, float> stage;
        for (const int column : {0, 7}) {
            for (const int row : {0, 7}) stage.add_wall(column, row, column + 5, row + 5);
        }
        stage.scatter(random, 16, {96, 10}, {200, 200}, 5, 5);
        for (int frame = 0; frame < 600 && !stage.actors.empty(); ++frame) {
            for (auto& actor : stage.actors) {
                const Point at = stage.pixels_of(actor);
                stage.steer(actor, {std::abs(at.y - 104) < 8 ? at.x - 16 : 104, 104}, 2);
            }
            stage.play();
            stage.remove_if([](Point at) { return at.x < 80; });
        }
        CHECK(stage.actors.empty());
    }
}

TEST_CASE("a jam stands still", "[crowd]") {
    for (const Point hero : {Point{120, 100}, Point{10, 10}, Point{120, 10}}) {
        CHECK(comes_to_rest<Circle<float>, float>({}, 1, 25, hero, 300));
        CHECK(comes_to_rest<Circle<Subpixels>, Subpixels>({}, 1, 25, hero, 300));
    }
}

TEST_CASE("a jam in whole pixels stands still at the end of a wall that its target lies behind", "[crowd]") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        support::Random random(seed);
        Stage<Circle<Subpixels>, Subpixels> stage;
        stage.add_wall(0, 6, 9, 6);
        stage.scatter(random, 12, {100, 30}, {170, 90}, 5, 5);
        int frame = 0;
        do {
            const Point hero = seed % 2 == 0 ? Point{150, 126} : Point{140, 156};
            for (auto& actor : stage.actors)
                stage.steer(actor, hero,
                            std::min(seed < 3 ? 2.0 : 3.0, oracle::length(hero - stage.pixels_of(actor))));
        } while (stage.play() > 0 && ++frame < 200);
        CAPTURE(seed);
        CHECK(frame < 200);
    }
}

TEST_CASE("a leader that cannot push its way on does not circle", "[crowd]") {
    // The box is wedged between the triangles, and the circle between it and the first.
    Stage<AnyShape<float>, float> stage;
    stage.add_triangle({84.32, 59.44}, {105.96, 44.26}, {76.19, 110.8});
    stage.add_triangle({111.73, 12.58}, {176.53, 18.16}, {115.33, 51.95});
    stage.add_actor({103.8, 61.7}, 5);
    stage.add_actor({109.85, 51.8}, 5);
    for (int frame = 0; frame < 100; ++frame) {
        stage.chase({0, 0}, 2);
        REQUIRE((stage.play() < 0.01 || frame < 50));
    }
}

struct Walker {
    Circle<int> hitbox;
    Vec2<int> step{};
};

// Chases a target, with steps whose fractions are cut off. Returns whether a frame comes in which nothing
// moves.
bool walk_to_rest(std::vector<Walker>& walkers, const std::vector<Aabb<int>>& walls, Point target,
                  double speed) {
    for (int frame = 0; frame < 100; ++frame) {
        for (Walker& walker : walkers) {
            const Point toward = target - point_of(walker.hitbox.center);
            const Point step = toward * (speed / std::max(oracle::length(toward), speed));
            walker.step = {static_cast<int>(step.x), static_cast<int>(step.y)};
        }
        bool has_moved = false;
        const auto move = [&](Walker& walker, Vec2<int> motion) {
            walker.hitbox.center += motion;
            has_moved |= motion != Vec2<int>{};
        };
        hantei::move_crowd(hantei::view(walkers).motion(&Walker::step), move, walls);
        if (!has_moved) return true;
    }
    return false;
}

TEST_CASE("an actor in whole pixels does not step to and fro where its motion changes", "[crowd]") {
    std::vector<Walker> at_heart{{{{0, 0}, 5}}, {{{-8, -7}, 5}}};
    CHECK(walk_to_rest(at_heart, {}, {0, 0}, 1.5));
    std::vector<Walker> at_corner{{{{36, 31}, 4}}, {{{37, 21}, 5}}, {{{47, 28}, 7}}};
    CHECK(walk_to_rest(at_corner, {{-26, -35, 32, 29}}, {0, 0}, 2));
}

TEST_CASE("an actor in whole pixels rests between a corner and another actor", "[crowd]") {
    std::vector<Walker> two{{{{0, 0}, 5}}, {{{-10, -3}, 5}}};
    CHECK(walk_to_rest(two, {{-72, 3, -4, 44}, {-30, -30, -15, 3}}, {-10000, 0}, 5.5));
}

TEST_CASE("two actors in whole pixels that meet at a door both get through", "[crowd]") {
    std::vector<Walker> two{{{{-3, 4}, 5}}, {{{-8, -7}, 7}}};
    CHECK(walk_to_rest(two, {{0, -99, 16, -8}, {0, 8, 16, 99}}, {60, 0}, 3.5));
    for (const Walker& walker : two) CHECK(walker.hitbox.center.x > 16);
}

TEST_CASE("a stream in whole pixels slides off a corner, and along the wall beside it", "[crowd]") {
    for (const Point way : {Point{1, 1}, Point{1, 2}, Point{2, 2}}) {
        support::Random random(1);
        Stage<Circle<Subpixels>, Subpixels> stage;
        stage.add_wall(6, 6, 7, 6);
        stage.add_actor({93, 92}, 5);
        stage.scatter(random, 10, {50, 40}, {100, 90}, 5, 5);
        for (int frame = 0; frame < 200; ++frame) {
            for (auto& actor : stage.actors)
                stage.steer(actor, stage.pixels_of(actor) + way, oracle::length(way));
            stage.play();
            stage.remove_if([](Point at) { return at.y > 112; });
        }
        CHECK(stage.actors.empty());
    }
}

TEST_CASE("a stream in whole pixels slides along a slope that it meets nearly head-on", "[crowd]") {
    const struct {
        double rise;
        Point way;
    } cases[] = {{6, {-1, 3}}, {30, {0, 9}}, {52, {0, 3}}, {52, {-1, 5}}, {60, {0, 1}}};
    for (const auto& each : cases) {
        support::Random random(1);
        Stage<Aabb<Subpixels>, Subpixels> stage;
        stage.add_triangle({100, 200}, {220, 200}, {100, 200 - each.rise});
        stage.scatter(random, 10, {150, 100}, {200, 140}, 5, 5);
        for (int frame = 0; frame < 600; ++frame) {
            for (auto& actor : stage.actors)
                stage.steer(actor, stage.pixels_of(actor) + each.way, oracle::length(each.way));
            stage.play();
            stage.remove_if([](Point at) { return at.y > 220; });
        }
        CAPTURE(each.rise, each.way.x, each.way.y);
        CHECK(stage.actors.empty());
    }
}

TEST_CASE("a jam in whole pixels stands still on a slope that its target lies behind", "[crowd]") {
    for (const double rise : {20, 50, 80, 100, 140, 200}) {
        for (const double speed : {1, 2, 3}) {
            support::Random random(1);
            Stage<Circle<Subpixels>, Subpixels> stage;
            stage.add_triangle({100, 400}, {300, 400}, {100, 400 - rise});
            stage.scatter(random, 4, {190, 240}, {260, 290}, 5, 5);
            int frame = 0;
            do {
                stage.chase({200 - rise / 5, 440 - rise / 2}, speed);
            } while (stage.play() > 0 && ++frame < 400);
            CAPTURE(rise, speed);
            CHECK(frame < 400);
        }
    }
}

TEST_CASE("a heap on one spot parts gradually", "[crowd]") {
    for (const double speed : {0.0, 1.0}) CHECK(heap_parts<Circle<float>, float>({}, 14, speed, 150));
    CHECK(heap_parts<Aabb<Subpixels>, Subpixels>({}, 6, 0, 100));
}

using V = Vec2<float>;

struct Enemy {
    Circle<float> hitbox;
    V step{};
    unsigned layer = 1, mask = 1;
    bool deleted = false;
    V moved{-99, -99};
};
using Enemies = std::vector<Enemy>;

struct Block {
    Aabb<float> hitbox;
    V step{}, side{};
    unsigned layer = 1, mask = ~0U;
    int touches = 0;
    hantei::Spin<float> spin{};
};
using Blocks = std::vector<Block>;

// One call serves all the rules, which keeps the file quick to compile.
hantei::Result play(hantei::Checker& checker, Enemies& enemies, Blocks& blocks) {
    const auto is_gate = [](const Block& block) { return block.side != V{}; };
    const auto touch = [](Block& block, V /*normal*/) { ++block.touches; };
    const auto move = [](Enemy& enemy, V motion) { enemy.hitbox.center += enemy.moved = motion; };
    const auto solids =
        hantei::view(blocks).motion(&Block::step).spin(&Block::spin).layers(&Block::layer, &Block::mask);
    const hantei::Result result = checker.move_crowd(
        hantei::view(enemies).motion(&Enemy::step).layers(&Enemy::layer, &Enemy::mask), move,
        hantei::on_touch(hantei::one_way(solids, is_gate).facing(&Block::side), touch));
    for (Block& block : blocks) block.hitbox = hantei::translated(block.hitbox, block.step);
    return result;
}

hantei::Result play(Enemies& enemies, Blocks blocks = {}) {
    hantei::Checker checker;
    return play(checker, enemies, blocks);
}

double least_distance(const Enemies& enemies) {
    double least = std::numeric_limits<double>::max();
    for (std::size_t i = 0; i < enemies.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j)
            least = std::min(least,
                             oracle::length(point_of(enemies[i].hitbox.center - enemies[j].hitbox.center)));
    }
    return least;
}

bool is_about(V v, V expected) { return std::abs(v.x - expected.x) + std::abs(v.y - expected.y) < 0.01F; }

TEST_CASE("a column that touches marches in step, whatever its order", "[crowd]") {
    Enemies column;
    for (const float place : {2.F, 0.F, 4.F, 1.F, 3.F}) {
        for (const float y : {5.F, 15.F}) column.push_back({{{10 * place, y}, 5}, {12.3F, 0}});
    }
    for (int frame = 0; frame < 20; ++frame) {
        play(column, {{{-100, -10, 60, 0}}, {{60, -10, 900, 0}}, {{-100, 20, 900, 30}}});
        for (const Enemy& enemy : column) REQUIRE(enemy.moved == enemy.step);
    }
}

TEST_CASE("an actor passes close by another, slides off it, or stops at it however fast", "[crowd]") {
    const auto moved_past = [](float y, V step) {
        Enemies two{{{{0, y}, 5}, step}, {{{30, 0}, 5}}};
        play(two);
        CHECK(two[1].moved == V{});
        return two[0].moved;
    };
    CHECK(moved_past(10.01F, {60, 0}) == V{60, 0});
    CHECK(is_about(moved_past(6, {32, 0}), {25.6F, 4.8F}));
    for (const float speed : {21.F, 1e4F, 1e30F}) CHECK(is_about(moved_past(0, {speed, 0}), {20, 0}));
}

TEST_CASE("an actor goes into the nook between two others in one frame", "[crowd]") {
    // It would touch both at x = 6, and the lines between it and them meet at x = 5.69.
    Enemies three{{{{0, 0}, 5}, {12, 0}}, {{{14, 6}, 5}}, {{{14, -6}, 5}}};
    play(three);
    CHECK(three[0].moved.x > 5.6F);
    CHECK(three[0].moved.x <= 6);
    CHECK(std::abs(three[0].moved.y) < 0.01F);
}

TEMPLATE_TEST_CASE("an actor that another turns aside does not slide back up a slope", "[crowd]", float,
                   int) {
    struct Crate {
        Aabb<TestType> hitbox;
        Vec2<TestType> step;
    };
    // The first would like to go down the slope to its left, where the second stands.
    std::vector<Crate> two{{{-50, -50, 50, 50}, {-20, 10}}, {{-130, -130, -50, -31}, {}}};
    const std::vector<Triangle<TestType>> slope{{{-500, -400}, {400, 500}, {-500, 500}}};
    const auto stays = [](Crate&, Vec2<TestType> motion) { CHECK(oracle::length(point_of(motion)) < 0.01); };
    CHECK(hantei::move_crowd(hantei::view(two).motion(&Crate::step), stays, slope).hits == 2);
}

TEST_CASE("a line of actors that is too long for a corridor buckles", "[crowd]") {
    Enemies line;
    for (const float y : {5.F, 13.F, 21.F, 29.F}) line.push_back({{{0, y}, 5}});
    for (int frame = 0; frame < 60; ++frame) play(line, {{{-99, -9, 99, 0}}, {{-99, 34, 99, 43}}});
    for (std::size_t k = 1; k < line.size(); ++k)
        CHECK(oracle::length(point_of(line[k].hitbox.center - line[k - 1].hitbox.center)) > 9.9);
}

TEST_CASE("a heap in the open spreads in all directions", "[crowd]") {
    Enemies heap(40, {{{0, 0}, 5}});
    for (int frame = 0; frame < 80; ++frame) play(heap);
    for (const Enemy& enemy : heap)
        CHECK((enemy.moved == V{} && oracle::length(point_of(enemy.hitbox.center)) < 60));
}

TEST_CASE("layers count among actors, and toward solids", "[crowd]") {
    Enemies enemies{{{{0, 0}, 5}, {40, 0}}, {{{0, 0}, 5}, {40, 0}, 2, 2}, {{{30, 0}, 5}}};
    play(enemies, {{{-9, 5, 99, 9}}});
    CHECK(is_about(enemies[0].moved, {20, 0}));
    CHECK(enemies[1].moved == V{40, 0});
    enemies = {{{{0, 0}, 5}, {40, 0}}, {{{0, 0}, 5}, {40, 0}, 2, 2}};
    play(enemies, {{{20, -9, 30, 9}}});
    CHECK(is_about(enemies[0].moved, {15, 0}));
    CHECK(enemies[1].moved == V{40, 0});
}

TEST_CASE("deleted actors are skipped, and invalid ones are counted and do not move", "[crowd]") {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN(),
                    infinity = std::numeric_limits<float>::infinity();
    Enemies enemies{{{{20, 0}, 5}, {}, 1, 1, true}, {{{0, 0}, 5}, {60, 0}},
                    {{{nan, 0}, 5}, {1, 0}},        {{{50, 0}, 5}, {nan, 0}},
                    {{{0, 0}, infinity}, {1, 0}},   {{{52, 0}, 5}, {0, infinity}}};
    const hantei::Result result = play(enemies, {{{nan, 0, 1, 1}}});
    CHECK((result.hits == 5 && result.invalid == 5));
    CHECK((result.first_invalid->set == 0 && result.first_invalid->index == 2));
    CHECK(enemies[0].moved == V{-99, -99});
    CHECK(is_about(enemies[1].moved, {40, 0}));
    for (std::size_t k = 2; k < enemies.size(); ++k) CHECK(enemies[k].moved == V{});
    enemies.clear();
    CHECK(play(enemies).hits == 0);
}

TEST_CASE("a gate holds from one side, and on_touch hears of it", "[crowd]") {
    Enemies enemies{{{{0, 0}, 5}, {30, 0}}, {{{40, 20}, 5}, {-40, 0}}};
    Blocks blocks{{{20, -50, 22, 50}, {}, {-1, 0}}, {{-50, -9, 10, -5}}};
    hantei::Checker checker;
    play(checker, enemies, blocks);
    CHECK(is_about(enemies[0].moved, {15, 0}));
    CHECK(enemies[1].moved == V{-40, 0});
    CHECK((blocks[0].touches == 1 && blocks[1].touches == 0));
}

TEST_CASE("a moving solid pushes a row of actors, and one that starts inside is pushed out", "[crowd]") {
    Enemies row;
    for (const float x : {27.F, 5.F, 16.F, 38.F}) row.push_back({{{x, 0}, 5}});
    Blocks blocks{{{-10, -5, 0, 5}, {2, 0}}, {{-99, -9, 999, -5}}, {{-99, 5, 999, 9}}};
    hantei::Checker checker;
    for (int frame = 0; frame < 30; ++frame) {
        play(checker, row, blocks);
        REQUIRE(row[1].hitbox.center.x - 5 >= blocks[0].hitbox.x2);
        for (const auto& [behind, ahead] : {std::pair{1U, 2U}, {2U, 0U}, {0U, 3U}})
            REQUIRE(row[ahead].hitbox.center.x - row[behind].hitbox.center.x > 9.9F);
    }
    row = {{{{3, 0}, 5}}, {{{13.5F, 0}, 5}}};
    play(row, {{{-10, -50, 0, 50}}});
    CHECK(is_about(row[0].moved, {2, 0}));
    CHECK(oracle::length(point_of(row[1].hitbox.center - row[0].hitbox.center)) > 9.9);
}

TEST_CASE("a piston drives a crowd that presses against it down a corridor", "[crowd]") {
    support::Random random(1);
    Enemies enemies;
    for (int k = 0; k < 30; ++k) {
        const int column = k % 6, row = k / 6;
        const Point at{6 + 12 * column + random.uniform(0, 1), 6 + 12 * row + random.uniform(0, 1)};
        enemies.push_back({{{static_cast<float>(at.x), static_cast<float>(at.y)}, 5}, {-1, 0}});
    }
    Blocks blocks{{{-10, 0, 0, 63}, {2, 0}}, {{-99, -9, 999, 0}}, {{-99, 63, 999, 99}}};
    hantei::Checker checker;
    for (int frame = 0; frame < 80; ++frame) {
        play(checker, enemies, blocks);
        REQUIRE(least_distance(enemies) > 9.98);
    }
}

// A box cannot be kept turned, so the whole scene is turned back after each frame.
TEST_CASE("a paddle that turns in a jam squeezes no actor into another, or into itself", "[crowd]") {
    for (const float angle : {0.02F, 0.2F}) {
        Enemies enemies;
        for (int row = -4; row < 4; ++row) {
            for (int column = -4; column < 4; ++column)
                enemies.push_back(
                    {{V{static_cast<float>(column), static_cast<float>(row)} * 11 + V{5, row < 0 ? 2.F : 9.F},
                      5}});
        }
        Blocks blocks{{{-30, -3, 30, 3}, {}, {}, 1, ~0U, 0, {{0, 0}, angle}}};
        hantei::Checker checker;
        for (int frame = 0; frame < 12; ++frame) {
            for (Enemy& enemy : enemies) enemy.step = -enemy.hitbox.center.normalized();
            play(checker, enemies, blocks);
            REQUIRE(least_distance(enemies) > 9.98);
            for (Enemy& enemy : enemies) {
                enemy.hitbox = hantei::place(enemy.hitbox, {{0, 0}, -angle});
                REQUIRE(oracle::gap(convex_of(enemy.hitbox), convex_of(blocks[0].hitbox)) > -1e-4);
            }
        }
        CHECK(blocks[0].touches > 0);
    }
}

TEST_CASE("a piston that leaves no room lets no actor into a solid", "[crowd]") {
    Enemies row{{{{5, 0}, 5}}, {{{15, 0}, 5}}, {{{25, 0}, 5}}};
    Blocks blocks{{{-10, -5, 0, 5}, {3, 0}}, {{-99, -9, 99, -5}}, {{-99, 5, 99, 9}}, {{30, -9, 99, 9}}};
    hantei::Checker checker;
    for (int frame = 0; frame < 6; ++frame) {
        play(checker, row, blocks);
        for (const Enemy& enemy : row) {
            for (const Block& block : blocks)
                REQUIRE(oracle::gap(convex_of(enemy.hitbox), convex_of(block.hitbox)) >= 0);
        }
    }
}

TEST_CASE("an outline holds actors, and a one-way set must face some way", "[crowd]") {
    const std::vector<hantei::Outline<float>> cave{hantei::Outline<float>::from_rings(
        {{{-50, -50}, {90, -50}, {90, 90}, {-50, 90}}, {{0, 0}, {40, 0}, {40, 40}, {0, 40}}})};
    Enemies enemies{{{{20, 30}, 5}, {30, 30}}, {{{30, 35}, 5}, {30, 30}}};
    const auto move = [](Enemy& enemy, V motion) { enemy.hitbox.center += motion; };
    for (int frame = 0; frame < 9; ++frame)
        hantei::move_crowd(hantei::view(enemies).motion(&Enemy::step), move, cave);
    CHECK(is_about(enemies[0].hitbox.center, {25, 35}));
    CHECK(is_about(enemies[1].hitbox.center, {35, 35}));
    CHECK(support::raises("facing", [&] {
        hantei::move_crowd(hantei::view(enemies).motion(&Enemy::step), move, hantei::one_way(cave));
    }));
}

TEST_CASE("a warm Checker allocates nothing as a crowd gathers, and its past changes no move", "[crowd]") {
    support::MeteredMemory memory;
    hantei::Checker checker(&memory);
    Enemies enemies;
    for (int row = 0; row < 15; ++row) {
        for (int column = 0; column < 15; ++column)
            enemies.push_back({{V{static_cast<float>(column), static_cast<float>(row)} * 17, 5}});
    }
    Blocks none;
    std::size_t requests = 0;
    for (int frame = 0; frame < 30; ++frame) {
        for (Enemy& enemy : enemies) enemy.step = (V{120, 120} - enemy.hitbox.center) * 0.02F;
        Enemies copy = enemies;
        play(checker, enemies, none);
        if (frame == 0) requests = memory.requests;
        play(copy);
        const auto is_same = [](const Enemy& p, const Enemy& q) { return p.moved == q.moved; };
        CHECK(std::equal(copy.begin(), copy.end(), enemies.begin(), is_same));
    }
    CHECK((requests > 0 && memory.requests == requests));
}

TEST_CASE("all is decided before the first callback, which may delete, append or stop", "[crowd]") {
    Enemies enemies{
        {{{0, 0}, 5}, {1, 0}}, {{{20, 0}, 5}, {2, 0}}, {{{40, 0}, 5}, {3, 0}}, {{{60, 0}, 5}, {4, 0}}};
    std::vector<float> seen;
    const auto note = [&](Enemy& /*enemy*/, V motion) {
        seen.push_back(motion.x);
        enemies[1].deleted = true;
        enemies[2].step = {};
        enemies.resize(enemies.size() + 100);
        return motion.x == 3 ? hantei::Flow::stop : hantei::Flow::next;
    };
    CHECK(hantei::move_crowd(hantei::view(enemies).motion(&Enemy::step), note).hits == 2);
    CHECK(seen == std::vector<float>{1, 3});
}

}  // namespace
}  // namespace mover_tests::crowd
