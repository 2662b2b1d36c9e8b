// Searches an Index, by the interface in query/search.hpp. Its lookup finds the objects of its snapshot, and
// a scan those that were appended since.
#pragma once

#include <cstddef>
#include <optional>

#include "../core/bits.hpp"
#include "../core/scratch.hpp"
#include "../query/search.hpp"
#include "../snapshot/snapshot.hpp"
#include "api.hpp"
#include "best_first.hpp"

namespace hantei::detail {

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

    std::optional<Aabb<Precise<T>>> extent() const {
        if (!index_ || has_rest() || !is_valid_box(index_->extent)) return std::nullopt;
        return search_box(raw_value(index_->extent));
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE bool overlap(const Probe& probe, Visit visit) {
        const auto if_touching = [&](Id j) { return !touches(probe.box, j) || offer(j, visit); };
        return (!index_ || find(Among::all, index_->map.keys_of(probe.box), probe.band(), if_touching)) &&
               scan_rest([&](Scan& scan) { return scan.overlap(probe, visit); });
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE bool within(const Probe& probe, const Real<T>& limit, Visit visit) {
        return (!index_ || best_first(probe, limit, visit)) &&
               scan_rest([&](Scan& scan) { return scan.within(probe, limit, visit); });
    }

    template <class Probe, class GetScratch, class Deliver>
    HANTEI_DETAIL_INLINE void overlap_in_order(const Probe& probe, GetScratch& scratch, Deliver deliver) {
        Id few[most_few + 1];
        Span<Id> ids{few, most_few + 1};
        if (HANTEI_DETAIL_LIKELY(index_ && !has_rest()))
            ids.size = find_few(*index_->lookup, index_->map.keys_of(probe.box), few);
        Lazy<CandidateList<Id>> many;
        if (HANTEI_DETAIL_UNLIKELY(ids.size > most_few)) {
            HitBuffer<Id>& found = many.get(scratch());
            if (index_) find_many(*index_, probe.box, probe.band(), found, scratch());
            scan_rest([&](Scan& scan) {
                scan.append_overlaps(probe, found);
                return true;
            });
            ids = found.items();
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

    // Returns `use(scan)` for the objects that are not indexed, or true if there are none. The scan has a
    // copy of the reader, so that the caller's own can stay in registers.
    template <class Use>
    HANTEI_DETAIL_INLINE bool scan_rest(Use use) {
        if (!has_rest()) return true;
        const Reader reader = reader_;
        Scan scan(reader, indexed());
        const bool goes_on = call_apart(use, scan);
        invalid_ = {invalid_.count + scan.invalid().count,
                    invalid_.count > 0 ? invalid_.first : scan.invalid().first};
        return goes_on;
    }

    template <class Use>
    HANTEI_DETAIL_NOINLINE static bool call_apart(Use use, Scan& scan) {
        return use(scan);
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

    // Calls `visit(j)` until that returns false, and returns whether it never did.
    template <class Visit>
    HANTEI_DETAIL_INLINE bool find(Among among, const KeyBox& keys, const Band& band,
                                   const Visit& visit) const {
        bool goes_on = true;
        const auto each = [&](Span<const Id> ids) {
            for (std::size_t k = 0; goes_on && k < ids.size; ++k) goes_on = visit(ids[k]);
            return goes_on;
        };
        find_touching(*index_->lookup, among, keys, band, IdVisitor(&each));
        return goes_on;
    }

    HANTEI_DETAIL_NOINLINE static void find_many(const IndexData<T>& index, Aabb<T> box, Band band,
                                                 HitBuffer<Id>& out, Scratch& scratch) {
        const auto append = [&](Span<const Id> ids) {
            out.append(ids);
            return true;
        };
        find_touching(*index.lookup, Among::all, index.map.keys_of(box), band, IdVisitor(&append));
        const Span<Id> ids = out.items();
        if (ids.size > 1)
            sort_ids(ids, index.size, scratch.take(Purpose::work, LookupSizes::for_sorting(ids.size)));
    }

    // Walks the BVH, and then looks at those of the moved boxes that are still within the limit.
    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE bool best_first(const Probe& probe, const Real<T>& limit, Visit& visit) {
        using LowerBound = decltype(lower_bound_of<typename Reader::Hitbox>(probe, const_ref<Vec2<T>>()));
        const Hierarchy hierarchy = hierarchy_of(*index_->lookup);
        bool goes_on = true;
        const auto step = [&](Id j) {
            if (goes_on && !(hierarchy.moved && has_bit(hierarchy.moved, j))) goes_on = offer(j, visit);
            return goes_on ? LowerBound::limit_for(limit) : 0;
        };
        const ScoreVisitor visitor(&step);
        with_plane(index_->map, {limited(probe.box.x1), limited(probe.box.y1)},
                   [&](const auto& plane, const Vec2<T>& origin) {
                       BestFirstWalk walk(*hierarchy.bvh, plane,
                                          lower_bound_of<typename Reader::Hitbox>(probe, origin),
                                          LowerBound::limit_for(limit), visitor);
                       walk.run();
                       if (!hierarchy.is_optimised) charge(*index_->lookup, walk.opened() * loss_per_node);
                   });
        return goes_on && (!HANTEI_DETAIL_UNLIKELY(hierarchy.moved) || visit_moved(probe, limit, visit));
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
