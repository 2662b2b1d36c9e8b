// What a Tracker remembers: pairs of ids, as 64-bit words.
#pragma once

#include <algorithm>

#include "../core/sort.hpp"
#include "../sets/set.hpp"

namespace hantei::detail {

using IdWord = std::uint64_t;

template <class UserId>
inline constexpr bool is_id = (std::is_integral_v<UserId> || std::is_enum_v<UserId>)&&sizeof(UserId) <=
                              sizeof(IdWord);

template <class UserId>
using IdInteger = typename std::conditional_t<std::is_enum_v<UserId>, std::underlying_type<UserId>,
                                              std::enable_if<true, UserId>>::type;

// Makes the words' order that of the ids.
template <class UserId>
inline constexpr IdWord id_bias = std::is_signed_v<IdInteger<UserId>> ? IdWord{1} << 63 : 0;

template <class UserId>
HANTEI_DETAIL_INLINE IdWord to_word(UserId id) {
    return static_cast<IdWord>(static_cast<IdInteger<UserId>>(id)) ^ id_bias<UserId>;
}

template <class UserId>
HANTEI_DETAIL_INLINE UserId from_word(IdWord word) {
    return static_cast<UserId>(static_cast<IdInteger<UserId>>(word ^ id_bias<UserId>));
}

// Knuth's multiplicative hash. Use its leading bits, in which consecutive words are spread evenly.
HANTEI_DETAIL_INLINE std::uint64_t scatter(std::uint64_t word) { return word * 0x9e3779b97f4a7c15ULL; }

[[noreturn]] inline void fail_on_duplicate_id() {
    fail("hantei: two objects of one set have the same id; give each an id of its own, such as a counter's");
}

// Overwrites `ids`. Only those whose hashes collide in a bitmap are sorted, so no branch depends on the
// others.
inline bool has_duplicate(Span<IdWord> ids, Scratch& scratch) {
    if (std::adjacent_find(ids.begin(), ids.end(), [](IdWord p, IdWord q) { return p >= q; }) == ids.end())
        return false;

    constexpr unsigned surplus_bits = 4;  // There are at least 2^this slots for each id.
    const unsigned width = smaller(bit_width(ids.size) + surplus_bits, 31U);
    const auto slot_of = [=](IdWord id) { return static_cast<std::uint32_t>(scatter(id) >> (64 - width)); };
    const std::size_t words = words_for(std::size_t{1} << width);
    Arena arena = scratch.take(Purpose::more_results, bytes_for<std::uint64_t>(2 * words));
    std::uint64_t *const once = arena.take_zeroed<std::uint64_t>(2 * words), *const twice = once + words;
    for (const IdWord id : ids) {
        const std::uint32_t slot = slot_of(id);
        twice[slot / 64] |= once[slot / 64] & std::uint64_t{1} << slot % 64;
        set_bit(once, slot);
    }
    ids = keep_if(ids, [&](IdWord id) { return has_bit(twice, slot_of(id)); });
    sort_by_key(ids, scratch.take_array<IdWord>(Purpose::work, ids.size),
                [](IdWord id) { return scatter(id); });
    return std::adjacent_find(ids.begin(), ids.end()) != ids.end();
}

// It leaves out an Index and a tile map, which a check does not walk either.
template <class UserId, class Reader>
void require_distinct_ids(const Reader& reader, Scratch& scratch) {
    if constexpr (Reader::structure == Structure::none) {
        Span<IdWord> ids{scratch.take_array<IdWord>(Purpose::results, reader.size()), 0};
        const auto element_at = reader.elements_from(0);
        for (std::size_t k = 0; k < reader.size(); ++k) {
            auto&& element = element_at(k);
            if (!reader.is_gone(element)) ids.data[ids.size++] = to_word<UserId>(reader.id(element));
        }
        if (has_duplicate(ids, scratch)) fail_on_duplicate_id();
    }
}

struct IdPair {
    IdWord a, b;

    HANTEI_DETAIL_INLINE bool operator==(const IdPair& other) const { return a == other.a && b == other.b; }
};

// The pairs, oldest first, with a hash table over them. It is whole between any two calls, so that a callback
// may throw, or look at it, at any time.
class PairTable {
public:
    PairTable() = default;
    PairTable(PairTable&& other) noexcept { *this = std::move(other); }
    PairTable& operator=(PairTable&& other) noexcept {
        block_ = std::move(other.block_);
        at_ = std::exchange(other.at_, {});
        return *this;
    }

    std::size_t size() const { return at_.entries.size - at_.exited; }

    bool contains(const IdPair& pair) const {
        const std::uint32_t number = size() > 0 ? slot_of(pair) : 0;
        return number != 0 && at_.entries[number - 1].state != State::exited;
    }

    // The pairs have places, oldest first. Those of the ones that have exited are to be skipped.
    const IdPair& operator[](std::size_t place) const { return at_.entries[place].pair; }
    std::size_t end() const { return at_.entries.size; }
    std::size_t next_from(std::size_t place) const {
        while (place < end() && at_.entries[place].state == State::exited) ++place;
        return place;
    }

