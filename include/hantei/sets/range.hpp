// What hantei needs to know of a range's type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "../core/config.hpp"
#include "../core/meta.hpp"

namespace hantei::detail {

template <class Range>
using MemberBegin = decltype(std::declval<Range&>().begin());

// As in a range-for: an array, members, or free functions found beside the type.
template <class Range>
HANTEI_DETAIL_INLINE auto begin_of(Range& range) -> decltype(range.begin()) {
    return range.begin();
}
template <class Range, Require<!compiles<MemberBegin, Range>> = 0>
HANTEI_DETAIL_INLINE auto begin_of(Range& range) -> decltype(begin(range)) {
    return begin(range);
}
template <class Element, std::size_t Size>
HANTEI_DETAIL_INLINE Element* begin_of(Element (&array)[Size]) {
    return array;
}

template <class Range>
auto end_of(Range& range) {
    if constexpr (std::is_array_v<Range>) {
        return range + std::extent_v<Range>;
    } else if constexpr (compiles<MemberBegin, Range>) {
        return range.end();
    } else {
        return end(range);
    }
}

template <class Range>
using IteratorOf = decltype(begin_of(std::declval<Range&>()));
template <class Range>
using ReferenceOf = decltype(*std::declval<IteratorOf<Range>&>());
template <class Range>
using ElementOf = std::remove_reference_t<ReferenceOf<Range>>;
template <class Range>
using MemberSize = decltype(std::declval<Range&>().size());
template <class Range>
using ElementArray = Require<std::is_same_v<decltype(std::declval<Range&>().data()), ElementOf<Range>*> &&
                             !std::is_volatile_v<ElementOf<Range>>>;
template <class Range>
using Distance = decltype(end_of(std::declval<Range&>()) - begin_of(std::declval<Range&>()));
template <class Range>
using Jump = decltype(*(begin_of(std::declval<Range&>()) + std::ptrdiff_t{}));
template <class Range>
using AllocatorOf = typename Range::allocator_type;

template <class Range>
inline constexpr bool is_range = compiles<ReferenceOf, Range>;

template <class Range>
inline constexpr bool is_random_access = compiles<Jump, Range>&& compiles<Distance, Range>;

template <class Range>
inline constexpr bool is_contiguous = compiles<ElementArray, Range>;

template <class Range>
inline constexpr bool knows_size = compiles<MemberSize, Range> || is_random_access<Range>;

template <class Range>
HANTEI_DETAIL_INLINE auto known_size(Range& range) {
    if constexpr (compiles<MemberSize, Range>) {
        return static_cast<std::uint64_t>(range.size());
    } else {
        return static_cast<std::uint64_t>(end_of(range) - begin_of(range));
    }
}

template <class Range>
inline constexpr bool is_initializer_list = false;
template <class Element>
inline constexpr bool is_initializer_list<std::initializer_list<Element>> = true;

// A container has an allocator, or passes its own constness on to its elements. A span does neither.
template <class Range>
constexpr bool owns_elements() {
    if constexpr (std::is_array_v<Range> || is_initializer_list<Range> || compiles<AllocatorOf, Range>) {
        return true;
    } else if constexpr (is_range<Range> && is_range<const Range>) {
        return !std::is_same_v<ReferenceOf<Range>, ReferenceOf<const Range>>;
    } else {
        return false;
    }
}

// Holds the set that was passed as `Set&&`: a named one by address, a temporary by value.
template <class Set>
class Held {
public:
    using Range = Set;

    explicit Held(Set&& set) : set_(std::move(set)) {}
    HANTEI_DETAIL_INLINE Set& get() const { return set_; }

private:
    // Constness is shallow, and some views are walked only as non-const.
    mutable std::remove_const_t<Set> set_;
};

template <class Set>
class Held<Set&> {
public:
    using Range = Set;

    HANTEI_DETAIL_INLINE explicit Held(Set& set) : set_(address_of(set)) {}
    HANTEI_DETAIL_INLINE Set& get() const { return *set_; }

private:
    Set* set_;
};

template <class Set>
constexpr void require_lasting() {
    static_assert(std::is_lvalue_reference_v<Set> || !owns_elements<Bare<Set>>(),
                  "hantei: this temporary owns its elements, which would die before they are used; keep it "
                  "in a variable");
}

}  // namespace hantei::detail
