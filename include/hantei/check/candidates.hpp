// The pairs whose noted boxes overlap, in loop order: notes both sets, runs the search, and makes up for keys
// that are not exact.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "../engine/search.hpp"
#include "notes.hpp"
#include "options.hpp"
#include "ranks.hpp"

namespace hantei::detail {

// `Indexed` says that a side may be an Index. Without one, exact keys never need refining.
template <class T, bool Indexed>
class Candidates {
public:
    // Unless `pairing` is two_sets, `b` is `a`. `join_layered` is null if neither has layers.
    HANTEI_DETAIL_NOINLINE Candidates(const Context& context, Scratch& scratch, const Source<T>& a,
                                      const Source<T>& b, Pairing pairing, Edges edges,
                                      decltype(Problem::join_layered) join_layered)
        : settings_(context.settings()), scratch_(scratch), edges_(edges) {
        problem_.pairing = pairing;
        problem_.join_layered = join_layered;
        note(a, b);
        if constexpr (!has_exact_keys<T>) {
            if (!indexed_ && (needs_ranks<T> || has_rounding_merged_many())) rank();
        }
        start(0);
    }

    void report_invalid(Result& result) const {
        a_.invalid.report(0, result);
        if (has_two_sets()) b_.invalid.report(1, result);
    }

    // Valid until the next call; none when it is done. Rows below `first_wanted` may be left out.
    Span<Pair> next(Id first_wanted) {
        if constexpr (Indexed || !has_exact_keys<T>) {
            if (refines_ || resume_at_ != 0) return next_refined(first_wanted);
        }
        return search_->next(first_wanted);
    }

private:
    bool has_two_sets() const { return problem_.pairing == Pairing::two_sets; }
    const Notes<T>& second() const { return has_two_sets() ? b_ : a_; }

    HANTEI_DETAIL_NOINLINE void note(const Source<T>& a, const Source<T>& b) {
        // Of two indexed sets the smaller is noted again, by the keys of the larger.
        const IndexData<T>* const index = a.index && (!b.index || a.size > b.size) ? a.index : b.index;
        KeyMap<T> map;
        if (index) {
            indexed_ = index == b.index && has_two_sets() ? &b_ : &a_;
            *indexed_ = index->notes, map = index->map, lookup_ = index->lookup;
            problem_.probe_lookup = index->probe_lookup;
        }
        refines_ = !has_exact_keys<T> || (index && edges_ == Edges::half_open);
        problem_.kind = map.kind();

        const bool notes_a = indexed_ != &a_;
        const bool notes_b = indexed_ != &b_ && has_two_sets();
        Arena arena = scratch_.take(Purpose::notes, (notes_a ? Notes<T>::bytes(a, refines_) : 0) +
                                                        (notes_b ? Notes<T>::bytes(b, refines_) : 0));
        const auto note_one = [&](Notes<T>& notes, const Source<T>& source, const Notes<T>* few) {
            Sieve sieve = few ? Sieve(*settings_.kernels, few->store, map.kind(), source.size) : Sieve();
            notes.note(source, *settings_.kernels, map, refines_ ? Edges::closed : edges_, refines_, sieve,
                       arena);
            if (source.index) notes.invalid = source.index->notes.invalid;
        };
        const bool sifts =
            has_two_sets() && !needs_ranks<T> && smaller(a.size, b.size) <= larger(a.size, b.size) / 4;
        if (notes_b && b.size < a.size) note_one(b_, b, nullptr);
        if (notes_a) note_one(a_, a, sifts && b.size < a.size ? &b_ : nullptr);
        if (notes_b && b.size >= a.size) note_one(b_, b, sifts ? &a_ : nullptr);

        // Of the 128 bytes an object, 16 are left for headroom and pairs.
        const std::size_t held = sizeof(KeyBox) + sizeof(Id) + (refines_ ? sizeof(Aabb<T>) : 0) +
                                 (problem_.join_layered ? sizeof(Layers) : 0) +
                                 larger(a.handle_bytes, b.handle_bytes);
        problem_.work_per_object = 112 - smaller<std::size_t>(held, 76);
    }

    // Drops the rows below `first_row`.
    void start(Id first_row) {
        problem_.a = a_.side(), problem_.b = second().side();
        if (indexed_ && has_two_sets()) (indexed_ == &a_ ? problem_.a : problem_.b).lookup = lookup_;
        if (first_row > 0) {
            const Boxes rows = problem_.a.boxes;
            const auto first = static_cast<std::size_t>(
                std::lower_bound(rows.id, rows.id + rows.count, first_row) - rows.id);
            problem_.a.boxes = rows.slice(first, rows.count);
            if (problem_.pairing == Pairing::self) problem_.b.boxes = problem_.a.boxes;
        }
        search_.emplace(problem_, settings_, scratch_);
    }

