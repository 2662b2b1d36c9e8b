// The mover's four promises, in every frame of runs through seeded random levels.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "levels.hpp"
#include "support/random.hpp"
#include "support/rounds.hpp"
#include "world.hpp"

namespace mover_tests {
namespace {

using support::Random;

// As `in_each_world`, for each seed, and in doubles and fine integers too.
template <class Play>
void in_each_level(Play play) {
    for (std::uint64_t seed = 0; seed < level_count(); ++seed) {
        const auto seeded = [&](auto world) {
            Random random(seed * 4 + static_cast<std::uint64_t>(world.figure));
            INFO("seed " << seed);
            play(world, random);
        };
        in_each_world(seeded);
        seeded(World<double>(figures[seed % 4], {100'000.1, 3000.7}));
        seeded(World<int>(figures[seed % 4], {-300, 0}, 65536));
    }
}

double speed(Random& random) {
    const double most = random.one_in(6) ? 200 : random.one_in(3) ? 20 : 4;
    return random.one_in(3) ? std::round(random.uniform(-most, most)) : random.uniform(-most, most);
}

constexpr double room_width = 320, room_height = 240;

// A room full of everything, within a wall of no thickness.
template <class T>
void furnish(World<T>& world, Random& random) {
    const std::string glyphs = "####//\\\\<>--";
    world.rows.assign(15, std::string(20, ' '));
    for (std::string& row : world.rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (column > 0 && row[column - 1] != ' ' && random.one_in(3)) row[column] = row[column - 1];
            if (random.one_in(14)) row[column] = glyphs[random.below(glyphs.size())];
        }
    }
    world.add_chain({{0, 0},
                     {room_width, 0},
                     {room_width, room_height},
                     {room_width / 2, room_height - 30},
                     {0, room_height},
                     {0, 0}});
    for (int k = 0; k < 8; ++k) {
        const Pixels middle{random.uniform(0, room_width), random.uniform(0, room_height)};
        std::vector<Pixels> corners(static_cast<std::size_t>(random.between(3, 7)));
        for (Pixels& corner : corners)
            corner = middle + Pixels{random.uniform(-30, 30), random.uniform(-25, 25)};
        const Pixels size{random.uniform(0, 40), random.uniform(0, 6)};
        switch (random.below(5)) {
            case 0: world.add_box(middle.x, middle.y, middle.x + size.x, middle.y + size.y); break;
            case 1:
                world.add(hantei::Circle<T>{world.point(middle), world.length(random.uniform(1, 20))});
                break;
            case 2: world.add_polygon(corners); break;
            case 3: world.add_outline(corners); break;
            default: world.add_chain(corners);
        }
        world.solids.back().is_one_way = random.one_in(6);
    }
}

template <class T>
bool is_in_room(const World<T>& world) {
    const Pixels at = world.foot();
    return at.x > 0 && at.x < room_width && at.y > 0 &&
           at.y < room_height + 1 - 30 * (1 - std::abs(2 * at.x / room_width - 1));
}

template <class T>
void put_in_free_place(World<T>& world, Random& random) {
    do world.put({random.uniform(0, room_width), random.uniform(0, room_height)});
    while (world.is_inside() || !is_in_room(world));
}

template <class T>
void choose_options(World<T>& world, Random& random) {
    const hantei::Vec2<T> ups[] = {{0, -1}, {0, -1}, {0, -1}, {0, 0}, {0, 0}, {1, 0}, {3, -4}};
    world.how.up = ups[random.below(7)];
    world.how.snap = world.length(random.one_in(2) ? 8 : 0);
    world.how.step_height = world.length(random.one_in(2) ? random.between(1, 8) : 0);
    world.how.drop_through = random.one_in(10);
}

// In floats, twice their spacing. A shape that is squeezed into a gap of its own size, as far as rounding can
// tell, fits.
template <class T>
double squeeze_of(const World<T>& world) {
    return std::is_same_v<T, float> ? world.in_pixels(world.position).length() * 0x1p-22
           : world.is_whole         ? 0
                                    : 1e-7;
}

// The character has just been asked to move by `motion`. It has gone through no solid and no one-way floor.
template <class T>
void judge_path(const World<T>& world, const oracle::Level& level, const oracle::Convex& before,
                hantei::Vec2<T> motion) {
    const oracle::Point from = before.middle(), to = world.outline().middle();
    const Pixels options = world.in_pixels({world.how.snap, world.how.step_height});
    const bool has_up = world.how.up != hantei::Vec2<T>{};
    // A floor keeps the motion across `up`, and rounding adds a unit or two.
    const double wanted = world.in_pixels(motion).length();
    const double path = 2 + (has_up ? 1.5 * wanted + options.x + 2 * options.y : wanted);
    HANTEI_HOLDS(oracle::length(to - from) <= path && !level.is_tunnel(from, to, 5, path));
    const bool has_ledges = world.how.up == hantei::Vec2<T>{0, -1} && !world.how.drop_through;
    // A long slide can lead round the end of a ledge, and back under it.
    HANTEI_HOLDS(!has_ledges || wanted > 20 || !level.has_fallen_through(before, to - from, 0.1));
}

TEST_CASE("a mover never tunnels, never ends inside, and comes to rest under a steady push") {
    in_each_level([](auto& world, Random& random) {
        furnish(world, random);
        const oracle::Level level = world.level(2 * room_width);
        for (int push = 0; push < support::rounds(60); ++push) {
            if (push % 15 == 0) put_in_free_place(world, random);
            choose_options(world, random);
            const auto motion = world.way({speed(random), speed(random)});
            std::vector<decltype(world.position)> visited{world.position};
            for (int held = 0; held < 24; ++held) {
                const oracle::Convex before = world.outline();
                const auto moved = world.move(motion);
                if (moved.motion != decltype(motion){}) judge_path(world, level, before, motion);
                HANTEI_HOLDS(!moved.is_stuck);
                HANTEI_HOLDS(is_in_room(world));
                const bool has_stood = held > 0 && moved.motion == decltype(motion){};
                HANTEI_HOLDS(level.gap_to(world.outline()) >= -squeeze_of(world) - oracle::error);
                // In a corner a shape may waver within its skin, and on whole coordinates if `up` is tilted.
                const double skin = 0.001 + 3 * squeeze_of(world);
                const bool has_come_back =
                    world.in_pixels(moved.motion).length() > skin &&
                    std::find(visited.begin(), visited.end(), world.position) != visited.end();
                const bool is_tilted_on_grid = world.is_whole && world.how.up.x * world.how.up.y != 0;
                HANTEI_HOLDS(!has_come_back || is_tilted_on_grid);
                const bool is_flagged = moved.on_floor || moved.on_wall || moved.on_ceiling;
                HANTEI_HOLDS(is_flagged == !world.touches.empty());
                visited.push_back(world.position);
                if (has_stood) break;
            }
        }
    });
}

TEST_CASE("a mover that starts inside is pushed out by at most half its extent, or is stuck where it is") {
    in_each_level([](auto& world, Random& random) {
        furnish(world, random);
        int freed = 0;
        for (int frame = 0; frame < 40; ++frame) {
            world.put({random.uniform(0, room_width), random.uniform(0, room_height)});
            const bool was_inside = world.is_inside(), is_spawn = frame % 4 == 0;
            const oracle::Convex before = world.outline();
            world.how.max_push_out = is_spawn ? std::optional(world.length(1000)) : std::nullopt;
            const auto moved = world.move(0, 0);
            HANTEI_HOLDS(moved.is_stuck ? was_inside : !world.is_inside(squeeze_of(world)));
            const oracle::Point push = world.outline().middle() - before.middle();
            const double length = oracle::length(push);
            HANTEI_HOLDS(!moved.is_stuck || (length == 0 && !is_spawn));
            if (length > 0 && !is_spawn) {
                const double extent =
                    before.support(push * (1 / length)) + before.support(push * (-1 / length));
                HANTEI_HOLDS(length <= extent / 2 + 3 * rest_of(world));
            }
            freed += was_inside && !moved.is_stuck ? 1 : 0;
        }
        CHECK(freed > 0);
    });
}

TEST_CASE("moving solids push a mover, or crush it, but never pass it or hold it unnoticed") {
    in_each_level([](auto& world, Random& random) {
        furnish(world, random);
        const std::size_t first_lift = world.solids.size();
        for (int round = 0; round < support::rounds(12); ++round) {
            world.solids.resize(first_lift);
            put_in_free_place(world, random);
            for (int k = 0; k < 3; ++k) {
                const Pixels from = world.foot() + Pixels{random.uniform(-60, 40), random.uniform(-60, 40)};
                const Pixels to = from + Pixels{random.uniform(2, 40), random.uniform(2, 30)};
                auto& lift = world.add_box(from.x, from.y, to.x, to.y);
                lift.step = world.way((world.foot() - from) * random.uniform(0.02, 0.3));
                if (world.is_inside()) world.solids.pop_back();
            }
            choose_options(world, random);
            for (int held = 0; held < 30; ++held) {
                const auto moved = world.move(world.way({random.uniform(-4, 4), random.uniform(-2, 6)}));
                HANTEI_HOLDS(is_in_room(world));
                HANTEI_HOLDS(moved.is_stuck || !world.is_inside(squeeze_of(world)));
                if (moved.is_stuck) break;
            }
        }
    });
}

// Corners on a coarse grid, so that exact ties are common.
template <class T>
void move_in_mirror(Figure figure, Random& random) {
    World<T> world(figure), mirror(figure);
    const auto corner = [&](int most) {
        return Pixels{static_cast<double>(random.between(-most, most)),
                      static_cast<double>(random.between(-most, most))} *
               4;
    };
    for (int k = 0; k < 10; ++k) {
        const Pixels middle = corner(15);
        std::vector<Pixels> corners{middle + corner(6), middle + corner(6), middle + corner(6)};
        const bool is_chain = random.one_in(3);
        for (World<T>* each : {&world, &mirror}) {
            is_chain ? each->add_chain(corners) : each->add_polygon(corners);
            for (Pixels& at : corners) at.x = -at.x;
        }
    }
    for (int run = 0; run < support::rounds(12); ++run) {
        world.put(corner(15));
        if (world.is_inside()) continue;
        choose_options(world, random);
        mirror.how = world.how;
        mirror.how.up.x = -world.how.up.x;
        for (int frame = 0; frame < 12; ++frame) {
            // One that runs straight at a point has no reason to prefer either side.
            const hantei::Vec2<T> motion = world.way(corner(12) / 4);
            if (motion.x == 0) continue;
            mirror.position = {-world.position.x, world.position.y};
            const auto moved = world.move(motion), image = mirror.move({-motion.x, motion.y});
            const Pixels apart = world.foot() - Pixels{-mirror.foot().x, mirror.foot().y};
            HANTEI_HOLDS(apart.length() < 1e-5 && moved.on_floor == image.on_floor &&
                         moved.on_wall == image.on_wall);
        }
    }
}

TEST_CASE("left and right are alike: a move in a mirrored level is the mirror image") {
    for (std::uint64_t seed = 0; seed < 4 * level_count(); ++seed) {
        INFO("seed " << seed);
        Random random(seed);
        move_in_mirror<int>(figures[seed % 4], random);
        move_in_mirror<float>(figures[seed % 4], random);
    }
}

constexpr int ground_columns = 120, ground_rows = 24;

// Ground that can be walked from end to end, and its height at each column's edge.
template <class T>
std::vector<Pixels> lay_ground(World<T>& world, Random& random, int kind) {
    constexpr double tile = World<T>::tile;
    std::vector<Pixels> line{{0, 12 * tile}};
    if (kind == 0) world.rows.assign(ground_rows, std::string(ground_columns, ' '));
    for (int column = 0, change = 0; column < ground_columns; ++column) {
        const int top = static_cast<int>(line.back().y / tile);
        if (random.one_in(3)) change = random.between(-1, 1);
        if (top + change < 4 || top + change > ground_rows - 3) change = 0;
        const Pixels from = line.back();
        line.push_back(
            from + Pixels{tile, kind == 0 ? change * tile : change * std::round(random.uniform(0, tile))});
        if (kind == 1) world.add_polygon({from, line.back(), {from.x, 500}, {from.x + tile, 500}});
        if (kind != 0) continue;
        for (int row = std::min(top, top + change); row < ground_rows; ++row) {
            const bool is_ramp = change != 0 && row == std::min(top, top + change);
            world.rows[static_cast<std::size_t>(row)][static_cast<std::size_t>(column)] = !is_ramp     ? '#'
                                                                                          : change < 0 ? '/'
                                                                                                       : '\\';
        }
    }
    if (kind == 2 || kind == 3) world.add_chain(line).is_one_way = kind == 3;
    if (kind == 4) {
        std::vector<Pixels> ring = line;
        ring.insert(ring.end(), {{line.back().x, 500}, {0, 500}});
        world.add_outline(ring);
    }
    return line;
}

TEST_CASE("a walk over tiles, polygons, chains and outlines keeps its pace and its footing at every seam") {
    in_each_level([](auto& world, Random& random) {
        for (int kind = 0; kind < 5; ++kind) {
            INFO("ground " << kind);
            world.rows.clear();
            world.solids.clear();
            const std::vector<Pixels> line = lay_ground(world, random, kind);
            world.put({line.back().x / 2, -50});
            world.on_floor = world.move(0, 1000).on_floor;
            world.how.step_height = world.length(random.one_in(2) ? 4 : 0);
            double pace = 0;
            for (int frame = 0; frame < support::rounds(200); ++frame) {
                if (frame % 20 == 0) pace = random.one_in(5) ? 0 : speed(random);
                if (std::abs(world.foot().x + pace - line.back().x / 2) > line.back().x / 2 - 20)
                    pace = -pace;
                const auto moved = world.walk(pace, std::abs(pace) + 2);
                HANTEI_HOLDS(moved.motion.x == world.length(pace));
                HANTEI_HOLDS(moved.on_floor && !moved.on_wall && !moved.on_ceiling && !moved.is_stuck);
                HANTEI_HOLDS(pace != 0 || frame % 20 == 0 || moved.motion.y == 0);
                HANTEI_HOLDS(!world.is_inside());
            }
        }
    });
}

TEST_CASE("with step_height, a walk keeps its pace over sloping pieces that miss each other by a little") {
    in_each_level([](auto& world, Random& random) {
        constexpr int pieces = 40, width = 20;
        for (int k = 0, y = 0; k < pieces; ++k) {
            const double left = k * width, right = left + width, start = y + random.between(-2, 2);
            y = static_cast<int>(start) + (random.one_in(3) ? 0 : random.between(-width, width));
            world.add_polygon({{left, start}, {right, static_cast<double>(y)}, {left, 1000}, {right, 1000}});
        }
        world.put({pieces * width / 2.0, -1000});
        world.on_floor = world.move(0, 2000).on_floor;
        world.how.step_height = world.length(4);
        double pace = 0;
        for (int frame = 0; frame < support::rounds(400); ++frame) {
            if (frame % 40 == 0) pace = random.uniform(1, 8) * (random.one_in(2) ? 1 : -1);
            if (std::abs(world.foot().x + pace - pieces * width / 2.0) > (pieces / 2.0 - 1) * width)
                pace = -pace;
            const auto moved = world.walk(pace, 16);
            HANTEI_HOLDS(moved.on_floor && !moved.on_wall && !world.is_inside());
            // A shape that drops off a corner may keep its skin from that.
            HANTEI_HOLDS(std::abs(world.in_pixels(moved.motion - world.way({pace, 0})).x) <=
                         2 * rest_of(World<float>()));
        }
    });
}

TEST_CASE("a walk against a step in a nook climbs it or stands, and never bobs") {
    in_each_level([](auto& world, Random& random) {
        for (int nook = 0; nook < support::rounds(12); ++nook) {
            world.solids.clear();
            const auto pixels = [&](int low, int high) {
                return static_cast<double>(random.between(low, high));
            };
            const double top = -pixels(1, 8), back = -pixels(0, 16);
            world.add_polygon({{-200, pixels(-60, 60)}, {0, 0}, {20, 0}, {20, 100}, {-200, 100}});
            world.add_polygon(
                {{0, 0}, {pixels(0, 5), top}, {200, top + pixels(-40, 40)}, {200, 100}, {0, 100}});
            // Rubble at the foot of the step, or a roof over it.
            const double y = random.one_in(4) ? -pixels(16, 24) : 0;
            world.add_polygon(
                {{back, y + 1}, {back - pixels(0, 4), y - pixels(1, 6)}, {back - pixels(2, 8), y + 1}});
            world.put({random.one_in(2) ? -40.0 : -5.0, -60});
            world.fall = 0;
            world.on_floor = world.move(0, 200).on_floor;
            world.how.step_height = world.length(pixels(2, 6));
            const double pace = world.is_whole ? pixels(1, 3) : random.uniform(0.5, 3),
                         snap = 8 * pixels(0, 1);
            // It may slide back to begin with, but not to where it has walked on from.
            double farthest = -oracle::far_away;
            int setbacks = 0;
            for (int frame = 0; frame < 50 && world.foot().x < 12; ++frame) {
                const bool has_gained = world.in_pixels(world.walk(pace, snap).motion).x > 0.2;
                if (has_gained) farthest = world.foot().x;
                if (world.foot().x < farthest - 0.2) ++setbacks, farthest = -oracle::far_away;
                INFO("nook " << nook);
                HANTEI_HOLDS(setbacks < 3);
            }
        }
    });
}

TEST_CASE("a top-down slide along a straight wall of any angle never feels the seams in it") {
    in_each_level([](auto& world, Random& random) {
        const Pixels along{static_cast<double>(random.between(0, 16)),
                           static_cast<double>(random.between(1, 16))};
        const Pixels inward{along.y, -along.x};
        for (double k = -60; k < 60; ++k) {
            world.add_polygon({along * k, along * (k + 1), along * k + inward});
            world.add_polygon({along * (k + 1), along * k + inward, along * (k + 1) + inward});
        }
        world.how.up = {};
        const double size = std::hypot(along.x, along.y);
        world.put(inward * (-30 / size));
        world.move(world.way(inward * (60 / size)));
        for (int frame = 0; frame < support::rounds(150); ++frame) {
            const Pixels before = world.foot();
            const double back = before.x * along.x + before.y * along.y > 0 ? -1 : 1;
            const double pace = random.uniform(0, 20), push = random.uniform(1, 9);
            const auto motion = world.way((along * (back * pace) + inward * push) / size);
            const Pixels lost = world.in_pixels(motion - world.move(motion).motion);
            HANTEI_HOLDS(std::abs(lost.x * along.x + lost.y * along.y) / size < 1.5 * rest_of(world));
            HANTEI_HOLDS(!world.is_inside());
        }
    });
}

}  // namespace
}  // namespace mover_tests
