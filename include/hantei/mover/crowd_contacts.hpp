// The actors of a crowd, and which of them are near each other or a solid.
//
// Two convex shapes that are apart have a line between them, and stay apart while neither crosses it. So a
// contact is a normal and a gap.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#include "../check/candidates.hpp"
#include "../narrowphase/sweep.hpp"
#include "../shapes/place.hpp"
#include "body.hpp"
#include "coarse.hpp"

namespace hantei::detail::mover {

// The moves with `dot(normal, move) <= distance`. The normal is a unit vector.
struct HalfPlane {
    Vec2d normal;
    double distance;
};

HANTEI_DETAIL_RELEASE_INLINE Vec2d at_most(const Vec2d& v, double length) {
    return dot(v, v) > squared(length) ? v * (length / length_of(v)) : v;
}

// What is left of a move that must not go along a unit vector.
HANTEI_DETAIL_RELEASE_INLINE Vec2d without_part_along(const Vec2d& move, const Vec2d& direction) {
    return move - direction * positive_part(dot(move, direction));
}

// From a convex form to a valid convex shape, or a variant of such.
template <class Form, class Shape>
HANTEI_DETAIL_RELEASE_INLINE Separation<double> separation_to(const Form& form, const Shape& shape) {
    if constexpr (is_variant<Form> || is_variant<Shape>) {
        Separation<double> found{};
        const auto measure = [&](const auto& held) {
            found = separation_to(held, form).reversed();
            return true;
        };
        detail::for_each_form(shape, everywhere<ShapeCoordinate<Shape>>, measure);
        return found;
    } else {
        const auto [normal, width] = separation_of(convex_form(form), convex_form(shape));
        return {vec2_cast<double>(normal), static_cast<double>(width)};
    }
}

// What a crowd keeps of an actor, in raw units. All that its neighbours read is in the first cache line.
template <class Shape>
struct alignas(cache_line) Actor {
    using T = ShapeCoordinate<Shape>;
    using R = Raw<T>;

    // An actor is `waiting` for those ahead of it to move, or `pushing` those that are in its way.
    enum Turn : std::uint8_t { not_yet, waiting, pushing, over };

    // The share of its thickness by which an actor pushes, or is pushed, in a frame.
    static constexpr double push_share = 1.0 / 16;

    // An overlap of less than this share of a push is put down to rounding.
    static constexpr double slop_share = 1.0 / 64;

    // A claim is rounded by up to a unit on each axis, and then a move is.
    static constexpr double whole_rounding = 3;

    // `box` is the bounds of the shape, and is in range.
    HANTEI_DETAIL_RELEASE_INLINE Actor(const Shape& hitbox, const Aabb<R>& box, const Vec2d& motion,
                                       Id position)
        : is_yielding(false), has_given_way(false), id(position), wanted(motion), shape(hitbox) {
        const Vec2d extent{difference<double>(box.x2, box.x1), difference<double>(box.y2, box.y1)};
        const double size = taxicab_length(extent), longest = times(size, likely_sizes);
        const auto tolerance =
            MoveTolerance::of(numbers_of<R>, double_box(box), size, smaller(taxicab_length(motion), longest));
        thickness = smaller(extent.x, extent.y);
        push = larger(times(thickness, push_share), is_whole<R> ? 1.0 : 0.0);
        range = larger(push, length_of(wanted));
        error = tolerance.error;
        needs_mover = thickness < tolerance.least_thickness || range > longest;
    }

    // A shorter move is mostly rounding.
    HANTEI_DETAIL_INLINE double least_move() const { return times(error, MoveTolerance::skin_errors); }
    HANTEI_DETAIL_INLINE double skin() const { return is_whole<R> ? 0 : least_move(); }
    HANTEI_DETAIL_INLINE double longest_move() const { return range + (is_whole<R> ? whole_rounding : 0); }

    HANTEI_DETAIL_INLINE double slop_with(const Actor& other) const {
        return times(smaller(push, other.push), slop_share);
    }
    HANTEI_DETAIL_INLINE bool overlaps(const Actor& other, double gap) const {
        return -gap > slop_with(other);
    }
    HANTEI_DETAIL_INLINE bool is_deep_in(const Actor& other, double gap) const {
        return -gap > smaller(push, other.push);
    }

