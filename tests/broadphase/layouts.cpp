// Large and hostile layouts against the reference loop, at sizes that reach every method of the broad phase.
#include <cstdint>
#include <vector>

#include "support/catch.hpp"
#include "support/rig.hpp"

namespace hard_layouts {

using namespace support;

const Rig floats = rig<Things<float>>("float");
const Rig doubles = rig<Things<double>>("double");
const Rig indexed_floats = rig<Things<float>, with_index>("indexed float");
const Rig indexed_doubles = rig<Things<double>, with_index>("indexed double");
const Rig layered = rig<LayeredThings<float>>("layered float");

TEST_CASE("every layout gives the reference loop's pairs", "[broadphase][property]") {
    const Pairing pairings[] = {Pairing::two_sets, Pairing::self, Pairing::two_sets, Pairing::others};
    std::uint64_t seed = 0;
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
        std::size_t turn = layout;
        for (const Rig* each : {&floats, &floats, &doubles, &layered, &indexed_floats, &indexed_doubles}) {
            Builder builder(each->rules, ++seed);
            builder.pair(pairings[turn++ % 4])
                .lay_out(static_cast<Layout>(layout), 2000, seed % 5 ? 1500 : 300);
            builder.scenario.most_calls = 10000;
            CAPTURE(layout, seed);
            CHECK(disagreement(*each, builder.scenario) == "");
        }
    }
}

TEST_CASE("the open rule gives the reference loop's calls, also for boxes without area",
          "[broadphase][property]") {
    std::uint64_t seed = 0;
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
        for (const Rig* each : {&floats, &doubles, &layered, &indexed_floats}) {
            Builder builder(each->rules, ++seed);
            builder.lay_out(static_cast<Layout>(layout), seed % 3 == 0 ? 1 : 700, 900).blemish(10);
            builder.scenario.edges = hantei::Edges::open;
            builder.scenario.script = {Action::nothing, Action::nudge_any, Action::nudge_first};
            builder.scenario.most_calls = 5000;
            CAPTURE(layout, seed);
            CHECK(disagreement(*each, builder.scenario) == "");
        }
    }
}

TEST_CASE("large sets make the reference loop's calls, whatever the callbacks do", "[broadphase][property]") {
    for (const Rig* each : {&floats, &doubles, &indexed_floats, &indexed_doubles, &layered})
        CHECK(disagreement_in_any(*each, 20, 3000) == "");
}

TEST_CASE("a few against very many give the reference loop's pairs", "[broadphase][property]") {
    std::uint64_t seed = 0;
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
        const Rig& each = ++seed % 3 == 0 ? doubles : floats;
        const std::size_t few = std::size_t{5} << seed % 6;
        const std::size_t many = 6000 + 32 * few;
        Builder builder(each.rules, seed);
        builder.pair(Pairing::two_sets).lay_out(static_cast<Layout>(layout), many, many).blemish(100);
        std::vector<Body>& thinned = builder.scenario.sets[seed % 2];
        for (std::size_t k = 0; k < few; ++k) thinned[k] = thinned[k * many / few];
        thinned.resize(few);
        CAPTURE(layout, seed);
        CHECK(disagreement(each, builder.scenario) == "");
    }
}

TEST_CASE("sets in row order, and sets of a few hundred, give the reference loop's pairs",
          "[broadphase][property]") {
    const std::size_t sizes[][2] = {{1500, 1100}, {1100, 1500}, {120, 1500},
                                    {1500, 120},  {250, 256},   {513, 511}};
    std::uint64_t seed = 0;
    for (const Layout layout :
         {Layout::ranks, Layout::level, Layout::tiles, Layout::scattered, Layout::outlier}) {
        for (const auto& [a, b] : sizes) {
            for (const Rig* each : {&floats, &indexed_floats, &indexed_doubles}) {
                Builder builder(each->rules, ++seed);
                builder.pair(seed % 15 == 1 ? Pairing::self : Pairing::two_sets).lay_out(layout, a, b);
                if (seed % 2 == 0) builder.blemish(200);
                if (seed % 4 != 0) builder.scenario.spacing = Spacing::plain;
                CAPTURE(layout, seed);
                CHECK(disagreement(*each, builder.scenario) == "");
            }
        }
    }
}

