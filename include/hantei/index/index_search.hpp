// Searches an Index, by the interface in query/search.hpp. Its lookup finds the objects of its snapshot, and
// a scan those that were appended since.
//
// For what comes first by a distance or a time, it walks the BVH by lower bounds on those. The bounds are
// worked out in floats, in a plane whose origin is near the data or the query. A coordinate there is off by a
// few parts in 2^24 of its size, which is at most that of the query's place plus the distance. So the query
// is grown by 2^-20 of its place, and a limit by 2^-18 of itself. That decides only which boxes are looked
// at: answers come from the exact tests, and are those of a plain scan.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

#include "../core/bits.hpp"
#include "../core/meta.hpp"
#include "../core/scratch.hpp"
#include "../query/search.hpp"
#include "../simd/cpu.hpp"
#include "../snapshot/key_map.hpp"
#include "../snapshot/snapshot.hpp"
#include "api.hpp"

namespace hantei::detail {

// Coordinates are clamped to this, so that their squares stay finite. Clamping takes none of them further
// from a query that lies within it.
inline constexpr float plane_edge = 0x1p61F;

// For keys that are floats' bits.
struct FloatPlane {
    HANTEI_DETAIL_INLINE float operator()(Key key, Axis /*axis*/) const {
        constexpr Key edge = (127 + 61) << 23;  // The bits of `plane_edge`.
        const Key clamped = larger(-edge, smaller(key, edge));
        return bit_cast<float>(larger(clamped, -clamped) | (key & lowest<Key>));
    }
};

// For keys that are integers, counted from the query's key.
struct IntegerPlane {
    Vec2<double> origin;

    HANTEI_DETAIL_INLINE float operator()(Key key, Axis axis) const {
        return static_cast<float>(key - (axis == Axis::x ? origin.x : origin.y));
    }
};

// For keys that are ranks, counted from the query's place.
template <class T>
struct RankPlane {
    const RankTable<T>& table;
    Vec2<T> origin;

    float operator()(Key key, Axis axis) const {
        const T value = table.value_near(key, axis);
        const auto offset = difference<Precise<T>>(limited(value), axis == Axis::x ? origin.x : origin.y);
        return static_cast<float>(larger<Precise<T>>(-plane_edge, smaller<Precise<T>>(offset, plane_edge)));
    }
};

// A query on one axis of the plane. By default it covers all of it, and so rules nothing out.
struct Extent {
    float low = -2 * plane_edge, high = 2 * plane_edge;
    float inverse_direction = 1;  // The time that a unit of length takes, with the motion's sign.

    template <class T, class F = Precise<T>>
    HANTEI_DETAIL_INLINE static Extent of(T low, T high, T origin, Real<T> motion, F travel) {
        const F from = difference<F>(limited(low), origin), to = difference<F>(limited(high), origin);
        const F size = larger(-from, to) + travel;
        if (size > F{plane_edge / 4}) return {};
        F margin = size * F{0x1p-20} + F{0x1p-60};
        // The bounds of a shape are rounded where it is, however near the origin of the plane.
        if constexpr (std::is_floating_point_v<T>)
            margin += std::abs(origin) * 4 * std::numeric_limits<T>::epsilon();
        if (margin > F{plane_edge / 4}) return {};
        // A query that stands still is taken to move a little, within the margin, to avoid a division by
        // zero.
        const auto speed = static_cast<float>(larger<F>(std::abs(motion), margin / 4));
        return {static_cast<float>(from - margin), static_cast<float>(to + margin),
                (motion < 0 ? -1 : 1) / speed};
    }
};

// Scores a box by its squared distance.
struct DistanceBound {
    Extent x, y;

    HANTEI_DETAIL_INLINE float operator()(float x1, float y1, float x2, float y2) const {
        const float across = positive_part_in_loop(larger(x1 - x.high, x.low - x2));
        const float along = positive_part_in_loop(larger(y1 - y.high, y.low - y2));
        return across * across + along * along;
    }

