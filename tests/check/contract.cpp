// The contract's points on memory and misuse.
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <new>
#include <vector>
#if __has_include(<memory_resource>)
#include <memory_resource>
#endif

#include "support/catch.hpp"
#include "support/error_message.hpp"
#include "support/memory.hpp"
#include "support/rig.hpp"

namespace contract {

using namespace support;

const Rig rigs[] = {
    rig<Things<float>>("float"),
    rig<LayeredThings<double>>("layered double"),
    rig<Things<double>, with_index>("indexed double"),
};

hantei::Checker checker_for(const Scenario& scenario, const hantei::Memory& memory,
                            std::size_t pair_buffer_bytes = hantei::Options{}.pair_buffer_bytes) {
    hantei::Options options;
    options.edges = scenario.edges, options.memory = memory, options.pair_buffer_bytes = pair_buffer_bytes;
    return hantei::Checker(options);
}

using Boxes = std::vector<hantei::Aabb<float>>;
using Callback = std::function<void(const hantei::Aabb<float>&, const hantei::Aabb<float>&)>;
const Callback ignore = [](const auto&, const auto&) {};

TEST_CASE("a Checker allocates nothing for a load and nesting that it has seen", "[contract][memory]") {
    for (std::uint64_t seed = 0; seed < 180; ++seed) {
        const Rig& rig = rigs[seed % 3];
        // The last ones overflow the first pair buffer, which is when the search asks for more.
        const Layout crowd = seed % 2 ? Layout::partly_piled : Layout::pile;
        const Scenario scenario = seed < 150 ? any_scenario(rig.rules, seed, 2000)
                                             : Builder(rig.rules, seed).lay_out(crowd, 500, 700).scenario;
        MeteredMemory memory;
        hantei::Checker checker = checker_for(scenario, &memory, seed < 150 && seed % 2 ? 0 : 16 << 20);
        const Trace first = rig.perform(scenario, checker);
        const std::size_t requests = memory.requests;
        CAPTURE(seed);
        CHECK(first_difference(first, rig.perform(scenario, checker)) == "");
        CHECK(memory.requests == requests);
    }
}

TEST_CASE("small sets need no heap", "[contract][memory]") {
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
        Builder builder(rigs[0].rules, seed);
        const Scenario& scenario = builder.lay_out(Layout::pile, seed % 2 ? 64 : 5, 64).scenario;
        MeteredMemory memory;
        hantei::Checker checker = checker_for(scenario, &memory);
        rigs[0].perform(scenario, checker);
        CHECK(memory.requests == 0);
    }
}

TEST_CASE("memory is at most 128 bytes an object, plus the pair buffer", "[contract][memory]") {
    std::uint64_t seed = 0;
    for (std::size_t layout = 0; layout < layout_count; ++layout) {
        for (const Rig& rig : rigs) {
            const std::size_t pair_buffer_bytes = ++seed % 2 ? 0 : 100000;
            Builder builder(rig.rules, seed);
            const Scenario& scenario = builder.lay_out(static_cast<Layout>(layout), 3000, 1500).scenario;
            MeteredMemory memory;
            hantei::Checker checker = checker_for(scenario, &memory, pair_buffer_bytes);
            rig.perform(scenario, checker);
            const std::size_t objects = scenario.sets[0].size() + scenario.sets[scenario.second_set()].size();
            const bool is_one_set = scenario.pairing == Pairing::self || scenario.pairing == Pairing::others;
            CAPTURE(rig.name, layout, seed);
            CHECK(memory.peak <= (is_one_set ? 64 : 128) * objects + pair_buffer_bytes);
        }
    }
}

TEST_CASE("when any one allocation fails, nothing leaks and the Checker stays right", "[contract][memory]") {
    std::size_t failures = 0;
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        const Rig& rig = rigs[seed % 3];
        Builder builder(rig.rules, seed);
        Scenario& scenario =
            builder.lay_out(seed % 4 ? Layout::dense : Layout::partly_piled, 600, 500).scenario;
        scenario.script = std::vector(500, Action::nothing), scenario.script[3] = Action::nest;
        scenario.most_calls = 1500;
        const Trace expected = reference_trace(scenario);
        for (std::size_t request = 0;; ++request, ++failures) {
            CAPTURE(seed, request);
            MeteredMemory memory;
            memory.failing_request = request, memory.fails_with_null = seed % 2 != 0;
            {
                hantei::Checker checker = checker_for(scenario, &memory);
                bool is_reported = false;
                try {
                    is_reported = raises("out of memory", [&] { rig.perform(scenario, checker); });
                } catch (const std::bad_alloc&) {
                    is_reported = true;
                }
                if (memory.requests <= request) break;
                CHECK(is_reported);
                CHECK(first_difference(expected, rig.perform(scenario, checker)) == "");
            }
            CHECK(memory.bytes == 0);
        }
    }
    CHECK(failures > 50);
}