TEST_CASE("more boxes and more pairs than 16 bits can count stay in order", "[broadphase]") {
    Builder builder(floats.rules, 1);
    Scenario& scenario = builder.pair(Pairing::self).lay_out(Layout::row, 70000, 0).scenario;
    scenario.edges = hantei::Edges::closed, scenario.spacing = Spacing::plain, scenario.most_calls = 1000000;
    const Trace expected = reference_trace(scenario);
    CHECK(expected.size() > 65536);
    CHECK(disagreement(floats, scenario, expected) == "");
}

TEST_CASE("keys that rounding has merged are replaced in the middle of a check", "[broadphase][property]") {
    std::uint64_t seed = 0;
    for (const Rig* each : {&doubles, &indexed_doubles}) {
        for (int k = 0; k < 12; ++k) {
            Builder builder(each->rules, ++seed);
            // With under 256 rows no sample is taken beforehand, and with many hits a row is left half done.
            (k < 6 ? builder.lay_out(Layout::scattered, 500, 400)
                   : builder.pair(Pairing::two_sets).lay_out(Layout::dense, 200, 1500))
                .blemish(20);
            if (k % 2 == 0) builder.improvise(Action::next_object);
            builder.scenario.spacing = Spacing::two_ends;
            CAPTURE(seed);
            CHECK(disagreement(*each, builder.scenario) == "");
        }
    }
}

TEST_CASE("a row that is half done when its keys are replaced repeats no pair", "[broadphase]") {
    // In one of the two groups rounding merges all the keys, so its long rows are mostly false pairs.
    const auto place = [](int k) {
        const int x = (k % 2 == 0 ? 1 : -1) * (10 + 3 * (k % 80));
        return Body{{x, 0, x + 1, 1}};
    };
    const int targets = GENERATE(1200, 1500, 1900);
    Builder builder(doubles.rules, 1);
    Scenario& scenario = builder.pair(Pairing::two_sets).scenario;
    scenario.spacing = Spacing::two_ends;
    for (int k = 0; k < 200; ++k) scenario.sets[0].push_back(place(k));
    for (int k = 0; k < targets; ++k) scenario.sets[1].push_back(place(k));
    CHECK(disagreement(doubles, scenario) == "");
}

TEST_CASE("in a pile, bullets that each kill and die meet their enemies in order", "[broadphase]") {
    Builder builder(floats.rules, 1);
    builder.pair(Pairing::two_sets).lay_out(Layout::pile, 3000, 3000);
    builder.scenario.script = GENERATE(std::vector{Action::flag_first}, std::vector{Action::next_object},
                                       std::vector{Action::flag_second, Action::flag_first});
    CHECK(disagreement(floats, builder.scenario) == "");
}

TEST_CASE("a half-open check that only touches an Index, by the thousand, finds the few hits",
          "[broadphase]") {
    Builder builder(indexed_floats.rules, 1);
    Scenario& scenario = builder.pair(Pairing::two_sets).scenario;
    scenario.edges = hantei::Edges::half_open, scenario.rounds = 2;
    scenario.indexed[0] = GENERATE(false, true), scenario.indexed[1] = !scenario.indexed[0];
    for (int k = 0; k < 200; ++k) {
        scenario.sets[0].push_back({{0, 0, k % 50 == 7 ? 6 : 5, 5}});
        scenario.sets[1].push_back({{5, k % 5, 9, 9}});
    }
    CHECK(disagreement(indexed_floats, scenario) == "");
}

}  // namespace hard_layouts
