// Queries on a plain set and on an Index.
#include <cmath>
#include <list>
#include <memory>
#include <thread>
#include <utility>

#include "support/catch.hpp"
#include "support/coordinates.hpp"
#include "support/error_message.hpp"
#include "support/memory.hpp"
#include "support/rounds.hpp"
#include "world.hpp"

namespace set_queries {

using namespace patterns;

using Ranking = std::vector<std::pair<long double, std::size_t>>;

template <class Hitbox>
struct Wall {
    Hitbox hitbox;
    std::size_t index;
    bool deleted;
};

// The living objects that `score` gives a value, in the order of a query.
template <class Set, class Score>
Ranking rank_plainly(const Set& set, Score score) {
    Ranking ranking;
    for (std::size_t j = 0; j < set.size(); ++j) {
        if (set[j].deleted || !hantei::is_valid(set[j].hitbox)) continue;
        if (const std::optional<long double> value = score(set[j].hitbox)) ranking.emplace_back(*value, j);
    }
    std::sort(ranking.begin(), ranking.end());
    return ranking;
}

Ranking first_of(Ranking ranking, std::size_t count, bool odd_only = false) {
    const auto is_out = [&](const auto& entry) { return odd_only && entry.second % 2 == 0; };
    ranking.erase(std::remove_if(ranking.begin(), ranking.end(), is_out), ranking.end());
    ranking.resize(std::min(count, ranking.size()));
    return ranking;
}

// Where a scene's lattice lies, to make keys exact, rounded or ranks.
template <class T>
struct Lattice {
    T origin, step;
    T second_origin = origin;  // Of half the objects.

    T at(support::Random& random, bool is_second) const {
        return static_cast<T>((is_second ? second_origin : origin) + length(random, 200));
    }
    T length(support::Random& random, int most) const {
        return static_cast<T>(step * static_cast<T>(random.between(0, most)));
    }

