// The shortcut for rays among full tiles. A filter turns it off, and a plain set of boxes has no grid at all.
#include <cstddef>
#include <cstdint>
#include <hantei/hantei.hpp>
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

}  // namespace grid_walk
