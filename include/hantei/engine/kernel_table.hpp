// The inner loops that each instruction set provides, and their arguments.
#pragma once

#include <cstddef>
#include <cstdint>

#include "keys.hpp"
#include "ruler.hpp"

namespace hantei::detail {

// How raw boxes (four floats or four 32-bit integers) become keys.
struct Encoding {
    KeyKind kind;
    // Added to the upper keys: -1 makes half-open boxes closed, +1 covers the rounding of wider types.
    Key high_offset;
};

// Raw boxes come in groups that one word of flags describes. The memory of a whole group is readable.
inline constexpr std::size_t group_size = 64;

struct RawGroup {
    const void* boxes;
    std::size_t count;
    std::uint64_t present;  // The boxes to look at.
};

struct SmallMatch {
    std::uint64_t invalid_a, invalid_b;
    std::uint64_t rows_hit;         // The rows with any bit set; the others are unspecified.
    std::uint64_t row[group_size];  // Bit j of row[i]: a[i] overlaps b[j].
};

// A scan in loop order that can pause. Rows and columns are positions in `rows` and `targets`.
struct Scan {
    Boxes rows, targets;
    Columns columns;
    bool later_only = false;  // Row r starts at column r + 1.
    std::size_t row = 0, column = 0;

    void start_row(std::size_t r) { row = r, column = later_only ? r + 1 : 0; }
};

enum class PairOrder { probe_first, target_first, ascending };

// Each probe against the targets whose lower ends lie in its bins.
struct Sweep {
    Boxes probes;
    const Bins* probe_bins;
    Boxes targets;
    const std::uint32_t* order;      // The targets by bin; null for their own order.
    Columns columns;                 // The targets in that order.
    const std::uint32_t* bin_start;  // Where each bin starts in that order, and the end.
    int bin_offset;                  // A probe starts this many bins from its own low bin.
    PairOrder pair_order;
};

// Up to 16 neighbouring targets that overlap one probe, in one word: probe, position, mask.
using Hits = std::uint64_t;
inline constexpr std::size_t max_probes = std::size_t{1} << 22;
HANTEI_DETAIL_INLINE Hits make_hits(std::size_t probe, std::size_t position) {
    return Hits{probe} << 42 | Hits{position} << 16;
}
HANTEI_DETAIL_INLINE std::uint32_t probe_of(Hits hits) { return static_cast<std::uint32_t>(hits >> 42); }
HANTEI_DETAIL_INLINE std::uint32_t position_of(Hits hits) {
    return static_cast<std::uint32_t>(hits >> 16) & 0x3ffffff;
}
HANTEI_DETAIL_INLINE bool any_left(Hits hits) { return (hits & 0xffff) != 0; }

struct TreeNode {
    static constexpr std::size_t width = 16;
    Key x1[width], y1[width], x2[width], y2[width];

    KeyBox child(std::size_t k) const { return {x1[k], y1[k], x2[k], y2[k]}; }
};

struct Kernels {
    // Boxes tested in one step, the unit in which the engine weighs its methods.
    unsigned stride;

    // Appends the keys of the valid boxes that touch `window`, numbered from `first_id`, and returns the
    // flags of the invalid ones. `out` has `max_lanes` spare entries.
    std::uint64_t (*encode)(const RawGroup& raw, Id first_id, Encoding, const KeyBox& window, BoxStore& out);

    // A whole check of two groups.
    void (*match_small)(const RawGroup& a, const RawGroup& b, Encoding, SmallMatch& out);

    // Fills `out`, which has `max_lanes` spare entries, and returns the most bins that a box reaches past its
    // first.
    std::uint32_t (*measure)(const Boxes&, const Ruler&, Bins* out);

    // `order` is null, or has `max_lanes` spare entries that are valid positions.
    void (*fill_columns)(const Boxes&, const std::uint32_t* order, const Columns& out);

    // Goes on until it has `wanted` pairs or reaches `end_row`. `out` has `max_lanes` spare entries.
    std::size_t (*scan)(Scan&, std::size_t end_row, Pair* out, std::size_t wanted);

    void (*sweep)(const Sweep&, PairSink&);

    // The probes are the targets, and each starts just after itself.
    void (*sweep_self)(const Sweep&, PairSink&);

    // Gives each visit (a probe and a node) its mask of children, keeps those with any, and returns how many.
    std::size_t (*match_nodes)(const TreeNode* nodes, const KeyBox* probes, Hits* visits, std::size_t count);
};

}  // namespace hantei::detail
