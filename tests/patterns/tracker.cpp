// Enter, stay and exit.
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "support/catch.hpp"
#include "support/error_message.hpp"
#include "support/memory.hpp"
#include "world.hpp"

namespace tracking {

using namespace patterns;

using Scene = World<Box, Box>;
using Tracker = hantei::Tracker<int>;
using OnPair = std::function<Flow(Thing&, Thing&)>;
using OnExit = std::function<Flow(int, int)>;

struct Events {
    OnPair enter, stay;
    OnExit exit;
};

// Any event may throw, after it has been logged.
Events events_of(Scene& scene) {
    const auto maybe_throw = [&scene](Flow flow) {
        return scene.dice.one_in(300) ? throw std::runtime_error("") : flow;
    };
    return {[=, &scene](Thing& p, Thing& q) { return maybe_throw(scene.react(p, q, 1)); },
            [=, &scene](Thing& p, Thing& q) { return maybe_throw(scene.react(p, q, 2)); },
            [=, &scene](int p, int q) {
                scene.calls.emplace_back(p, q, 3, 0, 0);
                return maybe_throw(scene.dice.one_in(100) ? Flow::stop : Flow::next);
            }};
}

struct PlainTracker {
    std::vector<std::pair<int, int>> pairs;  // In the order of their enters.

    void update(Things& a, Things& b, const Events& events) {
        std::vector<std::pair<int, int>> missing = pairs;
        bool has_stopped = false;
        plain_loop(a, b, false, bounds_at_start(Edges::closed),
                   [&](std::size_t i, std::size_t j) -> std::optional<Flow> {
                       if (!hantei::overlaps(a[i].hitbox, b[j].hitbox)) return std::nullopt;
                       std::pair ids{a[i].id, b[j].id};
                       if (&a == &b && ids.second < ids.first) std::swap(ids.first, ids.second);
                       const auto known = std::find(missing.begin(), missing.end(), ids);
                       const bool is_new = known == missing.end();
                       is_new ? pairs.push_back(ids) : void(missing.erase(known));
                       const Flow flow = (is_new ? events.enter : events.stay)(a[i], b[j]);
                       has_stopped = flow == Flow::stop;
                       return flow;
                   });
        for (std::size_t k = 0; k < missing.size() && !has_stopped; ++k) {
            pairs.erase(std::find(pairs.begin(), pairs.end(), missing[k]));
            has_stopped = events.exit(missing[k].first, missing[k].second) == Flow::stop;
        }
    }
};

void update(Tracker& tracker, Things& a, Things& b, const Events& events) {
    if (&a == &b) {
        tracker.update_self(in_full(a), events.enter, events.stay, events.exit);
    } else {
        tracker.update(in_full(a), in_full(b), events.enter, events.stay, events.exit);
    }
}

template <class Update>
void play_frame(Scene& scene, bool is_one_set, Update update) {
    try {
        update(scene.a, is_one_set ? scene.a : scene.b, events_of(scene));
    } catch (const std::runtime_error&) {
        scene.calls.emplace_back(0, 0, 4, 0, 0);
    }
    for (Things* set : {&scene.a, &scene.b}) {
        set->erase(std::remove_if(set->begin(), set->end(), [](const Thing& thing) { return thing.deleted; }),
                   set->end());
        for (Thing& thing : *set) {
            if (scene.dice.one_in(5)) thing.hitbox.x1 -= 2, thing.hitbox.x2 -= 2;
            if (scene.dice.one_in(5)) std::swap(thing, (*set)[scene.dice.below(set->size())]);
        }
    }
}

// A bullet, an enemy, and the events of each frame as letters.
struct Duel {
    Things bullets{{{}, {}, 1}}, enemies{{Box::from_xywh(10, 0, 10, 10), {}, 2}};
    Tracker tracker;
    std::function<void()> in_callback = [] {};

