// How an element is read when no view says otherwise, what hantei needs to know of a range's type, and the
// ranges that it makes itself.
#pragma once

#include <functional>
#include <initializer_list>

#include "../core/hitbox.hpp"

namespace hantei {
namespace detail {

template <class T>
using TraitsDeleted = decltype(Traits<T>::deleted(const_ref<T>()));
template <class T>
using TraitsLayer = decltype(Traits<T>::layer(const_ref<T>()));
template <class T>
using TraitsMask = decltype(Traits<T>::mask(const_ref<T>()));
template <class T>
using TraitsMotion = decltype(Traits<T>::motion(const_ref<T>()));
template <class T>
using TraitsSpin = decltype(Traits<T>::spin(const_ref<T>()));
template <class T>
using TraitsId = decltype(Traits<T>::id(const_ref<T>()));

template <class Object>
using DeletedCall = decltype(std::declval<Object&>().deleted());
template <class Object>
using DeletedField = decltype(static_cast<bool>(std::declval<Object&>().deleted));
template <class Object>
using MutableDeletedCall = DeletedCall<std::remove_const_t<Object>>;

template <class Object>
inline constexpr bool has_own_hitbox = compiles<TraitsHitbox, Bare<Object>> || is_hitbox<Bare<Object>> ||
                                       compiles<HitboxCall, Object> || compiles<HitboxField, Object>;

template <class Object>
inline constexpr bool has_own_flag =
    compiles<TraitsDeleted, Bare<Object>> || compiles<DeletedCall, Object> || compiles<DeletedField, Object>;

template <class Object>
HANTEI_DETAIL_INLINE decltype(auto) own_hitbox(Object& object) {
    if constexpr (compiles<TraitsHitbox, Bare<Object>> || is_hitbox<Bare<Object>>) {
        return resolve_hitbox(object);
    } else if constexpr (compiles<HitboxCall, Object>) {
        return resolve_hitbox(object.hitbox());
    } else if constexpr (compiles<HitboxField, Object>) {
        return resolve_hitbox(object.hitbox);
    } else if constexpr (is_vector<Bare<Object>>()) {
        return as_vec2(object);
    } else {
        return Absent{};
    }
}

template <class Object>
HANTEI_DETAIL_INLINE bool own_deleted(Object& object) {
    using Type = Bare<Object>;
    if constexpr (compiles<TraitsDeleted, Type>) {
        return static_cast<bool>(Traits<Type>::deleted(object));
    } else if constexpr (compiles<DeletedCall, Object>) {
        return static_cast<bool>(object.deleted());
    } else if constexpr (compiles<DeletedField, Object>) {
        return static_cast<bool>(object.deleted);
    } else {
        static_assert(!compiles<MutableDeletedCall, Object>,
                      "hantei: the objects are const but their deleted() is not; make deleted() const");
        return false;
    }
}

template <class Element>
using Pointee = decltype(void(static_cast<bool>(std::declval<Element&>())), *std::declval<Element&>());

// Raw and smart pointers and std::optional, unless they have a hitbox themselves.
template <class Element>
constexpr bool is_pointer_like() {
    if constexpr (compiles<Pointee, Element> && !has_own_hitbox<Element> && !std::is_array_v<Element>) {
        return std::is_lvalue_reference_v<Pointee<Element>>;
    } else {
        return false;
    }
}

template <class T>
inline constexpr bool is_reference_wrapper = false;
template <class T>
inline constexpr bool is_reference_wrapper<std::reference_wrapper<T>> = true;

template <class Element>
HANTEI_DETAIL_INLINE bool is_null(Element& element) {
    if constexpr (is_pointer_like<Element>()) {
        return !static_cast<bool>(element) || is_null(*element);
    } else {
        return false;
    }
}

// What a callback gets for an element that is not null.
template <class Element>
HANTEI_DETAIL_INLINE auto& object_of(Element& element) {
    if constexpr (is_pointer_like<Element>()) {
        return object_of(*element);
    } else if constexpr (is_reference_wrapper<Bare<Element>>) {
        return element.get();
    } else {
        return element;
    }
}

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

// Whether the elements are numbers that stand for objects, as the entities of an ECS do.
template <class Range>
inline constexpr bool holds_ids = std::is_integral_v<ElementOf<Range>> || std::is_enum_v<ElementOf<Range>>;

template <class Range>
using SizeHint = decltype(std::uint64_t{std::declval<Range&>().size_hint()});
template <class Range>
using Contains = Require<
    holds_ids<Range> &&
    std::is_same_v<decltype(std::declval<Range&>().contains(std::declval<ElementOf<Range>&>())), bool>>;

// The views of C++20 are told by their members, since <ranges> is slow to compile. Of those that have a
// predicate, only a filter_view has iterators of its own.
template <class Range>
using BaseOf = std::remove_reference_t<decltype(std::declval<Range>().base())>;
template <class Range>
using SharesIterators = Require<std::is_same_v<IteratorOf<Range>, IteratorOf<BaseOf<Range>>>>;
template <class Range>
using Filters = Require<std::is_invocable_v<decltype(std::declval<Range&>().pred()), ElementOf<Range>&> &&
                        !compiles<SharesIterators, Range>>;

template <class Range>
inline constexpr bool has_one_parameter = false;
template <template <class> class Adaptor, class Base>
inline constexpr bool has_one_parameter<Adaptor<Base>> = true;

// Whether a view gives the very elements of its base, as `take` and `reverse` do and `transform` does not.
template <class Range, class Base = std::remove_reference_t<decltype(std::declval<Range&>().base())>>
using PassesElementsOn =
    Require<std::is_same_v<ReferenceOf<Range>, ReferenceOf<Base>> &&
            (compiles<Filters, Range> || compiles<SharesIterators, Range> || has_one_parameter<Bare<Range>>)>;

// Whether an element can leave a range while a check runs, in a way that `still_has` sees.
template <class Range>
constexpr bool may_lose_elements() {
    if constexpr (compiles<PassesElementsOn, Range>) {
        if (may_lose_elements<BaseOf<Range>>()) return true;
    }
    return compiles<Filters, Range> || compiles<Contains, Range>;
}

template <class Range, class Element>
HANTEI_DETAIL_INLINE bool still_has(Range& range, Element& element) {
    if constexpr (compiles<PassesElementsOn, Range> && may_lose_elements<Range>()) {
        auto&& base = range.base();
        if (!detail::still_has(base, element)) return false;
    }
    if constexpr (compiles<Filters, Range>) {
        auto&& keeps = range.pred();
        return static_cast<bool>(std::invoke(keeps, element));
    } else if constexpr (compiles<Contains, Range>) {
        return range.contains(element);
    } else {
        return true;
    }
}

// Whether a range has a filter_view beneath it whose predicate cannot be asked about its elements.
template <class Range, bool IsHidden = false>
constexpr bool hides_filter() {
    if constexpr (compiles<BaseOf, Range>) {
        constexpr bool hides_base = IsHidden || !compiles<PassesElementsOn, Range>;
        return (IsHidden && compiles<Filters, Range>) || hides_filter<BaseOf<Range>, hides_base>();
    } else {
        return false;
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

// `Set` is as a forwarding reference deduces it.
template <class Set>
constexpr void require_lasting() {
    static_assert(std::is_lvalue_reference_v<Set> || !owns_elements<Bare<Set>>(),
                  "hantei: this temporary owns its elements, which would die before they are used; keep it "
                  "in a variable");
}

// These make ranges of things that are none, with only as much of an iterator as hantei and a range-for need.
template <class Object>
class One {
public:
    explicit One(Object&& object) : object_(std::forward<Object>(object)) {}

    auto* begin() const { return address_of(object_.get()); }
    auto* end() const { return begin() + 1; }
    std::size_t size() const { return 1; }

private:
    Held<Object> object_;
};

class Indices {
public:
    struct Iterator {
        std::size_t index;

        HANTEI_DETAIL_INLINE std::size_t operator*() const { return index; }
        HANTEI_DETAIL_INLINE Iterator operator+(std::ptrdiff_t steps) const {
            return {index + static_cast<std::size_t>(steps)};
        }
        HANTEI_DETAIL_INLINE Iterator& operator++() { return ++index, *this; }
        std::ptrdiff_t operator-(Iterator other) const {
            return static_cast<std::ptrdiff_t>(index - other.index);
        }
        bool operator!=(Iterator other) const { return index != other.index; }
    };

    explicit Indices(std::size_t count) : count_(count) {}

    HANTEI_DETAIL_INLINE static Iterator begin() { return {0}; }
    Iterator end() const { return {count_}; }
    HANTEI_DETAIL_INLINE std::size_t size() const { return count_; }

private:
    std::size_t count_;
};

template <class Map>
class Values {
    using Entry = IteratorOf<typename Held<Map>::Range>;

public:
    struct Iterator {
        Entry entry;

        auto& operator*() const { return (*entry).second; }
        Iterator& operator++() { return ++entry, *this; }
        bool operator!=(const Iterator& other) const { return entry != other.entry; }
    };

    explicit Values(Map&& map) : map_(std::forward<Map>(map)) {}

    Iterator begin() const { return {begin_of(map_.get())}; }
    Iterator end() const { return {end_of(map_.get())}; }
    std::size_t size() const { return map_.get().size(); }

private:
    Held<Map> map_;
};

}  // namespace detail

/// A set of one object (or one pointer to an object). A temporary is kept by value.
template <class Object>
auto one(Object&& object) {
    return detail::One<Object>(std::forward<Object>(object));
}

/// The set `0, 1, ..., count - 1` of `std::size_t`, for a `view` over separate arrays. A negative count
/// raises `Error`.
template <class Integer, detail::Require<std::is_integral_v<Integer>> = 0>
auto indices(Integer count) {
    if constexpr (std::is_signed_v<Integer>) {
        if (count < 0)
            detail::fail("hantei: indices() was given a negative count; pass the number of objects");
    }
    return detail::Indices(static_cast<std::size_t>(
        detail::smaller<std::uint64_t>(static_cast<std::uint64_t>(count), detail::highest<std::size_t>)));
}

/// The values of a map, in its own order. The map must outlive the result.
template <class Map>
auto values(Map&& map) {
    detail::require_lasting<Map>();
    return detail::Values<Map>(std::forward<Map>(map));
}

}  // namespace hantei
