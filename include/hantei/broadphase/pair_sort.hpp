// Puts pairs into loop order, in linear time.
//
// Each pair is packed into one 31-bit number. A counting sort by the numbers' leading bits leaves about one
// in each bucket, and a vector kernel puts those within the buckets in order. Pairs that are too many for the
// cache or for 31 bits are first dealt into bands of rows, which workers can sort apart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "../core/bits.hpp"
#include "counting_sort.hpp"
#include "kernel_table.hpp"
#include "tuning.hpp"
#include "workers.hpp"

namespace hantei::detail {

// Sorts distinct numbers below 2^31 - 1.
class NumberSort {
public:
    static Bytes bytes(std::uint64_t count) {
        return bytes_for<std::uint32_t>(count + 2 * padding) +
               bytes_for<std::uint32_t>(most_buckets(count) + max_lanes);
    }

    // The most that it needs beyond four bytes a number.
    static Bytes most_overhead() {
        return bytes_for<std::uint32_t>(tuning::most_buckets + 2 * padding + 3 * max_lanes);
    }

    // The numbers are from `least` to `most`.
    HANTEI_DETAIL_NOINLINE static void sort(const Kernels& kernels, Span<std::uint32_t> numbers,
                                            std::uint32_t least, std::uint32_t most, Arena arena) {
        const std::size_t count = numbers.size;
        const Arena whole = arena;
        const unsigned shift = bit_width((most - least) / (most_buckets(count) - 1));
        const std::uint32_t first_bucket = least >> shift;
        const std::size_t buckets = (most >> shift) - first_bucket + 1;
        HANTEI_DETAIL_ASSERT(buckets <= most_buckets(count));

        std::uint32_t* const spare = arena.take<std::uint32_t>(count + 2 * padding) + padding;
        std::uint32_t* const next = arena.take<std::uint32_t>(buckets + max_lanes);
        std::memset(next, 0, (buckets + max_lanes) * sizeof *next);
        HANTEI_DETAIL_UNROLL
        for (const std::uint32_t number : numbers) ++next[(number >> shift) - first_bucket];
        kernels.counts_to_starts(next, buckets, 0);
        scatter(
            count, next, spare, [=](std::size_t k) { return (numbers.data[k] >> shift) - first_bucket; },
            [=](std::size_t k) { return numbers.data[k]; });

        for (std::size_t k = 0; k < padding; ++k) {
            (spare - padding)[k] = ~std::uint32_t{0};
            spare[count + k] = highest<Key>;
        }
        // Stretches of short buckets are finished by the kernel, and each long bucket is sorted as all were.
        std::size_t done = 0;
        bool has_long = false;
        for (std::size_t k = 0; k + half_window < count; k += half_window) {
            if (HANTEI_DETAIL_LIKELY((spare[k] ^ spare[k + half_window]) >> shift != 0)) continue;
            const std::size_t bucket = (spare[k] >> shift) - first_bucket;
            const std::size_t first = bucket == 0 ? 0 : next[bucket - 1], last = next[bucket];
            kernels.finish_sort(spare + done, first - done, shift, numbers.data + done);
            std::memcpy(numbers.data + first, spare + first, (last - first) * sizeof *spare);
            done = last;
            k = last - half_window;
            has_long = true;
        }
        kernels.finish_sort(spare + done, count - done, shift, numbers.data + done);
        if (has_long) sort_long_buckets(kernels, numbers, shift, whole);
    }

private:
    static constexpr std::size_t least_buckets = 4;
    static constexpr std::size_t half_window = sort_window / 2;
    static constexpr std::size_t padding = sort_window + max_lanes;

    static std::size_t most_buckets(std::uint64_t count) {
        return static_cast<std::size_t>(smaller<std::uint64_t>(count + least_buckets, tuning::most_buckets));
    }

    // Each covers fewer numbers than the whole did, by the count of buckets, so this recurses only a few
    // times.
    static void sort_long_buckets(const Kernels& kernels, Span<std::uint32_t> numbers, unsigned shift,
                                  const Arena& arena) {
        for (std::size_t k = 0; k + half_window < numbers.size; k += half_window) {
            const std::uint32_t bucket = numbers[k] >> shift;
            if (numbers[k + half_window] >> shift != bucket) continue;
            std::size_t first = k, last = k + half_window;
            while (first > 0 && numbers[first - 1] >> shift == bucket) --first;
            while (last < numbers.size && numbers[last] >> shift == bucket) ++last;
            std::uint32_t least = numbers[first], most = least;
            for (const std::uint32_t number : Span<std::uint32_t>{numbers.data + first, last - first}) {
                least = smaller(least, number);
                most = larger(most, number);
            }
            sort(kernels, {numbers.data + first, last - first}, least, most, arena);
            k = last - half_window;
        }
    }
};

class PairSort {
public:
    // Each `i` is from `first_row` to `last_row`, and each `j` is below `columns`.
    PairSort(const Kernels& kernels, const Workers& workers, Id first_row, Id last_row, std::size_t columns)
        : kernels_(kernels),
          workers_(workers),
          first_row_(first_row),
          rows_(last_row - first_row + 1),
          j_bits_(bit_width(columns)) {}

    // Enough for this many pairs or fewer.
    HANTEI_DETAIL_NOINLINE Bytes bytes(std::size_t pairs) const {
        const std::size_t workers = workers_.count();
        const std::size_t most_bands =
            larger<std::size_t>(wanted_bands(pairs), ((rows_ - 1) >> (number_bits - j_bits_)) + 1);
        const Bytes for_bands =
            bytes_for<std::uint32_t>(pairs) + (workers + 1) * bytes_for<std::uint32_t>(most_bands + 1);
        return (most_bands > 1 ? for_bands : 0) + NumberSort::bytes(pairs) +
               (workers > 1 ? workers * NumberSort::most_overhead() : 0);
    }

