// From the end of a move to one that is still outside every solid in the game's own numbers.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "caster.hpp"
#include "request.hpp"

namespace hantei::detail::mover {

// The nearest whole number. A library's `round` is a call, and beyond 2^52 every double is whole.
HANTEI_DETAIL_RELEASE_INLINE double nearest_whole(double value) {
    return std::abs(value) < 0x1p52
               ? static_cast<double>(static_cast<std::int64_t>(value + std::copysign(0.5, value)))
               : value;
}
HANTEI_DETAIL_INLINE Vec2d nearest_whole(const Vec2d& v) { return {nearest_whole(v.x), nearest_whole(v.y)}; }

// Floating coordinates: backs away, by the skin width, from the surfaces which the game's rounding could put
// the shape into. Where the numbers are coarse nothing rounds, and the shape stays right on the surface.
class FloatRounder {
public:
    HANTEI_DETAIL_INLINE FloatRounder(const Caster& caster, const Contacts& contacts, bool is_rising)
        : caster_(caster),
          slopes_(caster.slopes()),
          tolerance_(caster.tolerance()),
          bounds_(caster.scene().bounds),
          contacts_(contacts),
          is_rising_(is_rising) {}

    // Returns whether the shape is then outside every solid, as far as rounding can tell.
    HANTEI_DETAIL_RELEASE_INLINE bool round(Vec2d& end, const Vec2d& wanted) const {
        end = {without_noise(end.x, wanted.x), without_noise(end.y, wanted.y)};
        const double drift = times(tolerance_.error, MoveTolerance::most_drift);
        const bool is_near = caster_.surroundings().any_at(
            {end, 1}, [&](const Obstacle& obstacle, const Vec2d& point) HANTEI_DETAIL_INLINE_LAMBDA {
                return obstacle.face_gap(point) < (obstacle.is_moving ? tolerance_.skin : drift);
            });
        return !is_near || back_away(end);
    }

private:
    static constexpr int most_pushes = 6;

    struct Clearance {
        Vec2d normal;
        double gap;
        double spare;  // What is left of the gap after the game's rounding, at worst.
    };

    HANTEI_DETAIL_RELEASE_INLINE static double nearest_coarse(double value) {
        return times(nearest_whole(value / coarse_step), coarse_step);
    }
    HANTEI_DETAIL_RELEASE_INLINE static bool is_coarse(double value) {
        return nearest_coarse(value) == value;
    }

    // A time of impact is rounded even where the place of the impact is a coarse number.
    HANTEI_DETAIL_RELEASE_INLINE double without_noise(double end, double wanted) const {
        const double coarse = nearest_coarse(end);
        return end != wanted && std::abs(end - coarse) <= tolerance_.noise ? coarse : end;
    }

    HANTEI_DETAIL_NOINLINE bool back_away(Vec2d& at) const {
        Vec2d held{};  // The normal of the last push.
        for (int pushes = 0; pushes < most_pushes; ++pushes) {
            const Clearance tight = tightest(at);
            if (tight.spare == 0) return true;
            const double needed = tolerance_.skin - tight.gap;
            HANTEI_DETAIL_ASSERT(needed > 0);
            Vec2d push = is_underfoot(tight.normal) ? slopes_.up() * (needed / slopes_.height(tight.normal))
                                                    : tight.normal * needed;
            if (dot(push, held) < 0) {
                const double sine = cross(held, tight.normal);
                if (std::abs(sine) < same_surface_sine) {
                    at += tight.normal *
                          (gap_in_corridor(tight.normal, tolerance_.skin + tight.gap) - tight.gap);
                    break;
                }
                push = turned_left(held) * (needed / sine);
            }
            at += push;
            held = tight.normal;
        }
        return !caster_.surroundings().overlaps({at, 1}, tolerance_.error);
    }

    // With no room for both skins, the shape goes to the middle. An exact fit may seem to be off by a
    // rounding, which is then put down to the shape's side that is farther from the origin.
    double gap_in_corridor(const Vec2d& normal, double room) const {
        if (std::abs(room) > tolerance_.error) return room / 2;
        return dot(normal, Vec2d{bounds_.x1 + bounds_.x2, bounds_.y1 + bounds_.y2}) > 0 ? 0 : room;
    }

