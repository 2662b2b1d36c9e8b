// The surfaces that stopped or held a move, and the stretch that the shape went along each. It is kept for
// games that ask which objects were touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "caster.hpp"

namespace hantei::detail::mover {

class Trail {
public:
    void clear() { count_ = 0; }

    // The `object` has given the normal. Others that the leg touches are found later.
    void add(const Place& from, const Place& to, const Vec2d& normal, std::uint64_t object) {
        if (count_ > 0 && legs_[count_ - 1].normal == normal && legs_[count_ - 1].to.at == from.at) {
            legs_[count_ - 1].to = to;
            return;
        }
        // A long slide over a fine curve keeps its start and its end.
        if (count_ == most_legs) {
            for (std::size_t k = most_legs / 2; k + 1 < most_legs; ++k) legs_[k] = legs_[k + 1];
            --count_;
        }
        legs_[count_++] = {from, to, normal, object};
    }

    // Calls `report(object, normal)` once for each object and normal, by leg and then by object.
    template <class Report>
    void for_each_touch(const Caster& caster, Report report) const {
        for (std::size_t k = 0; k < count_; ++k) {
            for (auto object = next_object(caster, legs_[k], 0); object;
                 object = next_object(caster, legs_[k], *object + 1)) {
                bool is_known = false;
                for (std::size_t earlier = 0; earlier < k && !is_known; ++earlier)
                    is_known = legs_[earlier].normal == legs_[k].normal &&
                               next_object(caster, legs_[earlier], *object) == object;
                if (!is_known) report(*object, legs_[k].normal);
            }
        }
    }

private:
    static constexpr std::size_t most_legs = 32;

    // Normals that differ by less than about this angle belong to one surface.
    static constexpr double same_angle = 1.0 / 64;

    struct Leg {
        Place from, to;
        Vec2d normal;
        std::uint64_t object;
    };

    // The least object from `first` on that a leg touches.
    static std::optional<std::uint64_t> next_object(const Caster& caster, const Leg& leg,
                                                    std::uint64_t first) {
        std::optional<std::uint64_t> least;
        if (leg.object >= first) least = leg.object;
        const Aabb<double> region = box_around(point_box(leg.from.at), point_box(leg.to.at));
        caster.surroundings().for_each(region, [&](const Obstacle& obstacle) {
            if (obstacle.object < first || (least && obstacle.object >= *least)) return;
            if (caster.counts(obstacle) && touches(caster, leg, obstacle)) least = obstacle.object;
        });
        return least;
    }

    // It is tested at the point of the leg that is nearest to the middle of its face.
    static bool touches(const Caster& caster, const Leg& leg, const Obstacle& obstacle) {
        if (obstacle.is_one_way && !caster.is_top(leg.normal, true)) return false;
        const Vec2d along = turned_left(leg.normal), from = leg.from.seen_from(obstacle);
        const Vec2d way = leg.to.seen_from(obstacle) - from;
        const Vec2d middle = (obstacle.lead(leg.normal + along * same_angle) +
                              obstacle.lead(leg.normal - along * same_angle)) /
                             2;
        const double length = dot(along, way);
        const double share = length == 0 ? 0 : larger(0.0, smaller(dot(along, middle - from) / length, 1.0));
        const Vec2d point = from + way * share, normal = leg.normal;
        const Tolerance& tolerance = caster.tolerance();
        const Feature nearest = obstacle.nearest(point);
        if (nearest.gap > tolerance.reach || nearest.gap < -tolerance.slack) return false;
        if (obstacle.radius > 0) return taxicab_length(nearest.normal - normal) < same_angle;
        bool has_face = false;
        obstacle.for_each_gap(point, {}, [&](std::size_t k, double gap, double /*change*/) {
            has_face = has_face || (gap >= -tolerance.slack &&
                                    taxicab_length(obstacle.face(k).normal - normal) < same_angle);
        });
        return has_face && obstacle.is_pierced(point, normal, tolerance.error);
    }

    Leg legs_[most_legs];
    std::size_t count_ = 0;
};

}  // namespace hantei::detail::mover
