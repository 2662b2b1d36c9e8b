// The sets that a character moves among, and what a game can say of each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../check/swept_check.hpp"
#include "../query/filters.hpp"
#include "../query/probes.hpp"
#include "../query/query_arguments.hpp"
#include "../tiles/tile_search.hpp"
#include "body.hpp"

namespace hantei {

namespace detail::mover {

enum class Mark { filter, one_way, on_touch };

// A set, or one that is marked already, with one more function of its objects.
template <Mark Kind, class Inner, class Function>
struct Marked {
    static constexpr Mark kind = Kind;

    Held<Inner> inner;
    mutable Function function;
};

template <Mark Kind, class Inner, class Function>
HANTEI_DETAIL_INLINE Marked<Kind, Inner, Function> marked(Inner&& inner, Function function) {
    return {Held<Inner>(std::forward<Inner>(inner)), std::move(function)};
}

template <class Solids>
inline constexpr bool is_marked = false;
template <Mark Kind, class Inner, class Function>
inline constexpr bool is_marked<Marked<Kind, Inner, Function>> = true;

template <class Solids>
HANTEI_DETAIL_INLINE auto& set_of(Solids& solids) {
    if constexpr (is_marked<Bare<Solids>>) {
        return mover::set_of(solids.inner.get());
    } else {
        return solids;
    }
}

template <class Solids>
using SetOf = std::remove_reference_t<decltype(mover::set_of(std::declval<Solids&>()))>;

template <Mark Kind, class Solids>
inline constexpr bool has_mark = false;
template <Mark Kind, Mark Own, class Inner, class Function>
inline constexpr bool has_mark<Kind, Marked<Own, Inner, Function>> =
    Kind == Own || has_mark<Kind, Bare<Inner>>;

// Calls `visit(function)` for each mark of one kind, from the innermost.
template <Mark Kind, class Solids, class Visit>
HANTEI_DETAIL_INLINE void for_each_mark([[maybe_unused]] Solids& solids, [[maybe_unused]] Visit visit) {
    if constexpr (has_mark<Kind, Bare<Solids>>) {
        mover::for_each_mark<Kind>(solids.inner.get(), visit);
        if constexpr (Bare<Solids>::kind == Kind) visit(solids.function);
    }
}

// True, or else one readable error.
template <class Object, class Normal, class Solids>
constexpr bool require_marks() {
    if constexpr (is_marked<Solids>) {
        using Function = decltype(Solids::function);
        if constexpr (Solids::kind == Mark::on_touch) {
            constexpr bool is_callable = std::is_invocable_v<Function&, Object&, const Normal&>;
            static_assert(is_callable,
                          "hantei: on_touch calls f(object, normal); write [](T& object, hantei::Vec2<float> "
                          "normal), with double unless the coordinates are floats");
            if constexpr (!is_callable) return false;
        } else {
            static_assert(
                !filters_answers<Function, Object>,
                "hantei: filtered and one_way need a function that takes an object and gives a bool; write "
                "[](const T& object) { return ...; }, or pass hantei::in_layers(mask)");
            if constexpr (filters_answers<Function, Object>) return false;
        }
        return require_marks<Object, Normal, Bare<decltype(std::declval<Solids&>().inner.get())>>();
    } else {
        return true;
    }
}

// One set that a call was given.
template <class Solids>
class SolidSet {
    using Set = SetOf<Solids>;
    using Accessor = AccessorOf<Set>;
    using T = typename Accessor::Coordinate;

public:
    static constexpr bool has_motion = moves<Set>;
    static constexpr bool has_only_boxes = counts_as_box<typename Accessor::Hitbox>;

    HANTEI_DETAIL_INLINE SolidSet(Solids& solids, std::uint64_t number) : solids_(solids), number_(number) {}

    template <class Body>
    HANTEI_DETAIL_RELEASE_INLINE void collect(const Body& body, const Aabb<Raw<T>>& window,
                                              Collector& collector) const {
        Set& set = mover::set_of(solids_);
        if constexpr (is_tile_map<std::remove_const_t<Set>>) {
            collect_tiles(set, body, window, collector);
        } else if constexpr (Operand<Set>::is_indexed) {
            IndexSearch<Set> search(set);
            search.overlap(OverlapProbe<Aabb<T>>{from_raw<T>(window), Edges::closed}, [&](Id j) {
                auto&& element = search.accessor()[j];
                InvalidCount counted_by_index;
                collect_object(search.accessor(), element, j, body, window, collector, counted_by_index);
                return true;
            });
            collector.invalid = {collector.invalid.count + search.invalid().count, search.invalid().first};
        } else {
            // It is walked, since finding the objects of a list by position would take memory.
            const Operand<Set> operand(set);
            const Accessor accessor = operand.accessor();
            auto at = begin_of(accessor.range());
            for (Id j = 0; j < accessor.size(); ++j, ++at) {
                auto&& element = *at;
                collect_object(accessor, element, j, body, window, collector, collector.invalid);
            }
        }
    }

