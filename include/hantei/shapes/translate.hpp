// Moves a shape without changing its type.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <variant>

#include "../core/translation.hpp"
#include "compound.hpp"
#include "edge_tree.hpp"
#include "polygon.hpp"
#include "primitives.hpp"

namespace hantei {
namespace detail {

// `Shift` moves points and boxes, as a Translation does.
template <class T, class Shift>
class Translator : public Shift {
    using R = Raw<T>;

public:
    using Shift::Shift;
    using Shift::operator();

    HANTEI_DETAIL_INLINE Circle<T> operator()(const Circle<T>& s) const {
        return {(*this)(s.center), s.radius};
    }
    HANTEI_DETAIL_INLINE Segment<T> operator()(const Segment<T>& s) const {
        return {(*this)(s.a), (*this)(s.b)};
    }
    HANTEI_DETAIL_INLINE Capsule<T> operator()(const Capsule<T>& s) const {
        return {(*this)(s.a), (*this)(s.b), s.radius};
    }
    HANTEI_DETAIL_INLINE Triangle<T> operator()(const Triangle<T>& s) const {
        return {(*this)(s.a), (*this)(s.b), (*this)(s.c)};
    }
    HANTEI_DETAIL_INLINE RotatedBox<T> operator()(const RotatedBox<T>& s) const {
        return {(*this)(s.center), s.half_size, s.angle};
    }

    // Rounding keeps order, so the bounds can be moved by themselves. Where only they are read, as in a
    // snapshot, the compiler then drops the work on the corners.
    template <std::size_t N>
    HANTEI_DETAIL_INLINE Polygon<T, N> operator()(const Polygon<T, N>& polygon) const {
        const Aabb<R> box = raw_value((*this)(hantei::bounds(polygon)));
        const bool is_valid =
            polygon.size() > 0 && in_range(Vec2<R>{box.x1, box.y1}) && in_range(Vec2<R>{box.x2, box.y2});
        Polygon<T, N> moved = with_moved_corners(*this, polygon);
        PolygonAccess::set_bounds(moved, is_valid ? box : invalid_box<R>());
        return moved;
    }

    template <class S, Require<is_solid_shape<S>> = 0>
    S operator()(const S& shape) const {
        // An unsigned type could not hold the offset, so for integers a corner is the pivot.
        const Aabb<R> box = raw_value(hantei::bounds(shape));
        const Vec2<R> pivot = is_whole<T> ? Vec2<R>{box.x1, box.y1} : Vec2<R>{};
        return SolidAccess::placed(shape, Transform<R>{raw_value((*this)(from_raw<T>(pivot))), pivot});
    }

    template <class Part, std::size_t N, class = std::invoke_result_t<const Translator&, const Part&>>
    Compound<Part, N> operator()(Compound<Part, N> compound) const {
        for (Part& part : compound) part = (*this)(part);
        return compound;
    }

    template <class... Shapes, class = std::void_t<std::invoke_result_t<const Translator&, const Shapes&>...>>
    std::variant<Shapes...> operator()(std::variant<Shapes...> variant) const {
        if (!variant.valueless_by_exception())
            std::visit([this](auto& held) { held = (*this)(held); }, variant);
        return variant;
    }

private:
    // Takes the hull, because rounding the corners can leave a dent.
    template <std::size_t N>
    HANTEI_DETAIL_PURE HANTEI_DETAIL_NOINLINE static Polygon<T, N> with_moved_corners(
        Shift by, const Polygon<T, N>& polygon) {
        std::array<Vec2<R>, N> corners{};
        std::size_t count = 0;
        for (const Vec2<T>& corner : polygon) corners[count++] = raw_value(by(corner));
        return PolygonAccess::around<T, N>(corners, count);
    }
};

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
