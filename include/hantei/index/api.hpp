// Building and searching a Lookup. None of it is a template, so it can be compiled once.
#pragma once

#include "lookup.hpp"

namespace hantei::detail {

// Is told the ids of some boxes. Returns whether to go on.
using IdVisitor = FunctionRef<bool(Span<const Id>)>;

// Which of an Index's boxes a search looks at.
enum class Among { all, moved };

inline namespace HANTEI_DETAIL_MODE {

// `memory` has `Lookup::own_bytes` and `spare` has `Lookup::spare_bytes`. They and the boxes must outlive the
// result, which needs no destructor.
HANTEI_DETAIL_API Lookup* build_lookup(const BoxesById& set, Arena memory, Arena spare);

// Builds the well-packed BVH and the loose grid, unless that has been begun.
HANTEI_DETAIL_API void optimise(const Lookup& lookup);

// Adds time that optimising would have saved, and optimises once the sum is as much as that costs.
HANTEI_DETAIL_API void charge(const Lookup& lookup, std::size_t nanoseconds);

// A PairSearch for two sets, one of which has a lookup. Its time and memory follow the other set and the
// hits. It fails if the pairs are very many.
HANTEI_DETAIL_API bool look_up_pairs(const Problem& problem, const Settings& settings, TakeScratch take,
                                     Receiver receive);

// For a small probe with few hits: writes their ids in ascending order, and returns how many those are. If it
// returns more than `most_few`, it has written none, and `find_touching` must take over. `out` has room for
// `most_few` + 1 ids.
HANTEI_DETAIL_API std::size_t find_few(const Lookup& lookup, KeyBox probe, Id* out);

// Hands `found` the id of each box that the probe overlaps, once, until it returns false, and returns whether
// it never did. It may leave out those that miss the probe's band.
HANTEI_DETAIL_API bool find_touching(const Lookup& lookup, Among among, const KeyBox& probe, Band band,
                                     IdVisitor found);

// Sorts distinct ids below `end`.
HANTEI_DETAIL_API void sort_ids(Span<Id> ids, std::size_t end, TakeScratch take);

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail

#ifndef HANTEI_SEPARATE_COMPILATION
#include "definitions.hpp"
#endif
