// Uses every public name that hantei 1.1 added, as a game would. This file changes only by the changelog's
// upgrade steps. If anything else stops it compiling or passing, that has broken the games written for 1.1.
//
// It asserts only what the docs promise, on plain inputs, so no debug text and no exact resting distance.
// Each new pair of types is slow to compile, so most tests share a few.
// RELEASED_TEST_MACROS makes a small program that tests the macros alone.

#ifdef RELEASED_TEST_MACROS
#ifndef HANTEI_ENABLE_ASSERTS
#define HANTEI_ENABLE_ASSERTS
#endif
#ifndef HANTEI_FAST_MATH
#define HANTEI_FAST_MATH
#endif
#ifndef HANTEI_SEPARATE_COMPILATION
#define HANTEI_SEPARATE_COMPILATION
#endif
// Without the vector kernels, the implementation is much quicker to compile.
#ifndef HANTEI_NO_SIMD
#define HANTEI_NO_SIMD
#endif
#undef HANTEI_FORCE_SIMD
#define HANTEI_FORCE_SIMD wasm

#include <hantei/hitcheck.hpp>
#include <hantei/implementation.hpp>
#else
#include <hantei/debug.hpp>
#include <hantei/hantei.hpp>
#include <hantei/mover.hpp>
#include <hantei/threads.hpp>
#include <hantei/tiles.hpp>
#include <hantei/types.hpp>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <limits>
#include <new>
#include <optional>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#if HANTEI_VERSION_MAJOR == 1 && HANTEI_VERSION_MINOR < 1
#error "A game must be able to tell from the version macros that it has the names of 1.1."
#endif

namespace {

int failures = 0;

void expect(bool holds, const char* what, int line) {
    if (holds) return;
    std::printf("v1_1.cpp:%d: failed: %s\n", line, what);
    ++failures;
}

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

using Box = hantei::Aabb<float>;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

// The row is long enough to leave any path that is meant for small sets.
constexpr int row_length = 1000;

// Each of these touches the next.
Box box_in_row(int place) { return Box::from_xywh(10 * float(place), 0, 10, 10); }

}  // namespace

#ifdef RELEASED_TEST_MACROS

int main() {
    // A forced instruction set counts only where it is supported.
    EXPECT(!hantei::supported(hantei::Simd::wasm) && hantei::best_simd() == hantei::Simd::scalar);

    std::vector<Box> row;
    for (int place = 0; place < row_length; ++place) row.push_back(box_in_row(place));
    row.push_back({0, 0, not_a_number, 10});
    const hantei::Result result = hantei::hitcheck_count_self(row);
    EXPECT(result.hits == row_length - 1 && result.invalid == 1);
    return failures == 0 ? 0 : 1;
}

#else

namespace game {

// An engine's vector, which needs no Traits.
struct Vector {
    float x, y;
};

// An engine's rectangle, which does.
struct Rectangle {
    float x, y, width, height;
};

// Types whose hitboxes are those two.
struct Spark {
    Vector place;
};
struct Door {
    Rectangle frame;
};

// A fixed-point number, in 256ths.
struct Fix {
    std::int32_t raw;

    friend bool operator<(Fix a, Fix b) { return a.raw < b.raw; }
    friend bool operator==(Fix a, Fix b) { return a.raw == b.raw; }
    friend Fix operator+(Fix a, Fix b) { return {a.raw + b.raw}; }
    friend Fix operator-(Fix a, Fix b) { return {a.raw - b.raw}; }
};

// Two posts with a gap between them.
struct Gate {};

}  // namespace game

template <>
struct hantei::Traits<game::Rectangle> {
    static Aabb<float> hitbox(const game::Rectangle& r) {
        return Aabb<float>::from_xywh(r.x, r.y, r.width, r.height);
    }
};

template <>
struct hantei::Traits<game::Spark> {
    static game::Vector hitbox(const game::Spark& spark) { return spark.place; }
};

template <>
struct hantei::Traits<game::Door> {
    static game::Rectangle hitbox(const game::Door& door) { return door.frame; }
};

// This spells out the second parameter, which serves a family of types.
template <class T>
struct hantei::NumberTraits<T, std::enable_if_t<std::is_same_v<T, game::Fix>>> {
    static std::int32_t raw(T value) { return value.raw; }
    static T from_raw(std::int32_t raw) { return {raw}; }
};

template <>
struct hantei::ShapeTraits<game::Gate> {
    static Aabb<float> bounds(const game::Gate& /*gate*/) { return {0, 0, 10, 10}; }

    template <class Visit>
    static void parts(const game::Gate& /*gate*/, const Aabb<float>& /*region*/, Visit visit) {
        visit(Aabb<float>{0, 0, 1, 10});
        if (visit.is_done()) return;
        visit(Aabb<float>{9, 0, 10, 10});
    }
};

