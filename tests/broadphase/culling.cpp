// A large set that is culled against a small one while it is read. Culling must lose no pair, and must still
// count each invalid object, which the traces record.
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/rig.hpp"

namespace culling {

using namespace support;

const Rig floats = rig<Things<float>>("float");
const Rig doubles = rig<Things<double>>("double");
const Rig ints = rig<Things<std::int32_t>>("int32");

// Around the most boxes that are tested one by one, and enough for a map.
constexpr std::size_t few_counts[] = {1, 3, 16, 17, 100};
constexpr std::size_t many_count = 6000;

// The few are the first set. Each touches a corner of one of the many, or misses it by the least step, or
// overlaps it by that. The first has a corner at the origin, where floats have two zeros.
Scenario few_and_many(const Rig& rig, std::size_t few, std::uint64_t seed) {
    Builder builder(rig.rules, seed);
    builder.pair(Pairing::two_sets).lay_out(Layout::scattered, 0, many_count);
    std::vector<Body>& many = builder.scenario.sets[1];
    Random random(seed);
    std::vector<Body> targets{{{0, 0, 9, 9}}};
    while (targets.size() < few) {
        const Box beside = many[random.below(many.size())].box;
        const int gap = random.between(-1, 1);
        const int size = random.between(1, 9);
        const int x = random.one_in(2) ? beside.x2 + gap : beside.x1 - gap - size;
        const int y = random.one_in(2) ? beside.y2 + gap : beside.y1 - gap - size;
        targets.push_back({{x, y, x + size, y + size}});
    }
    builder.blemish(30);
    for (const Box box : {Box{-3, -3, 0, 0}, Box{0, 0, 0, 0}, Box{-3, -3, 1, 1}, Box{-3, -3, -1, -1},
                          Box{9, 9, 12, 12}, Box{1, 0, 0, 1}})
        many[many.size() / 2 + random.below(many.size() / 2)] = {box};
    builder.scenario.sets[0] = targets;
    return builder.scenario;
}

// For each type, count and spacing, with the edges and the side of the few taking turns.
template <class Change>
void require_agreement(std::initializer_list<Spacing> spacings, Change change) {
    std::uint64_t seed = 0;
    for (const Rig* each : {&floats, &doubles, &ints}) {
        for (const std::size_t few : few_counts) {
            for (const Spacing spacing : spacings) {
                Scenario scenario = few_and_many(*each, few, ++seed);
                scenario.spacing = spacing;
                change(scenario);
                if (seed % 3 == 0) std::swap(scenario.sets[0], scenario.sets[1]);
                CAPTURE(few, seed);
                CHECK(disagreement(*each, scenario) == "");
            }
        }
    }
}

TEST_CASE("culling keeps what touches, among NaNs, infinities, denormals and both zeros",
          "[cull][property]") {
    const auto edges = GENERATE(hantei::Edges::closed, hantei::Edges::half_open);
    require_agreement(
        {Spacing::plain, Spacing::far_away, Spacing::two_ends, Spacing::full_range, Spacing::denormal},
        [&](Scenario& scenario) { scenario.edges = edges; });
}

TEST_CASE("culling keeps boxes that are larger than those it has seen", "[cull][property]") {
    require_agreement({Spacing::plain}, [](Scenario& scenario) {
        std::vector<Body>& many = scenario.sets[1];
        for (std::size_t k = 1000; k < many.size(); k += 23) {
            // From one step larger to wider than the world.
            const int growth = 1 << k % 11;
            const int x = static_cast<int>(k * 7 % 600) - 300, y = static_cast<int>(k * 13 % 600) - 300;
            many[k].box = {x - (k % 3 == 0 ? 0 : growth), y - (k % 3 == 1 ? 0 : growth), x + 6, y + 6};
        }
        many.back() = {{-endless, -endless, endless, endless}};
    });
}

TEST_CASE("culling keeps the indices right where most objects are deleted", "[cull][property]") {
    require_agreement({Spacing::plain}, [](Scenario& scenario) {
        std::vector<Body>& many = scenario.sets[1];
        Random random(scenario.seed);
        // Whole batches are gone, among them the first, by which the cull would be planned.
        for (std::size_t k = 0; k < many.size(); ++k) many[k].deleted = k / 700 % 4 == 0 || random.one_in(2);
    });
}

TEST_CASE("the many are still checked for validity when none of the few can hit", "[cull]") {
    require_agreement({Spacing::plain}, [](Scenario& scenario) {
        for (Body& body : scenario.sets[0]) {
            std::swap(body.box.x1, body.box.x2);
            body.deleted = body.box.y1 % 2 != 0;
        }
    });
}

TEST_CASE("a giant among the few, or a crowd around one, makes culling keep nearly all", "[cull]") {
    const bool has_giant = GENERATE(false, true);
    require_agreement({Spacing::plain}, [&](Scenario& scenario) {
        if (has_giant) {
            scenario.sets[0].back().box = {-endless, -250, endless, 250};
        } else {
            for (std::size_t k = 1000; k < 4000; ++k) scenario.sets[1][k].box = {2, 2, 4, 4};
        }
    });
}

}  // namespace culling
