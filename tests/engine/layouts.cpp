// Large and hostile layouts against the reference loop, at sizes that reach every method of the engine.
#include <cstdint>

#include "support/catch.hpp"
#include "support/rig.hpp"

using namespace support;

namespace {

const Rig floats = rig<Things<float>>("float");
const Rig doubles = rig<Things<double>>("double");
const Rig indexed_floats = rig<Things<float>, with_index>("indexed float");
const Rig indexed_doubles = rig<Things<double>, with_index>("indexed double");
const Rig layered = rig<LayeredThings<float>>("layered float");

}  // namespace

TEST_CASE("every layout gives the reference loop's pairs", "[engine][property]") {
    std::uint64_t seed = 0;
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
        for (const Rig* each : {&floats, &doubles, &indexed_floats, &indexed_doubles, &layered}) {
            for (const Pairing pairing : {Pairing::two_sets, layout % 2 ? Pairing::self : Pairing::others}) {
                Builder builder(each->rules, ++seed);
                builder.pair(pairing).lay_out(static_cast<Layout>(layout), 2500, seed % 3 ? 2000 : 300);
                CAPTURE(layout, seed);
                CHECK(disagreement(*each, builder.scenario) == "");
            }
        }
    }
}

TEST_CASE("large sets make the reference loop's calls, whatever the callbacks do", "[engine][property]") {
    for (const Rig* each : {&floats, &doubles, &indexed_floats, &indexed_doubles, &layered})
        CHECK(disagreement_in_any(*each, 40, 5000) == "");
}
