// The one way in which every call reads a set.
//
// A reader finds a set's elements by their position at the start of a call, and says what each one's hitbox,
// flag, layers, motion and id are. A range and a tile map each have a reader of their own. Every wrapper
// decorates the reader of its set: it derives from that, and replaces one answer. So does an Index. A
// `SetReader` closes such a chain. Readers are small, refer to their sets, and are copied freely.
#pragma once

#include <new>

#include "../core/edges.hpp"
#include "../core/memory.hpp"
#include "../core/result.hpp"
#include "range.hpp"

namespace hantei::detail {

// An object's place in its set. A tile map can have more than the 32 bits of an `Id` can count.
using Position = std::uint64_t;

// A position that becomes whichever integer type the game wants, without narrowing.
struct AnyInteger {
    Position position;

    template <class Integer, Require<std::is_integral_v<Integer>> = 0>
    HANTEI_DETAIL_INLINE operator Integer() const {
        if (sizeof(Integer) < sizeof position && position > static_cast<Position>(highest<Integer>))
            fail(
                "hantei: an index does not fit the container's pairs or the Tracker's ids; give them a wider "
                "integer type");
        return static_cast<Integer>(position);
    }
};

// What finds the objects that are near a place. query/search.hpp has the interface of all three searches.
enum class Structure { none, index, grid };

template <Structure Kind, class Reader, class Bounds>
class SetSearch;

// These two are for a `wrapped` set. query/wrapped.hpp brings them in.
template <class Reader, class Bounds>
class WrappedSearch;
template <class Held>
struct Images;

template <class Reader, class Bounds>
using SearchOf = std::conditional_t<Reader::wraps, WrappedSearch<Reader, Bounds>,
                                    SetSearch<Reader::structure, Reader, Bounds>>;

// What a reader says unless it knows better.
struct ReaderDefaults {
    static constexpr Structure structure = Structure::none;
    static constexpr bool has_flag = false, has_layers = false, has_motion = false, has_id = false;
    static constexpr bool has_spin = false, has_one_way = false, has_facing = false, has_on_touch = false;
    static constexpr bool may_lose_elements = false, wraps = false;
    static constexpr std::size_t handle_bytes = 0;  // What `capture` needs for each object.

    template <class Element>
    HANTEI_DETAIL_INLINE static bool is_deleted(Element& /*element*/) {
        return false;
    }
    template <class Element>
    HANTEI_DETAIL_INLINE static bool keeps(Element& /*element*/) {
        return true;
    }
    template <class Element>
    HANTEI_DETAIL_INLINE static Layers layers(Element& /*element*/) {
        return {};
    }
    template <class Element>
    HANTEI_DETAIL_INLINE static bool is_one_way(Element& /*element*/) {
        return false;
    }

    // Calls `visit(callback)` for those of `on_touch`, from the innermost.
    template <class Visit>
    static void for_each_on_touch(const Visit& /*visit*/) {}

    // Whether `operator[]` may be called.
    HANTEI_DETAIL_INLINE static bool is_captured() { return true; }
    static void capture(const Arena& /*memory*/) {}

    HANTEI_DETAIL_INLINE static void prefetch(Position /*k*/) {}
    HANTEI_DETAIL_INLINE static Span<const std::byte> first_bytes() { return {}; }

    // Raises Error if a shape with these raw bounds cannot be tested against the set.
    template <class Box>
    HANTEI_DETAIL_INLINE static void require_room_for(const Box& /*box*/) {}

    // For a call that has no Checker.
    HANTEI_DETAIL_INLINE static Memory memory() { return {}; }

