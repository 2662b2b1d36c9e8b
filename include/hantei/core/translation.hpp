// Moves points and boxes by an offset.
#pragma once

#include <cstdint>
#include <type_traits>

#include "aabb.hpp"
#include "error.hpp"
#include "lockstep.hpp"
#include "quad.hpp"

namespace hantei::detail {

// For coordinates of type T and an offset of type U.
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

}  // namespace hantei::detail
