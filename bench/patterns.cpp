// What each pattern costs beside the plain check of the same objects. Sets are in no spatial order, and the
// scene goes to and fro between frames, so that some pairs enter and exit each time.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <hantei/hantei.hpp>
#include <utility>
#include <vector>

#include "workload.hpp"

namespace {

using Body = bench::Record<float>;
using Bodies = bench::Records<float>;

// Two sets of `count` bodies, each of which moves up to a quarter of its size a frame.
class Scene {
public:
    Scene(std::size_t count, bool scrambles_ids) {
        bench::Dice dice;
        for (Bodies* set : {&a, &b}) {
            *set = bench::scatter<float>(dice, count, bench::world_side(2 * count));
            for (Body& body : *set) {
                body.vx = static_cast<float>(dice(-3, 3)), body.vy = static_cast<float>(dice(-3, 3));
                body.hitbox.y2 = body.hitbox.y1 + (body.hitbox.x2 - body.hitbox.x1);
                if (scrambles_ids) body.id *= 0x85ebca6bU, body.id ^= body.id >> 13;
            }
        }
        other_a_ = moved(a), other_b_ = moved(b);
    }

    void next_frame() { a.swap(other_a_), b.swap(other_b_); }

    Bodies a, b;

private:
    static Bodies moved(Bodies set) {
        for (Body& body : set) {
            const auto [x1, y1, x2, y2] = body.hitbox;
            body.hitbox = {x1 + body.vx, y1 + body.vy, x2 + body.vx, y2 + body.vy};
        }
        return set;
    }

    Bodies other_a_, other_b_;
};

// Reads both objects, and all of an impact.
struct Tally {
    std::uint64_t& sum;

    void operator()(const Body& p, const Body& q) const { sum += p.id ^ q.id; }
    void operator()(const Body& p, const Body& q, const hantei::Impact<float>& impact) const {
        sum +=
            (p.id ^ q.id) + static_cast<std::uint32_t>(impact.time + impact.normal.x - impact.normal.y + 2);
    }
};

struct PlainCheck {
    hantei::Checker checker;

    hantei::Result operator()(Bodies& a, Bodies& b, Tally tally) { return checker.hitcheck(a, b, tally); }
};

// Times `check(a, b, tally)`. The counter `x_plain` is the median ratio to the plain check over rounds in
// which the two take turns, which a busy machine disturbs less than it does two separate timings.
template <class Check>
void time_frames(benchmark::State& state, Check check, bool scrambles_ids = false) {
    Scene scene(static_cast<std::size_t>(state.range(0)), scrambles_ids);
    std::uint64_t sum = 0;
    const auto play = [&](auto& frame) {
        scene.next_frame();
        const std::uint64_t hits = frame(scene.a, scene.b, Tally{sum}).hits;
        benchmark::DoNotOptimize(sum);
        return hits;
    };
    for ([[maybe_unused]] auto iteration : state) play(check);
    state.counters["hits"] = static_cast<double>(play(check));

    const auto seconds = [&](auto& frame) {
        play(frame);
        const auto start = std::chrono::steady_clock::now();
        play(frame), play(frame);
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    PlainCheck plain_check;
    std::array<double, 15> ratios{};
    for (double& ratio : ratios) ratio = seconds(check) / seconds(plain_check);
    std::sort(ratios.begin(), ratios.end());
    state.counters["x_plain"] = ratios[ratios.size() / 2];
}

void plain(benchmark::State& state) { time_frames(state, PlainCheck{}); }

auto as_circles(Bodies& set) {
    return hantei::view(set, [](const Body& body) {
        const float radius = (body.hitbox.x2 - body.hitbox.x1) / 2;
        return hantei::Circle<float>{{body.hitbox.x1 + radius, body.hitbox.y1 + radius}, radius};
    });
}

void circles(benchmark::State& state) {
    hantei::Checker checker;
    time_frames(state, [&](Bodies& a, Bodies& b, auto callback) {
        return checker.hitcheck(as_circles(a), as_circles(b), callback);
    });
}

void swept(benchmark::State& state) {
    hantei::Checker checker;
    const auto step = [](const Body& body) { return hantei::Vec2<float>{body.vx, body.vy}; };
    time_frames(state, [&](Bodies& a, Bodies& b, auto callback) {
        return checker.hitcheck_swept(hantei::view(a).motion(step), hantei::view(b).motion(step), callback);
    });
}

void tracked(benchmark::State& state, bool scrambles_ids) {
    hantei::Tracker<std::uint32_t> tracker;
    const auto update = [&](Bodies& a, Bodies& b, auto callback) {
        return tracker.update(hantei::view(a).id(&Body::id), hantei::view(b).id(&Body::id), callback,
                              callback,
                              [](std::uint32_t p, std::uint32_t q) { benchmark::DoNotOptimize(p ^ q); });
    };
    time_frames(state, update, scrambles_ids);
}

void sizes(benchmark::internal::Benchmark* benchmark) {
    benchmark->Arg(500)->Arg(5'000)->Arg(50'000)->Unit(benchmark::kMicrosecond);
}

BENCHMARK(plain)->Apply(sizes);
BENCHMARK(circles)->Apply(sizes);
BENCHMARK(swept)->Apply(sizes);
BENCHMARK_CAPTURE(tracked, ascending_ids, false)->Apply(sizes);
BENCHMARK_CAPTURE(tracked, scrambled_ids, true)->Apply(sizes);

}  // namespace
