// How to push a shape out of a solid.
//
// Each edge that a convex shape overlaps gives its least push along an exposed axis. Where the solid is
// convex or flat, the least of those pushes clears all the edges, and is the answer. In a nook no push does,
// and the deepest is the answer. One rule covers both: each edge takes the least of the pushes that clears
// it, and the deepest of those wins. A tile or a compound's part takes its push in the same way.
//
// A shape that no edge pushes is inside. It leaves by the edge that is nearest to its middle.
//
// Two solids can cut off bulges of each other whose edges cross nothing, and so can a segment. The pushes of
// the edges that do cross then say little, and LeastMove finds the least that parts them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "edge_pair.hpp"

namespace hantei::detail {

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
//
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

    // The least radius of a disc, and how far edges are followed, as a share of the shape's size and of the
    // search. A slide along an edge, or just inside one, would otherwise creep in steps of a rounding error.
    static constexpr F least_share = 1.0 / 128;
    F least_step() const { return times(size_of(box_) + limit_, least_share); }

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
        if (radius > least_step() + 2 * error_) discs_[disc_count_++ % most_discs] = {place, radius - error_};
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
        // Edges are cut off beyond the margin, and a step can go no further than they do.
        const F margin = error + least_step();
        for_each_pair(shape_, place, solid_, moved, margin, [&](const EdgePair<F>& pair) {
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
        const auto gap_needed = [&](F width) { return width < -pair.error ? 0 : 2 * pair.error; };
        if (shapes.radius > 0) {
            const F radius = shapes.radius + gap_needed(shapes.separation().width);
            return larger(-shapes.entry(-direction, radius).time, pair.error);
        }
        F least = highest<F>;
        pair.for_each_axis([&](const Separation<F>& axis) {
            const F opening = -dot(axis.normal, direction);
            const F way = gap_needed(axis.width) - axis.width;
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

// How to part two shapes, and the line of each that does it. A convex shape stands for itself instead.
template <class F>
struct Push {
    Separation<F> separation;
    std::optional<Capsule<F>> on_first, on_second;

    Push reversed() const { return {separation.reversed(), on_second, on_first}; }
};

// The pushes that the edges of a solid give to one convex shape.
template <class F>
class EdgePushes {
public:
    template <class T>
    EdgePushes(const ConvexShape<F>& shape, const Boundary<T>& solid) : shape_(shape) {
        solid.for_each_edge(grown(shape.box, crack_width<F>(shape.box)), [&](const Edge<F>& edge) {
            const auto gaps = EdgePair<F>{shape, nullptr, {}, edge}.gaps();
            const F width = crack_width<T>(box_of(edge.line));
            if (!gaps.is_push(width)) return true;
            tolerance_ = larger(tolerance_, width);
            insert({gaps.exposed, edge.line});
            return true;
        });
    }

    std::size_t count() const { return count_; }

    // The least push that clears a convex part of the solid.
    std::optional<Push<F>> for_part(const ConvexShape<F>& part) const {
        const std::size_t least = least_that_clears(part, 0);
        return least < count_ ? std::optional(push_of(pushes_[least])) : std::nullopt;
    }

    std::optional<Push<F>> for_all() const {
        if (count_ == 0) return std::nullopt;
        std::size_t chosen = count_ - 1;
        for (std::size_t deep = 0; deep < chosen; ++deep) {
            const std::size_t least = with_line(pushes_[deep].line, [&](const ConvexShape<F>& edge) {
                return least_that_clears(edge, deep + 1);
            });
            chosen = smaller(chosen, least < count_ ? least : deep);
        }
        return push_of(pushes_[chosen]);
    }

private:
    static constexpr std::size_t capacity = 32;

    struct EdgePush {
        Separation<F> separation;
        Capsule<F> line;
    };

    // They are kept deepest first. Of too many, the middle ones are the least likely to be the answer.
    void insert(const EdgePush& push) {
        HANTEI_DETAIL_ASSERT(count_ < capacity);
        std::size_t place = count_++;
        for (; place > 0 && push.separation.width < pushes_[place - 1].separation.width; --place)
            pushes_[place] = pushes_[place - 1];
        pushes_[place] = push;
        if (count_ < capacity) return;
        for (std::size_t k = capacity / 2; k + 1 < capacity; ++k) pushes_[k] = pushes_[k + 1];
        --count_;
    }

    // Its place among the pushes from `first` on, or their count if there is none.
    std::size_t least_that_clears(const ConvexShape<F>& other, std::size_t first) const {
        for (std::size_t k = count_; k-- > first;) {
            const auto& [normal, width] = pushes_[k].separation;
            const F gap = dot(normal, other.support(-normal) - shape_.support(normal));
            if (gap - shape_.radius - other.radius >= width - tolerance_) return k;
        }
        return count_;
    }

    // The solid's face is made of all the edges that lie in line with the push's. In a nook the deepest
    // corner of the shape may have passed their end, and they then meet at that end.
    Push<F> push_of(const EdgePush& push) const {
        const Vec2<F> normal = push.separation.normal, along = turned_left(normal);
        const Vec2<F> origin = nearer_end(push.line, normal);
        F first = 0, last = 0;
        for (const EdgePush& other : Span<const EdgePush>{pushes_.data(), count_}) {
            for (const Vec2<F>& end : {other.line.a, other.line.b}) {
                if (std::abs(dot(normal, end - origin)) > tolerance_ || other.line.radius != push.line.radius)
                    continue;
                first = smaller(first, dot(along, end - origin));
                last = larger(last, dot(along, end - origin));
            }
        }
        const Capsule<F> face{origin + along * first, origin + along * last, push.line.radius};
        const Vec2<F> lean = along * F{distinct_face_sine};
        const bool is_before = dot(along, shape_.support(normal + lean) - origin) < first;
        if (!is_before && dot(along, shape_.support(normal - lean) - origin) <= last)
            return {push.separation, std::nullopt, face};
        const Vec2<F> below_end =
            (is_before ? face.a : face.b) - normal * (push.separation.width + face.radius);
        return {push.separation, Capsule<F>{below_end, below_end, 0}, face};
    }

    const ConvexShape<F>& shape_;
    std::array<EdgePush, capacity> pushes_;
    std::size_t count_ = 0;
    F tolerance_ = 0;
};

// The push that takes all of a shape past a point of the solid's boundary.
template <class F>
Push<F> push_past(const ConvexShape<F>& shape, const Vec2<F>& point, const Vec2<F>& out) {
    const Vec2<F> tip = shape.support(-out);
    const F depth = dot(out, point - tip);
    return {{-out, -depth - shape.radius}, std::nullopt, Capsule<F>{tip + out * depth, tip + out * depth, 0}};
}

// For a shape that is deep among tiles: straight to the nearest place that is free, a cell at a time. A map
// with no bounds may have none, so the search ends somewhere.
template <class T, class F>
Push<F> push_from_among_tiles(const ConvexShape<F>& shape, const Union<T>& map) {
    constexpr F most_cells = 1024;
    HANTEI_DETAIL_ASSERT(map.cell.x > 0 && map.cell.y > 0);
    const Vec2<F> outs[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}}, middle = shape.middle();
    Vec2<F> exits[] = {middle, middle, middle, middle};
    std::optional<Push<F>> best;
    for (F steps = 0; !best && steps <= most_cells; ++steps) {
        for (std::size_t k = 0; k < 4; ++k) {
            const Vec2<F> out = outs[k],
                          at = middle + Vec2<F>{out.x * map.cell.x, out.y * map.cell.y} * steps;
            const auto pass = [&](const Part<T>& part) {
                exits[k] = nearest_in_box(part.box(), at + out * taxicab_length(map.cell));
                return false;
            };
            if (!map.for_each_part(point_box(at), VisitPart<T>(&pass))) continue;
            const Push<F> push = push_past(shape, exits[k], out);
            if (!best || push.separation.width > best->separation.width) best = push;
        }
    }
    return best ? *best : push_past(shape, middle, outs[0]);
}

// The exposed axis, of all the pairs in a region that touch within `margin`, along which they overlap least.
// One that a motion closes in on comes first, unless it is deeper than that margin.
template <class T, class F>
std::optional<Push<F>> push_at_touch(const Boundary<T>& p, const Vec2<F>& offset, const Boundary<T>& q,
                                     const Aabb<F>& region, F margin, const Vec2<F>& motion) {
    std::optional<Push<F>> best;
    std::pair<bool, F> best_rank{false, lowest<F>};
    for_each_pair(p, offset, q, region, margin, [&](const EdgePair<F>& pair) {
        const auto gaps = pair.gaps();
        const auto [normal, width] = gaps.exposed;
        const std::pair rank(
            width >= -margin && dot(normal, motion) > times(taxicab_length(motion), F{same_normal_sine}),
            width);
        if (!gaps.is_push(margin) || rank <= best_rank) return true;
        best_rank = rank;
        best = {gaps.exposed, pair.first_edge ? std::optional(pair.first_edge->line) : std::nullopt,
                pair.edge.line};
        return true;
    });
    return best;
}

// The least push, of less than `limit`, that parts a shape from a whole solid.
template <class T, class F>
HANTEI_DETAIL_NOINLINE std::optional<Push<F>> parting_push(const Boundary<T>& shape, const Boundary<T>& solid,
                                                           F limit) {
    const std::optional<Vec2<F>> move = LeastMove<T>(shape, solid).find(limit);
    if (!move) return std::nullopt;
    const Aabb<F> moved = moved_by(shape.box(), *move);
    const auto touch = push_at_touch(shape, *move, solid, moved, crack_width<T>(moved), -*move);
    const auto [way, depth] = to_polar(*move);
    Push<F> push = touch.value_or(Push<F>{});
    if (depth > 0 || !touch) push.separation = {-way, -depth};
    return push;
}

// For a convex shape that is inside of a whole solid: out by the edge that is nearest to its middle.
template <class T, class F>
Push<F> push_from_inside(const ConvexShape<F>& shape, const Boundary<T>& solid) {
    const Vec2<F> middle = shape.middle();
    const auto square_distance = [&](const Aabb<F>& box) { return square_distance_to(box, middle); };
    std::optional<Push<F>> push;
    F least = no_limit<F>;
    solid.search(
        finite_box(grown(shape.box, solid.search_range())), square_distance, least, [&](const Edge<F>& edge) {
            const Vec2<F> way = way_to_line(middle, edge.line);
            if (dot(way, way) >= least || edge.is_two_sided) return true;
            least = dot(way, way);
            const bool is_at_end = std::abs(dot(way, edge.direction())) > crack_width<F>(point_box(middle));
            push = push_past(shape, middle + way, is_at_end ? to_polar(way).direction : edge.normal);
            return true;
        });
    if (!push && solid.is_map()) return push_from_among_tiles(shape, *solid.in_union());
    // Only a solid that rounding has shrunk to nothing has no edge.
    return push ? *push : push_past(shape, middle, {-1, 0});
}

// For a convex shape that overlaps a solid, or a part of one.
template <class T, class F>
Push<F> push_convex(const ConvexShape<F>& shape, const Boundary<T>& solid) {
    const Boundary<T> whole = solid.whole();
    const EdgePushes<F> pushes(shape, whole);
    std::optional<Push<F>> push = solid.convex() ? pushes.for_part(*solid.convex()) : std::nullopt;
    if (!push) push = pushes.for_all();
    if (push && shape.hull.sides == 2 && pushes.count() > 1 && -push->separation.width > 2 * shape.radius) {
        const F limit = -push->separation.width - crack_width<T>(shape.box);
        if (const auto parting = parting_push(Boundary<T>({&shape}), whole, limit)) return *parting;
    }
    return push ? *push : push_from_inside(shape, whole);
}

// For a tree that overlaps a solid.
template <class T, class F = Precise<T>>
Push<F> push_tree(const Boundary<T>& tree, const Boundary<T>& solid) {
    const Boundary<T> whole = solid.whole();
    const F limit = smaller(whole.search_range(), size_of(whole.box())) + size_of(tree.box());
    if (const auto push = parting_push(tree.alone(), whole, limit + limit)) return *push;
    return with_convex(tree.box(),
                       [&](const ConvexShape<F>& bounds) { return push_from_inside(bounds, whole); });
}

// Where the second of two shapes can touch the first, on its way out.
template <class F>
HANTEI_DETAIL_RELEASE_INLINE Aabb<F> way_out_of(const Aabb<F>& first, const Aabb<F>& second,
                                                const Separation<F>& by) {
    return shared_box(box_around(second, moved_by(second, by.normal * -by.width)), first);
}

// For two shapes or parts that overlap. If both are convex, `own` may have the push between them alone.
template <class T, class F = Precise<T>>
HANTEI_DETAIL_NOINLINE Push<F> push_between(const Boundary<T>& p, const Boundary<T>& q,
                                            std::optional<Separation<F>> own = {}) {
    if (!own && p.convex() && q.convex()) own = separation_of(*p.convex(), *q.convex());
    HANTEI_DETAIL_ASSERT(own.has_value() == (p.convex() && q.convex()));
    // Whether the first of two has its face or corner where the second leaves it.
    const auto is_exposed = [](const Boundary<T>& first, const Boundary<T>& second, const Separation<F>& by) {
        return first.has_normal(by.normal, way_out_of(first.box(), second.box(), by));
    };
    if (own) {
        const bool is_right_for_p = is_exposed(p, q, *own),
                   is_right_for_q = is_exposed(q, p, own->reversed());
        if (is_right_for_p && is_right_for_q) return {*own, std::nullopt, std::nullopt};
        if (is_right_for_p) return push_convex(*p.convex(), q);
        const Push<F> out_of_p = push_convex(*q.convex(), p).reversed();
        if (is_right_for_q) return out_of_p;
        const Push<F> out_of_q = push_convex(*p.convex(), q);
        return out_of_q.separation.width < out_of_p.separation.width ? out_of_q : out_of_p;
    }
    if (q.convex()) return push_between(q, p, own).reversed();
    if (p.convex()) {
        const Push<F> push = push_convex(*p.convex(), q);
        return is_exposed(p, q, push.separation) ? push : push_tree(q, p).reversed();
    }
    // The search follows the edges of the shape that moves, so that is the smaller one.
    const bool moves_q = p.in_union() ? !q.in_union() : !q.in_union() && size_of(q.box()) < size_of(p.box());
    return moves_q ? push_tree(q, p).reversed() : push_tree(p, q);
}

}  // namespace hantei::detail
