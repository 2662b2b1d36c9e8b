/// `Index`, with the box check and the queries.
#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <type_traits>
#include <utility>

#include "core/config.hpp"

HANTEI_DETAIL_BEGIN_HEADER

#include "hitcheck.hpp"
#include "queries.hpp"
#include "snapshot/operand.hpp"
#include "index/index_core.hpp"

namespace hantei {

namespace detail {

template <class Set>
using Indexable = std::conditional_t<is_view<Bare<Set>>, Bare<Set>, std::remove_reference_t<Set>>;

template <class Set>
inline constexpr bool is_index = false;

// Counts an Index's changes. A type of its own, so that compilers know that a callback's writes leave it
// alone.
enum class Revision : unsigned {};
inline void advance(Revision& revision) { revision = Revision{static_cast<unsigned>(revision) + 1}; }

}  // namespace detail

/// An index over a set, such as a level's walls or this frame's enemies. Pass it to a check or a query in
/// place of its set, on either side: the calls are the same, and their cost follows the other set and the
/// hits.
///
/// It refers to its set, which must outlive it and stay put. It keeps a snapshot of hitboxes and layers,
/// those of flagged objects too; flags are read only at delivery, so objects can be destroyed and revived.
/// Objects that move or are appended wait for `update` or `rebuild`. Erasing one needs that before the next
/// use, since the index may point at it. In a swept check an index stands still, whatever motion its view
/// names. Any number of threads may read one `Index` at once.
template <class Set>
class Index {
    // After the one error for a set that cannot be read, a stand-in keeps the rest quiet.
    static constexpr bool is_readable = detail::require_readable<detail::ViewOf<Set>>();
    using View = detail::ViewOf<std::conditional_t<is_readable, Set, Aabb<int>[1]>>;
    using Accessor = detail::SetAccessor<View>;
    using T = typename Accessor::Coordinate;

    // A view is copied, so it may be a temporary.
    using Argument = std::conditional_t<detail::is_view<std::remove_const_t<Set>>, const Set&, Set&>;
    template <class Other>
    using RequirePlainSet =
        detail::Require<std::is_same_v<const Other, const Set> && !detail::is_view<Other>>;

public:
    /// An index of nothing, until `rebuild`.
    Index() = default;
    explicit Index(const Memory& memory) : memory_(memory) {}

    /// Indexes `set`, a range or a `view`.
    explicit Index(Argument set, const Memory& memory = {}) : memory_(memory) {
        if constexpr (is_readable) rebuild(set);
    }
    template <class Temporary, RequirePlainSet<Temporary> = 0>
    explicit Index(const Temporary&& set, const Memory& /*memory*/ = {}) {
        rebuild(static_cast<const Temporary&&>(set));
    }

    /// Leaves `other` an index of nothing.
    Index(Index&& other) noexcept : memory_(other.memory_) { *this = std::move(other); }
    Index& operator=(Index&& other) noexcept {
        if (this == &other) return *this;
        view_.reset();
        if (other.view_) view_.emplace(std::move(*other.view_));
        other.view_.reset();
        handles_ = std::move(other.handles_);
        next_handles_ = std::move(other.next_handles_);
        core_ = std::exchange(other.core_, {});
        memory_ = other.memory_;
        detail::advance(revision_);
        detail::advance(other.revision_);
        return *this;
    }
    ~Index() = default;

    /// Takes the snapshot of `set` anew. It is cheap enough for every frame, and reuses the index's memory,
    /// which is freed only with the index. If it throws, the index is as it was. From a callback of a call
    /// that uses this index, it makes that call raise `Error`.
    ///
    /// The first build, or the first after an empty set, takes longer and prepares for a level that stands
    /// still. After any other, the call that finds that this would have paid does it, once.
    void rebuild(Argument set) {
        View view = detail::as_view(set);
        Accessor accessor(view);
        detail::Reservation handles = reserve_handles(next_handles_, accessor.size());
        accessor.capture(handles.arena());
        core_.rebuild(source_of(accessor), memory_);
        handles.commit();
        std::swap(handles_, next_handles_);
        view_.emplace(std::move(view));
        detail::advance(revision_);
    }

    template <class Temporary, RequirePlainSet<Temporary> = 0>
    void rebuild(const Temporary&& /*set*/) {
        static_assert(detail::always_false<Temporary>,
                      "hantei: an Index refers to its set, and this one is a temporary; keep it in a "
                      "variable (or, if it owns nothing, pass hantei::view(set))");
    }

    /// Tells the index that element `i` of its set has moved, was replaced or was just appended. The set
    /// needs random access. Elements that were appended before `i` are added too, and those past the set's
    /// end are dropped. So swap-and-pop is one `update(i)`, where `i` may equal the set's new size.
    ///
    /// It takes constant time on average. A larger `i`, or an index that was never built, raises `Error`. A
    /// failed allocation and a callback are as in `rebuild`.
    void update(std::size_t i) {
        constexpr bool can_jump = detail::is_random_access<typename Accessor::Range>;
        static_assert(can_jump,
                      "hantei: update(i) needs a set with random access; call rebuild(set) instead");
        if constexpr (can_jump) {
            if (!view_)
                detail::fail(
                    "hantei: update() was called on an Index that has no set; call rebuild(set) first");
            const detail::SetAccessor<View, true> set(*view_);
            if (i > set.size())
                detail::fail(
                    "hantei: update() was given an index past the set's end; pass a position in the set");

            if (i < set.size()) {
                read_again(set, detail::smaller(i, size()), i + 1);
            } else {
                read_again(set, 0, 0);
            }
            detail::advance(revision_);
        }
    }

