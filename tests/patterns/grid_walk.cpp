// The walk along a cast over a tile map, beside a plain set of boxes, which has no grid at all. A filter
// makes every tile take the exact test.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hantei/hantei.hpp>
#include <optional>
#include <type_traits>
#include <vector>

#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/rounds.hpp"

namespace grid_walk {

using hantei::Vec2;

TEMPLATE_TEST_CASE("a ray among full tiles gives the bits of the exact tests", "[tiles][property]", float,
                   int) {
    using T = TestType;
    constexpr int side = 12;
    support::Random random(3);
    for (int round = 0; round < support::rounds(60); ++round) {
        const double unit = std::is_integral_v<T> || round % 2 == 0 ? 1 : 0.0137;
        const auto vector = [&](double x, double y) {
            return Vec2<T>{static_cast<T>(x * unit), static_cast<T>(y * unit)};
        };
        const Vec2<T> size = vector(16, round % 3 == 0 ? 10 : 16),
                      origin = vector(round % 5 == 0 ? -70000 : 3, -40);
        std::vector<bool> solid;
        while (solid.size() < std::size_t{side} * side)
            solid.push_back(random.one_in(round % 4 == 0 ? 3 : 14));
        const auto is_solid = [&](int column, int row) {
            return column >= 0 && column < side && row >= 0 && row < side &&
                   solid[static_cast<std::size_t>(row) * side + static_cast<std::size_t>(column)];
        };
        const auto map = hantei::tiles(side, side, size, is_solid, origin);
        const auto endless = hantei::tiles(size, is_solid, origin);
        std::vector<hantei::Aabb<T>> boxes;
        for (int k = 0; k < side * side; ++k) {
            if (is_solid(k % side, k / side)) boxes.push_back(map.cell({k % side, k / side}));
        }

        // Most places are on the lines, corners and middles of cells, or a hair off those.
        const auto any_place = [&] {
            const auto along = [&] {
                const double hairs[] = {0, 0, 1e-6, -1e-4, 1e-2, random.uniform(0, 8)};
                return 8 * random.between(-2, 2 * side + 2) + hairs[random.below(6)];
            };
            const double x = along();
            return origin + vector(x, along());
        };
        for (int ray = 0; ray < 300; ++ray) {
            const Vec2<T> from = any_place(), motion = any_place() - from;
            CAPTURE(round, ray);
            const auto exact = hantei::raycast(map, from, motion, [](hantei::Tile /*tile*/) { return true; });
            const auto plain = hantei::raycast(boxes, from, motion);
            const auto is_exact = [&](const auto& hit) {
                if (!hit || !exact || !plain) return !hit && !exact && !plain;
                return hit->time == plain->time && hit->normal == exact->normal &&
                       hit->object.column == exact->object.column && hit->object.row == exact->object.row;
            };
            REQUIRE((is_exact(hantei::raycast(map, from, motion)) &&
                     is_exact(hantei::raycast(endless, from, motion))));
        }
    }
}

TEST_CASE("a moving box finds every tile once, from on or off the map") {
    using Box = hantei::Aabb<float>;
    constexpr int columns = 9, rows = 7;
    support::Random random(4);
    for (int round = 0; round < support::rounds(40); ++round) {
        std::vector<int> solid;
        while (solid.size() < std::size_t{columns} * rows) solid.push_back(random.one_in(3) ? 1 : 0);
        const auto map = hantei::tiles(columns, rows, Vec2<float>{16, 10}, [&](int column, int row) {
            if (column < 0 || column >= columns) FAIL("a read off the map");
            return solid.at(static_cast<std::size_t>(row) * columns + static_cast<std::size_t>(column)) != 0;
        });
        const auto any_length = [&](double most) {
            const double lengths[] = {0, 1e-30, 1e-3, 1e7, 1e30, 2.0 * random.between(0, 80)};
            return static_cast<float>(random.one_in(2) ? random.uniform(0, most) : lengths[random.below(6)]);
        };
        const auto either_way = [&](float length) { return random.one_in(2) ? length : -length; };
        for (int cast = 0; cast < 200; ++cast) {
            const Vec2<float> at{8.0F * static_cast<float>(random.between(-8, 26)),
                                 5.0F * static_cast<float>(random.between(-8, 22))};
            const Box box{at.x - any_length(30), at.y, at.x, at.y + any_length(30)};
            const Vec2<float> motion{either_way(any_length(300)), either_way(any_length(300))};
            std::vector<int> found(solid.size()), expected;
            float earliest = 2;
            for (int k = 0; k < columns * rows; ++k) {
                const auto own = solid[expected.size()] != 0
                                     ? hantei::sweep(box, motion, map.cell({k % columns, k / columns}))
                                     : std::nullopt;
                expected.push_back(own ? 1 : 0);
                earliest = std::min(earliest, own ? own->time : 2);
            }
            const auto first = hantei::raycast(map, box, motion);
            hantei::raycast_all(map, box, motion,
                                [&](hantei::Tile tile, const hantei::Impact<float>& /*impact*/) {
                                    ++found[static_cast<std::size_t>(tile.row) * columns +
                                            static_cast<std::size_t>(tile.column)];
                                });
            CAPTURE(round, cast);
            REQUIRE((found == expected && (first ? first->time : 2) == earliest));
        }
    }
}

TEST_CASE("a ray through the corners of cells reads each of them once") {
    std::size_t reads = 0;
    const auto map =
        hantei::tiles(Vec2<float>{16, 16}, [&](int /*column*/, int /*row*/) { return ++reads == 0; });
    CHECK_FALSE(hantei::raycast(map, Vec2<float>{8, 8}, Vec2<float>{1600, -1600}));
    CHECK(reads == 1 + 3 * 100);
}

}  // namespace grid_walk