    // That of its bounds.
    HANTEI_DETAIL_RELEASE_INLINE Vec2d center() const {
        if constexpr (std::is_same_v<Shape, Circle<T>>) {
            return vec2_cast<double>(raw_value(shape.center));
        } else {
            const Aabb<double> box = double_box(raw_value(hantei::bounds(shape)));
            return Vec2d{box.x1 + box.x2, box.y1 + box.y2} / 2;
        }
    }

    // Is positive if it is ahead of the other. Of two that chase one point, that is the one whose rim is
    // nearer. By their centres, a small actor at a wall would be ahead of a large one that is nearer to the
    // door.
    HANTEI_DETAIL_RELEASE_INLINE double lead_over(const Actor& other) const {
        const Vec2d way = other.wanted + wanted;
        const double lead = dot(center() - other.center(), way);
        if (thickness == other.thickness) return lead;
        return lead + times(thickness - other.thickness, dot(way, way)) / (2 * (range + other.range));
    }

    static Shape moved(const Shape& from, const Vec2d& move) {
        return translated_shape(from, nearest_vector<T>(move));
    }
    Shape moved_by(const Vec2d& move) const { return moved(shape, move); }

    Vec2d step{};   // Its own move, once its turn is over.
    Vec2d claim{};  // The move that it has asked the others to make room for, and has not made.
    double push;    // The longest move that it claims or yields by.
    double range;   // No move of its own is longer.
    Turn turn = not_yet;
    bool needs_mover;  // Whether no lines can stand for the solids near it.
    bool is_overlapping = false;
    // Whether its claim is for a move that it yields by, and not for one that it wants.
    bool is_yielding : 1;
    bool has_given_way : 1;           // To another leader, so that it has a later turn.
    Id next_contact = 0, caller = 0;  // Its frame of the depth-first search.
    Id id;                            // Its position in the game's set.
    Vec2d wanted;
    Vec2d forced{};  // What the solids make it do. All else starts from there, and `shape` is there already.
    double thickness;  // The shorter side of its bounds.
    double error;      // As in a MoveTolerance.
    Shape shape;
};

// Moves an actor among the solids alone, from where the game has it, with a `corner_slip`.
template <class Shape>
using Slide = FunctionRef<MoveOutcome(const Actor<Shape>&, const Vec2d&, double)>;

// What lies between an actor and another, or a solid. The normal points toward the other.
struct CrowdContact {
    Vec2d normal;
    double gap;
    Id other;
    bool is_ahead, is_behind;  // Which the other is, if either.
};

// The contacts that could matter while each actor stays within its range.
template <class Shape>
class ContactGraph {
    using R = Raw<ShapeCoordinate<Shape>>;
    using Member = Actor<Shape>;

public:
    // There are some actors, and room for one more. That one stands for the solids, and its turn is over.
    // `layers` is null if they have none.
    ContactGraph(Span<Member> actors, const Layers* layers, const Settings& settings, Scratch& scratch)
        : actors_(actors.data),
          count_(static_cast<Id>(actors.size)),
          layers_(layers),
          settings_(settings),
          scratch_(scratch),
          found_(scratch) {
        Arena arena =
            scratch.take(Purpose::first_list, bytes_for<Node>(count_ + 1) + bytes_for<Aabb<R>>(count_));
        nodes_ = arena.take<Node>(count_ + 1);
        areas_ = arena.take<Aabb<R>>(count_);
        (::new (static_cast<void*>(actors.end())) Member(actors[0]))->turn = Member::over;
        // Taking these blocks now leaves them in the pool, for the buffer to grow into.
        for (const Purpose purpose : {Purpose::results, Purpose::more_results})
            scratch.take_array<Pair>(purpose, usual_contacts * count_);
        unlink();
        for (Id i = 0; i < count_; ++i) update_area(i);
    }

    // A box that an actor cannot leave, with room for its skin.
    HANTEI_DETAIL_INLINE const Aabb<R>& area(Id i) const { return areas_[i]; }

    // Call this when an actor's shape or range has changed.
    HANTEI_DETAIL_RELEASE_INLINE void update_area(Id i) {
        const Member& actor = actors_[i];
        const R margin = nearest_coordinate<R>(actor.longest_move() + 2 * actor.skin());
        put_box(areas_ + i, grown(raw_value(hantei::bounds(actor.shape)), margin));
    }

