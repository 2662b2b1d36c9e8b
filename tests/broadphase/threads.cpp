// Searches on several threads, and checks from several threads.
#include <cstdint>
#include <hantei/threads.hpp>
#include <string>
#include <thread>
#include <vector>

#include "support/catch.hpp"
#include "support/executor.hpp"
#include "support/rig.hpp"

namespace threads {

using namespace support;

const Rig floats = rig<Things<float>>("float");
const Rig layered = rig<LayeredThings<float>>("layered float");

// Enough objects for three jobs.
Scenario large(const Rig& rig, Layout layout, std::uint64_t seed) {
    Builder builder(rig.rules, seed);
    const Pairing pairings[] = {Pairing::two_sets, Pairing::self, Pairing::others};
    builder.pair(pairings[seed % 3]).lay_out(layout, seed % 3 == 0 ? 14000 : 25000, 11000);
    builder.scenario.most_calls = 60000;
    return builder.scenario;
}

Trace trace_on(hantei::Executor& executor, const Rig& rig, const Scenario& scenario,
               bool has_tiny_buffer = false) {
    hantei::Options options;
    options.executor = &executor;
    if (has_tiny_buffer) options.pair_buffer_bytes = 0;
    return rig.trace(scenario, options);
}

template <class Work>
void on_two_threads(Work work) {
    std::thread other(work, 1);
    work(0);
    other.join();
}

TEST_CASE("an executor changes no call", "[threads][property]") {
    hantei::ThreadPool pool(3);
    BackwardExecutor backward;
    std::uint64_t seed = 0;
    for (const Layout layout :
         {Layout::scattered, Layout::tiles, Layout::dense, Layout::column, Layout::giants, Layout::clusters,
          Layout::equal_starts, Layout::all_distances}) {
        const Rig& rig = ++seed % 4 == 0 ? layered : floats;
        const Scenario scenario = large(rig, layout, seed);
        const Trace expected = reference_trace(scenario);
        backward.claimed = seed % 2 ? 100 : 2;
        CAPTURE(seed);
        CHECK(first_difference(expected, trace_on(pool, rig, scenario, seed % 2 != 0)) == "");
        CHECK(first_difference(expected, trace_on(backward, rig, scenario, seed % 2 == 0)) == "");
    }
    CHECK(backward.runs > 0);
}

TEST_CASE("small sets do not wake the executor", "[threads]") {
    BackwardExecutor backward;
    backward.claimed = 8;
    Builder builder(floats.rules, 1);
    trace_on(backward, floats, builder.lay_out(Layout::dense, 500, 500).scenario);
    CHECK(backward.runs == 0);
}

TEST_CASE("two threads with two Checkers may share a pool, and a callback may check again on it",
          "[threads]") {
    hantei::ThreadPool pool(2);
    Scenario scenario = large(floats, Layout::scattered, 3);
    scenario.script = std::vector(100000, Action::nothing), scenario.script[10] = Action::nest;
    const Trace expected = reference_trace(scenario);
    std::string differences[2];
    on_two_threads(
        [&](int k) { differences[k] = first_difference(expected, trace_on(pool, floats, scenario)); });
    CHECK(differences[0] == "");
    CHECK(differences[1] == "");
}

TEST_CASE("two threads may read one Index, and callbacks stay on the thread that asked", "[threads][index]") {
    using Tile = hantei::Aabb<float>;
    std::vector<Tile> tiles;
    for (int k = 0; k < 20000; ++k) tiles.push_back(Tile::from_xywh(static_cast<float>(2 * k), 0, 1, 1));
    const hantei::Index level{tiles};
    hantei::ThreadPool pool;
    hantei::Options options;
    options.executor = &pool;
    std::size_t calls_at_home[2] = {};
    on_two_threads([&](int k) {
        const auto home = std::this_thread::get_id();
        const auto count = [&](const Tile&, const Tile&) {
            calls_at_home[k] += std::this_thread::get_id() == home;
        };
        hantei::Checker checker(options);
        checker.hitcheck(tiles, level, count);
        checker.hitcheck(hantei::one(tiles[7]), level, count);
    });
    CHECK(calls_at_home[0] == 20001);
    CHECK(calls_at_home[1] == 20001);
}

TEST_CASE("a check inside a job of its own pool runs on the calling thread", "[threads]") {
    std::vector<hantei::Aabb<int>> row;
    for (int k = 0; k < 200'000; ++k)
        row.push_back({k % 500 * 2, k / 500 * 3, k % 500 * 2 + 2, k / 500 * 3 + 1});
    hantei::ThreadPool pool(2);
    hantei::Options options;
    options.executor = &pool;
    std::uint64_t hits[4] = {};
    const auto check = [&](std::size_t k) {
        hits[k] = hantei::Checker(options).hitcheck_count_self(row).hits;
    };
    pool.run(4, hantei::Executor::Job(&check));
    for (const std::uint64_t each : hits) CHECK(each == std::uint64_t{400} * 499);
}

TEST_CASE("a pool runs each job once, whatever its size", "[threads]") {
    hantei::ThreadPool pool(GENERATE(as<std::size_t>{}, 0, 1, 4));
    std::vector<int> runs(50);
    const auto count = [&](std::size_t job) { ++runs[job]; };
    for (std::size_t jobs = 0; jobs <= runs.size(); ++jobs) pool.run(jobs, hantei::Executor::Job(&count));
    for (std::size_t job = 0; job < runs.size(); ++job)
        CHECK(runs[job] == static_cast<int>(runs.size() - job));
}

TEST_CASE("two threads may query an Index while one of them optimises it", "[threads][index]") {
    using Tile = hantei::Aabb<float>;
    std::vector<Tile> tiles;
    for (int k = 0; k < 1000; ++k) tiles.push_back(Tile::from_xywh(static_cast<float>(2 * k), 0, 1, 1));
    hantei::Index level{tiles};
    level.rebuild(tiles);
    level.update(3);
    std::size_t right[2] = {};
    on_two_threads([&](int thread) {
        for (std::size_t k = 0; k < 4000; ++k) {
            const Tile pair[] = {tiles[k % 1000], tiles[3]};
            right[thread] +=
                level.nearest(pair[0])->index == k % 1000 && hantei::hitcheck_count(pair, level).hits == 2
                    ? 1
                    : 0;
        }
    });
    CHECK(right[0] == 4000);
    CHECK(right[1] == 4000);
    CHECK(hantei::detail::reader_of(level).snapshot()->lookup->is_optimised());
}

}  // namespace threads
