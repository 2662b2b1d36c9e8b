// The functions that api.hpp declares.
#pragma once

#include "api.hpp"
#include "cull.hpp"
#include "kernels.hpp"
#include "layers.hpp"
#include "pieces.hpp"
#include "search.hpp"
#include "shear.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): they are inline, or else only one file includes this
namespace hantei::detail {
inline namespace HANTEI_DETAIL_MODE {

HANTEI_DETAIL_API const Kernels& vector_kernels([[maybe_unused]] Simd simd) {
    HANTEI_DETAIL_ASSERT(simd != Simd::best && supported(simd));
    return HANTEI_DETAIL_VECTOR_TABLE(simd, kernel_table);
}

HANTEI_DETAIL_API const Kernels& scalar_kernels() { return scalar::kernel_table; }

HANTEI_DETAIL_API bool plan_cull(const Kernels& kernels, const Boxes& few, const Boxes& first_of_many,
                                 std::size_t many, KeyKind kind, Arena arena, Cull& out) {
    return CullPlanner::plan(kernels.lanes, few, first_of_many, many, kind, arena, out);
}

HANTEI_DETAIL_API void encode_boxes(const Kernels& kernels, const RawBoxes& raw, Encoding encoding,
                                    const Cull* cull, BoxStore& out, InvalidCount& invalid) {
    if (!cull) return kernels.encode(raw, encoding, out, invalid);
    const RawBoxes kept =
        CullPlanner::apply(kernels, *cull, raw, encoding, out.box + out.count, out.id + out.count);
    if (kept.count > 0) kernels.encode(kept, encoding, out, invalid);
}

HANTEI_DETAIL_API void find_pairs(const Problem& problem, const Settings& settings, TakeScratch take,
                                  Receiver receive) {
    HANTEI_DETAIL_ASSERT(!problem.a.lookup && !problem.b.lookup);
    HANTEI_DETAIL_ASSERT(problem.a.boxes.count <= problem.a.size && problem.b.boxes.count <= problem.b.size);
    Search(problem, settings, take, receive).run();
}

HANTEI_DETAIL_API void search_in_pieces(const Problem& problem, const Settings& settings, TakeScratch take,
                                        Receiver receive) {
    std::optional<Shear> shear = Shear::of(problem);
    if (!shear || !shear->run(problem, settings, take, receive))
        split_and_search(problem, settings, take, receive);
}

HANTEI_DETAIL_API void join_by_layers(const Problem& problem, const Join& join, const JoinSets& sets,
                                      Arena arena) {
    LayeredJoin::run(problem, join, sets, arena);
}

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail
// NOLINTEND(misc-definitions-in-headers)
