// The autopilot plays two games side by side, one with hantei and one with nested loops. Fails unless they
// are the same in every frame. Usage: bullet_hell_headless [frames [bullets]]
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "autopilot.hpp"
#include "game.hpp"

namespace {

auto state_of(const Bullet& bullet) { return std::tie(bullet.hitbox.center, bullet.grazed, bullet.deleted); }
auto state_of(const Shot& shot) {
    return std::tie(shot.hitbox.center, shot.velocity, shot.strength, shot.deleted);
}
auto state_of(const Drone& drone) { return std::tie(drone.hitbox.center, drone.health); }
auto state_of(const Pickup& pickup) { return std::tie(pickup.hitbox.center, pickup.deleted); }
auto state_of(const BossPart& part) { return part.health; }
auto state_of(const Spark& spark) { return spark.position; }  // Sparks stand in the order of their callbacks.
auto state_of(const Player& player) { return std::tie(player.hitbox.center, player.lives, player.energy); }

template <class Object>
bool same(const std::vector<Object>& a, const std::vector<Object>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](auto& p, auto& q) { return state_of(p) == state_of(q); });
}

bool same(const World& a, const World& b) {
    return a.tally.score() == b.tally.score() && state_of(a.player) == state_of(b.player) &&
           same(a.bullets, b.bullets) && same(a.shots, b.shots) && same(a.drones, b.drones) &&
           same(a.pickups, b.pickups) && same(a.boss, b.boss) && same(a.sparks, b.sparks);
}

}  // namespace

int main(int argc, char** argv) {
    const int frames = argc > 1 ? std::atoi(argv[1]) : 600;
    const int bullets = argc > 2 ? std::atoi(argv[2]) : Game::usual_quota;
    if (frames <= 0 || bullets < 0) {
        std::fputs("usage: bullet_hell_headless [frames [bullets]]\n", stderr);
        return 2;
    }

    Game fast(static_cast<std::size_t>(bullets)), slow = fast;
    double fast_ms = 0, slow_ms = 0;
    std::size_t fewest = fast.world().bullets.size();
    for (int frame = 0; frame < frames; ++frame) {
        const Input input = autopilot(fast.world());
        fast_ms += fast.play_frame(input, Method::hantei);
        slow_ms += slow.play_frame(input, Method::nested_loops);
        fewest = std::min(fewest, fast.world().bullets.size());
        if (!same(fast.world(), slow.world())) {
            std::printf("The games differ in frame %d.\n", frame);
            return 1;
        }
    }

    const Tally& tally = fast.world().tally;
    std::printf("The same game for %d frames, with at least %zu bullets in each.\n", frames, fewest);
    std::printf("%d grazes, %d cancels, %d burns, %d drones, %d pickups, %d boss damage\n", tally.grazes,
                tally.cancels, tally.burns, tally.drones, tally.pickups, tally.boss_damage);
    std::printf("Hit checks a frame: hantei %.3f ms, nested loops %.3f ms\n", fast_ms / frames,
                slow_ms / frames);
}
