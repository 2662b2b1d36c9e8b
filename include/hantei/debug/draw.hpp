// A shape's outline, as straight lines.
#pragma once

#include "../tiles/tile_search.hpp"

namespace hantei {
namespace detail {

// With this many lines to half a circle, none is further inside it than 0.5% of the radius.
inline constexpr int lines_per_half_circle = 16;

// Draws the forms that the tests see, so that the picture shows what they do. T is a raw coordinate type.
template <class T, class Line>
class Pen {
    using F = Real<T>;

public:
    explicit Pen(Line& line) : line_(line) {}

    template <class Form>
    void draw(const Form& form) const {
        if constexpr (is_solid_form<Form>) {
            form.for_each_edge(search_box(form.bounds()), [&](const auto& edge) {
                line_(edge.a, edge.b);
                return true;
            });
        } else {
            const auto& hull = hull_corners(form);
            const auto radius = static_cast<F>(radius_of(form));
            if (radius > 0) return draw_capsule(hull.corners[0], hull.corners[hull.turn], radius);
            // A point is one line of no length, and the two sides of a segment are one line.
            if (hull.sides <= 2) return line_(hull.corners[0], hull.corners[hull.turn]);
            for (std::size_t k = 0; k < hull.sides; ++k) line_(hull.corners[k], hull.corners[k + 1]);
        }
    }

private:
    // A circle is a capsule whose ends are the same.
    void draw_capsule(const Vec2<T>& a, const Vec2<T>& b, F radius) const {
        const Vec2<F> along = vec2_cast<F>(to_polar(difference<Precise<T>>(b, a)).direction);
        const Vec2<F> arm = turned_left(along) * radius;
        draw_half_circle(a, arm);
        if (a != b) line_(beside(a, -arm), beside(b, -arm));
        draw_half_circle(b, -arm);
        if (a != b) line_(beside(b, arm), beside(a, arm));
    }

    // From `center + arm` to `center - arm`.
    void draw_half_circle(const Vec2<T>& center, const Vec2<F>& arm) const {
        constexpr auto angle_per_line = static_cast<F>(2 * quarter_turn / lines_per_half_circle);
        Vec2<T> from = beside(center, arm);
        for (int k = 1; k < lines_per_half_circle; ++k) {
            const Vec2<F> turn = unit_vector(times(static_cast<F>(k), angle_per_line));
            const Vec2<T> to = beside(center, arm * turn.x + turned_left(arm) * turn.y);
            line_(from, to);
            from = to;
        }
        line_(from, beside(center, -arm));
    }

    static Vec2<T> beside(const Vec2<T>& point, const Vec2<F>& arm) {
        return {limited(stepped(point.x, arm.x)), limited(stepped(point.y, arm.y))};
    }

    Line& line_;
};

// Calls `line(from, to)` in raw coordinates.
template <class S, class Line>
void draw_raw(const S& shape, Line line) {
    const Pen<Raw<ShapeCoordinate<S>>, Line> pen(line);
    if (!hantei::is_valid(shape)) return;
    detail::for_each_form(shape, everywhere<ShapeCoordinate<S>>, [&](const auto& form) {
        pen.draw(form);
        return true;
    });
}

}  // namespace detail

/// Calls `line(from, to)`, with two `Vec2<T>`, for each straight line of the shape's outline, in no promised
/// order. It takes whatever `overlaps` does, and draws each part of a compound or of a shape of your own.
///
/// A point is a line of no length, and an invalid shape has no lines. A curve is lines whose ends lie on it,
/// rounded to `T`, and which stay within 0.5% of its radius. What is infinite ends at ±1e60, or at the
/// largest `float`, so a renderer that may get such a shape must clip.
template <class S, class Line>
void draw(const S& shape, Line&& line) {
    if constexpr (detail::require_shape_arguments<S>()) {
        using T = detail::CoordinateIn<S>;
        using RawPoint = Vec2<detail::Raw<T>>;
        constexpr bool is_callable = std::is_invocable_v<Line&, Vec2<T>, Vec2<T>>;
        static_assert(is_callable,
                      "hantei: draw() calls its second argument with two points of the shape's coordinate "
                      "type; write [](hantei::Vec2<T> from, hantei::Vec2<T> to) { ... }");
        if constexpr (is_callable && detail::require_number<T>()) {
            detail::draw_raw(detail::as_shape(shape), [&](const RawPoint& from, const RawPoint& to) {
                line(detail::from_raw<T>(from), detail::from_raw<T>(to));
            });
        }
    }
}

}  // namespace hantei
