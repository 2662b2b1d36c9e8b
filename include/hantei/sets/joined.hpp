// Several sets as one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

#include "view.hpp"

namespace hantei {
namespace detail {

// Sets of any types.
template <class... Sets>
struct JoinedSets : Viewable<JoinedSets<Sets...>> {
    HANTEI_DETAIL_INLINE explicit JoinedSets(Held<Sets>... each) : sets(std::move(each)...) {}

    std::tuple<Held<Sets>...> sets;

    static constexpr bool is_joined = true, has_grid = (KindOf<Sets>::has_grid || ...);

    template <bool AsOne>
    static constexpr bool require_readable() {
        static_assert(
            !AsOne,
            "hantei: joined(a, b, ...) serves queries and moves; check or index each set by itself, "
            "or join a range of plain ranges");
        return !AsOne && (KindOf<Sets>::template require_readable<false>() && ...);
    }

    static constexpr auto chains() {
        return (TypeList<>{} | ... | chains_of<std::remove_reference_t<Sets>>());
    }

    template <bool GridsOnly, class Visit>
    HANTEI_DETAIL_INLINE static bool for_each(const JoinedSets& joined, const Visit& visit) {
        return joined.template for_each_of<GridsOnly>(visit, std::index_sequence_for<Sets...>{});
    }

private:
    template <bool GridsOnly, class Visit, std::size_t... Places>
    HANTEI_DETAIL_INLINE bool for_each_of(const Visit& visit,
                                          std::index_sequence<Places...> /*places*/) const {
        return (detail::for_each_chain<GridsOnly>(std::get<Places>(sets).get(), visit) && ...);
    }
};

// The set that an element of a range of sets is, or points at.
template <class Element>
auto& member_in(Element& element) {
    if (is_null(element)) fail("hantei: joined() was given a null pointer; leave it out of the range");
    return object_of(element);
}

// A range of sets. If those are ranges, `Flattened` reads it as one.
template <class Sets>
struct JoinedRange : Viewable<JoinedRange<Sets>> {
    using Range = std::remove_reference_t<Sets>;
    using Member = std::remove_reference_t<decltype(member_in(std::declval<ElementOf<Range>&>()))>;

    explicit JoinedRange(Sets&& each) : sets{Held<Sets>(std::forward<Sets>(each))} {}

    // The elements of all its members, one after another.
    struct Flattened {
        Held<Sets> held;

        // A callback may append to a member, which may move its elements. Their places still find them.
        static constexpr bool has_places = is_random_access<Range> && is_random_access<Member>;

        struct Place {
            std::uint32_t set, index;

            bool operator==(const Place& other) const { return set == other.set && index == other.index; }
        };

        struct End {};

        struct Iterator {
            Range* range;
            IteratorOf<Range> member;
            IteratorOf<Member> at{};
            Place place{};

            decltype(auto) operator*() const { return *at; }
            bool operator!=(End /*end*/) const { return member != end_of(*range); }

            Iterator& operator++() {
                ++place.index;
                return ++at != end_of(member_in(*member)) ? *this : (++member, ++place.set, enter());
            }

            // Goes on to the first member that has elements.
            Iterator& enter() {
                for (place.index = 0; *this != End{}; ++member, ++place.set) {
                    at = begin_of(member_in(*member));
                    if (at != end_of(member_in(*member))) break;
                }
                return *this;
            }
        };

        Iterator begin() const { return Iterator{address_of(held.get()), begin_of(held.get())}.enter(); }
        static End end() { return {}; }

        decltype(auto) operator[](const Place& place) const {
            if (place.set >= known_size(held.get())) fail_on_shrunk_set();
            Member& member = member_in(*(begin_of(held.get()) + std::ptrdiff_t(place.set)));
            if (place.index >= known_size(member)) fail_on_shrunk_set();
            return *(begin_of(member) + std::ptrdiff_t(place.index));
        }
    } sets;

    static constexpr bool is_joined = true, has_grid = KindOf<Member>::has_grid;

    template <bool AsOne>
    static constexpr bool require_readable() {
        static_assert(!AsOne || is_range<Member>,
                      "hantei: in a check or an Index, joined(sets) takes only plain ranges; wrap the joined "
                      "set instead of its members, or check each by itself");
        if constexpr (!AsOne || is_range<Member>) return KindOf<Member>::template require_readable<false>();
        return false;
    }

    template <class... Earlier>
    static auto open(const JoinedRange& joined, const Earlier&... earlier) {
        return RangeReader<const Flattened>(joined.sets, earlier...);
    }

    static constexpr auto chains() { return chains_of<Member>(); }

    template <bool GridsOnly, class Visit>
    static bool for_each(const JoinedRange& joined, const Visit& visit) {
        for (auto& member : joined.sets.held.get()) {
            if (!detail::for_each_chain<GridsOnly>(member_in(member), visit)) return false;
        }
        return true;
    }
};

// A joined set is its own kind.
template <class Set>
struct SetKind<Set, std::enable_if_t<IsWrapper<Bare<Set>>::value && !is_view<Bare<Set>>>> : Bare<Set> {};

}  // namespace detail

/// Several sets as one, for every query and move. They may be of any kinds, and share one coordinate type.
/// Answers go by set and then by index. `raycast` and `nearest` also say which `set`, counted from 0; a
/// joined set within another counts as its members. Where the objects differ in type, callbacks and filters
/// are generic, and the `object` of those two answers is a `std::variant` with one alternative for each type.
/// Tile maps join without seams.
///
/// It holds its sets as a `View` does, and has the same members.
template <class First, class Second, class... Rest>
[[nodiscard]] auto joined(First&& first, Second&& second, Rest&&... rest) {
    using detail::Kept;
    return detail::JoinedSets<Kept<First>, Kept<Second>, Kept<Rest>...>(
        detail::kept(std::forward<First>(first)), detail::kept(std::forward<Second>(second)),
        detail::kept(std::forward<Rest>(rest))...);
}

/// The same for a range of sets, or of pointers to them, which must outlive the result. If they are plain
/// ranges it also serves in checks and in an `Index`, where positions run on from one set to the next.
template <class Sets>
[[nodiscard]] auto joined(Sets&& sets) {
    constexpr bool is_range = detail::is_range<std::remove_reference_t<Sets>>;
    static_assert(is_range, "hantei: joined takes several sets, or one range of sets");
    detail::require_lasting<Sets>();
    if constexpr (is_range) return detail::JoinedRange<Sets>(std::forward<Sets>(sets));
}

}  // namespace hantei
