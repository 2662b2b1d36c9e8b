// The course of the broad phase: it finds a check's pairs within the memory bound, and hands them over in
// order. There are three ways through it:
//
// - A small check is brute force, straight into the callbacks.
// - Most checks are one join and then one sort.
// - A check with too many pairs for that is taken a page of rows at a time. Its dense rows, which hit much of
//   the second set, are left to brute force at their turn. That needs no memory, and costs nothing for pairs
//   that no callback waits for.
//
// Only the second way can deliver out of order. Whether it is taken, and the order that it gives, depend on
// the problem and the settings alone, and not on how much memory earlier calls have left.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "join.hpp"
#include "kernels.hpp"
#include "sample.hpp"
#include "sort.hpp"
#include "tuning.hpp"

namespace hantei::detail {

// Shares out what the memory bound allows, which is 128 bytes an object plus `Options::pair_buffer_bytes`. It
// holds a buffer for pairs, and work memory that serves in turn for a join, for the sort and for brute force.
class SearchMemory {
public:
    HANTEI_DETAIL_INLINE SearchMemory(const Problem& problem, const Settings& settings, TakeScratch take)
        : problem_(problem),
          settings_(settings),
          take_(take),
          workers_(settings.executor, problem.objects() / tuning::least_boxes_per_worker),
          wanted_(first_pairs(problem.objects())) {
        reserve();
    }

    // The capacity with which the buffer starts.
    static Bytes first_pairs(std::size_t objects) {
        return Bytes{tuning::first_pairs_per_object} * objects + tuning::first_pairs;
    }

    // The largest capacity that the bound allows. There is always room for half a pair an object, because the
    // join of each page reads the whole second set, and must find enough to pay for that.
    static std::size_t most_pairs(const Problem& problem, const Settings& settings) {
        const std::size_t bytes = settings.pair_buffer_bytes - settings.pair_buffer_bytes / lent_part;
        return smaller<std::size_t>(bytes / bytes_per_pair, most_buffered_pairs) + problem.objects() / 2;
    }

    const Workers& workers() const { return workers_; }

    std::size_t capacity() const { return pairs_.capacity; }

    // The buffer, empty.
    PairBuffer pairs() const { return pairs_; }

    // It has room for a copy of the first set and for brute force on the second.
    Arena work() const { return work_; }

    // The part of it whose size does not depend on earlier calls, so that the join's choice of methods does
    // not.
    Arena work_for_join() const { return work_.front(join_bytes()); }

    // Makes more room for pairs, and invalidates all that was handed out. Returns false if the bound allows
    // no more.
    HANTEI_DETAIL_NOINLINE bool grow() {
        if (capacity() == most_pairs()) return false;
        while (wanted_ <= capacity()) wanted_ *= tuning::buffer_growth;
        reserve();
        return true;
    }

private:
    static constexpr std::size_t bytes_per_object = 128;

    // For the half pair that each object brings, and for the scratch memory's headroom.
    static constexpr std::size_t reserved_per_object = 16;

    // Brute force and a page's rows need this much, even if a wide coordinate type takes the check past the
    // bound.
    static constexpr std::size_t least_work_per_object = 36;

    // Beyond this, the places of pairs in the sort could overflow 32 bits.
    static constexpr std::size_t most_buffered_pairs = std::size_t{1} << 30;

    // 8 in the buffer, up to 12 in the sort, and the headroom of the scratch memory.
    static constexpr std::size_t bytes_per_pair = 21;

    // The join gets `pair_buffer_bytes` divided by this, so that only huge checks have to work in halves.
    static constexpr std::size_t lent_part = 8;

    std::size_t most_pairs() const { return most_pairs(problem_, settings_); }

    Bytes join_bytes() const {
        constexpr std::size_t most_per_object = bytes_per_object - reserved_per_object;
        const std::size_t own =
            most_per_object - smaller(problem_.snapshot_bytes, most_per_object - least_work_per_object);
        const Bytes objects = problem_.objects();
        return smaller(most_per_object * objects, own * objects + settings_.pair_buffer_bytes / lent_part);
    }

