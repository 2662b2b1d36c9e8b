// Shortcuts for discs, capsules and small polygons, in the precision of the result and four sides at a time.
//
// Each decides only what rounding cannot change, and leaves the rest to the general routines. An estimate
// counts only if it is clear by `shortcut_error`. Boxes, segments, triangles and rotated boxes are first put
// in the form that a small Polygon stores.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "../core/bits.hpp"
#include "../core/quad.hpp"
#include "difference.hpp"
#include "forms.hpp"
#include "minkowski.hpp"

namespace hantei::detail {

// Whether a form is a floating polygon of up to eight corners, with or without a radius.
template <class S>
inline constexpr bool is_small_polygon =
    is_ieee<ShapeCoordinate<S>>&& is_one_of<S, Aabb, Segment, Capsule, Triangle, OrientedBox>;
template <class T, std::size_t N>
inline constexpr bool is_small_polygon<PolygonData<T, N>> = keeps_faces<T, N>;

// Whether there is an `estimate(p, q)`. Where one form is a disc, it is the second.
template <class P, class Q>
inline constexpr bool has_estimate =
    is_disc<Q> ? is_disc<P> || is_box<P> || is_segment_like<P> || is_small_polygon<P>
               : is_small_polygon<P>&& is_small_polygon<Q>;

// How a general routine is given a form after a shortcut. A copy lets the caller's own stay in registers.
template <class S>
using Spilled = std::conditional_t<is_disc<S> || is_box<S>, S, const S&>;

// As HullCorners, but from any corner, and spare corners go on round the polygon.
template <class T, std::size_t Sides>
struct Ring {
    static constexpr std::size_t sides = Sides, most_corners = Sides;
    std::array<Vec2<T>, 5> corners;
};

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
        return is_valid_box(shape) && (shows_bad_values<T> || in_range(shape));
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

// Four points or vectors.
template <class T>
struct CornerLanes {
    Quad<T> x, y;

    HANTEI_DETAIL_RELEASE_INLINE static CornerLanes of(Vec2<T> a, Vec2<T> b, Vec2<T> c, Vec2<T> d) {
        return {Quad<T>::of(a.x, b.x, c.x, d.x), Quad<T>::of(a.y, b.y, c.y, d.y)};
    }

    // The corners of a ring, from `First` on.
    template <std::size_t First, std::size_t Count>
    HANTEI_DETAIL_RELEASE_INLINE static CornerLanes of(const std::array<Vec2<T>, Count>& corners) {
        return of(corners[smaller(First, Count - 1)], corners[smaller(First + 1, Count - 1)],
                  corners[smaller(First + 2, Count - 1)], corners[smaller(First + 3, Count - 1)]);
    }

    HANTEI_DETAIL_RELEASE_INLINE static CornerLanes splat(Vec2<T> v) {
        return {Quad<T>::splat(v.x), Quad<T>::splat(v.y)};
    }

    HANTEI_DETAIL_RELEASE_INLINE CornerLanes operator-(const CornerLanes& other) const {
        return {x - other.x, y - other.y};
    }
    HANTEI_DETAIL_RELEASE_INLINE CornerLanes from(const Vec2<T>& origin) const {
        return *this - splat(origin);
    }
    HANTEI_DETAIL_RELEASE_INLINE Quad<T> dot(const CornerLanes& other) const {
        return x * other.x + y * other.y;
    }

