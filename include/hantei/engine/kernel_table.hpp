// The inner loops that each instruction set provides, and their arguments.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/aabb.hpp"
#include "../simd/cpu.hpp"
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

// A coarse map of where a box may start and still touch a small set.
struct Occupancy {
    static constexpr std::uint32_t side = 128;
    static constexpr std::uint32_t always =
        side * side;  // The cell of a box that reaches too far for the map.

    Occupancy(const Ruler& along_x, const Ruler& along_y) : x(along_x), y(along_y) {}

    Ruler x, y;
    std::uint32_t reach_x = 0, reach_y = 0;  // In cells.
    std::uint8_t cells[always + 1];
};

// Which boxes are worth keeping: those that touch one of the windows, and the map if there is one.
struct Filter {
    Span<const KeyBox> windows{&all_keys, 1};
    const Occupancy* map = nullptr;
};

// Lets a kernel load whole vectors of boxes without reading past the last, which it repeats.
class PaddedBoxes {
public:
    HANTEI_DETAIL_INLINE PaddedBoxes(const Boxes& boxes, std::size_t lanes)
        : box_(boxes.box), whole_(boxes.count / lanes * lanes) {
        if (whole_ < boxes.count) fill(tail_, box_ + whole_, boxes.count - whole_, lanes);
    }

    HANTEI_DETAIL_INLINE const KeyBox* at(std::size_t first) const {
        return first < whole_ ? box_ + first : tail_;
    }

private:
    HANTEI_DETAIL_NOINLINE static void fill(KeyBox* tail, const KeyBox* from, std::size_t count,
                                            std::size_t lanes) {
        for (std::size_t k = 0; k < lanes; ++k) tail[k] = from[smaller(k, count - 1)];
    }

    const KeyBox* box_;
    std::size_t whole_;
    KeyBox tail_[max_lanes];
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
    bool is_dense = false;    // Too many steps hit for a branch that skips the others to pay.
    std::size_t row = 0, column = 0;

    void start_row(std::size_t r) { row = r, column = later_only ? r + 1 : 0; }
};

// A place in a table that is small enough to sweep.
using Position = std::uint16_t;
inline constexpr std::size_t max_sweep = 0x10000 - 4 * max_lanes;

// A position and a tag in one word.
using Hit = std::uint32_t;
HANTEI_DETAIL_INLINE Hit make_hit(std::size_t tag, std::size_t position) {
    return static_cast<Hit>(tag << 16 | position);
}
HANTEI_DETAIL_INLINE std::size_t tag_of(Hit hit) { return hit >> 16; }
HANTEI_DETAIL_INLINE std::size_t position_of(Hit hit) { return hit & 0xffff; }

inline constexpr unsigned neighbours_per_round = 4;

// A kernel pauses once it has a batch of hits, and may write a little past that.
inline constexpr std::size_t hit_batch = 192;
inline constexpr std::size_t hit_room = hit_batch + (neighbours_per_round + 1) * max_lanes;

// Rows of bins, numbered through as cells.
struct Grid {
    Ruler along, across;
    unsigned row_shift;

    std::size_t cells() const { return std::size_t{across.bins} << row_shift; }
};

// Each array has `max_lanes` spare entries.
struct GridPlaces {
    Bins* cells = nullptr;  // Of each box's two ends, in its first row.
    std::uint32_t* further_rows = nullptr;
    std::uint32_t* crossers = nullptr;  // The boxes that have any.
    std::size_t crosser_count = 0;
    std::uint32_t reach = 0;  // The most cells that a box reaches past its first.
};

// Starts after every cell, and reaches none.
inline constexpr Bins no_cells = 0xffff;
inline constexpr std::size_t table_padding = 2 * max_lanes;

// Boxes in the order of their low cells.
struct SweepTable {
    Columns columns;
    const Id* ids;
    const Bins* cells;  // Followed by `table_padding` of `no_cells`.
    std::size_t count;
};

// One probe against the positions [first, last) of a table. Hits a little after those are to be ignored.
struct Run {
    Id id;
    Position probe, first, last;
};

