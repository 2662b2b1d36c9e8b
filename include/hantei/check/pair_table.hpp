// The pairs that a Tracker remembers, oldest first, with a hash table over them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../core/memory.hpp"
#include "ids.hpp"

namespace hantei::detail {

// Whole between any two calls, so that a callback may throw, or look at it, at any time.
class PairTable {
public:
    enum class State : std::uint8_t { missing, present, exited };

    struct Entry {
        IdWord a, b;

        HANTEI_DETAIL_INLINE bool operator==(const Entry& other) const {
            return a == other.a && b == other.b;
        }
    };

    PairTable() = default;
    PairTable(PairTable&& other) noexcept { *this = std::move(other); }
    PairTable& operator=(PairTable&& other) noexcept {
        block_ = std::move(other.block_);
        at_ = std::exchange(other.at_, {});
        return *this;
    }

    std::size_t size() const { return at_.count - at_.exited; }

    bool contains(const Entry& pair) const {
        if (at_.count == 0) return false;
        const std::uint32_t number = slot_of(pair);
        return number != 0 && at_.states[number - 1] != State::exited;
    }

    // The pairs have places, oldest first. Those of the ones that have exited are to be skipped.
    const Entry& operator[](std::size_t place) const { return at_.entries[place]; }
    std::size_t end() const { return at_.count; }
    std::size_t next_from(std::size_t place) const {
        while (place < at_.count && at_.states[place] == State::exited) ++place;
        return place;
    }

    // Reuses its memory if that is enough.
    void assign(const PairTable& other, const Memory& memory) {
        if (at_.capacity < other.size())
            *this = PairTable(larger(std::size_t{1} << bit_width(other.size()), least_capacity), memory);
        refill(other.at_);
    }

    // Takes every pair for missing until it is marked.
    void start_round() {
        if (at_.exited > at_.count / 2) refill(at_);
        for (State& state : Span<State>{at_.states, at_.count})
            state = state == State::exited ? state : State::missing;
        at_.latest = at_.expected = 0;
    }

    // Returns whether the pair is new. Pairs mostly come in the order of the last round, which spares a
    // lookup.
    HANTEI_DETAIL_INLINE bool mark_present(const Entry& pair, const Memory& memory) {
        const std::uint32_t k = at_.expected;
        if (HANTEI_DETAIL_LIKELY(k < at_.count && at_.entries[k] == pair &&
                                 at_.states[k] == State::missing)) {
            at_.states[k] = State::present, at_.latest = k, at_.expected = at_.successors[k];
            return false;
        }
        return mark_unexpected(pair, memory);
    }

    // Forgets each missing pair and then calls `exit(pair)`, until that returns false.
    template <class Exit>
    void exit_missing(Exit exit) {
        for (std::size_t k = 0; k < at_.count; ++k) {
            if (at_.states[k] != State::missing) continue;
            at_.states[k] = State::exited, ++at_.exited;
            if (!exit(at_.entries[k])) return;
        }
    }

private:
    static constexpr std::size_t slots_per_entry = 4, least_capacity = 32;

    struct Arrays {
        Entry* entries = nullptr;
        State* states = nullptr;
        std::uint32_t* successors = nullptr;  // The entry that was marked after each. Only a hint.
        std::uint32_t* table = nullptr;       // An entry's position plus one, or 0.
        std::size_t capacity = 0;             // A power of two.
        std::size_t count = 0, exited = 0;
        std::uint32_t latest = 0, expected = 0;
    };

    PairTable(std::size_t capacity, const Memory& memory)
        : block_(memory, bytes_for<Entry>(capacity) + bytes_for<State>(capacity) +
                             bytes_for<std::uint32_t>(capacity) +
                             bytes_for<std::uint32_t>(Bytes{slots_per_entry} * capacity)) {
        Arena arena = block_.arena();
        at_ = {arena.take<Entry>(capacity), arena.take<State>(capacity), arena.take<std::uint32_t>(capacity),
               arena.take<std::uint32_t>(slots_per_entry * capacity), capacity};
    }

    // Where `pair` is, or would go.
    HANTEI_DETAIL_INLINE std::uint32_t& slot_of(const Entry& pair) const {
        HANTEI_DETAIL_ASSERT(at_.capacity > 0 && (at_.capacity & (at_.capacity - 1)) == 0);
        const std::size_t last_slot = slots_per_entry * at_.capacity - 1;
        const std::uint64_t first = scatter(pair.a);
        for (auto slot = static_cast<std::size_t>(scatter(first ^ first >> 32 ^ pair.b) >>
                                                  (64 - bit_width(last_slot)));
             ; slot = (slot + 1) & last_slot) {
            std::uint32_t& number = at_.table[slot];
            if (number == 0 || at_.entries[number - 1] == pair) return number;
        }
    }

    HANTEI_DETAIL_NOINLINE bool mark_unexpected(const Entry& pair, const Memory& memory) {
        if (at_.count == at_.capacity) make_room(memory);
        std::uint32_t& number = slot_of(pair);
        const bool is_new = number == 0 || at_.states[number - 1] == State::exited;
        if (is_new) {
            HANTEI_DETAIL_ASSERT(at_.count < at_.capacity);
            at_.entries[at_.count] = pair, at_.successors[at_.count] = at_.expected;
            number = static_cast<std::uint32_t>(++at_.count);
        } else if (at_.states[number - 1] == State::present) {
            fail_on_duplicate_id();
        }
        const std::uint32_t k = number - 1;
        at_.states[k] = State::present, at_.expected = at_.successors[k];
        at_.successors[std::exchange(at_.latest, k)] = k;
        return is_new;
    }

    void make_room(const Memory& memory) {
        if (at_.exited > 0) return refill(at_);
        if (at_.capacity > highest<std::int32_t> / 2)
            fail("hantei: too many pairs for one Tracker; track the sets in parts");
        PairTable roomier(larger(2 * at_.capacity, least_capacity), memory);
        roomier.refill(at_);
        *this = std::move(roomier);
    }

    // With the pairs of `from` that have not exited. It may be a copy of this table's own.
    void refill(Arrays from) {
        HANTEI_DETAIL_ASSERT(from.exited <= from.count && from.count - from.exited <= at_.capacity);
        at_.count = at_.exited = at_.latest = at_.expected = 0;
        std::fill_n(at_.table, slots_per_entry * at_.capacity, 0U);
        for (std::size_t k = 0; k < from.count; ++k) {
            if (from.states[k] == State::exited) continue;
            at_.entries[at_.count] = from.entries[k], at_.states[at_.count] = from.states[k];
            slot_of(from.entries[k]) = at_.successors[at_.count] = static_cast<std::uint32_t>(at_.count + 1);
            ++at_.count;
        }
    }

    Block block_;
    Arrays at_;
};

}  // namespace hantei::detail
