// An Index of things that move: rebuild, update and is_stale.
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/error_message.hpp"
#include "support/index_history.hpp"
#include "support/kernels.hpp"
#include "support/memory.hpp"

namespace updates {

using namespace support;

using Rect = hantei::Aabb<float>;
using Rects = std::vector<Rect>;

// A number that offers only `<`, and so gets ranks.
struct Ordered {
    explicit Ordered(std::int64_t number = 0) : value(number) {}
    bool operator<(const Ordered& other) const { return value < other.value; }
    std::int64_t value;
};

template <class T>
void require_plain_answers() {
    const std::vector<hantei::Simd> kernels = supported_kernels();
    std::size_t answers = 0;
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        MeteredMemory memory;
        HistoryPlan plan{seed,
                         seed % 3 == 0 ? 1200U : seed % 3 == 1 ? 150U : 0U,
                         50,
                         seed % 3 == 0 ? 400 : 100,
                         seed % 4 == 3,
                         {}};
        plan.options.edges = static_cast<hantei::Edges>(seed % 5 % 3);
        plan.options.simd = kernels[seed / 3 % kernels.size()];
        plan.options.memory = &memory;
        IndexHistory<T> history(plan);
        CAPTURE(seed);
        CHECK(history.first_fault() == "");
        answers += history.answers();
    }
    CHECK(answers > 10000);
}

TEST_CASE("an Index that is updated answers as its plain set does", "[index][property]") {
    require_plain_answers<float>();
    require_plain_answers<double>();
    require_plain_answers<std::uint32_t>();
    require_plain_answers<Ordered>();
}

Rects row(std::size_t count, float y = 0) {
    Rects all;
    for (std::size_t k = 0; k < count; ++k)
        all.push_back(Rect::from_xywh(2 * static_cast<float>(k), y, 1, 1));
    return all;
}

template <class Set>
std::uint64_t count_at(const Set& set, float y) {
    return hantei::query(set, Rect{0, y, 1e6F, y}, [](const auto& /*object*/) {}).hits;
}

TEST_CASE("update raises Error for an index out of range, and from a callback", "[index][misuse]") {
    Rects walls = row(100);
    hantei::Index<Rects> level;
    CHECK(raises("no set", [&] { level.update(0); }));
    level.rebuild(walls);
    CHECK(raises("past the set's end", [&] { level.update(101); }));
    level.update(100);

    const auto update = [&](const auto&... /*objects*/) { level.update(0); };
    const auto filter = [&](const Rect& /*wall*/) {
        level.update(0);
        return false;
    };
    CHECK(raises("updated", [&] { level.query(walls[5], update); }));
    CHECK(raises("updated", [&] { hantei::hitcheck(hantei::one(walls[5]), level, update); }));
    CHECK(raises("updated", [&] { static_cast<void>(level.nearest(walls[5], filter)); }));
    CHECK(count_at(level, 0) == 100);
}

TEST_CASE("when any one allocation of an update fails, the Index is as it was", "[index][memory]") {
    const std::size_t appended = GENERATE(0U, 500U);
    Rects boxes = row(600);
    std::vector<std::size_t> entities(100);
    for (std::size_t k = 0; k < entities.size(); ++k) entities[k] = k;
    const auto set = hantei::view(entities, [&](std::size_t entity) { return boxes[entity]; });
    MeteredMemory memory;
    hantei::Index level{set, &memory};
    entities.back() = 599;
    for (std::size_t k = 0; k < appended; ++k) entities.push_back(100 + k);

    std::size_t failures = 0;
    for (;; ++failures) {
        memory.failing_request = memory.requests + failures;
        try {
            level.update(entities.size() - 1);
            break;
        } catch (const std::bad_alloc&) {
            CHECK(level.size() == 100);
            // Without the newcomers, the set is again the one that the Index has.
            const std::vector<std::size_t> all = entities;
            entities.resize(100);
            CHECK(level.query_any(boxes[99]));
            CHECK_FALSE(level.query_any(boxes[599]));
            entities = all;
        }
    }
    memory.failing_request = MeteredMemory::never;
    CHECK(failures == (appended == 0 ? 1 : 2));
    CHECK(level.query_any(boxes[599]));
    CHECK(count_at(level, 0) == entities.size());
}

