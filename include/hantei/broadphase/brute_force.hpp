// The nested loop, a vector of boxes at a time. It needs next to no preparation, and it finds
// pairs in loop order, so it can stop as soon as the callbacks have had enough.
#pragma once

#include <cstddef>

#include "kernel_table.hpp"
#include "tuning.hpp"

namespace hantei::detail {

class BruteForce {
public:
    HANTEI_DETAIL_INLINE static Bytes bytes(std::size_t targets) { return BoxArrays::bytes(targets); }

    // With `is_self`, the probes are the first of the targets.
    HANTEI_DETAIL_INLINE BruteForce(const Kernels& kernels, const Boxes& probes, const Boxes& targets,
                                    bool is_self, Arena arena)
        : kernels_(kernels),
          scan_{probes, targets, {}, is_self},
          arena_(arena),
          has_probes_in_lanes_(targets.count <= few_targets &&
                               (probes.count >= kernels.lanes / 2 ||
                                targets.count <= tuning::targets_per_probe * probes.count)) {}

    // The position of the probe that is next, or half done.
    HANTEI_DETAIL_INLINE std::size_t probe() const { return scan_.probe; }
    HANTEI_DETAIL_INLINE void go_to_probe(std::size_t position) { scan_.go_to_probe(position); }

    // Adds some more pairs, of the probes before `end_probe`. It pauses at the latest when `out` has
    // overflowed.
    HANTEI_DETAIL_INLINE void go_on(std::size_t end_probe, PairBuffer& out) {
        const std::size_t first = scan_.probe;
        if (HANTEI_DETAIL_LIKELY(has_probes_in_lanes_)) {
            kernels_.scan_few_targets(scan_, end_probe, out);
            // Where a few rows fill the buffer, it would test the rest of their vector again and again.
            has_probes_in_lanes_ = scan_.probe - first >= kernels_.lanes;
            return;
        }
        if (!scan_.arrays.x1) {
            scan_.arrays = BoxArrays::take(arena_, scan_.targets.count);
            kernels_.transpose(scan_.targets, scan_.arrays);
        }
        kernels_.scan(scan_, end_probe, out);
    }

private:
    const Kernels& kernels_;
    Scan scan_;
    Arena arena_;
    bool has_probes_in_lanes_;
};

}  // namespace hantei::detail
