// Each method of the broad phase against the reference loop, and which of them the planner picks.
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/executor.hpp"
#include "support/methods.hpp"
#include "support/rig.hpp"

namespace planner {

using namespace support;

const Rig floats = rig<Things<float>>("float");
const Rig doubles = rig<Things<double>>("double");
const Rig indexed_floats = rig<Things<float>, with_index>("indexed float");
const Rig layered = rig<LayeredThings<float>>("layered float");

// Everyday coordinates, and no limit on the calls.
Scenario plain(const Rig& rig, Pairing pairing, Layout layout, std::size_t size_a, std::size_t size_b) {
    Builder builder(rig.rules, 1);
    Scenario& scenario = builder.pair(pairing).lay_out(layout, size_a, size_b).scenario;
    scenario.spacing = Spacing::plain;
    scenario.edges = hantei::Edges::closed;
    scenario.most_calls = ~std::size_t{0};
    return scenario;
}

// On each instruction set, requires the reference loop's calls and then lets `inspect` see the hooks.
template <class Inspect>
void run(const Rig& rig, const Scenario& scenario, hantei::Options options, const PlannerHooks& given,
         Inspect inspect) {
    const Trace expected = reference_trace(scenario);
    for (const hantei::Simd simd : supported_kernels()) {
        PlannerHooks hooks = given;
        options.simd = simd;
        const Trace actual = rig.trace(scenario, options, &hooks);
        CAPTURE(rig.name, scenario.pairing, name_of(simd), names_of(hooks.used), names_of(hooks.abandoned));
        CHECK(first_difference(expected, actual) == "");
        inspect(hooks);
    }
}

// Other methods may take what this one leaves over, such as the grid's oversize boxes.
void require_pick(Method method, const Rig& rig, const Scenario& scenario,
                  const hantei::Options& options = {}) {
    run(rig, scenario, options, {}, [&](const PlannerHooks& hooks) {
        CHECK(hooks.used.has(method));
        CHECK(names_of(hooks.abandoned) == "");
        for (const Method other : {Method::strips, Method::halves, Method::lookup})
            CHECK(hooks.used.has(other) == (other == method));
    });
}

void require_only(Method method, const Rig& rig, const Scenario& scenario) {
    run(rig, scenario, {}, {}, [&](const PlannerHooks& hooks) {
        CHECK(names_of(hooks.used) == name_of(method));
        CHECK(names_of(hooks.abandoned) == "");
    });
}

TEST_CASE("each method solves every layout or gives up, and the pairs are right", "[planner][property]") {
    std::uint64_t seed = 0;
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
        for (const Pairing pairing : all_pairings) {
            Builder builder(floats.rules, ++seed);
            builder.pair(pairing).lay_out(static_cast<Layout>(layout), 600, 450).blemish(100);
            builder.scenario.most_calls = 3000;
            for (const Method method : {Method::brute_force, Method::grid, Method::strips, Method::halves}) {
                CAPTURE(layout, seed, name_of(method));
                run(floats, builder.scenario, {}, forcing(method), [&](const PlannerHooks& hooks) {
                    CHECK((hooks.used.has(method) || hooks.abandoned.has(method)));
                });
            }
        }
    }
}

TEST_CASE("a lookup solves every layout but a crowd, with the Index on either side",
          "[planner][index][property]") {
    std::uint64_t seed = 0;
    std::size_t solved = 0, tried = 0;
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
        for (const bool is_first : {false, true}) {
            Builder builder(indexed_floats.rules, ++seed);
            builder.pair(Pairing::two_sets)
                .lay_out(static_cast<Layout>(layout), is_first ? 600 : 450, is_first ? 450 : 600)
                .blemish(100);
            builder.scenario.indexed[0] = is_first;
            builder.scenario.indexed[1] = !is_first;
            builder.scenario.most_calls = 3000;
            CAPTURE(layout, seed);
            run(indexed_floats, builder.scenario, {}, forcing(Method::lookup),
                [&](const PlannerHooks& hooks) {
                    CHECK((hooks.used.has(Method::lookup) || hooks.abandoned.has(Method::lookup)));
                    solved += hooks.used.has(Method::lookup) ? 1 : 0;
                    ++tried;
                });
        }
    }
    CHECK(10 * solved > 9 * tried);
}

TEST_CASE("no method gives up on evenly scattered boxes", "[planner]") {
    for (const Pairing pairing : all_pairings) {
        const Scenario scenario = plain(floats, pairing, Layout::scattered, 2500, 2000);
        for (const Method method : {Method::brute_force, Method::grid, Method::strips, Method::halves}) {
            run(floats, scenario, {}, forcing(method), [&](const PlannerHooks& hooks) {
                CHECK(hooks.used.has(method));
                CHECK(names_of(hooks.abandoned) == "");
            });
        }
    }
}

