// Finds a set's objects by their position at the start of a call, whatever callbacks append to the set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include "../core/arena.hpp"
#include "../core/error.hpp"
#include "../core/result.hpp"
#include "adapters.hpp"
#include "reader.hpp"

namespace hantei::detail {

// One that is `Direct` reads a random-access set as it is now, and needs no handles.
template <class View, bool Direct = false>
class SetAccessor : public Reader<View> {
    using Base = Reader<View>;

public:
    using Range = typename Base::Range;

private:
    static constexpr bool holds_entities =
        (std::is_integral_v<typename Base::Element> ||
         std::is_enum_v<typename Base::Element>)&&!std::is_same_v<Bare<Range>, Indices>;
    static constexpr bool by_index = is_random_access<Range> && (Direct || !holds_entities);
    static constexpr bool by_copy =
        !by_index && (holds_entities || !std::is_lvalue_reference_v<ReferenceOf<Range>>);

    using Handle = std::conditional_t<by_copy, Bare<typename Base::Element>, typename Base::Element*>;
    static_assert(std::is_trivially_destructible_v<Handle>,
                  "hantei: this range makes its elements on the fly and cannot be indexed; copy it into a "
                  "vector first");

public:
    using Hitbox = HitboxOf<View>;
    using Coordinate = CoordinateOf<Hitbox>;

    // What `capture` needs for each object.
    static constexpr std::size_t handle_bytes =
        by_index ? 0 : sizeof(Handle);  // NOLINT(bugprone-sizeof-expression)

    // Of no set.
    SetAccessor() = default;

    HANTEI_DETAIL_INLINE explicit SetAccessor(const View& view)
        : Base(view), size_(count(this->range())), latest_size_(size_) {}

    // Takes up an accessor of `size` objects that was captured into `memory` earlier, without walking the
    // set.
    SetAccessor(const View& view, std::size_t size, Arena memory)
        : Base(view), size_(size), latest_size_(size) {
        if constexpr (!by_index) handles_ = memory.peek<Handle>();
        if constexpr (knows_size<Range>) latest_size_ = known_size(this->range());
        if (latest_size_ < size)
            fail(
                "hantei: a set has shrunk since its Index was built; flag objects as deleted, or call "
                "update() or rebuild()");
    }

    HANTEI_DETAIL_INLINE std::size_t size() const { return size_; }

    // Must come before `operator[]`, unless `handle_bytes` is 0.
    void capture([[maybe_unused]] Arena memory) {
        if constexpr (!by_index) {
            handles_ =
                memory.take<Handle>(memory.left() / sizeof(Handle));  // NOLINT(bugprone-sizeof-expression)
            auto at = begin_of(this->range());
            for (std::size_t k = 0; k < size_; ++k, ++at) {
                if constexpr (by_copy) {
                    ::new (static_cast<void*>(handles_ + k)) Handle(*at);
                } else {
                    handles_[k] = address_of(*at);
                }
            }
        }
    }

    // Captures one element of a random-access set anew.
    void capture([[maybe_unused]] std::size_t k) {
        if constexpr (!by_index) handles_[k] = *(begin_of(this->range()) + static_cast<std::ptrdiff_t>(k));
    }

    // Whether the set has the elements that were captured into `memory`, and no others. It follows no handle.
    bool has_same_elements(std::size_t size, [[maybe_unused]] const Arena& memory) const {
        if (size != size_) return false;
        if constexpr (!by_index) {
            const Handle* handle = memory.peek<Handle>();
            auto at = begin_of(this->range());
            for (std::size_t k = 0; k < size_; ++k, ++at, ++handle) {
                if constexpr (!by_copy) {
                    if (*handle != address_of(*at)) return false;
                } else if constexpr (holds_entities) {
                    if (*handle != *at) return false;
                }
            }
        }
        return true;
    }

    // A reference or a value: hold it as `auto&&`, and not across a callback.
    HANTEI_DETAIL_INLINE decltype(auto) operator[](std::size_t k) const {
        if constexpr (by_index) {
            return *(begin_of(this->range()) + static_cast<std::ptrdiff_t>(k));
        } else if constexpr (by_copy) {
            return Handle(handles_[k]);
        } else {
            return *handles_[k];
        }
    }

    // A function from k to element `first + k`, for code that leaves the set alone. It holds an iterator,
    // which the compiler would otherwise fetch again after every store.
    HANTEI_DETAIL_INLINE auto elements_from(std::size_t first) const {
        if constexpr (by_index) {
            return [at = begin_of(this->range()) + static_cast<std::ptrdiff_t>(first)](std::size_t k)
                       HANTEI_DETAIL_INLINE_LAMBDA -> decltype(auto) {
                           // A game's own iterator may have no const `+`, so it is copied.
                           return *(Bare<decltype(at)>(at) + static_cast<std::ptrdiff_t>(k));
                       };
        } else {
            return [this, first](std::size_t k)
                       HANTEI_DETAIL_INLINE_LAMBDA -> decltype(auto) { return (*this)[first + k]; };
        }
    }

    HANTEI_DETAIL_INLINE void prefetch([[maybe_unused]] std::size_t k) const {
        if constexpr (std::is_lvalue_reference_v<decltype((*this)[k])>) {
            auto& element = (*this)[k];
            if (is_null(element)) return;
            // An object seldom starts on a cache line, so even a small one may lie on two.
            const auto* const object = address_of(object_of(element));
            HANTEI_DETAIL_PREFETCH(object);
            HANTEI_DETAIL_PREFETCH(reinterpret_cast<const char*>(object) + sizeof *object - 1);
        }
    }

    // The first element's memory, if the elements are small and lie in one array. It is only ever prefetched.
    HANTEI_DETAIL_INLINE Span<const std::byte> first_bytes() const {
        if constexpr (is_contiguous<Range> && sizeof(ElementOf<Range>) <= cache_line) {
            return {reinterpret_cast<const std::byte*>(this->range().data()), sizeof(ElementOf<Range>)};
        } else {
            return {};
        }
    }

    // Call it after a filter. Only an Index can tell that one has changed it.
    HANTEI_DETAIL_INLINE static void require_unchanged() {}

    // Call it after every callback.
    HANTEI_DETAIL_INLINE void require_intact() {
        if constexpr (knows_size<Range>) {
            const std::uint64_t now = known_size(this->range());
            if (now < latest_size_)
                fail(
                    "hantei: a set shrank during a check; flag objects as deleted and erase them after the "
                    "call");
            latest_size_ = now;
        }
    }

private:
    HANTEI_DETAIL_INLINE static std::size_t count(Range& range) {
        std::uint64_t size = 0;
        if constexpr (knows_size<Range>) {
            size = known_size(range);
        } else {
            const auto last = end_of(range);
            for (auto at = begin_of(range); at != last && size <= max_set_size; ++at) ++size;
        }
        if (size > max_set_size)
            fail("hantei: a set has more than hantei::max_set_size objects; check it in parts");
        return static_cast<std::size_t>(size);
    }

    std::size_t size_ = 0;
    std::uint64_t latest_size_ = 0;
    Handle* handles_ = nullptr;
};

}  // namespace hantei::detail
