// Maps a shape point by point. `place`, `translated` and the cells of a tile map differ only in their `Map`:
//
//   operator()(point), operator()(box)   a point, and a box as whichever shape it becomes
//   length(r), angle(a)                  a radius or a half size, and the angle of a rotated box
//   transform_of(bounds)                 the same as a Transform, for a tree with those bounds
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <variant>

#include "compound.hpp"
#include "edge_tree.hpp"
#include "polygon.hpp"
#include "primitives.hpp"

namespace hantei::detail {

// The convex hull of the mapped corners, because rounding them can leave a dent.
template <std::size_t N, class T, class Map, class Corners>
HANTEI_DETAIL_PURE HANTEI_DETAIL_NOINLINE Polygon<T, N> mapped_polygon(Map map, const Corners& corners) {
    std::array<Vec2<Raw<T>>, N> points{};
    std::size_t count = 0;
    for (const Vec2<T>& corner : corners) points[count++] = raw_value(map(corner));
    return PolygonAccess::around<T, N>(points, count);
}

template <class T, class Map>
class ShapeMap : public Map {
public:
    using Map::Map;
    using Map::operator();

    HANTEI_DETAIL_INLINE Circle<T> operator()(const Circle<T>& s) const {
        return {(*this)(s.center), this->length(s.radius)};
    }
    HANTEI_DETAIL_INLINE Segment<T> operator()(const Segment<T>& s) const {
        return {(*this)(s.a), (*this)(s.b)};
    }
    HANTEI_DETAIL_INLINE Capsule<T> operator()(const Capsule<T>& s) const {
        return {(*this)(s.a), (*this)(s.b), this->length(s.radius)};
    }
    HANTEI_DETAIL_INLINE Triangle<T> operator()(const Triangle<T>& s) const {
        return {(*this)(s.a), (*this)(s.b), (*this)(s.c)};
    }
    HANTEI_DETAIL_INLINE RotatedBox<T> operator()(const RotatedBox<T>& s) const {
        return {(*this)(s.center),
                {this->length(s.half_size.x), this->length(s.half_size.y)},
                this->angle(s.angle)};
    }

    // Where boxes stay boxes, the bounds can be mapped by themselves, since rounding keeps order. If only
    // they are read, as in a snapshot, the compiler then drops the work on the corners.
    template <std::size_t N>
    HANTEI_DETAIL_INLINE Polygon<T, N> operator()(const Polygon<T, N>& polygon) const {
        Polygon<T, N> mapped = mapped_polygon<N, T, Map>(*this, polygon);
        if constexpr (std::is_same_v<std::invoke_result_t<const Map&, Aabb<T>>, Aabb<T>>) {
            const auto box = raw_value((*this)(hantei::bounds(polygon)));
            const bool is_valid =
                polygon.size() > 0 && in_range(Vec2{box.x1, box.y1}) && in_range(Vec2{box.x2, box.y2});
            PolygonAccess::set_bounds(mapped, is_valid ? box : invalid_box<Raw<T>>());
        }
        return mapped;
    }

    template <class S, Require<is_solid_shape<S>> = 0>
    S operator()(const S& shape) const {
        return SolidAccess::placed(shape, this->transform_of(raw_value(hantei::bounds(shape))));
    }

    template <class Part, std::size_t N, class Mapped = std::invoke_result_t<const ShapeMap&, const Part&>>
    Compound<Mapped, N> operator()(const Compound<Part, N>& compound) const {
        Compound<Mapped, N> mapped;
        for (const Part& part : compound) mapped.push_back((*this)(part));
        return mapped;
    }

    template <class... Shapes,
              class Mapped = std::variant<std::invoke_result_t<const ShapeMap&, const Shapes&>...>>
    Mapped operator()(const std::variant<Shapes...>& variant) const {
        return alternative<Mapped, 0>(variant);
    }

private:
    // Goes by index, because two alternatives can be mapped to the same type.
    template <class Mapped, std::size_t Index, class Variant>
    Mapped alternative(const Variant& variant) const {
        if constexpr (Index + 1 < std::variant_size_v<Variant>) {
            if (variant.index() != Index) return alternative<Mapped, Index + 1>(variant);
        }
        return Mapped{std::in_place_index<Index>, (*this)(std::get<Index>(variant))};
    }
};

// Makes a Map of a `Shift`, which moves points and boxes as a Translation does.
template <class T, class Shift>
struct Shifted : Shift {
    using Shift::Shift;

    HANTEI_DETAIL_INLINE static const T& length(const T& value) { return value; }
    HANTEI_DETAIL_INLINE static Real<T> angle(Real<T> value) { return value; }

    // An unsigned type could not hold the offset, so for integers a corner is the pivot.
    Transform<Raw<T>> transform_of(const Aabb<Raw<T>>& box) const {
        const Vec2<Raw<T>> pivot = is_whole<T> ? Vec2<Raw<T>>{box.x1, box.y1} : Vec2<Raw<T>>{};
        return {raw_value((*this)(from_raw<T>(pivot))), pivot};
    }
};

template <class T, class Shift>
using Translator = ShapeMap<T, Shifted<T, Shift>>;

}  // namespace hantei::detail
