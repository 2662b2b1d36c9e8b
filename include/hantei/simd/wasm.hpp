// Four lanes, in WebAssembly that is built with -msimd128. scalar.hpp states what each name means.
#pragma once

#include "../core/config.hpp"

#ifdef HANTEI_DETAIL_WASM
#include <wasm_simd128.h>

#include <cstdint>

#include "scalar.hpp"

namespace hantei::detail::wasm {

inline constexpr Simd simd = Simd::wasm;
inline constexpr unsigned lanes = 4;
inline constexpr unsigned stride = 8;

using Keys = v128_t;
using Mask = v128_t;  // Set where the answer is no, because on x86 `>` is one instruction and `<=` is two.

struct BoxLanes {
    Keys x1, y1, x2, y2;
};

HANTEI_DETAIL_INLINE Keys load(const void* from) { return wasm_v128_load(from); }
HANTEI_DETAIL_INLINE void store(void* to, Keys keys) { wasm_v128_store(to, keys); }
HANTEI_DETAIL_INLINE Keys splat(std::int32_t key) { return wasm_i32x4_splat(key); }

HANTEI_DETAIL_INLINE Keys add(Keys a, Keys b) { return wasm_i32x4_add(a, b); }
HANTEI_DETAIL_INLINE Keys subtract(Keys a, Keys b) { return wasm_i32x4_sub(a, b); }
HANTEI_DETAIL_INLINE Keys multiply(Keys a, Keys b) { return wasm_i32x4_mul(a, b); }
HANTEI_DETAIL_INLINE Keys bit_or(Keys a, Keys b) { return wasm_v128_or(a, b); }
HANTEI_DETAIL_INLINE Keys bit_and(Keys a, Keys b) { return wasm_v128_and(a, b); }
HANTEI_DETAIL_INLINE Keys minimum(Keys a, Keys b) { return wasm_i32x4_min(a, b); }
HANTEI_DETAIL_INLINE Keys maximum(Keys a, Keys b) { return wasm_i32x4_max(a, b); }
HANTEI_DETAIL_INLINE Keys shift_right(Keys a, unsigned count) { return wasm_u32x4_shr(a, count); }
HANTEI_DETAIL_INLINE Keys shift_left(Keys a, unsigned count) { return wasm_i32x4_shl(a, count); }

HANTEI_DETAIL_INLINE Keys flip_negatives(Keys a) {
    const Keys sign = wasm_i32x4_shr(a, 31);
    return subtract(wasm_v128_xor(a, wasm_u32x4_shr(sign, 1)), sign);
}

HANTEI_DETAIL_INLINE Keys scale_floats(Keys bits, float scale) {
    return wasm_i32x4_trunc_sat_f32x4(wasm_f32x4_mul(bits, wasm_f32x4_splat(scale)));
}

HANTEI_DETAIL_INLINE Mask at_most(Keys a, Keys b) { return wasm_i32x4_gt(a, b); }
HANTEI_DETAIL_INLINE Mask and_at_most(Mask mask, Keys a, Keys b) { return bit_or(mask, at_most(a, b)); }
HANTEI_DETAIL_INLINE Keys add_if(Mask mask, Keys a, Keys b) { return add(a, wasm_v128_andnot(b, mask)); }
HANTEI_DETAIL_INLINE Keys count_greater(Keys count, Keys a, Keys b) {
    return subtract(count, wasm_i32x4_gt(a, b));
}
HANTEI_DETAIL_INLINE Keys add_floats(Keys a, Keys b) { return wasm_f32x4_add(a, b); }
HANTEI_DETAIL_INLINE Mask and_floats_at_most(Mask mask, Keys a, Keys b) {
    return bit_or(mask, wasm_v128_not(wasm_f32x4_le(a, b)));
}

HANTEI_DETAIL_INLINE unsigned to_bits(Mask mask) {
    return static_cast<unsigned>(wasm_i32x4_bitmask(mask)) ^ 0xfU;
}
HANTEI_DETAIL_INLINE unsigned nonzero_bits(Keys a) { return to_bits(wasm_i32x4_eq(a, splat(0))); }

HANTEI_DETAIL_INLINE Keys select(Mask mask, Keys yes, Keys no) { return wasm_v128_bitselect(no, yes, mask); }

HANTEI_DETAIL_INLINE Keys lane_numbers() { return wasm_i32x4_make(0, 1, 2, 3); }

HANTEI_DETAIL_INLINE Keys running_sums(Keys a) {
    a = add(a, wasm_i32x4_shuffle(splat(0), a, 3, 4, 5, 6));
    return add(a, wasm_i32x4_shuffle(splat(0), a, 2, 3, 4, 5));
}
HANTEI_DETAIL_INLINE Keys splat_last(Keys a) { return wasm_i32x4_shuffle(a, a, 3, 3, 3, 3); }

// The swizzle moves bytes, so this lists the four bytes of each lane that is kept.
struct ByteLists {
    alignas(16) std::uint32_t list[1U << lanes][lanes] = {};

    constexpr ByteLists() {
        for (unsigned bits = 0; bits < 1U << lanes; ++bits) {
            for (unsigned k = 0; k < lanes; ++k)
                list[bits][k] = 0x03020100U + 0x04040404U * lane_lists<std::uint8_t, lanes>.list[bits][k];
        }
    }
};
inline constexpr ByteLists byte_lists;

HANTEI_DETAIL_INLINE Keys compress(unsigned bits, Keys a) {
    return wasm_i8x16_swizzle(a, load(byte_lists.list[bits]));
}
HANTEI_DETAIL_INLINE unsigned count_set(unsigned bits) {
    return static_cast<unsigned>(__builtin_popcount(bits));
}

HANTEI_DETAIL_INLINE BoxLanes transpose(Keys a, Keys b, Keys c, Keys d) {
    const Keys low_ab = wasm_i32x4_shuffle(a, b, 0, 4, 1, 5), high_ab = wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
    const Keys low_cd = wasm_i32x4_shuffle(c, d, 0, 4, 1, 5), high_cd = wasm_i32x4_shuffle(c, d, 2, 6, 3, 7);
    return {wasm_i64x2_shuffle(low_ab, low_cd, 0, 2), wasm_i64x2_shuffle(low_ab, low_cd, 1, 3),
            wasm_i64x2_shuffle(high_ab, high_cd, 0, 2), wasm_i64x2_shuffle(high_ab, high_cd, 1, 3)};
}

#include "four_lanes.inl"

}  // namespace hantei::detail::wasm
#endif
