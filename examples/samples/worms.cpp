// Worms: terrain of pixels that can be blown up, and grenades that bounce off its slopes.
#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

#include "../common/erase_deleted.hpp"
#include "scene.hpp"

namespace worms {

constexpr float gravity = 0.2F, walking_speed = 1.2F, jump_speed = 5, blast_radius = 30, restitution = 0.5F;
constexpr float slope_radius = 9;  // Over this many pixels, a staircase is a slope.
constexpr int fuse_frames = 100, reload_frames = 30;
constexpr Color earth = 0x504030;

class Terrain {
public:
    Terrain() {
        for (int x = 0; x < Canvas::width; ++x) {
            const double surface = 430 + 90 * std::sin(x / 140.0) + 16 * std::sin(x / 37.0);
            for (auto y = static_cast<int>(surface); y < Canvas::height; ++y) pixels_[place(x, y)] = true;
        }
    }

    // All that lies off the screen is solid.
    bool operator()(int x, int y) const { return !is_on_screen(x, y) || pixels_[place(x, y)]; }

    void dig(const hantei::Tile& pixel) {
        if (is_on_screen(pixel.column, pixel.row)) pixels_[place(pixel.column, pixel.row)] = false;
    }

    auto map() const { return hantei::tiles(Vec2{1, 1}, std::cref(*this)); }

private:
    static bool is_on_screen(int x, int y) {
        return x >= 0 && x < Canvas::width && y >= 0 && y < Canvas::height;
    }
    static std::size_t place(int x, int y) {
        return static_cast<std::size_t>(y) * Canvas::width + static_cast<std::size_t>(x);
    }

    std::vector<bool> pixels_ = std::vector<bool>(place(0, Canvas::height));
};

struct Grenade {
    Circle hitbox;
    Vec2 velocity;
    int fuse = fuse_frames;
    bool deleted = false;
};

class Battlefield : public Scene {
public:
    void play_frame(const Input& input) override {
        hantei::MoveOptions<float> how;
        how.up = {0, -1};
        how.step_height = 4;
        how.snap = moved_.on_floor ? 4 : 0;
        fall_ = moved_.on_floor && input.stick.y < 0 ? -jump_speed : fall_ + gravity;
        moved_ = hantei::move_and_slide(worm_, {input.stick.x * walking_speed, fall_}, how, terrain_.map());
        worm_ = hantei::translated(worm_, moved_.motion);
        fall_ = moved_.clip(Vec2{0, fall_}).y;

        if (input.stick.x != 0) facing_ = input.stick.x;
        if (++reload_ > reload_frames && input.fires) {
            grenades_.push_back({{worm_.center(), 3}, {facing_ * 4, -6}});
            reload_ = 0;
        }
        for (Grenade& grenade : grenades_) fly(grenade);
        erase_deleted(grenades_);
    }

    Input autopilot() const override {
        const bool turns = worm_.x1 < 100 ? facing_ < 0 : worm_.x2 > Canvas::width - 100 && facing_ > 0;
        return {{turns ? -facing_ : facing_, moved_.on_wall ? -1.0F : 0.0F}, true};
    }

    void draw(Canvas& canvas) const override {
        for (int y = 0; y < Canvas::height; ++y) {
            for (int x = 0; x < Canvas::width; ++x) {
                if (terrain_(x, y)) canvas.plot(x, y, earth);
            }
        }
        draw_shape(canvas, worm_, green);
        for (const Grenade& grenade : grenades_) draw_shape(canvas, grenade.hitbox, yellow);
    }

    bool is_sound() const override {
        bool fits = hantei::fits(worm_, terrain_.map());
        for (const Grenade& grenade : grenades_) fits = fits && hantei::fits(grenade.hitbox, terrain_.map());
        return fits;
    }

private:
    void fly(Grenade& grenade) {
        Circle& ball = grenade.hitbox;
        grenade.velocity.y += gravity;
        const auto moved = hantei::move_and_slide(ball, grenade.velocity, {}, terrain_.map());
        ball.center += moved.motion;
        if (moved.on_wall) {
            const Vec2 touched = ball.center - moved.wall_normal * ball.radius;
            const Vec2 normal =
                hantei::surface_normal(terrain_.map(), touched, slope_radius).value_or(moved.wall_normal);
            grenade.velocity -= normal * ((1 + restitution) * std::fmin(grenade.velocity.dot(normal), 0.0F));
        }
        grenade.deleted = --grenade.fuse == 0;
        if (!grenade.deleted) return;
        hantei::query(terrain_.map(), Circle{ball.center, blast_radius},
                      [&](const hantei::Tile& pixel) { terrain_.dig(pixel); });
        ++score;
    }

    Terrain terrain_;
    Box worm_ = Box::from_xywh(300, 300, 10, 16);
    hantei::Moved<float> moved_;
    float fall_ = 0, facing_ = 1;
    int reload_ = 0;
    std::vector<Grenade> grenades_;
};

}  // namespace worms

std::unique_ptr<Scene> make_worms() { return std::make_unique<worms::Battlefield>(); }
