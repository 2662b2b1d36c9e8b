// Four numbers at once: SSE for floats on x86, and otherwise short loops for the compiler to vectorise.
#pragma once

#include <type_traits>

#include "../core/config.hpp"
#include "../core/number.hpp"

#ifdef HANTEI_DETAIL_X86
#include <xmmintrin.h>
#endif

namespace hantei::detail {

template <class T>
struct PortableQuad {
    T a, b, c, d;

    using Self = PortableQuad;
    HANTEI_DETAIL_INLINE static Self load(const T* at) { return {at[0], at[1], at[2], at[3]}; }
    HANTEI_DETAIL_INLINE Self operator+(Self v) const { return {a + v.a, b + v.b, c + v.c, d + v.d}; }
    HANTEI_DETAIL_INLINE Self operator-(Self v) const { return {a - v.a, b - v.b, c - v.c, d - v.d}; }
    HANTEI_DETAIL_INLINE Self operator*(T factor) const {
        return {a * factor, b * factor, c * factor, d * factor};
    }
    HANTEI_DETAIL_INLINE Self at_most(Self v) const {
        return {smaller(a, v.a), smaller(b, v.b), smaller(c, v.c), smaller(d, v.d)};
    }
    HANTEI_DETAIL_INLINE T largest() const { return larger(larger(a, b), larger(c, d)); }

    // One bit for each lane that equals `value`.
    HANTEI_DETAIL_INLINE int find(T value) const {
        return int{a == value} | int{b == value} << 1 | int{c == value} << 2 | int{d == value} << 3;
    }
};

#ifdef HANTEI_DETAIL_X86
struct SseQuad {
    __m128 lanes;

    using Self = SseQuad;
    HANTEI_DETAIL_INLINE static Self load(const float* at) { return {_mm_loadu_ps(at)}; }
    HANTEI_DETAIL_INLINE Self operator+(Self v) const { return {_mm_add_ps(lanes, v.lanes)}; }
    HANTEI_DETAIL_INLINE Self operator-(Self v) const { return {_mm_sub_ps(lanes, v.lanes)}; }
    HANTEI_DETAIL_INLINE Self operator*(float factor) const {
        return {_mm_mul_ps(lanes, _mm_set1_ps(factor))};
    }
    HANTEI_DETAIL_INLINE Self at_most(Self v) const { return {_mm_min_ps(lanes, v.lanes)}; }
    HANTEI_DETAIL_INLINE float largest() const {
        const __m128 two = _mm_max_ps(lanes, _mm_movehl_ps(lanes, lanes));
        return _mm_cvtss_f32(_mm_max_ss(two, _mm_shuffle_ps(two, two, 1)));
    }
    HANTEI_DETAIL_INLINE int find(float value) const {
        return _mm_movemask_ps(_mm_cmpeq_ps(lanes, _mm_set1_ps(value)));
    }
};

template <class T>
using Quad = std::conditional_t<std::is_same_v<T, float>, SseQuad, PortableQuad<T>>;
#else
template <class T>
using Quad = PortableQuad<T>;
#endif

}  // namespace hantei::detail
