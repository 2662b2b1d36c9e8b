// The fast path for small floating polygons: separating axes, from lines stored when the polygon is made. It
// tests every slot, used or not, which costs less than one mispredicted branch.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

#include "arithmetic.hpp"
#include "hull.hpp"
#include "quad.hpp"

namespace hantei::detail {

template <class T, std::size_t N>
inline constexpr bool keeps_faces = is_ieee<T>&& N <= 8;

// Between these sizes, squares of lengths neither overflow nor vanish in a float.
inline constexpr float smallest_quick_size = 0x1p-30F;
inline constexpr float largest_quick_size = 0x1p40F;

// The lines of an outline's sides, as seen from its first corner. Spare slots repeat the first side.
template <class T, std::size_t N>
struct Faces {
    static constexpr std::size_t slots = N <= 4 ? 4 : 8;

    T x[slots], y[slots];  // The outward unit normals.
    T offset[slots];
    T size;  // The polygon's width plus height; 0 if this path would not be accurate for it.

    HANTEI_DETAIL_INLINE Vec2<T> normal(std::size_t i) const { return {x[i], y[i]}; }
};

template <class T, std::size_t N>
Faces<T, N> faces_of(const Outline<T, N>& outline, const Aabb<T>& box) {
    Faces<T, N> faces{};
    const T size = (box.x2 - box.x1) + (box.y2 - box.y1);
    if (outline.sides < 3 || size < T{smallest_quick_size} || size > T{largest_quick_size}) return faces;

    for (std::size_t i = 0; i < faces.slots; ++i) {
        const std::size_t side = i < outline.sides ? i : 0;
        const Vec2<T> from = outline.corners[side];
        const Vec2<double> along = to_polar(difference<double>(outline.corners[side + 1], from)).direction;
        faces.x[i] = static_cast<T>(along.y);
        faces.y[i] = static_cast<T>(-along.x);
        faces.offset[i] = static_cast<T>(cross(difference<double>(from, outline.corners[0]), along));
    }
    // Rounding errors grow as one over the sine of a corner's angle.
    for (std::size_t before = outline.sides - 1U, i = 0; i < outline.sides; before = i++) {
        if (cross(faces.normal(before), faces.normal(i)) < T{1} / 64) return faces;
    }
    faces.size = size;
    return faces;
}

// For each byte, the index of its lowest set bit, or 8.
inline constexpr auto first_bit = [] {
    std::array<unsigned char, 256> table{8};
    for (std::size_t i = 2; i < 256; i += 2) table[i] = static_cast<unsigned char>(table[i / 2] + 1);
    return table;
}();

template <class T>
struct WidestFace {
    std::size_t index;
    T width;
};

// The face that M points stay farthest outside of. `origin` is the first corner of the polygon. Where a
// compiler rounds one value in two ways, as with the x87 unit, the index can lie past the polygon's sides.
template <std::size_t M, class T, std::size_t N>
HANTEI_DETAIL_INLINE WidestFace<T> widest_face(const Faces<T, N>& faces, Vec2<T> origin,
                                               const Vec2<T>* points) {
    constexpr std::size_t last = Faces<T, N>::slots - 4;  // With only four slots, both halves are the same.
    const auto heights = [&](std::size_t slot, std::size_t i) {
        const Vec2<T> point = points[i] - origin;
        return Quad<T>::load(faces.x + slot) * point.x + Quad<T>::load(faces.y + slot) * point.y;
    };
    Quad<T> low = heights(0, 0);
    Quad<T> high = heights(last, 0);
    for (std::size_t i = 1; i < M; ++i) {
        low = low.at_most(heights(0, i));
        high = high.at_most(heights(last, i));
    }
    low = low - Quad<T>::load(faces.offset);
    high = high - Quad<T>::load(faces.offset + last);

    const T width = larger(low.largest(), high.largest());
    const int found = low.find(width) | high.find(width) << last;
    return {first_bit[static_cast<std::size_t>(found)], width};
}

// A separation whose sign is certain only if it is wider or deeper than `error_bound`. For shapes that are
// apart, its width is only a lower bound.
template <class T>
struct Estimate {
    Separation<T> separation;
    T error_bound;

    HANTEI_DETAIL_INLINE bool certain() const { return std::abs(separation.width) > error_bound; }
};

template <class T>
inline constexpr T error_per_size = 512 * std::numeric_limits<T>::epsilon();

template <class T, std::size_t N, std::size_t M>
HANTEI_DETAIL_INLINE Estimate<T> estimate_separation(const Outline<T, N>& p, const Faces<T, N>& p_faces,
                                                     const Outline<T, M>& q, const Faces<T, M>& q_faces) {
    if (p_faces.size == 0 || q_faces.size == 0) return {};
    const WidestFace<T> of_p = widest_face<M>(p_faces, p.corners[0], q.corners.data());
    const WidestFace<T> of_q = widest_face<N>(q_faces, q.corners[0], p.corners.data());
    if (of_p.index >= p.sides || of_q.index >= q.sides) return {};
    const Vec2<T> normals[] = {p_faces.normal(of_p.index), -q_faces.normal(of_q.index)};
    return {{normals[of_p.width < of_q.width], larger(of_p.width, of_q.width)},
            (p_faces.size + q_faces.size) * error_per_size<T>};
}

// The point of a polygon nearest to a circle lies on the face that its centre is farthest outside of.
template <class T, std::size_t N>
HANTEI_DETAIL_INLINE Estimate<T> estimate_separation(const Outline<T, N>& p, const Faces<T, N>& faces,
                                                     const Vec2<T>& center, T radius) {
    if (faces.size == 0 || radius > T{largest_quick_size}) return {};
    const auto [i, height] = widest_face<1>(faces, p.corners[0], &center);
    if (i >= p.sides) return {};
    const Vec2<T> normal = faces.normal(i);
    const T error_bound = (faces.size + radius) * error_per_size<T>;
    if (height - radius > error_bound) return {{normal, height - radius}, error_bound};
    const T before_start = cross(normal, p.corners[i] - center);
    const T after_end = cross(normal, center - p.corners[i + 1]);
    if (smaller(height, larger(before_start, after_end)) <= 0)
        return {{normal, height - radius}, error_bound};
    const auto [direction, length] = to_polar(center - p.corners[i + std::size_t{before_start < after_end}]);
    return {{direction, length - radius}, error_bound};
}

}  // namespace hantei::detail
