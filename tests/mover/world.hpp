// A level with every kind of set, and a character who keeps a position and makes a hitbox of it, as games do.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include <hantei/hantei.hpp>

#include "oracle.hpp"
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
        std::vector<Vec2> corners{};  // Of a polygon, an outline or a chain, for the oracle.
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

    Body body() const {
        const auto at = [&](double x, double y) { return position + way({x, y}); };
        switch (figure) {
            case Figure::box: return Box{at(-6, 0).x, at(0, -14).y, at(6, 0).x, position.y};
            case Figure::circle: return hantei::Circle<T>{at(0, -6), length(half_width)};
            case Figure::capsule: return hantei::Capsule<T>{at(0, -8), at(0, -6), length(half_width)};
            default:
                return hantei::Polygon<T>{at(-3, 0),  at(3, 0),    at(6, -7),
                                          at(3, -14), at(-3, -14), at(-6, -7)};
        }
    }

    Solid& add(Shape shape, const std::vector<Pixels>& corners = {}) {
        return solids.emplace_back(Solid{std::move(shape), {}, false, points(corners)});
    }
    Solid& add_box(double x1, double y1, double x2, double y2) {
        const Vec2 low = point({x1, y1}), high = point({x2, y2});
        return add(Box{low.x, low.y, high.x, high.y});
    }
    Solid& add_polygon(const std::vector<Pixels>& corners) {
        return add(hantei::Polygon<T>::hull_of(points(corners)), corners);
    }
    Solid& add_outline(const std::vector<Pixels>& corners) {
        return add(hantei::Outline<T>::from_points(points(corners)), corners);
    }
    Solid& add_chain(const std::vector<Pixels>& corners) {
        return add(hantei::Chain<T>::from_points(points(corners)), corners);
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

    // Ledges face up. In a top-down world they face the top of the screen.
    Vec2 ledge_side() const { return how.up == Vec2{} ? Vec2{0, -1} : Vec2{}; }

    auto solid_tiles() const { return hantei::one_way(map(), is_ledge()).facing(ledge_side()); }
    auto solid_objects() const {
        return hantei::one_way(hantei::view(solids).motion(&Solid::step), &Solid::is_one_way)
            .facing(ledge_side());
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
        const hantei::Moved<T> moved =
            hantei::move_and_slide(body(), motion, how, hantei::on_touch(solid_tiles(), touch_tile),
                                   hantei::on_touch(solid_objects(), touch_solid));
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

    // The character, as the oracle sees it.
    oracle::Convex outline() const {
        const auto at = [&](double x, double y) { return plain(position + way({x, y})); };
        const double radius = plain({length(half_width), 0}).x;
        switch (figure) {
            case Figure::box: return {{at(-6, -14), at(6, -14), at(6, 0), at(-6, 0)}};
            case Figure::circle: return {{at(0, -6)}, radius};
            case Figure::capsule: return {{at(0, -8), at(0, -6)}, radius};
            default: return {{at(-3, 0), at(3, 0), at(6, -7), at(3, -14), at(-3, -14), at(-6, -7)}};
        }
    }

    // What lies within so many pixels of the character, as the oracle sees it.
    oracle::Level level(double range) const {
        oracle::Level near_it;
        const auto first = [&](double at) {
            return static_cast<std::size_t>(std::max((at - range) / tile, 0.0));
        };
        const auto is_near = [&](std::size_t k, double at) {
            return static_cast<double>(k) * tile < at + range;
        };
        for (std::size_t row = first(foot().y); row < rows.size() && is_near(row, foot().y); ++row) {
            for (std::size_t k = first(foot().x); k < rows[row].size() && is_near(k, foot().x); ++k)
                add_tile(near_it, rows[row][k], static_cast<double>(k), static_cast<double>(row));
        }
        for (const Solid& solid : solids) add_solid(near_it, solid, range);
        return near_it;
    }

    // Whether the character is more than so many pixels inside a solid.
    bool is_inside(double depth = 0) const { return level(tile).gap_to(outline()) < -depth - oracle::error; }

    // The oracle works in doubles, and in pixels.
    oracle::Point plain(Vec2 at) const {
        const Pixels pixels = Pixels{static_cast<double>(at.x), static_cast<double>(at.y)} / unit_;
        return {pixels.x, pixels.y};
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

    void add_tile(oracle::Level& near_it, char kind, double column, double row) const {
        if (kind == ' ') return;
        // The map works out a cell's corner in doubles, and rounds once.
        const auto line = [&](T origin, double cells) {
            return static_cast<T>(static_cast<double>(origin) + cells * static_cast<double>(length(tile)));
        };
        const Vec2 origin = point({0, 0}), low{line(origin.x, column), line(origin.y, row)};
        const oracle::Point a = plain(low), c = plain({line(origin.x, column + 1), line(origin.y, row + 1)});
        const oracle::Point b{c.x, a.y}, d{a.x, c.y};
        if (kind == '-') return near_it.add(oracle::box(a.x, a.y, c.x, plain(low + way({0, 2})).y), true);
        near_it.add(kind == '/'    ? oracle::Convex{{b, c, d}}
                    : kind == '\\' ? oracle::Convex{{a, c, d}}
                    : kind == '<'  ? oracle::Convex{{a, b, d}}
                    : kind == '>'  ? oracle::Convex{{a, b, c}}
                                   : oracle::Convex{{a, b, c, d}});
    }

    void add_solid(oracle::Level& near_it, const Solid& solid, double range) const {
        if (const auto* box = std::get_if<Box>(&solid.hitbox)) {
            const oracle::Point low = plain({box->x1, box->y1}), high = plain({box->x2, box->y2});
            return near_it.add(oracle::box(low.x, low.y, high.x, high.y), solid.is_one_way);
        }
        if (const auto* disc = std::get_if<hantei::Circle<T>>(&solid.hitbox))
            return near_it.add({{plain(disc->center)}, plain({disc->radius, 0}).x}, solid.is_one_way);
        const double x = plain(position).x;
        bool has_left = false, has_right = false;
        for (const Vec2& corner : solid.corners) {
            has_left = has_left || plain({corner.x, 0}).x < x + range;
            has_right = has_right || plain({corner.x, 0}).x > x - range;
        }
        if (!has_left || !has_right) return;
        std::vector<oracle::Point> line;
        for (const Vec2& corner : solid.corners) line.push_back(plain(corner));
        if (std::holds_alternative<hantei::Chain<T>>(solid.hitbox))
            return near_it.add_chain(line, solid.is_one_way);
        if (std::holds_alternative<hantei::Outline<T>>(solid.hitbox))
            return near_it.add_outline(line, solid.is_one_way);
        near_it.add(oracle::hull_of(line), solid.is_one_way);
    }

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
