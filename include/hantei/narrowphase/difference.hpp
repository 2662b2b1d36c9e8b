// The Minkowski difference of two valid convex forms, as the sweeps ask about it. Each kind has:
//
//   radius
//   separation()               the signed distance between the shapes
//   for_each_face(visit)       calls visit(separation) with the gap along each side's normal
//   gap(normal)                the gap along any unit vector; these two leave out the radius
//   entry(motion, radius)      where the line of travel enters it, if it is grown by that radius instead
//
// P moving by m meets Q where a point moving by m from the origin enters Q - P. The boundary of that is made
// of its sides, moved out by the radius, and a disc at each corner. `cross(m, v)` says how far to the left of
// the line a corner v lies. It falls along the sides that face the motion, so the line enters by the side on
// which it passes zero. Neighbouring sides share that number, so no line slips between them.
//
// A time is a quotient of two cross products. For a line that nearly follows a side it is mostly rounding
// error, but it is kept between the side's ends. So the shapes always touch at that time, within a few parts
// in 1e16 of the pair's size.
#pragma once

#include <cmath>
#include <cstddef>

#include "../core/edges.hpp"
#include "minkowski.hpp"

namespace hantei::detail {

// In units of the motion, along the whole line, so the time may be negative.
template <class F>
struct Entry {
    F time = highest<F>;
    Vec2<F> normal{};

    HANTEI_DETAIL_INLINE bool found() const { return time < highest<F>; }
};

// The discriminant comes from a cross product because the schoolbook one cancels badly for a small disc far
// away.
template <class F>
HANTEI_DETAIL_INLINE Entry<F> line_enters_disc(const Vec2<F>& motion, const Vec2<F>& center, F radius) {
    const F speed_square = dot(motion, motion);
    const F aside = cross(motion, center);
    const F allowed = times(squared(radius), speed_square), room = allowed - squared(aside);
    if (room < 0) return {};
    const F ahead = std::sqrt(room);
    const F time = (dot(motion, center) - ahead) / speed_square;
    if (allowed < least_normal<F>) return {time, to_polar(motion).direction};
    return {time, (motion * ahead + turned_left(motion) * aside) / (radius * speed_square)};
}

// For a line that does cross the side, once that is moved out by `radius`.
template <class F>
HANTEI_DETAIL_INLINE Entry<F> line_enters_side(const Vec2<F>& motion, const Side<F>& side, F radius) {
    constexpr F least_trusted_slope = 0x1p-20;
    const Polar<F> along = to_polar(side.along);
    const F approach = cross(side.along, motion);
    F time =
        approach > 0 ? (cross(side.along, side.from) - times(radius, along.length)) / approach : lowest<F>;
    if (approach < std::abs(dot(side.along, motion)) * least_trusted_slope) {
        const F at_from = dot(motion, side.from) / dot(motion, motion);
        const F at_to = dot(motion, side.to) / dot(motion, motion);
        time = larger(smaller(time, larger(at_from, at_to)), smaller(at_from, at_to));
    }
    return {time, turned_left(along.direction)};
}

// The times during which two intervals meet, one moving at `speed` (the slab test of Kay and Kajiya). `ahead`
// is how far it must go to reach the other, and `beyond` how far to leave it.
template <class F>
struct Slab {
    F enter, leave;

    HANTEI_DETAIL_INLINE static Slab of(F ahead, F beyond, F speed, Edges edges) {
        if (speed != 0)
            return {smaller(ahead / speed, beyond / speed), larger(ahead / speed, beyond / speed)};
        const bool meet = edges == Edges::closed ? ahead <= 0 && 0 <= beyond : ahead < 0 && 0 < beyond;
        return meet ? Slab{lowest<F>, highest<F>} : Slab{highest<F>, lowest<F>};
    }
};

// When two finite boxes meet on each axis.
template <class F>
struct Slabs {
    Slab<F> x, y;

    template <class T>
    HANTEI_DETAIL_INLINE static Slabs of(const Aabb<T>& p, const Vec2<F>& motion, const Aabb<T>& q,
                                         Edges edges) {
        return {Slab<F>::of(difference<F>(q.x1, p.x2), difference<F>(q.x2, p.x1), motion.x, edges),
                Slab<F>::of(difference<F>(q.y1, p.y2), difference<F>(q.y2, p.y1), motion.y, edges)};
    }

