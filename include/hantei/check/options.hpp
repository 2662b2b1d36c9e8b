// A Checker's settings.
#pragma once

#include <atomic>

#include "../broadphase/api.hpp"
#include "../core/edges.hpp"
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

// A program compiles the scalar kernels only if it may ask for them, and then notes them here. All kernels
// give the same answers, so a library that was loaded after the Checker was made can do without.
HANTEI_DETAIL_PRIVATE inline std::atomic<const Kernels*> known_scalar_kernels{nullptr};

// All that a check needs besides its arguments. It points at no table of code, since a game may unload the
// library that made it.
struct Context {
    explicit Context(const Options& chosen) : options(chosen) {
        if (!supported(chosen.simd))
            fail(
                "hantei: this build or machine cannot run that instruction set; ask hantei::supported() or "
                "use Simd::best");
        if (chosen.simd == Simd::scalar) known_scalar_kernels = &scalar_kernels();
    }

    HANTEI_DETAIL_INLINE Context(Edges edges, const Memory& memory) {
        options.edges = edges;
        options.memory = memory;
    }

    HANTEI_DETAIL_INLINE Settings settings() const {
        const Kernels* const chosen =
            HANTEI_DETAIL_LIKELY(options.simd == Simd::best) ? nullptr : forced_kernels();
        return {chosen ? chosen : &best_kernels(), options.pair_buffer_bytes, options.executor, hooks};
    }

    HANTEI_DETAIL_NOINLINE const Kernels* forced_kernels() const {
        return options.simd == Simd::scalar ? known_scalar_kernels.load() : &vector_kernels(options.simd);
    }

    Options options;
    PlannerHooks* hooks = nullptr;
    BlockPool pool;
};

}  // namespace detail
}  // namespace hantei
