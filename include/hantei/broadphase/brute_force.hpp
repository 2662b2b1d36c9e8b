// The nested loop, a vector of targets at a time. It needs no preparation but one copy of the targets, and it finds
// pairs in loop order, so it can stop as soon as the callbacks have had enough.
#pragma once

#include <cstddef>

#include "kernel_table.hpp"

namespace hantei::detail {

class BruteForce {
public:
    HANTEI_DETAIL_INLINE static Bytes bytes(std::size_t targets) { return BoxArrays::bytes(targets); }

    // With `is_self`, the probes are the first of the targets.
    HANTEI_DETAIL_INLINE BruteForce(const Kernels& kernels, const Boxes& probes, const Boxes& targets, bool is_self, Arena arena)
        : kernels_(kernels), scan_{probes, targets, BoxArrays::take(arena, targets.count), is_self} {
        kernels.transpose(targets, scan_.arrays);
    }

    // The position of the probe that is next, or half done.
    HANTEI_DETAIL_INLINE std::size_t probe() const { return scan_.probe; }
    HANTEI_DETAIL_INLINE void go_to_probe(std::size_t position) { scan_.go_to_probe(position); }

    // Adds some more pairs, of the probes before `end_probe`. It pauses at the latest when `out` has overflowed.
    HANTEI_DETAIL_INLINE void go_on(std::size_t end_probe, PairBuffer& out) { kernels_.scan(scan_, end_probe, out); }

private:
    const Kernels& kernels_;
    Scan scan_;
};

}  // namespace hantei::detail
