// Cases that could cost far more than a cheap one beside them. `speed` is each one's over the cheap one's.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <hantei/hantei.hpp>

#include "turns.hpp"
#include "workload.hpp"

namespace {

using bench::Dice;
using Walls = bench::Records<float>;
using Point = hantei::Vec2<float>;
using Segment = hantei::Segment<float>;

constexpr std::size_t wall_count = 100'000;
const double side = bench::world_side(wall_count);

Point point(Dice& dice, double low, double high) {
    return {static_cast<float>(dice(low, high)), static_cast<float>(dice(low, high))};
}

// Calls `run(set)` with the walls, in an Index if the first argument is 1.
template <class Run>
void with_walls(benchmark::State& state, Run run) {
    Dice dice;
    const Walls walls = bench::scatter<float>(dice, wall_count, side);
    if (state.range(0) == 0) return run(walls);
    run(hantei::Index{walls});
}

std::vector<Segment> beams(double rise) {
    Dice dice;
    std::vector<Segment> all(100);
    for (Segment& beam : all) {
        beam.a = point(dice, 0, side / 10);
        beam.b = beam.a + Point{static_cast<float>(0.9 * side), static_cast<float>(rise * 0.9 * side)};
    }
    return all;
}

template <class Set>
std::uint64_t cast_all(const Set& walls, const std::vector<Segment>& beams) {
    std::uint64_t hits = 0;
    for (const Segment& beam : beams)
        hits += hantei::raycast_all(walls, beam.a, beam.b - beam.a, [](auto&, auto&) {}).hits;
    return hits;
}

// 100 diagonal segments across the world, by a check or, if the second argument is 1, by queries; beside
// `raycast_all` of the same.
void diagonal_segments(benchmark::State& state) {
    with_walls(state, [&](const auto& walls) {
        const std::vector<Segment> diagonals = beams(1);
        hantei::Checker checker;
        const auto own = [&] {
            if (state.range(1) == 0) return checker.hitcheck_count(diagonals, walls).hits;
            std::uint64_t hits = 0;
            for (const Segment& beam : diagonals) hits += hantei::query(walls, beam, [](auto&) {}).hits;
            return hits;
        };
        bench::time_in_turns(
            state, [] {}, own, [&] { return cast_all(walls, diagonals); }, false);
    });
}
BENCHMARK(diagonal_segments)->ArgsProduct({{0, 1}, {0, 1}})->UseManualTime();

// Their check, or with the second argument 1 their rays, beside level ones.
void diagonal_beside_level(benchmark::State& state) {
    with_walls(state, [&](const auto& walls) {
        hantei::Checker checker;
        const auto job = [&](double rise) {
            return [&, all = beams(rise)] {
                return state.range(1) == 0 ? checker.hitcheck_count(all, walls).hits : cast_all(walls, all);
            };
        };
        bench::time_in_turns(
            state, [] {}, job(1), job(0), false);
    });
}
BENCHMARK(diagonal_beside_level)->ArgsProduct({{0, 1}, {0, 1}})->UseManualTime();

// A check among this many long parallel diagonals that never meet, beside level ones.
void parallel_diagonals(benchmark::State& state) {
    hantei::Checker checker;
    const auto job = [&](float slant) {
        const auto length = static_cast<float>(state.range(0));
        std::vector<Segment> all(static_cast<std::size_t>(state.range(0)));
        float y = 0;
        for (Segment& segment : all) {
            segment = {{0, y}, {length, y + slant * length}};
            y += 1;
        }
        return [&checker, all] { return checker.hitcheck_count_self(all).hits; };
    };
    bench::time_in_turns(
        state, [] {}, job(1), job(0), false);
}
BENCHMARK(parallel_diagonals)->Arg(1000)->Arg(10'000)->Arg(100'000)->UseManualTime();

// 3,000 shots that move by (1414, 1414), beside the same that move by (2000, 0).
void diagonal_shots(benchmark::State& state) {
    with_walls(state, [&](const auto& walls) {
        Dice dice;
        std::vector<hantei::Aabb<float>> shots(3000);
        for (auto& shot : shots) {
            const Point at = point(dice, 0, side - 2000);
            shot = {at.x, at.y, at.x + 4, at.y + 4};
        }
        hantei::Checker checker;
        const auto job = [&](Point step) {
            return [&, step] {
                return checker
                    .hitcheck_swept(hantei::view(shots).motion([step](auto&) { return step; }), walls,
                                    [](auto&, auto&, auto&) {})
                    .hits;
            };
        };
        bench::time_in_turns(
            state, [] {}, job({1414, 1414}), job({2000, 0}), false);
    });
}
BENCHMARK(diagonal_shots)->Arg(0)->Arg(1)->UseManualTime();

// A round mask of this width walks 100 steps over a hilly one, beside a mask a tenth as wide.
void mask_walks(benchmark::State& state) {
    using Mask = hantei::PixelMask<float>;
    const std::vector<Mask> ground{
        Mask::from_function(700, 500, [](int x, int y) { return y > 400 + 30 * std::sin(x / 90.0); })};
    const auto job = [&](int width) {
        const double radius = width / 2.0;
        const Mask ball = Mask::from_function(width, width, [=](int x, int y) {
            return std::hypot(x + 0.5 - radius, y + 0.5 - radius) < radius;
        });
        hantei::MoveOptions<float> how;
        how.up = {0, -1};
        how.step_height = 3;
        Point start{100, static_cast<float>(360 - width)};
        start += hantei::move_and_slide(translated(ball, start), Point{0, 100}, how, ground).motion;
        return [&, ball, how, start] {
            Point at = start;
            for (int k = 0; k < 100; ++k)
                at += hantei::move_and_slide(translated(ball, at), Point{2, 1}, how, ground).motion;
            return static_cast<std::uint64_t>(at.x);
        };
    };
    const auto width = static_cast<int>(state.range(0));
    bench::time_in_turns(
        state, [] {}, job(width), job(width / 10), false);
}
BENCHMARK(mask_walks)->Arg(100)->Arg(300)->UseManualTime();

// Contacts of two compounds whose parts overlap by up to this depth, beside the deepest contact of any two
// parts, which knows nothing of seams.
void compound_contacts(benchmark::State& state) {
    using Fighter = hantei::Compound<hantei::Aabb<float>>;
    const Fighter own{{0, 0, 20, 20}, {4, 20, 16, 50}, {16, 22, 36, 28}};
    const auto by_parts = [&](const Fighter& other) {
        float deepest = -1;
        for (const auto& p : own) {
            for (const auto& q : other) {
                if (const auto found = hantei::contact(p, q)) deepest = std::max(deepest, found->depth);
            }
        }
        return deepest;
    };
    Dice dice;
    std::vector<Fighter> others;
    while (others.size() < 2000) {
        const Fighter other = translated(own, point(dice, -50, 50));
        if (by_parts(other) >= 0 && by_parts(other) <= static_cast<float>(state.range(0)))
            others.push_back(other);
    }
    const auto job = [&](auto depth_of) {
        return [&, depth_of] {
            float sum = 0;
            for (const Fighter& other : others) sum += depth_of(other);
            return static_cast<std::uint64_t>(sum);
        };
    };
    bench::time_in_turns(
        state, [] {}, job([&](const Fighter& other) { return hantei::contact(own, other)->depth; }),
        job(by_parts), false);
}
BENCHMARK(compound_contacts)->Arg(3)->Arg(50)->UseManualTime();

// An Index of 10,000 that are all deleted, beside a scan.
void nearest_of_none(benchmark::State& state) {
    Dice dice;
    Walls walls = bench::scatter<float>(dice, 10'000, side);
    for (auto& wall : walls) wall.deleted = true;
    const hantei::Index index{walls};
    Point from{};
    const auto job = [&](const auto& set) { return [&] { return hantei::nearest(set, from) ? 1U : 0U; }; };
    bench::time_in_turns(
        state, [&] { from = point(dice, 0, side); }, job(index), job(walls));
}
BENCHMARK(nearest_of_none)->UseManualTime();

// A cloud of 50,000 bullets that hit only other teams' ships, and a ship for each team; beside 32 teams. With
// the second argument each team has that many kinds of bullet, each with a mask of its own.
void many_teams(benchmark::State& state) {
    Dice dice;
    const Walls cloud = bench::scatter<float>(dice, 50'000, 500);
    hantei::Checker checker;
    const auto job = [&](std::uint32_t teams, std::uint32_t kinds) {
        // Ships are in their team's layer, and bullets all in the last.
        constexpr std::uint64_t bullets = std::uint64_t{1} << 63;
        const auto layer = [=](const auto& body) {
            return body.id < teams ? std::uint64_t{1} << body.id : bullets;
        };
        const auto mask = [=](const auto& body) {
            const std::uint32_t team = body.id % teams, ally = (team + body.id / teams % kinds) % teams;
            return body.id < teams ? bullets
                                   : ~(bullets | std::uint64_t{1} << team | std::uint64_t{1} << ally);
        };
        return [&, layer, mask] {
            return checker.hitcheck_count_self(hantei::view(cloud).layers(layer, mask)).hits;
        };
    };
    const auto teams = static_cast<std::uint32_t>(state.range(0)),
               kinds = static_cast<std::uint32_t>(state.range(1));
    bench::time_in_turns(
        state, [] {}, job(teams, kinds), job(32, 1), false);
}
BENCHMARK(many_teams)->Args({63, 1})->Args({63, 10})->UseManualTime();

}  // namespace