    // The surface to back away from next. With none, its `spare` is 0.
    Clearance tightest(const Vec2d& at) const {
        const Vec2d drift{drift_of(at.x, bounds_.x1, bounds_.x2), drift_of(at.y, bounds_.y1, bounds_.y2)};
        Clearance tight{{}, 0, 0};
        caster_.surroundings().for_each(point_box(at), [&](const Obstacle& obstacle) {
            if (!caster_.counts(obstacle)) return;
            const Vec2d point = Place{at, 1}.seen_from(obstacle);
            Clearance widest{{}, 0, lowest<double>};
            const auto keep = [&](const Vec2d& normal, double gap) {
                const double own = dot(drift, Vec2d{std::abs(normal.x), std::abs(normal.y)});
                // The game rounds a moving solid too.
                const double closing = obstacle.is_moving ? dot(normal, obstacle.motion) : 0;
                const bool is_exact = !obstacle.is_moving || !moves_along(obstacle, normal) ||
                                      (own == 0 && is_coarse(closing) && is_coarse(gap));
                const double spare = gap - (is_exact ? own : tolerance_.skin);
                if (spare > widest.spare) widest = {normal, gap, spare};
            };
            obstacle.for_each_gap(
                point, {}, [&](std::size_t k, double gap, double) { keep(obstacle.face(k).normal, gap); });
            if (widest.spare >= 0) return;
            const Obstacle::Feature nearest = obstacle.nearest(point);
            keep(nearest.normal, nearest.gap);
            if (widest.spare < -tolerance_.noise && (tight.spare == 0 || is_before(widest, tight)) &&
                (!obstacle.is_one_way || holds(widest, at)))
                tight = widest;
        });
        return tight;
    }

    // The floor comes first, since a lift off that also clears the corners in its seams.
    bool is_before(const Clearance& p, const Clearance& q) const {
        if (is_underfoot(p.normal) != is_underfoot(q.normal)) return is_underfoot(p.normal);
        return p.spare == q.spare ? is_more_level(p.normal, q.normal) : p.spare < q.spare;
    }

    // A floor, or the corner of a step, is left along `up`, which keeps the motion across it in full.
    bool is_underfoot(const Vec2d& normal) const {
        return slopes_.is_floor(normal) ||
               (contacts_.on_floor && !contacts_.on_wall && slopes_.height(normal) > least_corner_cosine);
    }

    // Whether an obstacle moves on an axis that this normal has a part of.
    static bool moves_along(const Obstacle& obstacle, const Vec2d& normal) {
        return times(normal.x, obstacle.motion.x) != 0 || times(normal.y, obstacle.motion.y) != 0;
    }

    // Whether this is the top of a one-way obstacle, and the shape is on it, not on its way up through it.
    bool holds(const Clearance& top, const Vec2d& at) const {
        const bool is_in_flight = is_rising_ && !contacts_.on_floor && !contacts_.on_wall;
        return !is_in_flight && top.gap >= -tolerance_.touch && caster_.is_top(top.normal, true) &&
               caster_.blocker({{at, 1}, -top.normal, 0});
    }

    // How far the game's rounding may move the shape on one axis.
    double drift_of(double motion, double low, double high) const {
        const auto is_kept = [&](double value) {
            const bool is_float = caster_.scene().numbers == Numbers::floats;
            return is_float ? double{converted<float>(value)} == value
                            : std::abs(value) < coarse_step * 0x1p53;
        };
        const bool is_exact =
            motion == 0 || (is_coarse(motion) && is_coarse(low) && is_coarse(high) && is_kept(motion) &&
                            is_kept(low + motion) && is_kept(high + motion));
        return is_exact ? 0 : times(tolerance_.error, MoveTolerance::drift_on_axis);
    }

    const Caster& caster_;
    const Slopes& slopes_;
    const MoveTolerance& tolerance_;
    const Aabb<double>& bounds_;
    const Contacts& contacts_;
    bool is_rising_;
};

// Whole coordinates: picks a free point of the grid near the end of the move.
class GridRounder {
public:
    // Each may be zero.
    struct Bias {
        // The move has to gain this way. If every frame gains none can repeat, so rounding makes no jitter.
        Vec2d forward;

        // A wall has stopped a walk this way. Rounding on would leave the shape on that wall, off the floor.
        Vec2d blocked;

        // The velocity along the floor or the latest wall. A step of one unit against it would be taken back.
        Vec2d slide{};

