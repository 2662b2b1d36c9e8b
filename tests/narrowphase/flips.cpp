// An editor's transforms: the eight flips, and a stretch.
#include <cmath>
#include <variant>

#include <hantei/hantei.hpp>

#include "support/catch.hpp"
#include "support/error_message.hpp"

namespace flips {

using namespace hantei;
using support::raises;

constexpr float quarter = 1.57079632679F;

bool is_solid(int x, int y) { return x < 2 || (y == 1 && x < 5); }

TEMPLATE_TEST_CASE("each of the eight flips is exact, for every kind of shape", "", int, float) {
    using T = TestType;
    using Shape = std::variant<Aabb<T>, Capsule<T>, RotatedBox<T>, Outline<T>, PixelMask<T>>;
    const Shape shapes[] = {Aabb<T>{1, 2, 7, 4}, Capsule<T>{{1, 2}, {5, 2}, 1},
                            RotatedBox<T>{{3, 2}, {3, 1}, 0},
                            Outline<T>::from_points({{0, 0}, {7, 1}, {2, 2}, {1, 6}}),
                            PixelMask<T>::from_function(6, 4, is_solid)};
    for (int flip = 0; flip < 16; ++flip) {
        const int quarters = flip / 2 - 4;
        Placement<T> how{{1000, -500}, static_cast<float>(quarters) * quarter};
        how.pivot = {4, 4};
        how.mirror_x = flip % 2 == 1;
        const auto flipped = [&](Vec2<T> point) {
            point -= how.pivot;
            if (how.mirror_x) point.x = -point.x;
            for (int k = 0; k < quarters + 4; ++k) point = {-point.y, point.x};
            return point + how.position;
        };
        for (const Shape& shape : shapes) {
            const auto placed = place(shape, how);
            for (int k = 0; k < 100; ++k) {
                const int x = k % 10 - 1, y = k / 10 - 1;
                const Vec2<T> point{static_cast<T>(x), static_cast<T>(y)};
                for (const Edges edges : {Edges::closed, Edges::open}) {
                    if (overlaps(placed, flipped(point), edges) != overlaps(shape, point, edges))
                        FAIL("flip " << flip << ", shape " << shape.index() << ", point " << x << " " << y);
                }
            }
        }
    }
}

TEST_CASE("two masks meet pixel by pixel after any flip") {
    const auto mask = PixelMask<int>::from_function(6, 4, is_solid);
    const auto turned = place(mask, {{0, 0}, quarter});
    for (int k = 0; k < 15 * 15; ++k) {
        const Vec2<int> offset{k % 15 - 4, k / 15 - 8};
        bool share_pixel = false;
        for (int pixel = 0; pixel < 24; ++pixel) {
            const int x = pixel % 6, y = pixel / 6, across = offset.x - y - 1, down = offset.y + x;
            share_pixel |= is_solid(x, y) && across >= 0 && across < 6 && down >= 0 && down < 4 &&
                           is_solid(across, down);
        }
        REQUIRE(overlaps(mask, translated(turned, offset), Edges::open) == share_pixel);
    }
}

TEST_CASE("a stretch scales each of a shape's own axes, and refuses what it would bend") {
    using Box = Aabb<float>;
    Placement<float> how{{10, 20}, quarter};
    how.stretch = {2, -3};
    const Box own{0, 0, 6, 4}, expected{10, 20, 22, 32};
    CHECK(bounds(place(own, how)) == expected);
    CHECK(bounds(place(RotatedBox<float>{{3, 2}, {3, 2}, 0}, how)) == expected);
    const auto mask = place(PixelMask<float>::from_function(6, 4, is_solid), how);
    CHECK((overlaps(mask, Vec2<float>{14, 29}) && !overlaps(mask, Vec2<float>{17, 29})));

    // A turn and then a stretch make a shear.
    const auto sheared =
        place(place(Outline<float>::from_points({{0, 0}, {10, 0}, {0, 10}}), {{0, 0}, quarter / 2}), how);
    CHECK(std::abs(bounds(sheared).x2 - (10 + 30 / std::sqrt(2.0F))) < 1e-3F);

    CHECK(raises("radius", [&] { return place(Circle<float>{{0, 0}, 1}, how); }));
    CHECK(raises("shear", [&] { return place(RotatedBox<float>{{0, 0}, {3, 2}, 0.3F}, how); }));
    how.stretch = {2, -2};
    CHECK(place(Circle<float>{{0, 0}, 1}, how).radius == 2);
}

}  // namespace flips
