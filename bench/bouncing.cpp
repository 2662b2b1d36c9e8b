// `move_and_bounce` beside one `raycast` of the same ball, and turning beside what a game would do without
// it. `speed` is the rival's time over hantei's, and the time is that of 1,000 balls or sweeps.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <hantei/hantei.hpp>

#include "turns.hpp"
#include "workload.hpp"

namespace {

using Vec2 = hantei::Vec2<float>;
using Box = hantei::Aabb<float>;
using Circle = hantei::Circle<float>;
using Capsule = hantei::Capsule<float>;

constexpr std::size_t count = 1000;
constexpr int columns = 40, rows = 30;
constexpr float tile = 16, radius = 4, gravity = 0.25F;

struct Ball {
    Circle hitbox;
    Vec2 step;
};

Vec2 heading(double angle) {
    return {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
}

// Walls all round, and bricks in the top rows.
bool is_solid(int column, int row) {
    return column % (columns - 1) == 0 || row % (rows - 1) == 0 || (row > 2 && row < 7 && column % 2 == 0);
}

auto room_of_tiles() {
    return hantei::tiles(columns, rows, Vec2{tile, tile},
                         [](int column, int row) { return is_solid(column, row); });
}

std::vector<Box> room_of_boxes() {
    std::vector<Box> boxes;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            if (is_solid(column, row)) boxes.push_back(room_of_tiles().cell({column, row}));
        }
    }
    return boxes;
}

std::vector<Vec2> round_room() {
    std::vector<Vec2> corners;
    for (int k = 0; k <= 32; ++k) corners.push_back(Vec2{320, 240} + heading(k % 32 * 0.19635) * 240.0F);
    return corners;
}

enum Frame { free_flight, bouncing, rolling };

// The benchmark's arguments are the balls' speed, and the kind of their frame.
template <class Set>
void race(benchmark::State& state, const Set& set, float ball_radius = radius) {
    const auto speed = static_cast<float>(state.range(0));
    const auto frame = static_cast<Frame>(state.range(1));
    hantei::BounceOptions<float> how;
    how.restitution = frame == rolling ? 0.5 : 1;
    bench::Dice dice;
    std::vector<Ball> balls;
    while (balls.size() < count) {
        Ball ball{{{static_cast<float>(dice(16, 624)), static_cast<float>(dice(16, 464))}, ball_radius},
                  heading(dice(0, 6.28)) * speed};
        if (!hantei::fits(ball.hitbox, set)) continue;
        if (frame == rolling) {
            hantei::MoveOptions<float> falling;
            falling.up = {0, -1};
            const auto fallen = hantei::move_and_slide(ball.hitbox, {0, rows * tile}, falling, set);
            ball.hitbox.center += fallen.motion;
            ball.step = Vec2{-fallen.floor_normal.y, fallen.floor_normal.x} * ball.step.x + Vec2{0, gravity};
            if (fallen.on_floor && hantei::move_and_bounce(ball.hitbox, ball.step, how, set).bounces == 0)
                balls.push_back(ball);
        } else if (hantei::raycast(set, ball.hitbox, ball.step).has_value() == (frame == bouncing)) {
            balls.push_back(ball);
        }
    }
    const auto each = [&](auto hits) {
        return [&balls, hits] {
            std::uint64_t sum = 0;
            for (const Ball& ball : balls) sum += hits(ball) ? 1U : 0U;
            return sum;
        };
    };
    bench::time_in_turns(
        state, [] {}, each([&](const Ball& ball) {
            const auto bounced = hantei::move_and_bounce(ball.hitbox, ball.step, how, set);
            benchmark::DoNotOptimize(bounced);
            return bounced.bounces > 0;
        }),
        each([&](const Ball& ball) {
            const auto hit = hantei::raycast(set, ball.hitbox, ball.step);
            benchmark::DoNotOptimize(hit);
            return hit.has_value();
        }),
        frame == free_flight);
}

