// All that the rest of hantei calls in the broad phase. None of it is a template, so it can be compiled once.
#pragma once

#include "../simd/cpu.hpp"
#include "problem.hpp"

namespace hantei::detail {
inline namespace HANTEI_DETAIL_MODE {

// `simd` is a supported instruction set with vectors, or `scalar` in a build that has none. These are two
// functions so that a program which never asks for the scalar kernels does not compile them.
HANTEI_DETAIL_API const Kernels& vector_kernels(Simd simd);
HANTEI_DETAIL_API const Kernels& scalar_kernels();

// Returns whether it pays to cull a set of `many` objects that is checked against `few`, and if so writes the
// way to `out`. `first_of_many` are some of the large set's boxes. `arena` has `CullMap::bytes_per_object`
// for each of its objects, and must outlive `out`.
HANTEI_DETAIL_API bool plan_cull(const Kernels& kernels, const Boxes& few, const Boxes& first_of_many,
                                 std::size_t many, KeyKind kind, Arena arena, Cull& out);

// Appends the keys of the raw boxes to `out`, and counts the invalid ones instead. Unless `cull` is null, it
// may leave out those that touch nothing of the small set. The raw boxes and their ids may lie where the keys
// will go.
HANTEI_DETAIL_API void encode_boxes(const Kernels& kernels, const RawBoxes& raw, Encoding encoding,
                                    const Cull* cull, BoxStore& out, InvalidCount& invalid);

// Hands `receive` each pair of the problem whose boxes overlap and whose layers may meet, once, until it says
// stop. Batches are not empty, and if the problem keeps order, they are sorted and follow each other in loop
// order.
HANTEI_DETAIL_API void find_pairs(const Problem& problem, const Settings& settings, TakeScratch take,
                                  Receiver receive);

// As `find_pairs`, but it may leave out the pairs in which one box misses the other's band. The keys are not
// ranks.
HANTEI_DETAIL_API void search_in_pieces(const Problem& problem, const Settings& settings, TakeScratch take,
                                        Receiver receive);

// As `join.run`, but it may leave out the pairs that the problem's layers rule out.
HANTEI_DETAIL_API void join_by_layers(const Problem& problem, const Join& join, const JoinSets& sets,
                                      Arena arena);

}  // namespace HANTEI_DETAIL_MODE

// The kernels for `Simd::best`.
HANTEI_DETAIL_PRIVATE HANTEI_DETAIL_INLINE const Kernels& best_kernels() {
#ifdef HANTEI_FORCE_SIMD
    static const Kernels& best = best_simd() == Simd::scalar ? scalar_kernels() : vector_kernels(best_simd());
#else
    static const Kernels& best = vector_kernels(best_simd());
#endif
    return best;
}

}  // namespace hantei::detail

#ifndef HANTEI_SEPARATE_COMPILATION
#include "definitions.hpp"
#endif
