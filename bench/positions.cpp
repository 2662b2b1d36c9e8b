// A view that moves each local hitbox to its object's position, beside hitboxes that are stored in the world.
// The counter `speed` is the stored hitboxes' time over the view's. Keeping those in step is timed only in
// `polygons_with_upkeep`.
#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include <hantei/shapes.hpp>

#include "turns.hpp"
#include "workload.hpp"

namespace {

// Both ways read the same objects, so that neither has less memory to cross.
template <class Shape, class T>
struct Actor {
    Shape hitbox, local;
    hantei::Vec2<T> position;
    std::uint32_t id;
    bool deleted;
};

// Arguments: the sizes of both sets. `make(size)` gives a local hitbox.
template <class T, bool TimesUpkeep = false, class Make>
void check_both_ways(benchmark::State& state, Make make) {
    using Object = Actor<decltype(make(T{})), T>;
    const double side = bench::world_side(static_cast<std::size_t>(state.range(0) + state.range(1)));
    bench::Dice dice;
    const auto scatter = [&](std::int64_t count) {
        std::vector<Object> set;
        for (std::uint32_t id = 0; id < count; ++id) {
            const auto local = make(static_cast<T>(dice(4, 12)));
            const hantei::Vec2<T> position{static_cast<T>(dice(0, side)), static_cast<T>(dice(0, side))};
            set.push_back({hantei::translated(local, position), local, position, id, false});
        }
        return set;
    };
    std::vector<Object> a = scatter(state.range(0)), b = scatter(state.range(1));
    const auto placed = [](const std::vector<Object>& set) {
        return hantei::view(set, &Object::local).at(&Object::position);
    };

    hantei::Checker checker;
    const auto checksum_of = [&](const auto& first, const auto& second) {
        std::uint64_t sum = 0;
        checker.hitcheck(first, second, bench::Checksum{sum});
        return sum;
    };
    const auto with_stored_hitboxes = [&] {
        if constexpr (TimesUpkeep) {
            for (Object& actor : a) actor.hitbox = hantei::translated(actor.local, actor.position);
            for (Object& actor : b) actor.hitbox = hantei::translated(actor.local, actor.position);
        }
        return checksum_of(a, b);
    };
    bench::time_in_turns(
        state, [] {}, [&] { return checksum_of(placed(a), placed(b)); }, with_stored_hitboxes);
}

template <class T>
void boxes(benchmark::State& state) {
    check_both_ways<T>(state, [](T size) { return hantei::Aabb<T>{-size, -size, size, size}; });
}

void circles(benchmark::State& state) {
    check_both_ways<float>(state, [](float size) { return hantei::Circle<float>{{0, 2}, size}; });
}

void capsules(benchmark::State& state) {
    check_both_ways<float>(state, [](float size) {
        return hantei::Capsule<float>{{0, -size}, {0, size}, 4};
    });
}

hantei::Polygon<float> pentagon(float size) {
    return {{-size, 0}, {-2, -size}, {size, -2}, {size, 3}, {0, size}};
}

void polygons(benchmark::State& state) { check_both_ways<float>(state, pentagon); }
void polygons_with_upkeep(benchmark::State& state) { check_both_ways<float, true>(state, pentagon); }

void sizes(benchmark::internal::Benchmark* run) {
    run->UseManualTime()
        ->Args({50, 50})
        ->Args({1000, 1000})
        ->Args({10'000, 10'000})
        ->Args({1, 10'000})
        ->Args({100, 100'000});
}

BENCHMARK_TEMPLATE(boxes, float)->Apply(sizes);
BENCHMARK_TEMPLATE(boxes, int)->Apply(sizes);
BENCHMARK_TEMPLATE(boxes, double)->Apply(sizes);
BENCHMARK(circles)->Apply(sizes);
BENCHMARK(capsules)->Apply(sizes);
BENCHMARK(polygons)->Apply(sizes);
BENCHMARK(polygons_with_upkeep)->Apply(sizes);

}  // namespace
