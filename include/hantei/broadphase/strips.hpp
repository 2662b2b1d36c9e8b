// Cuts the world into strips, each of which is a smaller join of its own. A box that crosses a line goes into
// the next strip too, as a replica. The lines are chosen by the order of the keys alone, so this works at any
// scale.
//
// This is done for three reasons: to get joins that fit the cache, to share the work among threads, and to
// take apart a layout that no single grid suits.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/executor.hpp"
#include "../core/sort.hpp"
#include "kernels.hpp"
#include "sample.hpp"
#include "sort.hpp"
#include "tuning.hpp"

namespace hantei::detail {

// A box belongs to the strips from that of its lower key to that of its upper key.
struct StripLines {
    static constexpr std::size_t most_strips = 64;

    Axis axis = Axis::x;
    std::size_t strips = 1;
    Key last_key[most_strips];                // Of each strip.
    double possible_pairs = highest<double>;  // In all strips together, by the sample.
};

// Walks along one axis past the ends of a sample's boxes, and so knows at each gap how many lie on either
// side.
class LineFinder {
public:
    static Bytes bytes(std::size_t strips) { return 2 * bytes_for<End>(2 * samples_for(strips)); }

    HANTEI_DETAIL_NOINLINE LineFinder(const JoinSets& sets, Axis axis, std::size_t strips, Arena arena)
        : axis_(axis),
          strips_(strips),
          is_self_(sets.is_self),
          ends_(arena.take<End>(2 * samples_for(strips))) {
        const std::size_t samples = samples_for(strips);
        for (const std::uint32_t set : {0U, 1U}) {
            const Boxes& boxes = set == 0 ? sets.a : sets.b;
            if (boxes.count == 0) continue;
            const std::size_t taken = sets.is_self ? samples : samples / 2;
            const Sampler positions(taken, boxes.count);
            all_.of[set] = static_cast<double>(boxes.count);
            weight_.of[set] = all_.of[set] / static_cast<double>(taken);
            for (std::size_t k = 0; k < taken; ++k) {
                const KeyBox& box = boxes.box[positions[k]];
                ends_[count_++] = end_at(box.low(axis)) | set;
                ends_[count_++] = end_at(box.high(axis)) | is_upper | set;
            }
        }
        sort_by_key(Span<End>{ends_, count_}, arena.take<End>(count_));
    }

    // Replaces `best` if this axis has lines that leave fewer possible pairs. It tries two kinds: lines that
    // give each strip an equal share and that few boxes cross, and the one best line, however many boxes
    // cross it.
    HANTEI_DETAIL_NOINLINE void improve(StripLines& best) const {
        StripLines even;
        even.axis = axis_;
        even.possible_pairs = 0;
        const double quota = all_.total() / static_cast<double>(strips_);
        Counts started, ended, started_at_line, ended_at_line;
        for (std::size_t k = 0; k + 1 < count_; ++k) {
            const std::size_t set = ends_[k] & 1;
            ((ends_[k] & is_upper) != 0 ? ended : started).of[set] += weight_.of[set];
            const std::int64_t key = key_of(ends_[k]), next_key = key_of(ends_[k + 1]);
            if (key == next_key) continue;
            const auto line = static_cast<Key>((key + next_key) >> 1);

            const double if_only_line = pairs_between({}, started) + pairs_between(ended, all_);
            if (if_only_line < best.possible_pairs) {
                best.axis = axis_;
                best.strips = 2;
                best.last_key[0] = line;
                best.possible_pairs = if_only_line;
            }

            const double newcomers = started.total() - started_at_line.total(),
                         crossing = started.total() - ended.total();
            const bool is_full =
                started.total() >= quota * static_cast<double>(even.strips) && newcomers >= quota / 2;
            if (!is_full || newcomers < tuning::starts_per_crossing * crossing || even.strips == strips_)
                continue;
            even.possible_pairs += pairs_between(ended_at_line, started);
            even.last_key[even.strips - 1] = line;
            ++even.strips;
            started_at_line = started;
            ended_at_line = ended;
        }
        even.possible_pairs += pairs_between(ended_at_line, all_);
        if (even.possible_pairs < best.possible_pairs) best = even;
    }

private:
    static constexpr std::size_t least_samples = 64, most_samples = 512;