TEST_CASE("a projection that throws in a rebuild leaves the Index as it was", "[index]") {
    const Rects before = row(1000), after = row(1000, 50);
    const auto read = [&](const Rect& wall) { return &wall == &after[900] ? throw std::bad_alloc() : wall; };
    hantei::Index level{hantei::view(before, read)};
    for (int round = 0; round < 2; ++round) {
        CHECK_THROWS_AS(level.rebuild(hantei::view(after, read)), std::bad_alloc);
        CHECK(count_at(level, 0) == 1000);
        CHECK(hantei::hitcheck_count(row(500), level).hits == 500);
        level.rebuild(hantei::view(before, read));
    }
}

TEST_CASE("warm rebuilds and updates allocate nothing, nor does a search that optimises", "[index][memory]") {
    Rects walls = row(3000);
    MeteredMemory memory;
    hantei::Index level{walls, &memory};
    level.update(0);
    const std::size_t requests = memory.requests;
    for (std::size_t frame = 0; frame < 4; ++frame) {
        walls = row(3000 - 400 * (frame % 2));
        level.rebuild(walls);
        for (std::size_t k = 0; k < walls.size(); ++k) {
            walls[k].y2 += 1;
            level.update(k);
        }
    }
    level.rebuild(walls);
    const hantei::detail::Lookup& lookup = *hantei::detail::reader_of(level).snapshot()->lookup;
    CHECK_FALSE(lookup.is_optimised());
    std::size_t wrong = 0;
    for (std::size_t k = 0; k < 20000; ++k)
        wrong += level.nearest(walls[k % 2600])->index == k % 2600 ? 0 : 1;
    CHECK(wrong == 0);
    CHECK(lookup.is_optimised());
    CHECK(memory.requests == requests);
}

TEST_CASE("is_stale finds each kind of change that the Index was not told of", "[index]") {
    struct Wall {
        Rect hitbox;
        unsigned layer;
        bool deleted;
    };
    std::list<Wall> walls{{{0, 0, 1, 1}, 1, false}, {{5, 0, 6, 1}, 1, false}};

    const auto set = hantei::view(walls).layers(&Wall::layer, 1U);
    hantei::Index level{set};
    walls.front().deleted = true;
    CHECK_FALSE(level.is_stale());
    const int change = GENERATE(0, 1, 2, 3, 4, 5);
    if (change == 0) walls.back().hitbox.x2 += 1;
    if (change == 1) walls.back().hitbox.x2 = 0;
    if (change == 2) walls.back().layer = 2;
    if (change >= 3 && change != 4) walls.push_back(walls.front());
    if (change >= 4) walls.pop_front();
    CHECK(level.is_stale());
    level.rebuild(set);
    CHECK_FALSE(level.is_stale());
    CHECK_FALSE(hantei::Index<Rects>().is_stale());
}

TEST_CASE("a level with an OwningIndex can be moved, copied and returned", "[index]") {
    struct Level {
        hantei::OwningIndex<Rects> walls;
    };
    const auto load = [](std::size_t count) { return Level{hantei::OwningIndex<Rects>(row(count))}; };
    Level level = load(10);
    level = load(200);
    std::vector<Level> levels;
    levels.push_back(std::move(level));
    levels.push_back(load(30));
    levels.push_back(levels[0]);
    levels[2].walls.objects()[7] = Rect{0, 50, 1, 51};
    levels[2].walls.update(7);
    CHECK(count_at(levels[0].walls, 0) == 200);
    CHECK(count_at(levels[1].walls, 0) == 30);
    CHECK(count_at(levels[2].walls, 0) == 199);
    CHECK(levels[2].walls.nearest({0, 60})->object == &levels[2].walls.objects()[7]);

    CHECK(count_at(level.walls, 0) == 0);  // NOLINT(bugprone-use-after-move)
    level = levels[1];
    levels.clear();
    level.walls.objects().resize(5);
    level.walls.rebuild();
    CHECK(count_at(level.walls, 0) == 5);
    CHECK_FALSE(level.walls.is_stale());

    struct Borrower {
        Rects walls;
        hantei::Index<Rects> index{walls};
    };
    STATIC_REQUIRE(!std::is_move_constructible_v<Borrower> && !std::is_move_assignable_v<Borrower>);
    STATIC_REQUIRE(std::is_nothrow_move_constructible_v<Level>);
}

}  // namespace updates
