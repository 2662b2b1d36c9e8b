// The edges of an Outline, a Chain or a PixelMask, in a binary tree of boxes.
//
// The upper levels part the rings by their place. Below those, each node is a run of neighbouring edges of
// one ring, as in Ballard's strip trees. That makes the even-odd test logarithmic: a run that lies wholly to
// the right of a point crosses the ray from it an odd number of times exactly if its two ends are on
// different sides of that ray. So only the nodes whose boxes hold the point are opened.
//
// The edges are shared and never change. Placing a tree stores a transform, which is applied to what a search
// reaches.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include "../core/memory.hpp"
#include "../core/result.hpp"
#include "arithmetic.hpp"
#include "plain.hpp"
#include "polygon.hpp"
#include "precision.hpp"

namespace hantei {

template <class T>
class Outline;
template <class T>
class Chain;
template <class T>
class PixelMask;

namespace detail {

// A Placement, worked out in raw coordinates.
template <class T>
struct Transform {
    using F = Real<T>;

    Vec2<T> position{}, pivot{};
    Vec2<F> x_axis{1, 0}, y_axis{0, 1};

    HANTEI_DETAIL_INLINE Vec2<F> turned(const Vec2<F>& v) const { return x_axis * v.x + y_axis * v.y; }

    HANTEI_DETAIL_INLINE Vec2<T> operator()(const Vec2<T>& point) const {
        return stepped(position, turned(difference<F>(point, pivot)));
    }

    // Whether boxes stay boxes, and whether they also keep their sizes.
    bool keeps_axes() const { return (x_axis.y == 0 && y_axis.x == 0) || (x_axis.x == 0 && y_axis.y == 0); }
    bool keeps_grid() const {
        return keeps_axes() && taxicab_length(x_axis) == 1 && taxicab_length(y_axis) == 1;
    }
};

// A search's score for a box in which nothing can be found, and a limit that lets all others through.
template <class F>
inline constexpr F never = highest<F>;
template <class F>
inline constexpr F no_limit = highest<F> / 2;

// A valid box in the type that searches work in. Wide integers are rounded outward.
template <class T, class F = Precise<T>>
HANTEI_DETAIL_RELEASE_INLINE Aabb<F> search_box(const Aabb<T>& box) {
    const Aabb<F> near_it{static_cast<F>(limited(box.x1)), static_cast<F>(limited(box.y1)),
                          static_cast<F>(limited(box.x2)), static_cast<F>(limited(box.y2))};
    if constexpr (std::is_integral_v<T> && sizeof(T) > 4) {
        return grown(near_it, times(furthest_in(near_it), bounds_margin<T>));
    } else {
        return near_it;
    }
}

// In raw coordinates. By default it is invalid.
template <class T>
class EdgeTree {
public:
    using F = Precise<T>;
    using HanteiShape = void;

    // It leads from corner `index` to the next. A ring of one point has one edge, of no length.
    struct Edge : Segment<T> {
        std::uint32_t index;

        const Segment<T>& segment() const { return *this; }
        Aabb<F> box() const { return search_box(box_around(this->a, this->b)); }
    };

    EdgeTree() = default;

    // `trace(add, end)` calls `add(point)` for each point of each ring, and `end()` after a ring. It is
    // called twice. A tree that is not filled has one ring, which is left open.
    template <class Trace>
    EdgeTree(Trace trace, bool is_filled, const Memory& memory) : is_filled_(is_filled) {
        Bytes points = 0, rings = 0;
        bool is_in_range = true;
        trace(
            [&](const Vec2<T>& point) {
                ++points;
                is_in_range = is_in_range && in_range(point);
            },
            [&] { ++rings; });
        if (points == 0 || !is_in_range) return;
        if (points + rings > max_set_size)
            fail("hantei: a shape has more than hantei::max_set_size corners; split it");

        const auto most_corners = static_cast<std::size_t>(points + spare_corners * rings),
                   most_rings = static_cast<std::size_t>(rings);
        const std::size_t most_nodes = 2 * (most_corners / leaf_edges + most_rings);
        shared_ = Shared(memory, bytes_for<Vec2<T>>(most_corners) + bytes_for<Node>(most_rings) +
                                     bytes_for<Node>(most_nodes) + bytes_for<std::byte>(most_corners));
        Arena arena = shared_.arena();
        const Span<Vec2<T>> corners{arena.take<Vec2<T>>(most_corners), most_corners};
        const Span<Node> all_rings = store_rings(trace, corners, {arena.take<Node>(most_rings), most_rings});
        if (all_rings.size == 0) return;
        Node* const nodes = arena.take<Node>(most_nodes);
        memo_ = ::new (arena.take<std::byte>(most_corners)) std::atomic<std::uint8_t>[most_corners]();
        std::uint32_t count = 0;
        corners_ = corners.data;
        add_rings(all_rings, nodes, count);
        rings_ = {all_rings.data, all_rings.size};
        nodes_ = nodes;
        bounds_ = nodes[0].box;
    }

