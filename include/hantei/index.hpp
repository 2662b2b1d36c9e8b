/// `Index`, for sets that do not move, with the box check and the queries.
#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

#include "hitcheck.hpp"
#include "queries.hpp"
#include "snapshot/operand.hpp"
#include "spatial/index_core.hpp"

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

/// An index over objects that do not move, such as a level's walls. Pass it to a check in place of its set,
/// on either side: the calls are the same, and their cost follows the other set and the hits.
///
/// It refers to its set, which must outlive it and stay put. It takes a snapshot of hitboxes and layers when
/// it is built, those of flagged objects too; flags are read only at delivery, so objects can be destroyed
/// and revived. Objects that are appended later wait for `rebuild`. Any number of threads may read one
/// `Index` at once.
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
        built_.reset();
        if (other.built_) built_.emplace(std::move(*other.built_));
        other.built_.reset();
        memory_ = other.memory_;
        detail::advance(revision_);
        detail::advance(other.revision_);
        return *this;
    }
    ~Index() = default;

    /// Snapshot the hitboxes of `set` anew. If that throws, the index is as it was. From a callback of a
    /// call that uses this index, it makes that call raise `Error`.
    void rebuild(Argument set) {
        const View view = detail::as_view(set);
        Accessor accessor(view);
        detail::Block handles;
        if constexpr (Accessor::handle_bytes > 0) {
            handles = detail::Block(memory_, detail::bytes_for<std::byte>(
                                                 detail::Bytes{Accessor::handle_bytes} * accessor.size()));
            accessor.capture(handles.arena());
        }
        detail::IndexCore<T> core(detail::Source<T>::template of<detail::HitboxBounds, true>(accessor),
                                  memory_);
        built_.emplace(Built{view, std::move(handles), std::move(core)});
        detail::advance(revision_);
    }

    template <class Temporary, RequirePlainSet<Temporary> = 0>
    void rebuild(const Temporary&& /*set*/) {
        static_assert(detail::always_false<Temporary>,
                      "hantei: an Index refers to its set, and this one is a temporary; keep it in a "
                      "variable (or, if it owns nothing, pass hantei::view(set))");
    }

    /// How many objects the set had at its snapshot.
    std::size_t size() const { return built_ ? built_->core.data().snapshot.size : 0; }

    /// `query(shape, [edges,] callback)`: see `hantei::query`.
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
    template <class Shape = Vec2<T>, class M = T, class... Rest>
    [[nodiscard]] auto raycast(const Shape& shape, const Vec2<M>& motion, Rest&&... rest) const {
        return hantei::raycast(*this, shape, motion, rest...);
    }

    /// `raycast_all(shape, motion, [edges,] callback)`: see `hantei::raycast_all`.
    template <class Shape = Vec2<T>, class M = T, class... Rest>
    Result raycast_all(const Shape& shape, const Vec2<M>& motion, Rest&&... rest) const {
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

    struct Built {
        View view;
        detail::Block handles;
        detail::IndexCore<T> core;
    };

    Memory memory_;
    std::optional<Built> built_;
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

        HANTEI_DETAIL_INLINE void require_intact() {
            if (*revision != revision_at_start)
                fail(
                    "hantei: an Index was rebuilt or moved during a call that uses it; do that after the "
                    "call");
            detail::SetAccessor<View>::require_intact();
        }
    };

    explicit Operand(const Indexed& index) : built_(index.built_ ? &*index.built_ : nullptr), index_(index) {}

    // Null for an index of nothing.
    const IndexData<typename Indexed::T>* data() const { return built_ ? &built_->core.data() : nullptr; }
    const Memory& memory() const { return index_.memory_; }

    Accessor accessor() const {
        using Plain = detail::SetAccessor<View>;
        return {built_ ? Plain(built_->view, built_->core.data().snapshot.size, built_->handles.arena())
                       : Plain(),
                &index_.revision_, index_.revision_};
    }

    template <class Bounds>
    Source<typename Indexed::T> source(const Accessor&) const {
        return built_ ? built_->core.source(Accessor::handle_bytes) : Source<typename Indexed::T>{};
    }

private:
    const typename Indexed::Built* built_;
    const Indexed& index_;
};

}  // namespace detail
}  // namespace hantei
