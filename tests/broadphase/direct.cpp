// Checks that are tiny, or against a few objects, and so skip the broad phase.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/rig.hpp"

namespace direct {

using namespace support;

const Rig floats = rig<Things<float>>("float");
const Rig ints = rig<Things<std::int32_t>>("int32");
const Rig layered = rig<LayeredThings<float>>("layered float");
const Rig* const rigs[] = {&floats, &ints, &layered};

TEST_CASE("tiny checks make the loop's calls, whatever the callbacks do", "[direct][property]") {
    for (std::uint64_t seed = 0; seed < rounds(3000U); ++seed) {
        const Rig& each = *rigs[seed % 3];
        const Scenario scenario = any_scenario(each.rules, seed, seed % 4 == 0 ? 34 : 18);
        CAPTURE(seed);
        REQUIRE(first_difference(reference_trace(scenario), each.trace(scenario)) == "");
    }
}

// In a pile the pairs outgrow their room, and the broad phase takes over.
TEST_CASE("a few objects meet many as in the loop, with few or many of them deleted or invalid",
          "[direct][property]") {
    std::uint64_t seed = 0;
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
        for (const std::size_t many : {5U, 33U, 127U, 512U, 513U, 1003U}) {
            for (const std::size_t rarity : {3U, 300U}) {
                const Rig& each = *rigs[++seed % 3];
                const std::size_t few = seed % 4 == 0 ? 1 : 1 + seed % 17;
                Builder builder(each.rules, seed);
                builder.pair(Pairing::two_sets)
                    .lay_out(static_cast<Layout>(layout), few, many)
                    .blemish(rarity);
                if (seed % 5 == 0) builder.improvise();
                Scenario& scenario = builder.scenario;
                for (int side = 0; side < 2; ++side) {
                    CAPTURE(layout, seed, side);
                    REQUIRE(first_difference(reference_trace(scenario), each.trace(scenario)) == "");
                    std::swap(scenario.sets[0], scenario.sets[1]);
                }
            }
        }
    }
}

// The pairs outgrow the stack, and at the higher rates also the room that the direct search then takes.
TEST_CASE("a few objects meet a small share of very many", "[direct]") {
    using Bare = hantei::Aabb<float>;
    const std::vector<Bare> few{{0, 0, 1, 1}, {10, 0, 11, 1}};
    for (const std::size_t period : {5U, 23U, 25U, 40U}) {
        for (const std::size_t first_hit : {0U, 20'000U}) {
            std::vector<Bare> many(40'003, Bare{5, 5, 6, 6});
            std::vector<std::pair<std::size_t, std::size_t>> expected, found;
            for (std::size_t j = first_hit; j < many.size(); j += period) {
                many[j] = few[j / period % 2];
                expected.emplace_back(j / period % 2, j);
            }
            std::sort(expected.begin(), expected.end());
            hantei::hitcheck_pairs(few, many, found);
            CAPTURE(period, first_hit);
            REQUIRE(found == expected);
        }
    }
}

}  // namespace direct