    HANTEI_DETAIL_INLINE const Aabb<T>& bounds() const { return bounds_; }
    HANTEI_DETAIL_INLINE bool is_valid() const { return bounds_.x1 <= bounds_.x2; }
    bool is_filled() const { return is_filled_; }
    const Transform<T>& transform() const { return transform_; }

    bool is_mirrored() const { return cross(transform_.x_axis, transform_.y_axis) < 0; }

    // The corners before and after an edge can be read too. At an open end they are the edge's other end.
    HANTEI_DETAIL_RELEASE_INLINE Vec2<T> corner(std::size_t k) const {
        return is_placed_ ? transform_(corners_[k]) : corners_[k];
    }

    // A byte for each edge, at first 0, in which boundary.hpp keeps what it has found out.
    std::atomic<std::uint8_t>& memo(std::size_t edge) const { return memo_[edge]; }

    // Calls `visit(edge)`, until that returns false, for the edges whose boxes have `score(box) <= limit`,
    // roughly from the lowest score up. No box may score more than one within it. `visit` may lower the
    // limit. Returns whether no visit has returned false.
    template <class Score, class Visit>
    bool search(Score score, const F& limit, Visit visit) const {
        HANTEI_DETAIL_ASSERT(is_valid());
        struct Waiting {
            std::uint32_t node;
            F score;
        };
        Waiting stack[most_depth];
        std::size_t count = 0;
        stack[count++] = {0, score(box_of(nodes_[0]))};
        while (count > 0) {
            const Waiting next = stack[--count];
            if (next.score > limit) continue;
            const Node& node = nodes_[next.node];
            if (node.second == 0) {
                for (std::uint32_t k = node.first; k < node.last; ++k) {
                    const Edge edge{{corner(k), corner(k + 1)}, k};
                    if (score(edge.box()) <= limit && !visit(edge)) return false;
                }
                continue;
            }
            const Waiting first{next.node + 1, score(box_of(nodes_[next.node + 1]))},
                second{node.second, score(box_of(nodes_[node.second]))};
            HANTEI_DETAIL_ASSERT(count + 2 <= most_depth);
            stack[count++] = second.score < first.score ? first : second;
            stack[count++] = second.score < first.score ? second : first;
        }
        return true;
    }

    template <class Visit>
    bool for_each_edge(const Aabb<F>& region, Visit visit) const {
        return search([&](const Aabb<F>& box) { return do_meet(box, region) ? 0 : never<F>; }, 0, visit);
    }

    // The lowest score of any edge's box, or 0 if that is lower.
    template <class Score>
    F least_score(Score score) const {
        F least = no_limit<F>;
        search(score, least, [&](const Edge& edge) {
            least = score(edge.box());
            return least > 0;
        });
        return least < no_limit<F> ? least : never<F>;
    }

    // Whether `holds(corner)` for the first corner of any ring that touches the region.
    template <class Holds>
    bool has_ring_where(const Aabb<F>& region, Holds holds, std::uint32_t at = 0) const {
        const Node& node = nodes_[at];
        if (!do_meet(box_of(node), region)) return false;
        if (node.first != node.last) return holds(corner(node.first));
        return has_ring_where(region, holds, at + 1) || has_ring_where(region, holds, node.second);
    }

    // The even-odd rule, for a point of type T, for which it is exact, or F. One on an edge may get either
    // answer.
    template <class C>
    bool encloses(const Vec2<C>& point) const {
        return is_filled_ && has_odd_crossings(point, search_box(point_box(point)), 0);
    }

    // Whether `placed` can share the edges, which takes integers to be neither rounded nor saturated.
    bool can_share(const Transform<T>& by) const {
        if constexpr (std::is_integral_v<T>) {
            const Vec2<T> low{bounds_.x1, bounds_.y1}, high{bounds_.x2, bounds_.y2};
            const bool is_exact = taxicab_length(difference<F>(low, by.pivot)) + size_of(bounds_) < 0x1p52;
            return by.keeps_grid() && is_exact && size_of(box_around(by(low), by(high))) == size_of(bounds_);
        } else {
            return true;
        }
    }

