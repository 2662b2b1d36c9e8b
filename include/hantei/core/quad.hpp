// Four floating numbers at once, for code that is inlined into a game's own. So it uses only the instructions
// that every CPU of the build has, whereas the integer kernels of simd/ choose theirs at run time. Each form
// rounds as plain arithmetic does, so all give the same answers.
#pragma once

#include "lockstep.hpp"

#if defined(HANTEI_DETAIL_X86)
#include <emmintrin.h>
#else
#include <cmath>
#endif
#if defined(HANTEI_DETAIL_NEON)
#include <arm_neon.h>
#endif

namespace hantei::detail {

// Two vectors as one. Every vector type here has these members: `root` and `size` are the square root and the
// absolute value, `at_most` and `at_least` are the minimum and the maximum, and `below` and `equal` give a
// bit for each lane, which is clear for a NaN.
template <class Half>
struct Doubled {
    using T = decltype(Half{}.largest());
    static constexpr unsigned count = 2 * Half::count;
    Half low, high;

    using Self = Doubled;
    HANTEI_DETAIL_INLINE static Self of(T a, T b) { return {{a}, {b}}; }
    HANTEI_DETAIL_INLINE static Self of(T a, T b, T c, T d) { return {Half::of(a, b), Half::of(c, d)}; }
    HANTEI_DETAIL_INLINE static Self load(const T* at) {
        return {Half::load(at), Half::load(at + Half::count)};
    }
    HANTEI_DETAIL_INLINE static Self splat(T value) { return {Half::splat(value), Half::splat(value)}; }
    HANTEI_DETAIL_INLINE void store(T* at) const {
        low.store(at);
        high.store(at + Half::count);
    }
    HANTEI_DETAIL_INLINE Self operator+(Self w) const { return {low + w.low, high + w.high}; }
    HANTEI_DETAIL_INLINE Self operator-(Self w) const { return {low - w.low, high - w.high}; }
    HANTEI_DETAIL_INLINE Self operator*(Self w) const { return {low * w.low, high * w.high}; }
    HANTEI_DETAIL_INLINE Self operator/(Self w) const { return {low / w.low, high / w.high}; }
    HANTEI_DETAIL_INLINE Self root() const { return {low.root(), high.root()}; }
    HANTEI_DETAIL_INLINE Self size() const { return {low.size(), high.size()}; }
    HANTEI_DETAIL_INLINE Self at_most(Self w) const { return {low.at_most(w.low), high.at_most(w.high)}; }
    HANTEI_DETAIL_INLINE Self at_least(Self w) const { return {low.at_least(w.low), high.at_least(w.high)}; }
    HANTEI_DETAIL_INLINE T largest() const { return low.at_least(high).largest(); }
    HANTEI_DETAIL_INLINE unsigned below(Self w) const {
        return low.below(w.low) | high.below(w.high) << Half::count;
    }
    HANTEI_DETAIL_INLINE unsigned equal(Self w) const {
        return low.equal(w.low) | high.equal(w.high) << Half::count;
    }
};

#if defined(HANTEI_DETAIL_X86)
struct FourFloats {
    static constexpr unsigned count = 4;
    __m128 v;

