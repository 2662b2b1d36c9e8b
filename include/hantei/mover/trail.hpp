// The surfaces that stopped or held a move, and the stretch that the shape went along each. It is kept for
// games that ask which objects were touched.
#pragma once

#include <cstddef>
#include <cstdint>

#include "caster.hpp"
#include "request.hpp"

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
        HANTEI_DETAIL_ASSERT(count_ < most_legs && object != no_object);
        legs_[count_++] = {from, to, normal, object};
    }

    // These two report each pair of an object and a normal once.
    void report_by_leg(const Caster& caster, ReportTouch report) const {
        for (std::size_t k = 0; k < count_; ++k) {
            for (auto object = next_object(caster, k, 0); object != no_object;
                 object = next_object(caster, k, object + 1)) {
                if (is_new(caster, k, object) && !report(object, legs_[k].normal)) return;
            }
        }
    }

    void report_by_object(const Caster& caster, ReportTouch report) const {
        for (std::uint64_t first = 0;;) {
            std::uint64_t object = no_object;
            for (std::size_t k = 0; k < count_; ++k) object = smaller(object, next_object(caster, k, first));
            if (object == no_object) return;
            for (std::size_t k = 0; k < count_; ++k) {
                const bool is_reported =
                    next_object(caster, k, object) == object && is_new(caster, k, object);
                if (is_reported && !report(object, legs_[k].normal)) return;
            }
            first = object + 1;
        }
    }

private:
    static constexpr std::size_t most_legs = 32;
    static constexpr std::uint64_t no_object = highest<std::uint64_t>;

    struct Leg {
        Place from, to;
        Vec2d normal;
        std::uint64_t object;
    };

    // Whether no leg before this one touches the object with the same normal.
    bool is_new(const Caster& caster, std::size_t leg, std::uint64_t object) const {
        for (std::size_t k = 0; k < leg; ++k) {
            if (legs_[k].normal == legs_[leg].normal && next_object(caster, k, object) == object)
                return false;
        }
        return true;
    }

    // The least object from `first` on that leg k touches.
    std::uint64_t next_object(const Caster& caster, std::size_t k, std::uint64_t first) const {
        const Leg& leg = legs_[k];
        std::uint64_t least = leg.object >= first ? leg.object : no_object;
        const Aabb<double> region = box_around(point_box(leg.from.at), point_box(leg.to.at));
        caster.surroundings().for_each(region, [&](const Obstacle& obstacle) {
            if (obstacle.object >= first && obstacle.object < least && touches(caster, leg, obstacle))
                least = obstacle.object;
        });
        return least;
    }

    // It is tested at the point of the leg that is nearest to the middle of its face.
    static bool touches(const Caster& caster, const Leg& leg, const Obstacle& obstacle) {
        const Vec2d along = turned_left(leg.normal), from = leg.from.seen_from(obstacle);
        const Vec2d middle = (obstacle.support(leg.normal + along * same_surface_sine) +
                              obstacle.support(leg.normal - along * same_surface_sine)) /
                             2;
        const double length = dot(along, leg.to.seen_from(obstacle) - from);
        const double share = length == 0 ? 0 : larger(0.0, smaller(dot(along, middle - from) / length, 1.0));
        const Place place{leg.from.at + (leg.to.at - leg.from.at) * share,
                          leg.from.time + times(leg.to.time - leg.from.time, share)};
        if (!caster.blocks(obstacle, place, -leg.normal)) return false;

        const Vec2d point = place.seen_from(obstacle);
        const auto is_alike = [&](const Face& face) {
            return taxicab_length(face.normal - leg.normal) < same_surface_sine &&
                   (!obstacle.is_one_way || caster.holds(obstacle, place, face));
        };
        if (obstacle.radius > 0) {
            const Obstacle::Feature nearest = obstacle.nearest(point);
            return is_alike({nearest.normal, {}, {}, 0, obstacle.face(nearest.face).is_of_q});
        }
        bool has_face = false;
        obstacle.for_each_gap(point, {}, [&](std::size_t k, double gap, double /*change*/) {
            has_face = has_face || (gap >= -caster.tolerance().touch && is_alike(obstacle.face(k)));
        });
        return has_face;
    }

    Leg legs_[most_legs];
    std::size_t count_ = 0;
};

}  // namespace hantei::detail::mover
