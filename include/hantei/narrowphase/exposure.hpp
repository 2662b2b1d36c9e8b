// Which faces and corners of a solid are on its outside.
//
// A solid is made of convex pieces: tiles, or the edges of an outline. Tested by itself, a piece can give a
// normal from a face that lies against its neighbour, or from a corner in the middle of a flat floor. That is
// a ghost contact. Tiles change and rings may cross, so nothing is worked out beforehand:
//
// - A face is exposed where a point just in front of it is not solid.
// - A corner is exposed in a direction if that holds too, and no piece that touches it reaches further that
//   way.
//
// A `Surface` has `is_solid_at(point)` and `for_each_piece(region, visit)`, both in precise coordinates.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

#include "separation.hpp"

namespace hantei::detail {

// Any valid convex form, without its type. It refers to the corners.
template <class T>
struct Piece {
    using F = Precise<T>;

    Hull<T> hull;
    F radius;
    Aabb<T> box;

    std::size_t corner_count() const { return larger<std::size_t>(hull.sides, 1); }
    Vec2<F> corner(std::size_t k) const { return vec2_cast<F>(hull.corners[k]); }
    bool is_flat() const { return radius == 0 && hull.sides < 3; }

    // A point that is inside of it, if it has an inside.
    Vec2<F> middle() const {
        Vec2<F> sum{};
        for (std::size_t k = 0; k < corner_count(); ++k)
            sum += difference<F>(hull.corners[k], hull.corners[0]);
        return corner(0) + sum / static_cast<F>(corner_count());
    }

    // The corner that lies farthest along a direction.
    std::size_t lead(const Vec2<F>& direction) const {
        std::size_t best = 0;
        for (std::size_t k = 1; k < hull.sides; ++k) {
            if (dot(direction, difference<F>(hull.corners[k], hull.corners[best])) > 0) best = k;
        }
        return best;
    }

    // How far its hull reaches past a point, along a unit vector.
    F reach(const Vec2<F>& direction, const Vec2<F>& from) const {
        return dot(direction, corner(lead(direction)) - from);
    }

    F gap_to(const Piece& other, const Vec2<F>& normal) const {
        return dot(normal,
                   difference<F>(other.hull.corners[other.lead(-normal)], hull.corners[lead(normal)])) -
               radius - other.radius;
    }

    bool covers(const Vec2<F>& point) const {
        bool is_inside = hull.sides >= 3;
        for (std::size_t k = 0; k < hull.sides; ++k)
            is_inside = is_inside && !turns_left(point - corner(k), corner(k + 1) - corner(k));
        return is_inside || (radius > 0 && square_distance_to_sides(point) <= squared(radius));
    }

    // The point of side k that is nearest to `point`.
    Vec2<F> nearest_on_side(std::size_t k, const Vec2<F>& point) const {
        if (hull.sides == 0) return corner(0);
        const auto [along, length] = to_polar(difference<F>(hull.corners[k + 1], hull.corners[k]));
        return corner(k) + along * larger<F>(0, smaller(dot(along, point - corner(k)), length));
    }

    F square_distance_to_sides(const Vec2<F>& point) const {
        F least = highest<F>;
        for (std::size_t k = 0; k < corner_count(); ++k) {
            const Vec2<F> way = point - nearest_on_side(k, point);
            least = smaller(least, dot(way, way));
        }
        return least;
    }

    // How far "just in front" is, near this piece. It bridges the cracks that rounding leaves between
    // neighbours.
    F nudge() const {
        const Aabb<F> place = search_box(box);
        return times<F>(furthest_in(place) + size_of(box), 4 * larger<F>(epsilon<Real<T>>, 0x1p-44)) +
               F{0x1p-400};
    }
};

// Calls `use(piece)` with a valid form. One that is not convex has its bounds stand in for it.
template <class S, class Use>
HANTEI_DETAIL_RELEASE_INLINE auto with_piece(const S& form, Use use) {
    using T = ShapeCoordinate<S>;
    if constexpr (is_solid_form<S>) {
        return with_piece(form.bounds(), use);
    } else {
        const auto& corners = hull_corners(form);
        return use(Piece<T>{corners.view(), static_cast<Precise<T>>(radius_of(form)), hantei::bounds(form)});
    }
}

// How many of four points round a place are solid. They lie off the axes and the diagonals, which edges often
// follow.
template <class Surface, class F>
int solid_samples(const Surface& surface, const Vec2<F>& place, F nudge) {
    int count = 0;
    Vec2<F> arm = Vec2<F>{1, F{0.375}} * nudge;
    for (int k = 0; k < 4; ++k, arm = turned_left(arm)) count += surface.is_solid_at(place + arm) ? 1 : 0;
    return count;
}

template <class Surface, class F>
bool is_within(const Surface& surface, const Vec2<F>& place, F nudge) {
    return surface.is_solid_at(place) && solid_samples(surface, place, nudge) == 4;
}

// A surface as one convex shape meets it. Normals lead from that shape to a piece.
template <class Surface, class T>
class Exposure {
public:
    using F = Precise<T>;

    // The shape has moved by `shift`.
    Exposure(const Surface& surface, const Piece<T>& shape, const Vec2<F>& shift = {})
        : surface_(surface), shape_(shape), shift_(shift) {}

