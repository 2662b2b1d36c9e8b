// 1,000 boxes that walk and jump over a tile map: `move_and_slide` beside the hand-written way for square
// tiles. `speed` is its speed over that, and the time is that of a frame.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include <hantei/mover.hpp>

#include "turns.hpp"
#include "workload.hpp"

namespace {

using Vec2 = hantei::Vec2<float>;
using Box = hantei::Aabb<float>;
using Triangle = hantei::Triangle<float>;

constexpr float tile = 16, width = 12, height = 14, gravity = 0.4F, jump_speed = 6;
constexpr int rows = 32;

enum Cell : std::uint8_t { air, full, rising, falling };

// Ground that goes up or down a tile now and then, between two walls. With slopes, each such step is a ramp.
class Level {
public:
    Level(int columns, bool has_slopes)
        : columns_(columns), cells_(static_cast<std::size_t>(columns) * rows) {
        bench::Dice dice;
        int top = rows / 2;
        for (int column = 0; column < columns; ++column) {
            const int change = column % 2 != 0 || dice(0, 1) < 0.5 ? 0 : dice(8, rows - 4) < top ? -1 : 1;
            if (change > 0 && has_slopes) cells_[index(column, top)] = falling;
            if (change < 0) cells_[index(column, top - 1)] = has_slopes ? rising : full;
            const bool is_wall = column == 0 || column == columns - 1;
            for (int row = is_wall ? 0 : top + (change > 0 ? 1 : 0); row < rows; ++row)
                cells_[index(column, row)] = full;
            top += change;
        }
    }

    int columns() const { return columns_; }
    Cell at(int column, int row) const { return cells_[index(column, row)]; }

private:
    std::size_t index(int column, int row) const {
        return static_cast<std::size_t>(row) * static_cast<std::size_t>(columns_) +
               static_cast<std::size_t>(column);
    }

    int columns_;
    std::vector<Cell> cells_;
};

struct Walker {
    Vec2 position, velocity;
    float pace;
    bool on_floor = false, on_wall = false;

    Box hitbox() const { return {position.x, position.y, position.x + width, position.y + height}; }

    // It jumps at a step, and turns at the level's ends.
    void decide(const Level& level) {
        if (position.x < 2 * tile) pace = std::abs(pace);
        if (position.x > static_cast<float>(level.columns() - 3) * tile) pace = -std::abs(pace);
        velocity = {pace, on_floor && on_wall ? -jump_speed : velocity.y + gravity};
    }
};

std::vector<Walker> crowd(std::size_t count, const Level& level) {
    bench::Dice dice;
    std::vector<Walker> walkers;
    for (std::size_t k = 0; k < count; ++k) {
        const auto x = static_cast<float>(dice(2, level.columns() - 3)) * tile;
        walkers.push_back({{x, 4 * tile}, {0, 0}, static_cast<float>(dice(1, 3) * (k % 2 == 0 ? 1 : -1))});
    }
    return walkers;
}

// Moves along each axis, looks up the tiles at the leading edge, and clamps.
void move_by_hand(Walker& walker, const Level& level) {
    constexpr float inset = 0.01F;
    const auto line = [](float place) { return static_cast<int>(place * (1 / tile)); };
    Vec2& at = walker.position;
    at.x += walker.velocity.x;
    const int column = line(walker.velocity.x > 0 ? at.x + width : at.x);
    walker.on_wall = false;
    for (int row = line(at.y + inset); row <= line(at.y + height - inset); ++row)
        walker.on_wall |= level.at(column, row) != air;
    if (walker.on_wall) at.x = static_cast<float>(column) * tile + (walker.velocity.x > 0 ? -width : tile);

    at.y += walker.velocity.y;
    const int row = line(walker.velocity.y > 0 ? at.y + height : at.y);
    bool is_stopped = false;
    for (int other = line(at.x + inset); other <= line(at.x + width - inset); ++other)
        is_stopped |= level.at(other, row) != air;
    walker.on_floor = is_stopped && walker.velocity.y > 0;
    if (!is_stopped) return;
    at.y = static_cast<float>(row) * tile + (walker.on_floor ? -height : tile);
    walker.velocity.y = 0;
}

template <class Shape, class Map>
void move_with_hantei(Walker& walker, const Shape& shape, const Map& map, float snap) {
    hantei::MoveOptions<float> how;
    how.up = {0, -1};
    how.snap = walker.on_floor ? snap : 0;
    const auto moved = hantei::move_and_slide(shape, walker.velocity, how, map);
    walker.position += moved.motion;
    walker.velocity = moved.clip(walker.velocity);
    walker.on_floor = moved.on_floor;
    walker.on_wall = moved.on_wall;
}

// The hand-written way always walks the level without slopes.
template <class Move>
void race(benchmark::State& state, const Level& level, Move move) {
    const Level squares(level.columns(), false);
    std::vector<Walker> own = crowd(static_cast<std::size_t>(state.range(0)), level), rivals = own;
    const auto frame = [&](std::vector<Walker>& walkers, auto step) {
        std::uint64_t standing = 0;
        for (Walker& walker : walkers) {
            walker.decide(level);
            step(walker);
            standing += walker.on_floor ? 1U : 0U;
        }
        return standing;
    };
    const auto own_frame = [&] { return frame(own, move); };
    const auto rival_frame = [&] {
        return frame(rivals, [&](Walker& walker) { move_by_hand(walker, squares); });
    };
    for (int falling_in = 0; falling_in < 100; ++falling_in) own_frame(), rival_frame();
    bench::time_in_turns(
        state, [] {}, own_frame, rival_frame, false);
}

void square_tiles(benchmark::State& state) {
    const Level level(static_cast<int>(state.range(0)), false);
    const auto map = hantei::tiles(level.columns(), rows, Vec2{tile, tile},
                                   [&](int column, int row) { return level.at(column, row) != air; });
    race(state, level, [&](Walker& walker) { move_with_hantei(walker, walker.hitbox(), map, 0); });
}

auto sloping_map(const Level& level) {
    return hantei::tiles(level.columns(), rows, Vec2{tile, tile},
                         [&](int column, int row) -> std::optional<std::variant<Box, Triangle>> {
                             switch (level.at(column, row)) {
                                 case full: return Box{0, 0, tile, tile};
                                 case rising: return Triangle{{0, tile}, {tile, tile}, {tile, 0}};
                                 case falling: return Triangle{{0, 0}, {0, tile}, {tile, tile}};
                                 default: return std::nullopt;
                             }
                         });
}

void sloping_tiles(benchmark::State& state) {
    const Level level(static_cast<int>(state.range(0)), true);
    const auto map = sloping_map(level);
    race(state, level, [&](Walker& walker) { move_with_hantei(walker, walker.hitbox(), map, 4); });
}

void capsules_on_slopes(benchmark::State& state) {
    const Level level(static_cast<int>(state.range(0)), true);
    const auto map = sloping_map(level);
    race(state, level, [&](Walker& walker) {
        const Vec2 head = walker.position + Vec2{width, width} / 2;
        move_with_hantei(walker, hantei::Capsule<float>{head, head + Vec2{0, height - width}, width / 2}, map,
                         4);
    });
}

BENCHMARK(square_tiles)->Arg(1000)->Arg(10000)->UseManualTime()->Unit(benchmark::kMicrosecond);
BENCHMARK(sloping_tiles)->Arg(1000)->Arg(10000)->UseManualTime()->Unit(benchmark::kMicrosecond);
BENCHMARK(capsules_on_slopes)->Arg(1000)->UseManualTime()->Unit(benchmark::kMicrosecond);

}  // namespace
