// The boundary of a solid: its exposed edges, each with an outward normal and the directions of its
// neighbours.
//
// Outlines, chains, masks, compounds and tile maps are all made of sides, and some of those lie within the
// solid: between two tiles, or where two rings share an edge. Tested by itself, such an internal edge gives a
// sideways normal in the middle of a flat floor. One rule removes them from every kind of solid:
//
//   A side is exposed wherever the line that runs one crack's width in front of it is outside the solid.
//
// That line is cut where other sides cross it, so each stretch between two cuts is wholly inside or outside.
// Sides that coincide, touch or nearly do so need no case of their own, since none of them crosses the line.
//
// An edge's neighbours say which normals its corners can have, as the ghost vertices of Box2D's chain
// segments do. A corner in a flat floor or in a nook has none.
//
// Tiles and compounds can change at any time, so their edges are derived where a test looks. So are those of
// an outline that cross or touch others. All its other edges are settled once, and the tree remembers them.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "../core/meta.hpp"
#include "../shapes/pixel_mask.hpp"
#include "difference.hpp"
#include "forms.hpp"

namespace hantei::detail {

// A stretch of a boundary, grown by a radius if it is the core of a round part.
template <class F>
struct Edge {
    Capsule<F> line;
    Vec2<F> normal;  // Outward, and to the right of the way from a to b. It is zero if they are the same.

    struct End {
        Vec2<F> ways[2];  // Unit vectors along which the solid leaves. They differ only for a two-sided edge.
        bool is_pinched;  // Whether another corner of the solid touches this one.
    } at_a, at_b;

    bool is_two_sided;

    Vec2<F> direction() const { return turned_left(normal); }

    const End& end_toward(const Vec2<F>& way) const { return dot(way, direction()) > 0 ? at_b : at_a; }

    // Whether the boundary has this outward normal at the edge, or at one of its ends.
    bool has_normal(const Vec2<F>& out) const {
        if (std::abs(dot(out, direction())) <= F{same_normal_sine})
            return is_two_sided || dot(out, normal) > 0;
        const auto& ways = end_toward(out).ways;
        return larger(dot(out, ways[0]), dot(out, ways[1])) <= F{same_normal_sine};
    }
};

// A convex part or a tree, but not both. T is a raw coordinate type.
template <class T>
struct Part {
    const ConvexShape<Precise<T>>* convex = nullptr;
    const EdgeTree<T>* tree = nullptr;
    const MaskForm<T>* mask = nullptr;  // The tree again, if it is a mask.

    Aabb<Precise<T>> box() const { return convex ? convex->box : search_box(tree->bounds()); }
};

template <class T>
using VisitPart = FunctionRef<bool(const Part<T>&)>;

// How much of a tile map's cell is solid.
enum class Cover { empty, partial, full };

// A compound or a tile map.
template <class T>
struct Union {
    Vec2<Precise<T>> cell;  // Zero for a compound, which is partial everywhere.

    // Visits the parts that touch a region, until a visit returns false. Returns whether none did.
    virtual bool for_each_part(const Aabb<Precise<T>>& region, VisitPart<T> visit) const = 0;

    // Of the cell that a point is in. Where the cells round a side are empty or full, they tell all about it.
    virtual Cover cover_at(const Vec2<Precise<T>>& point) const = 0;

