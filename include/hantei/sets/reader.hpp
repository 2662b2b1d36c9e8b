// Reads the elements of any set in one way.
#pragma once

#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>

#include "../core/layers.hpp"
#include "../core/meta.hpp"
#include "range.hpp"
#include "traits.hpp"
#include "view.hpp"

namespace hantei::detail {

template <class Set>
inline constexpr bool is_view = false;
template <class Set, class Projections>
inline constexpr bool is_view<View<Set, Projections>> = true;

// A view's own type, or that of a view which adds nothing to `Set`.
template <class Set>
using ViewOf =
    std::conditional_t<is_view<Bare<Set>>, Bare<Set>, View<std::remove_reference_t<Set>&, Projections<>>>;

template <class Set>
HANTEI_DETAIL_INLINE decltype(auto) as_view(Set& set) {
    if constexpr (is_view<Bare<Set>>) {
        return static_cast<const Bare<Set>&>(set);
    } else {
        return ViewOf<Set>(Held<Set&>(set), {});
    }
}

template <class Projection>
inline constexpr bool is_given = !std::is_same_v<Projection, Absent>;

// Applies a projection to the object or, failing that, to the pointer that leads to it.
template <class Projection, class Element>
HANTEI_DETAIL_INLINE decltype(auto) project([[maybe_unused]] const Projection& projection,
                                            [[maybe_unused]] Element& element) {
    if constexpr (std::is_invocable_v<const Projection&, decltype(object_of(element))>) {
        return std::invoke(projection, object_of(element));
    } else if constexpr (std::is_invocable_v<const Projection&, Element&>) {
        return std::invoke(projection, element);
    } else {
        return Absent{};
    }
}

template <class Projection, class Element>
HANTEI_DETAIL_INLINE decltype(auto) read_hitbox([[maybe_unused]] const Projection& projection,
                                                Element& element) {
    if constexpr (is_given<Projection>) {
        return resolve_hitbox(project(projection, element));
    } else {
        return own_hitbox(object_of(element));
    }
}

template <class Local, class Position, class Element>
HANTEI_DETAIL_INLINE auto read_hitbox(const Positioned<Local, Position>& projections, Element& element) {
    const auto& local = read_hitbox(projections.local, element);
    using Hitbox = Bare<decltype(local)>;
    constexpr bool is_position = has_xy<Bare<decltype(project(projections.position, element))>>;
    static_assert(
        is_position,
        "hantei: at() must take an object and give something with an x and a y, such as &T::position");
    if constexpr (is_position && is_hitbox<Hitbox>) {
        return HitboxKind<Hitbox>::translated(local, hantei::vec(project(projections.position, element)));
    } else {
        return local;
    }
}

template <class Bits>
HANTEI_DETAIL_INLINE std::uint64_t layer_bits([[maybe_unused]] Bits bits) {
    constexpr bool is_bits = std::is_integral_v<Bits> || std::is_enum_v<Bits>;
    static_assert(is_bits,
                  "hantei: a layer and a mask must be integers or enums; pass layers(&T::layer, &T::mask), "
                  "or two values");
    if constexpr (is_bits) {
        return static_cast<std::uint64_t>(bits);
    } else {
        return 0;
    }
}

// Every function but `is_gone` needs an element that is not null.
template <class Set, class Hitbox_, class Deleted, class Layer, class Mask, class Motion, class Id>
class Reader<View<Set, Projections<Hitbox_, Deleted, Layer, Mask, Motion, Id>>> {
    using Viewed = View<Set, Projections<Hitbox_, Deleted, Layer, Mask, Motion, Id>>;

public:
    using Range = typename Held<Set>::Range;
    using Element = ElementOf<Range>;
    using Object = std::remove_reference_t<decltype(object_of(std::declval<Element&>()))>;

    static constexpr bool has_layers =
        is_given<Layer> || compiles<TraitsLayer, Bare<Object>> || compiles<TraitsMask, Bare<Object>>;
    static constexpr bool has_motion = is_given<Motion> || compiles<TraitsMotion, Bare<Object>>;
    static constexpr bool has_id = is_given<Id> || compiles<TraitsId, Bare<Object>>;

    // `Traits` that give a hitbox are the whole truth about a type, which is easily overlooked.
    static constexpr bool ignores_deleted_member =
        !is_given<Deleted> && compiles<TraitsHitbox, Bare<Object>> &&
        !compiles<TraitsDeleted, Bare<Object>> &&
        (compiles<DeletedCall, Object> || compiles<DeletedField, Object>);

