// A Checker's settings.
#pragma once

#include <cstddef>

#include "../core/edges.hpp"
#include "../core/executor.hpp"
#include "../core/memory.hpp"
#include "../core/scratch.hpp"
#include "../engine/kernels.hpp"
#include "../engine/problem.hpp"
#include "../simd/cpu.hpp"

namespace hantei {

/// The settings of a `Checker`. Only `edges` can change a result. Set members by name: more may be added.
struct Options {
    Edges edges = Edges::closed;

    /// Forces an instruction set. One that is not `supported` raises `Error`.
    Simd simd = Simd::best;

    /// The most memory for pairs that wait for their callback, beyond 128 bytes an object. Any value works;
    /// a check whose pairs do not fit takes several passes.
    std::size_t pair_buffer_bytes = std::size_t{32} << 20;

    /// Where scratch memory comes from.
    Memory memory = {};

    /// Runs large searches on several threads; callbacks stay on the calling one. It must outlive the
    /// `Checker`.
    Executor* executor = nullptr;
};

namespace detail {

// All that a check needs besides its arguments.
struct Context {
    explicit Context(const Options& chosen) : options(chosen), kernels(&kernels_for(chosen.simd)) {}

    HANTEI_DETAIL_INLINE Context(Edges edges, const Memory& memory) : kernels(&best_kernels()) {
        options.edges = edges, options.memory = memory;
    }

    Settings settings() const { return {kernels, options.pair_buffer_bytes, options.executor}; }

    Options options;
    const Kernels* kernels;
    BlockPool pool;
};

}  // namespace detail
}  // namespace hantei
