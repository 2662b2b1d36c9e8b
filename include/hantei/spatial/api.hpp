// Building and searching a Lookup. None of it is a template, so it can be compiled once.
#pragma once

#include "../broadphase/api.hpp"
#include "../core/function_ref.hpp"
#include "lookup.hpp"

namespace hantei::detail {

// Gives memory that lasts until it is called again.
using Allocate = FunctionRef<Arena(Bytes)>;

inline namespace HANTEI_DETAIL_MODE {

// `memory` has `Bvh::bytes` and must outlive the result. `building` has `Bvh::building_bytes`.
HANTEI_DETAIL_API Bvh build_bvh(const Boxes& boxes, KeyKind kind, Arena memory, Arena building);

// There is no grid if its lists would be too long, or if it would take more than `most_bytes` to build. The
// boxes and what `memory` gives must outlive the result.
HANTEI_DETAIL_API LooseGrid build_loose_grid(const Boxes& boxes, KeyKind kind, Bytes most_bytes,
                                             Allocate memory, Allocate building);

// For `Problem::probe_lookup`: adds a pair (probe, box) for each overlap. Returns whether they are in loop
// order.
HANTEI_DETAIL_API bool probe_lookup(const Kernels& kernels, const Lookup& lookup, const Boxes& probes,
                                    PairBuffer& out);

// Hands `found` the ids of the boxes that one probe overlaps, some at a time, until it returns false.
HANTEI_DETAIL_API void find_touching(const Kernels& kernels, const Lookup& lookup, const KeyBox& probe,
                                     FunctionRef<bool(Span<const Id>)> found);

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail

#ifndef HANTEI_SEPARATE_COMPILATION
#include "definitions.hpp"
#endif