    HANTEI_DETAIL_RELEASE_INLINE Vec2<T> operator[](std::size_t lane) const {
        T xs[4], ys[4];
        x.store(xs);
        y.store(ys);
        return {xs[lane], ys[lane]};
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

// A separation whose sign is certain only if it is wider or deeper than `error_bound`. For shapes that are
// apart, its width is only a lower bound. By default it is not certain.
template <class F>
struct Estimate {
    Separation<F> separation;
    F error_bound;

    HANTEI_DETAIL_INLINE bool is_certain() const { return std::abs(separation.width) > error_bound; }
    HANTEI_DETAIL_INLINE bool is_overlap() const { return separation.width < 0; }
    HANTEI_DETAIL_INLINE static Estimate apart() { return {{{1, 0}, 1}, 0}; }
};

template <class T>
struct WidestFace {
    std::size_t index;
    T width;
};

// The face that M points stay farthest outside of. `origin` is the first corner of the polygon. For a NaN, or
// where a compiler rounds one value in two ways, as with the x87 unit, the index can lie past the sides.
template <std::size_t M, class T, std::size_t N>
HANTEI_DETAIL_RELEASE_INLINE WidestFace<T> widest_face(const Faces<T, N>& faces, Vec2<T> origin,
                                                       const Vec2<T>* points) {
    using Q = Quad<T>;
    constexpr std::size_t last = Faces<T, N>::lanes - 4;  // With only four lanes, both halves are the same.
    const auto heights = [&](std::size_t slot, std::size_t i) HANTEI_DETAIL_INLINE_LAMBDA {
        const Vec2<T> point = points[i] - origin;
        return Q::load(faces.x + slot) * Q::splat(point.x) + Q::load(faces.y + slot) * Q::splat(point.y);
    };
    Q low = heights(0, 0);
    Q high = heights(last, 0);
    HANTEI_DETAIL_UNROLL_FULLY
    for (std::size_t i = 1; i < M; ++i) {
        low = low.at_most(heights(0, i));
        high = high.at_most(heights(last, i));
    }
    low = low - Q::load(faces.offset);
    high = high - Q::load(faces.offset + last);

    const T width = (last == 0 ? low : low.at_least(high)).largest();
    return {lowest_bit(low.equal(Q::splat(width)) | high.equal(Q::splat(width)) << last | 1U << 8), width};
}

// The gap along the way from a ring's corner to a line's end, for the two that are nearest. As in
// `hull_separation` it is measured, so it holds for its normal whichever two rounding picks. Its normal is
// zero if they are too near or too far apart to have one.
template <class AnyRing, class T>
HANTEI_DETAIL_RELEASE_INLINE Separation<T> corner_separation(const AnyRing& ring, const Capsule<T>& line) {
    using Q = Quad<T>;
    constexpr std::size_t quads = AnyRing::most_corners <= 4 ? 2 : 4;
    const auto low = CornerLanes<T>::template of<0>(ring.corners),
               high = CornerLanes<T>::template of<4>(ring.corners);
    const CornerLanes<T> ways[] = {low.from(line.a), low.from(line.b), high.from(line.a), high.from(line.b)};
    Q nearness[quads], nearest = Q::splat(-largest_quick_size), farthest = Q::splat(lowest<T>);
    HANTEI_DETAIL_UNROLL_FULLY
    for (std::size_t k = 0; k < quads; ++k) {
        nearness[k] = Q::splat(0) - ways[k].dot(ways[k]);
        nearest = nearest.at_least(nearness[k]);
    }
    const T square = -nearest.largest();
    unsigned closest = 0;
    HANTEI_DETAIL_UNROLL_FULLY
    for (std::size_t k = 0; k < quads; ++k) closest |= nearness[k].equal(Q::splat(-square)) << 4 * k;
    if (HANTEI_DETAIL_UNLIKELY(closest == 0 || square < T{smallest_quick_size})) return {{}, 0};
    const Vec2<T> normal = ways[lowest_bit(closest) / 4][lowest_bit(closest) % 4] / -std::sqrt(square);
    HANTEI_DETAIL_UNROLL_FULLY
    for (std::size_t k = 0; k < quads; ++k)
        farthest = farthest.at_least(ways[k].dot(CornerLanes<T>::splat(normal)));
    return {normal, -farthest.largest()};
}

template <class S>
inline constexpr bool has_bounds_at_hand = is_box<S>;
template <class T, std::size_t N>
inline constexpr bool has_bounds_at_hand<PolygonData<T, N>> = true;

// Two polygons are apart exactly if a face of one has all of the other outside it, and if they overlap, the
// least push is along the face that they overlap least (the separating axis theorem). Every slot is tested,
// used or not, which costs less than one mispredicted branch. A radius adds to the depth of cores that
// overlap; between cores that are apart, the nearest points may be corners instead.
template <class P, class Q, class T = ShapeCoordinate<P>,
          Require<!is_disc<Q> && !(is_segment_like<P> && is_segment_like<Q>)> = 0>
HANTEI_DETAIL_RELEASE_INLINE Estimate<T> estimate(const P& p, const Q& q) {
    if constexpr (has_bounds_at_hand<P> && has_bounds_at_hand<Q>) {
        if (!bounds_overlap(p, q)) return Estimate<T>::apart();
    }
    if (HANTEI_DETAIL_UNLIKELY(!is_plain(p) || !is_plain(q))) return {};
    const auto& p_ring = ring_of(p);
    const auto& q_ring = ring_of(q);
    const auto& p_faces = faces_of(p, p_ring);
    const auto& q_faces = faces_of(q, q_ring);
    const auto of_p =
        widest_face<Bare<decltype(q_ring)>::most_corners>(p_faces, p_ring.corners[0], q_ring.corners.data());
    const auto of_q =
        widest_face<Bare<decltype(p_ring)>::most_corners>(q_faces, q_ring.corners[0], p_ring.corners.data());
    if (HANTEI_DETAIL_UNLIKELY(p_faces.size == 0 || q_faces.size == 0 || of_p.index >= p_ring.sides ||
                               of_q.index >= q_ring.sides))
        return {};
    const Vec2<T> normals[] = {p_faces.normal(of_p.index), -q_faces.normal(of_q.index)};
    const Separation<T> cores{normals[of_p.width < of_q.width], larger(of_p.width, of_q.width)};
    const T size = p_faces.size + q_faces.size;
    if constexpr (is_round<P> || is_round<Q>) {
        const T radius = joint_radius<T>(p, q), error_bound = (size + radius) * shortcut_error<T>;
        if (HANTEI_DETAIL_UNLIKELY(!(radius < T{largest_quick_size}))) return {};
        if (cores.width < -error_bound || cores.width > radius) return {cores.less(radius), error_bound};
        Separation<T> corners;
        if constexpr (is_round<Q>) {
            corners = corner_separation(p_ring, q);
        } else {
            corners = corner_separation(q_ring, p).reversed();
        }
        if (HANTEI_DETAIL_UNLIKELY(corners.normal == Vec2<T>{})) return {};
        const Separation<T> both[] = {cores, corners};
        return {both[cores.width < corners.width].less(radius), error_bound};
    } else {
        return {cores, size * shortcut_error<T>};
    }
}

// The point of a polygon nearest to a disc lies on the face that its centre is farthest outside of.
template <class P, class Q, class T = ShapeCoordinate<P>>
HANTEI_DETAIL_RELEASE_INLINE Estimate<T> estimate_by_faces(const P& p, const Q& q) {
    const auto [center, radius] = as_circle(q);
    if (HANTEI_DETAIL_UNLIKELY(!is_plain(p) || !is_plain(q))) return {};
    const auto& ring = ring_of(p);
    const auto& faces = faces_of(p, ring);
    const auto [i, height] = widest_face<1>(faces, ring.corners[0], &center);
    const T size = faces.size + radius, error_bound = size * shortcut_error<T>;
    if (HANTEI_DETAIL_UNLIKELY(faces.size == 0 || !(size < T{2 * largest_quick_size}) || i >= ring.sides))
        return {};
    const Vec2<T> normal = faces.normal(i);
    if (is_round<Q> && height - radius <= error_bound) {
        const T before_start = cross(normal, ring.corners[i] - center);
        const T after_end = cross(normal, center - ring.corners[i + 1]);
        if (smaller(height, larger(before_start, after_end)) > 0) {
            const auto [direction, length] =
                to_polar(center - ring.corners[i + std::size_t{before_start < after_end}]);
            if (HANTEI_DETAIL_UNLIKELY(length < faces.size * least_corner_distance<T>)) return {};
            return {{direction, length - radius}, error_bound};
        }
    }
    return {{normal, height - radius}, error_bound};
}

template <class T, std::size_t N, class Q, Require<is_disc<Q>> = 0>
HANTEI_DETAIL_RELEASE_INLINE Estimate<T> estimate(const PolygonData<T, N>& p, const Q& q) {
    return estimate_by_faces(p, q);
}

template <class T, class Q>
HANTEI_DETAIL_NOINLINE Estimate<T> estimate_by_corners(const OrientedBox<T>& p, const Q& q) {
    return estimate_by_faces(p, q);
}

// In its own frame a rotated box is a plain one. That leaves out the rounding of its corners, which far from
// the origin is too much for a depth.
template <class T, class Q, Require<is_disc<Q>> = 0>
HANTEI_DETAIL_RELEASE_INLINE Estimate<T> estimate(const OrientedBox<T>& p, const Q& q) {
    constexpr T most_sizes_from_origin = 64;
    const auto [center, radius] = as_circle(q);
    const T size = 2 * (p.half.x + p.half.y + radius), furthest = p.furthest();
    if (HANTEI_DETAIL_UNLIKELY(!(p.is_valid && is_plain(q) && size > T{smallest_quick_size} &&
                                 furthest + radius < T{largest_quick_size})))
        return {};
    if (!shows_bad_values<T> && !in_range(furthest)) return {};
    const Vec2<T> offset = center - p.center, local{dot(p.axis, offset), cross(p.axis, offset)};
    const Vec2<T> past{std::abs(local.x) - p.half.x, std::abs(local.y) - p.half.y};
    const Vec2<T> outside{positive_part(past.x), positive_part(past.y)};
    const T error_bound = times(size, shortcut_error<T>) + times(furthest, 2 * epsilon<T>),
            square = dot(outside, outside);
    if (square > squared(radius + error_bound)) return Estimate<T>::apart();
    if (furthest > size * most_sizes_from_origin) return estimate_by_corners(p, q);

    // A centre inside leaves by the nearer face. Sums choose that, since a branch could not be predicted.
    const T gap = larger(past.x, past.y);
    const int is_inside = gap < size * epsilon<T>, is_by_y = is_inside & int{past.x < past.y};
    const auto inside = static_cast<T>(is_inside), by_y = static_cast<T>(is_by_y);
    const Vec2<T> way = outside * (1 - inside) + Vec2<T>{inside - by_y, by_y};
    const T length = std::sqrt(dot(way, way));
    const Vec2<T> normal =
        p.axis * std::copysign(way.x, local.x) + turned_left(p.axis) * std::copysign(way.y, local.y);
    return {{normal / length, times(gap, inside) + times(length, 1 - inside) - radius}, error_bound};
}

// A point and a polygon of up to four sides, which has no faces at hand and may be a sliver. So this finds
// the nearest point of each side, in either winding, as the routine for a segment does below. `to` leads from
// the start of each side to the point.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Estimate<T> estimate_by_sides(const CornerLanes<T>& along,
                                                           const CornerLanes<T>& to, T radius) {
    using L = Quad<T>;
    const L zero = L::splat(0), square = along.dot(along), scale = L::splat(1) / square;
    const L ahead = along.dot(to), left = along.x * to.y - along.y * to.x;
    const L overhang = (ahead - ahead.at_most(square).at_least(zero)) * scale, height = left * scale;
    const CornerLanes<T> way{along.x * overhang - along.y * height, along.y * overhang + along.x * height};
    const L nearness = zero - way.dot(way);

    const T size = (along.x.size() + along.y.size()).largest() + radius,
            error_bound = size * shortcut_error<T>;
    const T nearest = nearness.largest();
    if (HANTEI_DETAIL_UNLIKELY((L::splat(smallest_quick_size).below(square) &
                                (zero - L::splat(largest_quick_size)).below(nearness)) != 0xf ||
                               !(size < T{0x1p20})))
        return {};
    // Seen from inside, all sides turn the same way.
    const int is_inside = int{zero.below(left) == 0xf} | int{left.below(zero) == 0xf};
    const auto sign = static_cast<T>(1 - 2 * is_inside);
    if (-nearest * sign > squared(radius + error_bound)) return Estimate<T>::apart();

    const T distance = std::sqrt(-nearest), signed_distance = distance * sign;
    // From inside no corner is nearest. If one is, the point may lie beyond a sliver's tip.
    const unsigned closest =
        nearness.equal(L::splat(nearest)) & (overhang.equal(zero) | static_cast<unsigned>(is_inside - 1));
    if (HANTEI_DETAIL_UNLIKELY(distance < error_bound || closest == 0)) return {};
    const Vec2<T> normal = way[lowest_bit(closest)] / signed_distance;
    // Of two sides that are equally near as far as rounding can tell, the wrong one leaves a narrower gap.
    const T gap = -to.dot(CornerLanes<T>::splat(-normal)).largest();
    if (HANTEI_DETAIL_UNLIKELY(signed_distance - gap > size * measuring_error<T>)) return {};
    return {{normal, signed_distance - radius}, error_bound};
}

template <class T, class Q, Require<is_disc<Q>> = 0>
HANTEI_DETAIL_RELEASE_INLINE Estimate<T> estimate(const Triangle<T>& p, const Q& q) {
    using Lanes = CornerLanes<T>;
    if (HANTEI_DETAIL_UNLIKELY(!is_plain(p) || !is_plain(q))) return {};
    const Lanes from = Lanes::of(p.a, p.b, p.c, p.a);
    return estimate_by_sides(Lanes::of(p.b, p.c, p.a, p.b) - from, Lanes::splat(as_circle(q).center) - from,
                             as_circle(q).radius);
}

// The Minkowski difference of two segments is a parallelogram.
template <class P, class Q, class T = ShapeCoordinate<P>,
          Require<is_segment_like<P> && is_segment_like<Q>> = 0>
HANTEI_DETAIL_RELEASE_INLINE Estimate<T> estimate(const P& p, const Q& q) {
    using Lanes = CornerLanes<T>;
    if (HANTEI_DETAIL_UNLIKELY(!is_plain(p) || !is_plain(q))) return {};
    return estimate_by_sides(Lanes::of(p.b, q.a, p.a, q.b) - Lanes::of(p.a, q.b, p.b, q.a),
                             Lanes::of(q.a, q.a, q.b, q.b) - Lanes::of(p.a, p.b, p.b, p.a),
                             joint_radius<T>(p, q));
}

// A segment or capsule and a disc.
template <class P, class Q, class F = Real<ShapeCoordinate<P>>, Require<is_disc<Q> && is_segment_like<P>> = 0>
HANTEI_DETAIL_RELEASE_INLINE Estimate<F> estimate(const P& p, const Q& q) {
    if (HANTEI_DETAIL_UNLIKELY(!is_plain(p) || !is_plain(q))) return {};
    const Vec2<F> along = difference<F>(p.b, p.a), to_center = difference<F>(as_circle(q).center, p.a);
    const F radius = joint_radius<F>(p, q), square = dot(along, along);
    const F size = taxicab_length(along) + taxicab_length(to_center) + radius;
    if (HANTEI_DETAIL_UNLIKELY(!(square > F{smallest_quick_size} && size < F{largest_quick_size}))) return {};
    // Beside the segment the way from it is square to it, however short it is.
    const F ahead = dot(along, to_center), overhang = ahead - larger(smaller(ahead, square), F{0});
    const Vec2<F> way = (turned_left(along) * cross(along, to_center) + along * overhang) * (1 / square);
    const F distance_square = dot(way, way);
    if (HANTEI_DETAIL_UNLIKELY(distance_square < F{smallest_quick_size})) return {};
    const F distance = std::sqrt(distance_square);
    return {{way / distance, distance - radius}, size * shortcut_error<F>};
}

// The estimate for two discs. It has the square of their distance, since an overlap needs no root.
template <class F>
struct DiscGap {
    Vec2<F> offset;
    F radius, square, excess;
    bool is_clear;  // Of the sign of `excess`. It is false for a NaN and an overflow.

