// The obstacles round a moving shape.
//
// Those within the likely reach of a move are collected once, on the stack. Where there are too many, or a
// question reaches further, they are collected again for that question, and visited one at a time. Every
// answer is a least or a greatest, so neither this nor the order of the obstacles can change one.
#pragma once

#include <cstddef>

#include "collector.hpp"
#include "tolerance.hpp"

namespace hantei::detail::mover {

class Surroundings {
public:
    // It has no obstacles at hand until `keep`.
    HANTEI_DETAIL_INLINE Surroundings(Collect collect, const Tolerance& tolerance, bool is_for_middle = false)
        : collect_(collect), tolerance_(tolerance), is_for_middle_(is_for_middle) {}

    // The room for the obstacles that are kept. It takes about 15 KB.
    struct Room {
        Obstacle obstacles[48];
        Face faces[144];
    };

    // Collects those in a region round the start. Returns how many invalid objects the sets have skipped.
    HANTEI_DETAIL_RELEASE_INLINE std::size_t keep(const Aabb<double>& region, Room& room) {
        Collector collector(request_for(region, {}),
                            {room.obstacles, sizeof room.obstacles / sizeof(Obstacle)},
                            {room.faces, sizeof room.faces / sizeof(Face)});
        collect_(collector);
        if (!collector.is_full()) {
            kept_ = {room.obstacles, collector.count()};
            kept_region_ = region;
            starts_enclosed_ = collector.is_enclosed;
        } else {
            starts_enclosed_ = is_enclosed({});
        }
        return collector.invalid;
    }

    HANTEI_DETAIL_INLINE const Tolerance& tolerance() const { return tolerance_; }
    HANTEI_DETAIL_INLINE bool starts_enclosed() const { return starts_enclosed_; }
    HANTEI_DETAIL_INLINE Span<const Obstacle> kept() const { return kept_; }
    Surroundings for_middle() const { return {collect_, tolerance_, true}; }

    HANTEI_DETAIL_RELEASE_INLINE bool has_kept(const Aabb<double>& region) const {
        return kept_region_.x1 <= region.x1 && kept_region_.y1 <= region.y1 && region.x2 <= kept_region_.x2 &&
               region.y2 <= kept_region_.y2;
    }

    // Calls `visit(obstacle)` for those that come within reach of a region. `visit` may ask again.
    template <class Visit>
    HANTEI_DETAIL_RELEASE_INLINE void for_each(const Aabb<double>& region, Visit visit) const {
        const Aabb<double> near_it = grown(region, tolerance_.reach);
        const auto if_near = [&](const Obstacle& obstacle) HANTEI_DETAIL_INLINE_LAMBDA {
            if (do_meet(obstacle.path, near_it)) visit(obstacle);
        };
        if (HANTEI_DETAIL_LIKELY(has_kept(region))) {
            for (const Obstacle& obstacle : kept_) if_near(obstacle);
        } else {
            collect_again(region, {}, Collector::Visit(&if_near));
        }
    }

    // Edges make no obstacle of an outline's inside.
    bool is_enclosed(const Place& place) const {
        const auto ignore = [](const Obstacle& /*obstacle*/) {};
        return collect_again(point_box(place.at), place, Collector::Visit(&ignore));
    }

    // How deep the shape is in any obstacle that is not one-way, or 0.
    HANTEI_DETAIL_RELEASE_INLINE double depth_at(const Place& place) const {
        double depth = 0;
        for_each(point_box(place.at), [&](const Obstacle& obstacle) HANTEI_DETAIL_INLINE_LAMBDA {
            if (!obstacle.is_one_way) depth = larger(depth, -obstacle.gap(place.seen_from(obstacle)));
        });
        return depth;
    }

private:
    // The second reach covers the rounding of the region to the game's numbers.
    HANTEI_DETAIL_RELEASE_INLINE Collector::Request request_for(const Aabb<double>& region,
                                                                const Place& probe) const {
        return {grown(region, times(tolerance_.reach, 2.0)), probe, tolerance_.least_thickness(),
                is_for_middle_};
    }

    HANTEI_DETAIL_NOINLINE bool collect_again(const Aabb<double>& region, const Place& probe,
                                              const Collector::Visit& visit) const {
        Obstacle obstacle;
        Face faces[most_faces];
        Collector collector(request_for(region, probe), {&obstacle, 1}, {faces, most_faces}, &visit);
        collect_(collector);
        return collector.is_enclosed;
    }

    Collect collect_;
    Tolerance tolerance_;
    bool is_for_middle_, starts_enclosed_ = false;
    Span<const Obstacle> kept_;
    Aabb<double> kept_region_{1, 1, 0, 0};
};

}  // namespace hantei::detail::mover
