// What a hitbox is: the one hook through which a check learns of shapes, so that the box check need not
// include them, and the way from a game's own rectangle or vector to the hitbox that it stands for.
#pragma once

#include "edges.hpp"
#include "result.hpp"

namespace hantei {

/// Specialise this to tell hantei how to read a type. Each member is a pure static function of `const T&`:
///
/// - `hitbox`: a box, a shape, a vector, or any type that has `Traits` itself. With it, every test and
///   query also takes a `T` as a shape;
/// - `deleted` (optional): true if the object is gone;
/// - `layer` and `mask`, `motion`, `spin`, `id` (optional): as on a `View`.
///
/// Without `hitbox` here, a `T` is its own hitbox or has a public `hitbox`. Without `deleted` here, its
/// public `deleted` counts if it has one. Each is a data member or a function without arguments. `Enable` is
/// for partial specialisations.
template <class T, class Enable = void>
struct Traits {};

namespace detail {

// Moves points and boxes with coordinates of type T by an offset of type U.
template <class T, class U>
class Translation {
public:
    HANTEI_DETAIL_INLINE explicit Translation(const Vec2<U>& offset) : offset_(offset) {
        // An integer point has no invalid value to carry a NaN.
        if constexpr (is_whole<T> && std::is_floating_point_v<U>) {
            if (is_nan(offset.x) || is_nan(offset.y))
                fail("hantei: an integer shape was moved by a NaN; give it a position that is a number");
        }
    }

    HANTEI_DETAIL_INLINE Vec2<T> operator()(const Vec2<T>& point) const {
        return {moved(point.x, offset_.x), moved(point.y, offset_.y)};
    }

    // Reading the boxes is much of a check's time, so the usual kinds are moved as one vector.
    HANTEI_DETAIL_INLINE Aabb<T> operator()(const Aabb<T>& box) const {
        if constexpr (std::is_same_v<T, float> && std::is_same_v<U, T>) {
            const Quad<T> step = Quad<T>::of(offset_.x, offset_.y, offset_.x, offset_.y);
            return bit_cast<Aabb<T>>(bit_cast<Quad<T>>(box) + step);
#ifdef HANTEI_DETAIL_X86
        } else if constexpr (std::is_same_v<T, std::int32_t> && std::is_same_v<U, T>) {
            const __m128i step = _mm_set1_epi64x(bit_cast<std::int64_t>(offset_));
            return bit_cast<Aabb<T>>(moved_corners(bit_cast<__m128i>(box), step));
#endif
        } else {
            return moved(box);
        }
    }

private:
#ifdef HANTEI_DETAIL_X86
    // The same as `moved`, for a box of four 32-bit integers.
    HANTEI_DETAIL_INLINE static __m128i moved_corners(__m128i corners, __m128i step) {
        const __m128i sum = _mm_add_epi32(corners, step);
        // A sum has overflowed if it went the other way than its step. Its lane is then negative here.
        const __m128i overflows = _mm_xor_si128(_mm_cmpgt_epi32(corners, sum), step);
        if (HANTEI_DETAIL_LIKELY(_mm_movemask_ps(_mm_castsi128_ps(overflows)) == 0)) return sum;

        const __m128i is_swapped = _mm_cmpgt_epi32(corners, _mm_unpackhi_epi64(corners, corners));
        if (_mm_movemask_epi8(is_swapped) != 0) return corners;
        const __m128i has_wrapped = _mm_srai_epi32(overflows, 31);
        const __m128i limit =
            _mm_xor_si128(_mm_srai_epi32(corners, 31), _mm_set1_epi32(highest<std::int32_t>));
        return _mm_or_si128(_mm_and_si128(has_wrapped, limit), _mm_andnot_si128(has_wrapped, sum));
    }
#endif

    HANTEI_DETAIL_INLINE Aabb<T> moved(const Aabb<T>& box) const {
        const Aabb<T> sum{moved(box.x1, offset_.x), moved(box.y1, offset_.y), moved(box.x2, offset_.x),
                          moved(box.y2, offset_.y)};
        // Saturating could bring swapped corners together, which would make the box valid.
        const bool is_swapped = is_whole<T> && (box.x2 < box.x1 || box.y2 < box.y1);
        return is_swapped ? box : sum;
    }

    HANTEI_DETAIL_INLINE static T moved(const T& value, const U& step) {
        if constexpr (std::is_same_v<T, U>) {
            return coordinate_sum(value, step);
        } else {
            return stepped(value, converted<Real<T>>(raw_value(step)));
        }
    }

    Vec2<U> offset_;
};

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
HANTEI_DETAIL_INLINE bool is_empty(const H& hitbox) {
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

template <class T>
const T& const_ref();

template <class T>
using TraitsHitbox = decltype(Traits<T>::hitbox(const_ref<T>()));

// Without /Zc:rvalueCast, MSVC takes a cast of a value to its own type for that value itself.
template <class T>
HANTEI_DETAIL_INLINE T copy_of(const T& value) {
    return value;
}

// Follows `Traits` from a value to a box or a shape, without leaving a reference into a temporary. A vector
// becomes a point, and a value that is none of these comes back as it is.
template <class Value>
HANTEI_DETAIL_INLINE decltype(auto) resolve_hitbox(Value&& value) {
    using Type = Bare<Value>;
    if constexpr (compiles<TraitsHitbox, Type> && std::is_lvalue_reference_v<Value>) {
        return resolve_hitbox(Traits<Type>::hitbox(value));
    } else if constexpr (compiles<TraitsHitbox, Type>) {
        return copy_of(resolve_hitbox(Traits<Type>::hitbox(value)));
    } else if constexpr (is_vector<Type>() && !is_hitbox<Type>) {
        return as_vec2(value);
    } else if constexpr (std::is_lvalue_reference_v<Value>) {
        return std::as_const(value);
    } else {
        return copy_of(value);
    }
}

}  // namespace detail
}  // namespace hantei
