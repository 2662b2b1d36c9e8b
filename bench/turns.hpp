// Times two ways to do one job in turns, so that a slow spell of the machine hits both alike.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench {

// Each of `own` and `rival` does the job and returns a checksum; `prepare` runs untimed before each round.
// The benchmark's time is that of `own`, and the counter `speed` is the rival's time over that: the median of
// many stretches, each so long that work which is done only now and then counts too.
template <class Prepare, class Own, class Rival>
void time_in_turns(benchmark::State& state, Prepare prepare, Own own, Rival rival, bool must_agree = true) {
    using Clock = std::chrono::steady_clock;
    constexpr double stretch_seconds = 0.01;
    const auto timed = [](auto& job, double& seconds) {
        const auto start = Clock::now();
        const std::uint64_t checksum = job();
        benchmark::DoNotOptimize(checksum);
        seconds += std::chrono::duration<double>(Clock::now() - start).count();
        return checksum;
    };
    std::vector<double> ratios;
    double own_seconds = 0, rival_seconds = 0;
    bool own_is_first = false;
    for ([[maybe_unused]] auto round : state) {
        prepare();
        // The second finds the objects in the cache.
        own_is_first = !own_is_first;
        const double before = own_seconds;
        const std::uint64_t first = own_is_first ? timed(own, own_seconds) : timed(rival, rival_seconds);
        const std::uint64_t second = own_is_first ? timed(rival, rival_seconds) : timed(own, own_seconds);
        if (must_agree && first != second) return state.SkipWithError("the two disagree");
        state.SetIterationTime(own_seconds - before);
        if (own_is_first || own_seconds < stretch_seconds) continue;
        ratios.push_back(rival_seconds / own_seconds);
        own_seconds = rival_seconds = 0;
    }
    if (ratios.empty()) ratios.push_back(rival_seconds / own_seconds);
    const auto middle = ratios.begin() + static_cast<std::ptrdiff_t>(ratios.size() / 2);
    std::nth_element(ratios.begin(), middle, ratios.end());
    state.counters["speed"] = *middle;
}

}  // namespace bench