    HANTEI_DETAIL_INLINE F enter() const { return larger(x.enter, y.enter); }
    HANTEI_DETAIL_INLINE F leave() const { return smaller(x.leave, y.leave); }

    HANTEI_DETAIL_INLINE Entry<F> entry(const Vec2<F>& motion) const {
        const Vec2<F> normals[] = {{0, std::copysign(F{1}, motion.y)}, {std::copysign(F{1}, motion.x), 0}};
        return {enter(), normals[y.enter < x.enter]};
    }
};

// When a box that moves comes to touch another, from time 0 on, or `never`.
template <class F>
HANTEI_DETAIL_RELEASE_INLINE F time_to_box(const Aabb<F>& moving, const Vec2<F>& motion, const Aabb<F>& box) {
    const auto slabs = Slabs<F>::of(moving, motion, box, Edges::closed);
    const F enter = larger<F>(slabs.enter(), 0);
    return enter <= slabs.leave() ? enter : never<F>;
}

// It refers to the hulls' corners.
template <class T, class F = Precise<T>>
struct HullDifference {
    Hull<T> p, q;
    F radius;

    Separation<F> separation() const { return hull_separation(p, q).less(radius); }
    F gap(const Vec2<F>& normal) const { return gap_along(p, q, normal); }

    HANTEI_DETAIL_NOINLINE Entry<F> entry(const Vec2<F>& motion, F grown_by) const {
        const bool is_round = times(squared(grown_by), dot(motion, motion)) >= least_normal<F>;
        const F rounded_by = is_round ? grown_by : 0;
        Entry<F> at_side, at_corner;
        const auto try_corner = [&](const Vec2<F>& corner) HANTEI_DETAIL_INLINE_LAMBDA {
            const Entry<F> found = line_enters_disc(motion, corner, rounded_by);
            if (found.time < at_corner.time) at_corner = found;
        };
        try_corner(first_corner<F>(q, p));
        for_each_side<F>(q, p, [&](const Side<F>& side) {
            if (is_round) try_corner(side.to);
            const F from_left = cross(motion, side.from), to_left = cross(motion, side.to);
            if (is_round ? cross(side.along, motion) <= 0 : from_left == to_left) return;
            const F shift = is_round ? times(rounded_by, dot(motion, to_polar(side.along).direction)) : 0;
            if (from_left < shift || shift < to_left) return;
            const Entry<F> found = line_enters_side(motion, side, rounded_by);
            if (found.time < at_side.time) at_side = found;
        });
        if (at_side.found()) return at_side;
        // With no radius, what is left is a difference that is a point, or a segment along the line.
        try_corner(-first_corner<F>(p, q));
        return at_corner;
    }

    template <class Visit>
    HANTEI_DETAIL_INLINE void for_each_face(Visit visit) const {
        for_each_side<F>(p, q, [&](const Side<F>& side) { visit(separation_at(side)); });
    }
};

// Of two finite boxes. Where they are apart, its separation is only that along an axis.
template <class T, class F = Precise<T>>
struct BoxDifference {
    static constexpr F radius = 0;
    Aabb<T> p, q;

    Separation<F> separation() const { return axis_separation(p, q); }

    F gap(const Vec2<F>& normal) const {
        return times(normal.x, normal.x < 0 ? difference<F>(q.x2, p.x1) : difference<F>(q.x1, p.x2)) +
               times(normal.y, normal.y < 0 ? difference<F>(q.y2, p.y1) : difference<F>(q.y1, p.y2));
    }

    Entry<F> entry(const Vec2<F>& motion, F /*grown_by*/) const {
        const auto slabs = Slabs<F>::of(p, motion, q, Edges::closed);
        return slabs.leave() < slabs.enter() ? Entry<F>{} : slabs.entry(motion);
    }

    template <class Visit>
    HANTEI_DETAIL_INLINE void for_each_face(Visit visit) const {
        visit(Separation<F>{{1, 0}, difference<F>(q.x1, p.x2)});
        visit(Separation<F>{{-1, 0}, difference<F>(p.x1, q.x2)});
        visit(Separation<F>{{0, 1}, difference<F>(q.y1, p.y2)});
        visit(Separation<F>{{0, -1}, difference<F>(p.y1, q.y2)});
    }
};

// A side of a StoredDifference, before the radius is added. They run counter-clockwise.
struct StoredFace {
    Vec2<double> normal;  // Out of the difference, and so from Q toward P.
    Vec2<double> from, to;
    double offset;  // Of its line, along the normal.
    bool is_of_q;   // Whether a side of Q makes it, and not only a side of P.