    // Call the first after a query's filter, and the second after every callback.
    HANTEI_DETAIL_INLINE static void require_unchanged() {}
    HANTEI_DETAIL_INLINE static void require_intact() {}
};

template <class Bits>
HANTEI_DETAIL_INLINE std::uint64_t layer_bits(Bits bits) {
    constexpr bool is_bits = std::is_integral_v<Bits> || std::is_enum_v<Bits>;
    static_assert(is_bits,
                  "hantei: a layer and a mask must be integers or enums; pass layers(&T::layer, &T::mask), "
                  "or two values");
    if constexpr (is_bits) {
        return static_cast<std::uint64_t>(bits);
    } else {
        return 0;
    }
}

[[noreturn]] inline void fail_on_shrunk_set() {
    fail("hantei: a set shrank during a check; flag objects as deleted and erase them after the call");
}

// The elements that a range had when an Index was built.
struct Listing {
    std::size_t size = 0;
    std::uint64_t size_hint = 0;
    void* handles = nullptr;
};

template <class Range>
using PlaceIn = std::enable_if_t<Range::has_places, typename Range::Place>;
template <class Handle>
using Equality = decltype(static_cast<bool>(const_ref<Handle>() == const_ref<Handle>()));

// A range with random access is read by index, which survives a callback that appends to it. Any other needs
// a handle for each element: its address, its place in a joined set, or a copy where it is an id or is made
// on the fly. An ECS reorders its ids at any change, so those are copied even where there is random access.
template <class Range>
class RangeReader : public ReaderDefaults {
public:
    using Element = ElementOf<Range>;
    using Object = std::remove_reference_t<decltype(object_of(std::declval<Element&>()))>;

private:
    using Own = Traits<Bare<Object>>;

    static constexpr bool has_ids = holds_ids<Range> && !std::is_same_v<Bare<Range>, Indices>;
    static constexpr bool by_index = is_random_access<Range> && !has_ids;
    static constexpr bool by_copy = !by_index && (has_ids || !std::is_lvalue_reference_v<ReferenceOf<Range>>);
    static constexpr bool by_place = !by_copy && compiles<PlaceIn, Range>;

    template <class Iterator>
    HANTEI_DETAIL_INLINE static auto handle_at(Iterator& at) {
        if constexpr (by_copy) {
            return *at;
        } else if constexpr (by_place) {
            return at.place;
        } else if constexpr (!by_index) {
            return address_of(*at);
        } else {
            return Absent{};
        }
    }

    using Handle = decltype(handle_at(std::declval<IteratorOf<Range>&>()));
    static_assert(std::is_trivially_destructible_v<Handle>,
                  "hantei: this range makes its elements on the fly and cannot be indexed; copy it into a "
                  "vector first");

public:
    static constexpr bool has_flag = has_own_flag<Object>,
                          has_layers =
                              compiles<TraitsLayer, Bare<Object>> || compiles<TraitsMask, Bare<Object>>,
                          has_motion = compiles<TraitsMotion, Bare<Object>>,
                          has_spin = compiles<TraitsSpin, Bare<Object>>,
                          has_id = compiles<TraitsId, Bare<Object>>;
    static constexpr bool may_lose_elements = detail::may_lose_elements<Range>();
    static constexpr bool must_not_shrink = knows_size<Range> && !may_lose_elements;
    static constexpr bool can_jump = is_random_access<Range>;
    static constexpr std::size_t handle_bytes =
        by_index ? 0 : sizeof(Handle);  // NOLINT(bugprone-sizeof-expression)

    // Of no set.
    RangeReader() = default;

    HANTEI_DETAIL_INLINE explicit RangeReader(Range& range)
        : range_(address_of(range)), size_(count(range)), latest_size_(size_) {}

    // It takes up the handles of a listing if they are still the range's, and is otherwise not captured.
    HANTEI_DETAIL_INLINE RangeReader(Range& range, const Listing& listing) : range_(address_of(range)) {
        if constexpr (!by_index)
            handles_ = is_as_listed(listing) ? static_cast<Handle*>(listing.handles) : nullptr;
        latest_size_ = size_ = handles_ ? listing.size : count(range);
    }

    HANTEI_DETAIL_INLINE std::size_t size() const { return size_; }
    HANTEI_DETAIL_INLINE bool is_captured() const { return by_index || handles_; }

    void capture(Arena memory) {
        if constexpr (!by_index) {
            handles_ = memory.take<Handle>(memory.left() / handle_bytes);
            if (size_ == 0) return;
            auto at = begin_of(*range_);
            for (std::size_t k = 0; k < size_; ++k, ++at)
                ::new (static_cast<void*>(handles_ + k)) Handle(handle_at(at));
        }
    }

    // For an Index of `size` elements, whose handles lie in `memory`.
    Listing listing(std::size_t size, const Arena& memory) const {
        return {size, size == size_ ? size_hint() : size, memory.peek<std::byte>()};
    }