    HANTEI_DETAIL_INLINE Span<Member> actors() const { return {actors_, count_}; }
    HANTEI_DETAIL_INLINE bool is_solid(const CrowdContact& contact) const { return contact.other == count_; }
    HANTEI_DETAIL_INLINE bool has_overlaps() const { return has_overlaps_; }

    // Adds a convex solid that stands still. A line stands for it only if rounding cannot cross that.
    template <class Form>
    HANTEI_DETAIL_RELEASE_INLINE void add_solid(Id i, const Form& form) {
        Member& actor = actors_[i];
        const auto [normal, gap] = separation_to(form, actor.shape);
        const bool may_drift = !is_whole<R> && normal.x != 0 && normal.y != 0;
        actor.needs_mover |= gap < (may_drift ? times(actor.error, MoveTolerance::most_drift) : 0);
        keep(i, {-normal, positive_part(gap - actor.skin()), count_, false, false},
             gap - actor.skin() <= actor.longest_move());
    }

    // Adds the pairs of actors, or only of those that reach a region, and lists all contacts by actor.
    // Returns the length of the longest list.
    Id link(const Aabb<double>* region = nullptr) {
        region_ = region;
        solid_count_ = found_.items().size;
        find_pairs();
        return list_contacts();
    }

    // Leaves only the solids, so that it can be linked again once the actors have moved.
    void unlink() {
        std::memset(nodes_, 0, (std::size_t{count_} + 1) * sizeof(Node));
        found_.keep_first(solid_count_);
        for (const Pair& pair : found_.items()) ++nodes_[pair.owner].first_contact;
        if (!std::exchange(has_overlaps_, false)) return;
        for (Member& actor : actors()) actor.is_overlapping = false;
    }

    HANTEI_DETAIL_INLINE Span<CrowdContact> of(Id i) const {
        return {contacts_ + nodes_[i].first_contact, nodes_[i + 1].first_contact - nodes_[i].first_contact};
    }

    // How many of an actor's contacts are ahead of it. Whoever gives the turns may count this down.
    HANTEI_DETAIL_INLINE Id& waits(Id i) const { return nodes_[i].waits; }

    // A large crowd does not fit the cache, and neighbours lie anywhere in it. So each loop fetches the
    // actors that it will need this many steps later.
    static constexpr Id prefetch_distance = 8;

    HANTEI_DETAIL_INLINE void prefetch(Id i) const {
        for (std::size_t byte = 0; byte < sizeof(Member); byte += cache_line)
            HANTEI_DETAIL_PREFETCH(reinterpret_cast<const std::byte*>(actors_ + i) + byte);
    }

    // Only the first and the last, since the end of a loop could not be predicted.
    HANTEI_DETAIL_INLINE void prefetch_neighbours(Id i) const {
        const Id first = nodes_[i].first_contact, end = nodes_[i + 1].first_contact;
        HANTEI_DETAIL_PREFETCH(actors_ + contacts_[first].other);
        HANTEI_DETAIL_PREFETCH(actors_ + contacts_[end - Id{end != first}].other);
    }

private:
    // Two that overlap deeply are left out if both have this many contacts, so that a heap on one spot takes
    // linear memory.
    static constexpr Id most_deep_contacts = 32;

    // A packed crowd has three pairs for each actor. Memory for this many is taken from the start, so that a
    // crowd does not allocate as it gathers.
    static constexpr std::size_t usual_contacts = 6;

    // Until the contacts are listed, `first_contact` counts them.
    struct Node {
        Id first_contact, waits;
    };

    struct Pair {
        CrowdContact contact;
        Id owner;
    };

    // A branch here could not be predicted.
    HANTEI_DETAIL_RELEASE_INLINE void keep(Id i, const CrowdContact& contact, bool is_near) {
        const Id added = is_near;
        found_.push_back({contact, i});
        found_.keep_first(found_.items().size - 1 + added);
        nodes_[i].first_contact += added;
        nodes_[i].waits += contact.is_ahead;
        nodes_[contact.other].first_contact += added;
        nodes_[contact.other].waits += contact.is_behind;
    }