    // Reuses its memory if that is enough.
    void assign(const PairTable& other, const Memory& memory) {
        if (at_.capacity < other.size()) return move_to_new_block(other, memory);
        refill(other.at_.entries);
    }

    // Takes every pair for missing until it is marked.
    void start_round() {
        if (at_.exited > end() / 2) refill(at_.entries);
        for (Entry& entry : at_.entries)
            entry.state = entry.state == State::exited ? entry.state : State::missing;
        at_.latest = at_.expected = 0;
    }

    // Returns whether the pair is new. Pairs mostly come in the order of the last round, which spares a
    // lookup.
    HANTEI_DETAIL_INLINE bool mark_present(const IdPair& pair, const Memory& memory) {
        Entry* const entry = at_.entries.data + at_.expected;
        if (HANTEI_DETAIL_UNLIKELY(at_.expected >= end() || !(entry->pair == pair) ||
                                   entry->state != State::missing))
            return mark_unexpected(pair, memory);
        entry->state = State::present;
        at_.latest = std::exchange(at_.expected, entry->successor);
        return false;
    }

    // Forgets each missing pair and then calls `exit(pair)`, until that returns false.
    template <class Exit>
    void exit_missing(Exit exit) {
        for (Entry& entry : at_.entries) {
            if (entry.state != State::missing) continue;
            entry.state = State::exited;
            ++at_.exited;
            if (!exit(entry.pair)) return;
        }
    }

private:
    static constexpr std::size_t slots_per_entry = 4, least_capacity = 32;

    enum class State : std::uint8_t { missing, present, exited };

    struct Entry {
        IdPair pair;
        std::uint32_t successor;  // The place of the entry that was marked after it. Only a hint.
        State state;
    };

    struct Contents {
        Span<Entry> entries;
        std::uint32_t* table = nullptr;  // An entry's place plus one, or 0.
        std::size_t capacity = 0;        // A power of two.
        std::size_t exited = 0;
        std::uint32_t latest = 0, expected = 0;
    };

    // Where `pair` is, or would go.
    HANTEI_DETAIL_INLINE std::uint32_t& slot_of(const IdPair& pair) const {
        HANTEI_DETAIL_ASSERT(at_.capacity > 0 && (at_.capacity & (at_.capacity - 1)) == 0);
        const std::size_t last_slot = slots_per_entry * at_.capacity - 1;
        const std::uint64_t first = scatter(pair.a), hash = scatter(first ^ first >> 32 ^ pair.b);
        for (auto slot = static_cast<std::size_t>(hash >> (64 - bit_width(last_slot)));;
             slot = (slot + 1) & last_slot) {
            std::uint32_t& number = at_.table[slot];
            if (number == 0 || at_.entries[number - 1].pair == pair) return number;
        }
    }

    // Returns the entry's place plus one.
    std::uint32_t append(const Entry& entry) {
        HANTEI_DETAIL_ASSERT(end() < at_.capacity);
        *at_.entries.end() = entry;
        return static_cast<std::uint32_t>(++at_.entries.size);
    }

    HANTEI_DETAIL_NOINLINE bool mark_unexpected(const IdPair& pair, const Memory& memory) {
        if (end() == at_.capacity) at_.exited > 0 ? refill(at_.entries) : move_to_new_block(*this, memory);
        std::uint32_t& number = slot_of(pair);
        const bool is_new = number == 0 || at_.entries[number - 1].state == State::exited;
        if (is_new) number = append({pair, at_.expected, State::missing});
        Entry& entry = at_.entries[number - 1];
        if (std::exchange(entry.state, State::present) == State::present) fail_on_duplicate_id();
        at_.expected = entry.successor;
        at_.entries[std::exchange(at_.latest, number - 1)].successor = number - 1;
        return is_new;
    }

    // It then has the pairs of `from`, which may be itself, and room for more.
    void move_to_new_block(const PairTable& from, const Memory& memory) {
        if (from.size() > highest<std::int32_t> / 2)
            fail("hantei: too many pairs for one Tracker; track the sets in parts");
        const std::size_t capacity = larger(std::size_t{1} << bit_width(from.size()), least_capacity);
        Block block(memory,
                    bytes_for<Entry>(capacity) + bytes_for<std::uint32_t>(Bytes{slots_per_entry} * capacity));
        Arena arena = block.arena();
        const Span<Entry> entries = from.at_.entries;
        at_ = {{arena.take<Entry>(capacity), 0},
               arena.take<std::uint32_t>(slots_per_entry * capacity),
               capacity};
        refill(entries);
        block_ = std::move(block);
    }

    // With those of the entries that have not exited. They may be this table's own.
    void refill(Span<Entry> from) {
        at_ = {{at_.entries.data, 0}, at_.table, at_.capacity};
        std::fill_n(at_.table, slots_per_entry * at_.capacity, 0U);
        for (const Entry entry : from) {
            if (entry.state == State::exited) continue;
            std::uint32_t& number = slot_of(entry.pair);
            number = append({entry.pair, static_cast<std::uint32_t>(end() + 1), entry.state});
        }
    }

    Block block_;
    Contents at_;
};

}  // namespace hantei::detail
