// Collects pairs in any order, from one job or several, and puts them into loop order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../core/arena.hpp"
#include "crew.hpp"
#include "keys.hpp"
#include "sort.hpp"

namespace hantei::detail {

struct IdRange {
    Id first, last;  // Both included.

    std::uint64_t size() const { return std::uint64_t{last} - first + 1; }
};

// Where a pair lies in the table of all (i, j), in fixed point. Multiplying is cheaper than shifting by a
// variable.
class PairSpread {
public:
    PairSpread(IdRange rows, IdRange columns, std::uint32_t places) {
        const std::uint64_t per_row = (std::uint64_t{places} << 40) / rows.size();
        per_column_ = per_row / columns.size();
        extra_per_row_ = per_row - (per_column_ << 32);
        offset_ = rows.first * per_row + columns.first * per_column_;
    }

    HANTEI_DETAIL_INLINE std::size_t operator()(Pair pair) const {
        return static_cast<std::size_t>((pair * per_column_ + (pair >> 32) * extra_per_row_ - offset_) >> 40);
    }

private:
    std::uint64_t per_column_, extra_per_row_, offset_;
};

struct LoopOrder {
    HANTEI_DETAIL_INLINE static Pair key(Pair pair) { return pair; }

    static PairSpread spread(Span<Pair> pairs, std::uint32_t places) {
        IdRange rows{highest<Id>, 0};
        IdRange columns = rows;
        for (const Pair pair : pairs) {
            rows = {smaller(rows.first, first_of(pair)), larger(rows.last, first_of(pair))};
            columns = {smaller(columns.first, second_of(pair)), larger(columns.last, second_of(pair))};
        }
        return {rows, columns, places};
    }
};

class PairBuffer {
public:
    PairBuffer(Span<Pair> memory, const Crew& crew) : memory_(memory), crew_(crew) { share_out(); }

    // Gives each member an empty sink. The crew may have changed.
    void share_out() {
        const std::size_t each = memory_.size / crew_.size();
        for (std::size_t member = 0; member < crew_.size(); ++member) {
            Pair* const first = memory_.data + member * each;
            sinks_[member] = {first, first, first + each, false};
        }
    }

    Span<PairSink> sinks() { return {sinks_, crew_.size()}; }

    bool overflowed() {
        bool any = false;
        for (const PairSink& sink : sinks()) any = any || sink.overflowed;
        return any;
    }

    // The result lies in this buffer or in `spare`, which is as large.
    Span<Pair> sort(Pair* spare, IdRange rows, IdRange columns) {
        const Span<Pair> first = sinks_[0].found();
        if (crew_.size() > 1 || first.size > most_cached) return sort_in_bands(spare, rows, columns);
        sort_spread(first, spare, LoopOrder{}, PairSpread(rows, columns, places_for(first.size)));
        return first;
    }

    // For pairs that one member found row by row.
    Span<Pair> sort_within_rows(Pair* spare) {
        sort_within_places(sinks_[0].found(), spare, LoopOrder{},
                           [](Pair pair) { return std::size_t{first_of(pair)}; });
        return sinks_[0].found();
    }

private:
    static constexpr std::size_t most_cached = 65536;
    static constexpr std::size_t max_bands = 64;

    // Deals the pairs into bands of rows, which are then sorted in cache, and by different members.
    HANTEI_DETAIL_NOINLINE Span<Pair> sort_in_bands(Pair* spare, IdRange rows, IdRange columns) {
        std::size_t total = 0;
        for (const PairSink& sink : sinks()) total += sink.found().size;
        const std::size_t members = crew_.size();
        const unsigned shift = bit_width((rows.size() - 1) / smaller(max_bands, 4 * members + total / 8192));
        const auto bands = static_cast<std::size_t>(((rows.size() - 1) >> shift) + 1);
        const auto band_of = [shift, first = rows.first](Pair pair) {
            return (first_of(pair) - first) >> shift;
        };

        std::uint32_t next[Crew::max_size][max_bands];
        crew_.run([&](std::size_t member) {
            for (std::uint32_t& count : next[member]) count = 0;
            for (const Pair pair : sinks_[member].found()) ++next[member][band_of(pair)];
        });
        std::uint32_t start[max_bands + 1] = {};
        for (std::size_t band = 0; band < bands; ++band) {
            start[band + 1] = start[band];
            for (std::size_t member = 0; member < members; ++member)
                start[band + 1] += std::exchange(next[member][band], start[band + 1]);
        }
        crew_.run([&](std::size_t member) {
            for (const Pair pair : sinks_[member].found()) spare[next[member][band_of(pair)]++] = pair;
        });
        crew_.run([&](std::size_t member) {
            Pair* reused = nullptr;  // The place that the member's first band has in the buffer, now free.
            for (std::size_t band = 0; band < bands; ++band) {
                const Span<Pair> pairs{spare + start[band], start[band + 1] - start[band]};
                if ((Bytes{start[band]} + pairs.size / 2) * members / (total + 1) != member) continue;
                if (!reused) reused = memory_.data + start[band];
                const auto first_row = static_cast<Id>(rows.first + (band << shift));
                const IdRange band_rows{first_row, first_row + ((Id{1} << shift) - 1)};
                sort_spread(pairs, reused, LoopOrder{},
                            PairSpread(band_rows, columns, places_for(pairs.size)));
            }
        });
        return {spare, total};
    }

    Span<Pair> memory_;
    const Crew& crew_;
    PairSink sinks_[Crew::max_size];
};

}  // namespace hantei::detail
