// Box checks: every coordinate type, Index and layers, on every kernel.
#include <cstdint>

#include "ledger.hpp"
#include "support/rig.hpp"

using namespace support;

golden::Ledger golden::check_boxes() {
    Ledger ledger;
    const auto check = [&](const Rig& rig, const Scenario& scenario) {
        const Trace expected = reference_trace(scenario);
        ledger.add(expected);
        ledger.report(disagreement(rig, scenario, expected));
    };
    const Rig rigs[] = {
        rig<Things<float>, with_second_callback>("float"),
        rig<Things<double>>("double"),
        rig<Things<long double>>("long double"),
        rig<Things<std::int8_t>>("int8"),
        rig<Things<std::uint8_t>>("uint8"),
        rig<Things<std::int16_t>>("int16"),
        rig<Things<std::uint16_t>>("uint16"),
        rig<Things<std::int32_t>>("int32"),
        rig<Things<std::uint32_t>>("uint32"),
        rig<Things<std::int64_t>>("int64"),
        rig<Things<std::uint64_t>>("uint64"),
        rig<Things<Fixed>>("fixed point"),
        rig<LayeredThings<float>, with_index>("indexed, layered float"),
        rig<Things<double>, with_index>("indexed double"),
    };
    std::uint64_t seed = 0;
    for (const Rig& rig : rigs) {
        // Nothing throws, so that builds without exceptions see the same scenarios.
        for (int k = 0; k < 20; ++k) check(rig, any_scenario(rig.rules, ++seed, 100, Action::stop));
        for (std::size_t spacing = 0; spacing < spacing_count; ++spacing) {
            Builder builder(rig.rules, ++seed);
            builder.lay_out(static_cast<Layout>(seed * 7 % layout_count), 600, 400).blemish(30);
            builder.scenario.spacing = static_cast<Spacing>(spacing), builder.scenario.most_calls = 3000;
            check(rig, builder.scenario);
        }
    }
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
        Builder builder(rigs[0].rules, ++seed);
        builder.lay_out(static_cast<Layout>(layout), 2000, 1500).scenario.most_calls = 8000;
        check(rigs[0], builder.scenario);
    }
    return ledger;
}
