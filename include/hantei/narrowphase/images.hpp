// A world that wraps round, which is a torus. There each shape stands for its images: its copies that are
// whole periods away.
//
// A test of a shape against another's images tries those that are near it, and keeps the best answer. It
// needs nothing but the two shapes, so a pair can be tested again at any time, like every other.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "contact.hpp"
#include "solids.hpp"

namespace hantei::detail {

// In raw coordinates.
template <class T>
class Torus {
public:
    using F = Precise<T>;

    Vec2<F> period;  // It is 0 on an axis that does not wrap.

    explicit Torus(const Aabb<T>& world)
        : period{period_of(world.x1, world.x2), period_of(world.y1, world.y2)},
          laps_per_unit_{period.x > 0 ? 1 / period.x : 0, period.y > 0 ? 1 / period.y : 0},
          corner_(vec2_cast<F>(Vec2<T>{limited(world.x1), limited(world.y1)})) {
        if (!is_valid_box(world) || !less(world.x1, world.x2) || !less(world.y1, world.y2))
            fail(
                "hantei: a wrapped world has no area; pass its corners, with infinite ones on an axis that "
                "does not wrap");
    }

    // It covers all of an axis that does not wrap.
    Aabb<F> world() const {
        const Aabb<F> all = finite_box(everywhere<F>());
        return {period.x > 0 ? corner_.x : all.x1, period.y > 0 ? corner_.y : all.y1,
                period.x > 0 ? corner_.x + period.x : all.x2, period.y > 0 ? corner_.y + period.y : all.y2};
    }

    // That of the image which starts within the world, but for a rounding.
    HANTEI_DETAIL_RELEASE_INLINE Vec2<F> offset_into_world(const Aabb<F>& box) const {
        return {-times(rounded_down(times(box.x1 - corner_.x, laps_per_unit_.x)), period.x),
                -times(rounded_down(times(box.y1 - corner_.y, laps_per_unit_.y)), period.y)};
    }

    // For a valid box. Rounding may make a shape of exactly half the world seem a little larger.
    HANTEI_DETAIL_RELEASE_INLINE bool has_room_for(const Aabb<T>& box) const {
        const Aabb<F> own = search_box(box);
        return fits(own.x1, own.x2, period.x) && fits(own.y1, own.y2, period.y);
    }

    // Whether a box of this size has room wherever it is. It has the least about the origin.
    bool has_room_for(const Vec2<double>& size) const {
        const Vec2<F> half = vec2_cast<F>(size) / F(2);
        return fits(-half.x, half.x, period.x) && fits(-half.y, half.y, period.y);
    }

    void require_room_for(const Aabb<T>& box) const {
        if (is_valid_box(box) && !has_room_for(box))
            fail(
                "hantei: a shape is larger than half of its wrapped world, and could meet another twice; "
                "split it");
    }

    // A quick test of whether an image of `box` may touch `other`.
    HANTEI_DETAIL_RELEASE_INLINE bool may_touch(const Aabb<F>& other, const Aabb<F>& box) const {
        const auto [columns, rows] = laps_between(other, box);
        return columns.count() > 0 && rows.count() > 0;
    }

    // Calls `visit(offset)`, until that returns false, with the offsets of at least those images of `box`
    // that `moving` touches on its way. Returns whether no visit did.
    template <class Visit>
    bool for_each_offset(const Aabb<F>& moving, const Vec2<F>& motion, const Aabb<F>& box,
                         Visit visit) const {
        if (motion == Vec2<F>{}) return for_each_of(laps_between(moving, box), visit);
        // This covers what a sweep counts as touching, and the skin of a whole point.
        const F skin = times<F>(taxicab_length(motion), 2 * time_margin) + (std::is_integral_v<T> ? 1 : 0);
        const Aabb<F> start = grown(moving, skin), path = box_around(start, moved_by(start, motion));
        const auto [columns, rows] = laps_between(path, box);
        if (rows.bounded_count() < 2) return for_each_of({columns, rows}, visit);

        // Each column of images is crossed during only a part of the motion.
        const F margin = margin_of(path.x1, path.x2, box.x1, box.x2);
        for (int k = 0, count = columns.bounded_count(); k < count; ++k) {
            const F column = columns.first + static_cast<F>(k), x = times(column, period.x);
            const auto [enter, leave] = Slab<F>::of(box.x1 + x - start.x2 - margin,
                                                    box.x2 + x - start.x1 + margin, motion.x, Edges::closed);
            if (enter > 1 || leave < 0) continue;
            const Aabb<F> part = box_around(moved_by(start, motion * larger<F>(enter, 0)),
                                            moved_by(start, motion * smaller<F>(leave, 1)));
            if (!for_each_of({{column, column}, laps_between(part, box).y}, visit)) return false;
        }
        return true;
    }