    // The buffer uses all the room that earlier calls have left, so that a check with many pairs does not
    // overflow in every frame. But it asks only for what this call needs, or each call would make the next
    // one allocate.
    HANTEI_DETAIL_NOINLINE void reserve() {
        const auto asked = static_cast<std::size_t>(smaller<Bytes>(wanted_, most_pairs()));
        const PairSort sort(*settings_.kernels, workers_, 0,
                            static_cast<Id>(larger<std::size_t>(problem_.a.size, 1) - 1), problem_.b.size);
        const Bytes for_searching =
            larger(join_bytes(), BoxStore::bytes(problem_.a.size) + BruteForce::bytes(problem_.b.size));
        Arena room = take_.at_least(Purpose::pairs, PairBuffer::bytes(asked));
        work_ = take_.at_least(Purpose::work, larger(sort.bytes(asked), for_searching));

        std::size_t capacity = asked;
        for (Bytes more = tuning::buffer_growth * wanted_; capacity < most_pairs();
             more *= tuning::buffer_growth) {
            const auto next = static_cast<std::size_t>(smaller<Bytes>(more, most_pairs()));
            if (!room.fits(PairBuffer::bytes(next)) || !work_.fits(sort.bytes(next))) break;
            capacity = next;
        }
        HANTEI_DETAIL_ASSERT(asked <= capacity && capacity <= most_pairs());
        pairs_ = PairBuffer::take(room, capacity);
    }

    const Problem& problem_;
    const Settings& settings_;
    TakeScratch take_;

    Workers workers_;
    Bytes wanted_;  // Room for this many pairs, as far as the bound allows.
    PairBuffer pairs_;
    Arena work_;
};

// Tells which rows are dense: they hit so much that brute force, which goes only as far as the callbacks
// want, beats finding and sorting all their pairs. It tests a row against a sample of the second set.
class RowDensity {
public:
    HANTEI_DETAIL_NOINLINE RowDensity(const Kernels& kernels, const Problem& problem)
        : kernels_(kernels), problem_(problem), count_(smaller(block_size, problem.b.boxes.count)) {
        const Boxes& targets = problem.b.boxes;
        HANTEI_DETAIL_ASSERT(problem.a.boxes.count > 0 && targets.count > 0);
        const Sampler positions(count_, targets.count);
        for (std::size_t k = 0; k < count_; ++k) {
            const std::size_t position = positions[k];
            x1_[k] = targets.box[position].x1;
            y1_[k] = targets.box[position].y1;
            x2_[k] = targets.box[position].x2;
            y2_[k] = targets.box[position].y2;
            ids_[k] = targets.id[position];
        }
    }

    // `row` is a position among the first set's boxes.
    bool is_dense(std::size_t row) {
        return count_hits(row, tuning::dense_row_hits) == tuning::dense_row_hits;
    }

    // Whether the average row hits more than one target in `block_size`.
    HANTEI_DETAIL_NOINLINE bool is_mostly_dense() {
        constexpr std::size_t rows = tuning::density_rows, most_counted = tuning::most_counted_hits;
        const Sampler positions(rows, problem_.a.boxes.count);
        std::size_t hits = 0;
        for (std::size_t k = 0; k < rows; ++k) hits += count_hits(positions[k], most_counted);
        return hits * block_size > rows * count_;
    }

private:
    HANTEI_DETAIL_NOINLINE std::size_t count_hits(std::size_t row, std::size_t enough) {
        const Boxes& rows = problem_.a.boxes;
        HANTEI_DETAIL_ASSERT(row < rows.count);
        std::size_t hits = 0;
        for (std::uint64_t bits = kernels_.test_block(rows.box[row], {x1_, y1_, x2_, y2_}, count_);
             bits != 0 && hits < enough; bits &= bits - 1) {
            if (problem_.layers_allow(rows.id[row], ids_[lowest_bit(bits)])) ++hits;
        }
        return hits;
    }

