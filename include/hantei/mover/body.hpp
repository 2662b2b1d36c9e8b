// The moving shape, which makes obstacles of the solids' shapes.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../narrowphase/boundary.hpp"
#include "../narrowphase/forms.hpp"
#include "../narrowphase/spin.hpp"
#include "obstacles.hpp"

namespace hantei::detail::mover {

// From raw units.
template <class T, class F>
HANTEI_DETAIL_INLINE Vec2<T> nearest_vector(const Vec2<F>& v) {
    return {nearest_coordinate<T>(v.x), nearest_coordinate<T>(v.y)};
}

template <class R>
HANTEI_DETAIL_INLINE Aabb<double> double_box(const Aabb<R>& box) {
    return {static_cast<double>(box.x1), static_cast<double>(box.y1), static_cast<double>(box.x2),
            static_cast<double>(box.y2)};
}

// The moves of the box `own` that make it touch `other`.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Aabb<double> moves_onto(const Aabb<T>& own, const Aabb<T>& other) {
    return {difference<double>(other.x1, own.x2), difference<double>(other.y1, own.y2),
            difference<double>(other.x2, own.x1), difference<double>(other.y2, own.y1)};
}

// Unlike the bounds of a round shape, this box is not rounded.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Aabb<T> box_of(const Hull<T>& hull) {
    Aabb<T> box = point_box(hull.corners[0]);
    for (std::size_t k = 1; k < hull.sides; ++k) box = box_around(box, point_box(hull.corners[k]));
    return box;
}

// At most its least width, without its radius: twice its area, over twice its size.
template <class T>
double thickness_of(const ConvexShape<T>& part) {
    double twice_area = 0;
    for (std::size_t k = 2; k < part.hull.sides; ++k)
        twice_area += cross(difference<double>(part.hull.corners[k - 1], part.hull.corners[0]),
                            difference<double>(part.hull.corners[k], part.hull.corners[0]));
    return twice_area > 0 ? twice_area / static_cast<double>(2 * size_of(part.box)) : 0;
}

// The shape is valid, and its bounds are in range.
template <class Shape>
class Body {
public:
    using T = ShapeCoordinate<Shape>;
    using R = Raw<T>;

    HANTEI_DETAIL_INLINE Body(const Shape& shape, const Aabb<R>& box)
        : shape_(shape),
          box_(box),
          extent_{difference<double>(box.x2, box.x1), difference<double>(box.y2, box.y1)} {}

    HANTEI_DETAIL_INLINE const Aabb<R>& box() const { return box_; }
    HANTEI_DETAIL_INLINE const Vec2d& extent() const { return extent_; }

    // Its width along a unit vector.
    double extent_along(const Vec2d& direction) const {
        double low = highest<double>, high = lowest<double>;
        for_each_own_part(box_, [&](const ConvexShape<R>& part) {
            for (std::size_t k = 0; k < part.corner_count(); ++k) {
                const Vec2d corner = difference<double>(part.hull.corners[k], Vec2<R>{box_.x1, box_.y1});
                low = smaller(low, dot(direction, corner) - static_cast<double>(part.radius));
                high = larger(high, dot(direction, corner) + static_cast<double>(part.radius));
            }
            return true;
        });
        return larger(high - low, 0.0);
    }

    // A box round all that the shape covers in a region of moves, as a solid sees it that moves by `motion`.
    HANTEI_DETAIL_RELEASE_INLINE Aabb<R> window(const Collector& collector, const Vec2d& motion = {}) const {
        return moved_sides(box_, collector.moves_relative_to(motion));
    }

    // The same for a turning solid, where that was before it came to a pose.
    Aabb<R> window(const Collector& collector, const Vec2d& motion, const Pose<R>& pose) const {
        const auto [x1, y1, x2, y2] = double_box(window(collector, motion));
        return moved_sides(point_box(pose.pivot),
                           box_around(std::array{pose.arm_to({x1, y1}), pose.arm_to({x2, y1}),
                                                 pose.arm_to({x2, y2}), pose.arm_to({x1, y2})}));
    }

    // Adds the obstacles of a valid form within the window. A turning one has a Pose.
    template <class Form, class... Posed>
    HANTEI_DETAIL_RELEASE_INLINE void meet(const Form& form, const Aabb<R>& window, const Owner& owner,
                                           Collector& collector, const Posed&... pose) const {
        if constexpr (is_solid_form<Form>) {
            meet_edges(form, window, owner, collector, pose...);
        } else {
            if constexpr (is_box<Shape> && is_box<Form> && sizeof...(Posed) == 0) {
                if (HANTEI_DETAIL_LIKELY(smaller(extent_.x, extent_.y) >= collector.request.least_thickness))
                    return collector.add(moves_onto(box_, finite_box(form)), 0, 0, owner);
            }
            meet_form(form, owner, collector, pose...);
        }
    }

private:
    template <class Form, class... Posed>
    HANTEI_DETAIL_NOINLINE void meet_form(const Form& form, const Owner& owner, Collector& collector,
                                          const Posed&... pose) const {
        with_convex(form,
                    [&](const ConvexShape<R>& convex) { meet_convex(convex, owner, collector, pose...); });
    }

