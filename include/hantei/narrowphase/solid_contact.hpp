// How to push a shape out of an outline, a chain or a mask.
//
// Each edge that the shape overlaps offers its least push along a normal that is exposed. Where the solid is
// convex or flat, the least of those pushes clears all the edges, and is the answer. In a nook no push does,
// and the deepest is the answer, as for a compound. One rule covers both: each edge takes the least push on
// offer that clears it, and the deepest of those wins.
//
// A segment or another solid can cut off a bulge whose own edges cross nothing. So they also try the least
// push that parts all that overlaps, and take it if it is shorter.
//
// A shape that is offered nothing is inside. It leaves by the exposed edge that is nearest to its middle.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <type_traits>

#include "difference.hpp"
#include "solid_overlap.hpp"

namespace hantei::detail {

// Its normal leads from the shape to the solid.
template <class T>
struct Push {
    Separation<Precise<T>> separation;
    Segment<T> edge;
    Segment<T> own_edge;  // If the shape is a solid too.
};

template <class T>
class Pushes {
public:
    using F = Precise<T>;

    // Offers the least push that parts a piece from an edge along a normal with `is_allowed(normal)`, if
    // there is one.
    template <class IsAllowed>
    void offer(const Piece<T>& shape, const Piece<T>& edge, Push<T> push, IsAllowed is_allowed) {
        const HullDifference<T> shapes{shape.hull, edge.hull, shape.radius};
        push.separation = shapes.separation();
        if (!is_allowed(push.separation.normal)) {
            push.separation.width = lowest<F>;
            shapes.for_each_face([&](const Separation<F>& face) {
                if (face.width - shape.radius > push.separation.width && is_allowed(face.normal))
                    push.separation = face.less(shape.radius);
            });
            if (push.separation.width == lowest<F>) return;
        }
        slack_ = larger(slack_, edge.nudge());
        insert(push);
    }

    // `gap(push, normal)` is that between the two pieces which offered a push.
    template <class Gap>
    std::optional<Push<T>> choose(Gap gap) const {
        if (count_ == 0) return std::nullopt;
        std::size_t chosen = count_ - 1;
        for (std::size_t deep = 0; deep < chosen; ++deep) {
            const auto clears = [&](const Separation<F>& by) {
                return gap(pushes_[deep], by.normal) >= by.width - slack_;
            };
            std::size_t least = count_ - 1;
            while (least > deep && !clears(pushes_[least].separation)) --least;
            chosen = smaller(chosen, least);
        }
        return pushes_[chosen];
    }

private:
    static constexpr std::size_t capacity = 32;

    // They are kept deepest first. Of too many, only the deepest and the least can be the answer.
    void insert(const Push<T>& push) {
        std::size_t place = count_++;
        for (; place > 0 && push.separation.width < pushes_[place - 1].separation.width; --place)
            pushes_[place] = pushes_[place - 1];
        pushes_[place] = push;
        if (count_ < capacity) return;
        for (std::size_t k = capacity / 2; k + 1 < capacity; ++k) pushes_[k] = pushes_[k + 1];
        --count_;
    }

