// A plain Aabb among plain boxes and full tiles, which the mover collects by a path of its own.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <hantei/debug.hpp>
#include <hantei/hantei.hpp>

#include "levels.hpp"
#include "oracle.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/rounds.hpp"

#if defined(__SSE2_MATH__)
#include <xmmintrin.h>
#endif

namespace mover_tests::boxes {
namespace {

using support::Random;

// A room of 12 by 12 tiles of 16, with some crates. Everything is given in whole pixels.
struct Plan {
    struct Crate {
        hantei::Aabb<int> box;
        hantei::Vec2<int> step;
        bool is_one_way;
    };
    enum Cell { air, full, ledge };
    static constexpr int side = 12, tile = 16;

    Plan(Random& random, bool has_lifts) {
        for (int k = 0; k < side * side; ++k) {
            const bool is_rim = k / side % (side - 1) == 0 || k % side % (side - 1) == 0;
            cells.push_back(is_rim || random.one_in(10) ? full : random.one_in(10) ? ledge : air);
        }
        for (int k = 0; k < 6; ++k) {
            const int x = 4 * random.between(4, 40), y = 4 * random.between(4, 40);
            crates.push_back(
                {{x, y, x + 4 * random.between(0, 10), y + random.between(0, 12)}, {}, random.one_in(3)});
            if (has_lifts && k < 3) crates.back().step = {random.between(-2, 2), random.between(-2, 2)};
        }
    }

    Cell at(int column, int row) const {
        return cells[static_cast<std::size_t>(row) * side + static_cast<std::size_t>(column)];
    }

    std::vector<Cell> cells;
    std::vector<Crate> crates;
};

// The plan in coordinates of type T: in units of `pixel`, and perhaps mirrored about x = 0.
template <class T>
class Room {
public:
    using Box = hantei::Aabb<T>;
    using Vec2 = hantei::Vec2<T>;

    struct Crate {
        Box hitbox;
        Vec2 step;
        bool is_one_way;
    };

    Room(const Plan& plan, T pixel, bool is_mirrored = false)
        : plan_(plan), pixel_(pixel), is_mirrored_(is_mirrored) {
        for (const Plan::Crate& crate : plan.crates)
            crates.push_back({box(crate.box), way(crate.step), crate.is_one_way});
    }

    Vec2 way(hantei::Vec2<int> v) const {
        return Vec2{static_cast<T>(is_mirrored_ ? -v.x : v.x), static_cast<T>(v.y)} * pixel_;
    }
    Box box(const hantei::Aabb<int>& pixels) const {
        const Vec2 p = way({pixels.x1, pixels.y1}), q = way({pixels.x2, pixels.y2});
        return {is_mirrored_ ? q.x : p.x, p.y, is_mirrored_ ? p.x : q.x, q.y};
    }

    // Calls `use(map, crates)`.
    template <class Use>
    auto with_sets(Use use) const {
        const auto cell = [this](int column, int row) {
            return plan_.at(is_mirrored_ ? Plan::side - 1 - column : column, row);
        };
        const T tile = pixel_ * Plan::tile;
        const auto map = hantei::tiles(
            Plan::side, Plan::side, Vec2{tile, tile},
            [&](int column, int row) { return cell(column, row) != Plan::air; },
            Vec2{is_mirrored_ ? -tile * Plan::side : 0, 0});
        const auto is_ledge = [&](const hantei::Tile& at) { return cell(at.column, at.row) == Plan::ledge; };
        return use(hantei::one_way(map, is_ledge).facing(Vec2{0, -1}),
                   hantei::one_way(hantei::view(crates).motion(&Crate::step), &Crate::is_one_way)
                       .facing(Vec2{0, -1}));
    }

    // Moves the hero, and then the crates.
    hantei::Moved<T> move(Vec2 motion, const hantei::MoveOptions<T>& how) {
        const auto moved = with_sets([&](const auto& map, const auto& others) {
            return hantei::move_and_slide(hero, motion, how, map, others);
        });
        hero = shifted(hero, moved.motion);
        for (Crate& crate : crates) crate.hitbox = shifted(crate.hitbox, crate.step);
        return moved;
    }

    bool fits() const {
        return with_sets(
            [&](const auto& map, const auto& others) { return hantei::fits(hero, map, others); });
    }

    static oracle::Convex plain(const Box& b) {
        return oracle::box(static_cast<double>(b.x1), static_cast<double>(b.y1), static_cast<double>(b.x2),
                           static_cast<double>(b.y2));
    }