    template <class F>
    HANTEI_DETAIL_INLINE static float limit_for(F distance) {
        const auto within = static_cast<float>(smaller<F>(distance, 4 * plane_edge));
        return within * within * (1 + 0x1p-18F) + 0x1p-120F;
    }
};

// Scores a box by when the query enters it (the slab test of Kay and Kajiya), or above 1 if it never does.
struct TimeBound {
    Extent x, y;

    HANTEI_DETAIL_INLINE float operator()(float x1, float y1, float x2, float y2) const {
        const float at_x1 = (x1 - x.high) * x.inverse_direction, at_x2 = (x2 - x.low) * x.inverse_direction;
        const float at_y1 = (y1 - y.high) * y.inverse_direction, at_y2 = (y2 - y.low) * y.inverse_direction;
        const float enter = positive_part_in_loop(larger(smaller(at_x1, at_x2), smaller(at_y1, at_y2)));
        const float leave = smaller(larger(at_x1, at_x2), larger(at_y1, at_y2));
        // Setting two bits of the exponent makes the score of a miss 8 or more, without a branch.
        return bit_cast<float>(bit_cast<std::uint32_t>(enter) | (leave < enter ? 0x41000000U : 0U));
    }

    template <class F>
    HANTEI_DETAIL_INLINE static float limit_for(F time) {
        return static_cast<float>(time) + time_margin;
    }
};

// The bound of a probe for objects of type `Hitbox`, in the plane with this origin.
template <class Hitbox, class Shape, class T>
HANTEI_DETAIL_INLINE DistanceBound lower_bound_of(const RangeProbe<Shape>& probe, const Vec2<T>& origin) {
    return {Extent::of(probe.box.x1, probe.box.x2, origin.x, 0, Precise<T>{}),
            Extent::of(probe.box.y1, probe.box.y2, origin.y, 0, Precise<T>{})};
}

template <class Hitbox, class Shape, class T>
HANTEI_DETAIL_INLINE TimeBound lower_bound_of(const RayProbe<Shape>& ray, const Vec2<T>& origin) {
    const Precise<T> travel = larger(std::abs(ray.motion.x), std::abs(ray.motion.y));
    TimeBound bound{Extent::of(ray.box.x1, ray.box.x2, origin.x, ray.motion.x, travel),
                    Extent::of(ray.box.y1, ray.box.y2, origin.y, ray.motion.y, travel)};
    // Round shapes can meet beyond the ends of an integer type, where their bounds have saturated.
    if constexpr (is_whole<T> && !(is_boxlike<Shape> && is_boxlike<Hitbox>)) {
        using R = Raw<T>;
        const Aabb<R> path = raw_value(ray.window(1));
        if (path.x1 == lowest<R> || path.x2 == highest<R>) bound.x = {};
        if (path.y1 == lowest<R> || path.y2 == highest<R>) bound.y = {};
    }
    return bound;
}

// Calls `use(plane, origin)` with the plane of a map's keys, for a query near `place`.
template <class T, class Use>
HANTEI_DETAIL_INLINE void with_plane(const KeyMap<T>& map, const Vec2<T>& place, Use use) {
    if constexpr (!has_exact_keys<T>) {
        if (map.has_table()) return use(RankPlane<T>{map.table(), place}, place);
        use(FloatPlane{}, map.origin());
    } else if constexpr (std::is_floating_point_v<T>) {
        use(FloatPlane{}, Vec2<T>{});
    } else {
        const KeyBox keys = map.keys_of({place.x, place.y, place.x, place.y});
        use(IntegerPlane{vec2_cast<double>(Vec2<Key>{keys.x1, keys.y1})}, place);
    }
}

// Is told of a box, and returns the highest score that is still of interest.
using ScoreVisitor = FunctionRef<float(Id)>;

// Visits every box whose score is within the limit of the moment, the lowest first as far as it has room (the
// best-first search of Hjaltason and Samet). `plane(key, axis)` gives a key's coordinate, and
// `lower_bound(x1, y1, x2, y2)` a box's score, which is not negative and no more than that of a box within
// it.
//
// Its queue is a table of open nodes, not a heap, so that the compiler can vectorise every loop over 16.
template <class Plane, class LowerBound>
class BestFirstWalk {
public:
    HANTEI_DETAIL_INLINE BestFirstWalk(const Bvh& bvh, const Plane& plane, const LowerBound& lower_bound,
                                       float limit, ScoreVisitor visitor)
        : bvh_(bvh), plane_(plane), lower_bound_(lower_bound), limit_(limit), visitor_(visitor) {}

