// Plays a scenario's script on a stage, which is the reference loop or the library, and records each call.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <hantei/core/result.hpp>
#include <string>
#include <vector>

#include "random.hpp"
#include "scenario.hpp"

namespace support {

struct Event {
    enum Kind : std::uint32_t { shot, hit, totals, first_invalid, raised };

    Kind kind;
    std::uint32_t first, second;

    bool operator==(const Event& other) const {
        return kind == other.kind && first == other.first && second == other.second;
    }
};

using Trace = std::vector<Event>;

class Play;

class Stage {
public:
    virtual ~Stage() = default;

    // Appends if `index` is the set's size.
    virtual void put(std::size_t set, std::size_t index, const Body& body) = 0;
    virtual void build_indexes() = 0;
    virtual hantei::Result check(Play& play) = 0;
};

class Play {
public:
    Play(const Scenario& scenario, Stage& stage)
        : scenario_(scenario), stage_(stage), random_(scenario.seed) {}

    Trace perform() {
        for (std::size_t set = 0; set < 2; ++set) {
            for (const Body& body : scenario_.sets[set]) spawn(set, body);
        }
        for (int round = 0; round < scenario_.rounds; ++round) {
            if (round % 2 == 0) stage_.build_indexes();
            calls_left_ = scenario_.most_calls, nests_left_ = 3;
#ifdef __cpp_exceptions
            try {
                check();
            } catch (const Raised&) {
                record(Event::raised, 0, 0);
            }
#else
            check();
#endif
        }
        return trace_;
    }

    std::size_t events() const { return trace_.size(); }

    // The body of both callbacks; `i` is in the first set, whichever argument that is.
    hantei::Flow call(Event::Kind callback, std::size_t i, std::size_t j) {
        record(callback, i, j);
        if (calls_left_ == 0) return hantei::Flow::stop;
        --calls_left_;
        const Action action = scenario_.script[step_++ % scenario_.script.size()];
        if (action == Action::next_object) return hantei::Flow::next_object;
        if (action == Action::stop) return hantei::Flow::stop;
        if (action != Action::nothing) act(action, {0, i}, {scenario_.second_set(), j});
        return hantei::Flow::next;
    }

private:
    struct Raised {};
    struct Place {
        std::size_t set, index;
    };

    void record(Event::Kind kind, std::uint64_t first, std::uint64_t second) {
        trace_.push_back({kind, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second)});
    }

    void check() {
        const hantei::Result result = stage_.check(*this);
        record(Event::totals, result.hits, result.invalid);
        if (const auto place = result.first_invalid)
            record(Event::first_invalid, place->set == 0 ? 0 : 1, place->index);
    }

    void act(Action action, Place first, Place second) {
        const std::size_t any_set = random_.one_in(2) ? 0 : second.set;
        const Place any{any_set, random_.below(sets_[any_set].size())};
        const bool is_first =
            action == Action::flag_first || action == Action::nudge_first || action == Action::change_layers;
        const bool is_second = action == Action::flag_second || action == Action::nudge_second;
        const Place place = is_first ? first : is_second ? second : any;
        const Body& here = sets_[0][first.index];
        Body body = sets_[place.set][place.index];
        switch (action) {
            case Action::flag_first:
            case Action::flag_second:
            case Action::flag_any: body.deleted = true; break;
            case Action::revive_any: body.deleted = false; break;
            case Action::nudge_first:
            case Action::nudge_second:
            case Action::nudge_any: nudge(body.box.x1, body.box.x2), nudge(body.box.y1, body.box.y2); break;
            case Action::move_any_here: body.box = here.box; break;
            case Action::spoil_any:
                if (scenario_.rules.has_nan) body.box.y2 = not_a_number;
                if (!scenario_.rules.has_nan) std::swap(body.box.y1, body.box.y2);
                break;
            case Action::change_layers: body.layer = random_.bits(), body.mask = ~body.mask; break;
            case Action::spawn: return spawn(any_set, {here.box, false, here.layer, here.mask});
            case Action::nest:
                if (nests_left_ > 0) --nests_left_, check();
                return;
#ifdef __cpp_exceptions
            case Action::raise: throw Raised{};
#endif
            default: return;
        }
        sets_[place.set][place.index] = body;
        stage_.put(place.set, place.index, body);
    }

    void nudge(int& low, int& high) {
        const int reach = scenario_.rules.reach;
        const int by = random_.between(-4, 4);
        for (int* end : {&low, &high}) {
            if (*end >= -reach && *end <= reach) *end = std::clamp(*end + by, -reach, reach);
        }
    }

    void spawn(std::size_t set, const Body& body) {
        stage_.put(set, sets_[set].size(), body);
        sets_[set].push_back(body);
    }

    const Scenario& scenario_;
    Stage& stage_;
    Random random_;
    std::vector<Body> sets_[2];
    Trace trace_;
    std::size_t step_ = 0, calls_left_ = 0, nests_left_ = 0;
};

// Empty if the traces are equal.
inline std::string first_difference(const Trace& expected, const Trace& actual) {
    const auto [want, got] = std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end());
    if (want == expected.end() && got == actual.end()) return {};
    const auto describe = [](const Trace& trace, Trace::const_iterator event) -> std::string {
        if (event == trace.end()) return "the end";
        const char* const names[] = {"shot(", "hit(", "hits_and_invalid(", "first_invalid(", "raised("};
        return names[event->kind] + std::to_string(event->first) + ", " + std::to_string(event->second) + ")";
    };
    return "event " + std::to_string(want - expected.begin()) + " should be " + describe(expected, want) +
           " but is " + describe(actual, got);
}

}  // namespace support
