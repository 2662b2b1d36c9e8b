// The least move that parts a shape from a solid, however concave both are.
//
// Where that move ends, a corner of one rests on an edge of the other. The moves that keep one corner on one
// edge make a segment, here called a slide, and it counts only if the corner can have the edge's normal. All
// such slides are the reduced convolution of the two boundaries. This walks them, nearest place first. At
// each place something penetrates, and the walk skips all of the slide for which that still does. The first
// place that is free is the answer. No step is a guess, so it finds a gap that fits exactly.
//
// Slides are gathered in rounds, each of which looks twice as far as the last. So a shallow overlap costs
// only the edges that are near it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include "edge_pair.hpp"
#include "masks.hpp"

namespace hantei::detail {

// The shape is in no union, and the solid is whole. Places are moves of the shape.
template <class T>
class LeastMove {
public:
    using F = Precise<T>;

    LeastMove(const Boundary<T>& shape, const Boundary<T>& solid)
        : shape_(shape), solid_(solid), box_(shape.box()), error_(crack_width<F>(box_)) {
        HANTEI_DETAIL_ASSERT(!shape.in_union() && !solid.is_lone_convex());
    }

    // There is none if it would be `limit` or longer.
    std::optional<Vec2<F>> find(F limit) {
        const MaskForm<T>* const mask = shape_.mask();
        if (mask && solid_.mask() && mask->pixel_size > 0 && mask->pixel_size == solid_.mask()->pixel_size) {
            if (const auto move = least_mask_move(*solid_.mask(), *mask)) return vec2_cast<F>(*move);
        }
        if (blocked_length({}, {1, 0}, 0) == 0) return Vec2<F>{};
        F radius = times(smaller(size_of(box_), size_of(solid_.box())), first_round) + error_;
        for (; !best_ && searched_ < limit; searched_ = radius, radius *= 2) {
            limit_ = smaller(radius, limit);
            for_each_two_edges(shape_, Vec2<F>{}, solid_, box_, limit_,
                               [&](const Edge<F>& own, const Edge<F>& edge) {
                                   add_corners(own, edge, 1);
                                   add_corners(edge, own, -1);
                                   return true;
                               });
            walk();
        }
        return best_;
    }

private:
    // The first round looks as far as this share of the smaller one's size.
    static constexpr F first_round = 1.0 / 16;

    // Slides are walked once there are this many. A place that is then free only bounds those that follow.
    static constexpr std::size_t capacity = 128;

    // The latest blocked discs are kept. Near a disc's rim the steps would shrink, so only this share of its
    // area counts.
    static constexpr std::size_t most_discs = 32;
    static constexpr F disc_core = 0.9;

    // A disc's least radius, as a share of the shape's size. A slide that keeps its point just inside an edge
    // would otherwise creep along in steps as short as that clearance.
    static constexpr F least_disc = 1.0 / 1024;

    // What is left of a slide. Lengths along it start at the foot, where its line is nearest to the origin.
    struct Slide {
        Vec2<F> foot, direction;
        F from, to;

        F square_distance() const { return dot(foot, foot) + squared(from); }
    };

    // The slides of the ends of `corners` on an edge. `sign` is 1 if those are the shape's, and otherwise -1.
    // A corner between two one-sided edges is the end `b` of one of them.
    void add_corners(const Edge<F>& corners, const Edge<F>& edge, F sign) {
        const F radius = corners.line.radius + edge.line.radius;
        for (int face = 0; face < (edge.is_two_sided ? 2 : 1); ++face) {
            const Vec2<F> out = face == 0 ? edge.normal : -edge.normal;
            if (!corners.has_normal(-out)) continue;
            const F lean = dot(out, corners.direction());
            const auto add_corner = [&](const Vec2<F>& corner) {
                add_slide((edge.line.a - corner) * sign, (edge.line.b - corner) * sign, out * sign, radius);
            };
            if (lean <= F{same_normal_sine}) add_corner(corners.line.b);
            if (lean >= -F{same_normal_sine} && corners.is_two_sided) add_corner(corners.line.a);
        }
    }

    // From `a` to `b`, and moved out along its normal by a radius. A round end adds its own nearest place.
    void add_slide(const Vec2<F>& a, const Vec2<F>& b, const Vec2<F>& out, F radius) {
        const Vec2<F> foot = out * (dot(out, a) + radius);
        for (const Vec2<F>& direction : {turned_left(out), -turned_left(out)}) {
            const F at_a = dot(direction, a), at_b = dot(direction, b);
            if (a != b) add({foot, direction, positive_part(smaller(at_a, at_b)), larger(at_a, at_b)});
        }
        for (const Vec2<F>& end : {a, b}) {
            if (radius > 0) add({end - to_polar(end).direction * radius, {1, 0}, 0, 0});
        }
    }

    void add(Slide slide) {
        const F searched_square = squared(searched_) - dot(slide.foot, slide.foot);
        if (slide.square_distance() >= squared(limit_)) return;
        if (searched_square > squared(slide.from)) slide.from = std::sqrt(searched_square);
        if (slide.from > slide.to + error_) return;
        slides_[count_++] = slide;
        if (count_ == capacity) walk();
    }