        // Whether that wall leads on. The next frame would start from the same place if the slide were
        // rounded to nothing, and so would every frame after it.
        bool must_move = false;
    };

    HANTEI_DETAIL_INLINE GridRounder(const Caster& caster, const Vec2d& end, const Bias& bias)
        : caster_(caster), end_(end), bias_(bias) {}

    HANTEI_DETAIL_RELEASE_INLINE std::optional<Vec2d> find() const {
        const Vec2d nearest = nearest_whole(end_);
        if (taxicab_length(nearest - end_) <= caster_.tolerance().error && is_outside(nearest))
            return nearest;
        return search();
    }

private:
    // Makes a change across `up` cost more than any along it, among the points that are tried.
    static constexpr double across_weight = 16;

    // In a sharp nook the nearest free point lies back along the way. It is sought at first unit by unit.
    static constexpr double retreat_growth = 1.25;

    HANTEI_DETAIL_RELEASE_INLINE bool is_outside(const Vec2d& point) const {
        return !caster_.surroundings().overlaps({point, 1},
                                                smaller(caster_.tolerance().touch, least_whole_overlap));
    }

    bool is_allowed(const Vec2d& point) const {
        if (point != Vec2d{} && bias_.forward != Vec2d{} && dot(point, bias_.forward) <= 0) return false;
        // The next frame would take such a step back.
        const bool is_recoil = smaller(dot(point, bias_.blocked), dot(point, bias_.slide)) < 0 &&
                               larger(std::abs(point.x), std::abs(point.y)) <= 1;
        if (!is_outside(point) || (is_recoil && is_outside({}))) return false;
        const auto [direction, length] = to_polar(point - end_);
        const double error = caster_.tolerance().error;
        return length <= error ||
               taxicab_length(caster_.probe({end_, 1}, direction, length).at - point) <= error;
    }

    HANTEI_DETAIL_NOINLINE std::optional<Vec2d> search() const {
        HANTEI_DETAIL_ASSERT(!bias_.must_move || bias_.forward != Vec2d{});
        const auto [way, length] = to_polar(end_);
        for (double back = 0; back < length + 1; back = larger(back + 1, times(back, retreat_growth))) {
            const auto found = best_around(end_ - way * smaller(back, length));
            if (found) return *found == Vec2d{} && bias_.must_move ? least_step() : *found;
        }
        return is_outside({}) ? std::optional(Vec2d{}) : std::nullopt;
    }

    // One unit along an axis, which is the slowest that a whole shape can go. It is zero if neither is free.
    Vec2d least_step() const {
        const Vec2d& way = bias_.forward;
        const Vec2d along_x{std::copysign(1.0, way.x), 0}, along_y{0, std::copysign(1.0, way.y)};
        const bool is_x_first = std::abs(way.x) >= std::abs(way.y);
        for (const Vec2d& step : {is_x_first ? along_x : along_y, is_x_first ? along_y : along_x}) {
            if (is_allowed(step)) return step;
        }
        return {};
    }

    // The cheapest allowed one of the 3 by 3 points round a place.
    std::optional<Vec2d> best_around(const Vec2d& place) const {
        const Vec2d middle = nearest_whole(place), side = caster_.slopes().side();
        const bool keeps_across = std::abs(dot(side, middle - place)) < negligible_unit;
        // Of points that tie, the one that is further on wins. In a nook that would make two take turns.
        const Vec2d tie_break =
            to_polar(end_).direction * (bias_.blocked == Vec2d{} ? negligible_unit : -negligible_unit);
        Vec2d points[9];
        double costs[9];
        std::size_t count = 0;
        // Of points that still tie the first wins, so their order follows the move, as in its mirror image.
        const Vec2d signs{std::copysign(1.0, end_.x), std::copysign(1.0, end_.y)};
        for (const double y : {-signs.y, 0.0, signs.y}) {
            for (const double x : {-signs.x, 0.0, signs.x}) {
                const Vec2d point = middle + Vec2d{x, y}, error = point - place;
                costs[count] = dot(error, error) +
                               times(squared(dot(side, error)), keeps_across ? across_weight : 0) -
                               dot(error, tie_break);
                if (dot(error, bias_.blocked) > times(taxicab_length(bias_.blocked), negligible_unit))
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
