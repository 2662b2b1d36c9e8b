// From the end of a move to one that is still outside every solid in the game's own numbers.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "caster.hpp"

namespace hantei::detail::mover {

// Floating coordinates: backs away from the surfaces which the game's rounding could put the shape into.
class Settler {
public:
    // The shape starts within `bounds`.
    HANTEI_DETAIL_INLINE Settler(const Caster& caster, const Aabb<double>& bounds, bool is_float,
                                 bool is_rising)
        : caster_(caster),
          tolerance_(caster.tolerance()),
          bounds_(bounds),
          is_float_(is_float),
          is_rising_(is_rising) {}

    // Returns whether the shape is then outside every solid, as far as rounding can tell.
    HANTEI_DETAIL_RELEASE_INLINE bool settle(Vec2d& at) const {
        bool is_near = false;
        caster_.surroundings().for_each(
            point_box(at), [&](const Obstacle& obstacle) HANTEI_DETAIL_INLINE_LAMBDA {
                is_near =
                    is_near || obstacle.face_gap(Place{at, 1}.seen_from(obstacle)) <
                                   (obstacle.is_moving ? tolerance_.skin
                                                       : times(tolerance_.error, Tolerance::most_drift));
            });
        return !is_near || back_away(at);
    }

private:
    // Two surfaces whose normals have a cross product below this make a corridor, not a corner.
    static constexpr double least_corner_sine = 1.0 / 64;

    static constexpr int most_pushes = 6;

    struct Clearance {
        Vec2d normal;
        double gap;
        double spare;  // What is left of the gap after the game's rounding, at worst.
    };

    HANTEI_DETAIL_NOINLINE bool back_away(Vec2d& at) const {
        std::optional<Clearance> held;
        for (int pushes = 0; pushes < most_pushes; ++pushes) {
            const Clearance tight = tightest(at);
            if (tight.spare >= times(tolerance_.error, -Tolerance::own_drift)) return true;
            const double needed = tolerance_.skin - tight.gap;
            const Slopes& slopes = caster_.slopes();
            Vec2d push = slopes.is_floor(tight.normal) ? slopes.up() * (needed / slopes.height(tight.normal))
                                                       : tight.normal * needed;
            if (held && dot(push, held->normal) < 0) {
                const double sine = cross(held->normal, tight.normal);
                if (std::abs(sine) < least_corner_sine) {
                    at += tight.normal *
                          (gap_in_corridor(tight.normal, tolerance_.skin + tight.gap) - tight.gap);
                    break;
                }
                push = turned_left(held->normal) * (needed / sine);
            }
            at += push;
            held = tight;
        }
        return caster_.surroundings().depth_at({at, 1}) <= tolerance_.error;
    }

    // With no room for both skins, the shape goes to the middle. An exact fit may seem to be off by a
    // rounding, which is then put down to the shape's side that is farther from the origin.
    double gap_in_corridor(const Vec2d& normal, double room) const {
        if (std::abs(room) > tolerance_.error) return room / 2;
        return dot(normal, Vec2d{bounds_.x1 + bounds_.x2, bounds_.y1 + bounds_.y2}) > 0 ? 0 : room;
    }

    Clearance tightest(const Vec2d& at) const {
        const Vec2d drift{drift_of(at.x, bounds_.x1, bounds_.x2), drift_of(at.y, bounds_.y1, bounds_.y2)};
        Clearance tight{{}, 0, 0};
        caster_.surroundings().for_each(point_box(at), [&](const Obstacle& obstacle) {
            if (!caster_.counts(obstacle)) return;
            const Vec2d point = Place{at, 1}.seen_from(obstacle);
            Clearance widest{{}, 0, lowest<double>};
            const auto keep = [&](const Vec2d& normal, double gap) {
                // The game rounds a moving solid too.
                const bool drifts =
                    times(normal.x, obstacle.motion.x) != 0 || times(normal.y, obstacle.motion.y) != 0;
                const double spare =
                    gap -
                    (drifts ? tolerance_.skin : dot(drift, Vec2d{std::abs(normal.x), std::abs(normal.y)}));
                if (spare > widest.spare) widest = {normal, gap, spare};
            };
            obstacle.for_each_gap(
                point, {}, [&](std::size_t k, double gap, double) { keep(obstacle.face(k).normal, gap); });
            const Feature nearest = obstacle.nearest(point);
            keep(nearest.normal, nearest.gap);
            if (obstacle.is_one_way && !holds(widest, at)) return;
            if (widest.spare == tight.spare ? comes_before(widest.normal, tight.normal)
                                            : widest.spare < tight.spare)
                tight = widest;
        });
        return tight;
    }

    // Whether this is the top of a one-way obstacle, and the shape is on it.
    bool holds(const Clearance& top, const Vec2d& at) const {
        return !is_rising_ && top.spare < 0 && top.gap >= -tolerance_.slack &&
               caster_.is_top(top.normal, true) && caster_.blocker({{at, 1}, -top.normal, 0});
    }

