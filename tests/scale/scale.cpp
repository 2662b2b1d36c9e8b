// Loads that are too large for CI, with the whole program's heap metered. tests/tools/scale runs it.
#include <pthread.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <hantei/hantei.hpp>
#include <hantei/threads.hpp>
#include <list>
#include <new>
#include <utility>
#include <vector>

#include "support/pattern_checks.hpp"
#include "support/rig.hpp"

namespace {

std::atomic<std::size_t> heap_bytes{0}, heap_peak{0};
constexpr std::size_t header = alignof(std::max_align_t);

}  // namespace

void* operator new(std::size_t bytes) {
    auto* const block = static_cast<std::size_t*>(std::malloc(header + bytes));
    if (!block) throw std::bad_alloc();
    *block = bytes;
    heap_peak = std::max<std::size_t>(heap_peak, heap_bytes += bytes);
    return block + header / sizeof *block;
}

__attribute__((noinline)) void operator delete(void* pointer) noexcept {
    if (!pointer) return;
    auto* const block = static_cast<std::size_t*>(pointer) - header / sizeof(std::size_t);
    heap_bytes -= *block;
    std::free(block);
}

void operator delete(void* pointer, std::size_t /*bytes*/) noexcept { operator delete(pointer); }

namespace {

using namespace support;

int failures = 0;

void report(const char* name, bool is_right, const std::string& figures) {
    std::printf("%-6s %-50s %s\n", is_right ? "ok" : "FAILED", name, figures.c_str());
    failures += !is_right;
}

template <class Work>
std::size_t heap_taken_by(Work work) {
    const std::size_t before = heap_peak = heap_bytes.load();
    work();
    return heap_peak - before;
}

// Squares on the points of a lattice, shuffled, each of which reaches `reach` points further. The pairs can
// be counted by hand, so pairs that overlap, ascend strictly and reach that count are the loop's.
template <class T>
void check_lattice(const char* name, std::uint64_t side, std::uint64_t reach,
                   const hantei::Options& options = {}) {
    using Square = hantei::Aabb<T>;
    std::vector<Square> squares;
    for (std::uint64_t k = 0; k < side * side; ++k) {
        const std::uint64_t row = k / side;
        squares.push_back(Square::from_xywh(T(k % side), T(row), T(reach), T(reach)));
    }
    Random random(side);
    for (std::size_t k = squares.size(); k > 1; --k) std::swap(squares[k - 1], squares[random.below(k)]);
    const std::uint64_t on_one_axis = side * (2 * reach + 1) - reach * (reach + 1);
    const std::uint64_t expected = (on_one_axis * on_one_axis - squares.size()) / 2;

    std::pair<const Square*, const Square*> last{squares.data(), squares.data()};
    std::uint64_t right = 0, hits = 0;
    const auto count = [&](const Square& p, const Square& q) {
        const bool overlap = p.x1 <= q.x2 && q.x1 <= p.x2 && p.y1 <= q.y2 && q.y1 <= p.y2;
        right += overlap && &p < &q && last < std::pair{&p, &q};
        last = {&p, &q};
    };
    const std::size_t bytes =
        heap_taken_by([&] { hits = hantei::Checker(options).hitcheck_self(squares, count).hits; });
    const std::size_t bound = 128 * squares.size() + options.pair_buffer_bytes;
    report(name, hits == expected && right == expected && bytes <= bound,
           std::to_string(squares.size()) + " objects, " + std::to_string(hits) + " pairs, " +
               std::to_string(bytes >> 20) + " of " + std::to_string(bound >> 20) + " MiB");
}

void check_large_index() {
    constexpr int side = 3163;
    std::vector<hantei::Aabb<int>> tiles, actors;
    for (int k = 0; k < side * side; ++k)
        tiles.push_back(hantei::Aabb<int>::from_xywh(k % side * 2, k / side * 2, 2, 2));
    for (int k = 0; k < side - 1; ++k)
        actors.push_back(hantei::Aabb<int>::from_xywh(2 * k + 1, 2 * k + 1, 2, 2));
    std::uint64_t hits = 0;
    const std::size_t bytes =
        heap_taken_by([&] { hits = hantei::hitcheck_count(actors, hantei::Index(tiles)).hits; });
    report("an Index of 10 million", hits == 4 * actors.size() && bytes <= 128 * tiles.size(),
           std::to_string(bytes >> 20) + " MiB");
}

// Hands out one array, and never frees.
struct FixedArena {
    alignas(std::max_align_t) std::byte storage[1 << 20];
    std::size_t used = 0;

