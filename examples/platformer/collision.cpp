// All the collision code of the game.
#include "collision.hpp"

#include <hantei/mover.hpp>

#include "rules.hpp"

namespace {

// More than a ramp falls away in one frame of running, so that feet follow it down.
constexpr float snap_distance = 8;

// A brick breaks if its normal points down at least this much. A graze of its corner does not.
constexpr float head_on = 0.7F;

// Returns false if the body is crushed.
bool move_body(World& world, Body& body, bool drops_through) {
    const Grid& grid = world.grid;
    const auto map = hantei::tiles(grid.columns, grid.rows, Vec2{tile_size, tile_size},
                                   [&](int column, int row) { return shape_of(grid.at(column, row)); });
    const auto is_ledge = [&](const hantei::Tile& tile) {
        return grid.at(tile.column, tile.row) == Terrain::ledge;
    };
    const auto bump = [&](const hantei::Tile& tile, Vec2 normal) {
        if (grid.at(tile.column, tile.row) == Terrain::brick && normal.y > head_on)
            break_brick(world, tile.column, tile.row);
    };

    hantei::MoveOptions<float> how;
    how.up = {0, -1};
    how.snap = body.on_floor ? snap_distance : 0;
    how.drop_through = drops_through;

    const hantei::Moved<float> moved = hantei::move_and_slide(
        body.hitbox(), body.velocity, how, hantei::on_touch(hantei::one_way(map, is_ledge), bump),
        world.hills, hantei::view(world.platforms).motion(&Platform::motion));

    body.feet += moved.motion;
    body.velocity = moved.clip(body.velocity);
    body.on_floor = moved.on_floor;
    body.on_wall = moved.on_wall;
    return !moved.is_stuck;
}

}  // namespace

std::optional<TileShape> shape_of(Terrain terrain) {
    constexpr float side = tile_size;
    switch (terrain) {
        case Terrain::ground:
        case Terrain::brick: return Box{0, 0, side, side};
        case Terrain::ledge: return Box{0, 0, side, side / 4};
        case Terrain::ramp_up: return Triangle{{0, side}, {side, side}, {side, 0}};
        case Terrain::ramp_down: return Triangle{{0, 0}, {0, side}, {side, side}};
        case Terrain::air: break;
    }
    return std::nullopt;
}

void move_hero(World& world) {
    if (!move_body(world, world.hero, world.hero.drops)) end_run(world, Fate::crushed);
}

void move_enemy(World& world, Enemy& enemy) {
    if (!move_body(world, enemy, false)) kill_enemy(world, enemy);
}

void check_hero(World& world) {
    const Hero& hero = world.hero;
    const bool is_falling = hero.velocity.y > 0;
    hantei::query(world.coins, hero.hitbox(), [&](Coin& coin) { take_coin(world, coin); });
    hantei::query(world.enemies, hero.hitbox(), [&](Enemy& enemy) {
        if (is_falling && hero.center().y < enemy.center().y) {
            stomp_enemy(world, enemy);
        } else {
            end_run(world, Fate::bitten);
        }
    });
    if (hantei::overlaps(hero.hitbox(), world.goal)) end_run(world, Fate::won);
}
