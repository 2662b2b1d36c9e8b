/// `SDL_Rect` and `SDL_FRect` as hitboxes, for SDL2 and SDL3. Include SDL yourself, before or after this.
///
/// `Edges::half_open` agrees with SDL's own intersection tests, except that SDL3 counts touching for
/// `SDL_FRect`, as `Edges::closed` does. A negative size hits nothing, as in SDL, and is counted as invalid.
/// SDL3 refuses a rectangle with a coordinate or a size of about 2^30 or more, which hantei takes.
#pragma once

#include "../core/config.hpp"

#ifdef HANTEI_DETAIL_HAS_CXX17
HANTEI_DETAIL_BEGIN_HEADER

#include "../core/hitbox.hpp"

struct SDL_Rect;
struct SDL_FRect;

namespace hantei {

namespace detail {

template <class T>
struct SdlTraits {
    template <class Rect>
    static Aabb<T> hitbox(const Rect& rect) {
        if (rect.w < 0 || rect.h < 0) return {1, 1, 0, 0};
        return Aabb<T>::from_xywh(rect.x, rect.y, rect.w, rect.h);
    }
};

}  // namespace detail

template <>
struct Traits<SDL_Rect> : detail::SdlTraits<int> {};

template <>
struct Traits<SDL_FRect> : detail::SdlTraits<float> {};

}  // namespace hantei

HANTEI_DETAIL_END_HEADER
#endif
