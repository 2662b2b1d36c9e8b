// A table of solids that may move and turn, and a ball on it. The game's side of it is written as a game
// would: each solid keeps a position and an angle, and its hitbox is made from those in every frame.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>
#include <variant>
#include <vector>

#include <hantei/debug.hpp>
#include <hantei/hantei.hpp>

#include "oracle.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/rounds.hpp"

namespace mover_tests::table {

using oracle::Convex;
using oracle::Point;

inline constexpr double pi = 3.141592653589793;

// Define it as 100 or so for a long run.
#ifndef HANTEI_TESTS_TABLE_LENGTH
#define HANTEI_TESTS_TABLE_LENGTH 1
#endif

inline int rounds(int count) { return support::rounds(count * HANTEI_TESTS_TABLE_LENGTH); }

inline Point heading(double angle) { return {std::cos(angle), std::sin(angle)}; }
inline Point turned(Point p, double angle) { return heading(angle) * p.x + heading(angle + pi / 2) * p.y; }

enum class Ball { circle, box, point };
inline constexpr Ball balls[] = {Ball::circle, Ball::box, Ball::point};

// Scenes are written in pixels. A pixel is `unit` long, and the table's middle is at `middle` pixels.
struct Scale {
    double unit = 1;
    Point middle{0, 0};
};

template <class T>
class Table {
public:
    using Vec2 = hantei::Vec2<T>;
    using Real = decltype(hantei::Spin<T>::angle);
    using Shape = std::variant<hantei::Capsule<T>, hantei::Polygon<T>, hantei::Outline<T>>;

    struct Solid {
        Convex shape;  // About its pivot. With more than 8 corners it is a hole in a large block.
        Point place{0, 0}, pace{0, 0};
        double turn = 0, angle = 0;
        Shape hitbox{};
        Vec2 step{};
        hantei::Spin<T> spin{};
        std::vector<Convex> parts{};  // Of the hitbox, for the oracle.
    };

    struct Touch {
        std::size_t solid;
        Point normal;
    };

    static constexpr double radius = 4;

    Ball ball;
    Vec2 position{}, velocity{};
    std::vector<Solid> solids;
    std::vector<Touch> touches;  // Of the latest frame.
    hantei::BounceOptions<T> bouncing;
    hantei::MoveOptions<T> sliding;

    explicit Table(Ball own_ball = Ball::circle, Scale scale = {}) : ball(own_ball), scale_(scale) {}

    T number(double pixels) const {
        return static_cast<T>(std::is_integral_v<T> ? std::round(pixels * scale_.unit)
                                                    : pixels * scale_.unit);
    }
    Vec2 vector(Point p) const { return {number(p.x), number(p.y)}; }
    Point pixels(Vec2 v) const {
        return {static_cast<double>(v.x) / scale_.unit, static_cast<double>(v.y) / scale_.unit};
    }
    Point at() const { return pixels(position) - scale_.middle; }
    Point pace() const { return pixels(velocity); }

    void put(Point place, Point own_pace) {
        position = vector(place + scale_.middle);
        velocity = vector(own_pace);
    }

    void add(const Convex& shape, Point place = {0, 0}, double turn = 0, double angle = 0) {
        solids.push_back({shape, place, {0, 0}, turn, angle});
        pose(solids.back());
    }

    // Thin walls from corner to corner.
    void add_room(const std::vector<Point>& corners) {
        for (std::size_t k = 0; k < corners.size(); ++k)
            add({{corners[k], corners[(k + 1) % corners.size()]}});
    }

    hantei::Bounced<T> bounce(Point gravity = {0, 0}) {
        const auto bounced =
            hantei::move_and_bounce(hitbox(), velocity + vector(gravity), bouncing, start_frame());
        end_frame(bounced.motion);
        velocity = bounced.velocity;
        return bounced;
    }

    hantei::Moved<T> slide(Point motion) {
        const auto moved = hantei::move_and_slide(hitbox(), vector(motion), sliding, start_frame());
        end_frame(moved.motion);
        return moved;
    }

    Convex body() const {
        if (ball != Ball::box) return {{at()}, ball == Ball::circle ? radius : 0};
        return oracle::moved(oracle::box(-radius, -radius, radius, radius), at());
    }

