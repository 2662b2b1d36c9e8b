// The moving shape, which makes obstacles of the solids' shapes.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../spatial/tile_solid.hpp"
#include "collector.hpp"
#include "tolerance.hpp"

namespace hantei::detail::mover {

// The nearest T to a number of raw units.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE T from_double(double value) {
    if constexpr (std::is_floating_point_v<T>) {
        constexpr auto most = static_cast<double>(coordinate_limit<T>);
        return converted<T>(std::is_same_v<T, float> ? larger(-most, smaller(value, most)) : value);
    } else {
        return nearest_to<T>(value);
    }
}

// What all the obstacles of one object have in common.
struct Owner {
    std::uint64_t object;
    Vec2d motion;
    bool is_moving, is_one_way;

    HANTEI_DETAIL_RELEASE_INLINE Obstacle obstacle(const Aabb<double>& box, const Face* faces,
                                                   std::size_t face_count, double radius) const {
        const Aabb<double> moved{box.x1 + motion.x, box.y1 + motion.y, box.x2 + motion.x, box.y2 + motion.y};
        return {box,       is_moving ? box_around(box, moved) : box,
                faces,     face_count,
                radius,    motion,
                object,    is_moving,
                is_one_way};
    }
};

// The moves of the box `own` that make it touch `other`.
template <class T>
HANTEI_DETAIL_RELEASE_INLINE Aabb<double> moves_onto(const Aabb<T>& own, const Aabb<T>& other) {
    return {difference<double>(other.x1, own.x2), difference<double>(other.y1, own.y2),
            difference<double>(other.x2, own.x1), difference<double>(other.y2, own.y1)};
}

// Writes the faces of `other - own`, moved by `shift`, and returns how many there are.
template <class T>
std::size_t write_faces(const Hull<T>& own, const Hull<T>& other, const Vec2d& shift, Face* faces) {
    std::size_t count = 0;
    for_each_side<double>(other, own, [&](const Side<double>& side) {
        const bool is_on_axis = side.along.x == 0 || side.along.y == 0;
        const Vec2d along = is_on_axis ? side.along : to_polar(side.along).direction;
        const Vec2d normal{along.y, -along.x}, from = side.from + shift, to = side.to + shift;
        // Sides of both shapes that are parallel make one face.
        if (count > 0 && std::abs(cross(faces[count - 1].normal, normal)) <= parallel_share &&
            dot(faces[count - 1].normal, normal) > 0) {
            faces[count - 1].to = to;
            faces[count - 1].is_of_solid = true;
            return;
        }
        faces[count++] = {normal, from, to, dot(normal, from), side.is_of_first};
    });
    if (count > 0) return count;

    // Two discs make a point, which gets the faces of its box.
    const Vec2d point = first_corner<double>(other, own) + shift;
    for (Vec2d normal{1, 0}; count < 4; normal = turned_left(normal))
        faces[count++] = {normal, point, point, dot(normal, point), false};
    return count;
}

// Calls `visit(piece)` for a convex piece or, if it has too many corners, for a fan of smaller ones, until
// that returns false.
template <class T, class Visit>
bool for_each_small_piece(const Convex<T>& piece, Visit visit) {
    if (piece.hull.sides <= most_piece_corners) return visit(piece);
    for (std::size_t first = 1; first + 1 < piece.hull.sides; first += most_piece_corners - 2) {
        std::array<Vec2<T>, most_piece_corners> points{piece.hull.corners[0]};
        const std::size_t count = smaller(most_piece_corners, piece.hull.sides - first + 1);
        for (std::size_t k = 1; k < count; ++k) points[k] = piece.hull.corners[first + k - 1];
        if (!visit(Convex<T>{convex_hull(points, count).view(), 0, box_around(points, count)})) return false;
    }
    return true;
}

// At most its least width, without its radius: twice its area, over twice its size.
template <class T>
double thickness_of(const Convex<T>& piece) {
    double twice_area = 0;
    for (std::size_t k = 2; k < piece.hull.sides; ++k)
        twice_area += cross(difference<double>(piece.hull.corners[k - 1], piece.hull.corners[0]),
                            difference<double>(piece.hull.corners[k], piece.hull.corners[0]));
    return twice_area > 0 ? twice_area / static_cast<double>(2 * size_of(piece.box)) : 0;
}

// The shape is valid, and its bounds are in range.
template <class Shape>
class Body {
public:
    using T = ShapeCoordinate<Shape>;
    using R = Raw<T>;

    HANTEI_DETAIL_INLINE Body(const Shape& shape, const Aabb<R>& box, const Vec2d& up)
        : shape_(shape),
          box_(box),
          extent_{difference<double>(box.x2, box.x1), difference<double>(box.y2, box.y1)},
          up_(up) {}

    HANTEI_DETAIL_INLINE const Vec2d& extent() const { return extent_; }

    // A box round all that the shape covers in a region of moves, as a solid sees it that moves by `motion`.
    HANTEI_DETAIL_RELEASE_INLINE Aabb<R> window(const Collector& collector, const Vec2d& motion = {}) const {
        const Aabb<double> region = grown(collector.request.region, collector.request.least_thickness);
        const auto moved = [](R bound, double step, double outward) {
            if constexpr (std::is_integral_v<R>) {
                return stepped(bound, step + outward / 2);
            } else {
                return from_double<R>(static_cast<double>(bound) + step);
            }
        };
        return {moved(box_.x1, region.x1 - larger(motion.x, 0.0), -1),
                moved(box_.y1, region.y1 - larger(motion.y, 0.0), -1),
                moved(box_.x2, region.x2 - smaller(motion.x, 0.0), 1),
                moved(box_.y2, region.y2 - smaller(motion.y, 0.0), 1)};
    }

