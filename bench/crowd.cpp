// Circles that chase a hero through tile corridors: `move_crowd` beside four passes of pushing apart over a
// hand-written grid. `speed` is its speed over that, and the time is that of a frame. Each way moves a crowd
// of its own, and `overlaps` and `rival_overlaps` count the pairs that end more than 2% of a diameter deep.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <hantei/hantei.hpp>

#include "turns.hpp"
#include "workload.hpp"

namespace {

using Vec2 = hantei::Vec2<float>;

constexpr float tile = 16, radius = 5, diameter = 2 * radius;

struct Enemy {
    hantei::Circle<float> hitbox;
    Vec2 step;
};
using Enemies = std::vector<Enemy>;

// A square of corridors between blocks of three tiles, and for each tile the next on the way to the hero.
class Dungeon {
public:
    Dungeon(std::size_t enemies, int corridor) {
        constexpr int block = 3;
        constexpr double tiles_for_each = 3;
        const int period = corridor + block;
        side_ =
            (static_cast<int>(std::sqrt(tiles_for_each * static_cast<double>(enemies))) / period) * period +
            corridor + 2;
        for (int row = 0; row < side_; ++row) {
            for (int column = 0; column < side_; ++column) {
                const bool is_rim = std::min(row, column) == 0 || std::max(row, column) == side_ - 1;
                walls_.push_back(is_rim ||
                                 ((column - 1) % period >= corridor && (row - 1) % period >= corridor));
            }
        }
        hero_row_ = side_ / 2 / period * period + 1 + corridor / 2;
    }

    int side() const { return side_; }
    bool is_wall(int column, int row) const { return walls_[index(column, row)] != 0; }

    // Each on a free tile of its own.
    Enemies spawn(std::size_t count) const {
        bench::Dice dice;
        Enemies enemies;
        std::vector<bool> is_taken(walls_.size());
        while (enemies.size() < count) {
            const auto column = static_cast<int>(dice(0, side_)), row = static_cast<int>(dice(0, side_));
            if (is_wall(column, row) || is_taken[index(column, row)]) continue;
            is_taken[index(column, row)] = true;
            const Vec2 shift{static_cast<float>(dice(-2, 2)), static_cast<float>(dice(-2, 2))};
            enemies.push_back({{middle(column, row) + shift, radius}, {}});
        }
        return enemies;
    }

    // A breadth-first search from the hero's tile.
    void put_hero(int column) {
        targets_.assign(walls_.size(), Vec2{});
        targets_[index(column, hero_row_)] = middle(column, hero_row_);
        std::vector<hantei::Vec2<int>> queue{{column, hero_row_}};
        for (std::size_t k = 0; k < queue.size(); ++k) {
            const hantei::Vec2<int> from = queue[k];
            for (const hantei::Vec2<int> way :
                 {hantei::Vec2<int>{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}) {
                const hantei::Vec2<int> to = from + way;
                if (is_wall(to.x, to.y) || is_wall(from.x, to.y) || is_wall(to.x, from.y) ||
                    targets_[index(to.x, to.y)] != Vec2{})
                    continue;
                targets_[index(to.x, to.y)] = middle(from.x, from.y);
                queue.push_back(to);
            }
        }
    }

    // Gives each a step of length 1.
    void steer(Enemies& enemies) const {
        for (Enemy& enemy : enemies) {
            const Vec2 at = enemy.hitbox.center;
            const Vec2 way = targets_[index(line_at(at.x), line_at(at.y))] - at;
            enemy.step = way / std::max(std::sqrt(way.x * way.x + way.y * way.y), 1.0F);
        }
    }

    int line_at(float place) const { return std::clamp(static_cast<int>(place * (1 / tile)), 0, side_ - 1); }

private:
    static Vec2 middle(int column, int row) {
        return Vec2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} * tile;
    }
    std::size_t index(int column, int row) const {
        return static_cast<std::size_t>(row) * static_cast<std::size_t>(side_) +
               static_cast<std::size_t>(column);
    }

    int side_ = 0, hero_row_ = 0;
    std::vector<std::uint8_t> walls_;
    std::vector<Vec2> targets_;
};

// Each pass sorts the circles into a grid by counting, parts each pair that overlaps, and pushes each circle
// out of the tiles. It visits a pair once, allocates nothing, and takes a root only for an overlap.
class Pusher {
public:
    explicit Pusher(const Dungeon& dungeon)
        : dungeon_(dungeon),
          side_(static_cast<std::size_t>(static_cast<float>(dungeon.side()) * tile / diameter) + 3) {}

    void move(Enemies& enemies) {
        constexpr int passes = 4;
        for (Enemy& enemy : enemies) enemy.hitbox.center += enemy.step;
        for (int pass = 0; pass < passes; ++pass) {
            sort(enemies);
            for (std::size_t k = 0; k < sorted_.size(); ++k) {
                const std::size_t cell = sorted_[k].cell;
                part(k, k + 1, starts_[cell + 2]);
                part(k, starts_[cell + side_ - 1], starts_[cell + side_ + 2]);
            }
            for (const Entry& entry : sorted_) enemies[entry.id].hitbox.center = out_of_walls(entry.at);
        }
    }

private:
    struct Entry {
        Vec2 at;
        std::uint32_t id, cell;
    };

