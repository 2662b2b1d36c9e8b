// A test of a check as plain data, free of any coordinate type or container.
//
// Coordinates are points of an integer lattice. The reference loop compares those integers, and the library
// is given their images under a strictly increasing map (coordinates.hpp), so both must make the same calls.
#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>
#include <hantei/core/aabb.hpp>
#include <hantei/core/edges.hpp>
#include <vector>

namespace support {

using Box = hantei::Aabb<int>;

inline constexpr int not_a_number = INT_MIN;
inline constexpr int endless = 1 << 29;  // Infinity, or an integer type's last value.
inline constexpr int widest_reach = (1 << 22) - 1;

struct Body {
    Box box{};
    bool deleted = false;
    std::uint64_t layer = ~std::uint64_t{0}, mask = ~std::uint64_t{0};
};

enum class Pairing { two_sets, same_set_twice, self, others };

// How the lattice lies in a coordinate type.
enum class Spacing {
    plain,
    far_away,    // Neighbouring values, far from the origin.
    two_ends,    // Likewise, in two groups that no one origin suits.
    full_range,  // Over all the type's orders of magnitude.
    denormal,
};
inline constexpr std::size_t spacing_count = 5;

// What a callback does.
enum class Action : std::uint8_t {
    nothing,
    flag_first,
    flag_second,
    flag_any,
    revive_any,
    nudge_first,
    nudge_second,
    nudge_any,
    move_any_here,
    spoil_any,
    change_layers,
    spawn,
    next_object,
    nest,
    stop,
    raise,
};
inline constexpr std::size_t action_count = 16;

// What differs between the ways of holding a set, as far as a scenario must know.
struct Rules {
    int reach = widest_reach;  // Finite coordinates lie in [-reach, reach].
    bool has_nan = false;
    bool has_layers = false;
    bool has_index = false;
    bool has_second_callback = false;
    bool deleted_is_null = false;
    bool has_two_sets_only = false;
};

struct Scenario {
    Rules rules;
    std::vector<Body> sets[2];
    bool indexed[2] = {false, false};
    Pairing pairing = Pairing::two_sets;
    hantei::Edges edges = hantei::Edges::closed;
    Spacing spacing = Spacing::plain;
    std::vector<Action> script{Action::nothing};  // One for each call, round and round.
    std::uint64_t seed = 0;                       // Picks the objects that actions apply to.
    int rounds = 1;                               // An Index is rebuilt before the third.
    std::size_t most_calls = 20000;               // Then the round is stopped.

    std::size_t second_set() const { return pairing == Pairing::two_sets ? 1 : 0; }
};

}  // namespace support
