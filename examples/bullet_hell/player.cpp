#include "player.hpp"

#include <algorithm>

namespace {

void fire_shots(World& world) {
    const Circle muzzle{world.player.hitbox.center - Vec2{0, 12}, 2.5F};
    if (world.frame % 2 == 0) {
        for (int k = -7; k <= 7; ++k) {
            world.shots.push_back(
                {muzzle, heading(0.06F * static_cast<float>(k) - full_turn / 4) * 8, false});
        }
    }
    if (world.frame % 10 == 0) {
        for (const float side : {-6.F, 6.F}) world.shots.push_back({muzzle, {side, 0}, true, 8});
    }
}

}  // namespace

Vec2 step_of(const Input& input) { return with_length(input.move, input.slow ? 1.8F : 4.5F); }

void run_player(World& world, const Input& input) {
    Player& player = world.player;
    const Vec2 next = player.hitbox.center + step_of(input);
    player.hitbox.center = {std::clamp(next.x, field.x1, field.x2), std::clamp(next.y, field.y1, field.y2)};
    player.shield = std::max(player.shield - 1, 0);

    // Once it has run dry, the laser needs some charge to light again.
    player.fires_laser = input.laser && player.energy > (player.fires_laser ? 0 : 0.25F);
    player.energy = std::min(player.energy + (player.fires_laser ? -0.008F : 0.002F), 1.F);
    if (input.fire) fire_shots(world);
}
