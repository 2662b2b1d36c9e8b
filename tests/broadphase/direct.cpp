// Checks that are tiny, or against a few objects, and so skip the broad phase.
#include <cstddef>
#include <cstdint>
#include <utility>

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

}  // namespace direct
