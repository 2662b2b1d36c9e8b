// The functions that api.hpp declares.
#pragma once

#include "api.hpp"
#include "cull.hpp"
#include "kernels.hpp"
#include "layers.hpp"
#include "pieces.hpp"
#include "search.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): they are inline, or else only one file includes this
namespace hantei::detail {
inline namespace HANTEI_DETAIL_MODE {

HANTEI_DETAIL_API const Kernels& vector_kernels([[maybe_unused]] Simd simd) {
#ifdef HANTEI_DETAIL_AVX
    if (simd == Simd::avx512) return avx512::kernel_table;
    if (simd == Simd::avx2) return avx2::kernel_table;
#endif
#if defined(HANTEI_DETAIL_X86)
    return sse2::kernel_table;
#elif defined(HANTEI_DETAIL_NEON)
    return neon::kernel_table;
#elif defined(HANTEI_DETAIL_WASM)
    return wasm::kernel_table;
#else
    return scalar::kernel_table;
#endif
}

HANTEI_DETAIL_API const Kernels& scalar_kernels() { return scalar::kernel_table; }

HANTEI_DETAIL_API bool plan_cull(const Kernels& kernels, const Boxes& few, const Boxes& first_of_many,
                                 std::size_t many, Encoding encoding, Arena arena, Cull& out) {
    return CullPlanner::plan(kernels.lanes, few, first_of_many, many, encoding, arena, out);
}

HANTEI_DETAIL_API void encode_boxes(const Kernels& kernels, const RawBoxes& raw, Encoding encoding,
                                    const Cull* cull, BoxStore& out, InvalidCount& invalid) {
    if (!cull) return kernels.encode(raw, encoding, out, invalid);
    const RawBoxes kept =
        CullPlanner::apply(kernels, *cull, raw, encoding, out.box + out.count, out.id + out.count);
    if (kept.count > 0) kernels.encode(kept, encoding, out, invalid);
}

HANTEI_DETAIL_API bool find_pairs(const Problem& problem, const Settings& settings, TakeScratch take,
                                  Receiver receive) {
    Search(problem, settings, take, receive).run();
    return true;
}

HANTEI_DETAIL_API bool search_in_pieces(PairSearch search, const Problem& problem, const Bands& bands,
                                        const Settings& settings, TakeScratch take, Receiver receive) {
    return split_and_search(search, problem, bands, settings, take, receive);
}

HANTEI_DETAIL_API void join_by_layers(const Problem& problem, const Join& join, const Sides& sides,
                                      Arena arena) {
    LayeredJoin::run(problem, join, sides, arena);
}

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail
// NOLINTEND(misc-definitions-in-headers)