    bool is_map() const { return cell.x > 0; }

protected:
    explicit Union(const Vec2<Precise<T>>& size) : cell(size) {}
    ~Union() = default;
};

// The bounds of a line that is known to be valid.
template <class F>
HANTEI_DETAIL_INLINE Aabb<F> box_of(const Capsule<F>& line) {
    return grown(box_around(line.a, line.b), line.radius);
}

// The end of a line that comes first along an axis.
template <class F>
HANTEI_DETAIL_INLINE const Vec2<F>& nearer_end(const Capsule<F>& line, const Vec2<F>& axis) {
    return dot(axis, line.b - line.a) < 0 ? line.b : line.a;
}

template <class F>
HANTEI_DETAIL_INLINE F square_distance_to(const Aabb<F>& box, const Vec2<F>& point) {
    const Vec2<F> way = nearest_in_box(box, point) - point;
    return dot(way, way);
}

// From a point to the nearest point of a line.
template <class F>
Vec2<F> way_to_line(const Vec2<F>& point, const Capsule<F>& line) {
    const Vec2<F> direction = unit_along(line.b - line.a);
    if (dot(direction, line.a - point) >= 0) return line.a - point;
    if (dot(direction, line.b - point) <= 0) return line.b - point;
    return turned_left(direction) * cross(direction, line.a - point);
}

// The part of a line whose core is near a region. An infinite box's side is then safe to compute with.
template <class T, class F>
std::optional<Capsule<F>> cut_off(const Capsule<F>& line, const Aabb<F>& region) {
    // This many cracks' widths outside of the region, no test meets the cut.
    constexpr int cut_off_widths = 1024;
    const Aabb<F> box = grown(region, line.radius + times<F>(crack_width<T>(region), cut_off_widths));
    const Capsule<F> clamped{nearest_in_box(box, line.a), nearest_in_box(box, line.b), line.radius};
    const Vec2<F> along = line.b - line.a;
    if (along.x == 0 || along.y == 0 || (clamped.a == line.a && clamped.b == line.b)) return clamped;
    const auto slabs = Slabs<F>::of(point_box(line.a), along, box, Edges::closed);
    if (slabs.leave() <= larger<F>(slabs.enter(), 0) || slabs.enter() >= 1) return std::nullopt;
    return Capsule<F>{slabs.enter() > 0 ? line.a + along * slabs.enter() : line.a,
                      slabs.leave() < 1 ? line.a + along * slabs.leave() : line.b, line.radius};
}

// The edges that belong to one part of a solid, or to all of it. Every visitor returns whether to go on, and
// so does each function that calls one.
template <class T>
class Boundary {
public:
    using F = Precise<T>;

    // A part is the whole solid if it is in no union. A union with no part stands for all of its parts.
    explicit Boundary(const Part<T>& part, const Union<T>* whole = nullptr) : part_(part), union_(whole) {
        HANTEI_DETAIL_ASSERT(!(part.convex && part.tree) && (part.convex || part.tree || whole));
    }

    const ConvexShape<F>* convex() const { return part_.convex; }
    const MaskForm<T>* mask() const { return part_.mask; }
    const Union<T>* in_union() const { return union_; }
    bool is_map() const { return union_ && union_->is_map(); }
    bool is_lone_convex() const { return part_.convex && !union_; }
    Boundary alone() const { return Boundary(part_); }
    Boundary whole() const { return union_ ? Boundary({}, union_) : *this; }
    Aabb<F> box() const { return is_whole_union() ? finite_box(everywhere<F>()) : part_.box(); }

    // Whether a point is in the whole solid, without its round parts. One on an edge may get either answer.
    bool encloses(const Vec2<F>& point) const {
        if (const Cover cover = cover_at(point); cover != Cover::partial) return cover == Cover::full;
        return !whole().for_each_part(point_box(point), [&](const Part<T>& part) {
            return !(part.tree ? part.tree->encloses(point) : is_in_polygon(point, *part.convex));
        });
    }

    // At most the radius of a disc round a point that is all in the solid, and negative if the point is not.
    F clearance_at(const Vec2<F>& point) const {
        if (!encloses(point)) return lowest<F>;
        const auto square_distance = [&](const Aabb<F>& box) { return square_distance_to(box, point); };
        return part_.tree ? std::sqrt(part_.tree->least_score(square_distance)) : 0;
    }

    // Whether `holds(point)` for one point of each ring or convex part that touches a region.
    template <class Holds>
    bool has_point_where(const Aabb<F>& region, Holds holds) const {
        const auto holds_corner = [&](const Vec2<T>& corner) { return holds(vec2_cast<F>(corner)); };
        return !for_each_part(region, [&](const Part<T>& part) {
            return !(part.tree ? part.tree->has_ring_where(region, holds_corner)
                               : holds(part.convex->middle()));
        });
    }

    // Visits the edges in a region whose boxes have `score(box) <= limit`. A visit may lower the limit. Edges
    // may be cut off outside of the region.
    template <class Score, class Visit>
    bool search(const Aabb<F>& region, Score score, const F& limit, Visit visit) const {
        const FunctionRef<bool(const Edge<F>&)> visit_edge(&visit);
        const auto score_within = [&](const Aabb<F>& box) {
            return do_meet(box, region) ? score(box) : never<F>;
        };
        if (part_.tree && !union_) {
            return part_.tree->search(score_within, limit, [&](const auto& edge) {
                return visit_tree_edge(edge, region, visit_edge);
            });
        }
        return for_each_side(region, [&](const Side& side) {
            return score_within(box_of(side.line)) > limit || visit_exposed(side, region, visit_edge);
        });
    }