    std::string frame(float x) {
        std::string seen;
        bullets[0].hitbox = Box::from_xywh(x, 0, 2, 2);
        const auto log = [&](const std::string& event) { return seen += event, in_callback(), Flow::next; };
        update(tracker, bullets, enemies,
               {[&](Thing&, Thing&) { return log("enter"); }, [&](Thing&, Thing&) { return log("stay"); },
                [&](int p, int q) { return log("exit " + std::to_string(p) + std::to_string(q)); }});
        return seen;
    }
};

const Events silent{[](Thing&, Thing&) { return Flow::next; }, [](Thing&, Thing&) { return Flow::next; },
                    [](int, int) { return Flow::next; }};

TEST_CASE("a Tracker gives the events of a plain list of pairs, through copies and moves") {
    for (std::uint64_t seed = 0; seed < 120; ++seed) {
        Scene ours(seed), plain = ours;
        Tracker tracker, snapshot, inner;
        PlainTracker reference;
        Things pile(3);
        pile[1].id = 1, pile[2].id = 2;
        ours.nested = [&] { update(inner, pile, pile, silent); };
        for (int frame = 0; frame < 8; ++frame) {
            play_frame(ours, seed % 2 == 0, [&](auto&&... all) { update(tracker, all...); });
            play_frame(plain, seed % 2 == 0, [&](auto&&... all) { reference.update(all...); });
            if (frame % 3 == 0) snapshot = tracker, tracker.clear(nullptr), tracker = snapshot;
            if (frame == 4) tracker = Tracker(tracker);
        }
        std::vector<std::pair<int, int>> left;
        const bool knows_all =
            std::all_of(reference.pairs.begin(), reference.pairs.end(), [&](const auto& ids) {
                return tracker.contains(ids.first, ids.second) &&
                       tracker.contains(ids.second, ids.first) == (seed % 2 == 0);
            });
        const std::size_t size = tracker.size();
        tracker.clear([&](int p, int q) { left.emplace_back(p, q); });
        CAPTURE(seed);
        REQUIRE((ours.calls == plain.calls && knows_all && left == reference.pairs && size == left.size() &&
                 tracker.size() == 0));
    }
}

TEST_CASE("a piercing shot enters, stays and exits") {
    Duel duel;
    CHECK(duel.frame(5).empty());
    CHECK(duel.frame(11) == "enter");
    CHECK(duel.frame(15) == "stay");
    CHECK(duel.frame(25) == "exit 12");
    CHECK(!duel.tracker.contains(1, 2));
}

TEST_CASE("the dead get one exit") {
    Duel duel;
    CHECK(duel.frame(11) == "enter");
    SECTION("flagged") { duel.enemies[0].deleted = true; }
    SECTION("removed") { duel.enemies.clear(); }
    CHECK(duel.frame(15) == "exit 12");
    CHECK(duel.frame(15).empty());
}

TEST_CASE("misuse of a Tracker raises Error and loses no pair") {
    Duel duel;
    duel.frame(11);
    duel.in_callback = [&] { duel.tracker.clear(nullptr); };
    CHECK(support::raises("own callbacks", [&] { duel.frame(11); }));
    duel.in_callback = [&] { duel.tracker = Tracker(); };
    CHECK(support::raises("own callbacks", [&] { duel.frame(11); }));
    duel.in_callback = [] {};
    CHECK(support::raises("update_self", [&] { update(duel.tracker, duel.bullets, duel.bullets, silent); }));
    duel.enemies.push_back({{500, 0, 501, 1}, {}, 2});
    CHECK(support::raises("same id", [&] { duel.frame(11); }));
    duel.enemies.back().deleted = true;
    CHECK(duel.frame(11) == "stay");
}

TEST_CASE("one duplicate among many scattered ids is found") {
    support::Random random(1);
    Things things(3000);
    for (std::size_t k = 0; k < things.size(); ++k) {
        things[k].id = static_cast<int>(random.below(1 << 18) << 12 | k);
        things[k].mask = 0;
    }
    Tracker tracker;
    update(tracker, things, things, silent);
    things[2900].id = things[17].id;
    CHECK(support::raises("same id", [&] { update(tracker, things, things, silent); }));
}

TEST_CASE("a Tracker takes an Index, and ids of two types") {
    enum class Zone : std::int8_t { lava = -3 };
    Things walkers{{{0, 0, 1, 1}, {}, 7}}, zones{{{1, 1, 2, 2}}, {{5, 5, 6, 6}}};
    const hantei::Index level{hantei::view(zones).id([](const Thing&) { return Zone::lava; })};
    hantei::Tracker<std::int64_t, Zone> tracker;
    int exits = 0;
    const auto frame = [&](Box box) {
        walkers[0].hitbox = box;
        tracker.update(in_full(walkers), level, nullptr, nullptr,
                       [&](std::int64_t walker, Zone zone) { exits += walker == 7 && zone == Zone::lava; });
    };
    frame({0, 0, 1, 1}), frame({3, 3, 4, 4});
    CHECK(exits == 1);
    CHECK(support::raises("same id", [&] { frame({0, 0, 9, 9}); }));
}

TEST_CASE("a Tracker and its snapshot allocate nothing in a steady state") {
    support::MeteredMemory memory;
    Scene scene(1);
    while (scene.a.size() < 300) scene.spawn(scene.a);
    Things fewer(scene.a.begin(), scene.a.begin() + 200);
    {
        Tracker tracker{hantei::Memory(&memory)}, snapshot = tracker;
        std::size_t requests = 0;
        for (int round = 0; round < 4; ++round) {
            if (round == 2) requests = memory.requests;
            update(tracker, scene.a, scene.a, silent), snapshot = tracker;
            update(tracker, fewer, fewer, silent), tracker = snapshot;
        }
        CHECK((requests > 0 && memory.requests == requests));
    }
    CHECK(memory.bytes == 0);
}

TEST_CASE("a piercing shot enters each enemy once, earliest first, however fast it is") {
    Things shots{{{0, 0, 1, 1}, {45, 0}, 7}};
    Things enemies{{{40, 0, 50, 1}, {}, 1}, {{10, 0, 11, 1}, {}, 2}, {{70, 0, 71, 1}, {}, 3}};
    hantei::Tracker<int> tracker;
    std::string events;
    const auto log = [&](char kind) {
        return [&events, kind](Thing& /*shot*/, Thing& enemy, const hantei::Impact<float>& impact) {
            events +=
                kind + std::to_string(enemy.id) + "@" + std::to_string(std::lround(impact.time * 45)) + " ";
        };
    };
    for (int frame = 0; frame < 3; ++frame) {
        tracker.update_swept(in_full(shots), in_full(enemies), log('+'), log('='),
                             [&](int /*shot*/, int enemy) { events += "-" + std::to_string(enemy) + " "; });
        shots[0].hitbox.x1 += 45;
        shots[0].hitbox.x2 += 45;
    }
    CHECK(events == "+2@9 +1@39 =1@0 +3@24 -2 -1 -3 ");
}

TEST_CASE("a swept update of one set enters what hitcheck_swept_self delivers") {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        World<Box, Box> world(seed);
        std::vector<Call> expected, entered;
        const auto into = [](std::vector<Call>& calls) {
            return [&](Thing& p, Thing& q, const hantei::Impact<float>& impact) {
                calls.emplace_back(p.id, q.id, impact.time, impact.normal.x, impact.normal.y);
            };
        };
        hantei::hitcheck_swept_self(in_full(world.a), into(expected));
        hantei::Tracker<int> tracker;
        for (int frame = 0; frame < 2; ++frame)
            tracker.update_swept_self(in_full(world.a), into(entered), nullptr, nullptr);
        CHECK((entered == expected));
        CHECK(tracker.size() == expected.size());
    }
}

