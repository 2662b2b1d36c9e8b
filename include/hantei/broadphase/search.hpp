// The course of the broad phase: it finds a check's pairs within the memory bound, and hands them over in
// order. There are three ways through it:
//
// - A small check is brute force, straight into the callbacks.
// - Most checks are one join and then one sort.
// - A check with too many pairs for that is taken a page of rows at a time. Its crowded rows are left to
//   brute force at their turn, which needs no memory and costs nothing for pairs that no callback waits for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "brute_force.hpp"
#include "crowding.hpp"
#include "join.hpp"
#include "pair_sort.hpp"
#include "plan.hpp"
#include "search_memory.hpp"

namespace hantei::detail {

class Search {
public:
    HANTEI_DETAIL_INLINE Search(const Problem& problem, const Settings& settings, TakeScratch take,
                                Receiver receive)
        : problem_(problem),
          settings_(settings),
          kernels_(*settings.kernels),
          rows_(problem.a.boxes),
          take_(take),
          receive_(receive) {}

    HANTEI_DETAIL_INLINE void run() {
        // Memory is taken by the sets' sizes, not by how many of their objects are alive, so that it is the
        // same in every frame.
        if (!is_brute_force_best(problem_.a.size, problem_.b.size)) return run_large();
        scan_rows(0, rows_.count, take_(Purpose::work, BruteForce::bytes(problem_.b.size)));
    }

private:
    HANTEI_DETAIL_NOINLINE void run_large() {
        SearchMemory memory(problem_, settings_, take_);
        const std::size_t targets = problem_.b.boxes.count;
        if (rows_.count == 0 || targets == 0) return;
        if (is_brute_force_best(rows_.count, targets)) return scan_rows(0, rows_.count, memory.work());
        if (!try_all_rows(memory)) run_in_pages(memory);
    }

    HANTEI_DETAIL_INLINE bool is_brute_force_best(std::size_t rows, std::size_t targets) const {
        const bool is_self = problem_.pairing == Pairing::self && rows == targets;
        return plan({rows, is_self ? 0 : targets, is_self, false, 1, true}, kernels_.lanes,
                    settings_.hooks) == Method::brute_force;
    }

    // False if the pairs are too many to be found all at once.
    bool try_all_rows(SearchMemory& memory) {
        const bool may_skip_sort = !problem_.keeps_order;
        // While the buffer is small, letting it overflow is the cheaper test for a crowd. But its size
        // depends on earlier calls, and an unsorted order must not.
        bool is_sampled = may_skip_sort || memory.capacity() > tuning::least_sampled_pairs;
        if (is_sampled && is_mostly_crowded()) return false;
        const Sides all = problem_.pairing == Pairing::self ? Sides::within(rows_)
                                                            : Sides::between(rows_, problem_.b.boxes);
        for (;;) {
            if (const std::optional<PairSpan> pairs = join(all, memory.work_for_join(), memory)) {
                if (may_skip_sort) {
                    hand_over_unsorted(*pairs, memory);
                } else {
                    sort(*pairs, rows_, memory);
                    hand_over({*pairs, true});
                }
                return true;
            }
            if (!std::exchange(is_sampled, true) && is_mostly_crowded()) return false;
            if (!memory.grow()) {
                page_rows_ = rows_.count / tuning::first_page_part;
                return false;
            }
        }
    }

    HANTEI_DETAIL_NOINLINE bool is_mostly_crowded() const {
        return Crowding(kernels_, problem_).is_mostly_crowded();
    }

    void hand_over_unsorted(const PairSpan& pairs, const SearchMemory& memory) {
        const Receipt receipt = hand_over({pairs, false});
        if (receipt.undelivered.count == 0) return;
        const PairSpan rest =
            receipt.undelivered.filtered([&](Id i, Id /*j*/) { return i != receipt.closed_row; });
        sort(rest, rows_, memory);
        hand_over({rest, true});
    }

    HANTEI_DETAIL_NOINLINE void run_in_pages(SearchMemory& memory) {
        Crowding crowding(kernels_, problem_);
        for (std::size_t first = 0; first < rows_.count && !has_stopped_;) {
            if (crowding.is_crowded(first)) {
                scan_rows(first, first + 1, memory.work());
                ++first;
                continue;
            }
            const std::size_t size =
                smaller(larger(page_rows_, tuning::least_page_rows), rows_.count - first);
            if (try_page(first, first + size, crowding, memory)) {
                first += size;
            } else if (!memory.grow()) {
                page_rows_ = size / tuning::page_step;
            }
        }
    }

