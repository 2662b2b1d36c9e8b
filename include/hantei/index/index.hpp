// The two kinds of index, and their reader.
#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <type_traits>
#include <utility>

#include "../query/queries.hpp"
#include "index_core.hpp"
#include "index_search.hpp"

namespace hantei {

template <class Container>
class OwningIndex;

namespace detail {

// A compiler's error names this base, and so the cure.
struct ToCopyOrMoveAnIndexUseAnOwningIndex {
    ToCopyOrMoveAnIndexUseAnOwningIndex() = default;
    ToCopyOrMoveAnIndexUseAnOwningIndex(const ToCopyOrMoveAnIndexUseAnOwningIndex&) = delete;
    ToCopyOrMoveAnIndexUseAnOwningIndex& operator=(const ToCopyOrMoveAnIndexUseAnOwningIndex&) = delete;
    ~ToCopyOrMoveAnIndexUseAnOwningIndex() = default;
};

template <class Set>
inline constexpr bool is_index = std::is_base_of_v<ToCopyOrMoveAnIndexUseAnOwningIndex, Bare<Set>>;

template <class Set>
using Indexable = std::conditional_t<IsWrapper<Bare<Set>>::value, Bare<Set>, std::remove_reference_t<Set>>;

// True, or else one readable error.
template <class Set>
constexpr bool require_indexable() {
    if constexpr (require_set<Set, true>()) {
        constexpr bool is_plain = ChainOf<Set>::structure == Structure::none;
        static_assert(is_plain, "hantei: a tile map or an Index needs no Index; pass it as it is");
        static_assert(!is_plain || !ChainOf<Set>::wraps,
                      "hantei: an Index cannot hold a wrapped set; pass wrapped(index, world)");
        return is_plain && !ChainOf<Set>::wraps;
    }
    return false;
}

// Counts an Index's changes. A type of its own, so that compilers know that a callback's writes leave it
// alone.
enum class Revision : std::size_t {};
inline void advance(Revision& revision) { revision = Revision{static_cast<std::size_t>(revision) + 1}; }

// It reads the set as it is now, and notices if a callback has replaced what the call is still reading.
template <class Inner, class T>
struct IndexReader : Inner {
    static constexpr Structure structure = Structure::index;
    static constexpr PairSearch pair_search = &look_up_pairs;

    const IndexData<T>* data;  // Null for an index of nothing.
    bool is_as_listed;
    const Memory* source;
    const Revision* revision;
    Revision revision_at_start;

    // That of the set's first objects, or null if those are not the indexed ones.
    HANTEI_DETAIL_INLINE const IndexData<T>* snapshot() const {
        if (HANTEI_DETAIL_UNLIKELY(Inner::must_not_shrink && data && this->size() < data->size))
            fail(
                "hantei: a set has shrunk since its Index was built; flag objects as deleted, or call "
                "update() or rebuild()");
        return Inner::handle_bytes == 0 || is_as_listed ? data : nullptr;
    }

    // The same, if it has all of the set.
    HANTEI_DETAIL_INLINE const IndexData<T>* whole_snapshot() const {
        return snapshot() && data->size == this->size() ? data : nullptr;
    }

    HANTEI_DETAIL_INLINE const Memory& memory() const { return *source; }

    HANTEI_DETAIL_INLINE void require_unchanged() const {
        if (*revision != revision_at_start)
            fail(
                "hantei: an Index was updated, rebuilt or moved during a call that uses it; do that after "
                "the call");
    }

    HANTEI_DETAIL_INLINE void require_intact() {
        require_unchanged();
        Inner::require_intact();
    }
};

template <class Indexed>
struct SetKind<Indexed, std::enable_if_t<is_index<Indexed>>> {
    static constexpr bool is_joined = false, has_grid = false;

    template <bool AsOne>
    static constexpr bool require_readable() {
        return true;
    }