    Reader() = default;
    HANTEI_DETAIL_INLINE explicit Reader(const Viewed& view) : view_(&view) {}

    HANTEI_DETAIL_INLINE Range& range() const { return view_->set_.get(); }

    HANTEI_DETAIL_INLINE bool is_gone(Element& element) const {
        if (is_null(element)) return true;
        if constexpr (is_given<Deleted>) {
            constexpr bool is_flag =
                std::is_constructible_v<bool, decltype(project(view_->with_.deleted, element))>;
            static_assert(
                is_flag,
                "hantei: a view's third argument must take an object and give a bool, such as &T::dead");
            if constexpr (is_flag) return static_cast<bool>(project(view_->with_.deleted, element));
        }
        return own_deleted(object_of(element));
    }

    HANTEI_DETAIL_INLINE decltype(auto) hitbox(Element& element) const {
        return detail::read_hitbox(view_->with_.hitbox, element);
    }

    HANTEI_DETAIL_INLINE Layers layers([[maybe_unused]] Element& element) const {
        using Own = Traits<Bare<Object>>;
        Layers layers;
        if constexpr (is_given<Layer>) {
            layers = {given_bits(view_->with_.layer, element), given_bits(view_->with_.mask, element)};
        } else {
            if constexpr (compiles<TraitsLayer, Bare<Object>>)
                layers.layer = layer_bits(Own::layer(object_of(element)));
            if constexpr (compiles<TraitsMask, Bare<Object>>)
                layers.mask = layer_bits(Own::mask(object_of(element)));
        }
        return layers;
    }

    // Needs `has_motion`.
    HANTEI_DETAIL_INLINE auto motion(Element& element) const {
        if constexpr (is_given<Motion>) {
            return project(view_->with_.motion, element);
        } else {
            return Traits<Bare<Object>>::motion(object_of(element));
        }
    }

    // Needs `has_id`.
    HANTEI_DETAIL_INLINE auto id(Element& element) const {
        if constexpr (is_given<Id>) {
            return project(view_->with_.id, element);
        } else {
            return Traits<Bare<Object>>::id(object_of(element));
        }
    }

private:
    template <class Given>
    HANTEI_DETAIL_INLINE static std::uint64_t given_bits(const Given& given,
                                                         [[maybe_unused]] Element& element) {
        if constexpr (std::is_integral_v<Given> || std::is_enum_v<Given>) {
            return layer_bits(given);
        } else {
            return layer_bits(project(given, element));
        }
    }

    const Viewed* view_ = nullptr;
};

template <class View>
using HitboxOf = Bare<decltype(std::declval<const Reader<View>&>().hitbox(
    std::declval<typename Reader<View>::Element&>()))>;

template <class View>
struct ViewedRange;
template <class Set, class Projections>
struct ViewedRange<View<Set, Projections>> {
    using Type = typename Held<Set>::Range;
};

template <class T>
using Ordering = decltype(static_cast<bool>(const_ref<T>() < const_ref<T>()));

// True, or else one readable error; so that `if constexpr` can keep a page of others from following it.
template <class View>
constexpr bool require_readable() {
    constexpr bool walkable = is_range<typename ViewedRange<View>::Type>;
    static_assert(walkable, "hantei: a set must be a range; for a single object pass hantei::one(object)");
    if constexpr (walkable) {
        static_assert(
            is_hitbox<HitboxOf<View>>,
            "hantei: no hitbox found; give the element a public `hitbox`, specialise hantei::Traits, or pass "
            "hantei::view(set, &T::box). For a map pass hantei::values(map); for shapes include "
            "<hantei/hantei.hpp>");
#ifdef HANTEI_STRICT
        static_assert(!Reader<View>::ignores_deleted_member,
                      "hantei: this type's Traits have a hitbox, so its `deleted` member is ignored; give "
                      "the Traits a deleted() too");
#endif
        if constexpr (is_hitbox<HitboxOf<View>>) {
            using T = CoordinateOf<HitboxOf<View>>;
            constexpr bool is_number = compiles<Ordering, T> && std::is_trivially_destructible_v<T>;
            static_assert(is_number, "hantei: a coordinate type needs operator< and a trivial destructor");
            return is_number;
        }
    }
    return false;
}

}  // namespace hantei::detail
