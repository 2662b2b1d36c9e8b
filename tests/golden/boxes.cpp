// Box checks: every coordinate type, Index and layers, on every kernel.
#include <cstdint>
#include <initializer_list>

#include "ledger.hpp"
#include "support/rig.hpp"

using namespace support;

namespace {

void check(golden::Ledger& ledger, const Rig& rig, const Scenario& scenario) {
    const Trace expected = reference_trace(scenario);
    ledger.add(expected);
    ledger.report(disagreement(rig, scenario, expected));
}

golden::Ledger check_each(std::initializer_list<Rig> rigs) {
    golden::Ledger ledger;
    std::uint64_t seed = 0;
    for (const Rig& rig : rigs) {
        // Nothing throws, so that builds without exceptions see the same scenarios.
        for (int k = 0; k < 20; ++k) check(ledger, rig, any_scenario(rig.rules, ++seed, 100, Action::stop));
        for (std::size_t spacing = 0; spacing < spacing_count; ++spacing) {
            Builder builder(rig.rules, ++seed);
            builder.lay_out(static_cast<Layout>(seed * 8 % layout_count), 600, 400).blemish(30);
            builder.scenario.spacing = static_cast<Spacing>(spacing), builder.scenario.most_calls = 3000;
            check(ledger, rig, builder.scenario);
        }
    }
    return ledger;
}

}  // namespace

golden::Ledger golden::check_boxes() {
    const Rig floats = rig<Things<float>, with_second_callback>("float");
    const Rig indexed = rig<LayeredThings<std::int32_t>, with_index>("indexed, layered int32");
    Ledger ledger = check_each({floats, rig<Things<double>>("double"), indexed});
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
        Builder builder(floats.rules, layout);
        const bool is_lopsided = layout % 6 == 0;
        if (is_lopsided) builder.pair(Pairing::two_sets);
        builder.lay_out(static_cast<Layout>(layout), is_lopsided ? 7000 : 2000, is_lopsided ? 40 : 1500);
        builder.scenario.most_calls = 8000;
        check(ledger, floats, builder.scenario);
    }
    for (std::size_t seed = 0; seed < 8; ++seed) {
        const Rig& each = seed < 4 ? floats : indexed;
        Builder builder(each.rules, seed);
        builder.pair(Pairing::two_sets).lay_out(seed % 2 == 0 ? Layout::level : Layout::scattered, 120, 1000);
        builder.scenario.spacing = Spacing::plain, builder.scenario.indexed[1] = each.rules.has_index;
        check(ledger, each, builder.scenario);
    }
    return ledger;
}

#ifndef GOLDEN_BOXES_ONLY
golden::Ledger golden::check_types() {
    return check_each({
        rig<Things<long double>, two_sets_only>("long double"),
        rig<Things<std::int8_t>, two_sets_only>("int8"),
        rig<Things<std::uint8_t>, two_sets_only>("uint8"),
        rig<Things<std::int16_t>, two_sets_only>("int16"),
        rig<Things<std::uint16_t>, two_sets_only>("uint16"),
        rig<Things<std::uint32_t>, two_sets_only>("uint32"),
        rig<Things<std::int64_t>, two_sets_only>("int64"),
        rig<Things<std::uint64_t>, two_sets_only>("uint64"),
        rig<Things<Fixed>, two_sets_only>("fixed point"),
        rig<Things<double>, two_sets_only | with_index>("indexed double"),
    });
}
#endif
