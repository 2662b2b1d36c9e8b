// Boxes, segments, triangles and rotated boxes in the form that a small Polygon stores, made on the spot.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "../shapes/quad.hpp"
#include "convex.hpp"

namespace hantei::detail {

// As HullCorners, but from any corner, and spare corners go on round the polygon.
template <class T, std::size_t Sides>
struct Ring {
    static constexpr std::size_t sides = Sides;
    std::array<Vec2<T>, 5> corners;
};

// How many of a ring's corners can differ.
template <class AnyRing>
inline constexpr std::size_t most_corners = AnyRing::sides;
template <class T, std::size_t N>
inline constexpr std::size_t most_corners<HullCorners<T, N>> = N;

// The corners of each small polygon, counter-clockwise. They mean something only if it `is_plain`.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Ring<T, 4> ring_of(const Aabb<T>& box) {
    const auto [x1, y1, x2, y2] = box;
    return {{{{x1, y1}, {x2, y1}, {x2, y2}, {x1, y2}, {x1, y1}}}};
}
template <class S, Require<is_segment_like<S>> = 0>
HANTEI_DETAIL_RELEASE_INLINE Ring<ShapeCoordinate<S>, 2> ring_of(const S& line) {
    return {{line.a, line.b, line.a, line.b, line.a}};
}
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Ring<T, 3> ring_of(const Triangle<T>& triangle) {
    // Chosen by index, since a branch on the winding could not be predicted.
    const Vec2<T> a = triangle.a, others[] = {triangle.b, triangle.c};
    const bool is_clockwise =
        turns_left(difference<double>(triangle.c, a), difference<double>(triangle.b, a));
    const Vec2<T> b = others[is_clockwise], c = others[!is_clockwise];
    return {{a, b, c, a, b}};
}
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Ring<T, 4> ring_of(const OrientedBox<T>& box) {
    const auto [a, b, c, d] = box.corners();
    return {{a, b, c, d, a}};
}
template <class T, std::size_t N>
HANTEI_DETAIL_RELEASE_INLINE const HullCorners<T, N>& ring_of(const PolygonData<T, N>& polygon) {
    return polygon.hull;
}

// A float that is NaN or infinite spoils every sum that it is in, and so fails the shortcuts' own
// comparisons. Other coordinates have to be checked first.
template <class T>
inline constexpr bool shows_bad_values = std::is_same_v<T, float> && !HANTEI_DETAIL_FAST_MATH;

// Whether the shortcuts may look at a form. If they reach a certain answer, it is then valid too.
template <class S, class T = ShapeCoordinate<S>>
HANTEI_DETAIL_RELEASE_INLINE bool is_plain(const S& shape) {
    if constexpr (is_one_of<S, OrientedBox>) {
        return shape.keeps_its_shape();
    } else if constexpr (is_box<S>) {
        return is_valid_box(shape) && (shows_bad_values<T> || (in_range(Vec2<T>{shape.x1, shape.y1}) &&
                                                               in_range(Vec2<T>{shape.x2, shape.y2})));
    } else if constexpr (is_round<S>) {
        return shows_bad_values<T> ? is_length(shape.radius)
                                   : is_valid_convex(shape) && in_range(shape.radius);
    } else {
        return shows_bad_values<T> || is_valid_convex(shape);
    }
}
template <class T, std::size_t N>
HANTEI_DETAIL_RELEASE_INLINE bool is_plain(const PolygonData<T, N>& polygon) {
    return polygon.faces.size != 0;
}

// Four corners of a ring, from `First` on.
template <class T>
struct CornerLanes {
    Quad<T> x, y;

    template <std::size_t First, std::size_t Count>
    HANTEI_DETAIL_RELEASE_INLINE static CornerLanes of(const std::array<Vec2<T>, Count>& corners) {
        const Vec2<T> a = corners[smaller(First, Count - 1)], b = corners[smaller(First + 1, Count - 1)],
                      c = corners[smaller(First + 2, Count - 1)], d = corners[smaller(First + 3, Count - 1)];
        return {Quad<T>::of(a.x, b.x, c.x, d.x), Quad<T>::of(a.y, b.y, c.y, d.y)};
    }

    HANTEI_DETAIL_RELEASE_INLINE CornerLanes from(const Vec2<T>& origin) const {
        return {x - Quad<T>::splat(origin.x), y - Quad<T>::splat(origin.y)};
    }
};

// The faces of a form that `is_plain`. Their size is 0 if a side is too short or too long for them.
template <class S, class T, std::size_t Sides>
HANTEI_DETAIL_RELEASE_INLINE Faces<T, 4> faces_of(const S& /*shape*/, const Ring<T, Sides>& ring) {
    using Q = Quad<T>;
    const auto starts = CornerLanes<T>::template of<0>(ring.corners),
               ends = CornerLanes<T>::template of<1>(ring.corners);
    const Q x = ends.y - starts.y, y = starts.x - ends.x, lengths = (x * x + y * y).root();
    const Q scale = Q::splat(1) / lengths, normal_x = x * scale, normal_y = y * scale;
    const CornerLanes<T> local = starts.from(ring.corners[0]);
    const unsigned are_usable =
        Q::splat(smallest_quick_size).below(lengths) & lengths.below(Q::splat(largest_quick_size));

    Faces<T, 4> faces;
    normal_x.store(faces.x);
    normal_y.store(faces.y);
    (normal_x * local.x + normal_y * local.y).store(faces.offset);
    faces.size = are_usable == 0xf ? times<T>(lengths.largest(), 2) : 0;
    return faces;
}

template <class T>
HANTEI_DETAIL_RELEASE_INLINE Faces<T, 4> faces_of(const Aabb<T>& box, const Ring<T, 4>& /*ring*/) {
    const T width = box.x2 - box.x1, height = box.y2 - box.y1, size = width + height;
    Faces<T, 4> faces;
    Quad<T>::of(0, 1, 0, -1).store(faces.x);
    Quad<T>::of(-1, 0, 1, 0).store(faces.y);
    Quad<T>::of(0, width, height, 0).store(faces.offset);
    faces.size = size > T{smallest_quick_size} && size < T{largest_quick_size} ? size : 0;
    return faces;
}

template <class T, std::size_t N>
HANTEI_DETAIL_RELEASE_INLINE const Faces<T, N>& faces_of(const PolygonData<T, N>& polygon,
                                                         const HullCorners<T, N>& /*ring*/) {
    return polygon.faces;
}

}  // namespace hantei::detail
