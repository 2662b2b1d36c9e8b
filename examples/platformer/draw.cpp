#include "draw.hpp"

#include <string>
#include <string_view>

#include "backdrop.hpp"
#include "collision.hpp"
#include "painter.hpp"
#include "sprites.hpp"

namespace {

void draw_world(Painter& painter, const World& world) {
    const Grid& grid = world.grid;
    grid.for_each_in(painter.view(), [&](int column, int row) { draw_soil(painter, grid, column, row); });
    grid.for_each_in(painter.view(), [&](int column, int row) { draw_tile_top(painter, grid, column, row); });
    for (const Outline& hill : world.hills) draw_hill(painter, hill);
    for (const Platform& platform : world.platforms) draw_mount(painter, platform);
    draw_goal(painter, world.goal, world.frame);
    for (const Coin& coin : world.coins) draw_coin(painter, coin, world.frame);
    for (const Platform& platform : world.platforms) draw_platform(painter, platform);
    for (const Enemy& enemy : world.enemies) draw_enemy(painter, enemy);
    if (!world.hero.is_dead()) draw_hero(painter, world.hero);
    for (const Particle& particle : world.particles) draw_particle(painter, particle);
}

void draw_hitboxes(Painter& painter, const World& world) {
    constexpr Color solid = 0x58f088, one_way = 0x62e0ff, trigger = 0xffd24a, body = 0xffffff;
    world.grid.for_each_in(painter.view(), [&](int column, int row) {
        const Terrain terrain = world.grid.at(column, row);
        if (const auto shape = shape_of(terrain)) {
            painter.outline(hantei::translated(*shape, Grid::corner_of(column, row)),
                            terrain == Terrain::ledge ? one_way : solid);
        }
    });
    for (const Outline& hill : world.hills) painter.outline(hill, solid);
    for (const Platform& platform : world.platforms) painter.outline(platform.hitbox, solid);
    painter.outline(world.goal, trigger);
    for (const Coin& coin : world.coins) painter.outline(coin.hitbox, trigger);
    for (const Enemy& enemy : world.enemies) painter.outline(enemy.hitbox(), body);
    if (!world.hero.is_dead()) painter.outline(world.hero.hitbox(), body);
}

std::string_view message_of(Fate fate) {
    switch (fate) {
        case Fate::won: return " GOAL - PRESS R TO PLAY AGAIN ";
        case Fate::crushed: return " CRUSHED ";
        case Fate::bitten: return " BITTEN ";
        case Fate::fallen: return " FALLEN ";
        case Fate::playing: break;
    }
    return "";
}

void draw_text(Canvas& canvas, const World& world, const Overlay& overlay) {
    constexpr Color panel = 0x20223a, bright = 0xffffff, dim = 0xb8bdd8, yellow = 0xffd23e;
    constexpr int margin = 12, line_height = 21;
    const int all_coins = world.coins_taken + static_cast<int>(world.coins.size());
    canvas.write(margin, margin,
                 " COINS " + std::to_string(world.coins_taken) + "/" + std::to_string(all_coins) + " ",
                 yellow, panel);
    if (overlay.is_autopilot) canvas.write(margin, margin + line_height, " AUTOPILOT ", bright, panel);
    canvas.write(margin, Canvas::height - 2 * margin,
                 " LEFT/RIGHT:RUN  Z/SPACE:JUMP  DOWN:DROP  H:HITBOXES  A:AUTOPILOT  R:RESTART ", dim, panel);

    const std::string_view message = message_of(world.hero.fate);
    const int width = static_cast<int>(message.size()) * Canvas::letter_width;
    canvas.write((Canvas::width - width) / 2, Canvas::height / 3, message, bright, panel);
}

}  // namespace

void draw(Canvas& canvas, const World& world, const Camera& camera, const Overlay& overlay) {
    constexpr Color night = 0x0b0d1c;
    Painter painter(canvas, camera.corner());
    if (overlay.shows_hitboxes) {
        canvas.clear(night);
        draw_hitboxes(painter, world);
    } else {
        draw_backdrop(canvas, camera.corner());
        draw_world(painter, world);
    }
    draw_text(canvas, world, overlay);
}
