// Compiles the broad phase's kernels once for each instruction set.
#pragma once

#include "../core/bits.hpp"
#include "../simd/avx2.hpp"
#include "../simd/avx512.hpp"
#include "../simd/neon.hpp"
#include "../simd/scalar.hpp"
#include "../simd/sse2.hpp"
#include "../simd/wasm.hpp"
#include "kernel_table.hpp"
#include "tuning.hpp"

#define HANTEI_DETAIL_KERNELS "../broadphase/kernels/all.inl"
#include "../simd/each_target.inl"