    void walk() {
        const auto is_nearer = [](const Slide& p, const Slide& q) {
            return p.square_distance() < q.square_distance();
        };
        while (count_ > 0) {
            Slide& slide = *std::min_element(slides_, slides_ + count_, is_nearer);
            const F distance = std::sqrt(slide.square_distance());
            if (distance >= limit_) break;
            const Vec2<F> place = slide.foot + slide.direction * slide.from;
            F blocked = length_in_discs(place, slide.direction);
            if (blocked == 0) {
                add_disc(place);
                blocked = length_in_discs(place, slide.direction);
            }
            if (blocked == 0)
                blocked = blocked_length(place, slide.direction, smaller(slide.to, limit_) - slide.from);
            if (blocked == 0) {
                best_ = place;
                limit_ = positive_part(distance - error_);
                break;
            }
            // A step that rounding would lose is lengthened, so that the walk ends.
            slide.from += larger(blocked, times<F>(slide.from, own_rounding));
            if (slide.from > slide.to + error_) slide = slides_[--count_];
        }
        count_ = 0;
    }

    // Where a point lies deep within both, all the places for some way round are blocked. Such a disc spares
    // the edge tests of every slide that crosses it.
    void add_disc(const Vec2<F>& place) {
        const Vec2<F> middle = shared_box(moved_by(box_, place), solid_.box()).center();
        const F own = shape_.clearance_at(middle - place);
        if (own < 0) return;
        const F radius = own + solid_.clearance_at(middle);
        if (radius > times(size_of(box_), least_disc) + 2 * error_)
            discs_[disc_count_++ % most_discs] = {place, radius - error_};
    }

    // How far a place can go along a unit vector within one of those discs.
    F length_in_discs(const Vec2<F>& place, const Vec2<F>& direction) const {
        F length = 0;
        for (std::size_t k = 0; k < smaller(disc_count_, most_discs); ++k) {
            const Vec2<F> way = discs_[k].center - place;
            if (dot(way, way) < times(squared(discs_[k].radius), disc_core))
                length = larger(length, -line_enters_disc(-direction, way, discs_[k].radius).time);
        }
        return length;
    }

    // 0 if a place is free. Otherwise a length along a unit vector that is all blocked. It is not sought
    // beyond `enough`.
    F blocked_length(const Vec2<F>& place, const Vec2<F>& direction, F enough) const {
        const Aabb<F> moved = moved_by(box_, place);
        const F error = error_ + crack_width<F>(moved), most = positive_part(enough) + 2 * error;
        F blocked = 0;
        // Two sides that cross are quick to find, and serve at most places.
        solid_.for_each_side(moved, [&](const auto& side) {
            const Capsule<F> line{side.line.a - place, side.line.b - place, 0};
            return shape_.for_each_side(box_of(line), [&](const auto& own) {
                blocked = smaller(crossing_length(own.line, line, direction, error),
                                  crossing_length(line, own.line, -direction, error));
                return blocked == 0;
            });
        });
        if (blocked > 0) return smaller(blocked, most);
        for_each_pair(shape_, place, solid_, moved, error, [&](const EdgePair<F>& pair) {
            if (penetrates(pair, solid_)) blocked = larger(blocked, length_to_part(pair, direction));
            return blocked < most;
        });
        if (blocked > 0) return smaller(blocked, most);
        if (const auto own = enclosed_point(shape_, place, solid_))
            return length_to_leave(solid_, *own, direction, most);
        const auto its = shape_.is_lone_convex() ? std::nullopt : enclosed_point(solid_, -place, shape_);
        return its ? length_to_leave(shape_, *its, -direction, most) : 0;
    }

    // How far a side can move with its ends on both sides of another's line, or 0 unless they clearly are.
    static F crossing_length(const Capsule<F>& side, const Capsule<F>& line, const Vec2<F>& direction,
                             F error) {
        const Vec2<F> along = line.b - line.a;
        const F at_a = cross(along, side.a - line.a), at_b = cross(along, side.b - line.a);
        const F low = smaller(at_a, at_b), high = larger(at_a, at_b), size = taxicab_length(along);
        if (smaller(-low, high) <= times(size, error + times<F>(size, own_rounding))) return 0;
        return Slab<F>::of(-high, -low, cross(along, direction), Edges::open).leave;
    }

    // Until the first gap opens. One that is only closed by a touch has to open by more than the error.
    static F length_to_part(const EdgePair<F>& pair, const Vec2<F>& direction) {
        const HullDifference<F> shapes = pair.shapes();
        if (shapes.radius > 0) return larger(-shapes.entry(-direction, shapes.radius).time, pair.error());
        F least = highest<F>;
        pair.for_each_axis([&](const Separation<F>& axis) {
            const F opening = -dot(axis.normal, direction);
            const F way = (axis.width < -pair.error() ? 0 : 2 * pair.error()) - axis.width;
            if (opening > F{own_rounding}) least = smaller(least, way / opening);
        });
        return least;
    }

    // How far a point that is inside of a solid can go before it comes to an edge, up to `most`.
    static F length_to_leave(const Boundary<T>& solid, const Vec2<F>& point, const Vec2<F>& direction,
                             F most) {
        solid.for_each_edge(box_around(point, point + direction * most), [&](const Edge<F>& edge) {
            const F length = HullDifference<F>{hull_corners(point).view(), hull_corners(edge.line).view(), 0}
                                 .entry(direction, 0)
                                 .time;
            if (length > 0) most = smaller(most, length);
            return true;
        });
        return most;
    }

    const Boundary<T>& shape_;
    const Boundary<T>& solid_;
    Aabb<F> box_;
    F error_, searched_ = 0, limit_ = 0;
    std::optional<Vec2<F>> best_;
    Slide slides_[capacity];
    Circle<F> discs_[most_discs];
    std::size_t count_ = 0, disc_count_ = 0;
};

}  // namespace hantei::detail
