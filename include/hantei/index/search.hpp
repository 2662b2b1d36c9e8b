// The one interface through which a query searches a set, whatever structure that has.
//
// A search offers the positions of objects that may be answers, each at most once. The query's own tests then
// decide, so every structure gives the same answers. A search shares nothing that it writes without
// synchronising, so threads may query one set at once. `SearchOf<Set>` is made from the set, and has:
//
//   accessor(), scratch()         to read objects by position, and for the query's memory
//   invalid()                     the invalid objects that it has skipped
//   overlap(probe, found)         calls found(j) for those that touch the probe's bounds, while it is true
//   overlap_in_order(probe)       returns the same in ascending order; once for each search
//   cast(probe, limit, visit)     calls visit(j) for at least those that the probe reaches by time `limit`
//   nearest(probe, limit, visit)  the same, for those within the distance `limit`
//   skips_deleted                 whether it offers only objects that are not deleted
//   is_read_live                  if so `overlap` ascends and callbacks may run in it; no `overlap_in_order`
//
// `visit` may lower `limit`, and ends the search by returning false. query/probes.hpp says what a probe has;
// it is valid.
#pragma once

#include <type_traits>

#include "index_search.hpp"
#include "scan_search.hpp"

namespace hantei::detail {

// Specialised for TileMap where that is defined.
template <class Set, class Enable = void>
struct SearchFor {
    using Type = std::conditional_t<Operand<Set>::is_indexed, IndexSearch<Set>, ScanSearch<Set>>;
};

template <class Set>
using SearchOf = typename SearchFor<Set>::Type;

}  // namespace hantei::detail
