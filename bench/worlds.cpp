// Wrapped checks beside plain ones, and terrain that can be blown up.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <hantei/hantei.hpp>
#include <vector>

#include "turns.hpp"
#include "workload.hpp"

namespace {

using Vec2 = hantei::Vec2<float>;
using Circle = hantei::Circle<float>;

enum Form { self, two_sets, indexed };

// The rival is the plain check of the same objects, which misses the pairs across the rim. The scene changes
// between frames, so that no branch is learnt.
void wrapped_check(benchmark::State& state, Form form) {
    constexpr std::size_t scene_count = 8;
    const auto few = static_cast<std::size_t>(state.range(0)),
               many = static_cast<std::size_t>(state.range(1));
    const double side = bench::world_side(few + many);
    const hantei::Aabb<float> screen{0, 0, static_cast<float>(side), static_cast<float>(side)};
    bench::Dice dice;
    std::vector<bench::Records<float>> firsts, seconds;
    for (std::size_t k = 0; k < scene_count; ++k) {
        firsts.push_back(bench::scatter<float>(dice, few, side));
        seconds.push_back(bench::scatter<float>(dice, many, side));
    }
    const hantei::Index index{seconds[0]};
    hantei::Checker checker;
    std::size_t scene = 0;
    const auto check = [&](auto wrap) {
        std::uint64_t sum = 0;
        if (form == self) checker.hitcheck_self(wrap(seconds[scene]), bench::Checksum{sum});
        if (form == two_sets) checker.hitcheck(firsts[scene], wrap(seconds[scene]), bench::Checksum{sum});
        if (form == indexed) checker.hitcheck(firsts[scene], wrap(index), bench::Checksum{sum});
        return sum;
    };
    bench::time_in_turns(
        state, [&] { scene = (scene + 1) % scene_count; },
        [&] { return check([&](auto& set) { return hantei::wrapped(set, screen); }); },
        [&] { return check([](auto& set) -> auto& { return set; }); }, false);
}
BENCHMARK_CAPTURE(wrapped_check, self, self)->ArgsProduct({{0}, {50, 200, 2000, 100'000}})->UseManualTime();
BENCHMARK_CAPTURE(wrapped_check, two_sets, two_sets)
    ->Args({20, 50})
    ->Args({200, 200})
    ->Args({2000, 2000})
    ->Args({50'000, 50'000})
    ->Args({1, 20'000})
    ->Args({200, 20'000})
    ->UseManualTime();
BENCHMARK_CAPTURE(wrapped_check, indexed, indexed)->Args({1, 20'000})->Args({1000, 20'000})->UseManualTime();

// A bitmap of hills, and places near their surface.
class Hills {
public:
    static constexpr int width = 2048, height = 1024;

    Hills() : pixels_(std::size_t{width} * height) {
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) pixel(x, y) = y > surface(x) ? 1 : 0;
        }
    }

    std::uint8_t& pixel(int x, int y) {
        return pixels_[static_cast<std::size_t>(y) * width + static_cast<std::size_t>(x)];
    }

    auto map() {
        return hantei::tiles(width, height, Vec2{1, 1}, [this](int x, int y) { return pixel(x, y) != 0; });
    }

    Vec2 place(double above) {
        const double x = dice_(100, width - 100);
        return {static_cast<float>(x), static_cast<float>(surface(x) - above)};
    }

private:
    static double surface(double x) { return 500 + 80 * std::sin(x / 130) + 9 * std::sin(x / 23); }

    std::vector<std::uint8_t> pixels_;
    bench::Dice dice_;
};

// Each pixel is written, but stays solid, so that the hills last.
void crater(benchmark::State& state) {
    Hills hills;
    for ([[maybe_unused]] auto round : state)
        hantei::query(hills.map(), Circle{hills.place(0), 30},
                      [&](const hantei::Tile& tile) { hills.pixel(tile.column, tile.row) = 2; });
}
BENCHMARK(crater);

void mask_of_terrain(benchmark::State& state) {
    Hills hills;
    const auto is_solid = [&](int x, int y) { return hills.pixel(x, y) != 0; };
    for ([[maybe_unused]] auto round : state)
        benchmark::DoNotOptimize(
            hantei::PixelMask<float>::from_function(Hills::width, Hills::height, is_solid));
}
BENCHMARK(mask_of_terrain);

void grenade(benchmark::State& state) {
    Hills hills;
    for ([[maybe_unused]] auto round : state)
        benchmark::DoNotOptimize(hantei::raycast(hills.map(), Circle{hills.place(10), 3}, Vec2{4, 12}));
}
BENCHMARK(grenade);

void slope_normal(benchmark::State& state) {
    Hills hills;
    for ([[maybe_unused]] auto round : state)
        benchmark::DoNotOptimize(hantei::surface_normal(hills.map(), hills.place(0), 9));
}
BENCHMARK(slope_normal);

void worm_step(benchmark::State& state) {
    Hills hills;
    hantei::MoveOptions<float> how;
    how.up = {0, -1};
    how.snap = how.step_height = 3;
    Circle worm{hills.place(20), 5};
    for ([[maybe_unused]] auto round : state) {
        worm.center += hantei::move_and_slide(worm, {1, 2}, how, hills.map()).motion;
        if (worm.center.x > Hills::width - 100) worm.center = hills.place(20);
    }
}
BENCHMARK(worm_step);

}  // namespace
