// Order::any gives up the order of the pairs, and nothing else.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hantei/swept.hpp>
#include <hantei/threads.hpp>
#include <hantei/tracker.hpp>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "support/executor.hpp"
#include "support/methods.hpp"
#include "support/rig.hpp"

namespace any_order {

using namespace support;

const Rig floats = rig<Things<float>>("float");
const Rig doubles = rig<Things<double>>("double");
const Rig indexed_floats = rig<Things<float>, with_index>("indexed float");
const Rig layered = rig<LayeredThings<float>>("layered float");
const Rig* const rigs[] = {&floats, &doubles, &indexed_floats, &layered};

// The instruction sets take turns, and every third turn has a tiny pair buffer.
hantei::Options unordered(std::uint64_t turn) {
    const std::vector<hantei::Simd> kernels = supported_kernels();
    hantei::Options options;
    options.order = hantei::Order::any;
    options.simd = kernels[static_cast<std::size_t>(turn / 5 % kernels.size())];
    if (turn % 3 == 2) options.pair_buffer_bytes = 0;
    return options;
}

// Large enough that its pairs do not come in the loop's order.
Scenario scattered(Pairing pairing) {
    Builder builder(floats.rules, 1);
    builder.pair(pairing).lay_out(Layout::scattered, 3000, 3000).scenario.spacing = Spacing::plain;
    return builder.scenario;
}

TEST_CASE("the judge of any order takes a shuffle, but no pair too many, too few or the wrong way round",
          "[order]") {
    const Scenario scenario = scattered(Pairing::self);
    Trace shuffled = reference_trace(scenario);
    std::reverse(shuffled.begin(), shuffled.end() - 1);
    CHECK(fault_in_any_order(scenario, shuffled) == "");

    Trace repeated = shuffled, short_of_one = shuffled, turned = shuffled;
    repeated.insert(repeated.begin(), shuffled[5]);
    ++repeated.back().first;
    short_of_one.erase(short_of_one.begin());
    --short_of_one.back().first;
    std::swap(turned[0].first, turned[0].second);
    for (const Trace* wrong : {&repeated, &short_of_one, &turned})
        CHECK(fault_in_any_order(scenario, *wrong) != "");
}

TEST_CASE("every layout gives each of the loop's pairs once", "[order][property]") {
    std::uint64_t seed = 0;
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
        for (std::size_t k = 0; k < 4; ++k) {
            const Rig& each = *rigs[(layout + k) % 4];
            const std::size_t size = static_cast<Layout>(layout) == Layout::pile ? 150 : 900;
            Builder builder(each.rules, ++seed);
            builder.pair(all_pairings[k]).lay_out(static_cast<Layout>(layout), size, size - 30).blemish(200);
            builder.scenario.most_calls = 60000;
            CAPTURE(layout, seed);
            CHECK(fault_in_any_order(builder.scenario, each.trace(builder.scenario, unordered(seed))) == "");
        }
    }
}

TEST_CASE("flags and Flow count out of order too", "[order]") {
    const Action action = GENERATE(Action::flag_first, Action::flag_second, Action::flag_any,
                                   Action::next_object, Action::stop);
    for (const Pairing pairing : all_pairings) {
        // If the first call acts, all the rest may come sorted. So some calls pass before one does.
        Scenario scenario = scattered(pairing);
        scenario.script.assign(60, action);
        std::fill_n(scenario.script.begin(), 30, Action::nothing);
        const Trace actual = floats.trace(scenario, unordered(0));
        CAPTURE(action, pairing);
        CHECK(fault_in_any_order(scenario, actual) == "");
        CHECK(first_difference(reference_trace(scenario), actual) != "");
    }
}

TEST_CASE("each method keeps the promises of any order, whatever the callbacks do", "[order][property]") {
    for (std::uint64_t seed = 0; seed < rounds(160U); ++seed) {
        const Rig& each = *rigs[seed % 4];
        const Scenario scenario = any_scenario(each.rules, seed, 2000);
        PlannerHooks hooks = forcing(all_methods[seed % std::size(all_methods)]);
        CAPTURE(seed);
        CHECK(fault_in_any_order(scenario, each.trace(scenario, unordered(seed), &hooks)) == "");
    }
}

