// The library as a stage. A rig hides the types of its sets, so that all else in a test is compiled once.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <hantei/hitcheck.hpp>
#include <hantei/index.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "coordinates.hpp"
#include "kernels.hpp"
#include "layouts.hpp"
#include "reference_loop.hpp"
#include "rounds.hpp"

namespace support {

template <class T>
struct Thing {
    hantei::Aabb<T> hitbox{};
    bool deleted = false;
    std::size_t index = 0;
    std::uint64_t layer = 0, mask = 0;
};

// The plainest kind of set. Other kinds derive from it, or offer the same members.
template <class T, class Container = std::vector<Thing<T>>>
struct Things {
    using Coordinate = T;
    static constexpr bool has_layers = false, deleted_is_null = false;

    Container things;

    Container& set() { return things; }

    template <class Fill>
    void put(std::size_t index, Fill fill) {
        if (index == things.size()) things.emplace_back();
        fill(*std::next(things.begin(), static_cast<std::ptrdiff_t>(index)));
    }

    static std::size_t index_of(const Thing<T>& thing) { return thing.index; }
};

template <class T>
struct LayeredThings : Things<T> {
    static constexpr bool has_layers = true;

    auto set() { return hantei::view(this->things).layers(&Thing<T>::layer, &Thing<T>::mask); }
};

// Each form of a check that a rig offers takes time to compile.
enum Feature : unsigned { with_second_callback = 1, with_index = 2, two_sets_only = 4 };

template <class Kind, unsigned Features>
class LibraryStage final : public Stage {
    using T = typename Kind::Coordinate;

public:
    LibraryStage(const Scenario& scenario, hantei::Checker& checker)
        : scenario_(scenario), checker_(checker) {}

    void put(std::size_t set, std::size_t index, const Body& body) override {
        sets_[set].put(index, [&](Thing<T>& thing) {
            write_box(thing.hitbox, body.box, scenario_.spacing);
            thing.deleted = body.deleted, thing.index = index, thing.layer = body.layer,
            thing.mask = body.mask;
        });
    }

    void build_indexes() override {
        if constexpr (has_index) {
            for (std::size_t set = 0; set < 2; ++set) {
                if (scenario_.indexed[set]) indexes_[set].rebuild(sets_[set].set());
            }
        }
    }

    hantei::Result check(Play& play) override {
        const Callback<Event::shot> shot{play};
        if constexpr ((Features & with_second_callback) != 0) {
            return check_with(shot, Callback<Event::hit>{play});
        } else {
            return check_with(shot);
        }
    }

private:
    static constexpr bool has_index = (Features & with_index) != 0;
    using Index = hantei::Index<std::remove_reference_t<decltype(std::declval<Kind&>().set())>>;

    template <Event::Kind Which>
    struct Callback {
        Play& play;

        template <class Object>
        hantei::Flow operator()(Object& p, Object& q) const {
            return play.call(Which, Kind::index_of(Which == Event::shot ? p : q),
                             Kind::index_of(Which == Event::shot ? q : p));
        }
    };

    template <class... Callbacks>
    hantei::Result check_with(const Callbacks&... callbacks) {
        const std::size_t second = scenario_.second_set();
        if constexpr (has_index) {
            if (!scenario_.indexed[0]) return checker_.hitcheck(sets_[0].set(), indexes_[1], callbacks...);
            if (!scenario_.indexed[second])
                return checker_.hitcheck(indexes_[0], sets_[1].set(), callbacks...);
            return check_alike(indexes_[0], indexes_[second], callbacks...);
        } else {
            return check_alike(sets_[0].set(), sets_[second].set(), callbacks...);
        }
    }

    template <class Set, class... Callbacks>
    hantei::Result check_alike(Set&& a, Set&& b, const Callbacks&... callbacks) {
        if constexpr ((Features & two_sets_only) == 0) {
            if (scenario_.pairing == Pairing::self) return checker_.hitcheck_self(a, callbacks...);
            if (scenario_.pairing == Pairing::others) return checker_.hitcheck_others(a, callbacks...);
        }
        return checker_.hitcheck(a, b, callbacks...);
    }

    const Scenario& scenario_;
    hantei::Checker& checker_;
    Kind sets_[2];
    std::conditional_t<has_index, Index, char> indexes_[2];
};

struct Rig {
    const char* name;
    Rules rules;
    Trace (*perform)(const Scenario&, hantei::Checker&);

    Trace trace(const Scenario& scenario, hantei::Options options = {},
                hantei::detail::PlannerHooks* hooks = nullptr) const {
        options.edges = scenario.edges;
        hantei::Checker checker(options);
        hantei::detail::TestAccess::attach(checker, hooks);
        return perform(scenario, checker);
    }
};

template <class Kind, unsigned Features = 0>
Rig rig(const char* name) {
    using T = typename Kind::Coordinate;
    const Rules rules{reach_of<T>,
                      std::is_floating_point_v<T>,
                      Kind::has_layers,
                      (Features & with_index) != 0,
                      (Features & with_second_callback) != 0,
                      Kind::deleted_is_null,
                      (Features & two_sets_only) != 0};
    return {name, rules, [](const Scenario& scenario, hantei::Checker& checker) {
                LibraryStage<Kind, Features> stage(scenario, checker);
                return Play(scenario, stage).perform();
            }};
}

// How the library differs from the reference loop on any kernel; empty if it does not. The kernels take turns
// at having a tiny pair buffer.
inline std::string disagreement(const Rig& rig, const Scenario& scenario, const Trace& expected) {
    hantei::Options options;
    const std::size_t buffers[] = {options.pair_buffer_bytes, 0, options.pair_buffer_bytes, 20000};
    std::uint64_t turn = scenario.seed;
    for (const hantei::Simd simd : supported_kernels()) {
        options.simd = simd, options.pair_buffer_bytes = buffers[turn++ % 4];
        const std::string difference = first_difference(expected, rig.trace(scenario, options));
        if (difference.empty()) continue;
        const auto field = [](const char* name, auto value) {
            return name + std::to_string(static_cast<std::size_t>(value));
        };
        return difference + " (" + rig.name + ", " + name_of(simd) +
               field(", buffer ", options.pair_buffer_bytes) + field(", sizes ", scenario.sets[0].size()) +
               field(" and ", scenario.sets[1].size()) + field(", indexed ", scenario.indexed[0]) +
               field(" and ", scenario.indexed[1]) + field(", pairing ", scenario.pairing) +
               field(", edges ", scenario.edges) + field(", spacing ", scenario.spacing) + ")";
    }
    return {};
}

inline std::string disagreement(const Rig& rig, const Scenario& scenario) {
    return disagreement(rig, scenario, reference_trace(scenario));
}

// The first disagreement in `count` seeded scenarios. HANTEI_TESTS_EFFORT in the environment multiplies that.
inline std::string disagreement_in_any(const Rig& rig, std::size_t count, std::size_t most_objects) {
    count = rounds(count);
    if (const char* effort = std::getenv("HANTEI_TESTS_EFFORT")) count *= std::strtoul(effort, nullptr, 10);
    std::uint64_t seed = most_objects;
    for (const char* letter = rig.name; *letter != 0; ++letter)
        seed = seed * 31 + static_cast<unsigned char>(*letter);
    for (std::size_t k = 0; k < count; ++k) {
        const std::string found = disagreement(rig, any_scenario(rig.rules, seed + k, most_objects));
        if (!found.empty()) return "scenario " + std::to_string(k) + ": " + found;
    }
    return {};
}

}  // namespace support
