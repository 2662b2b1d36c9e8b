#include "enemies.hpp"

namespace {

std::vector<BossPart> new_boss(int wave) {
    std::vector<BossPart> parts{{Circle{{0, 0}, 36}, 0, 0, 1500 * wave}};
    for (const float turn : {0.F, 0.25F, 0.5F, 0.75F}) {
        parts.push_back(
            {Polygon{{44, -7}, {84, -22}, {128, 0}, {84, 12}}, turn * full_turn, 0.02F, 300 * wave});
    }
    for (const float turn : {0.F, 1.F / 3, 2.F / 3}) {
        parts.push_back({Capsule{{148, -44}, {148, 44}, 9}, turn * full_turn, -0.011F, 300 * wave});
    }
    return parts;
}

void move_boss(World& world) {
    const float time = static_cast<float>(world.frame);
    world.boss_center = {640 + 170 * std::sin(time / 210), 190 + 18 * std::sin(time / 67)};
    for (BossPart& part : world.boss) {
        hantei::Placement<float> at;
        at.position = world.boss_center;
        at.angle = part.angle += part.spin;
        part.hitbox = hantei::place(part.outline, at);
    }
}

// Bullets fly in tight rings, which leave lanes between them.
void fire_rosette(World& world, Vec2 velocity, int color) {
    const Vec2 muzzle = world.boss_center + with_length(velocity, 50);
    for (const int count : {8, 16, 24}) {
        for (int k = 0; k < count; ++k) {
            const Vec2 offset = heading(full_turn * static_cast<float>(k) / static_cast<float>(count)) *
                                static_cast<float>(count) * 0.6F;
            world.bullets.push_back({{muzzle + offset, 1.5F}, velocity + offset / 1500, color});
        }
    }
}

void fire(World& world) {
    constexpr int arms = 12;
    const float sway = 0.9F * std::sin(static_cast<float>(world.frame) / 260);
    for (int volley = 0; volley < 4 && world.bullets.size() < world.bullet_quota; ++volley) {
        const int arm = (5 * world.frame + 3 * volley) % arms;
        const Vec2 direction = heading(sway + full_turn * static_cast<float>(arm) / arms);
        fire_rosette(world, direction * world.random.between(0.9F, 1.3F), arm);
    }
}

void run_drones(World& world) {
    if (world.frame % 8 == 0 && world.drones.size() < 60) {
        const float x = world.random.between(field.x1, field.x2);
        world.drones.push_back({{{x, field.y1}, 11}, {0, 2}});
    }
    for (Drone& drone : world.drones) {
        const Vec2 chase = with_length(world.player.hitbox.center - drone.hitbox.center, 0.02F);
        drone.velocity = drone.velocity * 0.985F + chase;
    }
}

}  // namespace

void run_enemies(World& world) {
    if (world.boss.empty() || world.boss.front().deleted()) world.boss = new_boss(++world.wave);
    move_boss(world);
    fire(world);
    run_drones(world);
}
