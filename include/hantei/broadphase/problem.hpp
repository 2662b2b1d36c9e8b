// What the broad phase is given, and what it gives back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "../core/edges.hpp"
#include "../core/executor.hpp"
#include "../core/meta.hpp"
#include "../core/result.hpp"
#include "../core/scratch.hpp"
#include "keys.hpp"

namespace hantei::detail {

struct Kernels;  // The inner loops for one instruction set.
class Lookup;    // What an Index searches.
class Join;
struct SetSample;

// How raw boxes, which are four floats or four 32-bit integers, become keys.
struct Encoding {
    KeyKind kind;
    // Added to the upper keys: -1 makes half-open boxes closed, and +1 covers the rounding of wider types.
    Key high_offset;
};

// The raw boxes of consecutive objects in a set, without those that are deleted.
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
    static constexpr unsigned step_bits = 3;

    // The room that a map gets, for each object of the large set.
    static constexpr std::size_t bytes_per_object = 2;

    const std::uint8_t* cells = nullptr;  // 1 or 0 for each, row by row. Null if there is no map.
    Quantiser x, y;                       // From keys to steps, of which a cell has 2^`step_bits`.
    Key most_width = 0, most_height = 0;  // In steps. The map cannot judge a larger box, which is kept.
    std::uint32_t columns = 0;
    std::uint32_t marked_cell = 0;  // An extra cell after the last row, which is always 1.
};

// How to cull a large set: by a map, or else by windows that a box must touch.
struct Cull {
    static constexpr std::size_t most_windows = 16;

    CullMap map;
    KeyBox windows[most_windows];
    std::size_t window_count;
};

struct InvalidCount {
    std::size_t count = 0;
    std::size_t first = 0;  // The lowest id among them.

    // Ids must ascend.
    HANTEI_DETAIL_INLINE void add(std::size_t id) {
        if (count++ == 0) first = id;
    }
};

// Adds a set's invalid objects to a result. It must be called for the first set before the second.
HANTEI_DETAIL_INLINE void report_invalid(const InvalidCount& invalid, int set, Result& result) {
    if (HANTEI_DETAIL_LIKELY(invalid.count == 0)) return;
    if (result.invalid == 0) result.first_invalid = Result::Place{set, invalid.first};
    result.invalid += invalid.count;
}

// The layers of a set's objects, by id. A set without layers has none.
struct LayerTable {
    const Layers* by_id = nullptr;

    HANTEI_DETAIL_INLINE Layers operator[](Id id) const { return by_id ? by_id[id] : Layers{}; }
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

    // Whether `forced` is to be used on plain sets, as every method but a lookup can be.
    bool forces_join() const { return forced && *forced != Method::lookup && !disabled.has(*forced); }

    void record(Method method, bool has_succeeded) { (has_succeeded ? used : abandoned).add(method); }
};

// The part of a Checker's options that the broad phase needs.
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

// What the callbacks made of a batch.
struct BatchResult {
    bool stops = false;
    Id closed_row = no_row;  // The latest row that wants no more pairs.
    // The rest of an unsorted batch, after a callback closed a row. It is to come again, sorted and without
    // that row.
    PairSpan undelivered;
};

using Receiver = FunctionRef<BatchResult(const Batch&)>;

// Passes on the pairs that are kept of a batch.
HANTEI_DETAIL_INLINE BatchResult hand_over(Receiver receive, const Batch& batch, const PairSpan& kept) {
    return kept.count == 0 ? BatchResult{} : receive({kept, batch.is_sorted});
}

// `Scratch::take` for the broad phase. It is called through a pointer so that code which is compiled once
// still reports a lack of memory through the game's own HANTEI_ON_ERROR.
class TakeScratch {
public:
    template <class Function>
    HANTEI_DETAIL_INLINE explicit TakeScratch(Function* take) : take_(take) {}

    // Exactly what is asked for. The broad phase chooses its methods by the room that it has, and they decide
    // the order of `Order::any`, which must not depend on how large a block earlier calls have left.
    HANTEI_DETAIL_INLINE Arena operator()(Purpose purpose, Bytes bytes) const {
        return take_(purpose, bytes).front(bytes_for<std::byte>(bytes));
    }

    // The whole block. Its size may decide how often a search is repeated, but never what the search finds.
    HANTEI_DETAIL_INLINE Arena at_least(Purpose purpose, Bytes bytes) const { return take_(purpose, bytes); }

private:
    FunctionRef<Arena(Purpose, Bytes)> take_;
};

// The boxes that one step of a search pairs: two sets, or one set (`a`, with `b` empty) with itself.
struct JoinSets {
    Boxes a, b;
    bool is_self = false;

    HANTEI_DETAIL_INLINE static JoinSets within(const Boxes& set) { return {set, {}, true}; }
    HANTEI_DETAIL_INLINE static JoinSets between(const Boxes& a, const Boxes& b) { return {a, b, false}; }

    HANTEI_DETAIL_INLINE std::size_t count() const { return a.count + b.count; }
    HANTEI_DETAIL_INLINE bool has_no_pairs() const {
        return is_self ? a.count < 2 : a.count == 0 || b.count == 0;
    }
    double possible_pairs() const {
        return static_cast<double>(a.count) * static_cast<double>(is_self ? a.count / 2 : b.count);
    }
};

// How a method's attempt at a join ended. One that fails leaves no pairs behind.
enum class Outcome { done, unsuitable, out_of_memory };

// Reads the band of an object's box.
struct BandSource {
    const void* set = nullptr;
    Band (*read)(const void* set, Id) = nullptr;  // Null if the set cannot have long diagonals.

    Band operator()(Id id) const {
        HANTEI_DETAIL_ASSERT(read);
        return read(set, id);
    }
};

// One of a check's two sets.
struct ProblemSide {
    Boxes boxes;           // By ascending id.
    std::size_t size = 0;  // Of the whole set. Memory follows this, so that it is the same in every frame.
    LayerTable layers;
    BandSource bands;

    // Only for an Index that is to be probed. Its `boxes` are then all its keys by id, valid or not.
    const Lookup* lookup = nullptr;
};

struct Problem;

// Hands a problem's pairs to the receiver. If it returns false, it has handed over none.
using PairSearch = bool (*)(const Problem&, const Settings&, TakeScratch, Receiver);

// The one statement of a check's search. The check sets the first five members, and `Candidates` adds the
// rest when it has taken the snapshots.
struct Problem {
    Pairing pairing = Pairing::two_sets;
    Edges edges = Edges::closed;  // The rule for the snapshots' boxes. Keys are always compared as closed.
    bool keeps_order = true;      // If not, pairs may come in any order.

    // Two functions of api.hpp. The first is null unless a set has layers, and the second unless one can have
    // long diagonals, so that other programs do not compile that code.
    void (*join_by_layers)(const Problem&, const Join&, const JoinSets&, Arena) = nullptr;
    void (*in_pieces)(const Problem&, const Settings&, TakeScratch, Receiver) = nullptr;

    ProblemSide a = {}, b = {};  // The same, unless `pairing` is two_sets.
    KeyKind kind = KeyKind::integers;
    std::size_t snapshot_bytes = 0;  // For each object. They count toward the memory bound.

    std::size_t objects() const { return a.size + (pairing == Pairing::two_sets ? b.size : 0); }

    HANTEI_DETAIL_INLINE bool layers_allow(Id i, Id j) const { return may_meet(a.layers[i], b.layers[j]); }
};

}  // namespace hantei::detail
