// The counting sort, which builds every grid and cuts strips; and on top of it, the sort that puts pairs into
// loop order in linear time.
//
// For that, each pair is packed into one 31-bit number. A counting sort by the numbers' leading bits leaves
// about one in each bucket, and a vector kernel puts those within the buckets in order. Pairs that are too
// many for the cache or for 31 bits are first divided into partitions of consecutive rows, which workers can
// sort separately.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../core/bits.hpp"
#include "../core/executor.hpp"
#include "../core/sort.hpp"
#include "kernels.hpp"
#include "tuning.hpp"

namespace hantei::detail {

// Finds the places of items that are sorted by bucket, and keeps the order within each bucket. First `count`
// each item, then `finish_counting`, and then ask for the `place` of each.
class CountingSort {
public:
    static constexpr Bytes bytes(std::uint64_t buckets) {
        return bytes_for<std::uint32_t>(buckets + 2 * max_lanes);
    }

    HANTEI_DETAIL_INLINE CountingSort(std::size_t buckets, Arena& arena)
        : next_(arena.take_zeroed<std::uint32_t>(buckets + 2 * max_lanes) + max_lanes), buckets_(buckets) {}

    // Returns how many the bucket had before.
    HANTEI_DETAIL_INLINE std::uint32_t count(std::size_t bucket) const { return counter(bucket)++; }
    HANTEI_DETAIL_INLINE std::uint32_t counted(std::size_t bucket) const { return counter(bucket); }

    HANTEI_DETAIL_NOINLINE void count_each(Span<const std::uint32_t> buckets) const {
        HANTEI_DETAIL_UNROLL
        for (const std::uint32_t bucket : buckets) count(bucket);
    }

    // The places will count up from `first`.
    HANTEI_DETAIL_INLINE void finish_counting(const Kernels& kernels, std::uint32_t first) const {
        next_[-1] = first;
        kernels.counts_to_starts(next_, buckets_, first);
    }

    HANTEI_DETAIL_INLINE std::uint32_t place(std::size_t bucket) const { return counter(bucket)++; }

    // Writes each position `k` of `buckets` to its place in `out`.
    HANTEI_DETAIL_NOINLINE void place_positions(Span<const std::uint32_t> buckets, Id* out) const {
        HANTEI_DETAIL_UNROLL
        for (std::size_t k = 0; k < buckets.size; ++k) out[place(buckets[k])] = static_cast<Id>(k);
    }

    // Once every item has its place: where each bucket starts, and after that where the last one ends. Each
    // counter has by then moved on to the start of the next bucket.
    HANTEI_DETAIL_INLINE const std::uint32_t* starts() const { return next_ - 1; }

private:
    HANTEI_DETAIL_INLINE std::uint32_t& counter(std::size_t bucket) const {
        HANTEI_DETAIL_ASSERT(bucket < buckets_);
        return next_[bucket];
    }

    std::uint32_t* next_;
    std::size_t buckets_;
};

// A counting sort whose items are shared among workers. Each has counters of its own, and within a bucket the
// items come in the order of the workers.
class ParallelCountingSort {
public:
    static Bytes bytes(std::size_t buckets, std::size_t workers) {
        return (workers + 1) * bytes_for<std::uint32_t>(buckets + 1);
    }

    ParallelCountingSort() = default;

    // No two workers' counters share a cache line.
    ParallelCountingSort(std::size_t buckets, std::size_t workers, Arena& arena)
        : buckets_(buckets),
          workers_(workers),
          stride_(static_cast<std::size_t>(bytes_for<std::uint32_t>(buckets + 1) / sizeof(std::uint32_t))),
          starts_(arena.take_zeroed<std::uint32_t>((workers + 1) * stride_)) {}

    // For each bucket, first the count of a worker's items, and later the place of its next one.
    std::uint32_t* counters(std::size_t worker) const {
        HANTEI_DETAIL_ASSERT(worker < workers_);
        return starts_ + (worker + 1) * stride_;
    }

    // Returns false if the items are too many to be numbered.
    HANTEI_DETAIL_NOINLINE bool finish_counting() const {
        std::uint64_t place = 0;
        for (std::size_t bucket = 0; bucket < buckets_; ++bucket) {
            for (std::size_t worker = 0; worker < workers_; ++worker)
                place += std::exchange(counters(worker)[bucket], static_cast<std::uint32_t>(place));
            starts_[bucket + 1] = static_cast<std::uint32_t>(place);
        }
        return place <= highest<std::uint32_t> - max_lanes;
    }

