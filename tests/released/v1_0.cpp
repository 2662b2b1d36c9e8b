// Uses every public name of hantei 1.0 as a game would. This file changes only by the changelog's upgrade
// steps. If anything else stops it compiling or passing, that has broken the games that were written for 1.0.
//
// It asserts only what the reference promises, so no message text, minor version or number of allocations.
// RELEASED_TEST_NO_SIMD and RELEASED_TEST_FORCE_SIMD each make a small program that tests the macros alone.

#if defined(RELEASED_TEST_NO_SIMD) || defined(RELEASED_TEST_FORCE_SIMD)
#define RELEASED_ONLY_MACROS
struct GameError {
    const char* message;
};
#define HANTEI_ON_ERROR(message) throw(::GameError{message})
#endif
#if defined(RELEASED_TEST_NO_SIMD) && !defined(HANTEI_NO_SIMD)
#define HANTEI_NO_SIMD
#endif
#ifdef RELEASED_TEST_FORCE_SIMD
#undef HANTEI_FORCE_SIMD
#define HANTEI_FORCE_SIMD scalar
#endif

#include <hantei/adapters/sdl.hpp>
#include <hantei/adapters/sfml2.hpp>
#include <hantei/hantei.hpp>
#include <hantei/hitcheck.hpp>
#include <hantei/index.hpp>
#include <hantei/queries.hpp>
#include <hantei/shapes.hpp>
#include <hantei/swept.hpp>
#include <hantei/threads.hpp>
#include <hantei/tracker.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <forward_list>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>
#if __has_include(<memory_resource>)
#include <memory_resource>
#endif

#if HANTEI_VERSION_MAJOR != 2 || !defined(HANTEI_VERSION_MINOR) || !defined(HANTEI_VERSION_PATCH)
#error "The version macros must work in #if."
#endif

namespace {

int failures = 0;

void expect(bool holds, const char* what, int line) {
    if (holds) return;
    std::printf("v1_0.cpp:%d: failed: %s\n", line, what);
    ++failures;
}

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

template <class Exception = hantei::Error, class Action>
bool raises(Action action) {
    try {
        static_cast<void>(action());
    } catch (const Exception&) {
        return true;
    }
    return false;
}

using Box = hantei::Aabb<float>;
using Vec = hantei::Vec2<float>;

struct Sprite {
    Box hitbox;
    int id = 0;
    Vec step = {0, 0};
    bool deleted = false;
    unsigned layer = 1;
    unsigned mask = 1;
    int shots = 0;
    int wounds = 0;

    void shoot(Sprite& /*target*/) { ++shots; }
    void suffer(Sprite& /*attacker*/) { ++wounds; }
};
using Sprites = std::vector<Sprite>;

// The board is large enough to leave any path that is meant for small sets.
constexpr int board_side = 60;
constexpr int board_tiles = board_side * board_side;

// Each tile touches its eight neighbours: across a side in two directions, and at a corner in two.
constexpr int board_pairs = 2 * board_side * (board_side - 1) + 2 * (board_side - 1) * (board_side - 1);

// Squares of `size`, 10 apart, in rows. An id is an index.
Sprites board(float size = 10) {
    Sprites tiles;
    for (int id = 0; id < board_tiles; ++id) {
        const int column = id % board_side;
        const int row = id / board_side;
        tiles.push_back({Box::from_xywh(10 * float(column), 10 * float(row), size, size), id});
    }
    return tiles;
}

}  // namespace

#ifdef RELEASED_ONLY_MACROS

int main() {
    EXPECT(hantei::best_simd() == hantei::Simd::scalar);
#ifdef RELEASED_TEST_NO_SIMD
    for (const auto simd :
         {hantei::Simd::sse2, hantei::Simd::avx2, hantei::Simd::avx512, hantei::Simd::neon}) {
        EXPECT(!hantei::supported(simd));
    }
#endif
    const Sprites tiles = board();
    EXPECT(hantei::hitcheck_count_self(tiles).hits == board_pairs);
    EXPECT(raises<GameError>([] { return hantei::indices(-1); }));
    return failures == 0 ? 0 : 1;
}

#else

// Stand-ins for the engines' rectangles, with the members that the real ones have.
struct SDL_Rect {
    int x, y, w, h;
};
struct SDL_FRect {
    float x, y, w, h;
};
namespace sf {
template <class T>
class Rect {
public:
    T left, top, width, height;
};
}  // namespace sf

namespace game {

enum class Team : std::uint64_t { red = 1, blue = std::uint64_t{1} << 63 };
enum class Name : std::uint8_t { ann, bob, cat };

// A type that hantei can read only through Traits.
struct Unit {
    float x;
    bool is_gone;
    Team team, foes;
    float speed;
    Name name;
};

// A family of types, for the second parameter of Traits.
struct Prop {
    SDL_FRect rect;
};
struct Crate : Prop {};

// Two posts with a gap between them.
struct Gate {
    float gap;
};

// A number type that is not built in.
struct Fixed {
    int raw;
    bool operator<(const Fixed& other) const { return raw < other.raw; }
};

}  // namespace game

template <>
struct hantei::Traits<game::Unit> {
    static hantei::Aabb<float> hitbox(const game::Unit& unit) { return {unit.x, 0, unit.x + 10, 10}; }
    static bool deleted(const game::Unit& unit) { return unit.is_gone; }
    static game::Team layer(const game::Unit& unit) { return unit.team; }
    static game::Team mask(const game::Unit& unit) { return unit.foes; }
    static hantei::Vec2<float> motion(const game::Unit& unit) { return {unit.speed, 0}; }
    static game::Name id(const game::Unit& unit) { return unit.name; }
};

template <class T>
struct hantei::Traits<T, std::enable_if_t<std::is_base_of_v<game::Prop, T>>> {
    static SDL_FRect hitbox(const T& prop) { return prop.rect; }
};

template <>
struct hantei::ShapeTraits<game::Gate> {
    static hantei::Aabb<float> bounds(const game::Gate& gate) { return {0, 0, gate.gap + 2, 10}; }

    template <class Visit>
    static void parts(const game::Gate& gate, const hantei::Aabb<float>& /*region*/, Visit visit) {
        visit(hantei::Aabb<float>{0, 0, 1, 10});
        visit(hantei::Aabb<float>{gate.gap + 1, 0, gate.gap + 2, 10});
    }
};

