// Sprites of 32x32, checked by hantei and by the nested loop: the classic 50 against 50 on a 640x480 screen,
// and sweeps over size at the same density.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include <hantei/hitcheck.hpp>

namespace {

struct Sprite {
    hantei::Aabb<float> hitbox;
    bool deleted = false;
    int hits = 0;
};

using Sprites = std::vector<Sprite>;

struct Frame {
    Sprites a, b;
};

// Small scenes get many frames, or the branch predictor would learn them by heart.
std::vector<Frame> make_frames(std::size_t size_a, std::size_t size_b) {
    const float zoom = std::sqrt(static_cast<float>(size_a + size_b) / 100);
    std::mt19937 random(1);
    std::uniform_real_distribution<float> x(0, 640 * zoom), y(0, 480 * zoom);
    const auto scatter = [&](std::size_t size) {
        Sprites sprites(size);
        for (Sprite& sprite : sprites)
            sprite.hitbox = hantei::Aabb<float>::from_xywh(x(random), y(random), 32, 32);
        return sprites;
    };
    std::vector<Frame> frames(1 + 20'000 / (size_a + size_b));
    for (Frame& frame : frames) frame = {scatter(size_a), scatter(size_b)};
    return frames;
}

constexpr auto hit = [](Sprite& p, Sprite& q) { ++p.hits, ++q.hits; };

struct Hantei {
    hantei::Checker checker;

    std::uint64_t operator()(Sprites& a, Sprites& b) {
        return (b.empty() ? checker.hitcheck_self(a, hit) : checker.hitcheck(a, b, hit)).hits;
    }
};

struct NestedLoop {
    std::uint64_t operator()(Sprites& a, Sprites& b) const {
        std::uint64_t hits = 0;
        const auto last = b.empty() ? a.end() : b.end();
        for (auto p = a.begin(); p != a.end(); ++p) {
            for (auto q = b.empty() ? p + 1 : b.begin(); q != last && !p->deleted; ++q) {
                const hantei::Aabb<float>&m = p->hitbox, &n = q->hitbox;
                if (!q->deleted && m.x1 <= n.x2 && n.x1 <= m.x2 && m.y1 <= n.y2 && n.y1 <= m.y2)
                    hit(*p, *q), ++hits;
            }
        }
        return hits;
    }
};

// The arguments are the sizes of the two sets. With b = 0, the first set is checked against itself.
template <class Method>
void sprites(benchmark::State& state) {
    auto frames =
        make_frames(static_cast<std::size_t>(state.range(0)), static_cast<std::size_t>(state.range(1)));
    Method check;
    std::uint64_t hits = 0;
    auto frame = frames.begin();
    while (state.KeepRunning()) {
        hits += check(frame->a, frame->b);
        if (++frame == frames.end()) frame = frames.begin();
    }
    state.counters["hits"] = {static_cast<double>(hits), benchmark::Counter::kAvgIterations};
}

void sizes(benchmark::internal::Benchmark* benchmark) {
    benchmark->ArgNames({"a", "b"})->Unit(benchmark::kMicrosecond);
    for (const int size : {50, 200, 1'000, 5'000, 20'000}) benchmark->Args({size, size});
    for (const int size : {1'000, 10'000, 100'000}) benchmark->Args({size, 10});
    for (const int size : {100, 1'000, 10'000}) benchmark->Args({size, 0});
}

BENCHMARK_TEMPLATE(sprites, Hantei)->Apply(sizes);
BENCHMARK_TEMPLATE(sprites, NestedLoop)->Apply(sizes);

}  // namespace
