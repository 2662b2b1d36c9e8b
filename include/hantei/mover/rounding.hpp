// From the end of a move to one that is still outside every solid in the game's own numbers.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>

#include "caster.hpp"
#include "coarse.hpp"

namespace hantei::detail::mover {

// How a rounded end lies among the solids. One that is `squeezed` is outside, but too near for any rounding.
enum class Fit { clear, squeezed, inside };

// Floating coordinates: backs away, by the skin width, from the surfaces which the game's rounding could put
// the shape into. Where the numbers are coarse nothing rounds, and the shape stays right on the surface.
class FloatRounder : Caster {
public:
    HANTEI_DETAIL_INLINE FloatRounder(const Caster& caster, const Contacts& contacts, const Vec2d& wanted)
        : Caster(caster), contacts_(contacts), wanted_(wanted) {}

    HANTEI_DETAIL_RELEASE_INLINE Fit round(Vec2d& end) const {
        if (end.x != wanted_.x) end.x = without_noise(end.x, tolerance_);
        if (end.y != wanted_.y) end.y = without_noise(end.y, tolerance_);
        const double drift = times(tolerance_.error, MoveTolerance::most_drift);
        const bool is_near = around_.any_at(
            {end, 1}, [&](const Obstacle& obstacle, const Vec2d& point) HANTEI_DETAIL_INLINE_LAMBDA {
                return obstacle.face_gap(point) < (obstacle.is_moving ? tolerance_.skin : drift);
            });
        return is_near ? keep_skin(end) : Fit::clear;
    }

private:
    static constexpr int most_pushes = 6;

    struct Clearance {
        Vec2d normal;
        double gap;
        double margin;  // What is left of the gap after the game's rounding, at worst.
    };

    HANTEI_DETAIL_NOINLINE Fit keep_skin(Vec2d& at) const {
        Fit fit = Fit::squeezed;
        const Vec2d unpushed = at;
        Vec2d held{};  // The normal of the last push.
        for (int pushes = 0; pushes < most_pushes; ++pushes) {
            const Clearance tight = tightest(at);
            if (tight.margin == 0) return Fit::clear;
            const double needed = tolerance_.skin - tight.gap;
            HANTEI_DETAIL_ASSERT(needed > 0);
            Vec2d push = is_underfoot(tight.normal) ? slopes_.up() * (needed / slopes_.height(tight.normal))
                                                    : tight.normal * needed;
            if (dot(push, held) < 0) {
                const double sine = cross(held, tight.normal);
                if (std::abs(sine) < same_surface_sine) {
                    const double gap = gap_in_corridor(tight.normal, tolerance_.skin + tight.gap);
                    at += tight.normal * (gap - tight.gap);
                    // A move along an axis does not round across it.
                    if (times(tight.normal.x, tight.normal.y) == 0 ||
                        gap >= times(tolerance_.error, MoveTolerance::most_drift))
                        fit = Fit::clear;
                    break;
                }
                push = turned_left(held) * (needed / sine);
            }
            at += push;
            held = tight.normal;
        }
        if (!around_.overlaps({at, 1}, tolerance_.error)) return fit;
        // In a pocket that holds the shape on three sides or more, the pushes go round in circles.
        if (around_.overlaps({unpushed, 1}, tolerance_.error)) return Fit::inside;
        at = unpushed;
        return Fit::squeezed;
    }

    // With no room for both skins, the shape goes to the middle. An exact fit may seem to be off by a
    // rounding, which is then put down to the shape's side that is farther from the origin.
    double gap_in_corridor(const Vec2d& normal, double room) const {
        if (std::abs(room) > tolerance_.error) return room / 2;
        return dot(normal, scene().center()) > 0 ? 0 : room;
    }

    // The surface to back away from next. With none, its `margin` is 0.
    Clearance tightest(const Vec2d& at) const {
        const Aabb<double>& box = scene().bounds;
        const Vec2d drift{drift_of(at.x, box.x1, box.x2), drift_of(at.y, box.y1, box.y2)};
        Clearance tight{{}, 0, 0};
        around_.for_each(point_box(at), [&](const Obstacle& obstacle) {
            if (!counts(obstacle)) return;
            const Vec2d point = Place{at, 1}.seen_from(obstacle);
            Clearance widest{{}, 0, lowest<double>};
            const auto keep = [&](const Vec2d& normal, double gap) {
                const double own = dot(drift, Vec2d{std::abs(normal.x), std::abs(normal.y)});
                // The game rounds a moving solid too.
                const double closing = obstacle.is_moving ? dot(normal, obstacle.motion) : 0;
                const bool is_exact =
                    !obstacle.is_moving || (own == 0 && is_coarse(closing) && is_coarse(gap));
                const double margin = gap - (is_exact ? own : tolerance_.skin);
                if (margin > widest.margin) widest = {normal, gap, margin};
            };
            obstacle.for_each_gap(
                point, {}, [&](std::size_t k, double gap, double) { keep(obstacle.face(k).normal, gap); });
            if (widest.margin >= 0) return;
            const Obstacle::Feature nearest = obstacle.nearest(point);
            keep(nearest.normal, nearest.gap);
            if (widest.margin < -tolerance_.noise && (tight.margin == 0 || is_before(widest, tight)) &&
                (!obstacle.is_one_way || rests_on(obstacle, widest, at)))
                tight = widest;
        });
        return tight;
    }

