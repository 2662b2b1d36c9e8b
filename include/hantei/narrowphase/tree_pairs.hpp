// The exact tests where a form may be a tree: its edges go to the convex routines one by one. Two masks may
// go by their pixels instead.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>

#include "../shapes/pixel_mask.hpp"
#include "overlaps.hpp"

namespace hantei::detail {

// Calls `visit(edge)`, until that returns false, for the edges of a valid tree that a test could find better
// than `limit` with another valid form. The tree is the test's first or second shape.
template <Role TreeRole, class Test, class T, class S, class Visit>
bool search_edges(const Test& test, const EdgeTree<T>& tree, const S& other, const Precise<T>& limit,
                  Visit visit) {
    using Box = Aabb<Precise<T>>;
    const auto between = [&](const Box& own, const Box& its) {
        return TreeRole == Role::first ? test.lower_bound(own, its) : test.lower_bound(its, own);
    };
    const Box others = search_box(hantei::bounds(other));
    const auto score = [&](const Box& own) {
        if constexpr (is_solid_form<S>) {
            return other.least_score([&](const Box& its) { return between(own, its); });
        } else {
            return between(own, others);
        }
    };
    return tree.search(score, limit, visit);
}

// The best answer for two forms, with a tree's edges in place of the tree, unless `best` is better.
template <class Test, class P, class Q>
typename Test::Answer best_of_edges(const Test& test, const P& p, const Q& q, typename Test::Answer best) {
    [[maybe_unused]] auto limit = test.limit(best);
    const auto keep = [&](const typename Test::Answer& found) {
        if (test.is_better(found, best)) best = found;
        limit = test.limit(best);
        return !test.is_final(best);
    };
    if constexpr (!is_solid_form<P> && !is_solid_form<Q>) {
        keep(dispatch_forms(test, p, q));
    } else if (!hantei::is_valid(p) || !hantei::is_valid(q)) {
        return best;
    } else if constexpr (is_solid_form<P>) {
        search_edges<Role::first>(test, p, q, limit, [&](const auto& edge) {
            return keep(best_of_edges(test, edge.segment(), q, best));
        });
    } else {
        search_edges<Role::second>(test, q, p, limit, [&](const auto& edge) {
            return keep(dispatch_forms(test, p, edge.segment()));
        });
    }
    return best;
}

// A convex shape that touches no edge is wholly inside or outside, so one of its points decides. One with an
// inside that only touches edges is too, so its middle decides.
template <class S, class T>
bool convex_overlaps_tree(const S& shape, const EdgeTree<T>& tree, Edges edges) {
    bool touches = false;
    const bool is_clear = tree.for_each_edge(search_box(form_bounds(shape)), [&](const auto& edge) {
        if (!dispatch_forms(OverlapQuestion{{}, Edges::closed}, edge.segment(), shape)) return true;
        touches = true;
        return edges == Edges::open && !dispatch_forms(OverlapQuestion{{}, edges}, edge.segment(), shape);
    });
    return !is_clear || with_convex(shape, [&](const ConvexShape<T>& convex) {
        return touches ? !convex.is_flat() && tree.encloses(convex.middle())
                       : tree.encloses(convex.hull.corners[0]);
    });
}

// Whether a ring of `p` starts inside `q`. Both are valid.
template <class T>
bool has_ring_inside(const EdgeTree<T>& p, const EdgeTree<T>& q, Edges edges) {
    return q.is_filled() && p.has_ring_where(search_box(q.bounds()), [&](const Vec2<T>& corner) {
        return convex_overlaps_tree(corner, q, edges);
    });
}

// For any two forms. Under the open rule a no is certain only where both have an inside and one is convex.
template <class P, class Q>
HANTEI_DETAIL_RELEASE_INLINE bool forms_overlap(const P& p, const Q& q, Edges edges) {
    using T = ShapeCoordinate<P>;
    if constexpr (!is_solid_form<P> && !is_solid_form<Q>) {
        return dispatch_forms(OverlapQuestion{{}, edges}, p, q);
    } else if constexpr (!is_solid_form<Q>) {
        return forms_overlap(q, p, edges);
    } else if constexpr (!is_solid_form<P>) {
        return bounds_overlap(p, q) && convex_overlaps_tree<P, T>(p, q, edges);
    } else {
        const auto misses = [&](const auto& edge) {
            return !convex_overlaps_tree<Segment<T>, T>(edge, q, edges);
        };
        return bounds_overlap(p, q) && (!search_edges<Role::first>(StaticTest{}, p, q, 0, misses) ||
                                        has_ring_inside<T>(p, q, edges) || has_ring_inside<T>(q, p, edges));
    }
}

// Two masks whose pixels have one size and are not turned, tested a word of pixels at a time.
//
// If the second is d further along an axis, its pixel k meets the first one's pixel i where |i - k - d| is at
// most 1, or for the open rule below 1. So i - k takes up to three neighbouring values, and each row is
// tested against up to three rows at up to three shifts, all in one go.

// The values that i - k can take.
struct Shifts {
    int least, most;

