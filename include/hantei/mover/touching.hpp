// Questions about a shape that stands still, answered by the mover's own tolerance.
#pragma once

#include <cstdint>
#include <type_traits>

#include "api.hpp"
#include "solids.hpp"

namespace hantei {

namespace detail::mover {

// True, or else one readable error.
template <class Shape, class Solids, class Callback>
constexpr bool require_touching() {
    if constexpr (require_scene<Shape, Solids>()) {
        using Object = typename AccessorOf<SetOf<Solids>>::Object;
        using Normal = Vec2<Real<CoordinateIn<Shape>>>;
        constexpr bool is_callable = std::is_invocable_v<Callback&, Object&, const Normal&>;
        static_assert(
            is_callable,
            "hantei: query_touching calls f(object, normal); write [](T& object, hantei::Vec2<float> "
            "normal), with double unless the coordinates are floats");
        if constexpr (is_callable) return require_callback<Callback, Object&, const Normal&>();
    }
    return false;
}

template <class Shape, class Solids, class Callback>
Result touching(Solids& solids, const Shape& shape, Callback& callback) {
    Result result{0, 1, Result::Place{0, 0}};
    const auto tell = [&](std::uint64_t object, const Vec2d& direction) {
        const auto normal = vec2_cast<Real<ShapeCoordinate<Shape>>>(direction);
        Flow flow = Flow::next;
        SolidSet<Solids>(solids, 0).with_object(object, [&](auto&& touched) {
            ++result.hits;
            flow = detail::call(callback, touched, normal);
        });
        return flow == Flow::next;
    };
    const auto run = [&](const Scene& scene) {
        result = {};
        report_invalid(run_touching(scene, ReportTouch(&tell)), 1, result);
    };
    auto all_one_way = hantei::one_way(solids);
    mover::with_scene(shape, {}, run, all_one_way);
    return result;
}

}  // namespace detail::mover

/// Whether the mover takes `shape` as outside every solid of the sets: can the character stand up here? A
/// shape that only touches fits, and so does one that rounding has left a hair inside. The sets are as for
/// `move_and_slide`. One-way objects stop nothing, and moving ones are where they stand now. An invalid or
/// infinite shape does not fit. It allocates nothing.
template <class Shape, class... Sets>
[[nodiscard]] bool fits(const Shape& shape, Sets&&... sets) {
    bool is_outside = false;
    if constexpr (detail::mover::require_scene<Shape, std::remove_reference_t<Sets>...>()) {
        const auto run = [&](const detail::mover::Scene& scene) {
            is_outside = detail::mover::run_fits(scene);
        };
        detail::mover::with_scene(detail::as_shape(shape), {}, run, sets...);
    }
    return is_outside;
}

/// Calls `callback(object, normal)` for each object that `shape` rests against, by the mover's tolerance: the
/// spikes under its feet, or a wall to jump from. The normal is as that of `on_touch`, and points out of the
/// surface. The calls ascend by index, and an object that is touched with two normals comes twice.
///
/// An object counts if it would block a step at once; with whole coordinates, a step of one unit along an
/// axis. So one that meets the shape only corner to corner does not, nor does a face that lies within a
/// neighbour, nor an object that the shape is inside. The set is as for `move_and_slide`. This call has no
/// `up`, so a one-way object counts on every side.
///
/// A callback may flag or dig out objects, but not erase them, and may return a `Flow`. The `Result` is that
/// of `query`, and an infinite shape is invalid. It allocates nothing.
template <class Set, class Shape, class Callback>
Result query_touching(Set&& set, const Shape& shape, Callback&& callback) {
    if constexpr (detail::mover::require_touching<Shape, std::remove_reference_t<Set>, Callback>()) {
        return detail::mover::touching(set, detail::as_shape(shape), callback);
    } else {
        return {};
    }
}

}  // namespace hantei