    // Whether the range has the listed elements, as far as they can be compared. It follows no handle.
    bool has_same_elements(const Listing& listing) const {
        if constexpr (by_index || !compiles<Equality, Handle>) {
            return count(*range_) == listing.size;
        } else {
            auto at = begin_of(*range_);
            const auto last = end_of(*range_);
            for (const Handle& handle : Span<Handle>{static_cast<Handle*>(listing.handles), listing.size}) {
                if (!(at != last) || !(handle == handle_at(at))) return false;
                ++at;
            }
            return !(at != last);
        }
    }

    // A reference or a value: hold it as `auto&&`, and not across a callback.
    HANTEI_DETAIL_INLINE decltype(auto) operator[](Position k) const {
        HANTEI_DETAIL_ASSERT(k < size_ && (can_jump || handles_));
        if constexpr (by_index) {
            return *(begin_of(*range_) + static_cast<std::ptrdiff_t>(k));
        } else if constexpr (can_jump) {
            return copy_of<Handle>(handles_ ? handles_[k]
                                            : *(begin_of(*range_) + static_cast<std::ptrdiff_t>(k)));
        } else if constexpr (by_copy) {
            return copy_of(handles_[k]);
        } else if constexpr (by_place) {
            return (*range_)[handles_[k]];
        } else {
            return *handles_[k];
        }
    }

    // Calls `visit(k, element)` from the position `first` on, until that returns false. It needs no handles.
    template <class Visit>
    HANTEI_DETAIL_INLINE bool for_each(std::size_t first, Visit visit) const {
        if (can_jump || handles_) {
            for (std::size_t k = first; k < size_; ++k) {
                auto&& element = (*this)[k];
                if (!visit(k, element)) return false;
            }
        } else if constexpr (!can_jump) {
            if (first >= size_) return true;
            auto at = begin_of(*range_);
            for (std::size_t k = 0; k < size_; ++k, ++at) {
                if (k < first) continue;
                std::conditional_t<by_copy, Handle, Element&> element = *at;
                if (!visit(k, element)) return false;
            }
        }
        return true;
    }

    // Calls `use(element)`, also if the reader is not captured.
    template <class Use>
    void visit_at(Position k, Use use) const {
        for_each(static_cast<std::size_t>(k),
                 [&](std::size_t /*k*/, auto& element) { return use(element), false; });
    }

    // A function from k to element `first + k`, for code that leaves the set alone. It holds an iterator,
    // which the compiler would otherwise fetch again after every store.
    HANTEI_DETAIL_INLINE auto elements_from(std::size_t first) const {
        if constexpr (by_index) {
            return [at = begin_of(*range_) + static_cast<std::ptrdiff_t>(first)](std::size_t k)
                       HANTEI_DETAIL_INLINE_LAMBDA -> decltype(auto) {
                           // A game's own iterator may have no const `+`, so it is copied.
                           return *(Bare<decltype(at)>(at) + static_cast<std::ptrdiff_t>(k));
                       };
        } else {
            return [this, first](std::size_t k)
                       HANTEI_DETAIL_INLINE_LAMBDA -> decltype(auto) { return (*this)[first + k]; };
        }
    }