    using Self = FourFloats;
    HANTEI_DETAIL_INLINE static Self of(float a, float b, float c, float d) {
        return {_mm_setr_ps(a, b, c, d)};
    }
    HANTEI_DETAIL_INLINE static Self load(const float* at) { return {_mm_loadu_ps(at)}; }
    HANTEI_DETAIL_INLINE static Self splat(float value) { return {_mm_set1_ps(value)}; }
    HANTEI_DETAIL_INLINE void store(float* at) const { _mm_storeu_ps(at, v); }
    HANTEI_DETAIL_INLINE Self operator+(Self w) const { return {_mm_add_ps(v, w.v)}; }
    HANTEI_DETAIL_INLINE Self operator-(Self w) const { return {_mm_sub_ps(v, w.v)}; }
    HANTEI_DETAIL_INLINE Self operator*(Self w) const { return {unfused(_mm_mul_ps(v, w.v))}; }
    HANTEI_DETAIL_INLINE Self operator/(Self w) const { return {_mm_div_ps(v, w.v)}; }
    HANTEI_DETAIL_INLINE Self root() const { return {_mm_sqrt_ps(v)}; }
    HANTEI_DETAIL_INLINE Self size() const {
        return {_mm_and_ps(v, _mm_castsi128_ps(_mm_set1_epi32(highest<int>)))};
    }
    HANTEI_DETAIL_INLINE Self at_most(Self w) const { return {_mm_min_ps(v, w.v)}; }
    HANTEI_DETAIL_INLINE Self at_least(Self w) const { return {_mm_max_ps(v, w.v)}; }
    HANTEI_DETAIL_INLINE float largest() const {
        const __m128 two = _mm_max_ps(v, _mm_movehl_ps(v, v));
        return _mm_cvtss_f32(_mm_max_ss(two, _mm_shuffle_ps(two, two, 1)));
    }
    HANTEI_DETAIL_INLINE unsigned below(Self w) const { return bits(_mm_cmplt_ps(v, w.v)); }
    HANTEI_DETAIL_INLINE unsigned equal(Self w) const { return bits(_mm_cmpeq_ps(v, w.v)); }
    HANTEI_DETAIL_INLINE static unsigned bits(__m128 mask) {
        return static_cast<unsigned>(_mm_movemask_ps(mask));
    }
};

struct TwoDoubles {
    static constexpr unsigned count = 2;
    __m128d v;

    using Self = TwoDoubles;
    HANTEI_DETAIL_INLINE static Self of(double a, double b) { return {_mm_setr_pd(a, b)}; }
    HANTEI_DETAIL_INLINE static Self load(const double* at) { return {_mm_loadu_pd(at)}; }
    HANTEI_DETAIL_INLINE static Self splat(double value) { return {_mm_set1_pd(value)}; }
    HANTEI_DETAIL_INLINE void store(double* at) const { _mm_storeu_pd(at, v); }
    HANTEI_DETAIL_INLINE Self operator+(Self w) const { return {_mm_add_pd(v, w.v)}; }
    HANTEI_DETAIL_INLINE Self operator-(Self w) const { return {_mm_sub_pd(v, w.v)}; }
    HANTEI_DETAIL_INLINE Self operator*(Self w) const { return {unfused(_mm_mul_pd(v, w.v))}; }
    HANTEI_DETAIL_INLINE Self operator/(Self w) const { return {_mm_div_pd(v, w.v)}; }
    HANTEI_DETAIL_INLINE Self root() const { return {_mm_sqrt_pd(v)}; }
    HANTEI_DETAIL_INLINE Self size() const { return at_least(splat(0) - *this); }
    HANTEI_DETAIL_INLINE Self at_most(Self w) const { return {_mm_min_pd(v, w.v)}; }
    HANTEI_DETAIL_INLINE Self at_least(Self w) const { return {_mm_max_pd(v, w.v)}; }
    HANTEI_DETAIL_INLINE double largest() const {
        return _mm_cvtsd_f64(_mm_max_sd(v, _mm_unpackhi_pd(v, v)));
    }
    HANTEI_DETAIL_INLINE unsigned below(Self w) const { return bits(_mm_cmplt_pd(v, w.v)); }
    HANTEI_DETAIL_INLINE unsigned equal(Self w) const { return bits(_mm_cmpeq_pd(v, w.v)); }
    HANTEI_DETAIL_INLINE static unsigned bits(__m128d mask) {
        return static_cast<unsigned>(_mm_movemask_pd(mask));
    }
};
#else
// One number as a vector.
template <class T>
struct Lane {
    static constexpr unsigned count = 1;
    T v;

