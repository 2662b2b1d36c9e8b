// An argument of a check: a range, a view or an Index.
#pragma once

#include <type_traits>

#include "../core/scratch.hpp"
#include "../sets/set_accessor.hpp"
#include "source.hpp"

namespace hantei::detail {

template <class Set>
inline constexpr bool is_tile_map = false;

// Specialised for Index and TileMap where those are defined.
template <class Set, class Enable = void>
class Operand {
public:
    using View = ViewOf<Set>;
    using Accessor = SetAccessor<View>;
    static constexpr bool is_indexed = false;

    HANTEI_DETAIL_INLINE explicit Operand(Set& set) : view_(as_view(set)) {}

    // It refers to this operand.
    HANTEI_DETAIL_INLINE Accessor accessor() const { return Accessor(view_); }

    template <class Bounds>
    static auto source(const Accessor& accessor) {
        return Source<typename Accessor::Coordinate>::template of<Bounds>(accessor);
    }

private:
    decltype(as_view(std::declval<Set&>())) view_;
};

template <class Set>
using AccessorOf = typename Operand<Set>::Accessor;

template <class Set>
constexpr bool require_set() {
    return require_readable<typename Operand<Set>::View>();
}

// True, or else one readable error.
template <class A, class B>
constexpr bool require_sets() {
    if constexpr (!require_set<A>()) {
        return false;
    } else if constexpr (!require_set<B>()) {
        return false;
    } else {
        constexpr bool is_alike =
            std::is_same_v<typename AccessorOf<A>::Coordinate, typename AccessorOf<B>::Coordinate>;
        static_assert(is_alike,
                      "hantei: the two sets have different coordinate types; convert one with "
                      "hantei::view(set, to_hitbox)");
        return is_alike;
    }
}

// Makes a plain set's objects findable by position.
template <class Set, class Accessor>
HANTEI_DETAIL_INLINE void capture([[maybe_unused]] Accessor& accessor, [[maybe_unused]] Scratch& scratch,
                                  [[maybe_unused]] Purpose purpose) {
    if constexpr (!Operand<Set>::is_indexed && Accessor::handle_bytes > 0) {
        accessor.capture(scratch.take(purpose, Bytes{Accessor::handle_bytes} * accessor.size()));
    }
}

}  // namespace hantei::detail
