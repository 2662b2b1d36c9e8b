// Lower bounds on the time or distance at which a query can reach a box of an Index's BVH.
//
// They are worked out in floats, in a plane whose origin is near the data or the query. A coordinate there is
// off by a few parts in 2^24 of its size, which is at most that of the query's place plus the distance. So
// the query grows by 2^-20 of the former and a limit by 2^-18 of itself. That decides only what is looked at:
// answers come from the exact tests, and are those of a plain scan.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "../narrowphase/swept_bounds.hpp"
#include "../snapshot/key_map.hpp"

namespace hantei::detail {

// Coordinates are clamped to this, which brings them no farther from a query within it. Squares stay finite.
inline constexpr float plane_edge = 0x1p61F;

// For keys that are floats' bits.
struct FloatPlane {
    HANTEI_DETAIL_INLINE float operator()(Key key, Axis /*axis*/) const {
        constexpr Key edge = (127 + 61) << 23;
        const Key clamped = larger(-edge, smaller(key, edge));
        return bit_cast<float>(larger(clamped, -clamped) | (key & lowest<Key>));
    }
};

// For keys that are integers, counted from the query's key.
struct IntegerPlane {
    Vec2<double> origin;

    HANTEI_DETAIL_INLINE float operator()(Key key, Axis axis) const {
        return static_cast<float>(key - (axis == Axis::x ? origin.x : origin.y));
    }
};

// For keys that are ranks, counted from the query's place.
template <class T>
struct RankPlane {
    const RankTable<T>& table;
    Vec2<T> origin;

    float operator()(Key key, Axis axis) const {
        const Span<const T> values = table.values[axis == Axis::y];
        const auto rank = static_cast<std::uint64_t>(key + RankTable<T>::rank_offset) / 2;
        const T value = values[static_cast<std::size_t>(smaller<std::uint64_t>(rank, values.size - 1))];
        const auto offset = difference<Precise<T>>(limited(value), axis == Axis::x ? origin.x : origin.y);
        return static_cast<float>(larger<Precise<T>>(-plane_edge, smaller<Precise<T>>(offset, plane_edge)));
    }
};

// A query on one axis of the plane. By default it covers all of it, and so rules nothing out.
struct Extent {
    float low = -2 * plane_edge, high = 2 * plane_edge;
    float inverse_direction = 1;  // The time that a unit of length takes, with the motion's sign.

    template <class T, class F = Precise<T>>
    HANTEI_DETAIL_INLINE static Extent of(T low, T high, T origin, Real<T> motion, F travel) {
        const F from = difference<F>(limited(low), origin), to = difference<F>(limited(high), origin);
        const F size = larger(-from, to) + travel;
        if (size > F{plane_edge / 4}) return {};
        F margin = size * F{0x1p-20} + F{0x1p-60};
        // The bounds of a shape are rounded where it is, however near the origin of the plane.
        if constexpr (std::is_floating_point_v<T>)
            margin += std::abs(origin) * 4 * std::numeric_limits<T>::epsilon();
        if (margin > F{plane_edge / 4}) return {};
        // Standing still counts as creeping within the margin, which spares a division by zero.
        const auto speed = static_cast<float>(larger<F>(std::abs(motion), margin / 4));
        return {static_cast<float>(from - margin), static_cast<float>(to + margin),
                (motion < 0 ? -1 : 1) / speed};
    }
};

// Scores a box by its squared distance.
struct DistanceBound {
    Extent x, y;

    HANTEI_DETAIL_INLINE float operator()(float x1, float y1, float x2, float y2) const {
        const float across = positive_part(larger(x1 - x.high, x.low - x2));
        const float along = positive_part(larger(y1 - y.high, y.low - y2));
        return across * across + along * along;
    }

    template <class F>
    HANTEI_DETAIL_INLINE static float limit_for(F distance) {
        const auto within = static_cast<float>(smaller<F>(distance, 4 * plane_edge));
        return within * within * (1 + 0x1p-18F) + 0x1p-120F;
    }
};

// Scores a box by when the query enters it (the slab test of Kay and Kajiya), or above 1 if it never does.
struct TimeBound {
    Extent x, y;

    HANTEI_DETAIL_INLINE float operator()(float x1, float y1, float x2, float y2) const {
        const float at_x1 = (x1 - x.high) * x.inverse_direction, at_x2 = (x2 - x.low) * x.inverse_direction;
        const float at_y1 = (y1 - y.high) * y.inverse_direction, at_y2 = (y2 - y.low) * y.inverse_direction;
        const float enter = positive_part(larger(smaller(at_x1, at_x2), smaller(at_y1, at_y2)));
        const float leave = smaller(larger(at_x1, at_x2), larger(at_y1, at_y2));
        // Two bits of the exponent make any score 8 or more, without a branch.
        return bit_cast<float>(bit_cast<std::uint32_t>(enter) | (leave < enter ? 0x41000000U : 0U));
    }

    template <class F>
    HANTEI_DETAIL_INLINE static float limit_for(F time) {
        return static_cast<float>(time) + time_margin;
    }
};

// Calls `use(plane, origin)` with the plane of a map's keys, for a query near `place`.
template <class T, class Use>
HANTEI_DETAIL_INLINE void with_plane(const KeyMap<T>& map, const Vec2<T>& place, Use use) {
    if constexpr (!has_exact_keys<T>) {
        if (map.has_table()) return use(RankPlane<T>{map.table(), place}, place);
        use(FloatPlane{}, map.origin());
    } else if constexpr (std::is_floating_point_v<T>) {
        use(FloatPlane{}, Vec2<T>{});
    } else {
        const KeyBox keys = map.keys_of({place.x, place.y, place.x, place.y});
        use(IntegerPlane{vec2_cast<double>(Vec2<Key>{keys.x1, keys.y1})}, place);
    }
}

}  // namespace hantei::detail