    HANTEI_DETAIL_INLINE static Shifts at(double offset, Edges edges) {
        const auto whole = static_cast<int>(offset), below = whole - (offset < whole ? 1 : 0),
                   above = whole + (offset > whole ? 1 : 0);
        return edges == Edges::open ? Shifts{below, above} : Shifts{above - 1, below + 1};
    }

    int middle() const { return (least + most) / 2; }
    Shifts reversed() const { return {-most, -least}; }
};

struct WordColumn {
    const std::uint64_t* words;
    int rows;
};

// Bit i of `p` against bit i - shift of `q`, for shifts from 0 to 63.
HANTEI_DETAIL_INLINE bool strips_overlap(WordColumn p, WordColumn q, Shifts across, Shifts down) {
    across = {larger(across.least, 0), smaller(across.most, Bitmap::word_bits - 1)};
    if (across.least > across.most) return false;
    // Compilers vectorise a loop of fixed length. What it reads past the ends is padding.
    constexpr int block = 8;
    static_assert(block + 2 <= Bitmap::padding);
    const int least = across.least, middle = across.middle(), most = across.most;
    const bool is_single = least == most && down.least == down.most;
    for (int row = larger(down.least, 0), end = smaller(p.rows, q.rows + down.most); row < end;
         row += block) {
        const std::uint64_t *const own = p.words + row, *const a = q.words + (row - down.least),
                                   *const b = q.words + (row - down.middle()),
                                   *const c = q.words + (row - down.most);
        std::uint64_t shared = 0;
        if (is_single) {
            for (int k = 0; k < block; ++k) shared |= own[k] >> least & a[k];
        } else {
            for (int k = 0; k < block; ++k)
                shared |= (own[k] >> least | own[k] >> middle | own[k] >> most) & (a[k] | b[k] | c[k]);
        }
        if (shared != 0) return true;
    }
    return false;
}

// Where the bitmap of `q` lies in that of `p`, in pixels. Both are valid.
template <class T>
Vec2<double> offset_between(const MaskForm<T>& p, const MaskForm<T>& q) {
    HANTEI_DETAIL_ASSERT(p.pixel_size > 0 && p.pixel_size == q.pixel_size);
    const Vec2<T> p_corner{p.bounds().x1, p.bounds().y1}, q_corner{q.bounds().x1, q.bounds().y1};
    return difference<double>(q_corner, p_corner) / p.pixel_size +
           difference<double>(p.first_solid, q.first_solid);
}

// With `q` at an offset that is near `p`.
template <class T>
bool masks_overlap(const MaskForm<T>& p, const MaskForm<T>& q, const Vec2<double>& offset, Edges edges) {
    const Shifts across = Shifts::at(offset.x, edges), down = Shifts::at(offset.y, edges);
    constexpr int bits = Bitmap::word_bits;
    for (int k = 0; k < q.bitmap.strips(); ++k) {
        const WordColumn its{q.bitmap.strip(q.mirror, k), q.bitmap.height()};
        const int last = smaller(p.bitmap.strips() - 1, (k * bits + bits - 1 + across.most) / bits);
        for (int i = larger(0, (k * bits + across.least) / bits); i <= last; ++i) {
            const WordColumn own{p.bitmap.strip(p.mirror, i), p.bitmap.height()};
            const Shifts local{across.least + (k - i) * bits, across.most + (k - i) * bits};
            if (local.most >= 0 && strips_overlap(own, its, local, down)) return true;
            if (local.least < 0 && strips_overlap(its, own, local.reversed(), down.reversed())) return true;
        }
    }
    return false;
}

// The least move of `q` that parts it from `p`, unless that is longer than the size of `q`. Along each axis
// it is zero or brings their pixels into line, so those places are tried, in squares of growing size.
template <class T>
std::optional<Vec2<double>> least_mask_move(const MaskForm<T>& p, const MaskForm<T>& q) {
    const Vec2<double> start = offset_between(p, q);
    const auto line = [](double from, int count) {
        return count == 0 ? from : (count > 0 ? std::floor(from) : std::ceil(from)) + count;
    };
    std::optional<Vec2<double>> best;
    double least_square = squared<double>(q.bitmap.width() + q.bitmap.height());
    for (int ring = 0; squared<double>(ring - 1) < least_square; ++ring) {
        for (int y = -ring; y <= ring; ++y) {
            for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) {
                const Vec2<double> place{line(start.x, x), line(start.y, y)}, move = place - start;
                if (dot(move, move) >= least_square || masks_overlap(p, q, place, Edges::open)) continue;
                least_square = dot(move, move);
                best = move * q.pixel_size;
            }
        }
    }
    return best;
}

}  // namespace hantei::detail
