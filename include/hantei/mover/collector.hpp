// How the mover asks the game's sets for obstacles, without knowing their types.
#pragma once

#include <cstddef>

#include "../core/function_ref.hpp"
#include "obstacle.hpp"

namespace hantei::detail::mover {

// Where the shape is, and what share of their motions the solids have made.
struct Place {
    Vec2d at;
    double time;

    // The same place, if the obstacle had stood still.
    HANTEI_DETAIL_RELEASE_INLINE Vec2d seen_from(const Obstacle& obstacle) const {
        return obstacle.is_moving ? at - obstacle.motion * time : at;
    }
};

// Larger polygons are cut into pieces of this many corners.
inline constexpr std::size_t most_piece_corners = 8;
inline constexpr std::size_t most_faces = 2 * most_piece_corners;

// What the sets are asked for, and where they put it.
class Collector {
public:
    using Visit = FunctionRef<void(const Obstacle&)>;

    // What to collect.
    struct Request {
        Aabb<double> region;  // Obstacles that do not touch it on their way may be left out.
        Place probe;
        double least_thickness;
        bool is_for_middle;  // For the point in the middle of the shape, instead of the shape.
    };

    // With a `visit`, it keeps nothing.
    HANTEI_DETAIL_INLINE Collector(const Request& wanted, Span<Obstacle> obstacles, Span<Face> faces,
                                   const Visit* visit = nullptr)
        : request(wanted), obstacles_(obstacles), faces_(faces), visit_(visit) {}

    // Room for `most_faces`, for the next obstacle.
    HANTEI_DETAIL_INLINE Face* spare_faces() const { return faces_.data + used_faces_; }

    // Returns whether there is room for another.
    HANTEI_DETAIL_RELEASE_INLINE bool add(const Obstacle& obstacle) {
        obstacles_[count_] = obstacle;
        if (HANTEI_DETAIL_UNLIKELY(visit_)) {
            (*visit_)(obstacles_[0]);
            return true;
        }
        ++count_;
        if (obstacle.faces) used_faces_ += obstacle.face_count;
        return !is_full();
    }

    HANTEI_DETAIL_INLINE std::size_t count() const { return count_; }
    HANTEI_DETAIL_INLINE bool is_full() const {
        return count_ == obstacles_.size || faces_.size - used_faces_ < most_faces;
    }

    const Request request;
    bool is_enclosed = false;  // Whether, at the probe, the shape's middle is within an outline or a mask.
    std::size_t invalid = 0;

private:
    Span<Obstacle> obstacles_;
    Span<Face> faces_;
    const Visit* visit_;
    std::size_t count_ = 0, used_faces_ = 0;
};

using Collect = FunctionRef<void(Collector&)>;

}  // namespace hantei::detail::mover
