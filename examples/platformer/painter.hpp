// Shapes in the level's coordinates, on a canvas. `hantei::draw` gives their edges, so what you see of the
// ground is what the hero collides with.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <hantei/debug.hpp>

#include "../common/canvas.hpp"
#include "world.hpp"

class Painter {
public:
    // `corner` is the point that appears at the top left of the canvas.
    Painter(Canvas& canvas, Vec2 corner) : canvas_(canvas), corner_(corner) {}

    Box view() const { return Box::from_xywh(corner_.x, corner_.y, Canvas::width, Canvas::height); }

    template <class Shape>
    void outline(const Shape& shape, Color color) {
        hantei::draw(shape, [&](Vec2 from, Vec2 to) { canvas_.line(from - corner_, to - corner_, color); });
    }

    void fill(const Box& box, Color color) {
        const Box seen = hantei::translated(box, -corner_);
        canvas_.fill({pixel(seen.x1), pixel(seen.y1), pixel(seen.x2), pixel(seen.y2)}, color);
    }

    template <class Shape>
    void fill(const Shape& shape, Color color) {
        for_each_span(shape, [&](int x, int top, int bottom) {
            canvas_.fill({x, top, x + 1, bottom}, color);
        });
    }

    // Paints a band of the given depth beneath each edge that faces up.
    template <class Shape>
    void coat(const Shape& shape, int depth, Color color) {
        for_each_span(shape, [&](int x, int top, int) { canvas_.fill({x, top, x + 1, top + depth}, color); });
    }

private:
    // The first pixel whose centre is not before a coordinate.
    static int pixel(float coordinate) { return static_cast<int>(std::ceil(coordinate - 0.5F)); }

    // An even-odd scan conversion, by columns.
    template <class Shape, class Visit>
    void for_each_span(const Shape& shape, Visit visit) {
        crossings_.clear();
        hantei::draw(shape, [&](Vec2 from, Vec2 to) { add_crossings(from - corner_, to - corner_); });
        std::sort(crossings_.begin(), crossings_.end());
        for (std::size_t k = 0; k + 1 < crossings_.size(); k += 2)
            visit(crossings_[k].first, crossings_[k].second, crossings_[k + 1].second);
    }

    void add_crossings(Vec2 from, Vec2 to) {
        if (to.x < from.x) std::swap(from, to);
        for (int x = std::max(pixel(from.x), 0); x < std::min(pixel(to.x), Canvas::width); ++x) {
            const float share = (static_cast<float>(x) + 0.5F - from.x) / (to.x - from.x);
            crossings_.emplace_back(x, pixel(from.y + (to.y - from.y) * share));
        }
    }

    Canvas& canvas_;
    Vec2 corner_;
    std::vector<std::pair<int, int>> crossings_;  // The x and y at which an edge crosses a column of pixels.
};
