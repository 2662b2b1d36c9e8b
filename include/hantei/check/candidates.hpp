// The pairs whose boxes overlapped at the start of a check: takes both sets' snapshots, runs the broad phase,
// and makes up for keys that are not exact.
#pragma once

#include "../broadphase/api.hpp"
#include "../snapshot/snapshot.hpp"

namespace hantei::detail {

// The one exact re-test: keeps the pairs whose true boxes overlapped when the snapshots were taken.
template <class T>
HANTEI_DETAIL_NOINLINE PairSpan retest(const PairSpan& pairs, ExactBoxes<T> a, ExactBoxes<T> b, Edges edges) {
    static constexpr std::size_t prefetch_distance = 16;
    return pairs.filtered([=, ahead = prefetch_distance](Id i, Id j) mutable {
        if (ahead < pairs.count) {
            a.prefetch(pairs.i[ahead]);
            b.prefetch(pairs.j[ahead]);
            ++ahead;
        }
        return boxes_overlap(a[i], b[j], edges);
    });
}

inline namespace HANTEI_DETAIL_MODE {

template <class T>
class Candidates {
public:
    // Completes `problem` from the two sets, hands its pairs to `receive`, and counts the invalid objects in
    // `result`. Unless the pairing is two_sets, `b` is `a`.
    HANTEI_DETAIL_NOINLINE static void find(const Settings& settings, TakeScratch take, const Source<T>& a,
                                            const Source<T>& b, Problem& problem, Receiver receive,
                                            Result& result) {
        Candidates candidates(settings, take, problem, a, b);
        candidates.take_snapshots();
        report_invalid(candidates.a_.invalid, 0, result);
        report_invalid(candidates.b_.invalid, 1, result);

        // No keys can apply the open rule, under which a box that has no area may still hit.
        const auto keep_open = [&](const Batch& batch) {
            return hand_over(
                receive, batch,
                retest<T>(batch.pairs, {candidates.a_.exact}, {candidates.second().exact}, Edges::open));
        };
        const Receiver receiver = problem.edges == Edges::open ? Receiver(&keep_open) : receive;
        if constexpr (has_exact_keys<T>) {
            candidates.search(0, receiver);
        } else {
            candidates.search_and_retest(receiver);
        }
    }

    // The same for two sets of which the larger is an Index, without reading that one. If it returns false it
    // has handed over nothing, and `find` must take over the same problem.
    HANTEI_DETAIL_NOINLINE static bool look_up(const Settings& settings, TakeScratch take, const Source<T>& a,
                                               const Source<T>& b, Problem& problem, Receiver receive,
                                               Result& result) {
        HANTEI_DETAIL_ASSERT(problem.pairing == Pairing::two_sets);
        const bool is_a_indexed = a.size > b.size;
        const IndexData<T>* const index = (is_a_indexed ? a : b).index;
        if (!index || a.size == b.size) return false;

        // A lookup delivers in order. Whether it succeeds can depend on how earlier calls have optimised the
        // Index, so `find` must give that order too.
        problem.keeps_order = true;

        // An Index's keys follow the closed rule.
        const bool retests = !has_exact_keys<T> || problem.edges != Edges::closed;
        const Source<T>& source = is_a_indexed ? b : a;
        KeyMap<T> map = index->map;
        Arena arena = take(Purpose::snapshots, Snapshot<T>::bytes(source.size, source.has_layers, retests));
        Snapshot<T> probes;
        probes.reserve(source.size, source.has_layers, retests, arena);
        probes.take(source, *settings.kernels, map, Edges::closed);

        (is_a_indexed ? problem.a : problem.b) = index->side();
        (is_a_indexed ? problem.b : problem.a) = side(probes, source, 0);
        problem.kind = map.kind();
        const auto filter = [&](const Batch& batch) {
            const ExactBoxes<T> own{probes.exact}, its = index->boxes();
            return hand_over(
                receive, batch,
                retest(batch.pairs, is_a_indexed ? its : own, is_a_indexed ? own : its, problem.edges));
        };
        const Receiver receiver = retests ? Receiver(&filter) : receive;
        if (!(is_a_indexed ? a : b).look_up_pairs(problem, settings, take, receiver)) return false;
        report_invalid(is_a_indexed ? index->invalid : probes.invalid, 0, result);
        report_invalid(is_a_indexed ? probes.invalid : index->invalid, 1, result);
        return true;
    }

private:
    HANTEI_DETAIL_INLINE Candidates(const Settings& settings, TakeScratch take, Problem& problem,
                                    const Source<T>& a, const Source<T>& b)
        : settings_(settings), take_(take), problem_(problem), source_a_(a), source_b_(b) {}

    // The rule that the search applies.
    HANTEI_DETAIL_INLINE Edges edges() const {
        return problem_.edges == Edges::open ? Edges::closed : problem_.edges;
    }

    HANTEI_DETAIL_INLINE bool has_two_sets() const { return problem_.pairing == Pairing::two_sets; }
    HANTEI_DETAIL_INLINE const Snapshot<T>& second() const { return has_two_sets() ? b_ : a_; }

    HANTEI_DETAIL_INLINE void take_snapshots() {
        const Source<T>&a = source_a_, &b = source_b_;
        HANTEI_DETAIL_ASSERT(has_two_sets() || a.size == b.size);
        const bool keeps_exact = !has_exact_keys<T> || problem_.edges == Edges::open;
        KeyMap<T> map;
        problem_.kind = map.kind();
        problem_.snapshot_bytes =
            CullMap::bytes_per_object + sizeof(KeyBox) + sizeof(Id) + (keeps_exact ? sizeof(Aabb<T>) : 0) +
            (problem_.join_by_layers ? sizeof(Layers) : 0) + larger(a.handle_bytes, b.handle_bytes);

        const bool is_b_larger = b.size >= a.size, may_cull = has_two_sets() && !needs_ranks<T>;
        const Bytes for_map = may_cull ? Bytes{CullMap::bytes_per_object} * larger(a.size, b.size) : 0;
        Arena arena =
            take_(Purpose::snapshots,
                  Snapshot<T>::bytes(a.size, a.has_layers, keeps_exact) +
                      (has_two_sets() ? Snapshot<T>::bytes(b.size, b.has_layers, keeps_exact) : 0) + for_map);
        // The smaller set comes first, so that the larger can be culled by it.
        for (const bool is_larger : {false, true}) {
            const bool is_b = is_larger == is_b_larger;
            if (is_b && !has_two_sets()) continue;
            const Source<T>& source = is_b ? b : a;
            Snapshot<T>& snapshot = is_b ? b_ : a_;
            const Snapshot<T>* const few = is_larger && may_cull ? (is_b ? &a_ : &b_) : nullptr;
            snapshot.reserve(source.size, source.has_layers, keeps_exact, arena);
            snapshot.take(source, *settings_.kernels, map, keeps_exact ? Edges::closed : problem_.edges, few,
                          arena);
        }
    }

    // Leaves out the first `skipped` boxes.
    HANTEI_DETAIL_INLINE static ProblemSide side(const Snapshot<T>& snapshot, const Source<T>& source,
                                                 std::size_t skipped) {
        return {snapshot.boxes().slice(skipped, snapshot.store.count),
                snapshot.size,
                {snapshot.layers},
                {source.set, source.read_band}};
    }

    // Leaves out the first `skipped` rows.
    HANTEI_DETAIL_INLINE void search(std::size_t skipped, Receiver receive) {
        problem_.a = side(a_, source_a_, skipped);
        problem_.b = side(second(), source_b_, problem_.pairing == Pairing::self ? skipped : 0);
        (problem_.in_pieces ? problem_.in_pieces : &find_pairs)(problem_, settings_, take_, receive);
    }

    // Searches by rounded keys, and re-tests each pair. If the keys prove too coarse, it stops, ranks the
    // coordinates, and searches the remaining rows again.
    HANTEI_DETAIL_NOINLINE void search_and_retest(Receiver receive) {
        bool wants_ranks = needs_ranks<T> || CoarseKeys::are_foreseen(a_, second(), edges());
        CoarseKeys coarse;
        Pair resume_at = 0;  // All pairs before this have been handed over.
        const auto filter = [&](const Batch& batch) {
            if (wants_ranks)
                return hand_over(receive, batch, batch.pairs.filtered([&](Id i, Id j) {
                    return make_pair(i, j) >= resume_at;
                }));
            // An unsorted batch is the only one.
            resume_at = batch.is_sorted ? make_pair(batch.pairs.i[0], batch.pairs.j[0]) : 0;
            const PairSpan kept = retest<T>(batch.pairs, {a_.exact}, {second().exact}, edges());
            wants_ranks =
                batch.is_sorted && coarse.are_shown_by(batch.pairs.count, kept.count, a_.size + b_.size);
            return wants_ranks ? BatchResult{true, no_row, {}} : hand_over(receive, batch, kept);
        };
        if (!wants_ranks) {
            search(0, Receiver(&filter));
            if (!wants_ranks) return;
            // Where it stopped depends on the size of the batches, and so on the memory that earlier calls
            // have left. That changes nothing if the rest comes in order too.
            problem_.keeps_order = true;
        }
        rank();
        search(count_below({a_.store.id, a_.store.count}, first_of(resume_at)), Receiver(&filter));
    }

    // Replaces the keys with exact ones.
    HANTEI_DETAIL_NOINLINE void rank() {
        for (Snapshot<T>* snapshot : {&a_, &b_}) {
            // A box that does not overlap itself is half-open and has no area.
            const auto has_area = [&](Id id) {
                return boxes_overlap(snapshot->exact[id], snapshot->exact[id], edges());
            };
            snapshot->store.count =
                keep_if(Span<Id>{snapshot->store.id, snapshot->store.count}, has_area).size;
        }
        const Ranker<T> ranker(a_, b_, take_(Purpose::work, Ranker<T>::bytes(a_.size + b_.size)));
        for (const Axis axis : {Axis::x, Axis::y})
            ranker.rank(axis, [](std::uint32_t rank, const T& /*value*/) { return static_cast<Key>(rank); });
        // Ranks are whole, so a half-open box is a closed one that ends one rank sooner.
        for (const Snapshot<T>* snapshot : {&a_, &b_}) {
            if (edges() == Edges::closed) break;
            for (KeyBox& box : Span<KeyBox>{snapshot->store.box, snapshot->store.count}) {
                --box.x2;
                --box.y2;
            }
        }
        problem_.kind = KeyKind::integers;
        problem_.in_pieces = nullptr;  // Ranks do not keep a diagonal straight.
    }

    const Settings& settings_;
    TakeScratch take_;
    Problem& problem_;
    const Source<T>&source_a_, &source_b_;
    Snapshot<T> a_, b_;
};

// The usual coordinate types are compiled once too. implementation.hpp instantiates them.
#ifdef HANTEI_SEPARATE_COMPILATION
extern template class Candidates<float>;
extern template class Candidates<double>;
extern template class Candidates<int>;
#endif

}  // namespace HANTEI_DETAIL_MODE

}  // namespace hantei::detail