    // A Source of the areas.
    static std::size_t read_boxes(const void* self, std::size_t first, std::size_t count, Aabb<R>* boxes,
                                  Id* ids, Layers* layers) {
        const ContactGraph& graph = *static_cast<const ContactGraph*>(self);
        std::memcpy(boxes, graph.areas_ + first, count * sizeof(Aabb<R>));
        if (layers) std::memcpy(layers + first, graph.layers_ + first, count * sizeof(Layers));
        if (!graph.region_) return count;
        std::size_t kept = 0;
        for (std::size_t k = 0; k < count; ++k) {
            ids[kept] = static_cast<Id>(first + k);
            boxes[kept] = boxes[k];
            kept += do_meet(double_box(boxes[k]), *graph.region_) ? 1U : 0U;
        }
        return kept;
    }

    // The pairs come in loop order, so nothing that follows depends on the machine.
    void find_pairs() {
        const auto receive = [this](const Batch& batch) {
            for (std::size_t k = 0; k < batch.pairs.count; ++k) {
                if (k + prefetch_distance < batch.pairs.count) prefetch(batch.pairs.j[k + prefetch_distance]);
                add_pair(batch.pairs.i[k], batch.pairs.j[k]);
            }
            return BatchResult{};
        };
        const Source<R> boxes{count_, layers_ != nullptr, 0, this, &read_boxes};
        Problem problem{Pairing::self, Edges::closed, true, layers_ ? &join_by_layers : nullptr};
        Result result;
        Candidates<R>::find(settings_, TakeScratch(&scratch_), boxes, boxes, problem, Receiver(&receive),
                            result);
        HANTEI_DETAIL_ASSERT(result.invalid == 0);
    }

    HANTEI_DETAIL_RELEASE_INLINE void add_pair(Id i, Id j) {
        Member &p = actors_[i], &q = actors_[j];
        const auto [normal, gap] = separation_to(p.shape, q.shape);
        if (HANTEI_DETAIL_UNLIKELY(p.overlaps(q, gap))) {
            has_overlaps_ = p.is_overlapping = q.is_overlapping = true;
            if (p.is_deep_in(q, gap) &&
                smaller(nodes_[i].first_contact, nodes_[j].first_contact) >= most_deep_contacts)
                return;
        }
        // Only rounding could bring together two that are not close, and neither of those waits for the
        // other.
        const double lead = q.lead_over(p);
        const Id is_close = gap <= p.range + q.range;
        keep(i, {normal, gap, j, (is_close & Id{lead > 0}) != 0, (is_close & Id{lead < 0}) != 0},
             gap <= p.longest_move() + q.longest_move());
    }

    // A counting sort by actor. The solids' own list is never read, so it has one place, which is rewritten.
    Id list_contacts() {
        Id total = 0, most = 0;
        for (Node& node : Span<Node>{nodes_, count_}) {
            most = larger(most, node.first_contact);
            node.first_contact = total += node.first_contact;
        }
        nodes_[count_].first_contact = total;
        const Span<Pair> found = found_.items();
        contacts_ = scratch_.take_array<CrowdContact>(Purpose::contacts,
                                                      2 * larger(found.size, usual_contacts * count_) + 1);
        contacts_[total] = {};
        // It fills each list from its end, so that the list is in the order of the others.
        for (std::size_t k = found.size; k-- > 0;) {
            if (k >= prefetch_distance)
                HANTEI_DETAIL_PREFETCH(contacts_ +
                                       nodes_[found[k - prefetch_distance].contact.other].first_contact);
            const auto& [contact, i] = found[k];
            HANTEI_DETAIL_ASSERT(i < contact.other && contact.other <= count_);
            contacts_[--nodes_[i].first_contact] = contact;
            contacts_[nodes_[contact.other].first_contact -= Id{!is_solid(contact)}] = {
                -contact.normal, contact.gap, i, contact.is_behind, contact.is_ahead};
        }
        HANTEI_DETAIL_ASSERT(nodes_[0].first_contact == 0);
        return most;
    }

    Member* actors_;
    Id count_;
    const Layers* layers_;
    Settings settings_;
    Scratch& scratch_;
    Node* nodes_;
    Aabb<R>* areas_;
    HitBuffer<Pair> found_;        // Each pair once.
    std::size_t solid_count_ = 0;  // The first of those are with solids.
    CrowdContact* contacts_ = nullptr;
    const Aabb<double>* region_ = nullptr;  // Of the latest `link`.
    bool has_overlaps_ = false;
};

}  // namespace hantei::detail::mover