    std::uint32_t cell_of(Vec2 at) const {
        const auto line = [&](float place) {
            return std::clamp(static_cast<int>(place * (1 / diameter)), 1, static_cast<int>(side_) - 3);
        };
        return static_cast<std::uint32_t>(line(at.y) * static_cast<int>(side_) + line(at.x));
    }

    void sort(const Enemies& enemies) {
        starts_.assign(side_ * side_, 0);
        sorted_.resize(enemies.size());
        for (const Enemy& enemy : enemies) ++starts_[cell_of(enemy.hitbox.center)];
        std::uint32_t total = 0;
        for (std::uint32_t& start : starts_) start = total += start;
        for (std::uint32_t id = 0; id < enemies.size(); ++id) {
            const std::uint32_t cell = cell_of(enemies[id].hitbox.center);
            sorted_[--starts_[cell]] = {enemies[id].hitbox.center, id, cell};
        }
    }

    void part(std::size_t k, std::size_t first, std::size_t last) {
        for (std::size_t other = first; other < last; ++other) {
            const Vec2 way = sorted_[other].at - sorted_[k].at;
            const float square = way.x * way.x + way.y * way.y;
            if (square >= diameter * diameter || square == 0) continue;
            const Vec2 push = way * (radius / std::sqrt(square) - 0.5F);
            sorted_[k].at -= push;
            sorted_[other].at += push;
        }
    }

    Vec2 out_of_walls(Vec2 at) const {
        const int first_column = dungeon_.line_at(at.x - radius),
                  last_column = dungeon_.line_at(at.x + radius), last_row = dungeon_.line_at(at.y + radius);
        for (int row = dungeon_.line_at(at.y - radius); row <= last_row; ++row) {
            for (int column = first_column; column <= last_column; ++column) {
                if (!dungeon_.is_wall(column, row)) continue;
                const Vec2 low = Vec2{static_cast<float>(column), static_cast<float>(row)} * tile;
                const Vec2 way =
                    at - Vec2{std::clamp(at.x, low.x, low.x + tile), std::clamp(at.y, low.y, low.y + tile)};
                const float square = way.x * way.x + way.y * way.y;
                if (square < radius * radius && square > 0) at += way * (radius / std::sqrt(square) - 1);
            }
        }
        return at;
    }

    const Dungeon& dungeon_;
    std::size_t side_;
    std::vector<std::uint32_t> starts_;
    std::vector<Entry> sorted_;
};

double deep_overlaps(const Enemies& enemies) {
    const auto core = [](const Enemy& enemy) {
        return hantei::Circle<float>{enemy.hitbox.center, 0.98F * radius};
    };
    return static_cast<double>(hantei::hitcheck_count_self(hantei::view(enemies, core)).hits);
}

// The hero runs up and down the middle corridor at 2 units a frame, or stands in the middle. The arguments
// are the number of enemies and the corridors' width in tiles.
void race(benchmark::State& state, bool hero_runs) {
    constexpr int frames_for_a_tile = 8;
    const auto count = static_cast<std::size_t>(state.range(0));
    Dungeon dungeon(count, static_cast<int>(state.range(1)));
    const auto map = hantei::tiles(dungeon.side(), dungeon.side(), Vec2{tile, tile},
                                   [&](int column, int row) { return dungeon.is_wall(column, row); });
    Enemies own = dungeon.spawn(count), rivals = own;
    hantei::Checker checker;
    Pusher pusher(dungeon);
    int frame = 0;
    const auto prepare = [&] {
        const int length = dungeon.side() - 3, gone = length / 2 + frame / frames_for_a_tile;
        if (frame == 0 || (hero_runs && frame % frames_for_a_tile == 0))
            dungeon.put_hero(1 + std::abs(gone % (2 * length) - length));
        ++frame;
        dungeon.steer(own);
        dungeon.steer(rivals);
    };
    const auto move = [&] {
        const auto walk = [](Enemy& enemy, Vec2 motion) { enemy.hitbox.center += motion; };
        return checker.move_crowd(hantei::view(own).motion(&Enemy::step), walk, map).hits;
    };
    const auto push = [&] {
        pusher.move(rivals);
        return std::uint64_t{rivals.size()};
    };
    bench::time_in_turns(state, prepare, move, push);
    state.counters["overlaps"] = deep_overlaps(own);
    state.counters["rival_overlaps"] = deep_overlaps(rivals);
}

void chase(benchmark::State& state) { race(state, true); }
void jam(benchmark::State& state) { race(state, false); }

// A crowd changes as it gathers, so the number of frames is fixed.
BENCHMARK(chase)->Args({2000, 2})->Args({2000, 4})->Iterations(1500)->UseManualTime()->Unit(
    benchmark::kMicrosecond);
BENCHMARK(jam)->Args({2000, 2})->Args({2000, 4})->Iterations(1500)->UseManualTime()->Unit(
    benchmark::kMicrosecond);
BENCHMARK(chase)
    ->ArgsProduct({{2000, 10000, 50000}, {3}})
    ->Iterations(200)
    ->UseManualTime()
    ->Unit(benchmark::kMicrosecond);

}  // namespace
