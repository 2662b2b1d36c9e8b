// One set against itself, on one thread and on a pool. Arguments: objects and threads.
#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>

#include <hantei/threads.hpp>

#include "workload.hpp"

namespace {

void threads(benchmark::State& state) {
    const auto count = static_cast<std::size_t>(state.range(0));
    bench::Dice dice;
    const auto set = bench::scatter<float>(dice, count, bench::world_side(count));
    hantei::ThreadPool pool(static_cast<std::size_t>(state.range(1)));
    hantei::Options options;
    if (pool.concurrency() > 1) options.executor = &pool;
    hantei::Checker checker(options);
    std::uint64_t sum = 0;
    checker.hitcheck_self(set, bench::Checksum{sum});
    for ([[maybe_unused]] auto step : state) checker.hitcheck_self(set, bench::Checksum{sum});
    benchmark::DoNotOptimize(sum);
}
BENCHMARK(threads)->ArgsProduct({{1000, 10'000, 20'000, 100'000, 300'000, 1'000'000}, {1, 2}})->UseRealTime();

}  // namespace
