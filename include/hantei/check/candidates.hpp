// The pairs whose boxes overlapped at the start of a check: takes both sets' snapshots, runs the broad phase,
// and makes up for keys that are not exact.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../broadphase/api.hpp"
#include "../snapshot/coarse_keys.hpp"
#include "../snapshot/ranks.hpp"
#include "../snapshot/snapshot.hpp"

namespace hantei::detail {

// What a check asks of the broad phase.
struct Request {
    Pairing pairing;
    Edges edges;
    bool keeps_order;
    decltype(Problem::join_by_layers) join_by_layers;  // Null if neither set has layers.
};

inline namespace HANTEI_DETAIL_MODE {

// `Indexed` says that a side may be an Index. Without one, exact keys never need a re-test.
template <class T, bool Indexed>
class Candidates {
public:
    // Hands the pairs to `receive`, and counts the invalid objects in `result`. Unless the pairing is
    // two_sets, `b` is `a`.
    HANTEI_DETAIL_NOINLINE static void find(const Settings& settings, TakeScratch take, const Source<T>& a,
                                            const Source<T>& b, const Request& request, Receiver receive,
                                            Result& result) {
        Candidates candidates(settings, take, request);
        candidates.take_snapshots(a, b);
        report_invalid(candidates.a_.invalid, 0, result);
        report_invalid(candidates.b_.invalid, 1, result);
        if constexpr (Indexed || !has_exact_keys<T>) {
            if (candidates.retests_) return candidates.search_and_retest(receive);
        }
        candidates.search(0, receive);
    }

private:
    HANTEI_DETAIL_INLINE Candidates(const Settings& settings, TakeScratch take, const Request& request)
        : settings_(settings), take_(take), request_(request) {}

    HANTEI_DETAIL_INLINE bool has_two_sets() const { return request_.pairing == Pairing::two_sets; }
    HANTEI_DETAIL_INLINE const Snapshot<T>& second() const { return has_two_sets() ? b_ : a_; }

    HANTEI_DETAIL_INLINE void take_snapshots(const Source<T>& a, const Source<T>& b) {
        KeyMap<T> map;
        if constexpr (Indexed) {
            // Of two Indexes the smaller is read again, by the keys of the larger.
            index_ = a.index && (!b.index || a.size > b.size) ? a.index : b.index;
            if (index_) {
                indexed_ = index_ == b.index && has_two_sets() ? &b_ : &a_;
                *indexed_ = index_->snapshot;
                map = index_->map;
            }
        }
        // An Index's keys follow the closed rule.
        retests_ = !has_exact_keys<T> || (index_ && request_.edges == Edges::half_open);
        kind_ = map.kind();
        snapshot_bytes_ = CullMap::bytes_per_object + sizeof(KeyBox) + sizeof(Id) +
                          (retests_ ? sizeof(Aabb<T>) : 0) + (request_.join_by_layers ? sizeof(Layers) : 0) +
                          larger(a.handle_bytes, b.handle_bytes);

        const bool reads_a = indexed_ != &a_, reads_b = indexed_ != &b_ && has_two_sets();
        const bool is_b_larger = b.size >= a.size;
        const bool may_cull = has_two_sets() && !needs_ranks<T> && (is_b_larger ? reads_b : reads_a);
        const Bytes for_map = may_cull ? Bytes{CullMap::bytes_per_object} * larger(a.size, b.size) : 0;
        Arena arena =
            take_(Purpose::snapshots, (reads_a ? Snapshot<T>::bytes(a, retests_) : 0) +
                                          (reads_b ? Snapshot<T>::bytes(b, retests_) : 0) + for_map);
        // The smaller set comes first, so that the larger can be culled by it.
        for (const bool is_larger : {false, true}) {
            const bool is_b = is_larger == is_b_larger;
            if (!(is_b ? reads_b : reads_a)) continue;
            const Source<T>& source = is_b ? b : a;
            Snapshot<T>& snapshot = is_b ? b_ : a_;
            const Snapshot<T>* const few = is_larger && may_cull ? (is_b ? &a_ : &b_) : nullptr;
            snapshot.take(source, *settings_.kernels, map, retests_ ? Edges::closed : request_.edges,
                          retests_, few, arena);
            if (Indexed && source.index) snapshot.invalid = source.index->snapshot.invalid;
        }
    }

    HANTEI_DETAIL_INLINE ProblemSide side(const Snapshot<T>& snapshot, std::size_t skipped) const {
        const bool has_lookup = Indexed && &snapshot == indexed_;
        return {snapshot.boxes().slice(skipped, snapshot.store.count),
                snapshot.size,
                {snapshot.layers},
                has_lookup ? index_->lookup : nullptr};
    }

    // Leaves out the first `skipped` boxes of the first set.
    HANTEI_DETAIL_INLINE void search(std::size_t skipped, Receiver receive) {
        const ProblemSide a = side(a_, skipped),
                          b = side(second(), request_.pairing == Pairing::self ? skipped : 0);
        const auto probe_lookup = Indexed && index_ ? index_->probe_lookup : nullptr;
        const Problem problem{a,
                              b,
                              request_.pairing,
                              kind_,
                              request_.keeps_order,
                              snapshot_bytes_,
                              request_.join_by_layers,
                              probe_lookup};
        find_pairs(problem, settings_, take_, receive);
    }

    // Searches by keys that find too much, and re-tests each pair. If they prove too coarse it goes on by
    // ranks.
    HANTEI_DETAIL_NOINLINE void search_and_retest(Receiver receive) {
        bool wants_ranks = false;
        if constexpr (!has_exact_keys<T>)
            wants_ranks =
                !indexed_ && (needs_ranks<T> || CoarseKeys::are_foreseen(a_, second(), request_.edges));
        CoarseKeys coarse;
        Pair resume_at = 0;  // All pairs before this have been handed over.
        const auto filter = [&](const Batch& batch) {
            if (wants_ranks)
                return hand_over(receive, batch, batch.pairs.filtered([&](Id i, Id j) {
                    return make_pair(i, j) >= resume_at;
                }));
            // An unsorted batch is the only one.
            resume_at = batch.is_sorted ? make_pair(batch.pairs.i[0], batch.pairs.j[0]) : 0;
            const PairSpan kept = retest(batch.pairs);
            wants_ranks =
                batch.is_sorted && coarse.are_shown_by(batch.pairs.count, kept.count, a_.size + b_.size);
            return wants_ranks ? Receipt{true, no_row, {}} : hand_over(receive, batch, kept);
        };
        if (!wants_ranks) search(0, Receiver(&filter));
        if (!wants_ranks) return;
        rank();
        const Id* const ids = a_.store.id;
        search(
            static_cast<std::size_t>(std::lower_bound(ids, ids + a_.store.count, first_of(resume_at)) - ids),
            Receiver(&filter));
    }

    static Receipt hand_over(Receiver receive, const Batch& batch, const PairSpan& kept) {
        return kept.count == 0 ? Receipt{} : receive({kept, batch.is_sorted});
    }

    // The one exact re-test: keeps the pairs whose true boxes overlapped when the snapshots were taken.
    HANTEI_DETAIL_NOINLINE PairSpan retest(const PairSpan& pairs) const {
        constexpr std::size_t prefetch_distance = 16;
        const Aabb<T>*const exact_a = a_.exact, *const exact_b = second().exact;
        return pairs.filtered([=, edges = request_.edges, ahead = prefetch_distance](Id i, Id j) mutable {
            if (ahead < pairs.count) {
                HANTEI_DETAIL_PREFETCH(exact_a + pairs.i[ahead]);
                HANTEI_DETAIL_PREFETCH(exact_b + pairs.j[ahead]);
                ++ahead;
            }
            return boxes_overlap(exact_a[i], exact_b[j], edges);
        });
    }

    // Replaces the keys with exact ones.
    HANTEI_DETAIL_NOINLINE void rank() {
        for (Snapshot<T>* snapshot : {&a_, &b_}) {
            const Boxes before = snapshot->store;
            if (snapshot == indexed_) {
                Arena copy = take_(Purpose::ranks, BoxStore::bytes(before.count));
                snapshot->store = BoxStore::take(copy, before.count);
            }
            // A box that does not overlap itself is half-open and has no area.
            BoxStore& store = snapshot->store;
            store.count = 0;
            for (const Id id : Span<const Id>{before.id, before.count}) {
                if (boxes_overlap(snapshot->exact[id], snapshot->exact[id], request_.edges))
                    store.id[store.count++] = id;
            }
        }
        const Ranker<T> ranker({a_.store, a_.exact}, {b_.store, b_.exact},
                               take_(Purpose::work, Ranker<T>::bytes(a_.size + b_.size)));
        for (const Axis axis : {Axis::x, Axis::y})
            ranker.rank(axis, [](std::uint32_t rank, const T& /*value*/) { return static_cast<Key>(rank); });
        for (const Snapshot<T>* snapshot : {&a_, &b_}) {
            if (request_.edges == Edges::closed) break;
            for (KeyBox& box : Span<KeyBox>{snapshot->store.box, snapshot->store.count}) {
                --box.x2;
                --box.y2;
            }
        }
        kind_ = KeyKind::integers;
        indexed_ = nullptr;
    }

    const Settings& settings_;
    TakeScratch take_;
    const Request& request_;
    Snapshot<T> a_, b_;
    const IndexData<T>* index_ = nullptr;
    Snapshot<T>* indexed_ = nullptr;  // Whichever of the two belongs to `index_`, and must not be written to.
    KeyKind kind_ = KeyKind::integers;
    std::size_t snapshot_bytes_ = 0;
    bool retests_ = false;
};

// The usual coordinate types are compiled once too. implementation.hpp has the other half of each line.
#ifdef HANTEI_SEPARATE_COMPILATION
extern template class Candidates<float, false>;
extern template class Candidates<float, true>;
extern template class Candidates<double, false>;
extern template class Candidates<double, true>;
extern template class Candidates<int, false>;
extern template class Candidates<int, true>;
#endif

}  // namespace HANTEI_DETAIL_MODE
}  // namespace hantei::detail
