// Wrapped sets, against arithmetic on a torus and against plain sets of their images.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include <hantei/hantei.hpp>

#include "support/catch.hpp"
#include "support/error_message.hpp"
#include "support/random.hpp"
#include "support/rounds.hpp"

namespace wrapping {

using namespace hantei;
using support::raises;
using support::Random;

using Point = Vec2<float>;
using Box = Aabb<float>;
using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

constexpr int left = -30, top = 10, width = 200, height = 120;
constexpr Box screen{left, top, left + width, top + height};
constexpr auto ignore = [](auto&&...) {};

Point point(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }

struct Rock {
    Box hitbox;
    Point step;
    std::size_t id;
    unsigned layer;
    bool deleted = false;
};

// They lie up to `laps` worlds outside.
std::vector<Rock> rocks_of(Random& random, std::size_t count, int most_size, int laps) {
    std::vector<Rock> rocks;
    for (std::size_t id = 0; id < count; ++id) {
        const Point at = point(left - 5 + random.between(-laps * width, (laps + 1) * width),
                               top - 5 + random.between(-laps * height, (laps + 1) * height));
        const Point size = point(random.between(0, most_size), random.between(0, most_size));
        const int speed = random.one_in(8) ? 256 : 8;
        rocks.push_back({Box::from_xywh(at.x, at.y, size.x, size.y),
                         point(random.between(-1, 1) * speed, random.between(-1, 1) * speed), id,
                         1U << random.below(2), random.one_in(9)});
    }
    return rocks;
}

bool meet_on_circle(float p1, float p2, float q1, float q2, int period) {
    const int ahead = (static_cast<int>(q1 - p1) % period + period) % period;
    return ahead <= static_cast<int>(p2 - p1) || period - ahead <= static_cast<int>(q2 - q1);
}

bool meet(const Rock& p, const Rock& q) {
    const Box &a = p.hitbox, &b = q.hitbox;
    return !p.deleted && !q.deleted && p.layer == q.layer && meet_on_circle(a.x1, a.x2, b.x1, b.x2, width) &&
           meet_on_circle(a.y1, a.y2, b.y1, b.y2, height);
}

auto layered(std::vector<Rock>& rocks) { return view(rocks).layers(&Rock::layer, &Rock::layer); }

TEST_CASE("a check of a wrapped set makes the calls of the loop on a torus") {
    enum Form { two_sets, indexed, self, others, form_count };
    Random random(1);
    std::size_t across = 0;
    for (int round = 0; round < support::rounds(160); ++round) {
        const auto form = static_cast<Form>(round % form_count);
        const int most_size = random.one_in(4) ? height / 2 : 12, laps = random.between(0, 2);
        const std::vector<Rock> first = rocks_of(random, 1 + random.below(random.one_in(3) ? 1 : 400),
                                                 most_size, laps),
                                second = rocks_of(random, random.below(400), most_size, laps);
        const auto react = [](Pairs& log, Rock& p, Rock& q) {
            log.emplace_back(p.id, q.id);
            q.deleted = log.size() % 13 == 0;
            return log.size() == 2000 ? Flow::stop : log.size() % 17 == 0 ? Flow::next_object : Flow::next;
        };

        Pairs expected, actual;
        std::vector<Rock> a = first, b = second;
        for (std::size_t i = 0; i < a.size() && expected.size() < 2000; ++i) {
            for (Rock& q : form >= self ? a : b) {
                if ((form == self && q.id <= i) || (form == others && q.id == i) || !meet(a[i], q)) continue;
                across += overlaps(a[i].hitbox, q.hitbox) ? 0 : 1;
                if (react(expected, a[i], q) != Flow::next) break;
            }
        }

        a = first, b = second;
        const auto shot = [&](Rock& p, Rock& q) { return react(actual, p, q); };
        const Index index{layered(b)};
        if (form == two_sets) hitcheck(layered(a), wrapped(layered(b), screen), shot);
        if (form == indexed) hitcheck(layered(a), wrapped(index, screen), shot);
        if (form == self) hitcheck_self(wrapped(layered(a), screen), shot);
        if (form == others) hitcheck_others(wrapped(layered(a), screen), shot);
        CAPTURE(round);
        REQUIRE((actual == expected));
    }
    CHECK(across > support::rounds(10'000U));
}

// Every image that a probe near the screen can reach. Those of one rock come together.
std::vector<Rock> images_of(const std::vector<Rock>& rocks) {
    constexpr int laps = 5;
    std::vector<Rock> images;
    for (const Rock& rock : rocks) {
        for (int y = -laps; y <= laps; ++y) {
            for (int x = -laps; x <= laps; ++x) {
                images.push_back(rock);
                images.back().hitbox = translated(rock.hitbox, point(x * width, y * height));
            }
        }
    }
    return images;
}

using Scores = std::vector<std::pair<float, std::size_t>>;

// Keeps the first answer for each rock.
Scores firsts(const Scores& all, std::size_t most = 1000) {
    Scores kept;
    for (const auto& each : all) {
        const auto is_same = [&](const auto& earlier) { return earlier.second == each.second; };
        if (kept.size() < most && std::none_of(kept.begin(), kept.end(), is_same)) kept.push_back(each);
    }
    return kept;
}

template <class Set, class IdOf>
void require_answers_of_images(const Set& set, IdOf id_of, const std::vector<Rock>& rocks, Random& random) {
    const std::vector<Rock> images = images_of(rocks);
    for (const Rock& probe : rocks_of(random, 6, 30, 0)) {
        Scores expected, actual;
        const auto expect = [&](const Rock& rock, float score) { expected.emplace_back(score, rock.id); };
        const auto note = [&](const auto& object, float score) { actual.emplace_back(score, id_of(object)); };
        const auto require_same = [&](std::size_t most) {
            REQUIRE((std::exchange(actual, {}) == firsts(std::exchange(expected, {}), most)));
        };
        query(images, probe.hitbox, [&](const Rock& rock) { expect(rock, 0); });
        query(set, probe.hitbox, [&](const auto& object) { note(object, 0); });
        require_same(1000);

        raycast_all(images, probe.hitbox, probe.step,
                    [&](const Rock& rock, const Impact<float>& hit) { expect(rock, hit.time); });
        raycast_all(set, probe.hitbox, probe.step,
                    [&](const auto& object, const Impact<float>& hit) { note(object, hit.time); });
        const Scores hits = actual;
        require_same(1000);
        expected = hits;
        hitcheck_swept(
            view(one(probe.hitbox)).motion(probe.step), set,
            [&](auto& /*box*/, const auto& object, const Impact<float>& hit) { note(object, hit.time); });
        require_same(1000);

        k_nearest(images, probe.hitbox, 100, expect);
        k_nearest(set, probe.hitbox, 4, note);
        require_same(4);

        REQUIRE(move_and_slide(probe.hitbox, probe.step, {}, set).motion ==
                move_and_slide(probe.hitbox, probe.step, {}, images).motion);
    }
}

TEST_CASE("a wrapped set, Index or map answers as a plain set of its images") {
    Random random(2);
    for (int round = 0; round < support::rounds(8); ++round) {
        CAPTURE(round);
        std::vector<Rock> rocks = rocks_of(random, 20, 30, round % 2);
        const auto id_of = [](const Rock& rock) { return rock.id; };
        require_answers_of_images(wrapped(rocks, screen), id_of, rocks, random);
        Index index{rocks};
        rocks[3].hitbox = translated(rocks[3].hitbox, Point{-150, 90});
        index.update(3);
        require_answers_of_images(wrapped(index, screen), id_of, rocks, random);

        // The map is not a whole number of worlds, and does not start where the world does.
        constexpr int columns = 9, rows = 7;
        std::vector<Rock> cells;
        const auto number_of = [](const Tile& tile) {
            return static_cast<std::size_t>(tile.row) * columns + static_cast<std::size_t>(tile.column);
        };
        const auto map = tiles(columns, rows, Point{24, 16}, [&](int column, int row) {
            return !cells[number_of({column, row})].deleted;
        });
        for (int k = 0; k < columns * rows; ++k)
            cells.push_back({map.cell({k % columns, k / columns}), {}, cells.size(), 1, !random.one_in(5)});
        require_answers_of_images(wrapped(map, screen), number_of, cells, random);

        Pairs by_map, by_cells;
        hitcheck_pairs(map, wrapped(rocks, screen), by_map);
        hitcheck_pairs(cells, wrapped(rocks, screen), by_cells);
        REQUIRE((by_map == by_cells));
    }
}

TEST_CASE(
    "contacts and impacts are those of the nearest images, and a Tracker follows a pair round the rim") {
    struct Ball {
        Circle<int> hitbox;
        Vec2<int> step;
        int id;
    };
    std::vector<Ball> balls{{{{2, 50}, 5}, {-3, 0}, 0}, {{{94, 50}, 5}, {-3, 0}, 1}};
    constexpr int no_end = std::numeric_limits<int>::max();
    const auto all = wrapped(view(balls).motion(&Ball::step).id(&Ball::id), Aabb<int>{0, 0, 100, no_end});
    Tracker<int> tracker;
    int enters = 0;
    for (int frame = 0; frame < 200; ++frame) {
        const auto is_leftward = [](Ball& /*p*/, Ball& /*q*/, const Contact<int>& push) {
            REQUIRE((push.normal == Vec2<double>{-1, 0} && push.depth == 2));
        };
        REQUIRE(hitcheck_contacts_self(all, is_leftward).hits == 1);
        tracker.update_self(
            all, [&](Ball& /*p*/, Ball& /*q*/) { ++enters; }, nullptr, nullptr);
        for (Ball& ball : balls) ball.hitbox.center += ball.step;
        balls[1].hitbox.center.x = (balls[1].hitbox.center.x + 100) % 100;
    }
    CHECK(enters == 1);

    balls = {{{{10, 50}, 5}, {-40, 0}, 0}, {{{80, 50}, 5}, {0, 0}, 1}};
    CHECK(hitcheck_swept_self(all, [](Ball& /*p*/, Ball& /*q*/, const Impact<int>& hit) {
              CHECK(hit.time == 0.5);
          }).hits == 1);
}

TEST_CASE("a wrapped map has no seam at the rim") {
    const auto floor = wrapped(tiles(4, 4, Point{16, 16}, [](int /*column*/, int row) { return row == 3; }),
                               Box{0, 0, 64, 64});
    for (int x = 56; x <= 72; ++x) {
        const Result sunk =
            hitcheck_contacts(one(Circle<float>{point(x, 45), 4}), floor,
                              [](auto& /*ball*/, const Tile& /*tile*/, const Contact<float>& push) {
                                  REQUIRE((push.normal == Point{0, 1} && push.depth == 1));
                              });
        REQUIRE(sunk.hits > 0);
    }
}

TEST_CASE("what cannot wrap raises Error") {
    std::vector<Box> boxes{{0, 20, 100, 80}};
    const auto set = wrapped(boxes, screen);
    const Box too_wide{0, 20, 101, 30};
    CHECK(hitcheck_count(boxes, set).hits == 1);
    CHECK(raises("half", [&] { return query_any(set, too_wide); }));
    CHECK(raises("half", [&] { return fits(too_wide, set); }));
    CHECK(raises("half", [&] { return hitcheck_count(std::vector{too_wide}, set); }));
    CHECK(raises("thousands", [&] { return raycast(set, Point{0, 30}, Point{1e30F, 0}); }));
    CHECK(raises("no area", [&] { return wrapped(boxes, Box{0, 0, 0, 9}); }));
    CHECK(raises("no area", [&] { return wrapped(boxes, Box{0, 0, std::nanf(""), 9}); }));

    boxes = {too_wide, {1, 1, 0, 0}};
    CHECK(raises("half", [&] { return hitcheck_count_self(set); }));
    CHECK(raises("half", [&] { return query_any(set, Point{0, 0}); }));
    constexpr float infinity = std::numeric_limits<float>::infinity();
    CHECK(hitcheck_count_self(wrapped(boxes, Box{-infinity, 0, infinity, 50})).invalid == 1);

    boxes.assign(300, Box{150, 40, 151, 41});
    boxes.push_back(too_wide);
    const Index level{boxes};
    for (const std::size_t count : {1U, 3U})
        CHECK(raises("half", [&] {
            return hitcheck_count(std::vector(count, Box{5, 21, 6, 22}), wrapped(level, screen));
        }));
    CHECK(raises("half", [&] { return query_any(wrapped(level, screen), Point{5, 21}); }));
}

TEMPLATE_TEST_CASE("an Index raises Error for an oversize object wherever a call looks", "[wrapped][misuse]",
                   float, double, int) {
    using Rect = hantei::Aabb<TestType>;
    const Rect world{0, 0, 200, 100}, far_off{150, 90, 151, 91};
    const Rect large = GENERATE(Rect{0, 20, 101, 30}, Rect{0, 20, 10, 71}), half{0, 20, 100, 70};
    // The large ones are oversize for the Index's grid, or else typical.
    std::vector<Rect> boxes(300, GENERATE_COPY(Rect{120, 5, 121, 6}, half));
    boxes.push_back(large);
    hantei::Index level{boxes};
    const auto require_raising = [&](bool does_raise) {
        CHECK(raises("half", [&] { return query_any(wrapped(level, world), far_off); }) == does_raise);
        CHECK(raises("half", [&] {
                  return hitcheck_count(std::vector(3, far_off), wrapped(level, world));
              }) == does_raise);
    };
    require_raising(true);
    for (const Rect& changed : {half, large}) {
        boxes.back() = changed;
        level.update(boxes.size() - 1);
        require_raising(changed == large);
        level.rebuild(boxes);
        require_raising(changed == large);
        boxes.back() = half;
        level.rebuild(boxes);
    }
}

}  // namespace wrapping
