// What the mover knows of the solids, and how it asks the game's sets for that without knowing their types.
//
// An obstacle is a convex part of a solid as the moving shape sees it: the moves of that shape which would
// overlap it. That is their Minkowski difference, or Lozano-Perez's configuration space obstacle. The shape
// is then a point, which starts at the origin, and all that follows works in doubles on small numbers.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../broadphase/problem.hpp"
#include "../core/arena.hpp"
#include "../core/function_ref.hpp"
#include "../narrowphase/difference.hpp"
#include "../shapes/precision.hpp"

namespace hantei::detail::mover {

using Face = StoredFace;

// What all the obstacles of one object have in common.
struct Owner {
    Vec2d motion;
    std::uint64_t object;  // The number of its set in the high half, and its position there in the low one.
    bool is_moving, is_one_way;

    HANTEI_DETAIL_RELEASE_INLINE Aabb<double> path_of(const Aabb<double>& box) const {
        if (!is_moving) return box;
        return box_around(box, moved_by(box, motion));
    }
};

// The moving shape is its P, and the solid its Q.
struct Obstacle : StoredDifference, Owner {
    Aabb<double> path;  // Its box, over its whole motion.

    // Whether the shape at a point overlaps it by more than `depth`.
    HANTEI_DETAIL_RELEASE_INLINE bool overlaps(const Vec2d& point, double depth) const {
        return face_gap(point) < -depth && (radius == 0 || nearest(point).gap < -depth);
    }
};

// Where the shape is, and what share of their motions the solids have made.
struct Place {
    Vec2d at;
    double time;

    // The same place, if the obstacle had stood still.
    HANTEI_DETAIL_RELEASE_INLINE Vec2d seen_from(const Obstacle& obstacle) const {
        return obstacle.is_moving ? at - obstacle.motion * time : at;
    }
};

// Larger polygons are cut into parts of this many corners.
inline constexpr std::size_t most_part_corners = 8;
inline constexpr std::size_t most_faces = 2 * most_part_corners;

// What the sets are asked for, and where they put it.
class Collector {
public:
    using Visit = FunctionRef<void(const Obstacle&)>;

    struct Request {
        Aabb<double> region;  // Obstacles that do not touch it on their way may be left out.
        Place probe;          // Where `is_enclosed` is found out.
        double least_thickness;
    };

    // With a `visit`, it keeps nothing.
    HANTEI_DETAIL_INLINE Collector(const Request& wanted, Span<Obstacle> obstacles, Span<Face> faces,
                                   const Visit* visit = nullptr)
        : request(wanted), obstacles_(obstacles), faces_(faces), visit_(visit) {}

    // Room for `most_faces`, for the next obstacle.
    HANTEI_DETAIL_INLINE Face* spare_faces() const {
        HANTEI_DETAIL_ASSERT(!is_full());
        return faces_.data + used_faces_;
    }

    // With no faces, the obstacle is just its box. Once the collector is full, it drops what it is given.
    HANTEI_DETAIL_RELEASE_INLINE void add(const Aabb<double>& box, std::size_t face_count, double radius,
                                          const Owner& owner) {
        HANTEI_DETAIL_ASSERT(face_count <= most_faces && (face_count > 0 || radius == 0));
        if (HANTEI_DETAIL_UNLIKELY(is_full())) return;
        // It is written in place, since a copy of members that were just stored would stall the CPU.
        Obstacle& obstacle = obstacles_[count_];
        obstacle.box = box;
        obstacle.faces = face_count > 0 ? spare_faces() : nullptr;
        obstacle.face_count = face_count > 0 ? face_count : 4;
        obstacle.radius = radius;
        static_cast<Owner&>(obstacle) = owner;
        obstacle.path = owner.path_of(box);
        if (HANTEI_DETAIL_UNLIKELY(visit_)) return (*visit_)(obstacle);
        ++count_;
        used_faces_ += face_count;
    }

    HANTEI_DETAIL_INLINE std::size_t count() const { return count_; }
    HANTEI_DETAIL_INLINE bool is_full() const {
        return count_ == obstacles_.size || faces_.size - used_faces_ < most_faces;
    }

    const Request request;
    bool is_enclosed = false;  // Whether the shape's middle is within a solid outline or mask.
    InvalidCount invalid;      // Its `first` means something only for one set.

private:
    Span<Obstacle> obstacles_;
    Span<Face> faces_;
    const Visit* visit_;
    std::size_t count_ = 0, used_faces_ = 0;
};

// A shape among sets of solids, in raw units.
struct Scene {
    Aabb<double> bounds;  // Of the shape, in the world.
    Vec2d extent;         // Its width and height.
    Numbers numbers;
    bool has_slopes;         // Whether anything but boxes could meet.
    bool has_moving_solids;  // Whether any set could have some.
    FunctionRef<void(Collector&)> collect;
    FunctionRef<double(const Vec2d&)> extent_along;  // The shape's, along a unit vector.

    HANTEI_DETAIL_INLINE double size() const { return taxicab_length(extent); }
    HANTEI_DETAIL_INLINE MoveTolerance tolerance(double travel) const {
        return MoveTolerance::of(numbers, bounds, size(), travel);
    }
};

}  // namespace hantei::detail::mover
