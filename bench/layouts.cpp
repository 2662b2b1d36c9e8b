// No cliffs: hostile layouts beside a uniform one, growth with size, early outs in a pile, and layers.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include <hantei/hitcheck.hpp>

#include "workload.hpp"

namespace {

using bench::add;
using bench::Dice;
using bench::Records;

constexpr std::size_t objects = 100'000;
constexpr double n = objects;
const double side = bench::world_side(objects);
constexpr double infinity = std::numeric_limits<double>::infinity();

template <class Check>
void time_check(benchmark::State& state, Check check) {
    hantei::Checker checker;
    std::uint64_t sum = 0;
    std::uint64_t hits = check(checker, bench::Checksum{sum});
    for ([[maybe_unused]] auto step : state) hits = check(checker, bench::Checksum{sum});
    benchmark::DoNotOptimize(sum);
    state.counters["pairs"] = static_cast<double>(hits);
}

// With `b` empty, `a` against itself.
template <class T>
void time_sets(benchmark::State& state, const Records<T>& a, const Records<T>& b = {}) {
    time_check(state, [&](hantei::Checker& checker, bench::Checksum sum) {
        return (b.empty() ? checker.hitcheck_self(a, sum) : checker.hitcheck(a, b, sum)).hits;
    });
}

// `place(dice, k, set)` adds the kth box; they are then shuffled, since order would only help.
template <class T, class Place>
Records<T> build(Place place, std::size_t count = objects) {
    Dice dice;
    Records<T> set;
    for (std::size_t k = 0; k < count; ++k) {
        place(dice, static_cast<double>(k), set);
        std::swap(set[k], set[static_cast<std::size_t>(dice(0, static_cast<double>(k)))]);
    }
    return set;
}

using Floats = Records<float>;
using Place = void (*)(Dice&, double, Floats&);

void layout(benchmark::State& state, Place place) { time_sets(state, build<float>(place)); }

bool is_odd(double k) { return std::fmod(k, 2) == 1; }
double cell(double k) { return std::floor(k / 2); }
void anywhere(Dice& d, double, Floats& s) { add(s, d(0, side), d(0, side), d(8, 24), d(8, 24)); }

// clang-format off
BENCHMARK_CAPTURE(layout, uniform, anywhere);
BENCHMARK_CAPTURE(layout, row, [](Dice& d, double, Floats& s) { add(s, d(0, 32 * n), 0, 16, 16); });
BENCHMARK_CAPTURE(layout, column, [](Dice& d, double, Floats& s) { add(s, 0, d(0, 32 * n), 16, 16); });
BENCHMARK_CAPTURE(layout, diagonal, [](Dice& d, double, Floats& s) { const double t = d(0, 32 * n); add(s, t, t, 16, 16); });
BENCHMARK_CAPTURE(layout, equal_coordinates, [](Dice&, double k, Floats& s) { add(s, std::fmod(cell(k), 10) * 1e4, std::floor(k / 20) * 20, 16, 16); });
BENCHMARK_CAPTURE(layout, points_on_a_grid, [](Dice&, double k, Floats& s) { add(s, std::fmod(cell(k), 224), std::floor(cell(k) / 224), 0, 0); });
BENCHMARK_CAPTURE(layout, sizes_over_8_orders, [](Dice& d, double, Floats& s) { const double size = std::pow(10, d(-6, 1.95)); add(s, d(0, side), d(0, side), size, size); });
BENCHMARK_CAPTURE(layout, positions_over_30_orders, [](Dice& d, double, Floats& s) { const double x = std::pow(10, d(-15, 15)), y = std::pow(10, d(-15, 15)); add(s, x, y, x / 9, y / 9); });
BENCHMARK_CAPTURE(layout, rings_over_30_orders, [](Dice& d, double, Floats& s) { const double r = std::pow(10, d(-15, 15)), a = d(0, 6.283); add(s, r * std::cos(a), r * std::sin(a), r / 30, r / 30); });
BENCHMARK_CAPTURE(layout, far_outlier, [](Dice& d, double k, Floats& s) { k == 0 ? add(s, 1e30, -1e30, 16, 16) : anywhere(d, k, s); });
BENCHMARK_CAPTURE(layout, one_infinite_box, [](Dice& d, double k, Floats& s) { k == 0 ? add(s, -3e38, -3e38, infinity, infinity) : anywhere(d, k, s); });
BENCHMARK_CAPTURE(layout, infinite_lines, [](Dice& d, double, Floats& s) { add(s, -3e38, d(0, 32 * n), infinity, 16); });
BENCHMARK_CAPTURE(layout, thin_rows, [](Dice& d, double k, Floats& s) { add(s, d(0, 1e5), 2 * k, 1e6, 1); });
BENCHMARK_CAPTURE(layout, thin_rows_beside_columns, [](Dice&, double k, Floats& s) { is_odd(k) ? add(s, 0, k, n, 1) : add(s, n + 2 + k, 0, 1, n); });
BENCHMARK_CAPTURE(layout, thin_pinwheel, [](Dice&, double k, Floats& s) {
    const double arm = std::fmod(k, 4), t = k / 2;
    arm == 0 ? add(s, 0, t, n, 1) : arm == 1 ? add(s, n + 2 + t, 0, 1, n) : arm == 2 ? add(s, n / 2 + 4, n + 2 + t, n, 1) : add(s, t, n / 2 + 4, 1, n);
});
BENCHMARK_CAPTURE(layout, thin_nested_corners, [](Dice&, double k, Floats& s) { const double t = 4 * cell(k); is_odd(k) ? add(s, 0, t, t - 2, 1) : add(s, t, 0, 1, t - 2); });
// clang-format on

// Two sets of piles, as the black and white squares of a board with this many squares a side.
void dense_sets_apart(benchmark::State& state) {
    const auto squares = static_cast<double>(state.range(0));
    const auto piles = [&](double colour) {
        return build<float>(
            [&](Dice& d, double, Floats& s) {
                const double y = std::floor(d(0, squares)),
                             x = 2 * std::floor(d(0, squares / 2)) + std::fmod(y + colour, 2);
                add(s, 100 * x + d(0, 10), 100 * y + d(0, 10), 89.9, 89.9);
            },
            objects / 2);
    };
    time_sets(state, piles(0), piles(1));
}
BENCHMARK(dense_sets_apart)->Arg(2)->Arg(8)->Arg(64);

// The argument is the number of towns, which lie 2^44 apart.
template <class T>
void far_from_origin(benchmark::State& state) {
    const auto towns = static_cast<double>(state.range(0));
    time_sets(state, build<T>([&](Dice& d, double k, Records<T>& s) {
                  const double origin = 0x1p44 * (1 + std::fmod(k, towns)), width = side / std::sqrt(towns);
                  add(s, origin + d(0, width), origin + d(0, width), 16, 16);
              }));
}
BENCHMARK_TEMPLATE(far_from_origin, double)->Arg(1)->Arg(2)->Arg(100)->Arg(2000);
BENCHMARK_TEMPLATE(far_from_origin, std::int64_t)->Arg(1)->Arg(2);

// Arguments: objects, and the density as a multiple of half a pair each.
void growth(benchmark::State& state) {
    Dice dice;
    const auto count = static_cast<std::size_t>(state.range(0));
    time_sets(state,
              bench::scatter<float>(
                  dice, count, bench::world_side(count) / std::sqrt(static_cast<double>(state.range(1)))));
}
BENCHMARK(growth)
    ->ArgsProduct({benchmark::CreateRange(1000, 10'000'000, 10), {1}})
    ->ArgsProduct({{10'000, 100'000, 1'000'000}, {20}});

Floats pile() {
    return build<float>([](Dice& d, double, Floats& s) { add(s, d(0, 10), d(0, 10), 32, 32); });
}

void pile_stop_at_first(benchmark::State& state) {
    const Floats set = pile();
    time_check(state, [&](hantei::Checker& checker, bench::Checksum) {
        return checker.hitcheck_self(set, [](auto&, auto&) { return hantei::Flow::stop; }).hits;
    });
}
BENCHMARK(pile_stop_at_first);

void pile_bullets_die(benchmark::State& state) {
    Floats bullets = pile();
    const Floats targets = pile();
    time_check(state, [&](hantei::Checker& checker, bench::Checksum) {
        for (auto& bullet : bullets) bullet.deleted = false;
        return checker.hitcheck(bullets, targets, [](auto& bullet, auto&) { bullet.deleted = true; }).hits;
    });
}
BENCHMARK(pile_bullets_die);

// 20,000 bullets that ignore each other and 100 targets, in a square of the first argument; as two sets if
// the second argument is 0, else as one with layers.
void bullet_cloud(benchmark::State& state) {
    Dice dice;
    const Floats bullets = bench::scatter<float>(dice, 20'000, static_cast<double>(state.range(0)));
    const Floats targets = bench::scatter<float>(dice, 100, static_cast<double>(state.range(0)));
    if (state.range(1) == 0) return time_sets(state, bullets, targets);
    Floats all = bullets;
    for (const auto& target : targets) all.push_back({target.hitbox, 0, 0, 1U << 30, false});
    const auto layer = [](const auto& record) { return record.id >> 30 ? 2U : 1U; };
    const auto mask = [](const auto& record) { return record.id >> 30 ? 1U : 2U; };
    time_check(state, [&](hantei::Checker& checker, bench::Checksum sum) {
        return checker.hitcheck_self(hantei::view(all).layers(layer, mask), sum).hits;
    });
}
BENCHMARK(bullet_cloud)->ArgsProduct({{100, 500, 2000}, {0, 1}});

}  // namespace