    // Whether the face or corner of `piece` that this normal meets is exposed.
    bool allows(const Piece<T>& piece, const Vec2<F>& normal) const {
        const Hull<T>& hull = piece.hull;
        const std::size_t lead = piece.lead(-normal);
        if (hull.sides > 0) {
            for (const std::size_t other : {lead + 1, (lead + hull.sides - 1) % hull.sides}) {
                const Vec2<F> along = difference<F>(hull.corners[other], hull.corners[lead]);
                if (std::abs(dot(normal, along)) <= taxicab_length(along) * flat_slope)
                    return is_face_exposed(piece, piece.corner(lead), to_polar(along), -normal);
            }
        }
        return is_corner_exposed(piece, piece.corner(lead), -normal);
    }

    // For a piece whose own normal is buried: of the exposed faces of it and its neighbours that the shape
    // has reached, the one by which it leaves both soonest. The width is that to `piece`.
    std::optional<Separation<F>> nearest_face(const Piece<T>& piece) const {
        const F nudge = piece.nudge();
        const Aabb<F> own = search_box(shape_.box), its = search_box(piece.box);
        const Vec2<F> low = nearest_in_box(its, Vec2<F>{own.x1, own.y1} + shift_),
                      high = nearest_in_box(its, Vec2<F>{own.x2, own.y2} + shift_);
        std::optional<Separation<F>> best;
        F best_gap = lowest<F>;
        surface_.for_each_piece(
            grown(Aabb<F>{low.x, low.y, high.x, high.y}, nudge), [&](const Piece<T>& near_piece) {
                for (std::size_t k = 0; k < near_piece.hull.sides; ++k) {
                    const Polar<F> along =
                        to_polar(difference<F>(near_piece.hull.corners[k + 1], near_piece.hull.corners[k]));
                    const Vec2<F> normal = turned_left(along.direction);
                    const F to_face = gap_to(near_piece, normal), to_piece = gap_to(piece, normal),
                            gap = smaller(to_face, to_piece);
                    if (to_face > nudge || gap <= best_gap ||
                        !is_face_exposed(near_piece, near_piece.corner(k), along, -normal))
                        continue;
                    best_gap = gap;
                    best = {normal, to_piece};
                }
                return true;
            });
        return best;
    }

private:
    // A normal that leans less than this from a face's is that face's. It is more than a float's rounding.
    static constexpr F flat_slope = 0x1p-16;

    // A face is sampled this many nudges in from its ends, where a sharp notch is wide enough to tell.
    static constexpr F end_nudges = 64;

    F gap_to(const Piece<T>& piece, const Vec2<F>& normal) const {
        return shape_.gap_to(piece, normal) - dot(normal, shift_);
    }

    // A face can be buried in part, so it is sampled where the shape is.
    bool is_face_exposed(const Piece<T>& piece, const Vec2<F>& from, const Polar<F>& along,
                         const Vec2<F>& out) const {
        const F nudge = piece.nudge(), inset = smaller(along.length / 2, end_nudges * nudge);
        const F first = -shape_.reach(-along.direction, from - shift_),
                last = shape_.reach(along.direction, from - shift_);
        if (last + shape_.radius < -nudge || first - shape_.radius > along.length + nudge) return false;
        const auto on_face = [&](F place) { return larger(inset, smaller(place, along.length - inset)); };
        const auto is_free = [&](F place) {
            return !surface_.is_solid_at(from + along.direction * place + out * (piece.radius + nudge));
        };
        const F start = on_face(first), end = on_face(last);
        return is_free((start + end) / 2) || (start < end && (is_free(start) || is_free(end)));
    }

    bool is_corner_exposed(const Piece<T>& piece, const Vec2<F>& corner, const Vec2<F>& out) const {
        const F nudge = piece.nudge();
        if (surface_.is_solid_at(corner + out * (piece.radius + nudge))) return false;
        if (piece.radius > 0) return true;
        bool is_exposed = true;
        surface_.for_each_piece(grown(point_box(corner), nudge), [&](const Piece<T>& other) {
            const bool reaches_further =
                other.reach(out, corner) + other.radius > nudge + times(size_of(other.box), flat_slope);
            is_exposed =
                !(reaches_further && other.square_distance_to_sides(corner) <= squared(other.radius + nudge));
            return is_exposed;
        });
        return is_exposed;
    }

    const Surface& surface_;
    const Piece<T>& shape_;
    Vec2<F> shift_;
};

// The surface of a valid EdgeTree.
template <class T>
struct EdgeSurface {
    using F = Precise<T>;

    const EdgeTree<T>& tree;

    bool is_solid_at(const Vec2<F>& point) const { return tree.encloses(point); }

    template <class Visit>
    void for_each_piece(const Aabb<F>& region, Visit visit) const {
        tree.for_each_edge(region, [&](const auto& edge) { return with_piece(edge.segment(), visit); });
    }
};

template <class T>
EdgeSurface<T> surface_of(const EdgeTree<T>& tree) {
    return {tree};
}

// Calls `visit(edge)`, until that returns false, for the edges of a valid tree that a test could find better
// than `limit` with another valid form. The tree is the test's second shape, or with `IsFirst` its first.
template <bool IsFirst = false, class Test, class T, class S, class Visit>
void search_edges(const Test& test, const EdgeTree<T>& tree, const S& other, const Precise<T>& limit,
                  Visit visit) {
    using Box = Aabb<Precise<T>>;
    const auto between = [&](const Box& own, const Box& its) {
        return IsFirst ? test.lower_bound(own, its) : test.lower_bound(its, own);
    };
    const Box others = search_box(hantei::bounds(other));
    const auto score = [&](const Box& own) {
        if constexpr (is_solid_form<S>) {
            return other.least_score([&](const Box& its) { return between(own, its); });
        } else {
            return between(own, others);
        }
    };
    tree.search(score, limit, visit);
}

}  // namespace hantei::detail
