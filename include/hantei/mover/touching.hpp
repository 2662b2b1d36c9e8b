// Questions about a shape that stands still, answered by the mover's own tolerance.
#pragma once

#include <cstdint>
#include <type_traits>

#include "api.hpp"
#include "solids.hpp"

namespace hantei {

namespace detail::mover {

// True, or else one readable error.
template <class Callback, class... Readers>
constexpr bool require_touching(TypeList<Readers...> /*readers*/) {
    if constexpr ((require_touch_callback<Callback, Readers>() && ...)) {
        return (require_callback<Callback>(
                    TypeList<typename Readers::Object&, const Vec2<Real<typename Readers::Coordinate>>&>{}) &&
                ...);
    }
    return false;
}

template <class Set, class Shape, class Callback>
Result touching(Set& set, const Shape& shape, Callback& callback) {
    const Solids<Set, true> solids{set};
    Result result{0, 1, Result::Place{0, 0}};
    const auto tell = [&](const ObjectKey& object, const Vec2d& direction) {
        const auto normal = vec2_cast<Real<ShapeCoordinate<Shape>>>(direction);
        Flow flow = Flow::next;
        solids.for_each([&](auto reader, Id number) {
            if (number != object.set) return true;
            with_element(reader, object.position, [&](auto& element) {
                ++result.hits;
                flow = detail::call(callback, object_of(element), normal);
            });
            return false;
        });
        return flow == Flow::next;
    };
    mover::with_scene<Set>(shape, nullptr, solids, [&](const Scene& scene) {
        result = {};
        report_invalid(run_touching(scene, ReportTouch(&tell)), 1, result);
    });
    return result;
}

}  // namespace detail::mover

/// Whether the mover takes `shape` as outside every solid of the sets: can the character stand up here? A
/// shape that only touches fits, and so does one that rounding has left a hair inside, unless it is squeezed
/// so that a move would be `is_stuck`. The sets are as for `move_and_slide`. One-way objects stop nothing,
/// and moving ones are where they stand now. An invalid or infinite shape does not fit. It allocates nothing.
template <class Shape, class... Sets>
[[nodiscard]] bool fits(const Shape& shape, Sets&&... sets) {
    bool is_outside = false;
    namespace mover = detail::mover;
    using All = mover::AllOf<Sets...>;
    if constexpr (mover::require_scene<Shape, All>()) {
        All all = mover::all_of(sets...);
        mover::with_scene<All>(detail::as_shape(shape), nullptr, mover::LiveMembers<All>{all},
                               [&](const mover::Scene& scene) { is_outside = mover::run_fits(scene); });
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
/// `up`, so a one-way object counts on every side, unless it has a `facing`.
///
/// A callback may flag or dig out objects, but not erase them, and may return a `Flow`. The `Result` is that
/// of `query`, and an infinite shape is invalid. It allocates nothing.
template <class Set, class Shape, class Callback>
Result query_touching(Set&& set, const Shape& shape, Callback&& callback) {
    using All = std::remove_reference_t<Set>;
    if constexpr (detail::mover::require_scene<Shape, All>()) {
        if constexpr (detail::mover::require_touching<Callback>(detail::ReadersOf<All>{}))
            return detail::mover::touching(set, detail::as_shape(shape), callback);
    }
    return {};
}

}  // namespace hantei
