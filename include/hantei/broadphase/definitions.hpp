// The functions that api.hpp declares.
#pragma once

#include "api.hpp"
#include "kernels.hpp"
#include "layers.hpp"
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
#else
    return scalar::kernel_table;
#endif
}

HANTEI_DETAIL_API const Kernels& scalar_kernels() { return scalar::kernel_table; }

HANTEI_DETAIL_API void encode_boxes(const Kernels& kernels, const RawBoxes& raw, Encoding encoding,
                                    Span<const KeyBox> windows, BoxStore& out, InvalidCount& invalid) {
    kernels.encode(raw, encoding, windows, out, invalid);
}

HANTEI_DETAIL_API Span<const KeyBox> culling_windows(const Kernels& kernels, const Boxes& few, std::size_t many,
                                                     KeyBox& room) {
    if (many < tuning::cull_ratio * few.count + tuning::least_culled) return {};
    if (few.count > 0 && few.count <= tuning::cull_windows_per_lane * kernels.lanes) return {few.box, few.count};
    room = no_keys;
    for (std::size_t k = 0; k < few.count; ++k) room = enclose(room, few.box[k]);
    return {&room, 1};
}

HANTEI_DETAIL_API void find_pairs(const Problem& problem, const Settings& settings, TakeScratch take,
                                  Receiver receive) {
    Search(problem, settings, take, receive).run();
}

HANTEI_DETAIL_API void join_by_layers(const Problem& problem, const Join& join, const Sides& sides, Arena arena) {
    LayeredJoin::run(problem, join, sides, arena);
}

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail
// NOLINTEND(misc-definitions-in-headers)