    // The bucket after the last starts at the count of all items.
    std::size_t start(std::size_t bucket) const {
        HANTEI_DETAIL_ASSERT(bucket <= buckets_);
        return starts_[bucket];
    }

private:
    std::size_t buckets_ = 0, workers_ = 0, stride_ = 0;
    std::uint32_t* starts_ = nullptr;
};

// Sorts distinct numbers below 2^31 - 1.
class NumberSort {
public:
    static Bytes bytes(std::uint64_t count) {
        return bytes_for<std::uint32_t>(count + 2 * padding) + CountingSort::bytes(most_buckets(count));
    }

    // The most that it needs beyond four bytes a number.
    static Bytes most_overhead() {
        return bytes_for<std::uint32_t>(2 * padding + max_lanes) + CountingSort::bytes(tuning::most_buckets);
    }

    // No number is above `most`.
    HANTEI_DETAIL_NOINLINE static void sort(const Kernels& kernels, Span<std::uint32_t> numbers,
                                            std::uint32_t most, Arena arena) {
        HANTEI_DETAIL_ASSERT(most <= std::uint32_t{highest<Key>});
        const std::size_t count = numbers.size;
        const unsigned shift = bit_width(most / most_buckets(count));
        std::uint32_t* const spare = arena.take<std::uint32_t>(count + 2 * padding) + padding;
        const CountingSort buckets((most >> shift) + 1, arena);
        HANTEI_DETAIL_UNROLL
        for (const std::uint32_t number : numbers) buckets.count(number >> shift);
        buckets.finish_counting(kernels, 0);
        HANTEI_DETAIL_UNROLL
        for (const std::uint32_t number : numbers) spare[buckets.place(number >> shift)] = number;

        for (std::size_t k = 0; k < padding; ++k) {
            (spare - padding)[k] = ~std::uint32_t{0};
            spare[count + k] = highest<Key>;
        }
        // The kernel finishes the stretches of short buckets. A bucket that may be longer than its window is
        // found by a look at every half window, and goes to the general sort.
        std::size_t done = 0;
        for (std::size_t k = 0; k + half_window < count; k += half_window) {
            if (HANTEI_DETAIL_LIKELY((spare[k] ^ spare[k + half_window]) >> shift != 0)) continue;
            const std::uint32_t* const bounds = buckets.starts() + (spare[k] >> shift);
            const std::size_t first = bounds[0], last = bounds[1];
            HANTEI_DETAIL_ASSERT(done <= first && k + half_window < last);
            kernels.finish_sort(spare + done, first - done, shift, numbers.data + done);
            std::memcpy(numbers.data + first, spare + first, (last - first) * sizeof *spare);
            sort_by_key(Span<std::uint32_t>{numbers.data + first, last - first}, spare + first);
            done = last;
            k = last - half_window;
        }
        kernels.finish_sort(spare + done, count - done, shift, numbers.data + done);
    }

private:
    static constexpr std::size_t least_buckets = 4;
    static constexpr std::size_t half_window = sort_window / 2;
    static constexpr std::size_t padding = sort_window + max_lanes;

    static std::size_t most_buckets(std::uint64_t count) {
        return static_cast<std::size_t>(smaller<std::uint64_t>(count + least_buckets, tuning::most_buckets));
    }
};

// Sorts distinct pairs into loop order.
class PairSort {
public:
    // Each `i` is from `first_row` to `last_row`, and each `j` is below `columns`.
    PairSort(const Kernels& kernels, const Workers& workers, Id first_row, Id last_row, std::size_t columns)
        : kernels_(kernels),
          workers_(workers),
          first_row_(first_row),
          rows_(last_row - first_row + 1),
          j_bits_(bit_width(columns)) {
        HANTEI_DETAIL_ASSERT(first_row <= last_row && j_bits_ < number_bits);
    }

    // Enough for this many pairs or fewer.
    HANTEI_DETAIL_NOINLINE Bytes bytes(std::size_t pairs) const {
        const std::size_t workers = workers_.count();
        const std::size_t most_partitions =
            larger<std::size_t>(wanted_partitions(pairs), ((rows_ - 1) >> (number_bits - j_bits_)) + 1);
        const Bytes for_partitions =
            bytes_for<std::uint32_t>(pairs) + ParallelCountingSort::bytes(most_partitions, workers);
        return (most_partitions > 1 ? for_partitions : 0) + NumberSort::bytes(pairs) +
               (workers > 1 ? workers * NumberSort::most_overhead() : 0);
    }

    // Up to `tuning::most_inserted_pairs` need no arena.
    HANTEI_DETAIL_NOINLINE void sort(const PairSpan& pairs, Arena arena) const {
        if (pairs.count <= tuning::most_inserted_pairs) return sort_few(pairs);
        if (partition_count(pairs.count) > 1) return sort_in_partitions(pairs, arena);
        kernels_.pack(pairs, {first_row_, j_bits_}, pairs.i);
        sort_and_unpack({pairs.i, pairs.count}, first_row_, rows_, pairs, arena);
    }

private:
    static constexpr unsigned number_bits = 31;

