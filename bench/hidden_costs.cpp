// The costs that a race of warm Checkers on float records hides. Also built at -O0, for the debug figures.
#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <hantei/hitcheck.hpp>

#include "workload.hpp"

namespace {

using bench::Checksum;
using bench::Records;

// Arguments: the sizes of both sets, and how many different frames take turns. With one frame the branch
// predictor learns the nested loop by heart, which is the loop's best case.
template <class T, class Prepare, class Check>
void run_frames(benchmark::State& state, Prepare prepare, Check check) {
    const auto size_a = static_cast<std::size_t>(state.range(0)),
               size_b = static_cast<std::size_t>(state.range(1));
    bench::Dice dice;
    using Set = decltype(prepare(Records<T>{}));
    std::vector<std::pair<Set, Set>> frames;
    for (std::int64_t frame = 0; frame < state.range(2); ++frame) {
        Set a = prepare(bench::scatter<T>(dice, size_a, bench::world_side(size_a + size_b)));
        frames.emplace_back(std::move(a),
                            prepare(bench::scatter<T>(dice, size_b, bench::world_side(size_a + size_b))));
    }
    std::uint64_t sum = 0, hits = 0;
    std::size_t next = 0;
    for ([[maybe_unused]] auto step : state) {
        hits += check(frames[next].first, frames[next].second, Checksum{sum});
        next = next + 1 == frames.size() ? 0 : next + 1;
        benchmark::ClobberMemory();
    }
    benchmark::DoNotOptimize(sum);
    state.counters["pairs"] =
        benchmark::Counter(static_cast<double>(hits), benchmark::Counter::kAvgIterations);
}

constexpr auto as_records = [](auto records) { return records; };

constexpr auto as_pointers = [](const Records<float>& records) {
    std::vector<std::unique_ptr<bench::Record<float>>> pointers;
    for (const auto& record : records) pointers.push_back(std::make_unique<bench::Record<float>>(record));
    return pointers;
};

template <class T, class Prepare>
void run_warm(benchmark::State& state, Prepare prepare) {
    hantei::Checker checker;
    run_frames<T>(state, prepare,
                  [&](auto& a, auto& b, Checksum sum) { return checker.hitcheck(a, b, sum).hits; });
}

void nested_loop(benchmark::State& state) {
    run_frames<float>(state, as_records,
                      [](auto& a, auto& b, Checksum sum) { return bench::nested_loop(a, b, sum); });
}

// Each call has a cold Checker of its own.
void free_call(benchmark::State& state) {
    run_frames<float>(state, as_records,
                      [](auto& a, auto& b, Checksum sum) { return hantei::hitcheck(a, b, sum).hits; });
}

void floats(benchmark::State& state) { run_warm<float>(state, as_records); }
void ints(benchmark::State& state) { run_warm<int>(state, as_records); }
void doubles(benchmark::State& state) { run_warm<double>(state, as_records); }
void unique_ptrs(benchmark::State& state) { run_warm<float>(state, as_pointers); }

void small_sizes(benchmark::internal::Benchmark* run) {
    run->Args({5, 8, 1})->Args({5, 8, 256})->Args({50, 50, 16})->Args({200, 200, 4})->Args({1000, 1000, 2});
}

void all_sizes(benchmark::internal::Benchmark* run) {
    small_sizes(run);
    run->Args({10'000, 10'000, 1})->Args({50'000, 50'000, 1});
}

BENCHMARK(nested_loop)->Apply(small_sizes);
BENCHMARK(free_call)->Apply(all_sizes);
BENCHMARK(floats)->Apply(all_sizes);
BENCHMARK(ints)->Apply(all_sizes);
BENCHMARK(doubles)->Apply(all_sizes);
BENCHMARK(unique_ptrs)->Apply(all_sizes);

}  // namespace