    HANTEI_DETAIL_INLINE static auto open(const Indexed& index) { return index.reader(); }
};

}  // namespace detail

/// An index over a set, such as a level's walls or this frame's enemies. Pass it to any check, query or move
/// in place of its set: the calls are the same, and their cost follows the other set and the hits.
///
/// It refers to its set, which must outlive it and stay put. So it can be neither copied nor moved, and nor
/// can a struct that holds it; an `OwningIndex` can. Any number of threads may read one at once.
///
/// It keeps a snapshot of hitboxes and layers, those of flagged objects too. An object that has moved waits
/// for `update` or `rebuild`, and erasing one needs that before the next use. All else is read as it is now,
/// so it answers as its plain set does:
///
/// - Flags and filters are read at delivery, so objects can be destroyed and revived.
/// - Objects that were appended are scanned, until `update` or `rebuild` adds them. Until then a check reads
///   the whole set, as a plain one.
/// - A set that has a motion is scanned whole by a swept check or a move.
/// - A list or a map is walked in every call, to see that it has the indexed nodes, and is scanned if not.
template <class Set>
class Index : detail::ToCopyOrMoveAnIndexUseAnOwningIndex {
    // After the one error for a set that cannot be read, a stand-in keeps the rest quiet.
    static constexpr bool is_readable = detail::require_indexable<Set>();
    static constexpr bool is_wrapper = detail::IsWrapper<Set>::value;
    using Readable = std::conditional_t<is_readable, Set, Aabb<int>[1]>;
    using Chain = detail::ChainOf<Readable>;
    using Reader = detail::Ahead<detail::SetReader<Chain>, true>;
    using T = typename Reader::Coordinate;

    // A wrapper is copied, so it may be a temporary.
    using Argument = std::conditional_t<is_wrapper, const Set&, Set&>;
    using Held = detail::Held<detail::Kept<Argument>>;
    template <class Other>
    using RequirePlainSet = detail::Require<std::is_same_v<const Other, const Set> && !is_wrapper>;

public:
    /// An index of nothing, until `rebuild`.
    Index() = default;
    explicit Index(const Memory& memory) : memory_(memory) {}

    /// Indexes `set`, a range or a wrapper of one.
    explicit Index(Argument set, const Memory& memory = {}) : memory_(memory) {
        if constexpr (is_readable) rebuild(set);
    }
    template <class Temporary, RequirePlainSet<Temporary> = 0>
    explicit Index(const Temporary&& set, const Memory& /*memory*/ = {}) {
        rebuild(static_cast<const Temporary&&>(set));
    }

    /// Takes the snapshot of `set` anew. It is cheap enough for every frame, and reuses the index's memory,
    /// which is freed only with the index. If it throws, the index is as it was. From a callback of a call
    /// that uses this index, it makes that call raise `Error`.
    ///
    /// The first build, or the first after an empty set, takes longer and prepares for a level that stands
    /// still. After any other, the call that finds that this would have paid does it, once.
    void rebuild(Argument set) {
        Held held = detail::kept(set);
        Reader reader{{detail::KindOf<Set>::open(held.get())}};
        detail::Reservation handles = reserve_handles(next_handles_, reader.size());
        if constexpr (Reader::handle_bytes > 0) reader.capture(handles.arena());
        core_.rebuild(source_of(reader), memory_);
        handles.commit();
        std::swap(handles_, next_handles_);
        listing_ = reader.listing(size(), handles_.arena());
        set_.emplace(std::move(held));
        detail::advance(revision_);
    }

    template <class Temporary, RequirePlainSet<Temporary> = 0>
    void rebuild(const Temporary&& /*set*/) {
        static_assert(detail::always_false<Temporary>,
                      "hantei: an Index refers to its set, and this one is a temporary; keep it in a "
                      "variable, or give it to a hantei::OwningIndex");
    }

