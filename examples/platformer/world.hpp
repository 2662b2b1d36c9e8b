// The whole state of the game. It is plain data: hantei keeps none of it.
// Lengths are in pixels, times are in frames, and y points down.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <hantei/shapes.hpp>

#include "../common/random.hpp"

using Vec2 = hantei::Vec2<float>;
using Box = hantei::Aabb<float>;
using Circle = hantei::Circle<float>;
using Capsule = hantei::Capsule<float>;
using Triangle = hantei::Triangle<float>;
using Outline = hantei::Outline<float>;

inline constexpr float tile_size = 32;

// Each is its character in a level file.
enum class Terrain : char {
    air = '.',
    ground = '#',
    ramp_up = '/',
    ramp_down = '\\',
    ledge = '-',
    brick = 'B'
};

struct Grid {
    int columns = 0, rows = 0;
    std::vector<Terrain> cells;  // Row by row.

    Terrain& at(int column, int row) { return cells[index_of(column, row)]; }
    Terrain at(int column, int row) const { return cells[index_of(column, row)]; }
    Vec2 size() const { return corner_of(columns, rows); }

    // Calls `visit(column, row)` for at least the cells that a box covers.
    template <class Visit>
    void for_each_in(const Box& box, Visit visit) const {
        const auto cell_of = [](float length) { return std::max(static_cast<int>(length / tile_size), 0); };
        for (int row = cell_of(box.y1); row <= std::min(cell_of(box.y2), rows - 1); ++row) {
            for (int column = cell_of(box.x1); column <= std::min(cell_of(box.x2), columns - 1); ++column)
                visit(column, row);
        }
    }

    // The top left corner of a cell.
    static Vec2 corner_of(int column, int row) {
        return Vec2{static_cast<float>(column), static_cast<float>(row)} * tile_size;
    }

private:
    std::size_t index_of(int column, int row) const { return static_cast<unsigned>(row * columns + column); }
};

// A solid that shuttles between two places.
struct Platform {
    enum class Kind { lift, crusher };
    enum class Phase { at_start, going, at_end, returning };

    Kind kind;
    Box start;
    Vec2 travel;
    Box hitbox = start;
    Vec2 motion{0, 0};  // In this frame.
    Phase phase = Phase::at_start;
    int phase_age = 0;
};

// What walks and falls. Round feet stay close to a slope, where a box would stand on its corner.
struct Body {
    Vec2 feet;
    float radius, height;
    Vec2 velocity{0, 0};
    float facing = 1;  // 1 to the right, -1 to the left.
    bool on_floor = false, on_wall = false;

    Capsule hitbox() const { return {feet - Vec2{0, height - radius}, feet - Vec2{0, radius}, radius}; }
    Vec2 center() const { return feet - Vec2{0, height / 2}; }
};

enum class Fate { playing, won, crushed, bitten, fallen };

struct Hero : Body {
    explicit Hero(Vec2 place = {0, 0}) : Body{place, /*radius=*/12, /*height=*/40} {}

    Fate fate = Fate::playing;
    int fate_age = 0;
    int coyote_time = 0, jump_buffer = 0;  // Frames left of each.
    bool holds_jump = false, drops = false;

    bool is_dead() const { return fate != Fate::playing && fate != Fate::won; }
};

struct Enemy : Body {
    explicit Enemy(Vec2 place) : Body{place, /*radius=*/14, /*height=*/28}, home(place.x) {}

    float home;  // The middle of its patrol.
    bool deleted = false;
};

struct Coin {
    Circle hitbox;
    bool deleted = false;
};

struct Particle {
    enum class Kind { brick, coin, enemy, hero };

    Kind kind;
    Vec2 position, velocity;
    int frames_left;
    bool deleted = false;
};

// One instruction of the autopilot's route.
struct Step {
    enum class Action { run, jump, drop, stomp, wait_start, wait_end };

    Action action;
    float x = 0;  // Where to run or jump to.
};

struct Input {
    float move = 0;  // -1, 0 or 1.
    bool jump = false, drop = false;
};

struct World {
    Grid grid;
    std::vector<Outline> hills;
    std::vector<Platform> platforms;
    Vec2 start{};
    Box goal{};
    std::vector<Step> route;

    Hero hero;
    std::vector<Enemy> enemies;
    std::vector<Coin> coins;
    std::vector<Particle> particles;
    Random random;
    int frame = 0, coins_taken = 0, bricks_broken = 0, enemies_stomped = 0;
};
