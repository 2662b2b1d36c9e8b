// The memory that a Lookup needs, for a set of up to `count` objects.
#pragma once

#include <cstddef>
#include <cstdint>

#include "bvh.hpp"

namespace hantei::detail {

struct LookupSizes {
    static constexpr std::size_t own_bytes = 2048;              // For the Lookup itself.
    static constexpr std::size_t spare_starts = 3 * max_lanes;  // Around each table of a grid's starts.

    static constexpr std::size_t sort_padding = 256;  // More than a NumberSort puts round its arrays.

    // Three slots for two objects, and always a few.
    static Bytes starts(std::size_t count) {
        return bytes_for<std::uint32_t>(3 * Bytes{count} / 2 + 2 * spare_starts);
    }

    // From when it is built.
    static Bytes lasting(std::size_t count) {
        return own_bytes + Bvh::id_bytes(count) + Bvh::node_bytes(count) + starts(count);
    }

    // While it is built, and again once it is optimised. With more than this it may add a loose grid.
    static Bytes spare(std::size_t count) {
        return Bvh::id_bytes(count) + larger(Bvh::node_bytes(count), BoxStore::bytes(count));
    }

    // A Lookup takes this many moves before it has to be built again. Fewer would mean building more often,
    // and more would slow the searches (the benchmark `few_move`).
    static std::size_t most_moves(std::size_t count) { return count / 8 + 64; }

    // The nodes that hold the moved boxes are far from full.
    static std::size_t moved_nodes(std::size_t count) { return most_moves(count) / 3; }

    static Bytes for_sorting(std::size_t ids) { return 2 * bytes_for<Id>(ids + sort_padding); }

    static Bytes for_moves(std::size_t count) {
        const std::size_t nodes = moved_nodes(count);
        return bytes_for<std::uint64_t>(count / 64 + 1) + bytes_for<std::uint32_t>(count) +
               bytes_for<BvhNode>(nodes) + bytes_for<Id>(nodes * Bvh::width) +
               3 * bytes_for<std::uint32_t>(nodes);
    }
};

}  // namespace hantei::detail