    std::size_t wanted_partitions(std::size_t pairs) const {
        if (workers_.count() == 1 && pairs <= tuning::most_unpartitioned_pairs) return 1;
        return larger(pairs / tuning::partition_pairs, tuning::partitions_per_worker * workers_.count());
    }

    // A partition has 2^this rows.
    unsigned partition_shift(std::size_t pairs) const {
        return smaller(number_bits - j_bits_, bit_width((rows_ - 1) / wanted_partitions(pairs)));
    }
    std::size_t partition_count(std::size_t pairs) const {
        return ((rows_ - 1) >> partition_shift(pairs)) + 1;
    }

    static void sort_few(const PairSpan& pairs) {
        Pair words[tuning::most_inserted_pairs];
        for (std::size_t k = 0; k < pairs.count; ++k) {
            words[k] = make_pair(pairs.i[k], pairs.j[k]);
            insert_in_order(words, k, OwnValue{});
        }
        for (std::size_t k = 0; k < pairs.count; ++k) {
            pairs.i[k] = first_of(words[k]);
            pairs.j[k] = second_of(words[k]);
        }
    }

    void sort_and_unpack(Span<std::uint32_t> numbers, Id first_row, Id rows, const PairSpan& out,
                         const Arena& arena) const {
        HANTEI_DETAIL_ASSERT(numbers.size == out.count);
        if (numbers.size > 1) NumberSort::sort(kernels_, numbers, (rows << j_bits_) - 1, arena);
        kernels_.unpack(numbers.data, {first_row, j_bits_}, out);
    }

    HANTEI_DETAIL_NOINLINE void sort_in_partitions(const PairSpan& pairs, Arena arena) const {
        const std::size_t workers = workers_.count(), count = partition_count(pairs.count);
        const unsigned shift = partition_shift(pairs.count);
        std::uint32_t* const numbers = arena.take<std::uint32_t>(pairs.count);
        const ParallelCountingSort partitions(count, workers, arena);
        const auto first_of_share = [&](std::size_t worker) {
            return static_cast<std::size_t>(Bytes{pairs.count} * worker / workers);
        };
        const auto share = [&](std::size_t worker) {
            return pairs.slice(first_of_share(worker), first_of_share(worker + 1));
        };

        workers_.run(
            [&](std::size_t worker) { count_rows(share(worker), shift, partitions.counters(worker)); });
        partitions.finish_counting();
        HANTEI_DETAIL_ASSERT(partitions.start(count) == pairs.count);
        workers_.run([&](std::size_t worker) {
            distribute(share(worker), shift, partitions.counters(worker), numbers);
        });

        // Each worker takes the partitions that start in its share, and room for as many numbers as those
        // hold.
        std::size_t firsts[Workers::most + 1] = {};
        Arena rooms[Workers::most];
        for (std::size_t worker = 0, k = 0; worker < workers; ++worker) {
            while (k < count && partitions.start(k) < first_of_share(worker + 1)) ++k;
            firsts[worker + 1] = k;
            rooms[worker] =
                arena.take_arena(NumberSort::bytes(partitions.start(k) - partitions.start(firsts[worker])));
        }
        workers_.run([&](std::size_t worker) {
            for (std::size_t k = firsts[worker]; k < firsts[worker + 1]; ++k) {
                const PairSpan out = pairs.slice(partitions.start(k), partitions.start(k + 1));
                sort_and_unpack({numbers + partitions.start(k), out.count},
                                static_cast<Id>(first_row_ + (k << shift)), Id{1} << shift, out,
                                rooms[worker]);
            }
        });
    }

    void count_rows(const PairSpan pairs, unsigned shift, std::uint32_t* counts) const {
        const Id first_row = first_row_;
        for (const Id i : Span<Id>{pairs.i, pairs.count}) ++counts[(i - first_row) >> shift];
    }

    // Packs each pair, with its row counted from the first of its partition, and writes it to that partition.
    void distribute(const PairSpan pairs, unsigned shift, std::uint32_t* next, std::uint32_t* numbers) const {
        const Id first_row = first_row_, row_mask = (Id{1} << shift) - 1;
        const unsigned j_bits = j_bits_;
        for (std::size_t k = 0; k < pairs.count; ++k) {
            const Id row = pairs.i[k] - first_row;
            HANTEI_DETAIL_ASSERT(row < rows_ && pairs.j[k] >> j_bits == 0);
            numbers[next[row >> shift]++] = (row & row_mask) << j_bits | pairs.j[k];
        }
    }

    const Kernels& kernels_;
    Workers workers_;
    Id first_row_, rows_;
    unsigned j_bits_;
};

}  // namespace hantei::detail
