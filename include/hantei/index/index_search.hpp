// Searches an Index, by its lookup. search.hpp has the interface.
#pragma once

#include <cstddef>

#include "../core/bits.hpp"
#include "../core/hit_buffer.hpp"
#include "../core/lazy.hpp"
#include "../snapshot/index_data.hpp"
#include "../snapshot/operand.hpp"
#include "api.hpp"
#include "best_first.hpp"
#include "lower_bounds.hpp"

namespace hantei::detail {

template <class Set>
class IndexSearch {
public:
    using Accessor = AccessorOf<Set>;
    using T = typename Accessor::Coordinate;
    static constexpr bool skips_deleted = false, is_read_live = false;

    // NOLINTNEXTLINE(*-member-init): clearing the ids would cost more than a small query
    HANTEI_DETAIL_INLINE explicit IndexSearch(Set& set)
        : accessor_(Operand<Set>(set).accessor()),
          index_(Operand<Set>(set).data()),
          memory_(Operand<Set>(set).memory()) {}

    HANTEI_DETAIL_INLINE const Accessor& accessor() const { return accessor_; }
    HANTEI_DETAIL_INLINE Scratch& scratch() { return own_.get(memory_).scratch; }
    HANTEI_DETAIL_INLINE InvalidCount invalid() const { return index_ ? index_->invalid : InvalidCount{}; }

    template <class Probe, class Found>
    HANTEI_DETAIL_INLINE void overlap(const Probe& probe, Found found) {
        if (!index_) return;
        const auto each = [&](Span<const Id> ids) {
            for (const Id j : ids) {
                if (touches(probe.box, j) && !found(j)) return false;
            }
            return true;
        };
        find_touching(*index_->lookup, Among::all, index_->map.keys_of(probe.box), usable(probe.band()),
                      IdVisitor(&each));
    }

    template <class Probe>
    HANTEI_DETAIL_INLINE Span<Id> overlap_in_order(const Probe& probe) {
        if (!index_) return {};
        const KeyBox keys = index_->map.keys_of(probe.box);
        Span<Id> ids{few_, find_few(*index_->lookup, keys, few_)};
        if (HANTEI_DETAIL_UNLIKELY(ids.size > most_few)) ids = find_many(keys, usable(probe.band()));
        if constexpr (!has_exact_keys<T>) ids = keep_if(ids, [&](Id j) { return touches(probe.box, j); });
        return ids;
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE void cast(const Probe& probe, const Real<T>& limit, Visit visit) {
        best_first(probe, limit, visit);
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE void nearest(const Probe& probe, const Real<T>& limit, Visit visit) {
        best_first(probe, limit, visit);
    }

private:
    // The nanoseconds that an optimised BVH would save for each node that is opened (the benchmark `towns`).
    static constexpr std::size_t loss_per_node = 15;

    HANTEI_DETAIL_INLINE bool touches([[maybe_unused]] const Aabb<T>& box, [[maybe_unused]] Id j) const {
        if constexpr (has_exact_keys<T>) {
            return true;
        } else {
            return boxes_overlap(box, index_->exact[j], Edges::closed);
        }
    }

    // Ranks do not keep a diagonal straight.
    HANTEI_DETAIL_INLINE Band usable(const Band& band) const {
        return index_->map.has_table() ? Band{} : band;
    }

    HANTEI_DETAIL_NOINLINE Span<Id> find_many(const KeyBox& keys, const Band& band) {
        HitBuffer<Id>& out = many_.get(scratch());
        const auto append = [&](Span<const Id> ids) {
            out.append(ids);
            return true;
        };
        find_touching(*index_->lookup, Among::all, keys, band, IdVisitor(&append));
        const Span<Id> ids = out.items();
        if (ids.size > 1)
            sort_ids(ids, index_->size, scratch().take(Purpose::work, LookupSizes::for_sorting(ids.size)));
        return ids;
    }

    // Walks the BVH, and then looks at those of the moved boxes that are still within the limit.
    template <class Probe, class Visit>
    HANTEI_DETAIL_INLINE void best_first(const Probe& probe, const Real<T>& limit, Visit visit) {
        if (!index_) return;
        using LowerBound = decltype(probe.template lower_bound<typename Accessor::Hitbox>({}));
        const Hierarchy hierarchy = hierarchy_of(*index_->lookup);
        bool goes_on = true;
        const auto step = [&](Id j) {
            if (goes_on && !(hierarchy.moved && has_bit(hierarchy.moved, j))) goes_on = visit(j);
            return goes_on ? LowerBound::limit_for(limit) : 0;
        };
        const ScoreVisitor visitor(&step);
        with_plane(index_->map, {limited(probe.box.x1), limited(probe.box.y1)},
                   [&](const auto& plane, const Vec2<T>& origin) {
                       BestFirstWalk walk(*hierarchy.bvh, plane,
                                          probe.template lower_bound<typename Accessor::Hitbox>(origin),
                                          LowerBound::limit_for(limit), visitor);
                       walk.run();
                       if (!hierarchy.is_optimised) charge(*index_->lookup, walk.opened() * loss_per_node);
                   });
        if (HANTEI_DETAIL_UNLIKELY(hierarchy.moved) && goes_on) visit_moved(probe, limit, visit);
    }

    template <class Probe, class Visit>
    HANTEI_DETAIL_NOINLINE void visit_moved(const Probe& probe, const Real<T>& limit, Visit& visit) {
        constexpr KeyBox all_keys{lowest<Key>, lowest<Key>, highest<Key>, highest<Key>};
        const Aabb<T> window = probe.window(limit);
        const auto each = [&](Span<const Id> ids) {
            for (const Id j : ids) {
                if (!visit(j)) return false;
            }
            return true;
        };
        const bool is_valid = is_valid_box(window);
        find_touching(*index_->lookup, Among::moved, is_valid ? index_->map.keys_of(window) : all_keys,
                      is_valid ? usable(probe.band(limit)) : Band{}, IdVisitor(&each));
    }

    Accessor accessor_;
    const IndexData<T>* index_;  // Null for an index of nothing.
    const Memory& memory_;
    Id few_[most_few + 1];

    // Most queries need neither, and would spend a tenth of their time on making them.
    Lazy<OwnScratch> own_;
    Lazy<HitBuffer<Id>> many_;
};

}  // namespace hantei::detail