    // Deals with the rows from `first` to before `last`, unless their pairs do not fit.
    bool try_page(std::size_t first, std::size_t last, Crowding& crowding, SearchMemory& memory) {
        const std::size_t size = last - first;
        if (size <= tuning::least_page_rows || is_brute_force_best(size, problem_.b.boxes.count)) {
            scan_rows(first, last, memory.work());
            page_rows_ = 2 * size;
            return true;
        }
        brute_force_.reset();
        Arena arena = memory.work();
        BoxStore sparse = BoxStore::take(arena, size);
        for (std::size_t row = first; row < last; ++row) {
            if (!crowding.is_crowded(row)) sparse.push_back(rows_.box[row], rows_.id[row]);
        }
        const std::optional<PairSpan> found =
            join(Sides::between(sparse, targets_from(first)), arena, memory);
        if (!found) return false;
        PairSpan pairs = *found;
        sort(pairs, rows_.slice(first, last), memory);

        // The next page is taken to be as dense as this one.
        const double fill = static_cast<double>(raw_pairs_ + 1) / static_cast<double>(memory.capacity());
        const double step = smaller<double>(tuning::page_fill / fill, tuning::page_step);
        page_rows_ = static_cast<std::size_t>(step * static_cast<double>(size));

        for (std::size_t row = first; sparse.count < size && row < last && !has_stopped_; ++row) {
            if (!crowding.is_crowded(row)) continue;
            std::size_t before = 0;
            while (before < pairs.count && pairs.i[before] < rows_.id[row]) ++before;
            hand_over({pairs.slice(0, before), true});
            pairs = pairs.slice(before, pairs.count);
            scan_rows(row, row + 1, memory.work());
        }
        hand_over({pairs, true});
        return true;
    }

    // Within one set, no row meets a box before it.
    Boxes targets_from(std::size_t row) const {
        const Boxes& all = problem_.b.boxes;
        return problem_.pairing == Pairing::self ? all.slice(row, all.count) : all;
    }

    // The pairs of these sides, or nothing if they do not fit.
    HANTEI_DETAIL_NOINLINE std::optional<PairSpan> join(const Sides& sides, const Arena& arena,
                                                        const SearchMemory& memory) {
        PairBuffer out = memory.pairs();
        const Join join(kernels_, problem_.kind, memory.workers(), settings_.hooks, out);
        if (problem_.join_by_layers) {
            problem_.join_by_layers(problem_, join, sides, arena);
        } else {
            join.run(sides, arena);
        }
        if (out.has_overflowed()) return std::nullopt;
        raw_pairs_ = out.count;
        out.count = kernels_.drop_ghosts(out, sides.is_self);
        return allowed(out, sides.is_self);
    }

    // Drops the pairs that the layers rule out, and those that the pairing does unless they `obey_pairing`
    // already.
    HANTEI_DETAIL_INLINE PairSpan allowed(PairSpan pairs, bool obey_pairing) const {
        if (HANTEI_DETAIL_LIKELY(!problem_.join_by_layers &&
                                 (obey_pairing || problem_.pairing == Pairing::two_sets)))
            return pairs;
        return filter(pairs);
    }

    HANTEI_DETAIL_NOINLINE PairSpan filter(const PairSpan& pairs) const {
        return pairs.filtered([problem = problem_](Id i, Id j) {
            const bool exists =
                problem.pairing == Pairing::two_sets || (problem.pairing == Pairing::self ? i < j : i != j);
            return exists & problem.layers_allow(i, j);
        });
    }

    void sort(const PairSpan& pairs, const Boxes& rows, const SearchMemory& memory) const {
        PairSort(kernels_, memory.workers(), rows.id[0], rows.id[rows.count - 1], problem_.b.size)
            .sort(pairs, memory.work());
    }

    // Batches shrink when a callback gives up on a row, and grow back while whole ones are used.
    HANTEI_DETAIL_NOINLINE void scan_rows(std::size_t first, std::size_t last, const Arena& arena) {
        if (settings_.hooks) settings_.hooks->used.add(Method::brute_force);
        const bool is_self = problem_.pairing == Pairing::self;
        if (!brute_force_) brute_force_.emplace(kernels_, rows_, problem_.b.boxes, is_self, arena);
        BruteForce& loop = *brute_force_;
        Id i[tuning::scan_batch + PairBuffer::overrun], j[tuning::scan_batch + PairBuffer::overrun];
        for (loop.go_to_probe(first); loop.probe() < last && !has_stopped_;) {
            PairBuffer out{{i, j, 0}, batch_size_};
            loop.go_on(last, out);
            const Id closed_row = hand_over({allowed(out, is_self), true}).closed_row;
            batch_size_ = smaller(2 * batch_size_ + 1, tuning::scan_batch);
            if (loop.probe() < last && rows_.id[loop.probe()] == closed_row) {
                loop.go_to_probe(loop.probe() + 1);
                batch_size_ = 0;
            }
        }
    }

    HANTEI_DETAIL_INLINE Receipt hand_over(const Batch& batch) {
        if (batch.pairs.count == 0 || has_stopped_) return {};
        const Receipt receipt = receive_(batch);
        has_stopped_ = receipt.stops;
        return receipt;
    }

    const Problem& problem_;
    const Settings& settings_;
    const Kernels& kernels_;
    const Boxes& rows_;  // The first set's boxes.
    TakeScratch take_;
    Receiver receive_;
    bool has_stopped_ = false;

    std::size_t page_rows_ = highest<std::size_t>;
    std::size_t raw_pairs_ = 0;  // How much of the buffer the latest join filled.

    std::optional<BruteForce> brute_force_;  // It lives in the work memory, so a join ends it.
    std::size_t batch_size_ = tuning::scan_batch;
};

}  // namespace hantei::detail