    // From the ball to the nearest of the solids from `first` on.
    double gap(std::size_t first = 0) const {
        double least = oracle::far_away;
        const Convex own = body();
        for (std::size_t k = first; k < solids.size(); ++k) {
            for (const Convex& part : solids[k].parts) least = std::min(least, oracle::gap(own, part));
        }
        return least;
    }

    // The spacing of the game's numbers near a place, in pixels.
    double spacing(double distance) const {
        if (std::is_integral_v<T>) return 1 / scale_.unit;
        return (length(scale_.middle) + distance) * (std::is_same_v<T, float> ? 1.2e-7 : 1e-12);
    }

private:
    struct Note {
        Table* table;

        void operator()(const Solid& solid, hantei::Vec2<Real> normal) const {
            table->touches.push_back(
                {static_cast<std::size_t>(&solid - table->solids.data()), {normal.x, normal.y}});
        }
    };

    std::variant<hantei::Circle<T>, hantei::Aabb<T>> hitbox() const {
        if (ball == Ball::circle) return hantei::Circle<T>{position, number(radius)};
        return hantei::Aabb<T>{position.x, position.y, position.x, position.y}.grown(
            number(ball == Ball::box ? radius : 0));
    }

    auto start_frame() {
        touches.clear();
        for (Solid& solid : solids) {
            solid.step = vector(solid.pace);
            solid.spin = {vector(solid.place + scale_.middle), static_cast<Real>(solid.turn)};
        }
        return hantei::on_touch(hantei::view(solids).motion(&Solid::step).spin(&Solid::spin), Note{this});
    }

    void end_frame(Vec2 motion) {
        position += motion;
        for (Solid& solid : solids) {
            if (solid.step == Vec2{} && solid.turn == 0) continue;
            solid.place = solid.place + pixels(solid.step);
            solid.angle += static_cast<double>(solid.spin.angle);
            pose(solid);
        }
    }

    void pose(Solid& solid) const {
        std::vector<Vec2> corners;
        Convex whole{{}, solid.shape.radius};
        for (const Point corner : solid.shape.corners) {
            corners.push_back(vector((solid.angle == 0 ? corner : turned(corner, solid.angle)) + solid.place +
                                     scale_.middle));
            whole.corners.push_back(pixels(corners.back()) - scale_.middle);
        }
        solid.parts = {whole};
        if (corners.size() <= 2) {
            solid.hitbox = hantei::Capsule<T>{corners.front(), corners.back(), number(whole.radius)};
        } else if (corners.size() <= 8) {
            solid.hitbox = hantei::Polygon<T>::hull_of(corners);
        } else {
            std::vector<Vec2> block;
            for (int k = 0; k < 4; ++k)
                block.push_back(
                    vector(heading(solid.angle + k * pi / 2) * 1000 + solid.place + scale_.middle));
            solid.hitbox = hantei::Outline<T>::from_rings(std::vector{block, corners});
            solid.parts.clear();
            for (std::size_t k = 0; k < corners.size(); ++k)
                solid.parts.push_back({{whole.corners[k], whole.after(k)}});
        }
    }

    Scale scale_;
};

inline Convex drum(double radius, int sides) {
    Convex hole;
    for (int k = 0; k < sides; ++k) hole.corners.push_back(heading(2 * pi * k / sides) * radius);
    return hole;
}

template <class T>
std::vector<Scale> scales() {
    if constexpr (std::is_integral_v<T>) return {{1}, {256}, {256, {4e6, -3e6}}};
    return {{1}, {1, {30000, -20000}}, {1e-6}, {1e9}};
}

}  // namespace mover_tests::table

#if HANTEI_TESTS_TABLE_LENGTH > 1
#define HANTEI_TABLE_TEST(name) TEMPLATE_TEST_CASE(name, "", float, int, double)
#else
#define HANTEI_TABLE_TEST(name) TEMPLATE_TEST_CASE(name, "", float, int)
#endif

// As REQUIRE, which takes longer than a frame does.
#define HANTEI_ON_TABLE(...)                                                                        \
    do {                                                                                            \
        if (!(__VA_ARGS__))                                                                         \
            FAIL(#__VA_ARGS__ << " in frame " << frame << ", ball " << static_cast<int>(table.ball) \
                              << " at " << table.position << " with " << table.velocity << ", gap " \
                              << table.gap());                                                      \
    } while (false)
