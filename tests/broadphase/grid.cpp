// The grid's table is circular, so the run of entries that a probe reads may wrap round its end.
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/catch.hpp"
#include "support/methods.hpp"
#include "support/rig.hpp"

namespace grid_table {

using namespace support;

const Rig floats = rig<Things<float>>("float");

// A wall that is wider than the world reads a whole turn of the table, from wherever it starts. The table
// begins with a dummy copy of the set's first box, so walls pass through that box: it must meet each only
// once.
TEST_CASE("a probe that wraps round the end of the table meets each box once", "[grid]") {
    std::uint64_t seed = 0;
    for (const Pairing pairing : all_pairings) {
        for (const std::size_t size : {300U, 1000U, 4000U}) {
            Builder builder(floats.rules, ++seed);
            Scenario& scenario = builder.pair(pairing).lay_out(Layout::scattered, size, 3 * size).scenario;
            scenario.spacing = Spacing::plain;
            for (std::size_t set = 0; set <= scenario.second_set(); ++set) {
                const Box first = scenario.sets[scenario.second_set() - set][0].box;
                for (const int reach : {300, 5000, endless})
                    scenario.sets[set].push_back({{-reach, first.y1, reach, first.y2}});
                scenario.sets[set].push_back({{first.x1, -5000, first.x2, 5000}});
            }
            const Trace expected = reference_trace(scenario);
            for (const hantei::Simd simd : supported_kernels()) {
                hantei::Options options;
                options.simd = simd;
                PlannerHooks hooks = forcing(Method::grid);
                CAPTURE(seed, name_of(simd));
                CHECK(first_difference(expected, floats.trace(scenario, options, &hooks)) == "");
                CHECK(hooks.used.has(Method::grid));
            }
        }
    }
}

}  // namespace grid_table
