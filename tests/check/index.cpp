// Index and layers.
#include <cstdint>
#include <functional>
#include <list>
#include <new>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/error_message.hpp"
#include "support/memory.hpp"
#include "support/rig.hpp"

namespace indexes {

using namespace support;

using Wall = Thing<double>;
using Walls = std::list<Wall>;
using Callback = std::function<void(const Wall&, const Wall&)>;

const Callback ignore = [](const Wall&, const Wall&) {};

// In two rows so far apart that an Index needs ranks.
Walls two_rows(int each) {
    Walls walls;
    for (int k = 0; k < each; ++k) {
        for (const double x : {2.0 * k, 0x1p50 + 2.0 * k}) walls.push_back({{x, 0, x + 1, 1}});
    }
    return walls;
}

std::uint64_t hits_up_to(double x, const hantei::Index<Walls>& level) {
    const Wall beam{{0, 0, x, 1}};
    return hantei::hitcheck(hantei::one(beam), level, ignore).hits;
}

TEST_CASE("an Index on either side, or both, makes the reference loop's calls", "[index][property]") {
    const Rig rigs[] = {
        rig<Things<std::uint16_t>, two_sets_only | with_index>("indexed uint16"),
        rig<Things<std::int64_t>, with_index | with_second_callback>("indexed int64"),
        rig<Things<Fixed>, with_index>("indexed fixed point"),
        rig<LayeredThings<double>, with_index>("indexed, layered double"),
    };
    for (const Rig& each : rigs) {
        CHECK(disagreement_in_any(each, 100, 100) == "");
        CHECK(disagreement_in_any(each, 25, 1500) == "");
    }
}

TEST_CASE("an Index is empty until it is built, and after it is moved", "[index]") {
    Walls walls = two_rows(50);
    hantei::Index<Walls> level;
    CHECK(level.size() == 0);
    CHECK(hits_up_to(1000, level) == 0);
    CHECK(hantei::hitcheck_self(level, ignore).hits == 0);

    hantei::OwningIndex<Walls> owner(walls);
    const hantei::OwningIndex<Walls> moved = std::move(owner);
    CHECK(moved.size() == 100);
    CHECK(hits_up_to(1000, moved) == 50);
    CHECK(hits_up_to(1000, owner) == 0);  // NOLINT(bugprone-use-after-move)
}

TEST_CASE("walls can be destroyed and revived; new ones are found at once", "[index]") {
    Walls walls = two_rows(50);
    walls.front().deleted = true;
    hantei::Index level{walls};
    CHECK(hits_up_to(4, level) == 2);
    walls.front().deleted = false;
    CHECK(hits_up_to(4, level) == 3);
    walls.push_back(walls.front());
    CHECK(hits_up_to(4, level) == 4);
    level.rebuild(walls);
    CHECK(hits_up_to(4, level) == 4);
    walls.pop_back();
    CHECK(raises("rebuild", [&] { hits_up_to(4, level); }));
}

TEST_CASE("rebuilding or replacing an Index in a call that uses it raises Error", "[index][misuse]") {
    const hantei::OwningIndex<Walls> loaded(two_rows(50));
    hantei::OwningIndex<Walls> level = loaded;
    const Wall beam{{0, 0, 1000, 1}};
    const Callback rebuild = [&](const Wall&, const Wall&) { level.rebuild(); };
    const Callback replace = [&](const Wall&, const Wall&) { level = loaded; };
    for (const Callback* change : {&rebuild, &replace}) {
        const auto on_query = [&](const Wall& wall) { (*change)(wall, wall); };
        CHECK(raises("rebuilt or moved", [&] { hantei::hitcheck(hantei::one(beam), level, *change); }));
        CHECK(raises("rebuilt or moved", [&] { level.query(beam.hitbox, on_query); }));
        CHECK(hits_up_to(1000, level) == 50);
    }
}

TEST_CASE("a check reads only those indexed objects that it hits", "[index]") {
    const Walls walls = two_rows(2000);
    std::size_t reads = 0;
    const hantei::Index level{hantei::view(
        walls, [&](const Wall& wall) { return ++reads, wall.hitbox; },
        [&](const Wall&) { return ++reads, false; })};
    reads = 0;
    CHECK(hantei::hitcheck(level, hantei::one(walls.front()), ignore).hits == 1);
    CHECK(reads <= 4);
}

using Rect = hantei::Aabb<float>;
using Rects = std::vector<Rect>;

// Sixty rows of sixty, 4 wide and 16 apart.
Rects pillars() {
    Rects all;
    for (int y = 0; y < 960; y += 16) {
        for (int x = 0; x < 960; x += 16) all.push_back(Rect::from_xywh(float(x), float(y), 4, 4));
    }
    return all;
}

// Builds the loose grid now. An Index does so by itself only after many searches.
template <class Level>
void optimise(const Level& level) {
    hantei::detail::optimise(*hantei::detail::reader_of(level).snapshot()->lookup);
}

TEST_CASE("a heap of any size in one spot of a level is found whole", "[index]") {
    const std::size_t heap = GENERATE(0U, 31U, 200U, 230U, 245U, 256U, 400U);
    const Rect probe{321, 321, 323, 323};
    Rects walls = pillars();
    walls.insert(walls.end(), heap, probe);
    const hantei::Index level{walls};
    if (GENERATE(false, true)) optimise(level);
    CHECK(hantei::hitcheck(hantei::one(probe), level, [](const Rect&, const Rect&) {}).hits == heap + 1);
    CHECK(level.query(probe, [](const Rect&) {}).hits == heap + 1);
}

TEST_CASE("a wall that was missed by a hair is not hit after a callback's push", "[index]") {
    const Rects walls = pillars();
    const hantei::Index level{walls};
    if (GENERATE(false, true)) optimise(level);
    Rects actors{{322, 321, 335.999F, 323}};
    CHECK(hantei::hitcheck(actors, level, [](Rect& actor, const Rect&) { actor.x2 += 1; }).hits == 1);
}

TEST_CASE("a beam of any length hits the wall that it just reaches", "[index]") {
    // The walls start at every whole offset within a cell.
    Rects walls;
    for (int y = 0; y < 40; ++y) {
        for (int x = 0; x < 40; ++x) walls.push_back(Rect::from_xywh(float(17 * x), float(17 * y), 4, 4));
    }
    const hantei::Index level{std::as_const(walls)};
    optimise(level);
    for (std::size_t k = 0; k < walls.size(); k += 41) {
        const Rect& target = walls[k];
        Rects beams;
        for (int length = 0; length < 80; length += 4) {
            beams.push_back({target.x1 - float(length), target.y1, target.x1, target.y1});
            beams.push_back({target.x1, target.y1 - float(length), target.x1, target.y1});
        }
        std::size_t reached = 0;
        hantei::hitcheck(beams, level, [&](const Rect&, const Rect& wall) { reached += &wall == &target; });
        CAPTURE(k);
        CHECK(reached == beams.size());
    }
}

TEST_CASE("an Index holds at most 128 bytes an object, whatever their sizes", "[index][memory]") {
    const double largest = GENERATE(16.0, 40.0, 400.0);
    Walls walls;
    for (int k = 0; k < 10000; ++k) {
        const double x = k % 100 * 16, y = (k - k % 100) / 100.0 * 16, size = k % 3 == 0 ? largest : 16;
        walls.push_back({{x, y, x + size, y + size}});
    }
    MeteredMemory memory;
    const hantei::Index level{walls, &memory};
    CHECK(memory.bytes <= 128 * walls.size() + 8192);
}

TEST_CASE("when any one allocation of a rebuild fails, the Index is as it was", "[index][memory]") {
    Walls before = two_rows(10);
    Walls after = two_rows(300);
    MeteredMemory memory;
    std::size_t failures = 0;
    {
        hantei::Index level{before, &memory};
        const std::size_t held = memory.bytes;
        for (;; ++failures) {
            memory.failing_request = memory.requests + failures;
            try {
                level.rebuild(after);
                break;
            } catch (const std::bad_alloc&) {
                CHECK(hits_up_to(1000, level) == 10);
                CHECK(memory.bytes == held);
            }
        }
        CHECK(hits_up_to(1000, level) == 300);
    }
    CHECK(failures >= 2);
    CHECK(memory.bytes == 0);
}

TEST_CASE("layers may be one value for a whole set, and a set without them is in all", "[layers]") {
    enum class Team : std::uint8_t { none = 0, red = 1, blue = 2 };
    const Walls walls = two_rows(100);
    const auto team = [&](Team layer, Team mask) { return hantei::view(walls).layers(layer, mask); };
    CHECK(hantei::hitcheck(team(Team::red, Team::blue), team(Team::blue, Team::red), ignore).hits == 200);
    CHECK(hantei::hitcheck(team(Team::red, Team::blue), team(Team::blue, Team::blue), ignore).hits == 0);
    CHECK(hantei::hitcheck(team(Team::red, Team::red), team(Team::blue, Team::red), ignore).hits == 0);
    CHECK(hantei::hitcheck(walls, team(Team::red, Team::blue), ignore).hits == 200);
    CHECK(hantei::hitcheck(walls, team(Team::red, Team::none), ignore).hits == 0);
}

TEST_CASE("any number of different layers and masks gives the loop's pairs", "[layers][property]") {
    struct Body {
        Rect hitbox;
        std::uint64_t layer, mask;
    };
    const std::size_t kinds = GENERATE(126U, 191U, 192U, 1500U);
    Random random(kinds);
    std::vector<Body> bodies;
    for (std::size_t k = 0; k < 1500; ++k) {
        Random of_kind(k % kinds);
        const Rect box = Rect::from_xywh(float(random.below(100)), float(random.below(100)), 8, 8);
        bodies.push_back({box, std::uint64_t{1} << of_kind.below(64), of_kind.bits() & of_kind.bits()});
    }
    std::vector<std::pair<std::size_t, std::size_t>> expected, found;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        for (std::size_t j = i + 1; j < bodies.size(); ++j) {
            const Body &p = bodies[i], &q = bodies[j];
            if ((p.layer & q.mask) != 0 && (q.layer & p.mask) != 0 && hantei::overlaps(p.hitbox, q.hitbox))
                expected.emplace_back(i, j);
        }
    }
    hantei::hitcheck_pairs_self(hantei::view(bodies).layers(&Body::layer, &Body::mask), found);
    CHECK(expected.size() > 1000);
    CHECK((found == expected));
}

}  // namespace indexes
