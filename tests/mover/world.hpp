// A level with every kind of set, and a character who keeps a position and makes a hitbox of it, as games do.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include <hantei/hantei.hpp>

#include "support/catch.hpp"

// As REQUIRE, which takes longer than a frame does. It says where the character of `world` is.
#define HANTEI_HOLDS(...)                                                     \
    do {                                                                      \
        if (!(__VA_ARGS__)) FAIL(#__VA_ARGS__ << " with " << name_of(world)); \
    } while (false)

namespace mover_tests {

enum class Figure { box, circle, capsule, hexagon };
inline constexpr Figure figures[] = {Figure::box, Figure::circle, Figure::capsule, Figure::hexagon};

// Scenes are written in pixels from the level's corner.
using Pixels = hantei::Vec2<double>;

template <class T>
class World {
public:
    using Vec2 = hantei::Vec2<T>;
    using Box = hantei::Aabb<T>;
    using Body = std::variant<Box, hantei::Circle<T>, hantei::Capsule<T>, hantei::Polygon<T>>;
    using TileShape = std::variant<Box, hantei::Triangle<T>>;
    using Shape =
        std::variant<Box, hantei::Circle<T>, hantei::Polygon<T>, hantei::Outline<T>, hantei::Chain<T>>;

    struct Solid {
        Shape hitbox;
        Vec2 step{};
        bool is_one_way = false;
    };

    struct Touch {
        int solid;  // Or -1 for a tile.
        hantei::Tile tile;
        Pixels normal;
    };

    // The character is 12 wide. It is 12 high if it is a circle, and otherwise 14.
    static constexpr int half_width = 6, tile = 16;
    static constexpr bool is_whole = std::is_integral_v<T>;

    // A pixel is `unit` long, and the level's corner is at `corner` pixels.
    explicit World(Figure own_figure = Figure::box, Pixels corner = {}, double unit = 1)
        : figure(own_figure), corner_(corner), unit_(unit) {
        how.up = {0, -1};
    }

    T length(double pixels) const {
        return static_cast<T>(std::is_integral_v<T> ? std::round(pixels * unit_) : pixels * unit_);
    }
    Vec2 way(Pixels pixels) const { return {length(pixels.x), length(pixels.y)}; }
    Vec2 point(Pixels pixels) const { return way(corner_ + pixels); }
    Pixels in_pixels(Vec2 v) const {
        return Pixels{static_cast<double>(v.x), static_cast<double>(v.y)} / unit_;
    }

    // The middle of the character's sole.
    Pixels foot() const { return in_pixels(position) - corner_; }
    void put(Pixels at) { position = point(at); }
    double height() const { return figure == Figure::circle ? 12 : 14; }

    Body body(double inset = 0) const {
        const auto at = [&](double x, double y) { return position + way({x, y}); };
        const double side = half_width - inset, top = inset - 14;
        switch (figure) {
            case Figure::box: return Box{at(-side, 0).x, at(0, top).y, at(side, 0).x, at(0, -inset).y};
            case Figure::circle: return hantei::Circle<T>{at(0, -6), length(side)};
            case Figure::capsule: return hantei::Capsule<T>{at(0, -8), at(0, -6), length(side)};
            default:
                return hantei::Polygon<T>{at(inset - 3, -inset), at(3 - inset, -inset), at(side, -7),
                                          at(3 - inset, top),    at(inset - 3, top),    at(-side, -7)};
        }
    }

    Solid& add(Shape shape) { return solids.emplace_back(Solid{std::move(shape)}); }
    Solid& add_box(double x1, double y1, double x2, double y2) {
        const Vec2 low = point({x1, y1}), high = point({x2, y2});
        return add(Box{low.x, low.y, high.x, high.y});
    }
    Solid& add_polygon(const std::vector<Pixels>& corners) {
        return add(hantei::Polygon<T>::hull_of(points(corners)));
    }
    Solid& add_outline(const std::vector<Pixels>& corners) {
        return add(hantei::Outline<T>::from_points(points(corners)));
    }
    Solid& add_chain(const std::vector<Pixels>& corners) {
        return add(hantei::Chain<T>::from_points(points(corners)));
    }

    // '#' is full, '/' and '\' are ramps, '<' and '>' are their ceilings, and '-' is a one-way ledge.
    auto map() const {
        const T side = length(tile);
        const auto shape_at = [this, side](int column, int row) -> std::optional<TileShape> {
            using Triangle = hantei::Triangle<T>;
            switch (glyph({column, row})) {
                case '#': return Box{0, 0, side, side};
                case '-': return Box{0, 0, side, length(2)};
                case '/': return Triangle{{0, side}, {side, side}, {side, 0}};
                case '\\': return Triangle{{0, 0}, {0, side}, {side, side}};
                case '<': return Triangle{{0, 0}, {side, 0}, {0, side}};
                case '>': return Triangle{{0, 0}, {side, 0}, {side, side}};
                default: return std::nullopt;
            }
        };
        return hantei::tiles(rows.empty() ? 0 : rows[0].size(), rows.size(), Vec2{side, side}, shape_at,
                             point({0, 0}));
    }

    // Moves the character, and then the solids. Only boxes may have a step.
    hantei::Moved<T> move(Vec2 motion) {
        ++frames;
        touches.clear();
        const auto touch_tile = [&](const hantei::Tile& at, auto normal) {
            touches.push_back({-1, at, {normal.x, normal.y}});
        };
        const auto touch_solid = [&](const Solid& solid, auto normal) {
            touches.push_back({static_cast<int>(&solid - solids.data()), {}, {normal.x, normal.y}});
        };
        const hantei::Moved<T> moved = hantei::move_and_slide(
            body(), motion, how, hantei::on_touch(hantei::one_way(map(), is_ledge()), touch_tile),
            hantei::on_touch(hantei::one_way(hantei::view(solids).motion(&Solid::step), &Solid::is_one_way),
                             touch_solid));
        position += moved.motion;
        for (Solid& solid : solids) {
            if (Box* box = std::get_if<Box>(&solid.hitbox))
                *box = {box->x1 + solid.step.x, box->y1 + solid.step.y, box->x2 + solid.step.x,
                        box->y2 + solid.step.y};
        }
        return moved;
    }
    hantei::Moved<T> move(double x, double y) { return move(way({x, y})); }

    // One frame of a platformer.
    hantei::Moved<T> walk(double pace, double snap = 0) {
        how.snap = on_floor ? length(snap) : 0;
        const hantei::Moved<T> moved = move(Vec2{length(pace), fall + length(gravity)});
        fall = moved.clip(Vec2{length(pace), fall + length(gravity)}).y;
        on_floor = moved.on_floor;
        return moved;
    }

    // By the narrow phase, which shares no code with the mover's obstacles.
    bool is_inside(double inset = 0) const {
        const Body own = body(inset);
        return std::visit(
            [&](const auto& shape) {
                const auto polygon_or_round = as_convex(shape);
                const auto is_solid_tile = [&](const hantei::Tile& at) { return !is_ledge()(at); };
                return hantei::query_any(map(), polygon_or_round, hantei::Edges::open, is_solid_tile) ||
                       hantei::query_any(solids, polygon_or_round, hantei::Edges::open,
                                         [](const Solid& solid) { return !solid.is_one_way; });
            },
            own);
    }

    Figure figure;
    std::vector<std::string> rows;
    std::vector<Solid> solids;
    hantei::MoveOptions<T> how;
    double gravity = std::is_integral_v<T> ? 1 : 0.5;

    Vec2 position{};
    T fall = 0;
    bool on_floor = false;
    int frames = 0;
    std::vector<Touch> touches;

private:
    char glyph(const hantei::Tile& at) const {
        return rows[static_cast<std::size_t>(at.row)][static_cast<std::size_t>(at.column)];
    }
    auto is_ledge() const {
        return [this](const hantei::Tile& at) { return glyph(at) == '-'; };
    }

    // Two types stand for the four, which halves the tests that have to be compiled.
    static hantei::Polygon<T> as_convex(const Box& box) {
        return {{box.x1, box.y1}, {box.x2, box.y1}, {box.x2, box.y2}, {box.x1, box.y2}};
    }
    static hantei::Polygon<T> as_convex(const hantei::Polygon<T>& polygon) { return polygon; }
    static hantei::Capsule<T> as_convex(const hantei::Circle<T>& circle) {
        return {circle.center, circle.center, circle.radius};
    }
    static hantei::Capsule<T> as_convex(const hantei::Capsule<T>& capsule) { return capsule; }

    std::vector<Vec2> points(const std::vector<Pixels>& corners) const {
        std::vector<Vec2> all;
        for (const Pixels& at : corners) all.push_back(point(at));
        return all;
    }

    Pixels corner_;
    double unit_;
};

// Calls `play(world)` with an empty world of each figure: in floats near the origin, far from it and in
// metres, and in integers.
template <class Play>
void in_each_world(Play play) {
    for (const Figure figure : figures) {
        play(World<float>(figure));
        play(World<float>(figure, {100'000, -100'000}));
        play(World<float>(figure, {-300, 40}, 1.0 / 30));
        play(World<int>(figure, {100'000, -7}));
    }
}

// How far from a surface a shape may rest, in pixels.
template <class T>
double rest_of(const World<T>& /*world*/) {
    return std::is_integral_v<T> ? 1 : 0.1;
}

template <class T>
bool is_near(const World<T>& world, Pixels foot) {
    return std::abs(world.foot().x - foot.x) <= rest_of(world) &&
           std::abs(world.foot().y - foot.y) <= rest_of(world);
}

template <class T>
std::string name_of(const World<T>& world) {
    return std::string(std::is_integral_v<T> ? "whole" : "floating") + " figure " +
           std::to_string(static_cast<int>(world.figure)) + " at " + std::to_string(world.point({0, 0}).x) +
           ", foot " + std::to_string(world.foot().x) + " " + std::to_string(world.foot().y) + ", frame " +
           std::to_string(world.frames);
}

}  // namespace mover_tests