TEST_CASE("a copy of a Tracker takes memory for the pairs that it has, not for those that it once had") {
    Things things(200);
    for (std::size_t k = 0; k < things.size(); ++k) things[k].id = static_cast<int>(k);
    support::MeteredMemory memory;
    hantei::Tracker<int> tracker{hantei::Memory(&memory)};
    tracker.update_self(in_full(things), nullptr, nullptr, nullptr);
    things.resize(2);
    tracker.update_self(in_full(things), nullptr, nullptr, nullptr);
    const std::size_t before = memory.bytes;
    hantei::Tracker<int> copy = tracker;
    CHECK(memory.bytes - before < 2000);
    CHECK(copy.update_self(in_full(things), nullptr, nullptr, nullptr).hits == 1);
}

TEST_CASE("a callback or a filter that holds null is skipped") {
    Things things{{Box{0, 0, 2, 2}, {}, 1}, {Box{1, 1, 3, 3}, {}, 2}};
    const auto set = hantei::view(things).id(&Thing::id);
    void (*const on_pair)(Thing&, Thing&) = nullptr;
    void (*const on_exit)(int, int) = nullptr;
    Tracker tracker;
    CHECK(tracker.update_self(set, on_pair, OnPair{}, on_exit).hits == 1);
    CHECK(tracker.update_self(set, on_pair, OnPair{}, on_exit).hits == 1);
    tracker.clear(on_exit);
    CHECK(tracker.size() == 0);

    bool (*const filter)(Thing&) = nullptr;
    CHECK(hantei::hitcheck_self(things, on_pair, on_pair).hits == 1);
    CHECK(hantei::query_any(things, Box{0, 0, 1, 1}, filter));
}