void among_tiles(benchmark::State& state) { race(state, room_of_tiles()); }
void points_among_tiles(benchmark::State& state) {
    const auto is_rock = [](int column, int row) {
        return row == rows - 1 || (column * 7 + row * 13) % 97 == 0;
    };
    race(state, hantei::tiles(Vec2{tile, tile}, is_rock), 0);
}
void among_boxes(benchmark::State& state) { race(state, room_of_boxes()); }
void among_four_walls(benchmark::State& state) {
    race(state, std::vector<Box>{{0, 0, 640, 16}, {0, 464, 640, 480}, {0, 0, 16, 480}, {624, 0, 640, 480}});
}
void among_indexed(benchmark::State& state) {
    const std::vector<Box> boxes = room_of_boxes();
    race(state, hantei::Index(boxes));
}
void among_segments(benchmark::State& state) {
    const std::vector<Vec2> corners = round_room();
    std::vector<hantei::Segment<float>> sides;
    for (std::size_t k = 1; k < corners.size(); ++k) sides.push_back({corners[k - 1], corners[k]});
    race(state, sides);
}
void in_a_chain(benchmark::State& state) {
    race(state, std::vector{hantei::Chain<float>::from_points(round_room())});
}

// A sword swings by 90 degrees among foes. The rival tests it in 16 places, and so misses some.
void sword(benchmark::State& state) {
    constexpr float swing = 1.5708F;
    constexpr int places = 16;
    const Capsule blade{{8, 0}, {48, 0}, 1};
    bench::Dice dice;
    std::vector<Circle> foes(count);
    for (Circle& foe : foes) foe = {heading(dice(-0.5, 2.1)) * static_cast<float>(dice(12, 60)), radius};
    bench::time_in_turns(
        state, [] {},
        [&] {
            std::uint64_t hits = 0;
            for (const Circle& foe : foes)
                hits += hantei::sweep(blade, {0, 0}, {{0, 0}, swing}, foe) ? 1U : 0U;
            return hits;
        },
        [&] {
            std::uint64_t hits = 0;
            for (const Circle& foe : foes) {
                bool is_hit = false;
                for (int k = 0; k < places && !is_hit; ++k)
                    is_hit = hantei::overlaps(
                        hantei::place(blade, {{0, 0}, swing * static_cast<float>(k) / (places - 1)}), foe);
                hits += is_hit ? 1U : 0U;
            }
            return hits;
        },
        false);
}

// Balls fall onto a flipper that turns by the argument, in degrees. The rival's flipper stands still.
void flipper(benchmark::State& state) {
    const std::vector<Capsule> flippers{{{0, 0}, {80, 0}, 4}};
    const hantei::Spin<float> spin{{0, 0}, static_cast<float>(state.range(0)) * -0.017453F};
    bench::Dice dice;
    std::vector<Circle> balls(count);
    for (Circle& ball : balls)
        ball = {{static_cast<float>(dice(10, 80)), static_cast<float>(dice(-16, -9))}, radius};
    const auto drop_on = [&](auto set) {
        return [&balls, set] {
            std::uint64_t bounces = 0;
            for (const Circle& ball : balls)
                bounces += hantei::move_and_bounce(ball, {0, 10}, {}, set).bounces;
            return bounces;
        };
    };
    bench::time_in_turns(
        state, [] {}, drop_on(hantei::view(flippers).spin(spin)), drop_on(hantei::view(flippers)), false);
}

void flights(benchmark::internal::Benchmark* rows_of) {
    rows_of->ArgNames({"speed", "frame"})
        ->Args({8, free_flight})
        ->Args({40, free_flight})
        ->Args({8, bouncing})
        ->Args({2, rolling})
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
}

BENCHMARK(among_tiles)->Apply(flights)->Args({1000, bouncing});
BENCHMARK(points_among_tiles)->Apply(flights)->Args({1000, bouncing})->Args({10000, bouncing});
BENCHMARK(among_boxes)->Apply(flights);
BENCHMARK(among_four_walls)->Apply(flights);
BENCHMARK(among_indexed)->Apply(flights);
BENCHMARK(among_segments)->Apply(flights);
BENCHMARK(in_a_chain)->Apply(flights);
BENCHMARK(sword)->UseManualTime()->Unit(benchmark::kMicrosecond);
BENCHMARK(flipper)->Arg(1)->Arg(20)->UseManualTime()->Unit(benchmark::kMicrosecond);

}  // namespace