    // Adds the obstacles of a valid form within the window. Returns whether there is room for more.
    template <class Form>
    HANTEI_DETAIL_RELEASE_INLINE bool meet(const Form& form, const Aabb<R>& window, const Owner& owner,
                                           Collector& collector) const {
        if constexpr (is_solid_form<Form>) {
            return meet_edges(form, window, owner, collector);
        } else {
            if constexpr (is_box<Shape> && is_box<Form>) {
                if (HANTEI_DETAIL_LIKELY(!collector.request.is_for_middle &&
                                         smaller(extent_.x, extent_.y) >= collector.request.least_thickness))
                    return collector.add(owner.obstacle(moves_onto(box_, finite_box(form)), nullptr, 4, 0));
            }
            return meet_convex(form, owner, collector);
        }
    }

private:
    template <class Form>
    HANTEI_DETAIL_NOINLINE bool meet_convex(const Form& form, const Owner& owner,
                                            Collector& collector) const {
        return with_convex(form, [&](const Convex<R>& piece) { return meet_piece(piece, owner, collector); });
    }

    HANTEI_DETAIL_NOINLINE bool meet_edges(const EdgeTree<R>& tree, const Aabb<R>& window, const Owner& owner,
                                           Collector& collector) const {
        using F = Precise<R>;
        if (tree.is_filled() && !owner.is_one_way) {
            const Place& probe = collector.request.probe;
            const Vec2<F> point = middle() + vec2_cast<F>(probe.at - owner.motion * probe.time);
            collector.is_enclosed = collector.is_enclosed || tree.encloses(point);
        }
        bool has_room = true;
        tree.for_each_edge(search_box(window), [&](const auto& edge) {
            return has_room = with_convex(edge.segment(), [&](const Convex<R>& piece) {
                       return (owner.is_one_way && is_underside(tree, piece)) ||
                              meet_piece(piece, owner, collector);
                   });
        });
        return has_room;
    }

    // The bottom of a one-way outline must not hold a shape that is passing through it.
    bool is_underside(const EdgeTree<R>& tree, const Convex<R>& edge) const {
        return tree.encloses(edge.middle() +
                             vec2_cast<Precise<R>>(up_) * crack_width<R>(search_box(edge.box)));
    }

    HANTEI_DETAIL_NOINLINE bool meet_piece(const Convex<R>& whole, const Owner& owner,
                                           Collector& collector) const {
        return for_each_small_piece(whole, [&](const Convex<R>& other) {
            if (collector.request.is_for_middle) {
                const Vec2<R> corner{box_.x1, box_.y1};
                const Vec2d shift = vec2_cast<double>(vec2_cast<Precise<R>>(corner) - middle());
                return with_convex(
                    corner, [&](const Convex<R>& own) { return add(own, other, shift, owner, collector); });
            }
            return for_each_own_piece([&](const Convex<R>& part) {
                return for_each_small_piece(
                    part, [&](const Convex<R>& own) { return add(own, other, {}, owner, collector); });
            });
        });
    }

    static bool add(const Convex<R>& own, const Convex<R>& other, const Vec2d& shift, const Owner& owner,
                    Collector& collector) {
        // A shape that is too thin is rounded off, or it would slip along seams.
        const double least = collector.request.least_thickness;
        auto own_radius = static_cast<double>(own.radius);
        const double padding =
            own_radius < least / 2 && thickness_of(own) < least ? least / 2 - own_radius : 0;
        const Aabb<double> core = moves_onto(finite_box(own.box), finite_box(other.box));
        const Aabb<double> box =
            grown(Aabb<double>{core.x1 + shift.x, core.y1 + shift.y, core.x2 + shift.x, core.y2 + shift.y},
                  padding);
        Obstacle obstacle = owner.obstacle(box, collector.spare_faces(), 0,
                                           own_radius + padding + static_cast<double>(other.radius));
        if (!do_meet(obstacle.path, collector.request.region)) return true;
        obstacle.face_count = write_faces(own.hull, other.hull, shift, collector.spare_faces());
        return collector.add(obstacle);
    }

    template <class Visit>
    bool for_each_own_piece(Visit visit) const {
        return detail::for_each_form(shape_, everywhere<T>, [&](const auto& form) {
            if constexpr (is_solid_form<Bare<decltype(form)>>) {
                bool goes_on = true;
                form.for_each_edge(search_box(form.bounds()), [&](const auto& edge) {
                    return goes_on = with_convex(edge.segment(), visit);
                });
                return goes_on;
            } else {
                return with_convex(form, visit);
            }
        });
    }

    // A point of the shape, in the world: the middle of its first piece.
    Vec2<Precise<R>> middle() const {
        Vec2<Precise<R>> point{};
        for_each_own_piece([&](const Convex<R>& piece) {
            point = piece.middle();
            return false;
        });
        return point;
    }

    const Shape& shape_;
    Aabb<R> box_;
    Vec2d extent_, up_;
};

}  // namespace hantei::detail::mover