    /// For asserts: whether the set differs from the snapshot, in its size, its elements, or their bounds or
    /// layers. It reads the whole set, which must still exist. An index of nothing is not stale.
    [[nodiscard]] bool is_stale() const {
        if (!view_) return false;
        if (!Accessor(*view_).has_same_elements(size(), handles_.arena())) return true;
        const Accessor accessor(*view_, size(), handles_.arena());
        if constexpr (Accessor::has_layers) {
            for (std::size_t k = 0; k < size(); ++k) {
                auto&& element = accessor[k];
                const detail::IndexData<T>& data = *core_.data();
                if (!detail::is_null(element) && !detail::is_absent(data.keys[k]) &&
                    !(accessor.layers(element) == data.layers[k]))
                    return true;
            }
        }
        return core_.differs_from(source_of(accessor));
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
    friend class detail::Operand;

    template <class AnyAccessor>
    static detail::Source<T> source_of(const AnyAccessor& accessor) {
        detail::Source<T> source = detail::Source<T>::template of<detail::HitboxBounds, true>(accessor);
        source.handle_bytes = Accessor::handle_bytes;
        return source;
    }

    // The elements from `first` to before `last`. It also drops those past the set's end.
    template <class Direct>
    HANTEI_DETAIL_INLINE void read_again(const Direct& set, std::size_t first, std::size_t last) {
        if constexpr (Accessor::handle_bytes == 0) {
            core_.update(source_of(set), first, last, memory_);
        } else {
            detail::Reservation handles = reserve_handles(handles_, detail::larger(size(), last));
            if (handles.is_new() && size() > 0)
                std::memcpy(handles.arena().peek<std::byte>(), handles_.arena().peek<std::byte>(),
                            size() * Accessor::handle_bytes);
            core_.update(source_of(set), first, last, memory_);
            handles.commit();
            Accessor captured(*view_, size(), handles_.arena());
            for (std::size_t k = first; k < last; ++k) captured.capture(k);
        }
    }

    detail::Reservation reserve_handles(detail::Block& block, std::size_t count) const {
        constexpr detail::Bytes each = Accessor::handle_bytes;
        return {block, memory_, each * count, each * core_.capacity_for(count)};
    }

    Memory memory_;
    std::optional<View> view_;
    detail::Block handles_, next_handles_;
    detail::IndexCore<T> core_;
    detail::Revision revision_{};
};

template <class Set, detail::Require<!detail::is_index<detail::Bare<Set>>> = 0>
Index(Set&&) -> Index<detail::Indexable<Set>>;
template <class Set>
Index(Set&&, const Memory&) -> Index<detail::Indexable<Set>>;

namespace detail {

template <class Set>
inline constexpr bool is_index<Index<Set>> = true;

template <class Indexed>
class Operand<Indexed, std::enable_if_t<is_index<std::remove_const_t<Indexed>>>> {
public:
    using View = typename Indexed::View;
    static constexpr bool is_indexed = true;

    // Also notices if a callback has replaced what the call is still reading.
    struct Accessor : detail::SetAccessor<View> {
        const Revision* revision;
        Revision revision_at_start;

        HANTEI_DETAIL_INLINE void require_unchanged() const {
            if (*revision != revision_at_start)
                fail(
                    "hantei: an Index was updated, rebuilt or moved during a call that uses it; do that "
                    "after the call");
        }

        HANTEI_DETAIL_INLINE void require_intact() {
            require_unchanged();
            detail::SetAccessor<View>::require_intact();
        }
    };

    HANTEI_DETAIL_INLINE explicit Operand(const Indexed& index) : index_(index) {}

    // Null for an index of nothing.
    HANTEI_DETAIL_INLINE const IndexData<typename Indexed::T>* data() const { return index_.core_.data(); }
    const View* view() const { return index_.view_ ? address_of(*index_.view_) : nullptr; }

    HANTEI_DETAIL_INLINE const Memory& memory() const { return index_.memory_; }

    HANTEI_DETAIL_INLINE Accessor accessor() const {
        using Plain = detail::SetAccessor<View>;
        return {index_.view_ ? Plain(*index_.view_, index_.size(), index_.handles_.arena()) : Plain(),
                &index_.revision_, index_.revision_};
    }

    template <class Bounds>
    Source<typename Indexed::T> source(const Accessor& /*accessor*/) const {
        return data() ? data()->source(Accessor::handle_bytes) : Source<typename Indexed::T>{};
    }

private:
    const Indexed& index_;
};

}  // namespace detail
}  // namespace hantei

HANTEI_DETAIL_END_HEADER