    std::array<Push<T>, capacity> pushes_;
    std::size_t count_ = 0;
    F slack_ = 0;
};

// The way out for a shape whose middle is inside. There is none if no edge of the tree is exposed.
template <class T, class Surface>
std::optional<Push<T>> push_from_inside(const Piece<T>& shape, const EdgeTree<T>& tree,
                                        const Surface& surface) {
    using F = Precise<T>;
    const Vec2<F> middle = shape.middle();
    const auto square_distance = [&](const Aabb<F>& box) {
        const Vec2<F> way = nearest_in_box(box, middle) - middle;
        return dot(way, way);
    };
    std::optional<Push<T>> best;
    F least = no_limit<F>;
    tree.search(square_distance, least, [&](const auto& edge) {
        return with_piece(edge.segment(), [&](const Piece<T>& piece) {
            const Vec2<F> point = piece.nearest_on_side(0, middle), way = point - middle;
            if (dot(way, way) >= least || !is_edge_exposed(surface, edge.segment(), middle)) return true;
            least = dot(way, way);
            const Vec2<F> along = difference<F>(edge.b, edge.a),
                          side = turned_left(to_polar(along).direction);
            const bool is_beside = dot(along, middle - vec2_cast<F>(edge.a)) > 0 &&
                                   dot(along, middle - vec2_cast<F>(edge.b)) < 0;
            Vec2<F> out = !is_beside ? to_polar(way).direction : dot(side, way) < 0 ? -side : side;
            // So near to the edge, rounding may have turned the way round.
            if (least <= squared(piece.nudge()) && piece.hull.sides > 0)
                out = free_side_of(surface, piece, middle).value_or(out);
            best = {{-out, -shape.reach(-out, point) - shape.radius}, edge.segment(), edge.segment()};
            return true;
        });
    });
    return best;
}

// Offers the pushes between a convex form and the edges that it overlaps.
template <class S, class T, class Surface, class IsAllowed>
void offer_pushes(Pushes<T>& pushes, const S& shape, const Segment<T>& own_edge, const EdgeTree<T>& tree,
                  const Surface& surface, IsAllowed is_allowed) {
    with_piece(shape, [&](const Piece<T>& piece) {
        const Exposure exposure(surface, piece);
        tree.for_each_edge(search_box(piece.box), [&](const auto& edge) {
            if (!dispatch_forms(OverlapQuestion{{}, Edges::closed}, edge.segment(), shape)) return true;
            with_piece(edge.segment(), [&](const Piece<T>& other) {
                pushes.offer(piece, other, {{}, edge.segment(), own_edge}, [&](const auto& normal) {
                    return exposure.allows(other, normal) && is_allowed(piece, other, normal);
                });
            });
            return true;
        });
    });
}

template <class T>
void keep_shorter(std::optional<Push<T>>& best, const std::optional<Push<T>>& other) {
    if (other && (!best || other->separation.width > best->separation.width)) best = other;
}

// The push along a normal that leaves the whole tree behind.
template <class T>
Push<T> push_past(const Piece<T>& shape, const EdgeTree<T>& tree, const Vec2<Precise<T>>& normal) {
    using F = Precise<T>;
    const Vec2<F> tip = shape.corner(shape.lead(normal));
    const auto gap_to = [&](const Aabb<F>& box) {
        return dot(normal, Vec2<F>{normal.x < 0 ? box.x2 : box.x1, normal.y < 0 ? box.y2 : box.y1} - tip);
    };
    Push<T> push{{normal, no_limit<F>}, {}, {}};
    tree.search(gap_to, push.separation.width, [&](const auto& edge) {
        const F gap =
            smaller(dot(normal, vec2_cast<F>(edge.a) - tip), dot(normal, vec2_cast<F>(edge.b) - tip));
        if (gap < push.separation.width) push = {{normal, gap}, edge.segment(), {}};
        return true;
    });
    return push;
}

// The edges of one tree that overlap another. Of too many, it keeps every second one, then every fourth, and
// so on.
template <class T>
class OverlappedEdges {
public:
    using F = Precise<T>;

    OverlappedEdges(const EdgeTree<T>& tree, const EdgeTree<T>& other) {
        std::size_t seen = 0;
        // What has passed a chain is inside of nothing, so all that is near counts.
        const Aabb<F> region =
            grown(search_box(other.bounds()), other.is_filled() ? 0 : size_of(other.bounds()));
        const bool needs_overlap = other.is_filled() || !tree.is_filled();
        tree.for_each_edge(region, [&](const auto& edge) {
            if ((needs_overlap && !convex_overlaps_tree(edge.segment(), other, Edges::closed)) ||
                seen++ % stride_ != 0)
                return true;
            edges_[count_++] = edge.segment();
            if (count_ < edges_.size()) return true;
            count_ /= 2;
            stride_ *= 2;
            for (std::size_t k = 1; k < count_; ++k) edges_[k] = edges_[2 * k];
            return true;
        });
    }

    Span<const Segment<T>> edges() const { return {edges_.data(), count_}; }
    bool is_whole() const { return stride_ == 1; }