    // Returns how many nodes it has opened.
    HANTEI_DETAIL_INLINE std::size_t run() {
        if (bvh_.height > 0) walk(bvh_.height - 1, bvh_.root());
        return opened_;
    }

    // Walks the subtree of one node. If its table of open nodes is full, it walks a child's subtree by
    // itself.
    HANTEI_DETAIL_INLINE void operator()(std::size_t level, std::size_t entry) {
        OpenNode nodes[lanes];
        Rank heads[lanes];  // Each open node's best score, with its own lane.
        for (Rank& head : heads) head = never;
        for (Rank open_count = 0;;) {
            open(nodes[open_count], level, entry);
            set_head(heads, open_count, nodes[open_count].best);
            ++open_count;
            ++opened_;
            for (;;) {
                const Rank head = least_from(heads, 0);
                if ((head & never) > bit_cast<Rank>(limit_)) return;
                OpenNode& node = nodes[head & lane_bits];
                entry = node.first_entry + (node.best & lane_bits);
                level = node.level - std::size_t{1};
                node.best = least_from(node.children, node.best + 1);
                set_head(heads, head & lane_bits, node.best);
                if (node.level == 0) {
                    limit_ = visitor_(bvh_.table.ids[entry]);
                    continue;
                }
                // This is the entry's id, which may not be in the cache.
                entry = bvh_.levels[level].first + (entry - bvh_.levels[level + 1].first) * lanes;
                if (open_count < lanes) break;
                walk(level, entry);
            }
        }
    }

private:
    // A score's bits, with a lane's number in place of the last four. Ranks are ordered as scores are, differ
    // within a node, and without that number are no higher than their scores.
    using Rank = std::uint32_t;
    static constexpr Rank lanes = Bvh::width, lane_bits = lanes - 1, never = 0x7ffffff0;

    struct OpenNode {
        Rank children[lanes];
        Rank best;  // The children below this rank are done.
        std::uint32_t level, first_entry;
    };

    void walk(std::size_t level, std::size_t entry) { call_vectorised(*this, level, entry); }

    // The least rank that is at least `from`.
    HANTEI_DETAIL_INLINE static Rank least_from(const Rank (&ranks)[lanes], Rank from) {
        Rank step = ~Rank{0} - from;  // Lower ranks wrap round to above this.
        for (const Rank rank : ranks) step = smaller(step, rank - from);
        return from + step;
    }

    // Writes every lane, because a store to one would stall the next load of all.
    HANTEI_DETAIL_INLINE static void set_head(Rank (&heads)[lanes], Rank lane, Rank best) {
        for (Rank k = 0; k < lanes; ++k) {
            const Rank chosen = k == lane ? ~Rank{0} : 0;
            heads[k] = (heads[k] & ~chosen) | (((best & never) | lane) & chosen);
        }
    }

    HANTEI_DETAIL_INLINE void open(OpenNode& opened, std::size_t level, std::size_t entry) const {
        HANTEI_DETAIL_ASSERT(level < bvh_.height && entry < bvh_.levels[level].last);
        if (level == 0) HANTEI_DETAIL_PREFETCH(bvh_.table.ids + entry);
        const auto count = static_cast<std::int32_t>(bvh_.levels[level].last - entry);
        const Key *const x1 = bvh_.table.x1 + entry, *const y1 = bvh_.table.y1 + entry;
        const Key *const x2 = bvh_.table.x2 + entry, *const y2 = bvh_.table.y2 + entry;
        for (std::int32_t k = 0; k < std::int32_t{lanes}; ++k) {
            const float score = lower_bound_(plane_(x1[k], Axis::x), plane_(y1[k], Axis::y),
                                             plane_(x2[k], Axis::x), plane_(y2[k], Axis::y));
            opened.children[k] =
                ((bit_cast<Rank>(score) | (k < count ? 0 : never)) & never) | static_cast<Rank>(k);
        }
        opened.best = least_from(opened.children, 0);
        opened.level = static_cast<std::uint32_t>(level);
        opened.first_entry = static_cast<std::uint32_t>(entry);
    }