    /// Tells the index that element `i` of its set has moved, was replaced or was just appended. The set
    /// needs random access. Elements that were appended before `i` are added too, and those past the set's
    /// end are dropped. So swap-and-pop is one `update(i)`, where `i` may equal the set's new size.
    ///
    /// It takes constant time on average. A larger `i`, or an index that was never built, raises `Error`. A
    /// failed allocation and a callback are as in `rebuild`.
    void update(std::size_t i) {
        static_assert(Reader::can_jump,
                      "hantei: update(i) needs a set with random access; call rebuild(set) instead");
        if constexpr (Reader::can_jump) {
            if (!set_)
                detail::fail(
                    "hantei: update() was called on an Index that has no set; call rebuild(set) first");
            const Reader now{{detail::KindOf<Set>::open(set_->get())}};
            if (i > now.size())
                detail::fail(
                    "hantei: update() was given an index past the set's end; pass a position in the set");

            if (i < now.size()) {
                read_again(now, detail::smaller(i, size()), i + 1);
            } else {
                read_again(now, 0, 0);
            }
            listing_ = now.listing(size(), handles_.arena());
            detail::advance(revision_);
        }
    }

    /// For asserts: whether the set differs from the snapshot, in its size, its elements, or their bounds or
    /// layers. It reads the whole set, which must still exist. An index of nothing is not stale.
    [[nodiscard]] bool is_stale() const {
        if (!set_) return false;
        const Reader now{{detail::KindOf<Set>::open(set_->get())}};
        const detail::IndexData<T>& data = *core_.data();
        return !now.has_same_elements(listing_) || !now.for_each(0, [&](std::size_t k, auto& element) {
            if (now.is_absent(element)) return detail::is_absent(data.keys[k]);
            const Aabb<T> box = detail::HitboxBounds{}(now, element);
            if (!detail::is_valid_box(box)) return detail::is_invalid(data.keys[k]);
            return data.keys[k].x1 <= data.keys[k].x2 &&
                   detail::are_alike(box, data.boxes()[static_cast<detail::Id>(k)]) &&
                   (!Reader::has_layers || now.layers(element) == data.layers[k]);
        });
    }

    /// How many objects the snapshot has.
    std::size_t size() const { return core_.size(); }

    /// `query(shape, [edges,] callback [, filter])`: see `hantei::query`.
    template <class Shape = Vec2<T>, class... Rest>
    Result query(const Shape& shape, Rest&&... rest) const {
        return hantei::query(*this, shape, rest...);
    }

    /// `query_any(shape [, edges] [, filter])`: see `hantei::query_any`.
    template <class Shape = Vec2<T>, class... Rest>
    [[nodiscard]] bool query_any(const Shape& shape, Rest&&... rest) const {
        return hantei::query_any(*this, shape, rest...);
    }

    /// `raycast(shape, motion [, edges] [, filter])`: see `hantei::raycast`.
    template <class Shape = Vec2<T>, class Motion = Vec2<T>, class... Rest>
    [[nodiscard]] auto raycast(const Shape& shape, const Motion& motion, Rest&&... rest) const {
        return hantei::raycast(*this, shape, motion, rest...);
    }

    /// `raycast_all(shape, motion, [edges,] callback [, filter])`: see `hantei::raycast_all`.
    template <class Shape = Vec2<T>, class Motion = Vec2<T>, class... Rest>
    Result raycast_all(const Shape& shape, const Motion& motion, Rest&&... rest) const {
        return hantei::raycast_all(*this, shape, motion, rest...);
    }

    /// `nearest(shape [, range] [, filter])`: see `hantei::nearest`.
    template <class Shape = Vec2<T>, class... Rest>
    [[nodiscard]] auto nearest(const Shape& shape, Rest&&... rest) const {
        return hantei::nearest(*this, shape, rest...);
    }

    /// `k_nearest(shape, k, [range,] callback [, filter])`: see `hantei::k_nearest`.
    template <class Shape = Vec2<T>, class... Rest>
    Result k_nearest(const Shape& shape, Rest&&... rest) const {
        return hantei::k_nearest(*this, shape, rest...);
    }

private:
    template <class, class>
    friend struct detail::SetKind;
    friend class OwningIndex<Set>;

    HANTEI_DETAIL_INLINE detail::IndexReader<Chain, T> reader() const {
        // GCC keeps a reader in registers only if it is not const and is returned in one place.
        Chain chain = set_ ? detail::SetKind<Readable>::open(set_->get(), listing_) : Chain{};
        return {chain, core_.data(), chain.is_captured(), &memory_, &revision_, revision_};
    }