    oracle::Level level() const {
        oracle::Level all;
        for (int k = 0; k < Plan::side * Plan::side; ++k) {
            const int column = k % Plan::side, row = k / Plan::side, x = column * Plan::tile,
                      y = row * Plan::tile;
            if (plan_.at(column, row) != Plan::air)
                all.add(plain(box({x, y, x + Plan::tile, y + Plan::tile})),
                        plan_.at(column, row) == Plan::ledge);
        }
        for (const Crate& crate : crates) all.add(plain(crate.hitbox), crate.is_one_way);
        return all;
    }

    Box hero{};
    std::vector<Crate> crates;

private:
    static Box shifted(const Box& b, Vec2 by) { return {b.x1 + by.x, b.y1 + by.y, b.x2 + by.x, b.y2 + by.y}; }

    const Plan& plan_;
    T pixel_;
    bool is_mirrored_;
};

hantei::Aabb<int> any_hero(Random& random) {
    const int x = 4 * random.between(4, 40), y = 4 * random.between(4, 40);
    return {x, y, x + 4 * random.between(2, 4), y + 4 * random.between(2, 4)};
}

hantei::Vec2<int> any_motion(Random& random) {
    const int most = random.one_in(5) ? 60 : 4;
    return {random.between(-most, most), random.between(-most, most)};
}

template <class T>
hantei::MoveOptions<T> options(std::uint64_t bits, T pixel) {
    hantei::MoveOptions<T> how;
    how.up.y = (bits & 3) != 0 ? -1 : 0;
    how.snap = (bits & 4) != 0 ? 6 * pixel : 0;
    how.step_height = (bits & 12) == 12 ? 4 * pixel : 0;
    return how;
}

template <class T>
void walk_among_boxes(T pixel, std::uint64_t seed) {
    Random random(seed);
    const Plan plan(random, false);
    Room<T> room(plan, pixel);
    const oracle::Level level = room.level();
    const auto unit = static_cast<double>(pixel);
    const double squeeze = std::is_integral_v<T> ? 0 : 1e-4 * unit;
    for (int run = 0; run < 8; ++run) {
        room.hero = room.box(any_hero(random));
        const double gap = level.gap_to(room.plain(room.hero), unit);
        if (gap >= 0 || gap < -unit / 2) REQUIRE(room.fits() == (gap >= 0));
        if (gap < 0) continue;
        const auto how = options(random.bits(), pixel);
        for (int frame = 0; frame < 16; ++frame) {
            const hantei::Vec2<T> motion = room.way(any_motion(random));
            const oracle::Convex before = room.plain(room.hero);
            const auto moved = room.move(motion, how);
            const oracle::Convex after = room.plain(room.hero);
            const oracle::Point wanted{static_cast<double>(motion.x), static_cast<double>(motion.y)};
            const oracle::Point way = after.middle() - before.middle();
            const double path = std::abs(wanted.x) + std::abs(wanted.y) + 15 * unit;
            const bool is_free = level.gap_to(oracle::swept(before, wanted), unit) > unit / 100;
            const bool is_on_ledge = how.up.y == 0 ? moved.wall_normal.y < 0 : moved.on_floor;
            const bool is_right = !moved.is_stuck && level.gap_to(after, unit) >= -squeeze && room.fits() &&
                                  !level.is_tunnel(before.middle(), after.middle(), 4 * unit, path) &&
                                  !level.has_fallen_through(before, way, unit / 100) &&
                                  (!is_free || moved.motion == motion || is_on_ledge);
            if (!is_right) FAIL("seed " << seed << ", run " << run << ", frame " << frame);
        }
    }
}

TEST_CASE("a box among boxes and tiles ends outside, passes none, and is stopped by nothing else") {
    for (std::uint64_t seed = 0; seed < support::rounds(12U) * level_count(); ++seed) {
        walk_among_boxes<int>(1, seed);
        walk_among_boxes<float>(0.37F, seed);
    }
}

// Calls `compare(moved, other_moved)` for each frame of the same runs through two rooms.
template <class T, class U, class Compare>
void walk_alike(std::uint64_t seed, T pixel, U other_pixel, bool is_mirrored, Compare compare) {
    Random random(seed);
    const Plan plan(random, seed % 2 == 0);
    for (int run = 0; run < 6; ++run) {
        Room<T> room(plan, pixel);
        Room<U> other(plan, other_pixel, is_mirrored);
        const hantei::Aabb<int> hero = any_hero(random);
        room.hero = room.box(hero);
        other.hero = other.box(hero);
        const std::uint64_t bits = random.bits();
        for (int frame = 0; frame < 16 && room.fits(); ++frame) {
            const hantei::Vec2<int> motion = any_motion(random);
            const auto moved = room.move(room.way(motion), options(bits, pixel));
            const auto twin = other.move(other.way(motion), options(bits, other_pixel));
            // A wall that is met for a part of a frame can leave a fraction.
            const double x = static_cast<double>(twin.motion.x) / other_pixel,
                         y = static_cast<double>(twin.motion.y) / other_pixel;
            const bool is_fraction = std::abs(x - std::round(x)) + std::abs(y - std::round(y)) > 0.005;
            if ((moved.is_stuck && twin.is_stuck) || (is_fraction && !is_mirrored)) break;
            const bool is_flagged_alike = moved.on_floor == twin.on_floor && moved.on_wall == twin.on_wall &&
                                          moved.on_ceiling == twin.on_ceiling &&
                                          moved.is_stuck == twin.is_stuck;
            if (!is_flagged_alike || !compare(moved, twin))
                FAIL("seed " << seed << ", run " << run << ", frame " << frame << ": " << moved.motion.x
                             << " " << moved.motion.y << " against " << twin.motion.x << " "
                             << twin.motion.y);
        }
    }
}

TEST_CASE("a floating box moves exactly as a whole one does, where the numbers are whole or quarters") {
    for (std::uint64_t seed = 0; seed < support::rounds(16U) * level_count(); ++seed) {
        const auto scaled_by = [](double pixel) {
            return [pixel](const auto& whole, const auto& floating) {
                return whole.motion.x * pixel == floating.motion.x &&
                       whole.motion.y * pixel == floating.motion.y;
            };
        };
        walk_alike(seed, 1, 1.0F, false, scaled_by(1));
        walk_alike(seed, 1, 0.25, false, scaled_by(0.25));
    }
}

// The general stages make every move with an `on_touch`, and every flight of a shape in a variant.
template <class T, class MakeShape>
void compare_with_general_stages(Random& random, double pixel, bool bounces, MakeShape shape_at) {
    using Vec2 = hantei::Vec2<T>;
    const auto number = [&](double pixels) { return static_cast<T>(pixels * pixel); };
    const auto any_number = [&](double most) {
        const double pixels = random.uniform(-most, most);
        return number(random.one_in(4) ? 0 : random.one_in(2) ? std::round(pixels) : pixels);
    };
    const Plan plan(random, false);
    const Vec2 origin{number(random.one_in(2) ? -96 : 3000), number(-64)};
    const auto map = hantei::tiles(
        Plan::side, Plan::side, Vec2{number(Plan::tile), number(Plan::tile)},
        [&](int column, int row) { return plan.at(column, row) != Plan::air; }, origin);
    std::vector<hantei::Aabb<T>> crates;
    for (const auto& [box, step, is_one_way] : plan.crates) {
        const Vec2 corner = origin + Vec2{number(box.x1) + any_number(1), number(box.y1)};
        crates.push_back(
            {corner.x, corner.y, corner.x + number(box.x2 - box.x1), corner.y + number(box.y2 - box.y1)});
    }
    const Vec2 ups[] = {{0, -1}, {0, -1}, {0, 3}, {1, 0}, {0, 0}}, up = ups[random.below(5)];
    hantei::MoveOptions<T> how;
    how.up = up;
    for (T* length : {&how.snap, &how.step_height, &how.corner_slip})
        *length = number(random.one_in(3) ? 4 : 0);
    hantei::BounceOptions<T> bouncing;
    bouncing.restitution = 0.25;
    bouncing.friction = random.one_in(2) ? 0 : 0.25;

    const double noise = std::is_integral_v<T> ? 0 : 1e-5 * pixel;
    const auto are_near = [&](Vec2 p, Vec2 q) {
        return static_cast<double>(std::abs(p.x - q.x) + std::abs(p.y - q.y)) <= noise;
    };
    Vec2 at = origin + Vec2{number(random.between(20, 160)), number(random.between(20, 160))}, step{};
    for (int frame = 0; frame < 60; ++frame) {
        if (frame % (bounces ? 30 : 10) == 0) step = {any_number(5), any_number(5)};
        const auto shape = shape_at(at, number(1));
        bool agree = false;
        if (bounces) {
            const std::variant<std::decay_t<decltype(shape)>> general = shape;
            step.y += number(1);
            const auto own = hantei::move_and_bounce(shape, step, bouncing, map, crates),
                       other = hantei::move_and_bounce(general, step, bouncing, map, crates);
            agree = are_near(own.motion, other.motion) && are_near(own.velocity, other.velocity) &&
                    own.bounces == other.bounces && own.is_stuck == other.is_stuck;
            if (!agree) FAIL(shape << step << own << other);
            at += own.motion;
            step = own.velocity;
        } else {
            const auto own = hantei::move_and_slide(shape, step, how, map, crates),
                       other = hantei::move_and_slide(shape, step, how, map,
                                                      hantei::on_touch(crates, [](auto&, auto) {}));
            agree = are_near(own.motion, other.motion) && own.clip(step) == other.clip(step) &&
                    own.on_floor == other.on_floor && own.on_wall == other.on_wall &&
                    own.on_ceiling == other.on_ceiling && own.is_stuck == other.is_stuck &&
                    own.floor_normal == other.floor_normal && own.wall_normal == other.wall_normal;
            if (!agree) FAIL(shape << step << " up " << up << own << other);
            at += own.motion;
        }
    }
}

TEMPLATE_TEST_CASE("the shortcut along the axes gives what the general stages do", "", float, int) {
    using T = TestType;
    using Vec2 = hantei::Vec2<T>;
    Random random(12);
    for (int round = 0; round < support::rounds(30); ++round) {
        CAPTURE(round);
        const double pixel = round % 2 == 0 ? 1 : std::is_integral_v<T> ? 256 : 0.0137;
        compare_with_general_stages<T>(random, pixel, false, [](Vec2 at, T unit) {
            return hantei::Aabb<T>{at.x, at.y, at.x + 12 * unit, at.y + 16 * unit};
        });
        compare_with_general_stages<T>(random, pixel, random.one_in(2), [&](Vec2 at, T unit) {
            return hantei::Capsule<T>{at, at + Vec2{round % 7 == 0 ? unit : 0, round % 3 == 0 ? 0 : 4 * unit},
                                      6 * unit};
        });
    }
}

TEST_CASE("a box moves among mirrored boxes as its mirror image") {
    const auto is_image = [](const auto& moved, const auto& twin) {
        return moved.motion.x == -twin.motion.x && moved.motion.y == twin.motion.y &&
               moved.wall_normal.x == -twin.wall_normal.x;
    };
    for (std::uint64_t seed = 0; seed < support::rounds(16U) * level_count(); ++seed) {
        walk_alike(seed, 1, 1, true, is_image);
        walk_alike(seed, 1.0F, 1.0F, true, is_image);
    }
    const std::vector<hantei::Aabb<int>> block{{0, 0, 16, 16}};
    CHECK(hantei::move_and_slide(hantei::Aabb<int>{-8, -8, 0, 0}, {2, 2}, {}, block).motion ==
          hantei::Vec2<int>{2, 0});
    CHECK(hantei::move_and_slide(hantei::Aabb<int>{16, -8, 24, 0}, {-2, 2}, {}, block).motion ==
          hantei::Vec2<int>{-2, 0});
}

using FloatBox = hantei::Aabb<float>;
using FloatVec2 = hantei::Vec2<float>;
using FloatBoxes = std::vector<FloatBox>;

TEST_CASE("a plain box is carried and pushed by plain boxes, and passes one-way ones from below") {
    Random random(0);
    Plan plan(random, false);
    plan.cells.assign(plan.cells.size(), Plan::air);
    plan.crates = {{{0, 100, 50, 104}, {3, -2}, true}, {{100, 0, 110, 200}, {-5, 0}, false}};
    Room<float> room(plan, 1);
    const auto how = options(1, 1.0F);
    room.hero = {10, 110, 20, 120};
    CHECK(room.move({0, -30}, how).motion == FloatVec2{0, -30});
    CHECK(room.move({0, 20}, how).on_floor);
    CHECK(room.hero.y2 == room.crates[0].hitbox.y1);
    CHECK(room.move({0, 1}, how).motion == FloatVec2{3, -2});
    room.hero = {74, 0, 84, 10};
    CHECK(room.move({0, 0}, how).motion == FloatVec2{-4, 0});
}

TEST_CASE("a hero who has grown into a ceiling is stuck, and is lifted onto the roof only by max_push_out") {
    const FloatBoxes level{{0, 64, 640, 96}, {0, 128, 640, 192}};
    hantei::MoveOptions<float> how{{0, -1}};
    const auto stuck = hantei::move_and_slide(FloatBox{300, 64, 332, 128}, {2, 1}, how, level);
    CHECK((stuck.is_stuck && stuck.is_valid && stuck.motion == FloatVec2{}));
    CHECK(hantei::move_and_slide(FloatBox{300, 112, 332, 138}, {0, 0}, how, level).motion ==
          FloatVec2{0, -10});
    CHECK(hantei::move_and_slide(FloatBox{300, 116, 332, 142}, {0, 0}, how, level).is_stuck);

    // Nor does the ceiling push it through a one-way floor.
    const FloatBoxes roof{level[0]}, floor{level[1]};
    CHECK(hantei::move_and_slide(FloatBox{300, 90, 332, 128}, {0, 0}, how, roof, hantei::one_way(floor))
              .is_stuck);

    how.max_push_out = std::numeric_limits<float>::infinity();
    CHECK(hantei::move_and_slide(FloatBox{300, 64, 332, 128}, {0, 0}, how, level).motion ==
          FloatVec2{0, -64});
}

TEST_CASE("the skin does not show: a box that stops at a wall touches it, and has room up to a ceiling") {
    const FloatBoxes wall{{100, 0, 116, 16}};
    CHECK(hantei::move_and_slide(FloatBox{80, 0, 90, 14}, {20, 0}, {}, wall).motion == FloatVec2{10, 0});

    const FloatBoxes level{{0, 300, 640, 320}, {0, 240, 640, 260}};
    for (const float start : {275.0F, 275.3F}) {
        const float top =
            start +
            hantei::move_and_slide(FloatBox{50, start, 70, start + 20}, {0, 9}, {{0, -1}}, level).motion.y;
        CHECK((top == 280) == (start == 275));
        CHECK(hantei::fits(FloatBox{50, top - 20, 70, top + 20}, level));
        CHECK(!hantei::fits(FloatBox{50, top - 20.01F, 70, top + 20}, level));
    }
}

TEST_CASE("a position with finer bits than its hitbox is not rounded into a floor") {
    Random random(1);
    for (int round = 0; round < 2000; ++round) {
        const auto floor = static_cast<float>(random.between(250, 270));
        const auto half = static_cast<float>(random.uniform(4, 9)),
                   middle = floor - static_cast<float>(random.uniform(9, 30));
        const FloatBoxes level{{0, floor, 100, 400}};
        const auto moved =
            hantei::move_and_slide(FloatBox{0, middle - half, 9, middle + half}, {0, 40}, {}, level);
        const float end = middle + moved.motion.y;
        if (end + half > floor) FAIL("round " << round);
    }
}

TEST_CASE("far from the origin, a hitbox with an offset rests exactly or keeps its skin") {
    Random random(2);
    for (int round = 0; round < 20000; ++round) {
        // The spacing of floats changes at a power of two.
        const double power = std::ldexp(round % 2 == 0 ? 1 : -1, random.between(12, 17));
        const auto floor =
            static_cast<float>(power + random.between(-40, 40) + (round % 3 == 0 ? power / 2 : 0));
        const bool is_whole = round % 5 == 0;
        const auto number = [&](int low, int high) {
            return static_cast<float>(is_whole ? random.between(low, high) : random.uniform(low, high));
        };
        const float offset = number(1, 9), height = number(4, 9), middle = floor - number(10, 40);
        const FloatBoxes level{{0, floor, 100, floor + 50}};
        const FloatBox hitbox{0, middle - height, 9, middle + offset};
        const float end = middle + hantei::move_and_slide(hitbox, {0, 60}, {}, level).motion.y;
        const float sole = end + offset;
        // A hitbox that was rounded to quarters cannot be told from one that is exact.
        const bool seems_exact = std::fmod(hitbox.y1, 0.25F) == 0 && std::fmod(hitbox.y2, 0.25F) == 0;
        if (is_whole ? sole != floor : sole > floor && !seems_exact) FAIL("round " << round);
    }
}

TEST_CASE("a denormal motion counts as none, with and without flush-to-zero") {
    const FloatBoxes wall{{10, -50, 20, 50}};
    const auto is_ignored = [&] {
        const FloatVec2 tiny{std::numeric_limits<float>::denorm_min(), 0};
        const auto moved = hantei::move_and_slide(FloatBox{0, 0, 10, 10}, tiny, {}, wall);
        const auto heard = hantei::move_and_slide(FloatBox{0, 0, 10, 10}, tiny, {},
                                                  hantei::on_touch(wall, [](auto&, auto) {}));
        return !moved.on_wall && moved.motion == FloatVec2{} && !heard.on_wall && heard.motion == FloatVec2{};
    };
    CHECK(is_ignored());
#if defined(__SSE2_MATH__)
    constexpr unsigned flush_to_zero = 0x8000, denormals_are_zero = 0x40;
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | flush_to_zero | denormals_are_zero);
    const bool is_ignored_too = is_ignored();
    _mm_setcsr(mode);
    CHECK(is_ignored_too);
#endif
}

}  // namespace
}  // namespace mover_tests::boxes
