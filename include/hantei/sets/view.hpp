// A set, together with where its objects keep what a check reads.
#pragma once

#include <functional>
#include <type_traits>
#include <utility>

#include "../core/meta.hpp"
#include "range.hpp"

namespace hantei {

namespace detail {

// Each is Absent where the object's own Traits or members apply.
template <class Hitbox = Absent, class Deleted = Absent, class Layer = Absent, class Mask = Absent,
          class Motion = Absent, class Id = Absent>
struct Projections {
    Hitbox hitbox;
    Deleted deleted;
    Layer layer;
    Mask mask;
    Motion motion;
    Id id;
};

template <class... Each>
Projections<Each...> projections(Each... each) {
    return {std::move(each)...};
}

// In place of the projection `Local`, whose hitbox is relative to a position.
template <class Local, class Position>
struct Positioned {
    Local local;
    Position position;
};

template <class View>
class Reader;

template <class Flag>
struct Inverted {
    Flag flag;

    template <class Object>
    auto operator()(Object& object) const -> decltype(!std::invoke(flag, object)) {
        return !std::invoke(flag, object);
    }
};

}  // namespace detail

/// What `view` returns; hold it as `auto`. It refers to its set, and is cheap to copy.
///
/// A projection is anything that `std::invoke` can call with the object (pointers already dereferenced): a
/// pointer to a member, a function or a lambda. It must be pure, since it is called any number of times.
template <class Set, class Projections>
class View {
public:
    View(detail::Held<Set> set, Projections projections)
        : set_(std::move(set)), with_(std::move(projections)) {}

    /// The same view with each hitbox `translated` by its object's position, a projection that gives anything
    /// with an `x` and a `y`. So an object keeps its hitbox in its own coordinates, and nothing has to be
    /// kept in step. The hitbox is moved whenever it is read, which for a polygon means building it anew.
    template <class Position>
    [[nodiscard]] auto at(Position position) const {
        const detail::Positioned<decltype(with_.hitbox), Position> hitbox{with_.hitbox, std::move(position)};
        return changed(
            detail::projections(hitbox, with_.deleted, with_.layer, with_.mask, with_.motion, with_.id));
    }

    /// The same view with layers: two objects hit only if each one's mask has a bit of the other's layer.
    /// Each argument is a projection, or one value for the whole set; an integer or an enum of up to 64 bits.
    /// Like hitboxes, layers are read at the start and tested again at delivery.
    template <class Layer, class Mask>
    [[nodiscard]] auto layers(Layer layer, Mask mask) const {
        return changed(detail::projections(with_.hitbox, with_.deleted, layer, mask, with_.motion, with_.id));
    }

    /// The same view with each object's displacement in this frame, for swept checks.
    template <class Motion>
    [[nodiscard]] auto motion(Motion displacement) const {
        return changed(detail::projections(with_.hitbox, with_.deleted, with_.layer, with_.mask, displacement,
                                           with_.id));
    }

    /// The same view with each object's lasting identity, for a `Tracker`.
    template <class Id>
    [[nodiscard]] auto id(Id identity) const {
        return changed(detail::projections(with_.hitbox, with_.deleted, with_.layer, with_.mask, with_.motion,
                                           identity));
    }

private:
    friend class detail::Reader<View>;

    template <class Other>
    View<Set, Other> changed(Other projections) const {
        return {set_, std::move(projections)};
    }

    detail::Held<Set> set_;
    Projections with_;
};

/// `set`, read through the projections `hitbox` and `deleted` (true means gone). Whichever is left out is
/// read from the object's `Traits` or members. The set must outlive the view, so it cannot be a temporary
/// container.
template <class Set, class Hitbox = detail::Absent, class Deleted = detail::Absent>
[[nodiscard]] auto view(Set&& set, Hitbox hitbox = {}, Deleted deleted = {}) {
    detail::require_lasting<Set>();
    return View<Set, detail::Projections<Hitbox, Deleted>>(
        detail::Held<Set>(std::forward<Set>(set)), {std::move(hitbox), std::move(deleted), {}, {}, {}, {}});
}

/// Turns a projection that is true for the living into the `deleted` of a `view`.
template <class Flag>
[[nodiscard]] auto alive(Flag flag) {
    return detail::Inverted<Flag>{std::move(flag)};
}

}  // namespace hantei
