// The whole state of the game. It is plain data: hantei keeps none of it.
#pragma once

#include <cmath>
#include <cstddef>
#include <variant>
#include <vector>

#include <hantei/shapes.hpp>

#include "../common/random.hpp"

using Vec2 = hantei::Vec2<float>;
using Circle = hantei::Circle<float>;
using Capsule = hantei::Capsule<float>;
using Polygon = hantei::Polygon<float>;
using Contact = hantei::Contact<float>;

inline constexpr hantei::Aabb<float> field{0, 0, 1280, 720};
inline constexpr float full_turn = 6.2831853F;

inline Vec2 heading(float angle) { return {std::cos(angle), std::sin(angle)}; }

inline Vec2 with_length(Vec2 direction, float length) {
    return direction * (length / std::fmax(std::hypot(direction.x, direction.y), 0.001F));
}

struct Input {
    Vec2 move{0, 0};
    bool fire = false, laser = false, slow = false;
};

struct Player {
    Circle hitbox{{640, 660}, 2};
    int lives = 5;
    int shield = 180;  // Frames until it can be hurt.
    float energy = 1;
    bool fires_laser = false;

    Circle graze_zone() const { return {hitbox.center, 22}; }
    Capsule laser() const { return {hitbox.center - Vec2{0, 20}, {hitbox.center.x, field.y1}, 7}; }
};

struct Bullet {
    Circle hitbox;
    Vec2 velocity;
    int color;
    bool grazed = false, deleted = false;
};

struct Shot {
    Circle hitbox;
    Vec2 velocity;
    bool homes;
    int strength = 1;  // How many bullets it can cancel.
    bool deleted = false;
};

struct Drone {
    Circle hitbox;
    Vec2 velocity;
    int health = 3;
    bool deleted = false;
};

struct Pickup {
    Circle hitbox;
    Vec2 velocity{0, 1.5F};
    bool deleted = false;
};

struct BossPart {
    using Shape = std::variant<Circle, Capsule, Polygon>;

    Shape outline;  // Around the boss's centre.
    float angle, spin;
    int health;
    hantei::Placed<Shape> hitbox = {};

    bool deleted() const { return health <= 0; }
};

struct Spark {
    Vec2 position;
    Contact contact;
    int age = 0;
    bool deleted = false;
};

struct Tally {
    int grazes = 0, cancels = 0, burns = 0, drones = 0, pickups = 0, boss_damage = 0;

    int score() const {
        return 5 * grazes + cancels + burns + 100 * drones + 250 * pickups + 10 * boss_damage;
    }
};

struct World {
    std::size_t bullet_quota;  // The boss keeps this many in the air.
    int frame = 0, wave = 0;
    Tally tally = {};
    Random random = {};

    Player player = {};
    Vec2 boss_center = {};
    std::vector<BossPart> boss = {};  // The core comes first.
    std::vector<Bullet> bullets = {};
    std::vector<Shot> shots = {};
    std::vector<Drone> drones = {};
    std::vector<Pickup> pickups = {};
    std::vector<Spark> sparks = {};
};
