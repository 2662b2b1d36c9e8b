// Collects pairs in any order, from one job or several, and puts them into loop order.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/arena.hpp"
#include "crew.hpp"
#include "keys.hpp"
#include "sort.hpp"

namespace hantei::detail {

class PairBuffer {
public:
    PairBuffer(Span<Pair> memory, const Crew& crew) : memory_(memory), crew_(crew) {
        const std::size_t each = memory.size / crew.size();
        for (std::size_t member = 0; member < crew.size(); ++member) {
            Pair* const first = memory.data + member * each;
            sinks_[member] = {first, first, first + each, false};
        }
    }

    Span<PairSink> sinks() { return {sinks_, crew_.size()}; }

    bool overflowed() {
        bool any = false;
        for (const PairSink& sink : sinks()) any = any || sink.overflowed;
        return any;
    }

    // The result lies in this buffer or in `spare`, which is as large. Ids are within [first_i, last_i] and
    // [0, last_j].
    Span<Pair> sort(Pair* spare, Id first_i, Id last_i, Id last_j) {
        // Closes the gap between i and j, so that every bit that is sorted by tells pairs apart.
        const Pair gap = (Pair{1} << 32) - (Pair{1} << bit_width(last_j));
        const auto key_of = [gap](Pair pair) { return pair - (pair >> 32) * gap; };
        const std::size_t members = crew_.size();
        const auto row_of = [&](std::size_t member) {
            return static_cast<Id>(first_i + (Pair{last_i} + 1 - first_i) * member / members);
        };

        // With several members, each first fetches the pairs of its own rows from all the sinks.
        Span<Pair> shares[Crew::max_size] = {sinks_[0].found()};
        Pair* const home = members > 1 ? spare : memory_.data;
        Pair* const away = members > 1 ? memory_.data : spare;
        if (members > 1)
            crew_.run([&](std::size_t member) {
                shares[member] = fetch_rows(row_of(member), row_of(member + 1), spare);
            });
        crew_.run([&](std::size_t member) {
            sort_by_key(shares[member], away + (shares[member].data - home), key_of,
                        key_of(make_pair(row_of(member), 0)), key_of(make_pair(row_of(member + 1), 0)) - 1);
        });
        return {home, static_cast<std::size_t>(shares[members - 1].end() - home)};
    }

private:
    // Copies the pairs of rows [first, last) to where they belong in `out`.
    Span<Pair> fetch_rows(Id first, Id last, Pair* out) {
        std::size_t before = 0, wanted = 0;
        for (const PairSink& sink : sinks()) {
            for (const Pair pair : sink.found())
                before += first_of(pair) < first, wanted += first_of(pair) - first < last - first;
        }
        const Span<Pair> share{out + before, wanted};
        std::size_t copied = 0;
        for (const PairSink& sink : sinks()) {
            for (const Pair pair : sink.found()) {
                if (copied == wanted) return share;
                share[copied] = pair;
                copied += first_of(pair) - first < last - first;
            }
        }
        return share;
    }

    Span<Pair> memory_;
    const Crew& crew_;
    PairSink sinks_[Crew::max_size];
};

}  // namespace hantei::detail