    template <class Visit>
    bool for_each_edge(const Aabb<F>& region, Visit visit) const {
        const auto no_score = [](const Aabb<F>& /*box*/) { return F{0}; };
        return search(region, no_score, 0, visit);
    }

    // Whether it has an outward normal in a region.
    bool has_normal(const Vec2<F>& out, const Aabb<F>& region) const {
        const auto lacks_it = [&](const Edge<F>& edge) { return !edge.has_normal(out); };
        return is_lone_convex() || !for_each_edge(grown(region, crack_width<T>(region)), lacks_it);
    }

    // How far from a shape the way out is sought edge by edge. A tile map may go on for long.
    F search_range() const { return is_map() ? taxicab_length(union_->cell) : no_limit<F> / 4; }

    // A line as a part gives it. A polygon's has the solid on its left, but a tree's may have it anywhere.
    struct Side {
        Capsule<F> line;
        bool may_face_left;
    };

    // Visits the sides that touch a region, exposed or not.
    template <class Visit>
    bool for_each_side(const Aabb<F>& region, Visit visit) const {
        return for_each_part(region, [&](const Part<T>& part) {
            if (part.tree) {
                return part.tree->for_each_edge(region, [&](const auto& edge) {
                    return visit(Side{{vec2_cast<F>(edge.a), vec2_cast<F>(edge.b), 0}, true});
                });
            }
            const ConvexShape<F>& convex = *part.convex;
            const bool is_line = convex.hull.sides < 3;
            HANTEI_DETAIL_ASSERT(is_line || convex.radius == 0);
            for (std::size_t k = 0; k < (is_line ? 1 : convex.hull.sides); ++k) {
                const Capsule<F> line{convex.corner(k), convex.corner(is_line ? convex.hull.turn : k + 1),
                                      convex.radius};
                if (do_meet(box_of(line), region) && !visit(Side{line, is_line})) return false;
            }
            return true;
        });
    }

    // Visits the stretches of any line that have free space beside them, as if it were a side.
    template <class Visit>
    bool for_each_free_stretch(const Vec2<F>& a, const Vec2<F>& b, Visit visit) const {
        const Side side{{a, b, 0}, true};
        return visit_exposed(side, box_of(side.line), FunctionRef<bool(const Edge<F>&)>(&visit));
    }

    // Whether a tree's edge is all exposed, and meets only its neighbours.
    static bool is_plain(const EdgeTree<T>& tree, std::uint32_t index) {
        return (exposure_of(tree, index) & meets_others) == 0;
    }

    // Whether a line that touches an end of a two-sided edge passes it by. `axis` leads from the line to the
    // edge. If sides run along the line from there, it still crosses where one leaves them to the other side.
    // The line goes on from that end by `to_left` and `to_right` of the axis.
    bool is_passed_by(const Edge<F>& edge, const Vec2<F>& axis, F to_left = no_limit<F>,
                      F to_right = no_limit<F>) const {
        const Vec2<F>& start = nearer_end(edge.line, axis);
        bool is_crossed = false;
        for (const bool is_left : {true, false}) {
            const Vec2<F> direction = is_left ? turned_left(axis) : -turned_left(axis);
            const F most_length = is_left ? to_left : to_right;
            for (F reached = lowest<F>, length = 0; reached < length && reached < most_length;) {
                const Segment<F> run{start + direction * positive_part(reached),
                                     start + direction * smaller(length, most_length)};
                const Aabb<F> box = box_around(run.a, run.b);
                const F width = crack_width<T>(box_around(box_of(edge.line), box));
                reached = length;
                whole().for_each_side(grown(box, width), [&](const Side& side) {
                    const Segment<F> line{side.line.a, side.line.b};
                    if (side.line.radius > 0 || separation_of(run, line).width > width) return true;
                    const bool is_at_tip =
                        reached >= most_length - width && separation_of(run.b, line).width <= width;
                    for (const Vec2<F>& end : {line.a, line.b}) {
                        const F beyond = dot(axis, start - end),
                                error = larger(width, crack_width<T>(point_box(end)));
                        if (std::abs(beyond) <= error) length = larger(length, dot(direction, end - start));
                        is_crossed |= beyond > error && !is_at_tip;
                    }
                    return true;
                });
            }
        }
        return !is_crossed;
    }

private:
    // What a tree remembers of an edge. It is 0 until the first test has asked.
    enum Exposure : std::uint8_t { faces_right = 1, faces_left = 2, meets_others = 4 };