    // Tries a few of the boxes that rounding has all but flattened against a sixteenth of the others.
    bool has_rounding_merged_many() const {
        const Boxes probes = a_.store, targets = second().store;
        if (probes.count < 256) return false;
        std::size_t merged = 0;
        for (std::size_t sample = 0; sample < 16; ++sample) {
            const std::size_t k = sample_position(sample, 16, probes.count);
            const KeyBox p = probes.box[k];
            if (std::int64_t{p.x2} - p.x1 > 2 && std::int64_t{p.y2} - p.y1 > 2) continue;
            for (std::size_t t = sample; t < targets.count; t += 16) {
                const KeyBox q = targets.box[t];
                if (!overlap(p, q)) continue;
                if (!boxes_overlap(a_.exact[probes.id[k]], second().exact[targets.id[t]], edges_) &&
                    ++merged > 16)
                    return true;
            }
        }
        return false;
    }

    // Replaces the keys with exact ones.
    HANTEI_DETAIL_NOINLINE void rank() {
        for (Notes<T>* notes : {&a_, &b_}) {
            const Boxes noted = notes->store;
            if (notes == indexed_) {
                Arena copy = scratch_.take(Purpose::ranks, BoxStore::bytes(noted.count));
                notes->store = BoxStore::take(copy, noted.count);
            }
            notes->store.count = 0;
            for (const Id id : Span<const Id>{noted.id, noted.count}) {
                if (boxes_overlap(notes->exact[id], notes->exact[id], edges_))
                    notes->store.id[notes->store.count++] = id;
            }
        }
        const Ranker<T> ranker({a_.store, a_.exact}, {b_.store, b_.exact},
                               scratch_.take(Purpose::work, Ranker<T>::bytes(a_.size + b_.size)));
        for (const Axis axis : {Axis::x, Axis::y})
            ranker.rank(axis, [](std::uint32_t rank, const T&) { return static_cast<Key>(rank); });
        for (const Notes<T>* notes : {&a_, &b_}) {
            if (edges_ == Edges::closed) break;
            for (KeyBox& box : Span<KeyBox>{notes->store.box, notes->store.count}) --box.x2, --box.y2;
        }
        problem_.kind = KeyKind::integers;
        refines_ = false, indexed_ = nullptr;
    }

    HANTEI_DETAIL_NOINLINE Span<Pair> next_refined(Id first_wanted) {
        for (;;) {
            // Rounding has merged boxes that do not overlap, and by the thousand.
            if (refines_ && rejected_ > 4 * (accepted_ + a_.size + b_.size) + 4096) {
                rank();
                start(larger(first_wanted, first_of(resume_at_)));
            }
            const Span<Pair> pairs = search_->next(first_wanted);
            if (pairs.size == 0) return {};
            if (const Span<Pair> kept = refines_ ? keep_exact(pairs) : keep_new(pairs); kept.size > 0)
                return kept;
        }
    }

    Span<Pair> keep_exact(Span<Pair> pairs) {
        resume_at_ = pairs[pairs.size - 1] + 1;
        const Aabb<T>* const exact_a = a_.exact;
        const Aabb<T>* const exact_b = second().exact;
        std::size_t kept = 0;
        for (std::size_t k = 0; k < pairs.size; ++k) {
            const Pair pair = pairs[k], later = pairs[smaller(k + 16, pairs.size - 1)];
            HANTEI_DETAIL_PREFETCH(exact_a + first_of(later));
            HANTEI_DETAIL_PREFETCH(exact_b + second_of(later));
            pairs[kept] = pair;
            if (boxes_overlap(exact_a[first_of(pair)], exact_b[second_of(pair)], edges_)) ++kept;
        }
        accepted_ += kept, rejected_ += pairs.size - kept;
        return {pairs.data, kept};
    }

    Span<Pair> keep_new(Span<Pair> pairs) const {
        Pair* const first = std::lower_bound(pairs.begin(), pairs.end(), resume_at_);
        return {first, static_cast<std::size_t>(pairs.end() - first)};
    }

    Settings settings_;
    Scratch& scratch_;
    Edges edges_;
    Notes<T> a_, b_;
    Notes<T>* indexed_ = nullptr;  // Whichever of those belongs to an Index, and must not be written to.
    const Lookup* lookup_ = nullptr;
    bool refines_ = false;
    std::uint64_t accepted_ = 0, rejected_ = 0;
    Pair resume_at_ = 0;  // The pairs below this were dealt with by the keys that are not exact.
    Problem problem_;
    std::optional<Search> search_;
};

}  // namespace hantei::detail
