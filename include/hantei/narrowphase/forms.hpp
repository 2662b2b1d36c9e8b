// Takes a shape apart into the forms that the tests see: convex ones and trees, in raw coordinates.
#pragma once

#include <cstddef>
#include <type_traits>
#include <variant>

#include "../shapes/compound.hpp"
#include "convex.hpp"

namespace hantei::detail {

template <class S>
inline constexpr bool is_solid_form = std::is_base_of_v<EdgeTree<Raw<ShapeCoordinate<S>>>, S>;

template <class S>
inline constexpr bool is_form =
    is_solid_form<S> || is_convex_shape<S> || is_one_of<S, OrientedBox, ConvexShape>;
template <class T, std::size_t N>
inline constexpr bool is_form<PolygonData<T, N>> = true;

// Whether a shape is one form.
template <class S>
inline constexpr bool has_form = is_convex_shape<S> || is_solid_shape<S>;

// Specialised where tile maps are defined. A tile has a member `for_each_form(visit, place)`.
template <class S>
inline constexpr bool is_tile = false;

template <class S>
inline constexpr bool is_variant = false;
template <class... Shapes>
inline constexpr bool is_variant<std::variant<Shapes...>> = true;

// Whether a shape's forms may have neighbours, with which they make one solid.
template <class S>
inline constexpr bool is_union = !has_form<S>;
template <class... Shapes>
inline constexpr bool is_union<std::variant<Shapes...>> = (is_union<Shapes> || ...);

// Whether a shape is always a box.
template <class S>
inline constexpr bool counts_as_box = is_box<S>;

template <class T>
Aabb<T> everywhere() {
    using R = Raw<T>;
    return from_raw<T>(Aabb<R>{lowest<R>, lowest<R>, highest<R>, highest<R>});
}

// What `ShapeTraits::parts` is given. It returns nothing, since a `parts` may end with `return visit(part)`.
template <class Visit>
class PartVisitor {
public:
    PartVisitor(const Visit& visit, bool& is_done) : visit_(&visit), is_done_(&is_done) {}

    template <class Part>
    HANTEI_DETAIL_INLINE void operator()(const Part& part) const {
        if (!*is_done_) *is_done_ = !(*visit_)(part);
    }

    bool is_done() const { return *is_done_; }

private:
    const Visit* visit_;
    bool* is_done_;
};

// Where a shape is, when nothing moves it.
struct InPlace {
    template <class S>
    HANTEI_DETAIL_INLINE const S& operator()(const S& shape) const {
        return shape;
    }
};

// Calls `visit(form)` for the valid forms that a shape is made of, or at least for those that touch the box
// `region()`, until that returns false. Returns whether it never did. `place` moves each convex shape or
// tree.
//
// A variant's convex shapes become one type, so that a test is not compiled for every pair of them. Boxes,
// points and circles keep theirs, since their shortcuts are many times as fast as the general routines.
template <bool InVariant = false, class S, class Region, class Visit, class Place = InPlace>
HANTEI_DETAIL_RELEASE_INLINE bool for_each_form(const S& shape, [[maybe_unused]] const Region& region,
                                                const Visit& visit,
                                                [[maybe_unused]] const Place& place = {}) {
    if constexpr (has_form<S>) {
        const auto& placed = place(shape);
        const auto& form = convex_form(placed);
        if (HANTEI_DETAIL_UNLIKELY(!hantei::is_valid(form))) return true;
        if constexpr (InVariant && is_convex_shape<S> && !is_boxlike<S> && !is_disc<S>) {
            return with_convex(form, visit);
        } else {
            return visit(form);
        }
    } else if constexpr (is_tile<S>) {
        return shape.for_each_form(visit, place);
    } else if constexpr (is_image<S>) {
        return shape.for_each_form(region, visit);
    } else if constexpr (is_variant<S>) {
        const auto visit_held = [&](const auto& held) {
            return detail::for_each_form<true>(held, region, visit, place);
        };
        return shape.valueless_by_exception() || std::visit(visit_held, shape);
    } else {
        using T = ShapeCoordinate<S>;
        const Aabb<T> box = hantei::bounds(shape), near_it = region();
        if (!boxes_overlap(box, near_it, Edges::closed)) return true;
        const auto visit_part = [&](const auto& part) {
            return detail::for_each_form<InVariant>(part, region, visit, place);
        };
        bool is_done = false;
        ShapeTraits<S>::parts(shape, shared_box(near_it, box), PartVisitor(visit_part, is_done));
        return !is_done;
    }
}

}  // namespace hantei::detail
