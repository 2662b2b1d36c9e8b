#include "controls.hpp"

#include <algorithm>

namespace {

// A full jump clears three tiles. Letting go of the key cuts it short.
constexpr float jump_speed = 12, released_jump_speed = 4.5F;

// A jump still counts this long after the floor has ended, or before it is reached.
constexpr int coyote_frames = 6, jump_buffer_frames = 6;

void control_jump(Hero& hero, bool holds_jump) {
    const bool is_pressed = holds_jump && !hero.holds_jump;
    hero.holds_jump = holds_jump;
    hero.jump_buffer = is_pressed ? jump_buffer_frames : std::max(hero.jump_buffer - 1, 0);
    hero.coyote_time = hero.on_floor ? coyote_frames : std::max(hero.coyote_time - 1, 0);
    if (hero.jump_buffer > 0 && hero.coyote_time > 0) {
        hero.velocity.y = -jump_speed;
        hero.jump_buffer = hero.coyote_time = 0;
    }
    if (!holds_jump) hero.velocity.y = std::max(hero.velocity.y, -released_jump_speed);
}

}  // namespace

void control_hero(Hero& hero, const Input& input) {
    hero.velocity.x +=
        std::clamp(input.move * run_speed - hero.velocity.x, -run_acceleration, run_acceleration);
    if (input.move != 0) hero.facing = input.move;
    hero.drops = input.drop;
    control_jump(hero, input.jump);
}
