// Every kernel, written over the names of simd/scalar.hpp. kernel_table.hpp states what each one does.
// No lambdas here: not every compiler gives them the surrounding target.

// clang-format off
#include "overlap.inl"
#include "arrange.inl"
#include "encode.inl"
#include "match.inl"
#include "sweep.inl"
// clang-format on

struct Tables {
    static constexpr Kernels search{simd,   stride,       lanes, encode,     match_small,     measure,
                                    locate, fill_columns, scan,  match_runs, match_neighbours};
    static constexpr DoubleKernels doubles{narrow};
    static constexpr TreeKernels tree{descend};
};
