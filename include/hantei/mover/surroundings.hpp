// The obstacles round a moving shape.
//
// Those that a move is likely to meet are collected once, on the stack. Where there are too many, or a
// question leads further, they are collected again for that question, and visited one at a time. Every answer
// is a least or a greatest, so neither this nor the order of the obstacles can change one.
#pragma once

#include <cstddef>

#include "obstacle.hpp"

namespace hantei::detail::mover {

// It takes about 15 KB.
class Surroundings {
public:
    // It has no obstacles at hand until `keep`.
    HANTEI_DETAIL_INLINE explicit Surroundings(const Scene& scene) : scene_(scene) {}
    Surroundings(const Surroundings&) = delete;
    Surroundings& operator=(const Surroundings&) = delete;

    // Collects those in a region round the start. Returns the invalid objects that the sets have skipped.
    HANTEI_DETAIL_RELEASE_INLINE InvalidCount keep(const Aabb<double>& region,
                                                   const MoveTolerance& tolerance) {
        tolerance_ = tolerance;
        HANTEI_DETAIL_ASSERT(tolerance.noise < tolerance.touch &&
                             tolerance.touch < tolerance.least_thickness);
        Collector collector(request_for(region, {}), {obstacles_, most_kept}, {faces_, most_kept_faces});
        scene_.collect(collector);
        count_ = collector.is_full() ? 0 : collector.count();
        kept_region_ = collector.is_full() ? nowhere : region;
        starts_enclosed_ = collector.is_enclosed;
        return collector.invalid;
    }

    HANTEI_DETAIL_INLINE const Scene& scene() const { return scene_; }
    HANTEI_DETAIL_INLINE const MoveTolerance& tolerance() const { return tolerance_; }
    HANTEI_DETAIL_INLINE bool starts_enclosed() const { return starts_enclosed_; }
    HANTEI_DETAIL_INLINE Span<const Obstacle> kept() const { return {obstacles_, count_}; }

    HANTEI_DETAIL_RELEASE_INLINE bool has_kept(const Aabb<double>& region) const {
        return kept_region_.x1 <= region.x1 && kept_region_.y1 <= region.y1 && region.x2 <= kept_region_.x2 &&
               region.y2 <= kept_region_.y2;
    }

    // Calls `visit(obstacle)` for at least those that touch a region. `visit` may ask again.
    template <class Visit>
    HANTEI_DETAIL_RELEASE_INLINE void for_each(const Aabb<double>& region, Visit visit) const {
        const Aabb<double> near_it = searched(region);
        const auto if_near = [&](const Obstacle& obstacle) HANTEI_DETAIL_INLINE_LAMBDA {
            if (do_meet(obstacle.path, near_it)) visit(obstacle);
        };
        if (HANTEI_DETAIL_LIKELY(has_kept(region))) {
            for (const Obstacle& obstacle : kept()) if_near(obstacle);
        } else {
            collect_again(region, {}, Collector::Visit(&if_near));
        }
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
    static constexpr Aabb<double> nowhere{1, 1, 0, 0};

    // An obstacle's box and its faces are rounded apart, so the box must not decide what touches.
    HANTEI_DETAIL_INLINE Aabb<double> searched(const Aabb<double>& region) const {
        return grown(region, tolerance_.touch + tolerance_.error);
    }

    HANTEI_DETAIL_RELEASE_INLINE Collector::Request request_for(const Aabb<double>& region,
                                                                const Place& probe) const {
        HANTEI_DETAIL_ASSERT(region.x1 <= region.x2 && region.y1 <= region.y2);
        return {searched(region), probe, tolerance_.least_thickness};
    }

    // Returns whether the shape is enclosed at `probe`.
    HANTEI_DETAIL_NOINLINE bool collect_again(const Aabb<double>& region, const Place& probe,
                                              const Collector::Visit& visit) const {
        Obstacle obstacle;
        Face faces[most_faces];
        Collector collector(request_for(region, probe), {&obstacle, 1}, {faces, most_faces}, &visit);
        scene_.collect(collector);
        return collector.is_enclosed;
    }

    const Scene& scene_;
    MoveTolerance tolerance_{};
    Aabb<double> kept_region_ = nowhere;
    bool starts_enclosed_ = false;
    std::size_t count_ = 0;
    Obstacle obstacles_[most_kept];
    Face faces_[most_kept_faces];
};

}  // namespace hantei::detail::mover
