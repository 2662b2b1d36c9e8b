// Every kernel, written over the names of simd/scalar.hpp. kernel_table.hpp states what each one does.
//
// Kernels copy their arguments into local variables. A vector store may alias anything, so the compiler would
// otherwise load them again after each one.

// clang-format off
#include "common.inl"
#include "encode.inl"
#include "cull.inl"
#include "brute_force.inl"
#include "grid.inl"
#include "strips.inl"
#include "pairs.inl"
// clang-format on

inline constexpr Kernels kernel_table{simd,
                                      lanes,
                                      encode,
                                      cull,
                                      transpose_boxes,
                                      test_block,
                                      scan,
                                      scan_few_targets,
                                      place,
                                      fill_table,
                                      sweep,
                                      place_probes,
                                      test_runs,
                                      find_strips,
                                      drop_ghosts,
                                      is_sorted,
                                      counts_to_starts,
                                      pack,
                                      unpack,
                                      finish_sort};
