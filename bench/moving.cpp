// An Index over things that move, beside the grids that a game would write. `speed` is hantei's over the
// rival's.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <hantei/index.hpp>

#include "rival_grids.hpp"
#include "turns.hpp"
#include "workload.hpp"

namespace {

using bench::Dice;
using bench::Unit;
using bench::Units;
using Circle = hantei::Circle<float>;
using Point = hantei::Vec2<float>;

constexpr float largest_radius = 12;

// Coordinates are whole, so that the rivals' rounding cannot change a hit.
Point whole_point(Dice& dice, double low, double high) {
    return {static_cast<float>(std::floor(dice(low, high))), static_cast<float>(std::floor(dice(low, high)))};
}

float side_for(std::size_t count) { return static_cast<float>(bench::world_side(count)); }

Units scatter(Dice& dice, std::size_t count) {
    Units units;
    for (std::uint32_t id = 0; id < count; ++id) {
        const auto radius = static_cast<float>(std::floor(dice(4, largest_radius + 1)));
        units.push_back({{whole_point(dice, 0, side_for(count)), radius}, whole_point(dice, -3, 4), id});
    }
    return units;
}

void walk(Unit& unit, float side) {
    Point& at = unit.hitbox.center;
    at += unit.step;
    if (at.x < 0 || at.x > side) unit.step.x = -unit.step.x;
    if (at.y < 0 || at.y > side) unit.step.y = -unit.step.y;
}

template <class Structure>
std::uint64_t ask_all(const Structure& structure, const std::vector<Circle>& circles) {
    std::uint64_t sum = 0;
    for (const Circle& circle : circles)
        structure.query(circle, [&](const Unit& unit) { sum += unit.id + 1; });
    return sum;
}

// A frame: rebuild, and one query for every eight units. Arguments: units, and the radius of a query.
void horde(benchmark::State& state) {
    const auto count = static_cast<std::size_t>(state.range(0));
    const auto radius = static_cast<float>(state.range(1));
    const float side = side_for(count);
    Dice dice;
    Units units = scatter(dice, count);
    std::vector<Circle> circles(count / 8);
    hantei::Index index{units};
    bench::CountingGrid grid({side, radius + largest_radius, largest_radius});
    const auto prepare = [&] {
        for (Unit& unit : units) walk(unit, side);
        for (Circle& circle : circles) circle = {whole_point(dice, 0, side), radius};
    };
    const auto frame_with = [&](auto& structure) {
        return [&] {
            structure.rebuild(units);
            return ask_all(structure, circles);
        };
    };
    bench::time_in_turns(state, prepare, frame_with(index), frame_with(grid));
}
BENCHMARK(horde)->ArgsProduct({{500, 5000, 20'000, 100'000}, {16, 48, 128}})->UseManualTime();

enum Movers { the_same, any, leaving };

// A frame: 1,000 of 100,000 units move and are checked against all. The first argument says which of them, as
// in Movers; those that are `leaving` all go far beyond the first bounds. With the second it starts after a
// million updates. The third asks by queries, not by one check.
void few_move(benchmark::State& state) {
    constexpr std::size_t count = 100'000, movers = 1000;
    const auto which = static_cast<Movers>(state.range(0));
    const float side = side_for(count);
    Dice dice;
    Units units = scatter(dice, count);
    hantei::Index index{units};
    hantei::Checker checker;
    bench::UpdatableGrid grid({which == leaving ? 3 * side : side, 48, largest_radius}, units);
    std::vector<std::uint32_t> ids(movers);
    std::vector<Circle> circles(movers);
    const auto prepare = [&] {
        for (std::size_t k = 0; k < movers; ++k) {
            ids[k] = static_cast<std::uint32_t>(which == the_same ? k * (count / movers)
                                                                  : std::size_t(dice(0, count)));
            Unit& unit = units[ids[k]];
            walk(unit, side);
            if (which == leaving) unit.hitbox.center = whole_point(dice, 2 * side, 3 * side);
            circles[k] = unit.hitbox;
        }
    };
    const auto own = [&] {
        for (const std::uint32_t id : ids) index.update(id);
        if (state.range(2) != 0) return ask_all(index, circles);
        std::uint64_t sum = 0;
        checker.hitcheck(circles, index, [&](const Circle&, const Unit& unit) { sum += unit.id + 1; });
        return sum;
    };
    const auto rival = [&] {
        for (const std::uint32_t id : ids) grid.update(id);
        return ask_all(grid, circles);
    };
    for (std::size_t done = 0; state.range(1) != 0 && done < 1'000'000; done += movers) {
        prepare();
        own();
        rival();
    }
    bench::time_in_turns(state, prepare, own, rival);
}
BENCHMARK(few_move)
    ->ArgsProduct({{the_same, any, leaving}, {0, 1}, {0, 1}})
    ->UseManualTime()
    ->Iterations(300);

// 256 actors against a level of this many, each by a call of its own: a query, or a check if the second
// argument is 1.
void one_actor(benchmark::State& state) {
    const auto count = static_cast<std::size_t>(state.range(0));
    Dice dice;
    Units units = scatter(dice, count);
    const hantei::Index index{units};
    hantei::Checker checker;
    bench::CountingGrid grid({side_for(count), 32, largest_radius});
    grid.rebuild(units);
    std::vector<Circle> circles(256);
    const auto prepare = [&] {
        for (Circle& circle : circles) circle = {whole_point(dice, 0, side_for(count)), 16};
    };
    const auto own = [&] {
        if (state.range(1) == 0) return ask_all(index, circles);
        std::uint64_t sum = 0;
        for (const Circle& circle : circles)
            checker.hitcheck(hantei::one(circle), index,
                             [&](const Circle&, const Unit& unit) { sum += unit.id + 1; });
        return sum;
    };
    bench::time_in_turns(state, prepare, own, [&] { return ask_all(grid, circles); });
}
BENCHMARK(one_actor)->ArgsProduct({{1000, 60'000}, {0, 1}})->UseManualTime();

// The first build, which is for a level, beside a later one.
void first_build(benchmark::State& state) {
    Dice dice;
    const Units units = scatter(dice, static_cast<std::size_t>(state.range(0)));
    hantei::Index index{units};
    const auto rebuild = [&] {
        index.rebuild(units);
        return index.size();
    };
    bench::time_in_turns(
        state, [] {}, [&] { return hantei::Index{units}.size(); }, rebuild);
}
BENCHMARK(first_build)->Arg(1000)->Arg(100'000)->UseManualTime();

// Twenty towns in a vast world, and 1,000 questions of each kind. The index is rebuilt in every frame, or
// with the argument 1 only once; its rival had a first build.
void towns(benchmark::State& state) {
    constexpr std::size_t count = 100'000;
    Dice dice;
    std::vector<Point> towns(20);
    for (Point& town : towns) town = whole_point(dice, -1e6, 1e6);
    Units units = scatter(dice, count);
    const auto anywhere = [&] {
        const double spread = dice(100, 2000);
        return towns[std::size_t(dice(0, 20))] + whole_point(dice, -spread, spread);
    };
    for (Unit& unit : units) unit.hitbox.center = anywhere();
    const hantei::Index level{units};
    hantei::Index index{units};
    index.rebuild(units);
    std::vector<Circle> circles(1000);
    const auto prepare = [&] {
        for (Circle& circle : circles) circle = {anywhere(), 16};
        if (state.range(0) == 0) index.rebuild(units);
    };
    const auto ask = [&](const hantei::Index<Units>& asked) {
        return [&] {
            std::uint64_t sum = ask_all(asked, circles);
            for (const Circle& circle : circles) {
                const auto hit = asked.raycast(circle.center, Point{300, 200});
                sum += asked.nearest(circle.center)->index + (hit ? hit->index : 0);
            }
            return sum;
        };
    };
    bench::time_in_turns(state, prepare, ask(index), ask(level));
}
BENCHMARK(towns)->Arg(0)->Arg(1)->UseManualTime()->Iterations(200);

}  // namespace