    HANTEI_DETAIL_RELEASE_INLINE bool is_beside(const Vec2<double>& point) const {
        return cross(normal, point - from) >= 0 && cross(normal, point - to) <= 0;
    }
};

// Writes the faces of Q - P, and returns how many there are: at most the sides of both, or else four.
template <class T>
std::size_t store_faces(const Hull<T>& p, const Hull<T>& q, StoredFace* faces) {
    std::size_t count = 0;
    for_each_side<double>(q, p, [&](const Side<double>& side) {
        const bool is_on_axis = side.along.x == 0 || side.along.y == 0;
        const Vec2<double> along = is_on_axis ? side.along : to_polar(side.along).direction;
        const Vec2<double> normal{along.y, -along.x};
        // Sides of both shapes that are parallel make one face.
        if (count > 0 && std::abs(cross(faces[count - 1].normal, normal)) <= general_error &&
            dot(faces[count - 1].normal, normal) > 0) {
            faces[count - 1].to = side.to;
            faces[count - 1].is_of_q = true;
        } else {
            faces[count++] = {normal, side.from, side.to, 0, side.is_of_first};
        }
    });
    // The nearer end gives the more accurate offset, and the same one in a mirror image.
    for (StoredFace* face = faces; face != faces + count; ++face)
        face->offset =
            dot(face->normal, taxicab_length(face->to) < taxicab_length(face->from) ? face->to : face->from);
    if (count > 0) return count;

    // Two discs make a point, which gets the faces of its box.
    const Vec2<double> point = first_corner<double>(q, p);
    for (Vec2<double> normal{1, 0}; count < 4; normal = turned_left(normal))
        faces[count++] = {normal, point, point, dot(normal, point), false};
    return count;
}

// Q - P with its faces worked out once, for a P that is asked about in many places. Each point that it is
// given is a move of P. It has an area or a radius.
struct StoredDifference {
    using Point = Vec2<double>;

    Aabb<double> box;         // With the radius.
    const StoredFace* faces;  // Null if it is just its box.
    std::size_t face_count;
    double radius;

    // The part of the boundary that is nearest to a point.
    struct Feature {
        Point normal;  // Outward.
        double gap;    // Negative inside.
        std::size_t face;
        bool is_corner;  // Whether it is the corner at which that face starts, and not the face itself.
    };

    HANTEI_DETAIL_RELEASE_INLINE StoredFace face(std::size_t k) const {
        HANTEI_DETAIL_ASSERT(k < face_count);
        if (faces) return faces[k];
        switch (k) {
            case 0: return {{0, -1}, {box.x1, box.y1}, {box.x2, box.y1}, -box.y1, true};
            case 1: return {{1, 0}, {box.x2, box.y1}, {box.x2, box.y2}, box.x2, true};
            case 2: return {{0, 1}, {box.x2, box.y2}, {box.x1, box.y2}, box.y2, true};
            default: return {{-1, 0}, {box.x1, box.y2}, {box.x1, box.y1}, -box.x1, true};
        }
    }

    HANTEI_DETAIL_RELEASE_INLINE Point corner_at(std::size_t k) const {
        return faces ? faces[k].from : face(k).from;
    }

    // Calls `visit(k, gap, change)` for each face, with how far the point is outside its line, and what
    // `step` adds to that.
    template <class Visit>
    HANTEI_DETAIL_RELEASE_INLINE void for_each_gap(const Point& point, const Point& step, Visit visit) const {
        if (!faces) {
            visit(std::size_t{0}, box.y1 - point.y, -step.y);
            visit(std::size_t{1}, point.x - box.x2, step.x);
            visit(std::size_t{2}, point.y - box.y2, step.y);
            visit(std::size_t{3}, box.x1 - point.x, -step.x);
            return;
        }
        for (std::size_t k = 0; k < face_count; ++k)
            visit(k, dot(faces[k].normal, point) - faces[k].offset - radius, dot(faces[k].normal, step));
    }

    // The widest gap of any face. Beyond a corner the true distance is more.
    HANTEI_DETAIL_RELEASE_INLINE double face_gap(const Point& point) const {
        double widest = lowest<double>;
        for_each_gap(point, {}, [&](std::size_t, double gap, double) { widest = larger(widest, gap); });
        return widest;
    }

