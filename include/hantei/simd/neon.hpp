// Four lanes, on every AArch64. scalar.hpp states what each name means.
#pragma once

#include "../core/config.hpp"

#ifdef HANTEI_DETAIL_NEON
#include <arm_neon.h>

#include <cstdint>

#include "scalar.hpp"

namespace hantei::detail::neon {

inline constexpr Simd simd = Simd::neon;
inline constexpr unsigned lanes = 4;
inline constexpr unsigned stride = 8;

using Keys = int32x4_t;
using Mask = uint32x4_t;

struct BoxLanes {
    Keys x1, y1, x2, y2;
};

// As bytes, because the memory may hold floats.
HANTEI_DETAIL_INLINE Keys load(const void* from) {
    return vreinterpretq_s32_u8(vld1q_u8(static_cast<const std::uint8_t*>(from)));
}
HANTEI_DETAIL_INLINE void store(void* to, Keys keys) {
    vst1q_u8(static_cast<std::uint8_t*>(to), vreinterpretq_u8_s32(keys));
}
HANTEI_DETAIL_INLINE Keys splat(std::int32_t key) { return vdupq_n_s32(key); }

// As unsigned lanes, because GCC takes the signed forms for C arithmetic that cannot overflow.
HANTEI_DETAIL_INLINE Keys add(Keys a, Keys b) {
    return vreinterpretq_s32_u32(vaddq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)));
}
HANTEI_DETAIL_INLINE Keys subtract(Keys a, Keys b) {
    return vreinterpretq_s32_u32(vsubq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)));
}
HANTEI_DETAIL_INLINE Keys multiply(Keys a, Keys b) {
    return vreinterpretq_s32_u32(vmulq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)));
}
HANTEI_DETAIL_INLINE Keys bit_or(Keys a, Keys b) { return vorrq_s32(a, b); }
HANTEI_DETAIL_INLINE Keys bit_and(Keys a, Keys b) { return vandq_s32(a, b); }
HANTEI_DETAIL_INLINE Keys minimum(Keys a, Keys b) { return vminq_s32(a, b); }
HANTEI_DETAIL_INLINE Keys maximum(Keys a, Keys b) { return vmaxq_s32(a, b); }
HANTEI_DETAIL_INLINE Keys shift_right(Keys a, unsigned count) {
    return vreinterpretq_s32_u32(
        vshlq_u32(vreinterpretq_u32_s32(a), splat(-static_cast<std::int32_t>(count))));
}
HANTEI_DETAIL_INLINE Keys shift_left(Keys a, unsigned count) {
    return vreinterpretq_s32_u32(
        vshlq_u32(vreinterpretq_u32_s32(a), splat(static_cast<std::int32_t>(count))));
}

HANTEI_DETAIL_INLINE Keys flip_negatives(Keys a) {
    return vbslq_s32(vcltq_s32(a, splat(0)), subtract(splat(-0x7fffffff - 1), a), a);
}

HANTEI_DETAIL_INLINE Keys scale_floats(Keys bits, float scale) {
    return vcvtq_s32_f32(vmulq_n_f32(vreinterpretq_f32_s32(bits), scale));
}

HANTEI_DETAIL_INLINE Mask at_most(Keys a, Keys b) { return vcleq_s32(a, b); }
HANTEI_DETAIL_INLINE Mask and_at_most(Mask mask, Keys a, Keys b) { return vandq_u32(mask, at_most(a, b)); }
HANTEI_DETAIL_INLINE Keys add_if(Mask mask, Keys a, Keys b) {
    return add(a, vandq_s32(vreinterpretq_s32_u32(mask), b));
}
HANTEI_DETAIL_INLINE Keys count_greater(Keys count, Keys a, Keys b) {
    return subtract(count, vreinterpretq_s32_u32(vcgtq_s32(a, b)));
}
HANTEI_DETAIL_INLINE Keys add_floats(Keys a, Keys b) {
    return vreinterpretq_s32_f32(vaddq_f32(vreinterpretq_f32_s32(a), vreinterpretq_f32_s32(b)));
}
HANTEI_DETAIL_INLINE Mask and_floats_at_most(Mask mask, Keys a, Keys b) {
    return vandq_u32(mask, vcleq_f32(vreinterpretq_f32_s32(a), vreinterpretq_f32_s32(b)));
}

HANTEI_DETAIL_PRIVATE HANTEI_DETAIL_INLINE unsigned to_bits(Mask mask) {
    static constexpr std::uint32_t weights[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(weights)));
}
HANTEI_DETAIL_INLINE unsigned nonzero_bits(Keys a) { return to_bits(vtstq_s32(a, a)); }

HANTEI_DETAIL_INLINE Keys select(Mask mask, Keys yes, Keys no) { return vbslq_s32(mask, yes, no); }

HANTEI_DETAIL_INLINE Keys lane_numbers() {
    return load(lane_lists<std::int32_t, lanes>.list[(1U << lanes) - 1]);
}

HANTEI_DETAIL_INLINE Keys running_sums(Keys a) {
    a = add(a, vextq_s32(splat(0), a, 3));
    return add(a, vextq_s32(splat(0), a, 2));
}
HANTEI_DETAIL_INLINE Keys splat_last(Keys a) { return vdupq_laneq_s32(a, 3); }

HANTEI_DETAIL_INLINE Keys compress(unsigned bits, Keys a) {
    // The table lookup moves bytes, and lane n is the bytes 4 n to 4 n + 3.
    const Keys list = load(lane_lists<std::int32_t, lanes>.list[bits]);
    const Keys bytes = vmlaq_s32(splat(0x03020100), list, splat(0x04040404));
    return vreinterpretq_s32_u8(vqtbl1q_u8(vreinterpretq_u8_s32(a), vreinterpretq_u8_s32(bytes)));
}
HANTEI_DETAIL_INLINE unsigned count_set(unsigned bits) { return lane_lists<std::int32_t, lanes>.count[bits]; }

HANTEI_DETAIL_INLINE BoxLanes transpose(Keys a, Keys b, Keys c, Keys d) {
    const Keys low_ac = vzip1q_s32(a, c), high_ac = vzip2q_s32(a, c);
    const Keys low_bd = vzip1q_s32(b, d), high_bd = vzip2q_s32(b, d);
    return {vzip1q_s32(low_ac, low_bd), vzip2q_s32(low_ac, low_bd), vzip1q_s32(high_ac, high_bd),
            vzip2q_s32(high_ac, high_bd)};
}

#include "four_lanes.inl"

}  // namespace hantei::detail::neon
#endif