    // One end of a box: its key, made unsigned; then a bit for the upper end, and a bit for the second set.
    using End = std::uint64_t;
    static constexpr End is_upper = 2;

    static End end_at(Key key) { return static_cast<End>(std::int64_t{key} - lowest<Key>) << 2; }
    static std::int64_t key_of(End end) { return static_cast<std::int64_t>(end >> 2) + lowest<Key>; }

    static std::size_t samples_for(std::size_t strips) {
        return larger(least_samples, smaller(tuning::samples_per_strip * strips, most_samples));
    }

    // How many boxes of each set.
    struct Counts {
        double of[2] = {};

        double total() const { return of[0] + of[1]; }
    };

    // The possible pairs in a strip, given the boxes that have ended before it and those that have started by
    // its end.
    double pairs_between(const Counts& ended, const Counts& started) const {
        const double a = started.of[0] - ended.of[0], b = started.of[1] - ended.of[1];
        return a * (is_self_ ? a / 2 : b);
    }

    Axis axis_;
    std::size_t strips_;
    bool is_self_;
    Counts all_, weight_;  // `weight_` is how many boxes one of the sample stands for.
    std::size_t count_ = 0;
    End* ends_;
};

// Lines for at most `strips`, and for fewer if the boxes allow no more. `arena` has `LineFinder::bytes`.
HANTEI_DETAIL_NOINLINE inline StripLines choose_lines(const JoinSets& sets, std::size_t strips,
                                                      const Arena& arena) {
    HANTEI_DETAIL_ASSERT(2 <= strips && strips <= StripLines::most_strips);
    StripLines best;
    for (const Axis axis : {Axis::x, Axis::y}) {
        LineFinder(sets, axis, strips, arena).improve(best);
        if (best.strips == strips && strips > 2) break;
    }
    best.last_key[best.strips - 1] = highest<Key>;
    return best;
}

// One set's boxes, sorted by strip. Each worker takes a share of them.
class BoxesByStrip {
public:
    // For `start`. The boxes themselves come on top.
    static Bytes bytes(const Boxes& boxes, std::size_t strips, std::size_t workers) {
        return bytes_for<std::uint8_t>(boxes.count) + ParallelCountingSort::bytes(strips, workers);
    }

    void start(const Boxes& boxes, std::size_t strips, std::size_t workers, Arena& arena) {
        boxes_ = boxes;
        workers_ = workers;
        first_strips_ = arena.take<std::uint8_t>(boxes.count);
        sort_ = ParallelCountingSort(strips, workers, arena);
    }

    HANTEI_DETAIL_NOINLINE void count(const Kernels& kernels, const StripLines& lines,
                                      std::size_t worker) const {
        const Boxes boxes = boxes_.share(worker, workers_);
        std::uint8_t* const first_strips = first_strips_ + (boxes.box - boxes_.box);
        std::uint32_t* const counts = sort_.counters(worker);
        constexpr std::size_t chunk = 256;
        alignas(cache_line) std::uint32_t strips[chunk];
        const Axis axis = lines.axis;

        for (std::size_t first = 0; first < boxes.count; first += chunk) {
            const Boxes some = boxes.slice(first, smaller(first + chunk, boxes.count));
            kernels.find_strips(some, axis, {lines.last_key, lines.strips - 1}, strips);
            for (std::size_t k = 0; k < some.count; ++k) {
                std::size_t strip = strips[k];
                HANTEI_DETAIL_ASSERT(strip < lines.strips);
                first_strips[first + k] = static_cast<std::uint8_t>(strip);
                const Key high = some.box[k].high(axis);
                do ++counts[strip];
                while (HANTEI_DETAIL_UNLIKELY(high > lines.last_key[strip++]));
            }
        }
    }

    // Returns false if the boxes and their replicas are too many.
    bool finish_counting() const { return sort_.finish_counting(); }

    // How many boxes the strips from `first` to before `last` have.
    std::size_t size(std::size_t first, std::size_t last) const {
        return sort_.start(last) - sort_.start(first);
    }

    void reserve(std::size_t strips, Arena& arena) {
        sorted_ = BoxStore::take(arena, size(0, strips));
        sorted_.count = size(0, strips);
    }

