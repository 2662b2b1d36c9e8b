// What the mover knows of the solids, and how it asks the game's sets for that without knowing their types.
//
// An obstacle is a convex part of a solid as the moving shape sees it: the moves of that shape which would
// overlap it. That is their Minkowski difference, or Lozano-Perez's configuration space obstacle. The shape
// is then a point, which starts at the origin, and all that follows works in doubles on small numbers.
//
// Those that a move is likely to meet are collected once, on the stack. Where there are too many, or a
// question leads further, they are collected again for that question, and visited one at a time. Every answer
// is a least or a greatest, so neither this nor the order of the obstacles can change one.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "../broadphase/problem.hpp"
#include "../core/memory.hpp"
#include "../core/meta.hpp"
#include "../narrowphase/difference.hpp"
#include "../shapes/precision.hpp"
#include "request.hpp"

namespace hantei::detail::mover {

using Face = StoredFace;

// The game rounds a turning solid's whole corners before a frame and after it, by up to half a diagonal each
// time. So a whole shape keeps this many units away from such a solid.
inline constexpr double turning_skin = 1.5;

// What all the obstacles of one object have in common.
struct Owner {
    Vec2d motion;
    Vec2d top;  // The unit normal of the side on which a one-way object holds. With zero it holds on all.
    ObjectKey object;
    bool is_moving, is_one_way;
    float angle;  // By which it turns in the frame. Its motion is then that near the shape, in one interval.
    float skin;   // By which its obstacles are padded. See `turning_skin`.
    float span;   // The width plus height of an outline, a chain or a mask, and otherwise zero.

    HANTEI_DETAIL_RELEASE_INLINE Aabb<double> path_of(const Aabb<double>& box) const {
        if (!is_moving) return box;
        return box_around(box, moved_by(box, motion));
    }
};

// The moving shape is its P, and the solid its Q.
struct Obstacle : StoredDifference, Owner {
    Aabb<double> path;  // Its box, over its whole motion.
    bool is_solid;      // Whether the game has not made it one-way, whatever `all_one_way` says.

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

// A part of the frame, in which turning solids are taken to move in straight lines. See turning.hpp.
struct Interval {
    Place from;
    double until;  // While that is being chosen, it is the time of `from`.
    double speed;  // Of the shape.

    bool is_being_chosen() const { return until == from.time; }
};

inline constexpr std::size_t most_faces = 2 * most_part_corners;

// Few moves are longer than this many times the shape's width plus its height, so a first tolerance covers no
// more. A crowd leaves longer ones to the mover.
inline constexpr double likely_sizes = 16;

// What the sets are asked for, and where they put it.
class Collector {
public:
    using Visit = FunctionRef<void(const Obstacle&)>;

    struct Request {
        Aabb<double> region;  // Obstacles that do not touch it on their way may be left out.
        Place probe;          // Where `is_enclosed` is found out.
        double least_thickness;
        double padding;                      // Is added round each obstacle that is not one-way.
        bool all_one_way;                    // Whether solids too are passed by a shape that is inside them.
        const Interval* interval = nullptr;  // Without one, no solid turns.
        Vec2d way{};  // Unless it is zero, only what lies along this line across the region is wanted.
    };

    // The request outlives it. With a `visit`, it keeps nothing.
    HANTEI_DETAIL_INLINE Collector(const Request& wanted, Span<Obstacle> obstacles, Span<Face> faces,
                                   const Visit* visit = nullptr)
        : request(wanted), obstacles_(obstacles), faces_(faces), visit_(visit) {}

    // The region's moves, and a little more, as a solid sees them that moves by `motion`.
    HANTEI_DETAIL_RELEASE_INLINE Aabb<double> moves_relative_to(const Vec2d& motion) const {
        const Aabb<double> moves = grown(request.region, request.least_thickness);
        return box_around(moves, moved_by(moves, -motion));
    }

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
        if (HANTEI_DETAIL_UNLIKELY(request.padding > 0) && !owner.is_one_way) {
            obstacle.box = grown(box, request.padding);
            obstacle.radius += face_count > 0 ? request.padding : 0;
        }
        obstacle.path = owner.path_of(obstacle.box);
        obstacle.is_solid = !owner.is_one_way;
        obstacle.is_one_way |= request.all_one_way;
        if (HANTEI_DETAIL_UNLIKELY(visit_)) return (*visit_)(obstacle);
        ++count_;
        used_faces_ += face_count;
    }

