// Bouncing balls: each contact says how to part a pair and along which line it bounces.
#include <cmath>
#include <cstdio>
#include <limits>
#include <vector>

#include <hantei/shapes.hpp>

#include "common/random.hpp"

namespace {

using Vec2 = hantei::Vec2<float>;
using Wall = hantei::Aabb<float>;
using Contact = hantei::Contact<float>;

struct Ball {
    hantei::Circle<float> hitbox;
    Vec2 velocity;
};

float dot(Vec2 p, Vec2 q) { return p.x * q.x + p.y * q.y; }

// The normal points from p toward q. Equal masses swap their speeds along it.
void bounce(Ball& p, Ball& q, const Contact& contact) {
    p.hitbox.center -= contact.normal * contact.depth / 2;
    q.hitbox.center += contact.normal * contact.depth / 2;
    const Vec2 impulse = contact.normal * std::fmax(dot(p.velocity - q.velocity, contact.normal), 0.F);
    p.velocity -= impulse;
    q.velocity += impulse;
}

void rebound(const Wall&, Ball& ball, const Contact& contact) {
    ball.hitbox.center += contact.normal * contact.depth;
    ball.velocity -= contact.normal * 2 * std::fmin(dot(ball.velocity, contact.normal), 0.F);
}

float energy_of(const std::vector<Ball>& balls) {
    float energy = 0;
    for (const Ball& ball : balls) energy += dot(ball.velocity, ball.velocity) / 2;
    return energy;
}

}  // namespace

int main() {
    // Walls without end are valid, and nothing can pass through them.
    constexpr float inf = std::numeric_limits<float>::infinity();
    const Wall room{0, 0, 800, 600};
    const Wall walls[] = {{-inf, -inf, room.x1, inf},
                          {room.x2, -inf, inf, inf},
                          {-inf, -inf, inf, room.y1},
                          {-inf, room.y2, inf, inf}};

    Random random;
    std::vector<Ball> balls(1000);
    for (Ball& ball : balls) {
        ball = {{{random.between(0, 800), random.between(0, 600)}, 5},
                {random.between(-2, 2), random.between(-2, 2)}};
    }

    const float energy = energy_of(balls);
    hantei::Checker checker;
    unsigned long long bounces = 0;
    for (int frame = 0; frame < 200; ++frame) {
        for (Ball& ball : balls) ball.hitbox.center += ball.velocity;
        bounces += checker.hitcheck_contacts_self(balls, bounce).hits;
        checker.hitcheck_contacts(walls, balls, rebound);
    }

    const auto inside = checker.hitcheck_count(hantei::one(room), balls).hits;
    std::printf("%llu bounces; the energy went from %.1f to %.1f.\n", bounces, energy, energy_of(balls));
    return bounces > 0 && inside == balls.size() && std::fabs(energy_of(balls) / energy - 1) < 0.001F ? 0 : 1;
}
