// The docs' own recipes for points, played for many frames against walls that have no width.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <vector>

#include <hantei/hantei.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/rounds.hpp"

namespace thin_walls {

using namespace hantei;
using support::Random;

// A closed room, as each kind of wall.
template <class T>
struct Room {
    using V = Vec2<T>;
    enum Kind { chain, segments, outline };

    std::vector<V> corners;
    Chain<T> line;
    std::vector<Segment<T>> walls;
    Outline<T> rock;

    explicit Room(const std::vector<V>& given) : corners(given) {
        std::vector<V> loop = corners;
        loop.push_back(corners[0]);
        line = Chain<T>::from_points(loop);
        for (std::size_t k = 0; k < corners.size(); ++k) walls.push_back({loop[k], loop[k + 1]});
        const V at = corners[0];
        rock = Outline<T>::from_rings(std::vector<std::vector<V>>{
            corners, {at + V{-3000, -2000}, at + V{3000, -2000}, at + V{0, 5000}}});
    }

    // The room of a screen, or one with six sides that may have a dent.
    static Room draw(Random& random, V middle) {
        if (random.one_in(3))
            return Room(
                {middle + V{-320, -240}, middle + V{320, -240}, middle + V{320, 240}, middle + V{-320, 240}});
        std::vector<V> corners;
        for (int k = 0; k < 6; ++k) {
            const Vec2<double> way = place(Vec2<double>{random.uniform(60, 200), 0}, {{}, 1.047 * k + 0.1});
            corners.push_back(middle +
                              V{static_cast<T>(std::round(way.x)), static_cast<T>(std::round(way.y))});
        }
        return Room(corners);
    }

    auto hit(int kind, V from, V step) const {
        if (kind != segments)
            return kind == chain ? sweep(from, step, line, Edges::open)
                                 : sweep(from, step, rock, Edges::open);
        const auto first = raycast(walls, from, step, Edges::open);
        return first ? std::optional(Impact<T>{first->time, first->normal}) : std::nullopt;
    }

