// A Checker's settings.
#pragma once

#include <cstddef>

#include "../broadphase/api.hpp"
#include "../core/edges.hpp"
#include "../core/error.hpp"
#include "../core/executor.hpp"
#include "../core/memory.hpp"
#include "../core/scratch.hpp"
#include "../simd/cpu.hpp"

namespace hantei {

/// The order in which a check delivers its pairs.
enum class Order {
    loop,  ///< That of the nested loop, on every platform.
    /// Whichever is fastest. Each pair still comes at most once, with `i < j` in a self check, and flags and
    /// `Flow` still count. The same input gives the same order with the same options, build and machine.
    /// Swept checks and a `Tracker` keep their own order.
    any,
};

/// The settings of a `Checker`. Only `edges` and `order` can change a result. Set members by name: more may
/// be added.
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

    /// `Order::any` saves the sorting of the pairs.
    Order order = Order::loop;
};

namespace detail {

inline const Kernels& kernels_for(Simd simd) {
    if (simd == Simd::best) return best_kernels();
    if (!supported(simd))
        fail(
            "hantei: this build or machine cannot run that instruction set; ask hantei::supported() or use "
            "Simd::best");
    return simd == Simd::scalar ? scalar_kernels() : vector_kernels(simd);
}

// All that a check needs besides its arguments.
struct Context {
    explicit Context(const Options& chosen) : options(chosen), kernels(&kernels_for(chosen.simd)) {}

    HANTEI_DETAIL_INLINE Context(Edges edges, const Memory& memory) : kernels(&best_kernels()) {
        options.edges = edges;
        options.memory = memory;
    }

    HANTEI_DETAIL_INLINE Settings settings() const {
        return {kernels, options.pair_buffer_bytes, options.executor, hooks};
    }

    Options options;
    const Kernels* kernels;
    PlannerHooks* hooks = nullptr;
    BlockPool pool;
};

}  // namespace detail
}  // namespace hantei
