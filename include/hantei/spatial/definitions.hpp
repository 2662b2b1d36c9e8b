// The functions that api.hpp declares.
#pragma once

#include "api.hpp"
#include "bvh_build.hpp"
#include "lookup_search.hpp"
#include "loose_grid_build.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): they are inline, or else only one file includes this
namespace hantei::detail {
inline namespace HANTEI_DETAIL_MODE {

HANTEI_DETAIL_API Bvh build_bvh(const Boxes& boxes, KeyKind kind, Arena memory, Arena building) {
    return BvhBuilder(boxes, kind, building).build(memory);
}

HANTEI_DETAIL_API LooseGrid build_loose_grid(const Boxes& boxes, KeyKind kind, Bytes most_bytes,
                                             Allocate memory, Allocate building) {
    return LooseGridBuilder(boxes, kind).build(most_bytes, memory, building);
}

HANTEI_DETAIL_API bool probe_lookup(const Kernels& kernels, const Lookup& lookup, const Boxes& probes,
                                    PairBuffer& out) {
    return LookupSearch(kernels, lookup).probe(probes, out);
}

HANTEI_DETAIL_API void find_touching(const Kernels& kernels, const Lookup& lookup, const KeyBox& probe,
                                     FunctionRef<bool(Span<const Id>)> found) {
    LookupSearch(kernels, lookup).find_touching(probe, found);
}

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail
// NOLINTEND(misc-definitions-in-headers)
