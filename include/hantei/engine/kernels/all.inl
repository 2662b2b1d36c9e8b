// Every kernel, written over the names of simd/scalar.hpp. The kernel tables state what each one does.
// No lambdas here: not every compiler gives them the surrounding target.

// clang-format off
#include "overlap.inl"
#include "arrange.inl"
#include "atlas.inl"
#include "bundles.inl"
#include "encode.inl"
#include "masks.inl"
#include "match.inl"
#include "sweep.inl"
// clang-format on

struct Tables {
    static constexpr Kernels search{
        simd,         stride,       lanes,      encode,     match_small,      measure,
        locate,       fill_columns, scan,       match_runs, match_neighbours, enclose_runs,
        open_bundles, fill_masks,   match_masks};
    static constexpr DoubleKernels doubles{narrow};
    static constexpr IndexKernels index{descend, search_atlas};
};
