// Which part of the level is on screen.
#pragma once

#include <algorithm>
#include <cmath>

#include "../common/canvas.hpp"
#include "world.hpp"

class Camera {
public:
    static constexpr Vec2 screen_size{Canvas::width, Canvas::height};

    explicit Camera(const World& world) : corner_(target_in(world)) {}

    void follow(const World& world) { corner_ += (target_in(world) - corner_) * easing; }

    // On whole pixels, so that the scenery does not shimmer.
    Vec2 corner() const { return {std::round(corner_.x), std::round(corner_.y)}; }

private:
    static constexpr float easing = 0.08F;  // The share of the way that it covers in a frame.
    static constexpr float look_ahead = 2 * tile_size;

    static Vec2 target_in(const World& world) {
        const Vec2 wanted = world.hero.feet + Vec2{world.hero.facing * look_ahead, 0} - screen_size / 2;
        const Vec2 last = world.grid.size() - screen_size;
        return {std::max(std::min(wanted.x, last.x), 0.F), std::min(std::max(wanted.y, 0.F), last.y)};
    }

    Vec2 corner_;
};
