// The sets that a character moves among, and what a game can say of each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../check/motion.hpp"
#include "../query/arguments.hpp"
#include "../query/query.hpp"
#include "../sets/joined.hpp"
#include "body.hpp"
#include "turning.hpp"

namespace hantei {

namespace detail::mover {

template <class Readers>
struct Having;

// What any member of a joined set has.
template <class... Readers>
struct Having<TypeList<Readers...>> {
    static constexpr bool motion = (Readers::has_motion || ...), spin = (Readers::has_spin || ...),
                          on_touch = (Readers::has_on_touch || ...),
                          need_of_up = ((Readers::has_one_way && !Readers::has_facing) || ...),
                          only_boxes = (counts_as_box<typename Readers::Hitbox> && ...),
                          only_maps = ((Readers::structure == Structure::grid) && ...),
                          losses = (Readers::may_lose_elements || ...);
};

// The sets of a call, each of which is read anew for every question. That takes no memory.
template <class Set>
struct LiveMembers {
    Set& set;

    template <class Visit>
    HANTEI_DETAIL_INLINE bool for_each(const Visit& visit) const {
        return for_each_member(set, visit);
    }
};

// A callback that takes an object out of a set, as out of an EnTT view, changes the positions of the others.
// Only then are they captured.
template <class Set, bool HasCallbacks>
using Solids =
    std::conditional_t<HasCallbacks && Having<ReadersOf<Set>>::losses, Members<Set>, LiveMembers<Set>>;

[[noreturn]] inline void fail_on_missing_side() {
    fail(
        "hantei: a one_way set cannot tell which side blocks; set MoveOptions::up, or pass "
        "one_way(set).facing(side) with a finite side");
}

// The side on which a one-way object holds. `up` is null for a shape that stands still, and so has none.
template <class Reader, class Element>
HANTEI_DETAIL_INLINE Vec2d top_of([[maybe_unused]] const Reader& reader, [[maybe_unused]] Element& element,
                                  const Vec2d* up) {
    if constexpr (Reader::has_facing) {
        const Vec2d side = flushed(vec2_cast<double>(reader.facing(element)));
        if (!in_range(side) || (side == Vec2d{} && up && *up == Vec2d{})) fail_on_missing_side();
        if (side != Vec2d{}) return direction_of(side);
    }
    return up ? *up : Vec2d{};
}

template <class Body, class Hitbox, class R>
void collect_turning(const Body& body, const Hitbox& hitbox, const Spin<R>& spin, const Owner& owner,
                     Collector& collector) {
    const auto meet = [&](const Pose<R>& pose, const Owner& moving, Collector& into) {
        const Aabb<R> window = body.window(into, moving.motion, pose);
        detail::for_each_form(
            hitbox, [&] { return from_raw<ShapeCoordinate<Hitbox>>(window); },
            [&](const auto& form) {
                body.meet(form, window, moving, into, pose);
                return true;
            });
    };
    const TurningSolid<R> solid(body.box(), raw_value(hantei::bounds(hitbox)), spin, owner,
                                typename TurningSolid<R>::Meet(&meet), collector);
    collector.request.interval->is_being_chosen() ? solid.limit_interval() : solid.collect();
}

template <class Body, class Held, class R>
void collect_turning(const Body& body, const Images<Held>& images, const Spin<R>& spin, const Owner& owner,
                     Collector& collector) {
    for_each_turning_image(
        images, spin, body.window(collector, owner.motion), {},
        [&](const auto& image, const Spin<R>& own) { collect_turning(body, image, own, owner, collector); });
}

// A window, of which only what lies along a way from corner to corner is wanted. A scan tests it all.
template <class T>
struct WindowProbe {
    static constexpr bool has_band = false, is_cast = false;

    Aabb<T> box;
    Vec2d way;