    void* allocate(std::size_t bytes, std::size_t alignment) {
        const std::size_t start = (used + alignment - 1) / alignment * alignment;
        used = start + bytes;
        return used <= sizeof storage ? storage + start : nullptr;
    }
    void deallocate(void* /*pointer*/, std::size_t /*bytes*/, std::size_t /*alignment*/) {}
};

void check_no_heap() {
    static FixedArena arena;
    std::vector<hantei::Aabb<float>> row;
    for (int k = 0; k < 1000; ++k)
        row.push_back(hantei::Aabb<float>::from_xywh(static_cast<float>(k), 0, 1, 1));
    const std::vector<hantei::Aabb<float>> few(row.begin(), row.begin() + 64);
    std::uint64_t hits = 0;
    const std::size_t bytes = heap_taken_by([&] {
        const hantei::Index level(row, &arena);
        hantei::Checker checker(&arena);
        for (int frame = 0; frame < 1000; ++frame) {
            hits = hantei::hitcheck_count_self(few).hits + checker.hitcheck_count_self(row).hits +
                   checker.hitcheck_count(few, level).hits;
        }
    });
    report("no heap: a small free call, and a fixed arena", bytes == 0 && hits == 63 + 999 + 191,
           std::to_string(arena.used >> 10) + " KiB of the arena after 1000 frames");
}

// The hill has more edges near the character than the mover keeps on the stack.
void check_mover_without_heap() {
    std::vector<hantei::Vec2<float>> corners;
    for (int k = 0; k < 2000; ++k)
        corners.push_back({static_cast<float>(k) / 4, static_cast<float>(k * k) / 40000});
    const std::list<hantei::Chain<float>> hills{hantei::Chain<float>::from_points(corners)};
    const std::vector<hantei::Aabb<float>> walls(1000, {400, -100, 410, 200});
    const hantei::Index index(walls);
    hantei::Circle<float> ball{{10, -20}, 8};
    hantei::MoveOptions<float> how;
    how.up = {0, -1};
    int touches = 0;
    const std::size_t bytes = heap_taken_by([&] {
        const auto count = [&](const auto& /*wall*/, hantei::Vec2<float> /*normal*/) { ++touches; };
        for (int frame = 0; frame < 200; ++frame)
            ball.center +=
                hantei::move_and_slide(ball, {3, 5}, how, hills, hantei::on_touch(index, count)).motion;
    });
    report("no heap: the mover", bytes == 0 && touches > 0 && ball.center.x > 391.9F && ball.center.x <= 392,
           std::to_string(bytes) + " bytes");
}

// Every layout, with callbacks that do not nest, and every pattern. An overflow ends the program.
std::string fault_in_any_layout() {
    const Rig rigs[] = {rig<Things<float>>("float"), rig<LayeredThings<double>>("layered double"),
                        rig<Things<double>, with_index>("indexed double")};
    std::string fault;
    for (std::uint64_t seed = 0; seed < 6 * layout_count && fault.empty(); ++seed) {
        Builder builder(rigs[seed % 3].rules, seed);
        builder.lay_out(static_cast<Layout>(seed % layout_count), 20000, seed % 2 ? 300 : 15000);
        fault = disagreement(rigs[seed % 3], builder.scenario);
    }
    for (std::uint64_t seed = 0; seed < 2 && fault.empty(); ++seed) {
        ArcadePlan plan;
        plan.sizes[0] = plan.sizes[1] = 1500, plan.radius = 300;
        plan.is_one_set = seed != 0;
        fault = PatternChecks<float, true>(plan).first_fault();
    }
    return fault;
}

void check_small_stack() {
    std::string fault = "the thread did not start";
    pthread_attr_t attributes;
    pthread_t thread;
    const auto work = [](void* result) -> void* {
        return &(*static_cast<std::string*>(result) = fault_in_any_layout());
    };
    if (pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, 64 << 10) == 0 &&
        pthread_attr_setguardsize(&attributes, 1 << 20) == 0 &&
        pthread_create(&thread, &attributes, work, &fault) == 0)
        pthread_join(thread, nullptr);
    report("a thread with a 64 KiB stack", fault.empty(), fault);
}

}  // namespace

int main() {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    hantei::ThreadPool pool(2);
    hantei::Options threaded;
    threaded.executor = &pool;

    check_no_heap();
    check_mover_without_heap();
    check_lattice<float>("10 million floats", 3163, 1);
    check_lattice<double>("10 million doubles, on two threads", 3163, 1, threaded);
    check_large_index();
    check_lattice<float>("200 million pairs, sparse", 1000, 10);
    check_lattice<float>("200 million pairs, in one pile", 142, 141);
    check_small_stack();
    return failures == 0 ? 0 : 1;
}
