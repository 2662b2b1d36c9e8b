#include "rules.hpp"

namespace {

constexpr float stomp_bounce = 9;

void burst(World& world, Particle::Kind kind, Vec2 center) {
    constexpr int count = 10, lifetime = 30;
    constexpr float spread = 3, least_rise = 2, most_rise = 7;
    for (int k = 0; k < count; ++k) {
        const Vec2 velocity{world.random.between(-spread, spread),
                            -world.random.between(least_rise, most_rise)};
        world.particles.push_back({kind, center, velocity, lifetime});
    }
}

}  // namespace

void break_brick(World& world, int column, int row) {
    world.grid.at(column, row) = Terrain::air;
    ++world.bricks_broken;
    burst(world, Particle::Kind::brick, Grid::corner_of(column, row) + Vec2{tile_size, tile_size} / 2);
}

void take_coin(World& world, Coin& coin) {
    coin.deleted = true;
    ++world.coins_taken;
    burst(world, Particle::Kind::coin, coin.hitbox.center);
}

void kill_enemy(World& world, Enemy& enemy) {
    enemy.deleted = true;
    burst(world, Particle::Kind::enemy, enemy.center());
}

void stomp_enemy(World& world, Enemy& enemy) {
    kill_enemy(world, enemy);
    ++world.enemies_stomped;
    world.hero.velocity.y = -stomp_bounce;
}

void end_run(World& world, Fate fate) {
    if (world.hero.fate != Fate::playing) return;
    world.hero.fate = fate;
    burst(world, fate == Fate::won ? Particle::Kind::coin : Particle::Kind::hero, world.hero.center());
}
