// The inner loops of the broad phase, their arguments and their contracts. kernels/ has their code, which is
// compiled here once for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/bits.hpp"
#include "../simd/cpu.hpp"
#include "problem.hpp"
#include "tuning.hpp"

namespace hantei::detail {

// Boxes as a structure of arrays, so that one vector holds the same coordinate of neighbouring boxes.
struct BoxArrays {
    static constexpr std::size_t padding = 2 * max_lanes;

    Key *x1 = nullptr, *y1 = nullptr, *x2 = nullptr, *y2 = nullptr;

    HANTEI_DETAIL_INLINE static constexpr Bytes bytes(std::uint64_t count) {
        return 4 * bytes_for<Key>(count + padding);
    }
    HANTEI_DETAIL_INLINE static BoxArrays take(Arena& arena, std::size_t count) {
        const std::size_t padded = count + padding;
        return {arena.take<Key>(padded), arena.take<Key>(padded), arena.take<Key>(padded),
                arena.take<Key>(padded)};
    }
};

// Brute force tests a probe against this many targets at once, and gets a word with a bit for each.
inline constexpr std::size_t block_size = 64;

inline constexpr std::size_t few_targets = 256;
static_assert(few_targets <= PairBuffer::overrun,
              "scan_few_targets finishes a row without a look at the capacity");

// For each lane, the bits above its own.
HANTEI_DETAIL_PRIVATE inline constexpr std::int32_t bits_above[max_lanes] = {
    -2, -4, -8, -16, -32, -64, -128, -256, -512, -1024, -2048, -4096, -8192, -16384, -32768, -65536};

// A nested loop that can pause. `probe` and `target` are the positions at which it goes on.
struct Scan {
    Boxes probes, targets;
    BoxArrays arrays;  // Of the targets.
    // Whether the probes are the first of the targets, and each meets only those after it.
    bool is_self = false;
    std::size_t probe = 0, target = 0;

    HANTEI_DETAIL_INLINE void go_to_probe(std::size_t next) {
        probe = next;
        target = 0;
    }
};

// Where a grid keeps each cell of the plane. grid.hpp explains it.
struct GridLayout {
    Quantiser x, y;
    unsigned slot_bits = 0;
    std::uint32_t row_step = 0;    // How far each row starts after the last, in 2^-32 of the table.
    std::uint32_t first_slot = 0;  // Of the cell at the origin.
    Key max_span = 0;              // The most columns that a box in the table may cover after its first.
    bool is_self = false;

    // Rows that are up to `near_rows` apart start at least `row_gap` slots apart.
    static constexpr std::uint32_t near_rows = 3;
    std::uint32_t row_gap = 0;

    HANTEI_DETAIL_INLINE std::uint32_t slot_count() const { return std::uint32_t{1} << slot_bits; }

    // The kernels' `slots_of` is the same for a vector of cells.
    HANTEI_DETAIL_INLINE std::uint32_t slot(std::uint32_t row, std::uint32_t column) const {
        return ((row * row_step >> (32 - slot_bits)) + column + first_slot) & (slot_count() - 1);
    }
};

// Where a set's boxes go in a grid. Each array has room for all of them.
struct GridPlaces {
    std::uint32_t* first_slots = nullptr;  // For each box. An oversize one gets the slot after the last.
    std::uint32_t* replica_slots = nullptr;
    std::uint32_t* replica_positions = nullptr;  // Of the boxes that have a replica, with `row_replica` set.
    std::size_t replicas = 0;
    Key span = 0;  // The most columns that any box but an oversize one covers after its first.
};

// A grid's entries, in the order of their slots, after one dummy. Each array but `starts` has
// `BoxArrays::padding`.
struct GridTable {
    BoxArrays boxes;
    Id* ids = nullptr;
    // The slots of each box's left and right end. Only a set against itself has them.
    Key *first_slots = nullptr, *last_slots = nullptr;
    std::size_t count = 0;
    const std::uint32_t* starts = nullptr;  // Where each slot's entries start, and where the last end.
    Key span = 0;                           // As in GridPlaces.
};

// The cells in which a batch of probes must look.
struct ProbeCells {
    static constexpr std::size_t batch_size = 128;

    alignas(cache_line) std::uint32_t row[batch_size], column[batch_size];  // Of the first cell.
    alignas(cache_line) std::uint32_t slot[batch_size];                     // Likewise.
    alignas(cache_line) std::uint32_t columns[batch_size];  // How many, but at most the whole table.
    alignas(cache_line) std::uint32_t further_rows[batch_size];
    std::uint32_t tall[batch_size + max_lanes];  // The probes that have further rows.
    std::size_t tall_count;
};

// One probe against the entries from `first` to before `last`, which hold its cells of one row.
struct Run {
    // In place of a row: all rows but the probe's first.
    static constexpr std::uint32_t all_further_rows = (std::uint32_t{1} << 24) - 1;

