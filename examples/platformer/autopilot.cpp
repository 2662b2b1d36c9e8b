#include "autopilot.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "controls.hpp"

namespace {

constexpr float arrival_distance = 8, steering_dead_zone = 2, pounce_distance = 3 * tile_size;

// Lets go of the key early enough to stop at `x`.
float steer(const Hero& hero, float x) {
    const float braking_distance = hero.velocity.x * std::abs(hero.velocity.x) / (2 * run_acceleration);
    const float error = x - hero.feet.x - braking_distance;
    return std::abs(error) < steering_dead_zone ? 0 : std::copysign(1.F, error);
}

bool is_rising(const Hero& hero) { return hero.velocity.y < 0; }

// Null if there is none.
template <class Object, class X>
const Object* nearest_in_x(const std::vector<Object>& objects, const Hero& hero, X x_of) {
    const auto found =
        std::min_element(objects.begin(), objects.end(), [&](const Object& a, const Object& b) {
            return std::abs(x_of(a) - hero.feet.x) < std::abs(x_of(b) - hero.feet.x);
        });
    return found == objects.end() ? nullptr : &*found;
}

// Waits for the very frame of the arrival, since a platform that is already there may be about to leave.
std::optional<Input> wait_for(const World& world, Platform::Phase phase) {
    const Platform* const platform =
        nearest_in_x(world.platforms, world.hero, [](const Platform& p) { return p.hitbox.center().x; });
    if (!platform || (platform->phase == phase && platform->phase_age == 0)) return std::nullopt;
    return Input{};
}

}  // namespace

Input Autopilot::next_input(const World& world) {
    for (; step_ < world.route.size(); ++step_) {
        if (const std::optional<Input> input = follow(world.route[step_], world)) {
            ++step_age_;
            return *input;
        }
        step_age_ = 0;
        stomps_before_step_ = world.enemies_stomped;
    }
    return {};
}

std::optional<Input> Autopilot::follow(const Step& step, const World& world) const {
    const Hero& hero = world.hero;
    const bool is_starting = step_age_ == 0, has_landed = !is_starting && hero.on_floor;
    switch (step.action) {
        case Step::Action::run:
            if (hero.on_floor && std::abs(step.x - hero.feet.x) < arrival_distance) break;
            return Input{steer(hero, step.x)};
        case Step::Action::jump:
            if (has_landed) break;
            return Input{steer(hero, step.x), is_starting || is_rising(hero)};
        case Step::Action::drop:
            if (has_landed) break;
            return Input{0, false, is_starting};
        case Step::Action::stomp: return stomp(world);
        case Step::Action::wait_start: return wait_for(world, Platform::Phase::at_start);
        case Step::Action::wait_end: return wait_for(world, Platform::Phase::at_end);
    }
    return std::nullopt;
}

std::optional<Input> Autopilot::stomp(const World& world) const {
    const Hero& hero = world.hero;
    const Enemy* const enemy = nearest_in_x(world.enemies, hero, [](const Enemy& e) { return e.feet.x; });
    if (!enemy || world.enemies_stomped > stomps_before_step_) return std::nullopt;
    const bool pounces = hero.on_floor && std::abs(enemy->feet.x - hero.feet.x) < pounce_distance;
    return Input{steer(hero, enemy->feet.x), pounces || is_rising(hero)};
}
