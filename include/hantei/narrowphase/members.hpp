// From a form and the shape that it is a part of, whatever their types, to its Boundary. All that works on
// boundaries is then compiled once for each coordinate type.
#pragma once

#include <cstddef>
#include <type_traits>

#include "boundary.hpp"
#include "forms.hpp"

namespace hantei::detail {

// How the forms of a compound or of a user's shape are found. It is specialised for a tile, whose whole is
// its map.
template <class S>
struct Neighbours {
    using T = ShapeCoordinate<S>;

    template <class Visit>
    static bool for_each_form(const S& whole, const Aabb<Raw<T>>& region, const Visit& visit) {
        const auto reach = [&] { return from_raw<T>(region); };
        return detail::for_each_form(whole, reach, visit);
    }

    static Vec2<Precise<T>> cell(const S& /*whole*/) { return {}; }
    static Cover cover_at(const S& /*whole*/, const Vec2<Precise<T>>& /*point*/) { return Cover::partial; }

    // A quick test of whether the face that a normal leads into is exposed. A no means nothing.
    static bool is_open_face(const S& /*whole*/, const Vec2<Real<T>>& /*normal*/) { return false; }
};

template <std::size_t MostCorners, class T>
HANTEI_DETAIL_NOINLINE bool visit_precisely(const ConvexShape<T>& convex, VisitPart<T> visit) {
    using F = Precise<T>;
    HANTEI_DETAIL_ASSERT(convex.hull.sides <= MostCorners);
    Vec2<F> corners[MostCorners + 1];
    for (std::size_t k = 0; k <= convex.hull.sides; ++k) corners[k] = convex.corner(k);
    const ConvexShape<F> precise{{corners, convex.hull.turn, convex.hull.sides},
                                 static_cast<F>(convex.radius),
                                 search_box(convex.box)};
    return visit(Part<T>{&precise, nullptr});
}

// Visits a valid form as a Part.
template <class Form, class T = ShapeCoordinate<Form>>
bool visit_as_part(const Form& form, VisitPart<T> visit) {
    if constexpr (is_solid_form<Form>) {
        return visit(Part<T>{nullptr, &form});
    } else {
        // Few shapes need the stack that the largest polygon takes.
        constexpr std::size_t most_usual_corners = 16;
        return with_convex(form, [&](const ConvexShape<T>& convex) {
            return convex.hull.sides <= most_usual_corners
                       ? visit_precisely<most_usual_corners>(convex, visit)
                       : visit_precisely<most_polygon_corners>(convex, visit);
        });
    }
}

// A shape that has parts, as a Union.
template <class S, class T = Raw<ShapeCoordinate<S>>, class F = Precise<T>>
struct UnionOf {
    const S& shape;

    Union<T> erased() const {
        return {decltype(Union<T>::for_each_part)(this), decltype(Union<T>::cover_at)(this),
                Neighbours<S>::cell(shape)};
    }

    bool operator()(const Aabb<F>& region, VisitPart<T> visit) const {
        const Aabb<T> box{nearest_coordinate<T>(region.x1), nearest_coordinate<T>(region.y1),
                          nearest_coordinate<T>(region.x2), nearest_coordinate<T>(region.y2)};
        return Neighbours<S>::for_each_form(shape, box, [&](const auto& form) {
            return !do_meet(search_box(form_bounds(form)), region) || visit_as_part(form, visit);
        });
    }

    Cover operator()(const Vec2<F>& point) const { return Neighbours<S>::cover_at(shape, point); }
};

// A part that touches no other is tested as if it were the whole shape. A circle has no side to bury, and for
// a tile the test would cost more than it saves.
template <class T>
bool may_have_neighbours(const Part<T>& part, const Union<T>& whole) {
    if (part.convex && part.convex->hull.sides == 0 && part.convex->radius > 0) return false;
    int count = 0;
    const auto count_part = [&](const Part<T>& /*other*/) { return ++count < 2; };
    const Aabb<Precise<T>> box = part.box();
    return whole.is_map() || !whole.for_each_part(grown(box, crack_width<T>(box)), VisitPart<T>(&count_part));
}

// Calls its argument with the boundary of some member.
template <class T>
using AnyMember = FunctionRef<bool(FunctionRef<bool(const Boundary<T>&)>)>;

// A valid form, and the compound, tile or user's shape that it is a part of, or else `Absent`.
template <class Form, class Whole>
struct Member {
    using T = ShapeCoordinate<Form>;
    static constexpr bool is_tree = is_solid_form<Form>, is_lone = std::is_same_v<Whole, Absent>;

    const Form& form;
    const Whole& whole;

    AnyMember<T> erased() const { return AnyMember<T>(this); }

    bool operator()(FunctionRef<bool(const Boundary<T>&)> use) const {
        const auto use_part = [&](const Part<T>& part) {
            if constexpr (is_lone) {
                return use(Boundary<T>(part));
            } else {
                const UnionOf<Whole> parts{whole};
                const Union<T> all = parts.erased();
                return use(Boundary<T>(part, may_have_neighbours(part, all) ? &all : nullptr));
            }
        };
        return visit_as_part(form, VisitPart<T>(&use_part));
    }

    HANTEI_DETAIL_RELEASE_INLINE bool is_open_face([[maybe_unused]] const Vec2<Real<T>>& normal) const {
        if constexpr (is_lone || is_tree) {
            return !is_tree;
        } else {
            return Neighbours<Whole>::is_open_face(whole, normal);
        }
    }
};

inline constexpr Absent no_whole{};

template <class Form, class S>
HANTEI_DETAIL_INLINE auto member_of([[maybe_unused]] const S& shape, const Form& form) {
    if constexpr (is_union<S>) {
        return Member<Form, S>{form, shape};
    } else {
        return Member<Form, Absent>{form, no_whole};
    }
}

// Calls `use(p, q)` with the boundaries of two members.
template <class T, class Use>
auto with_boundaries(AnyMember<T> p, AnyMember<T> q, Use use) {
    std::invoke_result_t<Use, const Boundary<T>&, const Boundary<T>&> answer{};
    const auto use_p = [&](const Boundary<T>& of_p) {
        const auto use_q = [&](const Boundary<T>& of_q) {
            answer = use(of_p, of_q);
            return true;
        };
        return q(FunctionRef<bool(const Boundary<T>&)>(&use_q));
    };
    p(FunctionRef<bool(const Boundary<T>&)>(&use_p));
    return answer;
}

}  // namespace hantei::detail
