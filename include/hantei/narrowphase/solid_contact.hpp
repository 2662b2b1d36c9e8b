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
// the edges that do cross then say little, and least_move.hpp finds the least that parts them.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <utility>

#include "least_move.hpp"

namespace hantei::detail {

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
            const EdgePair<F> pair(shape, nullptr, {}, edge);
            const auto gaps = pair.gaps();
            const F width = crack_width<T>(box_of(edge.line));
            if (gaps.widest > width || !gaps.is_exposed()) return true;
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
        const Vec2<F> origin = dot(normal, push.line.b - push.line.a) < 0 ? push.line.b : push.line.a;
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
std::optional<Push<F>> push_from_among_tiles(const ConvexShape<F>& shape, const Union<T>& map) {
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
    return best;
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
        if (gaps.widest > margin || !gaps.is_exposed() || rank <= best_rank) return true;
        best_rank = rank;
        best = {gaps.exposed, pair.first_edge() ? std::optional(pair.first_edge()->line) : std::nullopt,
                pair.edge().line};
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

// How far from a shape the way out of a solid is sought edge by edge. A tile map may go on for long.
template <class T, class F = Precise<T>>
F search_range(const Boundary<T>& solid) {
    return solid.is_map() ? taxicab_length(solid.in_union()->cell) : no_limit<F> / 4;
}

// For a convex shape that is inside of a whole solid: out by the edge that is nearest to its middle.
template <class T, class F>
Push<F> push_from_inside(const ConvexShape<F>& shape, const Boundary<T>& solid) {
    const Vec2<F> middle = shape.middle();
    if (const auto edge = solid.nearest_face(middle, finite_box(grown(shape.box, search_range(solid))))) {
        const Vec2<F> way = way_to_line(middle, edge->line);
        const bool is_at_end = std::abs(dot(way, edge->direction())) > crack_width<F>(point_box(middle));
        return push_past(shape, middle + way, is_at_end ? to_polar(way).direction : edge->normal);
    }
    if (solid.is_map())
        return push_from_among_tiles(shape, *solid.in_union()).value_or(push_past(shape, middle, {0, -1}));
    // Only a solid that rounding has shrunk to nothing has no edge.
    return push_past(shape, middle, {-1, 0});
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
    const F limit = smaller(search_range(whole), size_of(whole.box())) + size_of(tree.box());
    if (const auto push = parting_push(tree.alone(), whole, limit + limit)) return *push;
    return with_convex(tree.box(),
                       [&](const ConvexShape<F>& bounds) { return push_from_inside(bounds, whole); });
}

// Whether a convex part has an outward normal on its boundary, in a region.
template <class T, class F>
bool has_normal(const Boundary<T>& solid, const Vec2<F>& out, const Aabb<F>& region) {
    return solid.is_lone_convex() ||
           !solid.for_each_edge(grown(region, crack_width<T>(region)),
                                [&](const Edge<F>& edge) { return !edge.has_normal(out); });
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
        return has_normal(first, by.normal, way_out_of(first.box(), second.box(), by));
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
