// The planner: the one place that chooses a method.
#pragma once

#include <cstddef>

#include "kernel_table.hpp"
#include "tuning.hpp"

namespace hantei::detail {

// What the planner knows of a check, or of a piece of one.
struct Situation {
    std::size_t a = 0, b = 0;  // How many boxes; `b` is 0 for a set against itself.
    bool is_self = false;
    bool has_lookup = false;  // Whether the larger side is an Index.
    std::size_t workers = 1;
    bool is_whole_check = false;
    MethodSet failed = {};      // The methods that have been tried on it.
    bool lacks_memory = false;  // Whether one of those failed for want of memory.
};

// Both costs are counted in vector tests.
HANTEI_DETAIL_INLINE bool is_brute_force_cheapest(const Situation& at, unsigned lanes) {
    const std::uint64_t fewer = at.is_self ? at.a / 2 : smaller(at.a, at.b), more = larger(at.a, at.b);
    const std::uint64_t per_box = at.is_self ? tuning::join_steps_per_box_self : tuning::join_steps_per_box;
    return fewer * more <= lanes * (tuning::join_fixed_steps + per_box * (at.a + at.b));
}

HANTEI_DETAIL_INLINE Method plan(const Situation& at, unsigned lanes, const PlannerHooks* hooks) {
    MethodSet ruled_out = at.failed;
    if (!at.has_lookup) ruled_out.add(Method::lookup);
    if (hooks) {
        ruled_out.add(hooks->disabled);
        if (hooks->forced && at.is_whole_check && !ruled_out.has(*hooks->forced)) return *hooks->forced;
    }

    if (!ruled_out.has(Method::lookup)) return Method::lookup;
    if (is_brute_force_cheapest(at, lanes)) return Method::brute_force;
    // Strips make pieces that fit the cache, and that workers can share.
    const std::size_t in_table = at.is_self ? at.a : 2 * smaller(at.a, at.b);
    if ((in_table > tuning::most_grid_boxes || at.workers > 1) && !ruled_out.has(Method::strips))
        return Method::strips;
    if (!ruled_out.has(Method::grid)) return Method::grid;
    // No one size of cell suits these boxes, but it may suit each part of them.
    if (!ruled_out.has(Method::strips)) return Method::strips;
    if (at.lacks_memory && !ruled_out.has(Method::halves)) return Method::halves;
    // No line parts these boxes, so a large share of them do overlap.
    return Method::brute_force;
}

}  // namespace hantei::detail