TEST_CASE("a Checker gives the same order, whatever it has checked before", "[order][property]") {
    // At the smaller size the pairs of a crowd fit even a new Checker's buffer.
    const std::size_t size = GENERATE(250U, 700U);
    std::uint64_t seed = 0;
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
        for (const Rig* each : rigs) {
            Builder builder(each->rules, ++seed);
            builder.lay_out(static_cast<Layout>(layout), size, size - 20).scenario.most_calls = 3000;
            if (seed % 3 == 0) builder.improvise(Action::next_object);
            const Scenario& scenario = builder.scenario;
            hantei::Options options = unordered(seed / 2);
            options.edges = scenario.edges;

            // It leaves far more scratch memory behind than the scenario needs.
            Builder larger(floats.rules, seed);
            larger.pair(Pairing::self).lay_out(Layout::dense, 5000, 0).scenario.most_calls = 0;
            hantei::Checker checker(options);
            const Trace cold = each->perform(scenario, checker);
            CAPTURE(layout, seed);
            CHECK(first_difference(cold, each->perform(scenario, checker)) == "");
            floats.perform(larger.scenario, checker);
            CHECK(first_difference(cold, each->perform(scenario, checker)) == "");
        }
    }
}

// Leaves `checker` with far more scratch memory than the scenarios here need, all of it written to.
void wear(hantei::Checker& checker) {
    static const Scenario large = [] {
        Builder builder(doubles.rules, 1);
        builder.pair(Pairing::two_sets).lay_out(Layout::dense, 12000, 12000).scenario.most_calls = 0;
        builder.scenario.spacing = Spacing::plain;
        return builder.scenario;
    }();
    doubles.perform(large, checker);
}

TEST_CASE("the map that culls a large set is the same on a used Checker as on a new one", "[order]") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Builder builder(floats.rules, seed);
        Scenario& scenario = builder.pair(Pairing::two_sets).lay_out(Layout::scattered, 4000, 50).scenario;
        scenario.spacing = Spacing::plain;
        for (Body& body : scenario.sets[1]) body.box.x2 += 20, body.box.y2 += 20;
        hantei::Options options = unordered(5 * seed);
        options.edges = scenario.edges;
        options.pair_buffer_bytes = std::size_t{64} << 10;
        hantei::Checker used(options);
        wear(used);
        CAPTURE(seed);
        CHECK(first_difference(floats.trace(scenario, options), floats.perform(scenario, used)) == "");
    }
}

TEST_CASE("no size of set or of pair buffer lets a used Checker give another order than a new one",
          "[order][property]") {
    for (std::uint64_t seed = 0; seed < rounds(250U); ++seed) {
        Random random(seed);
        const Rig& each = *rigs[random.below(std::size(rigs))];
        // One set is often far smaller, so that the other is culled.
        std::size_t many = 300 + random.below(4000), few = 1 + (many >> random.below(8));
        Builder builder(each.rules, seed);
        if (builder.scenario.pairing == Pairing::two_sets && random.one_in(2)) std::swap(many, few);
        builder.lay_out(static_cast<Layout>(random.below(layout_count)), many, few).blemish(300);
        if (random.one_in(4)) builder.improvise(Action::next_object);
        Scenario& scenario = builder.scenario;
        scenario.most_calls = 2000;

        hantei::Options options = unordered(seed);
        options.edges = scenario.edges;
        options.pair_buffer_bytes = std::size_t{1} << (12 + random.below(14));
        hantei::Checker checker(options);
        const Trace cold = each.perform(scenario, checker);
        wear(checker);
        CAPTURE(seed, each.name, many, few, options.pair_buffer_bytes);
        CHECK(first_difference(cold, each.perform(scenario, checker)) == "");
    }
}