#ifdef __cpp_lib_memory_resource
TEST_CASE("a fixed arena that never frees is enough, frame after frame", "[contract][memory]") {
    std::vector<std::byte> storage(1 << 20);
    std::pmr::monotonic_buffer_resource arena(storage.data(), storage.size(),
                                              std::pmr::null_memory_resource());
    hantei::Options options;
    options.memory = &arena, options.pair_buffer_bytes = 1 << 16;
    hantei::Checker checker(options);
    for (std::uint64_t frame = 0; frame < 100; ++frame) {
        Builder builder(rigs[0].rules, frame);
        builder.pair(Pairing::two_sets)
            .lay_out(frame % 2 ? Layout::dense : Layout::scattered, 400 + frame, 300);
        builder.scenario.edges = hantei::Edges::closed;
        CHECK(first_difference(reference_trace(builder.scenario),
                               rigs[0].perform(builder.scenario, checker)) == "");
    }
}
#endif

TEST_CASE("a copy of a Checker has its options, and a moved one its memory", "[contract][memory]") {
    const Boxes pile(500, {0, 0, 1, 1});
    MeteredMemory memory;
    hantei::Checker checker(hantei::Edges::half_open, &memory);
    checker.hitcheck_self(pile, ignore);
    const std::size_t requests = memory.requests;

    hantei::Checker moved;
    moved = hantei::Checker(std::move(checker));
    CHECK(moved.hitcheck_self(pile, ignore).hits == 500 * 499 / 2);
    CHECK(memory.requests == requests);

    hantei::Checker copy(&memory);
    copy = moved;
    CHECK(copy.options().edges == hantei::Edges::half_open);
    copy.hitcheck_self(pile, ignore);
    CHECK(memory.requests == 2 * requests);
}

TEST_CASE("a set past the limit is refused before anything is read or allocated", "[contract][misuse]") {
    STATIC_REQUIRE(hantei::max_set_size >= 1 << 28);
    MeteredMemory memory;
    hantei::Checker checker(&memory);
    std::size_t reads = 0;
    const auto box = [&](std::size_t) { return ++reads, hantei::Aabb<float>{}; };
    const auto many = hantei::view(hantei::indices(5000), box);
    const auto too_many = hantei::view(hantei::indices(hantei::max_set_size + 1), box);
    const auto nothing = [](std::size_t, std::size_t) {};
    CHECK(raises("max_set_size", [&] { checker.hitcheck(too_many, many, nothing); }));
    CHECK(raises("max_set_size", [&] { checker.hitcheck(many, too_many, nothing); }));
    CHECK(raises("max_set_size", [&] { hantei::Index(too_many, &memory); }));
    CHECK(raises("negative count", [] { hantei::indices(-1); }));
    CHECK(memory.requests == 0);
    CHECK(reads == 0);
}

TEST_CASE("erasing in a callback raises Error, and the Checker stays usable", "[contract][misuse]") {
    const std::size_t size = GENERATE(as<std::size_t>{}, 3, 300);
    Boxes vector(size, {0, 0, 1, 1});
    std::list<hantei::Aabb<float>> list(size, {0, 0, 1, 1});
    hantei::Checker checker;
    const auto is_refused = [&](const Callback& shot, const Callback& hit) {
        return raises("shrank", [&] { checker.hitcheck(vector, list, shot, hit); });
    };
    const Callback grow = [&](const auto&, const auto&) { vector.push_back({}); };
    const Callback shrink_vector = [&](const auto&, const auto&) { vector.erase(vector.begin()); };
    const Callback shrink_list = [&](const auto&, const auto&) { list.pop_front(); };
    CHECK(is_refused(shrink_vector, ignore));
    CHECK(is_refused(shrink_list, ignore));
    CHECK(is_refused(ignore, shrink_list));
    CHECK(is_refused(grow, shrink_vector));
    vector.assign(size, {0, 0, 1, 1});
    CHECK(checker.hitcheck(vector, list, ignore, ignore).hits == size * (size - 2));
}

TEST_CASE("an instruction set that cannot run raises Error", "[contract][misuse]") {
    hantei::Options options;
    options.simd = hantei::supported(hantei::Simd::neon) ? hantei::Simd::sse2 : hantei::Simd::neon;
    CHECK(raises("instruction set", [&] { const hantei::Checker checker(options); }));
}

}  // namespace contract