    // This many cracks' widths from a corner, two sides that meet at a degree or more are clearly apart.
    static constexpr int corner_widths = 128;

    bool is_whole_union() const { return !part_.convex && !part_.tree; }

    Cover cover_at(const Vec2<F>& point) const { return is_map() ? union_->cover_at(point) : Cover::partial; }

    // A point on a seam is in both polygons. The allowance for that must stay well below the narrowest
    // crack's width, or a slanted side would bury the line in front of itself.
    static bool is_in_polygon(const Vec2<F>& point, const ConvexShape<F>& polygon) {
        const F error = crack_width<F>(point_box(point)) / coordinate_roundings;
        for (std::size_t k = 0; k < polygon.hull.sides; ++k) {
            const Vec2<F> along = polygon.corner(k + 1) - polygon.corner(k);
            if (cross(along, point - polygon.corner(k)) < -times(error, taxicab_length(along))) return false;
        }
        return polygon.hull.sides >= 3;
    }

    template <class Visit>
    bool for_each_part(const Aabb<F>& region, Visit visit) const {
        if (is_whole_union()) return union_->for_each_part(region, VisitPart<T>(&visit));
        return !do_meet(part_.box(), region) || visit(part_);
    }

    // Where another side crosses the line in front of a side, and where it meets that side itself. Both are
    // lengths from the side's start.
    struct Cut {
        F in_front, on_side;
    };

    Cut next_cut(const Side& side, const Polar<F>& along, F width, F after) const {
        Cut first{along.length, along.length};
        const Aabb<F> region = grown(box_of(side.line), width + width);
        const auto local = [&](const Vec2<F>& point) {
            return Vec2<F>{dot(along.direction, point - side.line.a),
                           cross(point - side.line.a, along.direction)};
        };
        whole().for_each_side(region, [&](const Side& other) {
            const auto line = other.line.radius == 0 ? cut_off<T>(other.line, region) : std::nullopt;
            if (!line) return true;
            const Vec2<F> from = local(line->a), to = local(line->b);
            const auto place_at = [&](F height) {
                const F share = (from.y - height) / (from.y - to.y);
                return from.x + times(to.x - from.x, larger<F>(0, smaller<F>(share, 1)));
            };
            for (const F height : {width, side.may_face_left ? -width : width}) {
                if ((from.y > height) == (to.y > height)) continue;
                const F place = place_at(height);
                if (after < place && place < first.in_front)
                    first = {place, larger<F>(0, smaller(place_at(0), along.length))};
            }
            return true;
        });
        return first;
    }

    // Tolerances shrink toward the origin, but a slanted side is rounded there as its far ends are. They
    // cover that if a piece reaches a share of the way to those ends. A side along an axis may be infinite,
    // and has only its neighbours' rounding to cover, so for it the region stands in.
    static F room_for_cut(const Capsule<F>& line, const Aabb<F>& region) {
        constexpr double least_share = 0x1p-7;
        const bool is_slanted = line.a.x != line.b.x && line.a.y != line.b.y;
        const F furthest = smaller(furthest_in(box_of(line)), is_slanted ? highest<F> : furthest_in(region));
        return positive_part(times<F>(furthest, least_share) -
                             taxicab_length(nearest_in_box(region, Vec2<F>{})));
    }

