// The wrappers of a set. Each changes one thing about how its objects are read.
#pragma once

#include "set.hpp"

namespace hantei {

template <class Set, class Change>
class View;

namespace detail {

enum class Aspect {
    none,
    hitbox,
    deleted,
    position,
    layers,
    motion,
    spin,
    id,
    filter,
    one_way,
    facing,
    on_touch,
    wrap
};

// What a wrapper was given, and for what.
template <Aspect Changed, class Given>
struct Change {
    mutable Given given;  // A filter or a callback may have state.
};

// Applies a projection to the object or, failing that, to the pointer that leads to it.
template <class Projection, class Element>
HANTEI_DETAIL_INLINE decltype(auto) project(const Projection& projection, Element& element) {
    if constexpr (std::is_invocable_v<const Projection&, decltype(object_of(element))>) {
        return std::invoke(projection, object_of(element));
    } else if constexpr (std::is_invocable_v<const Projection&, Element&>) {
        return std::invoke(projection, element);
    } else {
        return Absent{};
    }
}

// The same, but what is no projection is one value for the whole set.
template <class Given, class Element>
HANTEI_DETAIL_INLINE decltype(auto) value_for(const Given& given, Element& element) {
    if constexpr (is_given<decltype(project(given, element))>) {
        return project(given, element);
    } else {
        return given;
    }
}

// Pointers to functions and members, and `std::function`.
template <class Callback>
using Nullable = decltype(Callback(nullptr) == nullptr);

template <class Callback>
HANTEI_DETAIL_INLINE bool is_null_callback(const Callback& callback) {
    if constexpr (compiles<Nullable, Callback>) {
        return callback == nullptr;
    } else {
        return false;
    }
}

struct InLayers {
    std::uint64_t mask;
};

template <class Filter, class Object>
inline constexpr bool filters_objects =
    !is_given<Filter> || std::is_same_v<Filter, InLayers> || std::is_invocable_r_v<bool, Filter&, Object&>;

// Whether a filter keeps an element. One that is Absent or null, or that takes more than an object, does.
template <class Filter, class Reader, class Element>
HANTEI_DETAIL_INLINE bool admits(Filter& filter, const Reader& reader, Element& element) {
    if constexpr (std::is_same_v<Filter, InLayers>) {
        return (reader.layers(element).layer & filter.mask) != 0;
    } else if constexpr (is_given<Filter> && filters_objects<Filter, typename Reader::Object>) {
        const bool is_admitted = is_null_callback(filter) || std::invoke(filter, object_of(element));
        reader.require_unchanged();
        return is_admitted;
    } else {
        return true;
    }
}

// One readable error if a wrapper means nothing for its set. Within a class, Clang would give many.
template <Aspect Changed, class Inner>
HANTEI_DETAIL_INLINE void require_meaning() {
    constexpr Structure structure = Inner::structure;
    static_assert(Changed != Aspect::hitbox || structure == Structure::none,
                  "hantei: a view cannot give an Index or a tile map other hitboxes; index the view, or "
                  "return the shape from tile_at");
    static_assert(Changed != Aspect::position || structure != Structure::index,
                  "hantei: at() cannot move the objects of an Index; index the view that has at()");
    static_assert(Changed != Aspect::layers || structure != Structure::index || !Inner::has_layers,
                  "hantei: layers() cannot replace those that an Index has stored; index the view that has "
                  "these layers");
    static_assert(Changed != Aspect::spin || structure != Structure::grid,
                  "hantei: a tile map cannot turn; give spin() to a set of shapes, such as an Outline");
    static_assert(Changed != Aspect::facing || Inner::has_one_way,
                  "hantei: facing() is for a one-way set; pass one_way(set).facing(side)");
    static_assert(Changed != Aspect::wrap || !Inner::wraps,
                  "hantei: this set is wrapped already; pass wrapped() one world for both axes");
}

// The reader of a wrapper. tiles/tile_map.hpp has those that differ for a tile map.
template <Aspect Changed, class Given, class Inner, bool IsGrid = Inner::structure == Structure::grid>
struct Decorated : Inner {
    Given* given;
};

template <class Given, class Inner, bool IsGrid>
struct Decorated<Aspect::hitbox, Given, Inner, IsGrid> : Inner {
    const Given* projection;

