// What a search is given.
#pragma once

#include <cstddef>

#include "../core/executor.hpp"
#include "layers.hpp"

namespace hantei::detail {

struct Lookup;

struct Settings {
    const Kernels* kernels;
    std::size_t pair_buffer_bytes;
    Executor* executor;
};

struct ProblemSide {
    Boxes boxes;  // By ascending id.
    std::size_t size =
        0;  // Of the set, left-out objects included. Memory follows this, so that it is steady.
    LayerTable layers;
    const Lookup* lookup = nullptr;  // Over the same boxes, if the set is indexed.
};

struct Problem {
    ProblemSide a, b;  // The same, unless `pairing` is two_sets.
    Pairing pairing = Pairing::two_sets;
    KeyKind kind = KeyKind::integers;
    std::size_t work_per_object = 0;  // What the memory bound leaves to the search, in bytes.

    // Filled in by checks that have layers or an index, so that other programs do not compile these.
    decltype(&LayeredJoin::run) join_layered = nullptr;
    void (*probe_lookup)(const Kernels&, const Lookup&, const Boxes& probes, PairSink&) = nullptr;

    std::size_t objects() const { return a.size + (pairing == Pairing::two_sets ? b.size : 0); }

    HANTEI_DETAIL_INLINE bool allows(Pair pair) const {
        const Id i = first_of(pair);
        const Id j = second_of(pair);
        if (pairing != Pairing::two_sets && (pairing == Pairing::self ? i >= j : i == j)) return false;
        return !join_layered || may_meet(a.layers[i], b.layers[j]);
    }

    // Returns how many are left.
    HANTEI_DETAIL_NOINLINE std::size_t keep_allowed(Span<Pair> pairs) const {
        std::size_t kept = 0;
        for (const Pair pair : pairs) {
            pairs[kept] = pair;
            kept += allows(pair);
        }
        return kept;
    }
};

}  // namespace hantei::detail