TEST_CASE("a method that is disabled is never tried, and the others do without it", "[planner]") {
    for (const Layout layout : {Layout::scattered, Layout::all_distances, Layout::crossed_beams}) {
        Scenario scenario = plain(indexed_floats, Pairing::two_sets, layout, 2000, 2500);
        scenario.indexed[0] = false;
        scenario.indexed[1] = true;
        scenario.most_calls = 10000;
        PlannerHooks given;
        for (const Method method : {Method::lookup, Method::grid, Method::strips, Method::halves}) {
            given.disabled.add(method);
            CAPTURE(layout, name_of(method));
            run(indexed_floats, scenario, {}, given, [](const PlannerHooks& hooks) {
                for (const Method each : all_methods)
                    CHECK_FALSE(
                        (hooks.disabled.has(each) && (hooks.used.has(each) || hooks.abandoned.has(each))));
            });
        }
    }
}

TEST_CASE("a tiny check is brute force", "[planner]") {
    for (const Pairing pairing : all_pairings)
        require_only(Method::brute_force, floats, plain(floats, pairing, Layout::dense, 10, 10));
}

TEST_CASE("one box against thousands is brute force", "[planner]") {
    Scenario scenario = plain(floats, Pairing::two_sets, Layout::scattered, 1, 5000);
    scenario.sets[0][0].box = {-50, -50, 50, 50};
    require_only(Method::brute_force, floats, scenario);
}

TEST_CASE("a pile is left to brute force, which goes only as far as the callbacks want", "[planner]") {
    Scenario scenario = plain(floats, Pairing::two_sets, Layout::pile, 10000, 10000);
    scenario.most_calls = 100;
    require_only(Method::brute_force, floats, scenario);
}

TEST_CASE("ten thousand scattered boxes go to the grid, giants and outliers or not", "[planner]") {
    require_pick(Method::grid, floats, plain(floats, Pairing::two_sets, Layout::scattered, 5000, 5000));
    require_pick(Method::grid, doubles, plain(doubles, Pairing::others, Layout::scattered, 10000, 0));
    for (const Layout layout : {Layout::scattered, Layout::tiles, Layout::outlier}) {
        CAPTURE(layout);
        require_pick(Method::grid, floats, plain(floats, Pairing::self, layout, 10000, 0));
    }
    Scenario with_giant = plain(floats, Pairing::self, Layout::scattered, 10000, 0);
    with_giant.sets[0][1234].box = {-endless, -endless, endless, endless};
    require_pick(Method::grid, floats, with_giant);
}

TEST_CASE("the grid needs no memory for pairs beyond what the objects bring", "[planner]") {
    hantei::Options options;
    options.pair_buffer_bytes = 0;
    for (const Pairing pairing : {Pairing::two_sets, Pairing::self})
        require_pick(Method::grid, floats, plain(floats, pairing, Layout::scattered, 10000, 10000), options);
}

TEST_CASE("layers do not switch off the grid", "[planner][layers]") {
    // The layer and the mask of even and of odd objects: all meet, two teams, and bullets that ignore each
    // other.
    const std::uint64_t cases[][2][2] = {{{1, 3}, {2, 3}}, {{1, 2}, {2, 1}}, {{1, 2}, {2, 3}}};
    for (const auto& groups : cases) {
        for (const Pairing pairing : {Pairing::two_sets, Pairing::self}) {
            Scenario scenario = plain(layered, pairing, Layout::scattered, 6000, 6000);
            for (std::vector<Body>& set : scenario.sets) {
                for (std::size_t k = 0; k < set.size(); ++k) {
                    set[k].layer = groups[k % 2][0];
                    set[k].mask = groups[k % 2][1];
                }
            }
            require_pick(Method::grid, layered, scenario);
        }
    }
}

TEST_CASE("a small set looks its boxes up in a large Index", "[planner][index]") {
    Scenario scenario = plain(indexed_floats, Pairing::two_sets, Layout::level, 100, 10000);
    scenario.indexed[0] = false;
    scenario.indexed[1] = true;
    require_only(Method::lookup, indexed_floats, scenario);
    std::swap(scenario.sets[0], scenario.sets[1]);
    std::swap(scenario.indexed[0], scenario.indexed[1]);
    require_only(Method::lookup, indexed_floats, scenario);
}

TEST_CASE("with an executor, a large check is cut into strips, each with a grid", "[planner][threads]") {
    BackwardExecutor executor;
    executor.claimed = 2;
    hantei::Options options;
    options.executor = &executor;
    run(floats, plain(floats, Pairing::self, Layout::scattered, 50000, 0), options, {},
        [](const PlannerHooks& hooks) {
            CHECK(hooks.used.has(Method::strips));
            CHECK(hooks.used.has(Method::grid));
        });
    CHECK(executor.runs > 0);
}

}  // namespace planner