// The grid gives up when it makes too many tests for the pairs that it finds. A new Checker's small buffer
// cuts those pairs short, which must not count against the grid.
TEST_CASE("a pair buffer that overflows does not change the method", "[order][property]") {
    for (std::uint64_t seed = 0; seed < rounds(60U); ++seed) {
        Random random(seed);
        Builder builder(floats.rules, seed);
        Scenario& scenario = builder.lay_out(Layout::scattered, 1500, 1500).scenario;
        scenario.spacing = Spacing::plain;
        scenario.most_calls = 2000;
        // A knot of small boxes, which share a few cells.
        const std::size_t every = 2 + random.below(6);
        const int side = random.between(4, 40);
        for (std::vector<Body>& set : scenario.sets) {
            for (std::size_t k = 0; k < set.size(); ++k) {
                const int x = random.between(0, side);
                const int y = random.between(0, side);
                Box& box = set[k].box;
                box = k % every == 0 ? Box{x, y, x + 1, y + 1}
                                     : Box{20 * box.x1, 20 * box.y1, 20 * box.x2, 20 * box.y2};
            }
        }
        hantei::Options options = unordered(3 * seed);
        options.edges = scenario.edges;
        hantei::Checker checker(options);
        const Trace cold = floats.perform(scenario, checker);
        wear(checker);
        CAPTURE(seed);
        CHECK(first_difference(cold, floats.perform(scenario, checker)) == "");
    }
}

TEST_CASE("on threads the order does not depend on which job ends first", "[order][threads]") {
    hantei::ThreadPool pool(3);
    BackwardExecutor backward;
    backward.claimed = pool.concurrency();
    for (const Pairing pairing : {Pairing::two_sets, Pairing::self}) {
        Builder builder(floats.rules, 1);
        builder.pair(pairing).lay_out(Layout::scattered, pairing == Pairing::self ? 50000 : 25000, 25000);
        Scenario& scenario = builder.scenario;
        scenario.spacing = Spacing::plain;
        scenario.most_calls = 1000000;
        hantei::Options options;
        options.order = hantei::Order::any;
        options.edges = scenario.edges;
        options.executor = &backward;
        const Trace first = floats.trace(scenario, options);
        CHECK(fault_in_any_order(scenario, first) == "");

        options.executor = &pool;
        hantei::Checker checker(options);
        for (int repeat = 0; repeat < 3; ++repeat)
            CHECK(first_difference(first, floats.perform(scenario, checker)) == "");
    }
    CHECK(backward.runs > 0);
}

struct Mover {
    hantei::Aabb<float> hitbox;
    hantei::Vec2<float> step;
    int id;
};

TEST_CASE("swept checks and a Tracker keep their order", "[order]") {
    using Calls = std::vector<std::pair<int, int>>;
    const auto calls_with = [](hantei::Order order, bool is_swept) {
        const Scenario scenario = scattered(Pairing::self);
        std::vector<Mover> movers;
        for (const Body& body : scenario.sets[0]) {
            const auto id = static_cast<int>(movers.size());
            movers.push_back({{}, {static_cast<float>(id % 3 - 1), 0}, id});
            write_box(movers.back().hitbox, body.box, Spacing::plain);
        }
        const auto set = hantei::view(movers).motion(&Mover::step).id(&Mover::id);
        hantei::Options options;
        options.order = order;
        Calls calls;
        const auto log = [&](Mover& p, Mover& q, auto&... /*impact*/) { calls.emplace_back(p.id, q.id); };
        if (is_swept) {
            hantei::Checker(options).hitcheck_swept_self(set, log);
        } else {
            hantei::Tracker<int> tracker(options);
            tracker.update_self(set, log, nullptr, nullptr);
            tracker.clear([&](int p, int q) { calls.emplace_back(p, q); });
        }
        return calls;
    };
    const bool is_swept = GENERATE(false, true);
    const Calls expected = calls_with(hantei::Order::loop, is_swept);
    CHECK(expected.size() > 1000);
    CHECK((calls_with(hantei::Order::any, is_swept) == expected));
}

}  // namespace any_order
