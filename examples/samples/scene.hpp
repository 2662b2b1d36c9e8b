// What the four scenes have in common.
#pragma once

#include <array>
#include <memory>

#include <hantei/debug.hpp>

#include "../common/canvas.hpp"

using Vec2 = hantei::Vec2<float>;
using Box = hantei::Aabb<float>;
using Circle = hantei::Circle<float>;
using Capsule = hantei::Capsule<float>;

constexpr Color grey = 0x8090a0, white = 0xffffff, red = 0xff6060, yellow = 0xffd860, green = 0x60e090;

struct Input {
    Vec2 stick{};  // The arrow keys.
    bool fires = false;
};

class Scene {
public:
    virtual ~Scene() = default;

    virtual void play_frame(const Input& input) = 0;
    virtual Input autopilot() const = 0;
    virtual void draw(Canvas& canvas) const = 0;

    // Whether all that hantei promises of this scene holds now.
    virtual bool is_sound() const = 0;

    int score = 0;
};

template <class Shape>
void draw_shape(Canvas& canvas, const Shape& shape, Color color) {
    hantei::draw(shape, [&](Vec2 from, Vec2 to) { canvas.line(from, to, color); });
}

// A vector of some length, at an angle from +x toward +y.
inline Vec2 heading(float angle, float length) { return hantei::place(Vec2{length, 0}, {{}, angle}); }

std::unique_ptr<Scene> make_pinball();
std::unique_ptr<Scene> make_dungeon();
std::unique_ptr<Scene> make_asteroids();
std::unique_ptr<Scene> make_worms();

struct Sample {
    const char* name;
    const char* keys;
    std::unique_ptr<Scene> (*make)();
};

inline constexpr std::array samples{
    Sample{"PINBALL", "LEFT/RIGHT: FLIP", make_pinball},
    Sample{"DUNGEON", "ARROWS: WALK  SPACE: SWING", make_dungeon},
    Sample{"ASTEROIDS", "LEFT/RIGHT: TURN  UP: THRUST  SPACE: FIRE", make_asteroids},
    Sample{"WORMS", "LEFT/RIGHT: WALK  UP: JUMP  SPACE: THROW", make_worms}};
