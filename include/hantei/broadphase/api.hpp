// All that the rest of hantei calls in the broad phase. None of it is a template, so it can be compiled once.
#pragma once

#include "../simd/cpu.hpp"
#include "problem.hpp"

namespace hantei::detail {
inline namespace HANTEI_DETAIL_MODE {

// `simd` must be supported, and neither `best` nor `scalar` unless the build has no vector instructions. The two are
// apart so that a program which never asks for the scalar kernels does not compile them.
HANTEI_DETAIL_API const Kernels& vector_kernels(Simd simd);
HANTEI_DETAIL_API const Kernels& scalar_kernels();

// Appends the keys of the raw boxes to `out`, and counts the invalid ones instead. If there are any `windows`, it
// also leaves out the boxes that touch none of them. The raw boxes and their ids may lie where the keys will go.
HANTEI_DETAIL_API void encode_boxes(const Kernels& kernels, const RawBoxes& raw, Encoding encoding,
                                    Span<const KeyBox> windows, BoxStore& out, InvalidCount& invalid);

// The windows with which to cull a set of `many` objects that is checked against `few`; none if culling would not
// pay. They may lie in `room`.
HANTEI_DETAIL_API Span<const KeyBox> culling_windows(const Kernels& kernels, const Boxes& few, std::size_t many,
                                                     KeyBox& room);

// Hands `receive` each pair of the problem whose boxes overlap and whose layers may meet, once, until it says stop.
// Batches are not empty, and if the problem keeps order, they are sorted and follow each other in loop order.
HANTEI_DETAIL_API void find_pairs(const Problem& problem, const Settings& settings, TakeScratch take,
                                  Receiver receive);

// For `Problem::join_by_layers`.
HANTEI_DETAIL_API void join_by_layers(const Problem& problem, const Join& join, const Sides& sides, Arena arena);

}  // namespace HANTEI_DETAIL_MODE

// The kernels for `Simd::best`.
HANTEI_DETAIL_INLINE const Kernels& best_kernels() {
#ifdef HANTEI_FORCE_SIMD
    static const Kernels& best = best_simd() == Simd::scalar ? scalar_kernels() : vector_kernels(best_simd());
#elif defined(HANTEI_DETAIL_X86) || defined(HANTEI_DETAIL_NEON)
    static const Kernels& best = vector_kernels(best_simd());
#else
    static const Kernels& best = scalar_kernels();
#endif
    return best;
}

}  // namespace hantei::detail

#ifndef HANTEI_SEPARATE_COMPILATION
#include "definitions.hpp"
#endif