    // Calls `use(object)` if an obstacle's object is of this set, and has not been deleted since.
    template <class Use>
    void with_object(std::uint64_t object, Use use) const {
        if (object >> 32 != number_) return;
        const Operand<Set> operand(mover::set_of(solids_));
        Accessor accessor = operand.accessor();
        auto&& element = element_at(accessor, static_cast<Id>(object));
        if (accessor.is_gone(element)) return;
        use(object_of(element));
        accessor.require_intact();
    }

    // Tells the callbacks of `on_touch`.
    void report([[maybe_unused]] std::uint64_t object, [[maybe_unused]] const Vec2<Real<T>>& normal) const {
        mover::for_each_mark<Mark::on_touch>(solids_, [&](auto& callback) {
            if (is_null_callback(callback)) return;
            this->with_object(object, [&](auto&& touched) { std::invoke(callback, touched, normal); });
        });
    }

private:
    static decltype(auto) element_at(const Accessor& accessor, Id j) {
        if constexpr (Operand<Set>::is_indexed || Accessor::handle_bytes == 0) {
            return accessor[j];
        } else {
            auto at = begin_of(accessor.range());
            for (Id k = 0; k < j; ++k) ++at;
            return *at;
        }
    }

    template <class Element>
    HANTEI_DETAIL_INLINE bool is_admitted([[maybe_unused]] const Accessor& accessor,
                                          [[maybe_unused]] Element& element) const {
        bool is_kept = true;
        mover::for_each_mark<Mark::filter>(
            solids_, [&](auto& filter) { is_kept = is_kept && admits(filter, accessor, element); });
        return is_kept;
    }

    template <class Element>
    HANTEI_DETAIL_INLINE Owner owner_of([[maybe_unused]] const Accessor& accessor,
                                        [[maybe_unused]] Element& element, Id j, const Vec2d& motion) const {
        bool is_one_way = false;
        mover::for_each_mark<Mark::one_way>(
            solids_, [&](auto& which) { is_one_way = is_one_way || admits(which, accessor, element); });
        return {motion, number_ << 32 | j, has_motion && motion != Vec2d{}, is_one_way};
    }

    template <class Element, class Body>
    HANTEI_DETAIL_RELEASE_INLINE void collect_object(const Accessor& accessor, Element& element, Id j,
                                                     const Body& body, Aabb<Raw<T>> window,
                                                     Collector& collector, InvalidCount& invalid) const {
        if (accessor.is_gone(element)) return;
        const auto& hitbox = accessor.hitbox(element);
        const Aabb<Raw<T>> box = raw_value(hantei::bounds(hitbox));
        Vec2d motion{};
        if constexpr (has_motion) motion = vec2_cast<double>(motion_of(accessor, element));
        if (HANTEI_DETAIL_UNLIKELY(!is_valid_box(box) || (has_motion && !in_range(motion))))
            return invalid.add(j);
        if constexpr (has_motion) window = body.window(collector, motion);
        if (!do_meet(box, window) || !is_admitted(accessor, element)) return;
        const Owner owner = owner_of(accessor, element, j, flushed(motion));
        detail::for_each_form(
            hitbox, [&] { return from_raw<T>(window); },
            [&](const auto& form) {
                body.meet(form, window, owner, collector);
                return true;
            });
    }

    template <class Body>
    HANTEI_DETAIL_RELEASE_INLINE void collect_tiles(Set& map, const Body& body, const Aabb<Raw<T>>& window,
                                                    Collector& collector) const {
        const Accessor accessor(map);
        const TileGrid<Raw<T>>& grid = TileAccess::grid(map);
        grid.for_each_in(
            grid.places_of(window), [] { return Band{}; },
            [&](int column, int row) HANTEI_DETAIL_INLINE_LAMBDA {
                if (Accessor::Hitbox::is_full && !TileAccess::at(map, column, row)) return true;
                Tile tile{column, row};
                return accessor.hitbox(tile).for_each_form([&](const auto& form) HANTEI_DETAIL_INLINE_LAMBDA {
                    if (is_admitted(accessor, tile))
                        body.meet(form, window,
                                  owner_of(accessor, tile, accessor.position_of(column, row), {}), collector);
                    return true;
                });
            });
    }