    HANTEI_DETAIL_INLINE bool is_certain() const { return is_clear; }
    HANTEI_DETAIL_INLINE bool is_overlap() const { return excess < 0; }
};

// To a circle, a box is the point of it that is nearest.
template <class P, class Q, class F = Real<ShapeCoordinate<P>>,
          Require<is_disc<Q> && (is_disc<P> || is_box<P>)> = 0>
HANTEI_DETAIL_RELEASE_INLINE DiscGap<F> estimate(const P& p_form, const Q& q_form) {
    if constexpr (is_box<P>) {
        if (HANTEI_DETAIL_UNLIKELY(!is_valid_box(p_form))) return {};
        return estimate(nearest_in_box(p_form, q_form.center), q_form);
    } else {
        const auto &p = as_circle(p_form), &q = as_circle(q_form);
        const Vec2<F> offset = difference<F>(q.center, p.center);
        const F radius = static_cast<F>(p.radius) + static_cast<F>(q.radius);
        const F square = dot(offset, offset), radius_square = squared(radius),
                excess = square - radius_square;
        // Five roundings go into the excess, each of half an epsilon.
        const F error_bound = times(radius_square, 16 * epsilon<F>) + least_normal<F>;
        const bool are_plain = shows_bad_values<ShapeCoordinate<P>> ? is_length(smaller(p.radius, q.radius))
                                                                    : is_plain(p) && is_plain(q);
        return {offset, radius, square, excess, std::abs(excess) > error_bound && are_plain};
    }
}

enum class Verdict { miss, hit, unsure };

// Which corners lie clearly to each side of a line.
struct Flanks {
    unsigned left, right;
};

template <std::size_t First, class T, class AnyRing>
HANTEI_DETAIL_RELEASE_INLINE Flanks flanks_of(const AnyRing& ring, const Vec2<T>& from, const Vec2<T>& motion,
                                              T least_doubt) {
    using Q = Quad<T>;
    // This is more than a float's rounding, and keeps a double's line from being too near a side to time.
    constexpr T margin = 0x1p-20;
    const CornerLanes<T> corners = CornerLanes<T>::template of<First>(ring.corners).from(from);
    const Q up = Q::splat(motion.x) * corners.y, over = Q::splat(motion.y) * corners.x;
    const Q doubt = (up.size() + over.size()) * Q::splat(margin) + Q::splat(least_doubt);
    return {doubt.below(up - over) << First, doubt.below(over - up) << First};
}

// As in difference.hpp, a ray's line enters a polygon by the side that leads from its left to its right. Here
// all corners are classed at once, and only that side's time is worked out, in doubles. The point is valid,
// and the motion in range. It sets `entry` for a hit.
template <class S, class T>
HANTEI_DETAIL_RELEASE_INLINE Verdict ray_at_polygon(const Vec2<T>& from, const Vec2<T>& motion,
                                                    const S& polygon, Entry<double>& entry) {
    if (HANTEI_DETAIL_UNLIKELY(!is_plain(polygon))) return Verdict::unsure;
    const auto& ring = ring_of(polygon);
    static constexpr unsigned lanes = Bare<decltype(ring)>::most_corners <= 4 ? 4 : 8,
                              all = (1U << lanes) - 1;
    // The general routine looks at what lies within the game's rounding, and within a point's skin.
    const T overshoot = times(taxicab_length(from) + taxicab_length(motion), search_margin<T>);
    const T least_doubt =
        least_normal<T> + (is_segment_like<S> ? times(overshoot, taxicab_length(motion)) : 0);
    Flanks flanks = flanks_of<0>(ring, from, motion, least_doubt);
    if constexpr (lanes > 4) {
        const Flanks more = flanks_of<4>(ring, from, motion, least_doubt);
        flanks = {flanks.left | more.left, flanks.right | more.right};
    }
    if (flanks.left == all || flanks.right == all) return Verdict::miss;
    if (HANTEI_DETAIL_UNLIKELY((flanks.left | flanks.right) != all)) return Verdict::unsure;

    // The ray crosses a side's line after `ahead / approach` of its motion.
    struct Crossing {
        Vec2<double> along;
        double ahead, approach, error, overshoot;
    };
    const Vec2<double> step = vec2_cast<double>(motion);
    const auto crossing = [&](unsigned starts, unsigned ends) HANTEI_DETAIL_INLINE_LAMBDA {
        const std::size_t side = lowest_bit(starts & (ends >> 1 | ends << (lanes - 1)));
        const Vec2<double> along = difference<double>(ring.corners[side + 1], ring.corners[side]);
        const Vec2<double> start = difference<double>(ring.corners[side], from);
        const double error =
            times(taxicab_length(along) * (taxicab_length(start) + taxicab_length(step)), general_error);
        return Crossing{along, cross(along, start), cross(along, step), error,
                        times<double>(overshoot, taxicab_length(along))};
    };
    const Crossing in = crossing(flanks.left, flanks.right);
    if (in.ahead > in.approach + in.error + in.overshoot) return Verdict::miss;
    if (in.ahead > in.error && in.ahead < in.approach - in.error && in.error > least_normal<double>) {
        entry = {in.ahead / in.approach, turned_left(to_polar(in.along).direction)};
        return Verdict::hit;
    }
    const Crossing out = crossing(flanks.right, flanks.left);
    return out.ahead > out.error + out.overshoot ? Verdict::miss : Verdict::unsure;
}

// Any two discs, valid or not.
template <class P, class Q, class F>
HANTEI_DETAIL_RELEASE_INLINE Verdict disc_at_disc(const P& p, const Vec2<F>& motion, const Q& q,
                                                  Entry<F>& entry) {
    constexpr F margin = 0x1p-30;
    const Vec2<F> center = difference<F>(as_circle(q).center, as_circle(p).center);
    const F radius = static_cast<F>(as_circle(p).radius) + static_cast<F>(as_circle(q).radius);
    const F speed_square = dot(motion, motion), radius_square = squared(radius),
            allowed = times(radius_square, speed_square);
    const F aside_square = squared(cross(motion, center));
    if (aside_square > times(allowed, 1 + margin) + least_normal<F>) return Verdict::miss;

    const bool starts_outside = dot(center, center) > times(radius_square, 1 + margin);
    const bool goes_through = aside_square < times(allowed, 1 - margin) && allowed > least_normal<F>;
    if (HANTEI_DETAIL_UNLIKELY(!(starts_outside && goes_through && is_plain(p) && is_plain(q))))
        return Verdict::unsure;
    entry = line_enters_disc(motion, center, radius);
    if (entry.time < 0 ? dot(motion, center) < 0 : entry.time > 1 + margin) return Verdict::miss;
    return entry.time > 0 && entry.time < 1 - margin ? Verdict::hit : Verdict::unsure;
}

}  // namespace hantei::detail
