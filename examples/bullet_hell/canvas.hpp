// Pixels in memory, and shapes and text on them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "world.hpp"

using Color = std::uint32_t;  // 0xRRGGBB

class Canvas {
public:
    static constexpr int width = static_cast<int>(field.x2), height = static_cast<int>(field.y2);

    const Color* pixels() const { return pixels_.data(); }

    void clear(Color color) { std::fill(pixels_.begin(), pixels_.end(), color); }

    void plot(int x, int y, Color color) {
        if (x >= 0 && x < width && y >= 0 && y < height)
            pixels_[static_cast<unsigned>(y * width + x)] = color;
    }

    // Paints the pixels that the shape overlaps, so what you see is the hitbox.
    template <class Shape>
    void paint(const Shape& shape, Color edge, Color inside) {
        const hantei::Aabb<float> box = hantei::bounds(shape);
        for (int y = static_cast<int>(box.y1); y <= static_cast<int>(box.y2) + 1; ++y) {
            int left = static_cast<int>(box.x1), right = static_cast<int>(box.x2) + 1;
            const auto covers = [&](int x, int row) {
                return hantei::overlaps(Vec2{static_cast<float>(x), static_cast<float>(row)}, shape);
            };
            while (left <= right && !covers(left, y)) ++left;
            while (left <= right && !covers(right, y)) --right;
            for (int x = left; x <= right; ++x) {
                plot(x, y, x == left || x == right || !covers(x, y - 1) || !covers(x, y + 1) ? edge : inside);
            }
        }
    }

    // A disc 4 pixels across: a quick `paint` for bullets.
    void dot(Vec2 center, Color edge, Color inside);

    void line(Vec2 from, Vec2 to, Color color);

    // Knows capitals, digits and a few signs.
    void write(int x, int y, std::string_view text, Color color);

private:
    std::vector<Color> pixels_ = std::vector<Color>(std::size_t{width} * height);
};