    template <class Outer>
    HANTEI_DETAIL_INLINE decltype(auto) hitbox(const Outer& /*outer*/,
                                               typename Inner::Element& element) const {
        return resolve_hitbox(project(*projection, element));
    }
};

template <class Given, class Inner, bool IsGrid>
struct Decorated<Aspect::deleted, Given, Inner, IsGrid> : Inner {
    static constexpr bool has_flag = true;
    const Given* projection;

    HANTEI_DETAIL_INLINE bool is_deleted(typename Inner::Element& element) const {
        constexpr bool is_flag = std::is_constructible_v<bool, decltype(project(*projection, element))>;
        static_assert(
            is_flag, "hantei: a view's third argument must take an object and give a bool, such as &T::dead");
        if constexpr (is_flag) return static_cast<bool>(project(*projection, element));
        return false;
    }
};

template <class Given, class Inner>
struct Decorated<Aspect::position, Given, Inner, false> : Inner {
    const Given* position;

    template <class Outer>
    HANTEI_DETAIL_INLINE auto hitbox(const Outer& outer, typename Inner::Element& element) const {
        const auto& local = Inner::hitbox(outer, element);
        using Hitbox = Bare<decltype(local)>;
        constexpr bool is_position = has_xy<Bare<decltype(value_for(*position, element))>>;
        static_assert(
            is_position,
            "hantei: at() must take an object and give something with an x and a y, such as &T::position");
        if constexpr (is_position && is_hitbox<Hitbox>) {
            return HitboxKind<Hitbox>::translated(local, hantei::vec(value_for(*position, element)));
        } else {
            return local;
        }
    }
};

template <class Given, class Inner, bool IsGrid>
struct Decorated<Aspect::layers, Given, Inner, IsGrid> : Inner {
    static constexpr bool has_layers = true;
    const Given* both;

    HANTEI_DETAIL_INLINE Layers layers(typename Inner::Element& element) const {
        return {layer_bits(value_for(both->first, element)), layer_bits(value_for(both->second, element))};
    }
};

template <class Given, class Inner>
struct Decorated<Aspect::motion, Given, Inner, false> : Inner {
    static constexpr bool has_motion = true;
    const Given* step;

    HANTEI_DETAIL_INLINE auto motion(typename Inner::Element& element) const {
        return value_for(*step, element);
    }
};

template <class Given, class Inner, bool IsGrid>
struct Decorated<Aspect::spin, Given, Inner, IsGrid> : Inner {
    static constexpr bool has_spin = true;
    const Given* turn;

    HANTEI_DETAIL_INLINE auto spin(typename Inner::Element& element) const {
        return value_for(*turn, element);
    }
};

template <class Given, class Inner, bool IsGrid>
struct Decorated<Aspect::id, Given, Inner, IsGrid> : Inner {
    static constexpr bool has_id = true;
    const Given* projection;

    HANTEI_DETAIL_INLINE auto id(typename Inner::Element& element) const {
        return project(*projection, element);
    }
};

template <class Filter, class Inner>
constexpr bool require_filter() {
    constexpr bool is_filter = filters_objects<Filter, typename Inner::Object>;
    static_assert(is_filter,
                  "hantei: filtered and one_way need a function that takes an object and gives a bool; write "
                  "[](const T& object) { return ...; }, or pass hantei::in_layers(mask)");
    return true;
}

template <class Given, class Inner, bool IsGrid>
struct Decorated<Aspect::filter, Given, Inner, IsGrid> : Inner {
    static_assert(require_filter<Given, Inner>());
    Given* filter;

    HANTEI_DETAIL_INLINE bool keeps(typename Inner::Element& element) const {
        return Inner::keeps(element) && admits(*filter, static_cast<const Inner&>(*this), element);
    }
};

template <class Given, class Inner, bool IsGrid>
struct Decorated<Aspect::one_way, Given, Inner, IsGrid> : Inner {
    static_assert(require_filter<Given, Inner>());
    static constexpr bool has_one_way = true;
    Given* which;

    HANTEI_DETAIL_INLINE bool is_one_way(typename Inner::Element& element) const {
        return Inner::is_one_way(element) || admits(*which, static_cast<const Inner&>(*this), element);
    }
};

template <class Given, class Inner, bool IsGrid>
struct Decorated<Aspect::facing, Given, Inner, IsGrid> : Inner {
    static constexpr bool has_facing = true;
    const Given* side;

    HANTEI_DETAIL_INLINE auto facing(typename Inner::Element& element) const {
        return hantei::vec(value_for(*side, element));
    }
};

template <class Given, class Inner, bool IsGrid>
struct Decorated<Aspect::on_touch, Given, Inner, IsGrid> : Inner {
    static constexpr bool has_on_touch = true;
    Given* callback;

