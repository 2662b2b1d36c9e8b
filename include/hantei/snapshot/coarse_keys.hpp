// The one place that decides that keys are too coarse.
//
// A type that is wider than a key is rounded, which can make the keys of boxes overlap although the boxes do
// not. The exact re-test drops those false pairs. But where they far outnumber the objects, as in towns that
// lie very far apart, it is cheaper to pay for a sort and use ranks as keys.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../broadphase/sample.hpp"
#include "snapshot.hpp"

namespace hantei::detail {

class CoarseKeys {
public:
    // By a sample, before any search. `a` and `b` may be one snapshot.
    template <class T>
    static bool are_foreseen(const Snapshot<T>& a, const Snapshot<T>& b, Edges edges) {
        if (a.store.count < least_sampled) return false;
        const double false_pairs = estimate_pairs(
            a.store, b.store, [&](Id i, Id j) { return !boxes_overlap(a.exact[i], b.exact[j], edges); });
        return are_too_many(false_pairs, static_cast<double>(a.size + b.size));
    }

    // By the re-test's own counts, for what a sample misses.
    bool are_shown_by(std::size_t tested, std::size_t kept, std::size_t objects) {
        false_pairs_ += tested - kept;
        true_pairs_ += kept;
        return are_too_many(static_cast<double>(false_pairs_), static_cast<double>(true_pairs_ + objects));
    }

private:
    // Fewer boxes than this have too few pairs to matter. Both are from `far_from_origin` in
    // bench/layouts.cpp.
    static constexpr std::size_t least_sampled = 256;
    // Ranking one object costs about as much as finding and dropping this many false pairs.
    static constexpr double false_pairs_per_rank = 8;

    static bool are_too_many(double false_pairs, double other_work) {
        return false_pairs > false_pairs_per_rank * (other_work + least_sampled);
    }

    std::uint64_t false_pairs_ = 0, true_pairs_ = 0;
};

}  // namespace hantei::detail
