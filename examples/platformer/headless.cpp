// The autopilot plays a level with no window. Fails unless it uses every feature on its way to the goal, and
// the hero is never inside a solid. Usage: platformer_headless [level]
#include <algorithm>
#include <cstdio>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "autopilot.hpp"
#include "collision.hpp"
#include "game.hpp"
#include "level_file.hpp"

namespace {

constexpr int frame_limit = 60 * 60, crusher_patience = 5 * 60;

// A body rests a rounding error from its floor, which is far less than this.
constexpr float touching_distance = 0.05F;

// The checks below test shapes one by one, so they rely on neither the mover nor `hantei::tiles`.
template <class Shape>
bool is_inside(const Capsule& body, const Shape& shape) {
    return hantei::overlaps(body, shape, hantei::Edges::open);
}

bool is_inside_tile(const Capsule& body, const Grid& grid, std::initializer_list<Terrain> kinds) {
    bool is_found = false;
    grid.for_each_in(hantei::bounds(body), [&](int column, int row) {
        const Terrain terrain = grid.at(column, row);
        const std::optional<TileShape> shape = shape_of(terrain);
        if (shape && std::find(kinds.begin(), kinds.end(), terrain) != kinds.end())
            is_found = is_found || is_inside(body, hantei::translated(*shape, Grid::corner_of(column, row)));
    });
    return is_found;
}

bool is_inside_hill(const Capsule& body, const World& world) {
    return std::any_of(world.hills.begin(), world.hills.end(),
                       [&](const Outline& hill) { return is_inside(body, hill); });
}

bool is_inside_platform(const Capsule& body, const World& world, Platform::Kind kind) {
    return std::any_of(world.platforms.begin(), world.platforms.end(), [&](const Platform& platform) {
        return platform.kind == kind && is_inside(body, platform.hitbox);
    });
}

bool is_inside_solid(const Capsule& body, const World& world) {
    return is_inside_tile(body, world.grid,
                          {Terrain::ground, Terrain::ramp_up, Terrain::ramp_down, Terrain::brick}) ||
           is_inside_hill(body, world) || is_inside_platform(body, world, Platform::Kind::lift) ||
           is_inside_platform(body, world, Platform::Kind::crusher);
}

// Whether the whole hero stands where a crusher comes down.
bool is_under_crusher(const World& world) {
    const Box body = hantei::bounds(world.hero.hitbox());
    return std::any_of(world.platforms.begin(), world.platforms.end(), [&](const Platform& platform) {
        return platform.kind == Platform::Kind::crusher && platform.hitbox.x1 < body.x1 &&
               body.x2 < platform.hitbox.x2 && platform.hitbox.y2 < body.y1;
    });
}

// How many frames the hero spent on each feature.
struct Usage {
    int ramp_up = 0, ramp_down = 0, hill = 0, up_through_ledge = 0, down_through_ledge = 0, lift = 0,
        crusher = 0;

    void observe(const World& world, Vec2 motion) {
        const Hero& hero = world.hero;
        const bool is_in_ledge = is_inside_tile(hero.hitbox(), world.grid, {Terrain::ledge});
        if (hero.on_floor) {
            const Capsule sunk = hantei::translated(hero.hitbox(), Vec2{0, touching_distance});
            ramp_up += motion.y < 0 && is_inside_tile(sunk, world.grid, {Terrain::ramp_up});
            ramp_down += motion.y > 0 && is_inside_tile(sunk, world.grid, {Terrain::ramp_down});
            hill += is_inside_hill(sunk, world);
            lift += motion.y < 0 && is_inside_platform(sunk, world, Platform::Kind::lift);
        }
        up_through_ledge += is_in_ledge && motion.y < 0;
        down_through_ledge += is_in_ledge && hero.drops;
        crusher += is_under_crusher(world);
    }
};

void expect(bool is_met, const World& world, const std::string& problem) {
    if (is_met) return;
    const Vec2 tile = world.hero.feet / tile_size;
    throw std::runtime_error("frame " + std::to_string(world.frame) + ", at " + std::to_string(tile.x) + " " +
                             std::to_string(tile.y) + ": " + problem);
}

void play_checked_frame(World& world, const Input& input) {
    play_frame(world, input);
    expect(world.hero.is_dead() || !is_inside_solid(world.hero.hitbox(), world), world,
           "the hero is inside a solid");
}

// Plays on in a copy of the world, with no key held.
void check_that_crusher_kills(World world) {
    const int start = world.frame;
    while (world.hero.fate == Fate::playing && world.frame < start + crusher_patience)
        play_checked_frame(world, {});
    expect(world.hero.fate == Fate::crushed, world, "standing under the crusher did not crush the hero");
    std::printf("A hero who stops under the crusher is crushed %d frames later.\n", world.frame - start);
}

void check_that_all_was_used(const World& world, const Usage& usage) {
    const std::pair<const char*, int> counts[] = {{"frames up a ramp", usage.ramp_up},
                                                  {"frames down a ramp", usage.ramp_down},
                                                  {"frames on a hill", usage.hill},
                                                  {"frames up through a ledge", usage.up_through_ledge},
                                                  {"drops through a ledge", usage.down_through_ledge},
                                                  {"frames on a rising lift", usage.lift},
                                                  {"frames under a crusher", usage.crusher},
                                                  {"bricks broken", world.bricks_broken},
                                                  {"coins taken", world.coins_taken},
                                                  {"enemies stomped", world.enemies_stomped}};
    for (const auto& [name, count] : counts) {
        std::printf("%5d %s\n", count, name);
        expect(count > 0, world, std::string("no ") + name);
    }
}

void play(World world) {
    Autopilot autopilot;
    Usage usage;
    while (world.hero.fate == Fate::playing && world.frame < frame_limit) {
        const Vec2 before = world.hero.feet;
        play_checked_frame(world, autopilot.next_input(world));
        if (usage.crusher == 0 && is_under_crusher(world)) check_that_crusher_kills(world);
        usage.observe(world, world.hero.feet - before);
    }
    expect(!world.hero.is_dead(), world, "the hero died");
    expect(world.hero.fate == Fate::won, world, "the hero has not reached the goal");
    std::printf("The hero reached the goal in %d frames, and was never inside a solid.\n", world.frame);
    check_that_all_was_used(world, usage);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc > 2) {
        std::fputs("usage: platformer_headless [level]\n", stderr);
        return 2;
    }
    try {
        play(load_level(argc > 1 ? argv[1] : default_level));
    } catch (const std::runtime_error& error) {
        std::fprintf(stderr, "platformer_headless: %s\n", error.what());
        return 1;
    }
    return 0;
}
