// The join for a side with no more boxes than a vector has bits. For every bin of each axis, a table holds
// the bits of the boxes that have started and of those that have ended, so four lookups give a probe's
// candidates, in order. Nothing is moved or sorted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../core/arena.hpp"
#include "../core/bits.hpp"
#include "kernel_table.hpp"

namespace hantei::detail {

class MaskJoin {
public:
    MaskJoin(const Kernels& kernels, KeyKind kind) : kernels_(kernels), kind_(kind) {}

    HANTEI_DETAIL_NOINLINE Yield attempt(const Sides& sides, Arena arena, PairSink& sink) const {
        // Sorting swapped pairs costs more than a somewhat fuller table.
        const std::size_t most = 32 * std::size_t{kernels_.lanes};
        const bool is_swapped = sides.b.count > smaller(most, 2 * sides.a.count);
        const Boxes probes = is_swapped ? sides.b : sides.a, targets = is_swapped ? sides.a : sides.b;
        if (sides.self || targets.count == 0 || targets.count > most) return Yield::nothing;

        const std::uint32_t bins = probes.count < 512 ? 64 : probes.count < 4096 ? 128 : 256;
        const std::size_t part = std::size_t{bins} * kernels_.lanes;
        if (!arena.fits(bytes_for<std::uint32_t>(4 * part))) return Yield::nothing;
        const KeyBox bounds = bounds_of(targets.box, targets.box + targets.count);
        const MaskTable table{{{Axis::x, bounds.x1, bounds.x2, kind_ == KeyKind::floats}, bins - 1},
                              {{Axis::y, bounds.y1, bounds.y2, kind_ == KeyKind::floats}, bins - 1},
                              arena.take<std::uint32_t>(4 * part),
                              part};
        std::memset(table.words, 0, 4 * part * sizeof(std::uint32_t));
        kernels_.fill_masks(targets, table);

        std::size_t candidates = 0;
        for (std::size_t first = 0; first < probes.count && !sink.overflowed; first += group_size) {
            const Boxes group = probes.slice(first, smaller(first + group_size, probes.count));
            candidates += kernels_.match_masks(group, targets, table, sink);
            // The bins are too coarse for this layout.
            if (candidates > 2 * (sink.found().size + first + group_size))
                return sink.next = sink.first, Yield::nothing;
        }
        return is_swapped ? Yield::swapped_pairs : Yield::sorted_pairs;
    }

private:
    const Kernels& kernels_;
    KeyKind kind_;
};

}  // namespace hantei::detail
