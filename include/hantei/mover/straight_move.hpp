// The commonest move by far: one straight line, through the air or along the floor that the shape stands on.
//
// It is proved free by a separating line for each obstacle: the floor's own, or a face that has both ends of
// the move well outside it. Whatever cannot be proved in this way is left to the slider, which would find the
// same line in six passes over the obstacles instead of two.
#pragma once

#include <cstddef>
#include <cstdint>

#include "request.hpp"
#include "rounding.hpp"
#include "trail.hpp"

namespace hantei::detail::mover {

class StraightMove {
public:
    HANTEI_DETAIL_INLINE StraightMove(const Surroundings& surroundings, const MoveRequest& request)
        : around_(surroundings),
          slopes_(request.slopes),
          tolerance_(surroundings.tolerance()),
          request_(request) {}

    // Returns whether the move is straight, and needs no rounding.
    HANTEI_DETAIL_RELEASE_INLINE bool find() {
        const Vec2d& motion = request_.motion;
        if (around_.starts_enclosed() || request_.drop_through) return false;
        end_ = motion;
        Vec2d snapped = motion;
        if (slopes_.has_up() && !slopes_.is_rising(motion)) {
            on_floor_ = find_floor(motion);
            snapped = on_floor_ ? end_ : motion - slopes_.up() * (request_.snap + tolerance_.hover);
        }
        if (!around_.has_kept(
                box_around(box_around(point_box(Vec2d{}), point_box(end_)), point_box(snapped))))
            return false;

        // The game's rounding cannot change a gap to a level floor.
        const bool may_drift = on_floor_ && (times(end_.x, normal_.x) != 0 || times(end_.y, normal_.y) != 0);
        if (around_.scene().numbers == Numbers::whole && (may_drift || end_ != nearest_whole(end_)))
            return false;
        const double least_gap = may_drift ? times(tolerance_.error, MoveTolerance::most_drift) : 0;
        for (const Obstacle& obstacle : around_.kept()) {
            if (obstacle.is_moving) return false;
            if (on_floor_ && obstacle.gap_along(normal_, {}) >= least_gap) continue;
            if (!is_clear_of(obstacle, snapped)) return false;
        }
        return true;
    }

    // `trail` may be null.
    HANTEI_DETAIL_INLINE void report(MoveOutcome& outcome, Trail* trail) const {
        HANTEI_DETAIL_ASSERT(!on_floor_ || slopes_.is_floor(normal_));
        outcome.motion = end_;
        outcome.contacts.on_floor = on_floor_;
        outcome.contacts.floor_normal = normal_;
        if (trail && on_floor_) trail->add({}, {end_, 1}, normal_, object_);
    }

private:
    // Looks for a floor that the shape touches from start to end, away from its corners.
    HANTEI_DETAIL_RELEASE_INLINE bool find_floor(const Vec2d& motion) {
        for (const Obstacle& obstacle : around_.kept()) {
            std::size_t touched = 0;
            double widest = lowest<double>;
            obstacle.for_each_gap({}, {}, [&](std::size_t k, double gap, double) HANTEI_DETAIL_INLINE_LAMBDA {
                touched = gap > widest ? k : touched;
                widest = larger(widest, gap);
            });
            if (widest < 0 || widest > tolerance_.touch) continue;
            const Face face = obstacle.face(touched);
            if (!slopes_.is_floor(face.normal) || (obstacle.is_one_way && !face.is_of_q)) return false;
            // A motion that leaves a falling floor is put back on it only by the snap.
            if (dot(motion, face.normal) > times(request_.snap, slopes_.height(face.normal))) return false;
            const Vec2d end = along_floor(motion, face.normal, slopes_.up()),
                        along = turned_left(face.normal);
            const double way = dot(along, end);
            if (smaller(way, 0.0) - dot(along, face.from) <= tolerance_.touch ||
                dot(along, face.to) - larger(way, 0.0) <= tolerance_.touch)
                continue;
            end_ = end;
            normal_ = face.normal;
            object_ = obstacle.object;
            return true;
        }
        return false;
    }

    HANTEI_DETAIL_RELEASE_INLINE bool is_clear_of(const Obstacle& obstacle, const Vec2d& snapped) const {
        double widest = lowest<double>;
        obstacle.for_each_gap(
            {}, end_, [&](std::size_t k, double gap, double change) HANTEI_DETAIL_INLINE_LAMBDA {
                if (gap > tolerance_.touch)
                    widest = larger(widest, gap + smaller(change, dot(obstacle.face(k).normal, snapped)));
            });
        return widest > tolerance_.touch;
    }

    const Surroundings& around_;
    const Slopes& slopes_;
    const MoveTolerance& tolerance_;
    const MoveRequest& request_;
    Vec2d end_{}, normal_{};
    std::uint64_t object_ = 0;
    bool on_floor_ = false;
};

}  // namespace hantei::detail::mover