    // The floor comes first, since a lift off that also clears the corners in its seams.
    bool is_before(const Clearance& p, const Clearance& q) const {
        if (is_underfoot(p.normal) != is_underfoot(q.normal)) return is_underfoot(p.normal);
        return p.margin == q.margin ? is_more_level(p.normal, q.normal) : p.margin < q.margin;
    }

    // A floor, or the corner of a step, is left along `up`, which keeps the motion across it in full.
    bool is_underfoot(const Vec2d& normal) const {
        return slopes_.is_floor(normal) ||
               (contacts_.on_floor && !contacts_.on_wall && slopes_.height(normal) > least_corner_cosine);
    }

    // Whether this is the top of a one-way obstacle, and the shape is on it, not on its way up through it.
    bool rests_on(const Owner& owner, const Clearance& top, const Vec2d& at) const {
        const bool is_in_flight =
            goes_toward(wanted_, owner.top) && !contacts_.on_floor && !contacts_.on_wall;
        return !is_in_flight && top.gap >= -tolerance_.touch && is_top(owner, top.normal, true) &&
               blocker({{at, 1}, -top.normal, 0});
    }

    // How far the game's rounding may move the shape on one axis.
    double drift_of(double motion, double low, double high) const {
        const bool is_exact = moves_exactly(motion, low, high, scene().numbers);
        return is_exact ? 0 : times(tolerance_.error, MoveTolerance::drift_on_axis);
    }

    const Contacts& contacts_;
    const Vec2d& wanted_;
};

// Where a slide has ended, and the velocity that it would go on with. That is zero in a corner.
struct SlideEnd {
    Vec2d at, velocity;
    bool was_pushed = false;  // Out of an overlap, or along by a moving solid.

    Vec2d heading() const { return velocity == Vec2d{} ? velocity : to_polar(velocity).direction; }
};

// Whole coordinates: picks a free point of the grid near the end of the move.
//
// The mover keeps no state, so a slide that is rounded to nothing is lost in every frame, and a step that the
// next frame takes back is jitter. One rule prevents both. A short step along a wall is tried out by making
// the next move from there, and is taken only if that ends further on than this one.
class GridRounder : Caster {
public:
    // Makes the same move from another start.
    using LookAhead = FunctionRef<SlideEnd(const Vec2d&)>;

    // `floor` is a normal or zero. `look_ahead` is null unless the shape's own motion has met a wall or a
    // ceiling.
    HANTEI_DETAIL_INLINE GridRounder(const Caster& caster, const SlideEnd& end, const Vec2d& floor,
                                     const LookAhead* look_ahead, double time = 1)
        : Caster(caster), end_(end), floor_(floor), look_ahead_(look_ahead), time_(time) {}

    HANTEI_DETAIL_RELEASE_INLINE std::optional<Vec2d> find() const {
        const Vec2d nearest = nearest_whole(end_.at);
        if (taxicab_length(nearest - end_.at) <= tolerance_.error && is_outside(nearest)) return nearest;
        return search();
    }

    // For an end that is whole and free: the nearest such point that has the full skin of every turning
    // solid, or in a tight place as much of that as it can.
    HANTEI_DETAIL_NOINLINE Vec2d clear_of_turning_solids() const {
        Candidate best{end_.at, 0};
        double widest = turning_gap(end_.at);
        for (int ring = 1; ring <= most_rings && (widest < turning_skin || ring * ring < best.cost); ++ring) {
            for (int y = -ring; y <= ring; ++y) {
                for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) {
                    const Vec2d point = end_.at + vec2_cast<double>(Vec2{x, y});
                    const double cost = cost_of(point, end_.at);
                    if (widest == turning_skin && cost >= best.cost) continue;
                    const double gap = turning_gap(point);
                    const bool is_wider = gap > widest && (gap == turning_skin || gap > widest + least_gain);
                    if ((is_wider || (gap == widest && cost < best.cost)) && is_reached(point)) {
                        best = {point, cost};
                        widest = gap;
                    }
                }
            }
        }
        return best.point;
    }

private:
    // A change across `up` costs more than any along it, among the points that are tried. Leaving the floor
    // costs more still.
    static constexpr double across_weight = 16, off_floor_cost = 2 * across_weight;

    // In a sharp nook the nearest free point lies back along the way. It is sought at first unit by unit.
    static constexpr double retreat_growth = 1.25;

    // Rounding alone can make a step of up to this many units along an axis.
    static constexpr double longest_short_step = 2;

    // A step that takes a slide on, or widens a gap, by less than this is mostly sideways.
    static constexpr double least_gain = 0.25;

    // A way of this many units gains the skin of a turning solid in a wedge of 10 degrees.
    static constexpr int most_rings = 9;

    struct Candidate {
        Vec2d point;
        double cost;
    };

    bool must_move() const { return look_ahead_ && end_.velocity != Vec2d{}; }

