// The numbers here are pixels of artwork, and do not affect play.
#include "sprites.hpp"

#include <cmath>

#include "collision.hpp"

namespace {

constexpr Color soil = 0x8a5a3c, pebble = 0x744a32, grass = 0x5cc04a, grass_light = 0x9ae45e,
                grass_shadow = 0x5e4028, wood = 0xd9a05b, wood_dark = 0x8f5e2e, clay = 0xd4653a,
                mortar = 0x7c3420, steel = 0x8791a8, steel_dark = 0x454c63, gold = 0xffd23e,
                gold_dark = 0xc98a12, scarlet = 0xf0483e, plum = 0x8b46c8, plum_dark = 0x54267f,
                ink = 0x20223a, snow = 0xffffff;

// A box that is given relative to a point.
Box box_at(Vec2 origin, const Box& box) { return hantei::translated(box, origin); }

bool is_earth(Terrain terrain) {
    return terrain == Terrain::ground || terrain == Terrain::ramp_up || terrain == Terrain::ramp_down;
}

template <class Shape>
void draw_grass(Painter& painter, const Shape& shape) {
    painter.coat(shape, 14, grass_shadow);
    painter.coat(shape, 11, grass);
    painter.coat(shape, 3, grass_light);
}

void draw_brick(Painter& painter, Vec2 corner) {
    painter.fill(box_at(corner, {0, 0, tile_size, tile_size}), mortar);
    for (const Box& face : {Box{1, 1, 31, 10}, Box{1, 12, 15, 20}, Box{17, 12, 31, 20}, Box{1, 22, 31, 30}})
        painter.fill(box_at(corner, face), clay);
}

void draw_ledge(Painter& painter, Vec2 corner) {
    painter.fill(box_at(corner, {0, 0, tile_size, 8}), wood_dark);
    painter.fill(box_at(corner, {1, 0, tile_size - 1, 5}), wood);
}

void draw_eyes(Painter& painter, Vec2 between, float facing) {
    for (const float side : {-4.5F, 4.5F}) {
        const Vec2 eye = between + Vec2{side + 2 * facing, 0};
        painter.fill(Circle{eye, 4}, snow);
        painter.fill(box_at(eye, {facing - 1.5F, -2, facing + 1.5F, 3}), ink);
    }
}

// They step with the distance walked, so they keep pace with any speed.
void draw_feet(Painter& painter, const Body& body, Color color) {
    const float stride = !body.on_floor ? 8 : body.velocity.x == 0 ? 5 : 8 * std::sin(body.feet.x / 7);
    for (const float x : {-stride, stride})
        painter.fill(Capsule{body.feet + Vec2{x - 2, -3}, body.feet + Vec2{x + 2, -3}, 3.5F}, color);
}

}  // namespace

void draw_soil(Painter& painter, const Grid& grid, int column, int row) {
    const Terrain terrain = grid.at(column, row);
    const Vec2 corner = Grid::corner_of(column, row);
    if (terrain == Terrain::ground) {
        painter.fill(box_at(corner, {0, 0, tile_size, tile_size}), soil);
        const Vec2 scatter{static_cast<float>((column * column * 7 + row * 13) % 23),
                           static_cast<float>((column * 11 + row * row * 5) % 27)};
        painter.fill(box_at(corner + scatter, {0, 0, 8, 4}), pebble);
    } else if (const auto shape = shape_of(terrain); shape && is_earth(terrain)) {
        painter.fill(hantei::translated(*shape, corner), soil);
    }
}

void draw_tile_top(Painter& painter, const Grid& grid, int column, int row) {
    const Terrain terrain = grid.at(column, row);
    const Vec2 corner = Grid::corner_of(column, row);
    const bool is_buried = terrain == Terrain::ground && (row == 0 || is_earth(grid.at(column, row - 1)));
    if (terrain == Terrain::brick) {
        draw_brick(painter, corner);
    } else if (terrain == Terrain::ledge) {
        draw_ledge(painter, corner);
    } else if (const auto shape = shape_of(terrain); shape && !is_buried) {
        draw_grass(painter, hantei::translated(*shape, corner));
    }
}

