// The ids by which a Tracker knows objects, as 64-bit words.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

#include "../core/bits.hpp"
#include "../core/error.hpp"
#include "../core/scratch.hpp"
#include "../core/sort.hpp"
#include "../sets/reader.hpp"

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

// Reorders `ids`. Only those whose hashes collide in a bitmap are sorted, so no branch depends on the others.
inline bool has_duplicate(Span<IdWord> ids, Scratch& scratch) {
    if (std::adjacent_find(ids.begin(), ids.end(), std::greater_equal<>()) == ids.end()) return false;

    struct Flags {
        std::uint32_t once, twice;
    };
    const unsigned width = bit_width(ids.size) + 4;
    const std::size_t count = std::size_t{1} << (width - 5);
    Flags* const flags = scratch.take_array<Flags>(Purpose::more_results, count);
    std::fill_n(flags, count, Flags{});
    std::uint32_t collided = 0;
    for (const IdWord id : ids) {
        const std::uint64_t slot = scatter(id) >> (64 - width);
        Flags& word = flags[slot / 32];
        const std::uint32_t bit = std::uint32_t{1} << slot % 32;
        collided |= word.twice |= word.once & bit;
        word.once |= bit;
    }
    if (collided == 0) return false;

    IdWord* suspects_end = ids.data;
    for (const IdWord id : ids) {
        const std::uint64_t slot = scatter(id) >> (64 - width);
        *suspects_end = id;
        suspects_end += flags[slot / 32].twice >> slot % 32 & 1;
    }
    const Span<IdWord> suspects{ids.data, static_cast<std::size_t>(suspects_end - ids.data)};
    sort_by_key(suspects, scratch.take_array<IdWord>(Purpose::work, suspects.size),
                [](IdWord id) { return scatter(id); });
    return std::adjacent_find(ids.data, suspects_end) != suspects_end;
}

// It leaves out an Index and a tile map, which a check does not walk either.
template <class UserId, class Reader>
void require_distinct_ids([[maybe_unused]] const Reader& reader, [[maybe_unused]] Scratch& scratch) {
    if constexpr (Reader::structure == Structure::none) {
        IdWord* const ids = scratch.take_array<IdWord>(Purpose::results, reader.size());
        std::size_t count = 0;
        const auto element_at = reader.elements_from(0);
        for (std::size_t k = 0; k < reader.size(); ++k) {
            auto&& element = element_at(k);
            if (!reader.is_gone(element)) ids[count++] = to_word<UserId>(reader.id(element));
        }
        if (has_duplicate({ids, count}, scratch)) fail_on_duplicate_id();
    }
}

}  // namespace hantei::detail
