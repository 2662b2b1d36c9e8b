// What the mover is asked and what it answers, whatever the game's types: which surfaces are floors, walls
// and ceilings, and what each leaves of a motion that goes into it. Normals point out of the surface.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "../core/config.hpp"
#include "../core/memory.hpp"
#include "../core/meta.hpp"
#include "../shapes/arithmetic.hpp"
#include "../shapes/precision.hpp"

namespace hantei::detail::mover {

// The steepest that the corner of a step can be and still hold a round foot. On a steeper one, keeping the
// motion across `up` would throw the shape upward.
inline constexpr double least_corner_cosine = 1.0 / 16;

// The motion across `up` is kept in full.
HANTEI_DETAIL_RELEASE_INLINE Vec2d along_floor(const Vec2d& motion, const Vec2d& normal, const Vec2d& up) {
    const Vec2d side = turned_left(up);
    const double across = dot(motion, side), tilt = dot(normal, side);
    HANTEI_DETAIL_ASSERT(tilt == 0 || dot(normal, up) > 0);
    return tilt == 0 ? side * across : side * across - up * (times(across, tilt) / dot(normal, up));
}

// A projection, with two exceptions on a steep slope, where walking would otherwise climb or hang on. The
// slope lifts nothing faster than it was rising already. And a falling shape that pushes against it so hard
// that it would slide down at less than half its speed slides as if it did not push at all.
inline Vec2d along_wall(const Vec2d& motion, const Vec2d& normal, const Vec2d& up) {
    const Vec2d tangent = turned_left(normal), projected = tangent * dot(motion, tangent);
    const double rise = dot(motion, up), lift = dot(projected, up);
    if (dot(normal, up) <= 0) return projected;
    if (rise > 0) return lift <= rise ? projected : projected * (rise / lift);
    const Vec2d slide = tangent * times(rise, dot(up, tangent));
    return lift <= dot(slide, up) / 2 ? projected : slide;
}

// An order of normals, for breaking ties. A mirror changes it only between two that are each other's image.
inline bool is_more_level(const Vec2d& p, const Vec2d& q) {
    return std::abs(p.x) != std::abs(q.x) ? std::abs(p.x) < std::abs(q.x) : comes_before(p, q);
}

// The normals of the latest walls and ceilings of a move. On a curve, those are the ones that lie ahead.
struct Walls {
    Vec2d normals[3]{};  // The latest is first, and spare ones are zero.

    HANTEI_DETAIL_RELEASE_INLINE void add(const Vec2d& normal) {
        if (normal == normals[0] || normal == normals[1]) return;
        normals[2] = normals[1];
        normals[1] = normals[0];
        normals[0] = normal;
    }
};

// A velocity that runs along one of the surfaces and into none, or else zero. A floor counts as level.
HANTEI_DETAIL_RELEASE_INLINE Vec2d clip_velocity(const Vec2d& velocity, const Vec2d& up, bool on_floor,
                                                 const Walls& walls) {
    const double least = times(taxicab_length(velocity), -move_rounding);
    const auto sinks = [&](const Vec2d& v) { return on_floor && dot(v, up) < least; };
    const Vec2d level = sinks(velocity) ? along_floor(velocity, up, up) : velocity;
    if (walls.normals[0] == Vec2d{}) return level;

    const auto is_free = [&](const Vec2d& v) {
        bool is_blocked = sinks(v);
        for (const Vec2d& normal : walls.normals) is_blocked = is_blocked || dot(v, normal) < least;
        return !is_blocked;
    };
    if (is_free(level)) return level;
    for (const Vec2d& normal : walls.normals) {
        const Vec2d along = along_wall(velocity, normal, up);
        if (dot(velocity, normal) < least && is_free(along)) return flushed(along);
    }
    return {};
}

HANTEI_DETAIL_RELEASE_INLINE double length_of(const Vec2d& v) { return square_root(dot(v, v)); }

// The unit vector along a finite one, or zero.
HANTEI_DETAIL_RELEASE_INLINE Vec2d direction_of(const Vec2d& v) {
    const double length = taxicab_length(v);
    return length == 0 || (length == 1 && (v.x == 0 || v.y == 0)) ? v : to_polar(v / length).direction;
}

HANTEI_DETAIL_INLINE bool goes_toward(const Vec2d& motion, const Vec2d& direction) {
    return dot(motion, direction) > times(taxicab_length(motion), least_rise);
}

class Slopes {
public:
    // Both are finite.
    HANTEI_DETAIL_RELEASE_INLINE Slopes(const Vec2d& up, double max_slope)
        : up_(direction_of(up)), max_slope_(max_slope), has_up_(up_ != Vec2d{}) {}