    bool visit_exposed(const Side& given, const Aabb<F>& region,
                       FunctionRef<bool(const Edge<F>&)> visit) const {
        const std::optional<Capsule<F>> line =
            cut_off<T>(given.line, grown(region, room_for_cut(given.line, region)));
        if (!line) return true;
        const Side side{*line, given.may_face_left};
        const F width = crack_width<T>(box_of(*line));
        const Vec2<F> direction = unit_along(given.line.b - given.line.a);
        const Polar<F> along{direction, dot(direction, line->b - line->a)};
        const Vec2<F> right = -turned_left(along.direction);
        if (along.length <= 0) {
            if (given.line.a != given.line.b) return true;
            const bool is_buried =
                line->radius == 0 && encloses(line->a + right * width) && encloses(line->a - right * width);
            return is_buried || visit(Edge<F>{*line, {}, {}, {}, true});
        }
        if (line->radius > 0) return visit(linked(*line, right, true, region));
        if (!side.may_face_left && (right.x == 0 || right.y == 0)) {
            const Cover in_front = cover_at((line->a + line->b) / 2 + right * width);
            if (in_front != Cover::partial)
                return in_front == Cover::full || visit(linked(*line, right, false, region));
        }

        const auto point_at = [&](F place) {
            return place == along.length ? line->b : line->a + along.direction * place;
        };
        for (Cut from{0, 0}, to{}; from.in_front < along.length; from = to) {
            to = next_cut(side, along, width, from.in_front);
            HANTEI_DETAIL_ASSERT(to.in_front > from.in_front);
            // Where a side ends at another, rounding can leave such a crumb of it.
            if (to.on_side - from.on_side <= smaller(width, along.length / 2)) continue;
            const Vec2<F> middle = point_at((from.in_front + to.in_front) / 2);
            const bool is_free_right = !encloses(middle + right * width),
                       is_free_left = side.may_face_left && !encloses(middle - right * width);
            const Vec2<F> a = point_at(from.on_side), b = point_at(to.on_side);
            if (is_free_right ? !visit(linked({a, b, 0}, right, is_free_left, region))
                              : is_free_left && !visit(linked({b, a, 0}, -right, false, region)))
                return false;
        }
        return true;
    }

    // Calls `visit(end, way)` for the ends of the sides that pass through a point and go on from there, with
    // their unit directions.
    template <class Visit>
    void for_each_end_of_sides_at(const Vec2<F>& point, F radius, F width, Visit visit) const {
        whole().for_each_side(grown(point_box(point), width), [&](const Side& side) {
            const Capsule<F>& line = side.line;
            const Vec2<F> to_line = way_to_line(point, line);
            if (line.radius != radius || dot(to_line, to_line) > squared(width)) return true;
            const Vec2<F> way = unit_along(line.b - line.a);
            if (dot(way, line.b - point) > width) visit(line.b, way);
            if (dot(way, point - line.a) > width) visit(line.a, -way);
            return true;
        });
    }

    // No test meets an end that is outside of its region, so the edge goes straight on there.
    Edge<F> linked(const Capsule<F>& line, const Vec2<F>& normal, bool is_two_sided,
                   const Aabb<F>& region) const {
        Edge<F> edge{line, normal, {}, {}, is_two_sided};
        const F width = crack_width<T>(box_of(line));
        const auto link = [&](const Vec2<F>& end, const Vec2<F>& ahead) -> typename Edge<F>::End {
            if (!do_meet(grown(point_box(end), line.radius + width), region)) return {{ahead, ahead}, false};
            if (!is_two_sided && (ahead.x == 0 || ahead.y == 0)) {
                const auto cover = [&](F on, F out) {
                    return cover_at(end + (ahead * on + normal * out) * width);
                };
                const Cover next = cover(1, -1), diagonal = cover(1, 1);
                if (next == Cover::full && diagonal != Cover::partial) return {{ahead, ahead}, false};
                if (next == Cover::empty && diagonal != Cover::partial && cover(-1, -1) == Cover::full)
                    return {{-normal, -normal}, diagonal == Cover::full};
            }
            return end_of(edge, end, ahead, width);
        };
        edge.at_a = link(line.a, -edge.direction());
        edge.at_b = link(line.b, edge.direction());
        return edge;
    }

    // An edge's neighbour is the first side that is met by turning from the edge through free space. Where
    // two corners of the solid only touch, each stays a corner: its neighbour is then the last exposed side.
    typename Edge<F>::End end_of(const Edge<F>& edge, const Vec2<F>& end, const Vec2<F>& ahead,
                                 F width) const {
        struct Turn {
            F size;  // It grows with the angle from straight ahead toward the normal.
            Vec2<F> way;
        };
        Turn first{lowest<F>, -ahead}, last{highest<F>, -ahead};
        const auto try_side = [&](const Vec2<F>& far_end, const Vec2<F>& way) {
            const Vec2<F> local{dot(way, ahead), dot(way, edge.normal)};
            const bool is_in_line = std::abs(local.y) <= F{same_normal_sine} ||
                                    std::abs(dot(far_end - end, edge.normal)) <= width;
            if (local.x < 0 && is_in_line) return;
            const Turn turn{std::copysign(1 - local.x / taxicab_length(local), local.y), way};
            if (turn.size > first.size) first = turn;
            if (turn.size >= last.size) return;
            const F past_corner = smaller(times<F>(width, corner_widths), dot(way, far_end - end) / 2);
            const Vec2<F> front = ahead * -local.y + edge.normal * local.x;
            if (edge.is_two_sided || !encloses(end + way * past_corner + front * width)) last = turn;
        };
        for_each_end_of_sides_at(end, edge.line.radius, width, try_side);
        if (edge.is_two_sided) return {{first.way, last.way}, false};
        const bool is_pinched = last.size < first.size - F{distinct_face_sine};
        const Vec2<F> way = way_from_corner(is_pinched ? last.way : first.way, ahead, edge);
        return {{way, way}, is_pinched};
    }

