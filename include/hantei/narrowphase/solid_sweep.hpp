// A sweep against an outline, a chain or a mask.
//
// A shape that starts outside first touches the solid where it first touches an edge. Only a shape that is
// sunk in, or one that meets a seam head-on, can get a buried normal from that edge. It gets the nearest
// exposed face's instead, and by the open rule hits only if it closes in on that face.
#pragma once

#include "solid_contact.hpp"
#include "sweep.hpp"

namespace hantei::detail {

template <class T, class F>
bool closes_in(const Vec2<F>& normal, const Vec2<Real<T>>& motion) {
    return dot(normal, to_polar(vec2_cast<F>(motion)).direction) > projection_roundings * game_rounding<T> &&
           motion != Vec2<Real<T>>{};
}

// A touch of one piece of a surface, made true of the whole surface. It stays as it is, but yields to others,
// if it `is_kept_buried` and has no exposed face near it.
template <class T, class Surface, class R>
Touch<Real<T>> exposed_touch(const SweepQuestion<T>& test, const Touch<Real<T>>& touch, const Piece<R>& shape,
                             const Piece<R>& piece, const Surface& surface, bool is_kept_buried) {
    using F = Precise<T>;
    const Exposure exposure(surface, shape, vec2_cast<F>(test.motion) * F{touch.time});
    if (exposure.allows(piece, vec2_cast<F>(touch.normal))) return touch;
    const std::optional<Separation<F>> face = exposure.nearest_face(piece);
    if (!face) return is_kept_buried ? Touch<Real<T>>{touch.time, touch.normal, true} : Touch<Real<T>>{};
    if (test.edges != Edges::closed && !closes_in<T>(face->normal, test.motion)) return {};
    return {touch.time, vec2_cast<Real<T>>(face->normal), true};
}

// A point or a segment can pass exactly between two pieces and so only graze each. This is whether it is
// within the surface just after a touch by the closed rule.
template <class T, class Surface, class R>
bool goes_in_after(const SweepQuestion<T>& test, const Touch<Real<T>>& touch, const Piece<R>& flat,
                   const Piece<R>& piece, const Surface& surface) {
    using F = Precise<T>;
    const Vec2<F> motion = vec2_cast<F>(test.motion);
    const auto [heading, length] = to_polar(motion);
    const F nudge = piece.nudge() + times<F>(length, epsilon<Real<T>>);
    if (length == 0 || (touch.time > 0 && times<F>(1 - touch.time, length) <= nudge)) return false;
    const Vec2<F> tip = flat.corner(flat.lead(heading)) + motion * F{touch.time};
    // The second sample is for a shallow angle.
    const Vec2<F> step = heading * (nudges_past_corner * nudge);
    return solid_samples(surface, tip + step, nudge) == 4 ||
           solid_samples(surface, tip + step * F{nudges_past_corner}, nudge) == 4;
}

// A point that has landed on a filled solid lies to either side of its edge, by rounding. So it can go in
// without crossing one: at once, or behind the next wall of a nook. This is its hit on an edge that it only
// comes that near to.
template <class T, class Surface, class R>
Touch<Real<T>> near_touch(const SweepQuestion<T>& test, const Piece<R>& point, const Piece<R>& edge,
                          const Surface& surface) {
    using F = Precise<T>;
    const Polar<F> path = to_polar(vec2_cast<F>(test.motion));
    if (edge.hull.sides == 0 || path.length == 0) return {};
    const Vec2<F> from = point.corner(0), along = edge.corner(1) - edge.corner(0);
    const F nudge = edge.nudge();
    const auto touch_at = [&](const Vec2<F>& place, F way) -> Touch<Real<T>> {
        // A slide can sink a little: by the rounding of each step, and by an angle that counts as parallel.
        const Vec2<F> passing = from + path.direction * way;
        const F gap = to_polar(passing - place).length;
        const F most_sunk = nudges_past_corner * nudge + times(way, projection_roundings * game_rounding<T>);
        if (gap > nudge && (gap > most_sunk || !surface.is_solid_at(passing))) return {};
        const auto side = free_side_of(surface, edge, place);
        if (!side || !closes_in<T>(-*side, test.motion)) return {};
        const auto touch = Touch<Real<T>>::at(Entry<F>{way / path.length, -*side});
        // At a shallow angle, samples could not tell that it goes in. It does if the edge goes on that way.
        const Vec2<F> ahead = place + path.direction * (nudges_past_corner * nudge);
        const bool is_alongside =
            dot(along, ahead - edge.corner(0)) > 0 && dot(along, ahead - edge.corner(1)) < 0;
        const bool only_arrives =
            way > 0 && path.length - way <= nudge + times<F>(path.length, epsilon<Real<T>>);
        return (is_alongside && !only_arrives) || goes_in_after(test, touch, point, edge, surface)
                   ? touch
                   : Touch<Real<T>>{};
    };

    Touch<Real<T>> first = touch_at(edge.nearest_on_side(0, from), 0);
    for (const Vec2<F>& end : {edge.corner(0), edge.corner(1)}) {
        const auto touch =
            touch_at(end, smaller(positive_part(dot(path.direction, end - from)), path.length));
        if (touch.time < first.time) first = touch;
    }
    return first;
}

// A point or a segment that the open rule lets past an edge may still go in at one of its ends. This is that
// hit, from the `touch` by the closed rule.
template <class T, class R, class Surface>
Touch<Real<T>> slipping_touch(const SweepQuestion<T>& test, const Touch<Real<T>>& touch, const Piece<R>& flat,
                              const EdgeTree<R>& tree, std::size_t edge, const Piece<R>& piece,
                              const Surface& surface) {
    using F = Precise<T>;
    if (tree.is_filled()) {
        if (!goes_in_after(test, touch, flat, piece, surface)) return {};
    } else {
        const auto [heading, length] = to_polar(vec2_cast<F>(test.motion));
        const bool is_under_way = times<F>(smaller<F>(touch.time, 1 - touch.time), length) >
                                  sweep_tolerance(flat.box, vec2_cast<F>(test.motion), piece.box).most();
        if (!is_under_way ||
            !chain_crosses_at(tree, edge, flat.corner(flat.lead(heading)), heading, piece.nudge()))
            return {};
    }
    const Touch<Real<T>> exposed = exposed_touch(test, touch, flat, piece, surface, false);
    return closes_in<T>(vec2_cast<F>(exposed.normal), test.motion) ? exposed : Touch<Real<T>>{};
}

// The first touch of a valid convex form with the edges of a valid tree.
template <class T, class S, class R, class Surface, class IsAllowed>
Touch<Real<T>> sweep_edges(const SweepQuestion<T>& test, const S& shape, const EdgeTree<R>& tree,
                           const Surface& surface, Touch<Real<T>> best, IsAllowed is_allowed) {
    using F = Precise<T>;
    return with_piece(shape, [&](const Piece<R>& own) {
        F limit = test.limit(best);
        search_edges(test, tree, shape, limit, [&](const auto& edge) {
            Touch<Real<T>> touch = dispatch_forms(test, shape, edge.segment());
            const bool may_slip = !touch && test.edges == Edges::open && own.is_flat();
            if (may_slip)
                touch = dispatch_forms(SweepQuestion<T>{test.motion, Edges::closed}, shape, edge.segment());
            const bool may_come_near = may_slip && tree.is_filled() && own.hull.sides == 0;
            if (!may_come_near && !test.is_better(touch, best)) return true;
            with_piece(edge.segment(), [&](const Piece<R>& piece) {
                if (touch) {
                    touch = may_slip ? slipping_touch(test, touch, own, tree, edge.index, piece, surface)
                                     : exposed_touch(test, touch, own, piece, surface,
                                                     test.edges == Edges::closed);
                }
                if (!touch && may_come_near) touch = near_touch(test, own, piece, surface);
                if (test.is_better(touch, best) && is_allowed(own, piece, touch)) best = touch;
            });
            limit = test.limit(best);
            return !test.is_final(best);
        });
        return best;
    });
}

template <class S, class T>
bool overlaps_tree(const S& shape, const EdgeTree<T>& tree, Edges edges) {
    if (!bounds_overlap(shape, tree)) return false;
    if constexpr (is_solid_form<S>) {
        return trees_overlap<T>(shape, tree, edges);
    } else {
        return convex_overlaps_tree(shape, tree, edges);
    }
}

// A valid form against a valid tree.
template <class T, class S, class R, class Surface>
Touch<Real<T>> sweep_tree(const SweepQuestion<T>& test, const S& shape, const EdgeTree<R>& tree,
                          const Surface& surface) {
    using F = Precise<T>;
    const Aabb<R> box = hantei::bounds(shape);
    if (!is_on_path(box, test.motion, tree.bounds())) return {};
    if (overlaps_tree(shape, tree, Edges::closed)) {
        const std::optional<Push<R>> push = push_out_of(shape, tree, surface);
        const Separation<F> start = push ? push->separation : Separation<F>{{1, 0}, 0};
        const auto at_once = Touch<Real<T>>::at(Entry<F>{0, start.normal}, !push);
        if (test.edges != Edges::open) return at_once;
        // The edges alone cannot tell of a point that rounding has left just inside.
        const bool is_flat =
            tree.is_filled() && with_piece(shape, [](const Piece<R>& piece) { return piece.is_flat(); });
        const F slack =
            is_flat ? 0 : sweep_tolerance(box, vec2_cast<F>(test.motion), tree.bounds()).along(start.normal);
        if (start.width < -slack && closes_in<T>(start.normal, test.motion)) return at_once;
    }

    Touch<Real<T>> best;
    if constexpr (is_solid_form<S>) {
        const EdgeSurface<R> own_surface = surface_of(shape);
        const auto is_exposed = [&](const Piece<R>& own, const Piece<R>& other, const Touch<Real<T>>& touch) {
            const Exposure exposure(own_surface, other, vec2_cast<F>(test.motion) * F{-touch.time});
            return test.edges != Edges::open || exposure.allows(own, -vec2_cast<F>(touch.normal));
        };
        F limit = test.limit(best);
        search_edges<true>(test, shape, tree, limit, [&](const auto& own) {
            best = sweep_edges(test, own.segment(), tree, surface, best, is_exposed);
            limit = test.limit(best);
            return !test.is_final(best);
        });
        return best;
    } else {
        return sweep_edges(test, shape, tree, surface, best, [](const auto&... /*any*/) { return true; });
    }
}

}  // namespace hantei::detail
