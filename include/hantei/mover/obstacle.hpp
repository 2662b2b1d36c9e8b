// A convex piece of a solid as a moving shape sees it: the moves of that shape which would overlap it. That
// is their Minkowski difference, or Lozano-Perez's configuration space obstacle. The shape is then a point,
// which starts at the origin, and all that follows works in doubles on small numbers, whatever the game's
// types.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "../core/arena.hpp"
#include "../narrowphase/entry.hpp"
#include "../shapes/edge_tree.hpp"

namespace hantei::detail::mover {

using Vec2d = Vec2<double>;

// A side of an obstacle, before its radius is added. They run counter-clockwise.
struct Face {
    Vec2d normal;  // Outward.
    Vec2d from, to;
    double offset;
    bool is_of_solid;  // Whether a side of the solid makes it, and not only a side of the moving shape.
};

// The point of an obstacle's boundary that is nearest to a place.
struct Feature {
    Vec2d normal;  // Outward.
    double gap;    // Negative inside.
    std::size_t face;
    bool is_round_corner;  // At one of that face's ends.
};

// A convex polygon, grown by a radius.
struct Obstacle {
    Aabb<double> box;   // With the radius.
    Aabb<double> path;  // The same over its whole motion.
    const Face* faces;  // Null if it is just its box.
    std::size_t face_count;
    double radius;
    Vec2d motion;
    std::uint64_t object;  // The number of its set in the high half, and its position there in the low one.
    bool is_moving, is_one_way;

    HANTEI_DETAIL_RELEASE_INLINE Face face(std::size_t k) const {
        if (faces) return faces[k];
        switch (k) {
            case 0: return {{0, -1}, {box.x1, box.y1}, {box.x2, box.y1}, -box.y1, true};
            case 1: return {{1, 0}, {box.x2, box.y1}, {box.x2, box.y2}, box.x2, true};
            case 2: return {{0, 1}, {box.x2, box.y2}, {box.x1, box.y2}, box.y2, true};
            default: return {{-1, 0}, {box.x1, box.y2}, {box.x1, box.y1}, -box.x1, true};
        }
    }

    // Calls `visit(k, gap, change)` for each face, with how far the point is outside its line, and what
    // `step` adds to that.
    template <class Visit>
    HANTEI_DETAIL_RELEASE_INLINE void for_each_gap(const Vec2d& point, const Vec2d& step, Visit visit) const {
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

    // The widest gap of any face. Beside a corner the true distance is more.
    HANTEI_DETAIL_RELEASE_INLINE double face_gap(const Vec2d& point) const {
        double widest = lowest<double>;
        for_each_gap(point, {}, [&](std::size_t, double gap, double) { widest = larger(widest, gap); });
        return widest;
    }

    HANTEI_DETAIL_RELEASE_INLINE double gap(const Vec2d& point) const {
        return radius > 0 ? nearest(point).gap : face_gap(point);
    }

    // Without a radius it is always on a face, by `face_gap`.
    Feature nearest(const Vec2d& point) const {
        Feature found{{}, lowest<double>, 0, false};
        for_each_gap(point, {}, [&](std::size_t k, double gap, double) {
            if (gap > found.gap) found = {{}, gap, k, false};
        });
        found.normal = face(found.face).normal;
        if (radius == 0 || is_beside(faces[found.face], point)) return found;

        // Rounding may have chosen the wrong one of two faces that are nearly in line.
        Vec2d way{};
        double least_square = highest<double>;
        for (std::size_t k = 0; k < face_count; ++k) {
            const Face& side = faces[k];
            const double height = dot(side.normal, point) - side.offset;
            if (height >= 0 && is_beside(side, point)) return {side.normal, height - radius, k, false};
            const double square = dot(point - side.from, point - side.from);
            if (square >= least_square) continue;
            least_square = square;
            way = point - side.from;
            found.face = k;
        }
        if (face_count > 2 && found.gap < -radius) return {found.normal, found.gap, found.face, false};
        const auto [direction, length] = to_polar(way);
        return {direction, length - radius, found.face, true};
    }

    // The true distance of a point outside one that has no radius.
    double distance(const Vec2d& point) const {
        double least = highest<double>;
        for_each_gap(point, {}, [&](std::size_t k, double gap, double) {
            const Face side = face(k);
            const bool is_over = gap >= 0 && is_beside(side, point);
            least = smaller(least, is_over ? gap : to_polar(point - side.from).length);
        });
        return least;
    }

    // A corner that lies farthest along a direction, without the radius.
    Vec2d lead(const Vec2d& direction) const {
        if (!faces) return {direction.x < 0 ? box.x1 : box.x2, direction.y < 0 ? box.y1 : box.y2};
        Vec2d best = faces[0].from;
        for (std::size_t k = 1; k < face_count; ++k) {
            if (dot(direction, faces[k].from - best) > 0) best = faces[k].from;
        }
        return best;
    }

    // Whether the line through a point goes into it by more than `depth`, measured across the line.
    HANTEI_DETAIL_RELEASE_INLINE bool is_pierced(const Vec2d& point, const Vec2d& step, double depth) const {
        const Vec2d aside = turned_left(step);
        const double length = radius > 0 ? std::sqrt(dot(step, step)) : taxicab_length(step);
        const double least = times(depth - radius, length);
        return dot(aside, lead(aside) - point) > least && dot(aside, point - lead(-aside)) > least;
    }

    // When a point's whole line of travel enters it, if it is grown by `margin`; or `never`. The faces clip
    // the line (Cyrus and Beck). A line that then enters past a face's end can only meet a round corner.
    double entry(const Vec2d& point, const Vec2d& step, double margin) const {
        double enter = lowest<double>, leave = highest<double>;
        std::size_t entered = 0;
        for_each_gap(point, step, [&](std::size_t k, double gap, double change) {
            if (change == 0) {
                if (gap > margin) leave = lowest<double>;
                return;
            }
            const double time = (margin - gap) / change;
            if (change > 0) leave = smaller(leave, time);
            if (change > 0 || time <= enter) return;
            enter = time;
            entered = k;
        });
        if (leave < enter || leave == lowest<double>) return never<double>;
        if (radius == 0 || (enter > lowest<double> && is_beside(faces[entered], point + step * enter)))
            return enter;
        double first = never<double>;
        for (std::size_t k = 0; k < face_count; ++k)
            first = smaller(first, line_enters_disc(step, faces[k].from - point, radius + margin).time);
        return first;
    }

private:
    HANTEI_DETAIL_RELEASE_INLINE static bool is_beside(const Face& side, const Vec2d& point) {
        return cross(side.normal, point - side.from) >= 0 && cross(side.normal, point - side.to) <= 0;
    }
};

}  // namespace hantei::detail::mover