    void draw(hantei::Aabb<T>& box, support::Random& random) const {
        const bool is_second = random.one_in(2);
        const T x = at(random, is_second), y = at(random, is_second);
        box = {x, y, static_cast<T>(x + length(random, 8)), static_cast<T>(y + length(random, 8))};
        if (random.one_in(100)) std::swap(box.x1, box.x2);
        if (random.one_in(300))
            box.y2 = std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                                          : std::numeric_limits<T>::max();
    }
    void draw(hantei::Circle<T>& circle, support::Random& random) const {
        const bool is_second = random.one_in(2);
        circle = {{at(random, is_second), at(random, is_second)}, length(random, 6)};
    }
};

template <bool Indexed, class Hitbox, class T>
void require_plain_answers(const Lattice<T>& lattice) {
    using F = std::conditional_t<std::is_floating_point_v<T>, T, double>;
    using Object = Wall<Hitbox>;
    using Value = std::optional<long double>;
    support::Random random(1);
    std::size_t answers = 0, faults = 0;
    for (const std::size_t size : {0U, 1U, 16U, 17U, 256U, 1200U}) {
        std::vector<Object> walls;
        for (std::size_t j = 0; j < size; ++j)
            walls.push_back({{}, j, random.one_in(5)}), lattice.draw(walls[j].hitbox, random);
        const std::conditional_t<Indexed, hantei::Index<std::vector<Object>>, std::vector<Object>> set{walls};

        for (int round = 0; round < support::rounds(60); ++round) {
            Hitbox shape{};
            lattice.draw(shape, random);
            const auto stride = [&] {
                return random.one_in(4)
                           ? F{0}
                           : static_cast<F>(lattice.step) * static_cast<F>(random.between(-90, 90));
            };
            const hantei::Vec2<F> motion{stride(), stride()};
            const F range = random.one_in(2) ? std::numeric_limits<F>::max() : std::abs(stride());
            const Edges edges = static_cast<Edges>(random.below(3));
            const std::size_t k = random.below(random.one_in(5) ? 400 : 6);
            const bool odd_only = random.one_in(2);

            const Ranking touched = rank_plainly(walls, [&](const Hitbox& hitbox) {
                return hantei::overlaps(shape, hitbox, edges) ? Value(0) : Value();
            });
            const Ranking struck = rank_plainly(walls, [&](const Hitbox& hitbox) {
                const auto impact = hantei::sweep(shape, motion, hitbox, edges);
                return impact ? Value(impact->time) : Value();
            });
            const Ranking close = rank_plainly(walls, [&](const Hitbox& hitbox) {
                const F distance = hantei::distance(shape, hitbox);
                return hantei::is_valid(shape) && distance <= range ? Value(distance) : Value();
            });

            Ranking found;
            const auto expect = [&](const Ranking& expected) {
                answers += found.size(), faults += std::exchange(found, {}) != expected;
            };
            const auto filter = [&](const Object& wall) { return !odd_only || wall.index % 2 == 1; };
            hantei::query(set, shape, edges, [&](const Object& wall) { found.emplace_back(0, wall.index); });
            expect(touched);
            faults += hantei::query_any(set, shape, edges, filter) == first_of(touched, 1, odd_only).empty();
            hantei::raycast_all(set, shape, motion, edges, [&](const Object& wall, const auto& impact) {
                found.emplace_back(impact.time, wall.index);
            });
            expect(struck);
            if (const auto hit = hantei::raycast(set, shape, motion, edges, filter))
                found = {{hit->time, hit->object->index}};
            // Which of several that tie comes first depends on their corners, so the plain set decides that.
            Ranking earliest = first_of(struck, 1, odd_only);
            if (const auto hit = hantei::raycast(walls, shape, motion, edges, filter);
                hit && !earliest.empty()) {
                const Ranking::value_type tied{earliest[0].first, hit->index};
                if (std::binary_search(struck.begin(), struck.end(), tied)) earliest = {tied};
            }
            expect(earliest);
            if (const auto hit = hantei::nearest(set, shape, range, filter))
                found = {{hit->distance, hit->index}};
            expect(first_of(close, 1, odd_only));
            hantei::k_nearest(
                set, shape, k, range,
                [&](const Object& wall, F distance) { found.emplace_back(distance, wall.index); }, filter);
            expect(first_of(close, k, odd_only));
        }
    }
    CAPTURE(+lattice.origin, +lattice.step);
    REQUIRE(faults == 0);
    REQUIRE(answers > support::rounds(1000U));
}

using Level = hantei::Index<Things>;

const auto ignore = [](auto&&...) {};

TEST_CASE("queries on a plain set agree with a plain loop") {
    require_plain_answers<false, Box, float>({-100, 1});
    require_plain_answers<false, Circle, float>({1e5F, 0.37F});
    require_plain_answers<false, Circle, float>({0, 1e-25F});
}

TEST_CASE("queries on an Index agree with a plain loop, whatever its keys") {
    for (const Lattice<float>& lattice :
         {Lattice<float>{-100, 1}, {1e6F, 0.37F}, {0, 1e-25F}, {-1e30F, 1e28F}}) {
        require_plain_answers<true, Box>(lattice);
        require_plain_answers<true, Circle>(lattice);
    }
    for (const Lattice<double>& lattice :
         {Lattice<double>{0.1, 0.3}, {1e12, 0.01}, {0, 1, 1e6}, {-1e14, 1, 1e14}, {0, 1e45}, {0, 1e-50}})
        require_plain_answers<true, hantei::Aabb<double>>(lattice);
    for (const Lattice<unsigned>& lattice : {Lattice<unsigned>{0, 1}, {0, 1, 0xffffffff - 208}})
        require_plain_answers<true, hantei::Circle<unsigned>>(lattice);
    constexpr std::int64_t end = std::numeric_limits<std::int64_t>::max() - 208;
    for (const Lattice<std::int64_t>& lattice :
         {Lattice<std::int64_t>{end, 1}, {-end, 1, end}, {-end, std::int64_t{1} << 54, 0}})
        require_plain_answers<true, hantei::Aabb<std::int64_t>>(lattice);
}

TEST_CASE("a query's callbacks may flag, revive, move, spawn, nest and stop") {
    std::size_t calls = 0;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        World<Box, Box> ours(seed);
        ours.a = {{{5, 5, 40, 40}, {30, 10}}};
        for (Thing& thing : ours.b) thing.layer = thing.mask = 1;
        World<Box, Box> plain = ours;
        const Thing probe = ours.a[0];
        const bool is_ray = seed % 4 < 2, is_indexed = seed % 2 == 0;
        Thing bystander;  // Takes what would be done to the first object.

        const Level level{ours.b};
        ours.nested = [&] { level.k_nearest({0, 0}, 300, ignore); };
        const auto run = [&](auto& set) {
            const auto react = [&](Thing& thing, const auto&... impact) {
                return ours.react(thing, bystander, impact.time...);
            };
            return is_ray ? hantei::raycast_all(set, ours.a[0].hitbox, probe.step, react)
                          : hantei::query(set, ours.a[0].hitbox, react);
        };
        const std::uint64_t hits = (is_indexed ? run(level) : run(ours.b)).hits;

        const auto test = [&](const Thing& /*probe*/, const Thing& thing) -> std::optional<float> {
            if (const auto impact = hantei::sweep(probe.hitbox, is_ray ? probe.step : Point{}, thing.hitbox))
                return impact->time;
            return std::nullopt;
        };
        const std::uint64_t expected =
            plain_loop(plain.a, plain.b, is_indexed, test, [&](std::size_t /*i*/, std::size_t j) {
                const std::optional<float> time = test(probe, plain.b[j]);
                return time ? std::optional(plain.react(plain.b[j], bystander, *time)) : std::nullopt;
            });
        CAPTURE(seed);
        REQUIRE((hits == expected && ours.calls == plain.calls));
        calls += ours.calls.size();
    }
    CHECK(calls > 1000);
}