    HANTEI_DETAIL_NOINLINE void sort(const PairSpan& pairs, Arena arena) const {
        if (pairs.count <= tuning::most_inserted_pairs) return sort_few(pairs);
        if (kernels_.is_sorted(pairs)) return;
        if (band_count(pairs.count) > 1) return sort_in_bands(pairs, arena);
        kernels_.pack(pairs, {first_row_, j_bits_}, pairs.i);
        sort_band({pairs.i, pairs.count}, first_row_, rows_, pairs, arena);
    }

private:
    static constexpr unsigned number_bits = 31;

    std::size_t wanted_bands(std::size_t pairs) const {
        const bool is_one_job = workers_.count() == 1 && pairs <= tuning::most_unbanded_pairs;
        return is_one_job ? 1
                          : larger(pairs / tuning::band_pairs, tuning::bands_per_worker * workers_.count());
    }

    // A band has 2^this rows.
    unsigned band_shift(std::size_t pairs) const {
        return smaller(number_bits - j_bits_, bit_width((rows_ - 1) / wanted_bands(pairs)));
    }
    std::size_t band_count(std::size_t pairs) const { return ((rows_ - 1) >> band_shift(pairs)) + 1; }

    HANTEI_DETAIL_NOINLINE static void sort_few(const PairSpan& pairs) {
        for (std::size_t k = 1; k < pairs.count; ++k) {
            const Id i = pairs.i[k], j = pairs.j[k];
            std::size_t place = k;
            for (; place > 0 && make_pair(i, j) < make_pair(pairs.i[place - 1], pairs.j[place - 1]);
                 --place) {
                pairs.i[place] = pairs.i[place - 1];
                pairs.j[place] = pairs.j[place - 1];
            }
            pairs.i[place] = i;
            pairs.j[place] = j;
        }
    }

    void sort_band(Span<std::uint32_t> numbers, Id first_row, Id rows, const PairSpan& out,
                   const Arena& arena) const {
        if (numbers.size > 1) NumberSort::sort(kernels_, numbers, 0, (rows << j_bits_) - 1, arena);
        kernels_.unpack(numbers.data, {first_row, j_bits_}, out);
    }

    HANTEI_DETAIL_NOINLINE void sort_in_bands(const PairSpan& pairs, Arena arena) const {
        const std::size_t workers = workers_.count(), bands = band_count(pairs.count);
        const unsigned shift = band_shift(pairs.count);
        std::uint32_t* const numbers = arena.take<std::uint32_t>(pairs.count);
        std::uint32_t* const starts = arena.take<std::uint32_t>(bands + 1);
        // Taken apart, so that no two workers write to one cache line.
        std::uint32_t* places[Workers::most] = {};
        for (std::size_t worker = 0; worker < workers; ++worker)
            places[worker] = arena.take<std::uint32_t>(bands);
        const auto share_of = [&](std::size_t worker) {
            return static_cast<std::size_t>(Bytes{pairs.count} * worker / workers);
        };

        workers_.run([&](std::size_t worker) {
            count_bands(pairs.slice(share_of(worker), share_of(worker + 1)), shift, {places[worker], bands});
        });
        std::uint32_t place = 0;
        for (std::size_t band = 0; band < bands; ++band) {
            starts[band] = place;
            for (std::size_t worker = 0; worker < workers; ++worker)
                place += std::exchange(places[worker][band], place);
        }
        starts[bands] = place;
        workers_.run([&](std::size_t worker) {
            deal(pairs.slice(share_of(worker), share_of(worker + 1)), shift, places[worker], numbers);
        });

        // Each worker takes the bands that start in its share, and room for as many numbers as those hold.
        std::size_t first_bands[Workers::most + 1] = {};
        Arena rooms[Workers::most];
        for (std::size_t worker = 0, band = 0; worker < workers; ++worker) {
            while (band < bands && starts[band] < share_of(worker + 1)) ++band;
            first_bands[worker + 1] = band;
            const Bytes bytes = NumberSort::bytes(starts[band] - starts[first_bands[worker]]);
            rooms[worker] = arena.take_arena(bytes);
        }
        workers_.run([&](std::size_t worker) {
            for (std::size_t band = first_bands[worker]; band < first_bands[worker + 1]; ++band) {
                const PairSpan out = pairs.slice(starts[band], starts[band + 1]);
                sort_band({numbers + starts[band], out.count}, static_cast<Id>(first_row_ + (band << shift)),
                          Id{1} << shift, out, rooms[worker]);
            }
        });
    }

    void count_bands(const PairSpan pairs, unsigned shift, Span<std::uint32_t> counts) const {
        std::memset(counts.data, 0, counts.size * sizeof(std::uint32_t));
        const Id first_row = first_row_;
        for (const Id i : Span<Id>{pairs.i, pairs.count}) ++counts[(i - first_row) >> shift];
    }

    void deal(const PairSpan pairs, unsigned shift, std::uint32_t* next, std::uint32_t* numbers) const {
        const Id first_row = first_row_, row_mask = (Id{1} << shift) - 1;
        const unsigned j_bits = j_bits_;
        for (std::size_t k = 0; k < pairs.count; ++k) {
            const Id row = pairs.i[k] - first_row;
            numbers[next[row >> shift]++] = (row & row_mask) << j_bits | pairs.j[k];
        }
    }

    const Kernels& kernels_;
    Workers workers_;
    Id first_row_, rows_;
    unsigned j_bits_;
};

}  // namespace hantei::detail
