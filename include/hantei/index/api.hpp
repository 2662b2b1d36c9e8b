// Building, changing and searching a Lookup. None of it is a template, so it can be compiled once.
#pragma once

#include "../broadphase/api.hpp"
#include "lookup_types.hpp"

namespace hantei::detail {

inline namespace HANTEI_DETAIL_MODE {

// `memory` has `LookupSizes::permanent` and `spare` has `LookupSizes::spare`. They and the boxes must outlive
// the result, which needs no destructor.
HANTEI_DETAIL_API Lookup* build_lookup(const BoxesById& boxes, Arena memory, Arena spare);

// See Lookup's members of these names.
HANTEI_DETAIL_API void optimise(const Lookup& lookup);
HANTEI_DETAIL_API void charge(const Lookup& lookup, std::size_t nanoseconds);
HANTEI_DETAIL_API void release_spare(Lookup& lookup);

// Gives it `LookupSizes::for_moves`, for ids below `capacity`. Until then it has no room for moves.
HANTEI_DETAIL_API void allow_moves(Lookup& lookup, std::size_t capacity, Arena memory);
HANTEI_DETAIL_API bool has_room_for_moves(const Lookup& lookup, std::size_t count);

// Tells it that the box with this id has changed. It may have become valid or invalid.
HANTEI_DETAIL_API void record_move(Lookup& lookup, Id id);

// A PairSearch for two sets, one of which has a lookup. It fails if the pairs are very many.
HANTEI_DETAIL_API bool look_up_pairs(const Problem& problem, const Settings& settings, TakeScratch take,
                                     Receiver receive);

// For a small probe with few hits: writes their ids in ascending order, and returns how many those are. If it
// returns more than `most_few`, it has written none, and `find_touching` must take over. `out` has room for
// `most_few` + 1 ids.
HANTEI_DETAIL_API std::size_t find_few(const Lookup& lookup, const KeyBox& probe, Id* out);

// Hands `found` the id of each box that the probe overlaps, once, until it returns false. It may leave out
// those that miss the probe's band.
HANTEI_DETAIL_API void find_touching(const Lookup& lookup, Among among, const KeyBox& probe, Band band,
                                     IdVisitor found);

// Sorts distinct ids below `end`. `arena` has `LookupSizes::for_sorting`.
HANTEI_DETAIL_API void sort_ids(Span<Id> ids, std::size_t end, Arena arena);

HANTEI_DETAIL_API Hierarchy hierarchy_of(const Lookup& lookup);

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail

#ifndef HANTEI_SEPARATE_COMPILATION
#include "definitions.hpp"
#endif