    HANTEI_DETAIL_INLINE static Lane load(const T* at) { return {*at}; }
    HANTEI_DETAIL_INLINE static Lane splat(T value) { return {value}; }
    HANTEI_DETAIL_INLINE void store(T* at) const { *at = v; }
    HANTEI_DETAIL_INLINE Lane operator+(Lane w) const { return {v + w.v}; }
    HANTEI_DETAIL_INLINE Lane operator-(Lane w) const { return {v - w.v}; }
    HANTEI_DETAIL_INLINE Lane operator*(Lane w) const { return {times(v, w.v)}; }
    HANTEI_DETAIL_INLINE Lane operator/(Lane w) const { return {v / w.v}; }
    HANTEI_DETAIL_INLINE Lane root() const { return {std::sqrt(v)}; }
    HANTEI_DETAIL_INLINE Lane size() const { return {std::abs(v)}; }
    HANTEI_DETAIL_INLINE Lane at_most(Lane w) const { return {smaller(v, w.v)}; }
    HANTEI_DETAIL_INLINE Lane at_least(Lane w) const { return {larger(v, w.v)}; }
    HANTEI_DETAIL_INLINE T largest() const { return v; }

    HANTEI_DETAIL_INLINE unsigned below(Lane w) const { return v < w.v ? 1 : 0; }
    HANTEI_DETAIL_INLINE unsigned equal(Lane w) const { return v == w.v ? 1 : 0; }
};

using TwoDoubles = Doubled<Lane<double>>;
#if defined(HANTEI_DETAIL_NEON)
struct FourFloats {
    static constexpr unsigned count = 4;
    float32x4_t v;

    using Self = FourFloats;
    HANTEI_DETAIL_INLINE static Self of(float a, float b, float c, float d) {
        const float each[] = {a, b, c, d};
        return load(each);
    }
    HANTEI_DETAIL_INLINE static Self load(const float* at) { return {vld1q_f32(at)}; }
    HANTEI_DETAIL_INLINE static Self splat(float value) { return {vdupq_n_f32(value)}; }
    HANTEI_DETAIL_INLINE void store(float* at) const { vst1q_f32(at, v); }
    HANTEI_DETAIL_INLINE Self operator+(Self w) const { return {vaddq_f32(v, w.v)}; }
    HANTEI_DETAIL_INLINE Self operator-(Self w) const { return {vsubq_f32(v, w.v)}; }
    HANTEI_DETAIL_INLINE Self operator*(Self w) const { return {unfused(vmulq_f32(v, w.v))}; }
    HANTEI_DETAIL_INLINE Self operator/(Self w) const { return {vdivq_f32(v, w.v)}; }
    HANTEI_DETAIL_INLINE Self root() const { return {vsqrtq_f32(v)}; }
    HANTEI_DETAIL_INLINE Self size() const { return {vabsq_f32(v)}; }
    HANTEI_DETAIL_INLINE Self at_most(Self w) const { return {vminq_f32(v, w.v)}; }
    HANTEI_DETAIL_INLINE Self at_least(Self w) const { return {vmaxq_f32(v, w.v)}; }
    HANTEI_DETAIL_INLINE float largest() const { return vmaxvq_f32(v); }
    HANTEI_DETAIL_INLINE unsigned below(Self w) const { return bits(vcltq_f32(v, w.v)); }
    HANTEI_DETAIL_INLINE unsigned equal(Self w) const { return bits(vceqq_f32(v, w.v)); }
    HANTEI_DETAIL_INLINE static unsigned bits(uint32x4_t mask) {
        const std::uint32_t weights[] = {1, 2, 4, 8};
        return vaddvq_u32(vandq_u32(mask, vld1q_u32(weights)));
    }
};
#else
using FourFloats = Doubled<Doubled<Lane<float>>>;
#endif
#endif

// Of floats or doubles. A NaN may be lost by `at_most`, `at_least` and `largest`, and a zero's sign too, so
// no answer may depend on those.
template <class T>
using Quad = std::conditional_t<std::is_same_v<T, float>, FourFloats, Doubled<TwoDoubles>>;

}  // namespace hantei::detail
