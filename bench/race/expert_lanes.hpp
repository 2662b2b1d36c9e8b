// The experts' vectors of floats: 16 lanes with AVX-512, 8 with AVX, and otherwise one. A test of vectors
// gives a mask, with one bit for each lane.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#ifdef __AVX__
#pragma GCC diagnostic push
#ifndef __clang__
// GCC 12 misjudges its own AVX-512 header.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif

namespace race::expert {

using u32 = std::uint32_t;
using u64 = std::uint64_t;
using std::size_t;

#if defined(__AVX512F__)

#define RACE_WIDE(name) _mm512_##name##_ps
using Floats = __m512;

// The lanes in which p <= q and r <= s.
inline u32 both_at_most(Floats p, Floats q, Floats r, Floats s) {
    const __mmask16 first = _mm512_cmp_ps_mask(p, q, _CMP_LE_OQ);
    return _mm512_mask_cmp_ps_mask(first, r, s, _CMP_LE_OQ);
}

// The corners of boxes k, k + 4, k + 8 and so on, side by side.
template <class CornersOf>
Floats every_fourth(CornersOf corners_of, size_t k) {
    Floats all = _mm512_zextps128_ps512(corners_of(k));
    all = _mm512_insertf32x4(all, corners_of(k + 4), 1);
    all = _mm512_insertf32x4(all, corners_of(k + 8), 2);
    return _mm512_insertf32x4(all, corners_of(k + 12), 3);
}

#elif defined(__AVX__)

#define RACE_WIDE(name) _mm256_##name##_ps
using Floats = __m256;

inline u32 both_at_most(Floats p, Floats q, Floats r, Floats s) {
    const Floats first = _mm256_cmp_ps(p, q, _CMP_LE_OQ);
    const Floats second = _mm256_cmp_ps(r, s, _CMP_LE_OQ);
    return u32(_mm256_movemask_ps(_mm256_and_ps(first, second)));
}

template <class CornersOf>
Floats every_fourth(CornersOf corners_of, size_t k) {
    return _mm256_set_m128(corners_of(k + 4), corners_of(k));
}

#else

using Floats = float;

inline u32 both_at_most(Floats p, Floats q, Floats r, Floats s) { return u32{p <= q} & u32{r <= s}; }

#endif

constexpr size_t lanes = sizeof(Floats) / sizeof(float);

// One box in each lane.
struct Boxes {
    Floats x1, y1, x2, y2;
};

#ifdef __AVX__

inline Floats load(const float* from) { return RACE_WIDE(loadu)(from); }
inline void store_aligned(float* to, Floats values) { RACE_WIDE(store)(to, values); }
inline Floats splat(float value) { return RACE_WIDE(set1)(value); }
inline u32 lowest_lane(u32 mask) { return u32(__builtin_ctz(mask)); }

// The boxes of object_at(k), object_at(k + 1) and so on. Each is read whole, and the lot is then transposed.
template <class ObjectAt>
Boxes load_boxes(ObjectAt object_at, size_t k) {
    const auto corners_of = [object_at](size_t i) { return _mm_loadu_ps(&object_at(i)->x1); };
    const Floats p = every_fourth(corners_of, k);
    const Floats q = every_fourth(corners_of, k + 1);
    const Floats r = every_fourth(corners_of, k + 2);
    const Floats s = every_fourth(corners_of, k + 3);
    const Floats pq1 = RACE_WIDE(unpacklo)(p, q);
    const Floats pq2 = RACE_WIDE(unpackhi)(p, q);
    const Floats rs1 = RACE_WIDE(unpacklo)(r, s);
    const Floats rs2 = RACE_WIDE(unpackhi)(r, s);
    constexpr int xs = _MM_SHUFFLE(1, 0, 1, 0);
    constexpr int ys = _MM_SHUFFLE(3, 2, 3, 2);
    return {RACE_WIDE(shuffle)(pq1, rs1, xs), RACE_WIDE(shuffle)(pq1, rs1, ys),
            RACE_WIDE(shuffle)(pq2, rs2, xs), RACE_WIDE(shuffle)(pq2, rs2, ys)};
}

#undef RACE_WIDE

#else

inline Floats load(const float* from) { return *from; }
inline Floats splat(float value) { return value; }
inline u32 lowest_lane(u32 /*mask*/) { return 0; }

#endif

inline u32 first_lanes(size_t count) { return (1U << std::min(count, lanes)) - 1; }

inline u32 at_most(Floats p, Floats q) { return both_at_most(p, q, p, q); }

// The lanes in which the two boxes overlap.
inline u32 meet(const Boxes& p, const Boxes& q) {
    return both_at_most(p.x1, q.x2, q.x1, p.x2) & both_at_most(p.y1, q.y2, q.y1, p.y2);
}

}  // namespace race::expert
