// Shortcuts for small polygons, capsules and discs, in the precision of the result.
//
// Two polygons are apart exactly if a face of one has all of the other outside it, and if they overlap, the
// least push is along the face that they overlap least (the separating axis theorem). Every slot is tested,
// used or not, which costs less than one mispredicted branch.
//
// An estimate counts only if it is clear by `shortcut_error`. The rest is left to the general routines.
#pragma once

#include <cmath>
#include <cstddef>

#include "../core/bits.hpp"
#include "separation.hpp"
#include "small_polygon.hpp"

namespace hantei::detail {

// A separation whose sign is certain only if it is wider or deeper than `error_bound`. For shapes that are
// apart, its width is only a lower bound. By default it is not certain.
template <class F>
struct Estimate {
    Separation<F> separation;
    F error_bound;

    HANTEI_DETAIL_INLINE bool is_certain() const { return std::abs(separation.width) > error_bound; }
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

template <class S>
inline constexpr bool has_bounds_at_hand = is_box<S>;
template <class T, std::size_t N>
inline constexpr bool has_bounds_at_hand<PolygonData<T, N>> = true;

// Two small polygons. A radius adds to the depth of cores that overlap; between cores that are apart, the
// nearest points may be corners, which no face measures.
template <class P, class Q, class T = ShapeCoordinate<P>, Require<!is_disc<Q>> = 0>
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
        widest_face<most_corners<Bare<decltype(q_ring)>>>(p_faces, p_ring.corners[0], q_ring.corners.data());
    const auto of_q =
        widest_face<most_corners<Bare<decltype(p_ring)>>>(q_faces, q_ring.corners[0], p_ring.corners.data());
    if (HANTEI_DETAIL_UNLIKELY(p_faces.size == 0 || q_faces.size == 0 || of_p.index >= p_ring.sides ||
                               of_q.index >= q_ring.sides))
        return {};
    const Vec2<T> normals[] = {p_faces.normal(of_p.index), -q_faces.normal(of_q.index)};
    const Separation<T> cores{normals[of_p.width < of_q.width], larger(of_p.width, of_q.width)};
    const T size = p_faces.size + q_faces.size;
    if constexpr (is_round<P> || is_round<Q>) {
        const T radius = joint_radius<T>(p, q), error_bound = (size + radius) * shortcut_error<T>;
        const bool is_measured = cores.width < -error_bound || cores.width > radius;
        return is_measured && radius < T{largest_quick_size} ? Estimate<T>{cores.less(radius), error_bound}
                                                             : Estimate<T>{};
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

// A triangle has no faces at hand, and may be a sliver. So this finds the nearest point of each side, in
// either winding, as the routine for a segment does below.
template <class T, class Q, Require<is_disc<Q>> = 0>
HANTEI_DETAIL_RELEASE_INLINE Estimate<T> estimate(const Triangle<T>& p, const Q& q) {
    using L = Quad<T>;
    const auto [center, radius] = as_circle(q);
    if (HANTEI_DETAIL_UNLIKELY(!is_plain(p) || !is_plain(q))) return {};
    const L from_x = L::of(p.a.x, p.b.x, p.c.x, p.a.x), from_y = L::of(p.a.y, p.b.y, p.c.y, p.a.y),
            zero = L::splat(0);
    const L along_x = L::of(p.b.x, p.c.x, p.a.x, p.b.x) - from_x,
            along_y = L::of(p.b.y, p.c.y, p.a.y, p.b.y) - from_y;
    const L to_x = L::splat(center.x) - from_x, to_y = L::splat(center.y) - from_y;
    const L square = along_x * along_x + along_y * along_y, scale = L::splat(1) / square;
    const L ahead = along_x * to_x + along_y * to_y, left = along_x * to_y - along_y * to_x;
    const L overhang = (ahead - ahead.at_most(square).at_least(zero)) * scale, height = left * scale;
    const L way_x = along_x * overhang - along_y * height, way_y = along_y * overhang + along_x * height;
    const L nearness = zero - (way_x * way_x + way_y * way_y);

    const T size = (along_x.size() + along_y.size()).largest() + radius,
            error_bound = size * shortcut_error<T>;
    const T nearest = nearness.largest();
    if (HANTEI_DETAIL_UNLIKELY((L::splat(smallest_quick_size).below(square) &
                                (zero - L::splat(largest_quick_size)).below(nearness)) != 0xf ||
                               !(size < T{0x1p20})))
        return {};
    // Seen from inside, all three sides turn the same way. From beyond a sliver's tip they may seem to.
    const unsigned lefts = zero.below(left), beside = overhang.equal(zero),
                   closest = nearness.equal(L::splat(nearest));
    const int is_inside = int{((lefts + 1) & 0xe) == 0} & int{(closest & beside) != 0};
    const auto sign = static_cast<T>(1 - 2 * is_inside);
    if (-nearest * sign > squared(radius + error_bound)) return Estimate<T>::apart();

    // Next to a corner, the two sides there are equally near as far as rounding can tell.
    const unsigned ties = L::splat(nearest - times(size, size * (4 * epsilon<T>))).below(nearness) & 7;
    const bool is_doubtful = ((ties & (ties - 1)) * (ties & beside)) != 0;
    const T distance = std::sqrt(-nearest);
    if (HANTEI_DETAIL_UNLIKELY(is_doubtful || distance < size * least_corner_distance<T> || closest == 0))
        return {};
    T ways[8];
    way_x.store(ways);
    way_y.store(ways + 4);
    const T signed_distance = distance * sign;
    return {{Vec2<T>{ways[lowest_bit(closest)], ways[4 + lowest_bit(closest)]} / signed_distance,
             signed_distance - radius},
            error_bound};
}

// From the nearest point of a segment to a point. Beside the segment it is square to it, however short it is.
template <class F>
HANTEI_DETAIL_RELEASE_INLINE Vec2<F> way_from_segment(const Vec2<F>& along, const Vec2<F>& to_point,
                                                      F square) {
    const F ahead = dot(along, to_point), overhang = ahead - larger(smaller(ahead, square), F{0});
    return (turned_left(along) * cross(along, to_point) + along * overhang) * (1 / square);
}

// A segment or capsule and a disc.
template <class P, class Q, class F = Real<ShapeCoordinate<P>>, Require<is_disc<Q> && is_segment_like<P>> = 0>
HANTEI_DETAIL_RELEASE_INLINE Estimate<F> estimate(const P& p, const Q& q) {
    if (HANTEI_DETAIL_UNLIKELY(!is_plain(p) || !is_plain(q))) return {};
    const Vec2<F> along = difference<F>(p.b, p.a), to_center = difference<F>(as_circle(q).center, p.a);
    const F radius = joint_radius<F>(p, q), square = dot(along, along);
    const F size = taxicab_length(along) + taxicab_length(to_center) + radius;
    if (HANTEI_DETAIL_UNLIKELY(!(square > F{smallest_quick_size} && size < F{largest_quick_size}))) return {};
    const Vec2<F> way = way_from_segment(along, to_center, square);
    const F distance_square = dot(way, way);
    if (HANTEI_DETAIL_UNLIKELY(distance_square < F{smallest_quick_size})) return {};
    const F distance = std::sqrt(distance_square);
    return {{way / distance, distance - radius}, size * shortcut_error<F>};
}

// The square of the distance between two discs' centres, less that of their radii.
template <class F>
struct DiscGap {
    Vec2<F> offset;
    F radius, square, excess;
    bool is_certain;  // Of the sign of `excess`. It is false for a NaN and an overflow.

    template <class P, class Q>
    HANTEI_DETAIL_RELEASE_INLINE static DiscGap of(const P& p_disc, const Q& q_disc) {
        const auto &p = as_circle(p_disc), &q = as_circle(q_disc);
        const Vec2<F> offset = difference<F>(q.center, p.center);
        const F radius = static_cast<F>(p.radius) + static_cast<F>(q.radius);
        const F square = dot(offset, offset), reach = squared(radius), excess = square - reach;
        // Five roundings go into the excess, each of half an epsilon.
        const F error_bound = times(reach, 16 * epsilon<F>) + least_normal<F>;
        const bool are_plain = shows_bad_values<ShapeCoordinate<P>> ? is_length(smaller(p.radius, q.radius))
                                                                    : is_plain(p) && is_plain(q);
        return {offset, radius, square, excess, std::abs(excess) > error_bound && are_plain};
    }
};

}  // namespace hantei::detail