    HANTEI_DETAIL_INLINE bool has_up() const { return has_up_; }
    HANTEI_DETAIL_INLINE const Vec2d& up() const { return up_; }
    HANTEI_DETAIL_INLINE Vec2d side() const { return turned_left(up_); }
    HANTEI_DETAIL_INLINE double height(const Vec2d& v) const { return dot(v, up_); }
    HANTEI_DETAIL_INLINE bool is_rising(const Vec2d& motion) const { return goes_toward(motion, up_); }

    // Whether a surface would be a floor if `top` were up.
    HANTEI_DETAIL_RELEASE_INLINE bool faces(const Vec2d& normal, const Vec2d& top) const {
        const double cosine = dot(normal, top);
        return cosine >= 1 || (cosine > 0 && cosine >= steepest().x);
    }
    HANTEI_DETAIL_RELEASE_INLINE bool is_floor(const Vec2d& normal) const { return faces(normal, up_); }
    HANTEI_DETAIL_RELEASE_INLINE bool is_ceiling(const Vec2d& normal) const { return is_floor(-normal); }

    // The normal of the steepest floor that faces the same side as a wall.
    Vec2d steepest_toward(const Vec2d& normal) const {
        return up_ * steepest().x + side() * std::copysign(steepest().y, dot(normal, side()));
    }

private:
    // No motion across `up` could be kept on a floor that is upright.
    static constexpr double steepest_ever = 1.55;

    // Its cosine and sine. Most moves meet no slope, so they are worked out on demand.
    HANTEI_DETAIL_RELEASE_INLINE const Vec2d& steepest() const {
        if (steepest_.x == 0)
            steepest_ = cosine_and_sine(smaller(max_slope_ + slope_rounding, steepest_ever));
        return steepest_;
    }
    HANTEI_DETAIL_NOINLINE static Vec2d cosine_and_sine(double angle) {
        return vec2_cast<double>(unit_vector(converted<float>(angle)));
    }

    Vec2d up_{};
    double max_slope_;
    bool has_up_ = false;
    mutable Vec2d steepest_{};
};

// A motion and its MoveOptions, in raw units.
struct MoveRequest {
    Vec2d motion;
    Slopes slopes;
    double corner_slip = 0, snap = 0, step_height = 0;
    std::optional<double> max_push_out{};
    bool drop_through = false;
};

// What a game is told of the surfaces that stopped or held a move.
struct Contacts {
    // With the default one, GCC clears all the members by a `rep stos`, which takes 6% of a move.
    HANTEI_DETAIL_INLINE Contacts() {}  // NOLINT(modernize-use-equals-default)

    bool on_floor = false, on_wall = false, on_ceiling = false;
    Vec2d floor_normal{}, floor_motion{}, wall_normal{};
    Walls walls;
};

struct MoveOutcome {
    Vec2d motion{};
    Contacts contacts;
    bool is_stuck = false;
    std::size_t invalid = 0;
};

// One object of a call's sets. They are in order by set, and then by position.
struct ObjectKey {
    std::uint64_t set, position;

    bool operator==(const ObjectKey& other) const { return set == other.set && position == other.position; }
    bool operator<(const ObjectKey& other) const {
        return set != other.set ? set < other.set : position < other.position;
    }
};

// The default rest speed is this share of a ball's width plus height, or of a solid's depth.
inline constexpr double rest_share = 0.25;

// How much further from a surface a point may rest than another shape, in least thicknesses.
inline constexpr int point_resting_gap = 4;

// A ball's BounceOptions in raw units, and what has become of it so far. It takes about 16 KB.
class Flight {
public:
    struct Bounce {
        ObjectKey object;
        Vec2d normal;
    };

    Flight(double own_restitution, double own_friction, std::optional<double> own_rest_speed)
        : restitution(own_restitution), friction(own_friction), rest_speed(own_rest_speed) {}

    void start(const Vec2d& motion) {
        velocity = course = motion;
        fastest_surface = 0;
        count_ = 0;
    }

    // Returns whether there was room for it.
    bool add_bounce(const ObjectKey& object, const Vec2d& normal) {
        if (count_ == most_bounces) return false;
        bounces_[count_++] = {object, normal};
        return true;
    }

    Span<const Bounce> bounces() const { return {bounces_, count_}; }

    const double restitution, friction;
    const std::optional<double> rest_speed;
    double widest_reach = no_limit<double>;  // Of the square whose obstacles are kept.
    Vec2d velocity{};                        // For the next frame.
    Vec2d course{};              // For the rest of this one. It lacks a rebound that is held back.
    double fastest_surface = 0;  // The highest speed of those that it has met.

private:
    // Enough for a wedge of a third of a degree, or 1,000 units a frame in a corridor with 2 to spare.
    static constexpr std::size_t most_bounces = 512;

    Bounce bounces_[most_bounces];
    std::size_t count_ = 0;
};

// Is given an object and a normal, and returns whether to go on.
using ReportTouch = FunctionRef<bool(const ObjectKey&, const Vec2d&)>;

}  // namespace hantei::detail::mover