    // A corner that lies farthest along a direction, without the radius.
    HANTEI_DETAIL_RELEASE_INLINE Point support(const Point& direction) const {
        if (!faces) return {direction.x < 0 ? box.x1 : box.x2, direction.y < 0 ? box.y1 : box.y2};
        Point best = faces[0].from;
        for (std::size_t k = 1; k < face_count; ++k) {
            if (dot(direction, faces[k].from - best) > 0) best = faces[k].from;
        }
        return best;
    }

    // How far a point lies beyond all of it, along a unit vector.
    HANTEI_DETAIL_RELEASE_INLINE double gap_along(const Point& direction, const Point& point) const {
        return dot(direction, point - support(direction)) - radius;
    }

    // As in `hull_separation`, it is the widest face or the nearest corner.
    Feature nearest(const Point& point) const {
        Feature found{{}, lowest<double>, 0, false};
        for_each_gap(point, {}, [&](std::size_t k, double gap, double) HANTEI_DETAIL_INLINE_LAMBDA {
            found.face = gap > found.gap ? k : found.face;
            found.gap = larger(found.gap, gap);
        });
        const StoredFace widest = face(found.face);
        found.normal = widest.normal;
        if (found.gap < -radius || widest.is_beside(point)) return found;

        std::size_t corner = 0;
        Point way = point - corner_at(0);
        for (std::size_t k = 1; k < face_count; ++k) {
            const Point other = point - corner_at(k);
            if (dot(other, other) >= dot(way, way)) continue;
            corner = k;
            way = other;
        }
        // Right at a sharp corner the direction is mostly rounding, so its gap is measured.
        const auto [direction, length] = to_polar(way);
        const double gap = radius > 0 ? length - radius : gap_along(direction, point);
        return gap > found.gap ? Feature{direction, gap, corner, true} : found;
    }

    // The difference as the sweeps ask about it, once P has moved to a point. Its separation is `nearest`.
    struct Moved {
        const StoredDifference& stored;
        Point point;
        double radius;

        double gap(const Point& normal) const { return dot(normal, stored.support(-normal) - point); }

        // The faces clip the line (Cyrus and Beck). One that enters past a face's end can only meet a corner.
        Entry<double> entry(const Point& motion, double grown_by) const {
            double enter = lowest<double>, leave = highest<double>;
            std::size_t entered = 0;
            stored.for_each_gap(point, motion, [&](std::size_t k, double gap, double change) {
                const double room = gap - (grown_by - radius);
                if (change == 0) {
                    if (room > 0) leave = lowest<double>;
                    return;
                }
                const double time = -room / change;
                if (change > 0) leave = smaller(leave, time);
                if (change > 0 || time <= enter) return;
                enter = time;
                entered = k;
            });
            if (leave < enter || leave == lowest<double>) return {};
            const StoredFace face = stored.face(entered);
            if (enter > lowest<double> && (grown_by == 0 || face.is_beside(point + motion * enter)))
                return {enter, -face.normal};
            Entry<double> first;
            for (std::size_t k = 0; k < stored.face_count; ++k) {
                const Entry<double> corner = line_enters_disc(motion, stored.corner_at(k) - point, grown_by);
                if (corner.time < first.time) first = corner;
            }
            return first;
        }

        template <class Visit>
        HANTEI_DETAIL_RELEASE_INLINE void for_each_face(Visit visit) const {
            stored.for_each_gap(point, {},
                                [&](std::size_t k, double gap, double) HANTEI_DETAIL_INLINE_LAMBDA {
                                    visit(Separation<double>{-stored.face(k).normal, gap + radius});
                                });
        }
    };

    HANTEI_DETAIL_INLINE Moved at(const Point& point) const { return {*this, point, radius}; }
};

// Whether two shapes meet corner to corner at `time`, where a second face could as well have given the
// normal. Between tiles that face may be the true one, and this one buried.
template <class Difference, class F>
bool meets_at_corner(const Difference& shapes, const Vec2<F>& motion, const Entry<F>& at,
                     const Tolerance<F>& tolerance) {
    bool is_corner = false;
    if (shapes.radius > 0) return false;
    shapes.for_each_face([&](const Separation<F>& face) {
        const F closing = dot(face.normal, motion);
        is_corner |= std::abs(face.width - times(closing, at.time)) <= tolerance.along(face.normal) &&
                     std::abs(cross(face.normal, at.normal)) > distinct_face_sine &&
                     (closing >= 0 || at.time == 0);
    });
    return is_corner;
}

}  // namespace hantei::detail