    HANTEI_DETAIL_INLINE std::size_t count() const { return count_; }
    HANTEI_DETAIL_INLINE bool is_full() const {
        return count_ == obstacles_.size || faces_.size - used_faces_ < most_faces;
    }

    const Request& request;
    bool is_enclosed = false;  // Whether the shape's middle is within a solid outline or mask.
    InvalidCount invalid;      // Its `first` means something only for one set.

    // What the turning solids say of an interval that is being chosen.
    double longest_interval = 1, turning_radius = 0;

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
    bool has_turning_solids = false;                 // Whether any set could have some.

    Vec2d center() const { return Vec2d{bounds.x1 + bounds.x2, bounds.y1 + bounds.y2} / 2; }
    HANTEI_DETAIL_INLINE double size() const { return taxicab_length(extent); }
    HANTEI_DETAIL_INLINE MoveTolerance tolerance(double travel) const {
        return MoveTolerance::of(numbers, bounds, size(), travel);
    }
};

// It takes about 15 KB.
class Surroundings {
public:
    // It has no obstacles at hand until `keep`.
    HANTEI_DETAIL_INLINE explicit Surroundings(const Scene& scene, bool all_one_way = false)
        : scene_(scene), all_one_way_(all_one_way) {}
    Surroundings(const Surroundings&) = delete;
    Surroundings& operator=(const Surroundings&) = delete;

    // Collects those in a region round the start. Returns the invalid objects that the sets have skipped.
    HANTEI_DETAIL_RELEASE_INLINE InvalidCount keep(const Aabb<double>& region, const MoveTolerance& tolerance,
                                                   double padding = 0) {
        tolerance_ = tolerance;
        padding_ = padding;
        searches_ = 0;
        reach_ = smaller(region.x2 - region.x1, region.y2 - region.y1) / 2;
        HANTEI_DETAIL_ASSERT(tolerance.noise < tolerance.touch &&
                             tolerance.touch < tolerance.least_thickness);
        const Collector::Request request = request_for(region, {});
        Collector collector(request, {obstacles_, most_kept}, {faces_, most_kept_faces});
        scene_.collect(collector);
        count_ = collector.is_full() ? 0 : collector.count();
        kept_region_ = collector.is_full() ? nowhere : region;
        starts_enclosed_ = collector.is_enclosed;
        return collector.invalid;
    }

    // Starts the next interval of the frame, whose obstacles have yet to be kept. Returns the largest radius
    // of the turning solids that the shape could meet.
    HANTEI_DETAIL_NOINLINE double start_interval(const Place& from, double speed,
                                                 const MoveTolerance& tolerance) {
        const double left = 1 - from.time;
        HANTEI_DETAIL_ASSERT(left > 0);
        tolerance_ = tolerance;
        interval_ = {from, from.time, speed};
        const Collector::Request request = request_for(grown(point_box(from.at), times(speed, left)), {});
        Collector collector(request, {}, {});
        scene_.collect(collector);
        // Equal shares leave no sliver at the end, in which a velocity would be mostly rounding.
        const double count = std::ceil(left / larger(collector.longest_interval, shortest_interval));
        interval_->until = count > 1 ? from.time + left / count : 1;
        return collector.turning_radius;
    }

    // The time up to which the obstacles hold.
    HANTEI_DETAIL_INLINE double until() const { return interval_ ? interval_->until : 1; }

    HANTEI_DETAIL_INLINE const Scene& scene() const { return scene_; }
    HANTEI_DETAIL_INLINE const MoveTolerance& tolerance() const { return tolerance_; }
    HANTEI_DETAIL_INLINE bool starts_enclosed() const { return starts_enclosed_; }
    HANTEI_DETAIL_INLINE Span<const Obstacle> kept() const { return {obstacles_, count_}; }

    // Half of the narrower side of the region that was asked for.
    HANTEI_DETAIL_INLINE double reach() const { return reach_; }

    // Loops within loops would multiply their limits, so the outer ones share this one.
    HANTEI_DETAIL_INLINE bool is_out_of_time() const { return searches_ > most_searches; }

    HANTEI_DETAIL_RELEASE_INLINE bool has_kept(const Aabb<double>& region) const {
        return kept_region_.x1 <= region.x1 && kept_region_.y1 <= region.y1 && region.x2 <= kept_region_.x2 &&
               region.y2 <= kept_region_.y2;
    }

