#include "backdrop.hpp"

#include <cmath>

#include "painter.hpp"

namespace {

// A layer's parallax is how fast it scrolls, as a share of the level's speed.
struct Ridge {
    float parallax, mean_y, amplitude, wavelength;
    Color color;
};

constexpr Ridge ridges[] = {
    {0.15F, 400, 70, 110, 0x8db4e0}, {0.3F, 480, 50, 80, 0x7aaace}, {0.5F, 560, 30, 65, 0x66a4ac}};

void draw_sky(Canvas& canvas) {
    constexpr Color zenith = 0x58a8e6, paling = 0x060301;  // Each band is this much paler than the last.
    constexpr int band_height = 30;
    Color color = zenith;
    for (int y = 0; y < Canvas::height; y += band_height, color += paling)
        canvas.fill({0, y, Canvas::width, y + band_height}, color);
}

void draw_clouds(Canvas& canvas, Vec2 camera) {
    constexpr float parallax = 0.1F, spacing = 330, mean_y = 150, scatter = 70;
    constexpr Color color = 0xf2f9ff;
    Painter painter(canvas, camera * parallax);
    const Box view = painter.view().grown(spacing);
    for (int k = static_cast<int>(view.x1 / spacing); k <= static_cast<int>(view.x2 / spacing); ++k) {
        const auto number = static_cast<float>(k);
        const Vec2 at{number * spacing, mean_y + scatter * std::sin(number * 2.4F)};
        painter.fill(Capsule{at - Vec2{50, 0}, at + Vec2{50, 0}, 16}, color);
        painter.fill(Circle{at + Vec2{-16, -16}, 26}, color);
        painter.fill(Circle{at + Vec2{20, -10}, 21}, color);
    }
}

void draw_ridge(Canvas& canvas, Vec2 camera, const Ridge& ridge) {
    for (int x = 0; x < Canvas::width; ++x) {
        const float angle = (static_cast<float>(x) + camera.x * ridge.parallax) / ridge.wavelength;
        const float wave = std::sin(angle) + std::sin(angle * 2.3F + 1) / 3;
        canvas.fill({x, static_cast<int>(ridge.mean_y + ridge.amplitude * wave), x + 1, Canvas::height},
                    ridge.color);
    }
}

}  // namespace

void draw_backdrop(Canvas& canvas, Vec2 camera) {
    draw_sky(canvas);
    draw_clouds(canvas, camera);
    for (const Ridge& ridge : ridges) draw_ridge(canvas, camera, ridge);
}
