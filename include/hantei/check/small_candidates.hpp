// Candidates for two sets of at most a group each: one kernel call, and nothing set up.
#pragma once

#include <cstddef>
#include <cstdint>

#include "notes.hpp"

namespace hantei::detail {

template <class T, Pairing Pairs>
class SmallCandidates {
public:
    template <class RosterA, class RosterB, class Bounds>
    HANTEI_DETAIL_INLINE SmallCandidates(const Kernels& kernels, const RosterA& a, const RosterB& b,
                                         const Bounds& bounds, Edges edges)
        : edges_(edges) {
        const std::uint64_t present_a = read_group<false>(a, bounds, 0, a.size(), a_.box, nullptr);
        [[maybe_unused]] const std::uint64_t present_b =
            has_two_sets ? read_group<false>(b, bounds, 0, b.size(), b_.box, nullptr) : present_a;
        KeyMap<T> map;
        alignas(cache_line) KeyBox spare[2][group_size];
        const RawGroup raw_a = map.to_raw(kernels, a_.box, a.size(), present_a, spare[0]);
        if constexpr (has_two_sets) {
            kernels.match_small(raw_a, map.to_raw(kernels, b_.box, b.size(), present_b, spare[1]),
                                map.encoding(edges), match_);
        } else {
            kernels.match_small(raw_a, raw_a, map.encoding(edges), match_);
        }
    }

    HANTEI_DETAIL_INLINE void report_invalid(Result& result) const {
        if (HANTEI_DETAIL_LIKELY((match_.invalid_a | match_.invalid_b) == 0)) return;
        InvalidCount in_a, in_b;
        in_a.add(match_.invalid_a, 0), in_a.report(0, result);
        if (has_two_sets) in_b.add(match_.invalid_b, 0), in_b.report(1, result);
    }

    HANTEI_DETAIL_INLINE bool empty() const { return match_.rows_hit == 0; }

    HANTEI_DETAIL_INLINE Span<Pair> next(Id /*first_wanted*/) {
        std::size_t count = 0;
        std::uint64_t rows = match_.rows_hit;
        for (; rows != 0 && count <= group_size; rows &= rows - 1) {
            const Id i = lowest_bit(rows);
            std::uint64_t columns = match_.row[i];
            if constexpr (Pairs == Pairing::self) columns &= ~std::uint64_t{1} << i;
            for (; columns != 0; columns &= columns - 1) {
                const Id j = lowest_bit(columns);
                if (has_exact_keys<T> || boxes_overlap(a_.box[i], (has_two_sets ? b_ : a_).box[j], edges_))
                    batch_[count++] = make_pair(i, j);
            }
        }
        match_.rows_hit = rows;
        return {batch_, count};
    }

private:
    static constexpr bool has_two_sets = Pairs == Pairing::two_sets;

    BoxGroup<T> a_, b_;
    Edges edges_;
    SmallMatch match_;
    Pair batch_[2 * group_size];
};

}  // namespace hantei::detail
