// Pixels in memory, and lines and text on them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <hantei/types.hpp>

using Color = std::uint32_t;  // 0xRRGGBB

class Canvas {
public:
    static constexpr int width = 1280, height = 720;
    static constexpr int glyph_zoom = 3, letter_width = 4 * glyph_zoom;

    const Color* pixels() const { return pixels_.data(); }

    void clear(Color color) { std::fill(pixels_.begin(), pixels_.end(), color); }

    void plot(int x, int y, Color color) {
        if (x >= 0 && x < width && y >= 0 && y < height)
            pixels_[static_cast<unsigned>(y * width + x)] = color;
    }

    // Leaves out the box's right and bottom edges.
    void fill(const hantei::Aabb<int>& box, Color color) {
        const int left = std::clamp(box.x1, 0, width), right = std::clamp(box.x2, left, width);
        for (int y = std::max(box.y1, 0); y < std::min(box.y2, height); ++y) {
            const auto row = pixels_.begin() + std::ptrdiff_t{y} * width;
            std::fill(row + left, row + right, color);
        }
    }

    void line(hantei::Vec2<float> from, hantei::Vec2<float> to, Color color) {
        const int steps = 1 + static_cast<int>((to - from).length());
        for (int k = 0; k <= steps; ++k) {
            const auto point = from + (to - from) * static_cast<float>(k) / static_cast<float>(steps);
            plot(static_cast<int>(point.x), static_cast<int>(point.y), color);
        }
    }

    // Knows capitals, digits and a few signs. The backdrop keeps the text readable over a busy picture.
    void write(int x, int y, std::string_view text, Color color, Color backdrop = 0) {
        for (const char letter : text) {
            const std::size_t index = letters.find(letter);
            const unsigned glyph = index == std::string_view::npos ? 0 : glyphs[index];
            fill({x, y - glyph_zoom, x + letter_width, y + 6 * glyph_zoom}, backdrop);
            for (int cell = 0; cell < 15; ++cell) {
                if ((glyph >> (14 - cell) & 1) == 0) continue;
                const int left = x + cell % 3 * glyph_zoom, top = y + cell / 3 * glyph_zoom;
                fill({left, top, left + glyph_zoom, top + glyph_zoom}, color);
            }
            x += letter_width;
        }
    }

private:
    // Glyphs of 3 by 5 pixels. Each octal digit is a row, from the top.
    static constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.:-/";
    static constexpr unsigned glyphs[] = {025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755,
                                          072227, 011152, 055655, 044447, 057755, 065555, 025552, 065644,
                                          025563, 065655, 034216, 072222, 055557, 055552, 055775, 055255,
                                          055222, 071247, 075557, 026227, 071747, 071317, 055711, 074717,
                                          074757, 071122, 075757, 075717, 000002, 002020, 000700, 011244};

    std::vector<Color> pixels_ = std::vector<Color>(std::size_t{width} * height);
};