namespace {

using hantei::Edges;
using hantei::Flow;
using Circle = hantei::Circle<float>;
using Ids = std::vector<int>;
using Pairs = std::vector<std::pair<int, int>>;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float quarter_turn = 1.57079633f;

// Far above the rounding of these small figures, and far below any difference between two answers.
constexpr float tolerance = 1e-3f;

bool is_near(float p, float q) { return std::abs(p - q) <= tolerance; }
bool is_near(Vec p, Vec q) { return is_near(p.x, q.x) && is_near(p.y, q.y); }
bool is_near(Box p, Box q) {
    return is_near(Vec{p.x1, p.y1}, Vec{q.x1, q.y1}) && is_near(Vec{p.x2, p.y2}, Vec{q.x2, q.y2});
}

// A callback for every call, which notes what it was given. Having one type keeps this file quick to compile.
struct Log {
    Pairs pairs;
    Ids ids;
    float amount = -1;  // The last depth, time or distance.
    Vec normal = {0, 0};

    void operator()(const Sprite& p, const Sprite& q) { pairs.emplace_back(p.id, q.id); }
    void operator()(const Sprite& p, const Sprite& q, const hantei::Contact<float>& contact) {
        (*this)(p, q);
        amount = contact.depth;
        normal = contact.normal;
    }
    void operator()(const Sprite& p, const Sprite& q, const hantei::Impact<float>& impact) {
        (*this)(p, q);
        amount = impact.time;
        normal = impact.normal;
    }
    void operator()(const Sprite& found) { ids.push_back(found.id); }
    void operator()(const Sprite& found, const hantei::Impact<float>& impact) {
        (*this)(found);
        amount = impact.time;
        normal = impact.normal;
    }
    void operator()(const Sprite& found, float distance) {
        (*this)(found);
        amount = distance;
    }
    void operator()(int id_a, int id_b) { pairs.emplace_back(id_a, id_b); }

    // Each of these two also forgets what was noted, ready for the next call.
    bool saw(const Pairs& expected) { return std::exchange(pairs, {}) == expected; }
    bool found(const Ids& expected) { return std::exchange(ids, {}) == expected; }

    bool ended_with(float expected_amount, Vec expected_normal) const {
        return is_near(amount, expected_amount) && is_near(normal, expected_normal);
    }
};

// Hands out memory, and knows whether all of it came back.
struct Resource {
    std::size_t bytes_out = 0;
    bool was_used = false;

