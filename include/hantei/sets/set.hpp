// From any set to its reader, or to those of its members, and what each call requires of a set.
#pragma once

#include "../core/scratch.hpp"
#include "reader.hpp"

namespace hantei::detail {

// This one is for ranges. It is specialised for each other kind of set, where that is defined. One that
// `is_joined` also has:
//
//   chains()                        a TypeList of its members' chains of readers
//   for_each<GridsOnly>(set, visit) calls visit(chain) for each member, until that returns false
template <class Set, class Enable = void>
struct SetKind {
    static constexpr bool is_joined = false, has_grid = false;

    // True, or else one readable error. `AsOne` is whether it will be read by one reader, as in a check.
    template <bool AsOne>
    static constexpr bool require_readable() {
        constexpr bool is_rule = std::is_same_v<Bare<Set>, Edges>;
        static_assert(!is_rule,
                      "hantei: an Edges stands in the place of a set; it comes first in a free check, after "
                      "the shape and its motion in a query, and in the constructor of a Checker or Tracker");
        static_assert(is_rule || is_range<Set>,
                      "hantei: a set must be a range; for a single object pass hantei::one(object)");
        return is_range<Set>;
    }

    // An Index passes its Listing too.
    template <class... Earlier>
    HANTEI_DETAIL_INLINE static auto open(Set& set, const Earlier&... earlier) {
        return RangeReader<Set>(set, earlier...);
    }
};

template <class Set>
using KindOf = SetKind<std::remove_reference_t<Set>>;

template <class Set>
using ChainOf = decltype(KindOf<Set>::open(std::declval<Set&>()));

template <class Set>
using ReaderOf = SetReader<ChainOf<Set>>;

// It refers to the set.
template <class Set>
HANTEI_DETAIL_INLINE ReaderOf<Set> reader_of(Set& set) {
    return {KindOf<Set>::open(set)};
}

template <class Reader>
HANTEI_DETAIL_INLINE void capture(Reader& reader, Scratch& scratch, Purpose purpose) {
    if constexpr (Reader::handle_bytes > 0) {
        if (!reader.is_captured()) reader.capture(scratch.take(purpose, reader.capture_bytes()));
    }
}

template <class Set>
constexpr auto chains_of() {
    if constexpr (KindOf<Set>::is_joined) {
        return KindOf<Set>::chains();
    } else {
        return TypeList<ChainOf<Set>>{};
    }
}

template <bool GridsOnly, class Set, class Visit>
HANTEI_DETAIL_INLINE bool for_each_chain(Set& set, const Visit& visit) {
    if constexpr (GridsOnly && !KindOf<Set>::has_grid) {
        return true;
    } else if constexpr (KindOf<Set>::is_joined) {
        return KindOf<Set>::template for_each<GridsOnly>(set, visit);
    } else {
        return visit(KindOf<Set>::open(set));
    }
}

// A tile map that is joined with others, with which it makes one solid.
template <class Inner, class Set>
struct AmongLayers : Inner {
    Set* all;

    template <class Outer, class Visit>
    HANTEI_DETAIL_INLINE bool for_each_layer(const Outer& /*outer*/, const Visit& visit) const {
        return detail::for_each_chain<true>(*all, visit);
    }
};

template <class Set, class Chain>
inline constexpr bool is_among_layers = KindOf<Set>::is_joined&& Chain::structure == Structure::grid;

template <class Set, class Chain>
using MemberReader =
    SetReader<std::conditional_t<is_among_layers<Set, Chain>, AmongLayers<Chain, Set>, Chain>>;

template <class Set, class... Chains>
TypeList<MemberReader<Set, Chains>...> member_readers(TypeList<Chains...>);

// A TypeList. A set that is not joined is its own one member.
template <class Set>
using ReadersOf = decltype(member_readers<Set>(chains_of<Set>()));

// Calls `visit(reader, number)` for each member of a set, until that returns false.
template <class Set, class Visit>
HANTEI_DETAIL_INLINE bool for_each_member(Set& set, const Visit& visit) {
    std::uint32_t number = 0;
    return detail::for_each_chain<false>(set, [&](const auto& chain) HANTEI_DETAIL_INLINE_LAMBDA {
        using Chain = Bare<decltype(chain)>;
        if constexpr (is_among_layers<Set, Chain>) {
            return visit(MemberReader<Set, Chain>{{chain, address_of(set)}}, number++);
        } else {
            return visit(MemberReader<Set, Chain>{chain}, number++);
        }
    });
}

// The functions below are true, or else give one readable error. So `if constexpr` can keep a page of other
// errors from following it.

template <class T>
using Ordering = decltype(static_cast<bool>(const_ref<T>() < const_ref<T>()));

template <bool Moves, class Chain>
constexpr bool require_chain() {
    static_assert(
        Moves || !Chain::has_one_way,
        "hantei: one_way is for the mover alone; pass the set itself, or hantei::filtered(set, keep)");
    static_assert(Moves || Chain::has_one_way || !Chain::has_on_touch,
                  "hantei: on_touch is for the mover alone; pass the set itself");
    static_assert(
        is_hitbox<HitboxOf<Chain>>,
        "hantei: no hitbox found; give the element a public `hitbox`, specialise hantei::Traits, or "
        "pass hantei::view(set, &T::box). For a map pass hantei::values(map); for shapes include "
        "<hantei/hantei.hpp>");
    if constexpr (is_hitbox<HitboxOf<Chain>>) {
        using T = CoordinateOf<HitboxOf<Chain>>;
        constexpr bool is_ordered = compiles<Ordering, T> && std::is_trivially_destructible_v<T>;
        static_assert(is_ordered, "hantei: a coordinate type needs operator< and a trivial destructor");
        return is_ordered;
    }
    return false;
}

template <bool Moves, class... Chains>
constexpr bool require_chains(TypeList<Chains...> /*chains*/) {
    return (require_chain<Moves, Chains>() && ...);
}

// A set of a query or, if it `Moves`, of the mover.
template <class Set, bool Moves = false>
constexpr bool require_members() {
    if constexpr (KindOf<Set>::template require_readable<false>())
        return require_chains<Moves>(chains_of<Set>());
    return false;
}

// A set that is read by one reader.
template <class Set, bool Moves = false>
constexpr bool require_set() {
    if constexpr (KindOf<Set>::template require_readable<true>()) return require_chain<Moves, ChainOf<Set>>();
    return false;
}

// The two sets of a check.
template <class A, class B>
constexpr bool require_sets() {
    if constexpr (!require_set<A>()) {
        return false;
    } else if constexpr (!require_set<B>()) {
        return false;
    } else {
        constexpr bool is_alike =
            std::is_same_v<typename ReaderOf<A>::Coordinate, typename ReaderOf<B>::Coordinate>;
        static_assert(is_alike,
                      "hantei: the two sets have different coordinate types; convert one with "
                      "hantei::view(set, to_hitbox)");
        return is_alike;
    }
}

// Those of a check that computes with coordinates.
template <class A, class B>
constexpr bool require_measurable() {
    if constexpr (require_sets<A, B>()) return require_number<typename ReaderOf<A>::Coordinate>();
    return false;
}

}  // namespace hantei::detail
