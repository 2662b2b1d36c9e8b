// The first and the last pass of a counting sort.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/arena.hpp"
#include "tuning.hpp"

namespace hantei::detail {

HANTEI_DETAIL_NOINLINE inline void count_buckets(Span<const std::uint32_t> buckets, std::uint32_t* counts) {
    HANTEI_DETAIL_UNROLL
    for (const std::uint32_t bucket : buckets) ++counts[bucket];
}

// For each `k` below `count`, in order: `out[next[bucket_of(k)]++] = value_of(k)`.
//
// A CPU overlaps loads that miss its first cache, but completes such stores one by one. So where `out` is
// large, the places of a batch are found and prefetched before any is written.
template <class BucketOf, class ValueOf>
HANTEI_DETAIL_INLINE void scatter(std::size_t count, std::uint32_t* next, std::uint32_t* out,
                                  BucketOf bucket_of, ValueOf value_of) {
    constexpr std::size_t batch = 32;
    std::size_t first = 0;
    for (; count >= tuning::least_prefetched_scatter && first + batch <= count; first += batch) {
        std::uint32_t places[batch];
        HANTEI_DETAIL_UNROLL
        for (std::size_t k = 0; k < batch; ++k) {
            places[k] = next[bucket_of(first + k)]++;
            HANTEI_DETAIL_PREFETCH(out + places[k]);
        }
        HANTEI_DETAIL_UNROLL
        for (std::size_t k = 0; k < batch; ++k) out[places[k]] = value_of(first + k);
    }
    HANTEI_DETAIL_UNROLL
    for (std::size_t k = first; k < count; ++k) out[next[bucket_of(k)]++] = value_of(k);
}

}  // namespace hantei::detail
