#include "canvas.hpp"

namespace {

// Glyphs of 3 by 5 pixels. Each octal digit is a row, from the top.
constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.:-";
constexpr unsigned glyphs[] = {025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152,
                               055655, 044447, 057755, 065555, 025552, 065644, 025563, 065655, 034216, 072222,
                               055557, 055552, 055775, 055255, 055222, 071247, 075557, 026227, 071747, 071317,
                               055711, 074717, 074757, 071122, 075757, 075717, 000002, 002020, 000700};
constexpr int glyph_zoom = 3;

}  // namespace

void Canvas::dot(Vec2 center, Color edge, Color inside) {
    const int x = static_cast<int>(center.x), y = static_cast<int>(center.y);
    for (int k = 0; k < 2; ++k) {
        plot(x + k, y - 1, edge), plot(x + k, y + 2, edge), plot(x - 1, y + k, edge),
            plot(x + 2, y + k, edge);
        plot(x + k, y, inside), plot(x + k, y + 1, inside);
    }
}

void Canvas::line(Vec2 from, Vec2 to, Color color) {
    const int steps = 1 + static_cast<int>(hantei::distance(from, to));
    for (int k = 0; k <= steps; ++k) {
        const Vec2 point = from + (to - from) * static_cast<float>(k) / static_cast<float>(steps);
        plot(static_cast<int>(point.x), static_cast<int>(point.y), color);
    }
}

void Canvas::write(int x, int y, std::string_view text, Color color) {
    for (const char letter : text) {
        const std::size_t index = letters.find(letter);
        const unsigned glyph = index == std::string_view::npos ? 0 : glyphs[index];
        // A black margin keeps the text readable over bullets.
        for (int row = -glyph_zoom; row < 6 * glyph_zoom; ++row) {
            for (int column = 0; column < 4 * glyph_zoom; ++column) {
                const bool is_inside = row >= 0 && row < 5 * glyph_zoom && column < 3 * glyph_zoom;
                const bool is_lit =
                    is_inside && (glyph >> (14 - row / glyph_zoom * 3 - column / glyph_zoom) & 1) != 0;
                plot(x + column, y + row, is_lit ? color : 0);
            }
        }
        x += 4 * glyph_zoom;
    }
}
