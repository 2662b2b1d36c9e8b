// Questions about one shape and a set.
#pragma once

#include <cstddef>
#include <type_traits>

#include "arguments.hpp"
#include "query.hpp"

namespace hantei {

/// What `raycast` finds. `object` is a pointer to the object; where the set's elements are integers or enums,
/// or are made on the fly, it is the element itself.
template <class Handle, class T>
struct RayHit {
    Handle object;
    std::size_t index;             ///< The object's position in the set.
    detail::Real<T> time;          ///< The fraction of the motion made by then, in [0, 1].
    Vec2<detail::Real<T>> normal;  ///< A unit vector from the moving shape toward the object.

    /// Where a point that starts at `from` is by then: for a ray, the point that it hits.
    template <class Point = Vec2<T>, class Motion = Vec2<T>>
    [[nodiscard]] Vec2<detail::Real<T>> point(const Point& from, const Motion& motion) const {
        return Impact<T>{time, normal}.point(from, motion);
    }
};

/// What `nearest` finds. `object` is as in `RayHit`.
template <class Handle, class T>
struct Nearest {
    Handle object;
    std::size_t index;         ///< The object's position in the set.
    detail::Real<T> distance;  ///< As `distance` gives it: 0 if they overlap.
};

/// A `RayHit` or a `Nearest` in a `joined` set. Its `index` is the position within the member.
template <class Answer>
struct InSet : Answer {
    std::size_t set;  ///< Which member it is in, counted from 0.
};

namespace detail {

template <class Set, class Answer>
HANTEI_DETAIL_INLINE auto in_member(const Answer& answer, [[maybe_unused]] std::size_t member) {
    if constexpr (KindOf<Set>::is_joined) {
        return InSet<Answer>{answer, member};
    } else {
        return answer;
    }
}

}  // namespace detail

/// Calls `callback(object)` for each object that overlaps `shape`, ascending by index. What follows holds for
/// every query.
///
/// `set` is any set. A range is scanned. An `Index` gives the same answers as long as its objects stand where
/// they were indexed; one that has moved may be missed. `shape` is any shape with the set's coordinate type,
/// a type with a `Traits` hitbox, or a point: any vector, or `{x, y}`. Deleted and invalid objects are
/// skipped, and an empty set or an invalid shape finds nothing. A query has no layer, so it finds objects of
/// every layer. It sees one instant, and so ignores motions.
///
/// A `filter(object)`, which must be pure, leaves out those for which it is false. That of a ray may instead
/// be `filter(object, const Impact<T>&)`. `in_layers(mask)` is a filter too.
///
/// A callback may do all that it may in `hitcheck`: an object is tested again at its turn, newcomers wait,
/// and either `Flow::stop` or `Flow::next_object` ends the query. The `Result` is that of a check with the
/// shape as set 0, and the members of a joined set from 1 on; for an invalid shape, motion or range it counts
/// that alone.
///
/// Threads may query one set or `Index` at once. Up to 128 answers take no heap; more take an `Index`'s
/// `Memory`, which must then be safe for those threads. A query with a callback also needs room for a
/// pointer or a copy of each element of a plain set that holds integers or enums, or has no random access.
template <class Set, class Shape = detail::PointOf<Set>, class Callback, class Filter = detail::Absent>
Result query(Set&& set, const Shape& shape, Edges edges, Callback&& callback, Filter filter = {}) {
    if constexpr (detail::require_query<detail::Asks::overlap, Set, Shape, Filter, Callback>()) {
        const auto& own = detail::as_shape(shape);
        return detail::Query(set, detail::OverlapProbe<detail::ShapeOf<Shape>>{own, edges})
            .all(callback, filter);
    } else {
        return {};
    }
}
template <class Set, class Shape = detail::PointOf<Set>, class Callback, class Filter = detail::Absent,
          detail::RequireFunction<Callback> = 0>
Result query(Set&& set, const Shape& shape, Callback&& callback, Filter filter = {}) {
    return hantei::query(set, shape, Edges::closed, callback, filter);
}

/// Whether any object overlaps `shape`.
template <class Set, class Shape = detail::PointOf<Set>, class Filter = detail::Absent>
[[nodiscard]] bool query_any(Set&& set, const Shape& shape, Edges edges, Filter filter = {}) {
    if constexpr (detail::require_query<detail::Asks::overlap, Set, Shape, Filter>()) {
        const auto& own = detail::as_shape(shape);
        return detail::Query(set, detail::OverlapProbe<detail::ShapeOf<Shape>>{own, edges}).any(filter);
    } else {
        return false;
    }
}
template <class Set, class Shape = detail::PointOf<Set>, class Filter = detail::Absent,
          detail::RequireFunction<Filter> = 0>
[[nodiscard]] bool query_any(Set&& set, const Shape& shape, Filter filter = {}) {
    return hantei::query_any(set, shape, Edges::closed, filter);
}

/// A `std::optional<RayHit>`: the first object that `shape` touches as it moves by `motion`, as `sweep` has
/// it. Of those that tie, one that is met on a face comes before one that is met corner to corner, so that no
/// normal comes from between two tiles; and then the lowest index. A point makes a ray; any other shape is
/// cast. Objects that overlap it at the start are hit at time 0, also with no motion. A motion that is NaN,
/// infinite or beyond 1e60 finds nothing.
template <class Set, class Shape = detail::PointOf<Set>, class Motion = Vec2<detail::CoordinateIn<Shape>>,
          class Filter = detail::Absent, detail::RequireXy<Motion> = 0>
[[nodiscard]] auto raycast(Set&& set, const Shape& shape, const Motion& motion, Edges edges,
                           Filter filter = {}) {
    if constexpr (detail::require_query<detail::Asks::cast, Set, Shape, Filter>()) {
        using T = detail::CoordinateIn<Shape>;
        const auto& own = detail::as_shape(shape);
        const detail::RayProbe<detail::ShapeOf<Shape>> probe{own, detail::real_vector<T>(motion), edges};
        return detail::Query(set, probe)
            .best(filter, [](auto object, std::size_t member, std::size_t index, const Impact<T>& impact) {
                return detail::in_member<Set>(
                    RayHit<decltype(object), T>{object, index, impact.time, impact.normal}, member);
            });
    }
}
template <class Set, class Shape = detail::PointOf<Set>, class Motion = Vec2<detail::CoordinateIn<Shape>>,
          class Filter = detail::Absent, detail::RequireFunction<Filter> = 0, detail::RequireXy<Motion> = 0>
[[nodiscard]] auto raycast(Set&& set, const Shape& shape, const Motion& motion, Filter filter = {}) {
    return hantei::raycast(set, shape, motion, Edges::closed, filter);
}

/// Calls `callback(object, const Impact<T>&)` for each object that `raycast` could hit, ascending by time and
/// then index.
template <class Set, class Shape = detail::PointOf<Set>, class Motion = Vec2<detail::CoordinateIn<Shape>>,
          class Callback, class Filter = detail::Absent, detail::RequireXy<Motion> = 0>
Result raycast_all(Set&& set, const Shape& shape, const Motion& motion, Edges edges, Callback&& callback,
                   Filter filter = {}) {
    if constexpr (detail::require_query<detail::Asks::cast, Set, Shape, Filter, Callback>()) {
        using T = detail::CoordinateIn<Shape>;
        const auto& own = detail::as_shape(shape);
        const detail::RayProbe<detail::ShapeOf<Shape>> probe{own, detail::real_vector<T>(motion), edges};
        return detail::Query(set, probe).all(callback, filter);
    } else {
        return {};
    }
}
template <class Set, class Shape = detail::PointOf<Set>, class Motion = Vec2<detail::CoordinateIn<Shape>>,
          class Callback, class Filter = detail::Absent, detail::RequireFunction<Callback> = 0,
          detail::RequireXy<Motion> = 0>
Result raycast_all(Set&& set, const Shape& shape, const Motion& motion, Callback&& callback,
                   Filter filter = {}) {
    return hantei::raycast_all(set, shape, motion, Edges::closed, callback, filter);
}

/// A `std::optional<Nearest>`: the object at the least `distance` from `shape`, if that is at most `range`,
/// and of those that tie, the lowest index. A range that is negative or NaN finds nothing.
template <class Set, class Shape = detail::PointOf<Set>, class Range, class Filter = detail::Absent,
          detail::Require<detail::is_number<Range>> = 0>
[[nodiscard]] auto nearest(Set&& set, const Shape& shape, Range range, Filter filter = {}) {
    if constexpr (detail::require_query<detail::Asks::distance, Set, Shape, Filter>()) {
        using T = detail::CoordinateIn<Shape>;
        const auto& own = detail::as_shape(shape);
        const detail::RangeProbe<detail::ShapeOf<Shape>> probe{
            own, static_cast<detail::Real<T>>(detail::raw_value(range))};
        return detail::Query(set, probe)
            .best(filter, [](auto object, std::size_t member, std::size_t index, detail::Real<T> apart) {
                return detail::in_member<Set>(Nearest<decltype(object), T>{object, index, apart}, member);
            });
    }
}
template <class Set, class Shape = detail::PointOf<Set>, class Filter = detail::Absent,
          detail::RequireFunction<Filter> = 0>
[[nodiscard]] auto nearest(Set&& set, const Shape& shape, Filter filter = {}) {
    return hantei::nearest(set, shape, detail::any_range<Shape>, filter);
}

/// Calls `callback(object, distance)` for the `k` nearest objects within `range`, or all of them if there are
/// fewer, ascending by distance and then index. They are chosen before the first callback, so one that is
/// deleted by then is not replaced. A negative `k` raises `Error`.
template <class Set, class Shape = detail::PointOf<Set>, class Count, class Range, class Callback,
          class Filter = detail::Absent, detail::Require<detail::is_number<Range>> = 0>
Result k_nearest(Set&& set, const Shape& shape, Count k, Range range, Callback&& callback,
                 Filter filter = {}) {
    if constexpr (detail::require_query<detail::Asks::distance, Set, Shape, Filter, Callback>()) {
        const auto& own = detail::as_shape(shape);
        const detail::RangeProbe<detail::ShapeOf<Shape>> probe{
            own, static_cast<detail::Real<detail::CoordinateIn<Shape>>>(detail::raw_value(range))};
        return detail::Query(set, probe).best_few(detail::neighbour_count(k), filter, callback);
    } else {
        return {};
    }
}
template <class Set, class Shape = detail::PointOf<Set>, class Count, class Callback,
          class Filter = detail::Absent, detail::RequireFunction<Callback> = 0>
Result k_nearest(Set&& set, const Shape& shape, Count k, Callback&& callback, Filter filter = {}) {
    return hantei::k_nearest(set, shape, k, detail::any_range<Shape>, callback, filter);
}

}  // namespace hantei
