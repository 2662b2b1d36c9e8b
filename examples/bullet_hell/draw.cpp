#include "draw.hpp"

#include <cstdio>
#include <string>

#include <hantei/debug.hpp>

namespace {

constexpr Color night = 0x0b0d1c, white = 0xffffff, grey = 0x8a90b0, green = 0x58f088, gold = 0xffd24a,
                cyan = 0x62e0ff;
constexpr Color bullet_colors[4] = {0xe0407a, 0x9a55e8, 0x4a6cf0, 0xe8703a};

static_assert(field.x2 == Canvas::width && field.y2 == Canvas::height);

// Paints the pixels that the shape overlaps, so what you see is the hitbox.
template <class Shape>
void paint_shape(Canvas& canvas, const Shape& shape, Color edge, Color inside) {
    const hantei::Aabb<float> box = hantei::bounds(shape);
    for (int y = static_cast<int>(box.y1); y <= static_cast<int>(box.y2) + 1; ++y) {
        int left = static_cast<int>(box.x1), right = static_cast<int>(box.x2) + 1;
        const auto covers = [&](int x, int row) {
            return hantei::overlaps(Vec2{static_cast<float>(x), static_cast<float>(row)}, shape);
        };
        while (left <= right && !covers(left, y)) ++left;
        while (left <= right && !covers(right, y)) --right;
        for (int x = left; x <= right; ++x) {
            const bool is_edge = x == left || x == right || !covers(x, y - 1) || !covers(x, y + 1);
            canvas.plot(x, y, is_edge ? edge : inside);
        }
    }
}

// A disc 4 pixels across: a quick `paint_shape` for bullets.
void paint_dot(Canvas& canvas, Vec2 center, Color edge, Color inside) {
    const int x = static_cast<int>(center.x), y = static_cast<int>(center.y);
    for (int k = 0; k < 2; ++k) {
        canvas.plot(x + k, y - 1, edge), canvas.plot(x + k, y + 2, edge);
        canvas.plot(x - 1, y + k, edge), canvas.plot(x + 2, y + k, edge);
        canvas.plot(x + k, y, inside), canvas.plot(x + k, y + 1, inside);
    }
}

void draw_objects(Canvas& canvas, const World& world, bool shows_hitboxes) {
    const auto outline = [&](const auto& shape, Color color) {
        hantei::draw(shape, [&](Vec2 from, Vec2 to) { canvas.line(from, to, color); });
    };
    const auto paint = [&](const auto& shape, Color edge, Color inside) {
        if (shows_hitboxes) {
            outline(shape, green);
        } else {
            paint_shape(canvas, shape, edge, inside);
        }
    };
    for (const Bullet& bullet : world.bullets) {
        const Color color = bullet.grazed ? gold : bullet_colors[bullet.color % 4];
        paint_dot(canvas, bullet.hitbox.center, color, shows_hitboxes ? night : color | 0x606060);
    }
    if (world.player.fires_laser) paint(world.player.laser(), cyan, 0xdcf8ff);
    for (const BossPart& part : world.boss) {
        if (!part.deleted()) paint(part.hitbox, white, &part == &world.boss.front() ? 0xc01840 : 0x59638f);
    }
    for (const Drone& drone : world.drones) paint(drone.hitbox, white, 0x1f8f80);
    for (const Pickup& pickup : world.pickups) paint(pickup.hitbox, white, gold);
    for (const Shot& shot : world.shots) paint(shot.hitbox, white, shot.homes ? green : cyan);

    const Player& player = world.player;
    const Vec2 at = player.hitbox.center;
    if (shows_hitboxes) {
        outline(player.graze_zone(), gold);
    } else if (player.shield % 8 < 4) {
        paint_shape(canvas, hantei::Triangle<float>{at + Vec2{0, -16}, at + Vec2{-12, 11}, at + Vec2{12, 11}},
                    white, 0x2f7fe0);
    }
    paint_shape(canvas, player.hitbox, white, white);
}

// With hitboxes shown, a spark is its contact: a line along the normal that grows with the depth.
void draw_sparks(Canvas& canvas, const World& world, bool shows_hitboxes) {
    for (const auto& [position, contact, age, deleted] : world.sparks) {
        if (shows_hitboxes) {
            canvas.line(position, position + contact.normal * (10 + contact.depth), 0xff3030);
        } else {
            paint_dot(canvas, position - contact.normal * static_cast<float>(2 * age), gold, white);
        }
    }
}

std::string timing(const char* name, double ms) {
    char text[64];
    std::snprintf(text, sizeof text, ms > 0 ? "%-13s%6.2f MS" : "%-13s  PRESS N", name, ms);
    return text;
}

void draw_text(Canvas& canvas, const World& world, const Overlay& overlay) {
    const bool is_hantei = overlay.method == Method::hantei;
    canvas.write(12, 12, timing("HANTEI", overlay.hantei_ms), is_hantei ? green : grey);
    canvas.write(12, 33, timing("NESTED LOOPS", overlay.nested_loops_ms), is_hantei ? grey : green);
    canvas.write(12, 54, timing("WHOLE FRAME", overlay.frame_ms), grey);

    int y = 12;
    const auto count = [&](const char* name, int value) {
        char text[32];
        std::snprintf(text, sizeof text, "%-8s%7d", name, value);
        canvas.write(Canvas::width - 192, y, text, white);
        y += 21;
    };
    count("BULLETS", static_cast<int>(world.bullets.size()));
    count("SCORE", world.tally.score());
    count("GRAZE", world.tally.grazes);
    count("LIVES", world.player.lives);
    count("LASER", static_cast<int>(std::clamp(world.player.energy, 0.F, 1.F) * 100));
    count("BOSS", std::max(world.boss.front().health, 0));

    canvas.write(
        12, Canvas::height - 24,
        "ARROWS:MOVE  SHIFT:SLOW  Z:FIRE  X:LASER  H:HITBOXES  N:NESTED LOOPS  A:AUTOPILOT  R:RESTART", grey);
    if (overlay.is_autopilot) canvas.write(12, 75, "AUTOPILOT", gold);
    if (world.player.lives <= 0) canvas.write(508, 400, " GAME OVER - PRESS R ", white);
}

}  // namespace

void draw(Canvas& canvas, const World& world, const Overlay& overlay) {
    canvas.clear(night);
    draw_objects(canvas, world, overlay.shows_hitboxes);
    draw_sparks(canvas, world, overlay.shows_hitboxes);
    draw_text(canvas, world, overlay);
}