    // A nook has no normals, just as a corner in a flat floor has none, so there the edge goes straight on.
    static Vec2<F> way_from_corner(const Vec2<F>& way, const Vec2<F>& ahead, const Edge<F>& edge) {
        return !edge.is_two_sided && dot(way, edge.normal) > F{same_normal_sine} ? ahead : way;
    }

    bool visit_tree_edge(const typename EdgeTree<T>::Edge& given, const Aabb<F>& region,
                         FunctionRef<bool(const Edge<F>&)> visit) const {
        const EdgeTree<T>& tree = *part_.tree;
        Vec2<F> corners[] = {vec2_cast<F>(tree.corner(given.index - 1)), vec2_cast<F>(given.a),
                             vec2_cast<F>(given.b), vec2_cast<F>(tree.corner(given.index + 2))};
        const std::uint8_t exposure = exposure_of(tree, given.index);
        // Placing a tree rounds its corners, and may bring two together.
        const bool has_shrunk =
            corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[3];
        if ((exposure & meets_others) != 0 || has_shrunk)
            return visit_exposed({{corners[1], corners[2], 0}, true}, region, visit);

        if ((exposure == faces_left) != tree.is_mirrored()) {
            std::swap(corners[0], corners[3]);
            std::swap(corners[1], corners[2]);
        }
        const Vec2<F> ahead = unit_along(corners[2] - corners[1]);
        Edge<F> edge{
            {corners[1], corners[2], 0}, -turned_left(ahead), {}, {}, exposure == (faces_left | faces_right)};
        const Vec2<F> from_a = way_from_corner(unit_along(corners[0] - corners[1]), -ahead, edge),
                      from_b = way_from_corner(unit_along(corners[3] - corners[2]), ahead, edge);
        edge.at_a = {{from_a, from_a}, false};
        edge.at_b = {{from_b, from_b}, false};
        return visit(edge);
    }

    // All copies of a tree share its memo, so this looks at the tree as it was built. Threads that ask at
    // once store the same value.
    static std::uint8_t exposure_of(const EdgeTree<T>& tree, std::uint32_t index) {
        std::uint8_t exposure = tree.memo(index).load(std::memory_order_relaxed);
        if (exposure != 0) return exposure;
        exposure = find_exposure(tree.unplaced(), index);
        tree.memo(index).store(exposure, std::memory_order_relaxed);
        return exposure;
    }

    HANTEI_DETAIL_NOINLINE static std::uint8_t find_exposure(const EdgeTree<T>& tree, std::uint32_t index) {
        const Segment<T> own{tree.corner(index), tree.corner(index + 1)};
        const Aabb<F> box = search_box(box_around(own.a, own.b));
        const F width = crack_width<T>(box);
        const Vec2<F> along = difference<F>(own.b, own.a);
        const bool is_alone = tree.for_each_edge(grown(box, width), [&](const auto& other) {
            if (other.index == index) return true;
            const bool is_neighbour = (other.a == own.b && other.b == tree.corner(index + 2)) ||
                                      (other.b == own.a && other.a == tree.corner(index - 1));
            if (!is_neighbour) return separation_of(own, other.segment()).width > width;
            const Vec2<F> its = difference<F>(other.b, other.a);
            const bool folds_back =
                dot(along, its) < 0 &&
                std::abs(cross(along, its)) <= times(width, taxicab_length(along) + taxicab_length(its));
            return !folds_back;
        });
        const Vec2<F> middle = vec2_cast<F>(own.a) + along / 2,
                      left = turned_left(to_polar(along).direction) * width;
        const int free_sides = (tree.encloses(middle - left) ? 0 : faces_right) |
                               (tree.encloses(middle + left) ? 0 : faces_left);
        return static_cast<std::uint8_t>(is_alone && free_sides != 0 ? free_sides : meets_others);
    }

    Part<T> part_;
    const Union<T>* union_;
};

}  // namespace hantei::detail