    // How far a point is outside, or 0.
    double escape_of(V point) const {
        bool is_inside = false;
        double least = 1e9;
        for (const Segment<T>& wall : walls) {
            const double ax = static_cast<double>(wall.a.x) - point.x,
                         ay = static_cast<double>(wall.a.y) - point.y;
            const double x = static_cast<double>(wall.b.x) - wall.a.x,
                         y = static_cast<double>(wall.b.y) - wall.a.y;
            is_inside ^= (wall.a.y > point.y) != (wall.b.y > point.y) && (ax * y - ay * x > 0) == (y > 0);
            const double share = std::clamp(-(ax * x + ay * y) / (x * x + y * y), 0.0, 1.0);
            least = std::min(least, std::hypot(ax + x * share, ay + y * share));
        }
        return is_inside ? 0 : least;
    }
};

template <class T>
Vec2<T> any_step(Random& random, bool is_whole) {
    const auto speed = [&] {
        return static_cast<T>(is_whole ? random.between(-8, 8) : random.uniform(-8, 8));
    };
    return {speed(), speed()};
}

template <class T>
void bounce_in_rooms(Vec2<T> middle, double most_sunk) {
    Random random(1);
    for (int round = 0; round < support::rounds(36); ++round) {
        const auto room = Room<T>::draw(random, middle);
        const int kind = round % 3;
        // A path that goes exactly through the joint of two separate segments only grazes each.
        if (std::is_integral_v<T> && kind != room.chain) continue;
        Vec2<T> ball = middle, step = any_step<T>(random, kind != room.segments) * T{4};
        for (int frame = 0; frame < 1000; ++frame) {
            const auto hit = room.hit(kind, ball, step);
            ball += step * (hit ? hit->time : 1);
            if (hit) step = translated(step, hit->normal * (-2 * step.dot(hit->normal)));
            if (room.escape_of(ball) > (kind == room.outline ? most_sunk : 0))
                FAIL("out in round " << round << ", frame " << frame << ", at " << ball.x << ' ' << ball.y);
        }
    }
}

TEST_CASE("a bouncing point never leaves a closed room") {
    bounce_in_rooms<float>({320, 240}, 0.001);
    bounce_in_rooms<float>({-30'000, 9000}, 0.05);
    bounce_in_rooms<double>({320, 240}, 1e-9);
    bounce_in_rooms<int>({320, 240}, 0);
}

// Sweep, advance, project, and once more with what is left.
template <class T>
void slide_in_rooms(Vec2<T> middle, double most_sunk) {
    Random random(2);
    double wanted = 0, made = 0;
    for (int round = 0; round < support::rounds(24); ++round) {
        const auto room = Room<T>::draw(random, middle);
        const int kind = round % 3;
        Vec2<T> point = middle, push{};
        for (int frame = 0; frame < 1500; ++frame) {
            if (frame % 150 == 0) push = any_step<T>(random, false) / static_cast<T>(random.between(1, 3));
            Vec2<T> step = push;
            for (int leg = 0; leg < 2; ++leg) {
                const auto hit = room.hit(kind, point, step);
                const auto is_near = [&](Vec2<T> corner) { return (corner - point).length() < 20; };
                if (leg == 1 && std::none_of(room.corners.begin(), room.corners.end(), is_near)) {
                    wanted += step.length();
                    made += step.length() * (hit ? hit->time : 1);
                }
                point += step * (hit ? hit->time : 1);
                if (!hit) break;
                step *= 1 - hit->time;
                step -= hit->normal * step.dot(hit->normal);
            }
            if (room.escape_of(point) > (kind == room.outline ? most_sunk : 0))
                FAIL("out in round " << round << ", frame " << frame << ", by " << room.escape_of(point));
        }
    }
    CHECK(made > 0.99 * wanted);
}

TEST_CASE("a sliding point neither sinks nor sticks") {
    slide_in_rooms<float>({0, 0}, 0.001);
    slide_in_rooms<float>({700, -500}, 0.003);
    slide_in_rooms<float>({-9000, 9000}, 0.03);
    slide_in_rooms<double>({700, -500}, 1e-9);
}

TEST_CASE("a point that is nearly in line with a wall is not stopped far from it") {
    const Segment<float> wall{{20, 12}, {40, 12}};
    const Vec2<float> point{0, 11.999995F}, motion{30, 0.000005F};
    const auto chain = Chain<float>::from_points({wall.a, wall.b});
    for (const auto& hit :
         {sweep(point, motion, wall, Edges::open), sweep(point, motion, chain, Edges::open)}) {
        REQUIRE(hit);
        CHECK(distance(hit->point(point, motion), wall) < 1e-4F);
        CHECK_FALSE(overlaps(hit->point(point, motion), wall));
    }
}

TEST_CASE("a point that is in line with a chain crosses it only where that changes sides") {
    using Point = Vec2<float>;
    const auto plateau = Chain<float>::from_points({{0, 9}, {0, 0}, {5, 0}, {9, 0}, {9, 9}});
    const auto stair = Chain<float>::from_points({{0, 9}, {0, 0}, {5, 0}, {9, 0}, {9, -9}});
    CHECK_FALSE(sweep(Point{-5, 0}, {20, 0}, plateau, Edges::open));
    CHECK(sweep(Point{-5, 0}, {20, 0}, stair, Edges::open));
    CHECK_FALSE(overlaps(Segment<float>{{-5, 0}, {15, 0}}, plateau, Edges::open));
    CHECK(overlaps(Segment<float>{{-5, 0}, {15, 0}}, stair, Edges::open));
    CHECK(contains(stair, Segment<float>{{1, 0}, {9, 0}}));
    CHECK_FALSE(contains(plateau, Segment<float>{{1, 0}, {10, 0}}));
}

// A polyline whose corners are on a line through the origin, or one step to either side of it.
template <class T>
struct WallsAboutLine {
    static constexpr int length = 80;

    Vec2<int> direction;
    Chain<T> chain;
    Compound<Segment<T>> parts;

    // At each place on the line: whether a wall runs on along it, and whether one leaves it to each side.
    struct Place {
        bool runs_on, goes_left, goes_right;
    };
    std::array<Place, length + 1> places{};

    explicit WallsAboutLine(Random& random) : direction{random.between(1, 3), random.between(-2, 2)} {
        std::vector<Vec2<T>> corners;
        Vec2<int> from{};
        for (int count = random.between(2, 6); count > 0; --count) {
            const Vec2<int> to{10 * random.between(0, length / 10),
                               random.one_in(2) ? 0 : random.between(-1, 1)};
            corners.push_back(at(to.x, 10 * to.y));
            if (corners.size() > 1) {
                parts.push_back({corners[corners.size() - 2], corners.back()});
                note(from, to);
            }
            from = to;
        }
        chain = Chain<T>::from_points(corners);
    }

    Vec2<T> at(int along, int aside = 0) const {
        return {T(along * direction.x - aside * direction.y), T(along * direction.y + aside * direction.x)};
    }

    // Whether joined walls leave the line to both sides, strictly between two places.
    bool crosses(int from, int to) const {
        bool left = false, right = false;
        for (int x = std::max(from + 1, 0); x < std::min(to, length + 1); ++x) {
            const Place& place = places[std::size_t(x)];
            left |= place.goes_left;
            right |= place.goes_right;
            if (left && right) return true;
            if (!place.runs_on) left = right = false;
        }
        return false;
    }

private:
    void note(Vec2<int> a, Vec2<int> b) {
        if (a.y != b.y) {
            Place& place = places[std::size_t(a.y == 0 ? a.x : b.y == 0 ? b.x : (a.x + b.x) / 2)];
            place.goes_left |= std::min(a.y, b.y) < 0;
            place.goes_right |= std::max(a.y, b.y) > 0;
        } else if (a.y == 0) {
            for (int x = std::min(a.x, b.x); x < std::max(a.x, b.x); ++x)
                places[std::size_t(x)].runs_on = true;
        }
    }
};

TEMPLATE_TEST_CASE("a segment that is in line with walls hits those that cross it", "", float, int) {
    Random random(9);
    for (int round = 0; round < support::rounds(3000); ++round) {
        CAPTURE(round);
        const WallsAboutLine<TestType> walls(random);
        const int from = 5 * random.between(-2, 16), to = from + 5 * random.between(0, 16);
        const Segment<TestType> still{walls.at(from), walls.at(to)},
            rod{walls.at(from - to - 10), walls.at(-10)};
        const Vec2<TestType> motion = walls.at(300);
        const bool is_stopped = walls.crosses(-10, 290);
        const auto check = [&](const auto& solid) {
            REQUIRE(overlaps(still, solid, Edges::open) == walls.crosses(from, to));
            REQUIRE(sweep(rod, motion, solid, Edges::open).has_value() == is_stopped);
            REQUIRE(sweep(rod.b, motion, solid, Edges::open).has_value() == is_stopped);
            REQUIRE(sweep(solid, -motion, rod, Edges::open).has_value() == is_stopped);
        };
        check(walls.chain);
        check(walls.parts);
    }
}

TEST_CASE("a box only touches a long slanted wall at the origin") {
    for (int run = 1; run < 10; ++run) {
        for (int length = 1; length < 1000; length += 1 + length / 4) {
            const Vec2<int> low{-run * length, 7 * length}, high{3 * run, -21};
            const Compound<Segment<int>> walls{Segment<int>{low, high}, Segment<int>{high, {high.x, low.y}}};
            REQUIRE(overlaps(Aabb<int>{-8, -8, 0, 0}, walls));
            REQUIRE_FALSE(overlaps(Aabb<int>{-8, -8, 0, 0}, walls, Edges::open));
        }
    }
}

TEST_CASE("a segment only touches a corner at the origin, between a level side and a slanted one") {
    const auto spiked = Outline<int>::from_points({{1024, -2048}, {0, 0}, {-3072, 2048}, {0, 0}, {1024, 0}});
    CHECK_FALSE(overlaps(Segment<int>{{0, 0}, {0, -1024}}, spiked, Edges::open));
    const auto bow = Outline<int>::from_points({{-3072, -3072}, {3072, 3072}, {0, -1024}, {0, 1024}});
    CHECK_FALSE(overlaps(Segment<int>{{0, 0}, {1024, 3072}}, bow, Edges::open));
}

TEST_CASE("a box only touches a slanted wall where another ends on its far side") {
    const auto walls = Chain<int>::from_points({{3, 3}, {0, 1}, {3, -2}, {-2, 3}});
    CHECK(overlaps(Aabb<int>{-1, -1, 0, 1}, walls));
    CHECK_FALSE(overlaps(Aabb<int>{-1, -1, 0, 1}, walls, Edges::open));
}

TEST_CASE("a segment that slides along a floor stops at a spike of no width") {
    const Segment<float> rod{{0, 0}, {10, 0}};
    const auto spiked_floor =
        Outline<float>::from_points({{-99, 0}, {30, 0}, {30, -9}, {30, 0}, {99, 0}, {0, 9}});
    const auto hit = sweep(rod, {50, 0}, spiked_floor, Edges::open);
    REQUIRE(hit);
    CHECK(std::abs(hit->time - 0.4F) < 1e-5F);
    CHECK(hit->normal == Vec2<float>{1, 0});
}

TEST_CASE("a whole segment stops just short of a part that is only a point") {
    const Segment<int> rod{{-200, 100}, {0, 100}}, dot{{100, 0}, {100, 0}}, beside{{100, -100}, {200, 0}};
    const auto hit =
        sweep(rod, {400, -200}, Compound<Segment<int>>{dot, Segment<int>{{-300, 0}, {200, -300}}, beside},
              Edges::open);
    REQUIRE(hit);
    CHECK(std::abs(hit->time - 0.4975) < 1e-4);
}

TEST_CASE("a point does not slip between pixels that touch at their corners") {
    using Point = Vec2<float>;
    const auto line = translated(PixelMask<float>::from_function(64, 64, [](int x, int y) { return x == y; }),
                                 {4000, 4000});
    Random random(4);
    for (int round = 0; round < support::rounds(2000); ++round) {
        const Point from = Point{4040, 4020} + any_step<float>(random, false);
        REQUIRE(sweep(from, Point{-40, 40} + any_step<float>(random, false), line, Edges::open));
    }
}

TEST_CASE("a swept shot is not rounded through a wall") {
    using Point = Vec2<float>;
    struct Shot {
        Point hitbox, step;
        bool deleted = false;
    };
    // So far out, about one shot in a hundred ends a frame within a rounding of the wall.
    const Point middle{300'000, 300'000};
    const Segment<float> wall{middle + Point{-301, -200}, middle + Point{300, 203}};
    const std::vector<Chain<float>> chains{Chain<float>::from_points({wall.a, middle + Point{0, 9}, wall.b})};
    Random random(3);
    const auto fly = [&](const auto& walls) {
        std::vector<Shot> shots(support::rounds(2000U));
        for (Shot& shot : shots)
            shot = {middle + Point{20, -20} + any_step<float>(random, false),
                    Point{-2, 3} + any_step<float>(random, false) / 8};
        for (int frame = 0; frame < 40; ++frame) {
            hitcheck_swept(view(shots).motion(&Shot::step), walls,
                           [](Shot& shot, auto&&...) { shot.deleted = true; });
            for (Shot& shot : shots) shot.hitbox += shot.step;
        }
        return std::count_if(shots.begin(), shots.end(), [](const Shot& shot) { return !shot.deleted; });
    };
    CHECK(fly(std::vector{wall}) == 0);
    CHECK(fly(chains) == 0);
}

}  // namespace thin_walls
