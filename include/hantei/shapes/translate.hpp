// Moves a shape without changing its type.
#pragma once

#include <type_traits>

#include "../core/translation.hpp"
#include "shape_map.hpp"

namespace hantei {
namespace detail {

// After the one error for a shape that cannot be moved, the shape itself keeps the rest quiet.
template <class S, class U, class T = ShapeCoordinate<S>>
HANTEI_DETAIL_INLINE S translated_shape(const S& shape, [[maybe_unused]] const Vec2<U>& offset) {
    constexpr bool is_known = std::is_invocable_v<Translator<T, Translation<T, U>>, const S&>;
    static_assert(
        is_known,
        "hantei: only hantei's own shapes can be translated; keep a position in your shape, and move its "
        "parts in ShapeTraits::parts");
    if constexpr (is_known) {
        return Translator<T, Translation<T, U>>(offset)(shape);
    } else {
        return shape;
    }
}

}  // namespace detail

/// The shape moved by `offset`, which is any vector. Unlike in `place`, each of hantei's shapes keeps its
/// type; a game's own rectangle or vector becomes the shape that it stands for. An invalid shape stays so,
/// unless rounding brings the swapped corners of a floating box together.
///
/// Integers saturate. The offset may have another coordinate type, as a motion may, and is then rounded to
/// the nearest. A NaN in it gives an invalid shape, or with integer coordinates raises `Error`.
template <class S, class Offset = Vec2<detail::CoordinateIn<S>>>
[[nodiscard]] HANTEI_DETAIL_INLINE auto translated(const S& shape, const Offset& offset) {
    if constexpr (detail::require_shape_arguments<S>())
        return detail::translated_shape(detail::as_shape(shape), detail::as_vec2(offset));
}

}  // namespace hantei