    EdgeTree placed(const Transform<T>& by) const {
        if (!is_valid()) return {};
        if (!can_share(by)) return copied(by);
        EdgeTree tree = *this;
        tree.is_placed_ = true;
        tree.transform_ = is_placed_ ? Transform<T>{by(corner(1)), corners_[1], by.turned(transform_.x_axis),
                                                    by.turned(transform_.y_axis)}
                                     : by;
        tree.find_bounds();
        return tree;
    }

    EdgeTree unplaced() const {
        EdgeTree tree = *this;
        tree.is_placed_ = false;
        tree.transform_ = {};
        tree.bounds_ = nodes_[0].box;
        return tree;
    }

private:
    static constexpr Bytes spare_corners = 3;  // For each ring: one to close it, and one beyond each end.
    static constexpr std::uint32_t leaf_edges = 4;
    static constexpr std::size_t most_depth = 64;  // Rings and their edges are both halved.

    // Its first child follows it.
    struct Node {
        Aabb<T> box;
        std::uint32_t first, last;  // The corners at the ends of its run; equal if it has several rings.
        std::uint32_t second;       // Its other child, or 0 for a leaf.
    };

    // Drops repeated points, and closes each ring of a filled tree. Each ring becomes a node that has no
    // children yet.
    template <class Trace>
    Span<Node> store_rings(Trace& trace, Span<Vec2<T>> corners, Span<Node> rings) const {
        std::uint32_t first = 1, count = 1;
        std::size_t ring_count = 0;
        const auto add = [&](const Vec2<T>& point) {
            if (count >= corners.size || !in_range(point))
                fail(
                    "hantei: a shape's points changed while they were read; pass a range that can be read "
                    "twice");
            corners[count++] = point;
        };
        trace(
            [&](const Vec2<T>& point) {
                if (count == first || point != corners[count - 1]) add(point);
            },
            [&] {
                if (count == first || ring_count == rings.size) return;
                if (count == first + 1 || (is_filled_ && corners[first] != corners[count - 1]))
                    add(corners[first]);
                const std::uint32_t last = count - 1;
                const bool is_loop = corners[first] == corners[last];
                corners[first - 1] = corners[is_loop ? last - 1 : first + 1];
                add(corners[is_loop ? first + 1 : last - 1]);
                rings[ring_count++] = {box_of_run(corners.data, first, last), first, last, 0};
                first = ++count;
            });
        return {rings.data, ring_count};
    }

    static Aabb<T> box_of_run(const Vec2<T>* corners, std::uint32_t first, std::uint32_t last) {
        Aabb<T> box = point_box(corners[first]);
        for (std::uint32_t k = first + 1; k <= last; ++k) box = box_around(box, point_box(corners[k]));
        return box;
    }

    void add_rings(Span<Node> rings, Node* nodes, std::uint32_t& count) const {
        if (rings.size == 1) return add_run(rings[0].first, rings[0].last, nodes, count);
        Aabb<T> box = rings[0].box;
        for (const Node& ring : rings) box = box_around(box, ring.box);
        const bool is_wide = difference<F>(box.x2, box.x1) > difference<F>(box.y2, box.y1);
        const std::size_t half = rings.size / 2;
        // No two rings tie, so every standard library makes the same halves.
        std::nth_element(rings.begin(), rings.begin() + half, rings.end(), [=](const Node& p, const Node& q) {
            const T p_place = is_wide ? p.box.x1 : p.box.y1, q_place = is_wide ? q.box.x1 : q.box.y1;
            return p_place == q_place ? p.first < q.first : p_place < q_place;
        });
        const std::uint32_t at = count++;
        add_rings({rings.data, half}, nodes, count);
        nodes[at] = {box, 0, 0, count};
        add_rings({rings.data + half, rings.size - half}, nodes, count);
    }

    void add_run(std::uint32_t first, std::uint32_t last, Node* nodes, std::uint32_t& count) const {
        const std::uint32_t at = count++, leaves = (last - first + leaf_edges - 1) / leaf_edges;
        if (leaves == 1) {
            nodes[at] = {box_of_run(corners_, first, last), first, last, 0};
            return;
        }
        const std::uint32_t middle = first + leaves / 2 * leaf_edges;
        add_run(first, middle, nodes, count);
        const std::uint32_t second = count;
        add_run(middle, last, nodes, count);
        nodes[at] = {box_around(nodes[at + 1].box, nodes[second].box), first, last, second};
    }