    HANTEI_DETAIL_INLINE void prefetch(Position k) const {
        if constexpr (std::is_lvalue_reference_v<decltype((*this)[k])> && !by_place) {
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
        if constexpr (is_contiguous<Range> && sizeof(Element) <= cache_line) {
            return {range_ ? reinterpret_cast<const std::byte*>(range_->data()) : nullptr, sizeof(Element)};
        } else {
            return {};
        }
    }

    HANTEI_DETAIL_INLINE void require_intact() {
        static_assert(!hides_filter<Range>(),
                      "hantei: this view hides a std::views::filter, which cannot be asked again after a "
                      "callback; filter last, or pass hantei::filtered(set, keep)");
        if constexpr (must_not_shrink) {
            const std::uint64_t now = known_size(*range_);
            if (now < latest_size_) fail_on_shrunk_set();
            latest_size_ = now;
        }
    }

    // Whether the set still has an element, and that is not null. All that follows needs one of which that
    // holds.
    HANTEI_DETAIL_INLINE bool has(Element& element) const {
        return detail::still_has(*range_, element) && !is_null(element);
    }

    HANTEI_DETAIL_INLINE static bool is_deleted(Element& element) { return own_deleted(object_of(element)); }

    // `outer` is the whole chain of readers, which only a tile needs.
    template <class Outer>
    HANTEI_DETAIL_INLINE static decltype(auto) hitbox(const Outer& /*outer*/, Element& element) {
        return detail::own_hitbox(object_of(element));
    }

    HANTEI_DETAIL_INLINE static Layers layers(Element& element) {
        Layers layers;
        if constexpr (compiles<TraitsLayer, Bare<Object>>)
            layers.layer = layer_bits(Own::layer(object_of(element)));
        if constexpr (compiles<TraitsMask, Bare<Object>>)
            layers.mask = layer_bits(Own::mask(object_of(element)));
        return layers;
    }

    HANTEI_DETAIL_INLINE static auto motion(Element& element) { return Own::motion(object_of(element)); }
    HANTEI_DETAIL_INLINE static auto spin(Element& element) { return Own::spin(object_of(element)); }
    HANTEI_DETAIL_INLINE static auto id(Element& element) { return Own::id(object_of(element)); }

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

    std::uint64_t size_hint() const {
        if constexpr (knows_size<Range>) {
            return known_size(*range_);
        } else if constexpr (compiles<SizeHint, Range>) {
            return range_->size_hint();
        } else {
            return 0;
        }
    }

    // An address may be that of a freed node, so each is compared. An id cannot dangle, and a newcomer shows
    // in the size or, in an ECS, as the first id.
    bool is_as_listed(const Listing& listing) const {
        if constexpr (has_ids && (knows_size<Range> || compiles<SizeHint, Range>)) {
            auto first = begin_of(*range_);
            return listing.size > 0 && size_hint() == listing.size_hint && first != end_of(*range_) &&
                   *first == *static_cast<const Handle*>(listing.handles);
        } else {
            return compiles<Equality, Handle> && has_same_elements(listing);
        }
    }

    Range* range_ = nullptr;
    std::size_t size_ = 0;
    std::uint64_t latest_size_ = 0;
    Handle* handles_ = nullptr;
};

// Whether an element takes part now, as far as its set and its flags say.
template <class Chain, class Element>
HANTEI_DETAIL_INLINE bool is_live(const Chain& chain, Element& element) {
    return chain.has(element) && !chain.is_deleted(element) && chain.keeps(element);
}

template <class Chain>
using HitboxOf =
    Bare<decltype(const_ref<Chain>().hitbox(const_ref<Chain>(), std::declval<typename Chain::Element&>()))>;

// What the calls work with.
template <class Chain>
struct SetReader : Chain {
    using Element = typename Chain::Element;
    using OwnHitbox = decltype(const_ref<Chain>().hitbox(const_ref<Chain>(), std::declval<Element&>()));
    using Hitbox = std::conditional_t<Chain::wraps, Images<OwnHitbox>, HitboxOf<Chain>>;
    using Coordinate = CoordinateOf<HitboxOf<Chain>>;

    // In a wrapped set it stands for all its images.
    HANTEI_DETAIL_INLINE decltype(auto) hitbox(Element& element) const {
        if constexpr (Chain::wraps) {
            return Hitbox{own_hitbox(element), this->torus};
        } else {
            return own_hitbox(element);
        }
    }

    HANTEI_DETAIL_INLINE decltype(auto) own_hitbox(Element& element) const {
        return Chain::hitbox(static_cast<const Chain&>(*this), element);
    }

    HANTEI_DETAIL_INLINE bool is_gone(Element& element) const {
        return !is_live<Chain>(*this, element) || is_empty(element);
    }

    // The same without the flags and filters, which an Index reads only at delivery.
    HANTEI_DETAIL_INLINE bool is_absent(Element& element) const {
        return !this->has(element) || is_empty(element);
    }

    HANTEI_DETAIL_INLINE Bytes capture_bytes() const {
        return this->is_captured() ? 0 : bytes_for<std::byte>(Bytes{Chain::handle_bytes} * this->size());
    }

private:
    HANTEI_DETAIL_INLINE bool is_empty(Element& element) const {
        if constexpr (compiles<EmptyTest, HitboxOf<Chain>>) {
            return IsEmpty<HitboxOf<Chain>>::of(own_hitbox(element));
        } else {
            return false;
        }
    }
};

// For reading ahead of delivery. An Index's flags are read only at delivery, since its objects may be
// revived.
template <class Reader, bool IsIndexed = Reader::structure == Structure::index>
struct Ahead : Reader {
    HANTEI_DETAIL_INLINE bool is_gone(typename Reader::Element& element) const {
        return IsIndexed ? this->is_absent(element) : Reader::is_gone(element);
    }
};

}  // namespace hantei::detail