    std::uint32_t tag;  // The probe's place in its batch, and the row counted from the probe's first.
    std::uint32_t first, last;

    HANTEI_DETAIL_INLINE static std::uint32_t make_tag(std::uint32_t probe, std::uint32_t row) {
        HANTEI_DETAIL_ASSERT(probe < ProbeCells::batch_size && row <= all_further_rows);
        return row << 8 | probe;
    }
    HANTEI_DETAIL_INLINE static std::uint32_t probe_of(std::uint32_t tag) { return tag & 0xff; }
    HANTEI_DETAIL_INLINE static std::uint32_t row_of(std::uint32_t tag) { return tag >> 8; }
};
static_assert(ProbeCells::batch_size <= 256, "a tag has one byte for the probe");

// How many box tests a grid may make before it gives up. It earns more with each box that it is done with,
// and with each pair that it finds.
struct Budget {
    std::int64_t tests;
    std::size_t pairs_at_start;

    HANTEI_DETAIL_INLINE bool is_spent(std::size_t pairs) const {
        return tests + tuning::tests_per_pair * static_cast<std::int64_t>(pairs - pairs_at_start) < 0;
    }
};

// A pair as one number, which is below 2^31 - 1 and has the order of the loop: i - `first_row`, then j.
struct PairPacking {
    Id first_row;
    unsigned j_bits;
};

// How far `finish_sort` looks to each side of a number.
inline constexpr std::size_t sort_window = 64;

// The kernels that take a PairBuffer stop once it has overflowed. They write the probe's id to `i`, and leave
// the replica bits in both ids for `drop_duplicates`.
struct Kernels {
    Simd simd;
    unsigned lanes;

    // Appends the keys of the valid boxes to `out`, where the raw boxes and their ids may lie, and counts the
    // others.
    void (*encode)(const RawBoxes&, Encoding, BoxStore& out, InvalidCount&);

    // Lists the positions of the raw boxes that may touch the small set or be invalid, and returns how many
    // those are.
    std::size_t (*cull)(const RawBoxes&, Encoding, const Cull&, std::uint32_t* out);

    // Brute force. `scan_few_targets` needs no arrays, and pauses only between probes.
    void (*transpose)(const Boxes&, const BoxArrays& out);
    std::uint64_t (*test_block)(const KeyBox& probe, const BoxArrays& targets, std::size_t count);
    void (*scan)(Scan&, std::size_t end_probe, PairBuffer&);
    void (*scan_few_targets)(Scan&, std::size_t end_probe, PairBuffer&);

    // The grid. `fill_table` expects the entries' positions among the boxes in `ids`.
    void (*place)(const Boxes&, const GridLayout&, GridPlaces& out);
    void (*fill_table)(const Boxes&, const GridLayout&, const GridTable&);
    void (*sweep)(const GridTable&, Budget&, PairBuffer&);
    void (*place_probes)(const Boxes& probes, const GridLayout&, Key span, ProbeCells& out);
    void (*test_runs)(const Boxes& probes, const ProbeCells&, Span<const Run>, const GridLayout&,
                      const GridTable&, Budget&, PairBuffer&);

    // For each box, how many of the lines lie before its lower key.
    void (*find_strips)(const Boxes&, Axis, Span<const Key> lines, std::uint32_t* out);

    // Drops the pairs of two replicas with the same bit, clears the replica bits of the other pairs, and
    // returns how many are left. With `ascending` it also puts the lower id of each first.
    std::size_t (*drop_duplicates)(const PairSpan&, bool ascending);

    // Sorting. `counts_to_starts` replaces each count with `first` plus the counts before it, and goes on to
    // the end of the last vector.
    void (*counts_to_starts)(std::uint32_t* counts, std::size_t size, std::uint32_t first);
    void (*pack)(const PairSpan&, PairPacking, std::uint32_t* out);
    void (*unpack)(const std::uint32_t* packed, PairPacking, const PairSpan& out);

    // Sorts distinct numbers that are already in order of `number >> shift`, and of which at most
    // `sort_window` share that value. As many smaller numbers must come before them, and as many larger ones
    // after their last vector, where -1 counts as smaller.
    void (*finish_sort)(const std::uint32_t* numbers, std::size_t count, unsigned shift, std::uint32_t* out);
};

}  // namespace hantei::detail

#define HANTEI_DETAIL_KERNELS "../broadphase/kernels/all.inl"
#include "../simd/each_target.inl"