    // The offset of the image of `box` whose middle is nearest to that of `other`.
    Vec2<F> nearest_offset(const Aabb<F>& other, const Aabb<F>& box) const {
        const auto nearest = [](F way, F size) {
            return size == 0 ? 0 : times(rounded_down((way / size + 1) / 2), size);
        };
        return {nearest((other.x1 + other.x2) - (box.x1 + box.x2), period.x),
                nearest((other.y1 + other.y2) - (box.y1 + box.y2), period.y)};
    }

    // A box that the nearest image of anything touches, on each axis that wraps.
    Aabb<F> around(const Aabb<F>& box) const {
        const Vec2<F> half{period.x > 0 ? period.x / 2 : 0, period.y > 0 ? period.y / 2 : 0};
        return {box.x1 - half.x, box.y1 - half.y, box.x2 + half.x, box.y2 + half.y};
    }

    // A box that holds the image of a valid one, however that is rounded.
    HANTEI_DETAIL_RELEASE_INLINE static Aabb<T> image_of(const Aabb<T>& box, const Vec2<F>& offset) {
        const Aabb<F> own = search_box(box), moved = moved_by(own, offset);
        const auto bound = [](F from, F to, F outward) {
            const F margin =
                from == to ? 0 : times<F>(larger(std::abs(from), std::abs(to)), search_margin<T>);
            return nearest_coordinate<T>(to + outward * margin);
        };
        return {bound(own.x1, moved.x1, -1), bound(own.y1, moved.y1, -1), bound(own.x2, moved.x2, 1),
                bound(own.y2, moved.y2, 1)};
    }

private:
    HANTEI_DETAIL_RELEASE_INLINE static bool fits(F low, F high, F size) {
        return size == 0 ||
               high - low <= size / 2 + times<F>(smaller(larger(-low, high), size), bounds_margin<T>);
    }

    // A search follows a motion, or spans a set, for at most this many periods.
    static constexpr F most_laps = 4096;

    // Whole numbers of periods.
    struct Laps {
        F first, last;

        HANTEI_DETAIL_INLINE F count() const { return last - first + 1; }

        HANTEI_DETAIL_RELEASE_INLINE int bounded_count() const {
            if (HANTEI_DETAIL_UNLIKELY(count() > most_laps))
                fail(
                    "hantei: a motion, a place or a tile map goes round its wrapped world thousands of "
                    "times; pass a shorter motion, bring objects back as they leave, and give a map its "
                    "columns and rows");
            return static_cast<int>(count());
        }
    };

    // A library's `floor` is a call. Beyond 2^52 every double is whole.
    HANTEI_DETAIL_RELEASE_INLINE static F rounded_down(F value) {
        const F whole = std::abs(value) < 0x1p52 ? static_cast<F>(static_cast<std::int64_t>(value)) : value;
        return whole > value ? whole - 1 : whole;
    }

    static F period_of(T low, T high) {
        const bool is_infinite = std::is_integral_v<T> ? low == lowest<T> || high == highest<T>
                                                       : !in_range(low) || !in_range(high);
        return is_infinite ? 0 : static_cast<F>(converted<Real<T>>(difference<F>(high, low)));
    }

    HANTEI_DETAIL_RELEASE_INLINE static F margin_of(F low, F high, F own_low, F own_high) {
        return times<F>(larger(larger(-low, high), larger(-own_low, own_high)), 2 * search_margin<T>);
    }

    // Those that bring `box` onto `other`, for each axis. Without a period they are from 0 to 0.
    HANTEI_DETAIL_RELEASE_INLINE Vec2<Laps> laps_between(const Aabb<F>& other, const Aabb<F>& box) const {
        const auto along = [](F low, F high, F own_low, F own_high, F per_unit) HANTEI_DETAIL_INLINE_LAMBDA {
            const F margin = margin_of(low, high, own_low, own_high);
            return Laps{-rounded_down(times(own_high - low + margin, per_unit)),
                        rounded_down(times(high - own_low + margin, per_unit))};
        };
        return {along(other.x1, other.x2, box.x1, box.x2, laps_per_unit_.x),
                along(other.y1, other.y2, box.y1, box.y2, laps_per_unit_.y)};
    }