    // The edge that reaches farthest along a direction. There is one.
    const Segment<T>& lead(const Vec2<F>& direction) const {
        const Segment<T>* best = edges_.data();
        F farthest = lowest<F>;
        for (const Segment<T>& edge : edges()) {
            const F reach = larger(dot(direction, difference<F>(edge.a, edges_[0].a)),
                                   dot(direction, difference<F>(edge.b, edges_[0].a)));
            if (reach <= farthest) continue;
            farthest = reach;
            best = &edge;
        }
        return *best;
    }

private:
    std::array<Segment<T>, 128> edges_;
    std::size_t count_ = 0, stride_ = 1;
};

// The least exposed push, square to one of them, that parts all the edges by which two trees overlap.
template <class T, class Surface>
std::optional<Push<T>> push_overlap_apart(const EdgeTree<T>& shape, const EdgeTree<T>& tree,
                                          const Surface& surface) {
    using F = Precise<T>;
    const OverlappedEdges<T> own(shape, tree), its(tree, shape);
    const EdgeSurface<T> own_surface = surface_of(shape);
    std::optional<Push<T>> best;
    if (own.edges().size == 0 || its.edges().size == 0) return best;
    const auto allows = [](const auto& solid, const EdgeTree<T>& other, const Piece<T>& piece,
                           const Vec2<F>& normal) {
        return with_piece(
            other, [&](const Piece<T>& whole) { return Exposure(solid, whole).allows(piece, normal); });
    };
    const auto try_normal = [&](const Vec2<F>& normal) {
        const Segment<T>&own_edge = own.lead(normal), &edge = its.lead(-normal);
        with_piece(own_edge, [&](const Piece<T>& p) {
            with_piece(edge, [&](const Piece<T>& q) {
                const F width = p.gap_to(q, normal);
                if (best && width <= best->separation.width) return;
                // Where edges were left out, the true corner may be among them.
                if ((!its.is_whole() || allows(surface, shape, q, normal)) &&
                    (!own.is_whole() || allows(own_surface, tree, p, -normal)))
                    best = {{normal, width}, edge, own_edge};
            });
        });
    };
    for (const OverlappedEdges<T>* list : {&its, &own}) {
        for (const Segment<T>& edge : list->edges()) {
            const Vec2<F> normal = turned_left(to_polar(difference<F>(edge.b, edge.a)).direction);
            try_normal(normal);
            try_normal(-normal);
        }
    }
    return best;
}

template <class T>
Precise<T> gap_to_edge(const Piece<T>& piece, const Segment<T>& edge, const Vec2<Precise<T>>& normal) {
    return with_piece(edge, [&](const Piece<T>& other) { return piece.gap_to(other, normal); });
}

template <class T, class Surface>
std::optional<Push<T>> push_tree_out_of(const EdgeTree<T>& shape, const EdgeTree<T>& tree,
                                        const Surface& surface) {
    using F = Precise<T>;
    const EdgeSurface<T> own_surface = surface_of(shape);
    Pushes<T> pushes;
    const auto is_exposed = [&](const Piece<T>& own, const Piece<T>& other, const Vec2<F>& normal) {
        return Exposure(own_surface, other).allows(own, -normal);
    };
    search_edges(StaticTest{}, shape, tree, 0, [&](const auto& own) {
        offer_pushes(pushes, own.segment(), own.segment(), tree, surface, is_exposed);
        return true;
    });
    std::optional<Push<T>> best = pushes.choose([](const Push<T>& push, const Vec2<F>& normal) {
        return with_piece(push.own_edge,
                          [&](const Piece<T>& own) { return gap_to_edge(own, push.edge, normal); });
    });
    keep_shorter(best, push_overlap_apart(shape, tree, surface));
    if (best) return best;
    if (has_ring_inside(shape, tree))
        return with_piece(shape,
                          [&](const Piece<T>& piece) { return push_from_inside(piece, tree, surface); });
    best =
        with_piece(tree, [&](const Piece<T>& piece) { return push_from_inside(piece, shape, own_surface); });
    if (best) best->separation.normal = -best->separation.normal;
    return best;
}

// For a valid form that overlaps a valid tree. There is none if all that it could leave by is buried.
template <class S, class T, class Surface>
std::optional<Push<T>> push_out_of(const S& shape, const EdgeTree<T>& tree, const Surface& surface) {
    using F = Precise<T>;
    if constexpr (is_solid_form<S>) {
        return push_tree_out_of<T>(shape, tree, surface);
    } else {
        Pushes<T> pushes;
        offer_pushes(pushes, shape, {}, tree, surface, [](const auto&... /*any*/) { return true; });
        return with_piece(shape, [&](const Piece<T>& piece) {
            std::optional<Push<T>> best = pushes.choose([&](const Push<T>& push, const Vec2<F>& normal) {
                return gap_to_edge(piece, push.edge, normal);
            });
            if (!best) return push_from_inside(piece, tree, surface);
            // Other tiles may lie beyond one that is a tree.
            if (std::is_same_v<Surface, EdgeSurface<T>> && piece.hull.sides == 2) {
                const Vec2<F> normal = turned_left(to_polar(piece.corner(1) - piece.corner(0)).direction);
                for (const Vec2<F>& way : {normal, -normal}) {
                    Push<T> past = push_past(piece, tree, way);
                    past.separation.width -= piece.radius;
                    keep_shorter<T>(best, past);
                }
            }
            return best;
        });
    }
}

}  // namespace hantei::detail
