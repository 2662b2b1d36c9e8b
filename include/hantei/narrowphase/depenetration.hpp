// The shortest move that takes a shape out of solids, however many and however concave they are.
//
// Rays from the start, in all directions, find free places. From each of those the shape slides back toward
// the start, and so comes to the nearest point of that face or nook. The nearest of them all wins. A ray ends
// as soon as it is too long to win, so after the first few they cost little.
//
// Places are moves of the shape, which starts at the origin. A `Space` has:
//
//   blocked_length(place, direction, limit)   0 if the place is free. Otherwise a length along the unit
//                                             vector that is all blocked; any above `limit` serves as well.
//   cast(place, motion)                       the Entry of an open sweep from a free place
//   accepts(place)                            whether a free place may be the answer
#pragma once

#include <optional>

#include "../core/config.hpp"
#include "difference.hpp"

namespace hantei::detail {

template <class Space, class F>
class Depenetration {
public:
    // Lengths that differ by less than `tolerance` tie, and no answer is longer than `limit`.
    Depenetration(const Space& space, F limit, F tolerance)
        : space_(space), tolerance_(tolerance), shortest_(limit) {
        HANTEI_DETAIL_ASSERT(limit >= 0 && tolerance >= 0);
    }

    const std::optional<Vec2<F>>& best() const { return best_; }

    void try_ray(const Vec2<F>& direction) {
        const std::optional<Vec2<F>> free_place = first_free_place(direction);
        if (!free_place) return;
        const Vec2<F> place = slid_back(*free_place);
        const F length = to_polar(place).length;
        if (length > shortest_ + (best_ ? -tolerance_ : tolerance_) || !space_.accepts(place)) return;
        shortest_ = length;
        best_ = place;
    }

    // Of ways that tie the first stays. These start with `up`, and then go square to it.
    void try_all_round(Vec2<F> up) {
        for (const Vec2<double>& turn : turns) {
            for (int quarter = 0; quarter < 4; ++quarter, up = turned_left(up))
                try_ray(up * static_cast<F>(turn.x) + turned_left(up) * static_cast<F>(turn.y));
        }
    }

private:
    // The cosines and sines of four angles that divide a quarter turn evenly.
    HANTEI_DETAIL_PRIVATE static constexpr Vec2<double> turns[] = {{1, 0},
                                                                   {0.7071067811865476, 0.7071067811865476},
                                                                   {0.9238795325112867, 0.3826834323650898},
                                                                   {0.3826834323650898, 0.9238795325112867}};

    // A ray that is this many times as long as the best way can still slide back to a shorter one.
    static constexpr F ray_allowance = 1.5;

    // After this many steps a ray grows by at least a share of its length, so that its time is bounded. It
    // may then miss a narrow gap.
    static constexpr int most_exact_steps = 64;
    static constexpr F least_growth = 0.125;

    // A slide along a curve needs a leg for each of its sides. One that is cut short still ends outside.
    static constexpr int most_legs = 24;

    std::optional<Vec2<F>> first_free_place(const Vec2<F>& direction) const {
        const F limit = times(shortest_, ray_allowance) + tolerance_;
        F length = 0;
        for (int steps = 0; length <= limit; ++steps) {
            const F blocked = space_.blocked_length(direction * length, direction, limit - length);
            HANTEI_DETAIL_ASSERT(blocked >= 0);
            if (blocked == 0) return direction * length;
            length += steps < most_exact_steps ? blocked : larger(blocked, times(length, least_growth));
        }
        return std::nullopt;
    }

    // It has ended in a nook once the way back and a slide along each of two walls are all blocked at once.
    Vec2<F> slid_back(Vec2<F> place) const {
        constexpr int ways_from_nook = 3;
        Vec2<F> motion = -place;
        for (int legs = 0, blocked_ways = 0; legs < most_legs && blocked_ways < ways_from_nook; ++legs) {
            if (taxicab_length(motion) <= tolerance_) break;
            const Entry<F> hit = space_.cast(place, motion);
            place += motion * smaller<F>(hit.time, 1);
            blocked_ways = hit.time == 0 ? blocked_ways + 1 : 0;
            const Vec2<F> along = turned_left(hit.normal);
            motion = hit.found() ? along * -dot(along, place) : -place;
        }
        return place;
    }

    const Space& space_;
    F tolerance_, shortest_;
    std::optional<Vec2<F>> best_;
};

}  // namespace hantei::detail
