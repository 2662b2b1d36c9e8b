#include "game.hpp"

#include "../common/erase_deleted.hpp"
#include "../common/stopwatch.hpp"
#include "enemies.hpp"
#include "player.hpp"

namespace {

template <class Object>
void fly(std::vector<Object>& objects) {
    for (Object& object : objects) {
        object.hitbox.center += object.velocity;
        object.deleted = object.deleted || !hantei::overlaps(object.hitbox.center, field);
    }
    erase_deleted(objects);
}

void advance(World& world) {
    ++world.frame;
    fly(world.bullets), fly(world.shots), fly(world.drones), fly(world.pickups);
    for (Spark& spark : world.sparks) spark.deleted = ++spark.age > 15;
    erase_deleted(world.sparks);
    run_enemies(world);
}

}  // namespace

Game::Game(std::size_t bullet_quota) : world_{bullet_quota} {
    for (int frame = 0; frame < 420; ++frame) advance(world_);
}

double Game::play_frame(const Input& input, Method method) {
    advance(world_);
    run_player(world_, input);
    return milliseconds_of(
        [&] { method == Method::hantei ? resolve_hits(world_, checker_) : resolve_hits(world_, loops_); });
}