    // Calls `visit(obstacle)` for at least those that touch a region. `visit` may ask again.
    template <class Visit>
    HANTEI_DETAIL_RELEASE_INLINE void for_each(const Aabb<double>& region, Visit visit,
                                               const Vec2d& way = {}) const {
        ++searches_;
        const Aabb<double> near_it = searched(region);
        const auto if_near = [&](const Obstacle& obstacle) HANTEI_DETAIL_INLINE_LAMBDA {
            if (do_meet(obstacle.path, near_it)) visit(obstacle);
        };
        if (HANTEI_DETAIL_LIKELY(has_kept(region))) {
            for (const Obstacle& obstacle : kept()) if_near(obstacle);
        } else {
            collect_again(region, {}, Collector::Visit(&if_near), way);
        }
    }

    // The same for a straight line, which costs its length and not the area of its bounds.
    template <class Visit>
    HANTEI_DETAIL_RELEASE_INLINE void for_each_along(const Vec2d& from, const Vec2d& to, Visit visit) const {
        for_each(box_around(from, to), visit, to - from);
    }

    // Whether `holds(obstacle, point)` for any that is near a place, with the place as it sees that.
    template <class Holds>
    HANTEI_DETAIL_RELEASE_INLINE bool any_at(const Place& place, Holds holds) const {
        bool is_found = false;
        for_each(point_box(place.at), [&](const Obstacle& obstacle) HANTEI_DETAIL_INLINE_LAMBDA {
            is_found = is_found || holds(obstacle, place.seen_from(obstacle));
        });
        return is_found;
    }

    // Whether the shape is more than `depth` inside any obstacle that is not one-way.
    HANTEI_DETAIL_RELEASE_INLINE bool overlaps(const Place& place, double depth) const {
        return any_at(place, [&](const Obstacle& obstacle, const Vec2d& point) HANTEI_DETAIL_INLINE_LAMBDA {
            return !obstacle.is_one_way && obstacle.overlaps(point, depth);
        });
    }

    // An outline's edges make obstacles, but its inside makes none.
    bool is_enclosed(const Place& place) const {
        const auto ignore = [](const Obstacle& /*obstacle*/) {};
        return collect_again(point_box(place.at), place, Collector::Visit(&ignore));
    }

    HANTEI_DETAIL_RELEASE_INLINE bool starts_outside() const {
        return !starts_enclosed_ && !overlaps({}, tolerance_.touch);
    }

private:
    static constexpr std::size_t most_kept = 48, most_kept_faces = 144;
    HANTEI_DETAIL_PRIVATE static constexpr Aabb<double> nowhere{1, 1, 0, 0};

    // A walk of 200 units over a curve with a corner at every unit takes about 1,200 of these.
    static constexpr int most_searches = 1 << 13;

    // It bounds the work among solids that make more than a turn in a frame, whose intervals then turn
    // further.
    static constexpr double shortest_interval = 1.0 / 1024;

    // An obstacle's box and its faces are rounded apart, so the box must not decide what touches.
    HANTEI_DETAIL_INLINE Aabb<double> searched(const Aabb<double>& region) const {
        return grown(region, tolerance_.touch + tolerance_.error);
    }

    HANTEI_DETAIL_RELEASE_INLINE Collector::Request request_for(const Aabb<double>& region,
                                                                const Place& probe) const {
        HANTEI_DETAIL_ASSERT(region.x1 <= region.x2 && region.y1 <= region.y2);
        const double skin = interval_ && scene_.numbers == Numbers::whole ? turning_skin : 0;
        return {grown(searched(region), padding_ + skin),
                probe,
                tolerance_.least_thickness,
                padding_,
                all_one_way_,
                interval_ ? &*interval_ : nullptr};
    }

    // Returns whether the shape is enclosed at `probe`.
    HANTEI_DETAIL_NOINLINE bool collect_again(const Aabb<double>& region, const Place& probe,
                                              const Collector::Visit& visit, const Vec2d& way = {}) const {
        Collector::Request request = request_for(region, probe);
        request.way = way;
        Obstacle obstacle;
        Face faces[most_faces];
        Collector collector(request, {&obstacle, 1}, {faces, most_faces}, &visit);
        scene_.collect(collector);
        return collector.is_enclosed;
    }

    const Scene& scene_;
    bool all_one_way_;
    MoveTolerance tolerance_{};
    double padding_ = 0, reach_ = 0;
    std::optional<Interval> interval_;
    mutable int searches_ = 0;
    Aabb<double> kept_region_ = nowhere;
    bool starts_enclosed_ = false;
    std::size_t count_ = 0;
    Obstacle obstacles_[most_kept];
    Face faces_[most_kept_faces];
};

}  // namespace hantei::detail::mover
