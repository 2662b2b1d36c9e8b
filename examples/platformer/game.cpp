#include "game.hpp"

#include <algorithm>

#include "../common/erase_deleted.hpp"
#include "collision.hpp"
#include "controls.hpp"
#include "platforms.hpp"
#include "rules.hpp"

namespace {

constexpr float gravity = 0.6F, fastest_fall = 13;
constexpr float enemy_speed = 1, patrol_reach = 2 * tile_size;
constexpr int respawn_frames = 60;

void fall(Vec2& velocity) { velocity.y = std::min(velocity.y + gravity, fastest_fall); }

bool has_fallen_out(const World& world, const Body& body) {
    return body.feet.y - body.height > world.grid.size().y;
}

void run_hero(World& world, const Input& input) {
    Hero& hero = world.hero;
    if (hero.fate != Fate::playing) ++hero.fate_age;
    if (hero.is_dead()) {
        if (hero.fate_age == respawn_frames) hero = Hero(world.start);
        return;
    }
    control_hero(hero, hero.fate == Fate::won ? Input{} : input);
    fall(hero.velocity);
    move_hero(world);
    if (has_fallen_out(world, hero)) end_run(world, Fate::fallen);
}

void run_enemy(World& world, Enemy& enemy) {
    if (enemy.on_wall || (enemy.feet.x - enemy.home) * enemy.facing > patrol_reach)
        enemy.facing = -enemy.facing;
    enemy.velocity.x = enemy.facing * enemy_speed;
    fall(enemy.velocity);
    move_enemy(world, enemy);
    if (has_fallen_out(world, enemy)) kill_enemy(world, enemy);
}

void run_particle(Particle& particle) {
    fall(particle.velocity);
    particle.position += particle.velocity;
    particle.deleted = --particle.frames_left == 0;
}

}  // namespace

void play_frame(World& world, const Input& input) {
    ++world.frame;

    // The characters move while each platform still stands where it was, and knows where it is going.
    for (Platform& platform : world.platforms) plan_motion(platform);
    run_hero(world, input);
    for (Enemy& enemy : world.enemies) run_enemy(world, enemy);
    for (Platform& platform : world.platforms)
        platform.hitbox = hantei::translated(platform.hitbox, platform.motion);

    if (world.hero.fate == Fate::playing) check_hero(world);
    for (Particle& particle : world.particles) run_particle(particle);
    erase_deleted(world.coins), erase_deleted(world.enemies), erase_deleted(world.particles);
}