    // How far the game's rounding may move the shape on one axis. A sum that is exact does not move it.
    double drift_of(double motion, double low, double high) const {
        const auto rounded = [&](double value) {
            return is_float_ ? double{converted<float>(value)} : unfused(value);
        };
        const bool is_exact =
            motion == 0 || (rounded(motion) == motion && rounded(low + motion) - low == motion &&
                            rounded(high + motion) - high == motion);
        return is_exact ? 0 : times(tolerance_.error, Tolerance::drift_on_axis);
    }

    const Caster& caster_;
    const Tolerance& tolerance_;
    const Aabb<double>& bounds_;
    bool is_float_, is_rising_;
};

// The nearest whole number. A library's `round` is a call, and beyond 2^52 every double is whole.
HANTEI_DETAIL_RELEASE_INLINE double nearest_whole(double value) {
    return std::abs(value) < 0x1p52
               ? static_cast<double>(static_cast<std::int64_t>(value + std::copysign(0.5, value)))
               : value;
}

// Whole coordinates: picks a free point of the grid near the end of the move.
class GridRounder {
public:
    // Either may be zero.
    struct Bias {
        // The move has to gain this way. If every frame gains none can repeat, so rounding makes no jitter.
        Vec2d forward;

        // A wall has stopped a walk this way. Rounding on would leave the shape on that wall, off the floor.
        Vec2d blocked;
    };

    HANTEI_DETAIL_INLINE GridRounder(const Caster& caster, const Vec2d& end, const Bias& bias)
        : caster_(caster), end_(end), bias_(bias) {}

    HANTEI_DETAIL_RELEASE_INLINE std::optional<Vec2d> find() const {
        const Vec2d nearest{nearest_whole(end_.x), nearest_whole(end_.y)};
        if (taxicab_length(nearest - end_) <= caster_.tolerance().error && is_outside(nearest))
            return nearest;
        return search();
    }

private:
    // Less than any overlap of whole shapes that are under 2^24 across, and more than the mover's errors.
    static constexpr double most_depth = 0x1p-24;

    // Distances below this, in units of the grid, are the mover's errors.
    static constexpr double negligible = 0x1p-10;

    // Makes a change across `up` cost more than any along it, among the points that are tried.
    static constexpr double across_weight = 16;

    // In a sharp nook the nearest free point lies back along the way. It is sought at first unit by unit.
    static constexpr double retreat_growth = 1.25;

    HANTEI_DETAIL_RELEASE_INLINE bool is_outside(const Vec2d& point) const {
        return caster_.surroundings().depth_at({point, 1}) <= smaller(caster_.tolerance().slack, most_depth);
    }

    bool is_allowed(const Vec2d& point) const {
        if (point != Vec2d{} && bias_.forward != Vec2d{} && dot(point, bias_.forward) <= 0) return false;
        // The next frame would take such a step back.
        const bool is_recoil =
            dot(point, bias_.blocked) < 0 && larger(std::abs(point.x), std::abs(point.y)) <= 1;
        if (!is_outside(point) || (is_recoil && is_outside({}))) return false;
        const auto [direction, length] = to_polar(point - end_);
        const double error = caster_.tolerance().error;
        return length <= error ||
               taxicab_length(caster_.probe({end_, 1}, direction, length).at - point) <= error;
    }

    HANTEI_DETAIL_NOINLINE std::optional<Vec2d> search() const {
        const auto [way, length] = to_polar(end_);
        for (double back = 0; back < length + 1; back = larger(back + 1, times(back, retreat_growth))) {
            if (const auto found = best_around(end_ - way * smaller(back, length))) return found;
        }
        return is_outside({}) ? std::optional(Vec2d{}) : std::nullopt;
    }

    // The cheapest allowed one of the 3 by 3 points round a place.
    std::optional<Vec2d> best_around(const Vec2d& place) const {
        const Vec2d middle{nearest_whole(place.x), nearest_whole(place.y)}, side = caster_.slopes().side();
        const bool keeps_across = std::abs(dot(side, middle - place)) < negligible;
        // Of points that tie, the one that is further on wins. In a nook that would make two take turns.
        const Vec2d tie_break =
            to_polar(end_).direction * (bias_.blocked == Vec2d{} ? negligible : -negligible);
        Vec2d points[9];
        double costs[9];
        std::size_t count = 0;
        for (const double y : {-1, 0, 1}) {
            for (const double x : {-1, 0, 1}) {
                const Vec2d point = middle + Vec2d{x, y}, error = point - place;
                costs[count] = dot(error, error) +
                               times(squared(dot(side, error)), keeps_across ? across_weight : 0) -
                               dot(error, tie_break);
                if (dot(error, bias_.blocked) > times(taxicab_length(bias_.blocked), negligible))
                    costs[count] += across_weight;
                points[count++] = point;
            }
        }
        for (; count > 0; --count) {
            std::size_t best = 0;
            for (std::size_t k = 1; k < count; ++k) best = costs[k] < costs[best] ? k : best;
            if (is_allowed(points[best])) return points[best];
            points[best] = points[count - 1];
            costs[best] = costs[count - 1];
        }
        return std::nullopt;
    }

    const Caster& caster_;
    Vec2d end_;
    Bias bias_;
};

}  // namespace hantei::detail::mover
