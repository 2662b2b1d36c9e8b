// Terrain that can be blown up: a map of 1 by 1 tiles over the game's bitmap, and the normal of its slopes.
#include <cmath>
#include <cstddef>
#include <variant>
#include <vector>

#include <hantei/hantei.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/rounds.hpp"

namespace terrain {

using namespace hantei;

using Point = Vec2<float>;
using Box = Aabb<float>;

constexpr double degree = 3.14159265358979 / 180;

double degrees_between(Point normal, double x, double y) {
    return std::abs(std::atan2(normal.x * y - normal.y * x, normal.x * x + normal.y * y)) / degree;
}

TEST_CASE("surface_normal gives a slope of pixels to within 5 degrees") {
    support::Random random(1);
    for (int round = 0; round < support::rounds(360); ++round) {
        const bool is_ten_degrees = round % 8 == 0;
        const double angle = is_ten_degrees ? -80 * degree : random.uniform(0, 360) * degree,
                     x = std::cos(angle), y = std::sin(angle);
        const auto map =
            tiles(Point{1, 1}, [=](int column, int row) { return (column + 0.5) * x + (row + 0.5) * y < 0; });
        const double along = random.uniform(-99, 99), out = random.uniform(-1, 1);
        const Point point{static_cast<float>(out * x - along * y), static_cast<float>(out * y + along * x)};
        CAPTURE(round);
        REQUIRE(degrees_between(surface_normal(map, point, is_ten_degrees ? 4 : 9).value(), x, y) < 5);
    }
}

TEST_CASE("surface_normal takes any set as one solid") {
    using Shape = std::variant<Box, Circle<float>, Segment<float>>;
    std::vector<Shape> level{Box{0, 0, 50, 50}, Box{-50, 0, 0, 50}, Box{1, 1, 3, 9},
                             Circle<float>{{-3, 4}, 2}};
    CHECK(surface_normal(level, {0, 0}, 8) == Point{0, -1});
    CHECK(degrees_between(surface_normal(level, {50, 0}, 8).value(), 1, -1) < 0.01);
    CHECK_FALSE((surface_normal(level, {0, -9}, 8) || surface_normal(level, {25, 25}, 8)));
    CHECK_FALSE((surface_normal(level, {0, 0}, -1) || surface_normal(level, {std::nanf(""), 0}, 8)));

    level = {Circle<float>{{0, 0}, 50}, Segment<float>{{100, -50}, {100, 50}}};
    CHECK(degrees_between(surface_normal(level, {31, 41}, 8).value(), 31, 41) < 0.01);
    CHECK((surface_normal(level, {99, 0}, 8) == Point{-1, 0} &&
           surface_normal(level, {101, 0}, 8) == Point{1, 0}));
}

TEST_CASE("a worm walks through craters as they are blown, and never ends in the ground") {
    constexpr int width = 160, height = 120;
    std::vector<bool> pixels(std::size_t{width} * height);
    const auto pixel = [&](int x, int y) {
        return pixels[static_cast<std::size_t>(y) * width + static_cast<std::size_t>(x)];
    };
    for (int k = 0; k < width * height; ++k) {
        const int x = k % width, y = k / width;
        pixel(x, y) = y > 40 + 9 * std::sin(x / 17.0);
    }
    const auto is_inside = [](int x, int y) { return x >= 0 && x < width && y >= 0 && y < height; };
    const auto ground =
        tiles(Point{1, 1}, [&](int x, int y) -> bool { return !is_inside(x, y) || pixel(x, y); });

    support::Random random(2);
    Circle<float> worm{{80, 10}, 3};
    Point velocity{0.75F, 0};
    MoveOptions<float> how;
    how.up = {0, -1};
    how.step_height = 3;
    float walked = 0;
    for (int frame = 0; frame < support::rounds(400); ++frame) {
        if (frame % 40 == 39) {
            const Circle<float> blast{worm.center + Point{static_cast<float>(random.between(-20, 20)), 2}, 9};
            query(ground, blast, [&](const Tile& tile) {
                if (is_inside(tile.column, tile.row)) pixel(tile.column, tile.row) = false;
            });
        }
        velocity.y += 0.25F;
        const Moved<float> moved = move_and_slide(worm, velocity, how, ground);
        worm.center += moved.motion;
        walked += std::abs(moved.motion.x);
        velocity = {moved.on_wall && random.one_in(4) ? -velocity.x : velocity.x, moved.clip(velocity).y};
        REQUIRE_FALSE(moved.is_stuck);
        for (int k = 0; k < 81; ++k) {
            const int x = static_cast<int>(worm.center.x) + k % 9 - 4,
                      y = static_cast<int>(worm.center.y) + k / 9 - 4;
            const double across = std::fmax(std::abs(x + 0.5 - worm.center.x) - 0.5, 0),
                         down = std::fmax(std::abs(y + 0.5 - worm.center.y) - 0.5, 0);
            if ((!is_inside(x, y) || pixel(x, y)) && std::hypot(across, down) < 2.999)
                FAIL("frame " << frame);
        }
    }
    CHECK(walked > support::rounds(150.0F));
}

}  // namespace terrain