    HANTEI_DETAIL_INLINE Band band() const { return way.x == 0 || way.y == 0 ? Band{} : band_of_way(); }

private:
    HANTEI_DETAIL_NOINLINE Band band_of_way() const {
        using R = Raw<T>;
        const UnitSquare<R> square(raw_value(box));
        const auto share = square.scaled(vec2_cast<Precise<R>>(Vec2d{std::abs(way.x), std::abs(way.y)}));
        return square.band(1 - smaller(share.x, share.y), (way.x < 0) == (way.y < 0));
    }
};

// Calls `visit(j, element)` for the objects that a probe may find, until that returns false, and counts the
// invalid ones. `own` is the bounds of the moving shape.
template <class Reader, class R, class Probe, class Visit>
HANTEI_DETAIL_INLINE bool for_each_solid(const Reader& reader, const Aabb<R>& own, const Probe& probe,
                                         InvalidCount& invalid, const Visit& visit) {
    reader.require_room_for(own);
    SearchOf<Reader, SweptBounds> search(reader);
    const auto if_there = [&](Position j, auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
        return (Reader::structure == Structure::index && reader.is_gone(element)) || visit(j, element);
    };
    bool has_ended = false;
    if constexpr (Probe::is_cast) {
        has_ended = search.within(probe, probe.limit(), if_there);
    } else {
        has_ended = search.overlap(probe, if_there);
    }
    if (invalid.count == 0) invalid.first = search.invalid().first;
    invalid.count += search.invalid().count;
    return has_ended;
}

template <class Reader, class Body>
HANTEI_DETAIL_RELEASE_INLINE void collect(const Reader& reader, Id number, const Body& body, const Vec2d* up,
                                          const Aabb<Raw<typename Reader::Coordinate>>& still_window,
                                          Collector& collector) {
    using T = typename Reader::Coordinate;
    const auto meet = [&](Position j, auto& element) HANTEI_DETAIL_INLINE_LAMBDA {
        const Vec2d motion = flushed(vec2_cast<double>(motion_of(reader, element)));
        const Aabb<Raw<T>> window = Reader::has_motion ? body.window(collector, motion) : still_window;
        const bool is_one_way = reader.is_one_way(element);
        const Owner owner{motion,      is_one_way ? top_of(reader, element, up) : Vec2d{},
                          {number, j}, Reader::has_motion && motion != Vec2d{},
                          is_one_way,  0,
                          0,           0};
        if constexpr (Reader::has_spin) {
            if (const auto spin = spin_of(reader, element); spin.angle != 0 && collector.request.interval) {
                collect_turning(body, reader.hitbox(element), spin, owner, collector);
                return true;
            }
        }
        return detail::for_each_form(
            reader.hitbox(element), [&] { return from_raw<T>(window); },
            [&](const auto& form) HANTEI_DETAIL_INLINE_LAMBDA {
                body.meet(form, window, owner, collector);
                return true;
            });
    };
    for_each_solid(reader, body.box(), WindowProbe<T>{from_raw<T>(still_window), collector.request.way},
                   collector.invalid, meet);
}

// Calls `use(element)` for the object at a position, unless that has been deleted since.
template <class Reader, class Use>
void with_element(Reader& reader, Position j, Use use) {
    reader.visit_at(j, [&](auto& element) {
        if (!reader.is_gone(element)) use(element);
    });
    reader.require_intact();
}

// The functions from here to `require_scene` are true, or else give one readable error.

template <class Callback, class Reader>
constexpr bool require_touch_callback() {
    using Object = typename Reader::Object;
    using Normal = Vec2<Real<typename Reader::Coordinate>>;
    constexpr bool is_callable = std::is_invocable_v<Callback&, Object&, const Normal&>;
    static_assert(is_callable,
                  "hantei: query_touching or on_touch calls f(object, normal); write [](T& object, "
                  "hantei::Vec2<float> normal), with double unless the coordinates are floats");
    if constexpr (is_callable) return require_no_copy<Callback, Reader>(TypeList<Object&, const Normal&>{});
    return false;
}

template <class Shape, class... Readers>
constexpr bool require_solids(TypeList<Readers...> /*readers*/) {
    return ((require_probe<Readers, Shape, true>() && require_motion<Readers>()) && ...);
}

template <class Shape, class Set>
constexpr bool require_scene() {
    if constexpr (require_shape_arguments<Shape>()) {
        constexpr bool is_signed = std::is_signed_v<Raw<CoordinateIn<Shape>>>;
        static_assert(is_signed, "hantei: a motion can be negative; give the character signed coordinates");
        if constexpr (is_signed && require_members<Set, true>())
            return require_solids<Shape>(ReadersOf<Set>{});
    }
    return false;
}

// The sets that a call was given, as one.
template <class... Sets>
using AllOf = JoinedSets<std::remove_reference_t<Sets>&...>;

template <class... Sets>
HANTEI_DETAIL_INLINE AllOf<Sets...> all_of(Sets&... sets) {
    return AllOf<Sets...>(Held<Sets&>(sets)...);
}

// Calls `use(scene)`, unless the shape is invalid or infinite.
template <class Set, class Shape, class AnySolids, class Use>
HANTEI_DETAIL_INLINE void with_scene(const Shape& shape, const Vec2d* up, const AnySolids& solids, Use use) {
    using Has = Having<ReadersOf<Set>>;
    using R = Raw<ShapeCoordinate<Shape>>;
    const Aabb<R> box = raw_value(hantei::bounds(shape));
    if (HANTEI_DETAIL_UNLIKELY(!is_finite_box(box))) return;

    const Body<Shape> body(shape, box);
    const auto collect = [&](Collector& collector) {
        const Aabb<R> window = body.window(collector);
        solids.for_each([&](const auto& reader, Id number) HANTEI_DETAIL_INLINE_LAMBDA {
            if constexpr (Has::spin && !Bare<decltype(reader)>::has_spin) {
                if (collector.request.interval && collector.request.interval->is_being_chosen()) return true;
            }
            mover::collect(reader, number, body, up, window, collector);
            return true;
        });
    };
    const auto extent_along = [&](const Vec2d& direction) { return body.extent_along(direction); };
    use(Scene{double_box(box), body.extent(), numbers_of<R>, !(is_box<Shape> && Has::only_boxes) || Has::spin,
              Has::motion || Has::spin, FunctionRef<void(Collector&)>(&collect),
              FunctionRef<double(const Vec2d&)>(&extent_along), Has::spin});
}

}  // namespace detail::mover

/// For the mover: a set whose objects hold only a shape that comes down on them from above, such as
/// ledges that can be jumped through. With `which`, a filter, only those objects are one-way, and the others
/// are solid. A move without an `up` raises `Error`, unless the set has a `facing`.
///
/// This and the next take any set, and give a `View`. Both movers, `fits` and `query_touching` take
/// both, but only a move calls `on_touch`.
template <class Set, class Which = detail::Absent>
[[nodiscard]] HANTEI_DETAIL_INLINE auto one_way(Set&& set, Which which = {}) {
    return detail::changed<detail::Aspect::one_way>(std::forward<Set>(set), std::move(which));
}

/// For `move_and_slide`: a set that reports its objects which stopped or held the move, as `callback(object,
/// normal)`. The normal is a unit `Vec2` that points out of the surface, in `T` if that is a floating type
/// and otherwise in `double`.
///
/// The calls come once the move is decided: once for each object and normal, in the order in which the
/// surfaces were met, and then by set and index. A callback may flag or dig out objects, but not erase them.
/// Of a move along more than 32 surfaces, the first 16 and the last 16 are reported. A turning object is
/// reported once. `move_and_bounce` reports each of its bounces instead.
template <class Set, class Callback>
[[nodiscard]] HANTEI_DETAIL_INLINE auto on_touch(Set&& set, Callback callback) {
    return detail::changed<detail::Aspect::on_touch>(std::forward<Set>(set), std::move(callback));
}

}  // namespace hantei