namespace {

using hantei::Edges;
using Vec = hantei::Vec2<float>;
using Circle = hantei::Circle<float>;
using Outline = hantei::Outline<float>;
using Impact = hantei::Impact<float>;
using Ids = std::vector<int>;
using Pairs = std::vector<std::pair<int, int>>;

constexpr float quarter_turn = 1.57079633f;

// Far above rounding and the mover's skin at these small figures, and far below any difference between two
// answers.
constexpr float tolerance = 1e-2f;

bool is_near(float p, float q) { return std::abs(p - q) <= tolerance; }
bool is_near(Vec p, Vec q) { return is_near(p.x, q.x) && is_near(p.y, q.y); }
bool is_near(Box p, Box q) {
    return is_near(Vec{p.x1, p.y1}, Vec{q.x1, q.y1}) && is_near(Vec{p.x2, p.y2}, Vec{q.x2, q.y2});
}

template <class Action>
bool raises(Action action) {
    try {
        static_cast<void>(action());
    } catch (const hantei::Error&) {
        return true;
    }
    return false;
}

struct Sprite {
    Box hitbox;
    int id = 0;
    Vec step = {0, 0};
    unsigned layer = 1;
};
using Sprites = std::vector<Sprite>;

bool is_odd(const Sprite& sprite) { return sprite.id % 2 == 1; }

// A callback for every call, which notes what it was given. Having one type keeps this file quick to compile.
struct Log {
    Pairs pairs;
    Ids ids;
    float time = -1;

    void operator()(const Sprite& p, const Sprite& q) { pairs.emplace_back(p.id, q.id); }
    void operator()(const Sprite& p, const Sprite& q, const Impact& impact) {
        (*this)(p, q);
        time = impact.time;
    }
    void operator()(const Sprite& found) { ids.push_back(found.id); }
    void operator()(const Sprite& found, const Impact& impact) {
        (*this)(found);
        time = impact.time;
    }
    void operator()(int id_a, int id_b) { pairs.emplace_back(id_a, id_b); }
    void operator()(const hantei::Tile& tile) { pairs.emplace_back(tile.column, tile.row); }

    // Each of these two also forgets what was noted, ready for the next call.
    bool saw(const Pairs& expected) { return std::exchange(pairs, {}) == expected; }
    bool found(const Ids& expected) { return std::exchange(ids, {}) == expected; }
};

// Hands out memory, and knows whether all of it came back.
struct Resource {
    std::size_t bytes_out = 0;