HANTEI_DETAIL_INLINE Run make_run(Id id, std::size_t probe, std::size_t first, std::size_t last) {
    return {id, static_cast<Position>(probe), static_cast<Position>(first), static_cast<Position>(last)};
}

// How far a table has been paired with itself.
struct NeighbourWalk {
    std::size_t first = 0, distance = 1;
    unsigned stragglers = 0;  // The lanes from `first` that the caller must finish, from `distance` on.
};

// A set in runs of up to `stride` boxes.
struct Bundles {
    Boxes members;
    Boxes bounds;      // Of each bundle, with its number as its id.
    const Id* starts;  // Where each bundle starts among the members, and where the last one ends.
    Columns columns;   // Of the members; unused if every bundle has just one.

    // One flag for each.
    HANTEI_DETAIL_INLINE unsigned members_of(Id bundle) const {
        return (1U << (starts[bundle + 1] - starts[bundle])) - 1;
    }
};

// Four parts, each with a vector for every bin, in which a box has one bit: the boxes that start in the bin
// or before it, in x and in y, and then those that end before it.
struct MaskTable {
    Ruler x, y;  // Each leaves one bin of a part spare.
    std::uint32_t* words;
    std::size_t part;  // In words.
};

struct Kernels {
    Simd simd;

    // Boxes tested in one step, the unit in which the engine weighs its methods.
    unsigned stride;
    unsigned lanes;

    // Appends the keys of the valid boxes that pass the filter, numbered from `first_id`, and returns the
    // flags of the invalid ones. `out` has `max_lanes` spare entries.
    std::uint64_t (*encode)(const RawGroup& raw, Id first_id, Encoding, const Filter&, BoxStore& out);

    // A whole check of two groups. Given one group twice, it leaves out each box against itself.
    void (*match_small)(const RawGroup& a, const RawGroup& b, Encoding, SmallMatch& out);

    // Fills `out`, which has `max_lanes` spare entries, and returns the most bins that a box reaches past its
    // first.
    std::uint32_t (*measure)(const Boxes&, const Ruler&, Bins* out);

    void (*locate)(const Boxes&, const Grid&, GridPlaces& out);

    // `order` is null, or has `max_lanes` spare entries that are valid positions.
    void (*fill_columns)(const Boxes&, const Position* order, const Columns& out);

    // Goes on until it has `wanted` pairs or reaches `end_row`. `out` has `max_lanes` spare entries.
    std::size_t (*scan)(Scan&, std::size_t end_row, Pair* out, std::size_t wanted);

    // Advances `next`, and returns the number of hits. Their tags are runs.
    std::size_t (*match_runs)(const KeyBox* probes, const Columns&, Span<Run> runs, std::size_t& next,
                              Hit* out);

    // Advances the walk, and returns the number of hits. Their tags are distances.
    std::size_t (*match_neighbours)(const SweepTable&, NeighbourWalk&, Hit* out);

    // Writes the bounds of the first runs of `stride` boxes, and returns how many: all but a vector's worth.
    std::size_t (*enclose_runs)(const Boxes&, KeyBox* out);

    // From the sorted pairs of bundles that meet, which it overwrites, to the pairs of a probe's id and a
    // target's position, in order. Within one set, each bundle also meets itself.
    void (*open_bundles)(const Bundles& probes, const Bundles& targets, bool self, Span<Pair> meetings,
                         PairSink&);

    // The words must be zero.
    void (*fill_masks)(const Boxes& targets, const MaskTable&);

    // Adds the pairs of up to a group of probes, in order, and returns how many candidates it tested.
    std::size_t (*match_masks)(const Boxes& probes, const Boxes& targets, const MaskTable&, PairSink&);
};

// These are apart so that only the programs that need them compile them.
struct DoubleKernels {
    // Rounds boxes of doubles, less `origin`, to floats. Returns the flags of those that are left with an
    // area. `count` is a multiple of `max_lanes`.
    std::uint64_t (*narrow)(const Aabb<double>* boxes, std::size_t count, Vec2<double> origin, KeyBox* out);
};

}  // namespace hantei::detail