void draw_hill(Painter& painter, const Outline& hill) {
    painter.fill(hill, soil);
    draw_grass(painter, hill);
}

// The rail of a lift, or the rod of a crusher.
void draw_mount(Painter& painter, const Platform& platform) {
    const Vec2 home = platform.start.center();
    if (platform.kind == Platform::Kind::lift) {
        painter.fill(Capsule{home, home + platform.travel, 2}, steel_dark);
    } else {
        painter.fill(Box{home.x - 10, platform.start.y1, home.x + 10, platform.hitbox.y1}, steel_dark);
    }
}

void draw_platform(Painter& painter, const Platform& platform) {
    const Box& box = platform.hitbox;
    painter.fill(box, steel_dark);
    painter.fill(box.grown(-3), steel);

    constexpr float stripe = 10;
    const Box band{box.x1 + 3, box.y2 - 11, box.x2 - 3, box.y2 - 3};
    painter.fill(band, ink);
    for (int k = 0; k < static_cast<int>(band.size().x / stripe); k += 2)
        painter.fill(Box::from_xywh(band.x1 + static_cast<float>(k) * stripe, band.y1, stripe, band.size().y),
                     gold);
    if (platform.kind == Platform::Kind::crusher) draw_eyes(painter, box.center() - Vec2{0, 4}, 0);
}

void draw_goal(Painter& painter, const Box& pole, int frame) {
    const Vec2 top{pole.center().x, pole.y1};
    const float flutter = 4 * std::sin(static_cast<float>(frame) / 9);
    painter.fill(Triangle{top + Vec2{0, 6}, top + Vec2{0, 40}, top + Vec2{-52, 23 + flutter}}, scarlet);
    painter.fill(pole, snow);
    painter.fill(Circle{top, 6}, gold);
}

// It spins, by growing narrow and wide again.
void draw_coin(Painter& painter, const Coin& coin, int frame) {
    const auto [center, radius] = coin.hitbox;
    const float turn = std::abs(std::sin(static_cast<float>(frame) / 14 + center.x / 90));
    const float half_width = radius * (0.45F + 0.55F * turn);
    const Vec2 reach{0, radius - half_width};
    painter.fill(Capsule{center - reach, center + reach, half_width}, gold_dark);
    painter.fill(Capsule{center - reach, center + reach, half_width - 2}, gold);
}

void draw_enemy(Painter& painter, const Enemy& enemy) {
    painter.fill(Circle{enemy.center(), enemy.radius}, plum_dark);
    painter.fill(Circle{enemy.center(), enemy.radius - 2}, plum);
    draw_feet(painter, enemy, plum_dark);
    draw_eyes(painter, enemy.center() - Vec2{0, 1}, enemy.facing);
    painter.fill(box_at(enemy.center() + Vec2{2 * enemy.facing, 0}, {-9, -6, 9, -3}), plum_dark);
}

void draw_hero(Painter& painter, const Hero& hero) {
    const Capsule body = hero.hitbox();
    painter.fill(body, ink);
    painter.fill(Capsule{body.a, body.b, body.radius - 2}, scarlet);
    painter.fill(box_at(hero.center(), {-10, 2, 10, 6}), snow);
    draw_feet(painter, hero, ink);
    draw_eyes(painter, body.a + Vec2{0, 1}, hero.facing);
}

void draw_particle(Painter& painter, const Particle& particle) {
    constexpr Color colors[] = {clay, gold, plum, scarlet};  // By kind.
    const float half = 1 + static_cast<float>(particle.frames_left) / 10;
    painter.fill(box_at(particle.position, {-half, -half, half, half}),
                 colors[static_cast<int>(particle.kind)]);
}
