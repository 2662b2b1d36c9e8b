// Every coordinate type against the reference loop.
#include <cstdint>

#include "support/catch.hpp"
#include "support/rig.hpp"

namespace coordinates {

using namespace support;

TEST_CASE("every coordinate type makes the reference loop's calls", "[check][property]") {
    const Rig rigs[] = {
        rig<Things<float>, with_second_callback>("float"),
        rig<Things<double>>("double"),
        rig<Things<long double>>("long double"),
        rig<Things<std::int8_t>, two_sets_only>("int8"),
        rig<Things<std::uint8_t>, two_sets_only>("uint8"),
        rig<Things<std::int16_t>, two_sets_only>("int16"),
        rig<Things<std::uint16_t>, two_sets_only>("uint16"),
        rig<Things<std::int32_t>>("int32"),
        rig<Things<std::uint32_t>, two_sets_only>("uint32"),
        rig<Things<std::int64_t>>("int64"),
        rig<Things<std::uint64_t>, two_sets_only>("uint64"),
        rig<Things<Fixed>, with_second_callback>("fixed point"),
    };
    for (const Rig& each : rigs) {
        CHECK(disagreement_in_any(each, 100, 100) == "");
        CHECK(disagreement_in_any(each, 25, 1500) == "");
    }
}

}  // namespace coordinates