    template <class Visit>
    HANTEI_DETAIL_RELEASE_INLINE bool for_each_of(const Vec2<Laps>& laps, Visit& visit) const {
        const int columns = laps.x.bounded_count(), rows = laps.y.bounded_count();
        for (int column = 0; column < columns; ++column) {
            for (int row = 0; row < rows; ++row) {
                if (!visit(Vec2<F>{times(laps.x.first + static_cast<F>(column), period.x),
                                   times(laps.y.first + static_cast<F>(row), period.y)}))
                    return false;
            }
        }
        return true;
    }

    Vec2<F> laps_per_unit_, corner_;
};

// One image of a shape.
template <class S>
struct Image {
    using T = ShapeCoordinate<S>;
    using HanteiShape = void;

    const S& shape;
    Vec2<Precise<T>> offset;

    Aabb<T> bounds() const {
        return from_raw<T>(Torus<Raw<T>>::image_of(raw_value(hantei::bounds(shape)), offset));
    }

    // As `detail::for_each_form`.
    template <class Region, class Visit>
    bool for_each_form(const Region& region, const Visit& visit) const {
        const auto back = [&] { return from_raw<T>(Torus<Raw<T>>::image_of(raw_value(region()), -offset)); };
        return detail::for_each_form(shape, back, visit,
                                     Translator<T, Translation<T, Real<T>>>(vec2_cast<Real<T>>(offset)));
    }
};

template <class Test>
using MotionOfTest = decltype(Test::motion);

// All the images of a shape. `Held` is the shape's type, or a reference to it.
template <class Held>
struct Images {
    using S = Bare<Held>;
    using T = ShapeCoordinate<S>;
    using F = Precise<T>;
    using HanteiShape = void;

    Held shape;
    const Torus<Raw<T>>* torus;

    // They are those of the shape itself.
    HANTEI_DETAIL_INLINE Aabb<T> bounds() const { return HitboxKind<S>::bounds(shape); }

    template <class Region, class Visit>
    bool for_each_form(const Region& region, const Visit& visit) const {
        const Aabb<Raw<T>> box = raw_value(hantei::bounds(shape));
        return !is_valid_box(box) ||
               torus->for_each_offset(
                   search_box(raw_value(region())), {}, search_box(box), [&](const Vec2<F>& offset) {
                       return offset == Vec2<F>{} ? detail::for_each_form(shape, region, visit)
                                                  : Image<S>{shape, offset}.for_each_form(region, visit);
                   });
    }

    // The best answer of a question about `p` and any image. A shape that overlaps one can only touch
    // another.
    template <class Test, class P>
    HANTEI_DETAIL_RELEASE_INLINE typename Test::Answer best_answer(const Test& test, const P& p) const {
        const typename Test::Answer own = detail::dispatch(test, p, shape);
        if constexpr (std::is_base_of_v<StaticTest, Test>) {
            if (HANTEI_DETAIL_LIKELY(own)) return own;
        }
        return best_of_others(test, p, own);
    }

private:
    template <class Test, class P>
    HANTEI_DETAIL_NOINLINE typename Test::Answer best_of_others(const Test& test, const P& p,
                                                                typename Test::Answer best) const {
        const Aabb<Raw<T>> p_bounds = raw_value(hantei::bounds(p)),
                           q_bounds = raw_value(hantei::bounds(shape));
        if (!is_valid_box(p_bounds) || !is_valid_box(q_bounds)) return best;
        const Aabb<F> p_box = search_box(p_bounds), q_box = search_box(q_bounds);
        const Aabb<F> start = std::is_same_v<Test, DistanceQuestion<T>> ? torus->around(p_box) : p_box;
        Vec2<F> motion{};
        if constexpr (compiles<MotionOfTest, Test>) motion = vec2_cast<F>(test.motion);
        torus->for_each_offset(start, motion, q_box, [&](const Vec2<F>& offset) {
            if (offset == Vec2<F>{}) return true;
            const typename Test::Answer found = detail::dispatch(test, p, Image<S>{shape, offset});
            if (test.is_better(found, best)) best = found;
            return !test.is_final(best);
        });
        return best;
    }
};

template <class S>
inline constexpr bool is_image<Image<S>> = true;
template <class Held>
inline constexpr bool is_image<Images<Held>> = true;
template <class Held>
inline constexpr bool has_images<Images<Held>> = true;

template <class S>
inline constexpr bool is_union<Image<S>> = is_union<S>;
template <class Held>
inline constexpr bool counts_as_box<Images<Held>> = counts_as_box<Bare<Held>>;
template <class Held>
inline constexpr bool has_band<Images<Held>> = has_band<Bare<Held>>;

}  // namespace hantei::detail