    // It holds the node's corners, however they are rounded.
    HANTEI_DETAIL_RELEASE_INLINE Aabb<F> box_of(const Node& node) const {
        if (!is_placed_) return search_box(node.box);
        const Vec2<F> low = difference<F>(Vec2<T>{node.box.x1, node.box.y1}, transform_.pivot);
        const Vec2<F> high = difference<F>(Vec2<T>{node.box.x2, node.box.y2}, transform_.pivot);
        const Vec2<F> x_axis = vec2_cast<F>(transform_.x_axis), y_axis = vec2_cast<F>(transform_.y_axis);
        const Aabb<F> across = box_around(x_axis * low.x, x_axis * high.x);
        const Aabb<F> down = box_around(y_axis * low.y, y_axis * high.y);
        const Vec2<F> at = vec2_cast<F>(transform_.position);
        return grown(Aabb<F>{at.x + across.x1 + down.x1, at.y + across.y1 + down.y1,
                             at.x + across.x2 + down.x2, at.y + across.y2 + down.y2},
                     margin_);
    }

    template <class C>
    bool has_odd_crossings(const Vec2<C>& point, const Aabb<F>& place, std::uint32_t at) const {
        const Node& node = nodes_[at];
        const Aabb<F> box = box_of(node);
        if (box.x2 < place.x1 || box.y2 < place.y1 || place.y2 < box.y1) return false;
        const auto is_above = [&](const Vec2<T>& end) { return point.y < static_cast<C>(end.y); };
        if (place.x2 < box.x1) return is_above(corner(node.first)) != is_above(corner(node.last));
        if (node.second != 0)
            return has_odd_crossings(point, place, at + 1) != has_odd_crossings(point, place, node.second);

        bool is_odd = false;
        for (std::uint32_t k = node.first; k < node.last; ++k) {
            const Vec2<T> a = corner(k), b = corner(k + 1);
            if (is_above(a) == is_above(b)) continue;
            // From the lower end, so that an edge that is there twice cancels out.
            const Vec2<C> low = vec2_cast<C>(is_above(b) ? a : b), high = vec2_cast<C>(is_above(b) ? b : a);
            is_odd ^= orientation(low, high, point) > 0;
        }
        return is_odd;
    }

    void find_bounds() {
        const auto [x1, y1, x2, y2] = nodes_[0].box;
        bounds_ = box_around(std::array{transform_({x1, y1}), transform_({x2, y1}), transform_({x2, y2}),
                                        transform_({x1, y2})});
        if (!is_valid()) return;
        const F furthest =
            furthest_in(search_box(bounds_)) + taxicab_length(vec2_cast<F>(transform_.position));
        margin_ = times<F>(furthest, search_margin<T>);
        if (transform_.keeps_axes()) return;

        // A turned box is too large, so each side is found by a search for the corners beyond it.
        bounds_ = point_box(corner(1));
        const auto overhang = [&](const Aabb<F>& box) {
            const Aabb<F> known = search_box(bounds_);
            return smaller(smaller(box.x1 - known.x1, box.y1 - known.y1),
                           smaller(known.x2 - box.x2, known.y2 - box.y2));
        };
        search(overhang, -least_normal<F>, [&](const Edge& edge) {
            bounds_ = box_around(bounds_, box_around(edge.a, edge.b));
            return true;
        });
    }

    EdgeTree copied(const Transform<T>& by) const {
        const auto trace = [&](auto add, auto end) {
            for (const Node& ring : rings_) {
                for (std::uint32_t k = ring.first; k <= ring.last; ++k) add(by(corner(k)));
                end();
            }
        };
        return {trace, is_filled_, shared_.memory()};
    }

    Shared shared_;
    const Vec2<T>* corners_ = nullptr;
    const Node* nodes_ = nullptr;
    std::atomic<std::uint8_t>* memo_ = nullptr;
    Span<const Node> rings_;
    Aabb<T> bounds_ = invalid_box<T>();
    Transform<T> transform_;
    F margin_ = 0;
    bool is_filled_ = false, is_placed_ = false;
};

// What the shapes that have an EdgeTree have in common. `Form` is that, or derives from it.
template <class T, class Form = EdgeTree<Raw<T>>>
class SolidShape {
    static_assert(require_number<T>());

protected:
    friend struct Stored;

    Form form_;
};

template <class S>
inline constexpr bool is_solid_shape = is_one_of<S, Outline, Chain, PixelMask>;

}  // namespace detail

template <template <class> class Shape, class T>
struct ShapeTraits<Shape<T>, std::enable_if_t<detail::is_solid_shape<Shape<T>>>> {
    HANTEI_DETAIL_RELEASE_INLINE static Aabb<T> bounds(const Shape<T>& shape) {
        return detail::from_raw<T>(detail::Stored::form(shape).bounds());
    }
};

}  // namespace hantei
