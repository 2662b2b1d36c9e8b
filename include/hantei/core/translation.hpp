// Moves points and boxes by an offset.
#pragma once

#include <cstdint>
#include <type_traits>

#include "aabb.hpp"
#include "error.hpp"
#include "lockstep.hpp"

#ifdef HANTEI_DETAIL_X86
#include <emmintrin.h>
#endif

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

    HANTEI_DETAIL_INLINE Aabb<T> operator()(const Aabb<T>& box) const {
#ifdef HANTEI_DETAIL_X86
        // Reading boxes is much of their check, so the usual ones are moved as one vector.
        if constexpr (std::is_same_v<T, float> && std::is_same_v<U, T>) {
            return bit_cast<Aabb<T>>(_mm_add_ps(bit_cast<__m128>(box), _mm_castsi128_ps(offset_twice())));
        } else if constexpr (std::is_same_v<T, std::int32_t> && std::is_same_v<U, T>) {
            const __m128i corners = bit_cast<__m128i>(box), step = offset_twice();
            __m128i sum = _mm_add_epi32(corners, step);
            // A sum has wrapped if it went the other way than its step.
            const __m128i overflows = _mm_xor_si128(_mm_cmpgt_epi32(corners, sum), step);
            if (HANTEI_DETAIL_UNLIKELY(_mm_movemask_ps(_mm_castsi128_ps(overflows)) != 0))
                sum = saturated(corners, sum, overflows);
            return bit_cast<Aabb<T>>(sum);
        } else {
            return moved(box);
        }
#else
        return moved(box);
#endif
    }

private:
#ifdef HANTEI_DETAIL_X86
    // The bits of {x, y, x, y}.
    HANTEI_DETAIL_INLINE __m128i offset_twice() const {
        return _mm_set1_epi64x(bit_cast<std::int64_t>(offset_));
    }

    // The box that `moved` gives, from a sum that has wrapped in the lanes whose `overflows` is negative.
    HANTEI_DETAIL_INLINE static __m128i saturated(__m128i corners, __m128i sum, __m128i overflows) {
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
