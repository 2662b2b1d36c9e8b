// The one hook through which a check learns of shapes, so that the box check need not include them.
#pragma once

#include "aabb.hpp"
#include "edges.hpp"
#include "meta.hpp"
#include "translation.hpp"

namespace hantei::detail {

// Specialised for each type that is a hitbox by itself, with:
//   using Coordinate = T;
//   static Aabb<T> bounds(const H&);         encloses all that H can hit; invalid exactly when H is
//   static bool overlaps(const H&, const Other&, Edges);   for any other hitbox; Aabb alone lacks it
//   static H translated(const H&, const Vec2<U>& offset);
//   static constexpr bool has_band;                 and if so, static Band band(const H&) for a valid one
template <class H, class Enable = void>
struct HitboxKind {};

template <class T>
struct HitboxKind<Aabb<T>> {
    using Coordinate = T;
    static constexpr bool has_band = false;
    HANTEI_DETAIL_INLINE static const Aabb<T>& bounds(const Aabb<T>& box) { return box; }

    template <class U>
    HANTEI_DETAIL_INLINE static Aabb<T> translated(const Aabb<T>& box, const Vec2<U>& offset) {
        return Translation<T, U>(offset)(box);
    }
};

template <class H>
using CoordinateOf = typename HitboxKind<H>::Coordinate;

template <class H>
inline constexpr bool is_hitbox = compiles<CoordinateOf, H>;

// Specialised for the hitboxes that can have no parts, with `static bool of(const H&)`. Such a hitbox is no
// mistake, so it is skipped and not counted.
template <class H, class Enable = int>
struct IsEmpty {};

template <class H>
using EmptyTest = decltype(&IsEmpty<H>::of);

template <class H>
HANTEI_DETAIL_INLINE bool is_empty([[maybe_unused]] const H& hitbox) {
    if constexpr (compiles<EmptyTest, H>) {
        return IsEmpty<H>::of(hitbox);
    } else {
        return false;
    }
}

template <class H>
inline constexpr bool is_box = false;
template <class T>
inline constexpr bool is_box<Aabb<T>> = true;

template <class P, class Q>
HANTEI_DETAIL_INLINE bool hitboxes_overlap(const P& p, const Q& q, Edges edges) {
    if constexpr (!is_box<P>) {
        return HitboxKind<P>::overlaps(p, q, edges);
    } else if constexpr (!is_box<Q>) {
        return HitboxKind<Q>::overlaps(q, p, edges);
    } else {
        return boxes_overlap(p, q, edges);
    }
}

}  // namespace hantei::detail