    HANTEI_DETAIL_NOINLINE void distribute(const StripLines& lines, std::size_t worker) const {
        const Boxes boxes = boxes_.share(worker, workers_);
        const std::uint8_t* const first_strips = first_strips_ + (boxes.box - boxes_.box);
        std::uint32_t* const next = sort_.counters(worker);
        const BoxStore out = sorted_;
        const Axis axis = lines.axis;
        for (std::size_t k = 0; k < boxes.count; ++k) {
            const Key high = boxes.box[k].high(axis);
            Id id = boxes.id[k];
            for (std::size_t strip = first_strips[k];; ++strip) {
                const std::size_t place = next[strip]++;
                HANTEI_DETAIL_ASSERT(place < sort_.start(strip + 1));
                out.box[place] = boxes.box[k];
                out.id[place] = id;
                // The CPU cannot follow this many streams of writes by itself.
                HANTEI_DETAIL_PREFETCH(out.box + place + max_lanes / 2);
                HANTEI_DETAIL_PREFETCH(out.id + place + max_lanes);
                if (HANTEI_DETAIL_LIKELY(high <= lines.last_key[strip])) break;
                id |= strip_replica(axis);
            }
        }
    }

    Boxes operator[](std::size_t strip) const {
        return Boxes(sorted_).slice(sort_.start(strip), sort_.start(strip + 1));
    }

private:
    Boxes boxes_;
    std::size_t workers_ = 1;
    std::uint8_t* first_strips_ = nullptr;  // For each box.
    ParallelCountingSort sort_;
    BoxStore sorted_;
};

class Strips {
public:
    // The strips' boxes are taken from `arena`.
    HANTEI_DETAIL_NOINLINE Outcome cut(const Kernels& kernels, const JoinSets& sets, const Workers& workers,
                                       Arena& arena) {
        const std::size_t wanted = wanted_strips(sets.count(), workers.count());
        if (!arena.fits(LineFinder::bytes(wanted))) return Outcome::out_of_memory;
        const StripLines lines = choose_lines(sets, wanted, arena);
        is_self_ = sets.is_self;
        count_ = lines.strips;

        if (!arena.fits(BoxesByStrip::bytes(sets.a, count_, workers.count()) +
                        BoxesByStrip::bytes(sets.b, count_, workers.count())))
            return Outcome::out_of_memory;
        a_.start(sets.a, count_, workers.count(), arena);
        b_.start(sets.b, count_, workers.count(), arena);
        workers.run([&](std::size_t worker) {
            a_.count(kernels, lines, worker);
            b_.count(kernels, lines, worker);
        });
        if (!a_.finish_counting() || !b_.finish_counting()) return Outcome::out_of_memory;
        if (!saves_enough_of(sets.possible_pairs())) return Outcome::unsuitable;

        if (!arena.fits(BoxStore::bytes(a_.size(0, count_)) + BoxStore::bytes(b_.size(0, count_))))
            return Outcome::out_of_memory;
        a_.reserve(count_, arena);
        b_.reserve(count_, arena);
        workers.run([&](std::size_t worker) {
            a_.distribute(lines, worker);
            b_.distribute(lines, worker);
        });
        return Outcome::done;
    }

    std::size_t count() const { return count_; }

    JoinSets operator[](std::size_t strip) const { return {a_[strip], b_[strip], is_self_}; }

private:
    static std::size_t wanted_strips(std::size_t boxes, std::size_t workers) {
        const std::size_t least =
            workers > 1 ? tuning::strips_per_worker * workers
                        : smaller(tuning::strips_after_grid, boxes / tuning::least_strip_boxes + 2);
        return smaller(larger(least, boxes / tuning::strip_boxes), StripLines::most_strips);
    }

    // The lines came from a sample. The exact counts say whether they help.
    bool saves_enough_of(double possible_pairs) const {
        double largest = 0, total = 0;
        for (std::size_t strip = 0; strip < count_; ++strip) {
            const auto a = static_cast<double>(a_.size(strip, strip + 1));
            const double pairs = a * (is_self_ ? a / 2 : static_cast<double>(b_.size(strip, strip + 1)));
            largest = larger(largest, pairs);
            total += pairs;
        }
        return largest <= tuning::largest_strip_share * possible_pairs &&
               total <= tuning::most_strip_pairs * possible_pairs;
    }

    bool is_self_ = false;
    std::size_t count_ = 0;
    BoxesByStrip a_, b_;
};

}  // namespace hantei::detail