TEST_CASE("a pair that the filter rejects counts as parted, in every form of update") {
    Things things{{Box{0, 0, 2, 2}, {}, 1}, {Box{1, 1, 3, 3}, {}, 2}};
    const auto first = hantei::view(hantei::one(things[0])).id(&Thing::id).motion(&Thing::step);
    const auto second = hantei::view(hantei::one(things[1])).id(&Thing::id);
    const int form = GENERATE(0, 1, 2, 3);
    Tracker tracker;
    std::string log;
    const auto note = [&](char event) { return [&log, event](const auto&... /*pair*/) { log += event; }; };
    for (const bool is_low : {false, true, true, false, false, true}) {
        const auto keep = [&](const Thing& p, const Thing& q) { return is_low && p.id < q.id; };
        if (form == 0) tracker.update(first, second, note('+'), note('='), note('-'), keep);
        if (form == 1) tracker.update_self(in_full(things), note('+'), note('='), note('-'), keep);
        if (form == 2) tracker.update_swept(first, second, note('+'), note('='), note('-'), keep);
        if (form == 3) tracker.update_swept_self(in_full(things), note('+'), note('='), note('-'), keep);
    }
    CHECK(log == "+=-+");
}

TEST_CASE("a Tracker that is assigned another's pairs gives that one's events") {
    const bool is_one_set = GENERATE(false, true);
    Scene scene(3);
    Tracker original, restored;
    const auto events = [&](Tracker& tracker) {
        std::vector<std::tuple<char, int, int>> log;
        const auto enter = [&](const Thing& p, const Thing& q) { log.emplace_back('+', p.id, q.id); };
        const auto exit = [&](int p, int q) { log.emplace_back('-', p, q); };
        if (is_one_set) tracker.update_self(in_full(scene.a), enter, nullptr, exit);
        if (!is_one_set) tracker.update(in_full(scene.a), in_full(scene.b), enter, nullptr, exit);
        return log;
    };
    std::vector<std::pair<int, int>> entered;
    std::size_t event_count = 0;
    for (int frame = 0; frame < 200; ++frame) {
        const std::vector<std::pair<int, int>> saved(original.pairs().begin(), original.pairs().end());
        REQUIRE(saved == entered);
        restored.assign(saved);
        for (Thing& thing : scene.a) thing.hitbox = hantei::translated(thing.hitbox, scene.dice.offset(2));
        const auto log = events(original);
        REQUIRE(events(restored) == log);
        for (const auto& [event, p, q] : log) {
            if (event == '+') entered.emplace_back(p, q);
            if (event == '-') entered.erase(std::find(entered.begin(), entered.end(), std::pair(p, q)));
        }
        event_count += log.size();
    }
    CHECK(event_count > 200);

    restored.assign(restored.pairs());
    CHECK(support::raises("one pair twice", [&] { restored.assign({{1, 2}, {1, 2}}); }));
    CHECK(restored.pairs().size() == entered.size());
}

}  // namespace tracking