    template <class Visit>
    void for_each_on_touch(const Visit& visit) const {
        Inner::for_each_on_touch(visit);
        visit(*callback);
    }
};

template <class Set>
inline constexpr bool is_view = false;
template <class Set, class Change>
inline constexpr bool is_view<View<Set, Change>> = true;

// The base of views and joined sets.
struct Wrapper {};

template <class Set>
using IsWrapper = std::is_base_of<Wrapper, Set>;

// How a wrapper holds a set that was passed as `Set&&`. It copies another wrapper, so that it can outlive
// that.
template <class Set>
using Kept =
    std::conditional_t<std::conjunction_v<IsWrapper<Bare<Set>>, std::is_copy_constructible<Bare<Set>>>,
                       Bare<Set>, Set>;

template <class Set>
HANTEI_DETAIL_INLINE Held<Kept<Set>> kept(Set&& set) {
    Kept<Set> own = std::forward<Set>(set);
    return Held<Kept<Set>>(std::forward<Kept<Set>>(own));
}

template <Aspect Changed, class Set, class Given>
HANTEI_DETAIL_INLINE View<Kept<Set>, Change<Changed, Given>> changed(Set&& set, Given given) {
    return {detail::kept(std::forward<Set>(set)), {std::move(given)}};
}

template <class Viewed>
struct SetKind<Viewed, std::enable_if_t<is_view<std::remove_const_t<Viewed>>>> {
    using Inner = std::remove_reference_t<decltype(const_ref<Viewed>().set_.get())>;
    static constexpr bool is_joined = SetKind<Inner>::is_joined, has_grid = SetKind<Inner>::has_grid;

    template <bool AsOne>
    static constexpr bool require_readable() {
        return SetKind<Inner>::template require_readable<AsOne>();
    }

    template <class... Earlier>
    HANTEI_DETAIL_INLINE static auto open(Viewed& view, const Earlier&... earlier) {
        return decorated(SetKind<Inner>::open(view.set_.get(), earlier...), view.change_);
    }

    static Inner& inner(Viewed& view) { return view.set_.get(); }

    static constexpr auto chains() { return decltype(decorated_all(chains_of<Inner>())){}; }

    template <bool GridsOnly, class Visit>
    HANTEI_DETAIL_INLINE static bool for_each(Viewed& view, const Visit& visit) {
        return detail::for_each_chain<GridsOnly>(view.set_.get(),
                                                 [&](const auto& chain) HANTEI_DETAIL_INLINE_LAMBDA {
                                                     return visit(decorated(chain, view.change_));
                                                 });
    }

private:
    template <class Chain, Aspect Changed, class Given>
    HANTEI_DETAIL_INLINE static Decorated<Changed, Given, Chain> decorated(
        const Chain& chain, const Change<Changed, Given>& change) {
        require_meaning<Changed, Chain>();
        return {chain, address_of(change.given)};
    }

    template <class... Chains>
    static TypeList<decltype(decorated(const_ref<Chains>(), const_ref<Viewed>().change_))...> decorated_all(
        TypeList<Chains...>);
};

template <class Flag>
struct Inverted {
    Flag flag;

    template <class Object>
    auto operator()(Object& object) const
        -> decltype(!std::declval<std::invoke_result_t<const Flag&, Object&>>()) {
        return !std::invoke(flag, object);
    }
};

// The members of every wrapper.
template <class Self>
class Viewable : public Wrapper {
public:
    /// The same set with each hitbox `translated` by its object's position: a projection that gives anything
    /// with an `x` and a `y`, or one such value. So an object keeps its hitbox in its own coordinates, and
    /// nothing has to be kept in step. The hitbox is moved whenever it is read, which for a polygon means
    /// building it anew. A tile map takes one value, and moves as a whole.
    template <class Position>
    [[nodiscard]] auto at(Position position) const {
        return with<Aspect::position>(std::move(position));
    }

    /// The same set with layers: two objects hit only if each one's mask has a bit of the other's layer. Each
    /// argument is a projection, or one value for the whole set; an integer or an enum of up to 64 bits. Like
    /// hitboxes, layers are read at the start and tested again at delivery.
    template <class Layer, class Mask>
    [[nodiscard]] auto layers(Layer layer, Mask mask) const {
        return with<Aspect::layers>(std::pair<Layer, Mask>(std::move(layer), std::move(mask)));
    }

