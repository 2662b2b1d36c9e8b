// Sets made of things that are no range of objects.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../core/error.hpp"
#include "../core/number.hpp"
#include "range.hpp"

namespace hantei {

namespace detail {

// Only as much of an iterator as hantei and a range-for need.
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
