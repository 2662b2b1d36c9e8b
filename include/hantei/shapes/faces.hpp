// The lines of a small floating polygon's sides, laid out so that four are tested at once.
#pragma once

#include <cstddef>

#include "hull.hpp"
#include "precision.hpp"

namespace hantei::detail {

template <class T, std::size_t N>
inline constexpr bool keeps_faces = is_ieee<T>&& N <= 8;

// Seen from the polygon's first corner. Spare lanes repeat an earlier side.
template <class T, std::size_t N>
struct Faces {
    static constexpr std::size_t lanes = N <= 4 ? 4 : 8;

    T x[lanes], y[lanes];  // The outward unit normals.
    T offset[lanes];
    T size;  // At least the polygon's width plus height; 0 if these lines would not be accurate for it.

    HANTEI_DETAIL_INLINE Vec2<T> normal(std::size_t i) const { return {x[i], y[i]}; }
};

template <class T, std::size_t N>
Faces<T, N> faces_of(const HullCorners<T, N>& hull, const Aabb<T>& box) {
    Faces<T, N> faces{};
    const T size = (box.x2 - box.x1) + (box.y2 - box.y1);
    if (hull.sides < 3 || size < T{smallest_quick_size} || size > T{largest_quick_size}) return faces;

    for (std::size_t i = 0; i < faces.lanes; ++i) {
        const std::size_t side = i < hull.sides ? i : 0;
        const Vec2<T> from = hull.corners[side];
        const Vec2<double> along = to_polar(difference<double>(hull.corners[side + 1], from)).direction;
        faces.x[i] = static_cast<T>(along.y);
        faces.y[i] = static_cast<T>(-along.x);
        faces.offset[i] = static_cast<T>(cross(difference<double>(from, hull.corners[0]), along));
    }
    for (std::size_t before = hull.sides - 1U, i = 0; i < hull.sides; before = i++) {
        if (cross(faces.normal(before), faces.normal(i)) < T{least_corner_sine}) return faces;
    }
    faces.size = size;
    return faces;
}

}  // namespace hantei::detail