    void* allocate(std::size_t bytes, std::size_t alignment) {
        bytes_out += bytes;
        was_used = true;
        return ::operator new(bytes, std::align_val_t(alignment));
    }
    void deallocate(void* pointer, std::size_t bytes, std::size_t alignment) {
        bytes_out -= bytes;
        ::operator delete(pointer, std::align_val_t(alignment));
    }
};

// Jobs may run in any order, so this runs them from last to first.
struct Backwards : hantei::Executor {
    std::size_t concurrency() const override { return 3; }
    void run(std::size_t count, hantei::Executor::Job job) override {
        for (std::size_t index = count; index > 0; --index) job(index - 1);
    }
};

// 0 overlaps 1 by 2, 1 only touches 2, and 3 stands apart.
Sprites row_of_four() {
    return {{{0, 0, 10, 10}, 0}, {{8, 0, 18, 10}, 1}, {{18, 0, 28, 10}, 2}, {{50, 0, 60, 10}, 3}};
}

// 10 overlaps 0 and 1 of that row, and 11 only touches 3.
Sprites two_visitors() { return {{{7, 0, 11, 10}, 10}, {{60, 0, 70, 10}, 11}}; }

// What the nested loop finds within the board: the tile to the right, and then the three below.
Pairs neighbours() {
    Pairs pairs;
    for (int id = 0; id < board_tiles; ++id) {
        const bool has_left = id % board_side > 0;
        const bool has_right = id % board_side < board_side - 1;
        if (has_right) pairs.emplace_back(id, id + 1);
        if (id + board_side >= board_tiles) continue;
        if (has_left) pairs.emplace_back(id, id + board_side - 1);
        pairs.emplace_back(id, id + board_side);
        if (has_right) pairs.emplace_back(id, id + board_side + 1);
    }
    return pairs;
}

Pairs each_with_itself() {
    Pairs pairs;
    for (int id = 0; id < board_tiles; ++id) pairs.emplace_back(id, id);
    return pairs;
}

// Makes a check in its four forms: free, free with an edge rule, and as a member under each rule. Each must
// report the hits that its rule gives, and `log` must see those pairs.
#define EXPECT_CHECK(closed_pairs, half_open_pairs, call, ...)                                \
    EXPECT(hantei::call(__VA_ARGS__).hits == (closed_pairs).size() && log.saw(closed_pairs)); \
    EXPECT(closed.call(__VA_ARGS__).hits == (closed_pairs).size() && log.saw(closed_pairs));  \
    EXPECT(hantei::call(Edges::half_open, __VA_ARGS__).hits == (half_open_pairs).size() &&    \
           log.saw(half_open_pairs));                                                         \
    EXPECT(half_open.call(__VA_ARGS__).hits == (half_open_pairs).size() && log.saw(half_open_pairs))

void test_checks() {
    hantei::Checker closed;
    hantei::Checker half_open(Edges::half_open);
    Sprites row = row_of_four();
    Sprites visitors = two_visitors();
    Log log;
    Log back;

    const Pairs touching{{10, 0}, {10, 1}, {11, 3}};
    const Pairs overlapping{{10, 0}, {10, 1}};
    EXPECT_CHECK(touching, overlapping, hitcheck, visitors, row, log);
    EXPECT_CHECK(touching, overlapping, hitcheck, visitors, row, log, back);
    EXPECT_CHECK(touching, overlapping, hitcheck_contacts, visitors, row, log);
    EXPECT_CHECK(touching, overlapping, hitcheck_contacts, visitors, row, log, back);
    EXPECT(log.ended_with(3, {1, 0}) && back.ended_with(3, {-1, 0}));

    const Pairs touching_within{{0, 1}, {1, 2}};
    const Pairs overlapping_within{{0, 1}};
    EXPECT_CHECK(touching_within, overlapping_within, hitcheck_self, row, log);
    EXPECT_CHECK(touching_within, overlapping_within, hitcheck_self, row, log, back);
    EXPECT_CHECK(touching_within, overlapping_within, hitcheck_contacts_self, row, log);
    EXPECT_CHECK(touching_within, overlapping_within, hitcheck_contacts_self, row, log, back);
    EXPECT(log.ended_with(2, {1, 0}) && back.ended_with(2, {-1, 0}));

    const Pairs touching_both_ways{{0, 1}, {1, 0}, {1, 2}, {2, 1}};
    const Pairs overlapping_both_ways{{0, 1}, {1, 0}};
    EXPECT_CHECK(touching_both_ways, overlapping_both_ways, hitcheck_others, row, log);
    EXPECT_CHECK(touching_both_ways, overlapping_both_ways, hitcheck_others, row, log, back);

    // These give indices, not ids.
    const Pairs touching_indices{{0, 0}, {0, 1}, {1, 3}};
    const Pairs overlapping_indices{{0, 0}, {0, 1}};
    EXPECT_CHECK(touching_indices, overlapping_indices, hitcheck_pairs, visitors, row, log.pairs);
    EXPECT_CHECK(touching_within, overlapping_within, hitcheck_pairs_self, row, log.pairs);

    EXPECT(hantei::hitcheck_count(visitors, row).hits == 3);
    EXPECT(hantei::hitcheck_count(Edges::closed, visitors, row).hits == 3);
    EXPECT(hantei::hitcheck_count(Edges::half_open, visitors, row).hits == 2);
    EXPECT(half_open.hitcheck_count(visitors, row).hits == 2);
    EXPECT(hantei::hitcheck_count_self(row).hits == 2);
    EXPECT(hantei::hitcheck_count_self(Edges::half_open, row).hits == 1);
    EXPECT(half_open.hitcheck_count_self(row).hits == 1);

    // `hit` follows each `shot`, with the objects the other way round.
    hantei::hitcheck_self(row, log, log);
    EXPECT(log.saw({{0, 1}, {1, 0}, {1, 2}, {2, 1}}));

    struct Edge {
        std::uint16_t from, to;
    };
    std::vector<Edge> edges{{7, 7}};
    hantei::hitcheck_pairs_self(row, edges);
    EXPECT(edges.size() == 3 && edges[0].from == 7 && edges[2].from == 1 && edges[2].to == 2);
}

void test_swept_checks() {
    hantei::Checker closed;
    hantei::Checker half_open(Edges::half_open);
    Log log;
    Log back;

    // The shot meets wall 2 at time 0.1, slides along wall 1 from time 0.3, and meets wall 0 at time 0.5.
    Sprites walls{{{52, 0, 60, 10}, 0}, {{32, 6, 40, 10}, 1}, {{12, 0, 20, 10}, 2}};
    Sprites shots{{{0, 4, 2, 6}, 9, {100, 0}}};
    const auto flying = hantei::view(shots).motion(&Sprite::step);
    const Pairs touching{{9, 2}, {9, 1}, {9, 0}};
    const Pairs entering{{9, 2}, {9, 0}};
    EXPECT_CHECK(touching, entering, hitcheck_swept, flying, walls, log);
    EXPECT_CHECK(touching, entering, hitcheck_swept, flying, walls, log, back);
    EXPECT(log.ended_with(0.5f, {1, 0}) && back.ended_with(0.5f, {-1, 0}));

    const hantei::Index<Sprites> level(walls);
    hantei::hitcheck_swept(flying, level, log);
    EXPECT(log.saw(touching));

    shots.insert(shots.end(), walls.begin(), walls.end());
    EXPECT_CHECK(touching, entering, hitcheck_swept_self, flying, log);
    EXPECT_CHECK(touching, entering, hitcheck_swept_self, flying, log, back);
    EXPECT(log.ended_with(0.5f, {1, 0}) && back.ended_with(0.5f, {-1, 0}));

    // Every other dot moves 8 to the right, and reaches its neighbour, 6 away.
    shots = board(4);
    for (Sprite& dot : shots) dot.step.x = dot.id % 2 == 0 ? 8.0f : 0.0f;
    EXPECT(hantei::hitcheck_swept_self(flying, log).hits == board_tiles / 2);
    EXPECT(log.ended_with(0.75f, {1, 0}));
}

void test_callbacks() {
    Sprites row = row_of_four();
    Sprites visitors = two_visitors();

    hantei::hitcheck(visitors, row, &Sprite::shoot, &Sprite::suffer);
    EXPECT(visitors[0].shots == 2 && visitors[0].wounds == 0 && row[3].wounds == 1 && row[2].wounds == 0);

    using Callback = Flow (*)(Sprite&, Sprite&);
    const auto hits_with = [](Sprites a, Sprites b, Callback shot) {
        return hantei::hitcheck(a, b, shot).hits;
    };
    const Callback go_on = [](Sprite&, Sprite&) { return Flow::next; };
    const Callback skip = [](Sprite&, Sprite&) { return Flow::next_object; };
    const Callback stop = [](Sprite&, Sprite&) { return Flow::stop; };
    const Callback flag = [](Sprite& shot, Sprite&) {
        shot.deleted = true;
        return Flow::next;
    };
    const Callback move_away = [](Sprite& shot, Sprite&) {
        shot.hitbox = {-9, -9, -8, -8};
        return Flow::next;
    };
    const Callback give_up = [](Sprite&, Sprite&) -> Flow { throw std::runtime_error("from a callback"); };

    EXPECT(hits_with(visitors, row, go_on) == 3);
    EXPECT(hits_with(board(), board(), go_on) == board_tiles + 2 * board_pairs);
    EXPECT(hits_with(visitors, row, stop) == 1);
    EXPECT(hits_with(board(), board(), stop) == 1);
    for (const Callback once_each : {skip, flag, move_away}) {
        EXPECT(hits_with(visitors, row, once_each) == 2);
        EXPECT(hits_with(board(), board(), once_each) == board_tiles);
    }
    EXPECT(raises<std::runtime_error>([&] { return hits_with(board(), board(), give_up); }));

    // A callback may use the checker that called it, and newcomers wait for the next call.
    hantei::Checker checker;
    std::function<void(Sprite&, Sprite&)> action = [&](Sprite&, Sprite&) {
        EXPECT(checker.hitcheck_count_self(visitors).hits == 0);
        row.push_back({{0, 0, 99, 10}});
    };
    EXPECT(checker.hitcheck(visitors, row, action).hits == 3 && row.size() == 7);

    static_assert(std::is_base_of_v<std::logic_error, hantei::Error>);
    action = [&](Sprite&, Sprite&) { row.pop_back(); };
    EXPECT(raises([&] { return checker.hitcheck(visitors, row, action); }));
}

void test_results() {
    Sprites row = row_of_four();
    Sprites visitors = two_visitors();
    const hantei::Result clean = hantei::hitcheck_count(visitors, row);
    EXPECT(clean.hits == 3 && clean.invalid == 0 && !clean.first_invalid);

    row[1].hitbox.x1 = not_a_number;
    row[2].hitbox = {5, 5, 0, 0};
    const auto [hits, invalid, first_invalid] = hantei::hitcheck_count(visitors, row);
    EXPECT(hits == 2 && invalid == 2);
    const hantei::Result::Place place = first_invalid.value();
    EXPECT(place.set == 1 && place.index == 1);
    const auto [set, index] = place;
    EXPECT(set == 1 && index == 1);

    // The last tile is in a corner, where it has three neighbours.
    Sprites tiles = board();
    tiles.back().hitbox.y2 = not_a_number;
    const hantei::Result large = hantei::hitcheck_count_self(tiles);
    EXPECT(large.hits == board_pairs - 3 && large.invalid == 1);
    EXPECT(large.first_invalid.value().set == 0 && large.first_invalid.value().index == board_tiles - 1);

    static_assert(hantei::max_set_size == std::size_t{1} << 29);
}

void expect_board(hantei::Checker& checker) {
    Sprites tiles = board();
    Sprites dots = board(4);
    for (Sprite& dot : dots) dot.hitbox = Box::from_xywh(dot.hitbox.x1 + 3, dot.hitbox.y1 + 3, 4, 4);
    const bool touching_hits = checker.options().edges == Edges::closed;
    Log log;
    checker.hitcheck_self(tiles, log);
    EXPECT(log.saw(touching_hits ? neighbours() : Pairs{}));
    checker.hitcheck(dots, tiles, log);
    EXPECT(log.saw(each_with_itself()));
    EXPECT(checker.hitcheck_others(tiles, log).hits == (touching_hits ? 2U * board_pairs : 0U));
}

void test_checker() {
    hantei::Options options;
    EXPECT(options.edges == Edges::closed && options.simd == hantei::Simd::best);
    EXPECT(options.pair_buffer_bytes == std::size_t{32} << 20 && options.executor == nullptr);

    hantei::Checker plain;
    expect_board(plain);

    options.edges = Edges::half_open;
    options.pair_buffer_bytes = 1;
    hantei::Checker original(options);
    hantei::Checker copy(original);
    hantei::Checker moved(std::move(original));
    hantei::Checker assigned;
    assigned = copy;
    hantei::Checker move_assigned;
    move_assigned = hantei::Checker(options);
    for (hantei::Checker* checker : {&copy, &moved, &assigned, &move_assigned}) {
        EXPECT(checker->options().edges == Edges::half_open && checker->options().pair_buffer_bytes == 1);
        expect_board(*checker);
    }

    using hantei::Simd;
    EXPECT(hantei::supported(Simd::best) && hantei::supported(Simd::scalar));
    EXPECT(hantei::best_simd() != Simd::best && hantei::supported(hantei::best_simd()));
    options.edges = Edges::closed;
    for (const Simd simd : {Simd::best, Simd::scalar, Simd::sse2, Simd::avx2, Simd::avx512, Simd::neon}) {
        options.simd = simd;
        if (hantei::supported(simd)) {
            hantei::Checker forced(options);
            expect_board(forced);
        } else {
            EXPECT(raises([&] { return hantei::Checker(options); }));
        }
    }
}

void test_memory() {
    Resource resource;
    const hantei::Memory memory(&resource);
    void* const block = memory.allocate(24);
    EXPECT(block != nullptr && resource.bytes_out >= 24);
    memory.deallocate(block, 24);
    EXPECT(resource.bytes_out == 0);

    const hantei::Memory heap;
    heap.deallocate(heap.allocate(24), 24);

    hantei::Options options;
    options.memory = &resource;
    for (const hantei::Checker& model :
         {hantei::Checker(memory), hantei::Checker(Edges::half_open, memory), hantei::Checker(options)}) {
        resource.was_used = false;
        hantei::Checker checker(model);
        expect_board(checker);
        EXPECT(resource.was_used);
    }
    EXPECT(resource.bytes_out == 0);

#ifdef __cpp_lib_memory_resource
    std::pmr::monotonic_buffer_resource arena;
    hantei::Checker in_arena(Edges::closed, &arena);
    expect_board(in_arena);
#endif
}

void test_threads() {
    Backwards backwards;
    hantei::ThreadPool two(2);
    hantei::ThreadPool all_cores;
    EXPECT(two.concurrency() == 2 && all_cores.concurrency() >= 1);

    for (hantei::Executor* executor : std::array<hantei::Executor*, 3>{&backwards, &two, &all_cores}) {
        Ids done(3);
        const auto work = [&](std::size_t index) { ++done[index]; };
        executor->run(done.size(), hantei::Executor::Job(&work));
        EXPECT(done == Ids{1, 1, 1});

        hantei::Options options;
        options.executor = executor;
        hantei::Checker checker(options);
        EXPECT(checker.options().executor == executor);
        expect_board(checker);
    }
}

template <class Set>
std::uint64_t pairs_in(Set&& set) {
    return hantei::hitcheck_count_self(set).hits;
}

void test_elements() {
    Sprites row = row_of_four();
    const Box boxes[] = {row[0].hitbox, row[1].hitbox, row[2].hitbox};
    EXPECT(pairs_in(boxes) == 2);
    EXPECT(pairs_in(std::forward_list<Sprite>(row.begin(), row.end())) == 2);
    EXPECT(pairs_in(std::vector<Sprite*>{&row[0], nullptr, &row[1]}) == 1);
    EXPECT(pairs_in(std::vector<std::optional<Sprite>>{row[0], std::nullopt, row[1]}) == 1);
    EXPECT(pairs_in(std::vector<std::reference_wrapper<Sprite>>{row[0], row[1]}) == 1);

    const std::array<std::unique_ptr<Sprite>, 2> owned{std::make_unique<Sprite>(row[0]), nullptr};
    const std::array<std::shared_ptr<Sprite>, 2> shared{nullptr, std::make_shared<Sprite>(row[1])};
    Log log;
    hantei::hitcheck(owned, shared, log);
    EXPECT(log.saw({{0, 1}}));

    struct Ship {
        int x, health;
        hantei::Aabb<int> hitbox() const { return {x, 0, x + 10, 10}; }
        bool deleted() const { return health == 0; }
    };
    EXPECT(pairs_in(std::vector<Ship>{{0, 1}, {5, 0}, {10, 1}}) == 1);
    EXPECT(pairs_in(std::vector<game::Crate>{{{{0, 0, 10, 10}}}, {{{5, 5, 10, 10}}}}) == 1);

    using FixedBox = hantei::Aabb<game::Fixed>;
    EXPECT(pairs_in(
               std::vector<FixedBox>{{{0}, {0}, {2}, {2}}, {{1}, {1}, {3}, {3}}, {{4}, {4}, {5}, {5}}}) == 1);

    // The circles' bounds overlap, but only the box reaches both circles.
    using Shape = std::variant<Circle, Box>;
    EXPECT(pairs_in(std::vector<Shape>{Circle{{0, 0}, 5}, Circle{{8, 8}, 5}, Box{3, 3, 5, 5}}) == 2);

    row[1].deleted = true;
    EXPECT(pairs_in(row) == 0);
}

void test_adapters() {
    const SDL_Rect sdl[] = {{0, 0, 10, 10}, {10, 0, 10, 10}, {5, 5, -2, 2}};
    const hantei::Result result = hantei::hitcheck_count_self(sdl);
    EXPECT(result.hits == 1 && result.invalid == 1);
    EXPECT(hantei::hitcheck_count_self(Edges::half_open, sdl).hits == 0);
    EXPECT(hantei::Traits<SDL_FRect>::hitbox(SDL_FRect{1, 2, 3, 4}) == Box{1, 2, 4, 6});

    const sf::Rect<float> sfml[] = {{0, 0, 10, 10}, {12, 0, -4, 4}};
    EXPECT(pairs_in(sfml) == 1);
    EXPECT(hantei::Traits<sf::Rect<int>>::hitbox({1, 2, 3, 4}) == hantei::Aabb<int>{1, 2, 4, 6});
}

template <class Set, class Projections>
bool is_view(const hantei::View<Set, Projections>& /*view*/) {
    return true;
}

void test_views() {
    struct Rock {
        Box bounds;
        bool is_active;
    };
    std::vector<Rock> rocks{{{0, 0, 2, 2}, true}, {{1, 1, 3, 3}, false}, {{2, 2, 4, 4}, true}};
    EXPECT(is_view(hantei::view(rocks, &Rock::bounds)));
    EXPECT(pairs_in(hantei::view(rocks, &Rock::bounds)) == 3);
    EXPECT(pairs_in(hantei::view(rocks, &Rock::bounds, [](const Rock& rock) { return rock.is_active; })) ==
           0);
    EXPECT(pairs_in(hantei::view(rocks, &Rock::bounds, hantei::alive(&Rock::is_active))) == 1);

    Sprites row = row_of_four();
    Log log;
    hantei::hitcheck(hantei::one(row[1]), hantei::view(row), log);
    EXPECT(log.saw({{1, 0}, {1, 1}, {1, 2}}));
    EXPECT(hantei::hitcheck_count(row, hantei::one(Box{9, 0, 9, 1})).hits == 2);

    std::map<int, Sprite> by_key{{7, row[0]}, {3, row[1]}};
    hantei::hitcheck_self(hantei::values(by_key), log);
    EXPECT(log.saw({{1, 0}}));

    const auto box_at = [&](std::size_t index) { return row[index].hitbox; };
    const auto numbered = hantei::view(hantei::indices(row.size()), box_at);
    hantei::hitcheck_self(numbered, [&](std::size_t i, std::size_t j) { log(int(i), int(j)); });
    EXPECT(log.saw({{0, 1}, {1, 2}}));
    EXPECT(hantei::nearest(numbered, Vec{70, 5}).value().object == 3);
    EXPECT(raises([] { return hantei::indices(-1); }));
    EXPECT(raises([&] { return pairs_in(hantei::view(hantei::indices(hantei::max_set_size + 1), box_at)); }));

    // As on a chessboard, but each colour hits only the other. That leaves the pairs that share a side.
    Sprites tiles = board();
    for (Sprite& tile : tiles) {
        const bool is_white = (tile.id + tile.id / board_side) % 2 == 0;
        tile.layer = is_white ? 1 : 2;
        tile.mask = is_white ? 2 : 1;
    }
    constexpr int shared_sides = 2 * board_side * (board_side - 1);
    EXPECT(pairs_in(hantei::view(tiles).layers(&Sprite::layer, &Sprite::mask)) == shared_sides);
    EXPECT(pairs_in(hantei::view(row).layers(game::Team::blue, game::Team::blue)) == 2);
    EXPECT(pairs_in(hantei::view(row).layers(game::Team::blue, game::Team::red)) == 0);
}

void test_traits() {
    using game::Name;
    using game::Team;
    std::vector<game::Unit> units{{0, false, Team::red, Team::blue, 0, Name::cat},
                                  {2, false, Team::red, Team::blue, 0, Name::bob},
                                  {11, false, Team::blue, Team::red, -4, Name::ann}};
    hantei::Tracker<Name> tracker;
    EXPECT(tracker.update_self(units, nullptr, nullptr, nullptr).hits == 1);
    EXPECT(tracker.contains(Name::bob, Name::ann));

    units[1].is_gone = true;
    float time = -1;
    const auto note = [&](game::Unit&, game::Unit&, const hantei::Impact<float>& impact) {
        time = impact.time;
    };
    EXPECT(hantei::hitcheck_swept_self(units, note).hits == 1 && is_near(time, 0.25f));

    // The two sets may have different types of id.
    Sprites row = row_of_four();
    hantei::Tracker<Name, int> mixed;
    mixed.update(units, hantei::view(row).layers(Team::red, Team::blue).id(&Sprite::id), nullptr, nullptr,
                 nullptr);
    Ids ended;
    mixed.clear([&](Name name, int id) { ended.push_back(name == Name::ann ? id : -1); });
    EXPECT(ended == Ids{1, 2});
}

void test_index() {
    using Index = hantei::Index<Sprites>;
    static_assert(!std::is_copy_constructible_v<Index> && !std::is_copy_assignable_v<Index>);
    Sprites row = row_of_four();
    Sprites visitors = two_visitors();
    Log log;

    Index index;
    EXPECT(index.size() == 0 && hantei::hitcheck(visitors, index, log).hits == 0);
    index.rebuild(row);
    EXPECT(index.size() == 4);
    hantei::hitcheck(visitors, index, log);
    EXPECT(log.saw({{10, 0}, {10, 1}, {11, 3}}));
    hantei::hitcheck(Edges::half_open, index, visitors, log);
    EXPECT(log.saw({{0, 10}, {1, 10}}));
    hantei::hitcheck_self(index, log);
    EXPECT(log.saw({{0, 1}, {1, 2}}));

    // Flags are read afresh in every call.
    row[0].deleted = true;
    Index moved(row);  // By the upgrade step of 2.0. It was moved from `index`.
    hantei::hitcheck(visitors, moved, log);
    EXPECT(log.saw({{10, 1}, {11, 3}}));
    EXPECT(raises(
        [&] { return hantei::hitcheck(visitors, moved, [&](Sprite&, Sprite&) { moved.rebuild(row); }); }));

    Sprites tiles = board();
    Resource resource;
    {
        const hantei::Memory memory(&resource);
        Index level(memory);
        EXPECT(level.size() == 0);
        level.rebuild(tiles);  // By the upgrade step of 2.0. It was assigned an Index.
        EXPECT(level.size() == board_tiles && resource.was_used);
        Sprites dots = board(4);
        hantei::hitcheck(Edges::half_open, dots, level, log);
        EXPECT(log.saw(each_with_itself()));
        hantei::hitcheck_self(level, log);
        EXPECT(log.saw(neighbours()));
    }
    EXPECT(resource.bytes_out == 0);

    // The type may be deduced, and an index of a view notes its layers, which queries ignore.
    const hantei::Index deduced(row);
    EXPECT(deduced.size() == 4);
    const hantei::Index layered(hantei::view(row).layers(1U, 2U));
    EXPECT(hantei::hitcheck_count(hantei::view(visitors).layers(2U, 1U), layered).hits == 2);
    EXPECT(hantei::hitcheck_count(hantei::view(visitors).layers(1U, 1U), layered).hits == 0);
    EXPECT(layered.query_any(Vec{55, 5}));
}

// Makes a query in its three forms: on a plain set, on an Index, and as a member of the Index. `holds` is
// about `answer`.
#define EXPECT_QUERY(holds, call, ...)                                         \
    {                                                                          \
        [[maybe_unused]] const auto answer = hantei::call(set, __VA_ARGS__);   \
        EXPECT(holds);                                                         \
    }                                                                          \
    {                                                                          \
        [[maybe_unused]] const auto answer = hantei::call(index, __VA_ARGS__); \
        EXPECT(holds);                                                         \
    }                                                                          \
    {                                                                          \
        [[maybe_unused]] const auto answer = index.call(__VA_ARGS__);          \
        EXPECT(holds);                                                         \
    }                                                                          \
    static_cast<void>(0)

// `set` is the row of four, and perhaps more that is out of reach.
void test_queries(Sprites set) {
    const hantei::Index<Sprites> index(set);
    const auto is_odd = [](const Sprite& sprite) { return sprite.id % 2 == 1; };
    Log log;

    const Box gap{28, 0, 40, 10};
    const Box middle{9, 0, 18, 10};
    EXPECT_QUERY(answer.hits == 3 && log.found({0, 1, 2}), query, middle, log);
    EXPECT_QUERY(answer.hits == 2 && log.found({0, 1}), query, middle, Edges::half_open, log);
    EXPECT_QUERY(log.found({2, 3}), query, Circle{{39, 5}, 12}, log);
    EXPECT_QUERY(answer, query_any, gap);
    EXPECT_QUERY(!answer, query_any, gap, Edges::half_open);
    EXPECT_QUERY(!answer, query_any, gap, is_odd);
    EXPECT_QUERY(answer, query_any, middle, Edges::half_open, is_odd);

    const Vec eye{40, 5};
    const Vec left{-40, 0};
    const Box slider{40, 10, 42, 12};
    EXPECT_QUERY(answer && answer->object == &set[2] && answer->index == 2, raycast, eye, left);
    EXPECT_QUERY(answer && is_near(answer->time, 0.3f) && is_near(answer->normal, {-1, 0}), raycast, eye,
                 left);
    EXPECT_QUERY(answer && answer->index == 1, raycast, eye, left, is_odd);
    EXPECT_QUERY(answer && answer->index == 1, raycast, slider, left, Edges::closed, is_odd);
    EXPECT_QUERY(!answer, raycast, slider, left, Edges::half_open);
    EXPECT_QUERY(log.found({2, 1, 0}) && log.ended_with(0.75f, {-1, 0}), raycast_all, eye, left, log);
    EXPECT_QUERY(answer.hits == 0, raycast_all, slider, left, Edges::half_open, log);

    // From this spot the four are 25, 17, 7 and 15 away.
    const Vec spot{35, 5};
    EXPECT_QUERY(answer && answer->object == &set[2] && is_near(answer->distance, 7), nearest, spot);
    EXPECT_QUERY(!answer, nearest, spot, 6.0f);
    EXPECT_QUERY(answer && answer->index == 3, nearest, spot, is_odd);
    EXPECT_QUERY(!answer, nearest, spot, 14, is_odd);
    EXPECT_QUERY(answer.hits == 3 && log.found({2, 3, 1}) && is_near(log.amount, 17), k_nearest, spot, 3,
                 log);
    EXPECT_QUERY(log.found({2, 3}), k_nearest, spot, 3, 16.0f, log);
    EXPECT_QUERY(log.found({3, 1}), k_nearest, spot, 2, log, is_odd);
    EXPECT_QUERY(log.found({3}), k_nearest, spot, 2, 16.0f, log, is_odd);

    // The odd inputs.
    EXPECT_QUERY(!answer, query_any, Box{9, 9, 0, 0});
    EXPECT_QUERY(!answer, raycast, eye, Vec{not_a_number, 0});
    EXPECT_QUERY(!answer, raycast, eye, Vec{-infinity, 0});
    EXPECT_QUERY(!answer, nearest, spot, -1.0f);
    EXPECT_QUERY(!answer, nearest, spot, not_a_number);
    EXPECT_QUERY(answer && answer->index == 0 && answer->time == 0, raycast, Vec{9, 5}, Vec{0, 0});
    EXPECT(raises([&] { return hantei::k_nearest(set, spot, -1, log); }));

    const hantei::RayHit<Sprite*, float> ray_hit = hantei::raycast(set, eye, {-40, 0}).value();
    const auto [struck, struck_index, time, normal] = ray_hit;
    EXPECT(struck == &set[2] && struck_index == 2 && is_near(time, 0.3f) && is_near(normal, {-1, 0}));
    const hantei::Nearest<Sprite*, float> closest = hantei::nearest(set, spot).value();
    const auto [object, object_index, distance] = closest;
    EXPECT(object == &set[2] && object_index == 2 && is_near(distance, 7));
    EXPECT(index.query_any({9, 5}) && index.raycast({40, 5}, {-40, 0}) && index.nearest({35, 5}));

    set[2].deleted = true;
    EXPECT_QUERY(answer && answer->index == 3, nearest, spot);
    EXPECT_QUERY(answer.hits == set.size() - 1, k_nearest, spot, 2 * board_tiles, log);
    set.clear();
    EXPECT(!hantei::nearest(set, spot));
}

Sprites row_and_far_board() {
    Sprites set = row_of_four();
    for (Sprite tile : board()) {
        tile.hitbox = Box::from_xywh(tile.hitbox.x1, tile.hitbox.y1 + 100, 10, 10);
        set.push_back(tile);
    }
    return set;
}

void test_tracker() {
    using Tracker = hantei::Tracker<int>;
    static_assert(std::is_same_v<Tracker, hantei::Tracker<int, int>>);
    Sprites row = row_of_four();
    Sprites visitors = two_visitors();
    const auto named_row = hantei::view(row).id(&Sprite::id);
    const auto named_visitors = hantei::view(visitors).id(&Sprite::id);
    Log entered;
    Log stayed;
    Log exited;

    Tracker tracker;
    EXPECT(tracker.update(named_visitors, named_row, entered, stayed, exited).hits == 3);
    EXPECT(entered.saw({{10, 0}, {10, 1}, {11, 3}}) && stayed.saw({}) && exited.saw({}));
    EXPECT(tracker.size() == 3 && tracker.contains(10, 1) && !tracker.contains(1, 10));

    Tracker snapshot(tracker);
    visitors[0].hitbox = {15, 0, 20, 10};
    visitors.pop_back();
    tracker.update(named_visitors, named_row, entered, stayed, exited);
    EXPECT(entered.saw({{10, 2}}) && stayed.saw({{10, 1}}) && exited.saw({{10, 0}, {11, 3}}));

    tracker = snapshot;
    Tracker moved(std::move(snapshot));
    EXPECT(tracker.contains(11, 3) && moved.contains(11, 3));
    tracker.clear(exited);
    EXPECT(exited.saw({{10, 0}, {10, 1}, {11, 3}}) && tracker.size() == 0);
    tracker = std::move(moved);
    EXPECT(tracker.size() == 3);
    tracker.clear(nullptr);

    row[0].id = 5;
    tracker.update_self(named_row, entered, stayed, exited);
    EXPECT(entered.saw({{5, 1}, {1, 2}}) && tracker.contains(1, 5) && tracker.contains(5, 1));
    row[0].deleted = true;
    tracker.update_self(named_row, entered, stayed, exited);
    EXPECT(stayed.saw({{1, 2}}) && exited.saw({{1, 5}}));
    row[3].id = 1;
    EXPECT(raises([&] { return tracker.update_self(named_row, entered, stayed, exited); }));

    Resource resource;
    const hantei::Memory memory(&resource);
    hantei::Options options;
    options.edges = Edges::half_open;
    EXPECT(Tracker(options).options().edges == Edges::half_open);
    EXPECT(Tracker(Edges::half_open).options().edges == Edges::half_open);
    EXPECT(Tracker(Edges::half_open, memory).options().edges == Edges::half_open);

    row = board();
    Tracker large(memory);
    large.update_self(named_row, entered, stayed, exited);
    large.update_self(named_row, entered, stayed, exited);
    large.clear(exited);
    EXPECT(entered.saw(neighbours()) && stayed.saw(neighbours()) && exited.saw(neighbours()));
    EXPECT(resource.was_used);
}

void test_boxes_and_vectors() {
    constexpr Box box = Box::from_xywh(1, 2, 3, 4);
    static_assert(box == Box{1, 2, 4, 6} && box != Box{1, 2, 4, 7});
    const auto [x1, y1, x2, y2] = box;
    EXPECT(x1 == 1 && y1 == 2 && x2 == 4 && y2 == 6);
    EXPECT(box.x1 == 1 && box.y1 == 2 && box.x2 == 4 && box.y2 == 6);
    EXPECT(Box::from_xywh(4, 6, -3, -4) == box);
    EXPECT(!hantei::is_valid(Box::from_xywh(0, 0, not_a_number, 1)));
    constexpr int most = std::numeric_limits<int>::max();
    EXPECT(hantei::Aabb<int>::from_xywh(5, 0, most, 1) == hantei::Aabb{5, 0, most, 1});

    Vec v{3, 4};
    const auto [x, y] = v;
    EXPECT(x == 3 && y == 4 && v == hantei::Vec2{3.0f, 4.0f} && v != Vec{4, 3});
    EXPECT(v + Vec{1, 2} == Vec{4, 6} && v - Vec{1, 2} == Vec{2, 2} && -v == Vec{-3, -4});
    EXPECT(v * 2 == Vec{6, 8} && 2 * v == Vec{6, 8} && v / 2 == Vec{1.5f, 2});
    v += Vec{2, 2};
    v -= Vec{1, 0};
    v *= 3;
    v /= 2;
    EXPECT(v == Vec{6, 9});
    EXPECT(hantei::Vec2<int>{3, 4} * 2 == hantei::Vec2<int>{6, 8});
}

// `shape` has the bounds `expected`, and its right end is at (10, 5).
template <class Shape>
void expect_shape(const Shape& shape, Box expected) {
    EXPECT(hantei::is_valid(shape) && is_near(hantei::bounds(shape), expected));

    const Circle apart{{15, 5}, 2};
    EXPECT(!hantei::overlaps(shape, apart) && !hantei::contact(shape, apart));
    EXPECT(is_near(hantei::distance(shape, apart), 3));
    const hantei::Impact<float> impact = hantei::sweep(shape, Vec{6, 0}, apart).value();
    EXPECT(is_near(impact.time, 0.5f) && is_near(impact.normal, {1, 0}));
    EXPECT(!hantei::sweep(shape, Vec{-6, 0}, apart));

    const Circle sunk{{11, 5}, 2};
    EXPECT(hantei::overlaps(shape, sunk) && hantei::distance(shape, sunk) == 0);
    const hantei::Contact<float> contact = hantei::contact(shape, sunk).value();
    EXPECT(is_near(contact.depth, 1) && is_near(contact.normal, {1, 0}));
}

void test_shapes() {
    const Box square{0, 0, 10, 10};
    const Circle circle{{5, 5}, 5};
    const hantei::Segment<float> segment{{0, 5}, {10, 5}};
    const hantei::Capsule<float> capsule{{2, 5}, {8, 5}, 2};
    const hantei::Triangle<float> triangle{{0, 0}, {10, 5}, {0, 10}};
    const hantei::RotatedBox<float> turned{{5, 5}, {2, 5}, quarter_turn};
    const hantei::Polygon<float> diamond{{5, 0}, {10, 5}, {5, 10}, {0, 5}};
    using Part = std::variant<Circle, Box>;
    hantei::Compound<Part> body{Box{0, 0, 2, 10}, Circle{{8, 5}, 2}};

    expect_shape(Vec{10, 5}, {10, 5, 10, 5});
    expect_shape(square, square);
    expect_shape(circle, square);
    expect_shape(segment, {0, 5, 10, 5});
    expect_shape(capsule, {0, 3, 10, 7});
    expect_shape(triangle, square);
    expect_shape(turned, {0, 3, 10, 7});
    expect_shape(diamond, square);
    expect_shape(Part{circle}, square);
    expect_shape(body, square);
    expect_shape(game::Gate{8}, square);
    EXPECT(!hantei::overlaps(Vec{5, 5}, game::Gate{8}));
    EXPECT(!hantei::is_valid(Circle{{0, 0}, -1}));

    // The members' names and their order are both promised, and so is deducing the coordinate type.
    const auto [center, radius] = hantei::Circle{circle.center, circle.radius};
    EXPECT(center == Vec{5, 5} && radius == 5);
    const auto [from, to] = hantei::Segment{segment.a, segment.b};
    EXPECT(from == Vec{0, 5} && to == Vec{10, 5});
    const auto [tail, head, thickness] = hantei::Capsule{capsule.a, capsule.b, capsule.radius};
    EXPECT(tail == Vec{2, 5} && head == Vec{8, 5} && thickness == 2);
    const auto [a, b, c] = hantei::Triangle{triangle.a, triangle.b, triangle.c};
    EXPECT(a == Vec{0, 0} && b == Vec{10, 5} && c == Vec{0, 10});
    const auto [middle, half_size, angle] = hantei::RotatedBox{turned.center, turned.half_size, turned.angle};
    EXPECT(middle == Vec{5, 5} && half_size == Vec{2, 5} && is_near(angle, quarter_turn));

    const Box beside{10, 0, 20, 10};
    EXPECT(hantei::overlaps(square, beside) && !hantei::overlaps(square, beside, Edges::half_open));
    EXPECT(hantei::sweep(square, Vec{0, 5}, beside) &&
           !hantei::sweep(square, Vec{0, 5}, beside, Edges::half_open));
    const auto [push, depth] = hantei::contact(square, Box{0, 8, 10, 20}).value();
    EXPECT(is_near(push, {0, 1}) && is_near(depth, 2));
    const auto [time, normal] = hantei::sweep(square, Vec{0, 8}, Box{0, 12, 10, 20}).value();
    EXPECT(is_near(time, 0.25f) && is_near(normal, {0, 1}));

    // Integers are exact, and are measured in double.
    const hantei::Circle<int> disc{{0, 0}, 5};
    EXPECT(hantei::overlaps(disc, hantei::Vec2<int>{3, 4}) &&
           !hantei::overlaps(disc, hantei::Vec2<int>{4, 4}));
    static_assert(std::is_same_v<decltype(hantei::distance(disc, disc)), double>);
    EXPECT(hantei::overlaps(hantei::Circle<double>{{0, 0}, 1}, hantei::Aabb<double>{0.5, 0.5, 2, 2}));

    // A polygon drops the point that lies on a side.
    const std::vector<Vec> points{{0, 0}, {2, 0}, {4, 0}, {0, 4}};
    const auto wedge = hantei::Polygon<float, 4>::from_points(points);
    EXPECT(wedge.size() == 3 && wedge.end() - wedge.begin() == 3 && wedge[0] == *wedge.begin());
    EXPECT(wedge[0] + wedge[1] + wedge[2] == Vec{4, 4});
    EXPECT(!hantei::is_valid(hantei::Polygon<float>{}));
    EXPECT(raises([] { return hantei::Polygon<float>{{0, 0}, {9, 0}, {2, 2}, {0, 9}}; }));
    EXPECT(raises([] { return hantei::Polygon<float, 4>{{0, 0}, {4, 0}, {5, 2}, {4, 4}, {0, 4}}; }));

    body.push_back(beside);
    body[0] = Box{-5, 0, 2, 10};
    EXPECT(body.size() == 3 && body.end() - body.begin() == 3 && hantei::bounds(body) == Box{-5, 0, 20, 10});
    const auto& fixed_body = body;
    EXPECT(std::get<Box>(fixed_body[2]) == beside && fixed_body.end() - fixed_body.begin() == 3);
    EXPECT(raises([&] { return hantei::Compound<Box, 1>{square, beside}; }));
}

void test_placing() {
    const auto [position, angle, scale, pivot, mirror_x, mirror_y, stretch] = hantei::Placement<float>{};
    EXPECT(position == Vec{0, 0} && angle == 0 && scale == 1 && pivot == Vec{0, 0} && !mirror_x && !mirror_y);

    // From the pivot, (4, 2) is at (3, 1). Mirrored that is (-3, 1), scaled (-6, 2), and turned (-2, -6).
    hantei::Placement<float> at;
    at.position = {100, 50};
    at.pivot = {1, 1};
    at.angle = quarter_turn;
    at.scale = 2;
    at.mirror_x = true;
    at.mirror_y = false;
    const hantei::Placed<Circle> circle = hantei::place(Circle{{4, 2}, 3}, at);
    EXPECT(is_near(circle.center, {98, 44}) && is_near(circle.radius, 6));

    // Each of these reaches from the pivot to that point.
    const Vec from{1, 1};
    const Vec to{4, 2};
    const Box box{1, 1, 4, 2};
    const auto lands_right = [&](const auto& shape) {
        return is_near(hantei::bounds(hantei::place(shape, at)), Box{98, 44, 100, 50});
    };
    static_assert(std::is_same_v<hantei::Placed<Box>, hantei::Polygon<float, 4>>);
    EXPECT(lands_right(box));
    EXPECT(lands_right(hantei::Segment<float>{from, to}));
    EXPECT(lands_right(hantei::Capsule<float>{from, to, 0}));
    EXPECT(lands_right(hantei::Triangle<float>{from, to, {1, 2}}));
    EXPECT(lands_right(hantei::Polygon<float>{from, to, {1, 2}}));
    EXPECT(lands_right(hantei::RotatedBox<float>{{2.5f, 1.5f}, {1.5f, 0.5f}, 0}));
    EXPECT(lands_right(hantei::Compound<std::variant<Circle, Box>>{box}));

    at.mirror_y = true;
    EXPECT(is_near(hantei::place(to, at), {102, 44}));
}

}  // namespace

int main() try {
    test_checks();
    test_swept_checks();
    test_callbacks();
    test_results();
    test_checker();
    test_memory();
    test_threads();
    test_elements();
    test_adapters();
    test_views();
    test_traits();
    test_index();
    test_queries(row_of_four());
    test_queries(row_and_far_board());
    test_tracker();
    test_boxes_and_vectors();
    test_shapes();
    test_placing();
    return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::printf("v1_0.cpp: failed with an exception: %s\n", error.what());
    return 1;
}

#endif