    void* allocate(std::size_t bytes, std::size_t alignment) {
        bytes_out += bytes;
        return ::operator new(bytes, std::align_val_t(alignment));
    }
    void deallocate(void* pointer, std::size_t bytes, std::size_t alignment) {
        bytes_out -= bytes;
        ::operator delete(pointer, std::align_val_t(alignment));
    }
};

// Three squares of 10, from x = 0, 20 and 40, in the layers 1, 2 and 4.
Sprites three_posts() {
    return {{{0, 0, 10, 10}, 0, {0, 0}, 1}, {{20, 0, 30, 10}, 1, {0, 0}, 2}, {{40, 0, 50, 10}, 2, {0, 0}, 4}};
}

void test_boxes_and_vectors() {
    const Box box{0, 2, 4, 8};
    EXPECT(box.center() == Vec{2, 5} && box.size() == Vec{4, 6});
    EXPECT(box.grown(1) == Box{-1, 1, 5, 9} && box.grown(-1) == Box{1, 3, 3, 7});
    EXPECT(!hantei::is_valid(Box{4, 0, 3, 1}.grown(5)));

    const Vec v{3, 4};
    EXPECT(is_near(v.dot(Vec{2, 1}), 10) && is_near(v.cross(Vec{2, 1}), -5) && is_near(v.length(), 5));
    EXPECT(is_near(v.normalized(), {0.6f, 0.8f}) && Vec{0, 0}.normalized() == Vec{0, 0});
    EXPECT(hantei::vec(game::Vector{3, 4}) == v && hantei::vec(game::Rectangle{3, 4, 1, 1}) == v);

    using Whole = hantei::Vec2<int>;
    static_assert(std::is_same_v<decltype(Whole{3, 4}.length()), double>);
    EXPECT(is_near(v.dot(Whole{2, 1}), 10));
    EXPECT(hantei::Aabb<int>{-3, 0, 0, 3}.center() == Whole{-2, 1});
    EXPECT(Whole{10, 4} * 0.27 == Whole{3, 1} && Whole{10, 4} / 1.5 == Whole{7, 3});

    static_assert(std::is_same_v<decltype(hantei::translated(box, v)), Box>);
    EXPECT(hantei::translated(box, v) == Box{3, 6, 7, 12});
    EXPECT(hantei::translated(Circle{{1, 1}, 2}, v).center == Vec{4, 5});
    EXPECT(hantei::translated(Whole{1, 1}, Vec{0.75f, 2.25f}) == Whole{2, 3});
}

void test_open_edges() {
    const Box square{0, 0, 10, 10};
    const Box beside{10, 0, 20, 10};
    const Box sunk{8, 0, 18, 10};
    EXPECT(!hantei::overlaps(square, beside, Edges::open) && hantei::overlaps(square, sunk, Edges::open));
    EXPECT(!hantei::overlaps(Vec{10, 5}, square, Edges::open));
    EXPECT(hantei::overlaps(Vec{5, 5}, square, Edges::open));
    EXPECT(!hantei::contact(square, beside, Edges::open));
    EXPECT(is_near(hantei::contact(square, sunk, Edges::open).value().depth, 2));

    // A box that touches may slide or leave, but not go in.
    EXPECT(!hantei::sweep(square, Vec{0, 5}, beside, Edges::open));
    EXPECT(!hantei::sweep(square, Vec{-5, 0}, beside, Edges::open));
    const Impact impact = hantei::sweep(square, Vec{5, 0}, beside, Edges::open).value();
    EXPECT(is_near(impact.time, 0) && is_near(impact.normal, {1, 0}));

    Sprites row{{square, 0}, {beside, 1}, {{18, 0, 28, 10}, 2}};
    Log log;
    EXPECT(hantei::hitcheck_self(Edges::open, row, log).hits == 1 && log.saw({{1, 2}}));
    EXPECT(hantei::query(row, square, Edges::open, log, is_odd).hits == 0);
}

void test_points() {
    const Box square{0, 0, 10, 10};
    const hantei::ClosestPoints<float> closest = hantei::closest_points(square, Box{13, 14, 20, 20}).value();
    const auto [first, second] = closest;
    EXPECT(is_near(closest.first, {10, 10}) && is_near(closest.second, {13, 14}));
    EXPECT(first == closest.first && second == closest.second);
    EXPECT(!hantei::closest_points(square, square));

    // The faces lie together from x = 2 to x = 8, and each point is somewhere in the overlap.
    const hantei::ContactPoints<float> points = hantei::contact_points(square, Box{2, 9, 8, 20});
    EXPECT(!points.empty() && points.size() == 2 && points.end() - points.begin() == 2);
    for (const hantei::ContactPoint<float>& each : points) {
        const auto [point, depth] = each;
        EXPECT(is_near(depth, 1) && hantei::overlaps(point, Box{2, 9, 8, 10}.grown(tolerance)));
    }
    EXPECT(points.size() == 2 && points[0].depth >= points[1].depth && points[0].point != points[1].point);
    EXPECT(hantei::contact_points(square, Box{2, 10, 8, 20}, Edges::open).empty());

    EXPECT(hantei::contains(square, Circle{{5, 5}, 4}) && !hantei::contains(square, Circle{{5, 5}, 6}));

    const hantei::Compound<Box> boss{square, Box{20, 0, 30, 10}};
    EXPECT(hantei::deepest_part(boss, Box{28, 4, 40, 6}).value() == 1);
    EXPECT(!hantei::deepest_part(boss, Box{14, 4, 16, 6}));
    EXPECT(!hantei::deepest_part(boss, Box{30, 4, 40, 6}, Edges::open));

    const Vec muzzle{-10, 5};
    const Vec reach{40, 0};
    EXPECT(is_near(hantei::sweep(muzzle, reach, square).value().point(muzzle, reach), {0, 5}));

    // The hull needs room only for its corners.
    const std::vector<Vec> cloud{{4, 4}, {1, 2}, {0, 0}, {0, 4}, {3, 1}, {4, 0}};
    const auto hull = hantei::Polygon<float, 4>::hull_of(cloud);
    EXPECT(hull.size() == 4 && is_near(hantei::bounds(hull), Box{0, 0, 4, 4}));
    EXPECT(raises([&] { return hantei::Polygon<float, 3>::hull_of(cloud); }));

    EXPECT(hantei::overlaps(Vec{9.5f, 5}, game::Gate{}) && !hantei::overlaps(Vec{5, 5}, game::Gate{}));
}

bool covers(const Outline& outline, Vec point) { return hantei::overlaps(outline, point); }

void test_outlines() {
    // A cup, whose hollow is from x = 10 to x = 20, and 20 deep.
    const Outline cup =
        Outline::from_points({{0, 0}, {10, 0}, {10, 20}, {20, 20}, {20, 0}, {30, 0}, {30, 30}, {0, 30}});
    EXPECT(hantei::is_valid(cup) && is_near(hantei::bounds(cup), Box{0, 0, 30, 30}));
    EXPECT(covers(cup, {5, 5}) && !covers(cup, {15, 5}));
    const Impact landing = hantei::sweep(Vec{15, 0}, Vec{0, 40}, cup).value();
    EXPECT(is_near(landing.time, 0.5f) && is_near(landing.normal, {0, 1}));
    const hantei::Contact<float> contact = hantei::contact(cup, Circle{{15, 19}, 2}).value();
    EXPECT(is_near(contact.depth, 1) && is_near(contact.normal, {0, -1}));
    EXPECT(covers(hantei::translated(cup, Vec{10, 0}), {15, 5}));

    const std::vector<std::vector<Vec>> rings{{{0, 0}, {30, 0}, {30, 30}, {0, 30}},
                                              {{10, 10}, {20, 10}, {20, 20}, {10, 20}}};
    const Outline frame = Outline::from_rings(rings);
    EXPECT(covers(frame, {5, 15}) && !covers(frame, {15, 15}));

    const Outline egg = Outline::ellipse({0, 0}, {20, 10});
    EXPECT(covers(egg, {19, 0}) && !covers(egg, {0, 11}));
    const Outline upright = Outline::ellipse({0, 0}, {20, 10}, quarter_turn);
    EXPECT(covers(upright, {0, 19}) && !covers(upright, {11, 0}));
    const Outline cone = Outline::sector({0, 0}, 20, 0, 1.2f);
    EXPECT(covers(cone, {15, 0}) && !covers(cone, {5, 10}) && !covers(cone, {21, 0}));
    EXPECT(covers(hantei::place(cone, {Vec{100, 0}, quarter_turn}), {100, 15}));
    const Outline halo = Outline::ring({0, 0}, 10, 20);
    EXPECT(covers(halo, {-15, 0}) && !covers(halo, {5, 0}));
    const Outline arc = Outline::ring_sector({0, 0}, 10, 20, quarter_turn, 1);
    EXPECT(covers(arc, {0, 15}) && !covers(arc, {0, 5}) && !covers(arc, {15, 0}));
    EXPECT(is_near(100 * Outline::default_error, 0.2f));

    Resource resource;
    {
        const hantei::Memory memory(&resource);
        EXPECT(covers(Outline::from_points(rings[0], memory), {15, 15}));
        EXPECT(covers(Outline::from_rings(rings, memory), {5, 15}));
        EXPECT(covers(Outline::ellipse({0, 0}, {20, 10}, 0, 0.01f, memory), {19, 0}));
        EXPECT(covers(Outline::sector({0, 0}, 20, 0, 1.2f, 0.01f, memory), {15, 0}));
        EXPECT(covers(Outline::ring_sector({0, 0}, 10, 20, 0, 1, 0.01f, memory), {15, 0}));
        const Outline kept = Outline::ring({0, 0}, 10, 20, Outline::default_error, memory);
        EXPECT(covers(kept, {15, 0}) && resource.bytes_out > 0);
    }
    EXPECT(resource.bytes_out == 0);
}

void test_chains() {
    using Chain = hantei::Chain<float>;
    const std::vector<Vec> points{{0, 0}, {20, 0}, {20, 20}};
    const Chain fence = Chain::from_points(points);

    // It has no inside, is not closed, and is met from either side.
    EXPECT(!hantei::overlaps(fence, Circle{{15, 5}, 2}) && !hantei::overlaps(fence, Circle{{10, 10}, 2}));
    const hantei::Contact<float> above = hantei::contact(fence, Circle{{10, -1}, 2}).value();
    const hantei::Contact<float> below = hantei::contact(fence, Circle{{10, 1}, 2}).value();
    EXPECT(is_near(above.depth, 1) && is_near(above.normal, {0, -1}) && is_near(below.normal, {0, 1}));

    Resource resource;
    EXPECT(is_near(hantei::bounds(Chain::from_points(points, hantei::Memory(&resource))), Box{0, 0, 20, 20}));
    EXPECT(resource.bytes_out == 0);
}

void test_masks() {
    using Mask = hantei::PixelMask<float>;
    const auto is_first_alone = [](const Mask& mask) {
        return hantei::overlaps(mask, Vec{0.5f, 0.5f}) && !hantei::overlaps(mask, Vec{1.5f, 0.5f});
    };
    const auto is_on_diagonal = [](int x, int y) { return x == y; };
    const Mask stairs = Mask::from_function(4, 4, is_on_diagonal);
    EXPECT(is_first_alone(stairs) && is_near(hantei::bounds(stairs), Box{0, 0, 4, 4}));

    hantei::Placement<float> mirrored{Vec{10, 0}};
    mirrored.mirror_x = true;
    EXPECT(hantei::overlaps(hantei::place(stairs, mirrored), Vec{6.5f, 3.5f}));

    const std::array<std::uint8_t, 8> rgba{0, 0, 0, 128, 255, 255, 255, 127};
    EXPECT(is_first_alone(Mask::from_alpha(2, 1, rgba.data(), 8)));

    hantei::AlphaFormat format;
    EXPECT(format.bytes_per_pixel == 4 && format.alpha_byte == 3 && format.threshold == 128);
    format.bytes_per_pixel = 1;
    format.alpha_byte = 0;
    format.threshold = 10;
    const std::array<std::uint8_t, 2> alphas{10, 9};
    EXPECT(is_first_alone(Mask::from_alpha(2, 1, alphas.data(), 2, format)));

    Resource resource;
    const hantei::Memory memory(&resource);
    EXPECT(is_first_alone(Mask::from_function(4, 4, is_on_diagonal, memory)));
    EXPECT(is_first_alone(Mask::from_alpha(2, 1, alphas.data(), 2, format, memory)));
    EXPECT(resource.bytes_out == 0);
}

void test_fixed_point() {
    using game::Fix;
    using Point = hantei::Vec2<Fix>;
    hantei::Circle<Fix> ball{{Fix{0}, Fix{0}}, Fix{256}};
    const hantei::Circle<Fix> post{{Fix{1024}, Fix{0}}, Fix{256}};
    EXPECT(!hantei::overlaps(ball, post));

    // Measures are doubles, in raw units.
    static_assert(std::is_same_v<decltype(hantei::distance(ball, post)), double>);
    EXPECT(is_near(float(hantei::distance(ball, post)), 512));
    const Point step{Fix{2048}, Fix{0}};
    ball.center += step * hantei::sweep(ball, step, post).value().time;
    EXPECT(ball.center == Point{Fix{512}, Fix{0}} && hantei::overlaps(ball, post));
}

void test_own_types() {
    using game::Vector;
    const Box square{0, 0, 10, 10};
    const game::Rectangle rectangle{20, 0, 10, 10};
    EXPECT(hantei::overlaps(Vector{25, 5}, rectangle) && !hantei::overlaps(square, rectangle));
    EXPECT(is_near(hantei::sweep(square, Vector{40, 0}, rectangle).value().time, 0.25f));
    EXPECT(hantei::overlaps(game::Spark{{25, 5}}, game::Door{rectangle}));

    Sprites posts = three_posts();
    const Vector muzzle{15, 5};
    const Vector reach{20, 0};
    const auto hit = hantei::raycast(posts, muzzle, reach).value();
    EXPECT(hit.index == 1 && is_near(hit.point(muzzle, reach), {20, 5}));

    const std::vector<Vector> dots{{15, 5}};
    EXPECT(hantei::query_any(dots, Box{14, 4, 16, 6}) && !hantei::query_any(dots, square));

    struct Enemy {
        Vector position;
        Box body{-1, -2, 1, 0};
    };
    const std::vector<Enemy> enemies{{{50, 50}}};
    const auto placed = hantei::view(enemies, &Enemy::body).at(&Enemy::position);
    EXPECT(hantei::query_any(placed, Box{45, 45, 50, 49}) && !hantei::query_any(placed, Box{-5, -5, 5, 5}));
}

void test_filters() {
    Sprites posts = three_posts();
    const Box all{0, 0, 50, 10};
    const Vec eye{-10, 5};
    const Vec right{100, 0};
    Log log;

    EXPECT(hantei::query(posts, all, log, is_odd).hits == 1 && log.found({1}));
    EXPECT(hantei::raycast_all(posts, eye, right, log, is_odd).hits == 1 && log.found({1}));
    EXPECT(is_near(log.time, 0.3f));

    const auto is_far = [](const Sprite& /*post*/, const Impact& impact) { return impact.time > 0.2f; };
    EXPECT(hantei::raycast(posts, eye, right, is_far).value().index == 1);
    EXPECT(hantei::raycast_all(posts, eye, right, Edges::closed, log, is_far).hits == 2 && log.found({1, 2}));

    bool (*const no_filter)(const Sprite&) = nullptr;
    EXPECT(hantei::query(posts, all, log, no_filter).hits == 3 && log.found({0, 1, 2}));

    const auto layered = hantei::view(posts).layers(&Sprite::layer, ~0U);
    EXPECT(hantei::query(layered, all, log, hantei::in_layers(1U | 4U)).hits == 2 && log.found({0, 2}));
}

void test_options() {
    hantei::Options options;
    EXPECT(options.order == hantei::Order::loop);
    options.order = hantei::Order::any;
    hantei::Checker unordered(options);
    EXPECT(unordered.options().order == hantei::Order::any);

    Sprites row;
    Pairs neighbours;
    for (int id = 0; id < row_length; ++id) row.push_back({box_in_row(id), id});
    for (int id = 1; id < row_length; ++id) neighbours.emplace_back(id - 1, id);
    Log log;
    unordered.hitcheck_self(row, log);
    std::sort(log.pairs.begin(), log.pairs.end());
    EXPECT(log.saw(neighbours));

    options.simd = hantei::Simd::wasm;
    const bool is_refused = raises([&] { return hantei::Checker(options).hitcheck_self(row, log); });
    EXPECT(is_refused == !hantei::supported(hantei::Simd::wasm));
}

void test_busy_pool() {
    hantei::ThreadPool pool(2);
    std::array<int, 2> counts{};
    const auto outer = [&](std::size_t index) {
        // The pool is busy, so these jobs stay on this thread and need no lock.
        const auto inner = [&](std::size_t /*inner_index*/) { ++counts[index]; };
        pool.run(3, hantei::Executor::Job(&inner));
    };
    pool.run(counts.size(), hantei::Executor::Job(&outer));
    EXPECT(counts[0] == 3 && counts[1] == 3);
}

void test_index() {
    Sprites posts = three_posts();
    hantei::Index<Sprites> index(posts);
    const Box far{100, 0, 110, 10};
    Log log;
    EXPECT(!index.is_stale());

    posts[1].hitbox = far;
    EXPECT(index.is_stale());
    index.update(1);
    EXPECT(!index.is_stale() && index.query(far, log, is_odd).hits == 1 && log.found({1}));

    posts.push_back({far, 3});
    index.update(3);
    EXPECT(index.size() == 4 && index.query(far, log, is_odd).hits == 2 && log.found({1, 3}));

    // The guide erases an object by putting the last one in its place.
    posts[1] = posts.back();
    posts.pop_back();
    index.update(1);
    EXPECT(index.size() == 3 && index.query(far, log, is_odd).hits == 1 && log.found({3}));

    posts.pop_back();
    index.update(2);
    EXPECT(index.size() == 2 && !index.is_stale());
    EXPECT(raises([&] { index.update(3); }));
}

void test_swept_tracker() {
    Sprites posts = three_posts();
    Sprites shots{{{60, 4, 62, 6}, 9, {-40, 0}}};
    const auto standing = hantei::view(posts).motion(&Sprite::step).id(&Sprite::id);
    const auto flying = hantei::view(shots).motion(&Sprite::step).id(&Sprite::id);
    Log entered;
    Log stayed;
    Log exited;

    // The shot meets post 2 at time 0.25, and post 1 at time 0.75.
    hantei::Tracker<int> tracker;
    tracker.update_swept(flying, standing, entered, stayed, exited);
    EXPECT(entered.saw({{9, 2}, {9, 1}}) && is_near(entered.time, 0.75f) && stayed.saw({}) && exited.saw({}));
    shots[0].hitbox = hantei::translated(shots[0].hitbox, shots[0].step);
    tracker.update_swept(flying, standing, entered, stayed, exited);
    EXPECT(entered.saw({{9, 0}}) && stayed.saw({{9, 1}}) && exited.saw({{9, 2}}));

    hantei::Tracker<int> within;
    posts[0].step = {20, 0};
    within.update_swept_self(standing, entered, stayed, exited);
    EXPECT(entered.saw({{0, 1}}) && is_near(entered.time, 0.5f));
    posts[0].step = {-20, 0};
    within.update_swept_self(standing, entered, stayed, exited);
    EXPECT(exited.saw({{0, 1}}) && within.size() == 0);
}

// The reference names the type, but not its parameters.
template <class... Parameters>
bool has_size(const hantei::TileMap<Parameters...>& map, int columns, int rows) {
    return map.columns() == columns && map.rows() == rows;
}

void test_tiles() {
    std::vector<std::string> rows{"....", "...#", "####"};
    const auto is_solid = [&](int column, int row) -> bool {
        return rows.at(std::size_t(row)).at(std::size_t(column)) == '#';
    };
    const auto map = hantei::tiles(rows[0].size(), rows.size(), Vec{16, 16}, is_solid);
    EXPECT(has_size(map, 4, 3) && map.cell(hantei::Tile{3, 1}) == Box{48, 16, 64, 32});

    // This probe reaches off the map, where `at` would throw.
    const Box probe{40, 20, 100, 100};
    Log log;
    EXPECT(hantei::query(map, probe, log).hits == 3 && log.saw({{3, 1}, {2, 2}, {3, 2}}));

    const auto wall = hantei::raycast(map, Vec{8, 24}, Vec{80, 0}).value();
    EXPECT(wall.object.column == 3 && wall.object.row == 1 && wall.index == 7 && is_near(wall.time, 0.5f));

    // The box is sunk across a seam, and the floor's normal comes from both tiles.
    Sprites crates{{{12, 26, 17, 34}}};
    const auto expect_floor = [](const Sprite&, const hantei::Tile&, const hantei::Contact<float>& contact) {
        EXPECT(is_near(contact.normal, {0, 1}) && is_near(contact.depth, 2));
    };
    EXPECT(hantei::hitcheck_contacts(crates, map, expect_floor).hits == 2);

    hantei::MoveOptions<float> how;
    how.up = {0, -1};
    const hantei::Moved<float> moved = hantei::move_and_slide(Box{2, 20, 10, 30}, Vec{50, 10}, how, map);
    EXPECT(is_near(moved.motion, {38, 2}) && moved.on_floor && moved.on_wall);

    // The map stores nothing, so a tile that is dug out is gone at once.
    rows[1][3] = '.';
    EXPECT(hantei::query(map, probe, log).hits == 2 && log.saw({{2, 2}, {3, 2}}));

    const auto slab_at = [](int column, int /*row*/) -> std::optional<Box> {
        if (column == 1) return Box{0, 8, 16, 16};
        return std::nullopt;
    };
    const auto slabs = hantei::tiles(2, 1, game::Vector{16, 16}, slab_at, game::Vector{100, 0});
    EXPECT(slabs.cell(hantei::Tile{1, 0}) == Box{116, 0, 132, 16});
    EXPECT(hantei::query_any(slabs, Box{120, 10, 122, 12}) && !hantei::query_any(slabs, Box{100, 2, 122, 4}));
}

// The hero stands on the ground, and y points down.
constexpr Box hero{0, -20, 10, 0};
constexpr Box ground{-100, 0, 100, 50};

hantei::MoveOptions<float> platformer() {
    hantei::MoveOptions<float> how;
    how.up = {0, -1};
    return how;
}

void test_moving() {
    const hantei::MoveOptions<float> defaults;
    EXPECT(defaults.up == Vec{0, 0} && is_near(float(defaults.max_slope), 0.8f));
    EXPECT(defaults.snap == 0 && defaults.step_height == 0 && !defaults.drop_through);

    const hantei::MoveOptions<float> how = platformer();
    Sprites room{{ground}, {{30, -100, 80, 0}}, {{-100, -80, 30, -30}}};
    hantei::Moved<float> moved = hantei::move_and_slide(hero, Vec{3, -4}, how, room);
    EXPECT(moved.motion == Vec{3, -4} && !moved.on_floor && !moved.on_wall && !moved.on_ceiling);
    EXPECT(moved.is_valid && !moved.is_stuck && moved.invalid == 0 && moved.floor_normal == Vec{0, 0});

    moved = hantei::move_and_slide(hero, Vec{5, 3}, how, room);
    EXPECT(is_near(moved.motion, {5, 0}) && moved.on_floor && !moved.on_wall);
    EXPECT(is_near(moved.floor_normal, {0, -1}) && is_near(moved.floor_motion, {0, 0}));
    EXPECT(is_near(moved.clip(Vec{5, 3}), {5, 0}) && is_near(moved.clip(Vec{5, -3}), {5, -3}));
    EXPECT(is_near(hantei::vec(moved.clip(game::Vector{5, 3})), {5, 0}));

    moved = hantei::move_and_slide(hero, Vec{200, 1}, how, room);
    EXPECT(is_near(moved.motion, {20, 0}) && moved.on_wall && is_near(moved.clip(Vec{200, 1}), {0, 0}));
    moved = hantei::move_and_slide(hero, Vec{0, -15}, how, room);
    EXPECT(is_near(moved.motion, {0, -10}) && moved.on_ceiling && !moved.on_floor);

    // Without an `up` the ground is a wall.
    moved = hantei::move_and_slide(hero, game::Vector{5, 3}, {}, room);
    EXPECT(is_near(moved.motion, {5, 0}) && moved.on_wall && !moved.on_floor);

    // A shape that is slightly sunk is pushed out.
    moved = hantei::move_and_slide(hantei::translated(hero, Vec{0, 1}), Vec{0, 0}, how, room);
    EXPECT(is_near(moved.motion, {0, -1}) && !moved.is_stuck);

    moved = hantei::move_and_slide(hero, Vec{not_a_number, 0}, how, room);
    EXPECT(!moved.is_valid && moved.is_stuck && moved.motion == Vec{0, 0});
    room.push_back({{0, 0, not_a_number, 1}});
    EXPECT(hantei::move_and_slide(hero, Vec{5, 3}, how, room).invalid == 1);
}

void test_steps_and_slopes() {
    hantei::MoveOptions<float> how = platformer();
    Sprites stair{{ground}, {{15, -3, 100, 0}}};
    EXPECT(is_near(hantei::move_and_slide(hero, Vec{10, 1}, how, stair).motion, {5, 0}));
    how.step_height = 4;
    EXPECT(is_near(hantei::move_and_slide(hero, Vec{10, 1}, how, stair).motion, {10, -3}));

    const Box on_stair{16, -23, 26, -3};
    how = platformer();
    EXPECT(!hantei::move_and_slide(on_stair, Vec{-15, 0}, how, stair).on_floor);
    how.snap = 8;
    hantei::Moved<float> moved = hantei::move_and_slide(on_stair, Vec{-15, 0}, how, stair);
    EXPECT(is_near(moved.motion, {-15, 3}) && moved.on_floor);

    // From x = 20 the hill rises 3 in 4, which is 0.64 radians.
    const std::vector<Outline> hill{
        Outline::from_points({{-100, 0}, {20, 0}, {100, -60}, {100, 50}, {-100, 50}})};
    how = platformer();
    moved = hantei::move_and_slide(hero, Vec{18, 1}, how, hill);
    EXPECT(is_near(moved.motion, {18, -6}) && moved.on_floor && is_near(moved.floor_normal, {-0.6f, -0.8f}));
    how.max_slope = 0.5;
    moved = hantei::move_and_slide(hero, Vec{18, 1}, how, hill);
    EXPECT(is_near(moved.motion, {10, 0}) && moved.on_wall);
}

void test_other_characters() {
    // As in the guide's top-down game, a circle slides along the walls of an index.
    Sprites walls{{{10, -50, 20, 50}}};
    const hantei::Index<Sprites> level(walls);
    const hantei::Moved<float> slid = hantei::move_and_slide(Circle{{0, 0}, 4}, Vec{10, 5}, {}, level);
    EXPECT(is_near(slid.motion, {6, 5}) && slid.on_wall);

    using Whole = hantei::Vec2<int>;
    hantei::MoveOptions<int> how;
    how.up = {0, -1};
    const std::vector<hantei::Aabb<int>> floors{{-100, 0, 100, 50}};
    const hantei::Moved<int> landed =
        hantei::move_and_slide(hantei::Aabb<int>{0, -25, 10, -5}, Whole{3, 9}, how, floors);
    EXPECT(landed.motion == Whole{3, 5} && landed.on_floor);
}

void test_moving_solids() {
    const hantei::MoveOptions<float> how = platformer();
    Sprites solids{{{-20, 0, 30, 10}, 0, {2, -1}}};
    const auto lifts = hantei::view(solids).motion(&Sprite::step);
    hantei::Moved<float> moved = hantei::move_and_slide(hero, Vec{0, 1}, how, lifts);
    EXPECT(is_near(moved.motion, {2, -1}) && moved.on_floor && is_near(moved.floor_motion, {2, -1}));

    solids = {{{-50, -60, -1, 40}, 0, {3, 0}}};
    moved = hantei::move_and_slide(hero, Vec{0, 0}, how, lifts);
    EXPECT(is_near(moved.motion, {2, 0}) && !moved.is_stuck);

    // With a wall behind the hero, the same push crushes.
    Sprites walls{{{10.5f, -60, 60, 40}}};
    EXPECT(hantei::move_and_slide(hero, Vec{0, 0}, how, walls, lifts).is_stuck);
}

void test_wrappers() {
    hantei::MoveOptions<float> how = platformer();
    Sprites ledges{{{-20, -30, 30, -28}, 0}, {{-20, 5, 30, 7}, 2}, {{-20, 10, 30, 12}, 1}};
    const Vec jump{0, -40};
    const Vec fall{0, 40};

    EXPECT(is_near(hantei::move_and_slide(hero, jump, how, hantei::one_way(ledges)).motion, jump));
    EXPECT(is_near(hantei::move_and_slide(hero, fall, how, hantei::one_way(ledges)).motion, {0, 5}));
    EXPECT(is_near(hantei::move_and_slide(hero, jump, how, hantei::one_way(ledges, is_odd)).motion, {0, -8}));

    Log log;
    const auto note = [&](Sprite& ledge, Vec normal) {
        log(ledge);
        EXPECT(is_near(normal, {0, -1}));
    };
    const hantei::Moved<float> moved =
        hantei::move_and_slide(hero, fall, how, hantei::on_touch(hantei::filtered(ledges, is_odd), note));
    EXPECT(is_near(moved.motion, {0, 10}) && log.found({1}));

    how.drop_through = true;
    EXPECT(is_near(hantei::move_and_slide(hero, fall, how, hantei::one_way(ledges)).motion, fall));
}

template <class Value>
bool prints(const Value& value) {
    std::ostringstream stream;
    stream << value;
    return !stream.str().empty() && !hantei::to_string(value).empty();
}

void test_debugging() {
    const Box square{0, 0, 10, 10};
    EXPECT(prints(square) && prints(Vec{1, 2}) && prints(Circle{{0, 0}, 1}) && prints(Edges::open));
    EXPECT(prints(hantei::contact(square, square)) && prints(Impact{0.5f, {1, 0}}));
    EXPECT(prints(hantei::Result{}) && prints(hantei::Moved<float>{}) && prints(hantei::Tile{1, 2}));
    EXPECT(!hantei::to_string(game::Vector{1, 2}).empty());
    EXPECT(!hantei::to_string(game::Rectangle{0, 0, 1, 1}).empty());

    int lines = 0;
    float length = 0;
    const auto line = [&](Vec from, Vec to) {
        ++lines;
        length += (to - from).length();
    };
    hantei::draw(Box{0, 0, not_a_number, 1}, line);
    EXPECT(lines == 0);
    hantei::draw(Vec{1, 2}, line);
    EXPECT(lines == 1 && length == 0);
    hantei::draw(square, line);
    EXPECT(is_near(length, 40));

    Sprites posts = three_posts();
    EXPECT(!hantei::to_svg(posts, square).empty());
    EXPECT(!hantei::explain(posts, 0, posts, 1).empty());
    EXPECT(!hantei::explain(posts, 0, posts, 1, Edges::open).empty());
    EXPECT(raises([&] { return hantei::explain(posts, 0, posts, 3); }));
    EXPECT(!hantei::explain(square, square).empty() && !hantei::explain(square, square, Edges::open).empty());
}

}  // namespace

int main() try {
    test_boxes_and_vectors();
    test_open_edges();
    test_points();
    test_outlines();
    test_chains();
    test_masks();
    test_fixed_point();
    test_own_types();
    test_filters();
    test_options();
    test_busy_pool();
    test_index();
    test_swept_tracker();
    test_tiles();
    test_moving();
    test_steps_and_slopes();
    test_other_characters();
    test_moving_solids();
    test_wrappers();
    test_debugging();
    return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::printf("v1_1.cpp: failed with an exception: %s\n", error.what());
    return 1;
}

#endif
