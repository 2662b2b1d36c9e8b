// How to push a shape out of an outline, a chain or a mask.
//
// Each edge that the shape overlaps offers its least push along a normal that is exposed. Where the solid is
// convex or flat, the least of those pushes clears all the edges, and is the answer. In a nook no push does,
// and the deepest is the answer, as for a compound. One rule covers both: each edge takes the least push on
// offer that clears it, and the deepest of those wins.
//
// A shape that is offered nothing is inside. It leaves by the exposed edge that is nearest to its middle.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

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

    bool empty() const { return count_ == 0; }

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
    Push<T> choose(Gap gap) const {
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
            const Vec2<F> out = !is_beside ? to_polar(way).direction : dot(side, way) < 0 ? -side : side;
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

// For a valid form that overlaps a valid tree. There is none if all that it could leave by is buried.
template <class S, class T, class Surface>
std::optional<Push<T>> push_out_of(const S& shape, const EdgeTree<T>& tree, const Surface& surface) {
    using F = Precise<T>;
    const auto gap_to_edge = [](const Piece<T>& piece, const Push<T>& push, const Vec2<F>& normal) {
        return with_piece(push.edge, [&](const Piece<T>& edge) { return piece.gap_to(edge, normal); });
    };
    Pushes<T> pushes;
    if constexpr (is_solid_form<S>) {
        const EdgeSurface<T> own_surface = surface_of(shape);
        search_edges(StaticTest{}, shape, tree, 0, [&](const auto& own) {
            offer_pushes(pushes, own.segment(), own.segment(), tree, surface,
                         [&](const Piece<T>& piece, const Piece<T>& other, const Vec2<F>& normal) {
                             return Exposure(own_surface, other).allows(piece, -normal);
                         });
            return true;
        });
        if (!pushes.empty()) {
            return pushes.choose([&](const Push<T>& push, const Vec2<F>& normal) {
                return with_piece(push.own_edge,
                                  [&](const Piece<T>& own) { return gap_to_edge(own, push, normal); });
            });
        }
        if (!has_ring_inside<T>(shape, tree)) {
            auto push = with_piece(
                tree, [&](const Piece<T>& piece) { return push_from_inside<T>(piece, shape, own_surface); });
            if (push) push->separation.normal = -push->separation.normal;
            return push;
        }
    } else {
        offer_pushes(pushes, shape, {}, tree, surface, [](const auto&... /*any*/) { return true; });
    }
    return with_piece(shape, [&](const Piece<T>& piece) -> std::optional<Push<T>> {
        if (pushes.empty()) return push_from_inside(piece, tree, surface);
        return pushes.choose(
            [&](const Push<T>& push, const Vec2<F>& normal) { return gap_to_edge(piece, push, normal); });
    });
}

}  // namespace hantei::detail
