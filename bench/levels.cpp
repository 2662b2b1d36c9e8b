// Outlines, tile maps, masks and large compounds, each beside what it is measured against. `speed` is its
// speed over that.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include <hantei/hantei.hpp>

#include "turns.hpp"
#include "workload.hpp"

namespace {

using bench::Dice;
using Point = hantei::Vec2<float>;
using Box = hantei::Aabb<float>;
using Circle = hantei::Circle<float>;
using Outline = hantei::Outline<float>;

float number(Dice& dice, double low, double high) { return static_cast<float>(dice(low, high)); }

// A ragged coast with edges of about 16, so that as much is near a probe whatever the count.
std::vector<Point> coast(Dice& dice, std::size_t count) {
    std::vector<Point> corners;
    const auto size = static_cast<double>(count);
    for (std::size_t k = 0; k < count; ++k) {
        const double angle = 6.283185 * static_cast<double>(k) / size,
                     radius = size * (2 + 0.3 * std::sin(9 * angle)) + dice(-8, 8);
        corners.push_back(
            {static_cast<float>(radius * std::cos(angle)), static_cast<float>(radius * std::sin(angle))});
    }
    return corners;
}

enum Question { overlap, contact, ray, distance };

// Circles near the coast of an outline of 100,000 corners, over the same for 100.
void large_outline(benchmark::State& state) {
    Dice dice;
    const auto asker = [&](std::size_t count) {
        const std::vector<Point> corners = coast(dice, count);
        std::vector<Circle> probes(4096);
        for (Circle& probe : probes)
            probe = {corners[static_cast<std::size_t>(dice(0, static_cast<double>(count)))] +
                         Point{number(dice, -30, 30), number(dice, -30, 30)},
                     8};
        return [probes, outline = Outline::from_points(corners), question = state.range(0)] {
            std::uint64_t hits = 0;
            for (const Circle& probe : probes) {
                if (question == overlap) hits += overlaps(probe, outline) ? 1U : 0U;
                if (question == contact) hits += hantei::contact(probe, outline) ? 1U : 0U;
                if (question == ray) hits += sweep(probe.center, {40, 20}, outline) ? 1U : 0U;
                if (question == distance) hits += hantei::distance(probe, outline) > 5 ? 1U : 0U;
            }
            return hits;
        };
    };
    bench::time_in_turns(
        state, [] {}, asker(100'000), asker(100), false);
}
BENCHMARK(large_outline)->DenseRange(overlap, distance)->UseManualTime();

void build_outline(benchmark::State& state) {
    Dice dice;
    const std::vector<Point> corners = coast(dice, static_cast<std::size_t>(state.range(0)));
    for ([[maybe_unused]] auto round : state)
        benchmark::DoNotOptimize(is_valid(Outline::from_points(corners)));
}
BENCHMARK(build_outline)->Arg(100'000)->Arg(1'000'000);

constexpr int map_side = 256;
constexpr float tile_side = 16, world_side = map_side * tile_side;

struct Level {
    std::vector<std::uint8_t> is_solid;

    Level(Dice& dice, double share) : is_solid(std::size_t{map_side} * map_side) {
        for (std::uint8_t& tile : is_solid) tile = dice(0, 1) < share ? 1 : 0;
    }

    bool at(int column, int row) const {
        return is_solid[static_cast<std::size_t>(row) * map_side + static_cast<std::size_t>(column)] != 0;
    }

    auto map() const {
        return hantei::tiles(map_side, map_side, Point{tile_side, tile_side},
                             [this](int column, int row) { return at(column, row); });
    }
};

// 1,000 boxes, by one check or with the argument 1 by queries, over the lookup that one would write.
void tile_boxes(benchmark::State& state) {
    Dice dice;
    const Level level(dice, 0.25);
    const auto map = level.map();
    std::vector<Box> boxes(1000);
    const auto prepare = [&] {
        // They end within a tile, where the lookup's rule for edges does not matter.
        const auto place = [&] { return std::floor(number(dice, 0, world_side)) + 0.5F; };
        for (Box& box : boxes) box = Box::from_xywh(place(), place(), 14, 28);
    };
    hantei::Checker checker;
    const auto own = [&] {
        std::uint64_t sum = 0;
        const auto add = [&](const hantei::Tile& tile) {
            sum += static_cast<std::uint64_t>(tile.column + tile.row);
        };
        if (state.range(0) == 0)
            checker.hitcheck(boxes, map, [&](const Box& /*box*/, const hantei::Tile& tile) { add(tile); });
        for (std::size_t k = 0; state.range(0) == 1 && k < boxes.size(); ++k) query(map, boxes[k], add);
        return sum;
    };
    const auto by_hand = [&] {
        std::uint64_t sum = 0;
        const auto line = [](float place) { return static_cast<int>(std::floor(place / tile_side)); };
        for (const Box& box : boxes) {
            const int left = std::max(line(box.x1), 0), right = std::min(line(box.x2), map_side - 1),
                      bottom = std::min(line(box.y2), map_side - 1);
            for (int row = std::max(line(box.y1), 0); row <= bottom; ++row) {
                for (int column = left; column <= right; ++column) {
                    if (!level.at(column, row)) continue;
                    sum += static_cast<std::uint64_t>(column + row);
                    benchmark::DoNotOptimize(sum);  // A game's response is a branch, not a conditional sum.
                }
            }
        }
        return sum;
    };
    bench::time_in_turns(state, prepare, own, by_hand);
}
BENCHMARK(tile_boxes)->Arg(0)->Arg(1)->UseManualTime();

// The time of a ray's first solid tile, or above 1, by the grid walk of Amanatides and Woo.
float walk_grid(const Level& level, Point from, Point motion) {
    int column = static_cast<int>(from.x / tile_side), row = static_cast<int>(from.y / tile_side);
    const int step_x = motion.x < 0 ? -1 : 1, step_y = motion.y < 0 ? -1 : 1;
    const Point stride{tile_side / std::abs(motion.x), tile_side / std::abs(motion.y)};
    Point next{(static_cast<float>(column + (step_x > 0)) * tile_side - from.x) / motion.x,
               (static_cast<float>(row + (step_y > 0)) * tile_side - from.y) / motion.y};
    for (float time = 0; time <= 1 && column >= 0 && column < map_side && row >= 0 && row < map_side;) {
        if (level.at(column, row)) return time;
        if (next.x < next.y) {
            time = next.x;
            next.x += stride.x;
            column += step_x;
        } else {
            time = next.y;
            next.y += stride.y;
            row += step_y;
        }
    }
    return 2;
}

// 1,000 rays over that walk, from open cells. One tile in as many as the argument is solid.
void tile_rays(benchmark::State& state) {
    Dice dice;
    const Level level(dice, 1 / static_cast<double>(state.range(0)));
    const auto map = level.map();
    std::vector<hantei::Segment<float>> rays(1000);
    const auto prepare = [&] {
        for (auto& [from, motion] : rays) {
            do {
                from = {number(dice, 0, world_side - 1), number(dice, 0, world_side - 1)};
            } while (query_any(map, from));
            motion = place(Point{1500, 0}, {{}, number(dice, 0, 6.28)});
        }
    };
    const auto own = [&] {
        std::uint64_t hits = 0;
        for (const auto& [from, motion] : rays) hits += raycast(map, from, motion) ? 1U : 0U;
        return hits;
    };
    const auto by_hand = [&] {
        std::uint64_t hits = 0;
        for (const auto& [from, motion] : rays) hits += walk_grid(level, from, motion) <= 1 ? 1U : 0U;
        return hits;
    };
    // They differ where rounding decides whether a corner is cut.
    bench::time_in_turns(state, prepare, own, by_hand, false);
}
BENCHMARK(tile_rays)->Arg(3)->Arg(10)->Arg(50)->Arg(1000)->UseManualTime();

// Two 64x64 sprites that nearly touch, over a loop over the pixels that both cover. They are crescents, one
// in the other's hollow. With the first argument they are mirrored, and with the second the rule is open.
void masks(benchmark::State& state) {
    constexpr int side = 64;
    const auto is_solid = [](int x, int y) {
        return std::hypot(x - 31.5, y - 31.5) < 32 && std::hypot(x - 43.5, y - 31.5) > 36;
    };
    const bool is_mirrored = state.range(0) != 0;
    std::vector<std::uint8_t> pixels;
    for (int k = 0; k < side * side; ++k)
        pixels.push_back(is_solid(is_mirrored ? side - 1 - k % side : k % side, k / side) ? 1 : 0);
    const auto mask = place(hantei::PixelMask<int>::from_function(side, side, is_solid),
                            {{is_mirrored ? side : 0, 0}, 0, 1, {}, is_mirrored});

    std::vector<hantei::Vec2<int>> offsets;
    std::vector<hantei::PixelMask<int>> others;
    for (int x = -30; x <= 30; ++x) {
        for (int y = -30; y <= 30; ++y) {
            const auto other = place(mask, {{x, y}});
            const double apart = hantei::distance(mask, other);
            if (apart == 0 || apart > 3) continue;
            offsets.push_back({x, y});
            others.push_back(other);
        }
    }
    const auto own = [&] {
        std::uint64_t hits = 0;
        for (const auto& other : others)
            hits += overlaps(mask, other, state.range(1) != 0 ? hantei::Edges::open : hantei::Edges::closed)
                        ? 1U
                        : 0U;
        return hits;
    };
    const auto share_a_pixel = [&](hantei::Vec2<int> by) {
        const auto at = [&](int x, int y) {
            return pixels[static_cast<std::size_t>(y) * side + static_cast<std::size_t>(x)] != 0;
        };
        for (int y = std::max(by.y, 0); y < std::min(side, side + by.y); ++y) {
            for (int x = std::max(by.x, 0); x < std::min(side, side + by.x); ++x) {
                if (at(x, y) && at(x - by.x, y - by.y)) return true;
            }
        }
        return false;
    };
    const auto by_pixels = [&] {
        return static_cast<std::uint64_t>(std::count_if(offsets.begin(), offsets.end(), share_a_pixel));
    };
    bench::time_in_turns(
        state, [] { benchmark::ClobberMemory(); }, own, by_pixels);
    state.counters["pairs"] = static_cast<double>(offsets.size());
}
BENCHMARK(masks)->ArgsProduct({{0, 1}, {0, 1}})->UseManualTime();

// Two compounds whose parts are mixed but never touch, over the same parts as two sets.
template <std::size_t Count>
void two_compounds(benchmark::State& state) {
    using Many = hantei::Compound<Circle, Count>;
    Dice dice;
    const auto draw = [&](float offset) {
        auto many = std::make_unique<Many>();
        const auto place = [&] { return 10 * std::floor(number(dice, 0, std::sqrt(2.0 * Count))) + offset; };
        for (std::size_t k = 0; k < Count; ++k) many->push_back({{place(), place()}, 2});
        return many;
    };
    const auto p = draw(0), q = draw(5);
    hantei::Checker checker;
    bench::time_in_turns(
        state, [] { benchmark::ClobberMemory(); }, [&] { return overlaps(*p, *q) ? 1U : 0U; },
        [&] { return checker.hitcheck_count(*p, *q).hits; });
}
BENCHMARK_TEMPLATE(two_compounds, 5000)->UseManualTime();
BENCHMARK_TEMPLATE(two_compounds, 50'000)->UseManualTime();

// Contacts of a shape with its copies at some distance all round, over those of two hexagons.
template <class Shape>
void solid_contacts(benchmark::State& state, const Shape& shape, float apart) {
    const auto asker = [](const auto& own, float distance) {
        constexpr int copies = 100;
        Dice dice;
        std::vector<std::decay_t<decltype(own)>> others;
        for (int k = 0; k < copies; ++k)
            others.push_back(translated(own, place(Point{distance, 0}, {{}, number(dice, 0, 6.283185)})));
        return [own, others] {
            std::uint64_t hits = 0;
            for (const auto& other : others) {
                auto found = hantei::contact(own, other);
                benchmark::DoNotOptimize(found);
                hits += found ? 1U : 0U;
            }
            return hits;
        };
    };
    const hantei::Polygon<float> hexagon{{16, 0}, {8, 14}, {-8, 14}, {-16, 0}, {-8, -14}, {8, -14}};
    bench::time_in_turns(
        state, [] { benchmark::ClobberMemory(); }, asker(shape, apart), asker(hexagon, 25), false);
}
using Fighter = hantei::Compound<Box>;
bool is_in_disc(int x, int y) { return std::hypot(x - 15.5, y - 15.5) < 16; }
BENCHMARK_CAPTURE(solid_contacts, compounds, Fighter({{0, 0, 20, 20}, {4, 20, 16, 50}, {16, 22, 36, 28}}), 25)
    ->UseManualTime();
BENCHMARK_CAPTURE(solid_contacts, ellipses, Outline::ellipse({0, 0}, {30, 20}), 39)->UseManualTime();
BENCHMARK_CAPTURE(solid_contacts, masks, hantei::PixelMask<float>::from_function(32, 32, is_in_disc), 29)
    ->UseManualTime();

}  // namespace