    const Bvh& bvh_;
    Plane plane_;
    LowerBound lower_bound_;
    float limit_;
    ScoreVisitor visitor_;
    std::size_t opened_ = 0;
};

template <class Reader, class Bounds>
class SetSearch<Structure::index, Reader, Bounds> {
    using T = typename Reader::Coordinate;
    using Scan = SetSearch<Structure::none, Reader, Bounds>;

public:
    // A game sets its motions when it likes, so no snapshot can know how far its objects will go.
    HANTEI_DETAIL_INLINE explicit SetSearch(const Reader& reader)
        : reader_(reader),
          index_(Bounds::template is_swept<Reader> ? nullptr : reader.snapshot()),
          invalid_(index_ ? index_->invalid : InvalidCount{}) {}

    HANTEI_DETAIL_INLINE InvalidCount invalid() const { return invalid_; }

    Vec2<double> largest() const { return index_->largest; }

    std::optional<Aabb<Precise<T>>> extent() const {
        if (!index_ || has_rest() || !is_valid_box(index_->extent)) return std::nullopt;
        return search_box(raw_value(index_->extent));
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE bool overlap(const Probe& probe, Visit visit) {
        const auto if_touching = [&](Id j) { return !touches(probe.box, j) || offer(j, visit); };
        const auto search_index = [&] {
            const KeyBox keys = index_->map.keys_of(probe.box);
            Id few[most_few + 1];
            const std::size_t count = find_few(*index_->lookup, keys, few);
            return HANTEI_DETAIL_LIKELY(count <= most_few)
                       ? visit_all({few, count}, if_touching)
                       : find(Among::all, keys, probe.band(), if_touching);
        };
        return (!index_ || search_index()) &&
               scan_rest([&](Scan& scan) { return scan.overlap(probe, visit); });
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE bool within(const Probe& probe, const Real<T>& limit, Visit visit) {
        return (!index_ || best_first(probe, limit, visit)) &&
               scan_rest([&](Scan& scan) { return scan.within(probe, limit, visit); });
    }

    template <class Probe, class Deliver>
    HANTEI_DETAIL_INLINE void overlap_in_order(const Probe& probe, Scratch& scratch, Deliver deliver) {
        Id few[most_few + 1];
        Span<Id> ids{few, most_few + 1};
        if (HANTEI_DETAIL_LIKELY(index_ && !has_rest()))
            ids.size = find_few(*index_->lookup, index_->map.keys_of(probe.box), few);
        CandidateList<Id> many(scratch);
        if (HANTEI_DETAIL_UNLIKELY(ids.size > most_few)) {
            invalid_ = find_many(reader_, probe, many, scratch);
            ids = many.items();
        }
        if constexpr (!has_exact_keys<T>)
            ids = keep_if(ids, [&](Id j) { return j >= indexed() || touches(probe.box, j); });
        if (reader_.size() >= least_prefetched_objects) {
            for (const Id j : Span<Id>{ids.data, smaller(ids.size, most_prefetched)}) reader_.prefetch(j);
        }
        deliver(ids);
    }

private:
    // The nanoseconds that an optimised BVH would save for each node that is opened (the benchmark `towns`).
    static constexpr std::size_t loss_per_node = 15;

    // These are from the benchmarks `horde` and `box_of_side`.
    static constexpr std::size_t least_prefetched_objects = 16384, most_prefetched = 2048;

    HANTEI_DETAIL_INLINE std::size_t indexed() const { return index_ ? index_->size : 0; }
    HANTEI_DETAIL_INLINE bool has_rest() const { return HANTEI_DETAIL_UNLIKELY(indexed() < reader_.size()); }

    // Returns `use(scan)` for the objects that are not indexed, or true if there are none.
    template <class Use>
    HANTEI_DETAIL_INLINE bool scan_rest(Use use) {
        if (!has_rest()) return true;
        Scan scan(reader_, indexed());
        const bool goes_on = use(scan);
        invalid_ = {invalid_.count + scan.invalid().count,
                    invalid_.count > 0 ? invalid_.first : scan.invalid().first};
        return goes_on;
    }

    template <class Visit>
    HANTEI_DETAIL_INLINE bool offer(Id j, Visit& visit) const {
        auto&& element = reader_[j];
        return visit(j, element);
    }

    HANTEI_DETAIL_INLINE bool touches([[maybe_unused]] const Aabb<T>& box, [[maybe_unused]] Id j) const {
        if constexpr (has_exact_keys<T>) {
            return true;
        } else {
            return boxes_overlap(box, index_->exact[j], Edges::closed);
        }
    }

    // These two call `visit(j)` until that returns false, and return whether it never did.
    template <class Visit>
    static bool visit_all(Span<const Id> ids, const Visit& visit) {
        for (const Id j : ids) {
            if (!visit(j)) return false;
        }
        return true;
    }

    template <class Visit>
    HANTEI_DETAIL_INLINE bool find(Among among, const KeyBox& keys, const Band& band,
                                   const Visit& visit) const {
        const auto each = [&](Span<const Id> ids) { return visit_all(ids, visit); };
        return find_touching(*index_->lookup, among, keys, band, IdVisitor(&each));
    }

    // It has copies of the reader and the probe, so that the caller's own can stay in registers.
    template <class Probe>
    HANTEI_DETAIL_NOINLINE static InvalidCount find_many(const Reader reader, const Probe probe,
                                                         HitBuffer<Id>& out, Scratch& scratch) {
        SetSearch search(reader);
        if (const IndexData<T>* const index = search.index_) {
            const auto append = [&](Span<const Id> ids) {
                out.append(ids);
                return true;
            };
            find_touching(*index->lookup, Among::all, index->map.keys_of(probe.box), probe.band(),
                          IdVisitor(&append));
            if (out.items().size > 1) sort_ids(out.items(), index->size, TakeScratch(&scratch));
        }
        search.scan_rest([&](Scan& scan) { return append_overlaps(scan, probe, out); });
        return search.invalid();
    }

    // Walks the BVH, and then looks at those of the moved boxes that are still within the limit.
    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE bool best_first(const Probe& probe, const Real<T>& limit, Visit& visit) {
        using LowerBound = decltype(lower_bound_of<typename Reader::Hitbox>(probe, const_ref<Vec2<T>>()));
        const Lookup& lookup = *index_->lookup;
        bool goes_on = true;
        const auto step = [&](Id j) {
            if (goes_on && !lookup.grid.moved.has(j)) goes_on = offer(j, visit);
            return goes_on ? LowerBound::limit_for(limit) : 0;
        };
        const auto walk = [&](const auto& plane, const Vec2<T>& origin) {
            const LowerBound bound = lower_bound_of<typename Reader::Hitbox>(probe, origin);
            const std::size_t opened =
                BestFirstWalk(lookup.bvh(), plane, bound, LowerBound::limit_for(limit), ScoreVisitor(&step))
                    .run();
            if (!lookup.is_optimised()) charge(lookup, opened * loss_per_node);
        };
        with_plane(index_->map, {limited(probe.box.x1), limited(probe.box.y1)}, walk);
        return goes_on &&
               (HANTEI_DETAIL_LIKELY(lookup.grid.moved.empty()) || visit_moved(probe, limit, visit));
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_NOINLINE bool visit_moved(const Probe& probe, const Real<T>& limit, Visit& visit) const {
        constexpr KeyBox all_keys{lowest<Key>, lowest<Key>, highest<Key>, highest<Key>};
        const Aabb<T> window = probe.window(limit);
        const bool is_valid = is_valid_box(window);
        return find(Among::moved, is_valid ? index_->map.keys_of(window) : all_keys,
                    is_valid ? probe.band(limit) : Band{}, [&](Id j) { return offer(j, visit); });
    }

    const Reader& reader_;
    const IndexData<T>* index_;  // Null if every object is to be scanned.
    InvalidCount invalid_;
};

}  // namespace hantei::detail