    static detail::Source<T> source_of(const Reader& reader) {
        return detail::Source<T>::template of<detail::HitboxBounds>(reader);
    }

    // The elements from `first` to before `last`. It also drops those past the set's end.
    HANTEI_DETAIL_INLINE void read_again(const Reader& now, std::size_t first, std::size_t last) {
        if constexpr (Reader::handle_bytes == 0) {
            core_.update(source_of(now), first, last, memory_);
        } else {
            using Handle = decltype(now[0]);
            detail::Reservation room = reserve_handles(handles_, detail::larger(size(), last));
            Handle* const handles = room.arena().take<Handle>(room.arena().left() / sizeof(Handle));
            if (room.is_new() && size() > 0) std::memcpy(handles, listing_.handles, size() * sizeof(Handle));
            core_.update(source_of(now), first, last, memory_);
            room.commit();
            for (std::size_t k = first; k < last; ++k) handles[k] = now[k];
        }
    }

    detail::Reservation reserve_handles(detail::Block& block, std::size_t count) const {
        constexpr detail::Bytes each = Reader::handle_bytes;
        return {block, memory_, each * count, each * core_.capacity_for(count)};
    }

    // Takes all that `other` has, whose objects are now in `set`.
    void take_over(Index& other, Set& set) noexcept {
        handles_ = std::move(other.handles_);
        next_handles_ = std::move(other.next_handles_);
        core_ = std::exchange(other.core_, {});
        listing_ = std::exchange(other.listing_, {});
        memory_ = other.memory_;
        set_ = std::exchange(other.set_, std::nullopt) ? std::optional(Held(set)) : std::nullopt;
        detail::advance(revision_);
        detail::advance(other.revision_);
    }

    Memory memory_;
    std::optional<Held> set_;
    detail::Block handles_, next_handles_;
    detail::Listing listing_;
    detail::IndexCore<T> core_;
    detail::Revision revision_{};
};

template <class Set, detail::Require<!std::is_same_v<detail::Bare<Set>, Memory>> = 0>
Index(Set&&) -> Index<detail::Indexable<Set>>;
template <class Set>
Index(Set&&, const Memory&) -> Index<detail::Indexable<Set>>;

/// An `Index` that holds its objects, in a container such as a `std::vector`. It can be copied, moved and
/// assigned, and so can a level that has one. The objects are read by their own members or `Traits`. As with
/// any `Index`, calls give them to callbacks as mutable even if the index is const.
///
/// A copy takes a snapshot of its own, from the `Memory` of its source. One that was moved from is an index
/// of nothing until `rebuild`.
template <class Container>
class OwningIndex : public Index<Container> {
    using Base = Index<Container>;

public:
    OwningIndex() : OwningIndex(Container{}) {}
    explicit OwningIndex(Container objects, const Memory& memory = {})
        : Base(memory), objects_(std::move(objects)) {
        rebuild();
    }

    OwningIndex(const OwningIndex& other) : OwningIndex(other.objects_, other.memory_) {}
    OwningIndex(OwningIndex&& other) noexcept(std::is_nothrow_move_constructible_v<Container>)
        : Base(), objects_(std::move(other.objects_)) {
        this->take_over(other, objects_);
    }

    /// If it throws, this is as it was.
    OwningIndex& operator=(const OwningIndex& other) {
        return *this = OwningIndex(other.objects_, this->memory_);
    }
    OwningIndex& operator=(OwningIndex&& other) noexcept(std::is_nothrow_move_assignable_v<Container>) {
        if (this == &other) return *this;
        objects_ = std::move(other.objects_);
        this->take_over(other, objects_);
        return *this;
    }
    ~OwningIndex() = default;

    /// The objects. After moving or erasing any, call `update(i)` or `rebuild()`.
    Container& objects() { return objects_; }
    const Container& objects() const { return objects_; }

    /// As `Index::rebuild`, of its own objects.
    void rebuild() { Base::rebuild(objects_); }

private:
    mutable Container objects_;
};

}  // namespace hantei
