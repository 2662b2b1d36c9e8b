#include "autopilot.hpp"

#include <hantei/queries.hpp>

#include "player.hpp"

namespace {

struct Threat {
    Circle hitbox;
    Vec2 velocity;
};

std::vector<Threat> threats_around(const World& world) {
    std::vector<Threat> threats;
    const Circle sight{world.player.hitbox.center, 70};
    const auto remember = [&](const auto& object) { threats.push_back({object.hitbox, object.velocity}); };
    hantei::query(world.bullets, sight, remember);
    hantei::query(world.drones, sight, remember);
    return threats;
}

// Grows as the first impact on this course comes sooner, and is 0 if there is none.
float danger_of(Vec2 step, const Player& player, const std::vector<Threat>& threats) {
    constexpr float frames_ahead = 14;
    const Circle body{player.hitbox.center, player.hitbox.radius + 2};
    float danger = 0;
    for (const Threat& threat : threats) {
        const auto impact = hantei::sweep(body, (step - threat.velocity) * frames_ahead, threat.hitbox);
        if (impact) danger = std::fmax(danger, 2 - impact->time);
    }
    return danger;
}

Vec2 goal_of(const World& world) {
    const auto pickup = hantei::nearest(world.pickups, world.player.hitbox, 160);
    return pickup ? pickup->object->hitbox.center : Vec2{world.boss_center.x, 620};
}

}  // namespace

Input autopilot(const World& world) {
    const Player& player = world.player;
    const std::vector<Threat> threats = threats_around(world);
    const Vec2 goal = goal_of(world);

    Input best;
    float least_cost = 0;
    for (const float x : {0.F, -1.F, 1.F}) {
        for (const float y : {0.F, -1.F, 1.F}) {
            const Input input{{x, y}, true, player.fires_laser || player.energy > 0.7F, !threats.empty()};
            const Vec2 step = step_of(input);
            const float cost =
                1000 * danger_of(step, player, threats) + hantei::distance(player.hitbox.center + step, goal);
            if (!best.fire || cost < least_cost) best = input, least_cost = cost;
        }
    }
    return best;
}
