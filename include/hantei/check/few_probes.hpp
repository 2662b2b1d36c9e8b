// Candidates for a few objects against an Index, such as a player against a level. So short a check is mostly
// cache misses, so it goes straight to the lookup and touches as little code and memory as it can.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../engine/sort.hpp"
#include "notes.hpp"

namespace hantei::detail {

template <class T>
class FewProbes {
public:
    // `a` holds at most a group. False if the pairs are too many for this way; nothing is lost but time.
    template <class Roster, class Bounds>
    HANTEI_DETAIL_INLINE bool find(const Kernels& kernels, const Roster& a, const Bounds& bounds,
                                   const IndexData<T>& index, Edges edges) {
        BoxGroup<T> group;
        const std::uint64_t present = read_group<false>(a, bounds, 0, a.size(), group.box, nullptr);
        return probe(kernels, group.box, a.size(), present, index, edges);
    }

    HANTEI_DETAIL_INLINE void report_invalid(Result& result) const {
        invalid_a_.report(0, result), invalid_b_.report(1, result);
    }

    HANTEI_DETAIL_INLINE Span<Pair> next(Id /*first_wanted*/) { return {pairs_, std::exchange(count_, 0)}; }

private:
    static constexpr std::size_t max_pairs = 256;

    bool probe(const Kernels& kernels, const Aabb<T>* boxes, std::size_t count, std::uint64_t present,
               const IndexData<T>& index, Edges edges) {
        alignas(cache_line) KeyBox spare[group_size], keys[group_size + max_lanes];
        Id ids[group_size + max_lanes];
        BoxStore probes{keys, ids, 0};
        KeyMap<T> map = index.map;
        invalid_a_.add(kernels.encode(map.to_raw(kernels, boxes, count, present, spare), 0,
                                      map.encoding(Edges::closed), Filter{}, probes),
                       0);
        invalid_b_ = index.notes.invalid;

        PairSink sink{pairs_, pairs_, pairs_ + max_pairs, false};
        index.probe_lookup(kernels, *index.lookup, probes, sink);
        if (sink.overflowed) return false;
        const bool refines = !has_exact_keys<T> || edges == Edges::half_open;
        std::size_t kept = 0;
        for (const Pair pair : sink.found()) {
            if (refines && !boxes_overlap(boxes[first_of(pair)], index.notes.exact[second_of(pair)], edges))
                continue;
            pairs_[kept] = pair;
            // Insertion is quadratic in a row's length.
            if (insert_in_order(pairs_, kept++, [](Pair key) { return key; }) > short_run) return false;
        }
        count_ = kept;
        return true;
    }

    InvalidCount invalid_a_, invalid_b_;
    std::size_t count_ = 0;
    Pair pairs_[max_pairs];
};

}  // namespace hantei::detail