TEST_CASE("odd questions get the stated answers") {
    Things things{{{0, 0, 2, 2}}, {{not_a_number, 0, 1, 1}}, {{5, 0, 6, 2}}};
    const Level level{things};

    CHECK(level.raycast({1, 1}, {0, 0}).value().time == 0);
    CHECK(!level.raycast({3, 1}, {0, 0}));
    CHECK(!level.raycast({3, 1}, {not_a_number, 0}));
    CHECK(!hantei::raycast(things, Point{3, 1}, {std::numeric_limits<float>::infinity(), 0}));
    CHECK(level.raycast({3, 1}, {8, 0}).value().normal == Point{1, 0});
    CHECK(level.raycast_all({3, 1}, {not_a_number, 0}, ignore).first_invalid.value().set == 0);
    CHECK(level.query({not_a_number, 1}, ignore).invalid == 1);

    CHECK(level.nearest({3.5F, 1}).value().object == things.data());
    CHECK(level.nearest({4, 1}, 1).value().index == 2);
    CHECK(!level.nearest({4, 1}, 0.99));
    CHECK(!level.nearest({1, 1}, -1));
    CHECK(!level.nearest({1, 1}, not_a_number));
    CHECK(level.k_nearest({0, 0}, 0, ignore).hits == 0);
    CHECK(support::raises("negative k", [&] { level.k_nearest({0, 0}, -1, ignore); }));
    for (const hantei::Result& result :
         {level.k_nearest({0, 0}, 1000, ignore), hantei::k_nearest(things, Point{}, 1000, ignore)}) {
        CHECK((result.hits == 2 && result.invalid == 1));
        CHECK((result.first_invalid.value().set == 1 && result.first_invalid.value().index == 1));
    }

    const Level nothing;
    CHECK((!nothing.query_any({0, 0}) && !nothing.raycast({0, 0}, {1, 1}) && !nothing.nearest({0, 0})));
    CHECK(support::raises("shrank", [&] { level.query({1, 1}, [&](Thing&) { things.pop_back(); }); }));
}

TEST_CASE("a ray misses a segment of no length beside it") {
    CHECK(!hantei::raycast(hantei::one(hantei::Segment<float>{{10, 10}, {10, 10}}), Point{0, 0}, {100, 0}));
}

TEST_CASE("queries take any kind of set, and see every layer") {
    std::list<std::unique_ptr<Thing>> owned(2);
    owned.back() = std::make_unique<Thing>();
    CHECK(hantei::nearest(owned, Point{3, 4}).value().object == owned.back().get());
    CHECK(hantei::query(hantei::view(owned).layers(0, 0), Point{0, 0}, ignore).hits == 1);

    const std::vector<int> entities{40, 20, 30};
    const hantei::Index placed{hantei::view(entities, [](int entity) {
        return hantei::Vec2<int>{entity, 0};
    })};
    CHECK(placed.nearest({28, 0}).value().object == 30);

    using FixedBox = hantei::Aabb<support::Fixed>;
    const std::vector<FixedBox> boxes{{{0}, {0}, {2}, {2}}, {{4}, {0}, {6}, {2}}};
    const hantei::Index fixed{boxes};
    CHECK(fixed.query(FixedBox{{2}, {1}, {4}, {1}}, ignore).hits == 2);
    CHECK(!fixed.query_any(FixedBox{{3}, {1}, {3}, {1}}));
}

TEST_CASE("small answers take no memory, and large ones give it back") {
    support::MeteredMemory memory;
    Things pile(5000);
    const Level level{pile, &memory};
    const std::size_t requests = memory.requests, bytes = memory.bytes;
    CHECK((level.k_nearest({1, 1}, 128, ignore).hits == 128 && level.query_any({0, 0}) &&
           level.raycast({1, 1}, {-2, -2})));
    CHECK(memory.requests == requests);
    CHECK(level.query({0, 0}, ignore).hits == pile.size());
    CHECK((memory.requests > requests && memory.bytes == bytes));
}

TEST_CASE("threads query one Index at once") {
    World<Box, Box> world(3);
    const Level level{world.b};
    const auto survey = [&](std::uint64_t& sum) {
        for (int k = 0; k < 2000; ++k) {
            const Point at{static_cast<float>(k % 100), static_cast<float>(k % 97)};
            sum += level.query(at, ignore).hits + level.nearest(at).value().index +
                   level.raycast_all(at, {30, 20}, ignore).hits;
        }
    };
    std::uint64_t alone = 0, here = 0, there = 0;
    survey(alone);
    std::thread other([&] { survey(there); });
    survey(here);
    other.join();
    CHECK((here == alone && there == alone));
}

}  // namespace set_queries