    template <class... Posed>
    HANTEI_DETAIL_NOINLINE void meet_edges(const EdgeTree<R>& tree, const Aabb<R>& window, const Owner& owner,
                                           Collector& collector, const Posed&... pose) const {
        if (tree.is_filled() && owner.top == Vec2d{}) {
            const Place& probe = collector.request.probe;
            auto point = middle() + vec2_cast<Precise<R>>(probe.at - owner.motion * probe.time);
            ((point = vec2_cast<Precise<R>>(vec2_cast<double>(pose.pivot) +
                                            pose.arm_to(vec2_cast<double>(point)))),
             ...);
            if (tree.encloses(point)) {
                // The shape is passing through a one-way outline, whose edges must not hold it from within.
                if (owner.is_one_way || collector.request.all_one_way) return;
                collector.is_enclosed = true;
            }
        }
        Owner of_edges = owner;
        of_edges.span = nearest_coordinate<float>(static_cast<double>(size_of(tree.bounds())));
        tree.for_each_edge(search_box(window), [&](const auto& edge) {
            if (!owner.is_one_way || can_hold(tree, edge.segment(), owner.top))
                meet_form(edge.segment(), of_edges, collector, pose...);
            return !collector.is_full();
        });
    }

    // The underside of a one-way outline, or an edge within it, must not hold a shape that is passing
    // through.
    static bool can_hold(const EdgeTree<R>& tree, const Segment<R>& side, const Vec2d& top) {
        using F = Precise<R>;
        const auto faces_down = [&](const Edge<F>& edge) {
            return !edge.is_two_sided && dot(edge.normal, vec2_cast<F>(top)) < 0;
        };
        return !tree.is_filled() ||
               !Boundary<R>({nullptr, &tree})
                    .for_each_free_stretch(vec2_cast<F>(side.a), vec2_cast<F>(side.b), faces_down);
    }

    template <class... Posed>
    HANTEI_DETAIL_NOINLINE void meet_convex(const ConvexShape<R>& solid, const Owner& owner,
                                            Collector& collector, const Posed&... pose) const {
        for_each_small_part(solid, [&](const ConvexShape<R>& other) {
            const auto meet_part = [&](const ConvexShape<R>& part) {
                for_each_small_part(
                    part, [&](const ConvexShape<R>& own) { add(own, other, owner, collector, pose...); });
                return !collector.is_full();
            };
            if constexpr (is_convex_shape<Shape> || sizeof...(Posed) > 0) {
                for_each_own_part(box_, meet_part);
            } else {
                // Only those of the shape's parts that could come to the solid's box.
                const auto [x1, y1, x2, y2] = collector.moves_relative_to(owner.motion);
                for_each_own_part(moved_sides(finite_box(other.box), {-x2, -y2, -x1, -y1}), meet_part);
            }
        });
    }

    static void add(const ConvexShape<R>& own, const ConvexShape<R>& other, const Owner& owner,
                    Collector& collector, const Pose<R>& pose) {
        const auto own_hull = Pose<R>{pose.pivot}.hull_of(own), other_hull = pose.hull_of(other);
        const auto convex = [](const Hull<double>& hull, R radius) {
            return ConvexShape<double>{hull, static_cast<double>(radius),
                                       grown(box_of(hull), static_cast<double>(radius))};
        };
        add(convex(own_hull.view(), own.radius), convex(other_hull.view(), other.radius), owner, collector);
    }

    template <class N>
    static void add(const ConvexShape<N>& own, const ConvexShape<N>& other, const Owner& owner,
                    Collector& collector) {
        if (collector.is_full()) return;
        // A shape that is too thin is padded, or it would slip along seams.
        const double least = collector.request.least_thickness;
        auto radius = static_cast<double>(own.radius);
        if (radius < least / 2 && thickness_of(own) < least) radius = least / 2;
        radius += static_cast<double>(other.radius) + double{owner.skin};
        const Aabb<double> box = grown(moves_onto(box_of(own.hull), box_of(other.hull)), radius);
        if (do_meet(owner.path_of(box), collector.request.region))
            collector.add(box, store_faces(own.hull, other.hull, collector.spare_faces()), radius, owner);
    }

    // Visits at least the parts that touch a region, until `visit` returns false. Those of an outline, a
    // chain or a mask are its edges.
    template <class Visit>
    void for_each_own_part([[maybe_unused]] const Aabb<R>& region, Visit visit) const {
        if constexpr (is_convex_shape<Shape>) {
            // This runs for each obstacle, so the bounds are not worked out again.
            const auto& form = convex_form(shape_);
            const auto& corners = hull_corners(form);
            visit(ConvexShape<R>{corners.view(), radius_of(form), box_});
        } else {
            detail::for_each_form(shape_, everywhere<T>, [&](const auto& form) {
                if constexpr (is_solid_form<Bare<decltype(form)>>) {
                    return form.for_each_edge(search_box(region), [&](const auto& edge) {
                        return with_convex(edge.segment(), visit);
                    });
                } else {
                    return with_convex(form, visit);
                }
            });
        }
    }

    // A point of the shape, in the world: the middle of its first part.
    Vec2<Precise<R>> middle() const {
        Vec2<Precise<R>> point{};
        for_each_own_part(box_, [&](const ConvexShape<R>& part) {
            point = part.middle();
            return false;
        });
        return point;
    }

    const Shape& shape_;
    Aabb<R> box_;
    Vec2d extent_;
};

}  // namespace hantei::detail::mover
