// The surfaces that stopped or held a move, and the stretch that the shape went along each. It is kept for
// games that ask which objects were touched.
#pragma once

#include <cstddef>
#include <cstdint>

#include "caster.hpp"

namespace hantei::detail::mover {

class TouchLog : Caster {
public:
    enum Order { by_leg, by_object };

    HANTEI_DETAIL_INLINE explicit TouchLog(const Caster& caster) : Caster(caster) {}

    void clear() { count_ = 0; }

    // The owner's object has given the normal. Others that the leg touches are found later.
    void add(const Place& from, const Place& to, const Vec2d& normal, const Owner& owner) {
        const ObjectKey& object = owner.object;
        // A turning object has another normal in each interval, and keeps its first.
        for (std::size_t k = 0; owner.angle != 0 && k < count_; ++k) {
            if (legs_[k].object == object) return;
        }
        if (count_ > 0 && legs_[count_ - 1].normal == normal && legs_[count_ - 1].to.at == from.at) {
            legs_[count_ - 1].to = to;
            return;
        }
        // A long slide over a fine curve keeps its start and its end.
        if (count_ == most_legs) {
            for (std::size_t k = most_legs / 2; k + 1 < most_legs; ++k) legs_[k] = legs_[k + 1];
            --count_;
        }
        HANTEI_DETAIL_ASSERT(count_ < most_legs && object < no_object);
        legs_[count_++] = {from, to, normal, object};
    }

    // Reports each pair of an object and a normal once. It merges the legs' ascending lists of objects.
    void report(Order order, ReportTouch tell) const {
        ObjectKey next[most_legs];
        for (std::size_t k = 0; k < count_; ++k) next[k] = next_object(k, {});
        while (count_ > 0) {
            std::size_t leg = 0;
            for (std::size_t k = 1; k < count_; ++k) {
                if (next[k] < next[leg] && (order == by_object || next[leg] == no_object)) leg = k;
            }
            if (next[leg] == no_object || (is_new(leg, next[leg]) && !tell(next[leg], legs_[leg].normal)))
                return;
            next[leg] = next_object(leg, {next[leg].set, next[leg].position + 1});
        }
    }

private:
    static constexpr std::size_t most_legs = 32;
    HANTEI_DETAIL_PRIVATE static constexpr ObjectKey no_object{highest<std::uint64_t>, 0};

    struct Leg {
        Place from, to;
        Vec2d normal;
        ObjectKey object;
    };

    // Whether no leg before this one touches the object with the same normal.
    bool is_new(std::size_t leg, const ObjectKey& object) const {
        for (std::size_t k = 0; k < leg; ++k) {
            if (legs_[k].normal == legs_[leg].normal && next_object(k, object) == object) return false;
        }
        return true;
    }

    // The least object from `first` on that leg k touches.
    ObjectKey next_object(std::size_t k, const ObjectKey& first) const {
        const Leg& leg = legs_[k];
        ObjectKey least = leg.object < first ? no_object : leg.object;
        around_.for_each_along(leg.from.at, leg.to.at, [&](const Obstacle& obstacle) {
            if (!(obstacle.object < first) && obstacle.object < least && touches(leg, obstacle))
                least = obstacle.object;
        });
        return least;
    }

    // It is tested at the point of the leg that is nearest to the middle of its face.
    bool touches(const Leg& leg, const Obstacle& obstacle) const {
        const Vec2d along = turned_left(leg.normal), from = leg.from.seen_from(obstacle);
        const Vec2d middle = (obstacle.support(leg.normal + along * same_surface_sine) +
                              obstacle.support(leg.normal - along * same_surface_sine)) /
                             2;
        const double length = dot(along, leg.to.seen_from(obstacle) - from);
        const double share = length == 0 ? 0 : larger(0.0, smaller(dot(along, middle - from) / length, 1.0));
        const Place place{leg.from.at + (leg.to.at - leg.from.at) * share,
                          leg.from.time + times(leg.to.time - leg.from.time, share)};
        Surface own;
        offer_faces(own, obstacle, {place, -leg.normal, 0});
        return taxicab_length(own.normal - leg.normal) < same_surface_sine;
    }

    Leg legs_[most_legs];
    std::size_t count_ = 0;
};

}  // namespace hantei::detail::mover