    /// The same set with each object's displacement in this frame, for swept checks and the mover: a
    /// projection, or one vector for the whole set. The tiles of a map all have the same one, or else raise
    /// `Error`.
    template <class Motion>
    [[nodiscard]] auto motion(Motion displacement) const {
        return with<Aspect::motion>(std::move(displacement));
    }

    /// The same set with each object's turn in this frame, for swept checks and the movers: a projection that
    /// gives a `Spin`, or one for the whole set. An object stands where it is before that turn, and its pivot
    /// is in the world, also after `at`. A tile map cannot turn.
    template <class Turn>
    [[nodiscard]] auto spin(Turn turn) const {
        return with<Aspect::spin>(std::move(turn));
    }

    /// The same set with each object's lasting identity, for a `Tracker`.
    template <class Id>
    [[nodiscard]] auto id(Id identity) const {
        return with<Aspect::id>(std::move(identity));
    }

    /// The same `one_way` set with the side of each object that blocks: a projection, or one vector for the
    /// whole set, of any length. With {-1, 0} a shape is stopped on its way right, and passes on its way
    /// left. Zero means the move's `up`, as without this call. `drop_through` passes only those that face as
    /// a floor does.
    template <class Side>
    [[nodiscard]] auto facing(Side side) const {
        return with<Aspect::facing>(std::move(side));
    }

private:
    template <Aspect Changed, class Given>
    auto with(Given given) const {
        return detail::changed<Changed>(copy_of(static_cast<const Self&>(*this)), std::move(given));
    }
};

}  // namespace detail

/// What `view`, `filtered`, `one_way` and `on_touch` return; hold it as `auto`. It is a set itself, so
/// wrappers nest. It refers to a set that has a name, keeps a temporary or another view by value, and is
/// cheap to copy. Its members are `at`, `layers`, `motion`, `spin`, `id` and `facing`.
///
/// A projection is anything that `std::invoke` can call with the object (pointers already dereferenced): a
/// pointer to a member, a function or a lambda. It must be pure, since it is called any number of times.
template <class Set, class Change>
class View : public detail::Viewable<View<Set, Change>> {
public:
    HANTEI_DETAIL_INLINE View(detail::Held<Set> set, Change change)
        : set_(std::move(set)), change_(std::move(change)) {}

private:
    template <class, class>
    friend struct detail::SetKind;

    detail::Held<Set> set_;
    Change change_;
};

/// Any set, read through the projections `hitbox` and `deleted` (true means gone). Whichever is left out is
/// read as in the set itself. The set must outlive the view, so it cannot be a temporary container.
template <class Set, class Hitbox = detail::Absent, class Deleted = detail::Absent>
[[nodiscard]] auto view(Set&& set, Hitbox hitbox = {}, Deleted deleted = {}) {
    using detail::Aspect;
    detail::require_lasting<Set>();
    constexpr Aspect first = detail::is_given<Hitbox> ? Aspect::hitbox : Aspect::none;
    if constexpr (detail::is_given<Deleted>) {
        return detail::changed<Aspect::deleted>(
            detail::changed<first>(std::forward<Set>(set), std::move(hitbox)), std::move(deleted));
    } else {
        return detail::changed<first>(std::forward<Set>(set), std::move(hitbox));
    }
}

/// Turns a projection that is true for the living into the `deleted` of a `view`.
template <class Flag>
[[nodiscard]] auto alive(Flag flag) {
    return detail::Inverted<Flag>{std::move(flag)};
}

/// Any set, without the objects that a filter rejects, for every check, query and move. The filter is a pure
/// function of an object, or `in_layers(mask)`. It is read as a delete flag is: again before each callback.
/// The objects keep their positions, and the tiles that it rejects bury no face of the others.
template <class Set, class Filter>
[[nodiscard]] HANTEI_DETAIL_INLINE auto filtered(Set&& set, Filter filter) {
    return detail::changed<detail::Aspect::filter>(std::forward<Set>(set), std::move(filter));
}

/// A filter that keeps the objects whose `layer & mask` is not 0. Their own masks do not count. `mask` is an
/// integer or an enum of up to 64 bits. In a set without layers each object is in all of them.
template <class Bits>
[[nodiscard]] auto in_layers(Bits mask) {
    return detail::InLayers{detail::layer_bits(mask)};
}

}  // namespace hantei