    const Kernels& kernels_;
    const Problem& problem_;
    std::size_t count_;
    alignas(cache_line) Key x1_[block_size], y1_[block_size], x2_[block_size], y2_[block_size];
    Id ids_[block_size];
};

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
        const PlannerHooks* const hooks = settings_.hooks;
        if (hooks && hooks->forces_join()) return *hooks->forced == Method::brute_force;
        const bool is_self = problem_.pairing == Pairing::self && rows == targets;
        return is_brute_force_cheapest(rows, targets, is_self, kernels_.lanes);
    }

    // False if the pairs are too many to be found all at once.
    bool try_all_rows(SearchMemory& memory) {
        const bool may_skip_sort = !problem_.keeps_order;
        // While the buffer is small, letting it overflow is a cheaper test for dense rows than a sample. But
        // its size depends on earlier calls, so a search that may skip the sort always takes the sample.
        bool is_sampled = may_skip_sort || memory.capacity() > tuning::least_sampled_pairs;
        if (is_sampled && is_mostly_dense()) return false;
        const JoinSets all = problem_.pairing == Pairing::self ? JoinSets::within(rows_)
                                                               : JoinSets::between(rows_, problem_.b.boxes);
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
            if (!std::exchange(is_sampled, true) && is_mostly_dense()) return false;
            if (!memory.grow()) {
                page_rows_ = rows_.count / tuning::first_page_part;
                return false;
            }
        }
    }

    HANTEI_DETAIL_NOINLINE bool is_mostly_dense() const {
        return RowDensity(kernels_, problem_).is_mostly_dense();
    }

    void hand_over_unsorted(const PairSpan& pairs, const SearchMemory& memory) {
        const BatchResult result = hand_over({pairs, false});
        if (result.undelivered.count == 0) return;
        const PairSpan rest =
            result.undelivered.filtered([&](Id i, Id /*j*/) { return i != result.closed_row; });
        sort(rest, rows_, memory);
        hand_over({rest, true});
    }

    HANTEI_DETAIL_NOINLINE void run_in_pages(SearchMemory& memory) {
        RowDensity density(kernels_, problem_);
        for (std::size_t first = 0; first < rows_.count && !has_stopped_;) {
            if (density.is_dense(first)) {
                scan_rows(first, first + 1, memory.work());
                ++first;
                continue;
            }
            const std::size_t size =
                smaller(larger(page_rows_, tuning::least_page_rows), rows_.count - first);
            if (try_page(first, first + size, density, memory)) {
                first += size;
            } else if (!memory.grow()) {
                page_rows_ = size / tuning::page_step;
            }
        }
    }

    // Deals with the rows from `first` to before `last`, unless their pairs do not fit.
    bool try_page(std::size_t first, std::size_t last, RowDensity& density, SearchMemory& memory) {
        HANTEI_DETAIL_ASSERT(first < last && last <= rows_.count);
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
            if (!density.is_dense(row)) sparse.push_back(rows_.box[row], rows_.id[row]);
        }
        const std::optional<PairSpan> found =
            join(JoinSets::between(sparse, targets_from(first)), arena, memory);
        if (!found) return false;
        PairSpan pairs = *found;
        sort(pairs, rows_.slice(first, last), memory);

        // The next page is taken to be as dense as this one.
        const double fill = static_cast<double>(raw_pairs_ + 1) / static_cast<double>(memory.capacity());
        const double step = smaller<double>(tuning::page_fill / fill, tuning::page_step);
        page_rows_ = static_cast<std::size_t>(step * static_cast<double>(size));

        // Each dense row is scanned at its turn among the sorted pairs of the others.
        for (std::size_t row = first; sparse.count < size && row < last && !has_stopped_; ++row) {
            if (!density.is_dense(row)) continue;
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

    // The pairs of these sets, or nothing if they do not fit the buffer.
    HANTEI_DETAIL_NOINLINE std::optional<PairSpan> join(const JoinSets& sets, const Arena& arena,
                                                        const SearchMemory& memory) {
        PairBuffer out = memory.pairs();
        const Join join(kernels_, problem_.kind, memory.workers(), settings_.hooks, out);
        if (problem_.join_by_layers) {
            problem_.join_by_layers(problem_, join, sets, arena);
        } else {
            join.run(sets, arena);
        }
        if (out.has_overflowed()) return std::nullopt;
        raw_pairs_ = out.count;
        out.count = kernels_.drop_duplicates(out, sets.is_self);
        return allowed(out, sets.is_self);
    }

    // Drops the pairs that the layers rule out. Unless the pairs already `obey_pairing`, it also drops those
    // that a check within one set does not have.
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
            HANTEI_DETAIL_ASSERT(out.count <= out.capacity + PairBuffer::overrun);
            const Id closed_row = hand_over({allowed(out, is_self), true}).closed_row;
            batch_size_ = smaller(2 * batch_size_ + 1, tuning::scan_batch);
            if (loop.probe() < last && rows_.id[loop.probe()] == closed_row) {
                loop.go_to_probe(loop.probe() + 1);
                batch_size_ = 0;
            }
        }
    }

    HANTEI_DETAIL_INLINE BatchResult hand_over(const Batch& batch) {
        if (batch.pairs.count == 0 || has_stopped_) return {};
        const BatchResult result = receive_(batch);
        HANTEI_DETAIL_ASSERT(!batch.is_sorted || result.undelivered.count == 0);
        has_stopped_ = result.stops;
        return result;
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

    std::optional<BruteForce> brute_force_;  // It uses the work memory, so it is dropped before a join.
    std::size_t batch_size_ = tuning::scan_batch;
};

}  // namespace hantei::detail