    Solids& solids_;
    std::uint64_t number_;
};

// True, or else one readable error.
template <class Shape, class Solids>
constexpr bool require_solids() {
    using Set = SetOf<Solids>;
    if constexpr (require_query<true, Set, Shape>()) {
        return require_motion<Set>() && require_marks<typename AccessorOf<Set>::Object,
                                                      Vec2<Real<CoordinateIn<Shape>>>, Bare<Solids>>();
    } else {
        return false;
    }
}

template <class Shape, class... Solids>
constexpr bool require_scene() {
    if constexpr (require_shape_arguments<Shape>()) {
        constexpr bool is_signed = std::is_signed_v<Raw<CoordinateIn<Shape>>>;
        static_assert(is_signed, "hantei: a motion can be negative; give the character signed coordinates");
        if constexpr (is_signed) return (require_solids<Shape, Solids>() && ...);
    }
    return false;
}

// Calls `use(scene)`, unless the shape is invalid or infinite.
template <class Shape, class Use, class... Solids>
HANTEI_DETAIL_INLINE void with_scene(const Shape& shape, const Vec2d& up, Use use, Solids&... solids) {
    using R = Raw<ShapeCoordinate<Shape>>;
    const Aabb<R> box = raw_value(hantei::bounds(shape));
    const Vec2<R> low{box.x1, box.y1}, high{box.x2, box.y2};
    if (HANTEI_DETAIL_UNLIKELY(!(is_valid_box(box) && in_range(low) && in_range(high)))) return;

    const Body<Shape> body(shape, box, up);
    const auto collect = [&]([[maybe_unused]] Collector& collector) {
        [[maybe_unused]] const Aabb<R> window = body.window(collector);
        [[maybe_unused]] std::uint64_t number = 0;
        (SolidSet<Solids>(solids, number++).collect(body, window, collector), ...);
    };
    const auto extent_along = [&](const Vec2d& direction) { return body.extent_along(direction); };
    constexpr Numbers numbers = std::is_integral_v<R>      ? Numbers::whole
                                : std::is_same_v<R, float> ? Numbers::floats
                                                           : Numbers::doubles;
    use(Scene{{static_cast<double>(box.x1), static_cast<double>(box.y1), static_cast<double>(box.x2),
               static_cast<double>(box.y2)},
              body.extent(),
              numbers,
              !(is_box<Shape> && (SolidSet<Solids>::has_only_boxes && ...)),
              (SolidSet<Solids>::has_motion || ...),
              FunctionRef<void(Collector&)>(&collect),
              FunctionRef<double(const Vec2d&)>(&extent_along)});
}

}  // namespace detail::mover

/// For the mover: a set whose objects hold only a shape that comes down on them from above, such as
/// ledges that can be jumped through. With `which`, a filter, only those objects are one-way, and the others
/// are solid. Without an `up`, one-way objects hold nothing.
///
/// This and the next two take any set, or each other's results. They refer to a set that has a name, and keep
/// a temporary. `move_and_slide`, `fits` and `query_touching` take them all, but only a move calls
/// `on_touch`.
template <class Set, class Which = detail::Absent>
[[nodiscard]] HANTEI_DETAIL_INLINE auto one_way(Set&& set, Which which = {}) {
    return detail::mover::marked<detail::mover::Mark::one_way>(std::forward<Set>(set), std::move(which));
}

/// For the mover: a set without the objects that a filter rejects, such as the character itself. The
/// filter is a pure function of an object, or `in_layers(mask)`.
template <class Set, class Filter>
[[nodiscard]] HANTEI_DETAIL_INLINE auto filtered(Set&& set, Filter filter) {
    return detail::mover::marked<detail::mover::Mark::filter>(std::forward<Set>(set), std::move(filter));
}

/// For `move_and_slide`: a set that reports its objects which stopped or held the move, as `callback(object,
/// normal)`. The normal is a unit `Vec2` that points out of the surface, in `T` if that is a floating type
/// and otherwise in `double`.
///
/// The calls come once the move is decided: once for each object and normal, in the order in which the
/// surfaces were met, and then by set and index. A callback may flag or dig out objects, but not erase them.
/// Of a move along more than 32 surfaces, the first 16 and the last 16 are reported.
template <class Set, class Callback>
[[nodiscard]] HANTEI_DETAIL_INLINE auto on_touch(Set&& set, Callback callback) {
    return detail::mover::marked<detail::mover::Mark::on_touch>(std::forward<Set>(set), std::move(callback));
}

}  // namespace hantei