    HANTEI_DETAIL_RELEASE_INLINE bool is_outside(const Vec2d& point) const {
        return !around_.overlaps({point, time_}, smaller(tolerance_.touch, least_whole_overlap));
    }

    // To the nearest turning solid itself, up to the full skin.
    double turning_gap(const Vec2d& point) const {
        double least = turning_skin;
        around_.for_each(grown(point_box(point), turning_skin), [&](const Obstacle& obstacle) {
            if (obstacle.angle == 0 || !counts(obstacle)) return;
            const Obstacle::Feature side = obstacle.nearest(Place{point, time_}.seen_from(obstacle));
            if (!obstacle.is_one_way ||
                (side.gap >= -tolerance_.touch && is_top(obstacle, side.normal, true)))
                least = smaller(least, side.gap + double{obstacle.skin});
        });
        return least;
    }

    HANTEI_DETAIL_NOINLINE std::optional<Vec2d> search() const {
        const Vec2d target = must_move() ? paced_end() : end_.at;
        const double cost_of_staying = must_move() ? no_limit<double> : cost_of({}, target) - negligible_unit;
        const auto [way, length] = to_polar(end_.at);
        for (double back = 0; back < length + 1; back = larger(back + 1, times(back, retreat_growth))) {
            for (const auto& [point, cost] : candidates_near(end_.at - way * smaller(back, length), target)) {
                if (cost > cost_of_staying && is_outside({})) return Vec2d{};
                if (is_reached(point) && makes_progress(point)) return point;
            }
        }
        // A solid that has pushed the shape may have swept over its start.
        return (end_.was_pushed ? is_reached({}) : is_outside({})) ? std::optional(Vec2d{}) : std::nullopt;
    }

    // A steady slide would be rounded the same way in every frame. So it aims at a whole number of its
    // strides from the world's origin, and its position carries the error on, as in Bresenham's lines. One
    // that is slower than a unit a frame takes the shortest step there is.
    Vec2d paced_end() const {
        if (dot(end_.at, end_.at) < 1) return {};
        const auto [heading, stride] = to_polar(end_.velocity);
        HANTEI_DETAIL_ASSERT(stride > 0);
        const double along = dot(heading, scene().center() + end_.at);
        const double behind = times(nearest_whole(along / stride), stride) - along;
        return end_.at + heading * larger(-0.5, smaller(behind, 0.5));
    }

    double cost_of(const Vec2d& point, const Vec2d& target) const {
        const Vec2d side = slopes_.side(), change = point - end_.at;
        const bool keeps_across = std::abs(dot(side, nearest_whole(end_.at) - end_.at)) < negligible_unit;
        const bool is_off_floor =
            look_ahead_ && dot(floor_, change) > times(slopes_.height(floor_), tolerance_.hover);
        return dot(point - target, point - target) + (is_off_floor ? off_floor_cost : 0) +
               times(squared(dot(side, change)), keeps_across ? across_weight : 0);
    }

    // The 3 by 3 points round a place, the cheapest first. Those that tie are in an order that follows the
    // move, as in its mirror image.
    std::array<Candidate, 9> candidates_near(const Vec2d& place, const Vec2d& target) const {
        std::array<Candidate, 9> sorted{};
        std::size_t count = 0;
        const Vec2d signs{std::copysign(1.0, end_.at.x), std::copysign(1.0, end_.at.y)};
        for (const double y : {-signs.y, 0.0, signs.y}) {
            for (const double x : {-signs.x, 0.0, signs.x}) {
                const Vec2d point = nearest_whole(place) + Vec2d{x, y};
                const double cost = cost_of(point, target);
                std::size_t k = count++;
                for (; k > 0 && cost < sorted[k - 1].cost - negligible_unit; --k) sorted[k] = sorted[k - 1];
                sorted[k] = {point, cost};
            }
        }
        return sorted;
    }

    // A corner may hide a point from the end. The start then serves, unless a solid may have moved past it.
    bool is_reached(const Vec2d& point) const {
        const auto is_seen_from = [&](const Vec2d& from) {
            const auto [direction, length] = to_polar(point - from);
            return length <= tolerance_.error ||
                   taxicab_length(probe({from, time_}, direction, length).at - point) <= tolerance_.error;
        };
        return is_outside(point) && (is_seen_from(end_.at) || (look_ahead_ && is_seen_from({})));
    }

    // Two points cannot each be further on than the other, so they never take turns.
    bool makes_progress(const Vec2d& point) const {
        if (!look_ahead_ || larger(std::abs(point.x), std::abs(point.y)) > longest_short_step) return true;
        const SlideEnd next = (*look_ahead_)(point);
        const auto gain_along = [&](const Vec2d& heading) {
            return smaller(dot(next.at - end_.at, heading), dot(point, heading));
        };
        if (!must_move()) return gain_along(next.heading()) >= -tolerance_.error;
        return gain_along(end_.heading()) > least_gain &&
               dot(next.at - end_.at, next.heading()) >= -tolerance_.error;
    }

    SlideEnd end_;
    Vec2d floor_;
    const LookAhead* look_ahead_;
    double time_;
};

}  // namespace hantei::detail::mover
