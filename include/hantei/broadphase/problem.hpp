// What the broad phase is given, and what it gives back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "../core/band.hpp"
#include "../core/executor.hpp"
#include "../core/function_ref.hpp"
#include "../core/layers.hpp"
#include "../core/scratch.hpp"
#include "keys.hpp"
#include "quantiser.hpp"

namespace hantei::detail {

struct Kernels;  // The inner loops for one instruction set.
class Lookup;    // What an Index searches.
class Join;
struct SetSample;
struct Sides;

// How raw boxes, which are four floats or four 32-bit integers, become keys.
struct Encoding {
    KeyKind kind;
    // Added to the upper keys: -1 makes half-open boxes closed, and +1 covers the rounding of wider types.
    Key high_offset;
};

// Raw boxes that follow each other in a set, less those that are deleted.
struct RawBoxes {
    // Objects are read this many at a time, so that their boxes are still in the first cache when they are
    // encoded.
    static constexpr std::size_t most = 256;

    const void* box;  // Readable `max_lanes` entries past the end, as `id` is.
    const Id* id;     // Null if none was deleted, so that the ids count up from `first_id`.
    Id first_id;
    std::size_t count;
    Span<const std::byte> upcoming;  // The objects that will be read next, if it is known where they lie.
};

// Where a box of a large set may start and still touch a small set. cull.hpp explains it.
struct CullMap {
    static constexpr unsigned step_bits = 3;  // Sizes are measured in eighths of a cell.

    // What to set aside for a set of this many.
    static constexpr std::size_t bytes_per_object = 2;

    const std::uint8_t* cells = nullptr;  // 1 or 0 for each, row by row. Null if there is no map.
    Quantiser x, y;                       // To steps.
    Key reach_x = 0, reach_y = 0;  // In steps: how far a box may reach past its start and still be judged.
    std::uint32_t columns = 0;
    std::uint32_t marked_cell = 0;  // One past the last row, which is always 1.
};

// How to cull a large set: by a map, or else by windows that a box must touch.
struct Cull {
    static constexpr std::size_t most_windows = 16;

    CullMap map;
    KeyBox windows[most_windows];
    std::size_t window_count;
    bool has_float_windows;  // Whether they are floats' bits, not keys.
};

struct InvalidCount {
    std::size_t count = 0;
    std::size_t first = 0;  // The lowest id among them.

    // Ids must ascend.
    HANTEI_DETAIL_INLINE void add(std::size_t id) {
        if (count++ == 0) first = id;
    }
};

// The layers of a set's objects, by id. A set without layers has none.
struct LayerTable {
    const Layers* by_id = nullptr;

    HANTEI_DETAIL_INLINE Layers operator[](Id id) const { return by_id ? by_id[id] : Layers{}; }
};

// Up to this many hits of one probe in a Lookup are found and sorted the short way.
inline constexpr std::size_t most_few = 127;

struct ProblemSide {
    Boxes boxes;           // By ascending id.
    std::size_t size = 0;  // Of the whole set. Memory follows this, so that it is the same in every frame.
    LayerTable layers;
    const Lookup* lookup = nullptr;  // In place of the boxes, for an Index that is to be probed.
};

struct Problem {
    ProblemSide a, b;  // The same, unless `pairing` is two_sets.
    Pairing pairing = Pairing::two_sets;
    KeyKind kind = KeyKind::integers;
    bool keeps_order = true;  // If not, pairs may come in any order.
    // What the caller holds for each object, which counts toward the memory bound.
    std::size_t snapshot_bytes = 0;

    // Set only by checks that have layers, so that other programs do not compile that code.
    void (*join_by_layers)(const Problem&, const Join&, const Sides&, Arena) = nullptr;

    std::size_t objects() const { return a.size + (pairing == Pairing::two_sets ? b.size : 0); }

    HANTEI_DETAIL_INLINE bool layers_allow(Id i, Id j) const { return may_meet(a.layers[i], b.layers[j]); }
};

// Reads the band of an object's box.
struct BandSource {
    const void* set = nullptr;
    Band (*read)(const void* set, Id) = nullptr;  // Null if the set cannot have long diagonals.

    Band operator()(Id id) const { return read(set, id); }
};

// What it takes to split the long diagonals of a problem.
struct Bands {
    struct Side {
        BandSource source;
        // These two are of an Index.
        const SetSample* sample = nullptr;
        const KeyBox* keys = nullptr;  // By id.
    };

    Side a, b;
};

enum class Method { brute_force, grid, strips, halves, lookup };

class MethodSet {
public:
    HANTEI_DETAIL_INLINE bool has(Method method) const {
        return (bits_ >> static_cast<unsigned>(method) & 1) != 0;
    }
    HANTEI_DETAIL_INLINE void add(Method method) { bits_ |= 1U << static_cast<unsigned>(method); }
    HANTEI_DETAIL_INLINE void add(MethodSet other) { bits_ |= other.bits_; }

private:
    unsigned bits_ = 0;
};

// Lets tests and benchmarks steer the planner, and see what it did.
struct PlannerHooks {
    std::optional<Method> forced;  // Tried first on the whole check, if it can take it at all.
    MethodSet disabled;            // Never tried. Brute force cannot be disabled.
    MethodSet used;                // Those that solved the check or a part of it.
    MethodSet abandoned;           // Those that were tried and gave up.
};

struct Settings {
    const Kernels* kernels;
    std::size_t pair_buffer_bytes;
    Executor* executor;
    PlannerHooks* hooks;  // Null outside tests and benchmarks.
};

// Pairs on their way to the callbacks. The receiver may overwrite them.
struct Batch {
    PairSpan pairs;
    bool is_sorted;  // If not, it holds all the pairs of the check.
};

inline constexpr Id no_row = highest<Id>;

// What became of a batch.
struct Receipt {
    bool stops = false;
    Id closed_row = no_row;  // The latest row that wants no more pairs.
    // The rest of an unsorted batch, after a callback closed a row. It is to come again, sorted and without
    // that row.
    PairSpan undelivered;
};

using Receiver = FunctionRef<Receipt(const Batch&)>;

// `Scratch::take`. It is called through a pointer so that code which is compiled once still reports a lack of
// memory through the game's own HANTEI_ON_ERROR.
using TakeScratch = FunctionRef<Arena(Purpose, Bytes)>;

// Hands over a problem's pairs, or else none and returns false.
using PairSearch = bool (*)(const Problem&, const Settings&, TakeScratch, Receiver);

}  // namespace hantei::detail
